#include "app/simulation/snapshot.h"

#include "base/error.h"
#include "world/body.h"
#include "world/step.h"

#include <stdlib.h>
#include <string.h>

enum {
    BODIES_BETWEEN_POLLS = 1 << 14
};

/* Fills an empty array. */
#define COPY_INTO(memory, array, source, length)                                                   \
    ((length) == 0 ||                                                                              \
     (QD_ARRAY_RESIZE(memory, array, length) &&                                                    \
      (memcpy((array)->items, (source), (length) * sizeof *(array)->items), true)))

static int compare_polylines(const void *a, const void *b) {
    const uint32_t first = ((const qd_kept_polyline *)a)->id;
    const uint32_t second = ((const qd_kept_polyline *)b)->id;
    return (first > second) - (first < second);
}

static bool keep_polyline(qd_memory *memory, const qd_world *world, const qd_polyline *polyline,
                          uint32_t id, qd_kept_polylines *polylines) {
    qd_kept_polyline kept = {.id = id,
                             .radius = qd_polyline_radius(polyline),
                             .recipe = qd_polylines_recipe_of(world, polyline)};
    const qd_vec2 *points = qd_polyline_points(polyline, &kept.point_count);
    qd_polyline_get_progress(polyline, &kept.start, &kept.end);
    kept.points = qd_reallocate(memory, NULL, kept.point_count, sizeof *points);
    if (kept.points == NULL || !QD_ARRAY_PUSH(memory, polylines, kept)) {
        qd_free(memory, kept.points);
        return false;
    }
    if (kept.point_count > 0) {
        memcpy(kept.points, points, kept.point_count * sizeof *points);
    }
    return true;
}

qd_status qd_kept_polylines_take(qd_memory *memory, qd_world *world, qd_kept_polylines *polylines,
                                 qd_error *error) {
    QD_TRY(qd_world_gather(world, error));
    for (uint32_t i = 0; i < world->bodies.slice_count; i++) {
        const qd_body_slice *slice = &world->bodies.slices[i];
        for (uint32_t row = 0; slice->polyline != NULL && row < slice->count; row++) {
            if (!keep_polyline(memory, world, slice->polyline[row], slice->id[row], polylines)) {
                return QD_FAIL_MEMORY(error);
            }
        }
    }
    if (polylines->count > 0) {
        qsort(polylines->items, polylines->count, sizeof *polylines->items, compare_polylines);
    }
    return QD_OK;
}

void qd_kept_polylines_release(qd_memory *memory, qd_kept_polylines *polylines) {
    for (uint32_t i = 0; i < polylines->count; i++) {
        qd_free(memory, polylines->items[i].points);
    }
    QD_ARRAY_FREE(memory, polylines);
}

static bool keep_body(qd_memory *memory, const qd_body_record *record, qd_snapshot *snapshot) {
    const qd_geometry geometry =
        record->shape != NULL ? qd_body_record_geometry(record) : (qd_geometry){0};
    const bool rotates = record->shape != NULL && record->shape->rotates;
    if (!QD_ARRAY_RESERVE(memory, &snapshot->values,
                          (size_t)snapshot->values.count + geometry.count + (rotates ? 2 : 0))) {
        return false;
    }
    for (uint32_t i = 0; i < geometry.count; i++) {
        snapshot->values.items[snapshot->values.count++] = geometry.values[i];
    }
    if (rotates) {
        snapshot->values.items[snapshot->values.count++] = record->angle;
        snapshot->values.items[snapshot->values.count++] = record->spin;
    }
    snapshot->bodies.items[snapshot->bodies.count++] =
        (qd_kept_body){record->shape,
                       record->position,
                       record->velocity,
                       record->mass,
                       record->id,
                       (uint16_t)geometry.count,
                       record->role == QD_ROLE_STATIC};
    return true;
}

static bool keep_bodies(qd_memory *memory, const qd_world *world, qd_snapshot *snapshot) {
    const size_t count = qd_world_body_count(world);
    if (!QD_ARRAY_RESERVE(memory, &snapshot->bodies, count) ||
        !QD_ARRAY_RESERVE(memory, &snapshot->values, 2 * count)) {
        return false;
    }
    for (uint32_t item = 0; item < world->bodies.count; item++) {
        const qd_body_record record = qd_world_record(world, item);
        if (record.id < QD_FIRST_WALL_ID && !keep_body(memory, &record, snapshot)) {
            return false;
        }
    }
    return true;
}

static bool keep_map(qd_memory *memory, qd_tilemap *map, qd_snapshot *snapshot) {
    const qd_tile_rect *walls;
    uint32_t count;
    snapshot->map_width = qd_tilemap_width(map);
    snapshot->map_height = qd_tilemap_height(map);
    return qd_tilemap_walls(map, &walls, &count, NULL) == QD_OK &&
           COPY_INTO(memory, &snapshot->walls, walls, count);
}

qd_status qd_snapshot_take(qd_memory *memory, qd_world *world, qd_snapshot *snapshot,
                           qd_error *error) {
    QD_TRY(qd_world_gather(world, error));
    const qd_exact_state exact = qd_exact_system_export(world);
    *snapshot = (qd_snapshot){.def = world->def,
                              .progress = world->progress,
                              .agents = *qd_world_get_agents_def(world),
                              .exact_clock = exact.clock};
    snapshot->def.broad = NULL;
    snapshot->def.map = NULL;
    if (keep_bodies(memory, world, snapshot) &&
        (world->map == NULL || keep_map(memory, world->map, snapshot)) &&
        qd_agents_save(world, memory, &snapshot->agent_words) &&
        COPY_INTO(memory, &snapshot->flights, exact.flights, exact.count)) {
        return QD_OK;
    }
    qd_snapshot_release(memory, snapshot);
    return QD_FAIL_MEMORY(error);
}

