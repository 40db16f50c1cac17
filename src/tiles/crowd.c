/* The life of an agent: choose, ask, walk, rest. */
#include "tiles/crowd.h"

#include "base/error.h"
#include "base/number.h"
#include "tiles/searcher.h"

enum {
    DEFAULT_WORKERS = 2,
    MAP_TILES_A_BUDGET_UNIT = 8, /* so a search lasts a few steps on a map of any size */
    LEAST_DEFAULT_BUDGET = 64,
    MOST_DEFAULT_BUDGET = 16384,
    MOST_LEGS = 512,
    LEAST_REST_STEPS = 20,
    MOST_REST_STEPS = 60,
    RANDOM_TILE_TRIES = 64
};

static qd_path_def search_of(const qd_agents_def *def) {
    return (qd_path_def){.struct_size = sizeof(qd_path_def),
                         .search = def->search,
                         .four_neighbours = def->four_neighbours,
                         .manhattan = def->manhattan,
                         .landmarks = def->landmarks};
}

qd_status qd_crowd_check_def(const qd_agents_def *def, qd_error *error) {
    if (def->count > QD_MAX_AGENTS) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "%s agents is past the limit of %s",
                       qd_number_grouped(def->count).text, qd_number_grouped(QD_MAX_AGENTS).text);
    }
    if (def->workers > QD_MAX_SEARCH_WORKERS) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "%u search workers is past the limit of %d",
                       def->workers, QD_MAX_SEARCH_WORKERS);
    }
    if ((uint32_t)def->pattern > QD_PATTERN_POOL) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "%d is not a qd_pattern", (int)def->pattern);
    }
    const qd_path_def search = search_of(def);
    return qd_path_def_check_search(&search, error);
}

static uint32_t tile_count(const qd_crowd *crowd) {
    return (uint32_t)(crowd->map->terrain.width * crowd->map->terrain.height);
}

qd_status qd_crowd_switch(qd_crowd *crowd, const qd_agents_def *def, qd_error *error) {
    QD_TRY(qd_crowd_check_def(def, error));
    QD_TRY(qd_search_check_costs(def->search, qd_tilemap_has_costs(crowd->map), error));
    const uint32_t default_budget =
        qd_max_u32(qd_min_u32(tile_count(crowd) / MAP_TILES_A_BUDGET_UNIT, MOST_DEFAULT_BUDGET),
                   LEAST_DEFAULT_BUDGET);
    const qd_dispatch_def wanted = {.map = crowd->map,
                                    .agents = crowd->agents,
                                    .agent_count = crowd->stats.count,
                                    .queue = &crowd->queue,
                                    .leg_capacity = crowd->leg_capacity,
                                    .search = search_of(def),
                                    .pattern = def->pattern,
                                    .workers = def->workers > 0 ? def->workers : DEFAULT_WORKERS,
                                    .budget = def->budget > 0 ? def->budget : default_budget,
                                    .is_adaptive = def->budget == 0,
                                    .interrupt = crowd->interrupt};
    qd_dispatch *dispatch;
    QD_TRY(qd_dispatch_create(&wanted, &crowd->memory, &dispatch, error));
    if (crowd->dispatch != NULL) {
        qd_crowd_wait(crowd);
        qd_dispatch_recall(crowd->dispatch);
        qd_dispatch_destroy(crowd->dispatch);
    }
    crowd->dispatch = dispatch;
    crowd->def = *def;
    return QD_OK;
}

/* A wall only if the map has nothing else. */
static qd_tile random_open_tile(qd_crowd *crowd) {
    const uint32_t width = (uint32_t)crowd->map->terrain.width;
    qd_tile tile = {0, 0};
    for (uint32_t tries = 0; tries < RANDOM_TILE_TRIES; tries++) {
        const uint32_t index = qd_random_below(&crowd->random, tile_count(crowd));
        tile = (qd_tile){(int32_t)(index % width), (int32_t)(index / width)};
        if (!qd_tilemap_is_blocked(crowd->map, tile)) {
            return tile;
        }
    }
    return qd_terrain_next_open(&crowd->map->terrain, tile);
}

static void rest(qd_crowd *crowd, qd_agent *agent, qd_agent_state state) {
    *(state == QD_AGENT_AT_GOAL ? &crowd->stats.arrived : &crowd->stats.unreachable) += 1;
    agent->state = state;
    agent->rest =
        LEAST_REST_STEPS + qd_random_below(&crowd->random, MOST_REST_STEPS - LEAST_REST_STEPS + 1);
}

/* Regions answer for a goal that cannot be reached, so every search in the queue will succeed. */
static void queue_or_refuse(qd_crowd *crowd, uint32_t index) {
    qd_agent *agent = &crowd->agents[index];
    agent->origin = agent->route.tile;
    if (qd_tilemap_connects(crowd->map, agent->origin, agent->goal)) {
        agent->state = QD_AGENT_WAITING;
        crowd->queue.items[crowd->queue.count++] = index;
    } else {
        rest(crowd, agent, QD_AGENT_UNREACHABLE);
    }
}

