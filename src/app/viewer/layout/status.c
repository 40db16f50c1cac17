/* The status bar: what just happened or what to press, and the two rates; and notes that float. */
#include "app/viewer/files.h"
#include "app/viewer/input/tools.h"
#include "app/viewer/layout/layout.h"
#include "base/os/system.h"

#include <string.h>

static const double MESSAGE_MS = 4000;
static const double ERROR_MS = 20000;
static const double REST_MS = 350;
static const double PATIENCE_MS = 250; /* before saying that the physics is busy */

enum {
    TOAST_WIDTH = 620
};

/* No frame comes while a step drags on, so the rate that the last one gave must sink. */
static double step_rate(const qd_viewer *viewer) {
    const double waited_ms = viewer->now_ms - viewer->frame->stepped_at_ms;
    const double rate = viewer->frame->steps_per_second;
    return waited_ms > PATIENCE_MS ? qd_min(rate, 1000 / waited_ms) : rate;
}

static void put_rates(qd_viewer *viewer, qd_rect *row) {
    static const char *const places[] = {[QD_HOST_THREAD] = "",
                                         [QD_HOST_INLINE] = QD_OFFERS_THREADS ? " inline" : "",
                                         [QD_HOST_PROCESS] = " in a process"};
    qd_ui *ui = &viewer->ui;
    const double steps = step_rate(viewer);
    const bool is_busy =
        viewer->behind_since_ms > 0 && viewer->now_ms - viewer->behind_since_ms > PATIENCE_MS;
    qd_line rates = qd_line_of("%s%.0f frames/s · %.*f steps/s%s", is_busy ? "busy · " : "",
                               viewer->frames_per_second, steps > 0 && steps < 10, steps,
                               places[viewer->def->mode]);
    if (viewer->failure != NULL) {
        rates = qd_line_of("%.0f frames/s · physics stopped", viewer->frames_per_second);
    } else if (viewer->def->steps_once_a_frame) {
        rates = qd_line_of("one step a frame");
    }
    qd_ui_text(ui, qd_cut_right(row, qd_ui_width(ui, QD_FONT_SMALL, rates.text)),
               (qd_pen){QD_FONT_SMALL, QD_INK_FAINT, QD_ALIGN_LEFT}, rates.text);
    qd_cut_right(row, qd_ui_px(ui, QD_PADDING));
}

/* Left out if it does not fit. `key` may be NULL. */
static void put_hint(qd_ui *ui, qd_rect *row, const char *key, const char *text) {
    const int gap = qd_ui_px(ui, QD_GAP);
    const int width = qd_ui_width(ui, QD_FONT_SMALL, text);
    if (width + (key != NULL ? qd_keycap_width(ui, key) + gap : 0) > row->w) {
        return;
    }
    if (key != NULL) {
        qd_keycap_put(ui, row, key);
        qd_cut_left(row, gap);
    }
    qd_ui_text(ui, qd_cut_left(row, width), (qd_pen){QD_FONT_SMALL, QD_INK_SOFT, QD_ALIGN_LEFT},
               text);
    qd_cut_left(row, 3 * gap);
}

static void put_hints(qd_viewer *viewer, qd_rect row) {
    qd_ui *ui = &viewer->ui;
    if (viewer->cursor.is_keyboard) {
        const bool is_held = viewer->cursor.gesture != QD_GESTURE_NONE;
        put_hint(ui, &row, qd_key_for(QD_ACT_CLICK, 0), is_held ? "finish or throw" : "click");
        put_hint(ui, &row, qd_key_for(QD_ACT_HOLD, 0), is_held ? "let go" : "begin a drag");
    } else if (viewer->tool == QD_TOOL_MOVE) {
        put_hint(ui, &row, qd_key_for(QD_ACT_PAUSE, 0), viewer->frame->is_paused ? "run" : "pause");
        put_hint(ui, &row, qd_key_for(QD_ACT_BROAD, 1), "broad phase");
        put_hint(ui, &row, qd_key_for(QD_ACT_SCENE, 1), "next scene");
    }
    put_hint(ui, &row, NULL, qd_tools[viewer->tool].hint);
}

/* At the foot of what is left of the viewport. */
static void put_toast(qd_ui *ui, qd_rect *viewport, bool is_error, const char *text) {
    const int padding = qd_ui_px(ui, QD_PADDING);
    const int icon = is_error ? qd_ui_px(ui, 28) : 0;
    const int frame = icon + 2 * padding;
    const int width = qd_min_i32(qd_min_i32(viewport->w, qd_ui_px(ui, TOAST_WIDTH)),
                                 qd_ui_width(ui, QD_FONT_SMALL, text) + frame);
    const qd_rect strip = qd_cut_bottom(
        viewport, qd_ui_wrapped_height(ui, QD_FONT_SMALL, width - frame, text) + 2 * padding);
    qd_cut_bottom(viewport, qd_ui_px(ui, QD_GAP));
    qd_rect card = qd_rect_centred(strip, width, strip.h);
    qd_card_put(ui, card, is_error ? QD_VERMILION : QD_WALL_EDGE);
    card = qd_rect_inset(card, padding, padding);
    if (is_error) {
        qd_rect sign = qd_cut_left(&card, icon);
        sign.w = sign.h = ui->fonts[QD_FONT_SMALL].line;
        qd_ui_icon(ui, sign, QD_ICON_WARNING, 16, QD_VERMILION);
    }
    qd_ui_paragraph(ui, card, (qd_pen){QD_FONT_SMALL, QD_INK, QD_ALIGN_LEFT}, text);
}

