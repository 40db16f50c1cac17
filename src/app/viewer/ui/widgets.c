#include "app/viewer/ui/widgets.h"

#include "app/viewer/input/browser_keys.h"

/* In points. */
enum {
    ICON_SIZE = 16,
    SMALL_ICON_SIZE = 11,
    KEYCAP_HEIGHT = 18,
    KNOB_SIZE = 12
};

int qd_keycap_width(const qd_ui *ui, const char *key) {
    return qd_ui_width(ui, QD_FONT_SMALL, qd_respelt_briefly(key).text) + qd_ui_px(ui, 10);
}

void qd_keycap_put(qd_ui *ui, qd_rect *row, const char *key) {
    const int width = qd_keycap_width(ui, key);
    const qd_rect cap =
        qd_rect_centred(qd_cut_left(row, width), width, qd_ui_px(ui, KEYCAP_HEIGHT));
    qd_ui_rounded(ui, cap, 4, qd_colour_faded(QD_INK, 0.11));
    qd_ui_text(ui, cap, (qd_pen){QD_FONT_SMALL, QD_INK, QD_ALIGN_CENTRE},
               qd_respelt_briefly(key).text);
}

static const char *key_of(const qd_button *button) {
    return button->shows_key ? qd_key_for(button->action, button->amount) : NULL;
}

static int left_padding(const qd_ui *ui, const qd_button *button) {
    return qd_ui_px(ui, key_of(button) != NULL ? 4 : 8);
}

int qd_button_width(const qd_ui *ui, const qd_button *button) {
    const char *key = key_of(button);
    if (button->label == NULL) {
        return qd_ui_px(ui, QD_BUTTON_SIZE);
    }
    return left_padding(ui, button) +
           (key != NULL ? qd_keycap_width(ui, key) + qd_ui_px(ui, QD_GAP) : 0) +
           qd_ui_width(ui, QD_FONT_SMALL, button->label) +
           (button->icon != QD_ICON_NONE ? qd_ui_px(ui, ICON_SIZE + 2) : 0) + qd_ui_px(ui, 8);
}

static void put_face(qd_ui *ui, qd_rect rect, const qd_button *button, qd_colour ink) {
    const char *key = key_of(button);
    if (button->label == NULL && key != NULL) {
        qd_ui_text(ui, rect, (qd_pen){QD_FONT_SMALL, ink, QD_ALIGN_CENTRE}, key);
    } else if (button->label == NULL) {
        qd_ui_icon(ui, rect, button->icon, ICON_SIZE, ink);
    } else {
        qd_cut_left(&rect, left_padding(ui, button));
        qd_cut_right(&rect, qd_ui_px(ui, button->icon != QD_ICON_NONE ? 4 : 8));
        if (key != NULL) {
            qd_keycap_put(ui, &rect, key);
            qd_cut_left(&rect, qd_ui_px(ui, QD_GAP));
        }
        if (button->icon != QD_ICON_NONE) {
            qd_ui_icon(ui, qd_cut_right(&rect, qd_ui_px(ui, ICON_SIZE + 2)), button->icon,
                       ICON_SIZE - 2, QD_INK_SOFT);
        }
        qd_ui_text(ui, rect, (qd_pen){QD_FONT_SMALL, ink, QD_ALIGN_LEFT}, button->label);
    }
}

void qd_button_put(qd_ui *ui, qd_rect rect, const qd_button *button) {
    if (ui->hides_buttons) {
        return;
    }
    rect = qd_rect_centred(rect, rect.w, qd_min_i32(rect.h, qd_ui_px(ui, QD_BUTTON_SIZE)));
    const bool is_hovered =
        qd_ui_control(ui, (qd_control){rect, button->action, .amount = button->amount});
    if (button->is_on || is_hovered || !button->is_flat) {
        qd_ui_rounded(ui, rect, QD_CORNER_RADIUS,
                      button->is_on ? QD_CHOSEN
                      : is_hovered  ? QD_HOVER
                                    : QD_CONTROL);
    }
    if (button->is_on) {
        qd_rect foot = qd_rect_inset(rect, qd_ui_px(ui, QD_CORNER_RADIUS), 0);
        qd_ui_rounded(ui, qd_cut_bottom(&foot, qd_ui_px(ui, 2)), 1, QD_SKY);
    }
    put_face(ui, rect, button,
             button->is_on || is_hovered || !button->is_flat ? QD_INK : QD_INK_SOFT);
}

void qd_button_put_left(qd_ui *ui, qd_rect *row, const qd_button *button) {
    qd_button_put(ui, qd_cut_left(row, qd_button_width(ui, button)), button);
    qd_cut_left(row, qd_ui_px(ui, 3));
}

