/* The embedded font at one size, as an atlas of coverage masks made as they are first needed. */
#ifndef QD_APP_VIEWER_DRAW_GLYPHS_H
#define QD_APP_VIEWER_DRAW_GLYPHS_H

#include "app/viewer/draw/raster.h"

typedef struct qd_glyphs qd_glyphs;

/* `size` is the height of an em in pixels. */
qd_status qd_glyphs_create(int size, qd_glyphs **glyphs, qd_error *error);
void qd_glyphs_destroy(qd_glyphs *glyphs);

/* Writes from the left of `rect`, centred on its height, `advance` pixels a character. */
void qd_glyphs_write(qd_glyphs *glyphs, const qd_raster *raster, qd_rect rect, int advance,
                     const char *text, qd_colour colour);

#endif
