/* The constants that shape pair potentials near the cut-off. */
#ifndef FROGLET_PHYSICS_MODIFIERS_H
#define FROGLET_PHYSICS_MODIFIERS_H

#include "model/method.h"

/* r^-p becomes r^-p - p (a t^3/3 + b t^4/4) - shift, with t = max(r - switch radius, 0). Without a force
 * switch a and b are 0; without that or a potential shift, so is the shift. */
typedef struct {
    double a, b, shift;
} PowerModifier;

PowerModifier lj_power_modifier(const LjSettings *lj, int power);

/* r^-p inside the cut-off under any of the modifiers. `slope` gets its derivative by r. */
double lj_modified_power(const LjSettings *lj, int power, double r, double *slope);

/* A pair gives f qi qj (1/r + k r^2 - shift). The plain cut-off is the case k = 0. */
typedef struct {
    double k, shift;
} ReactionField;

ReactionField reaction_field(const CoulombSettings *coulomb);

#endif
