/* The stepped solver's inner loops for free circles and boxes, which are most of most worlds. They
 * give the same bits as the general code, from plain arrays and without the branches that no
 * processor could predict. */
#ifndef QD_PHYSICS_STEPPED_FAST_PATH_H
#define QD_PHYSICS_STEPPED_FAST_PATH_H

#include "base/jobs.h"
#include "physics/obstacles.h"

enum {
    QD_DRIFT_ROWS = 32
};

typedef enum qd_sift_verdict {
    QD_SIFT_APART,
    QD_SIFT_TOUCHING,
    QD_SIFT_DOUBTFUL
} qd_sift_verdict;

/* Moves QD_DRIFT_ROWS bodies of any shape at a time, with no gravity, and takes their boxes. Stops
 * after a group in which one may have left the world, or when too few are left. Returns how far it
 * came. */
uint32_t qd_plain_drift(const qd_body_slice *slice, qd_range rows, double dt, qd_vec2 size,
                        qd_box32 *boxes, qd_kernels kernels);

/* Of general shapes, or else of circles and boxes; empty if there is none. */
qd_body_slice qd_largest_free_slice(const qd_bodies *bodies, bool is_general);

static inline qd_body_slice qd_plain_slice(const qd_bodies *bodies) {
    return qd_largest_free_slice(bodies, false);
}

static inline bool qd_plain_holds(const qd_body_slice *plain, qd_pair pair) {
    return qd_max_u32(pair.a - plain->first, pair.b - plain->first) < plain->count;
}

/* Judges pairs by their rounded boxes, which the broad phase has just had in the cache. Adds those
 * that surely touch at `*kept`, and moves that on. Writes those that it cannot be sure of to
 * `doubtful`, and returns how many. */
uint32_t qd_plain_sift(const qd_body_slice *plain, const qd_space *space, const qd_box32 *boxes,
                       const qd_pair *pairs, uint32_t count, qd_pair **kept, qd_pair *doubtful);

/* Separates and bounces `pairs` until it comes to one that needs the general code, and returns how
 * many it did. */
uint32_t qd_plain_resolve(const qd_body_slice *slice, const qd_obstacles *obstacles,
                          const qd_pair *pairs, uint32_t count, qd_tally *tally);

#endif