/* Says what the button under a resting mouse does, and its keys. */
static void put_tooltip(qd_viewer *viewer) {
    qd_ui *ui = &viewer->ui;
    const qd_control *button = qd_ui_control_at(ui, ui->mouse);
    if (button == NULL || button->action == QD_ACT_NONE ||
        button->action >= QD_KEYED_ACTION_COUNT ||
        viewer->now_ms - viewer->cursor.moved_at_ms < REST_MS ||
        viewer->message.at_ms > viewer->cursor.moved_at_ms) {
        return;
    }
    const qd_keys_text keys = qd_keys_of(button->action);
    const char *help = qd_bindings[button->action].help;
    const int gap = qd_ui_px(ui, QD_GAP);
    qd_rect tip = {button->rect.x, button->rect.y + button->rect.h + gap,
                   qd_keycap_width(ui, keys.text) + qd_ui_width(ui, QD_FONT_SMALL, help) + 4 * gap,
                   qd_ui_px(ui, QD_BUTTON_SIZE + 4)};
    tip.x = qd_min_i32(tip.x, viewer->window.w - tip.w - gap);
    tip.y = tip.y > viewer->window.h / 2 ? button->rect.y - tip.h - gap : tip.y;
    if (button->rect.x < viewer->backdrop.x &&
        qd_rect_holds(viewer->backdrop, (qd_vec2){viewer->backdrop.x, button->rect.y})) {
        /* Beside the tools, so as not to cover the next. */
        tip.x = viewer->backdrop.x + gap;
        tip.y = qd_rect_centred(button->rect, tip.w, tip.h).y;
    }
    ui->layer++;
    qd_ui_rounded(ui, tip, QD_CORNER_RADIUS, QD_HOVER);
    tip = qd_rect_inset(tip, gap, 0);
    put_hint(ui, &tip, keys.text, help);
}

static bool has_fresh_message(const qd_viewer *viewer) {
    const qd_message *message = &viewer->message;
    return message->text[0] != '\0' &&
           viewer->now_ms - message->at_ms < (message->is_error ? ERROR_MS : MESSAGE_MS);
}

/* A collision's stage is in the sidebar too, and a toast of it would cover the bodies. */
static bool is_message_aside(const qd_viewer *viewer) {
    const char *panel = viewer->frame->panels[QD_PANEL_COLLISION];
    return !viewer->hides_sidebar && viewer->frame->physics.stage != QD_STAGE_NONE &&
           strncmp(viewer->message.text, panel, strcspn(panel, "\n")) == 0;
}

static void put_toasts(qd_viewer *viewer, qd_rect viewport, bool shows_message) {
    qd_ui *ui = &viewer->ui;
    const qd_message *message = &viewer->message;
    const char *unsaved = viewer->files.save_failure;
    viewport = qd_rect_inset(viewport, qd_ui_px(ui, QD_PADDING), qd_ui_px(ui, QD_PADDING));
    if (viewer->failure != NULL) {
        put_toast(ui, &viewport, true,
                  qd_line_of("%s %s", viewer->failure, QD_FAILURE_ADVICE).text);
    }
    if (unsaved[0] != '\0') {
        put_toast(ui, &viewport, true, unsaved);
    }
    if (shows_message && strcmp(message->text, unsaved) != 0 &&
        (viewer->failure == NULL || strcmp(message->text, viewer->failure) != 0)) {
        put_toast(ui, &viewport, message->is_error, message->text);
    }
}

void qd_layout_status_bar(qd_viewer *viewer, qd_rect bar, qd_rect viewport) {
    qd_ui *ui = &viewer->ui;
    const qd_message *message = &viewer->message;
    qd_ui_fill(ui, bar, QD_WELL);
    bar = qd_rect_inset(bar, qd_ui_px(ui, QD_PADDING), 0);
    put_rates(viewer, &bar);

    const bool is_fresh = has_fresh_message(viewer);
    const bool is_short =
        !message->is_error && qd_ui_width(ui, QD_FONT_SMALL, message->text) <= bar.w;
    if (is_fresh && is_short) {
        qd_ui_text(ui, bar, (qd_pen){QD_FONT_SMALL, QD_INK, QD_ALIGN_LEFT}, message->text);
    } else {
        put_hints(viewer, bar);
    }
    put_toasts(viewer, viewport, is_fresh && !is_short && !is_message_aside(viewer));
    put_tooltip(viewer);
}

void qd_layout_bare_notes(qd_viewer *viewer) {
    qd_ui *ui = &viewer->ui;
    qd_rect row = qd_rect_inset(viewer->window, qd_ui_px(ui, QD_GAP), qd_ui_px(ui, QD_GAP));
    row.h = qd_ui_px(ui, QD_BUTTON_SIZE);
    ui->layer++;
    if (viewer->animation != NULL) {
        qd_button_put_left(ui, &row,
                           &(qd_button){QD_ACT_RECORD, .label = "End the GIF", .shows_key = true});
    }
    if (ui->mouse.x >= 0 && viewer->now_ms - viewer->cursor.moved_at_ms < MESSAGE_MS) {
        qd_button_put_right(ui, &row,
                            &(qd_button){QD_ACT_BARE, .label = "Controls", .shows_key = true});
    }
    put_toasts(viewer, viewer->window, has_fresh_message(viewer));
}
