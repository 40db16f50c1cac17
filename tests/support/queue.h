/* A priority queue for the reference searches: a binary min-heap. Equal keys leave by value. */
#ifndef QD_TESTS_SUPPORT_QUEUE_H
#define QD_TESTS_SUPPORT_QUEUE_H

#include "base/array.h"

typedef struct test_queue_entry {
    double key;
    uint64_t value;
} test_queue_entry;

typedef QD_ARRAY(test_queue_entry) test_queue;

static inline bool test_queue_before(test_queue_entry a, test_queue_entry b) {
    return a.key < b.key || (a.key == b.key && a.value < b.value);
}

/* False if memory ran out. */
static inline bool test_queue_push(qd_memory *memory, test_queue *heap, test_queue_entry entry) {
    if (!QD_ARRAY_PUSH(memory, heap, entry)) {
        return false;
    }
    size_t hole = heap->count - 1;
    for (; hole > 0 && test_queue_before(entry, heap->items[(hole - 1) / 2]);
         hole = (hole - 1) / 2) {
        heap->items[hole] = heap->items[(hole - 1) / 2];
    }
    heap->items[hole] = entry;
    return true;
}

/* The heap must not be empty. */
static inline test_queue_entry test_queue_pop(test_queue *heap) {
    test_queue_entry *items = heap->items;
    const test_queue_entry least = items[0];
    const test_queue_entry last = items[--heap->count];
    size_t hole = 0;
    for (size_t child = 1; child < heap->count; child = 2 * hole + 1) {
        child += child + 1 < heap->count && test_queue_before(items[child + 1], items[child]);
        if (!test_queue_before(items[child], last)) {
            break;
        }
        items[hole] = items[child];
        hole = child;
    }
    items[hole] = last;
    return least;
}

#endif
