/* Saving what is shown, as a PNG, an SVG or a GIF. A file is either complete or untouched. */
#ifndef QD_APP_VIEWER_EXPORT_H
#define QD_APP_VIEWER_EXPORT_H

#include "app/viewer/screen.h"

/* Whether a screenshot, or else an animation, may go there. Call it before the drawing. */
qd_status qd_export_check(const char *path, bool is_animation, qd_error *error);

/* Of a screen that has just been drawn. It is an SVG if the name ends in .svg. */
qd_status qd_export_screenshot(const qd_viewer *viewer, const qd_screen *screen, const char *path,
                               qd_error *error);

/* An animation, of the size of the viewer's window. */
qd_status qd_animation_begin(qd_viewer *viewer, const char *path, qd_error *error);
/* A frame that stays for that long, or as near as the format allows. */
qd_status qd_animation_add(qd_viewer *viewer, const qd_raster *raster, double ms, qd_error *error);
/* Keeps the file if `status` is QD_OK. Returns the first failure. There need be no animation. */
qd_status qd_animation_end(qd_viewer *viewer, qd_status status, qd_error *error);

/* Does what the keys have asked for, under unused names, and says how it went. */
void qd_export_serve(qd_viewer *viewer, const qd_screen *screen);

#endif
