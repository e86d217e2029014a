/* Checked allocation and growing arrays. Release both with free(). */
#ifndef FROGLET_BASE_MEMORY_H
#define FROGLET_BASE_MEMORY_H

#include "base/error.h"

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define DIVIDE_UP(value, unit) (((value) + (unit) - 1) / (unit))
#define ROUND_UP(value, unit) (DIVIDE_UP(value, unit) * (unit))

/* Zeroed room for `count` items, which may be none; nullptr only on failure. */
void *memory_allocate(size_t count, size_t size, Error *err);

/* Records that the host's memory ran out, and is false. */
static inline bool memory_exhausted(Error *err) {
    return fail_with(err, STATUS_DEVICE, "the host ran out of memory; use fewer atoms or free some memory");
}

/* strdup(); nullptr only on failure. */
char *memory_copy_text(const char *text, Error *err);

/* Points `pointer` at `count` zeroed items. False when memory runs out. */
#define ALLOCATE(pointer, count, err)                                                                        \
    (((pointer) = memory_allocate(count, sizeof *(pointer), err)) != nullptr)

/* An array that starts from zero and grows. The macros evaluate `array` more than once. */
#define ARRAY_OF(T)                                                                                          \
    struct {                                                                                                 \
        T *at;                                                                                               \
        size_t count, capacity;                                                                              \
    }

/* Grows the block that `pointer_address` refers to, keeping its contents. Unchanged on failure. */
bool memory_grow(void *pointer_address, size_t *capacity, size_t wanted, size_t size, Error *err);

#define ARRAY_RESERVE(array, wanted, err)                                                                    \
    ((size_t)(wanted) <= (array).capacity ||                                                                 \
     memory_grow(&(array).at, &(array).capacity, wanted, sizeof *(array).at, err))
#define ARRAY_PUSH(array, value, err)                                                                        \
    (ARRAY_RESERVE(array, (array).count + 1, err) && ((array).at[(array).count++] = (value), true))
#define FOR_EACH(T, item, array) for (T *item = (array).at; item && item < (array).at + (array).count; item++)

#endif
