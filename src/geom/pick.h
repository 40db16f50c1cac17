/* Choosing what a pointer means: the nearest thing within reach; of several, the smallest. */
#ifndef QD_GEOM_PICK_H
#define QD_GEOM_PICK_H

#include "geom/box.h"

/* Start from {reach, INFINITY}. */
typedef struct qd_pick {
    double distance, size;
} qd_pick;

/* True if this one is the best so far. */
static inline bool qd_pick_offer(qd_pick *best, qd_box box, double distance) {
    const qd_pick offered = {distance, qd_box_size(box).x + qd_box_size(box).y};
    const bool is_better =
        distance < best->distance || (distance == best->distance && offered.size < best->size);
    *best = is_better ? offered : *best;
    return is_better;
}

#endif
