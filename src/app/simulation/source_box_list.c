/* A box list as a source of frames, whole or still arriving: any frame that is kept can be shown at
 * once, and none can be changed. */
#include "app/frame/canvas.h"
#include "app/simulation/source.h"
#include "geom/pick.h"
#include "geom/survey.h"

enum {
    /* Each frame is timed this often, so that one hiccup does not make it slowest. */
    TIMING_PASSES = 2,
    PLAYS_A_SURVEY = 30 /* of where a live input's boxes have got to */
};

/* A box farther from the bulk of a list than this many times the bulk's size is a stray. */
static const double STRAY_DISTANCE = 50;

/* Boxes may pass a live input's bounds by this share of them, so that the view seldom moves. */
static const double SPARE_ROOM = 0.1;

static const qd_box_frame no_frame = {.label = ""};

static uint64_t hash_of(const char *id) {
    uint64_t hash = 1;
    for (; *id != '\0'; id++) {
        hash = qd_mix(hash + (uint8_t)*id);
    }
    return hash | 1;
}

static qd_items items(const qd_side *side) {
    return (qd_items){side->boxes->boxes, side->boxes->count, qd_bounds_in_array};
}

static qd_tag tag_of(const qd_side *side, uint32_t item) {
    qd_number_text spare;
    return (qd_tag){item, qd_box_frame_has_ids(side->boxes)
                              ? hash_of(qd_box_frame_id(side->boxes, item, &spare))
                              : 0};
}

static bool find(const qd_side *side, qd_tag tag, uint32_t *item) {
    *item = tag.id;
    const uint32_t count = side->boxes->count;
    /* Most games keep their order. */
    for (uint32_t i = 0; tag.name != 0 && i < count; i++) {
        *item = (tag.id + i) % count;
        if (tag_of(side, *item).name == tag.name) {
            return true;
        }
    }
    return tag.name == 0 && tag.id < count;
}

static bool pick(const qd_side *side, qd_vec2 point, double reach, uint32_t *item) {
    qd_pick best = {reach, INFINITY};
    for (uint32_t row = 0; row < side->boxes->count; row++) {
        const qd_box box = side->boxes->boxes[row];
        if (qd_pick_offer(&best, box, sqrt(qd_box_distance_squared(box, point)))) {
            *item = row;
        }
    }
    return best.size < INFINITY;
}

static void add_box_name(void *user, uint32_t row, qd_text *text) {
    const qd_side *side = user;
    qd_number_text spare;
    qd_text_add(text, "%s", qd_box_frame_id(side->boxes, row, &spare));
}

static qd_names names(qd_side *side) {
    return (qd_names){add_box_name, side};
}

static qd_broad *broad_of(const qd_side *side) {
    return side->list_broad;
}

static qd_status set_broad(qd_side *side, const char *algorithm, qd_error *error) {
    qd_broad_def def = side->def;
    def.algorithm = algorithm;
    qd_broad *broad;
    QD_TRY(qd_broad_create(&def, &broad, error));
    qd_broad_destroy(side->list_broad);
    side->list_broad = broad;
    return QD_OK;
}

static qd_status build_broad(qd_side *side, qd_error *error) {
    return qd_broad_build(side->list_broad, side->boxes->boxes, side->boxes->count,
                          qd_bounds_in_array, error);
}

/* One stray would shrink all the rest to a dot. */
static qd_box bounds_without_strays(const qd_box_frame *frames, uint32_t count) {
    qd_box bounds = QD_BOX_EMPTY;
    for (const qd_box_frame *frame = frames; frame < frames + count; frame++) {
        const qd_survey survey = qd_survey_of(frame->boxes, qd_bounds_in_array, 0, frame->count);
        const qd_box near = qd_box_grown(
            survey.core, STRAY_DISTANCE * qd_max(qd_longer_side(survey.core), survey.spacing));
        for (uint32_t row = 0; row < frame->count; row++) {
            if (qd_box_overlaps(frame->boxes[row], near)) {
                bounds = qd_box_union(bounds, frame->boxes[row]);
            }
        }
    }
    return bounds;
}

static qd_status begin_list(qd_simulation *simulation, qd_broad_def broad, qd_error *error) {
    const qd_box_list *list = simulation->input.boxes;
    simulation->frame_ms =
        qd_allocate(&simulation->memory, list->frame_count, sizeof *simulation->frame_ms);
    if (simulation->frame_ms == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < list->frame_count; i++) {
        simulation->has_game_times |= list->frames[i].has_ms;
    }
    const qd_box bounds = bounds_without_strays(list->frames, list->frame_count);
    simulation->bounds = qd_box_is_valid(bounds) ? bounds : list->bounds;
    QD_TRY(qd_side_open(&simulation->sides[0], &qd_source_box_list, &broad, error));
    simulation->sides[0].prefers_game = true;
    simulation->sides[0].has_one_frame = list->frame_count == 1;
    return qd_side_show_boxes(&simulation->sides[0], &list->frames[0], error);
}

