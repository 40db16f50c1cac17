/* Drawing a frame: the world, its bodies and its overlays. */
#ifndef QD_APP_VIEWER_PICTURE_PICTURE_H
#define QD_APP_VIEWER_PICTURE_PICTURE_H

#include "app/viewer/screen.h"

/* One frame, through one lens. */
typedef struct qd_picture {
    qd_raster raster;
    const qd_frame *frame;
    qd_lens lens;     /* takes the frame's places, which count from its origin */
    double point;     /* pixels to a point */
    double lag;       /* see qd_frame_lag */
    uint32_t side;    /* of a split view */
    uint32_t dimming; /* how far bodies fade, from 0 to 256, so that shading shows among them */
} qd_picture;

/* Draws one of the viewer's viewports. */
void qd_picture_draw(const qd_viewer *viewer, const qd_screen *screen, uint32_t side);

static inline qd_vec2 qd_picture_point(const qd_picture *picture, qd_point32 point) {
    return qd_lens_point(&picture->lens, (qd_vec2){point.x, point.y});
}

/* As qd_colour_mix, in the picture's theme. */
static inline qd_colour qd_picture_mix(const qd_picture *picture, qd_colour under, qd_colour over,
                                       uint32_t weight) {
    const qd_theme theme = picture->raster.theme;
    return qd_colour_mix(qd_themed(theme, under), qd_themed(theme, over), weight);
}

/* A line's width in whole pixels. */
static inline int qd_picture_width(const qd_picture *picture, double points) {
    return qd_max_i32(1, (int)(points * picture->point + 0.4));
}

/* From the bottom up. */
typedef enum qd_mark_layer {
    QD_LAYER_SHADING,
    QD_LAYER_UNDER_BODIES,
    QD_LAYER_VEIL, /* over the bodies, but within the world */
    QD_LAYER_OVER_BODIES
} qd_mark_layer;

/* With the density image on it. */
void qd_picture_floor(const qd_picture *picture, qd_rect world);
void qd_picture_marks(const qd_picture *picture, qd_mark_layer layer);
/* The marks that are text. */
void qd_picture_labels(const qd_picture *picture, const qd_screen *screen, const qd_ui *ui);
void qd_picture_walls(const qd_picture *picture);
/* `floor` is the part of the world that is on the screen. */
void qd_picture_bodies(const qd_picture *picture, qd_rect floor);
void qd_picture_agents(const qd_picture *picture);
/* Between two places on the screen. */
void qd_picture_arrow(const qd_picture *picture, qd_vec2 from, qd_vec2 to, double width,
                      qd_colour colour);

#endif
