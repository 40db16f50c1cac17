/* Making a frame: all but its sprites and overlays. */
#include "app/playback/player_state.h"
#include "io/choices.h"

#include <stdio.h>
#include <string.h>

enum {
    /* With more bodies than this, a pass over them all is a good part of a step. */
    CHEAP_TO_HASH = 1 << 16
};

#define SET_TEXT(field, value)                                                                     \
    (void)snprintf((field), sizeof(field), "%.*s", (int)sizeof(field) - 1, (value))

static void report_playing(const qd_player *player, qd_frame *frame) {
    const qd_simulation *simulation = player->simulation;
    frame->serial = player->frames_made;
    frame->commands_done = player->commands_taken - player->waiting.count;
    frame->view = player->inspector.view;
    frame->notice = player->notice;
    frame->save_notice = player->save_notice;
    frame->has_unsaved_work = qd_player_has_unsaved_work(player);
    frame->refusals = player->refusals;
    frame->may_quit = player->may_quit;
    SET_TEXT(frame->input, simulation->name);
    frame->scene_serial = player->scene_serial;
    frame->view_serial = player->view_serial;
    frame->scene_view = player->scene_view;
    SET_TEXT(frame->scene, simulation->input.name);
    const qd_lesson *lesson = &simulation->lesson;
    if (lesson->count > 0) {
        frame->lesson =
            (qd_lesson_report){lesson->at + 1, lesson->count, lesson->steps[lesson->at].words};
    }
    const char *note = lesson->count > 0 ? "" : simulation->input.note;
    qd_text caption = qd_text_over(frame->caption, sizeof frame->caption);
    qd_text_add(&caption, "%s%s%s", simulation->warnings,
                simulation->warnings[0] != '\0' && note[0] != '\0' ? " " : "", note);
    frame->is_paused = player->is_paused;
    frame->is_verifying = simulation->sides[0].is_verifying;
    frame->defects = simulation->sides[0].defects;
    frame->is_holding = player->drag.is_on;
    frame->is_watching = player->inspector.watch.is_on;
    frame->is_seeking = player->jump != QD_JUMP_NONE;
    frame->is_mid_step = simulation->is_mid_step;
    frame->selected_count = player->inspector.selected_count;
    frame->bounds = simulation->bounds;
    frame->step = simulation->step;
    frame->first_step = qd_simulation_first_step(simulation);
    frame->last_step = qd_simulation_last_step(simulation);
    frame->slowest_step = qd_simulation_slowest_step(simulation);
    qd_simulation_name_step(simulation, frame->step, frame->step_name);
    qd_simulation_name_step(simulation, frame->first_step, frame->first_name);
    qd_simulation_name_step(simulation, frame->last_step, frame->last_name);
    qd_simulation_name_step(simulation, frame->slowest_step, frame->slowest_name);
    frame->speed = player->pace.speed;
    if (!player->is_paused) {
        frame->steps_per_second = player->pace.steps_per_second;
        frame->stepped_at_ms = player->pace.stepped_at_ms;
        frame->blend_ms = player->pace.blend_ms;
    }
    qd_simulation_recent_costs(simulation, &frame->recent);
}

static void report_world(const qd_player *player, const qd_world *world, qd_frame *frame) {
    const qd_world_def *def = qd_world_get_def(world);
    frame->tile_size = def->map != NULL ? def->tile_size : 0;
    frame->tile_height = def->map != NULL ? qd_tile_size(def).y : 0;
    frame->is_periodic = def->boundary == QD_BOUNDARY_PERIODIC;
    /* The first side may have finished a step that the second has not. */
    const qd_world_stats *stats = qd_world_get_stats(world);
    frame->time = stats->time - (stats->steps > frame->step ? def->dt : 0);
    frame->bodies = qd_world_body_count(world);
    frame->has_steered = qd_first_steer(world) != NULL;
    SET_TEXT(frame->solver, qd_solver_names[def->solver]);
    const qd_agents_def agents = *qd_world_get_agents_def(world);
    frame->agents = agents.count;
    if (def->map != NULL) {
        SET_TEXT(
            frame->search,
            qd_searches.items[qd_watch_method(&player->inspector.watch, world, 0).search].name);
    }
    if (agents.count > 0) {
        SET_TEXT(frame->pattern, qd_patterns.items[agents.pattern].name);
    }
}

static void report_sides(const qd_simulation *simulation, qd_frame *frame) {
    const bool wants_stats = (frame->view.overlays & QD_OVERLAY_STATS) != 0;
    frame->has_hash = !simulation->is_mid_step && !frame->is_seeking &&
                      (frame->is_paused || simulation->side_count > 1 ||
                       (wants_stats && frame->bodies <= CHEAP_TO_HASH));
    frame->boxes = qd_side_item_count(simulation->sides);
    frame->side_count = simulation->side_count;
    for (uint32_t i = 0; i < simulation->side_count; i++) {
        const qd_side *side = &simulation->sides[i];
        qd_side_report *report = &frame->sides[i];
        *report = qd_side_broad(side) != NULL ? side->report : (qd_side_report){0};
        SET_TEXT(report->broad, qd_spec_format(&side->spec).text);
        report->is_game = qd_side_is_game(side);
        if (report->is_game) {
            report->game_pairs = side->boxes->pair_count;
            report->game_ms = side->boxes->has_ms ? side->boxes->ms : 0;
        }
        frame->has_hash &= side->world != NULL || side->has_figures;
        if (frame->has_hash) {
            report->hash = side->world != NULL ? qd_world_hash(side->world) : side->pairs_hash;
        }
        if (side->is_verifying && side->has_verdict) {
            report->missed = side->verdict.missed;
            report->extra = side->verdict.extra + side->verdict.repeated + side->verdict.nonsense;
        }
    }
}

void qd_player_publish(qd_player *player, bool is_hurried, qd_frame *frame) {
    qd_simulation *simulation = player->simulation;
    const qd_world *world = qd_simulation_world(simulation);
    memset(frame, 0, offsetof(qd_frame, sprites));
    frame->density.width = frame->density.height = 0;
    player->frames_made++;
    report_playing(player, frame);
    if (world != NULL) {
        report_world(player, world, frame);
    } else {
        frame->is_box_list = true;
        frame->has_game = qd_side_has_game(simulation->sides);
        frame->is_arriving = simulation->feed != NULL && !simulation->news.has_ended;
        frame->is_live = frame->is_arriving && simulation->is_live;
        frame->bodies = simulation->sides[0].boxes->count;
    }
    report_sides(simulation, frame);
    qd_error error;
    const qd_status status =
        qd_inspector_show(&player->inspector, simulation, is_hurried, frame, &error);
    if (status != QD_OK && status != QD_INTERRUPTED) {
        qd_player_notify_error(player, &error);
        frame->notice = player->notice;
    }
    player->has_news = status == QD_INTERRUPTED;
    frame->is_provisional = player->has_news || (player->is_paused && qd_player_is_busy(player));
}