static void ask_for_path(qd_crowd *crowd, uint32_t index, qd_tile goal) {
    crowd->agents[index].goal = goal;
    crowd->agents[index].waited = 0;
    queue_or_refuse(crowd, index);
}

static qd_status populate(qd_crowd *crowd, const qd_agents_def *def, qd_error *error) {
    const qd_terrain *terrain = &crowd->map->terrain;
    qd_memory *memory = &crowd->memory;
    crowd->stats.count = def->count;
    crowd->leg_capacity = qd_min_u32(2 * (uint32_t)(terrain->width + terrain->height), MOST_LEGS);
    crowd->timeline.row_count = qd_min_u32(def->count, QD_TIMELINE_ROWS);
    crowd->agents = qd_allocate(memory, def->count, sizeof *crowd->agents);
    crowd->legs = qd_allocate(memory, def->count, crowd->leg_capacity * sizeof *crowd->legs);
    crowd->timeline.states = qd_allocate(memory, crowd->timeline.row_count, QD_TIMELINE_STEPS);
    crowd->sort_scratch = qd_allocate(memory, def->count, 2 * sizeof *crowd->sort_scratch);
    if (crowd->agents == NULL || crowd->sort_scratch == NULL || crowd->legs == NULL ||
        crowd->timeline.states == NULL || !QD_ARRAY_RESERVE(memory, &crowd->queue, def->count)) {
        return QD_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < def->count; i++) {
        crowd->agents[i].route = (qd_route){.tile = random_open_tile(crowd),
                                            .legs = crowd->legs + (size_t)i * crowd->leg_capacity};
        ask_for_path(crowd, i, random_open_tile(crowd));
    }
    return qd_crowd_switch(crowd, def, error);
}

qd_status qd_crowd_create(const qd_tilemap *map, const qd_agents_def *def, uint64_t seed,
                          const qd_allocator *allocator, qd_interrupt interrupt, qd_crowd **crowd,
                          qd_error *error) {
    *crowd = NULL;
    QD_TRY(qd_crowd_check_def(def, error));
    qd_crowd *made = qd_object_allocate(allocator, sizeof *made);
    if (made == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    made->map = map;
    made->aspect = 1;
    made->interrupt = interrupt;
    made->random.state = qd_mix(~seed); /* apart from whatever else draws on the seed */
    const qd_status status = populate(made, def, error);
    if (status != QD_OK) {
        qd_crowd_destroy(made);
        return status;
    }
    *crowd = made;
    return QD_OK;
}

void qd_crowd_destroy(qd_crowd *crowd) {
    if (crowd == NULL) {
        return;
    }
    qd_dispatch_destroy(crowd->dispatch);
    qd_searcher_destroy(crowd->watcher);
    QD_ARRAY_FREE(&crowd->memory, &crowd->queue);
    qd_free(&crowd->memory, crowd->timeline.states);
    qd_free(&crowd->memory, crowd->sort_scratch);
    qd_free(&crowd->memory, crowd->legs);
    qd_free(&crowd->memory, crowd->agents);
    qd_object_free(crowd);
}

void qd_crowd_map_will_change(qd_crowd *crowd) {
    qd_crowd_wait(crowd);
    qd_dispatch_before_change(crowd->dispatch);
}

void qd_crowd_map_did_change(qd_crowd *crowd) {
    qd_dispatch_after_change(crowd->dispatch);
    crowd->has_map_changed = true;
}

void qd_crowd_reconsider(qd_crowd *crowd, qd_tile tile) {
    for (uint32_t i = 0; i < crowd->stats.count; i++) {
        if (qd_route_enters(&crowd->agents[i].route, tile)) {
            qd_route_cut_short(&crowd->agents[i].route);
        }
    }
}

/* Does nothing to agents that the change has not touched. */
static void notice_map(qd_crowd *crowd) {
    const qd_terrain *terrain = &crowd->map->terrain;
    const bool has_room =
        !qd_terrain_is_blocked(terrain, qd_terrain_next_open(terrain, (qd_tile){0}));
    for (uint32_t i = 0; i < crowd->stats.count; i++) {
        qd_route *route = &crowd->agents[i].route;
        if (has_room && qd_terrain_is_blocked(terrain, route->tile)) {
            qd_route_stand(route, qd_terrain_nearest_open(terrain, route->tile));
        }
        qd_route_avoid_walls(route, terrain);
    }
    qd_dispatch_recall_cut_off(crowd->dispatch);
    const uint32_t queued = crowd->queue.count;
    crowd->queue.count = 0;
    for (uint32_t place = 0; place < queued; place++) {
        queue_or_refuse(crowd, crowd->queue.items[place]);
    }
    crowd->has_map_changed = false;
}

/* A route that ends short of the goal was cut, or was too long to hold. */
static void walk(qd_crowd *crowd, uint32_t index, double distance) {
    qd_agent *agent = &crowd->agents[index];
    qd_route_walk(&agent->route, distance, crowd->aspect);
    if (!qd_route_is_over(&agent->route)) {
        return;
    }
    if (qd_tile_equals(agent->route.tile, agent->goal)) {
        rest(crowd, agent, QD_AGENT_AT_GOAL);
    } else {
        ask_for_path(crowd, index, agent->goal);
    }
}

/* Returns what the agent spent the step on. */
static qd_agent_state act(qd_crowd *crowd, uint32_t index, double distance) {
    qd_agent *agent = &crowd->agents[index];
    const qd_agent_state state = agent->has_new_path ? QD_AGENT_SEARCHING : agent->state;
    if (state == QD_AGENT_WAITING || state == QD_AGENT_SEARCHING) {
        agent->waited++;
        crowd->stats.waiting++;
        crowd->stats.searches += agent->has_new_path;
        agent->has_new_path = false;
    } else if (state == QD_AGENT_WALKING) {
        walk(crowd, index, distance);
    } else if (agent->rest > 1) {
        agent->rest--;
    } else {
        ask_for_path(crowd, index, random_open_tile(crowd));
    }
    return state;
}

qd_status qd_crowd_step(qd_crowd *crowd, double distance, qd_error *error) {
    QD_TRY(qd_error_from(error, qd_dispatch_finish(crowd->dispatch)));
    if (crowd->has_map_changed) {
        notice_map(crowd);
    }
    qd_budget_order_queue(&crowd->queue, crowd->agents, crowd->sort_scratch);
    QD_TRY(qd_error_from(error, qd_dispatch_before_walking(crowd->dispatch)));
    uint8_t *column = qd_timeline_advance(&crowd->timeline);
    crowd->stats.waiting = 0;
    for (uint32_t i = 0; i < crowd->stats.count; i++) {
        const qd_agent_state state = act(crowd, i, distance);
        if (i < crowd->timeline.row_count) {
            column[i] = (uint8_t)state;
        }
    }
    return QD_OK;
}

void qd_crowd_end_step(qd_crowd *crowd) {
    qd_budget_order_queue(&crowd->queue, crowd->agents, crowd->sort_scratch);
    qd_dispatch_after_walking(crowd->dispatch);
}

static qd_status check_agent(const qd_crowd *crowd, uint32_t agent, qd_error *error) {
    if (agent >= crowd->stats.count) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "there is no agent %u; they go from 0 to %u",
                       agent, crowd->stats.count - 1);
    }
    return QD_OK;
}

