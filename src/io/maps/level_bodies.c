/* A level's shapes as static bodies. */
#include "base/def.h"
#include "base/error.h"
#include "geom/turn.h"
#include "io/maps/level.h"
#include "world/unstable.h"

/* Taken from the first corner, so that being far from the origin costs no digits. */
static qd_vec2 centre_of_mass(const qd_vec2 *corners, uint32_t count) {
    qd_vec2 moment = {0, 0};
    double total = 0;
    for (uint32_t i = 2; i < count; i++) {
        const qd_vec2 a = qd_sub(corners[i - 1], corners[0]);
        const qd_vec2 b = qd_sub(corners[i], corners[0]);
        moment = qd_add_scaled(moment, qd_add(a, b), qd_cross(a, b));
        total += qd_cross(a, b);
    }
    return qd_add(corners[0], (qd_vec2){moment.x / (3 * total), moment.y / (3 * total)});
}

static qd_status add_polyline(qd_world *world, const qd_level_shape *shape, qd_vec2 scale,
                              qd_error *error) {
    qd_memory memory = {.allocator = qd_world_get_def(world)->allocator};
    qd_vec2 *points = qd_allocate(&memory, shape->point_count, sizeof *points);
    if (points == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < shape->point_count; i++) {
        points[i] = qd_multiply(shape->points[i], scale);
    }
    qd_polyline *polyline = NULL;
    qd_status status =
        qd_polyline_create(points, shape->point_count, 0, &memory.allocator, &polyline, error);
    qd_free(&memory, points);
    status = status == QD_OK ? qd_world_add_polyline(world, polyline, NULL, error) : status;
    if (status != QD_OK) {
        qd_polyline_destroy(polyline);
    }
    return status;
}

static qd_status add_convex(qd_world *world, const qd_level_shape *shape, qd_vec2 scale,
                            qd_error *error) {
    const qd_vec2 size = qd_multiply(qd_box_size(shape->bounds), scale);
    const double sides[] = {size.x, size.y};
    const double radius = size.x / 2;
    qd_vec2 corners[QD_MAX_OUTLINE] = {0};
    qd_body_def def = qd_body_def_default();
    def.is_static = true;
    def.position = qd_multiply(qd_box_centre(shape->bounds), scale);
    const bool is_round = shape->kind == QD_LEVEL_CIRCLE;
    if (shape->kind == QD_LEVEL_BOX) {
        def.shape = qd_shape_box();
        def.geometry = (qd_geometry){sides, 2};
    } else if (is_round && scale.x == scale.y) {
        def.shape = qd_shape_circle();
        def.geometry = (qd_geometry){&radius, 1};
    } else {
        const uint32_t count = is_round ? QD_MAX_OUTLINE : shape->point_count;
        for (uint32_t i = 0; i < count; i++) {
            corners[i] = is_round
                             ? qd_multiply(qd_turn_of(2 * QD_PI * i / count), qd_scale(size, 0.5))
                             : qd_multiply(shape->points[i], scale);
        }
        def.shape = qd_shape_polygon();
        def.geometry = (qd_geometry){(const double *)corners, 2 * count};
        def.position = is_round ? def.position : centre_of_mass(corners, count);
    }
    return qd_world_add_body(world, &def, NULL, error);
}

qd_status qd_level_add_bodies(const qd_level *level, qd_world *world, qd_error *error) {
    if (level->walls == NULL) {
        return QD_OK;
    }
    QD_TRY(qd_world_keep_walls(world, level->walls, error));
    const qd_vec2 tile = qd_tile_size(qd_world_get_def(world));
    for (uint32_t i = 0; i < level->shapes.count; i++) {
        const qd_level_shape *shape = &level->shapes.items[i];
        const qd_vec2 scale = {tile.x / level->tile_size.x, tile.y / level->tile_size.y};
        const qd_status status = (shape->kind == QD_LEVEL_POLYLINE ? add_polyline : add_convex)(
            world, shape, scale, error);
        if (status != QD_OK) {
            qd_error_prefix(error, "the map's shape at %g,%g: ", shape->bounds.min.x,
                            shape->bounds.min.y);
            return status;
        }
    }
    return QD_OK;
}

qd_status qd_level_create_world(const qd_level *level, const qd_world_def *def, qd_world **world,
                                qd_error *error) {
    *world = NULL;
    qd_world_def full = qd_world_def_default();
    if (def != NULL) {
        QD_TRY(qd_def_read(&full, sizeof full, def, "qd_world_def", error));
    }
    const qd_tile_rect all = {0, 0, qd_tilemap_width(level->map), qd_tilemap_height(level->map)};
    full.map = level->map;
    full.tile_size = level->tile_size.x;
    full.tile_height = level->tile_size.y;
    full.size = qd_tiles_box(level->tile_size, all).max;
    QD_TRY(qd_world_create_at_size(&full, world, error));
    qd_status status = qd_level_add_bodies(level, *world, error);
    status = status == QD_OK ? qd_world_gather(*world, error) : status;
    if (status != QD_OK) {
        qd_world_destroy(*world);
        *world = NULL;
    }
    return status;
}
