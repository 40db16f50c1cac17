/* Writing into a frame, in world coordinates: what is out of view or past the room is dropped. */
#ifndef QD_APP_FRAME_CANVAS_H
#define QD_APP_FRAME_CANVAS_H

#include "app/frame/frame.h"

#include <quadrille/draw.h>

enum {
    QD_BOTH_SIDES = 3,
    /* No one overlay may take all the room. */
    QD_MARKS_PER_OVERLAY = QD_MAX_MARKS / 5
};

typedef struct qd_canvas {
    qd_frame *frame;
    qd_box view;  /* on screen, with a margin for panning before the next frame comes */
    double pixel; /* above 0 */
    uint8_t sides;
    uint32_t mark_limit;
} qd_canvas;

static inline double qd_longer_side(qd_box box) {
    return qd_max(qd_box_size(box).x, qd_box_size(box).y);
}

/* Reads the frame's view and bounds, and sets its origin. */
qd_canvas qd_canvas_over(qd_frame *frame);

/* Starts an overlay, for the sides whose bits are given. */
void qd_canvas_begin(qd_canvas *canvas, uint32_t sides);

static inline qd_point32 qd_canvas_point(const qd_canvas *canvas, qd_vec2 point) {
    const qd_vec2 offset = qd_sub(point, canvas->frame->origin);
    return (qd_point32){qd_edge_round(offset.x), qd_edge_round(offset.y)};
}

/* The part of `box` that is near enough to the view for floats to place its edges well. */
qd_box qd_canvas_clip(const qd_canvas *canvas, qd_box box);

/* False if it was dropped. */
bool qd_canvas_box(qd_canvas *canvas, qd_meaning meaning, qd_box box, double weight);
void qd_canvas_line(qd_canvas *canvas, qd_meaning meaning, qd_vec2 from, qd_vec2 to, double weight);
/* With a radius of 0 it is a point, drawn as its style's icon. */
void qd_canvas_circle(qd_canvas *canvas, qd_meaning meaning, qd_vec2 centre, double radius,
                      double weight);

/* A line of text within `room`, hidden when it does not fit there. */
void qd_canvas_label(qd_canvas *canvas, qd_meaning meaning, qd_box room, const char *format, ...)
    QD_PRINTF(4, 5);
/* A line of text on a plate beside `subject`, which may be a point. It is hidden when earlier ones
 * have taken every side. */
void qd_canvas_callout(qd_canvas *canvas, qd_meaning meaning, qd_box subject, const char *format,
                       ...) QD_PRINTF(4, 5);

/* Above the panel's text, which must not be empty. NULL if the frame has no room. */
qd_chart *qd_canvas_chart(const qd_canvas *canvas, qd_panel panel, const char *x_name,
                          const char *y_name);

/* Asks for those kinds in view. Give it its functions next. */
qd_draw qd_canvas_draw(const qd_canvas *canvas, uint32_t kinds, void *user);

/* Goes on from what the panel holds, on a new line. */
qd_text qd_canvas_panel(const qd_canvas *canvas, qd_panel panel);

#endif
