/* The two line-of-sight tests, and the field of view by any method. */
#include "base/compiler.h"
#include "geom/vec2.h"
#include "tiles/ray_field.h"
#include "tiles/shadow.h"
#include "tiles/tilemap.h"

#include <stdlib.h>

static bool line_reaches(const qd_terrain *terrain, qd_tile from, qd_tile to) {
    const qd_tile sign = QD_STEPS[qd_direction_toward(from, to)];
    const int32_t across = abs(to.x - from.x);
    const int32_t down = abs(to.y - from.y);
    int32_t drift = across - down;
    for (qd_tile tile = from; !qd_tile_equals(tile, to);) {
        if (qd_terrain_is_blocked(terrain, tile)) {
            return false;
        }
        const int32_t twice = 2 * drift;
        if (twice > -down) {
            drift -= down;
            tile.x += sign.x;
        }
        if (twice < across) {
            drift += across;
            tile.y += sign.y;
        }
    }
    return true;
}

/* A ray's progress along one axis. */
typedef struct ray_axis {
    double length; /* of the whole segment */
    double gap;    /* from its start to the next edge of a tile */
    int32_t step;
} ray_axis;

static ray_axis axis_between(double from, double to) {
    const double within = from - floor(from);
    return (ray_axis){fabs(to - from), to < from ? within : 1 - within, to < from ? -1 : 1};
}

/* Walks the tiles that a segment touches, from a point on the map, to the first blocked one other
 * than `ignored`. Edges are compared by cross products, which are exact between tile centres. */
static bool walk_ray(const qd_tilemap *map, qd_vec2 from, qd_vec2 to, qd_tile ignored,
                     qd_tile_hit *hit) {
    ray_axis x = axis_between(from.x, to.x);
    ray_axis y = axis_between(from.y, to.y);
    qd_tile tile = {(int32_t)from.x, (int32_t)from.y};
    for (;;) {
        const bool x_left = x.length > 0 && x.gap <= x.length;
        const bool y_left = y.length > 0 && y.gap <= y.length;
        if (!x_left && !y_left) {
            return false;
        }
        const bool crosses_x = x_left && (!y_left || x.gap * y.length <= y.gap * x.length);
        const bool crosses_y = y_left && (!x_left || x.gap * y.length >= y.gap * x.length);
        const qd_tile next = {tile.x + crosses_x * x.step, tile.y + crosses_y * y.step};
        const qd_tile touched[] = {next, {next.x, tile.y}, {tile.x, next.y}};
        for (uint32_t i = crosses_x && crosses_y ? QD_COUNT_OF(touched) : 1; i-- > 0;) {
            if (qd_tilemap_is_blocked(map, touched[i]) && !qd_tile_equals(touched[i], ignored)) {
                const double part = crosses_x ? x.gap / x.length : y.gap / y.length;
                *hit = (qd_tile_hit){touched[i], qd_add_scaled(from, qd_sub(to, from), part)};
                hit->point.x = crosses_x ? qd_max_i32(tile.x, next.x) : hit->point.x;
                hit->point.y = crosses_y ? qd_max_i32(tile.y, next.y) : hit->point.y;
                return true;
            }
        }
        x.gap += crosses_x;
        y.gap += crosses_y;
        tile = next;
    }
}

bool qd_sight_cast(const qd_tilemap *map, qd_vec2 from, qd_vec2 to, qd_tile_hit *hit) {
    /* Clamping keeps the conversion defined; NaN lands off the map. */
    const qd_tile start = {(int32_t)floor(qd_clamp(from.x, -1, QD_MAX_MAP_SIDE)),
                           (int32_t)floor(qd_clamp(from.y, -1, QD_MAX_MAP_SIDE))};
    if (qd_tilemap_is_blocked(map, start) || !qd_vec2_is_finite(to)) {
        *hit = (qd_tile_hit){start, from};
        return true;
    }
    return walk_ray(map, from, to, start, hit);
}

bool qd_sight_reaches(const qd_tilemap *map, qd_sight method, qd_tile from, qd_tile to) {
    if (qd_tilemap_is_blocked(map, from) || !qd_terrain_contains(&map->terrain, to)) {
        return false;
    }
    qd_tile_hit hit;
    switch (method) {
    case QD_SIGHT_RAY:
        return !walk_ray(map, qd_tile_centre(from), qd_tile_centre(to), to, &hit);
    case QD_SIGHT_LINE:
        return line_reaches(&map->terrain, from, to);
    default:
        return qd_shadow_reaches(&map->terrain, from, to);
    }
}

qd_tile_rect qd_sight_window(const qd_tilemap *map, qd_tile from, int32_t radius) {
    if (radius < 0 || !qd_terrain_contains(&map->terrain, from)) {
        return (qd_tile_rect){0};
    }
    const int32_t left = qd_min_i32(radius, from.x);
    const int32_t above = qd_min_i32(radius, from.y);
    const int32_t right = qd_min_i32(radius, map->terrain.width - 1 - from.x);
    const int32_t below = qd_min_i32(radius, map->terrain.height - 1 - from.y);
    return (qd_tile_rect){from.x - left, from.y - above, left + 1 + right, above + 1 + below};
}

void qd_sight_field(const qd_tilemap *map, qd_sight method, qd_tile from, int32_t radius,
                    uint8_t *seen) {
    const qd_tile_rect window = qd_sight_window(map, from, radius);
    if (window.width == 0) {
        return;
    }
    memset(seen, 0, (size_t)window.width * (size_t)window.height);
    if (qd_tilemap_is_blocked(map, from)) {
        return;
    }
    if (method == QD_SIGHT_SHADOW) {
        qd_shadow_field(&map->terrain, from, radius, window, seen);
    } else {
        qd_ray_field(map, method, from, radius, window, seen);
    }
}