void qd_button_put_right(qd_ui *ui, qd_rect *row, const qd_button *button) {
    qd_button_put(ui, qd_cut_right(row, qd_button_width(ui, button)), button);
    qd_cut_right(row, qd_ui_px(ui, 3));
}

void qd_stepper_put(qd_ui *ui, qd_rect rect, qd_action action, const char *value) {
    rect = qd_rect_centred(rect, rect.w, qd_min_i32(rect.h, qd_ui_px(ui, QD_BUTTON_SIZE)));
    qd_ui_rounded(ui, rect, QD_CORNER_RADIUS, QD_CONTROL);
    qd_button_put(ui, qd_cut_left(&rect, rect.h),
                  &(qd_button){action, -1, .icon = QD_ICON_MINUS, .is_flat = true});
    qd_button_put(ui, qd_cut_right(&rect, rect.h),
                  &(qd_button){action, 1, .icon = QD_ICON_PLUS, .is_flat = true});
    qd_ui_text(ui, rect, (qd_pen){QD_FONT_SMALL, QD_INK, QD_ALIGN_CENTRE}, value);
}

int qd_slider_x(const qd_control *slider, int64_t value) {
    const double share =
        slider->span > 0 ? (double)(value - slider->amount) / (double)slider->span : 1;
    return slider->rect.x + (int)(qd_clamp(share, 0, 1) * slider->rect.w);
}

void qd_slider_put(qd_ui *ui, qd_control slider, int64_t value) {
    const bool is_hovered = qd_ui_control(ui, slider);
    const int x = qd_slider_x(&slider, value);
    qd_rect track = qd_rect_centred(slider.rect, slider.rect.w, qd_ui_px(ui, 4));
    qd_ui_rounded(ui, track, 2, QD_HOVER);
    track.w = x - track.x;
    qd_ui_rounded(ui, track, 2, QD_BLUE);
    const int knob = qd_ui_px(ui, KNOB_SIZE);
    qd_ui_rounded(ui, qd_rect_centred((qd_rect){x, track.y, 0, track.h}, knob, knob), KNOB_SIZE,
                  is_hovered ? QD_INK : QD_SKY);
}

qd_rect qd_flow_next(qd_flow *flow, int width) {
    width = qd_min_i32(width, flow->area.w);
    if (flow->x > 0 && flow->x + width > flow->area.w) {
        flow->x = 0;
        flow->y += flow->line_height;
    }
    const qd_rect place = {flow->area.x + flow->x, flow->area.y + flow->y, width,
                           flow->line_height};
    flow->x += width + flow->gap;
    return place;
}

static qd_flow legend_flow(const qd_ui *ui, qd_rect rect) {
    return (qd_flow){rect, ui->fonts[QD_FONT_SMALL].line + qd_ui_px(ui, 1),
                     .gap = qd_ui_px(ui, QD_PADDING)};
}

static int legend_item_width(const qd_ui *ui, const qd_legend_item *item) {
    return qd_ui_px(ui, ICON_SIZE) + qd_ui_width(ui, QD_FONT_SMALL, item->label);
}

int qd_legend_height(const qd_ui *ui, int width, const qd_legend_item *items, uint32_t count) {
    qd_flow flow = legend_flow(ui, (qd_rect){.w = width});
    for (uint32_t i = 0; i < count; i++) {
        qd_flow_next(&flow, legend_item_width(ui, &items[i]));
    }
    return qd_flow_height(&flow);
}

void qd_legend_put(qd_ui *ui, qd_rect rect, const qd_legend_item *items, uint32_t count) {
    qd_flow flow = legend_flow(ui, rect);
    for (uint32_t i = 0; i < count; i++) {
        qd_rect place = qd_flow_next(&flow, qd_min_i32(rect.w, legend_item_width(ui, &items[i])));
        qd_ui_icon(ui, qd_cut_left(&place, qd_ui_px(ui, SMALL_ICON_SIZE)), items[i].icon,
                   SMALL_ICON_SIZE, items[i].colour);
        qd_ui_text(ui, place, (qd_pen){QD_FONT_SMALL, QD_INK_FAINT, QD_ALIGN_RIGHT},
                   items[i].label);
    }
}

void qd_card_put(qd_ui *ui, qd_rect rect, qd_colour border) {
    const int width = qd_ui_px(ui, 1);
    ui->layer++;
    qd_ui_control(ui, (qd_control){.rect = rect});
    qd_ui_rounded(ui, rect, 9, border);
    qd_ui_rounded(ui, qd_rect_inset(rect, width, width), 8, QD_PANEL);
}

qd_line qd_ms_text(double ms) {
    return qd_line_of("%.*f ms", ms < 1 ? 3 : ms < 10 ? 2 : ms < 100 ? 1 : 0, ms);
}
