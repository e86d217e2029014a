/* Pulls apart atoms that lie so deep in each other that their forces are too large to sum, or to follow.
 * Unlike the builder's packing in build/overlaps.h, it leaves the contacts of a real structure alone. */
#ifndef FROGLET_PREPARE_OVERLAPS_H
#define FROGLET_PREPARE_OVERLAPS_H

#include "model/state.h"
#include "model/system.h"

/* Leaves the constraints satisfied. A state without such overlaps stays as it is. In one too dense to have
 * room for all, they are only made shallower. */
bool overlaps_relieve(const System *system, State *state, Error *err);

#endif
