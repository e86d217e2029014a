/* Takes what the engine has produced and, on a second thread, analyses and writes it while the device steps
 * on. From a recorder_submit() until recorder_finish(), the stages' results belong to that thread. */
#ifndef FROGLET_RUN_RECORDER_H
#define FROGLET_RUN_RECORDER_H

#include "run/folder.h"

/* The news from one call to the engine, and what to do with it. */
typedef struct {
    size_t stage_count; /* of the result's stages, those that it speaks of; it adds to the last of them */
    int64_t step;       /* within that stage; -1 for a bare checkpoint between stages */
    double seconds;     /* that the stage has taken so far */
    Samples samples;

    bool to_analysis, to_trajectory, to_checkpoint; /* each needs the state; the last, its velocities too */
    bool last_frame; /* off the trajectory's interval: it follows the checkpoint, so that resuming drops it */
    State state;
    Bytes engine; /* md_save()'s record, for a checkpoint */
} Batch;

typedef struct Recorder Recorder;

/* `folder` is nullptr for a run without files. `frames_end` is a resumed run's mark, or 0. */
bool recorder_create(Recorder **recorder, const Input *input, const RunOptions *options, RunResult *result,
                     Folder *folder, int64_t frames_end, Error *err);

/* An empty batch to fill. Its state is zero, or an earlier batch's. Waits if the second thread is behind. */
Batch *recorder_reserve(Recorder *recorder);

/* Both are false once a batch has failed. The second waits for every batch, and reports that failure. */
bool recorder_submit(Recorder *recorder);
bool recorder_finish(Recorder *recorder, Error *err);

void recorder_free(Recorder *recorder);

#endif
