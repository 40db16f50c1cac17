/* Fast paths for circles and axis-aligned boxes, as rounded boxes. */
#ifndef QD_PHYSICS_PLAIN_H
#define QD_PHYSICS_PLAIN_H

#include "geom/rounded_box.h"
#include "physics/convex.h"

/* Sets the normal and depth. */
static inline void qd_plain_contact(qd_rounded_box sum, qd_vec2 offset, qd_contact *contact) {
    contact->depth = qd_plain_depth(sum, offset, &contact->normal);
}

/* As qd_convex_sweep, without the point. The sum is taken `slop` smaller, so that sliding along a
 * row of boxes does not catch on their corners. */
bool qd_plain_sweep(qd_rounded_box sum, qd_vec2 offset, qd_vec2 travel, double slop,
                    double *fraction, qd_contact *contact);

#endif
