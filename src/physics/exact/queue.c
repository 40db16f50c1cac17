#include "physics/exact/queue.h"

#include "base/compiler.h"

#include <float.h>
#include <string.h>

enum {
    /* A smaller batch takes more scanning, and a larger one sends more events to the tree. */
    SLOTS_PER_BATCHED = 16,
    LEAST_BATCH = 8,
    BUCKETS_PER_EVENT = 2,
    MOST_GROWTH = 4, /* of the span of time from one batch to the next */
    MOST_MOVES = 8   /* in sorting one event; beyond that it goes to the tree */
};

static const qd_event NO_EVENT = {INFINITY, 0};
static const qd_event END_OF_BATCH = {NAN, 0};

static inline bool is_before(const qd_event_queue *queue, qd_event a, qd_event b) {
    if (__builtin_expect(qd_min(a.time, DBL_MAX) == b.time, 0)) {
        return queue->rank(queue->user, a.slot) < queue->rank(queue->user, b.slot);
    }
    return a.time < b.time;
}

static void clear_tree(qd_event_queue *queue) {
    for (uint32_t node = 0; node < queue->tree.count; node++) {
        queue->tree.items[node] = NO_EVENT;
    }
}

static void end_batch(qd_event_queue *queue, uint32_t count) {
    for (uint32_t i = 0; i <= QD_QUEUE_LOOKAHEAD; i++) {
        queue->batch.items[count + i] = END_OF_BATCH;
    }
    queue->batch.count = count;
    queue->next = queue->from_tree = 0;
}

bool qd_event_queue_reset(qd_event_queue *queue, qd_memory *memory, uint32_t slots, double now) {
    const size_t count = qd_max_u32(slots, 1);
    if (!QD_ARRAY_RESIZE(memory, &queue->times, count) ||
        !QD_ARRAY_RESIZE(memory, &queue->tree, 2 * count) ||
        !QD_ARRAY_RESERVE(memory, &queue->batch, count + QD_QUEUE_LOOKAHEAD + 1) ||
        !QD_ARRAY_RESERVE(memory, &queue->due, count + 1) ||
        !QD_ARRAY_RESERVE(memory, &queue->buckets, count + 2)) {
        return false;
    }
    for (size_t slot = 0; slot < count; slot++) {
        queue->times.items[slot] = INFINITY;
    }
    clear_tree(queue);
    end_batch(queue, 0);
    queue->start = queue->horizon = now;
    return true;
}

void qd_event_queue_release(qd_event_queue *queue, qd_memory *memory) {
    QD_ARRAY_FREE(memory, &queue->times);
    QD_ARRAY_FREE(memory, &queue->tree);
    QD_ARRAY_FREE(memory, &queue->batch);
    QD_ARRAY_FREE(memory, &queue->due);
    QD_ARRAY_FREE(memory, &queue->buckets);
}

void qd_event_queue_set_in_tree(qd_event_queue *queue, uint32_t slot, double time) {
    const bool is_near = time <= queue->horizon;
    queue->times.items[slot] = is_near ? NAN : time;
    qd_event *nodes = queue->tree.items;
    size_t node = (size_t)queue->times.count + slot;
    double least = is_near ? time : INFINITY;
    for (;; node /= 2) {
        nodes[node] = (qd_event){least, slot};
        if (node == 1) {
            return;
        }
        const qd_event rival = nodes[node ^ 1];
        slot ^= (slot ^ rival.slot) * is_before(queue, rival, (qd_event){least, slot});
        least = qd_min(rival.time, least);
    }
}

static void empty_tree(qd_event_queue *queue) {
    for (uint32_t slot = 0; slot < queue->times.count; slot++) {
        if (isnan(queue->times.items[slot])) {
            queue->times.items[slot] = queue->tree.items[queue->times.count + slot].time;
        }
    }
    clear_tree(queue);
}

static uint32_t list_due(qd_event_queue *queue) {
    const double *times = queue->times.items;
    const double horizon = queue->horizon;
    const uint32_t slots = queue->times.count;
    uint32_t *due = queue->due.items;
    size_t count = 0;
#pragma GCC unroll 4
    for (uint32_t slot = 0; slot < slots; slot++) {
        due[count] = slot;
        count += times[slot] <= horizon;
    }
    return (uint32_t)count;
}

