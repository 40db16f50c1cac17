/* The verbs that change the world: each becomes an edit. */
#include "app/playback/player_state.h"
#include "app/simulation/populate.h"
#include "base/number.h"
#include "io/choices.h"
#include "world/agents.h"

/* An edit of bodies or walls. The other kinds are settings, which a restart keeps. */
static qd_status work(qd_player *player, qd_edit edit, qd_error *error) {
    QD_TRY(qd_simulation_edit(player->simulation, edit, error));
    player->has_unsaved_work = true;
    player->edited_step = player->simulation->step;
    return QD_OK;
}

static qd_status set(qd_player *player, qd_edit_kind kind, uint32_t value, qd_error *error) {
    return qd_simulation_edit(player->simulation, (qd_edit){.kind = kind, .value = value}, error);
}

static qd_status next_choice(qd_player *player, const qd_world *world, bool is_search,
                             qd_error *error) {
    const qd_agents_def agents = *qd_world_get_agents_def(world);
    const qd_choices *choices = is_search ? &qd_searches : &qd_patterns;
    const uint32_t present =
        is_search ? qd_inspector_search(&player->inspector, world) : agents.pattern;
    uint32_t next = (present + 1) % choices->count;
    if (is_search && next == QD_SEARCH_JPS && (agents.four_neighbours || agents.manhattan)) {
        next = (next + 1) % choices->count;
    }
    if (is_search && agents.count == 0 && qd_world_get_def(world)->map != NULL) {
        player->inspector.has_own_search = true;
        player->inspector.own_search = (qd_search)next;
    } else {
        QD_TRY(set(player, is_search ? QD_EDIT_SEARCH : QD_EDIT_PATTERN, next, error));
    }
    qd_player_tell(player, "%s: %s (%s).", is_search ? "Search" : "Pattern",
                   choices->items[next].name, choices->items[next].summary);
    return QD_OK;
}

static qd_status scale_bodies(qd_player *player, const qd_world *world, double factor,
                              qd_error *error) {
    const double count = qd_free_body_count(world);
    const double scaled = factor > 1 ? qd_max(ceil(count * factor), 1)
                                     : qd_max(floor(count * factor), qd_min(count, 1));
    const uint32_t wanted = (uint32_t)qd_min(scaled, UINT32_MAX);
    QD_TRY(work(player, (qd_edit){.kind = QD_EDIT_FREE_COUNT, .value = wanted}, error));
    const uint32_t got = qd_free_body_count(world);
    qd_player_tell(player, "Free bodies: %s.%s", qd_number_grouped(got).text,
                   got < wanted ? " No more would fit." : "");
    return QD_OK;
}

static qd_status toggle_solver(qd_player *player, const qd_world *world, qd_error *error) {
    const bool is_exact = qd_world_get_def(world)->solver != QD_SOLVER_EXACT;
    QD_TRY(set(player, QD_EDIT_SOLVER, is_exact ? QD_SOLVER_EXACT : QD_SOLVER_STEPPED, error));
    qd_player_tell(player, "Solver: %s",
                   is_exact ? "exact. It finds neighbours its own way, with no broad phase."
                            : "stepped.");
    return QD_OK;
}

static qd_status toggle_defect(qd_player *player, qd_defect defect, qd_error *error) {
    static const char *const notices[][2] = {
        [QD_DEFECT_NO_SEPARATION] = {"Bodies are separated again.",
                                     "Broken on purpose: bodies exchange velocities without being "
                                     "separated."},
        [QD_DEFECT_CORNERS_ONLY] = {"The box test is whole again.",
                                    "Broken on purpose: boxes meet only if one holds a corner of "
                                    "the other, so crosses are missed."}};
    const uint32_t defects = player->simulation->sides[0].defects ^ defect;
    QD_TRY(set(player, QD_EDIT_DEFECTS, defects, error));
    qd_player_tell(player, "%s", notices[defect][(defects & defect) != 0]);
    return QD_OK;
}

