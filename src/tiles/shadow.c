/* Symmetric shadowcasting, as Albert Ford describes it. Each quarter of the view is swept outward
 * a row at a time, keeping the sectors that no wall has shaded. A wall casts the shadow of the
 * diamond inside it and is seen if any of that is lit; an open tile is seen if its centre is.
 * Slopes are exact fractions, which is what keeps it symmetric. */
#include "tiles/shadow.h"

#include "base/compiler.h"

#include <math.h>
#include <stdlib.h>

/* Across over depth, from -1 to 1. */
typedef struct slope {
    int32_t across, depth;
} slope;

typedef struct sector {
    slope first, last;
} sector;

typedef struct quarter {
    const qd_bit_lines *lines;       /* the ones that lie across the view */
    int32_t line, place;             /* the viewer's */
    int32_t outward;                 /* 1 or -1: from one line to the next */
    int32_t first_depth, last_depth; /* of the rows to report */
    int64_t radius_squared;
    uint8_t *seen;                        /* written at the offsets below */
    ptrdiff_t viewer, a_depth, an_across; /* the last two are strides */
    int32_t least_across, most_across;    /* of the tiles to report */
} quarter;

static slope edge_before(int32_t across, int32_t depth) {
    return (slope){2 * across - 1, 2 * depth};
}

/* The tile under a sector's edge; on the line between two, the one inside the sector. The sums
 * are shifted by `depth` to keep them positive, where division rounds down. */
static int32_t first_across(slope edge, int32_t depth) {
    const uint32_t twice = 2 * (uint32_t)depth * (uint32_t)(edge.across + edge.depth);
    return (int32_t)((twice + (uint32_t)edge.depth) / (2 * (uint32_t)edge.depth)) - depth;
}

static int32_t last_across(slope edge, int32_t depth) {
    return -first_across((slope){-edge.across, edge.depth}, depth);
}

static double breadth(sector lit) {
    return (double)lit.last.across / lit.last.depth - (double)lit.first.across / lit.first.depth;
}

static void report_row(const quarter *view, const uint8_t *line, sector lit, int32_t depth,
                       int32_t first, int32_t last) {
    first += first * lit.first.depth < depth * lit.first.across &&
             !qd_bit_line_is_blocked(line, view->place + first);
    last -= last * lit.last.depth > depth * lit.last.across &&
            !qd_bit_line_is_blocked(line, view->place + last);
    const int64_t room = view->radius_squared - (int64_t)depth * depth;
    const int32_t reach = (int32_t)sqrt((double)room);
    first = qd_max_i32(first, qd_max_i32(view->least_across, -reach));
    last = qd_min_i32(last, qd_min_i32(view->most_across, reach));
    for (int32_t across = first; across <= last; across++) {
        view->seen[view->viewer + depth * view->a_depth + across * view->an_across] = 1;
    }
}

/* Where a row splits a sector, the broadest part carries on here and only the others recurse,
 * which bounds the depth of calls by a logarithm. */
static void sweep(const quarter *view, sector lit, int32_t depth) {
    for (bool is_lit = true; is_lit && depth <= view->last_depth; depth++) {
        const uint8_t *line = qd_bit_line(view->lines, view->line + depth * view->outward);
        const sector whole = lit;
        const int32_t first = first_across(whole.first, depth);
        const int32_t last = last_across(whole.last, depth);
        if (depth >= view->first_depth) {
            report_row(view, line, whole, depth, first, last);
        }
        is_lit = false;
        for (int32_t across = first; across <= last; across++) {
            if (qd_bit_line_is_blocked(line, view->place + across)) {
                continue;
            }
            sector part = {.first = across == first ? whole.first : edge_before(across, depth)};
            while (across <= last && !qd_bit_line_is_blocked(line, view->place + across)) {
                across++;
            }
            part.last = across > last ? whole.last : edge_before(across, depth);
            if (!is_lit) {
                lit = part;
                is_lit = true;
            } else if (breadth(part) > breadth(lit)) {
                sweep(view, lit, depth + 1);
                lit = part;
            } else {
                sweep(view, part, depth + 1);
            }
        }
    }
}

/* The quarter that faces along `step`, reporting to the part of `window` that lies in it. */
static quarter quarter_facing(const qd_terrain *terrain, qd_tile from, qd_tile step,
                              qd_tile_rect window) {
    const qd_tile least = {window.x - from.x, window.y - from.y};
    const qd_tile most = {least.x + window.width - 1, least.y + window.height - 1};
    const bool vertical = step.x == 0;
    const int32_t outward = step.x + step.y;
    const int32_t to_least = outward * (vertical ? least.y : least.x);
    const int32_t to_most = outward * (vertical ? most.y : most.x);
    return (quarter){.lines = vertical ? &terrain->rows : &terrain->columns,
                     .line = vertical ? from.y : from.x,
                     .place = vertical ? from.x : from.y,
                     .outward = outward,
                     .first_depth = qd_min_i32(to_least, to_most),
                     .last_depth = qd_max_i32(to_least, to_most),
                     .radius_squared = INT32_MAX,
                     .viewer = -((ptrdiff_t)least.y * window.width + least.x),
                     .a_depth = (ptrdiff_t)step.y * window.width + step.x,
                     .an_across = vertical ? 1 : window.width,
                     .least_across = vertical ? least.x : least.y,
                     .most_across = vertical ? most.x : most.y};
}

void qd_shadow_field(const qd_terrain *terrain, qd_tile from, int32_t radius, qd_tile_rect window,
                     uint8_t *seen) {
    for (uint32_t side = 0; side < QD_DIRECTIONS; side += 2) {
        quarter view = quarter_facing(terrain, from, QD_STEPS[side], window);
        view.radius_squared = (int64_t)radius * radius;
        view.seen = seen;
        seen[view.viewer] = 1;
        sweep(&view, (sector){{-1, 1}, {1, 1}}, 1);
    }
}

bool qd_shadow_reaches(const qd_terrain *terrain, qd_tile from, qd_tile to) {
    uint8_t seen = qd_tile_equals(from, to);
    for (uint32_t side = 0; side < QD_DIRECTIONS && seen == 0; side += 2) {
        quarter view =
            quarter_facing(terrain, from, QD_STEPS[side], (qd_tile_rect){to.x, to.y, 1, 1});
        const int32_t depth = view.last_depth;
        const int32_t across = view.least_across;
        if (abs(across) <= depth) {
            /* Only the light that falls on the tile matters. */
            const sector lit = {across > -depth ? edge_before(across, depth) : (slope){-1, 1},
                                across < depth ? edge_before(across + 1, depth) : (slope){1, 1}};
            view.seen = &seen;
            sweep(&view, lit, 1);
        }
    }
    return seen != 0;
}
