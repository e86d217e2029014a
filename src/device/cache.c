/* An entry is a file named after its key's CRC-32. It holds the whole key, so that a clash of names is only a
 * miss, then the value, then the CRC-32 of both. */
#include "device/cache.h"

#include "base/files.h"
#include "device/pocl.h"

#include <limits.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { LARGEST_ENTRY = 1 << 28 };

static char folder[PATH_MAX - 64]; /* empty when there is none */

static void find_folder() {
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (base && *base == '/')
        snprintf(folder, sizeof folder, "%s/froglet", base);
    else if (home && *home)
        snprintf(folder, sizeof folder, "%s/.cache/froglet", home);
    pocl_cache_prepare(folder);
}

void cache_prepare() {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_folder);
}

static void entry_path(const Bytes *key, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/%08lx.bin", folder, crc32_z(0, (const Bytef *)key->at, key->count));
}

bool cache_load(const Bytes *key, Bytes *value) {
    if (!*folder) return false;
    char path[PATH_MAX];
    entry_path(key, path);
    Bytes entry = {};
    size_t start = key->count + 1;
    bool found = file_read(path, LARGEST_ENTRY, &entry, &(Error){}) && bytes_unseal(entry.at, &entry.count) &&
                 entry.count > start && memcmp(entry.at, key->at, start) == 0;
    if (found) bytes_append(value, entry.at + start, entry.count - start);
    bytes_free(&entry);
    return found && !value->failed;
}

void cache_store(const Bytes *key, const void *value, size_t size) {
    if (!*folder) return;
    char path[PATH_MAX];
    entry_path(key, path);
    Bytes entry = {};
    bytes_append(&entry, key->at, key->count + 1);
    bytes_append(&entry, value, size);
    bytes_seal(&entry);
    Error ignored = {};
    if (folder_create(folder, &ignored)) file_replace(path, &entry, &ignored);
    bytes_free(&entry);
}