static qd_status copy_first_side(qd_simulation *simulation, qd_side *twin, qd_error *error) {
    return qd_side_show_boxes(twin, simulation->sides[0].boxes, error);
}

static qd_status show_frame(qd_simulation *simulation, uint64_t step, qd_error *error) {
    const qd_kept_frame kept = simulation->feed != NULL
                                   ? qd_backlog_show(qd_feed_backlog(simulation->feed), step)
                                   : (qd_kept_frame){step, &simulation->input.boxes->frames[step]};
    simulation->bodies_revision +=
        kept.step != simulation->step || simulation->sides[0].boxes == &no_frame;
    simulation->step = kept.step;
    simulation->revision++;
    for (uint32_t i = 0; i < simulation->side_count; i++) {
        QD_TRY(qd_side_show_boxes(&simulation->sides[i], kept.frame, error));
    }
    return QD_OK;
}

static void note_frame_time(qd_simulation *simulation) {
    const float ms = (float)qd_step_cost_ms(&simulation->sides[0].cost);
    if (simulation->feed != NULL) {
        qd_backlog_time(qd_feed_backlog(simulation->feed),
                        simulation->sides[0].boxes->has_ms ? 0 : ms);
        return;
    }
    float *best = &simulation->frame_ms[simulation->step];
    *best = *best > 0 ? qd_min_f32(*best, ms) : ms;
}

static qd_status play_frame(qd_simulation *simulation, uint64_t frame, qd_error *error) {
    QD_TRY(show_frame(simulation, frame, error));
    for (uint32_t i = 0; i < simulation->side_count; i++) {
        QD_TRY(qd_side_find_figures(&simulation->sides[i], error));
    }
    simulation->costs[++simulation->plays % QD_COSTS_KEPT] = simulation->sides[0].cost;
    note_frame_time(simulation);
    return QD_OK;
}

static qd_status play_next(qd_simulation *simulation, qd_error *error) {
    const uint64_t next = (simulation->step + 1) % simulation->input.boxes->frame_count;
    return play_frame(simulation, next, error);
}

qd_status qd_simulation_refuse_edit(qd_error *error) {
    return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                   "a box list is a recording, and cannot be changed; open a scene for that");
}

static qd_status set_defects_only(qd_simulation *simulation, qd_edit edit, qd_error *error) {
    if (edit.kind != QD_EDIT_DEFECTS) {
        return qd_simulation_refuse_edit(error);
    }
    for (uint32_t i = 0; i < simulation->side_count; i++) {
        qd_side_set_defects(&simulation->sides[i], edit.value & QD_DEFECT_CORNERS_ONLY);
    }
    simulation->revision++;
    return QD_OK;
}

static void name_step(const qd_simulation *simulation, uint64_t step, qd_text *text) {
    qd_text_add(text, "frame %s", simulation->input.boxes->frames[step].label);
}

static qd_steps reachable(const qd_simulation *simulation) {
    return (qd_steps){0, simulation->input.boxes->frame_count - 1};
}

static qd_steps recent(const qd_simulation *simulation) {
    return (qd_steps){1, simulation->plays};
}

/* The game's own time if it gives any, and otherwise ours. */
static double time_of(const qd_simulation *simulation, uint64_t step) {
    const qd_box_list *list = simulation->input.boxes;
    return !simulation->has_game_times ? simulation->frame_ms[step]
           : list->frames[step].has_ms ? list->frames[step].ms
                                       : 0;
}

static uint64_t slowest_step(const qd_simulation *simulation) {
    const uint64_t last = reachable(simulation).last;
    uint64_t slowest = 0;
    for (uint64_t frame = 1; frame <= last; frame++) {
        slowest = time_of(simulation, frame) > time_of(simulation, slowest) ? frame : slowest;
    }
    return time_of(simulation, slowest) > 0 ? slowest : last;
}

bool qd_simulation_is_timed(const qd_simulation *simulation) {
    return simulation->input.boxes == NULL || simulation->has_game_times ||
           simulation->frames_timed ==
               (uint64_t)TIMING_PASSES * simulation->input.boxes->frame_count;
}

qd_status qd_simulation_time_frame(qd_simulation *simulation, qd_error *error) {
    QD_TRY(show_frame(simulation, simulation->frames_timed % simulation->input.boxes->frame_count,
                      error));
    QD_TRY(qd_side_find_pairs(&simulation->sides[0], error));
    note_frame_time(simulation);
    simulation->frames_timed++;
    return QD_OK;
}

