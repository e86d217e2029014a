#include "model/system.h"

/* CODATA 2018 */
static const double KG_PER_M3_IN_U_PER_NM3 = 1.66053906660;

Units units_physical() {
    return (Units){.boltzmann = BOLTZMANN, .coulomb = 138.935457644, .pressure = 16.6053906717};
}

Units units_reduced() {
    return (Units){.reduced = true, .boltzmann = 1, .coulomb = 1, .pressure = 1};
}

double atoms_mass(const Atom *atoms, int count) {
    double mass = 0;
    for (int i = 0; i < count; i++) mass += atoms[i].mass;
    return mass;
}

Vec3 atoms_mean(const Atom *atoms, int count, const Vec3 *values) {
    Vec3 sum = vec(0, 0, 0);
    for (int i = 0; i < count; i++) sum = vec_add_scaled(sum, atoms[i].mass, values[i]);
    return vec_scale(1 / atoms_mass(atoms, count), sum);
}

int term_atom_count(TermKind kind) {
    if (kind == TERM_BOND || kind == TERM_UREY_BRADLEY || kind == TERM_PAIR_14) return 2;
    return kind == TERM_ANGLE ? 3 : 4;
}

bool system_excludes(const System *system, int i, int j) {
    for (size_t k = system->exclusion_start[i]; k < system->exclusion_start[i + 1]; k++)
        if (system->excluded[k] == j) return true;
    return false;
}

double system_degrees_of_freedom(const System *system) {
    double count = 3.0 * system->atom_count - 3.0 * (double)system->waters.count;
    FOR_EACH (const Star, star, system->stars) count -= star->count;
    return system->atom_count > 1 ? count - 3 : count;
}

double system_net_charge(const System *system) {
    double charge = 0;
    for (int i = 0; i < system->atom_count; i++) charge += system->atoms[i].charge;
    return charge;
}

double system_density(const System *system, double volume) {
    if (system->units.reduced) return system->atom_count / volume;
    return KG_PER_M3_IN_U_PER_NM3 * atoms_mass(system->atoms, system->atom_count) / volume;
}

void system_free(System *system) {
    free(system->atoms);
    free(system->types);
    free(system->lj);
    free(system->exclusion_start);
    free(system->excluded);
    free(system->terms.at);
    free(system->waters.at);
    free(system->stars.at);
    *system = (System){};
}
