/* Polylines: their paths, the part under the cursor, and their hierarchies. */
#include "app/overlays/inspector.h"
#include "app/words/words.h"
#include "geom/polyline.h"

static const double DETAIL_PIXELS = 3;
static const double TOUCH_PIXELS = 3;
static const double LIT_PIXELS = 48;

typedef struct polyline_pen {
    qd_canvas *canvas;
    qd_meaning meaning;
    double radius;
    uint32_t count;
} polyline_pen;

static bool pen_segment(void *user, uint32_t segment, qd_vec2 from, qd_vec2 to) {
    (void)segment;
    polyline_pen *pen = user;
    qd_canvas_line(pen->canvas, pen->meaning, from, to, pen->radius);
    return pen->canvas->frame->mark_count < pen->canvas->mark_limit;
}

static void pen_node(void *user, uint32_t depth, qd_box box) {
    polyline_pen *pen = user;
    pen->count++;
    qd_overlay_mark *mark = qd_canvas_box(pen->canvas, pen->meaning, box, 0);
    if (mark != NULL) {
        mark->depth = (uint16_t)depth;
    }
}

/* The slice of all the polylines; NULL if there are none. */
static const qd_body_slice *polylines_of(const qd_overlay_context *context) {
    const qd_bodies *bodies = &context->side->world->bodies;
    for (uint32_t i = 0; i < bodies->slice_count; i++) {
        if (bodies->slices[i].polyline != NULL) {
            return &bodies->slices[i];
        }
    }
    return NULL;
}

/* NULL without a cursor or a polyline. */
static const qd_polyline *nearest_to_cursor(const qd_overlay_context *context,
                                            qd_polyline_place *place) {
    const qd_view *view = &context->inspector->view;
    const qd_body_slice *slice = view->has_cursor ? polylines_of(context) : NULL;
    const qd_polyline *nearest = NULL;
    for (uint32_t row = 0; slice != NULL && row < slice->count; row++) {
        qd_polyline_place found;
        if (qd_polyline_nearest(slice->polyline[row], view->cursor, &found) &&
            (nearest == NULL || found.distance < place->distance)) {
            nearest = slice->polyline[row];
            *place = found;
        }
    }
    return nearest;
}

qd_status qd_show_polylines(qd_overlay_context *context, qd_error *error) {
    (void)error;
    qd_canvas *canvas = &context->canvas;
    const qd_body_slice *slice = polylines_of(context);
    const uint32_t first = canvas->frame->mark_count;
    /* Coarser if need be: a wall must never be drawn with a part missing. */
    double detail = DETAIL_PIXELS * canvas->pixel;
    do {
        canvas->frame->mark_count = first;
        for (uint32_t row = 0; slice != NULL && row < slice->count; row++) {
            const qd_polyline *polyline = slice->polyline[row];
            polyline_pen pen = {canvas, QD_MARK_POLYLINE, qd_polyline_radius(polyline), 0};
            qd_polyline_outline(polyline, canvas->view, detail, pen_segment, &pen);
        }
        detail *= 2;
    } while (canvas->frame->mark_count == canvas->mark_limit &&
             detail < qd_box_size(canvas->view).x);
    return QD_OK;
}

qd_status qd_show_cursor_on_polylines(qd_overlay_context *context, qd_error *error) {
    (void)error;
    qd_canvas *canvas = &context->canvas;
    qd_polyline_place place;
    const qd_polyline *polyline = nearest_to_cursor(context, &place);
    if (polyline != NULL &&
        place.distance <= qd_polyline_radius(polyline) + TOUCH_PIXELS * canvas->pixel) {
        polyline_pen pen = {canvas, QD_MARK_POLYLINE_LIT, qd_polyline_radius(polyline), 0};
        qd_polyline_outline(polyline,
                            qd_box_grown(qd_box_of_point(place.point), LIT_PIXELS * canvas->pixel),
                            DETAIL_PIXELS * canvas->pixel, pen_segment, &pen);
    }
    return QD_OK;
}

static void show_cursor_query(qd_overlay_context *context, qd_text *text) {
    qd_polyline_place place;
    const qd_polyline *polyline = nearest_to_cursor(context, &place);
    if (polyline == NULL) {
        return;
    }
    const qd_vec2 cursor = context->inspector->view.cursor;
    polyline_pen pen = {.canvas = &context->canvas, .meaning = QD_MARK_NODE_VISITED};
    qd_canvas_begin(pen.canvas, QD_BOTH_SIDES);
    const bool is_inside = qd_polyline_trace_contains(polyline, cursor, pen_node, &pen);
    qd_text_add(text, "\nThe cursor is %s the path; finding that out visits ",
                is_inside ? "on" : "off");
    qd_word_count(text, pen.count, "node", "nodes");
    if (!is_inside) {
        qd_canvas_line(pen.canvas, QD_MARK_RAY, cursor, place.point, 0);
        qd_text_add(text, ". The nearest point is %s away", qd_word_length(place.distance).text);
    }
    qd_text_add(text, ", on segment %s.", qd_number_grouped(place.segment).text);
}

qd_status qd_show_hierarchy(qd_overlay_context *context, qd_error *error) {
    (void)error;
    qd_frame *frame = context->canvas.frame;
    const qd_body_slice *slice = polylines_of(context);
    qd_text text = qd_overlay_panel(context, QD_PANEL_HIERARCHY);
    polyline_pen pen = {.canvas = &context->canvas, .meaning = QD_MARK_NODE};
    uint64_t segments = 0;
    for (uint32_t row = 0; slice != NULL && row < slice->count; row++) {
        const qd_polyline *polyline = slice->polyline[row];
        if (polyline->level_count > 0) {
            frame->hierarchy_levels = qd_max_u32(frame->hierarchy_levels, polyline->level_count);
            segments += polyline->last_live - polyline->first_live + 1;
            qd_polyline_list_level(
                polyline, qd_min_u32(frame->view.hierarchy_level, polyline->level_count - 1),
                context->canvas.view, pen_node, &pen);
        }
    }
    if (segments == 0) {
        qd_text_add(&text, "This scene has no polyline.");
        return QD_OK;
    }
    qd_text_add(&text, "Level %u of %u has ",
                qd_min_u32(frame->view.hierarchy_level, frame->hierarchy_levels - 1) + 1,
                frame->hierarchy_levels);
    qd_word_count(&text, pen.count, "node in view, over ", "nodes in view, over ");
    qd_word_count(&text, segments, "live segment.", "live segments.");
    if (pen.count > QD_MARKS_PER_OVERLAY) {
        qd_text_add(&text, " Zoom in to see them all.");
    }
    show_cursor_query(context, &text);
    return QD_OK;
}
