/* Whether a one-way wall blocks a body. It goes by where the two began the step, so it needs no
 * memory of earlier steps: a body that began inside the wall is on its way through. */
#ifndef QD_PHYSICS_ONE_WAY_H
#define QD_PHYSICS_ONE_WAY_H

#include "physics/piece.h"

/* A body that has met a one-way wall. The wall is taken to stand where it is now. */
typedef struct qd_arrival {
    qd_piece start; /* the body as it began */
    double core;    /* the radius of a circle inside it */
    qd_vec2 travel; /* what has brought it to the wall */
    qd_vec2 normal; /* of the contact, toward the wall */
} qd_arrival;

/* True of any item that is not one-way. */
bool qd_one_way_blocks(const qd_bodies *bodies, uint32_t wall, const qd_arrival *approach);

#endif
