/* Getting to the moment that a link names, and naming the present one. */
#include "app/playback/player_state.h"
#include "base/os/system.h"
#include "io/text/json.h"

#include <inttypes.h>
#include <string.h>

/* It stands in place of the scene's own, so what it does not select or search is cleared. */
static qd_status read_view(qd_player *player, const char *text, qd_error *error) {
    const qd_source source = {"--view", text, strlen(text), NULL};
    qd_json_document document = {.source = &source, .long_key = "", .error = error};
    const qd_json root = qd_json_open(&document, &player->memory);
    qd_scene_view *view = &player->arrival.view;
    *view = qd_scene_view_read(&root, qd_simulation_world(player->simulation), false);
    view->has_query = view->has_selection = view->has_search = true;
    qd_json_close(&document);
    return document.status;
}

static qd_status take_lesson_step(qd_player *player, int64_t number, qd_error *error) {
    qd_simulation *simulation = player->simulation;
    if (number > simulation->lesson.count) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "--lesson is %" PRId64 ", but %s has %u steps of a lesson", number,
                       simulation->input.name, simulation->lesson.count);
    }
    simulation->lesson.at = (uint32_t)number - 1;
    QD_TRY(qd_player_take_lesson_step(player, error));
    if (player->options.broad == NULL) {
        return QD_OK;
    }
    qd_spec broad;
    QD_TRY(
        qd_spec_parse(player->options.broad, player->simulation_def.broad.plugin, &broad, error));
    return qd_simulation_set_broad(simulation, 0, &broad, error);
}

static qd_status find_target(qd_player *player, int64_t step, uint64_t *target, qd_error *error) {
    const qd_simulation *simulation = player->simulation;
    const qd_edit_array *edits = &player->arrival.edits;
    const uint64_t least =
        edits->count > 0 ? edits->items[edits->count - 1].step : simulation->step;
    *target = step >= 0 ? (uint64_t)step : least;
    if (*target < least) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "--step must be at least %" PRIu64 ", where %s",
                       least, edits->count > 0 ? "the last edit is" : "the scene starts");
    }
    if (qd_simulation_world(simulation) == NULL && *target > qd_simulation_last_step(simulation)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "--step must be at most %" PRIu64 ", where %s ends",
                       qd_simulation_last_step(simulation), simulation->input.name);
    }
    return QD_OK;
}

static qd_status read_link(qd_player *player, const qd_link *link, qd_error *error) {
    qd_arrival_plan *arrival = &player->arrival;
    const qd_simulation *simulation = player->simulation;
    if ((link->view != NULL || link->edits != NULL) && qd_simulation_world(simulation) == NULL) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "--view and --edits need a scene or a map");
    }
    if (link->view != NULL) {
        QD_TRY(read_view(player, link->view, error));
    }
    arrival->has_against = link->against != NULL;
    if (arrival->has_against) {
        QD_TRY(qd_spec_parse(link->against, player->simulation_def.broad.plugin, &arrival->against,
                             error));
    }
    return qd_edits_read(link->edits != NULL ? link->edits : "", simulation->step, &player->memory,
                         &arrival->edits, error);
}

qd_status qd_player_take_link(qd_player *player, const qd_link *link, qd_error *error) {
    qd_arrival_plan *arrival = &player->arrival;
    qd_simulation *simulation = player->simulation;
    uint64_t target = 0;
    QD_TRY(read_link(player, link, error));
    QD_TRY(find_target(player, link->step, &target, error));
    if (link->lesson > 0) {
        QD_TRY(take_lesson_step(player, link->lesson, error));
    }
    if (link->view != NULL) {
        if (simulation->side_count > 1) {
            qd_simulation_unsplit(simulation);
        }
        player->scene_view = arrival->view;
        player->pace.speed = arrival->view.has_speed ? arrival->view.speed : player->pace.speed;
    }
    arrival->verifies = link->verifies;
    arrival->is_paused =
        arrival->view.has_pause ? arrival->view.is_paused : player->is_paused || link->step >= 0;
    if (target == simulation->step && arrival->edits.count == 0) {
        return qd_player_follow_link(player, error);
    }
    qd_player_start_jump(player, QD_JUMP_LINK, target);
    return QD_OK;
}

