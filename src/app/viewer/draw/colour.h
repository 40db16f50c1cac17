/* A colour, and mixing two. */
#ifndef QD_APP_VIEWER_DRAW_COLOUR_H
#define QD_APP_VIEWER_DRAW_COLOUR_H

#include "geom/box.h"

/* 0xAARRGGBB, not premultiplied. */
typedef uint32_t qd_colour;

static inline qd_colour qd_colour_faded(qd_colour colour, double opacity) {
    return (colour & 0xFFFFFFU) | (uint32_t)((colour >> 24) * qd_clamp(opacity, 0, 1)) << 24;
}

/* `weight` runs from 0, for all `under`, to 256, for all `over`. The result is opaque. */
static inline qd_colour qd_colour_mix(qd_colour under, qd_colour over, uint32_t weight) {
    const uint32_t rest = 256 - weight;
    const uint32_t red_blue = (under & 0xFF00FFU) * rest + (over & 0xFF00FFU) * weight;
    const uint32_t green = (under & 0xFF00U) * rest + (over & 0xFF00U) * weight;
    return 0xFF000000U | ((red_blue & 0xFF00FF00U) | (green & 0xFF0000U)) >> 8;
}

#endif
