/* Spatial indexes on the same work. Each is built in only where it is installed. */
#ifndef QD_BENCH_PEERS_INDEXES_H
#define QD_BENCH_PEERS_INDEXES_H

#include <math.h>
#include <quadrille/base.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    PEER_NEAREST = 8
};

/* Items are places in `boxes`, which the caller keeps, and changes before it tells the index. Each
 * query gives a number that sums up its answer. A function is NULL if the peer cannot do that. */
typedef struct peer_index {
    void *(*create)(const qd_box *boxes, uint32_t count);
    void (*destroy)(void *self);
    void (*move)(void *self, uint32_t item, qd_box from);
    void (*replace)(void *self, uint32_t item, qd_box from); /* removes it, and adds another */
    double (*query)(void *self, qd_box box);                 /* the sum of item + 1 */
    double (*cast)(void *self, qd_vec2 from, qd_vec2 to); /* the share of the way that is clear */
    double (*nearest)(void *self, qd_vec2 point);         /* the sum of the distances */
    double (*pairs)(void *self);                          /* the sum of both items */
} peer_index;

extern const peer_index peer_boost_index, peer_nanoflann_index, peer_box2d_index, peer_grid_index;

static inline double peer_least(double a, double b) {
    return a < b ? a : b;
}

static inline double peer_most(double a, double b) {
    return a > b ? a : b;
}

static inline bool peer_overlap(qd_box a, qd_box b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

static inline double peer_distance(qd_box box, qd_vec2 point) {
    const double x = peer_most(0, peer_most(box.min.x - point.x, point.x - box.max.x));
    const double y = peer_most(0, peer_most(box.min.y - point.y, point.y - box.max.y));
    return sqrt(x * x + y * y);
}

/* `clear`, or less if the box is in the way. The ray lies along neither axis. */
static inline double peer_clip(qd_box box, qd_vec2 from, qd_vec2 to, double clear) {
    const double left = (box.min.x - from.x) / (to.x - from.x);
    const double right = (box.max.x - from.x) / (to.x - from.x);
    const double top = (box.min.y - from.y) / (to.y - from.y);
    const double bottom = (box.max.y - from.y) / (to.y - from.y);
    const double enter = peer_most(0, peer_most(peer_least(left, right), peer_least(top, bottom)));
    const double leave = peer_least(peer_most(left, right), peer_most(top, bottom));
    return enter <= leave ? peer_least(enter, clear) : clear;
}

/* The least distances so far, in order. */
typedef struct peer_best {
    double distances[PEER_NEAREST];
    uint32_t count;
} peer_best;

static inline double peer_best_limit(const peer_best *best) {
    return best->count < PEER_NEAREST ? (double)INFINITY : best->distances[PEER_NEAREST - 1];
}

static inline void peer_best_add(peer_best *best, double distance) {
    if (distance < peer_best_limit(best)) {
        uint32_t hole = best->count < PEER_NEAREST ? best->count++ : PEER_NEAREST - 1;
        for (; hole > 0 && best->distances[hole - 1] > distance; hole--) {
            best->distances[hole] = best->distances[hole - 1];
        }
        best->distances[hole] = distance;
    }
}

static inline double peer_best_sum(const peer_best *best) {
    double sum = 0;
    for (uint32_t i = 0; i < best->count; i++) {
        sum += best->distances[i];
    }
    return sum;
}

#ifdef __cplusplus
}
#endif

#endif
