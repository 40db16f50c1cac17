#include "base/array.h"

#include <string.h>

enum {
    LEAST_CAPACITY = 16
};

bool qd_array_grow(qd_memory *memory, void *items, uint32_t *capacity, size_t wanted, size_t size) {
    if (wanted > UINT32_MAX) {
        return false;
    }
    const uint64_t stepped = (uint64_t)*capacity + *capacity / 2 + LEAST_CAPACITY;
    if (stepped > wanted && stepped <= UINT32_MAX) {
        wanted = (size_t)stepped;
    }
    void *block;
    memcpy(&block, items, sizeof block);
    block = qd_reallocate(memory, block, wanted, size);
    if (block == NULL) {
        return false;
    }
    memcpy(items, &block, sizeof block);
    *capacity = (uint32_t)wanted;
    return true;
}

void qd_copy_items(void *to, const void *from, size_t count, size_t size) {
    if (count > 0) {
        memcpy(to, from, count * size);
    }
}
