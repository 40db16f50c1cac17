#include "app/viewer/viewer.h"

#include "app/cli/terminal.h"
#include "app/os/program.h"
#include "app/viewer/answers.h"
#include "app/viewer/files.h"
#include "app/viewer/input/browser_keys.h"
#include "app/viewer/input/cursor.h"
#include "app/viewer/input/menu.h"
#include "app/viewer/input/tools.h"
#include "app/viewer/input/tree_focus.h"
#include "app/viewer/layout/layout.h"
#include "app/viewer/scene_view.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double PICTURE_FRAME_MS = 1000.0 / 60;

qd_status qd_viewer_create(const qd_host_def *def, qd_viewer **viewer, qd_error *error) {
    qd_viewer *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    const qd_status status = qd_host_start(def, &made->host, error);
    if (status != QD_OK) {
        free(made);
        return status;
    }
    made->def = def;
    made->view = def->view;
    made->text_size = 1;
    made->answers.latest = QD_PANEL_COUNT;
    *viewer = made;
    return QD_OK;
}

void qd_viewer_destroy(qd_viewer *viewer) {
    if (viewer != NULL) {
        if (viewer->wants_quit) {
            qd_viewer_announce(viewer, "Quitting.");
        }
        qd_host_stop(viewer->host);
        free(viewer);
    }
}

void qd_viewer_announce(qd_viewer *viewer, const char *text) {
    viewer->answers.has_spoken = true;
    if (viewer->announces) {
        char words[2 * QD_WINDOW_FACTS_SIZE];
        qd_text respelt = qd_text_over(words, sizeof words);
        qd_respell_keys(&respelt, text);
        qd_terminal_show(true);
        qd_cli_print(stdout, words);
        putchar('\n');
        fflush(stdout);
    }
}

void qd_viewer_say(qd_viewer *viewer, bool is_error, const char *text) {
    viewer->message = (qd_message){.is_error = is_error, .at_ms = viewer->now_ms};
    qd_text shown = qd_text_over(viewer->message.text, sizeof viewer->message.text);
    qd_respell_keys(&shown, text);
    if (is_error && !viewer->announces) {
        qd_cli_print_line(stderr, "%s", text);
    }
    qd_viewer_announce(viewer, text);
}

void qd_viewer_send(qd_viewer *viewer, const qd_player_command *command) {
    viewer->has_sent_selection = command->verb == QD_DO_SELECT ||
                                 command->verb == QD_DO_SELECT_NEXT ||
                                 command->verb == QD_DO_WATCH_SEARCH ||
                                 (viewer->has_sent_selection && command->verb != QD_DO_SELECT_NONE);
    qd_player_command sent = *command;
    sent.discards |= viewer->is_scripted;
    sent.stroke = viewer->cursor.gesture == QD_GESTURE_DRAG ? viewer->cursor.presses : 0;
    sent.view = sent.verb == QD_DO_SAVE ? qd_viewer_scene_view(viewer) : sent.view;
    if (qd_files_take_command(viewer, &sent) || qd_host_send(viewer->host, &sent)) {
        return;
    }
    if (command->verb == QD_DO_SAVE) {
        qd_files_fail(viewer, "Not saved: the physics is not answering.");
    } else {
        qd_viewer_say(viewer, false, "The physics is busy, and that was not done.");
    }
}

void qd_viewer_send_text(qd_viewer *viewer, qd_verb verb, const char *text) {
    qd_player_command command = {.verb = verb};
    snprintf(command.text, sizeof command.text, "%s", text);
    qd_viewer_send(viewer, &command);
}

void qd_viewer_describe(const qd_viewer *viewer, qd_text *text) {
    char description[QD_DESCRIPTION_SIZE];
    qd_text words = qd_text_over(description, sizeof description);
    const qd_view *view = &viewer->view;
    qd_frame_describe_from(viewer->frame, viewer->answers.latest, &words);
    qd_text_add(&words, "Window: zoom %.3g. Text at %.0f%%. Tool: %s.",
                exp2(viewer->camera.doublings), 100 * viewer->text_size,
                qd_tools[viewer->tool].name);
    if (view->has_cursor) {
        qd_text_add(&words, " Cursor at %.6g, %.6g.", view->cursor.x, view->cursor.y);
    }
    for (qd_action action = QD_ACT_NONE + 1;
         action < QD_KEYED_ACTION_COUNT && viewer->dialog == QD_DIALOG_HELP; action++) {
        qd_text_add(&words, "\nKey %s: %s.", qd_keys_of(action).text, qd_bindings[action].help);
    }
    if (viewer->dialog == QD_DIALOG_UNSAVED) {
        qd_text_add(&words, "\n%s", qd_files_question(viewer));
    }
    qd_menu_entry entry;
    for (uint32_t i = 0; qd_menu_entry_at(viewer, i, &entry); i++) {
        qd_text_add(&words, "\n%s %s: %s", i == viewer->menu.chosen ? "Chosen," : "Or", entry.name,
                    entry.summary.text);
    }
    if (viewer->failure != NULL) {
        qd_text_add(&words, "\n%s %s", viewer->failure, QD_FAILURE_ADVICE);
    }
    if (viewer->files.save_failure[0] != '\0') {
        qd_text_add(&words, "\n%s", viewer->files.save_failure);
    }
    qd_respell_keys(text, description);
}

static void print_view(const qd_viewer *viewer) {
    char description[QD_DESCRIPTION_SIZE];
    qd_text text = qd_text_over(description, sizeof description);
    qd_viewer_describe(viewer, &text);
    qd_terminal_show(true);
    qd_cli_print(stdout, description);
    fputs("\n\n", stdout);
    fflush(stdout);
}

