/* A growing run of bytes, for text and for binary records. Failure is sticky: write freely, check once. */
#ifndef FROGLET_BASE_BYTES_H
#define FROGLET_BASE_BYTES_H

#include "base/error.h"

#include <stddef.h>

/* Starts from zero. Once written to, `at` ends with a NUL that `count` leaves out. */
typedef struct {
    char *at;
    size_t count, capacity;
    bool failed;
} Bytes;

void bytes_append(Bytes *bytes, const void *data, size_t size);
[[gnu::format(printf, 2, 3)]]
void bytes_printf(Bytes *bytes, const char *format, ...);
bool bytes_ok(const Bytes *bytes, Error *err);
void bytes_free(Bytes *bytes);

/* Appends the CRC-32 of what is there. */
void bytes_seal(Bytes *bytes);

/* Whether the data ends with the CRC-32 of the rest. If so, `size` is cut down to that rest. */
bool bytes_unseal(const char *data, size_t *size);

/* Reads a record back. Reading past the end gives zeros and sets `failed`. */
typedef struct {
    const char *at;
    size_t left;
    bool failed;
} ByteReader;

void bytes_take(ByteReader *reader, void *data, size_t size);

#endif
