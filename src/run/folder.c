#include "run/folder.h"

#include "base/files.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Everything that a run writes, in the order of removal: the files of a run that has ended, then the
 * checkpoint before the files that it counts on, and last the log, which marks the folder as a run's. */
static const char *const RESULTS[] = {"final.gro",      "summary.json",     "report.html", "*.rdf.csv",
                                      "*.msd.csv",      "*.partial-[0-9]*", "checkpoint",  "energies.csv",
                                      "trajectory.xtc", "trajectory.xyz",   "input.yaml",  "run.log"};
enum { CLOSING_RESULTS = 6 };

Path folder_path(const Folder *folder, const char *name) {
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder->path, name);
    return path;
}

/* The name lives until the next call. */
static const char *folder_find(const Folder *folder, const char *pattern) {
    rewinddir(folder->lock);
    for (struct dirent *entry = readdir(folder->lock); entry; entry = readdir(folder->lock))
        if (fnmatch(pattern, entry->d_name, 0) == 0) return entry->d_name;
    return nullptr;
}

static bool folder_may_start_afresh(const Folder *folder, const RunOptions *options, Error *err) {
    Place place = {.file = folder->path};
    if (options->force) return true;
    if (options->resume && folder_find(folder, "final.gro"))
        return fail_at(
            err, place,
            "holds results but no checkpoint to go on from; use another -o, or --force to replace them");
    if (options->resume && folder_find(folder, "run.log")) return true;
    for (size_t i = 0; i < COUNT_OF(RESULTS); i++) {
        const char *name = folder_find(folder, RESULTS[i]);
        if (name)
            return fail_at(err, place,
                           "already holds %s; use %sanother -o, or --force to replace the results", name,
                           options->resume ? "" : "--resume to go on, ");
    }
    return true;
}

bool folder_claim(Folder *folder, const RunOptions *options, TrajectoryFormat format, bool *resuming,
                  Error *err) {
    const char *path = folder->path = options->folder;
    if (!*path || strlen(path) > PATH_MAX - NAME_MAX - 2)
        return fail_with(err, STATUS_INPUT, "the output folder's name is %s", *path ? "too long" : "empty");
    if (!folder_create(path, err)) return false;
    folder->lock = opendir(path);
    if (!folder->lock || access(path, W_OK | X_OK) != 0) return file_unwritable(path, err);

    /* Some cluster file systems have no locks; that is no reason not to run. */
    if (flock(dirfd(folder->lock), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail_with(err, STATUS_WRITE, "%s: another run is writing here; wait for it, or use another -o",
                         path);

    folder->log.path = folder_path(folder, "run.log");
    folder->energies.path = folder_path(folder, "energies.csv");
    folder->trajectory.path =
        folder_path(folder, format == TRAJECTORY_XTC ? "trajectory.xtc" : "trajectory.xyz");
    *resuming = options->resume && folder_find(folder, "checkpoint");
    return *resuming || folder_may_start_afresh(folder, options, err);
}

static bool remove_results(const Folder *folder, size_t kinds, Error *err) {
    for (size_t i = 0; i < kinds; i++)
        for (const char *name = folder_find(folder, RESULTS[i]); name;
             name = folder_find(folder, RESULTS[i])) {
            Path path = folder_path(folder, name);
            if (unlink(path.text) != 0) return file_unwritable(path.text, err);
        }
    return true;
}

bool folder_clear(Folder *folder, Error *err) {
    return remove_results(folder, COUNT_OF(RESULTS), err);
}

static bool growing_reaches(const GrowingFile *file, int64_t size, Error *err) {
    struct stat status;
    return size == 0 || (stat(file->path.text, &status) == 0 && status.st_size >= size) ||
           fail_at(err, (Place){.file = file->path.text},
                   "is missing, or shorter than when the checkpoint was written; put it back, or start "
                   "again with --force");
}

static bool growing_cut(GrowingFile *file, int64_t size, Error *err) {
    file->size = size;
    return truncate(file->path.text, size) == 0 || errno == ENOENT || file_unwritable(file->path.text, err);
}

bool folder_rewind(Folder *folder, const OutputMarks *marks, Error *err) {
    return growing_reaches(&folder->energies, marks->energies_size, err) &&
           growing_reaches(&folder->trajectory, marks->trajectory_size, err) &&
           remove_results(folder, CLOSING_RESULTS, err) &&
           growing_cut(&folder->energies, marks->energies_size, err) &&
           growing_cut(&folder->trajectory, marks->trajectory_size, err);
}

bool folder_write(const Folder *folder, const char *name, Bytes *contents, Error *err) {
    Path path = folder_path(folder, name);
    bool ok = file_replace(path.text, contents, err);
    bytes_free(contents);
    return ok;
}

void folder_close(Folder *folder) {
    if (folder->log.stream) fclose(folder->log.stream);
    if (folder->energies.stream) fclose(folder->energies.stream);
    if (folder->trajectory.stream) fclose(folder->trajectory.stream);
    if (folder->lock) closedir(folder->lock);
}

bool growing_append(GrowingFile *file, Bytes *text, Error *err) {
    if (!bytes_ok(text, err)) return false;
    size_t size = text->count;
    if (!size) return true;
    text->count = 0;
    file->size += (int64_t)size;
    if (!file->stream) file->stream = fopen(file->path.text, "abe");
    return (file->stream && fwrite(text->at, size, 1, file->stream) == 1 && fflush(file->stream) == 0) ||
           file_unwritable(file->path.text, err);
}

bool growing_sync(GrowingFile *file, Error *err) {
    return !file->stream || fsync(fileno(file->stream)) == 0 || file_unwritable(file->path.text, err);
}
