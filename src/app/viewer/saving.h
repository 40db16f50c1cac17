/* Saving the scene and screenshots. */
#ifndef QD_APP_VIEWER_SAVING_H
#define QD_APP_VIEWER_SAVING_H

#include "app/viewer/viewer.h"

/* Whether a picture may go there. Saving checks this too, but only after the drawing. */
qd_status qd_save_check_picture(const char *path, qd_error *error);

/* The clip must start at the origin. The file is either complete or untouched. */
qd_status qd_save_png(const qd_raster *raster, const char *path, qd_error *error);

/* Each saves in the current folder, under the scene's name and a number that no file there has, and
 * says how it went. */
void qd_save_scene(qd_viewer *viewer);
void qd_save_screenshot(qd_viewer *viewer, const qd_raster *raster);

#endif
