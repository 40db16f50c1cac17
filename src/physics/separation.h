/* The signed distance between the cores of two convex shapes, from their support points alone. */
#ifndef QD_PHYSICS_SEPARATION_H
#define QD_PHYSICS_SEPARATION_H

#include "geom/vec2.h"
#include "physics/convex.h"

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

#endif
