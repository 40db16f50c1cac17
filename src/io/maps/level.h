/* What a map file holds beside its blocked tiles: exact shapes, and objects. */
#ifndef QD_IO_MAPS_LEVEL_H
#define QD_IO_MAPS_LEVEL_H

#include "base/array.h"
#include "geom/box.h"

#include <quadrille/io.h>

enum {
    QD_LEVEL_MAX_SHAPES = 1000000,
    QD_LEVEL_MAX_POINTS = 8000000,
    QD_LEVEL_MAX_CORNERS = 10000, /* of one polygon */
    QD_LEVEL_MAX_TEXT = 1 << 27,
    QD_LEVEL_MAX_WORK = 1 << 30 /* points, tiles and names looked at */
};

typedef struct qd_level_entry {
    qd_level_object object;
    uint32_t text_begin, text_end; /* its name, class and layer, then names and values in turn */
} qd_level_entry;

/* The pointers in shapes and objects are set by qd_level_finish. */
struct qd_level {
    qd_memory memory;
    qd_tilemap *map;   /* set by qd_level_load alone */
    qd_tilemap *walls; /* the tiles that block whole; NULL if there are no shapes */
    qd_vec2 tile_size;
    QD_ARRAY(qd_level_shape) shapes;
    QD_ARRAY(qd_vec2) points; /* of each shape in turn */
    QD_ARRAY(qd_vec2) scratch;
    QD_ARRAY(qd_level_entry) objects;
    QD_ARRAY(char) text;
    uint64_t work_done;
};

/* Takes (x, y) to origin + x * across + y * down. */
typedef struct qd_affine {
    qd_vec2 origin, across, down;
} qd_affine;

static inline qd_affine qd_affine_shift(qd_vec2 by) {
    return (qd_affine){by, {1, 0}, {0, 1}};
}

static inline qd_affine qd_affine_scale(qd_vec2 by) {
    return (qd_affine){{0, 0}, {by.x, 0}, {0, by.y}};
}

static inline qd_vec2 qd_affine_direction(qd_affine place, qd_vec2 v) {
    return qd_add(qd_scale(place.across, v.x), qd_scale(place.down, v.y));
}

static inline qd_vec2 qd_affine_point(qd_affine place, qd_vec2 point) {
    return qd_add(place.origin, qd_affine_direction(place, point));
}

/* `inner` first. */
static inline qd_affine qd_affine_of(qd_affine outer, qd_affine inner) {
    return (qd_affine){qd_affine_point(outer, inner.origin),
                       qd_affine_direction(outer, inner.across),
                       qd_affine_direction(outer, inner.down)};
}

/* NULL if memory ran out. */
qd_level *qd_level_create(const qd_allocator *allocator);

/* Counts work against the limit. */
qd_status qd_level_charge(qd_level *level, uint64_t work, qd_error *error);

/* Each adds what `place` makes of a figure: nothing if that is a point, and a polyline if it is
 * flat. The rectangle, and the ellipse or capsule that fills it, reach from (0, 0) to `size`. */
qd_status qd_level_add_rectangle(qd_level *level, qd_affine place, qd_vec2 size, qd_error *error);
qd_status qd_level_add_ellipse(qd_level *level, qd_affine place, qd_vec2 size, qd_error *error);
qd_status qd_level_add_capsule(qd_level *level, qd_affine place, qd_vec2 size, qd_error *error);
qd_status qd_level_add_polygon(qd_level *level, qd_affine place, const qd_vec2 *points,
                               uint32_t count, qd_error *error);
qd_status qd_level_add_polyline(qd_level *level, qd_affine place, const qd_vec2 *points,
                                uint32_t count, qd_error *error);

/* The box round all the shapes. */
qd_box qd_level_bounds(const qd_level *level);
/* Takes back the latest. */
void qd_level_drop_shape(qd_level *level);

/* The object's texts follow it, in the order that qd_level_entry gives. */
qd_status qd_level_add_object(qd_level *level, qd_level_object object, qd_error *error);
qd_status qd_level_add_text(qd_level *level, const char *text, qd_error *error);

/* Moves everything by `shift`. Nothing may be added afterwards. */
void qd_level_finish(qd_level *level, qd_vec2 shift);

/* Sets to 1 each of `cells` whose tile has part of its inside under a shape. `idle` gets the number
 * of shapes that cover none. */
qd_status qd_level_cover(qd_level *level, int32_t width, int32_t height, uint8_t *cells,
                         uint32_t *idle, qd_error *error);

/* For a world on the level's map, at any size of tile: makes each shape a static body, and leaves
 * walls only on the tiles that block whole. */
qd_status qd_level_add_bodies(const qd_level *level, qd_world *world, qd_error *error);

#endif
