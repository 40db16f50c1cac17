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

bool qd_polylines_walk_next(const qd_world *world, qd_polylines_walk *walk) {
    for (walk->body.row++; walk->body.slice == NULL || walk->body.slice->polyline == NULL ||
                           walk->body.row >= walk->body.slice->count;) {
        walk->body = (qd_body_ref){qd_world_slice(world, walk->next_slice++), 0};
        if (walk->body.slice == NULL) {
            return false;
        }
    }
    walk->polyline = walk->body.slice->polyline[walk->body.row];
    return true;
}

bool qd_overlay_nearest_polyline(const qd_overlay_context *context, qd_body_ref *body,
                                 qd_polyline_place *place) {
    const qd_view *view = &context->inspector->view;
    body->slice = NULL;
    for (qd_polylines_walk walk = {0};
         view->has_cursor && qd_polylines_walk_next(context->side->world, &walk);) {
        qd_polyline_place found;
        if (qd_polyline_nearest(walk.polyline, view->cursor, &found) &&
            (body->slice == NULL || found.distance < place->distance)) {
            *body = walk.body;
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
    canvas->frame->has_polylines =
        qd_polylines_walk_next(context->side->world, &(qd_polylines_walk){0});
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
