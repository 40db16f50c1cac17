#include "world/agents.h"

#include "base/def.h"
#include "ecs/storage.h"
#include "tiles/crowd_state.h"
#include "tiles/searcher.h"
#include "world/body.h"

static const double DEFAULT_SPEED_IN_TILES = 4;
static const double DEFAULT_RADIUS_IN_TILES = 0.4;

const qd_agents_def *qd_world_get_agents_def(const qd_world *world) {
    return &world->agents.def;
}

static double speed_of(const qd_world *world, const qd_agents_def *def) {
    return def->speed > 0 ? def->speed : DEFAULT_SPEED_IN_TILES * world->def.tile_size;
}

static qd_vec2 position_of(const qd_world *world, const qd_agent *agent) {
    return qd_multiply(qd_tile_size(&world->def), qd_route_position(&agent->route));
}

static double shorter_tile_side(const qd_world *world) {
    return qd_min(world->def.tile_size, qd_tile_size(&world->def).y);
}

static qd_vec2 velocity_of(const qd_crowd *crowd, const qd_agent *agent, double speed) {
    return agent->has_new_path ? (qd_vec2){0, 0}
                               : qd_scale(qd_route_heading(&agent->route, crowd->aspect), speed);
}

void qd_agents_release(qd_world *world, qd_agents *agents) {
    qd_crowd_destroy(agents->crowd);
    QD_ARRAY_FREE(&world->memory, &agents->bodies);
}

static qd_status check_def(const qd_world *world, const qd_agents_def *def, qd_error *error) {
    QD_TRY(qd_crowd_check_def(def, error));
    if (def->count == 0) {
        return QD_OK;
    }
    if (world->map == NULL) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "agents need a tile map to walk on, and this world has none");
    }
    if (!(def->speed >= 0 && def->speed <= QD_MAX_MAGNITUDE)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "the agents' speed is %g; it must be from 0 to %g",
                       def->speed, QD_MAX_MAGNITUDE);
    }
    if (!(def->radius >= 0 && def->radius <= shorter_tile_side(world) / 2)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the agents' radius is %g; to pass between walls it must be from 0 to half "
                       "a tile, %g",
                       def->radius, shorter_tile_side(world) / 2);
    }
    return QD_OK;
}

qd_status qd_agents_create(qd_world *world, const qd_agents_def *def, const uint32_t *words,
                           uint32_t word_count, qd_agents *agents, qd_error *error) {
    QD_TRY(check_def(world, def, error));
    agents->def = *def;
    if (def->count == 0) {
        return QD_OK;
    }
    const qd_allocator allocator = qd_memory_allocator(&world->memory);
    QD_TRY(qd_crowd_create(world->map, def, world->def.seed, &allocator, world->def.interrupt,
                           &agents->crowd, error));
    agents->crowd->aspect = qd_tile_size(&world->def).y / world->def.tile_size;
    if (word_count > 0) {
        QD_TRY(qd_crowd_import(agents->crowd, words, word_count, error));
    } else if (qd_tilemap_is_blocked(world->map, agents->crowd->agents[0].route.tile)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "every tile of the map is a wall, so agents have nowhere to stand");
    }
    return QD_ARRAY_RESIZE(&world->memory, &agents->bodies, def->count) ? QD_OK
                                                                        : QD_FAIL_MEMORY(error);
}

static void remove_bodies(qd_world *world, const qd_agents *agents, uint32_t count) {
    qd_query_tree_outdate(&world->query_tree);
    while (count > 0) {
        (void)qd_entity_destroy_sealed(world->ecs, agents->bodies.items[--count], NULL);
    }
}

qd_status qd_agents_add_bodies(qd_world *world, qd_agents *agents, qd_error *error) {
    const qd_agents_def *def = &agents->def;
    const double radius =
        def->radius > 0 ? def->radius : DEFAULT_RADIUS_IN_TILES * shorter_tile_side(world);
    for (uint32_t i = 0; i < def->count; i++) {
        const qd_agent *agent = &agents->crowd->agents[i];
        qd_entity *body = &agents->bodies.items[i];
        const qd_status status =
            qd_world_add_agent_body(world, i, position_of(world, agent), radius, body, error);
        if (status != QD_OK) {
            remove_bodies(world, agents, i);
            return status;
        }
        *QD_GET(qd_vec2, world->ecs, *body, world->columns.body.velocity) =
            velocity_of(agents->crowd, agent, speed_of(world, def));
    }
    remove_bodies(world, &world->agents, world->agents.bodies.count);
    return QD_OK;
}

qd_status qd_agents_save(qd_world *world, qd_memory *memory, qd_u32_array *words, qd_error *error) {
    const qd_crowd *crowd = world->agents.crowd;
    words->count = 0;
    if (crowd == NULL) {
        return QD_OK;
    }
    QD_TRY(qd_error_from(error, qd_dispatch_finish(crowd->dispatch)));
    return qd_crowd_export(crowd, memory, words) ? QD_OK : QD_FAIL_MEMORY(error);
}

/* After an order between steps, so that they are those which a saved world would start with. */
static void refresh_velocities(qd_world *world, uint32_t first, uint32_t count) {
    const qd_crowd *crowd = world->agents.crowd;
    for (uint32_t i = first; i < first + count; i++) {
        *QD_GET(qd_vec2, world->ecs, world->agents.bodies.items[i], world->columns.body.velocity) =
            velocity_of(crowd, &crowd->agents[i], speed_of(world, &crowd->def));
    }
}

