/* A flow field: the one that steered bodies follow, or else one to the cursor. */
#include "app/overlays/search_marks.h"

/* In points. */
enum {
    ARROW_SPACING = 26,
    LEAST_PATCH = 5, /* of one shade */
    ROOM_FOR_COST = 36
};

enum {
    BANDS = 8 /* shades, after which they repeat */
};

/* The tiles in view, in squares of `step` tiles that keep their places as the view moves. */
typedef struct lattice {
    qd_tile first, last;
    int32_t step;
} lattice;

static lattice lattice_of(const qd_overlay_context *context, double least_points) {
    const qd_tile first = qd_tile_under(context->side->world, context->canvas.view.min);
    const qd_tile last = qd_tile_under(context->side->world, context->canvas.view.max);
    const double tiles = ceil(least_points / qd_overlay_tile_points(context));
    const int32_t step = (int32_t)qd_clamp(tiles, 1, QD_MAX_MAP_SIDE);
    return (lattice){{first.x - first.x % step, first.y - first.y % step}, last, step};
}

/* Each band covers an equal span of cost, so their edges are the field's contours. */
static void mark_bands(qd_overlay_context *context, const qd_field *field, double span) {
    const qd_vec2 size = qd_tile_size(qd_world_get_def(context->side->world));
    const lattice all = lattice_of(context, LEAST_PATCH);
    for (int32_t y = all.first.y; y <= all.last.y; y += all.step) {
        double band = INFINITY;
        for (int32_t x = all.first.x, start = x; start <= all.last.x; x += all.step) {
            const double next = floor(qd_field_cost(field, (qd_tile){x, y}) / span);
            if (next == band && x <= all.last.x) {
                continue;
            }
            if (isfinite(band)) {
                qd_canvas_box(&context->canvas, QD_MARK_FIELD_COST,
                              qd_tiles_box(size, (qd_tile_rect){start, y, x - start, all.step}),
                              1 - fmod(band, BANDS) / (BANDS - 1));
            }
            band = next;
            start = x;
        }
    }
}

static void mark_arrows(qd_overlay_context *context, const qd_field *field, uint32_t unit) {
    const lattice all = lattice_of(context, ARROW_SPACING);
    const bool has_costs = qd_overlay_tile_points(context) >= ROOM_FOR_COST;
    for (int32_t y = all.first.y + all.step / 2; y <= all.last.y; y += all.step) {
        for (int32_t x = all.first.x + all.step / 2; x <= all.last.x; x += all.step) {
            const double cost = qd_field_cost(field, (qd_tile){x, y});
            if (isinf(cost)) {
                continue;
            }
            qd_box box = qd_overlay_tile_box(context, (qd_tile){x, y});
            const qd_vec2 size = qd_box_size(box);
            if (has_costs) {
                const qd_box foot = {{box.min.x, box.max.y - 0.4 * size.y}, box.max};
                qd_canvas_label(&context->canvas, QD_MARK_TILE_F, foot, "%.*f", cost < 99.95, cost);
                box.max.y = foot.min.y + 0.1 * size.y;
            }
            const qd_vec2 heading =
                qd_field_heading(field, (qd_vec2){x + unit / 2.0, y + unit / 2.0}, (qd_vec2){0, 0});
            const qd_vec2 reach =
                qd_scale(qd_multiply(heading, size), has_costs ? 0.22 : 0.26 * all.step);
            if (cost > 0) {
                qd_canvas_line(&context->canvas, QD_MARK_FIELD_ARROW,
                               qd_sub(qd_box_centre(box), reach), qd_add(qd_box_centre(box), reach),
                               0);
            }
        }
    }
}

static void word_way(qd_text *text, const qd_field *field, qd_tile tile) {
    static const char *const names[3][3] = {{"up and left", "up", "up and right"},
                                            {"left", "", "right"},
                                            {"down and left", "down", "down and right"}};
    const double cost = qd_field_cost(field, tile);
    const qd_tile move = qd_field_direction(field, tile);
    qd_text_add(text, " From tile %d, %d ", tile.x, tile.y);
    if (isinf(cost) || cost == 0) {
        qd_text_add(text, cost == 0 ? "it leads no farther." : "there is no way.");
    } else {
        qd_text_add(text, "the way starts %s, and costs %s.", names[move.y + 1][move.x + 1],
                    qd_word_length(cost).text);
    }
}

