/* A run replaces only moves among tiles of one cost, and touches no dearer tile. So it is no
 * dearer, however a part of a tile is priced. */
#include "tiles/smooth.h"

#include "base/compiler.h"

#include <stdlib.h>

typedef struct ground {
    const qd_terrain *terrain;
    const double *costs;
} ground;

static double cost_at(const ground *on, qd_tile tile) {
    return on->costs != NULL ? on->costs[qd_terrain_cell(on->terrain, tile)] : 1;
}

/* Slides a square of one tile from `a` to `b`, in whole numbers. It overlaps the tile that is
 * `along` and `across` from `a` if their offset across the line is less than both their widths. */
static bool is_clear(const ground *on, qd_tile a, qd_tile b) {
    const double cost = cost_at(on, a);
    const bool is_steep = abs(b.y - a.y) > abs(b.x - a.x);
    const int32_t longer = abs(is_steep ? b.y - a.y : b.x - a.x);
    const int32_t shorter = abs(is_steep ? b.x - a.x : b.y - a.y);
    const qd_tile sign = {b.x < a.x ? -1 : 1, b.y < a.y ? -1 : 1};
    for (int32_t along = 0, first = 0; along <= longer; along++) {
        while (first * longer <= (along - 1) * shorter - longer) {
            first++;
        }
        for (int32_t across = first;
             across <= shorter && across * longer < (along + 1) * shorter + longer; across++) {
            const qd_tile tile = {a.x + sign.x * (is_steep ? across : along),
                                  a.y + sign.y * (is_steep ? along : across)};
            if (qd_terrain_is_blocked(on->terrain, tile) || cost_at(on, tile) > cost) {
                return false;
            }
        }
    }
    return true;
}

/* A tile after `from`, up to `last`, that one run reaches. Strides double and then halve, so a long
 * run takes few tries. */
static uint32_t far_tile(const ground *on, const qd_tile *tiles, uint32_t from, uint32_t last) {
    if (last <= from + 1 || is_clear(on, tiles[from], tiles[last])) {
        return qd_max_u32(last, from + 1);
    }
    uint32_t reached = from + 1;
    for (uint32_t stride = 1; stride > 0;) {
        const bool goes_on =
            reached + stride < last && is_clear(on, tiles[from], tiles[reached + stride]);
        reached += goes_on ? stride : 0;
        stride = goes_on ? 2 * stride : stride / 2;
    }
    return reached;
}

static bool is_in_line(qd_tile a, qd_tile b, qd_tile c) {
    return (b.x - a.x) * (c.y - b.y) == (b.y - a.y) * (c.x - b.x);
}

uint32_t qd_smooth(const qd_terrain *terrain, const double *costs, const qd_tile *tiles,
                   uint32_t count, qd_tile *waypoints) {
    const ground on = {terrain, costs};
    uint32_t kept = 0;
    uint32_t stretch = 0; /* the first waypoint among these tiles of one cost */
    waypoints[kept++] = tiles[0];
    for (uint32_t from = 0, last = 0; from + 1 < count;) {
        if (from > last) {
            last = from;
            stretch = kept - 1;
        }
        while (last + 1 < count && cost_at(&on, tiles[last + 1]) == cost_at(&on, tiles[from])) {
            last++;
        }
        from = far_tile(&on, tiles, from, last);
        /* Sight comes and goes along a path, so an earlier waypoint may see this one. */
        while (from <= last && kept >= stretch + 2 &&
               is_clear(&on, waypoints[kept - 2], tiles[from])) {
            kept--;
        }
        waypoints[kept++] = tiles[from];
    }
    uint32_t turns = 1;
    for (uint32_t i = 1; i < kept; i++) {
        if (i + 1 == kept || !is_in_line(waypoints[turns - 1], waypoints[i], waypoints[i + 1])) {
            waypoints[turns++] = waypoints[i];
        }
    }
    return turns;
}
