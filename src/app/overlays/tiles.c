/* The overlays of the tile world: agents, their timeline, a watched search, and sight. */
#include "app/overlays/inspector.h"
#include "app/words/words.h"
#include "base/error.h"
#include "io/choices.h"
#include "tiles/searcher.h"
#include "world/agents.h"

#include <string.h>

enum {
    SIGHT_RADIUS = 30,
    SIGHT_TILES = (2 * SIGHT_RADIUS + 1) * (2 * SIGHT_RADIUS + 1),
    SIGHT_METHODS = QD_SIGHT_LINE + 1
};

/* Joins tiles that come in reading order into runs, one mark each. */
typedef struct tile_pen {
    qd_canvas *canvas;
    const qd_world_def *def;
    qd_meaning meaning;
    qd_tile first;
    int32_t length;
    uint32_t open, closed;
} tile_pen;

static tile_pen pen_for(qd_overlay_context *context) {
    return (tile_pen){.canvas = &context->canvas, .def = &context->side->world->def};
}

static void pen_lift(tile_pen *pen) {
    if (pen->length > 0) {
        const qd_tile_rect run = {pen->first.x, pen->first.y, pen->length, 1};
        qd_canvas_box(pen->canvas, pen->meaning, qd_tiles_box(qd_tile_size(pen->def), run), 0);
    }
    pen->length = 0;
}

static void pen_tile(tile_pen *pen, qd_meaning meaning, qd_tile tile) {
    if (pen->length == 0 || meaning != pen->meaning || tile.y != pen->first.y ||
        tile.x != pen->first.x + pen->length) {
        pen_lift(pen);
        pen->meaning = meaning;
        pen->first = tile;
    }
    pen->length++;
}

static void pen_searched(void *user, qd_tile tile, qd_mark mark) {
    tile_pen *pen = user;
    *(mark == QD_MARK_OPEN ? &pen->open : &pen->closed) += 1;
    pen_tile(pen, mark == QD_MARK_OPEN ? QD_MARK_TILES_OPEN : QD_MARK_TILES_CLOSED, tile);
}

static qd_vec2 pen_centre(const tile_pen *pen, qd_tile tile) {
    return qd_multiply(qd_tile_size(pen->def), qd_tile_centre(tile));
}

static void pen_route(tile_pen *pen, const qd_route *route, double weight) {
    qd_vec2 from = qd_multiply(qd_tile_size(pen->def), qd_route_position(route));
    qd_tile corner = route->tile;
    for (uint32_t i = route->next; i < route->count; i++) {
        const qd_tile step = QD_STEPS[qd_leg_direction(route->legs[i])];
        corner.x += step.x * qd_leg_moves(route->legs[i]);
        corner.y += step.y * qd_leg_moves(route->legs[i]);
        qd_canvas_line(pen->canvas, QD_MARK_PATH, from, pen_centre(pen, corner), weight);
        from = pen_centre(pen, corner);
    }
}

static void pen_goal(tile_pen *pen, qd_tile goal) {
    pen_tile(pen, QD_MARK_GOAL, goal);
    pen_lift(pen);
}

/* A selected agent's search in full; otherwise whatever the searchers are holding. */
static qd_status pen_searches(tile_pen *pen, qd_crowd *crowd, uint32_t selected, qd_error *error) {
    if (selected != QD_NO_AGENT) {
        const qd_searcher *searcher;
        QD_TRY(qd_crowd_watch(crowd, selected, UINT64_MAX, &searcher, error));
        if (searcher != NULL) {
            qd_searcher_each_mark(searcher, pen_searched, pen);
        }
    }
    for (uint32_t lane = 0;
         selected == QD_NO_AGENT && lane < qd_dispatch_lane_count(crowd->dispatch); lane++) {
        qd_searcher_each_mark(qd_dispatch_searcher(crowd->dispatch, lane), pen_searched, pen);
    }
    pen_lift(pen);
    return QD_OK;
}

