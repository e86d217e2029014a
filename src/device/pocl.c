/* PoCL trusts its cache: it aborts on a damaged file, and compiles nothing where it cannot write. */
#include "device/pocl.h"

#include "base/files.h"

#include <fnmatch.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

enum { ROOM_NEEDED = 16 << 20, HOUR = 3600, OPEN_FOLDERS = 8 };

static char cache[PATH_MAX];

/* The variable's name changed in release 4. */
void pocl_set_threads(int threads, bool insist) {
    char text[16];
    snprintf(text, sizeof text, "%d", threads);
    setenv("POCL_MAX_PTHREAD_COUNT", text, insist);
    setenv("POCL_CPU_MAX_CU_COUNT", text, insist);
}

/* PoCL finishes a file and then moves it into its folder. One that is newer than the folder has been written
 * to by something else, and a power cut leaves an empty one. */
static bool is_damaged(const char *path, const struct stat *file, int name_start) {
    char parent[PATH_MAX];
    struct stat folder;
    snprintf(parent, sizeof parent, "%.*s", name_start, path);
    if (file->st_size == 0 || stat(parent, &folder) != 0) return true;
    if (file->st_mtim.tv_sec != folder.st_mtim.tv_sec) return file->st_mtim.tv_sec > folder.st_mtim.tv_sec;
    return file->st_mtim.tv_nsec > folder.st_mtim.tv_nsec;
}

/* Removes damaged code, and the temporary file that every run leaves. Nonzero if PoCL could not work here. */
static int mend_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    if (kind == FTW_D || kind == FTW_DNR) return access(path, R_OK | W_OK | X_OK);
    if (kind != FTW_F) return 0;
    if (position->level == 1) {
        if (status->st_mtime < time(nullptr) - HOUR) remove(path);
    } else if (fnmatch("@(program.bc|*.so)", path + position->base, FNM_EXTMATCH) == 0) {
        if (access(path, R_OK) != 0 || is_damaged(path, status, position->base)) remove(path);
    }
    return 0;
}

static bool cache_mend() {
    struct statvfs disk;
    return folder_create(cache, &(Error){}) && statvfs(cache, &disk) == 0 && !(disk.f_flag & ST_NOEXEC) &&
           (double)disk.f_bavail * (double)disk.f_frsize > ROOM_NEEDED &&
           nftw(cache, mend_entry, OPEN_FOLDERS, FTW_PHYS) == 0;
}

static void cache_remove() {
    folder_remove(cache);
}

void pocl_cache_prepare(const char *folder) {
    if (getenv("POCL_CACHE_DIR")) return;
    snprintf(cache, sizeof cache, "%s/pocl", folder);
    if (!*folder || !cache_mend()) {
        const char *parent = getenv("TMPDIR");
        snprintf(cache, sizeof cache, "%s/froglet-kernels-XXXXXX", parent && *parent ? parent : "/tmp");
        if (!mkdtemp(cache)) return;
        atexit(cache_remove);
    }
    setenv("POCL_CACHE_DIR", cache, true);
}
