/* Which part of the world is shown, and where on the screen. */
#ifndef QD_APP_VIEWER_CAMERA_H
#define QD_APP_VIEWER_CAMERA_H

#include "app/viewer/draw/raster.h"

#include <cglm/cglm.h>

/* All zero shows the whole world. Both fields are relative to that, so the same part stays in view
 * as the window is resized or split. */
typedef struct qd_camera {
    qd_vec2 offset;   /* of the view's centre from the world's, in world units */
    double doublings; /* of the zoom */
} qd_camera;

/* A camera applied to one rectangle of the screen. */
typedef struct qd_lens {
    qd_rect rect;
    qd_vec2 centre; /* of the view, in the world */
    double zoom;    /* pixels to a world unit */
    /* From a point less `centre`, to the screen. The subtraction is done in doubles, so that floats
     * suffice however far the view is from the origin. */
    mat3 to_screen;
} qd_lens;

qd_lens qd_camera_lens(const qd_camera *camera, qd_box world, qd_rect rect);
/* Moves the picture by `pixels`, keeping some of the world in view. */
void qd_camera_pan(qd_camera *camera, qd_box world, qd_rect rect, qd_vec2 pixels);
/* Keeps what is under `pixel` in place. */
void qd_camera_zoom(qd_camera *camera, qd_box world, qd_rect rect, qd_vec2 pixel, double doublings);
/* Zooms in on `box` if it is too small to make out, and goes to it if it is out of view. */
void qd_camera_reveal(qd_camera *camera, qd_box world, qd_rect rect, qd_box box);

static inline qd_vec2 qd_lens_point(const qd_lens *lens, qd_vec2 point) {
    const qd_vec2 offset = qd_sub(point, lens->centre);
    return (qd_vec2){offset.x * lens->to_screen[0][0] + lens->to_screen[2][0],
                     offset.y * lens->to_screen[1][1] + lens->to_screen[2][1]};
}

static inline qd_box qd_lens_box(const qd_lens *lens, qd_box box) {
    return (qd_box){qd_lens_point(lens, box.min), qd_lens_point(lens, box.max)};
}

/* Puts on the screen `count` corners, each given as an x and a y from `position`, after turning
 * them about it. */
void qd_lens_corners(const qd_lens *lens, qd_vec2 position, float angle, const float *offsets,
                     uint32_t count, qd_vec2 *corners);

qd_vec2 qd_lens_world_point(const qd_lens *lens, qd_vec2 pixel);
/* The part of the world that is in view. */
qd_box qd_lens_view(const qd_lens *lens);

#endif
