#include "base/memory.h"

#include <string.h>

static bool out_of_memory(size_t count, size_t size, Error *err) {
    return fail_with(
        err, STATUS_DEVICE,
        "the host ran out of memory (%.1f MB more were needed); use fewer atoms or free some memory",
        (double)count * (double)size / 1e6);
}

void *memory_allocate(size_t count, size_t size, Error *err) {
    void *block = calloc(MAX(count, 1), size);
    if (!block) out_of_memory(count, size, err);
    return block;
}

char *memory_copy_text(const char *text, Error *err) {
    char *copy = strdup(text);
    if (!copy) memory_exhausted(err);
    return copy;
}

bool memory_grow(void *pointer_address, size_t *capacity, size_t wanted, size_t size, Error *err) {
    size_t count = MAX(wanted, *capacity + *capacity / 2 + 8);
    void *block = nullptr;
    memcpy(&block, pointer_address, sizeof block);
    block = reallocarray(block, count, size);
    if (!block) return out_of_memory(count, size, err);
    memcpy(pointer_address, &block, sizeof block);
    *capacity = count;
    return true;
}
