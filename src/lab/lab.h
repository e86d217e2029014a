/* What the experiments on an input's last stage share. That stage must be one of dynamics. */
#ifndef FROGLET_LAB_LAB_H
#define FROGLET_LAB_LAB_H

#include "run/run.h"
#include "run/stage.h"
#include "run/summary.h"

typedef struct {
    Device *device;
    const Input *input;
    FrogletObserver observer; /* for notices */
    State start;              /* of the last stage */
} Lab;

/* Runs the stages before the last, for `Lab.start`. None of dynamics takes more than `longest` steps.
 * lab_free() follows a failure too. */
bool lab_create(Lab *lab, Device *device, const Input *input, FrogletObserver observer, int64_t longest,
                Error *err);
void lab_free(Lab *lab);

static inline const Stage *lab_stage(const Lab *lab) {
    return &lab->input->stages.at[lab->input->stages.count - 1];
}

/* The first `steps` of a stage, if it has more, with no analyses and no expectations. */
Stage stage_shortened(const Stage *stage, int64_t steps);

/* Runs `stage` in place of the last one, with another method. */
bool lab_run(const Lab *lab, const Method *method, const Stage *stage, Statistics *statistics, Error *err);

/* An engine at step 0 of the last stage, with any method. The input's own gets the start-up check.
 * md_free() follows a failure too. */
bool lab_begin(const Lab *lab, const Method *method, Md **md, Error *err);

/* Takes steps, and drops their samples. */
bool lab_advance(Md *md, int64_t steps, Error *err);

/* Tells the observer one line. */
[[gnu::format(printf, 2, 3)]]
void lab_notice(const Lab *lab, const char *format, ...);

static inline json_t *estimate_json(Estimate estimate) {
    return json_pack("{so so}", "value", json_number(estimate.value), "error", json_number(estimate.error));
}

#endif
