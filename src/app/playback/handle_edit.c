/* The commands that add, remove and move bodies and walls. Each becomes an edit. */
#include "app/playback/player_state.h"

static qd_status edit_world(qd_player *player, qd_edit edit, qd_error *error) {
    QD_TRY(qd_simulation_edit(player->simulation, edit, error));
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
    QD_TRY(edit_world(player, (qd_edit){.kind = QD_EDIT_FREE_COUNT, .value = wanted}, error));
    const uint32_t got = qd_free_body_count(world);
    qd_player_notify(player, "Free bodies: %s.%s", qd_number_grouped(got).text,
                     got < wanted ? " No more would fit." : "");
    return QD_OK;
}

static qd_status place_dragged(qd_player *player, qd_vec2 cursor, qd_vec2 velocity,
                               qd_error *error) {
    qd_drag *drag = &player->drag;
    drag->cursor = cursor;
    const qd_edit edit = {.kind = QD_EDIT_MOVE,
                          .value = drag->id,
                          .at = qd_add(cursor, drag->offset),
                          .velocity = velocity};
    const qd_status status = edit_world(player, edit, error);
    drag->is_on = status == QD_OK;
    return status == QD_ERROR_HANDLE ? QD_OK : status;
}

qd_status qd_player_follow_cursor(qd_player *player, qd_error *error) {
    const qd_view *view = &player->inspector.view;
    const bool has_cursor = view->has_cursor && qd_vec2_is_finite(view->cursor);
    return place_dragged(player, has_cursor ? view->cursor : player->drag.cursor, (qd_vec2){0, 0},
                         error);
}

static void grab(qd_player *player, const qd_player_command *command) {
    const qd_side *side = player->simulation->sides;
    uint32_t item;
    player->drag.is_on = false;
    if (side->world != NULL && qd_side_pick(side, command->point, command->reach, &item)) {
        const qd_body_ref body = qd_world_item(side->world, item);
        const uint32_t id = body.slice->id[body.row];
        player->drag = (qd_drag){.is_on = id < QD_FIRST_WALL_ID && body.slice->polyline == NULL,
                                 .id = id,
                                 .offset = qd_sub(body.slice->position[body.row], command->point),
                                 .cursor = command->point};
    }
}

static qd_status release(qd_player *player, const qd_player_command *command, qd_error *error) {
    if (player->drag.is_on) {
        const qd_vec2 velocity = qd_scale(command->velocity, 1 / player->pace.speed);
        QD_TRY(place_dragged(player, command->point, velocity, error));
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
    QD_TRY(edit_world(player, edit, error));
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
    QD_TRY(edit_world(player, (qd_edit){.kind = QD_EDIT_REMOVE, .value = id}, error));
    if (inspector->selected[0].id == id) {
        inspector->selected_count = 0;
    }
    qd_player_notify(player, "Deleted body %u.", id);
    return QD_OK;
}

qd_status qd_handle_edit(qd_player *player, const qd_player_command *command, qd_error *error) {
    switch (command->verb) {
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
        return edit_world(player,
                          (qd_edit){.kind = QD_EDIT_PAINT,
                                    .value = command->verb == QD_DO_PAINT,
                                    .at = command->point,
                                    .to = command->to},
                          error);
    }
}
