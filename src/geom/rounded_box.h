/* A circle or an axis-aligned box is a box with rounded corners: a circle has no box and a box no
 * rounding. So is their sum, and a's centre meets that sum just when a meets b, which makes one
 * piece of code serve all three pairings. */
#ifndef QD_GEOM_ROUNDED_BOX_H
#define QD_GEOM_ROUNDED_BOX_H

#include "geom/box.h"

typedef struct qd_rounded_box {
    qd_vec2 half; /* without the rounding */
    double radius;
} qd_rounded_box;

static inline qd_rounded_box qd_rounded_box_of(qd_vec2 half, bool is_circle) {
    const double radius = half.x * is_circle;
    return (qd_rounded_box){{half.x - radius, half.y - radius}, radius};
}

static inline qd_rounded_box qd_rounded_box_sum(qd_rounded_box a, qd_rounded_box b) {
    return (qd_rounded_box){qd_add(a.half, b.half), a.radius + b.radius};
}

/* `offset` runs from a's centre to b's. */
static inline bool qd_plain_overlap(qd_rounded_box sum, qd_vec2 offset) {
    const qd_vec2 gap = {fabs(offset.x) - sum.half.x, fabs(offset.y) - sum.half.y};
    const qd_vec2 outside = {qd_max(gap.x, 0), qd_max(gap.y, 0)};
    return qd_max(gap.x, gap.y) < 0 || qd_dot(outside, outside) < sum.radius * sum.radius;
}

/* The length and direction of the way out; negative, of the way in, if they are apart. */
static inline double qd_plain_depth(qd_rounded_box sum, qd_vec2 offset, qd_vec2 *normal) {
    const qd_vec2 gap = {fabs(offset.x) - sum.half.x, fabs(offset.y) - sum.half.y};
    const qd_vec2 side = {offset.x < 0 ? -1 : 1, offset.y < 0 ? -1 : 1};
    const double distance = qd_length(gap);
    if (gap.x > 0 && gap.y > 0 && distance > 1e-150) {
        *normal = (qd_vec2){side.x * gap.x / distance, side.y * gap.y / distance};
        return sum.radius - distance;
    }
    *normal = gap.x >= gap.y ? (qd_vec2){side.x, 0} : (qd_vec2){0, side.y};
    return sum.radius - qd_max(gap.x, gap.y);
}

/* When a straight path comes within `radius` of the origin: a time from 0, or INFINITY. */
static inline double qd_time_to_circle(qd_vec2 offset, qd_vec2 velocity, double radius) {
    const double closing = -qd_dot(offset, velocity);
    const double excess = qd_dot(offset, offset) - radius * radius;
    const double miss = qd_cross(offset, velocity);
    const double discriminant = qd_dot(velocity, velocity) * (radius * radius) - miss * miss;
    return qd_min(closing, discriminant) > 0 ? qd_max(excess, 0) / (closing + sqrt(discriminant))
                                             : INFINITY;
}

#endif
