#include "model/state.h"

#include "base/memory.h"

#include <string.h>

bool state_create(State *state, int atom_count, Error *err) {
    *state = (State){.atom_count = atom_count};
    return ALLOCATE(state->positions, atom_count, err) && ALLOCATE(state->velocities, atom_count, err);
}

bool state_copy(State *copy, const State *state, Error *err) {
    if (!copy->positions && !state_create(copy, state->atom_count, err)) return false;
    copy->box = state->box;
    memcpy(copy->positions, state->positions, (size_t)state->atom_count * sizeof(Vec3));
    memcpy(copy->velocities, state->velocities, (size_t)state->atom_count * sizeof(Vec3));
    return true;
}

void state_free(State *state) {
    free(state->positions);
    free(state->velocities);
    *state = (State){};
}