static qd_status arrive(qd_player *player, qd_error *error) {
    const qd_arrival_plan *arrival = &player->arrival;
    qd_simulation *simulation = player->simulation;
    player->jump = QD_JUMP_NONE;
    player->is_paused = arrival->is_paused;
    for (uint32_t side = 0; side < simulation->side_count; side++) {
        simulation->sides[side].is_verifying = arrival->verifies;
    }
    QD_TRY(qd_player_take_subjects(player, &arrival->view, error));
    return !arrival->has_against ? QD_OK
           : simulation->side_count > 1
               ? qd_simulation_set_broad(simulation, 1, &arrival->against, error)
               : qd_simulation_split(simulation, &arrival->against, error);
}

qd_status qd_player_follow_link(qd_player *player, qd_error *error) {
    qd_arrival_plan *arrival = &player->arrival;
    qd_simulation *simulation = player->simulation;
    const uint32_t next = arrival->edits_done;
    if (next < arrival->edits.count && arrival->edits.items[next].step == simulation->step) {
        if (qd_simulation_edit(simulation, arrival->edits.items[next], error) != QD_OK) {
            qd_error_prefix(error, "Stopped at edit %u: ", next + 1);
            return QD_ERROR_ARGUMENT; /* whatever the cause, so that no other solver takes over */
        }
        arrival->edits_done++;
        return QD_OK;
    }
    return player->jump == QD_JUMP_LINK && simulation->step != player->target
               ? qd_simulation_approach(simulation, player->target, error)
               : arrive(player, error);
}

static bool is_built_in(const char *name) {
    qd_built_in_scene scenes[QD_MAX_BUILT_IN_SCENES];
    for (uint32_t i = qd_scenes_built_in(scenes); i-- > 0;) {
        if (strcmp(scenes[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

qd_input_options qd_player_options_for(const qd_player *player, const char *name) {
    qd_input_options options = qd_input_options_default();
    options.may_take_first_level = true;
    if (QD_IS_IN_BROWSER && !is_built_in(name)) {
        const qd_input_options *first = &player->first_options;
        options.columns = first->columns;
        options.encoding = first->encoding;
        options.quotes = first->quotes;
        memcpy((void *)options.layers, (const void *)first->layers, sizeof options.layers);
        options.solid = first->solid;
        options.costs = first->costs;
        options.level = first->level;
    }
    return options;
}

static void write_view(qd_player *player, qd_scene_view view, qd_text *text) {
    char json[QD_SCENE_VIEW_TEXT_SIZE];
    qd_text spaced = qd_text_over(json, sizeof json);
    qd_player_complete_view(player, &view);
    qd_scene_view_write(&view, &spaced);
    qd_text_add(text, "view=");
    for (const char *rest = json; *rest != '\0'; rest += strspn(rest, " \n")) {
        const size_t length = strcspn(rest, " \n");
        qd_text_add(text, "%.*s", (int)length, rest);
        rest += length;
    }
    qd_text_add(text, "\n");
}

qd_status qd_player_write_link(qd_player *player, const qd_scene_view *view, bool has_step,
                               qd_text *text, qd_error *error) {
    const qd_simulation *simulation = player->simulation;
    const qd_history *history = &simulation->history;
    if (!is_built_in(simulation->name)) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED, "a link cannot hold a file");
    }
    qd_text_add(text, "scene=%s\n", simulation->name);
    if (has_step) {
        qd_text_add(text, "step=%" PRIu64 "\n", simulation->step);
    }
    if (player->has_chosen_broad || simulation->lesson.count > 0) {
        qd_text_add(text, "broad=%s\n", qd_spec_format(&simulation->sides[0].spec).text);
    }
    if (simulation->side_count > 1) {
        qd_text_add(text, "against=%s\n", qd_spec_format(&simulation->sides[1].spec).text);
    }
    if (simulation->lesson.count > 0) {
        qd_text_add(text, "lesson=%u\n", simulation->lesson.at + 1);
    }
    qd_text_add(text, "%s", simulation->sides[0].is_verifying ? "verify=\n" : "");
    write_view(player, *view, text);
    const uint32_t edits = qd_history_edits_at(history, simulation->step).end;
    if (edits > 0) {
        qd_text_add(text, "edits=");
        qd_edits_write(history->edits.items, edits, text);
        qd_text_add(text, "\n");
    }
    return history->has_dropped_edits || text->length + 1 >= text->capacity
               ? QD_FAIL(error, QD_ERROR_LIMIT, "these are more edits than a link can hold")
               : QD_OK;
}