/* The time bar says it to the eye. */
static void announce_time(qd_viewer *viewer) {
    const qd_frame *frame = viewer->frame;
    const qd_line time =
        frame->is_paused ? qd_line_of("Paused at %s.", frame->step_name) : qd_line_of("Running.");
    if (!frame->is_seeking && !(frame->is_paused && frame->is_mid_step) &&
        strcmp(time.text, viewer->time_heard.text) != 0) {
        viewer->time_heard = time;
        qd_viewer_announce(viewer, time.text);
    }
}

static void announce_lesson(qd_viewer *viewer) {
    qd_line line;
    qd_text text = qd_text_over(line.text, sizeof line.text);
    qd_lesson_describe(&viewer->frame->lesson, &text);
    if (text.length > 0) {
        qd_viewer_announce(viewer, line.text);
    }
}

/* The camera goes to an unfolded collision, and back afterwards unless the user has moved it. */
static void follow_collision(qd_viewer *viewer) {
    const qd_physics_report *report = &viewer->frame->physics;
    qd_camera *camera = &viewer->camera;
    if (report->collision_serial == viewer->collision_serial) {
        return;
    }
    if (viewer->collision_serial != 0 &&
        camera->doublings == viewer->camera_at_collision.doublings &&
        qd_length(qd_sub(camera->offset, viewer->camera_at_collision.offset)) == 0) {
        *camera = viewer->camera_before;
    }
    viewer->collision_serial = report->collision_serial;
    if (report->stage != QD_STAGE_NONE) {
        viewer->camera_before = *camera;
        qd_camera_reveal(camera, viewer->frame->bounds, viewer->viewports[0],
                         report->collision_box);
        viewer->camera_at_collision = *camera;
    }
}

static void take_frame(qd_viewer *viewer) {
    /* Asked first, so that a dead process's frame is its last. */
    const char *failure = qd_host_failure(viewer->host);
    const qd_frame *frame = viewer->frame = qd_host_frame(viewer->host);
    /* Pictures keep time by their frames, so that they are repeatable. */
    viewer->now_ms =
        viewer->def->steps_once_a_frame ? viewer->now_ms + PICTURE_FRAME_MS : qd_clock_ms();
    if (viewer->failure == NULL && failure != NULL) {
        viewer->failure = failure;
        qd_viewer_say(viewer, true, viewer->failure);
    }
    if (!qd_host_is_behind(viewer->host) || viewer->failure != NULL) {
        viewer->behind_since_ms = 0;
        viewer->message = viewer->message.is_pending ? (qd_message){0} : viewer->message;
    } else if (viewer->behind_since_ms == 0) {
        viewer->behind_since_ms = viewer->now_ms;
    }
    if (frame->scene_serial != viewer->scene_serial) {
        viewer->scene_serial = frame->scene_serial;
        viewer->collision_serial = 0;
        viewer->camera = (qd_camera){0};
        viewer->cursor.gesture = QD_GESTURE_NONE;
        viewer->view.query = QD_QUERY_NONE;
        viewer->view.tree_path.length = 0;
        viewer->view.tree_levels = 0;
        viewer->view.kind = 0;
        viewer->starts_folded = false;
        viewer->sidebar_scroll.first = 0;
        viewer->has_acted = false;
        viewer->view_serial = 0;
    }
    if (frame->view_serial != viewer->view_serial) {
        viewer->view_serial = frame->view_serial;
        qd_viewer_take_view(viewer, &frame->scene_view);
        announce_lesson(viewer);
    }
    follow_collision(viewer);
    qd_files_take_frame(viewer);
    if (frame->notice.serial != viewer->notice_serial) {
        viewer->notice_serial = frame->notice.serial;
        qd_viewer_say(viewer, frame->notice.is_error, frame->notice.text);
    }
    announce_time(viewer);
}

static void look(qd_viewer *viewer) {
    qd_cursor_update(viewer);
    const qd_lens lens = qd_viewer_lens(viewer, 0);
    viewer->view.box = qd_lens_view(&lens);
    viewer->view.pixel = 1 / lens.zoom;
    viewer->view.scale = viewer->ui.scale;
    viewer->view.shows_tiles = viewer->tool == QD_TOOL_WATCH || viewer->tool == QD_TOOL_PAINT ||
                               viewer->tool == QD_TOOL_COST;
    viewer->view.names_cursor = viewer->announces && viewer->cursor.is_keyboard;
    qd_view asked = viewer->view;
    qd_tree_look(viewer, &asked);
    /* The finished partition would hide the one that is unfolding, or a collision. */
    if (viewer->frame->physics.stage != QD_STAGE_NONE || qd_viewer_shows(viewer, QD_OVERLAY_WORK)) {
        asked.overlays &= ~(uint32_t)QD_OVERLAY_PARTITION;
    }
    qd_host_look(viewer->host, &asked);
}

void qd_viewer_update(qd_viewer *viewer, int width, int height, double scale) {
    if (viewer->frame != NULL) {
        look(viewer);
    }
    const uint32_t view_serial = viewer->view_serial;
    take_frame(viewer);
    qd_layout(viewer, width, height, scale);
    const qd_frame *frame = viewer->frame;
    /* A view that has only just been taken is in no frame yet. */
    const bool is_settled = viewer->view_serial == view_serial && viewer->behind_since_ms == 0 &&
                            !(frame->is_provisional && frame->is_paused);
    viewer->answers.has_spoken |= viewer->wants_print;
    qd_answers_update(viewer, is_settled);
    if (viewer->wants_print &&
        (is_settled || viewer->now_ms - viewer->print_asked_ms > QD_ANSWER_PATIENCE_MS)) {
        viewer->wants_print = false;
        print_view(viewer);
    }
}