void qd_snapshot_release(qd_memory *memory, qd_snapshot *snapshot) {
    QD_ARRAY_FREE(memory, &snapshot->bodies);
    QD_ARRAY_FREE(memory, &snapshot->values);
    QD_ARRAY_FREE(memory, &snapshot->walls);
    QD_ARRAY_FREE(memory, &snapshot->agent_words);
    QD_ARRAY_FREE(memory, &snapshot->flights);
}

size_t qd_snapshot_bytes(const qd_snapshot *snapshot) {
    return sizeof *snapshot + snapshot->bodies.capacity * sizeof(qd_kept_body) +
           snapshot->values.capacity * sizeof(double) +
           snapshot->walls.capacity * sizeof(qd_tile_rect) +
           snapshot->agent_words.capacity * sizeof(uint32_t) +
           snapshot->flights.capacity * sizeof(qd_body_flight);
}

static qd_status restore_map(const qd_snapshot *snapshot, qd_tilemap **map, qd_error *error) {
    qd_memory memory = {.allocator = snapshot->def.allocator};
    const size_t width = (size_t)snapshot->map_width;
    uint8_t *blocked = qd_allocate(&memory, width, (size_t)snapshot->map_height);
    if (blocked == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < snapshot->walls.count; i++) {
        const qd_tile_rect wall = snapshot->walls.items[i];
        for (int32_t y = wall.y; y < wall.y + wall.height; y++) {
            memset(blocked + (size_t)y * width + wall.x, 1, (size_t)wall.width);
        }
    }
    const qd_status status = qd_tilemap_create(snapshot->map_width, snapshot->map_height, blocked,
                                               &snapshot->def.allocator, map, error);
    qd_free(&memory, blocked);
    return status;
}

static qd_status restore_polyline(qd_world *world, const qd_kept_polylines *polylines, uint32_t id,
                                  qd_error *error) {
    const qd_kept_polyline *kept = bsearch(&(qd_kept_polyline){.id = id}, polylines->items,
                                           polylines->count, sizeof *kept, compare_polylines);
    qd_polyline *polyline;
    QD_TRY(qd_polyline_create(kept->points, kept->point_count, kept->radius, &world->def.allocator,
                              &polyline, error));
    (void)qd_polyline_set_progress(polyline, kept->start, kept->end, NULL);
    world->progress.next_id = id;
    const qd_status status = qd_polylines_add(world, polyline, &kept->recipe, NULL, error);
    if (status != QD_OK) {
        qd_polyline_destroy(polyline);
    }
    return status;
}

/* Moves `values` on past the body's own. */
static qd_status restore_body(qd_world *world, const qd_kept_body *body, const double **values,
                              qd_error *error) {
    qd_body_def def = qd_body_def_default();
    def.shape = body->shape;
    def.geometry = (qd_geometry){*values, body->value_count};
    def.position = body->position;
    def.velocity = body->velocity;
    def.mass = body->mass;
    def.is_static = body->is_static;
    *values += body->value_count;
    if (body->shape->rotates) {
        def.angle = *(*values)++;
        def.spin = *(*values)++;
    }
    return qd_world_restore_body(world, &def, body->id, error);
}

static qd_status fill_world(const qd_snapshot *snapshot, const qd_kept_polylines *polylines,
                            qd_world *world, qd_error *error) {
    const double *values = snapshot->values.items;
    for (uint32_t i = 0; i < snapshot->bodies.count; i++) {
        if (i % BODIES_BETWEEN_POLLS == 0 && qd_interrupt_requested(&world->def.interrupt)) {
            return qd_error_from(error, QD_INTERRUPTED);
        }
        const qd_kept_body *body = &snapshot->bodies.items[i];
        QD_TRY(body->shape != NULL ? restore_body(world, body, &values, error)
                                   : restore_polyline(world, polylines, body->id, error));
    }
    if (snapshot->agents.count > 0) {
        QD_TRY(qd_agents_restore(world, &snapshot->agents, snapshot->agent_words.items,
                                 snapshot->agent_words.count, error));
    }
    if (world->def.solver == QD_SOLVER_EXACT) {
        const qd_exact_state exact = {snapshot->exact_clock, snapshot->flights.items,
                                      snapshot->flights.count};
        QD_TRY(qd_exact_system_import(world, &exact, error));
    }
    world->progress = snapshot->progress;
    qd_polylines_step(world);
    qd_world_refresh_stats(world);
    return qd_world_gather(world, error);
}

qd_status qd_snapshot_restore(const qd_snapshot *snapshot, const qd_kept_polylines *polylines,
                              const char *broad, qd_world **world, qd_error *error) {
    *world = NULL;
    qd_tilemap *map = NULL;
    if (snapshot->map_width > 0) {
        QD_TRY(restore_map(snapshot, &map, error));
    }
    qd_world_def def = snapshot->def;
    def.broad = broad;
    def.map = map;
    qd_status status = qd_world_create_at_size(&def, world, error);
    qd_tilemap_destroy(map);
    if (status == QD_OK) {
        status = fill_world(snapshot, polylines, *world, error);
    }
    if (status != QD_OK) {
        qd_world_destroy(*world);
        *world = NULL;
    }
    return status;
}
