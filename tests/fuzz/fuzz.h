/* What the libFuzzer harnesses share. run.sh builds and runs them. */
#ifndef FROGLET_TESTS_FUZZ_FUZZ_H
#define FROGLET_TESTS_FUZZ_FUZZ_H

#include "base/bytes.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The library's calloc(). Large blocks fail, which keeps systems small and tries the paths that handle a lack
 * of memory. */
void *small_calloc(size_t count, size_t size);
void *small_calloc(size_t count, size_t size) {
    return (double)count * (double)size > 2e5 ? nullptr : calloc(count, size);
}

static inline void require(bool condition, const char *law, const Error *err) {
    if (condition) return;
    fprintf(stderr, "broken: %s\n%s\n", law, err->message);
    abort();
}

/* Whether the text might name a file outside the folder of samples: a slash that follows no letter, or an
 * escape that could spell one. */
static inline bool may_leave_folder(const uint8_t *data, size_t size) {
    for (size_t k = 0; k < size; k++) {
        if (data[k] == '/' && (k == 0 || !isalpha(data[k - 1]))) return true;
        if (k > 0 && data[k - 1] == '\\' && (data[k] == 'x' || tolower(data[k]) == 'u')) return true;
    }
    return false;
}

#endif
