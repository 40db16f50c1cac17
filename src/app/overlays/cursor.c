/* What is under the cursor, for those who cannot see it. */
#include "app/overlays/search_marks.h"

static const double REACH_PIXELS = 7;

static void word_tile(qd_text *text, const qd_overlay_context *context, qd_tile tile) {
    const qd_watch *watch = &context->inspector->watch;
    const bool is_wall = qd_tilemap_is_blocked(qd_world_get_def(context->side->world)->map, tile);
    const bool is_start = watch->is_on && watch->from.x == tile.x && watch->from.y == tile.y;
    const bool is_goal = watch->is_on && watch->to.x == tile.x && watch->to.y == tile.y;
    qd_text_add(text, "tile %d, %d, %s", tile.x, tile.y,
                is_wall    ? "a wall"
                : is_start ? "the start"
                : is_goal  ? "the goal"
                           : "floor");
    const double cost = qd_tilemap_cost(qd_world_get_def(context->side->world)->map, tile);
    if (!is_wall && cost != 1) {
        qd_text_add(text, ", cost %g", cost);
    }
}

qd_status qd_show_cursor(qd_overlay_context *context, qd_error *error) {
    (void)error;
    const qd_view *view = &context->inspector->view;
    if (!view->names_cursor || !view->has_cursor || !qd_vec2_is_finite(view->cursor)) {
        return QD_OK;
    }
    qd_side *side = context->side;
    qd_text text = qd_overlay_panel(context, QD_PANEL_CURSOR);
    qd_tile tile;
    const bool is_on_map = qd_overlay_cursor_tile(context, &tile);
    if (is_on_map) {
        word_tile(&text, context, tile);
    } else {
        qd_word_point(&text, view->cursor);
    }
    uint32_t item;
    const bool is_on_item =
        qd_side_pick(side, view->cursor, REACH_PIXELS * context->canvas.pixel, &item);
    const uint32_t id = is_on_item ? qd_side_tag(side, item).id : 0;
    if (is_on_item && (id < QD_FIRST_WALL_ID || id >= QD_FIRST_AGENT_ID)) {
        const qd_names names = qd_side_names(side);
        qd_text_add(&text, ", on %s",
                    id >= QD_FIRST_AGENT_ID ? ""
                    : side->world != NULL   ? "body "
                                            : "box ");
        qd_word_item(&text, &names, item);
    } else if (!is_on_map) {
        const bool is_inside =
            qd_box_distance_squared(context->simulation->bounds, view->cursor) == 0;
        qd_text_add(&text, is_inside ? ", empty space" : ", outside the world");
    }
    qd_text_add(&text, ".");
    return QD_OK;
}
