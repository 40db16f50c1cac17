/* What can be seen from a tile, and where the methods disagree. */
#include "app/overlays/tile_runs.h"
#include "io/choices.h"

enum {
    SIGHT_RADIUS = 30,
    SIGHT_TILES = (2 * SIGHT_RADIUS + 1) * (2 * SIGHT_RADIUS + 1),
    SIGHT_METHODS = QD_SIGHT_LINE + 1
};

static bool find_viewpoint(const qd_overlay_context *context, qd_tile *viewpoint) {
    const qd_world *world = context->side->world;
    const qd_view *view = &context->inspector->view;
    uint32_t agent;
    qd_agent_info info = {.position = view->cursor};
    const bool is_agents = qd_inspector_selected_agent(context->inspector, &agent) &&
                           qd_world_get_agent(world, agent, &info);
    if (qd_world_get_def(world)->map == NULL || !(is_agents || view->has_cursor) ||
        !qd_vec2_is_finite(info.position)) {
        return false;
    }
    *viewpoint = qd_tile_under(world, info.position);
    return true;
}

qd_status qd_show_sight(qd_overlay_context *context, qd_error *error) {
    (void)error;
    const qd_tilemap *map = qd_world_get_def(context->side->world)->map;
    qd_text text = qd_overlay_panel(context, QD_PANEL_SIGHT);
    qd_tile viewpoint;
    if (!find_viewpoint(context, &viewpoint)) {
        qd_text_add(&text, map == NULL ? "This scene has no tile map."
                                       : "Point at a tile, or select an agent.");
        return QD_OK;
    }
    const uint32_t chosen = context->inspector->view.sight_method % SIGHT_METHODS;
    const qd_tile_rect window = qd_sight_window(map, viewpoint, SIGHT_RADIUS);
    uint8_t seen[SIGHT_METHODS][SIGHT_TILES];
    for (uint32_t method = 0; method < SIGHT_METHODS; method++) {
        qd_sight_field(map, (qd_sight)method, viewpoint, SIGHT_RADIUS, seen[method]);
    }
    uint32_t counts[SIGHT_METHODS] = {0};
    uint32_t disputed = 0;
    qd_tile_runs seen_runs = qd_tile_runs_for(context);
    qd_tile_runs disputed_runs = seen_runs;
    for (int32_t i = 0; i < window.width * window.height; i++) {
        const qd_tile tile = {window.x + i % window.width, window.y + i / window.width};
        uint32_t votes = 0;
        for (uint32_t method = 0; method < SIGHT_METHODS; method++) {
            counts[method] += seen[method][i];
            votes += seen[method][i];
        }
        if (seen[chosen][i] != 0) {
            qd_tile_runs_add(&seen_runs, QD_MARK_TILES_SEEN, tile);
        }
        if (votes % SIGHT_METHODS != 0) {
            disputed++;
            qd_tile_runs_add(&disputed_runs, QD_MARK_TILES_DISPUTED, tile);
        }
    }
    qd_tile_runs_flush(&seen_runs);
    qd_tile_runs_flush(&disputed_runs);
    qd_text_add(&text, "Shown by %s, from tile %d, %d, within %d tiles.",
                qd_sight_methods.items[chosen].name, viewpoint.x, viewpoint.y, SIGHT_RADIUS);
    qd_word_row(&text, "", "tiles seen");
    for (uint32_t method = 0; method < SIGHT_METHODS; method++) {
        qd_word_row(&text, qd_sight_methods.items[method].name, "%u", counts[method]);
    }
    qd_word_row(&text, "They disagree on", "%u", disputed);
    return QD_OK;
}
