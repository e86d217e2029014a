/* GROMACS's compressed trajectory format. A file is its frames, one after the other. */
#ifndef FROGLET_FORMATS_XTC_H
#define FROGLET_FORMATS_XTC_H

#include "base/bytes.h"
#include "model/state.h"

#include <stdint.h>

/* Appends one frame, with the positions as given, to the nearest 0.001. The format keeps only the low 31 bits
 * of `step`, and `time` in single precision. A coordinate that is not finite or is beyond +-5e5 is
 * STATUS_UNSTABLE, and nothing is appended. */
bool xtc_append_frame(Bytes *out, const State *state, int64_t step, double time, Error *err);

#endif
