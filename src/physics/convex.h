/* Contacts and sweeps between any two convex shapes, by support points and rounding radii. */
#ifndef QD_PHYSICS_CONVEX_H
#define QD_PHYSICS_CONVEX_H

#include "geom/vec2.h"

#include <quadrille/shape.h>

/* A shape placed in the world. */
typedef struct qd_convex {
    const qd_shape *shape;
    qd_geometry geometry;
    qd_vec2 position;
    qd_vec2 turn; /* (cos, sin) of its angle */
} qd_convex;

static inline double qd_convex_rounding(const qd_convex *convex) {
    return convex->shape->rounding(convex->geometry);
}

/* Along a direction of the world, and from the shape's position. */
static inline qd_vec2 qd_convex_support(const qd_convex *convex, qd_vec2 direction) {
    const qd_vec2 own = qd_unrotate(direction, convex->turn);
    return qd_rotate(convex->shape->support(convex->geometry, own), convex->turn);
}

typedef struct qd_separation {
    qd_vec2 normal; /* length 1, from a to b */
    double gap;     /* between the cores along the normal; negative where they overlap */
} qd_separation;

/* The direction with the widest gap, with b at `offset` from a whatever their positions say. Stops
 * at the first direction whose gap is `enough`. The gap is always true of its normal. */
qd_separation qd_separation_of(const qd_convex *a, const qd_convex *b, qd_vec2 offset,
                               double enough);

typedef struct qd_contact {
    qd_vec2 normal; /* length 1, from a to b */
    qd_vec2 point;
    double depth; /* moving b this far along the normal leaves the two touching */
} qd_contact;

/* False unless they overlap by more than nothing. */
bool qd_convex_contact(const qd_convex *a, const qd_convex *b, qd_contact *contact);

/* The ends of what two sides that meet along `normal` share, from a's position. At a corner they
 * are the same point. */
void qd_convex_shared_side(const qd_convex *a, const qd_convex *b, qd_vec2 normal, double depth,
                           qd_vec2 ends[2]);

/* Moves a by `travel`, without turning it. If it runs into b, gives how much of the way it got,
 * from 0 to 1, and the contact there. Sliding along b or leaving it is not running into it; if they
 * overlap at the start, going deeper is, at 0. */
bool qd_convex_sweep(const qd_convex *a, qd_vec2 travel, const qd_convex *b, double *fraction,
                     qd_contact *contact);

/* Its farthest point along `direction`, which has length 1; the middle, if that is a whole face. */
qd_vec2 qd_convex_extreme(const qd_convex *convex, qd_vec2 direction);

/* One segment of a polyline, placed at the origin. Values: x0, y0, x1, y1, radius. */
const qd_shape *qd_shape_segment(void);

#endif
