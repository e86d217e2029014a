#include "reference/reference.h"

#include "physics/corrections.h"
#include "reference/terms.h"

#include <string.h>

typedef struct {
    ForceField field;
    const State *state;
    Energies *energies;
    Vec3 *forces;
} Totals;

/* Adds a force on an atom that lies at `position` relative to its partners. */
static void add_force(const Totals *totals, int atom, Vec3 position, Vec3 force) {
    totals->forces[atom] = vec_add(totals->forces[atom], force);
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++) totals->energies->virial[a][b] -= position.at[a] * force.at[b] / 2;
}

static bool add_pair(const Totals *totals, int i, int j, bool excluded, Error *err) {
    const State *state = totals->state;
    const Method *method = totals->field.method;
    Vec3 separation = state_separation(state, i, j);
    double r = vec_length(separation);
    if (!excluded && r >= method_cutoff(method)) return true;

    PairTerm lj = {}, coulomb = {};
    if (excluded || r < method->lj.cutoff) lj = pair_lj(&totals->field, i, j, r, excluded);
    if (excluded || r < method->coulomb.cutoff) coulomb = pair_coulomb(&totals->field, i, j, r, excluded);
    if (!isfinite(lj.size + coulomb.size))
        return fail_with(err, STATUS_UNSTABLE, "atoms %d and %d are in the same place; move one of them",
                         i + 1, j + 1);
    totals->energies->terms[ENERGY_LJ] += lj.energy;
    totals->energies->terms[ENERGY_COULOMB] += coulomb.energy;
    add_force(totals, i, separation, vec_scale(lj.force + coulomb.force, separation));
    add_force(totals, j, vec(0, 0, 0), vec_scale(-lj.force - coulomb.force, separation));
    return true;
}

static bool add_pairs(const Totals *totals, Error *err) {
    const System *system = totals->field.system;
    for (int i = 0; i < system->atom_count; i++) {
        size_t next = system->exclusion_start[i];
        for (int j = 0; j < i; j++) {
            bool excluded = next < system->exclusion_start[i + 1] && system->excluded[next] == j;
            next += excluded;
            if (!add_pair(totals, j, i, excluded, err)) return false;
        }
    }
    return true;
}

static bool add_terms(const Totals *totals, Error *err) {
    FOR_EACH (const Term, term, totals->field.system->terms) {
        Vec3 positions[4], forces[4];
        term_gather(term, totals->state, positions);
        term_evaluate(&totals->field, term, positions, totals->energies, forces);
        if (!isfinite(vec_length(forces[0])))
            return fail_with(err, STATUS_UNSTABLE,
                             "the bonded atoms %d and %d are in the same place; move one of them",
                             term->atoms[0] + 1, term->atoms[1] + 1);
        for (int k = 0; k < term_atom_count(term->kind); k++)
            add_force(totals, term->atoms[k], positions[k], forces[k]);
    }
    return true;
}

/* The prolate split truncates nothing, so what it approximates is the exact sum. A converged Gaussian split
 * gives that, at the cut-off that balances the time of its two halves. */
static void converge_coulomb(CoulombSettings *coulomb, const State *state) {
    double balanced = 1.5 * cbrt(box_volume(&state->box) / sqrt(state->atom_count));
    coulomb->cutoff = fmin(balanced, box_width(&state->box) / 2);
    coulomb->tolerance = 1e-12;
}

static bool choose_splits(MeshPlan *plan, Method *method, const System *system, const State *state,
                          Error *err) {
    if (method->coulomb.method == COULOMB_PME) {
        if (method->coulomb.split == SPLIT_PROLATE) converge_coulomb(&method->coulomb, state);
        plan->coulomb = split_gaussian(method->coulomb.cutoff, method->coulomb.tolerance);
    }
    if (method->lj.method != LJ_PME) return true;
    plan->dispersion = split_dispersion(method->lj.cutoff, method->lj.tolerance);
    return mesh_plan_lj_channels(plan, system, method->lj.grid_rule, err);
}

bool reference_evaluate(const System *system, const Method *method, const State *state, Energies *energies,
                        Vec3 *forces, Error *err) {
    Method exact = *method;
    MeshPlan plan = {};
    Corrections corrections;
    Totals totals = {{system, &exact, &plan}, state, energies, nullptr};
    *energies = (Energies){};
    bool ok = choose_splits(&plan, &exact, system, state, err) &&
              corrections_compute(&corrections, system, &exact, &plan, err) &&
              ALLOCATE(totals.forces, system->atom_count, err) && add_pairs(&totals, err) &&
              add_terms(&totals, err);
    for (int index = 0; ok && index < channel_count(&totals.field); index++) {
        Channel channel = channel_at(&totals.field, index);
        ok = ewald_sum(&totals.field, &channel, state, energies, totals.forces, err);
    }
    if (ok) corrections_add(&corrections, box_volume(&state->box), energies);
    if (ok && forces) memcpy(forces, totals.forces, (size_t)system->atom_count * sizeof *forces);
    free(totals.forces);
    return ok;
}
