/* What every trajectory format asks of a frame. */
#ifndef FROGLET_FORMATS_FRAME_H
#define FROGLET_FORMATS_FRAME_H

#include "model/state.h"

/* A coordinate that is not finite or is beyond +-1e6 is STATUS_UNSTABLE. XTC's integers reach no further. */
static inline bool frame_check(const State *state, Error *err) {
    for (int i = 0; i < state->atom_count; i++) {
        Vec3 r = state->positions[i];
        if (!(fabs(r.x) <= 1e6 && fabs(r.y) <= 1e6 && fabs(r.z) <= 1e6))
            return fail_with(err, STATUS_UNSTABLE,
                             "atom %d is at (%g, %g, %g), which a trajectory cannot hold; try a shorter dt",
                             i + 1, r.x, r.y, r.z);
    }
    return true;
}

#endif
