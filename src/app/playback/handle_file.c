/* The commands that open and save. */
#include "app/playback/player_state.h"
#include "base/os/system.h"
#include "io/text/output.h"

#include <stdlib.h>
#include <string.h>

/* What is lost if this fails is only a setting, which the frame shows. */
static void carry_over(const qd_simulation *old, qd_simulation *simulation, bool is_restart) {
    const qd_world *world = qd_simulation_world(old);
    simulation->sides[0].is_verifying = old->sides[0].is_verifying;
    if (is_restart && old->sides[0].defects != 0) {
        const qd_edit edit = {.kind = QD_EDIT_DEFECTS, .value = old->sides[0].defects};
        (void)qd_simulation_edit(simulation, edit, NULL);
    }
    if (is_restart && world != NULL && qd_simulation_world(simulation) != NULL) {
        const qd_world *fresh = qd_simulation_world(simulation);
        const qd_agents_def agents = *qd_world_get_agents_def(world);
        const struct {
            qd_edit_kind kind;
            uint32_t chosen, usual;
        } choices[] = {
            {QD_EDIT_SOLVER, qd_world_get_def(world)->solver, qd_world_get_def(fresh)->solver},
            {QD_EDIT_SEARCH, agents.search, qd_world_get_agents_def(fresh)->search},
            {QD_EDIT_PATTERN, agents.pattern, qd_world_get_agents_def(fresh)->pattern}};
        for (size_t i = 0; i < QD_COUNT_OF(choices); i++) {
            if (choices[i].chosen != choices[i].usual) {
                (void)qd_simulation_edit(
                    simulation, (qd_edit){.kind = choices[i].kind, .value = choices[i].chosen},
                    NULL);
            }
        }
    }
    if (old->side_count > 1) {
        (void)qd_simulation_split(simulation, &old->sides[1].spec, NULL);
    }
}

qd_status qd_player_open(qd_player *player, const char *name, const qd_input_options *options,
                         bool is_restart, qd_error *error) {
    qd_simulation *old = player->simulation;
    qd_input_options asked = *options;
    qd_spec_text broad;
    if (old != NULL && player->has_chosen_broad) {
        broad = qd_spec_format(&old->sides[0].spec);
        asked.broad = broad.text;
    }
    qd_simulation_def def = player->simulation_def;
    def.name = name;
    def.options = &asked;
    qd_simulation *simulation;
    QD_TRY(qd_simulation_open(&def, &simulation, error));
    if (old != NULL) {
        carry_over(old, simulation, is_restart);
        if (is_restart && old->lesson.at < simulation->lesson.count) {
            simulation->lesson.at = old->lesson.at;
        }
        player->past_revisions += old->revision + 1;
    }
    const qd_watch_methods methods = player->inspector.watch.methods;
    qd_inspector_clear(&player->inspector);
    qd_simulation_close(old);
    player->simulation = simulation;
    player->options = *options;
    player->scene_serial += !is_restart;
    player->jump = QD_JUMP_NONE;
    player->drag.is_on = false;
    player->waiting.count = 0;
    player->has_unsaved_work = false;
    player->edited_step = 0;
    player->pace.clock_ms = NAN;
    player->is_slow = true; /* for all that is known */
    if (simulation->lesson.count > 0 && (is_restart || !simulation->has_view)) {
        return qd_player_take_lesson_step(player, error);
    }
    if (!is_restart) {
        return qd_player_take_view(player, &simulation->view, error);
    }
    const qd_status status = qd_player_take_subjects(player, &simulation->view, error);
    player->inspector.watch.methods = methods;
    return status;
}

static qd_status open_other(qd_player *player, const char *name, qd_error *error) {
    const qd_input_options options = qd_player_options_for(player, name);
    qd_error cause;
    const qd_status status = qd_player_open(player, name, &options, false, &cause);
    if (status != QD_OK) {
        const bool names_option = QD_IS_IN_BROWSER && strstr(cause.message, " --") != NULL;
        return QD_FAIL(error, status, "%s%s", cause.message,
                       names_option ? ". In a page, options go in the address: ?NAME=VALUE" : "");
    }
    qd_player_notify(player, "Opened %s.", player->simulation->input.name);
    return QD_OK;
}

