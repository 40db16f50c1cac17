/* Blending along one row, for the raster's shapes. */
#ifndef QD_APP_VIEWER_DRAW_SPAN_H
#define QD_APP_VIEWER_DRAW_SPAN_H

#include "app/viewer/draw/raster.h"

/* The colour's opacity, as qd_colour_mix takes it. */
static inline uint32_t qd_colour_weight(qd_colour colour) {
    return (colour >> 24) + (colour >> 31);
}

/* `coverage` is clamped to between 0 and 1. */
static inline void qd_blend_pixel(qd_colour *pixel, qd_colour colour, double coverage) {
    const int weight = (int)(qd_clamp(coverage, 0, 1) * qd_colour_weight(colour));
    *pixel = qd_colour_mix(*pixel, colour, (uint32_t)weight);
}

void qd_blend_span(qd_colour *pixels, int count, qd_colour colour);

#endif
