#include "app/frame/canvas.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const double PANNING_MARGIN = 0.03; /* of the view's longer side */
static const double UNSIZED_VIEW_PIXELS = 1024;
static const double LEAST_LABEL_PIXELS = 8;

qd_canvas qd_canvas_over(qd_frame *frame) {
    const qd_view *view = &frame->view;
    const bool is_sized = view->pixel > 0 && isfinite(view->pixel) && qd_box_is_valid(view->box) &&
                          qd_longer_side(view->box) > 0;
    const qd_box box = is_sized ? view->box : frame->bounds;
    const double side = qd_longer_side(box) > 0 ? qd_longer_side(box) : 1;
    frame->origin = qd_box_centre(box);
    return (qd_canvas){.frame = frame,
                       .view = qd_box_grown(box, PANNING_MARGIN * side),
                       .pixel = is_sized ? view->pixel : side / UNSIZED_VIEW_PIXELS};
}

void qd_canvas_begin(qd_canvas *canvas, uint32_t sides) {
    canvas->sides = (uint8_t)sides;
    canvas->mark_limit = qd_min_u32(QD_MAX_MARKS, canvas->frame->mark_count + QD_MARKS_PER_OVERLAY);
}

qd_box qd_canvas_clip(const qd_canvas *canvas, qd_box box) {
    const qd_box near = qd_box_grown(canvas->view, qd_longer_side(canvas->view));
    return (qd_box){qd_box_clamp(near, box.min), qd_box_clamp(near, box.max)};
}

static bool add_mark(qd_canvas *canvas, qd_mark_form form, qd_meaning meaning, qd_vec2 a, qd_vec2 b,
                     double weight) {
    qd_frame *frame = canvas->frame;
    if (frame->mark_count >= canvas->mark_limit) {
        return false;
    }
    frame->marks[frame->mark_count++] = (qd_overlay_mark){.a = qd_canvas_point(canvas, a),
                                                          .b = qd_canvas_point(canvas, b),
                                                          .weight = qd_edge_round(weight),
                                                          .label = frame->labels_length,
                                                          .form = (uint8_t)form,
                                                          .meaning = (uint8_t)meaning,
                                                          .sides = canvas->sides};
    return true;
}

bool qd_canvas_box(qd_canvas *canvas, qd_meaning meaning, qd_box box, double weight) {
    if (!qd_box_overlaps(box, canvas->view)) {
        return false;
    }
    const qd_box clipped = qd_canvas_clip(canvas, box);
    return add_mark(canvas, QD_MARK_FORM_BOX, meaning, clipped.min, clipped.max, weight);
}

void qd_canvas_line(qd_canvas *canvas, qd_meaning meaning, qd_vec2 from, qd_vec2 to,
                    double weight) {
    const bool is_thick = meaning == QD_MARK_POLYLINE || meaning == QD_MARK_POLYLINE_LIT;
    const qd_box near = qd_box_grown(canvas->view, is_thick ? weight : 0);
    const qd_vec2 along = qd_sub(to, from);
    double enter = 0;
    double leave = 1;
    if (qd_slab_clip(from.x, along.x, near.min.x, near.max.x, &enter, &leave) &&
        qd_slab_clip(from.y, along.y, near.min.y, near.max.y, &enter, &leave)) {
        (void)add_mark(canvas, QD_MARK_FORM_LINE, meaning, qd_add_scaled(from, along, enter),
                       qd_add_scaled(from, along, leave), weight);
    }
}

void qd_canvas_circle(qd_canvas *canvas, qd_meaning meaning, qd_vec2 centre, double radius,
                      double weight) {
    const qd_box box = qd_box_around(centre, (qd_vec2){radius, radius});
    if (qd_box_overlaps(box, canvas->view)) {
        (void)add_mark(canvas, QD_MARK_FORM_CIRCLE, meaning, box.min, box.max, weight);
    }
}

QD_PRINTF(5, 0)
static void add_text(qd_canvas *canvas, qd_mark_form form, qd_meaning meaning, qd_box box,
                     const char *format, va_list arguments) {
    qd_frame *frame = canvas->frame;
    if (!qd_box_overlaps(box, canvas->view) ||
        frame->labels_length + QD_NAME_SIZE > QD_LABELS_SIZE) {
        return;
    }
    char *text = frame->labels + frame->labels_length;
    box = qd_canvas_clip(canvas, box);
    if (add_mark(canvas, form, meaning, box.min, box.max, 0)) {
        vsnprintf(text, QD_NAME_SIZE, format, arguments);
        frame->labels_length += (uint32_t)strlen(text) + 1;
    }
}

void qd_canvas_label(qd_canvas *canvas, qd_meaning meaning, qd_box room, const char *format, ...) {
    const qd_vec2 size = qd_box_size(room);
    if (qd_min(size.x, size.y) >= LEAST_LABEL_PIXELS * canvas->pixel) {
        va_list arguments;
        va_start(arguments, format);
        add_text(canvas, QD_MARK_FORM_LABEL, meaning, room, format, arguments);
        va_end(arguments);
    }
}

void qd_canvas_callout(qd_canvas *canvas, qd_meaning meaning, qd_box subject, const char *format,
                       ...) {
    va_list arguments;
    va_start(arguments, format);
    add_text(canvas, QD_MARK_FORM_CALLOUT, meaning, subject, format, arguments);
    va_end(arguments);
}

qd_chart *qd_canvas_chart(const qd_canvas *canvas, qd_panel panel, const char *x_name,
                          const char *y_name) {
    qd_frame *frame = canvas->frame;
    if (frame->chart_count == QD_MAX_CHARTS) {
        return NULL;
    }
    qd_chart *chart = &frame->charts[frame->chart_count++];
    qd_chart_begin(chart, x_name, y_name);
    chart->panel = panel;
    return chart;
}

qd_draw qd_canvas_draw(const qd_canvas *canvas, uint32_t kinds, void *user) {
    return (qd_draw){
        .struct_size = sizeof(qd_draw), .user = user, .kinds = kinds, .view = canvas->view};
}

qd_text qd_canvas_panel(const qd_canvas *canvas, qd_panel panel) {
    char *buffer = canvas->frame->panels[panel];
    qd_text text = {buffer, QD_PANEL_SIZE, strlen(buffer)};
    if (text.length > 0 && buffer[text.length - 1] != '\n') {
        qd_text_add(&text, "\n");
    }
    return text;
}
