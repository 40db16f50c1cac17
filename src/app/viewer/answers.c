#include "app/viewer/answers.h"

#include "app/viewer/input/menu.h"
#include "app/words/words.h"

#include <string.h>

/* What no panel holds, a fact to a line. */
static void describe_window(const qd_viewer *viewer, char buffer[QD_WINDOW_FACTS_SIZE]) {
    qd_text text = qd_text_over(buffer, QD_WINDOW_FACTS_SIZE);
    const qd_gesture gesture = viewer->cursor.gesture;
    qd_text_add(&text, "%s\nZoom %.3g.\nThe view is centred on ", viewer->frame->caption,
                exp2(viewer->camera.doublings));
    qd_word_point(&text, qd_add(qd_box_centre(viewer->frame->bounds), viewer->camera.offset));
    qd_text_add(&text, ".\nThe settings are %s.\nThe panels are %s.\n",
                qd_viewer_has_folded_settings(viewer) ? "folded" : "unfolded",
                viewer->hides_sidebar ? "hidden" : "shown");
    qd_text_add(&text, "%s\n",
                gesture == QD_GESTURE_DRAG  ? "Dragging. G or Enter ends it."
                : gesture == QD_GESTURE_PAN ? "Dragging the view. G or Enter ends it."
                                            : "Let go.");
    qd_text_add(&text, "%s\n",
                viewer->dialog == QD_DIALOG_NONE   ? "Back to the world."
                : viewer->dialog == QD_DIALOG_HELP ? "Help is open. F2 reads it; Esc closes it."
                : viewer->dialog == QD_DIALOG_UNSAVED
                    ? ""
                    : "A menu is open. Type, or use Up and Down; Enter chooses.");
    qd_menu_entry entry;
    if (qd_menu_entry_at(viewer, viewer->menu.chosen, &entry)) {
        qd_text_add(&text, "%s: %s\n", entry.name, entry.summary.text);
    } else if (viewer->dialog != QD_DIALOG_NONE && viewer->menu.typed[0] != '\0') {
        qd_text_add(&text, "Typed: %s\n", viewer->menu.typed);
    }
}

void qd_answers_expect(qd_viewer *viewer, qd_action action) {
    qd_answers *answers = &viewer->answers;
    if (!answers->is_due) {
        answers->is_due = true;
        answers->asked_ms = viewer->now_ms;
        answers->step = viewer->frame->step;
        memcpy(answers->panels, viewer->frame->panels, sizeof answers->panels);
        describe_window(viewer, answers->window);
    }
    answers->action = action;
    answers->has_spoken = false;
}

static bool has_line(const char *lines, const char *line, size_t length) {
    for (size_t own; *lines != '\0'; lines += own + (lines[own] == '\n')) {
        own = strcspn(lines, "\n");
        if (own == length && memcmp(lines, line, length) == 0) {
            return true;
        }
    }
    return false;
}

/* `title` may be NULL. False if no line is new. */
static bool announce_new_lines(qd_viewer *viewer, const char *title, const char *before,
                               const char *after) {
    char buffer[QD_WINDOW_FACTS_SIZE];
    qd_text text = qd_text_over(buffer, sizeof buffer);
    for (size_t length; *after != '\0'; after += length + (after[length] == '\n')) {
        length = strcspn(after, "\n");
        const bool is_said =
            viewer->answers.has_spoken && strncmp(viewer->message.text, after, length) == 0;
        if (length > 0 && !is_said && !has_line(before, after, length)) {
            if (text.length > 0) {
                qd_text_add(&text, "\n");
            } else if (title != NULL) {
                qd_text_add(&text, "%s: ", title);
            }
            qd_text_add(&text, "%.*s", (int)length, after);
        }
    }
    if (text.length > 0) {
        qd_viewer_announce(viewer, buffer);
    }
    return text.length > 0;
}

static void announce_panels(qd_viewer *viewer) {
    qd_answers *answers = &viewer->answers;
    const qd_frame *frame = viewer->frame;
    bool has_new_panel = false;
    if (answers->action == QD_ACT_CURSOR || answers->action == QD_ACT_NUDGE) {
        answers->panels[QD_PANEL_CURSOR][0] = '\0';
    }
    for (qd_panel panel = 0; panel < QD_PANEL_COUNT; panel++) {
        const char *before = answers->panels[panel];
        const bool is_new = before[0] == '\0';
        /* What a step changes in a standing panel is not the action's doing. */
        if ((is_new || frame->step == answers->step || !qd_panel_is_standing(panel)) &&
            announce_new_lines(viewer, qd_panel_title(panel), before, frame->panels[panel]) &&
            panel != QD_PANEL_CURSOR && !has_new_panel &&
            (is_new || !qd_panel_is_standing(panel))) {
            answers->latest = panel;
            has_new_panel = is_new;
        }
    }
    for (qd_panel panel = 0; panel < QD_PANEL_COUNT && !answers->has_spoken; panel++) {
        if (answers->panels[panel][0] != '\0' && frame->panels[panel][0] == '\0') {
            qd_viewer_announce(viewer, qd_line_of("%s: gone.", qd_panel_title(panel)).text);
        }
    }
}

static void answer(qd_viewer *viewer) {
    qd_answers *answers = &viewer->answers;
    char window[QD_WINDOW_FACTS_SIZE];
    describe_window(viewer, window);
    (void)announce_new_lines(viewer, NULL, answers->window, window);
    announce_panels(viewer);
    if (answers->action == QD_ACT_SCROLL) {
        qd_viewer_announce(viewer,
                           qd_line_of("At row %d.", qd_viewer_scroll(viewer)->first + 1).text);
    }
    if (!answers->has_spoken) {
        qd_viewer_announce(viewer, "No change to report.");
    }
    answers->is_due = false;
}

void qd_answers_update(qd_viewer *viewer, bool is_settled) {
    qd_answers *answers = &viewer->answers;
    const qd_frame *frame = viewer->frame;
    const bool is_searching = frame->is_watching && frame->watch.closed < frame->watch.total;
    /* A search that ends by itself is a late answer. */
    if (answers->was_searching && frame->is_watching && !is_searching && !answers->is_due) {
        (void)announce_new_lines(viewer, qd_panel_title(QD_PANEL_SEARCH), "",
                                 frame->panels[QD_PANEL_SEARCH]);
    }
    answers->was_searching = is_searching;
    if (answers->is_due && viewer->exports_wanted == 0 &&
        (is_settled || viewer->now_ms - answers->asked_ms > QD_ANSWER_PATIENCE_MS)) {
        answer(viewer);
    }
}
