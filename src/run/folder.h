/* A run's folder: who may write there, and the files that grow as the run goes on. A kill at any moment
 * leaves it fit to resume, because a checkpoint is written only after all that it counts on is on the disk.
 */
#ifndef FROGLET_RUN_FOLDER_H
#define FROGLET_RUN_FOLDER_H

#include "formats/checkpoint.h"
#include "run/run.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>

typedef struct {
    char text[PATH_MAX];
} Path;

typedef struct {
    FILE *stream; /* opened by the first append */
    Path path;
    int64_t size;
} GrowingFile;

/* Starts from zero. */
typedef struct {
    const char *path;
    DIR *lock; /* the kernel releases it when the process ends, however it ends */
    GrowingFile log, energies, trajectory;
} Folder;

Path folder_path(const Folder *folder, const char *name);

/* Creates and locks options->folder, and refuses one whose results the options do not allow to be touched.
 * `resuming` tells whether there is a checkpoint to go on from. It changes no file. */
bool folder_claim(Folder *folder, const RunOptions *options, TrajectoryFormat format, bool *resuming,
                  Error *err);

/* Removes an earlier run's results. */
bool folder_clear(Folder *folder, Error *err);

/* Cuts the growing files back to a checkpoint's marks and removes what a run writes when it ends. If a file
 * is too short for that, nothing is changed. */
bool folder_rewind(Folder *folder, const OutputMarks *marks, Error *err);

/* Replaces a whole file atomically, and releases `contents`. */
bool folder_write(const Folder *folder, const char *name, Bytes *contents, Error *err);

void folder_close(Folder *folder);

/* Appends the text, and empties it. */
bool growing_append(GrowingFile *file, Bytes *text, Error *err);

/* Waits until all that was appended is on the disk. */
bool growing_sync(GrowingFile *file, Error *err);

#endif
