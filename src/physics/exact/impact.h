/* When two shapes in flight first meet.
 *
 * Shapes that already overlap, as rounding can leave them, meet as soon as they move further in and
 * never while they move out. So an error of rounding cannot grow. */
#ifndef QD_PHYSICS_EXACT_IMPACT_H
#define QD_PHYSICS_EXACT_IMPACT_H

#include "geom/rounded_box.h"

/* One centre as seen from another. */
typedef struct qd_approach {
    qd_vec2 offset, velocity, acceleration;
} qd_approach;

static inline qd_vec2 qd_approach_offset_at(const qd_approach *approach, double time) {
    const qd_vec2 mean = qd_add_scaled(approach->velocity, approach->acceleration, 0.5 * time);
    return qd_add_scaled(approach->offset, mean, time);
}

/* Each of these gives a time from 0, or INFINITY for never. */

/* When gap + rate t + acceleration t^2 / 2 is first both closed and closing. */
static inline double qd_time_to_plane(double gap, double rate, double acceleration) {
    if (acceleration == 0) {
        return rate < 0 ? qd_max(gap, 0) / -rate : INFINITY;
    }
    const double discriminant = rate * rate - 2 * acceleration * gap;
    if (rate >= 0) {
        return acceleration < 0 ? (rate + sqrt(qd_max(discriminant, 0))) / -acceleration : INFINITY;
    }
    if (gap <= 0) {
        return 0;
    }
    return discriminant > 0 ? 2 * gap / (sqrt(discriminant) - rate) : INFINITY;
}

/* As qd_time_to_circle, for a parabola; the acceleration is not zero. */
double qd_time_to_circle_falling(const qd_approach *approach, double radius);

/* Every offset at which two shapes overlap: a rounded box, drawn out from -stretch to +stretch if
 * one of them is a slanted segment. */
typedef struct qd_shape_sum {
    qd_rounded_box box;
    qd_vec2 stretch;
    /* A sharp corner counts only if it is cut this deep, so that a box slides over a seam. */
    double skin;
} qd_shape_sum;

typedef struct qd_meeting {
    double time;
    qd_vec2 normal; /* length 1, out of the sum */
} qd_meeting;

/* Seen from the other shape, the time is the same to the last bit. */
qd_meeting qd_first_meeting(const qd_shape_sum *sum, const qd_approach *approach);

#endif
