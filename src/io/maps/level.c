/* Keeping a level's shapes and objects, and finding the tiles under its shapes. */
#include "io/maps/level.h"

#include "base/error.h"
#include "base/number.h"
#include "geom/outline.h"

#include <string.h>

enum {
    TILES_A_UNIT = 16 /* of work: filling them is quick */
};

qd_level *qd_level_create(const qd_allocator *allocator) {
    return qd_object_allocate(allocator, sizeof(qd_level));
}

void qd_level_destroy(qd_level *level) {
    if (level == NULL) {
        return;
    }
    qd_tilemap_destroy(level->map);
    qd_tilemap_destroy(level->walls);
    QD_ARRAY_FREE(&level->memory, &level->shapes);
    QD_ARRAY_FREE(&level->memory, &level->points);
    QD_ARRAY_FREE(&level->memory, &level->scratch);
    QD_ARRAY_FREE(&level->memory, &level->objects);
    QD_ARRAY_FREE(&level->memory, &level->text);
    qd_object_free(level);
}

qd_status qd_level_charge(qd_level *level, uint64_t work, qd_error *error) {
    level->work_done += work;
    if (level->work_done > QD_LEVEL_MAX_WORK) {
        return QD_FAIL(error, QD_ERROR_LIMIT,
                       "the map's objects take more than the limit of %s steps to read; use fewer "
                       "or simpler ones",
                       qd_number_grouped(QD_LEVEL_MAX_WORK).text);
    }
    return QD_OK;
}

qd_box qd_level_bounds(const qd_level *level) {
    qd_box bounds = QD_BOX_EMPTY;
    for (uint32_t i = 0; i < level->shapes.count; i++) {
        bounds = qd_box_union(bounds, level->shapes.items[i].bounds);
    }
    return bounds;
}

void qd_level_drop_shape(qd_level *level) {
    level->points.count -= level->shapes.items[--level->shapes.count].point_count;
}

qd_status qd_level_add_object(qd_level *level, qd_level_object object, qd_error *error) {
    const qd_level_entry entry = {object, level->text.count, level->text.count};
    return QD_ARRAY_PUSH(&level->memory, &level->objects, entry) ? QD_OK : QD_FAIL_MEMORY(error);
}

qd_status qd_level_add_text(qd_level *level, const char *text, qd_error *error) {
    const size_t start = level->text.count;
    const size_t size = strlen(text) + 1;
    if (start + size > QD_LEVEL_MAX_TEXT) {
        return QD_FAIL(error, QD_ERROR_LIMIT,
                       "the objects' names and properties pass the limit of %s bytes",
                       qd_number_grouped(QD_LEVEL_MAX_TEXT).text);
    }
    if (!QD_ARRAY_RESIZE(&level->memory, &level->text, start + size)) {
        return QD_FAIL_MEMORY(error);
    }
    memcpy(level->text.items + start, text, size);
    level->objects.items[level->objects.count - 1].text_end = level->text.count;
    return QD_OK;
}

static const char *after(const char *text) {
    return text + strlen(text) + 1;
}

void qd_level_finish(qd_level *level, qd_vec2 shift) {
    QD_ARRAY_FREE(&level->memory, &level->scratch);
    for (uint32_t i = 0; i < level->points.count; i++) {
        level->points.items[i] = qd_add(level->points.items[i], shift);
    }
    for (uint32_t i = 0, first = 0; i < level->shapes.count; i++) {
        qd_level_shape *shape = &level->shapes.items[i];
        shape->bounds = qd_box_shifted(shape->bounds, shift);
        shape->points = shape->point_count > 0 ? &level->points.items[first] : NULL;
        first += shape->point_count;
    }
    for (uint32_t i = 0; i < level->objects.count; i++) {
        qd_level_object *object = &level->objects.items[i].object;
        object->position = qd_add(object->position, shift);
        object->bounds = qd_box_shifted(object->bounds, shift);
        object->name = level->text.items + level->objects.items[i].text_begin;
        object->class_name = after(object->name);
        object->layer = after(object->class_name);
    }
}

const qd_tilemap *qd_level_map(const qd_level *level) {
    return level->map;
}

qd_tilemap *qd_level_walls(qd_level *level) {
    return level->walls != NULL ? level->walls : level->map;
}

