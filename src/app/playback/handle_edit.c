/* The commands that add, remove and move bodies and walls. Each becomes an edit, and can be undone.
 */
#include "app/playback/player_state.h"

qd_status qd_player_edit(qd_player *player, qd_edit edit, qd_error *error) {
    QD_TRY(qd_simulation_edit(player->simulation, edit, error));
    player->inspector.unfolding.stage = QD_STAGE_NONE;
    player->has_unsaved_work = true;
    player->edited_step = player->simulation->step;
    return QD_OK;
}

static qd_status scale_bodies(qd_player *player, double factor, qd_error *error) {
    const qd_world *world = qd_simulation_world(player->simulation);
    if (world == NULL) {
        return qd_simulation_refuse_edit(error);
    }
    const double count = qd_free_body_count(world);
    const double scaled = factor > 1 ? qd_max(ceil(count * factor), 1)
                                     : qd_max(floor(count * factor), qd_min(count, 1));
    const uint32_t wanted = (uint32_t)qd_min(scaled, UINT32_MAX);
    QD_TRY(qd_player_edit(player, (qd_edit){.kind = QD_EDIT_FREE_COUNT, .value = wanted}, error));
    const uint32_t got = qd_free_body_count(world);
    qd_player_notify(player, "Free bodies: %s.%s", qd_number_grouped(got).text,
                     got < wanted ? " No more would fit." : "");
    return QD_OK;
}

static qd_status place_dragged(qd_player *player, qd_vec2 cursor, qd_vec2 velocity,
                               qd_error *error) {
    qd_drag *drag = &player->drag;
    drag->cursor = cursor;
    qd_edit edit = {.kind = QD_EDIT_MOVE,
                    .value = drag->id,
                    .at = qd_add(cursor, drag->offset),
                    .velocity = velocity,
                    .stroke = drag->stroke};
    const qd_side *side = player->simulation->sides;
    uint32_t item;
    if (drag->is_arrow && qd_world_find_id(side->world, drag->id, &item)) {
        edit.kind = QD_EDIT_VELOCITY;
        edit.velocity =
            qd_scale(qd_sub(cursor, qd_box_centre(qd_side_item_box(side, item))),
                     1 / qd_inspector_arrow_seconds(&player->inspector, player->simulation));
    }
    const qd_status status = qd_player_edit(player, edit, error);
    drag->is_on = status == QD_OK;
    return status == QD_ERROR_HANDLE ? QD_OK : status;
}

qd_status qd_player_follow_cursor(qd_player *player, qd_error *error) {
    const qd_view *view = &player->inspector.view;
    const bool has_cursor = view->has_cursor && qd_vec2_is_finite(view->cursor);
    return place_dragged(player, has_cursor ? view->cursor : player->drag.cursor, (qd_vec2){0, 0},
                         error);
}

/* After a rewind, the recorded chase plays to its end first. */
qd_status qd_player_lead(qd_player *player, qd_error *error) {
    qd_simulation *simulation = player->simulation;
    const qd_view *view = &player->inspector.view;
    const qd_world *world = qd_simulation_world(simulation);
    const qd_steer *steer = view->leads && world != NULL ? qd_first_steer(world) : NULL;
    if (steer == NULL || !view->has_cursor || !qd_vec2_is_finite(view->cursor) ||
        simulation->step < qd_simulation_last_step(simulation)) {
        return QD_OK;
    }
    const qd_edit edit = {.kind = QD_EDIT_LEAD,
                          .at = qd_box_clamp(simulation->bounds, view->cursor)};
    return qd_length(qd_sub(edit.at, steer->to)) > 0 ? qd_simulation_edit(simulation, edit, error)
                                                     : QD_OK;
}

static void grab(qd_player *player, const qd_player_command *command) {
    const qd_side *side = player->simulation->sides;
    uint32_t item;
    const qd_inspector *inspector = &player->inspector;
    const bool is_arrow = command->amount == 1;
    /* They count down from the top, clear of the commands' own. */
    const uint64_t stroke = player->drag.stroke - 1;
    player->drag.is_on = false;
    if (side->world != NULL &&
        (is_arrow
             ? inspector->selected_count > 0 && qd_side_find(side, inspector->selected[0], &item)
             : qd_side_pick(side, command->point, command->reach, &item))) {
        const qd_body_ref body = qd_world_item(side->world, item);
        const uint32_t id = body.slice->id[body.row];
        player->drag = (qd_drag){.is_on = id < QD_FIRST_WALL_ID && body.slice->polyline == NULL,
                                 .is_arrow = is_arrow,
                                 .stroke = stroke,
                                 .id = id,
                                 .offset = qd_sub(body.slice->position[body.row], command->point),
                                 .cursor = command->point};
    }
}

