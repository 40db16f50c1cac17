/* Line segments, and the capsules that a radius makes of them. */
#ifndef QD_GEOM_SEGMENT_H
#define QD_GEOM_SEGMENT_H

#include "geom/box.h"

/* The ends may coincide. */
typedef struct qd_segment {
    qd_vec2 from, to;
} qd_segment;

static inline qd_box qd_segment_bounds(qd_segment segment) {
    return qd_box_union(qd_box_of_point(segment.from), qd_box_of_point(segment.to));
}

/* Exact at 0 and 1, and within the segment's bounds whatever the rounding. So the distance to any
 * box round the segment is never more than the distance to this point. */
static inline qd_vec2 qd_segment_at(qd_segment segment, double fraction) {
    const qd_vec2 point = qd_add_scaled(qd_scale(segment.from, 1 - fraction), segment.to, fraction);
    return qd_box_clamp(qd_segment_bounds(segment), point);
}

/* How far along it, from 0 to 1, the point nearest to `point` is. */
static inline double qd_segment_nearest_fraction(qd_segment segment, qd_vec2 point) {
    const qd_vec2 along = qd_sub(segment.to, segment.from);
    const double reach = qd_dot(qd_sub(point, segment.from), along);
    const double length_squared = qd_dot(along, along);
    /* Written so that it compiles to no branch: which end is nearer cannot be predicted. */
    const double forward = (reach + fabs(reach)) / 2;
    return qd_min(forward, length_squared) / (length_squared + DBL_MIN);
}

static inline double qd_segment_distance_squared(qd_segment segment, qd_vec2 point) {
    const qd_vec2 gap =
        qd_sub(point, qd_segment_at(segment, qd_segment_nearest_fraction(segment, point)));
    return qd_dot(gap, gap);
}

bool qd_capsule_overlaps_box(qd_segment segment, double radius, qd_box box);

typedef struct qd_capsule_hit {
    double t;       /* INFINITY for a miss */
    qd_vec2 normal; /* zero if the ray starts inside */
} qd_capsule_hit;

/* The least t from 0 at which origin + t * direction is in the capsule. */
qd_capsule_hit qd_capsule_ray(qd_segment segment, double radius, qd_vec2 origin, qd_vec2 direction);

#endif
