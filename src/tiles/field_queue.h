/* A field's open list: a radix heap of cells.
 *
 * A cell's level is its cost in whole multiples of the cheapest move. No cell can improve another
 * on its own level, so those need no order among themselves. A level's bucket goes by the
 * highest hexadecimal digit in which it differs from the present one, and by that digit's value. */
#ifndef QD_TILES_FIELD_QUEUE_H
#define QD_TILES_FIELD_QUEUE_H

#include "base/array.h"

enum {
    QD_DIGIT_BITS = 4,
    QD_DIGIT_VALUES = 1 << QD_DIGIT_BITS,
    QD_FIELD_BUCKETS = 64 / QD_DIGIT_BITS * QD_DIGIT_VALUES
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

/* The cells of the present level. */
static inline qd_u32_array *qd_field_queue_ready(qd_field_queue *queue) {
    return &queue->buckets[queue->level % QD_DIGIT_VALUES];
}

/* Its level must not be below the present one. False if memory ran out. */
static inline bool qd_field_queue_push(qd_field_queue *queue, qd_memory *memory, uint32_t cell,
                                       double cost) {
    const uint64_t level = (uint64_t)(int64_t)(cost * queue->levels_per_cost);
    uint64_t index = level % QD_DIGIT_VALUES;
    if ((level ^ queue->level) >= QD_DIGIT_VALUES) {
        const uint64_t digit =
            (uint64_t)(63 - __builtin_clzll(level ^ queue->level)) / QD_DIGIT_BITS;
        index = digit * QD_DIGIT_VALUES + (level >> digit * QD_DIGIT_BITS) % QD_DIGIT_VALUES;
    }
    qd_u32_array *bucket = &queue->buckets[index];
    return QD_ARRAY_PUSH(memory, bucket, cell);
}

/* Goes on to the lowest level that the first bucket in use could hold, and returns that bucket.
 * Unless it is the ready one, its cells must be pushed again, and all land in earlier ones. NULL if
 * the queue is empty. */
static inline qd_u32_array *qd_field_queue_advance(qd_field_queue *queue) {
    for (uint64_t index = queue->level % QD_DIGIT_VALUES; index < QD_FIELD_BUCKETS; index++) {
        if (queue->buckets[index].count > 0) {
            const uint64_t shift = index / QD_DIGIT_VALUES * QD_DIGIT_BITS;
            const uint64_t higher = queue->level >> shift & ~(uint64_t)(QD_DIGIT_VALUES - 1);
            queue->level = (higher | index % QD_DIGIT_VALUES) << shift;
            return &queue->buckets[index];
        }
    }
    return NULL;
}

#endif