static qd_status release(qd_player *player, const qd_player_command *command, qd_error *error) {
    if (player->drag.is_on) {
        const qd_vec2 velocity = qd_scale(command->velocity, 1 / player->pace.speed);
        QD_TRY(place_dragged(player, command->point, velocity, error));
        qd_player_notify_body(player, player->drag.id);
    }
    player->drag.is_on = false;
    return QD_OK;
}

static qd_status add_body(qd_player *player, const qd_player_command *command, qd_error *error) {
    const qd_edit edit = {
        .kind = QD_EDIT_ADD,
        .value = command->verb == QD_DO_ADD_CIRCLE ? QD_SHAPE_CIRCLE : QD_SHAPE_BOX,
        .at = command->point,
        .velocity = command->velocity,
        .half = qd_inspector_body_stats(&player->inspector, player->simulation)->usual_size / 2};
    QD_TRY(qd_player_edit(player, edit, error));
    qd_player_notify(player, "Added body %u.",
                     qd_world_next_id(qd_simulation_world(player->simulation)) - 1);
    return QD_OK;
}

static qd_status delete_body(qd_player *player, const qd_player_command *command, qd_error *error) {
    const qd_side *side = player->simulation->sides;
    qd_inspector *inspector = &player->inspector;
    uint32_t item;
    const bool is_found =
        command->verb == QD_DO_DELETE
            ? qd_side_pick(side, command->point, command->reach, &item)
            : inspector->selected_count > 0 && qd_side_find(side, inspector->selected[0], &item);
    if (!is_found) {
        qd_player_notify(player, "There is no body to delete.");
        return QD_OK;
    }
    const uint32_t id = qd_side_tag(side, item).id;
    QD_TRY(qd_player_edit(
        player, (qd_edit){.kind = QD_EDIT_REMOVE, .value = id, .stroke = command->stroke}, error));
    if (inspector->selected[0].id == id) {
        inspector->selected_count = 0;
    }
    qd_player_notify(player, "Deleted body %u.", id);
    return QD_OK;
}

/* A world that was running runs on from there. */
static qd_status undo(qd_player *player, bool is_redo, qd_error *error) {
    qd_edit edit;
    QD_TRY(qd_simulation_undo(player->simulation, is_redo, &edit, error));
    const bool was_paused = player->is_paused;
    qd_player_start_jump(player, QD_JUMP_SEEK, edit.step);
    player->is_paused = was_paused;
    player->inspector.unfolding.stage = QD_STAGE_NONE;
    if (!qd_edit_is_setting(&edit)) {
        player->has_unsaved_work = true;
        player->edited_step = edit.step;
    }
    char words[QD_NAME_SIZE];
    qd_text text = qd_text_over(words, sizeof words);
    qd_edit_describe(&edit, &text);
    qd_player_notify(player, "%s %s, at step %s.", is_redo ? "Redid" : "Undid", words,
                     qd_number_grouped(edit.step).text);
    return QD_OK;
}

qd_status qd_handle_edit(qd_player *player, const qd_player_command *command, qd_error *error) {
    switch (command->verb) {
    case QD_DO_UNDO:
        return undo(player, command->amount < 0, error);
    case QD_DO_SCALE_BODIES:
        return scale_bodies(player, command->factor, error);
    case QD_DO_GRAB:
        grab(player, command);
        return QD_OK;
    case QD_DO_RELEASE:
        return release(player, command, error);
    case QD_DO_ADD_CIRCLE:
    case QD_DO_ADD_BOX:
        return add_body(player, command, error);
    case QD_DO_DELETE:
    case QD_DO_DELETE_SELECTED:
        return delete_body(player, command, error);
    default:
        return qd_player_edit(
            player,
            (qd_edit){.kind = command->verb == QD_DO_PAINT_COST ? QD_EDIT_COST : QD_EDIT_PAINT,
                      .value = command->verb == QD_DO_PAINT,
                      .at = command->point,
                      .to = command->to,
                      .factor = command->verb == QD_DO_PAINT_COST ? command->factor : 0,
                      .stroke = command->stroke},
            error);
    }
}
