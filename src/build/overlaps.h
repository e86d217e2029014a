/* Pushes overlapping atoms of a built system apart, so that dynamics can start without a minimisation. */
#ifndef FROGLET_BUILD_OVERLAPS_H
#define FROGLET_BUILD_OVERLAPS_H

#include "base/random.h"
#include "model/state.h"
#include "model/system.h"

/* The sum of sigma^3 over the atoms. Over the volume, it is about 1 in a liquid. */
double overlaps_atom_volume(const System *system);

/* Moves nothing if nothing overlaps. `closest` gets the least distance between atoms, in units of their
 * sigma and at most 0.95. It is 0.9 or more unless there is no room. */
bool overlaps_remove(const System *system, State *state, gsl_rng *random, double *closest, Error *err);

#endif
