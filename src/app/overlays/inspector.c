#include "app/overlays/inspector.h"

#include <string.h>

/* Work that takes longer than a trifle is not done again until this many times as long has passed.
 */
static const double TRIFLING_MS = 1;
static const double REST_PER_WORK = 10;

typedef enum overlay_needs {
    NEEDS_WORLD,  /* and is the same on both sides */
    NEEDS_ITEMS,  /* likewise, but a box list will do */
    NEEDS_SIDE,   /* and differs between them */
    NEEDS_SEARCH, /* and has the side's broad phase search again, which can be slow */
} overlay_needs;

/* In drawing order. One with no bit finds out for itself whether it is wanted. */
static const struct {
    qd_overlay_fn *show;
    uint32_t bit;
    overlay_needs needs;
} OVERLAYS[] = {
    {qd_show_polylines, 0, NEEDS_WORLD},
    {qd_show_one_way, 0, NEEDS_WORLD},
    {qd_show_steer_goals, 0, NEEDS_WORLD},
    {qd_show_cursor_on_polylines, 0, NEEDS_WORLD},
    {qd_show_partition, QD_OVERLAY_PARTITION, NEEDS_SIDE},
    {qd_show_heat, QD_OVERLAY_HEAT, NEEDS_SEARCH},
    {qd_show_work, QD_OVERLAY_WORK, NEEDS_SEARCH},
    {qd_show_field, QD_OVERLAY_FIELD, NEEDS_WORLD},
    {qd_show_sight, QD_OVERLAY_SIGHT, NEEDS_WORLD},
    {qd_show_agents, QD_OVERLAY_AGENTS, NEEDS_WORLD},
    {qd_show_tile_grid, 0, NEEDS_WORLD},
    {qd_show_watch, 0, NEEDS_WORLD},
    {qd_show_costs, 0, NEEDS_WORLD}, /* under closed tiles, they would look like walls */
    {qd_show_cursor, 0, NEEDS_ITEMS},
    {qd_show_timeline, QD_OVERLAY_TIMELINE, NEEDS_WORLD},
    {qd_show_energy, QD_OVERLAY_STATS, NEEDS_WORLD},
    {qd_show_measures, QD_OVERLAY_MEASURES, NEEDS_WORLD},
    {qd_show_piston, 0, NEEDS_WORLD},
    {qd_show_gas, QD_OVERLAY_GAS, NEEDS_WORLD},
    {qd_show_trail, QD_OVERLAY_TRAIL, NEEDS_WORLD},
    {qd_show_collisions, QD_OVERLAY_COLLISIONS, NEEDS_WORLD},
    {qd_show_unfolding, 0, NEEDS_WORLD},
    {qd_show_hierarchy, QD_OVERLAY_HIERARCHY, NEEDS_WORLD},
    {qd_show_diagnosis, QD_OVERLAY_DIAGNOSIS, NEEDS_SEARCH},
    {qd_show_query, 0, NEEDS_SIDE},
    {qd_show_selection, 0, NEEDS_ITEMS},
    {qd_show_reasons, 0, NEEDS_SEARCH},
    {qd_show_game, 0, NEEDS_ITEMS},
    {qd_show_kinds, 0, NEEDS_ITEMS},
    {qd_show_verdict, 0, NEEDS_SIDE},
};

void qd_inspector_clear(qd_inspector *inspector) {
    qd_watch_stop(&inspector->watch);
    qd_field_destroy(inspector->field.field);
    qd_game_check_destroy(inspector->game_check);
    qd_sprite_store_release(inspector->memory, &inspector->sprites);
    *inspector = (qd_inspector){
        .memory = inspector->memory, .view = inspector->view, .touching = inspector->touching};
}

const qd_body_stats *qd_inspector_body_stats(qd_inspector *inspector,
                                             const qd_simulation *simulation) {
    const qd_side *side = &simulation->sides[0];
    const bool has_new_cast =
        !inspector->has_body_stats || inspector->body_stats_revision != simulation->bodies_revision;
    if (has_new_cast && side->world != NULL) {
        qd_sprite_store_reset(inspector->memory, &inspector->sprites, qd_side_item_count(side));
    }
    /* Only gravity changes how fast bodies are on the whole. */
    const bool is_falling =
        side->world != NULL && qd_length(qd_world_get_def(side->world)->gravity) > 0;
    if (has_new_cast || (is_falling && qd_side_item_count(side) <= QD_FEW_BODIES)) {
        inspector->body_stats = qd_body_stats_of(side);
        inspector->body_stats_revision = simulation->bodies_revision;
        inspector->has_body_stats = true;
    }
    return &inspector->body_stats;
}

uint32_t qd_inspector_find_selected(const qd_inspector *inspector, const qd_side *side,
                                    uint32_t items[QD_MOST_SELECTED]) {
    uint32_t count = 0;
    while (count < inspector->selected_count &&
           qd_side_find(side, inspector->selected[count], &items[count])) {
        count++;
    }
    return count;
}

bool qd_inspector_selected_agent(const qd_inspector *inspector, uint32_t *agent) {
    *agent = inspector->selected[0].id - QD_FIRST_AGENT_ID;
    return inspector->selected_count > 0 && inspector->selected[0].id >= QD_FIRST_AGENT_ID;
}

