/* The order of the words is part of the scene format: add at the end, and never move any. */
#include "tiles/crowd_state.h"

#include "base/error.h"
#include "tiles/searcher.h"

#include <math.h>

enum {
    HALF_BITS = 16 /* a tile, or two legs, make one word */
};

typedef struct writer {
    qd_memory *memory;
    qd_u32_array *words;
    bool is_whole;
} writer;

static void put(writer *out, uint32_t word) {
    out->is_whole = out->is_whole && QD_ARRAY_PUSH(out->memory, out->words, word);
}

static void put_wide(writer *out, uint64_t value) {
    put(out, (uint32_t)value);
    put(out, (uint32_t)(value >> 32));
}

static void put_tile(writer *out, qd_tile tile) {
    put(out, (uint32_t)tile.y << HALF_BITS | (uint32_t)tile.x);
}

static void put_agent(writer *out, const qd_agent *agent) {
    const qd_route *route = &agent->route;
    uint64_t progress;
    memcpy(&progress, &route->progress, sizeof progress);
    put(out, agent->state);
    put(out, agent->has_new_path);
    put(out, agent->waited);
    put(out, agent->rest);
    put_tile(out, agent->origin);
    put_tile(out, agent->goal);
    put_tile(out, route->tile);
    put_wide(out, progress);
    put(out, route->count - route->next);
    for (uint32_t leg = route->next; leg < route->count; leg += 2) {
        const uint32_t second = leg + 1 < route->count ? route->legs[leg + 1] : 0;
        put(out, second << HALF_BITS | route->legs[leg]);
    }
}

bool qd_crowd_export(const qd_crowd *crowd, qd_memory *memory, qd_u32_array *words) {
    qd_crowd_wait(crowd);
    words->count = 0;
    writer out = {memory, words, true};
    put_wide(&out, crowd->random.state);
    put_wide(&out, crowd->stats.searches);
    put_wide(&out, crowd->stats.arrived);
    put_wide(&out, crowd->stats.unreachable);
    put(&out, crowd->stats.waiting);
    put_wide(&out, qd_dispatch_totals(crowd->dispatch)->work);
    put_wide(&out, qd_dispatch_totals(crowd->dispatch)->size);
    for (uint32_t i = 0; i < crowd->stats.count; i++) {
        put_agent(&out, &crowd->agents[i]);
    }
    for (uint32_t place = 0; place < crowd->queue.count; place++) {
        put(&out, crowd->queue.items[place]);
    }
    for (uint32_t lane = 0; lane < qd_dispatch_lane_count(crowd->dispatch); lane++) {
        const qd_lane_task task = qd_dispatch_task(crowd->dispatch, lane);
        if (task.agent != QD_NO_AGENT) {
            put(&out, task.agent);
            put(&out, lane);
            put_wide(&out, task.work);
        }
    }
    return out.is_whole;
}

typedef struct reader {
    qd_crowd *crowd;
    const uint32_t *words;
    uint32_t next, count;
    bool is_sound;
} reader;

static bool require(reader *in, bool condition) {
    in->is_sound = in->is_sound && condition;
    return in->is_sound;
}

/* 0 once anything has been wrong. */
static uint32_t take_at_most(reader *in, uint32_t most) {
    return require(in, in->next < in->count && in->words[in->next] <= most) ? in->words[in->next++]
                                                                            : 0;
}

static uint32_t take(reader *in) {
    return take_at_most(in, UINT32_MAX);
}

static uint64_t take_wide(reader *in) {
    const uint64_t low = take(in);
    return (uint64_t)take(in) << 32 | low;
}

static qd_tile take_tile(reader *in) {
    const uint32_t word = take(in);
    const qd_tile tile = {(uint16_t)word, (int32_t)(word >> HALF_BITS)};
    require(in, qd_terrain_contains(&in->crowd->map->terrain, tile));
    return tile;
}

