/* Making a world, and changing its settings. */
#include "base/def.h"
#include "base/os/cpu.h"
#include "ecs/storage.h"
#include "world/agents.h"
#include "world/body_def.h"
#include "world/covered.h"
#include "world/exact_system.h"
#include "world/limits.h"
#include "world/map_copy.h"

#include <stdio.h>

static qd_vec2 map_extent(const qd_world_def *def) {
    return qd_multiply(qd_tile_size(def),
                       (qd_vec2){qd_tilemap_width(def->map), qd_tilemap_height(def->map)});
}

static qd_status check_def(const qd_world_def *def, qd_error *error) {
    QD_TRY(qd_check_size(def->size.x, "the world's width", error));
    QD_TRY(qd_check_size(def->size.y, "the world's height", error));
    QD_TRY(qd_check_size(def->dt, "dt", error));
    QD_TRY(qd_check_vector(def->gravity, "gravity", error));
    if (def->boundary != QD_BOUNDARY_WALLS && def->boundary != QD_BOUNDARY_PERIODIC) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "there is no boundary number %d",
                       (int)def->boundary);
    }
    if (def->map != NULL) {
        QD_TRY(qd_check_size(def->tile_size, "the tile size", error));
        const qd_vec2 tile = qd_tile_size(def);
        QD_TRY(qd_check_size(tile.y, "the tile height", error));
        QD_TRY(qd_check_size(qd_max(tile.x, tile.y) * QD_MAX_MAP_SIDE,
                             "the largest map at that tile size", error));
        const qd_vec2 extent = map_extent(def);
        const qd_vec2 room = qd_scale(def->size, 1 + QD_TOUCH_TOLERANCE);
        if (def->boundary == QD_BOUNDARY_PERIODIC && (extent.x > room.x || extent.y > room.y)) {
            return QD_FAIL(error, QD_ERROR_ARGUMENT,
                           "the map is %g by %g, and a periodic world must hold all of it; enlarge "
                           "the world, which is %g by %g",
                           extent.x, extent.y, def->size.x, def->size.y);
        }
    }
    return QD_OK;
}

static qd_status register_columns(qd_ecs *ecs, qd_world_columns *columns, qd_error *error) {
    const struct {
        qd_component *component;
        const char *name;
        size_t size;
    } list[] = {{&columns->body.id, "qd_id", sizeof(uint32_t)},
                {&columns->body.position, "qd_position", sizeof(qd_vec2)},
                {&columns->body.velocity, "qd_velocity", sizeof(qd_vec2)},
                {&columns->body.mass, "qd_mass", sizeof(double)},
                {&columns->body.is_free, "qd_is_free", 0},
                {&columns->is_static, "qd_is_static", 0},
                {&columns->is_kinematic, "qd_is_kinematic", 0},
                {&columns->is_agent, "qd_is_agent", 0},
                {&columns->half, "qd_half", sizeof(qd_vec2)},
                {&columns->shape, "qd_shape", sizeof(uint8_t)},
                {&columns->geometry, "qd_geometry", sizeof(double)},
                {&columns->angle, "qd_angle", sizeof(double)},
                {&columns->spin, "qd_spin", sizeof(double)},
                {&columns->turn, "qd_turn", sizeof(qd_vec2)},
                {&columns->inertia, "qd_inertia", sizeof(double)},
                {&columns->core, "qd_core", sizeof(double)},
                {&columns->polyline, "qd_polyline", sizeof(qd_polyline *)}};
    for (size_t i = 0; i < QD_COUNT_OF(list); i++) {
        qd_component_def def = qd_component_def_default();
        def.name = list[i].name;
        def.size = list[i].size;
        def.is_list = list[i].component == &columns->geometry;
        QD_TRY(qd_component_register(ecs, &def, list[i].component, error));
    }
    QD_TRY(qd_traits_register(ecs, &columns->traits, error));
    qd_ecs_seal(ecs);
    return QD_OK;
}