qd_status qd_crowd_send(qd_crowd *crowd, uint32_t agent, qd_tile goal, qd_error *error) {
    QD_TRY(check_agent(crowd, agent, error));
    QD_TRY(qd_tilemap_check_open(crowd->map, goal, "goal", error));
    qd_crowd_wait(crowd);
    qd_agent *sent = &crowd->agents[agent];
    if (sent->state == QD_AGENT_WAITING && qd_tilemap_connects(crowd->map, sent->origin, goal)) {
        sent->goal = goal; /* and it keeps its place in the queue */
        return QD_OK;
    }
    if (sent->state == QD_AGENT_WAITING || sent->state == QD_AGENT_SEARCHING) {
        qd_dispatch_withdraw(crowd->dispatch, agent);
    }
    qd_route_cut_short(&sent->route);
    sent->has_new_path = false;
    if (qd_route_is_over(&sent->route)) {
        ask_for_path(crowd, agent, goal);
    } else {
        sent->goal = goal;
    }
    return QD_OK;
}

static bool is_same_search(const qd_path_def *a, const qd_path_def *b) {
    return qd_tile_equals(a->start, b->start) && qd_tile_equals(a->goal, b->goal) &&
           a->search == b->search && a->four_neighbours == b->four_neighbours &&
           a->manhattan == b->manhattan && a->landmarks == b->landmarks;
}

qd_status qd_crowd_watch(qd_crowd *crowd, uint32_t agent, uint64_t expanded,
                         const qd_searcher **searcher, qd_error *error) {
    *searcher = NULL;
    QD_TRY(check_agent(crowd, agent, error));
    qd_path_def request = search_of(&crowd->def);
    request.start = crowd->agents[agent].origin;
    request.goal = crowd->agents[agent].goal;
    if (qd_tilemap_is_blocked(crowd->map, request.start) ||
        qd_tilemap_is_blocked(crowd->map, request.goal)) {
        return QD_OK;
    }
    if (crowd->watcher == NULL) {
        const qd_allocator allocator = qd_memory_allocator(&crowd->memory);
        QD_TRY(qd_searcher_create(crowd->map, &allocator, &crowd->watcher, error));
    }
    const qd_path *path = qd_searcher_path(crowd->watcher);
    if (crowd->watcher->revision != crowd->map->revision || path->expanded > expanded ||
        !is_same_search(&crowd->watcher->def, &request)) {
        QD_TRY(qd_searcher_begin(crowd->watcher, &request, error));
    }
    while (path->state == QD_PATH_SEARCHING && path->expanded < expanded) {
        /* An expansion costs at least 1, so this never passes the count. */
        QD_TRY(qd_searcher_run(crowd->watcher, expanded - path->expanded, error));
    }
    *searcher = crowd->watcher;
    return QD_OK;
}
