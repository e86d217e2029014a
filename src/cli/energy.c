/* froglet energy */
#include "base/files.h"
#include "cli/cli.h"
#include "run/summary.h"

#include <stdio.h>

/* Written in place, since the path may be a pipe. */
static bool write_forces(const char *path, const double *forces, int atom_count, Error *err) {
    FILE *file = fopen(path, "w");
    bool ok = file != nullptr;
    for (const double *f = forces; ok && f < forces + 3 * atom_count; f += 3)
        ok = fprintf(file, "%.12g %.12g %.12g\n", f[0], f[1], f[2]) > 0;
    if (file && fclose(file) != 0) ok = false;
    return ok || file_unwritable(path, err);
}

static bool print_energies(const Options *options, const FrogletEnergies *energies, bool reduced,
                           Error *err) {
    const char *unit = measure_unit(MEASURE_ENERGY, reduced);
    json_t *terms = json_object(), *virial = json_array();
    for (int i = 0; i < energies->term_count; i++) {
        const char *name = energies->terms[i].name;
        double value = energies->terms[i].value;
        if (value != 0) cli_print(options, "%-22s %18.10g %s\n", name, value, unit);
        terms = json_with_member(terms, name, json_number(value));
    }
    cli_print(options, "%-22s %18.10g %s\n\nvirial (%s)\n", "potential", energies->potential, unit, unit);
    terms = json_with_member(terms, "potential", json_number(energies->potential));
    for (int i = 0; i < 3; i++) {
        const double *row = energies->virial[i];
        cli_print(options, "%18.10g %18.10g %18.10g\n", row[0], row[1], row[2]);
        virial = json_with_item(
            virial, json_pack("[ooo]", json_number(row[0]), json_number(row[1]), json_number(row[2])));
    }
    return cli_print_json(options, json_pack("{so so}", "energies", terms, "virial", virial), err);
}

bool command_energy(const Options *options, Error *err) {
    Froglet *simulation = nullptr;
    FrogletEnergies energies = {};
    double *forces = nullptr;
    bool ok = cli_open(options, cli_notices(options), &simulation, err) &&
              (!options->forces || ALLOCATE(forces, 3 * (size_t)froglet_atom_count(simulation), err)) &&
              cli_succeeded(simulation, froglet_evaluate(simulation, &energies, forces), err) &&
              (!forces || write_forces(options->forces, forces, froglet_atom_count(simulation), err)) &&
              print_energies(options, &energies, froglet_has_reduced_units(simulation), err);
    free(forces);
    froglet_free(simulation);
    return ok;
}
