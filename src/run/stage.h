/* How a stage of dynamics starts, and the loop that takes its steps. */
#ifndef FROGLET_RUN_STAGE_H
#define FROGLET_RUN_STAGE_H

#include "input/input.h"
#include "md/md.h"

/* A stage's dynamics, with a seed of its own. */
Dynamics stage_dynamics(const Input *input, int index);

/* Makes the state ready for md_begin() on a stage: it satisfies the constraints, the centre of mass is at
 * rest, and a thermostat has velocities to scale. Appends a line to `notices` if it draws them. */
bool stage_prepare(const Input *input, int index, State *state, Bytes *notices, Error *err);

/* Where a stage starts on the whole run's axis. Minimisations take no steps there, and no time. */
typedef struct {
    int64_t step;
    double time;
} StageOrigin;

StageOrigin stage_origin(const Input *input, int index);

/* Cuts a stage into calls that are long enough to keep the device busy and short enough for the user to see
 * progress. The cuts depend on the clock, and change no bit. Starts from zero. */
typedef struct {
    int64_t stride;          /* steps in the next call */
    double steps_per_second; /* lately; 0 until known */
} Pace;

/* Takes about a fifth of a second's worth of steps, stopping at step `limit` if that comes first. */
bool pace_advance(Pace *pace, Md *md, int64_t limit, Samples *samples, Error *err);

#endif
