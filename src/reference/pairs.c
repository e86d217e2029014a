/* The terms between two atoms. doc/methods.md has the formulas. */
#include "reference/terms.h"

#include "physics/modifiers.h"

static void add_part(PairTerm *pair, double coefficient, double energy, double force) {
    pair->energy += coefficient * energy;
    pair->force += coefficient * force;
    pair->size += fabs(coefficient * force);
}

static void add_power(PairTerm *pair, double coefficient, const LjSettings *lj, int power, double r) {
    if (coefficient == 0) return;
    double slope, value = lj_modified_power(lj, power, r, &slope);
    add_part(pair, coefficient, value, -slope / r);
    pair->size +=
        fabs(coefficient) * power * pow(r, -power - 2); /* a switch cancels it, but not its rounding */
}

PairTerm pair_lj(const ForceField *field, int i, int j, double r, bool excluded) {
    const LjSettings *lj = &field->method->lj;
    int type_i = field->system->atoms[i].type, type_j = field->system->atoms[j].type;
    PairTerm pair = {};
    if (!excluded) {
        LjPair coefficients = system_lj(field->system, type_i, type_j);
        add_power(&pair, coefficients.c12, lj, 12, r);
        add_power(&pair, -coefficients.c6, lj, 6, r);
    }
    if (lj->method == LJ_PME) {
        const Split *split = &field->plan->dispersion;
        bool shifted = !excluded && lj->modifier == MODIFIER_POTENTIAL_SHIFT;
        add_part(&pair, mesh_plan_grid_c6(field->plan, type_i, type_j),
                 split_smooth(split, r) - (shifted ? split_smooth(split, lj->cutoff) : 0),
                 split_smooth_force(split, r));
    }
    return pair;
}

PairTerm pair_coulomb(const ForceField *field, int i, int j, double r, bool excluded) {
    const CoulombSettings *coulomb = &field->method->coulomb;
    double qq = coulomb_factor(field) * field->system->atoms[i].charge * field->system->atoms[j].charge;
    PairTerm pair = {};
    if (qq == 0) return pair;
    if (!excluded) add_part(&pair, qq, 1 / r, 1 / (r * r * r));
    if (coulomb->method != COULOMB_PME) {
        ReactionField reaction = reaction_field(coulomb);
        add_part(&pair, qq, reaction.k * r * r - reaction.shift, -2 * reaction.k);
        return pair;
    }
    const Split *split = &field->plan->coulomb;
    add_part(&pair, -qq, split_smooth(split, r), split_smooth_force(split, r));
    if (!excluded && coulomb->modifier == MODIFIER_POTENTIAL_SHIFT)
        pair.energy -= qq * (1 / coulomb->cutoff - split_smooth(split, coulomb->cutoff));
    return pair;
}