qd_vec2 qd_level_tile_size(const qd_level *level) {
    return level->tile_size;
}

const qd_level_shape *qd_level_get_shape(const qd_level *level, uint32_t index) {
    return index < level->shapes.count ? &level->shapes.items[index] : NULL;
}

const qd_level_object *qd_level_get_object(const qd_level *level, uint32_t index) {
    return index < level->objects.count ? &level->objects.items[index].object : NULL;
}

const char *qd_level_property(const qd_level *level, uint32_t object, const char *name) {
    if (object >= level->objects.count) {
        return NULL;
    }
    const qd_level_entry *entry = &level->objects.items[object];
    const char *end = level->text.items + entry->text_end;
    for (const char *at = after(entry->object.layer); at < end; at = after(after(at))) {
        if (strcmp(at, name) == 0) {
            return after(at);
        }
    }
    return NULL;
}

typedef struct tile_span {
    int32_t first, end;
} tile_span;

/* Along one axis, the tiles whose insides meet the stretch from `low` to `high`. */
static tile_span tiles_under(double low, double high, double side, int32_t count) {
    return (tile_span){(int32_t)qd_clamp(floor(low / side + QD_TILE_MARGIN), 0, count),
                       (int32_t)qd_clamp(ceil(high / side - QD_TILE_MARGIN), 0, count)};
}

static qd_box part_between(const qd_level_shape *shape, double top, double bottom) {
    if (shape->kind != QD_LEVEL_CIRCLE) {
        return qd_outline_between(shape->points, shape->point_count, top, bottom);
    }
    const qd_vec2 centre = qd_box_centre(shape->bounds);
    const double radius = qd_box_size(shape->bounds).x / 2;
    const double rise = qd_clamp(centre.y, top, bottom) - centre.y;
    return qd_box_around(centre, (qd_vec2){sqrt(qd_max(0, radius * radius - rise * rise)), 0});
}

typedef struct grid {
    int32_t width, height;
    uint8_t *cells;
    bool is_touched;
} grid;

static qd_status cover_convex(qd_level *level, const qd_level_shape *shape, grid *tiles,
                              qd_error *error) {
    const qd_vec2 side = level->tile_size;
    const tile_span rows =
        tiles_under(shape->bounds.min.y, shape->bounds.max.y, side.y, tiles->height);
    for (int32_t y = rows.first; y < rows.end; y++) {
        const qd_box part =
            part_between(shape, (y + QD_TILE_MARGIN) * side.y, (y + 1 - QD_TILE_MARGIN) * side.y);
        const tile_span run = tiles_under(part.min.x, part.max.x, side.x, tiles->width);
        const size_t length = (size_t)qd_max_i32(run.end - run.first, 0);
        memset(tiles->cells + (size_t)y * (size_t)tiles->width + run.first, 1, length);
        tiles->is_touched |= length > 0;
        QD_TRY(qd_level_charge(level, 2 * ((size_t)shape->point_count + 2) + length / TILES_A_UNIT,
                               error));
    }
    return QD_OK;
}

static qd_status cover_shape(qd_level *level, const qd_level_shape *shape, grid *tiles,
                             qd_error *error) {
    if (shape->kind != QD_LEVEL_POLYLINE) {
        return cover_convex(level, shape, tiles, error);
    }
    for (uint32_t i = 1; i < shape->point_count; i++) {
        const qd_vec2 *ends = &shape->points[i - 1];
        const qd_level_shape segment = {.kind = QD_LEVEL_POLYGON,
                                        .bounds = qd_segment_bounds((qd_segment){ends[0], ends[1]}),
                                        .points = ends,
                                        .point_count = 2};
        QD_TRY(cover_convex(level, &segment, tiles, error));
    }
    return QD_OK;
}

qd_status qd_level_cover(qd_level *level, int32_t width, int32_t height, uint8_t *cells,
                         uint32_t *idle, qd_error *error) {
    grid tiles = {.width = width, .height = height};
    tiles.cells = cells;
    *idle = 0;
    for (uint32_t i = 0; i < level->shapes.count; i++) {
        tiles.is_touched = false;
        QD_TRY(cover_shape(level, &level->shapes.items[i], &tiles, error));
        *idle += !tiles.is_touched;
    }
    return QD_OK;
}
