/* Extended XYZ, as ASE and OVITO read it. A file is its frames, one after the other. */
#ifndef FROGLET_FORMATS_XYZ_H
#define FROGLET_FORMATS_XYZ_H

#include "base/bytes.h"
#include "model/state.h"
#include "model/system.h"

/* Appends one frame, with the positions as given. Lengths are written in angstroms, as the format's readers
 * expect, or unchanged in reduced units. Fails as xtc_append_frame() does. */
bool xyz_append_frame(Bytes *out, const System *system, const State *state, int64_t step, double time,
                      Error *err);

#endif
