/* Polylines, and the part of one that is under the cursor. */
#include "app/overlays/inspector.h"

static const double DETAIL_PIXELS = 3;
static const double TOUCH_PIXELS = 3;
static const double LIT_PIXELS = 48;

typedef struct segment_list {
    qd_canvas *canvas;
    const uint32_t *lit_id; /* of the one polyline to light; NULL to draw them all */
} segment_list;

static bool mark_segment(void *user, const qd_draw_source *source, qd_vec2 from, qd_vec2 to,
                         double radius) {
    const segment_list *list = user;
    if (list->lit_id == NULL || *list->lit_id == source->id) {
        qd_canvas_line(list->canvas, list->lit_id == NULL ? QD_MARK_POLYLINE : QD_MARK_POLYLINE_LIT,
                       from, to, radius);
    }
    return list->canvas->frame->mark_count < list->canvas->mark_limit;
}

static qd_draw draw_into(segment_list *list) {
    qd_draw draw = qd_canvas_draw(list->canvas, QD_DRAW_POLYLINES, list);
    draw.segment = mark_segment;
    draw.detail = DETAIL_PIXELS * list->canvas->pixel;
    return draw;
}

const qd_body_slice *qd_overlay_polylines(const qd_overlay_context *context) {
    const qd_body_slice *slice = qd_world_slice(context->side->world, 0);
    for (uint32_t next = 1; slice != NULL && slice->polyline == NULL; next++) {
        slice = qd_world_slice(context->side->world, next);
    }
    return slice;
}

bool qd_overlay_nearest_polyline(const qd_overlay_context *context, qd_body_ref *body,
                                 qd_polyline_place *place) {
    const qd_view *view = &context->inspector->view;
    const qd_body_slice *slice = view->has_cursor ? qd_overlay_polylines(context) : NULL;
    body->slice = NULL;
    for (uint32_t row = 0; slice != NULL && row < slice->count; row++) {
        qd_polyline_place found;
        if (qd_polyline_nearest(slice->polyline[row], view->cursor, &found) &&
            (body->slice == NULL || found.distance < place->distance)) {
            *body = (qd_body_ref){slice, row};
            *place = found;
        }
    }
    return body->slice != NULL;
}

qd_status qd_show_polylines(qd_overlay_context *context, qd_error *error) {
    qd_canvas *canvas = &context->canvas;
    segment_list list = {canvas, NULL};
    qd_draw draw = draw_into(&list);
    const uint32_t first = canvas->frame->mark_count;
    canvas->frame->has_polylines = qd_overlay_polylines(context) != NULL;
    /* Coarser if need be: a wall must never be drawn with a part missing. */
    do {
        canvas->frame->mark_count = first;
        QD_TRY(qd_world_draw(context->side->world, &draw, error));
        draw.detail *= 2;
    } while (canvas->frame->mark_count == canvas->mark_limit &&
             draw.detail < qd_box_size(canvas->view).x);
    return QD_OK;
}

qd_status qd_show_cursor_on_polylines(qd_overlay_context *context, qd_error *error) {
    qd_canvas *canvas = &context->canvas;
    qd_polyline_place place;
    qd_body_ref body;
    if (!qd_overlay_nearest_polyline(context, &body, &place) ||
        place.distance >
            qd_polyline_radius(body.slice->polyline[body.row]) + TOUCH_PIXELS * canvas->pixel) {
        return QD_OK;
    }
    segment_list list = {canvas, &body.slice->id[body.row]};
    qd_draw draw = draw_into(&list);
    draw.view = qd_box_grown(qd_box_of_point(place.point), LIT_PIXELS * canvas->pixel);
    return qd_world_draw(context->side->world, &draw, error);
}
