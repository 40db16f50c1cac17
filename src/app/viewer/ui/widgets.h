/* Buttons, sliders and the other small things that panels are made of. */
#ifndef QD_APP_VIEWER_UI_WIDGETS_H
#define QD_APP_VIEWER_UI_WIDGETS_H

#include "app/viewer/ui/ui.h"

/* In points. */
enum {
    QD_GAP = 6,
    QD_PADDING = 12,
    QD_BUTTON_SIZE = 26,
    QD_CORNER_RADIUS = 5
};

/* From left to right it shows those that it has of a key, a label and an icon. */
typedef struct qd_button {
    qd_action action;
    int amount;
    const char *label;
    qd_icon icon;
    bool shows_key;
    bool is_on;   /* underlined as well as coloured */
    bool is_flat; /* with no ground until the mouse is over it */
} qd_button;

int qd_button_width(const qd_ui *ui, const qd_button *button);
/* Takes the width of `rect`, in the middle of its height. */
void qd_button_put(qd_ui *ui, qd_rect rect, const qd_button *button);
/* Each cuts the button's own width, and a small gap, from that side of `*row`. */
void qd_button_put_left(qd_ui *ui, qd_rect *row, const qd_button *button);
void qd_button_put_right(qd_ui *ui, qd_rect *row, const qd_button *button);

int qd_keycap_width(const qd_ui *ui, const char *key);
/* Cuts its width from the left of `*row`. */
void qd_keycap_put(qd_ui *ui, qd_rect *row, const char *key);

/* A value between buttons that do `action` by -1 and by 1. */
void qd_stepper_put(qd_ui *ui, qd_rect rect, qd_action action, const char *value);

/* `slider.rect` is the extent of the track. */
void qd_slider_put(qd_ui *ui, qd_control slider, int64_t value);
int qd_slider_x(const qd_control *slider, int64_t value);

/* An icon and what it stands for. */
typedef struct qd_legend_item {
    qd_icon icon;
    qd_colour colour;
    const char *label;
} qd_legend_item;

/* Each flows the items over as many lines as they need. */
int qd_legend_height(const qd_ui *ui, int width, const qd_legend_item *items, uint32_t count);
void qd_legend_put(qd_ui *ui, qd_rect rect, const qd_legend_item *items, uint32_t count);

/* Places things left to right, and starts a new line when one does not fit. */
typedef struct qd_flow {
    qd_rect area; /* its height is not a limit */
    int line_height, gap;
    int x, y; /* of the next thing, within the area */
} qd_flow;

qd_rect qd_flow_next(qd_flow *flow, int width);

static inline int qd_flow_height(const qd_flow *flow) {
    return flow->y + (flow->x > 0 ? flow->line_height : 0);
}

/* A raised sheet on a new layer, which takes the clicks on it. */
void qd_card_put(qd_ui *ui, qd_rect rect, qd_colour border);

/* For people: three significant digits and a unit, as in "0.412 ms". */
qd_line qd_ms_text(double ms);

#endif
