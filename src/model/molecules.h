/* Molecules and the periodic box. Both functions move atoms by whole box edges only. */
#ifndef FROGLET_MODEL_MOLECULES_H
#define FROGLET_MODEL_MOLECULES_H

#include "model/state.h"
#include "model/system.h"

/* Moves each atom to the image nearest to an atom that it is joined to, starting from each molecule's first.
 * A molecule may be broken across any number of boxes, and be longer than the box. */
bool molecules_make_whole(const System *system, State *state, Error *err);

/* Moves each whole molecule so that the mean of its positions lies in the box. For output. */
void molecules_wrap(const System *system, State *state);

#endif
