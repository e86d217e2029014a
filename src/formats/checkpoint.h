/* The checkpoint file: everything that a run needs to go on bit for bit. doc/commands.md gives the layout. */
#ifndef FROGLET_FORMATS_CHECKPOINT_H
#define FROGLET_FORMATS_CHECKPOINT_H

#include "base/bytes.h"
#include "base/memory.h"
#include "model/state.h"

#include <stdint.h>

/* How far the growing files had got. */
typedef struct {
    int64_t energies_size, trajectory_size; /* in bytes */
    int64_t frames_end;                     /* one more than the step of the trajectory's last frame */
} OutputMarks;

/* It owns nothing but the state of one that was parsed; the two records point into other memory. */
typedef struct {
    uint32_t fingerprint; /* of the system, the method and the starting state */
    uint32_t trajectory_format;
    OutputMarks marks;
    State state;
    ByteReader stages; /* the results of each stage begun */
    ByteReader engine; /* md_save()'s record for the last of them; empty after a minimisation */
} Checkpoint;

/* `file` starts empty. */
void checkpoint_write(Bytes *file, const Checkpoint *checkpoint);

/* Reads any bytes safely; `path` names them in messages. The last four are zlib's CRC-32 of the rest.
 * state_free(&checkpoint->state) follows a failure too. */
bool checkpoint_parse(Checkpoint *checkpoint, const char *path, const char *data, size_t size, Error *err);

#endif
