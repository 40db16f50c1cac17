/* A field's open list: a radix heap of cells.
 *
 * A cell's level is its cost in whole multiples of the cheapest move. No cell can improve another
 * on its own level, so those need no order among themselves. Bucket 0 holds the present level, and
 * bucket b the levels whose highest difference from it is in bit b - 1. */
#ifndef QD_TILES_FIELD_QUEUE_H
#define QD_TILES_FIELD_QUEUE_H

#include "base/array.h"

enum {
    QD_FIELD_BUCKETS = 64
};

typedef struct qd_field_queue {
    qd_u32_array buckets[QD_FIELD_BUCKETS];
    uint64_t level;
    double levels_per_cost;
} qd_field_queue;

static inline void qd_field_queue_reset(qd_field_queue *queue, double least_cost) {
    for (uint32_t bucket = 0; bucket < QD_FIELD_BUCKETS; bucket++) {
        queue->buckets[bucket].count = 0;
    }
    queue->level = 0;
    queue->levels_per_cost = 1 / least_cost;
}

static inline void qd_field_queue_release(qd_field_queue *queue, qd_memory *memory) {
    for (uint32_t bucket = 0; bucket < QD_FIELD_BUCKETS; bucket++) {
        QD_ARRAY_FREE(memory, &queue->buckets[bucket]);
    }
}

/* Its level must not be below the present one. False if memory ran out. */
static inline bool qd_field_queue_push(qd_field_queue *queue, qd_memory *memory, uint32_t cell,
                                       double cost) {
    const uint64_t difference = (uint64_t)(int64_t)(cost * queue->levels_per_cost) ^ queue->level;
    qd_u32_array *bucket = &queue->buckets[63 - __builtin_clzll(difference << 1 | 1)];
    return QD_ARRAY_PUSH(memory, bucket, cell);
}

/* Goes on to the lowest level that the first bucket in use could hold, and returns that bucket. Its
 * cells must be pushed again, and all land in earlier ones. NULL if the queue is empty. */
static inline qd_u32_array *qd_field_queue_advance(qd_field_queue *queue) {
    for (uint32_t bit = 0; bit + 1 < QD_FIELD_BUCKETS; bit++) {
        if (queue->buckets[bit + 1].count > 0) {
            queue->level = (queue->level >> bit | 1) << bit;
            return &queue->buckets[bit + 1];
        }
    }
    return NULL;
}

#endif
