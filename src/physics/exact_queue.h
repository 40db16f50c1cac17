/* Each body's next event, in a tournament: a node holds the sooner of its two children. Changing
 * one time replays one path, whose addresses are known at the start and whose choices need no
 * branch, and no spread of times makes it slow. */
#ifndef QD_PHYSICS_EXACT_QUEUE_H
#define QD_PHYSICS_EXACT_QUEUE_H

#include "base/array.h"

#include <math.h>
#include <string.h>

typedef struct qd_event {
    uint64_t when; /* the bits of a time from 0, which order as the time does */
    uint64_t slot;
} qd_event;

/* The root is node 1, and slot s is node `leaves` + s. */
typedef struct qd_event_queue {
    QD_ARRAY(qd_event) nodes;
    uint32_t leaves;
} qd_event_queue;

/* Orders events of equal time. */
typedef uint64_t qd_event_rank_fn(const void *user, uint32_t slot);

static inline qd_event qd_event_of(double time, uint32_t slot) {
    qd_event event = {0, slot};
    memcpy(&event.when, &time, sizeof time);
    return event;
}

static inline double qd_event_time(qd_event event) {
    double time;
    memcpy(&time, &event.when, sizeof time);
    return time;
}

/* Every slot starts with no event. False if memory ran out. */
static inline bool qd_event_queue_reset(qd_event_queue *queue, qd_memory *memory, uint32_t slots) {
    queue->leaves = slots > 0 ? slots : 1;
    if (!QD_ARRAY_RESIZE(memory, &queue->nodes, 2 * (size_t)queue->leaves)) {
        return false;
    }
    for (uint32_t node = 0; node < queue->nodes.count; node++) {
        queue->nodes.items[node] = qd_event_of(INFINITY, 0);
    }
    return true;
}

static inline qd_event qd_event_queue_first(const qd_event_queue *queue) {
    return queue->nodes.items[1];
}

static inline void qd_event_queue_set(qd_event_queue *queue, uint32_t slot, double time,
                                      qd_event_rank_fn *rank, const void *user) {
    qd_event *nodes = queue->nodes.items;
    qd_event winner = qd_event_of(time, slot);
    for (size_t node = (size_t)queue->leaves + slot; node > 1; node /= 2) {
        nodes[node] = winner;
        const qd_event rival = nodes[node ^ 1];
        if (__builtin_expect(rival.when == winner.when, 0) && qd_event_time(rival) < INFINITY &&
            rank(user, (uint32_t)rival.slot) < rank(user, (uint32_t)winner.slot)) {
            winner = rival;
        }
        const uint64_t rival_wins = 0 - (uint64_t)(rival.when < winner.when);
        winner.slot ^= (winner.slot ^ rival.slot) & rival_wins;
        winner.when = rival.when < winner.when ? rival.when : winner.when;
    }
    nodes[1] = winner;
}

#endif
