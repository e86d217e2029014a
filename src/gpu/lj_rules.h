/* The pair kernel is fastest when it can compute LJ coefficients instead of looking them up. This finds the
 * simplest rule that gives a system's whole table. */
#ifndef FROGLET_GPU_LJ_RULES_H
#define FROGLET_GPU_LJ_RULES_H

#include "cl/shared.h"
#include "physics/mesh_plan.h"

/* One of RULE_.... */
int lj_rule_of(const System *system);

/* What an atom of this type brings to the rule; see lj_combine() in cl/pair.h. */
float2 lj_factors(const System *system, int rule, int type);

/* With any type at all, or with LJ-PME's mesh. */
bool type_has_lj(const System *system, const MeshPlan *plan, int type);

/* Under RULE_UNIFORM and RULE_FLAGGED, the only pair there is. */
LjPair lj_only_pair(const System *system);

#endif
