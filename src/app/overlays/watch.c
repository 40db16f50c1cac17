#include "app/overlays/watch.h"

qd_search_method qd_watch_method(const qd_watch *watch, const qd_world *world, uint32_t side) {
    const qd_watch_methods *methods = &watch->methods;
    const qd_agents_def *agents = qd_world_get_agents_def(world);
    const qd_search_method first =
        methods->is_chosen[0]
            ? methods->of[0]
            : (qd_search_method){agents->search, agents->four_neighbours,
                                 .manhattan = agents->manhattan, .landmarks = agents->landmarks};
    const qd_search other =
        first.search == QD_SEARCH_DIJKSTRA ? QD_SEARCH_ASTAR : QD_SEARCH_DIJKSTRA;
    qd_search_method method = side == 0               ? first
                              : methods->is_chosen[1] ? methods->of[1]
                                                      : (qd_search_method){.search = other};
    method.four_neighbours = first.four_neighbours;
    method.unit = qd_max_u32(first.unit, 1);
    method.nearest = first.nearest;
    method.smooth = first.smooth;
    const qd_tilemap *map = qd_world_get_def(world)->map;
    if ((method.four_neighbours || (map != NULL && qd_tilemap_has_costs(map))) &&
        method.search == QD_SEARCH_JPS) {
        method.search = QD_SEARCH_ASTAR;
    }
    method.manhattan &= method.search == QD_SEARCH_ASTAR && !method.four_neighbours;
    method.landmarks &= method.search == QD_SEARCH_ASTAR;
    return method;
}

void qd_watch_choose(qd_watch *watch, uint32_t side, qd_search_method method) {
    watch->methods.is_chosen[side] = true;
    watch->methods.of[side] = method;
}

void qd_watch_stop(qd_watch *watch) {
    for (uint32_t side = 0; side < QD_MAX_SIDES; side++) {
        qd_searcher_destroy(watch->sides[side].searcher);
    }
    *watch = (qd_watch){.methods = watch->methods};
}

void qd_watch_start(qd_watch *watch, const qd_simulation *simulation, qd_tile from, qd_tile to,
                    uint32_t closed) {
    qd_watch_stop(watch);
    watch->is_on = true;
    watch->from = from;
    watch->to = to;
    watch->first_step = (int64_t)simulation->step - closed;
}

uint32_t qd_watch_total(const qd_watch *watch, const qd_simulation *simulation) {
    return qd_max_u32(watch->sides[0].total, watch->sides[simulation->side_count - 1].total);
}

uint32_t qd_watch_closed(const qd_watch *watch, const qd_simulation *simulation) {
    return (uint32_t)qd_clamp((double)((int64_t)simulation->step - watch->first_step), 0,
                              qd_watch_total(watch, simulation));
}

static bool is_same_search(const qd_path_def *a, const qd_path_def *b) {
    return a->start.x == b->start.x && a->start.y == b->start.y && a->goal.x == b->goal.x &&
           a->goal.y == b->goal.y && a->search == b->search &&
           a->four_neighbours == b->four_neighbours && a->manhattan == b->manhattan &&
           a->landmarks == b->landmarks && a->unit == b->unit && a->nearest == b->nearest &&
           a->smooth == b->smooth;
}

/* A search that has changed is run to its end, to learn how long it is. */
static qd_status measure(qd_watch *watch, const qd_simulation *simulation, uint32_t side,
                         qd_error *error) {
    const qd_world *world = qd_simulation_world(simulation);
    const qd_search_method method = qd_watch_method(watch, world, side);
    qd_watched *watched = &watch->sides[side];
    qd_path_def def = qd_path_def_default();
    def.start = watch->from;
    def.goal = watch->to;
    def.search = method.search;
    def.four_neighbours = method.four_neighbours;
    def.manhattan = method.manhattan;
    def.landmarks = method.landmarks;
    def.unit = method.unit;
    def.nearest = method.nearest;
    def.smooth = method.smooth;
    if (watched->searcher != NULL && watched->bodies_revision == simulation->bodies_revision &&
        is_same_search(&def, &watched->def)) {
        return QD_OK;
    }
    qd_searcher_destroy(watched->searcher);
    *watched = (qd_watched){.def = def, .bodies_revision = simulation->bodies_revision};
    QD_TRY(qd_searcher_create(qd_world_get_def(world)->map, &qd_world_get_def(world)->allocator,
                              &watched->searcher, error));
    QD_TRY(qd_searcher_begin(watched->searcher, &def, error));
    QD_TRY(qd_searcher_run(watched->searcher, QD_WHOLE_SEARCH, error));
    watched->total = (uint32_t)qd_searcher_path(watched->searcher)->expanded;
    watched->current = def.goal;
    return QD_OK;
}

static qd_status bring_to(qd_watched *watched, uint32_t closed, qd_error *error) {
    const qd_path *path = qd_searcher_path(watched->searcher);
    if (path->expanded > closed) {
        QD_TRY(qd_searcher_begin(watched->searcher, &watched->def, error));
    }
    /* A unit of budget closes at most one tile. The last goes alone, to see which it is. */
    while (path->state == QD_PATH_SEARCHING && path->expanded < closed) {
        const uint64_t before_last = closed - 1 - path->expanded;
        if (before_last == 0) {
            (void)qd_searcher_queue(watched->searcher, &watched->current, 1);
        }
        QD_TRY(qd_searcher_run(watched->searcher, before_last > 0 ? before_last : 1, error));
    }
    watched->current =
        path->state == QD_PATH_FOUND ? path->tiles[path->tile_count - 1] : watched->current;
    return QD_OK;
}

static qd_status follow(qd_watch *watch, const qd_simulation *simulation, qd_error *error) {
    const uint32_t old_total = qd_watch_total(watch, simulation);
    const bool had_finished =
        watch->sides[0].searcher != NULL && qd_watch_closed(watch, simulation) == old_total;
    for (uint32_t side = 0; side < simulation->side_count; side++) {
        QD_TRY(measure(watch, simulation, side, error));
    }
    if (had_finished && qd_watch_closed(watch, simulation) < qd_watch_total(watch, simulation)) {
        watch->first_step = (int64_t)simulation->step - qd_watch_total(watch, simulation);
    }
    for (uint32_t side = 0; side < simulation->side_count; side++) {
        QD_TRY(bring_to(&watch->sides[side], qd_watch_closed(watch, simulation), error));
    }
    return QD_OK;
}

qd_status qd_watch_follow(qd_watch *watch, const qd_simulation *simulation, qd_error *error) {
    const qd_status status = watch->is_on ? follow(watch, simulation, error) : QD_OK;
    if (status != QD_OK) {
        qd_watch_stop(watch);
    }
    return status;
}
