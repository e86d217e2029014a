#include "base/files.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_read(const char *path, size_t limit, Bytes *contents, Error *err) {
    Place place = {.file = path};
    FILE *file = fopen(path, "rb");
    if (!file) return fail_at(err, place, "cannot be read: %s", strerror(errno));

    struct stat status;
    bool too_large = fstat(fileno(file), &status) == 0 && (size_t)status.st_size > limit;
    char block[1 << 16];
    for (size_t size = sizeof block, total = 0; size == sizeof block && !too_large && !contents->failed;) {
        size = fread(block, 1, sizeof block, file);
        bytes_append(contents, block, size);
        total += size;
        too_large = total > limit;
    }
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause) return fail_at(err, place, "cannot be read: %s", strerror(cause));
    if (too_large) return fail_at(err, place, "is larger than the limit of %zu MB", limit >> 20);
    return bytes_ok(contents, err);
}

bool file_unwritable(const char *path, Error *err) {
    return fail_with(err, STATUS_WRITE, "%s: cannot be written: %s", path, strerror(errno));
}

bool file_replace(const char *path, const Bytes *contents, Error *err) {
    if (!bytes_ok(contents, err)) return false;
    char partial[PATH_MAX + 32];
    snprintf(partial, sizeof partial, "%s.partial-%ld", path, (long)getpid());

    FILE *file = fopen(partial, "wb");
    bool ok = file && (!contents->count || fwrite(contents->at, contents->count, 1, file) == 1) &&
              fflush(file) == 0 && fsync(fileno(file)) == 0;
    if (file && fclose(file) != 0) ok = false;
    if (ok && rename(partial, path) == 0) return true;

    file_unwritable(path, err);
    remove(partial);
    return false;
}

bool folder_create(const char *path, Error *err) {
    char prefix[PATH_MAX + 1];
    for (size_t end = 1, length = strlen(path); end <= length; end++) {
        if (end < length && path[end] != '/') continue;
        snprintf(prefix, sizeof prefix, "%.*s", (int)end, path);
        if (mkdir(prefix, 0777) != 0 && errno != EEXIST)
            return fail_with(err, STATUS_WRITE, "%s: cannot create the folder: %s", prefix, strerror(errno));
    }
    return true;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    remove(path);
    return 0;
}

void folder_remove(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
