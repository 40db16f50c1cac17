#include "app/viewer/ui/ui.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "app/viewer/draw/utf8.h"

static const double FONT_POINTS[QD_FONT_COUNT] = {12, 13, 16, 10};
static const double ADVANCE_EMS = 0.6; /* of the embedded font */
static const double LINE_EMS = 1.4;
static const char ELLIPSIS[] = "…";

void qd_ui_begin(qd_ui *ui, double scale, qd_vec2 mouse) {
    ui->scale = scale;
    ui->mouse = mouse;
    ui->layer = 0;
    ui->is_full = false;
    ui->drawing_count = ui->control_count = ui->text_length = 0;
    for (qd_font font = 0; font < QD_FONT_COUNT; font++) {
        const int size = qd_max_i32(2, qd_ui_px(ui, FONT_POINTS[font]));
        ui->fonts[font] =
            (qd_font_metrics){size, (int)lround(size * ADVANCE_EMS), (int)lround(size * LINE_EMS)};
    }
}

static int within(int length, int limit) {
    return qd_max_i32(0, qd_min_i32(length, limit));
}

qd_rect qd_cut_left(qd_rect *rect, int width) {
    const qd_rect strip = {rect->x, rect->y, within(width, rect->w), rect->h};
    rect->x += strip.w;
    rect->w -= strip.w;
    return strip;
}

qd_rect qd_cut_right(qd_rect *rect, int width) {
    width = within(width, rect->w);
    rect->w -= width;
    return (qd_rect){rect->x + rect->w, rect->y, width, rect->h};
}

qd_rect qd_cut_top(qd_rect *rect, int height) {
    const qd_rect strip = {rect->x, rect->y, rect->w, within(height, rect->h)};
    rect->y += strip.h;
    rect->h -= strip.h;
    return strip;
}

qd_rect qd_cut_bottom(qd_rect *rect, int height) {
    height = within(height, rect->h);
    rect->h -= height;
    return (qd_rect){rect->x, rect->y + rect->h, rect->w, height};
}

qd_rect qd_rect_centred(qd_rect outer, int width, int height) {
    return (qd_rect){outer.x + (outer.w - width) / 2, outer.y + (outer.h - height) / 2, width,
                     height};
}

static void add(qd_ui *ui, qd_drawing drawing) {
    if (ui->drawing_count == QD_MAX_DRAWINGS) {
        ui->is_full = true;
        return;
    }
    drawing.layer = ui->layer;
    ui->drawings[ui->drawing_count++] = drawing;
}

void qd_ui_fill(qd_ui *ui, qd_rect rect, qd_colour colour) {
    qd_ui_rounded(ui, rect, 0, colour);
}

void qd_ui_rounded(qd_ui *ui, qd_rect rect, double radius_points, qd_colour colour) {
    if (rect.w > 0 && rect.h > 0) {
        add(ui, (qd_drawing){QD_DRAW_FILL, rect, colour, .radius = qd_ui_px(ui, radius_points)});
    }
}

void qd_ui_line(qd_ui *ui, qd_vec2 from, qd_vec2 to, qd_colour colour) {
    const qd_rect rect = {(int)from.x, (int)from.y, (int)to.x - (int)from.x,
                          (int)to.y - (int)from.y};
    add(ui, (qd_drawing){QD_DRAW_LINE, rect, .colour = colour});
}

void qd_ui_icon(qd_ui *ui, qd_rect rect, qd_icon icon, double size_points, qd_colour colour) {
    const int size = qd_ui_px(ui, size_points);
    add(ui, (qd_drawing){QD_DRAW_ICON, qd_rect_centred(rect, size, size), colour, .icon = icon});
}

int qd_ui_width(const qd_ui *ui, qd_font font, const char *text) {
    return qd_utf8_length(text) * ui->fonts[font].advance;
}