/* A counting sort into equal spans of time, which leaves few events out of order. */
static void sort_roughly(qd_event_queue *queue, uint32_t count) {
    const uint32_t last = qd_min_u32(BUCKETS_PER_EVENT * count, queue->times.count);
    const double scale = qd_min(last / qd_max(queue->horizon - queue->start, DBL_MIN), DBL_MAX);
    const double *times = queue->times.items;
    const uint32_t *due = queue->due.items;
    uint32_t *places = queue->buckets.items;
    memset(places, 0, (last + 2) * sizeof *places);
    for (uint32_t i = 0; i < count; i++) {
        places[(uint32_t)((times[due[i]] - queue->start) * scale) + 1]++;
    }
    for (uint32_t bucket = 1, total = 0; bucket <= last; bucket++) {
        places[bucket] = total += places[bucket];
    }
    for (uint32_t i = 0; i < count; i++) {
        const qd_event event = {times[due[i]], due[i]};
        queue->batch.items[places[(uint32_t)((event.time - queue->start) * scale)]++] = event;
    }
}

/* An insertion sort. Returns how many events stay in the batch. */
static uint32_t sort_finely(qd_event_queue *queue, uint32_t count) {
    qd_event *batch = queue->batch.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const qd_event event = batch[i];
        if (kept > MOST_MOVES && is_before(queue, event, batch[kept - MOST_MOVES - 1])) {
            qd_event_queue_set_in_tree(queue, event.slot, event.time);
            continue;
        }
        uint32_t hole = kept++;
        for (; hole > 0 && is_before(queue, event, batch[hole - 1]); hole--) {
            batch[hole] = batch[hole - 1];
        }
        batch[hole] = event;
    }
    return kept;
}

static double soonest_time(const qd_event_queue *queue) {
    double soonest = INFINITY;
    for (uint32_t slot = 0; slot < queue->times.count; slot++) {
        soonest = qd_min(queue->times.items[slot], soonest);
    }
    return soonest;
}

/* No event is before `start`. The horizon goes by the pace of the last batch. False if there are
 * no events at all. */
static bool make_batch(qd_event_queue *queue, double start) {
    const double wanted = qd_max_u32(queue->times.count / SLOTS_PER_BATCHED, LEAST_BATCH);
    const double given = qd_max(queue->next + queue->from_tree, wanted / MOST_GROWTH);
    const double previous = queue->start;
    queue->start = start;
    queue->horizon = start + (start - previous) * wanted / given;
    uint32_t count = list_due(queue);
    if (count == 0) {
        const double soonest = soonest_time(queue);
        if (soonest == INFINITY) {
            queue->horizon = start;
            return false;
        }
        queue->horizon = soonest + (soonest - start);
        count = list_due(queue);
    }
    sort_roughly(queue, count);
    end_batch(queue, sort_finely(queue, count));
    return true;
}

qd_event qd_event_queue_take_slowly(qd_event_queue *queue, double limit) {
    for (;;) {
        const qd_event *batch = queue->batch.items;
        while (queue->next < queue->batch.count &&
               batch[queue->next].time != queue->times.items[batch[queue->next].slot]) {
            queue->next++;
        }
        const qd_event batched = queue->next < queue->batch.count ? batch[queue->next] : NO_EVENT;
        const bool is_from_tree = is_before(queue, queue->tree.items[1], batched);
        const qd_event event = is_from_tree ? queue->tree.items[1] : batched;
        if (event.time == INFINITY) {
            if (!make_batch(queue, queue->horizon)) {
                return event;
            }
        } else if (queue->from_tree > queue->times.count + LEAST_BATCH) {
            empty_tree(queue); /* the horizon was much too far */
            (void)make_batch(queue, event.time);
        } else {
            *(is_from_tree ? &queue->from_tree : &queue->next) += event.time <= limit;
            return event;
        }
    }
}
