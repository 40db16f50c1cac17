/* The commands that steer the watched search. */
#include "app/playback/player_state.h"
#include "io/choices.h"

enum {
    WIDEST_UNIT = 4
};

static bool fits(const qd_world *world, qd_tile corner, uint32_t unit) {
    for (uint32_t i = 0; i < unit * unit; i++) {
        const qd_tile tile = {corner.x + (int32_t)(i % unit), corner.y + (int32_t)(i / unit)};
        if (qd_tilemap_is_blocked(qd_world_get_def(world)->map, tile)) {
            return false;
        }
    }
    return true;
}

static qd_status next_heuristic(qd_player *player, qd_search_method method, qd_error *error) {
    if (method.search != QD_SEARCH_ASTAR) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                       "only astar has a choice of heuristic; J changes the search");
    }
    if (method.four_neighbours) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                       "4 neighbours use manhattan distance; with 8 there is a choice");
    }
    const bool was_octile = !method.manhattan && !method.landmarks;
    method.landmarks = method.manhattan;
    method.manhattan = was_octile;
    qd_watch_choose(&player->inspector.watch, 0, method);
    qd_player_notify(
        player, "Heuristic: %s",
        method.manhattan   ? "manhattan. It guesses too high, so the path may not be the shortest."
        : method.landmarks ? "landmarks. Distances to a few far tiles let it guess round walls."
                           : "octile. It never guesses too high, so the path is the shortest.");
    return QD_OK;
}

static void toggle_neighbours(qd_player *player, qd_search_method method) {
    const bool leaves_jps = method.search == QD_SEARCH_JPS;
    method.four_neighbours = !method.four_neighbours;
    method.search = leaves_jps ? QD_SEARCH_ASTAR : method.search;
    qd_watch_choose(&player->inspector.watch, 0, method);
    qd_player_notify(player, "Neighbours: %s.%s",
                     method.four_neighbours ? "4, with no diagonals" : "8",
                     leaves_jps ? " The search is astar, since jps needs 8." : "");
}

/* The unit goes round from 1 to the widest that fits at both ends, or to WIDEST_UNIT. */
static void change_trip(qd_player *player, const qd_world *world, qd_verb verb) {
    qd_watch *watch = &player->inspector.watch;
    qd_search_method method = qd_watch_method(watch, world, 0);
    if (verb == QD_DO_TOGGLE_SMOOTH) {
        method.smooth = !method.smooth;
        qd_player_notify(player, "Smoothing: %s.", method.smooth ? "on" : "off");
    } else if (verb == QD_DO_TOGGLE_NEAREST) {
        method.nearest = !method.nearest;
        qd_player_notify(player, "If the goal is cut off: %s.",
                         method.nearest ? "go to the nearest tile" : "no path");
    } else {
        const bool has_room = fits(world, watch->from, method.unit + 1) &&
                              (method.nearest || fits(world, watch->to, method.unit + 1));
        method.unit = has_room && method.unit < WIDEST_UNIT ? method.unit + 1 : 1;
        qd_player_notify(player, "The unit is %u by %u.%s", method.unit, method.unit,
                         has_room ? "" : " A wider one does not fit at both ends.");
    }
    qd_watch_choose(watch, 0, method);
}

/* Goes round astar, astar by manhattan, dijkstra and jps, leaving out those that need 8. With
 * costs, it is the first two. */
static void next_second(qd_player *player, const qd_world *world, bool is_onward) {
    static const qd_search_method round[] = {{.search = QD_SEARCH_ASTAR},
                                             {.search = QD_SEARCH_DIJKSTRA},
                                             {.search = QD_SEARCH_JPS},
                                             {QD_SEARCH_ASTAR, .manhattan = true}};
    qd_watch *watch = &player->inspector.watch;
    const qd_search_method present = qd_watch_method(watch, world, 1);
    const uint32_t count =
        present.four_neighbours || qd_tilemap_has_costs(qd_world_get_def(world)->map)
            ? 2
            : QD_COUNT_OF(round);
    const uint32_t place = present.manhattan ? count - 1 : present.search;
    const qd_search_method next = round[(place + (is_onward ? 1 : count - 1)) % count];
    qd_watch_choose(watch, 1, next);
    qd_player_notify(player, "Search on the right: %s%s.", qd_searches.items[next.search].name,
                     qd_search_method_guide(next));
}

static qd_status seek(qd_player *player, const qd_player_command *command, qd_error *error) {
    const qd_simulation *simulation = player->simulation;
    qd_watch *watch = &player->inspector.watch;
    QD_TRY(qd_watch_follow(watch, simulation, error));
    const double from = command->verb == QD_DO_STEP_SEARCH ? qd_watch_closed(watch, simulation) : 0;
    const double closed =
        qd_clamp(from + (double)command->amount, 0, qd_watch_total(watch, simulation));
    watch->first_step = (int64_t)simulation->step - (int64_t)closed;
    player->is_paused = true;
    return QD_OK;
}

qd_status qd_handle_search(qd_player *player, const qd_player_command *command, qd_error *error) {
    const qd_world *world = qd_simulation_world(player->simulation);
    qd_watch *watch = &player->inspector.watch;
    if (!watch->is_on) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                       "no search is being watched; on a map, take tool 8 and drag one out");
    }
    const qd_tile tile = qd_tile_under(world, command->point);
    switch (command->verb) {
    case QD_DO_NEXT_HEURISTIC:
        return next_heuristic(player, qd_watch_method(watch, world, 0), error);
    case QD_DO_TOGGLE_NEIGHBOURS:
        toggle_neighbours(player, qd_watch_method(watch, world, 0));
        return QD_OK;
    case QD_DO_TOGGLE_SMOOTH:
    case QD_DO_TOGGLE_NEAREST:
    case QD_DO_NEXT_UNIT:
        change_trip(player, world, command->verb);
        return QD_OK;
    case QD_DO_NEXT_BROAD:
        next_second(player, world, command->amount >= 0);
        return QD_OK;
    case QD_DO_MOVE_END:
        /* Over a wall it waits on the last open tile. */
        if (fits(world, tile, qd_watch_method(watch, world, 0).unit)) {
            *(command->side == 0 ? &watch->from : &watch->to) = tile;
        }
        return QD_OK;
    default:
        return seek(player, command, error);
    }
}
