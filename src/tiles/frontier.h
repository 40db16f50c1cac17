/* A search's open list: a binary heap of one-word entries, and a stack beside it.
 *
 * On a grid many successors have exactly their parent's estimate. Those would leave the heap at
 * once, so they go on the stack, which also makes the search dive along such ties to the goal. */
#ifndef QD_TILES_FRONTIER_H
#define QD_TILES_FRONTIER_H

#include "base/array.h"
#include "base/compiler.h"

enum {
    QD_CELL_BITS = 26
};

typedef struct qd_frontier {
    QD_ARRAY(uint64_t) heap; /* estimated cost above, cell below; slot 0 is unused */
    qd_u32_array ties;       /* cells whose estimate is at most `level` */
    uint64_t level;          /* the estimate of the latest cell to leave the heap */
} qd_frontier;

static inline void qd_frontier_clear(qd_frontier *frontier) {
    frontier->heap.count = 0;
    frontier->ties.count = 0;
    frontier->level = 0;
}

static inline bool qd_frontier_is_empty(const qd_frontier *frontier) {
    return (frontier->heap.count | frontier->ties.count) == 0;
}

/* Makes room for `more` pushes. False if memory ran out. */
static inline bool qd_frontier_reserve(qd_frontier *frontier, qd_memory *memory, uint32_t more) {
    return QD_ARRAY_RESERVE(memory, &frontier->heap, frontier->heap.count + more + 1) &&
           QD_ARRAY_RESERVE(memory, &frontier->ties, frontier->ties.count + more);
}

static QD_ALWAYS_INLINE void qd_frontier_sift_up(uint64_t *heap, size_t hole, uint64_t entry) {
    for (; hole > 1 && entry < heap[hole / 2]; hole /= 2) {
        heap[hole] = heap[hole / 2];
    }
    heap[hole] = entry;
}

static QD_ALWAYS_INLINE void qd_frontier_push(qd_frontier *frontier, uint64_t estimate,
                                              uint32_t cell) {
    if (estimate == frontier->level) {
        frontier->ties.items[frontier->ties.count++] = cell;
    } else {
        qd_frontier_sift_up(frontier->heap.items, ++frontier->heap.count,
                            estimate << QD_CELL_BITS | cell);
    }
}

/* The hole sinks to a leaf with no branch to mispredict; the last entry seldom rises far. */
static QD_ALWAYS_INLINE uint32_t qd_frontier_pop(qd_frontier *frontier) {
    if (frontier->ties.count > 0) {
        return frontier->ties.items[--frontier->ties.count];
    }
    uint64_t *heap = frontier->heap.items;
    const uint64_t least = heap[1];
    const size_t last = frontier->heap.count--;
    size_t hole = 1;
    for (size_t child = 2; child < last; child = 2 * hole) {
        child += heap[child + 1] < heap[child];
        heap[hole] = heap[child];
        hole = child;
    }
    qd_frontier_sift_up(heap, hole, heap[last]);
    frontier->level = least >> QD_CELL_BITS;
    return (uint32_t)(least & ((1U << QD_CELL_BITS) - 1));
}

#endif
