#include "base/memory.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* Stands before each block, so that callers need not remember sizes. */
typedef struct block_header {
    alignas(max_align_t) size_t size;
} block_header;

static void *resize_counted(void *user, void *block, size_t old_size, size_t new_size) {
    qd_memory *memory = user;
    void *resized = NULL;
    if (memory->allocator.resize != NULL) {
        resized = memory->allocator.resize(memory->allocator.user, block, old_size, new_size);
    } else if (new_size == 0) {
        free(block);
    } else {
        resized = realloc(block, new_size);
    }
    if (new_size > 0) {
        atomic_fetch_add_explicit(&memory->allocations, 1, memory_order_relaxed);
    }
    if (resized != NULL || new_size == 0) {
        atomic_fetch_add_explicit(&memory->bytes, new_size - old_size, memory_order_relaxed);
    }
    return resized;
}

void *qd_reallocate(qd_memory *memory, void *block, size_t count, size_t size) {
    if (size != 0 && count > (SIZE_MAX / 2) / size) {
        return NULL;
    }
    block_header *header = block != NULL ? (block_header *)block - 1 : NULL;
    const size_t total = sizeof *header + count * size;
    header = resize_counted(memory, header, header != NULL ? header->size : 0, total);
    if (header == NULL) {
        return NULL;
    }
    header->size = total;
    return header + 1;
}

void *qd_allocate(qd_memory *memory, size_t count, size_t size) {
    void *block = qd_reallocate(memory, NULL, count, size);
    return block != NULL ? memset(block, 0, count * size) : NULL;
}

void qd_free(qd_memory *memory, void *block) {
    if (block != NULL) {
        block_header *header = (block_header *)block - 1;
        resize_counted(memory, header, header->size, 0);
    }
}

void *qd_object_allocate(const qd_allocator *allocator, size_t size) {
    qd_memory account = qd_memory_on(allocator);
    qd_memory *object = qd_allocate(&account, 1, size);
    if (object != NULL) {
        object->allocator = account.allocator;
        atomic_init(&object->bytes, atomic_load(&account.bytes));
        atomic_init(&object->allocations, 1);
    }
    return object;
}

void qd_object_free(void *object) {
    if (object != NULL) {
        qd_memory account = {.allocator = ((const qd_memory *)object)->allocator};
        qd_free(&account, object);
    }
}

qd_allocator qd_memory_allocator(qd_memory *memory) {
    return (qd_allocator){resize_counted, memory};
}
