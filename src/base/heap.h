/* A binary min-heap. Equal keys leave in order of value, so its users are deterministic. */
#ifndef QD_BASE_HEAP_H
#define QD_BASE_HEAP_H

#include "base/array.h"

typedef struct qd_heap_entry {
    double key;
    uint64_t value;
} qd_heap_entry;

typedef QD_ARRAY(qd_heap_entry) qd_heap;

static inline bool qd_heap_before(qd_heap_entry a, qd_heap_entry b) {
    return a.key < b.key || (a.key == b.key && a.value < b.value);
}

/* False if memory ran out. */
static inline bool qd_heap_push(qd_memory *memory, qd_heap *heap, qd_heap_entry entry) {
    if (!QD_ARRAY_PUSH(memory, heap, entry)) {
        return false;
    }
    size_t hole = heap->count - 1;
    for (; hole > 0 && qd_heap_before(entry, heap->items[(hole - 1) / 2]); hole = (hole - 1) / 2) {
        heap->items[hole] = heap->items[(hole - 1) / 2];
    }
    heap->items[hole] = entry;
    return true;
}

/* The heap must not be empty. */
static inline qd_heap_entry qd_heap_pop(qd_heap *heap) {
    qd_heap_entry *items = heap->items;
    const qd_heap_entry least = items[0];
    const qd_heap_entry last = items[--heap->count];
    size_t hole = 0;
    for (size_t child = 1; child < heap->count; child = 2 * hole + 1) {
        child += child + 1 < heap->count && qd_heap_before(items[child + 1], items[child]);
        if (!qd_heap_before(items[child], last)) {
            break;
        }
        items[hole] = items[child];
        hole = child;
    }
    items[hole] = last;
    return least;
}

#endif
