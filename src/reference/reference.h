/* Energies, forces and virial by plain sums in double precision: all pairs, and a direct Ewald sum where the
 * method has a mesh. It shares no code with the search or the kernels, so that it can catch them. */
#ifndef FROGLET_REFERENCE_REFERENCE_H
#define FROGLET_REFERENCE_REFERENCE_H

#include "model/energies.h"
#include "model/method.h"
#include "model/state.h"
#include "model/system.h"

/* What md_evaluate() approximates; `forces` may be nullptr. The time grows as the square of the atoms. Atoms
 * that coincide are STATUS_UNSTABLE. */
bool reference_evaluate(const System *system, const Method *method, const State *state, Energies *energies,
                        Vec3 *forces, Error *err);

#endif
