/* Compiled kernels on disk, in $XDG_CACHE_HOME/froglet or ~/.cache/froglet. Nothing here can fail: an entry
 * that is damaged is missing, and one that cannot be written is compiled again next time. */
#ifndef FROGLET_DEVICE_CACHE_H
#define FROGLET_DEVICE_CACHE_H

#include "base/bytes.h"

/* Finds the folder, and gives PoCL one that works. Call it before OpenCL. */
void cache_prepare();

/* `key` is text, of any length, that holds all that shapes the value. */
bool cache_load(const Bytes *key, Bytes *value);
void cache_store(const Bytes *key, const void *value, size_t size);

#endif
