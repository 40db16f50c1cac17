/* What the user is looking at and asking about, and the overlays that answer. Nothing here changes
 * the motion, and an overlay that is off costs nothing. */
#ifndef QD_APP_OVERLAYS_INSPECTOR_H
#define QD_APP_OVERLAYS_INSPECTOR_H

#include "app/overlays/game_check.h"
#include "app/overlays/sprites.h"
#include "app/overlays/unfolding.h"
#include "app/overlays/watch.h"
#include "app/words/measurements.h"

enum {
    QD_HEAT_SIDE = 112 /* cells */
};

/* A costly answer is kept until the simulation changes, and for a while longer as it runs. */
typedef struct qd_freshness {
    bool is_set;
    uint64_t revision;
    double stale_at_ms;
} qd_freshness;

typedef struct qd_kept_diagnosis {
    qd_freshness freshness;
    char text[QD_PANEL_SIZE];
    uint32_t culprit_count;
    qd_tag culprits[QD_MOST_FINDINGS * QD_WORST_LISTED];
} qd_kept_diagnosis;

/* To the cursor, where no body follows one. */
typedef struct qd_kept_field {
    qd_freshness freshness;
    qd_field *field; /* NULL until it is needed */
    qd_tile goal;
} qd_kept_field;

typedef struct qd_inspector {
    qd_memory *memory;
    qd_view view;
    qd_touching touching;
    qd_game_check *game_check; /* NULL until it is needed */
    uint32_t selected_count;
    qd_tag selected[QD_MOST_SELECTED];
    qd_watch watch;
    qd_kept_field field;
    qd_unfolding unfolding;
    double arrow_seconds; /* 0 until it is needed */

    bool has_body_stats;
    uint64_t body_stats_revision;
    qd_body_stats body_stats;
    qd_sprite_store sprites;
    qd_freshness energy_freshness, measured_freshness;
    double energy;
    qd_measurements measured;
    qd_kept_diagnosis diagnoses[QD_MAX_SIDES];
    float heat[QD_HEAT_SIDE * QD_HEAT_SIDE];
} qd_inspector;

/* Forgets all but the view and `touching`, and frees what it held. Call it when the simulation is
 * replaced. */
void qd_inspector_clear(qd_inspector *inspector);

const qd_body_stats *qd_inspector_body_stats(qd_inspector *inspector,
                                             const qd_simulation *simulation);

/* How far ahead a velocity's arrow reaches. It is chosen once, so that a faster body has a longer
 * one. */
double qd_inspector_arrow_seconds(qd_inspector *inspector, const qd_simulation *simulation);
/* Has the steps to come note what the overlays that are on will need. */
void qd_inspector_ask(const qd_inspector *inspector, qd_simulation *simulation);
/* "Body 4 is a circle, 6 by 6, at..." */
void qd_selected_describe(qd_side *side, uint32_t item, qd_text *text);

/* How many of the selected are there in this step; a second counts only after a first. */
uint32_t qd_inspector_find_selected(const qd_inspector *inspector, const qd_side *side,
                                    uint32_t items[QD_MOST_SELECTED]);
/* False unless the first selected body is an agent. */
bool qd_inspector_selected_agent(const qd_inspector *inspector, uint32_t *agent);

/* What an overlay is drawn from and on. */
typedef struct qd_overlay_context {
    qd_inspector *inspector;
    qd_simulation *simulation;
    qd_side *side;
    qd_canvas canvas;
} qd_overlay_context;

/* As qd_canvas_panel. In a split view, it starts by naming the side. */
qd_text qd_overlay_panel(const qd_overlay_context *context, qd_panel panel);

/* The side's broad phase, fitting that well. Where there is none it is NULL, and `panel` says so.
 */
qd_status qd_overlay_broad(qd_overlay_context *context, qd_fit fit, qd_panel panel,
                           qd_broad **broad, qd_error *error);

/* Smaller cells could not be told apart, or would be too many. */
double qd_overlay_smallest_cell(const qd_canvas *canvas);

/* What to add to `to` for its copy nearest to `from`. */
qd_vec2 qd_overlay_shift(const qd_side *side, qd_box from, qd_box to);
/* Joins two boxes, the short way round in periodic space. */
void qd_overlay_link(qd_overlay_context *context, qd_box a, qd_box b);

/* Through a world's polylines, from all zero. They lie in as many slices as they have kinds. */
typedef struct qd_polylines_walk {
    const qd_polyline *polyline;
    qd_body_ref body;
    uint32_t next_slice;
} qd_polylines_walk;

bool qd_polylines_walk_next(const qd_world *world, qd_polylines_walk *walk);
/* To the cursor. False without a cursor or a polyline. */
bool qd_overlay_nearest_polyline(const qd_overlay_context *context, qd_body_ref *body,
                                 qd_polyline_place *place);

bool qd_overlay_is_stale(const qd_overlay_context *context, const qd_freshness *freshness);
/* For an answer that has just been worked out. */
qd_freshness qd_overlay_freshness(const qd_overlay_context *context, double started_ms);

/* Each adds marks and sentences for `context->side`. One that fails leaves what it had done. */
typedef qd_status qd_overlay_fn(qd_overlay_context *context, qd_error *error);
qd_overlay_fn qd_show_partition, qd_show_heat, qd_show_work, qd_show_diagnosis;
qd_overlay_fn qd_show_selection, qd_show_reasons, qd_show_query, qd_show_verdict;
qd_overlay_fn qd_show_tile_grid, qd_show_costs, qd_show_cursor;
qd_overlay_fn qd_show_agents, qd_show_timeline, qd_show_watch, qd_show_sight, qd_show_field;
qd_overlay_fn qd_show_one_way;
qd_overlay_fn qd_show_steer_goals;
qd_overlay_fn qd_show_polylines, qd_show_cursor_on_polylines, qd_show_hierarchy;
qd_overlay_fn qd_show_game, qd_show_game_cells, qd_show_game_check, qd_show_kinds;
qd_overlay_fn qd_show_energy, qd_show_measures;
qd_overlay_fn qd_show_collisions, qd_show_unfolding, qd_show_gas, qd_show_piston, qd_show_trail;

/* Fills in the frame's sprites and overlays, from its view and bounds. In a hurry, it leaves out
 * those that search for pairs again. QD_INTERRUPTED says that some are missing. */
qd_status qd_inspector_show(qd_inspector *inspector, qd_simulation *simulation, bool is_hurried,
                            qd_frame *frame, qd_error *error);

#endif
