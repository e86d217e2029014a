/* A topology that is accepted gives a system in which every index and number is sound. */
#include "formats/top.h"
#include "build/assemble.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_ATOMS = 1000 };

static void check_system(const System *system, const Error *err) {
    for (int i = 0; i < system->atom_count; i++) {
        require(system->atoms[i].mass > 0 && system->atoms[i].type < system->type_count, "atoms are sound",
                err);
        for (size_t k = system->exclusion_start[i]; k < system->exclusion_start[i + 1]; k++)
            require(system->excluded[k] != i && system_excludes(system, system->excluded[k], i),
                    "exclusions are mutual", err);
    }
    for (int k = 0; k < system->type_count * system->type_count; k++)
        require(isfinite(system->lj[k].c6 + system->lj[k].c12), "LJ is finite", err);
    FOR_EACH (const Term, term, system->terms) {
        for (int k = 0; k < 4; k++)
            require(term->atoms[k] >= 0 && term->atoms[k] < system->atom_count, "terms name atoms", err);
        for (int k = 0; k < 6; k++) require(isfinite(term->parameters[k]), "terms are finite", err);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (may_leave_folder(data, size)) return -1;
    Bytes text = {};
    Topology topology;
    System system = {};
    Error err = {};
    bytes_append(&text, data, size);
    bool ok = top_parse(&topology, "fuzz.top", &text, &(TopOptions){}, &err);
    require(ok == !err.message[0], "a failure has a message", &err);
    if (ok && topology_atom_count(&topology) <= MOST_ATOMS &&
        system_assemble(&system, &topology, size % 2, &err))
        check_system(&system, &err);
    system_free(&system);
    topology_free(&topology);
    bytes_free(&text);
    return 0;
}
