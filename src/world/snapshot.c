/* Taking a world's state and putting it back. A scene file and a snapshot differ only in where the
 * bodies come from: the first adds each from its def, and the second copies the ECS whole. */
#include <quadrille/snapshot.h>

#include "ecs/storage.h"
#include "tiles/tilemap.h"
#include "world/agents.h"
#include "world/covered.h"
#include "world/exact_system.h"
#include "world/map_copy.h"

struct qd_snapshot {
    qd_memory memory;
    qd_world_def def; /* without its map */
    qd_vec2 first_size;
    char broad[QD_BROAD_SPEC_SIZE];
    qd_world_state state; /* points into the next two */
    qd_u32_array words;
    QD_ARRAY(qd_body_flight) flights;
    qd_u32_array next_words; /* written first, so that a failed retake changes nothing */

    qd_ecs *ecs;
    const qd_shape *shapes[QD_MAX_SHAPES];
    qd_polyline_list polylines;
    qd_map_copy *map;
    qd_covered *covered;
    uint32_t wall_count;
    bool are_walls_stale;
    uint32_t newcomers, defects;
    qd_world_stats stats;
    QD_ARRAY(qd_collision) collisions;
    qd_contact_events events;
};

qd_status qd_world_get_state(qd_world *world, qd_memory *memory, qd_u32_array *words,
                             qd_world_state *state, qd_error *error) {
    if (world->is_mid_step) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                       "the world is in the middle of a step; finish that before saving");
    }
    QD_TRY(qd_agents_save(world, memory, words, error));
    *state = (qd_world_state){world->progress,
                              world->agents.def,
                              words->items,
                              words->count,
                              qd_exact_system_export(world),
                              world->flows.plans};
    return QD_OK;
}

/* What a restore makes on the side, since that can fail, and then swaps with the world's. */
typedef struct parts {
    qd_agents agents;
    qd_exact *exact;
    qd_polyline_list polylines;
} parts;

static qd_status copy_entities(qd_world *world, const qd_snapshot *snapshot, parts *made,
                               qd_error *error) {
    if (!QD_ARRAY_RESERVE(&world->memory, &world->walls, snapshot->wall_count) ||
        !QD_ARRAY_RESERVE(&world->memory, &world->collisions, snapshot->collisions.count) ||
        !qd_contact_events_reserve(&world->memory, &world->events, &snapshot->events) ||
        !qd_polylines_prepare(world, &snapshot->polylines, &made->polylines)) {
        return QD_FAIL_MEMORY(error);
    }
    qd_query_tree_outdate(&world->query_tree);
    QD_TRY(qd_ecs_copy(world->ecs, snapshot->ecs, error));
    qd_polylines_swap(world, &made->polylines);
    memcpy((void *)world->shapes, (const void *)snapshot->shapes, sizeof world->shapes);
    QD_ARRAY_ASSIGN(&world->collisions, snapshot->collisions.items, snapshot->collisions.count);
    qd_contact_events_copy(&world->events, &snapshot->events);
    qd_covered_hold(&world->covered, snapshot->covered);
    world->walls.count = snapshot->wall_count;
    world->are_walls_stale = snapshot->are_walls_stale;
    world->sorter.newcomers = snapshot->newcomers;
    world->stats = snapshot->stats;
    world->def.solver = snapshot->def.solver;
    world->def.gravity = world->bodies.space.gravity = snapshot->def.gravity;
    world->impact_places.count = 0;
    world->def.size = world->bodies.space.size = snapshot->def.size;
    world->first_size = snapshot->first_size;
    qd_world_set_defects(world, snapshot->defects);
    return QD_OK;
}