static void take_agent(reader *in, qd_agent *agent) {
    qd_route *route = &agent->route;
    agent->state = (qd_agent_state)take_at_most(in, QD_AGENT_UNREACHABLE);
    const bool is_walking = agent->state == QD_AGENT_WALKING;
    agent->has_new_path = take_at_most(in, is_walking) != 0;
    agent->waited = take(in);
    agent->rest = take(in);
    agent->origin = take_tile(in);
    agent->goal = take_tile(in);
    route->tile = take_tile(in);
    const uint64_t progress = take_wide(in);
    memcpy(&route->progress, &progress, sizeof progress);
    route->count = take_at_most(in, is_walking ? in->crowd->leg_capacity : 0);
    require(in, route->progress >= 0 && route->progress <= (route->count > 0 ? sqrt(2.0) : 0));
    for (uint32_t leg = 0, word = 0; leg < route->count; leg++) {
        word = leg % 2 == 0 ? take(in) : word >> HALF_BITS;
        route->legs[leg] = (qd_leg)word;
        require(in, qd_leg_moves(route->legs[leg]) > 0);
    }
}

/* The next word must name an agent in this state that has not been named before. */
static uint32_t claim_agent(reader *in, qd_agent_state state, bool *is_claimed) {
    const uint32_t index = take_at_most(in, in->crowd->stats.count - 1);
    require(in, in->crowd->agents[index].state == state && !is_claimed[index]);
    is_claimed[index] = true;
    return index;
}

static qd_status take_task(reader *in, bool *is_claimed) {
    qd_crowd *crowd = in->crowd;
    const uint32_t index = claim_agent(in, QD_AGENT_SEARCHING, is_claimed);
    const uint32_t lane = take_at_most(in, qd_dispatch_lane_count(crowd->dispatch) - 1);
    const qd_lane_task task = {index, take_wide(in)};
    const qd_agent *agent = &crowd->agents[index];
    if (require(in, qd_dispatch_task(crowd->dispatch, lane).agent == QD_NO_AGENT &&
                        qd_tile_equals(agent->origin, agent->route.tile) &&
                        !qd_tilemap_is_blocked(crowd->map, agent->origin) &&
                        !qd_tilemap_is_blocked(crowd->map, agent->goal))) {
        QD_TRY(qd_dispatch_resume(crowd->dispatch, lane, task));
        require(in, qd_dispatch_searcher(crowd->dispatch, lane)->path.work == task.work);
    }
    return QD_OK;
}

static qd_status take_crowd(reader *in, bool *is_claimed) {
    qd_crowd *crowd = in->crowd;
    crowd->random.state = take_wide(in);
    crowd->stats.searches = take_wide(in);
    crowd->stats.arrived = take_wide(in);
    crowd->stats.unreachable = take_wide(in);
    crowd->stats.waiting = take(in);
    qd_dispatch_totals(crowd->dispatch)->work = take_wide(in);
    qd_dispatch_totals(crowd->dispatch)->size = take_wide(in);
    uint32_t searching = 0;
    crowd->queue.count = 0;
    for (uint32_t i = 0; i < crowd->stats.count; i++) {
        take_agent(in, &crowd->agents[i]);
        crowd->queue.count += crowd->agents[i].state == QD_AGENT_WAITING;
        searching += crowd->agents[i].state == QD_AGENT_SEARCHING;
    }
    for (uint32_t place = 0; place < crowd->queue.count; place++) {
        crowd->queue.items[place] = claim_agent(in, QD_AGENT_WAITING, is_claimed);
    }
    for (; searching > 0; searching--) {
        QD_TRY(take_task(in, is_claimed));
    }
    /* This also checks the routes and the queue against the map before anything uses them. */
    crowd->has_map_changed = true;
    return require(in, in->next == in->count) ? QD_OK : QD_ERROR_INPUT;
}

qd_status qd_crowd_import(qd_crowd *crowd, const uint32_t *words, uint32_t count, qd_error *error) {
    bool *is_claimed = qd_allocate(&crowd->memory, crowd->stats.count, sizeof *is_claimed);
    reader in = {crowd, words, 0, count, true};
    const qd_status status = is_claimed != NULL ? take_crowd(&in, is_claimed) : QD_ERROR_MEMORY;
    qd_free(&crowd->memory, is_claimed);
    if (status == QD_ERROR_INPUT) {
        return QD_FAIL(error, status,
                       "the agents' saved state does not fit this map and these agents, from "
                       "number %u on; remove it to start them afresh",
                       in.next);
    }
    return qd_error_from(error, status);
}
