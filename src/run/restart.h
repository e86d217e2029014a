/* What a run keeps in its checkpoint, and whether a checkpoint may be taken up by an input. */
#ifndef FROGLET_RUN_RESTART_H
#define FROGLET_RUN_RESTART_H

#include "formats/checkpoint.h"
#include "run/run.h"

/* Covers the system, the method, and the state and stage that the run starts from. */
uint32_t restart_fingerprint(const Input *input, const RunOptions *options);

/* Appends Checkpoint.stages. */
void restart_save_stages(const StageResult *stages, size_t count, Bytes *record);

/* Fills a result that is zero, or refuses a checkpoint whose past the input would have changed. The last
 * stage begun is left unfinished if the input now makes it longer. */
bool restart_load(const Input *input, const RunOptions *options, const Checkpoint *checkpoint,
                  const char *path, RunResult *result, Error *err);

#endif
