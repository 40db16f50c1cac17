/* An animation, written a frame at a time. */
#ifndef QD_APP_VIEWER_DRAW_GIF_H
#define QD_APP_VIEWER_DRAW_GIF_H

#include "app/viewer/draw/raster.h"
#include "io/text/output.h"

typedef struct qd_gif qd_gif;

/* `output` must stay open until qd_gif_end. Call that even if this fails. */
qd_status qd_gif_begin(const qd_output *output, int width, int height, qd_gif **gif,
                       qd_error *error);
/* The raster must be of the animation's size. */
qd_status qd_gif_add(qd_gif *gif, const qd_raster *raster, int centiseconds, qd_error *error);
/* Accepts NULL. A failure to write shows in the output. */
void qd_gif_end(qd_gif *gif);

#endif