qd_status qd_show_agents(qd_overlay_context *context, qd_error *error) {
    qd_crowd *crowd = qd_agents_crowd(context->side->world);
    if (crowd == NULL) {
        return QD_OK;
    }
    qd_crowd_wait(crowd);
    uint32_t selected;
    if (!qd_inspector_selected_agent(context->inspector, &selected)) {
        selected = QD_NO_AGENT;
    }
    tile_pen pen = pen_for(context);
    QD_TRY(pen_searches(&pen, crowd, selected, error));
    qd_canvas_begin(&context->canvas, QD_BOTH_SIDES);
    uint32_t in_state[QD_AGENT_UNREACHABLE + 1] = {0};
    for (uint32_t i = 0; i < crowd->stats.count; i++) {
        in_state[crowd->agents[i].state]++;
        pen_goal(&pen, crowd->agents[i].goal);
        pen_route(&pen, &crowd->agents[i].route, i == selected);
    }
    qd_text text = qd_overlay_panel(context, QD_PANEL_AGENTS);
    qd_text_add(&text, "%u walking, %u searching, %u waiting, %u at the goal, %u with no path.\n",
                in_state[QD_AGENT_WALKING], in_state[QD_AGENT_SEARCHING],
                in_state[QD_AGENT_WAITING], in_state[QD_AGENT_AT_GOAL],
                in_state[QD_AGENT_UNREACHABLE]);
    qd_text_add(&text, "%s search: %s tiles closed, %s open.",
                selected != QD_NO_AGENT ? "The selected agent's" : "The latest",
                qd_number_grouped(pen.closed).text, qd_number_grouped(pen.open).text);
    return QD_OK;
}

qd_status qd_show_timeline(qd_overlay_context *context, qd_error *error) {
    (void)error;
    const qd_crowd *crowd = qd_agents_crowd(context->side->world);
    qd_recent_steps *recent = &context->canvas.frame->recent;
    recent->row_count =
        crowd != NULL ? qd_min_u32(crowd->timeline.row_count, QD_TIMELINE_SHOWN) : 0;
    for (uint32_t row = 0; row < recent->row_count; row++) {
        char letters[QD_TIMELINE_STEPS + 1];
        (void)qd_timeline_text(&crowd->timeline, row, QD_TIMELINE_STEPS, letters);
        const uint32_t length = qd_timeline_length(&crowd->timeline);
        const uint32_t known = qd_min_u32(length, recent->count);
        memset(recent->rows[row], ' ', recent->count - known);
        memcpy(recent->rows[row] + recent->count - known, letters + length - known, known);
    }
    return QD_OK;
}

qd_search qd_inspector_search(const qd_inspector *inspector, const qd_world *world) {
    return inspector->has_own_search ? inspector->own_search
                                     : qd_world_get_agents_def(world)->search;
}

/* Brings the watched search to the tile that this step calls for. */
static qd_status follow_watch(qd_inspector *inspector, const qd_simulation *simulation,
                              qd_error *error) {
    qd_watch *watch = &inspector->watch;
    const qd_world *world = qd_simulation_world(simulation);
    const qd_search search = qd_inspector_search(inspector, world);
    const uint64_t wanted =
        simulation->step > watch->first_step ? simulation->step - watch->first_step : 0;
    if (watch->searcher == NULL || watch->cast_revision != simulation->cast_revision ||
        watch->searcher->def.search != search) {
        qd_searcher_destroy(watch->searcher);
        watch->searcher = NULL;
        watch->cast_revision = simulation->cast_revision;
        const qd_agents_def agents = *qd_world_get_agents_def(world);
        qd_path_def def = qd_path_def_default();
        def.start = watch->from;
        def.goal = watch->to;
        def.search = search;
        def.four_neighbours = agents.four_neighbours;
        def.manhattan = agents.manhattan;
        QD_TRY(qd_searcher_create(world->map, &world->def.allocator, &watch->searcher, error));
        QD_TRY(qd_searcher_begin(watch->searcher, &def, error));
    }
    const qd_path *path = qd_searcher_path(watch->searcher);
    while (path->state == QD_PATH_SEARCHING && path->expanded < wanted) {
        QD_TRY(qd_searcher_run(watch->searcher, wanted - path->expanded, error));
    }
    return QD_OK;
}

