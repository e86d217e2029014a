#include "physics/corrections.h"

#include "physics/modifiers.h"

#include <gsl/gsl_integration.h>

static void add_coulomb(Corrections *corrections, const System *system, const CoulombSettings *coulomb,
                        const MeshPlan *plan) {
    double net = system_net_charge(system), squares = 0, f = system->units.coulomb / coulomb->epsilon_r;
    for (int i = 0; i < system->atom_count; i++) squares += system->atoms[i].charge * system->atoms[i].charge;
    if (coulomb->method != COULOMB_PME) {
        corrections->fixed[ENERGY_COULOMB] = -f * squares * reaction_field(coulomb).shift / 2;
        return;
    }
    corrections->fixed[ENERGY_COULOMB] = -f * squares * split_smooth(&plan->coulomb, 0) / 2;
    corrections->per_volume[ENERGY_COULOMB] = -f * net * net * split_short_integral(&plan->coulomb) / 2;
    corrections->virial_per_volume -= corrections->per_volume[ENERGY_COULOMB] / 2;
}

/* Over all pairs of atoms that are not excluded. */
static double mean_c6(const System *system) {
    double of_type[MAX_ATOM_TYPES] = {}, sum = 0, atoms = system->atom_count;
    for (int i = 0; i < system->atom_count; i++) {
        int type = system->atoms[i].type;
        of_type[type]++;
        for (size_t k = system->exclusion_start[i]; k < system->exclusion_start[i + 1]; k++)
            sum -= system_lj(system, type, system->atoms[system->excluded[k]].type).c6;
    }
    for (int a = 0; a < system->type_count; a++)
        for (int b = 0; b < system->type_count; b++)
            sum += of_type[a] * (of_type[b] - (a == b)) * system_lj(system, a, b).c6;
    double pairs = atoms * (atoms - 1) - (double)system->exclusion_start[system->atom_count];
    return pairs > 0 ? sum / pairs : 0;
}

/* r^2 d(r), where d is what the modifier takes from r^-6. */
static double removed_dispersion(double r, void *lj) {
    double slope;
    return r * r * (pow(r, -6) - lj_modified_power(lj, 6, r, &slope));
}

static void add_dispersion_correction(Corrections *corrections, const System *system, LjSettings lj) {
    bool switched = lj.modifier == MODIFIER_FORCE_SWITCH || lj.modifier == MODIFIER_POTENTIAL_SWITCH;
    double start = switched ? lj.switch_radius : lj.cutoff, shift = lj_power_modifier(&lj, 6).shift;
    double tail = 1 / (3 * pow(lj.cutoff, 3)), integral = shift * pow(start, 3) / 3 + tail;
    gsl_integration_glfixed_table *rule = gsl_integration_glfixed_table_alloc(64); /* a built-in table */
    integral += gsl_integration_glfixed(&(gsl_function){removed_dispersion, &lj}, start, lj.cutoff, rule);
    gsl_integration_glfixed_table_free(rule);

    /* The virial's integral of r^3 d' is done by parts. An unshifted potential's jump exerts no force. */
    double virial_integral = -3 * integral - (lj.modifier == MODIFIER_NONE ? 3 * tail : 0);
    double atoms = system->atom_count, scale = -atoms / 2 * mean_c6(system);
    corrections->fixed[ENERGY_DISPERSION_CORRECTION] = -scale * shift;
    corrections->per_volume[ENERGY_DISPERSION_CORRECTION] = scale * 4 * M_PI * atoms * integral;
    corrections->virial_per_volume += scale * 2 * M_PI / 3 * atoms * virial_integral;
}

bool corrections_compute(Corrections *corrections, const System *system, const Method *method,
                         const MeshPlan *plan, Error *err) {
    const LjSettings *lj = &method->lj;
    *corrections = (Corrections){};
    if (method->coulomb.method != COULOMB_NONE) add_coulomb(corrections, system, &method->coulomb, plan);
    if (lj->method == LJ_PME) {
        double c6 = 0;
        for (int i = 0; i < system->atom_count; i++)
            c6 += mesh_plan_grid_c6(plan, system->atoms[i].type, system->atoms[i].type);
        corrections->fixed[ENERGY_LJ] = c6 * split_smooth(&plan->dispersion, 0) / 2;
    }
    if (!lj->dispersion_correction) return true;
    if (lj->modifier == MODIFIER_POTENTIAL_SWITCH && lj->switch_radius <= 0)
        return fail_with(
            err, STATUS_INPUT,
            "lj.switch: the dispersion correction is infinite for a potential switch that starts "
            "at 0; start it near the cut-off");
    add_dispersion_correction(corrections, system, *lj);
    return true;
}

void corrections_add(const Corrections *corrections, double volume, Energies *energies) {
    for (int term = 0; term < ENERGY_TERM_COUNT; term++)
        energies->terms[term] += corrections->fixed[term] + corrections->per_volume[term] / volume;
    for (int axis = 0; axis < 3; axis++)
        energies->virial[axis][axis] += corrections->virial_per_volume / volume;
}
