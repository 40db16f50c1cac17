/* Sine and cosine from additions and multiplications alone, so they are the same bit for bit on
 * every processor. There are no branches, and loops over them vectorise. */
#ifndef QD_GEOM_TURN_H
#define QD_GEOM_TURN_H

#include "base/compiler.h"
#include "geom/vec2.h"

/* To the nearest whole number, for sizes below 2^51: the sum has no bits left for a fraction. */
static QD_ALWAYS_INLINE double qd_round_whole(double value) {
    const double shift = 0x1.8p52;
    return (value + shift) - shift;
}

/* angle - quarters * pi / 2. The first part of pi / 2 has 33 bits, so its product is exact for
 * angles up to a million or so. */
static QD_ALWAYS_INLINE double qd_less_quarters(double angle, double quarters) {
    return (angle - quarters * 0x1.921fb544p+0) - quarters * 0x1.0b4611a626331p-34;
}

/* The same direction, from -pi to pi; an angle well within that is unchanged. The clamp is for
 * angles so large that they have no direction left. */
static QD_ALWAYS_INLINE double qd_angle_wrapped(double angle) {
    const double quarters = 4 * qd_round_whole(angle * (1 / (2 * QD_PI)));
    return qd_clamp(qd_less_quarters(angle, quarters), -QD_PI, QD_PI);
}

/* (cos, sin), within 3e-16 for angles up to a million in size. Wrap larger ones first. */
static QD_ALWAYS_INLINE qd_vec2 qd_turn_of(double angle) {
    const double quarters = qd_round_whole(angle * (2 / QD_PI));
    const double x = qd_less_quarters(angle, quarters);
    const double x2 = x * x;
    const double x4 = x2 * x2;
    /* Taylor's series, in two interleaved halves so that they run side by side. */
    const double sine_tail =
        (-1.0 / 6 + x4 * (-1.0 / 5040 + x4 * (-1.0 / 39916800 + x4 * (-1.0 / 1307674368000)))) +
        x2 * (1.0 / 120 + x4 * (1.0 / 362880 + x4 * (1.0 / 6227020800)));
    const double cosine_tail =
        (1.0 / 24 + x4 * (1.0 / 40320 + x4 * (1.0 / 479001600 + x4 * (1.0 / 20922789888000)))) +
        x2 * (-1.0 / 720 + x4 * (-1.0 / 3628800 + x4 * (-1.0 / 87178291200)));
    const qd_vec2 rest = {1 + (x4 * cosine_tail - 0.5 * x2), x + x * x2 * sine_tail};
    /* From -2 to 2 quarter turns, whose cosine and sine are exactly 0, 1 or -1. */
    const double whole = quarters - 4 * qd_round_whole(quarters * 0.25);
    return qd_rotate(rest, (qd_vec2){1 - fabs(whole), whole * (2 - fabs(whole))});
}

#endif
