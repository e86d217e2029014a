#include "physics/modifiers.h"

#include <math.h>

PowerModifier lj_power_modifier(const LjSettings *lj, int power) {
    double rc = lj->cutoff, at_cutoff = pow(rc, -power);
    if (lj->modifier == MODIFIER_POTENTIAL_SHIFT) return (PowerModifier){.shift = at_cutoff};
    if (lj->modifier != MODIFIER_FORCE_SWITCH) return (PowerModifier){};

    /* a and b bring the force and its slope to zero at the cut-off. */
    double r1 = lj->switch_radius, width = rc - r1, scale = at_cutoff / (rc * rc * width * width);
    double a = scale * ((power + 1) * r1 - (power + 4) * rc);
    double b = -scale * ((power + 1) * r1 - (power + 3) * rc) / width;
    return (PowerModifier){a, b, at_cutoff - power * pow(width, 3) * (a / 3 + b * width / 4)};
}

double lj_modified_power(const LjSettings *lj, int power, double r, double *slope) {
    PowerModifier modifier = lj_power_modifier(lj, power);
    double plain = pow(r, -power), t = fmax(r - lj->switch_radius, 0);
    double value = plain - power * t * t * t * (modifier.a / 3 + modifier.b * t / 4) - modifier.shift;
    *slope = -power * (plain / r + t * t * (modifier.a + modifier.b * t));
    if (lj->modifier != MODIFIER_POTENTIAL_SWITCH) return value;

    double width = lj->cutoff - lj->switch_radius, x = t / width;
    double fade = 1 - x * x * x * (10 - 15 * x + 6 * x * x);
    *slope = *slope * fade - value * 30 * x * x * (1 - x) * (1 - x) / width;
    return value * fade;
}

ReactionField reaction_field(const CoulombSettings *coulomb) {
    double rc = coulomb->cutoff, inside = coulomb->epsilon_r, outside = coulomb->epsilon_rf, k = 0;
    if (coulomb->method == COULOMB_REACTION_FIELD)
        k = (outside == 0 ? 0.5 : (outside - inside) / (2 * outside + inside)) / (rc * rc * rc);
    return (ReactionField){k, 1 / rc + k * rc * rc};
}
