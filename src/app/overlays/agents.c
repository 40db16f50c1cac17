/* The agents' searches, goals and paths, and the timeline of what they did. */
#include "app/overlays/search_marks.h"
#include "app/overlays/tile_runs.h"
#include "world/unstable.h"

#include <string.h>

static bool mark_goal(void *user, const qd_draw_source *source, qd_box box) {
    (void)source;
    qd_overlay_context *context = user;
    qd_canvas_box(&context->canvas, QD_MARK_GOAL, box, 0);
    return true;
}

static bool mark_path(void *user, const qd_draw_source *source, qd_vec2 from, qd_vec2 to,
                      double radius) {
    (void)radius;
    qd_overlay_context *context = user;
    const qd_inspector *inspector = context->inspector;
    qd_canvas_line(&context->canvas, QD_MARK_PATH, from, to,
                   inspector->selected_count > 0 && inspector->selected[0].id == source->id);
    return true;
}

qd_status qd_show_agents(qd_overlay_context *context, qd_error *error) {
    qd_world *world = context->side->world;
    if (qd_world_get_agents_stats(world)->count == 0) {
        return QD_OK;
    }
    /* A selected agent's search in full; otherwise whatever the searchers are holding. */
    uint32_t selected;
    const bool has_selected = qd_inspector_selected_agent(context->inspector, &selected);
    const qd_searcher *searcher = qd_agents_searcher(world, 0);
    if (has_selected) {
        QD_TRY(qd_agents_repeat_search(world, selected, &searcher, error));
    }
    qd_tile_runs runs = qd_tile_runs_for(context);
    /* Their tiles would be taken for the watched search's, so they are then only counted. */
    const bool is_drawn = !context->inspector->watch.is_on;
    runs.canvas = is_drawn ? runs.canvas : NULL;
    for (uint32_t next = 1; searcher != NULL; next++) {
        qd_tile_runs_add_search(&runs, searcher);
        if (has_selected && is_drawn) {
            qd_mark_search_tiles(context, searcher,
                                 qd_world_get_agents_def(world)->search == QD_SEARCH_JPS);
        }
        searcher = has_selected ? NULL : qd_agents_searcher(world, next);
    }
    qd_canvas_begin(&context->canvas, QD_BOTH_SIDES);
    qd_draw draw = qd_canvas_draw(&context->canvas, QD_DRAW_PATHS, context);
    draw.box = mark_goal;
    draw.segment = mark_path;
    QD_TRY(qd_world_draw(world, &draw, error));
    uint32_t in_state[QD_AGENT_UNREACHABLE + 1] = {0};
    qd_agent_info info;
    for (uint32_t i = 0; qd_world_get_agent(world, i, &info); i++) {
        in_state[info.state]++;
    }
    qd_text text = qd_overlay_panel(context, QD_PANEL_AGENTS);
    qd_text_add(&text, "%u walking, %u searching, %u waiting, %u at the goal, %u with no path.\n",
                in_state[QD_AGENT_WALKING], in_state[QD_AGENT_SEARCHING],
                in_state[QD_AGENT_WAITING], in_state[QD_AGENT_AT_GOAL],
                in_state[QD_AGENT_UNREACHABLE]);
    qd_text_add(&text, "%s search: %s tiles closed, %s open.",
                has_selected ? "The selected agent's" : "The latest",
                qd_number_grouped(runs.closed).text, qd_number_grouped(runs.open).text);
    return QD_OK;
}

qd_status qd_show_timeline(qd_overlay_context *context, qd_error *error) {
    (void)error;
    const qd_world *world = context->side->world;
    qd_recent_steps *recent = &context->canvas.frame->recent;
    recent->row_count = qd_min_u32(qd_world_get_agents_stats(world)->count, QD_TIMELINE_SHOWN);
    const uint32_t known = qd_min_u32(qd_agents_timeline_length(world), recent->count);
    for (uint32_t row = 0; row < recent->row_count; row++) {
        char letters[QD_RECENT_STEPS + 1];
        (void)qd_agents_timeline_text(world, row, known, QD_RECENT_STEPS, letters);
        memset(recent->rows[row], ' ', recent->count - known);
        memcpy(recent->rows[row] + recent->count - known, letters, known);
    }
    return QD_OK;
}