/* `from` is a point to tell the way from, or NULL. */
static void show(qd_overlay_context *context, const qd_field *field, const qd_flow_plan *plan,
                 const qd_vec2 *from, qd_text *text) {
    const qd_world *world = context->side->world;
    const qd_tilemap *map = qd_world_get_def(world)->map;
    const double span = ceil((qd_tilemap_width(map) + qd_tilemap_height(map)) / (6.0 * BANDS));
    mark_bands(context, field, span);
    qd_canvas_begin(&context->canvas, context->canvas.sides); /* the arrows get room of their own */
    mark_arrows(context, field, plan->unit);
    qd_canvas_circle(&context->canvas, QD_MARK_FIELD_GOAL,
                     qd_box_centre(qd_overlay_tile_box(context, plan->finished)), 0, 0);
    qd_text_add(text, "It leads to tile %d, %d", plan->finished.x, plan->finished.y);
    if (plan->unit > 1) {
        qd_text_add(text, ", for a unit of %u by %u tiles", plan->unit, plan->unit);
    }
    qd_text_add(text, ". Each shade spans a cost of %.0f.", span);
    if (from != NULL) {
        const qd_vec2 size = qd_tile_size(qd_world_get_def(world));
        word_way(text, field,
                 qd_tile_under(world, qd_add_scaled(*from, size, (1.0 - plan->unit) / 2)));
    }
}

static qd_status show_own(qd_overlay_context *context, const qd_vec2 *from, qd_text *text,
                          qd_error *error) {
    qd_kept_field *kept = &context->inspector->field;
    qd_tile goal = kept->goal;
    if (!qd_overlay_cursor_tile(context, &goal) && !kept->freshness.is_set) {
        qd_text_add(text, "Point at a tile to see the way there from every other.");
        return QD_OK;
    }
    if (kept->field == NULL) {
        const qd_allocator allocator = qd_memory_allocator(context->inspector->memory);
        QD_TRY(qd_field_create(qd_world_get_def(context->side->world)->map, &allocator,
                               &kept->field, error));
    }
    if (goal.x != kept->goal.x || goal.y != kept->goal.y ||
        qd_overlay_is_stale(context, &kept->freshness)) {
        const double started_ms = qd_clock_ms();
        qd_field_def def = qd_field_def_default();
        def.goals = &goal;
        def.goal_count = 1;
        def.nearest = qd_tilemap_is_blocked(qd_world_get_def(context->side->world)->map, goal);
        QD_TRY(qd_field_begin(kept->field, &def, error));
        QD_TRY(qd_field_run(kept->field, QD_WHOLE_SEARCH, error));
        kept->goal = goal;
        kept->freshness = qd_overlay_freshness(context, started_ms);
    }
    show(context, kept->field, &(qd_flow_plan){.unit = 1, .finished = goal}, from, text);
    return QD_OK;
}

static qd_status show_followed(qd_overlay_context *context, const qd_body_ref *selected,
                               const qd_vec2 *from, qd_text *text, qd_error *error) {
    qd_world *world = context->side->world;
    const qd_flow_plans *plans = qd_world_flow_plans(world);
    uint32_t index = plans->count, count = 0;
    for (uint32_t i = plans->count; i-- > 0;) {
        count += plans->of[i].unit != 0;
        index = plans->of[i].unit != 0 ? i : index;
    }
    if (selected != NULL && selected->slice->steer != NULL) {
        index = qd_world_flow_of(world, *selected);
    }
    const qd_field *field;
    QD_TRY(qd_world_flow_field(world, index, &field, error));
    if (field != NULL) {
        show(context, field, &plans->of[index], from, text);
    } else {
        qd_text_add(text, "No field is ready, so the way is straight.");
    }
    if (index < plans->count && qd_is_tile(plans->of[index].pending)) {
        qd_text_add(text, " One to tile %d, %d is being made.", plans->of[index].pending.x,
                    plans->of[index].pending.y);
    }
    if (count > 1) {
        qd_text_add(text, " The world keeps %u fields; select a body to see its own.", count);
    }
    return QD_OK;
}

qd_status qd_show_field(qd_overlay_context *context, qd_error *error) {
    const qd_world *world = context->side->world;
    qd_text text = qd_overlay_panel(context, QD_PANEL_FIELD);
    if (qd_world_get_def(world)->map == NULL) {
        qd_text_add(&text, "This scene has no tile map.");
        return QD_OK;
    }
    uint32_t items[QD_MOST_SELECTED];
    const bool is_selected =
        qd_inspector_find_selected(context->inspector, context->side, items) > 0;
    const qd_body_ref body = is_selected ? qd_world_item(world, items[0]) : (qd_body_ref){0};
    const qd_vec2 *from = is_selected ? &body.slice->position[body.row] : NULL;
    if (qd_first_steer(world) == NULL) {
        return show_own(context, from, &text, error);
    }
    qd_tile tile;
    if (!is_selected && qd_overlay_cursor_tile(context, &tile)) {
        from = &context->inspector->view.cursor;
    }
    return show_followed(context, is_selected ? &body : NULL, from, &text, error);
}