void qd_ui_text(qd_ui *ui, qd_rect rect, qd_pen pen, const char *text) {
    const qd_font_metrics *metrics = &ui->fonts[pen.font];
    const int room = qd_max_i32(1, rect.w / metrics->advance);
    const bool is_shortened = *qd_utf8_skip(text, room) != '\0';
    const size_t bytes = (size_t)(qd_utf8_skip(text, is_shortened ? room - 1 : room) - text);
    if (ui->text_length + bytes + sizeof ELLIPSIS > QD_UI_TEXT_SIZE) {
        ui->is_full = true;
        return;
    }
    char *copy = ui->text + ui->text_length;
    ui->text_length +=
        1 + (uint32_t)sprintf(copy, "%.*s%s", (int)bytes, text, is_shortened ? ELLIPSIS : "");
    qd_rect place = qd_rect_centred(rect, qd_ui_width(ui, pen.font, copy), metrics->line);
    if (pen.align != QD_ALIGN_CENTRE) {
        place.x = rect.x + (pen.align == QD_ALIGN_RIGHT ? rect.w - place.w : 0);
    }
    if (place.w > 0) {
        add(ui, (qd_drawing){QD_DRAW_TEXT, place, pen.colour, .font = pen.font, .text = copy,
                             .is_shortened = is_shortened});
    }
}

qd_line qd_line_of(const char *format, ...) {
    qd_line line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.text, sizeof line.text, format, arguments);
    va_end(arguments);
    return line;
}

bool qd_ui_wrap(const qd_ui *ui, qd_font font, int width, const char **text, qd_line *line) {
    enum {
        MOST_CHARACTERS = QD_LINE_SIZE / 4 - 1
    };
    const char *start = *text;
    const int room = qd_max_i32(1, qd_min_i32(width / ui->fonts[font].advance, MOST_CHARACTERS));
    const char *end = start + strcspn(start, "\n");
    const char *limit = qd_utf8_skip(start, room);
    if (limit < end) {
        for (end = limit; end > start && *end != ' ';) {
            end--;
        }
        end = end > start ? end : limit;
    }
    *line = qd_line_of("%.*s", (int)(end - start), start);
    *text = end + (*end == ' ' || *end == '\n');
    return *start != '\0';
}

int qd_ui_wrapped_height(const qd_ui *ui, qd_font font, int width, const char *text) {
    int height = 0;
    for (qd_line line; qd_ui_wrap(ui, font, width, &text, &line);) {
        height += ui->fonts[font].line;
    }
    return height;
}

void qd_ui_paragraph(qd_ui *ui, qd_rect rect, qd_pen pen, const char *text) {
    const int height = ui->fonts[pen.font].line;
    for (qd_line line; rect.h >= 2 * height && qd_ui_wrap(ui, pen.font, rect.w, &text, &line);) {
        qd_ui_text(ui, qd_cut_top(&rect, height), pen, line.text);
    }
    if (rect.h >= height) {
        qd_ui_text(ui, qd_cut_top(&rect, height), pen, text);
    }
}

bool qd_ui_control(qd_ui *ui, qd_control control) {
    if (ui->control_count == QD_MAX_CONTROLS) {
        ui->is_full = true;
        return false;
    }
    control.layer = ui->layer;
    ui->controls[ui->control_count++] = control;
    return qd_rect_holds(control.rect, ui->mouse);
}

const qd_control *qd_ui_control_at(const qd_ui *ui, qd_vec2 point) {
    for (uint32_t i = ui->control_count; i-- > 0;) {
        if (qd_rect_holds(ui->controls[i].rect, point)) {
            return &ui->controls[i];
        }
    }
    return NULL;
}

int64_t qd_control_amount_at(const qd_control *control, qd_vec2 point) {
    const qd_rect rect = control->rect;
    const double share = rect.w > rect.h ? (point.x - rect.x) / (rect.w - 1)
                                         : (point.y - rect.y) / qd_max(1, rect.h - 1);
    return control->amount + llround(qd_clamp(share, 0, 1) * (double)control->span);
}
