/* Whole files and folders. */
#ifndef FROGLET_BASE_FILES_H
#define FROGLET_BASE_FILES_H

#include "base/bytes.h"

/* Appends the file to `contents`, which then ends with a NUL. A file over `limit` bytes is refused. */
bool file_read(const char *path, size_t limit, Bytes *contents, Error *err);

/* Writes, syncs and renames: whatever happens, `path` holds either the old contents or the new. */
bool file_replace(const char *path, const Bytes *contents, Error *err);

/* Creates the folder and its missing parents. */
bool folder_create(const char *path, Error *err);

/* Removes as much as it can of the folder and all that is in it. Links are not followed. */
void folder_remove(const char *path);

/* Records that `path` cannot be written, for the reason in errno, and is false. */
bool file_unwritable(const char *path, Error *err);

#endif
