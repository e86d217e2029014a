#include "base/bytes.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

static bool make_room(Bytes *bytes, size_t size) {
    size_t wanted = bytes->count + size + 1;
    if (!bytes->failed && wanted > bytes->capacity)
        bytes->failed = !memory_grow(&bytes->at, &bytes->capacity, wanted, 1, &(Error){});
    return !bytes->failed;
}

void bytes_append(Bytes *bytes, const void *data, size_t size) {
    if (!make_room(bytes, size)) return;
    if (size) memcpy(bytes->at + bytes->count, data, size);
    bytes->count += size;
    bytes->at[bytes->count] = '\0';
}

void bytes_printf(Bytes *bytes, const char *format, ...) {
    size_t length = 0;
    while (make_room(bytes, length)) {
        size_t room = bytes->capacity - bytes->count;
        va_list arguments;
        va_start(arguments, format);
        length = (size_t)vsnprintf(bytes->at + bytes->count, room, format, arguments);
        va_end(arguments);
        if (length < room) {
            bytes->count += length;
            return;
        }
    }
}

bool bytes_ok(const Bytes *bytes, Error *err) {
    return !bytes->failed || memory_exhausted(err);
}

void bytes_free(Bytes *bytes) {
    free(bytes->at);
    *bytes = (Bytes){};
}

void bytes_seal(Bytes *bytes) {
    uint32_t sum = (uint32_t)crc32_z(0, (const Bytef *)bytes->at, bytes->count);
    bytes_append(bytes, &sum, sizeof sum);
}

bool bytes_unseal(const char *data, size_t *size) {
    uint32_t sum = 0;
    if (*size < sizeof sum) return false;
    size_t rest = *size - sizeof sum;
    memcpy(&sum, data + rest, sizeof sum);
    if (sum != crc32_z(0, (const Bytef *)data, rest)) return false;
    *size = rest;
    return true;
}

void bytes_take(ByteReader *reader, void *data, size_t size) {
    if (size > reader->left) reader->failed = true;
    if (reader->failed) {
        memset(data, 0, size);
        return;
    }
    memcpy(data, reader->at, size);
    reader->at += size;
    reader->left -= size;
}