static qd_status replace_agents(qd_world *world, const qd_agents_def *def, qd_error *error) {
    qd_agents made = {0};
    qd_status status = qd_agents_create(world, def, NULL, 0, &made, error);
    status = status == QD_OK ? qd_agents_add_bodies(world, &made, error) : status;
    qd_agents_release(world, status == QD_OK ? &world->agents : &made);
    world->agents = status == QD_OK ? made : world->agents;
    return status;
}

qd_status qd_world_set_agents(qd_world *world, const qd_agents_def *def, qd_error *error) {
    qd_agents_def full;
    QD_TRY(qd_def_read(&full, sizeof full, def, "qd_agents_def", error));
    QD_TRY(check_def(world, &full, error));
    if (full.count > 0 && world->def.solver == QD_SOLVER_EXACT) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                       "the exact solver cannot do agents; use the stepped one, or no agents");
    }
    qd_crowd *crowd = world->agents.crowd;
    if (crowd == NULL || full.count != crowd->def.count || full.radius != crowd->def.radius) {
        return replace_agents(world, &full, error);
    }
    QD_TRY(qd_crowd_switch(crowd, &full, error));
    world->agents.def = full;
    refresh_velocities(world, 0, full.count);
    return QD_OK;
}

qd_status qd_agents_step(qd_world *world, qd_error *error) {
    qd_crowd *crowd = world->agents.crowd;
    if (crowd == NULL) {
        return QD_OK;
    }
    const double speed = speed_of(world, &crowd->def);
    QD_TRY(qd_crowd_step(crowd, speed * world->def.dt / world->def.tile_size, error));
    for (uint32_t i = 0; i < world->bodies.slice_count; i++) {
        const qd_body_slice *slice = &world->bodies.slices[i];
        for (uint32_t row = 0; slice->role == QD_ROLE_AGENT && row < slice->count; row++) {
            const qd_agent *agent = &crowd->agents[slice->id[row] - QD_FIRST_AGENT_ID];
            slice->position[row] = position_of(world, agent);
            slice->velocity[row] = velocity_of(crowd, agent, speed);
        }
    }
    qd_crowd_end_step(crowd);
    return QD_OK;
}

qd_status qd_world_send_agent(qd_world *world, uint32_t agent, qd_tile goal, qd_error *error) {
    if (world->agents.crowd == NULL) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "this world has no agents");
    }
    QD_TRY(qd_crowd_send(world->agents.crowd, agent, goal, error));
    refresh_velocities(world, agent, 1);
    return QD_OK;
}

qd_status qd_world_set_cost(qd_world *world, qd_tile tile, double cost, qd_error *error) {
    if (world->map == NULL) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED, "this scene has no tile map to paint costs on");
    }
    qd_crowd *crowd = world->agents.crowd;
    const double old = qd_tilemap_cost(world->map, tile);
    if (crowd == NULL || cost == old || !qd_terrain_contains(&world->map->terrain, tile)) {
        return qd_tilemap_set_cost(world->map, tile, cost, error);
    }
    QD_TRY(qd_tilemap_check_cost(cost, error));
    QD_TRY(qd_search_check_costs(crowd->def.search, true, error));
    qd_crowd_map_will_change(crowd);
    QD_TRY(qd_tilemap_set_cost(world->map, tile, cost, error));
    if (cost > old) {
        qd_crowd_reconsider(crowd, tile);
        refresh_velocities(world, 0, crowd->stats.count);
    }
    qd_crowd_map_did_change(crowd);
    return QD_OK;
}

bool qd_world_get_agent(const qd_world *world, uint32_t agent, qd_agent_info *info) {
    const qd_crowd *crowd = world->agents.crowd;
    if (crowd == NULL || agent >= crowd->stats.count) {
        return false;
    }
    qd_crowd_wait(crowd);
    const qd_agent *found = &crowd->agents[agent];
    *info = (qd_agent_info){found->state, found->waited, found->goal, position_of(world, found),
                            world->agents.bodies.items[agent]};
    return true;
}

const qd_agents_stats *qd_world_get_agents_stats(const qd_world *world) {
    static const qd_agents_stats none = {0};
    return world->agents.crowd != NULL ? &world->agents.crowd->stats : &none;
}

qd_tile qd_agents_origin(const qd_world *world, uint32_t agent) {
    qd_crowd_wait(world->agents.crowd);
    return world->agents.crowd->agents[agent].origin;
}

qd_status qd_agents_repeat_search(qd_world *world, uint32_t agent, const qd_searcher **searcher,
                                  qd_error *error) {
    qd_crowd_wait(world->agents.crowd);
    return qd_crowd_watch(world->agents.crowd, agent, QD_WHOLE_SEARCH, searcher, error);
}

const qd_searcher *qd_agents_searcher(const qd_world *world, uint32_t index) {
    qd_dispatch *dispatch = world->agents.crowd->dispatch;
    qd_dispatch_wait(dispatch);
    return index < qd_dispatch_lane_count(dispatch) ? qd_dispatch_searcher(dispatch, index) : NULL;
}

qd_agent_state qd_agents_state(const qd_world *world, uint32_t agent) {
    const qd_crowd *crowd = world->agents.crowd;
    if (agent < crowd->timeline.row_count && qd_timeline_length(&crowd->timeline) > 0) {
        return qd_timeline_at(&crowd->timeline, agent, 0);
    }
    qd_crowd_wait(crowd);
    return crowd->agents[agent].state;
}

uint32_t qd_agents_timeline_text(const qd_world *world, uint32_t agent, uint32_t steps,
                                 uint32_t width, char *text) {
    return qd_timeline_text(&world->agents.crowd->timeline, agent, steps, width, text);
}

uint32_t qd_agents_timeline_length(const qd_world *world) {
    return world->agents.crowd != NULL ? qd_timeline_length(&world->agents.crowd->timeline) : 0;
}