/* With no snapshot the world has its bodies already, but for the agents'. */
static qd_status swap_parts(qd_world *world, const qd_world_state *state,
                            const qd_snapshot *snapshot, parts *made, qd_error *error) {
    QD_TRY(qd_flows_check(world, &state->flows, error));
    QD_TRY(qd_agents_create(world, &state->agents, state->agent_words, state->word_count,
                            &made->agents, error));
    if (state->exact.clock != 0 || state->exact.count > 0) {
        made->exact = qd_exact_create(&world->memory, world->def.kernels);
        if (made->exact == NULL) {
            return QD_FAIL_MEMORY(error);
        }
        QD_TRY(qd_exact_import(made->exact, &state->exact, error));
    }
    QD_TRY(snapshot != NULL ? copy_entities(world, snapshot, made, error)
                            : qd_agents_add_bodies(world, &made->agents, error));
    const parts old = {world->agents, world->exact, made->polylines};
    world->agents = made->agents;
    world->exact = made->exact;
    *made = old;
    world->progress = state->progress;
    world->flows.plans = state->flows;
    world->is_mid_step = false;
    qd_world_relist(world);
    qd_polylines_step(world);
    qd_world_refresh_stats(world);
    return QD_OK;
}

static qd_status restore(qd_world *world, const qd_world_state *state, const qd_snapshot *snapshot,
                         qd_error *error) {
    parts made = {0};
    const qd_status status = swap_parts(world, state, snapshot, &made, error);
    qd_agents_release(world, &made.agents);
    qd_exact_destroy(made.exact);
    qd_polylines_release(&world->memory, &made.polylines);
    return status;
}

qd_status qd_world_set_state(qd_world *world, const qd_world_state *state, qd_error *error) {
    return restore(world, state, NULL, error);
}

qd_status qd_snapshot_retake(qd_snapshot *snapshot, qd_world *world, qd_error *error) {
    qd_memory *memory = &snapshot->memory;
    qd_world_state state;
    QD_TRY(qd_world_get_state(world, memory, &snapshot->next_words, &state, error));
    const bool has_room =
        QD_ARRAY_RESERVE(memory, &snapshot->flights, state.exact.count) &&
        QD_ARRAY_RESERVE(memory, &snapshot->collisions, world->collisions.count) &&
        qd_contact_events_reserve(memory, &snapshot->events, &world->events) &&
        QD_ARRAY_RESERVE(memory, &snapshot->polylines, world->polylines.count);
    snapshot->state.exact.flights = snapshot->flights.items;
    if (!has_room || !qd_map_copy_refresh(world)) {
        return QD_FAIL_MEMORY(error);
    }
    QD_TRY(qd_ecs_copy(snapshot->ecs, world->ecs, error));

    const qd_u32_array words = snapshot->next_words;
    snapshot->next_words = snapshot->words;
    snapshot->words = words;
    QD_ARRAY_ASSIGN(&snapshot->flights, state.exact.flights, state.exact.count);
    snapshot->state = state;
    snapshot->state.exact.flights = snapshot->flights.items;
    snapshot->def = world->def;
    snapshot->def.map = NULL;
    snapshot->def.broad = memcpy(snapshot->broad, world->broad_spec, sizeof snapshot->broad);
    memcpy((void *)snapshot->shapes, (const void *)world->shapes, sizeof world->shapes);
    QD_ARRAY_ASSIGN(&snapshot->collisions, world->collisions.items, world->collisions.count);
    qd_contact_events_copy(&snapshot->events, &world->events);
    snapshot->events.is_on = world->events.is_on;
    qd_polylines_save(world, &snapshot->polylines);
    qd_map_copy_hold(&snapshot->map, world->map_copy);
    qd_covered_hold(&snapshot->covered, world->covered);
    snapshot->first_size = world->first_size;
    snapshot->wall_count = world->walls.count;
    snapshot->are_walls_stale = world->are_walls_stale;
    snapshot->newcomers = world->sorter.newcomers;
    snapshot->stats = world->stats;
    snapshot->defects = qd_world_get_defects(world);
    return QD_OK;
}