const qd_frame_source qd_source_box_list = {.items = items,
                                            .tag = tag_of,
                                            .find = find,
                                            .pick = pick,
                                            .names = names,
                                            .broad = broad_of,
                                            .set_broad = set_broad,
                                            .build_broad = build_broad,
                                            .begin = begin_list,
                                            .copy_first_side = copy_first_side,
                                            .step = play_next,
                                            .approach = play_frame,
                                            .edit = set_defects_only,
                                            .name_step = name_step,
                                            .reachable = reachable,
                                            .recent = recent,
                                            .slowest_step = slowest_step};

qd_box_frame *qd_simulation_copy_boxes(const qd_simulation *simulation, uint64_t step,
                                       qd_memory *memory) {
    return simulation->feed != NULL
               ? qd_backlog_copy(qd_feed_backlog(simulation->feed), step, memory)
               : qd_box_frame_copy(memory, &simulation->input.boxes->frames[step]);
}

static qd_status begin_live(qd_simulation *simulation, qd_broad_def broad, qd_error *error) {
    simulation->bounds = (qd_box){{0, 0}, {1, 1}};
    QD_TRY(qd_side_open(&simulation->sides[0], &qd_source_live, &broad, error));
    simulation->sides[0].prefers_game = true;
    return qd_side_show_boxes(&simulation->sides[0], &no_frame, error);
}

static void grow_bounds(qd_simulation *simulation) {
    const qd_box_frame *frame = simulation->sides[0].boxes;
    qd_box seen = bounds_without_strays(frame, 1);
    for (uint32_t i = 0; i < frame->cell_count; i++) {
        seen = qd_box_union(seen, frame->cells[i].box);
    }
    if (!qd_box_is_valid(seen)) {
        return;
    }
    const qd_box old = simulation->bounds;
    const qd_box roomy = qd_box_grown(old, SPARE_ROOM * qd_longer_side(old));
    if (!simulation->has_bounds) {
        simulation->bounds = seen;
    } else if (qd_box_distance_squared(roomy, seen.min) + qd_box_distance_squared(roomy, seen.max) >
               0) {
        simulation->bounds = qd_box_union(old, seen);
    }
    simulation->has_bounds = true;
}

qd_status qd_simulation_take_news(qd_simulation *simulation, const qd_feed_news *news,
                                  qd_error *error) {
    simulation->news = *news;
    if (news->span.arrived > 0 && simulation->sides[0].boxes == &no_frame) {
        QD_TRY(show_frame(simulation, 0, error));
        grow_bounds(simulation);
    }
    return QD_OK;
}

bool qd_simulation_can_step(const qd_simulation *simulation) {
    return simulation->feed == NULL || simulation->step + 1 < simulation->news.span.arrived;
}

static qd_status play_kept(qd_simulation *simulation, uint64_t step, qd_error *error) {
    if (simulation->news.span.arrived == 0) {
        return QD_OK;
    }
    QD_TRY(play_frame(simulation, step, error));
    if (!simulation->has_bounds || simulation->plays % PLAYS_A_SURVEY == 0 ||
        simulation->news.has_ended) {
        grow_bounds(simulation);
    }
    return QD_OK;
}

/* A replay that catches up is live again. */
static qd_status play_live(qd_simulation *simulation, qd_error *error) {
    const uint64_t newest = simulation->news.span.arrived - 1;
    const uint64_t next = simulation->is_live ? newest : simulation->step + 1;
    simulation->skipped += next - simulation->step - 1;
    simulation->is_live = next == newest;
    return play_kept(simulation, next, error);
}

static void name_kept_step(const qd_simulation *simulation, uint64_t step, qd_text *text) {
    if (simulation->news.span.arrived == 0) {
        qd_text_add(text, "no frame yet");
    } else {
        qd_backlog_name(qd_feed_backlog(simulation->feed), step, text);
    }
}

static qd_steps kept_steps(const qd_simulation *simulation) {
    const qd_backlog_span *span = &simulation->news.span;
    return (qd_steps){span->first, span->arrived - (span->arrived > 0)};
}

static uint64_t slowest_kept(const qd_simulation *simulation) {
    return simulation->news.span.slowest;
}

const qd_frame_source qd_source_live = {.items = items,
                                        .tag = tag_of,
                                        .find = find,
                                        .pick = pick,
                                        .names = names,
                                        .broad = broad_of,
                                        .set_broad = set_broad,
                                        .build_broad = build_broad,
                                        .begin = begin_live,
                                        .copy_first_side = copy_first_side,
                                        .step = play_live,
                                        .approach = play_kept,
                                        .edit = set_defects_only,
                                        .name_step = name_kept_step,
                                        .reachable = kept_steps,
                                        .recent = recent,
                                        .slowest_step = slowest_kept};
