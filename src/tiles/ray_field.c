/* Whether a wall stops a ray or a line to a deeper tile depends only on the slope to that tile. So
 * each octant is swept outward a row at a time, keeping the slopes that no wall has stopped. They
 * are exact fractions, so the result is that of testing each tile on its own. */
#include "tiles/ray_field.h"

#include "base/compiler.h"
#include "tiles/tilemap.h"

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

void qd_ray_field(const qd_tilemap *map, qd_sight method, qd_tile from, int32_t radius,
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
