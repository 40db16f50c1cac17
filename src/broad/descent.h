/* Rays and nearest searches by descent, for code inside the library. They report candidates, about
 * nearest first: every item that is within the limit in doubles, and a few more. The caller makes
 * the exact test, with whatever shape it has, and lowers the limit as it finds hits.
 *
 * Floats only have to err on the safe side. An edge is off by a part in 2^24 of its coordinate,
 * which is at most the start's coordinate plus the gap between them. So the start is widened to
 * cover the first, and the limit raised to cover the second. */
#ifndef QD_BROAD_DESCENT_H
#define QD_BROAD_DESCENT_H

#include "broad/state.h"

#define QD_DESCENT_MARGIN 0x1p-19

/* Whether the algorithm's entries are the items, all in one structure. */
static inline bool qd_broad_is_direct(const qd_broad *broad) {
    return broad->moving.count > 0 && broad->moving.items.count == 0 &&
           broad->moving.count == broad->input.count && !qd_wraps(broad->input.period);
}

static inline bool qd_descent_start(const qd_broad *broad, qd_box from, qd_descent *descent) {
    const qd_box box = {qd_sub(from.min, broad->origin), qd_sub(from.max, broad->origin)};
    const double reach = qd_max(qd_max(box.max.x, box.max.y), -qd_min(box.min.x, box.min.y));
    if (!(reach < QD_DESCENT_RANGE) || !qd_broad_is_direct(broad)) {
        return false;
    }
    descent->from = qd_box_narrow(qd_box_grown(box, reach * 0x1p-22 + 0x1p-60));
    return true;
}

static inline float qd_descent_round_up(double cost) {
    return (float)qd_min(cost * (1 + QD_DESCENT_MARGIN) + FLT_MIN, FLT_MAX);
}

static inline void qd_descent_limit_distance(qd_descent *descent, double distance) {
    descent->limit = qd_descent_round_up(distance * distance);
}

/* `t` is in lengths of `direction`. */
static inline void qd_descent_limit_ray(qd_descent *descent, qd_vec2 direction, double t) {
    descent->limit = qd_descent_round_up(t * qd_max(fabs(direction.x), fabs(direction.y)));
}

static inline void qd_descent_aim(double speed, double direction, float *enter, float *leave) {
    const double slowness = direction != 0 ? speed / fabs(direction) : INFINITY;
    const double most = slowness < QD_DESCENT_RANGE ? slowness * (1 + QD_DESCENT_MARGIN) : INFINITY;
    *enter = (float)copysign(qd_min(slowness, QD_DESCENT_RANGE), direction);
    *leave = (float)copysign(most, direction);
}

/* Each takes a descent with its `report`, `user` and `records` set, and returns false, having
 * reported nothing, if this broad phase cannot descend or the numbers are out of a float's range:
 * use box queries then. `from` is a point for a ray, and a shape's bounds to cast the shape. */
static inline bool qd_broad_descend_ray(const qd_broad *broad, qd_box from, qd_vec2 direction,
                                        double limit, qd_descent *descent) {
    const double speed = qd_max(fabs(direction.x), fabs(direction.y));
    if (broad->algorithm->ray == NULL || speed < 0x1p-300 || speed > 0x1p300 ||
        !qd_descent_start(broad, from, descent)) {
        return false;
    }
    qd_descent_aim(speed, direction.x, &descent->enter_x, &descent->leave_x);
    qd_descent_aim(speed, direction.y, &descent->enter_y, &descent->leave_y);
    qd_descent_limit_ray(descent, direction, limit);
    return broad->algorithm->ray(broad->moving.self, descent);
}

static inline bool qd_broad_descend_nearest(const qd_broad *broad, qd_box from, double limit,
                                            qd_descent *descent) {
    if (broad->algorithm->nearest == NULL || !qd_descent_start(broad, from, descent)) {
        return false;
    }
    qd_descent_limit_distance(descent, limit);
    return broad->algorithm->nearest(broad->moving.self, descent);
}

#endif
