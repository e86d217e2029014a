/* What every trajectory format asks of a frame. */
#ifndef FROGLET_FORMATS_FRAME_H
#define FROGLET_FORMATS_FRAME_H

#include "model/state.h"

/* A coordinate that is not finite or is beyond +-5e5 is STATUS_UNSTABLE: GROMACS cannot read a wider XTC. */
static inline bool frame_check(const State *state, Error *err) {
    for (int i = 0; i < state->atom_count; i++) {
        Vec3 r = state->positions[i];
        if (!(fabs(r.x) <= 5e5 && fabs(r.y) <= 5e5 && fabs(r.z) <= 5e5))
            return fail_with(err, STATUS_UNSTABLE,
                             "atom %d is at (%g, %g, %g), which a trajectory cannot hold; try a shorter dt",
                             i + 1, r.x, r.y, r.z);
    }
    return true;
}

#endif
