/* What the algorithm does on one input: its lists at one step, and where the time of a step goes. */
#ifndef FROGLET_LAB_EXPLAIN_H
#define FROGLET_LAB_EXPLAIN_H

#include "lab/lab.h"
#include "lab/slice.h"

typedef struct {
    Md *md;
    MdFacts facts; /* at the step that is followed; the pointers are the engine's */
    int64_t step;
    int64_t outer_pairs, kept_pairs, pairs_in_range;

    /* Over a stretch of steps before it. */
    int64_t timed_steps, searches, early_searches, prunes;
    double seconds, search_seconds;
    Timings timings; /* the longest first */

    Slice slice;
} Explanation;

/* The device must have been opened with timings. explanation_free() follows a failure too. */
bool explain_step(const Lab *lab, Explanation *explanation, Error *err);
void explanation_free(Explanation *explanation);

#endif
