/* The two line-of-sight tests, and the field of view by any method. */
#include "base/compiler.h"
#include "geom/vec2.h"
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

/* The field of view by QD_SIGHT_RAY or QD_SIGHT_LINE, in time that follows the window's area.
 *
 * Whether a wall stops a ray or a line to a deeper tile depends only on the slope to that tile. So
 * each octant is swept outward a row at a time, keeping the slopes that no wall has stopped. They
 * are exact fractions, so the result is that of testing each tile on its own. */

typedef struct slope {
    int64_t across, depth;
} slope;

/* It leaves out `low`. It holds `high` for a line, whose ties round toward the axis. */
typedef struct sector {
    slope low, high;
} sector;

typedef struct octant {
    const qd_tilemap *map;
    qd_sight method;
    qd_tile from, outward, sideways;
    int64_t last_depth, last_across, radius_squared;
    qd_tile_rect window;
    uint8_t *seen;
} octant;

static bool is_below(slope a, slope b) {
    return a.across * b.depth < b.across * a.depth;
}

static double breadth(sector lit) {
    return (double)lit.high.across / (double)lit.high.depth -
           (double)lit.low.across / (double)lit.low.depth;
}

static qd_tile tile_at(const octant *view, slope place) {
    return (qd_tile){
        view->from.x + (int32_t)(place.depth * view->outward.x + place.across * view->sideways.x),
        view->from.y + (int32_t)(place.depth * view->outward.y + place.across * view->sideways.y)};
}

/* A ray is stopped from corner to corner of a wall, and a line only across its middle. */
static sector shadow_of(const octant *view, slope wall) {
    const int64_t corner = view->method == QD_SIGHT_RAY;
    return (sector){{2 * wall.across - 1, 2 * wall.depth + corner},
                    {2 * wall.across + 1, 2 * wall.depth - corner}};
}

static bool holds(const octant *view, sector lit, slope place) {
    return is_below(lit.low, place) &&
           (view->method == QD_SIGHT_RAY ? is_below(place, lit.high) : !is_below(lit.high, place));
}

static void report(const octant *view, slope place) {
    const qd_tile tile = tile_at(view, place);
    if (place.across * place.across + place.depth * place.depth <= view->radius_squared) {
        view->seen[(tile.y - view->window.y) * view->window.width + tile.x - view->window.x] = 1;
    }
}

static void sweep(const octant *view, sector lit, int64_t depth);

/* The broadest part of a row goes on in `kept` and only the others recurse, which bounds the depth
 * of calls by a logarithm. */
static void pass_on(const octant *view, sector part, int64_t depth, sector *kept) {
    if (breadth(part) > breadth(*kept)) {
        const sector narrower = *kept;
        *kept = part;
        part = narrower;
    }
    sweep(view, part, depth);
}

static void sweep(const octant *view, sector lit, int64_t depth) {
    for (; is_below(lit.low, lit.high) && depth <= view->last_depth; depth++) {
        /* A shadow reaches at most one tile to either side of its wall's centre. */
        const int64_t first = lit.low.across * depth / lit.low.depth - 1;
        const int64_t last = lit.high.across * depth / lit.high.depth + 1;
        sector rest = lit;
        sector kept = {lit.low, lit.low};
        for (slope place = {first > 0 ? first : 0, depth};
             place.across <= last && place.across <= view->last_across; place.across++) {
            if (holds(view, lit, place)) {
                report(view, place);
            }
            if (qd_terrain_is_blocked(&view->map->terrain, tile_at(view, place))) {
                const sector shadow = shadow_of(view, place);
                const slope end = is_below(shadow.low, rest.high) ? shadow.low : rest.high;
                if (place.across > 0) {
                    pass_on(view, (sector){rest.low, end}, depth + 1, &kept);
                }
                rest.low = is_below(rest.low, shadow.high) ? shadow.high : rest.low;
            }
        }
        pass_on(view, rest, depth + 1, &kept);
        lit = kept;
    }
}

/* How many steps stay in the window. */
static int64_t reach(qd_tile_rect window, qd_tile from, qd_tile step) {
    if (step.x != 0) {
        return step.x < 0 ? from.x - window.x : window.x + window.width - 1 - from.x;
    }
    return step.y < 0 ? from.y - window.y : window.y + window.height - 1 - from.y;
}

/* Sets the bytes of `seen` for the tiles of `window` that are seen. `from` must be open. */
static void ray_field(const qd_tilemap *map, qd_sight method, qd_tile from, int32_t radius,
                      qd_tile_rect window, uint8_t *seen) {
    octant view = {map, method, from, .radius_squared = (int64_t)radius * radius, .window = window};
    view.seen = seen;
    for (uint32_t i = 0; i < QD_DIRECTIONS; i++) {
        const uint32_t side = i / 2 * 2;
        view.outward = QD_STEPS[side];
        view.sideways = QD_STEPS[qd_direction_turned(side, i == side ? 2 : -2)];
        view.last_depth = reach(window, from, view.outward);
        view.last_across = reach(window, from, view.sideways);
        sweep(&view, (sector){{-1, 1}, {1, 1}}, 1);
        /* A diagonal ray also touches the walls beside its two ends, so it is cast on its own. */
        for (slope place = {0, 0};
             place.depth <= view.last_depth && place.across <= view.last_across &&
             qd_sight_reaches(map, method, from, tile_at(&view, place));
             place.across++, place.depth++) {
            report(&view, place);
        }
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
        ray_field(map, method, from, radius, window, seen);
    }
}
