/* Boxes in a space that wraps from (0, 0) to a period. A period of zero does not wrap. */
#ifndef QD_GEOM_WRAP_H
#define QD_GEOM_WRAP_H

#include "geom/box.h"

enum {
    QD_WRAP_SHIFTS = 9
};

static inline bool qd_wraps(qd_vec2 period) {
    return period.x != 0 || period.y != 0;
}

/* The ways to move a box by at most one period on each axis. The first leaves it where it is. */
static inline qd_vec2 qd_wrap_shift(qd_vec2 period, uint32_t which) {
    static const double turns[] = {0, 1, -1};
    return (qd_vec2){turns[which % 3] * period.x, turns[which / 3] * period.y};
}

/* The period is only ever added, so that rounding cannot make the answer depend on the order. */
static inline bool qd_wrap_spans_meet(double a_min, double a_max, double b_min, double b_max,
                                      double period) {
    return (a_min <= b_max && b_min <= a_max) ||
           (a_min + period <= b_max && b_min <= a_max + period) ||
           (b_min + period <= a_max && a_min <= b_max + period);
}

static inline bool qd_wrap_overlaps(qd_box a, qd_box b, qd_vec2 period) {
    return qd_wrap_spans_meet(a.min.x, a.max.x, b.min.x, b.max.x, period.x) &&
           qd_wrap_spans_meet(a.min.y, a.max.y, b.min.y, b.max.y, period.y);
}

/* The copy of `box` whose centre is nearest that of `other`. */
static inline qd_box qd_wrap_nearest(qd_box box, qd_box other, qd_vec2 period) {
    const qd_vec2 gap = qd_sub(qd_box_centre(other), qd_box_centre(box));
    return qd_box_shifted(box, (qd_vec2){period.x != 0 ? round(gap.x / period.x) * period.x : 0,
                                         period.y != 0 ? round(gap.y / period.y) * period.y : 0});
}

/* Whether a span could meet another at both of its ends. */
static inline bool qd_wrap_is_long(double low, double high, double period) {
    return 2 * (high - low) >= period;
}

/* A box across an edge is entered on both sides, so two that cross the same edge meet twice. The
 * meeting that hangs below zero is the echo. */
static inline bool qd_wrap_is_echo(qd_box32 a, qd_box32 b) {
    return (a.min_x < 0 && b.min_x < 0) || (a.min_y < 0 && b.min_y < 0);
}

#endif
