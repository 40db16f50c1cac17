/* A search of the user's own, watched a tile at a time. */
#include "app/overlays/tile_runs.h"
#include "io/choices.h"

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
    if (watch->searcher == NULL || watch->bodies_revision != simulation->bodies_revision ||
        watch->search != search) {
        qd_searcher_destroy(watch->searcher);
        watch->searcher = NULL;
        watch->search = search;
        watch->bodies_revision = simulation->bodies_revision;
        const qd_agents_def agents = *qd_world_get_agents_def(world);
        qd_path_def def = qd_path_def_default();
        def.start = watch->from;
        def.goal = watch->to;
        def.search = search;
        def.four_neighbours = agents.four_neighbours;
        def.manhattan = agents.manhattan;
        QD_TRY(qd_searcher_create(qd_world_get_def(world)->map, &qd_world_get_def(world)->allocator,
                                  &watch->searcher, error));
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
    qd_tile_runs runs = qd_tile_runs_for(context);
    qd_tile_runs_add_search(&runs, watch->searcher);
    qd_canvas_begin(&context->canvas, QD_BOTH_SIDES);
    const qd_tile ends[] = {watch->from, watch->to};
    for (size_t i = 0; i < QD_COUNT_OF(ends); i++) {
        qd_tile_runs_add(&runs, QD_MARK_GOAL, ends[i]);
        qd_tile_runs_flush(&runs);
    }
    const qd_path *path = qd_searcher_path(watch->searcher);
    for (uint32_t i = 1; path->state == QD_PATH_FOUND && i < path->tile_count; i++) {
        qd_canvas_line(runs.canvas, QD_MARK_PATH,
                       qd_multiply(runs.tile_size, qd_tile_centre(path->tiles[i - 1])),
                       qd_multiply(runs.tile_size, qd_tile_centre(path->tiles[i])), 1);
    }
    qd_text text = qd_overlay_panel(context, QD_PANEL_SEARCH);
    qd_text_add(&text, "%s from tile %d, %d to tile %d, %d: %s closed, %s open. ",
                qd_searches.items[watch->search].name, watch->from.x, watch->from.y, watch->to.x,
                watch->to.y, qd_number_grouped(runs.closed).text,
                qd_number_grouped(runs.open).text);
    if (path->state == QD_PATH_FOUND) {
        qd_text_add(&text, "Found a path of length %s.", qd_word_length(path->length).text);
    } else {
        qd_text_add(&text, path->state == QD_PATH_NONE ? "There is no path."
                                                       : "Each step closes one more tile.");
    }
    return QD_OK;
}
