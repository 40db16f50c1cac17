#include "app/viewer/files.h"

#include "app/playback/player.h"
#include "app/viewer/input/cursor.h"
#include "base/os/file.h"

#include <stdio.h>
#include <string.h>

static void keep_failure(qd_viewer *viewer, const char *text) {
    snprintf(viewer->files.save_failure, sizeof viewer->files.save_failure, "%s", text);
}

void qd_files_fail(qd_viewer *viewer, const char *text) {
    keep_failure(viewer, text);
    qd_viewer_say(viewer, true, text);
}

/* The number never goes back, since the physics may not yet have written the last file. */
qd_line qd_files_unused_name(qd_viewer *viewer, const char *extension) {
    const char *scene = viewer->frame->scene;
    const char *dot = strrchr(scene, '.');
    const int length = (int)(dot != NULL ? (size_t)(dot - scene) : strlen(scene));
    qd_line name;
    do {
        name = qd_line_of("%.*s-%u.%s", length, scene, ++viewer->files_saved, extension);
    } while (qd_file_exists(name.text));
    return name;
}

void qd_save_scene(qd_viewer *viewer) {
    qd_viewer_send_text(
        viewer, QD_DO_SAVE,
        qd_files_unused_name(viewer, viewer->frame->is_box_list ? "csv" : "json").text);
}

const char *qd_files_question(const qd_viewer *viewer) {
    const qd_verb verb = viewer->files.leaving.verb;
    return verb == QD_DO_QUIT                                   ? "Save before quitting?"
           : verb == QD_DO_RESTART || verb == QD_DO_LESSON_STEP ? "Save before restarting?"
                                                                : "Save before opening another?";
}

static void ask(qd_viewer *viewer) {
    qd_cursor_let_go(viewer);
    viewer->files.is_quitting = false;
    viewer->dialog = QD_DIALOG_UNSAVED;
    viewer->dialog_scroll.first = 0;
    viewer->menu.chosen = QD_ANSWER_SAVE;
    viewer->menu.typed[0] = '\0';
    qd_viewer_announce(
        viewer,
        qd_line_of("%s S saves, D discards and Esc cancels.", qd_files_question(viewer)).text);
}

void qd_files_answer(qd_viewer *viewer, qd_answer answer) {
    qd_player_command command = viewer->files.leaving;
    command.discards = answer == QD_ANSWER_DISCARD;
    viewer->dialog = QD_DIALOG_NONE;
    if (answer == QD_ANSWER_SAVE) {
        qd_save_scene(viewer); /* should that fail, the command is refused again */
    }
    if (answer != QD_ANSWER_CANCEL) {
        qd_viewer_send(viewer, &command);
    }
}

static void rescue(qd_viewer *viewer, const char *path) {
    qd_error error;
    const char *step_name = NULL;
    if (qd_host_save_last(viewer->host, path, &step_name, &error) != QD_OK) {
        qd_files_fail(viewer, qd_line_of("Not saved: %s", error.message).text);
        return;
    }
    viewer->files.is_rescued = true;
    keep_failure(viewer, "");
    qd_viewer_say(viewer, false, qd_line_of("Saved %s, as it was at %s.", path, step_name).text);
}

/* Replaces a dead host with one that has the input that the command leads to. */
static qd_status revive(qd_viewer *viewer, const qd_player_command *command, qd_error *error) {
    qd_files *files = &viewer->files;
    qd_host_def def = *viewer->def;
    const bool is_other = files->has_left_first_input || viewer->frame->scene_serial > 0 ||
                          command->verb == QD_DO_OPEN;
    def.input = command->verb == QD_DO_OPEN ? command->text : viewer->frame->input;
    def.drops_options = is_other;
    def.link = NULL;
    def.view = viewer->view;
    def.takes_overlays = false;
    def.starts_paused = viewer->frame->is_paused;
    qd_host *host = NULL;
    QD_TRY(qd_host_start(&def, &host, error));
    qd_host_stop(viewer->host);
    viewer->host = host;
    viewer->frame = qd_host_frame(host);
    viewer->failure = NULL;
    viewer->notice_serial = files->save_serial = files->refusals = 0;
    viewer->scene_serial = command->verb == QD_DO_OPEN ? UINT32_MAX : 0;
    files->has_left_first_input = is_other;
    files->is_rescued = false;
    if (command->verb == QD_DO_NEXT_SCENE) {
        (void)qd_host_send(host, command);
    }
    qd_viewer_say(viewer, false, "The physics has started again.");
    return QD_OK;
}

static bool leave(qd_viewer *viewer, const qd_player_command *command) {
    qd_files *files = &viewer->files;
    const bool is_dead = viewer->failure != NULL;
    const bool is_quit = command->verb == QD_DO_QUIT;
    /* A plugin can hold the physics for ever, so a second try does not wait for it. */
    const bool is_unanswered = is_quit && files->is_quitting;
    const bool may_lose =
        !command->discards &&
        (is_dead ? viewer->frame->has_unsaved_work && !files->is_rescued : files->has_sent_work);
    const bool is_open = command->verb == QD_DO_OPEN;
    const bool reads_input = is_open || (is_dead && !is_quit);
    qd_error error;
    files->leaving = *command;
    if (reads_input && strcmp(is_open ? command->text : viewer->frame->input, "-") == 0) {
        qd_viewer_say(viewer, true, "standard input can be read only at the start");
    } else if (may_lose && (is_dead || is_unanswered)) {
        ask(viewer);
    } else if (is_quit && !may_lose) {
        viewer->wants_quit = true;
    } else if (!is_dead) {
        files->is_quitting = is_quit;
        return false;
    } else if (revive(viewer, command, &error) != QD_OK) {
        qd_viewer_say(viewer, true, error.message);
    }
    return true;
}

bool qd_files_take_command(qd_viewer *viewer, const qd_player_command *command) {
    viewer->files.has_sent_work |= command->verb == QD_DO_SAVE || qd_verb_is_work(command->verb);
    switch (command->verb) {
    case QD_DO_SAVE:
        viewer->files.is_saving = viewer->failure == NULL;
        if (viewer->failure != NULL) {
            rescue(viewer, command->text);
        }
        return viewer->failure != NULL;
    case QD_DO_LESSON_STEP:
        viewer->files.leaving = *command;
        return viewer->failure != NULL;
    case QD_DO_RESTART:
    case QD_DO_OPEN:
    case QD_DO_NEXT_SCENE:
    case QD_DO_QUIT:
        return leave(viewer, command);
    default:
        return viewer->failure != NULL;
    }
}

void qd_files_take_frame(qd_viewer *viewer) {
    qd_files *files = &viewer->files;
    const qd_frame *frame = viewer->frame;
    const qd_notice *saved = &frame->save_notice;
    if (saved->serial != files->save_serial) {
        files->save_serial = saved->serial;
        files->is_saving = false;
        keep_failure(viewer, saved->is_error ? saved->text : "");
        if (saved->serial != frame->notice.serial) {
            qd_viewer_say(viewer, saved->is_error, saved->text);
        }
    }
    if (files->is_saving && viewer->failure != NULL) {
        qd_save_scene(viewer);
    }
    if (frame->refusals != files->refusals) {
        files->refusals = frame->refusals;
        ask(viewer);
    }
    viewer->wants_quit |= frame->may_quit;
}
