#include "app/overlays/search_marks.h"

#include <stdio.h>
#include <stdlib.h>

/* The least side of a tile, in points, that has room for each. */
enum {
    ROOM_FOR_GRID = 6,
    ROOM_FOR_PARENT = 14,
    ROOM_FOR_F = 28,
    ROOM_FOR_ALL = 46
};

static const qd_tilemap *map_of(const qd_overlay_context *context) {
    return context->side->world != NULL ? qd_world_get_def(context->side->world)->map : NULL;
}

qd_box qd_overlay_tile_box(const qd_overlay_context *context, qd_tile tile) {
    return qd_tiles_box(qd_tile_size(qd_world_get_def(context->side->world)),
                        (qd_tile_rect){tile.x, tile.y, 1, 1});
}

static qd_vec2 centre_of(const qd_overlay_context *context, qd_tile tile) {
    return qd_box_centre(qd_overlay_tile_box(context, tile));
}

static double tile_side(const qd_overlay_context *context) {
    const qd_vec2 size = qd_tile_size(qd_world_get_def(context->side->world));
    return qd_min(size.x, size.y);
}

double qd_overlay_tile_points(const qd_overlay_context *context) {
    const double scale = context->inspector->view.scale;
    return tile_side(context) / context->canvas.pixel / (scale > 0 ? scale : 1);
}

static bool is_same_tile(qd_tile a, qd_tile b) {
    return a.x == b.x && a.y == b.y;
}

bool qd_overlay_cursor_tile(const qd_overlay_context *context, qd_tile *tile) {
    const qd_view *view = &context->inspector->view;
    if (map_of(context) == NULL || !view->has_cursor || !qd_vec2_is_finite(view->cursor)) {
        return false;
    }
    *tile = qd_tile_under(context->side->world, view->cursor);
    return qd_box_distance_squared(qd_overlay_tile_box(context, *tile), view->cursor) == 0;
}

qd_status qd_show_tile_grid(qd_overlay_context *context, qd_error *error) {
    (void)error;
    const qd_tilemap *map = map_of(context);
    const qd_inspector *inspector = context->inspector;
    if (map == NULL || !(inspector->view.shows_tiles || inspector->watch.is_on) ||
        qd_overlay_tile_points(context) < ROOM_FOR_GRID) {
        return QD_OK;
    }
    const qd_tile last = {qd_tilemap_width(map) - 1, qd_tilemap_height(map) - 1};
    const qd_vec2 end = qd_overlay_tile_box(context, last).max;
    const qd_vec2 size = qd_tile_size(qd_world_get_def(context->side->world));
    for (int32_t x = 1; x <= last.x; x++) {
        qd_canvas_line(&context->canvas, QD_MARK_TILE_GRID, (qd_vec2){x * size.x, 0},
                       (qd_vec2){x * size.x, end.y}, 0);
    }
    for (int32_t y = 1; y <= last.y; y++) {
        qd_canvas_line(&context->canvas, QD_MARK_TILE_GRID, (qd_vec2){0, y * size.y},
                       (qd_vec2){end.x, y * size.y}, 0);
    }
    return QD_OK;
}

/* Where the way from a parent stops going diagonally. */
static qd_tile bend_of(qd_tile parent, qd_tile tile) {
    const int32_t diagonals = qd_min_i32(abs(tile.x - parent.x), abs(tile.y - parent.y));
    return (qd_tile){parent.x + (tile.x > parent.x ? diagonals : -diagonals),
                     parent.y + (tile.y > parent.y ? diagonals : -diagonals)};
}

/* Lines keep `clear` of each end, to leave its numbers readable. The last takes `ending`. */
static void mark_leg(qd_overlay_context *context, qd_meaning meaning, qd_meaning ending,
                     qd_tile parent, qd_tile tile, double weight) {
    const double points = qd_overlay_tile_points(context);
    const double clear = points >= ROOM_FOR_F ? 0.36 : 0;
    const qd_tile bend = bend_of(parent, tile);
    const qd_tile stops[] = {parent, bend, tile};
    for (size_t i = 0; i < 2; i++) {
        const qd_tile a = stops[i];
        const qd_tile b = stops[i + 1];
        const int32_t steps = qd_max_i32(abs(b.x - a.x), abs(b.y - a.y));
        if (steps > 0) {
            const qd_vec2 from = centre_of(context, a);
            const qd_vec2 to = centre_of(context, b);
            const qd_vec2 gap = qd_scale(qd_sub(to, from), clear / steps);
            const bool is_last = is_same_tile(b, tile);
            qd_canvas_line(&context->canvas, is_last ? ending : meaning,
                           is_same_tile(a, parent) ? qd_add(from, gap) : from,
                           is_last ? qd_sub(to, gap) : to, weight);
        }
    }
}

