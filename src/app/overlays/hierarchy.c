/* One level of the polylines' hierarchies, and the nodes that a query at the cursor visits. */
#include "app/overlays/inspector.h"
#include "geom/polyline.h"

typedef struct node_list {
    qd_canvas *canvas;
    qd_meaning meaning;
    uint32_t count;
} node_list;

static void mark_node(void *user, uint32_t depth, qd_box box) {
    (void)depth;
    node_list *nodes = user;
    nodes->count++;
    qd_canvas_box(nodes->canvas, nodes->meaning, box, 0);
}

static void show_cursor_query(qd_overlay_context *context, qd_text *text) {
    qd_polyline_place place;
    qd_body_ref body;
    if (!qd_overlay_nearest_polyline(context, &body, &place)) {
        return;
    }
    const qd_polyline *polyline = body.slice->polyline[body.row];
    const qd_vec2 cursor = context->inspector->view.cursor;
    node_list nodes = {.canvas = &context->canvas, .meaning = QD_MARK_NODE_VISITED};
    qd_canvas_begin(nodes.canvas, QD_BOTH_SIDES);
    const bool is_inside = qd_polyline_trace_contains(polyline, cursor, mark_node, &nodes);
    qd_text_add(text, "\nThe cursor is %s the path; finding that out visits ",
                is_inside ? "on" : "off");
    qd_word_count(text, nodes.count, "node", "nodes");
    if (!is_inside) {
        qd_canvas_line(nodes.canvas, QD_MARK_RAY, cursor, place.point, 0);
        qd_text_add(text, ". The nearest point is %s away", qd_word_length(place.distance).text);
    }
    qd_text_add(text, ", on segment %s.", qd_number_grouped(place.segment).text);
}

qd_status qd_show_hierarchy(qd_overlay_context *context, qd_error *error) {
    (void)error;
    qd_frame *frame = context->canvas.frame;
    qd_text text = qd_overlay_panel(context, QD_PANEL_HIERARCHY);
    node_list nodes = {.canvas = &context->canvas, .meaning = QD_MARK_NODE};
    uint64_t segments = 0;
    for (qd_polylines_walk walk = {0}; qd_polylines_walk_next(context->side->world, &walk);) {
        const qd_polyline *polyline = walk.polyline;
        if (polyline->level_count > 0) {
            frame->hierarchy_levels = qd_max_u32(frame->hierarchy_levels, polyline->level_count);
            segments += polyline->last_live - polyline->first_live + 1;
            qd_polyline_list_level(
                polyline, qd_min_u32(frame->view.hierarchy_level, polyline->level_count - 1),
                context->canvas.view, mark_node, &nodes);
        }
    }
    if (segments == 0) {
        qd_text_add(&text, "This scene has no polyline.");
        return QD_OK;
    }
    qd_text_add(&text, "Level %u of %u has ",
                qd_min_u32(frame->view.hierarchy_level, frame->hierarchy_levels - 1) + 1,
                frame->hierarchy_levels);
    qd_word_count(&text, nodes.count, "node in view, over ", "nodes in view, over ");
    qd_word_count(&text, segments, "live segment.", "live segments.");
    if (nodes.count > QD_MARKS_PER_OVERLAY) {
        qd_text_add(&text, " Zoom in to see them all.");
    }
    show_cursor_query(context, &text);
    return QD_OK;
}
