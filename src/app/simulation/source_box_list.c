/* A box list as a source of frames: any frame can be shown at once, and none can be changed. */
#include "app/frame/canvas.h"
#include "app/simulation/source.h"
#include "geom/pick.h"
#include "geom/survey.h"

enum {
    /* Each frame is timed this often, so that one hiccup does not make it slowest. */
    TIMING_PASSES = 2
};

/* A box farther from the bulk of a list than this many times the bulk's size is a stray. */
static const double STRAY_DISTANCE = 50;

static qd_items items(const qd_side *side) {
    return (qd_items){side->boxes->boxes, side->boxes->count, qd_bounds_in_array};
}

static qd_tag tag_of(const qd_side *side, uint32_t item) {
    return (qd_tag){item, side->boxes->ids != NULL ? side->boxes->ids[item] : NULL};
}

static bool find(const qd_side *side, qd_tag tag, uint32_t *item) {
    *item = tag.id;
    return tag.name != NULL ? qd_box_frame_find(side->boxes, tag.name, item)
                            : tag.id < side->boxes->count;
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
static qd_box bounds_without_strays(const qd_box_list *list) {
    qd_box bounds = QD_BOX_EMPTY;
    for (const qd_box_frame *frame = list->frames; frame < list->frames + list->frame_count;
         frame++) {
        const qd_survey survey = qd_survey_of(frame->boxes, qd_bounds_in_array, 0, frame->count);
        const qd_box near = qd_box_grown(
            survey.core, STRAY_DISTANCE * qd_max(qd_longer_side(survey.core), survey.spacing));
        for (uint32_t row = 0; row < frame->count; row++) {
            if (qd_box_overlaps(frame->boxes[row], near)) {
                bounds = qd_box_union(bounds, frame->boxes[row]);
            }
        }
    }
    return qd_box_is_valid(bounds) ? bounds : list->bounds;
}

static qd_status begin_list(qd_simulation *simulation, qd_broad_def broad, qd_error *error) {
    const qd_box_list *list = simulation->input.boxes;
    simulation->frame_ms =
        qd_allocate(&simulation->memory, list->frame_count, sizeof *simulation->frame_ms);
    if (simulation->frame_ms == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    simulation->bounds = bounds_without_strays(list);
    QD_TRY(qd_side_open(&simulation->sides[0], &qd_source_box_list, &broad, error));
    simulation->sides[0].has_one_frame = list->frame_count == 1;
    return qd_side_show_boxes(&simulation->sides[0], &list->frames[0], error);
}

static qd_status copy_first_side(qd_simulation *simulation, qd_side *twin, qd_error *error) {
    return qd_side_show_boxes(twin, simulation->sides[0].boxes, error);
}

static qd_status show_frame(qd_simulation *simulation, uint64_t frame, qd_error *error) {
    simulation->bodies_revision += frame != simulation->step;
    simulation->step = frame;
    simulation->revision++;
    for (uint32_t i = 0; i < simulation->side_count; i++) {
        QD_TRY(qd_side_show_boxes(&simulation->sides[i], &simulation->input.boxes->frames[frame],
                                  error));
    }
    return QD_OK;
}

static void note_frame_time(qd_simulation *simulation) {
    const float ms = (float)qd_step_cost_ms(&simulation->sides[0].cost);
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

static uint64_t slowest_step(const qd_simulation *simulation) {
    const float *ms = simulation->frame_ms;
    const uint64_t last = reachable(simulation).last;
    uint64_t slowest = 0;
    for (uint64_t frame = 1; frame <= last; frame++) {
        slowest = ms[frame] > ms[slowest] ? frame : slowest;
    }
    return ms[slowest] > 0 ? slowest : last;
}

bool qd_simulation_is_timed(const qd_simulation *simulation) {
    return simulation->input.boxes == NULL ||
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
