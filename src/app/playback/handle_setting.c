/* The commands that change how the world runs. Each becomes an edit that a restart keeps. */
#include "app/playback/player_state.h"
#include "io/choices.h"

static qd_status set(qd_player *player, qd_edit_kind kind, uint32_t value, qd_error *error) {
    player->inspector.unfolding.stage = QD_STAGE_NONE;
    return qd_simulation_edit(player->simulation, (qd_edit){.kind = kind, .value = value}, error);
}

static qd_status next_choice(qd_player *player, const qd_world *world, bool is_search,
                             qd_error *error) {
    const qd_agents_def agents = *qd_world_get_agents_def(world);
    const qd_choices *choices = is_search ? &qd_searches : &qd_patterns;
    qd_watch *watch = &player->inspector.watch;
    qd_search_method method = qd_watch_method(watch, world, 0);
    uint32_t next =
        ((is_search ? (uint32_t)method.search : (uint32_t)agents.pattern) + 1) % choices->count;
    const qd_tilemap *map = qd_world_get_def(world)->map;
    if (is_search && next == QD_SEARCH_JPS &&
        ((map != NULL && qd_tilemap_has_costs(map)) || method.four_neighbours ||
         agents.four_neighbours || agents.manhattan)) {
        next = (next + 1) % choices->count;
    }
    const bool is_only_watched = is_search && agents.count == 0 && map != NULL;
    if (!is_only_watched) {
        QD_TRY(set(player, is_search ? QD_EDIT_SEARCH : QD_EDIT_PATTERN, next, error));
    }
    if (is_only_watched || (is_search && watch->methods.is_chosen[0])) {
        method.search = (qd_search)next;
        qd_watch_choose(watch, 0, method);
    }
    qd_player_notify(player, "%s: %s (%s).", is_search ? "Search" : "Pattern",
                     choices->items[next].name, choices->items[next].summary);
    return QD_OK;
}

static qd_status toggle_solver(qd_player *player, const qd_world *world, qd_error *error) {
    const bool is_exact = qd_world_get_def(world)->solver != QD_SOLVER_EXACT;
    QD_TRY(set(player, QD_EDIT_SOLVER, is_exact ? QD_SOLVER_EXACT : QD_SOLVER_STEPPED, error));
    qd_player_notify(player, "Solver: %s",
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
    qd_player_notify(player, "%s", notices[defect][(defects & defect) != 0]);
    return QD_OK;
}

qd_status qd_handle_setting(qd_player *player, const qd_player_command *command, qd_error *error) {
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
    default:
        return next_choice(player, world, command->verb == QD_DO_NEXT_SEARCH, error);
    }
}
