/* When a convex shape that moves and turns first runs into one that stands still. */
#ifndef QD_PHYSICS_TIME_OF_IMPACT_H
#define QD_PHYSICS_TIME_OF_IMPACT_H

#include "physics/convex.h"

/* Travel and turning both go at an even rate, from fraction 0 to fraction 1. */
typedef struct qd_motion {
    qd_vec2 travel;
    double turning; /* radians, about the shape's position */
    double reach;   /* no part of the shape is farther than this from its position */
    /* An overlap this deep is a touch. It is more than the rounding of the positions. */
    double slop;
} qd_motion;

/* Where `convex` is after `fraction` of the motion. */
qd_convex qd_motion_apply(const qd_motion *motion, const qd_convex *convex, double fraction);

/* Whether a runs into b by fraction `limit`. If so, gives the fraction, at which a is from half a
 * slop to a slop inside b, and the contact there. Sliding along b or leaving it is not running into
 * it; if they overlap at the start, going that much deeper is. `limit` changes no bit of a hit.
 *
 * It never steps over a hit. If a spins so long beside b that the search runs out of steps, it
 * gives the fraction that it reached, and a contact whose depth may be below 0. */
bool qd_time_of_impact(const qd_convex *a, const qd_motion *motion, const qd_convex *b,
                       double limit, double *fraction, qd_contact *contact);

/* The contact of a with b as they stand, during a's motion; the depth is below 0 if they are apart.
 * Faces that meet flat do so in the middle, or if that is not closing, at the end that is. */
qd_contact qd_motion_contact(const qd_convex *a, const qd_motion *motion, const qd_convex *b);

#endif
