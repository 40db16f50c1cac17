/* The watched search, and what is said of it. */
#include "app/overlays/search_marks.h"
#include "app/overlays/tile_runs.h"
#include "io/choices.h"

#include <stdio.h>

enum {
    QUEUE_SHOWN = 3,
    MOST_RUNS_TOLD = 36 /* so that two paths fit in a panel */
};

static void word_costs(qd_text *text, const char *role, const qd_searcher *searcher, qd_tile tile) {
    const qd_searched_tile found = qd_searcher_tile(searcher, tile);
    char name[QD_NAME_SIZE];
    (void)snprintf(name, sizeof name, "%s %d, %d", role, tile.x, tile.y);
    qd_word_row(text, name, "g %.2f h %.2f f %.2f", found.g, found.h, found.g + found.h);
}

static void word_queue(qd_text *text, const qd_watched *watched, uint32_t most) {
    qd_tile queue[QUEUE_SHOWN];
    const uint32_t count = qd_searcher_queue(watched->searcher, queue, most);
    if (qd_searcher_path(watched->searcher)->expanded > 0) {
        word_costs(text, "Closed", watched->searcher, watched->current);
    }
    for (uint32_t i = 0; i < count; i++) {
        word_costs(text, i == 0 ? "Next" : "Then", watched->searcher, queue[i]);
    }
}

static uint32_t way_of(const qd_path *path, uint32_t move) {
    const qd_tile *tiles = path->tiles + move;
    return (uint32_t)(3 * (tiles[1].y - tiles[0].y + 1) + tiles[1].x - tiles[0].x + 1);
}

static void word_path(qd_text *text, const qd_path *path) {
    static const char *const ways[] = {"up-left", "up",        "up-right", "left",      "",
                                       "right",   "down-left", "down",     "down-right"};
    const uint32_t moves = path->tile_count - 1;
    uint32_t done = 0;
    for (uint32_t runs = 0; done < moves && runs < MOST_RUNS_TOLD; runs++) {
        const uint32_t first = done;
        while (done < moves && way_of(path, done) == way_of(path, first)) {
            done++;
        }
        qd_text_add(text, "%s%u %s", runs == 0 ? "It goes " : ", ", done - first,
                    ways[way_of(path, first)]);
    }
    if (done < moves) {
        qd_text_add(text, ", and on from tile %d, %d for ", path->tiles[done].x,
                    path->tiles[done].y);
        qd_word_count(text, moves - done, "more move", "more moves");
    }
    qd_text_add(text, moves > 0 ? ".\n" : "");
}

static bool has_costs(const qd_overlay_context *context) {
    return qd_tilemap_has_costs(qd_world_get_def(context->side->world)->map);
}

static void word_found(qd_text *text, const qd_path_def *def, const qd_path *path, bool is_priced) {
    const qd_tile end = path->tiles[path->tile_count - 1];
    qd_text_add(text, "Found a path of length %s", qd_word_length(path->length).text);
    if (is_priced) {
        qd_text_add(text, " and cost %s", qd_word_length(path->cost).text);
    }
    if (end.x != def->goal.x || end.y != def->goal.y) {
        qd_text_add(text, " to tile %d, %d, the nearest that can be reached", end.x, end.y);
    }
    qd_text_add(text, ".\n");
    word_path(text, path);
    if (def->smooth) {
        qd_text_add(text, "Smoothed into ");
        qd_word_count(text, path->waypoint_count - 1, "straight run", "straight runs");
        qd_text_add(text, ", its length is %s.\n", qd_word_length(path->smooth_length).text);
    }
}

static void word_hovered(qd_text *text, const qd_overlay_context *context,
                         const qd_searcher *searcher) {
    qd_tile tile;
    if (!qd_overlay_cursor_tile(context, &tile) ||
        qd_searcher_mark(searcher, tile) == QD_MARK_UNSEEN) {
        return;
    }
    const qd_searched_tile found = qd_searcher_tile(searcher, tile);
    qd_text_add(text, "Tile %d, %d is %s", tile.x, tile.y,
                found.mark == QD_MARK_OPEN ? "open" : "closed");
    if (found.g > 0) {
        qd_text_add(text, ", by way of %d, %d", found.parent.x, found.parent.y);
    }
    qd_text_add(text, ": g %.2f, h %.2f, f %.2f.\n", found.g, found.h, found.g + found.h);
}

