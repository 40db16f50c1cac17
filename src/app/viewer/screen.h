/* The window's pixels, with or without a window. */
#ifndef QD_APP_VIEWER_SCREEN_H
#define QD_APP_VIEWER_SCREEN_H

#include "app/viewer/draw/glyphs.h"
#include "app/viewer/viewer.h"

/* All zero is empty. */
typedef struct qd_screen {
    qd_raster raster; /* the caller's, as large as the viewer's window */
    qd_glyphs *glyphs[QD_FONT_COUNT];
    int sizes[QD_FONT_COUNT];
} qd_screen;

/* Draws every pixel of the viewer as it was last laid out, and saves the pictures that it wants. */
qd_status qd_screen_draw(qd_screen *screen, qd_viewer *viewer, qd_error *error);
/* What a saved picture holds: that, less what floats over a bare view. Call the other first. */
void qd_screen_draw_figure(const qd_screen *screen, const qd_viewer *viewer);
void qd_screen_free(qd_screen *screen);

#endif
