/* A box or ray query, with the cells that it visits. */
#include "app/overlays/marked.h"

static bool mark_hit(void *user, uint32_t item) {
    qd_marked_item(user, item, QD_MARK_HIT, 0);
    return true;
}

qd_status qd_show_query(qd_overlay_context *context, qd_error *error) {
    const qd_view *view = &context->inspector->view;
    const qd_vec2 from = view->query_from;
    const qd_vec2 to = view->query_to;
    qd_broad *broad = NULL;
    const bool is_unfolded = (view->overlays & QD_OVERLAY_WORK) != 0 &&
                             view->work == QD_WORK_QUERY && view->query == QD_QUERY_BOX;
    if (view->query != QD_QUERY_NONE && !is_unfolded && qd_vec2_is_finite(from) &&
        qd_vec2_is_finite(to)) {
        QD_TRY(qd_overlay_broad(context, QD_FIT_EXACT, QD_PANEL_QUERY, &broad, error));
    }
    if (broad == NULL) {
        return QD_OK;
    }
    qd_marked marked = {.context = context, .cell_meaning = QD_MARK_CELL_VISITED};
    qd_probe probe = {.report = mark_hit, .visited = qd_marked_cell, .user = &marked};
    const qd_box box = qd_box_union(qd_box_of_point(from), qd_box_of_point(to));
    const bool is_ray = view->query == QD_QUERY_RAY;
    if (is_ray) {
        const qd_probe_ray ray = {.origin = from, .direction = qd_sub(to, from), .limit = 1};
        (void)qd_broad_probe_ray(broad, &ray, &probe);
    } else {
        (void)qd_broad_probe_box(broad, box, &probe);
    }
    qd_canvas_begin(&context->canvas, context->canvas.sides);
    if (is_ray) {
        qd_canvas_line(&context->canvas, QD_MARK_RAY, from, to, 0);
    } else {
        qd_canvas_box(&context->canvas, QD_MARK_QUERY_BOX, box, 0);
    }
    qd_text text = qd_overlay_panel(context, QD_PANEL_QUERY);
    qd_text_add(&text, "The %s from ", is_ray ? "ray" : "box");
    qd_word_point(&text, from);
    qd_text_add(&text, " to ");
    qd_word_point(&text, to);
    qd_text_add(&text, " takes ");
    qd_word_count(&text, marked.cells, "visit to a cell and ", "visits to cells and ");
    qd_word_count(&text, probe.tests, "test", "tests");
    qd_text_add(&text, ", and hits ");
    qd_word_count(&text, marked.count, "box", "boxes");
    qd_marked_describe(&text, &marked);
    return QD_OK;
}
