/* Following a field from anywhere on a tile. A wide unit is worked with by the middle of its top
 * left tile, so that it is like any other. */
#include "tiles/field.h"

#include "geom/vec2.h"

#include <stdlib.h>

enum {
    TILE_PARTS = 1024,  /* to a side, for blending in whole numbers */
    STRAIGHT_REACH = 3, /* tiles; from farther, a point's place in its tile hardly matters */
    LONGEST_ESCAPE = 4  /* tiles, from where a unit does not fit */
};

/* A unit's tile, and how far it is from the middle of that. */
typedef struct spot {
    qd_tile tile;
    qd_vec2 offset;
} spot;

static QD_ALWAYS_INLINE spot spot_of(uint32_t unit, qd_vec2 centre) {
    const double shift = (unit - 1.0) / 2, far = 2 * QD_MAX_MAP_SIDE;
    /* In this order, a NaN comes out far off the map. */
    const qd_vec2 at = {qd_min(qd_max(centre.x - shift, -far), far),
                        qd_min(qd_max(centre.y - shift, -far), far)};
    const qd_tile tile = {(int32_t)(at.x + far) - (int32_t)far,
                          (int32_t)(at.y + far) - (int32_t)far};
    return (spot){tile, qd_sub(at, qd_tile_centre(tile))};
}

qd_tile qd_field_place_unit(const qd_tilemap *map, uint32_t unit, qd_vec2 centre) {
    const qd_tile tile = spot_of(unit, centre).tile;
    return (qd_tile){qd_max_i32(qd_min_i32(tile.x, map->terrain.width - 1), 0),
                     qd_max_i32(qd_min_i32(tile.y, map->terrain.height - 1), 0)};
}

static int32_t side_of(double value) {
    return 1 - 2 * (value < 0);
}

/* Its length is about QD_ARROW_LENGTH. The cell must have been reached. */
static QD_ALWAYS_INLINE qd_tile arrow_of(const qd_field_layer *layer, uint32_t cell,
                                         bool is_smooth) {
    if (is_smooth) {
        return (qd_tile){layer->arrows[cell].x, layer->arrows[cell].y};
    }
    const uint32_t direction = layer->marks[cell] % QD_DIRECTIONS;
    const int32_t part = qd_direction_is_diagonal(direction)
                             ? (int32_t)(QD_ARROW_LENGTH / QD_DIAGONAL_LENGTH)
                             : QD_ARROW_LENGTH;
    return qd_tile_moved((qd_tile){0, 0}, direction,
                         qd_field_mark_leads_on(layer->marks[cell]) ? part : 0);
}

/* Between the four nearest tiles, leaving out those behind a wall, and those across a ridge of the
 * field, whose way is another. `is_clear` stands for QD_FIELD_CLEAR. */
static QD_ALWAYS_INLINE qd_vec2 blend(const qd_field *field, uint32_t own, qd_vec2 offset,
                                      bool is_clear) {
    const qd_field_layer *layer = &field->finished;
    const bool is_smooth = is_clear || layer->is_smooth;
    const uint32_t beside = own + (uint32_t)side_of(offset.x);
    const uint32_t above = own + (uint32_t)side_of(offset.y) * field->map->terrain.stride;
    const uint32_t cells[] = {beside, above, beside + above - own};
    const int32_t x = (int32_t)(fabs(offset.x) * TILE_PARTS),
                  y = (int32_t)(fabs(offset.y) * TILE_PARTS);
    const bool has_square = is_clear || (layer->marks[beside] != 0 && layer->marks[above] != 0);
    const int32_t weights[] = {x * (TILE_PARTS - y), (TILE_PARTS - x) * y, has_square ? x * y : 0,
                               (TILE_PARTS - x) * (TILE_PARTS - y)};
    const qd_tile arrow = arrow_of(layer, own, is_smooth);
    qd_tile sum = {arrow.x * weights[3], arrow.y * weights[3]};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        if (is_clear || layer->marks[cells[i]] != 0) {
            const qd_tile other = arrow_of(layer, cells[i], is_smooth);
            const int32_t weight = arrow.x * other.x + arrow.y * other.y > 0 ? weights[i] : 0;
            sum = (qd_tile){sum.x + other.x * weight, sum.y + other.y * weight};
        }
    }
    return (qd_vec2){sum.x, sum.y};
}

/* A unit that sticks out of its tile's row or column would catch on a corner ahead of that side.
 * It turns back in, by up to 45 degrees. `ahead` tells which way it is going along each axis. */
static qd_vec2 clear_corners(const qd_field *field, spot at, qd_vec2 half, qd_tile ahead,
                             qd_vec2 heading) {
    const double room = field->finished.unit / 2.0;
    const qd_tile side = {side_of(at.offset.x), side_of(at.offset.y)};
    const qd_tile tile = at.tile;
    if (abs(ahead.y) > abs(ahead.x)) {
        if (fabs(at.offset.x) + half.x > room &&
            qd_field_mark(field, (qd_tile){tile.x + side.x, tile.y + side_of(ahead.y)}) == 0 &&
            qd_field_mark(field, (qd_tile){tile.x + side.x, tile.y}) != 0) {
            return (qd_vec2){-side.x, side_of(ahead.y)};
        }
    } else if (fabs(at.offset.y) + half.y > room &&
               qd_field_mark(field, (qd_tile){tile.x + side_of(ahead.x), tile.y + side.y}) == 0 &&
               qd_field_mark(field, (qd_tile){tile.x, tile.y + side.y}) != 0) {
        return (qd_vec2){side_of(ahead.x), -side.y};
    }
    return heading;
}

