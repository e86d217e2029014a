/* Runs an input's stages one after the other, and writes their results if asked to. */
#ifndef FROGLET_RUN_RUN_H
#define FROGLET_RUN_RUN_H

#include "analysis/analysis.h"
#include "froglet.h"
#include "input/input.h"
#include "prepare/minimize.h"

typedef struct {
    const Stage *stage; /* in the input */
    bool finished;
    int64_t steps;                          /* taken */
    double seconds;                         /* on the clock, for those steps */
    int64_t sample_every, trajectory_every; /* the stage's when it began, whatever a resumed input says */
    Minimization minimization;              /* of a stage that minimises */
    Analysis analysis;                      /* of one that does not */
} StageResult;

/* Starts from zero, and points into the input. After a failure it holds what was done until then. */
typedef struct {
    State state;                  /* the last good one */
    ARRAY_OF(StageResult) stages; /* those begun, from RunOptions.first_stage on */
    bool interrupted;
} RunResult;

/* Passes each line to the observer, and releases the text. */
void observer_notify(const FrogletObserver *observer, Bytes *lines);

/* All zero: every stage, from the input's own state, with no files. */
typedef struct {
    /* Stages first_stage up to but not including end_stage (0: the last). A run in two parts, the second
     * starting from the state that the first ended with, gives the same bits as a run in one. */
    int first_stage, end_stage;
    const State *start; /* nullptr: the input's */

    const char *folder; /* nullptr: no files */
    bool resume;        /* go on from the folder's checkpoint, if it has one; a finished run takes no step */
    bool force;         /* replace the folder's results */

    bool skip_startup_check; /* for a caller that has run this system and method on this device already */
    FrogletObserver observer;
} RunOptions;

static inline int run_end_stage(const Input *input, const RunOptions *options) {
    return options->end_stage ? options->end_stage : (int)input->stages.count;
}

/* An interruption is a success. Expectations are judged last, with every file written: STATUS_EXPECTATION
 * comes with a complete result. */
bool run_stages(Device *device, const Input *input, const RunOptions *options, RunResult *result, Error *err);

/* Releases the contents. */
void run_result_free(RunResult *result);

/* Simulated nanoseconds (thousands of time units, if reduced) in a day of the clock; 0 without steps. */
double ns_per_day(double dt, int64_t steps, double seconds);

static inline double stage_ns_per_day(const StageResult *result) {
    return ns_per_day(result->stage->dynamics.dt, result->steps, result->seconds);
}

#endif
