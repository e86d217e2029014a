/* What the parts of run_stages() share: run.c sequences the stages, dynamics.c steps one, and results.c
 * writes the log and the closing files. */
#ifndef FROGLET_RUN_RUNNER_H
#define FROGLET_RUN_RUNNER_H

#include "run/recorder.h"

typedef struct {
    Device *device;
    const Input *input;
    const RunOptions *options;
    RunResult *result;

    Md *md;
    Folder *folder; /* nullptr without files */
    Recorder *recorder;
    Bytes log; /* lines not yet written */
    bool logged_variant, has_checkpoint;
    double last_checkpoint;  /* by the clock */
    double started, waiting; /* by the clock; seconds spent waiting for the recorder */
    double start_up;         /* seconds */
} Runner;

/* Takes the result's last stage to its end, or until it is interrupted or fails. `saved` is the engine's
 * record if the stage has begun already, else nullptr. */
bool run_dynamics(Runner *run, StageResult *result, ByteReader *saved, Error *err);

/* Shows the progress. False, from then on, once the observer asks to stop. */
bool run_goes_on(Runner *run, FrogletProgress progress);

/* Passes each line to the observer and to the log, and releases the text. */
void run_notify(Runner *run, Bytes *lines);

void run_log_opening(Runner *run, bool resuming);
void run_log_facts(Runner *run, const char *heading);
bool run_log_flush(Runner *run, Error *err);

/* Writes what a run leaves when it ends, however it ended. `err` holds that outcome, and gains any failure.
 */
bool run_write_results(Runner *run, Error *err);

#endif
