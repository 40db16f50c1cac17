/* Vector arithmetic. */
#ifndef QD_GEOM_VEC2_H
#define QD_GEOM_VEC2_H

#include <quadrille/base.h>

#include <math.h>

/* It would change results, and take out the checks for NaN and infinity. */
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || __FINITE_MATH_ONLY__
#error "Quadrille needs exact arithmetic: compile its sources with -fno-fast-math"
#endif

#define QD_PI 3.14159265358979323846

static inline qd_vec2 qd_add(qd_vec2 a, qd_vec2 b) {
    return (qd_vec2){a.x + b.x, a.y + b.y};
}

static inline qd_vec2 qd_sub(qd_vec2 a, qd_vec2 b) {
    return (qd_vec2){a.x - b.x, a.y - b.y};
}

static inline qd_vec2 qd_scale(qd_vec2 v, double factor) {
    return (qd_vec2){v.x * factor, v.y * factor};
}

static inline qd_vec2 qd_multiply(qd_vec2 a, qd_vec2 b) {
    return (qd_vec2){a.x * b.x, a.y * b.y};
}

/* a + b * factor */
static inline qd_vec2 qd_add_scaled(qd_vec2 a, qd_vec2 b, double factor) {
    return (qd_vec2){a.x + b.x * factor, a.y + b.y * factor};
}

static inline qd_vec2 qd_negate(qd_vec2 v) {
    return (qd_vec2){-v.x, -v.y};
}

static inline double qd_dot(qd_vec2 a, qd_vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static inline double qd_cross(qd_vec2 a, qd_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

/* A quarter turn from x toward y. */
static inline qd_vec2 qd_perpendicular(qd_vec2 v) {
    return (qd_vec2){-v.y, v.x};
}

/* `turn` is (cos, sin) of the angle. */
static inline qd_vec2 qd_rotate(qd_vec2 v, qd_vec2 turn) {
    return (qd_vec2){v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x};
}

static inline qd_vec2 qd_unrotate(qd_vec2 v, qd_vec2 turn) {
    return (qd_vec2){v.x * turn.x + v.y * turn.y, v.y * turn.x - v.x * turn.y};
}

static inline double qd_length(qd_vec2 v) {
    return sqrt(qd_dot(v, v));
}

static inline bool qd_vec2_is_finite(qd_vec2 v) {
    return isfinite(v.x) && isfinite(v.y);
}

#endif
