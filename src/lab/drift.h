/* Why the conserved energy drifts or scatters. Variants of the last stage run from one state. Each keeps the
 * changes before it and takes away one more cause, so that the causes' shares add up to the whole. */
#ifndef FROGLET_LAB_DRIFT_H
#define FROGLET_LAB_DRIFT_H

#include "lab/causes.h"

typedef struct {
    Cause cause;   /* that this variant is the first to be without; trial 0 is the input as given */
    bool unstable; /* then nothing is measured */
    Estimate drift, scatter;
    double kinetic_spread;
    Estimate share; /* of the drift: the variant before, less this one */
    bool causes_drift, causes_scatter, causes_instability, spoils_forces;
} Trial;

typedef enum {
    VERDICT_CLEAN,
    VERDICT_BLAMED,
    VERDICT_TOO_SHORT,
    VERDICT_UNEXPLAINED, /* the drift is real, and no variant takes it away */
} Verdict;

typedef struct {
    int64_t steps; /* of each variant, at the input's dt */
    double limit;
    int trial_count;
    Trial trials[1 + CAUSE_COUNT];
    Verdict verdict;
} Diagnosis;

/* Starts short, and repeats longer while that is too short to tell, up to the length of the stage. */
bool drift_diagnose(const Lab *lab, Diagnosis *diagnosis, Error *err);

/* Fills in the shares, the blame and the verdict from what the trials measured. */
void drift_judge(Diagnosis *diagnosis);

static inline bool trial_is_blamed(const Trial *trial) {
    return trial->causes_drift || trial->causes_scatter || trial->causes_instability || trial->spoils_forces;
}

#endif
