/* Distances from a few far tiles, which guide A* (Goldberg and Harrelson, 2005). Two tiles are at
 * least as far apart as their distances from any landmark differ. */
#ifndef QD_TILES_LANDMARKS_H
#define QD_TILES_LANDMARKS_H

#include "tiles/terrain.h"

#include <stdlib.h>

enum {
    QD_LANDMARKS = 8 /* in each region */
};

/* A cell's. The unit is as for QD_STRAIGHT_COST, on tiles of the least cost. */
typedef struct qd_distances {
    int32_t to[QD_LANDMARKS];
} qd_distances;

typedef struct qd_landmarks qd_landmarks;

/* Nothing is measured yet. NULL if memory ran out. */
qd_landmarks *qd_landmarks_create(qd_memory *memory);
void qd_landmarks_destroy(qd_landmarks *landmarks);
/* Call after each change to the terrain. */
void qd_landmarks_outdate(qd_landmarks *landmarks);

/* By cell, measured now if need be; NULL if memory ran out. Safe from many threads at once. */
const qd_distances *qd_landmarks_distances(qd_landmarks *landmarks, const qd_terrain *terrain,
                                           bool four_neighbours);

/* For two cells of one region. */
static inline uint64_t qd_distances_bound(const qd_distances *a, const qd_distances *b) {
    int32_t most = 0;
    for (uint32_t i = 0; i < QD_LANDMARKS; i++) {
        const int32_t gap = abs(a->to[i] - b->to[i]);
        most = gap > most ? gap : most;
    }
    return (uint32_t)most;
}

#endif