static qd_status set_up(qd_world *world, const qd_world_def *def, qd_error *error) {
    world->def = *def;
    world->first_size = def->size;
    world->progress.random.state = def->seed;
    world->agents.def = qd_agents_def_default();
    world->shapes[QD_SHAPE_CIRCLE] = qd_shape_circle();
    world->shapes[QD_SHAPE_BOX] = qd_shape_box();
    world->bodies =
        (qd_bodies){.shapes = world->shapes,
                    .space = {def->size, def->gravity, def->boundary == QD_BOUNDARY_PERIODIC}};
    qd_world_record_collisions(world, def->record_collisions);
    world->stepped = (qd_stepped){.memory = &world->memory,
                                  .bodies = &world->bodies,
                                  .jobs = def->jobs,
                                  .kernels = qd_cpu_kernels(def->kernels)};

    const qd_allocator allocator = qd_memory_allocator(&world->memory);
    QD_TRY(qd_ecs_create(&allocator, &world->ecs, error));
    QD_TRY(register_columns(world->ecs, &world->columns, error));
    if (def->map != NULL) {
        QD_TRY(qd_tilemap_copy(def->map, &allocator, &world->map, error));
        world->def.map = world->map;
        world->are_walls_stale = true;
    }
    QD_TRY(qd_world_set_broad(world, def->broad, error));
    QD_TRY(qd_world_gather(world, error));
    world->def.solver = QD_SOLVER_STEPPED;
    return qd_world_set_solver(world, def->solver, error);
}

qd_status qd_world_create_at_size(const qd_world_def *def, qd_world **world, qd_error *error) {
    *world = NULL;
    QD_TRY(check_def(def, error));
    qd_world *made = qd_object_allocate(&def->allocator, sizeof *made);
    if (made == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    const qd_status status = set_up(made, def, error);
    if (status != QD_OK) {
        qd_world_destroy(made);
        return status;
    }
    *world = made;
    return QD_OK;
}

/* A map that overhangs by less than a tile was made to cover a world of just this size. */
static void grow_default_size_to_map(qd_world_def *def) {
    const qd_vec2 size = qd_world_def_default().size;
    if (def->map == NULL || def->boundary != QD_BOUNDARY_WALLS || def->size.x != size.x ||
        def->size.y != size.y) {
        return;
    }
    const qd_vec2 extent = map_extent(def);
    const qd_vec2 tile = qd_tile_size(def);
    if (extent.x - tile.x >= size.x || extent.y - tile.y >= size.y) {
        def->size = (qd_vec2){qd_max(size.x, extent.x), qd_max(size.y, extent.y)};
    }
}

qd_status qd_world_create(const qd_world_def *given, qd_world **world, qd_error *error) {
    *world = NULL;
    qd_world_def def;
    QD_TRY(qd_def_read(&def, sizeof def, given, "qd_world_def", error));
    grow_default_size_to_map(&def);
    return qd_world_create_at_size(&def, world, error);
}

void qd_world_destroy(qd_world *world) {
    if (world == NULL) {
        return;
    }
    qd_memory *memory = &world->memory;
    qd_agents_release(world, &world->agents);
    qd_flows_release(&world->flows);
    qd_exact_destroy(world->exact);
    qd_polylines_release(memory, &world->polylines);
    qd_map_copy_hold(&world->map_copy, NULL);
    qd_covered_hold(&world->covered, NULL);
    qd_stepped_release(&world->stepped);
    qd_broad_destroy(world->broad);
    qd_tilemap_destroy(world->map);
    qd_ecs_destroy(world->ecs);
    QD_ARRAY_FREE(memory, &world->gathering.slices);
    QD_ARRAY_FREE(memory, &world->gathering.tables);
    QD_ARRAY_FREE(memory, &world->sorter.scratch);
    QD_ARRAY_FREE(memory, &world->tally.impacts);
    QD_ARRAY_FREE(memory, &world->walls);
    QD_ARRAY_FREE(memory, &world->collisions);
    QD_ARRAY_FREE(memory, &world->impact_places);
    QD_ARRAY_FREE(memory, &world->collision_order);
    QD_ARRAY_FREE(memory, &world->impact_bodies);
    qd_contact_events_release(memory, &world->events);
    qd_query_tree_release(memory, &world->query_tree);
    qd_object_free(world);
}

qd_status qd_world_set_broad(qd_world *world, const char *algorithm, qd_error *error) {
    char spec[sizeof world->broad_spec];
    if (snprintf(spec, sizeof spec, "%s", algorithm != NULL ? algorithm : "quadtree") >=
        (int)sizeof spec) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "a broad phase and its parameters can take %zu bytes",
                       sizeof spec - 1);
    }
    qd_broad_def def = qd_broad_def_default();
    def.algorithm = spec;
    def.plugin = world->def.plugin;
    def.allocator = qd_memory_allocator(&world->memory);
    def.jobs = world->def.jobs;
    def.interrupt = world->def.interrupt;
    def.kernels = world->def.kernels;
    qd_broad *broad;
    QD_TRY(qd_broad_create(&def, &broad, error));
    qd_broad_destroy(world->broad);
    world->broad = broad;
    qd_broad_set_defects(broad, world->defects);
    memcpy(world->broad_spec, spec, sizeof spec);
    world->def.broad = world->broad_spec;
    return QD_OK;
}

