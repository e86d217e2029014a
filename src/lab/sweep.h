/* One run for each combination of some keys' values, each in a folder of its own under one folder. */
#ifndef FROGLET_LAB_SWEEP_H
#define FROGLET_LAB_SWEEP_H

#include "lab/lab.h"

enum { MAX_SWEEP_KEYS = 8, MAX_SWEEP_POINTS = 10000 };

typedef struct {
    char *text; /* owns the strings */
    const char *key;
    ARRAY_OF(const char *) values;
} SweepAxis;

/* What is gathered from the last stage of each run: drift, scatter, diffusion, then every average. */
enum {
    COLUMN_DRIFT,
    COLUMN_SCATTER,
    COLUMN_DIFFUSION,
    COLUMN_AVERAGES,
    COLUMN_COUNT = COLUMN_AVERAGES + QUANTITY_COUNT
};
const char *column_name(int column);
Measure column_measure(int column);

typedef enum { POINT_PENDING, POINT_DONE, POINT_UNEXPECTED, POINT_UNSTABLE, POINT_OUTCOMES } PointOutcome;
const char *outcome_name(PointOutcome outcome);

typedef struct {
    uint32_t fingerprint; /* of all that shapes the results */
    double dt;            /* of the last stage */
    PointOutcome outcome;
    double ns_per_day;
    Estimate results[COLUMN_COUNT]; /* NAN where not measured */
} SweepPoint;

typedef struct {
    /* Set by the caller; the rest starts from zero. */
    const char *path, *folder;
    const char *const *overrides; /* for every run */
    int override_count;
    int shard, shard_count; /* runs every shard_count-th point, from number `shard`; both count from 1 */
    bool force;             /* run again what is finished */

    int axis_count;
    SweepAxis axes[MAX_SWEEP_KEYS];
    ARRAY_OF(SweepPoint) points; /* the last axis varies fastest */
    int shared_stages;
    char *title;
    bool reduced; /* the units */
} Sweep;

/* Each argument is KEY=A,B,C. Checks every combination's input, and reads the results that are finished. */
bool sweep_plan(Sweep *sweep, const char *const *arguments, int count, Error *err);

/* Whether any run of this shard is still to do. */
bool sweep_has_work(const Sweep *sweep);

/* Does those runs. One that is unstable or misses its expectations does not stop the rest: its outcome says
 * so. An interruption is a success. */
bool sweep_run(Sweep *sweep, Device *device, FrogletObserver observer, Error *err);

/* Which of its values an axis has at a point. */
int sweep_choice(const Sweep *sweep, size_t point, int axis);

static inline const char *sweep_value(const Sweep *sweep, size_t point, int axis) {
    return sweep->axes[axis].values.at[sweep_choice(sweep, point, axis)];
}

/* How far apart two points are that differ by one place along this axis alone. */
size_t sweep_stride(const Sweep *sweep, int axis);

/* Appends the path of a point's folder. */
void sweep_point_folder(const Sweep *sweep, size_t point, Bytes *path);

/* A point's record, point.json in its folder, tells a later call what was run there and how it ended. */
bool point_save(const Sweep *sweep, size_t point, Error *err);
bool point_load(Sweep *sweep, size_t point, Error *err);

void sweep_free(Sweep *sweep);

#endif