static void mark_numbers(qd_overlay_context *context, qd_box box, const qd_searched_tile *found) {
    qd_canvas *canvas = &context->canvas;
    const double f = found->g + found->h;
    const int decimals = f < 99.95;
    if (found->mark == QD_MARK_OPEN) {
        qd_canvas_box(canvas, QD_MARK_TILE_PLATE, qd_box_grown(box, -0.1 * tile_side(context)), 0);
    }
    if (qd_overlay_tile_points(context) < ROOM_FOR_ALL) {
        qd_canvas_label(canvas, QD_MARK_TILE_F, box, "%.*f", decimals, f);
        return;
    }
    const double line = qd_min(0.26, 14 / qd_overlay_tile_points(context)) * qd_box_size(box).y;
    const qd_vec2 half = {qd_box_size(box).x / 2, line};
    const qd_vec2 centre = qd_box_centre(box);
    const int width = snprintf(NULL, 0, "%.*f", decimals, f);
    const double values[] = {found->g, found->h, f};
    for (int row = 0; row < 3; row++) {
        const qd_vec2 at = {centre.x, centre.y + (row - 1) * line};
        qd_canvas_label(canvas, row < 2 ? QD_MARK_TILE_COSTS : QD_MARK_TILE_F,
                        qd_box_around(at, half), "%c %*.*f", "ghf"[row], width, decimals,
                        values[row]);
    }
}

typedef struct marking {
    qd_overlay_context *context;
    const qd_searcher *searcher;
    bool jumps;
} marking;

static void mark_tile(void *user, qd_tile tile, qd_mark mark) {
    (void)mark;
    const marking *job = user;
    qd_overlay_context *context = job->context;
    const qd_box box = qd_overlay_tile_box(context, tile);
    if (!job->jumps && !qd_box_overlaps(box, context->canvas.view)) {
        return;
    }
    const qd_searched_tile found = qd_searcher_tile(job->searcher, tile);
    const bool has_numbers = qd_overlay_tile_points(context) >= ROOM_FOR_F;
    if (job->jumps) {
        mark_leg(context, QD_MARK_JUMP_BEND, QD_MARK_JUMP, found.parent, tile, 0);
    } else if (!is_same_tile(found.parent, tile)) {
        const qd_vec2 centre = qd_box_centre(box);
        const qd_vec2 back = qd_sub(centre_of(context, found.parent), centre);
        qd_canvas_line(&context->canvas, QD_MARK_PARENT,
                       qd_add_scaled(centre, back, has_numbers ? 0.38 : -0.25),
                       qd_add_scaled(centre, back, has_numbers ? 0.62 : 0.3), 0);
    }
    if (has_numbers) {
        mark_numbers(context, box, &found);
    }
}

void qd_mark_search_tiles(qd_overlay_context *context, const qd_searcher *searcher, bool jumps) {
    if (jumps || qd_overlay_tile_points(context) >= ROOM_FOR_PARENT) {
        qd_canvas_begin(&context->canvas, context->canvas.sides);
        qd_searcher_each_mark(searcher, mark_tile, &(marking){context, searcher, jumps});
    }
}

static void mark_way_back(qd_overlay_context *context, qd_meaning meaning,
                          const qd_searcher *searcher, qd_tile tile) {
    for (qd_tile parent = qd_searcher_tile(searcher, tile).parent; !is_same_tile(parent, tile);
         parent = qd_searcher_tile(searcher, tile).parent) {
        mark_leg(context, meaning, meaning, parent, tile, 1);
        tile = parent;
    }
}

static void mark_ends(qd_overlay_context *context, const qd_path_def *def) {
    qd_canvas *canvas = &context->canvas;
    const bool has_numbers = qd_overlay_tile_points(context) >= ROOM_FOR_F;
    const qd_box start = qd_overlay_tile_box(context, def->start);
    const qd_box goal = qd_overlay_tile_box(context, def->goal);
    qd_canvas_circle(canvas, QD_MARK_START, qd_box_centre(start),
                     has_numbers ? tile_side(context) / 2 : 0, 0);
    if (has_numbers) {
        qd_canvas_box(canvas, QD_MARK_FINISH, goal, 0);
    } else {
        qd_canvas_circle(canvas, QD_MARK_FINISH, qd_box_centre(goal), 0, 0);
    }
}