qd_status qd_show_watch(qd_overlay_context *context, qd_error *error) {
    qd_watch *watch = &context->inspector->watch;
    if (!watch->is_on) {
        return QD_OK;
    }
    watch->is_on = false; /* unless it can be followed: an end may have been painted over */
    QD_TRY(follow_watch(context->inspector, context->simulation, error));
    watch->is_on = true;
    tile_pen pen = pen_for(context);
    qd_searcher_each_mark(watch->searcher, pen_searched, &pen);
    pen_lift(&pen);
    qd_canvas_begin(&context->canvas, QD_BOTH_SIDES);
    pen_goal(&pen, watch->from);
    pen_goal(&pen, watch->to);
    const qd_path *path = qd_searcher_path(watch->searcher);
    for (uint32_t i = 1; path->state == QD_PATH_FOUND && i < path->tile_count; i++) {
        qd_canvas_line(pen.canvas, QD_MARK_PATH, pen_centre(&pen, path->tiles[i - 1]),
                       pen_centre(&pen, path->tiles[i]), 1);
    }
    qd_text text = qd_overlay_panel(context, QD_PANEL_SEARCH);
    qd_text_add(&text, "%s from tile %d, %d to tile %d, %d: %s closed, %s open. ",
                qd_searches.items[watch->searcher->def.search].name, watch->from.x, watch->from.y,
                watch->to.x, watch->to.y, qd_number_grouped(pen.closed).text,
                qd_number_grouped(pen.open).text);
    if (path->state == QD_PATH_FOUND) {
        qd_text_add(&text, "Found a path of length %s.", qd_word_length(path->length).text);
    } else {
        qd_text_add(&text, path->state == QD_PATH_NONE ? "There is no path."
                                                       : "Each step closes one more tile.");
    }
    return QD_OK;
}

static bool find_eye(const qd_overlay_context *context, qd_tile *eye) {
    const qd_world *world = context->side->world;
    const qd_view *view = &context->inspector->view;
    uint32_t agent;
    qd_agent_info info = {.position = view->cursor};
    const bool is_agents = qd_inspector_selected_agent(context->inspector, &agent) &&
                           qd_world_get_agent(world, agent, &info);
    if (world->map == NULL || !(is_agents || view->has_cursor) ||
        !qd_vec2_is_finite(info.position)) {
        return false;
    }
    *eye = qd_tile_under(world, info.position);
    return true;
}

qd_status qd_show_sight(qd_overlay_context *context, qd_error *error) {
    (void)error;
    const qd_tilemap *map = context->side->world->map;
    qd_text text = qd_overlay_panel(context, QD_PANEL_SIGHT);
    qd_tile eye;
    if (!find_eye(context, &eye)) {
        qd_text_add(&text, map == NULL ? "This scene has no tile map."
                                       : "Point at a tile, or select an agent.");
        return QD_OK;
    }
    const uint32_t chosen = context->inspector->view.sight_method % SIGHT_METHODS;
    const qd_tile_rect window = qd_sight_window(map, eye, SIGHT_RADIUS);
    uint8_t seen[SIGHT_METHODS][SIGHT_TILES];
    for (uint32_t method = 0; method < SIGHT_METHODS; method++) {
        qd_sight_field(map, (qd_sight)method, eye, SIGHT_RADIUS, seen[method]);
    }
    uint32_t counts[SIGHT_METHODS] = {0};
    uint32_t disputed = 0;
    tile_pen seen_pen = pen_for(context);
    tile_pen disputed_pen = seen_pen;
    for (int32_t i = 0; i < window.width * window.height; i++) {
        const qd_tile tile = {window.x + i % window.width, window.y + i / window.width};
        uint32_t votes = 0;
        for (uint32_t method = 0; method < SIGHT_METHODS; method++) {
            counts[method] += seen[method][i];
            votes += seen[method][i];
        }
        if (seen[chosen][i] != 0) {
            pen_tile(&seen_pen, QD_MARK_TILES_SEEN, tile);
        }
        if (votes % SIGHT_METHODS != 0) {
            disputed++;
            pen_tile(&disputed_pen, QD_MARK_TILES_DISPUTED, tile);
        }
    }
    pen_lift(&seen_pen);
    pen_lift(&disputed_pen);
    qd_text_add(&text, "Shown by %s, from tile %d, %d, within %d tiles.\nTiles seen:",
                qd_sight_methods.items[chosen].name, eye.x, eye.y, SIGHT_RADIUS);
    for (uint32_t method = 0; method < SIGHT_METHODS; method++) {
        qd_text_add(&text, "%s %u by %s", method > 0 ? "," : "", counts[method],
                    qd_sight_methods.items[method].name);
    }
    qd_text_add(&text, ". They disagree on %u.", disputed);
    return QD_OK;
}
