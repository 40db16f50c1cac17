/* Counted allocation through the user's allocator. */
#ifndef QD_BASE_MEMORY_H
#define QD_BASE_MEMORY_H

#include <quadrille/base.h>

#include <stdatomic.h>

/* One object's account. All zero is an empty account on malloc. Safe from any thread. */
typedef struct qd_memory {
    qd_allocator allocator;
    atomic_size_t bytes;       /* held now */
    atomic_size_t allocations; /* times memory was asked for, ever */
} qd_memory;

/* An empty account. `allocator` may be NULL. */
static inline qd_memory qd_memory_on(const qd_allocator *allocator) {
    return (qd_memory){.allocator = allocator != NULL ? *allocator : (qd_allocator){0}};
}

/* `count` zeroed elements, or NULL. A count of 0 still gives a block. */
void *qd_allocate(qd_memory *memory, size_t count, size_t size);
/* Keeps the contents and does not zero the rest. On NULL, `block` is untouched. */
void *qd_reallocate(qd_memory *memory, void *block, size_t count, size_t size);
void qd_free(qd_memory *memory, void *block);

/* A zeroed object whose first member is its own account. `allocator` may be NULL. */
void *qd_object_allocate(const qd_allocator *allocator, size_t size);
void qd_object_free(void *object);

/* An allocator that charges `memory`, for the objects that its owner creates. */
qd_allocator qd_memory_allocator(qd_memory *memory);

#endif
