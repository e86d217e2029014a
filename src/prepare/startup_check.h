/* Holds the device's forces on a sample of atoms against double precision before a run trusts them. */
#ifndef FROGLET_PREPARE_STARTUP_CHECK_H
#define FROGLET_PREPARE_STARTUP_CHECK_H

#include "md/md.h"

typedef struct {
    int atoms;          /* compared; 0 if overlapping atoms left nothing to compare */
    double force_error; /* RMS, relative to the RMS sum of an atom's pair-force magnitudes */
} StartupCheck;

/* `md` was created for this system and method. A mismatch is STATUS_DEVICE. Overlapping atoms are no
 * failure here: they are left to the minimiser, or for dynamics to report. Ends any stage under way. */
bool startup_check(Md *md, const System *system, const Method *method, const State *state,
                   StartupCheck *result, Error *err);

#endif
