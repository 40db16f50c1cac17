/* Axis-aligned boxes, exact and rounded. */
#ifndef QD_GEOM_BOX_H
#define QD_GEOM_BOX_H

#include "base/compiler.h"
#include "geom/vec2.h"

#include <float.h>

#define QD_BOX_EVERYWHERE ((qd_box){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}})

/* Holds nothing; the union of it and a box is that box. */
#define QD_BOX_EMPTY ((qd_box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static inline qd_box qd_box_around(qd_vec2 centre, qd_vec2 half) {
    return (qd_box){qd_sub(centre, half), qd_add(centre, half)};
}

static inline qd_box qd_box_of_point(qd_vec2 point) {
    return (qd_box){point, point};
}

static inline qd_vec2 qd_box_centre(qd_box box) {
    return qd_add(qd_scale(box.min, 0.5), qd_scale(box.max, 0.5));
}

static inline qd_vec2 qd_box_size(qd_box box) {
    return qd_sub(box.max, box.min);
}

static inline qd_box qd_box_shifted(qd_box box, qd_vec2 shift) {
    return (qd_box){qd_add(box.min, shift), qd_add(box.max, shift)};
}

static inline qd_box qd_box_grown(qd_box box, double margin) {
    return (qd_box){{box.min.x - margin, box.min.y - margin},
                    {box.max.x + margin, box.max.y + margin}};
}

static inline qd_box qd_box_union(qd_box a, qd_box b) {
    return (qd_box){{qd_min(a.min.x, b.min.x), qd_min(a.min.y, b.min.y)},
                    {qd_max(a.max.x, b.max.x), qd_max(a.max.y, b.max.y)}};
}

static inline bool qd_box_overlaps(qd_box a, qd_box b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

/* Whether it lies between the origin and `size`. False for NaN. It takes no branch. */
static inline bool qd_box_is_within(qd_box box, qd_vec2 size) {
    return (box.min.x >= 0) & (box.min.y >= 0) & (box.max.x <= size.x) & (box.max.y <= size.y);
}

/* Finite, with no negative size. */
static inline bool qd_box_is_valid(qd_box box) {
    return qd_vec2_is_finite(box.min) && qd_vec2_is_finite(box.max) && box.min.x <= box.max.x &&
           box.min.y <= box.max.y;
}

/* Its nearest point to `point`. */
static inline qd_vec2 qd_box_clamp(qd_box box, qd_vec2 point) {
    return (qd_vec2){qd_clamp(point.x, box.min.x, box.max.x),
                     qd_clamp(point.y, box.min.y, box.max.y)};
}

/* How far `point` is outside the box, along each axis. */
static inline qd_vec2 qd_box_gap(qd_box box, qd_vec2 point) {
    return (qd_vec2){qd_max(0, qd_max(box.min.x - point.x, point.x - box.max.x)),
                     qd_max(0, qd_max(box.min.y - point.y, point.y - box.max.y))};
}

static inline double qd_box_distance_squared(qd_box box, qd_vec2 point) {
    const qd_vec2 gap = qd_box_gap(box, point);
    return qd_dot(gap, gap);
}

/* Narrows [enter, leave] to when origin + t * direction is between `low` and `high`. */
static inline bool qd_slab_clip(double origin, double direction, double low, double high,
                                double *enter, double *leave) {
    if (direction == 0) {
        return low <= origin && origin <= high;
    }
    const double at_low = (low - origin) / direction;
    const double at_high = (high - origin) / direction;
    *enter = qd_max(*enter, qd_min(at_low, at_high));
    *leave = qd_min(*leave, qd_max(at_low, at_high));
    return *enter <= *leave;
}

/* The least t from 0 to `limit` at which origin + t * direction is in the box, if there is one. */
static inline bool qd_box_ray(qd_box box, qd_vec2 origin, qd_vec2 direction, double limit,
                              double *t) {
    *t = 0;
    return qd_slab_clip(origin.x, direction.x, box.min.x, box.max.x, t, &limit) &&
           qd_slab_clip(origin.y, direction.y, box.min.y, box.max.y, t, &limit);
}

/* A box in floats, for vector code. Rounding keeps order, so boxes that overlap still do when
 * rounded: floats can add a pair, for the exact test to drop, but never lose one. */
typedef struct qd_box32 {
    float min_x, min_y, max_x, max_y;
} qd_box32;

/* Rounded edges stay within this, so that their sums and differences are finite. */
#define QD_BOX32_LIMIT 1e37

static inline float qd_edge_round(double edge) {
    return (float)qd_clamp(edge, -QD_BOX32_LIMIT, QD_BOX32_LIMIT);
}

static inline qd_box32 qd_box_round(qd_box box) {
    return (qd_box32){qd_edge_round(box.min.x), qd_edge_round(box.min.y), qd_edge_round(box.max.x),
                      qd_edge_round(box.max.y)};
}

/* The same, for a box that is known to be within the limit. */
static inline qd_box32 qd_box_narrow(qd_box box) {
    return (qd_box32){(float)box.min.x, (float)box.min.y, (float)box.max.x, (float)box.max.y};
}

static inline qd_box qd_box32_widen(qd_box32 box) {
    return (qd_box){{box.min_x, box.min_y}, {box.max_x, box.max_y}};
}

/* In one comparison of four lanes. Compilers turn the plain form into four branches. */
static inline bool qd_box32_overlaps(qd_box32 a, qd_box32 b) {
    typedef float edges __attribute__((vector_size(16)));
    typedef int64_t halves __attribute__((vector_size(16)));
    const edges lows = {a.min_x, a.min_y, b.min_x, b.min_y};
    const edges highs = {b.max_x, b.max_y, a.max_x, a.max_y};
    const halves is_in_order = (halves)(lows <= highs);
    return (is_in_order[0] & is_in_order[1]) == -1;
}

/* Inside out if they do not overlap. */
static inline qd_box32 qd_box32_intersection(qd_box32 a, qd_box32 b) {
    return (qd_box32){qd_max_f32(a.min_x, b.min_x), qd_max_f32(a.min_y, b.min_y),
                      qd_min_f32(a.max_x, b.max_x), qd_min_f32(a.max_y, b.max_y)};
}

static inline qd_box32 qd_box32_union(qd_box32 a, qd_box32 b) {
    return (qd_box32){qd_min_f32(a.min_x, b.min_x), qd_min_f32(a.min_y, b.min_y),
                      qd_max_f32(a.max_x, b.max_x), qd_max_f32(a.max_y, b.max_y)};
}

#endif