/* A name would hide a neighbour's numbers, so it goes only beside an end that has none. */
static void name_ends(qd_overlay_context *context, const qd_watched *watched) {
    const qd_tile ends[] = {watched->def.start, watched->def.goal};
    const uint64_t closed = qd_searcher_path(watched->searcher)->expanded;
    for (size_t i = 0; i < QD_COUNT_OF(ends); i++) {
        if (qd_overlay_tile_points(context) < ROOM_FOR_F || closed == 0 ||
            qd_searcher_mark(watched->searcher, ends[i]) == QD_MARK_UNSEEN) {
            qd_canvas_callout(&context->canvas, i == 0 ? QD_MARK_START : QD_MARK_FINISH,
                              qd_overlay_tile_box(context, ends[i]), i == 0 ? "start" : "goal");
        }
    }
}

static void mark_hovered(qd_overlay_context *context, const qd_searcher *searcher) {
    qd_tile tile;
    if (qd_overlay_cursor_tile(context, &tile) &&
        qd_searcher_mark(searcher, tile) != QD_MARK_UNSEEN) {
        const qd_searched_tile found = qd_searcher_tile(searcher, tile);
        mark_way_back(context, QD_MARK_WAY_BACK, searcher, tile);
        qd_canvas_callout(&context->canvas, QD_MARK_TILE_HOVERED,
                          qd_overlay_tile_box(context, tile), "g %.2f + h %.2f = f %.2f", found.g,
                          found.h, found.g + found.h);
    }
}

/* The runs are those of the unit's centre. */
static void mark_unit(qd_overlay_context *context, const qd_watched *watched) {
    const qd_path *path = qd_searcher_path(watched->searcher);
    const qd_vec2 size = qd_tile_size(qd_world_get_def(context->side->world));
    const int32_t side = (int32_t)watched->def.unit;
    qd_vec2 last = {0, 0};
    for (uint32_t i = 0; i < path->waypoint_count; i++) {
        const qd_tile at = path->waypoints[i];
        const qd_vec2 centre =
            qd_box_centre(qd_tiles_box(size, (qd_tile_rect){at.x, at.y, side, side}));
        if (i > 0) {
            qd_canvas_line(&context->canvas, QD_MARK_SMOOTHED, last, centre, 0);
        }
        last = centre;
    }
    for (uint32_t i = 0; side > 1 && i < 1U + (path->state == QD_PATH_FOUND); i++) {
        const qd_tile at = i == 0 ? watched->def.start : watched->current;
        qd_canvas_box(&context->canvas, QD_MARK_UNIT,
                      qd_tiles_box(size, (qd_tile_rect){at.x, at.y, side, side}), 0);
    }
}

void qd_mark_watched(qd_overlay_context *context, const qd_watched *watched) {
    qd_canvas *canvas = &context->canvas;
    const qd_searcher *searcher = watched->searcher;
    const qd_path *path = qd_searcher_path(searcher);
    qd_mark_search_tiles(context, searcher, watched->def.search == QD_SEARCH_JPS);
    qd_canvas_begin(canvas, canvas->sides);
    mark_ends(context, &watched->def);
    mark_unit(context, watched);
    mark_hovered(context, searcher);
    name_ends(context, watched);
    qd_tile next;
    if (path->state == QD_PATH_SEARCHING && qd_searcher_queue(searcher, &next, 1) == 1) {
        qd_canvas_box(canvas, QD_MARK_TILE_NEXT, qd_overlay_tile_box(context, next), 0);
    }
    if (path->state == QD_PATH_SEARCHING && path->expanded > 0) {
        qd_canvas_box(canvas, QD_MARK_TILE_CURRENT, qd_overlay_tile_box(context, watched->current),
                      0);
    }
    /* Between numbers the path's lines are too short to follow, so its tiles are marked too. */
    for (uint32_t i = 1; i + 1 < path->tile_count && qd_overlay_tile_points(context) >= ROOM_FOR_F;
         i++) {
        qd_canvas_box(canvas, QD_MARK_PATH, qd_overlay_tile_box(context, path->tiles[i]), 1);
    }
    if (path->state != QD_PATH_NONE && path->expanded > 0) {
        mark_way_back(context, path->state == QD_PATH_FOUND ? QD_MARK_PATH : QD_MARK_WAY_BACK,
                      searcher, watched->current);
    }
}
