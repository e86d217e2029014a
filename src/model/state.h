/* Where the atoms are and how they move, in input order. */
#ifndef FROGLET_MODEL_STATE_H
#define FROGLET_MODEL_STATE_H

#include "base/error.h"
#include "model/box.h"

typedef struct {
    int atom_count;
    Box box;
    Vec3 *positions;  /* not wrapped: an atom's path is continuous, and may lead out of the box */
    Vec3 *velocities; /* half a step before the positions, as leapfrog keeps them */
} State;

/* From the nearest image of atom j to atom i. */
static inline Vec3 state_separation(const State *state, int i, int j) {
    return box_nearest_image(&state->box, vec_sub(state->positions[i], state->positions[j]));
}

/* All atoms at the origin and at rest. */
bool state_create(State *state, int atom_count, Error *err);

/* `copy` is zero, or a state of the same size. */
bool state_copy(State *copy, const State *state, Error *err);

/* Releases the contents. */
void state_free(State *state);

#endif