qd_status qd_handle_switch(qd_player *player, const qd_player_command *command, qd_error *error) {
    const qd_world *world = qd_simulation_world(player->simulation);
    if (command->verb == QD_DO_TOGGLE_CORNERS) {
        return toggle_defect(player, QD_DEFECT_CORNERS_ONLY, error);
    }
    if (world == NULL) {
        return qd_simulation_refuse_edit(error);
    }
    switch (command->verb) {
    case QD_DO_TOGGLE_SOLVER:
        return toggle_solver(player, world, error);
    case QD_DO_TOGGLE_SEPARATION:
        return toggle_defect(player, QD_DEFECT_NO_SEPARATION, error);
    case QD_DO_SCALE_BODIES:
        return scale_bodies(player, world, command->factor, error);
    default:
        return next_choice(player, world, command->verb == QD_DO_NEXT_SEARCH, error);
    }
}

static qd_status place_held(qd_player *player, qd_vec2 cursor, qd_vec2 velocity, qd_error *error) {
    qd_hold *hold = &player->hold;
    hold->cursor = cursor;
    const qd_edit edit = {.kind = QD_EDIT_MOVE,
                          .value = hold->id,
                          .at = qd_add(cursor, hold->offset),
                          .velocity = velocity};
    const qd_status status = work(player, edit, error);
    hold->is_on = status == QD_OK;
    return status == QD_ERROR_HANDLE ? QD_OK : status;
}

qd_status qd_player_follow_cursor(qd_player *player, qd_error *error) {
    const qd_view *view = &player->inspector.view;
    const bool has_cursor = view->has_cursor && qd_vec2_is_finite(view->cursor);
    return place_held(player, has_cursor ? view->cursor : player->hold.cursor, (qd_vec2){0, 0},
                      error);
}

static void grab(qd_player *player, const qd_player_command *command) {
    const qd_side *side = player->simulation->sides;
    uint32_t item;
    player->hold.is_on = false;
    if (side->world != NULL && qd_side_pick(side, command->point, command->reach, &item)) {
        const qd_body_ref body = qd_world_item(side->world, item);
        const uint32_t id = body.slice->id[body.row];
        player->hold = (qd_hold){.is_on = id < QD_FIRST_WALL_ID && body.slice->polyline == NULL,
                                 .id = id,
                                 .offset = qd_sub(body.slice->position[body.row], command->point),
                                 .cursor = command->point};
    }
}

static qd_status release(qd_player *player, const qd_player_command *command, qd_error *error) {
    if (player->hold.is_on) {
        const qd_vec2 velocity = qd_scale(command->velocity, 1 / player->pace.speed);
        QD_TRY(place_held(player, command->point, velocity, error));
    }
    player->hold.is_on = false;
    return QD_OK;
}

static qd_status add_body(qd_player *player, const qd_player_command *command, qd_error *error) {
    const qd_edit edit = {
        .kind = QD_EDIT_ADD,
        .value = command->verb == QD_DO_ADD_CIRCLE ? QD_SHAPE_CIRCLE : QD_SHAPE_BOX,
        .at = command->point,
        .velocity = command->velocity,
        .half = qd_inspector_body_stats(&player->inspector, player->simulation)->usual_size / 2};
    QD_TRY(work(player, edit, error));
    qd_player_tell(player, "Added body %u.",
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
        qd_player_tell(player, "There is no body to delete.");
        return QD_OK;
    }
    const uint32_t id = qd_side_tag(side, item).id;
    QD_TRY(work(player, (qd_edit){.kind = QD_EDIT_REMOVE, .value = id}, error));
    if (inspector->selected[0].id == id) {
        inspector->selected_count = 0;
    }
    qd_player_tell(player, "Deleted body %u.", id);
    return QD_OK;
}

qd_status qd_handle_hand(qd_player *player, const qd_player_command *command, qd_error *error) {
    switch (command->verb) {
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
        return work(player,
                    (qd_edit){.kind = QD_EDIT_PAINT,
                              .value = command->verb == QD_DO_PAINT,
                              .at = command->point,
                              .to = command->to},
                    error);
    }
}
