/* The panels, as a list of things to draw and a list of places to click. Both are made afresh for
 * each frame, with no window and no font: the text is monospaced, so its size is arithmetic.
 * Rectangles are in pixels; lengths in the layout's source are in points, which qd_ui_px scales. */
#ifndef QD_APP_VIEWER_UI_UI_H
#define QD_APP_VIEWER_UI_UI_H

#include "app/viewer/draw/icons.h"
#include "app/viewer/draw/theme.h"
#include "app/viewer/input/keys.h"

typedef enum qd_font {
    QD_FONT_SMALL,
    QD_FONT_BODY,
    QD_FONT_TITLE,
    QD_FONT_TINY,
    QD_FONT_COUNT
} qd_font;

typedef struct qd_font_metrics {
    int size, advance, line;
} qd_font_metrics;

typedef enum qd_drawing_kind {
    QD_DRAW_FILL,
    QD_DRAW_LINE,
    QD_DRAW_ICON,
    QD_DRAW_TEXT
} qd_drawing_kind;

typedef struct qd_drawing {
    qd_drawing_kind kind;
    qd_rect rect; /* a line runs from (x, y) by (w, h) */
    qd_colour colour;
    int layer;
    int radius; /* of a fill's corners */
    qd_icon icon;
    qd_font font;
    const char *text;
    bool is_shortened; /* it did not fit, and ends in an ellipsis */
} qd_drawing;

typedef struct qd_control {
    qd_rect rect;
    qd_action action; /* QD_ACT_NONE only keeps clicks from what is beneath */
    int64_t amount;
    int64_t span; /* a slider's amount rises by this along its longer side; 0 for a button */
    int layer;
} qd_control;

enum {
    QD_MAX_DRAWINGS = 12288,
    QD_MAX_CONTROLS = 256,
    QD_UI_TEXT_SIZE = 1 << 16
};

typedef struct qd_ui {
    double scale; /* pixels to a point */
    qd_font_metrics fonts[QD_FONT_COUNT];
    qd_vec2 mouse;
    int layer; /* each covers those below it */
    bool hides_buttons;
    bool is_full; /* something was left out for want of room in these lists */
    uint32_t drawing_count, control_count, text_length;
    qd_drawing drawings[QD_MAX_DRAWINGS];
    qd_control controls[QD_MAX_CONTROLS];
    char text[QD_UI_TEXT_SIZE];
} qd_ui;

/* Empties the lists. */
void qd_ui_begin(qd_ui *ui, double scale, qd_vec2 mouse);

static inline int qd_ui_px(const qd_ui *ui, double points) {
    return (int)lround(points * ui->scale);
}

/* Each takes a strip off one side of `*rect`, or as much as is left, and returns it. */
qd_rect qd_cut_left(qd_rect *rect, int width);
qd_rect qd_cut_right(qd_rect *rect, int width);
qd_rect qd_cut_top(qd_rect *rect, int height);
qd_rect qd_cut_bottom(qd_rect *rect, int height);
qd_rect qd_rect_centred(qd_rect outer, int width, int height);

void qd_ui_fill(qd_ui *ui, qd_rect rect, qd_colour colour);
void qd_ui_rounded(qd_ui *ui, qd_rect rect, double radius_points, qd_colour colour);
void qd_ui_line(qd_ui *ui, qd_vec2 from, qd_vec2 to, qd_colour colour);
/* In the middle of `rect`. */
void qd_ui_icon(qd_ui *ui, qd_rect rect, qd_icon icon, double size_points, qd_colour colour);

typedef enum qd_align {
    QD_ALIGN_LEFT,
    QD_ALIGN_CENTRE,
    QD_ALIGN_RIGHT
} qd_align;

typedef struct qd_pen {
    qd_font font;
    qd_colour colour;
    qd_align align;
} qd_pen;

int qd_ui_width(const qd_ui *ui, qd_font font, const char *text);
/* One line, centred on the height of `rect`. The text is copied. */
void qd_ui_text(qd_ui *ui, qd_rect rect, qd_pen pen, const char *text);

enum {
    QD_LINE_SIZE = 1024
};

typedef struct qd_line {
    char text[QD_LINE_SIZE];
} qd_line;

qd_line qd_line_of(const char *format, ...) QD_PRINTF(1, 2);

/* Takes from `*text` what fits in `width`, up to a newline, breaking between words where it can.
 * False when nothing is left. */
bool qd_ui_wrap(const qd_ui *ui, qd_font font, int width, const char **text, qd_line *line);
int qd_ui_wrapped_height(const qd_ui *ui, qd_font font, int width, const char *text);
/* From the top of `rect`. If there are too many lines, the last ends in an ellipsis. */
void qd_ui_paragraph(qd_ui *ui, qd_rect rect, qd_pen pen, const char *text);

/* Returns whether the mouse is over it. */
bool qd_ui_control(qd_ui *ui, qd_control control);
/* The topmost, or NULL. */
const qd_control *qd_ui_control_at(const qd_ui *ui, qd_vec2 point);
int64_t qd_control_amount_at(const qd_control *control, qd_vec2 point);

#endif