static void word_search(const qd_overlay_context *context, const qd_watched *watched,
                        const qd_tile_runs *runs) {
    const qd_path_def *def = &watched->def;
    const qd_path *path = qd_searcher_path(watched->searcher);
    qd_text text = qd_overlay_panel(context, QD_PANEL_SEARCH);
    qd_text_add(
        &text, "%s%s from tile %d, %d to tile %d, %d: %s closed, %s open. ",
        qd_searches.items[def->search].name,
        qd_search_method_guide(
            context->canvas.frame->watch.sides[context->side - context->simulation->sides].method),
        def->start.x, def->start.y, def->goal.x, def->goal.y, qd_number_grouped(runs->closed).text,
        qd_number_grouped(runs->open).text);
    if (def->unit > 1) {
        qd_text_add(&text, "The unit is %u by %u. ", def->unit, def->unit);
    }
    if (path->state == QD_PATH_FOUND) {
        word_found(&text, def, path, has_costs(context));
    } else if (path->state == QD_PATH_NONE) {
        qd_text_add(&text, "There is no path: walls part them, so no search is needed.\n");
    } else {
        qd_text_add(&text, "Each step closes one more tile.\n");
        word_queue(&text, watched, context->simulation->side_count > 1 ? 1 : QUEUE_SHOWN);
    }
    word_hovered(&text, context, watched->searcher);
    if (context->side == &context->simulation->sides[context->simulation->side_count - 1]) {
        qd_text_add(&text,
                    "g is the %s from the start, and h a guess at the rest. Their sum, "
                    "f, orders the queue.",
                    has_costs(context) ? "cost" : "length");
    }
}

static void word_comparison(const qd_overlay_context *context, const qd_watch *watch) {
    const qd_path *left = qd_searcher_path(watch->sides[0].searcher);
    const qd_path *right = qd_searcher_path(watch->sides[1].searcher);
    if (left->state != QD_PATH_FOUND || right->state != QD_PATH_FOUND) {
        return;
    }
    qd_text text = qd_canvas_panel(&context->canvas, QD_PANEL_SEARCH);
    qd_text_add(&text, "Tiles closed: %s on the left, %s on the right. ",
                qd_number_grouped(left->expanded).text, qd_number_grouped(right->expanded).text);
    if (fabs(left->cost - right->cost) <= 1e-12 * left->cost) {
        qd_text_add(&text, "The paths are equally %s.", has_costs(context) ? "dear" : "long");
    } else {
        qd_text_add(&text, "The %s path is %s, by %s.", left->cost > right->cost ? "left" : "right",
                    has_costs(context) ? "dearer" : "longer",
                    qd_word_length(fabs(left->cost - right->cost)).text);
    }
}

qd_status qd_show_watch(qd_overlay_context *context, qd_error *error) {
    qd_watch *watch = &context->inspector->watch;
    qd_simulation *simulation = context->simulation;
    qd_watch_report *report = &context->canvas.frame->watch;
    if (!watch->is_on) {
        return QD_OK;
    }
    context->canvas.frame->is_watching = false;
    QD_TRY(qd_watch_follow(watch, simulation, error));
    context->canvas.frame->is_watching = true;
    *report = (qd_watch_report){
        {qd_overlay_tile_box(context, watch->from), qd_overlay_tile_box(context, watch->to)},
        .closed = qd_watch_closed(watch, simulation),
        .total = qd_watch_total(watch, simulation)};
    if (simulation->side_count > 1) {
        word_comparison(context, watch);
    }
    for (uint32_t side = 0; side < simulation->side_count; side++) {
        const qd_watched *watched = &watch->sides[side];
        const qd_path *path = qd_searcher_path(watched->searcher);
        context->side = &simulation->sides[side];
        report->sides[side] = (qd_search_report){qd_watch_method(watch, context->side->world, side),
                                                 path->state, path->expanded, path->length};
        qd_canvas_begin(&context->canvas, 1U << side);
        qd_tile_runs runs = qd_tile_runs_for(context);
        qd_tile_runs_add_search(&runs, watched->searcher);
        qd_mark_watched(context, watched);
        word_search(context, watched, &runs);
    }
    return QD_OK;
}
