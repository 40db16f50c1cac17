/* The raster's shapes as SVG. Each takes a raster that has an `svg`, and a colour of its theme. */
#ifndef QD_APP_VIEWER_DRAW_SVG_H
#define QD_APP_VIEWER_DRAW_SVG_H

#include "app/viewer/draw/raster.h"

#include <stdio.h>

typedef struct qd_svg {
    FILE *stream;
    qd_rect page;
    bool is_clipping; /* a group is open, with this clip: */
    qd_rect clip;
    uint32_t clip_count;
} qd_svg;

/* The title and description are for a screen reader. */
qd_svg qd_svg_begin(FILE *stream, qd_rect page, const char *title, const char *description);
void qd_svg_end(qd_svg *svg);

/* With a `width`, the border inside the box; with none, all of it. */
void qd_svg_box(const qd_raster *raster, qd_box box, double radius, double width, qd_colour colour);
/* With a `width`, a line along the circle; with none, the disc. */
void qd_svg_circle(const qd_raster *raster, qd_vec2 centre, double radius, double width,
                   qd_colour colour);
/* With a `width`, a line through the points; with none, the polygon. */
void qd_svg_path(const qd_raster *raster, const qd_vec2 *points, uint32_t count, double width,
                 qd_colour colour);
void qd_svg_hatch(const qd_raster *raster, qd_rect rect, int spacing, qd_colour colour);
/* `start` is on the baseline. */
void qd_svg_text(const qd_raster *raster, qd_vec2 start, int size, int advance, const char *text,
                 qd_colour colour);

#endif
