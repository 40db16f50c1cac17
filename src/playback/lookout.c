#include "playback/lookout.h"

#include "base/error.h"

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
    {qd_show_cursor_on_polylines, 0, NEEDS_WORLD},
    {qd_show_partition, QD_OVERLAY_PARTITION, NEEDS_SIDE},
    {qd_show_heat, QD_OVERLAY_HEAT, NEEDS_SEARCH},
    {qd_show_work, QD_OVERLAY_WORK, NEEDS_SEARCH},
    {qd_show_sight, QD_OVERLAY_SIGHT, NEEDS_WORLD},
    {qd_show_agents, QD_OVERLAY_AGENTS, NEEDS_WORLD},
    {qd_show_watch, 0, NEEDS_WORLD},
    {qd_show_timeline, QD_OVERLAY_TIMELINE, NEEDS_WORLD},
    {qd_show_energy, QD_OVERLAY_STATS, NEEDS_WORLD},
    {qd_show_measures, QD_OVERLAY_MEASURES, NEEDS_WORLD},
    {qd_show_hierarchy, QD_OVERLAY_HIERARCHY, NEEDS_WORLD},
    {qd_show_diagnosis, QD_OVERLAY_DIAGNOSIS, NEEDS_SEARCH},
    {qd_show_query, 0, NEEDS_SIDE},
    {qd_show_selection, 0, NEEDS_ITEMS},
    {qd_show_reasons, 0, NEEDS_SEARCH},
    {qd_show_verdict, 0, NEEDS_SIDE},
};

void qd_lookout_clear(qd_lookout *lookout) {
    qd_searcher_destroy(lookout->watch.searcher);
    qd_sprite_store_release(lookout->memory, &lookout->sprites);
    *lookout = (qd_lookout){.memory = lookout->memory, .view = lookout->view};
}

const qd_census *qd_lookout_census(qd_lookout *lookout, const qd_stage *stage) {
    const qd_side *side = &stage->sides[0];
    const bool has_new_cast =
        !lookout->has_census || lookout->census_revision != stage->cast_revision;
    if (has_new_cast && side->world != NULL) {
        qd_sprite_store_reset(lookout->memory, &lookout->sprites, qd_side_item_count(side));
    }
    /* Only gravity changes how fast bodies are on the whole. */
    const bool is_falling = side->world != NULL && qd_length(side->world->def.gravity) > 0;
    if (has_new_cast || (is_falling && qd_side_item_count(side) <= QD_FEW_BODIES)) {
        lookout->census = qd_census_of(side);
        lookout->census_revision = stage->cast_revision;
        lookout->has_census = true;
    }
    return &lookout->census;
}

uint32_t qd_lookout_find_selected(const qd_lookout *lookout, const qd_side *side,
                                  uint32_t items[QD_MOST_SELECTED]) {
    uint32_t count = 0;
    while (count < lookout->selected_count &&
           qd_side_find(side, lookout->selected[count], &items[count])) {
        count++;
    }
    return count;
}

bool qd_lookout_selected_agent(const qd_lookout *lookout, uint32_t *agent) {
    *agent = lookout->selected[0].id - QD_FIRST_AGENT_ID;
    return lookout->selected_count > 0 && lookout->selected[0].id >= QD_FIRST_AGENT_ID;
}

qd_text qd_scenery_panel(const qd_scenery *scenery, qd_panel panel) {
    qd_text text = qd_canvas_panel(&scenery->canvas, panel);
    if (scenery->canvas.sides != QD_BOTH_SIDES && scenery->stage->side_count > 1) {
        qd_text_add(&text, "%s: ", scenery->side == scenery->stage->sides ? "Left" : "Right");
    }
    return text;
}

qd_status qd_scenery_broad(qd_scenery *scenery, qd_fit fit, qd_panel panel, qd_broad **broad,
                           qd_error *error) {
    *broad = NULL;
    if (qd_side_broad(scenery->side) == NULL) {
        qd_text text = qd_scenery_panel(scenery, panel);
        qd_text_add(&text, "The exact solver has no broad phase to ask.");
        return QD_OK;
    }
    QD_TRY(qd_side_refit(scenery->side, fit, error));
    *broad = qd_side_broad(scenery->side);
    return QD_OK;
}

bool qd_scenery_is_stale(const qd_scenery *scenery, const qd_freshness *freshness) {
    return !freshness->is_set || (freshness->revision != scenery->stage->revision &&
                                  (scenery->is_paused || qd_clock_ms() >= freshness->stale_at_ms));
}

qd_freshness qd_scenery_freshness(const qd_scenery *scenery, double started_ms) {
    const double now = qd_clock_ms();
    const double took = now - started_ms;
    return (qd_freshness){true, scenery->stage->revision,
                          took < TRIFLING_MS ? now : now + REST_PER_WORK * took};
}

static qd_status show_overlay(qd_scenery *scenery, qd_overlay_fn *show, overlay_needs needs,
                              qd_error *error) {
    qd_stage *stage = scenery->stage;
    const bool is_shared =
        needs == NEEDS_WORLD || needs == NEEDS_ITEMS || qd_side_broad(stage->sides) == NULL;
    for (uint32_t i = 0; i < (is_shared ? 1 : stage->side_count); i++) {
        scenery->side = &stage->sides[i];
        qd_canvas_begin(&scenery->canvas, is_shared ? QD_BOTH_SIDES : 1U << i);
        QD_TRY(show(scenery, error));
    }
    return QD_OK;
}

/* An overlay that is on must never be silent. */
static void excuse_box_list(const qd_scenery *scenery) {
    static const struct {
        qd_overlay overlay;
        qd_panel panel;
        const char *lack;
    } excuses[] = {{QD_OVERLAY_SIGHT, QD_PANEL_SIGHT, "tile map"},
                   {QD_OVERLAY_MEASURES, QD_PANEL_MEASURES, "masses or speeds"},
                   {QD_OVERLAY_HIERARCHY, QD_PANEL_HIERARCHY, "polyline"}};
    for (size_t i = 0; i < QD_COUNT_OF(excuses); i++) {
        if ((scenery->lookout->view.overlays & excuses[i].overlay) != 0) {
            qd_text text = qd_canvas_panel(&scenery->canvas, excuses[i].panel);
            qd_text_add(&text, "A box list has no %s.", excuses[i].lack);
        }
    }
}

qd_status qd_lookout_show(qd_lookout *lookout, qd_stage *stage, bool is_hurried, qd_frame *frame,
                          qd_error *error) {
    qd_scenery scenery = {lookout, stage, stage->sides, qd_canvas_over(frame), frame->is_paused};
    qd_sprites_show(&scenery.canvas, stage->sides, qd_lookout_census(lookout, stage),
                    &lookout->sprites, frame->is_paused && !is_hurried);
    if (qd_stage_world(stage) == NULL) {
        excuse_box_list(&scenery);
    }
    qd_status outcome = QD_OK;
    for (size_t i = 0; i < QD_COUNT_OF(OVERLAYS); i++) {
        const overlay_needs needs = OVERLAYS[i].needs;
        if ((lookout->view.overlays & OVERLAYS[i].bit) != OVERLAYS[i].bit ||
            (needs == NEEDS_WORLD && qd_stage_world(stage) == NULL)) {
            continue;
        }
        const qd_status status = needs == NEEDS_SEARCH && is_hurried
                                     ? qd_error_from(error, QD_INTERRUPTED)
                                     : show_overlay(&scenery, OVERLAYS[i].show, needs, error);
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
