/* A search of the user's own, watched a tile at a time. */
#include "app/overlays/tile_runs.h"
#include "io/choices.h"

qd_status qd_show_watch(qd_overlay_context *context, qd_error *error) {
    qd_watch *watch = &context->inspector->watch;
    if (!watch->is_on) {
        return QD_OK;
    }
    QD_TRY(qd_watch_follow(watch, context->simulation, error));
    qd_tile_runs runs = qd_tile_runs_for(context);
    qd_tile_runs_add_search(&runs, watch->sides[0].searcher);
    qd_canvas_begin(&context->canvas, QD_BOTH_SIDES);
    const qd_tile ends[] = {watch->from, watch->to};
    for (size_t i = 0; i < QD_COUNT_OF(ends); i++) {
        qd_tile_runs_add(&runs, QD_MARK_GOAL, ends[i]);
        qd_tile_runs_flush(&runs);
    }
    const qd_path *path = qd_searcher_path(watch->sides[0].searcher);
    for (uint32_t i = 1; path->state == QD_PATH_FOUND && i < path->tile_count; i++) {
        qd_canvas_line(runs.canvas, QD_MARK_PATH,
                       qd_multiply(runs.tile_size, qd_tile_centre(path->tiles[i - 1])),
                       qd_multiply(runs.tile_size, qd_tile_centre(path->tiles[i])), 1);
    }
    qd_text text = qd_overlay_panel(context, QD_PANEL_SEARCH);
    qd_text_add(&text, "%s from tile %d, %d to tile %d, %d: %s closed, %s open. ",
                qd_searches.items[watch->sides[0].def.search].name, watch->from.x, watch->from.y,
                watch->to.x, watch->to.y, qd_number_grouped(runs.closed).text,
                qd_number_grouped(runs.open).text);
    if (path->state == QD_PATH_FOUND) {
        qd_text_add(&text, "Found a path of length %s.", qd_word_length(path->length).text);
    } else {
        qd_text_add(&text, path->state == QD_PATH_NONE ? "There is no path."
                                                       : "Each step closes one more tile.");
    }
    return QD_OK;
}