qd_text qd_overlay_panel(const qd_overlay_context *context, qd_panel panel) {
    qd_text text = qd_canvas_panel(&context->canvas, panel);
    if (context->canvas.sides != QD_BOTH_SIDES && context->simulation->side_count > 1) {
        qd_text_add(&text, "%s: ", context->side == context->simulation->sides ? "Left" : "Right");
    }
    return text;
}

qd_status qd_overlay_broad(qd_overlay_context *context, qd_fit fit, qd_panel panel,
                           qd_broad **broad, qd_error *error) {
    *broad = NULL;
    if (qd_side_broad(context->side) == NULL) {
        qd_text text = qd_overlay_panel(context, panel);
        qd_text_add(&text, "The exact solver has no broad phase to ask.");
        return QD_OK;
    }
    QD_TRY(qd_side_refit(context->side, fit, error));
    *broad = qd_side_broad(context->side);
    return QD_OK;
}

qd_vec2 qd_overlay_shift(const qd_side *side, qd_box from, qd_box to) {
    return side->world == NULL
               ? (qd_vec2){0, 0}
               : qd_world_image_shift(side->world, qd_box_centre(from), qd_box_centre(to));
}

void qd_overlay_link(qd_overlay_context *context, qd_box a, qd_box b) {
    qd_canvas_line(&context->canvas, QD_MARK_LINK, qd_box_centre(a),
                   qd_add(qd_box_centre(b), qd_overlay_shift(context->side, a, b)), 0);
}

bool qd_overlay_is_stale(const qd_overlay_context *context, const qd_freshness *freshness) {
    return !freshness->is_set ||
           (freshness->revision != context->simulation->revision &&
            (context->canvas.frame->is_paused || qd_clock_ms() >= freshness->stale_at_ms));
}

qd_freshness qd_overlay_freshness(const qd_overlay_context *context, double started_ms) {
    const double now = qd_clock_ms();
    const double took = now - started_ms;
    return (qd_freshness){true, context->simulation->revision,
                          took < TRIFLING_MS ? now : now + REST_PER_WORK * took};
}

static qd_status show_overlay(qd_overlay_context *context, qd_overlay_fn *show, overlay_needs needs,
                              qd_error *error) {
    qd_simulation *simulation = context->simulation;
    const bool is_shared =
        needs == NEEDS_WORLD || needs == NEEDS_ITEMS || qd_side_broad(simulation->sides) == NULL;
    for (uint32_t i = 0; i < (is_shared ? 1 : simulation->side_count); i++) {
        context->side = &simulation->sides[i];
        qd_canvas_begin(&context->canvas, is_shared ? QD_BOTH_SIDES : 1U << i);
        QD_TRY(show(context, error));
    }
    return QD_OK;
}

/* An overlay that is on must never be silent. */
static void excuse_box_list(const qd_overlay_context *context) {
    static const struct {
        uint32_t overlay;
        qd_panel panel;
        const char *lack;
    } excuses[] = {{QD_OVERLAY_SIGHT, QD_PANEL_SIGHT, "tile map"},
                   {QD_OVERLAY_FIELD, QD_PANEL_FIELD, "tile map"},
                   {QD_OVERLAY_MEASURES, QD_PANEL_MEASURES, "masses or speeds"},
                   {QD_OVERLAY_COLLISIONS, QD_PANEL_COLLISION, "masses or speeds"},
                   {QD_OVERLAY_GAS, QD_PANEL_GAS, "masses or speeds"},
                   {QD_OVERLAY_TRAIL, QD_PANEL_TRAIL, "bodies to trace"},
                   {QD_OVERLAY_HIERARCHY, QD_PANEL_HIERARCHY, "polyline"}};
    for (size_t i = 0; i < QD_COUNT_OF(excuses); i++) {
        if ((context->inspector->view.overlays & excuses[i].overlay) != 0) {
            qd_text text = qd_canvas_panel(&context->canvas, excuses[i].panel);
            qd_text_add(&text, "A box list has no %s.", excuses[i].lack);
        }
    }
}

qd_status qd_inspector_show(qd_inspector *inspector, qd_simulation *simulation, bool is_hurried,
                            qd_frame *frame, qd_error *error) {
    qd_overlay_context context = {inspector, simulation, simulation->sides, qd_canvas_over(frame)};
    qd_sprites_show(&context.canvas, simulation->sides,
                    qd_inspector_body_stats(inspector, simulation), &inspector->sprites,
                    frame->is_paused && !is_hurried);
    if (qd_simulation_world(simulation) == NULL) {
        excuse_box_list(&context);
    }
    qd_status outcome = QD_OK;
    for (size_t i = 0; i < QD_COUNT_OF(OVERLAYS); i++) {
        const overlay_needs needs = OVERLAYS[i].needs;
        if ((inspector->view.overlays & OVERLAYS[i].bit) != OVERLAYS[i].bit ||
            (needs == NEEDS_WORLD && qd_simulation_world(simulation) == NULL)) {
            continue;
        }
        const qd_status status = needs == NEEDS_SEARCH && is_hurried
                                     ? qd_error_from(error, QD_INTERRUPTED)
                                     : show_overlay(&context, OVERLAYS[i].show, needs, error);
        outcome = status != QD_OK ? status : outcome;
    }
    for (uint32_t panel = 0; panel < QD_PANEL_COUNT; panel++) {
        const size_t length = strlen(frame->panels[panel]);
        if (length > 0 && frame->panels[panel][length - 1] == '\n') {
            frame->panels[panel][length - 1] = '\0';
        }
    }
    return outcome;
}
