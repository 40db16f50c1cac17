/* Each body's next event, in order of time.
 *
 * Most events lie far ahead, so setting one only stores its time. Now and then the times are
 * scanned, and those before a horizon are sorted into a batch. So the next events are known early:
 * the processor can start on one before the last is done, and their bodies can be fetched ahead.
 * The few that are set before the horizon go into a tournament tree, which also bounds the cost
 * when times are spread badly. */
#ifndef QD_PHYSICS_EXACT_QUEUE_H
#define QD_PHYSICS_EXACT_QUEUE_H

#include "base/array.h"

#include <math.h>

typedef struct qd_event {
    double time;
    uint32_t slot;
} qd_event;

/* Orders events of equal time. */
typedef uint64_t qd_event_rank_fn(const void *user, uint32_t slot);

enum {
    QD_QUEUE_LOOKAHEAD = 16
};

/* All zero is empty. */
typedef struct qd_event_queue {
    qd_event_rank_fn *rank;
    const void *user;
    QD_ARRAY(double) times;  /* by slot; NaN while its event is in the tree */
    QD_ARRAY(qd_event) tree; /* a node holds its sooner child; the root is 1, and the leaves last */
    QD_ARRAY(qd_event) batch; /* an event is out of date unless `times` agrees */
    uint32_t next;            /* in the batch */
    double start, horizon;
    uint32_t from_tree;        /* events given since the batch was made */
    qd_u32_array due, buckets; /* for sorting */
} qd_event_queue;

/* Every slot starts with no event. False if memory ran out. */
bool qd_event_queue_reset(qd_event_queue *queue, qd_memory *memory, uint32_t slots, double now);
void qd_event_queue_release(qd_event_queue *queue, qd_memory *memory);

/* The rare cases of the two calls below. */
void qd_event_queue_set_in_tree(qd_event_queue *queue, uint32_t slot, double time);
qd_event qd_event_queue_take_slowly(qd_event_queue *queue, double limit);

/* `time` is not before the first event's. */
static inline void qd_event_queue_set(qd_event_queue *queue, uint32_t slot, double time) {
    if ((time <= queue->horizon) | isnan(queue->times.items[slot])) {
        qd_event_queue_set_in_tree(queue, slot, time);
    } else {
        queue->times.items[slot] = time;
    }
}

/* Gives the first event and, if it is due by `limit`, takes it: its slot must then be set again.
 * Its time is INFINITY if there is none. */
static inline qd_event qd_event_queue_take(qd_event_queue *queue, double limit) {
    const qd_event *next = &queue->batch.items[queue->next];
    if (next->time == queue->times.items[next->slot] && next->time < queue->tree.items[1].time &&
        next->time <= limit) {
        queue->next++;
        return (qd_event){next->time, next->slot};
    }
    return qd_event_queue_take_slowly(queue, limit);
}

/* Some slot; most likely that of the event `ahead` after the next, below QD_QUEUE_LOOKAHEAD. */
static inline uint32_t qd_event_queue_peek(const qd_event_queue *queue, uint32_t ahead) {
    return queue->batch.items[queue->next + ahead].slot;
}

#endif
