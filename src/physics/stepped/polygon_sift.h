/* Judging pairs of free polygons in floats. It leaves any that rounding could decide to the general
 * code, so the contacts are the same with it as without. */
#ifndef QD_PHYSICS_STEPPED_POLYGON_SIFT_H
#define QD_PHYSICS_STEPPED_POLYGON_SIFT_H

#include "physics/stepped/fast_path.h"

enum {
    QD_SIFT_PAIRS = 512
};

typedef struct qd_polygon_sifter {
    qd_body_slice slice; /* the largest of free general shapes; empty if there is none */
    uint32_t shape;      /* the polygon's place among the shapes */
    const qd_bodies *bodies;
    const qd_box32 *boxes;
    qd_kernels kernels;
} qd_polygon_sifter;

qd_polygon_sifter qd_polygon_sifter_for(const qd_bodies *bodies, const qd_box32 *boxes,
                                        qd_kernels kernels);

/* Takes up to QD_SIFT_PAIRS. Adds those that surely touch at `*kept`, and moves that on. Leaves
 * those that it cannot be sure of at the start of `pairs`, and returns how many. */
uint32_t qd_polygon_sift(const qd_polygon_sifter *sifter, qd_pair *pairs, uint32_t count,
                         qd_pair **kept);

#endif