qd_status qd_snapshot_create(qd_world *world, qd_snapshot **snapshot, qd_error *error) {
    *snapshot = NULL;
    qd_snapshot *made = qd_object_allocate(&world->def.allocator, sizeof *made);
    if (made == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    const qd_allocator allocator = qd_memory_allocator(&made->memory);
    qd_status status = qd_ecs_create(&allocator, &made->ecs, error);
    status = status == QD_OK ? qd_snapshot_retake(made, world, error) : status;
    if (status != QD_OK) {
        qd_snapshot_destroy(made);
        return status;
    }
    *snapshot = made;
    return QD_OK;
}

void qd_snapshot_destroy(qd_snapshot *snapshot) {
    if (snapshot == NULL) {
        return;
    }
    qd_memory *memory = &snapshot->memory;
    qd_ecs_destroy(snapshot->ecs);
    qd_polylines_release(memory, &snapshot->polylines);
    qd_map_copy_hold(&snapshot->map, NULL);
    qd_covered_hold(&snapshot->covered, NULL);
    QD_ARRAY_FREE(memory, &snapshot->words);
    QD_ARRAY_FREE(memory, &snapshot->next_words);
    QD_ARRAY_FREE(memory, &snapshot->flights);
    QD_ARRAY_FREE(memory, &snapshot->collisions);
    qd_contact_events_release(memory, &snapshot->events);
    qd_object_free(snapshot);
}

static bool has_same_settings(const qd_snapshot *snapshot, const qd_world *world) {
    const qd_world_def *a = &snapshot->def;
    const qd_world_def *b = &world->def;
    const qd_map_copy *map = snapshot->map;
    const bool has_same_tiles =
        map == NULL || b->map == NULL
            ? map == NULL && b->map == NULL
            : map->width == qd_tilemap_width(b->map) && map->height == qd_tilemap_height(b->map) &&
                  a->tile_size == b->tile_size && qd_tile_size(a).y == qd_tile_size(b).y;
    const bool has_same_size = (a->size.x == b->size.x && a->size.y == b->size.y) ||
                               (snapshot->first_size.x == world->first_size.x &&
                                snapshot->first_size.y == world->first_size.y);
    return has_same_tiles && has_same_size && a->dt == b->dt && a->seed == b->seed &&
           a->boundary == b->boundary;
}

qd_status qd_snapshot_restore(const qd_snapshot *snapshot, qd_world *world, qd_error *error) {
    if (!has_same_settings(snapshot, world)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the snapshot is of a world with another size, dt, seed, boundary "
                       "or size of map; use qd_snapshot_create_world");
    }
    if (!qd_map_copy_refresh(world)) {
        return QD_FAIL_MEMORY(error);
    }
    /* The agents' searches are redone on the snapshot's map, so that goes back first. */
    if (world->agents.crowd != NULL) {
        qd_crowd_wait(world->agents.crowd);
    }
    if (!qd_map_copy_apply(snapshot->map, world)) {
        return QD_FAIL_MEMORY(error);
    }
    const qd_status status = restore(world, &snapshot->state, snapshot, error);
    if (status != QD_OK && world->map != NULL) {
        (void)qd_map_copy_apply(world->map_copy, world);
        world->map->revision = world->copied_revision; /* so that searches under way go on */
    } else if (world->map != NULL) {
        qd_map_copy_hold(&world->map_copy, snapshot->map);
        world->copied_revision = world->map->revision;
    }
    return status;
}

qd_status qd_snapshot_create_world(const qd_snapshot *snapshot, qd_world **world, qd_error *error) {
    *world = NULL;
    qd_world_def def = snapshot->def;
    qd_tilemap *open = NULL;
    if (snapshot->map != NULL) {
        QD_TRY(qd_tilemap_create(snapshot->map->width, snapshot->map->height, NULL, &def.allocator,
                                 &open, error));
    }
    def.map = open;
    qd_status status = qd_world_create_at_size(&def, world, error);
    qd_tilemap_destroy(open);
    status = status == QD_OK ? qd_snapshot_restore(snapshot, *world, error) : status;
    if (status != QD_OK) {
        qd_world_destroy(*world);
        *world = NULL;
        return status;
    }
    qd_world_record_events(*world, snapshot->events.is_on);
    return QD_OK;
}

const qd_world_stats *qd_snapshot_get_stats(const qd_snapshot *snapshot) {
    return &snapshot->stats;
}

size_t qd_snapshot_bytes(const qd_snapshot *snapshot) {
    const qd_map_copy *map = snapshot->map;
    return atomic_load(&snapshot->memory.bytes) +
           (map != NULL ? atomic_load(&map->memory.bytes) / atomic_load(&map->holders) : 0);
}