/* A round unit at a corner, or any under pressure, can be where its square would not fit. */
static qd_vec2 toward_open(const qd_field *field, spot at) {
    const int32_t reach = qd_min_i32(1 + (int32_t)field->finished.unit / 4, LONGEST_ESCAPE);
    qd_vec2 nearest = {0, 0};
    double least = INFINITY;
    for (int32_t y = -reach; y <= reach; y++) {
        for (int32_t x = -reach; x <= reach; x++) {
            const qd_vec2 way = qd_sub((qd_vec2){x, y}, at.offset);
            if (qd_dot(way, way) < least &&
                qd_field_mark(field, (qd_tile){at.tile.x + x, at.tile.y + y}) != 0) {
                least = qd_dot(way, way);
                nearest = way;
            }
        }
    }
    return nearest;
}

static qd_vec2 follow(const qd_field *field, spot at, qd_vec2 half) {
    const uint32_t mark = qd_field_mark(field, at.tile);
    if (!qd_field_mark_leads_on(mark)) {
        const bool is_wedged =
            mark == 0 && (field->finished.unit > 1 || qd_tilemap_is_blocked(field->map, at.tile));
        return is_wedged ? toward_open(field, at) : (qd_vec2){0, 0};
    }
    const uint32_t cell = qd_terrain_cell(&field->map->terrain, at.tile);
    return clear_corners(field, at, half,
                         arrow_of(&field->finished, cell, field->finished.is_smooth),
                         blend(field, cell, at.offset, false));
}

qd_vec2 qd_field_heading(const qd_field *field, qd_vec2 centre, qd_vec2 half) {
    const qd_vec2 heading = follow(field, spot_of(field->finished.unit, centre), half);
    const double length = qd_length(heading);
    return length > 0 ? qd_scale(heading, 1 / length) : heading;
}

/* Whether the rectangle with those corners is open, and costs the same all over. */
static bool is_even_between(const qd_field *field, qd_tile a, qd_tile b) {
    for (int32_t y = qd_min_i32(a.y, b.y); y <= qd_max_i32(a.y, b.y); y++) {
        for (int32_t x = qd_min_i32(a.x, b.x); x <= qd_max_i32(a.x, b.x); x++) {
            const qd_tile tile = {x, y};
            if (qd_field_mark(field, tile) == 0 ||
                qd_tilemap_cost(field->map, tile) != qd_tilemap_cost(field->map, a)) {
                return false;
            }
        }
    }
    return true;
}

static bool is_close(const qd_field_walker *walker) {
    const qd_vec2 gap = qd_sub(walker->point, walker->centre);
    return qd_max(fabs(gap.x), fabs(gap.y)) <= STRAIGHT_REACH;
}

static QD_ALWAYS_INLINE double cost_at(const qd_field *field, uint32_t cell, qd_vec2 offset) {
    const qd_field_arrow *arrow = &field->finished.arrows[cell];
    const double ahead = (arrow->x * offset.x + arrow->y * offset.y) * (1.0 / QD_ARROW_LENGTH);
    return arrow->cost - ahead * qd_field_entry_cost(field, cell);
}

static qd_field_way way_of(const qd_field *field, const qd_field_walker *walker) {
    const qd_vec2 centre = walker->centre, half = walker->half, point = walker->point;
    const spot at = spot_of(field->finished.unit, centre);
    const qd_vec2 straight = qd_sub(point, centre);
    if (is_close(walker)) {
        const qd_tile goal = spot_of(field->finished.unit, point).tile;
        if (qd_tile_equals(at.tile, goal)) {
            return (qd_field_way){straight, 0};
        }
        if (is_even_between(field, at.tile, goal)) {
            const qd_tile ahead = {goal.x - at.tile.x, goal.y - at.tile.y};
            return (qd_field_way){clear_corners(field, at, half, ahead, straight), 0};
        }
    }
    const qd_vec2 heading = follow(field, at, half);
    const double cost =
        qd_field_mark(field, at.tile) != 0
            ? cost_at(field, qd_terrain_cell(&field->map->terrain, at.tile), at.offset)
            : 0;
    return (qd_field_way){heading.x != 0 || heading.y != 0 ? heading : straight, cost};
}

/* Most of a crowd is away from walls and from its point, where a way is only the blend. */
void qd_field_find_ways(const qd_field *field, const qd_field_walker *walkers, uint32_t count,
                        qd_field_way *ways) {
    for (uint32_t i = 0; i < count; i++) {
        const spot at = spot_of(field->finished.unit, walkers[i].centre);
        if ((qd_field_mark(field, at.tile) & QD_FIELD_CLEAR) != 0 && !is_close(&walkers[i])) {
            const uint32_t cell = qd_terrain_cell(&field->map->terrain, at.tile);
            ways[i] = (qd_field_way){blend(field, cell, at.offset, true),
                                     cost_at(field, cell, at.offset)};
        } else {
            ways[i] = way_of(field, &walkers[i]);
        }
    }
}