static qd_status open_next_scene(qd_player *player, bool is_onward, qd_error *error) {
    qd_built_in_scene scenes[QD_MAX_BUILT_IN_SCENES];
    const uint32_t count = qd_scenes_built_in(scenes);
    uint32_t next = is_onward ? 0 : count - 1;
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(scenes[i].name, player->simulation->name) == 0) {
            next = (i + (is_onward ? 1 : count - 1)) % count;
        }
    }
    return open_other(player, scenes[next].name, error);
}

/* A file is read again, so that changes to it show; a pipe cannot be. */
qd_status qd_player_restart(qd_player *player, qd_error *error) {
    qd_simulation *simulation = player->simulation;
    if (!simulation->is_read_once) {
        return qd_player_open(player, simulation->name, &player->options, true, error);
    }
    const bool was_paused = player->is_paused;
    qd_player_start_jump(player, QD_JUMP_SEEK, qd_simulation_first_step(simulation));
    player->is_paused = was_paused;
    return simulation->lesson.count > 0 && !simulation->is_mid_step
               ? qd_player_take_lesson_step(player, error)
               : QD_OK;
}

static void write_boxes(const qd_box_frame *boxes, FILE *stream) {
    qd_box_list_write_header(stream, false);
    for (uint32_t row = 0; row < boxes->count; row++) {
        qd_number_text spare;
        qd_box_list_write_row(stream, NULL, qd_box_frame_id(boxes, row, &spare), boxes->boxes[row],
                              boxes->is_static != NULL && boxes->is_static[row]);
    }
}

qd_status qd_player_write(const qd_player *player, const char *view, FILE *stream,
                          qd_error *error) {
    const qd_simulation *simulation = player->simulation;
    if (qd_simulation_world(simulation) == NULL) {
        write_boxes(simulation->sides[0].boxes, stream);
        return QD_OK;
    }
    char *lesson = simulation->lesson.count > 0 ? qd_lesson_format(&simulation->lesson) : NULL;
    if (simulation->lesson.count > 0 && lesson == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    const qd_status status = qd_scene_write_with_view(
        qd_simulation_world(simulation), simulation->input.note, view, lesson, stream, error);
    free(lesson);
    return status;
}

void qd_player_notify_saved(qd_player *player, const char *path, const char *cause) {
    if (cause == NULL) {
        qd_player_notify(player, "Saved %s.", path);
    } else if (strstr(cause, path) != NULL) {
        qd_player_notify(player, "Not saved: %s", cause);
    } else {
        qd_player_notify(player, "Not saved: %s: %s", path, cause);
    }
    player->notice.is_error = cause != NULL;
    player->save_notice = player->notice;
    player->has_unsaved_work = cause != NULL || (player->has_unsaved_work &&
                                                 player->simulation->step < player->edited_step);
}

static void save(qd_player *player, const char *path, qd_scene_view view) {
    char json[QD_SCENE_VIEW_TEXT_SIZE];
    qd_text text = qd_text_over(json, sizeof json);
    qd_player_complete_view(player, &view);
    qd_scene_view_write(&view, &text);
    qd_output output = {0};
    qd_error error;
    qd_status status = qd_output_open(&output, path, &error);
    if (status == QD_OK) {
        status = qd_output_close(
            &output, qd_player_write(player, view.has_camera ? json : NULL, output.stream, &error),
            &error);
    }
    qd_player_notify_saved(player, path, status == QD_OK ? NULL : error.message);
}

bool qd_player_has_unsaved_work(const qd_player *player) {
    for (uint32_t i = 0; i < player->waiting.count; i++) {
        if (qd_verb_is_work(player->waiting.items[i].verb)) {
            return true;
        }
    }
    return player->has_unsaved_work;
}

qd_status qd_handle_file(qd_player *player, const qd_player_command *command, qd_error *error) {
    if (command->verb == QD_DO_SAVE) {
        save(player, command->text, command->view);
        return QD_OK;
    }
    qd_player_finish_saves(player);
    if (qd_player_has_unsaved_work(player) && !command->discards) {
        player->refusals++;
        return QD_OK;
    }
    switch (command->verb) {
    case QD_DO_RESTART:
        QD_TRY(qd_player_restart(player, error));
        qd_player_notify(player, "Restarted.");
        return QD_OK;
    case QD_DO_OPEN:
        return open_other(player, command->text, error);
    case QD_DO_NEXT_SCENE:
        return open_next_scene(player, command->amount >= 0, error);
    default:
        player->may_quit = true;
        return QD_OK;
    }
}