qd_status qd_world_set_solver(qd_world *world, qd_solver solver, qd_error *error) {
    if (solver != QD_SOLVER_STEPPED && solver != QD_SOLVER_EXACT) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "there is no solver number %d", (int)solver);
    }
    if (solver == world->def.solver) {
        return QD_OK;
    }
    if (solver == QD_SOLVER_EXACT) {
        QD_TRY(qd_exact_system_check(world, error));
    }
    /* The exact solver cannot finish a half-done step, so that ends with its overlaps left. */
    if (world->is_mid_step) {
        qd_world_end_step(world);
    }
    if (solver != QD_SOLVER_EXACT) {
        qd_exact_destroy(world->exact);
        world->exact = NULL;
    }
    world->def.solver = solver;
    return QD_OK;
}

qd_status qd_world_set_size(qd_world *world, qd_vec2 size, qd_error *error) {
    qd_world_def def = world->def;
    def.size = size;
    QD_TRY(check_def(&def, error));
    qd_space space = world->bodies.space;
    space.size = size;
    for (qd_body_walk walk = {0}; qd_body_walk_next(world, &walk);) {
        for (uint32_t row = 0; row < walk.slice.count; row++) {
            const qd_checked_def body = {.role = walk.slice.role,
                                         .def.position = walk.slice.position[row],
                                         .half = walk.slice.half[row]};
            QD_TRY(qd_body_check_fit(&body, &space, error));
        }
    }
    world->def.size = world->bodies.space.size = size;
    qd_query_tree_outdate(&world->query_tree);
    return QD_OK;
}

qd_status qd_world_set_gravity(qd_world *world, qd_vec2 gravity, qd_error *error) {
    QD_TRY(qd_check_vector(gravity, "gravity", error));
    world->def.gravity = world->bodies.space.gravity = gravity;
    return QD_OK;
}

void qd_world_record_collisions(qd_world *world, bool is_on) {
    world->def.record_collisions = is_on;
    world->tally.impact_memory = is_on || world->events.is_on ? &world->memory : NULL;
}

const qd_world_def *qd_world_get_def(const qd_world *world) {
    return &world->def;
}

qd_broad *qd_world_broad(const qd_world *world) {
    return world->broad;
}

uint32_t qd_world_next_id(const qd_world *world) {
    return world->progress.next_id;
}

qd_ecs *qd_world_ecs(qd_world *world) {
    return world->ecs;
}

const qd_body_components *qd_world_components(const qd_world *world) {
    return &world->columns.body;
}

const qd_collision *qd_world_collisions(const qd_world *world, uint32_t *count) {
    *count = world->collisions.count;
    return world->collisions.items;
}

const qd_transfer *qd_world_transfer(const qd_world *world, uint32_t place) {
    return place < world->impact_places.count
               ? &world->tally.impacts.items[world->impact_places.items[place]].transfer
               : NULL;
}

const qd_world_stats *qd_world_get_stats(const qd_world *world) {
    return &world->stats;
}
