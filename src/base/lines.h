/* A growable array that starts on a cache line, for records that should not straddle two. */
#ifndef QD_BASE_LINES_H
#define QD_BASE_LINES_H

#include "base/compiler.h"
#include "base/memory.h"

#include <string.h>

/* All zero is empty. */
typedef struct qd_lines {
    unsigned char *block; /* to free */
    uint32_t offset;      /* of the first record */
    uint32_t capacity;
} qd_lines;

/* Makes room for `wanted` records, and keeps the first `kept`. Returns the first; or NULL, with
 * nothing changed, if memory ran out. `size` is a multiple of a line. */
static inline void *qd_lines_reserve(qd_memory *memory, qd_lines *lines, uint32_t kept,
                                     uint32_t wanted, size_t size) {
    if (wanted > lines->capacity || lines->block == NULL) {
        const uint32_t capacity = qd_max_u32(wanted, 2 * lines->capacity + 4);
        unsigned char *block = qd_reallocate(memory, lines->block, (size_t)capacity + 1, size);
        if (block == NULL) {
            return NULL;
        }
        const uint32_t offset = (uint32_t)(-(uintptr_t)block % QD_CACHE_LINE);
        if (offset != lines->offset) {
            memmove(block + offset, block + lines->offset, kept * size);
        }
        *lines = (qd_lines){block, offset, capacity};
    }
    return lines->block + lines->offset;
}

#endif
