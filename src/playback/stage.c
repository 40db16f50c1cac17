#include "playback/stage.h"

#include "base/error.h"
#include "broad/survey.h"
#include "playback/canvas.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    /* Each frame of a box list is timed this often, so that one hiccup does not make it slowest. */
    SURVEY_PASSES = 2,
    SHORTEST_JUMP = 16 /* steps; fewer are quicker to take than a keyframe is to restore */
};

/* A box farther from the bulk of a list than this many times the bulk's size is a stray. */
static const double STRAY_DISTANCE = 50;

static qd_status begin_world(qd_stage *stage, qd_broad_def broad, qd_error *error) {
    qd_world *world = stage->input.world;
    broad.algorithm = world->def.broad;
    QD_TRY(qd_side_open(&stage->sides[0], &broad, error));
    stage->input.world = NULL;
    qd_side_adopt(&stage->sides[0], world);
    stage->step = world->progress.steps;
    stage->bounds = (qd_box){{0, 0}, world->def.size};
    return qd_history_begin(&stage->history, &stage->sides[0], error);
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

static qd_status begin_list(qd_stage *stage, const qd_broad_def *broad, qd_error *error) {
    const qd_box_list *list = stage->input.boxes;
    stage->frame_ms = qd_allocate(&stage->memory, list->frame_count, sizeof *stage->frame_ms);
    if (stage->frame_ms == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    stage->bounds = bounds_without_strays(list);
    QD_TRY(qd_side_open(&stage->sides[0], broad, error));
    stage->sides[0].has_one_frame = list->frame_count == 1;
    return qd_side_show_boxes(&stage->sides[0], &list->frames[0], error);
}

typedef struct warning_log {
    qd_text text;
    qd_warnings onward;
} warning_log;

static void log_warning(void *user, const char *message) {
    warning_log *log = user;
    qd_text_add(&log->text, "%sWarning: %s.", log->text.length > 0 ? " " : "", message);
    if (log->onward.warn != NULL) {
        log->onward.warn(log->onward.user, message);
    }
}

static qd_status begin(qd_stage *stage, const qd_stage_def *def, qd_error *error) {
    (void)snprintf(stage->name, sizeof stage->name, "%s", def->name);
    stage->side_count = 1;
    stage->history = (qd_history){.memory = &stage->memory, .most_bytes = def->history_bytes};
    qd_broad_def broad = def->broad;
    broad.algorithm = def->options->broad;
    qd_world_def host = qd_world_def_default();
    host.plugin = broad.plugin;
    host.allocator = broad.allocator;
    host.jobs = broad.jobs;
    host.interrupt = broad.interrupt;
    host.kernels = broad.kernels;
    warning_log log = {qd_text_over(stage->warnings, sizeof stage->warnings),
                       def->options->warnings};
    qd_input_options options = *def->options;
    options.warnings = (qd_warnings){log_warning, &log};
    QD_TRY(qd_input_open(def->name, &options, &host, &stage->input, error));
    return stage->input.world != NULL ? begin_world(stage, broad, error)
                                      : begin_list(stage, &broad, error);
}

qd_status qd_stage_open(const qd_stage_def *def, qd_stage **stage, qd_error *error) {
    *stage = qd_object_allocate(&def->broad.allocator, sizeof **stage);
    if (*stage == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    const qd_status status = begin(*stage, def, error);
    if (status != QD_OK) {
        qd_stage_close(*stage);
        *stage = NULL;
    }
    return status;
}

void qd_stage_close(qd_stage *stage) {
    if (stage == NULL) {
        return;
    }
    for (uint32_t i = 0; i < QD_MAX_SIDES; i++) {
        qd_side_close(&stage->sides[i]);
    }
    qd_history_release(&stage->history);
    qd_free(&stage->memory, stage->frame_ms);
    qd_input_close(&stage->input);
    qd_object_free(stage);
}

uint64_t qd_stage_first_step(const qd_stage *stage) {
    return stage->input.boxes != NULL ? 0 : qd_history_first_step(&stage->history);
}

uint64_t qd_stage_last_step(const qd_stage *stage) {
    return stage->input.boxes != NULL ? stage->input.boxes->frame_count - 1
                                      : stage->history.last_step;
}

static qd_status show_frame(qd_stage *stage, uint64_t frame, qd_error *error) {
    stage->cast_revision += frame != stage->step;
    stage->step = frame;
    stage->revision++;
    for (uint32_t i = 0; i < stage->side_count; i++) {
        QD_TRY(qd_side_show_boxes(&stage->sides[i], &stage->input.boxes->frames[frame], error));
    }
    return QD_OK;
}

static void note_frame_time(qd_stage *stage) {
    const float ms = (float)qd_step_cost_ms(&stage->sides[0].cost);
    float *best = &stage->frame_ms[stage->step];
    *best = *best > 0 ? qd_min_f32(*best, ms) : ms;
}

static qd_status play_frame(qd_stage *stage, uint64_t frame, qd_error *error) {
    QD_TRY(show_frame(stage, frame, error));
    for (uint32_t i = 0; i < stage->side_count; i++) {
        QD_TRY(qd_side_step(&stage->sides[i], false, error));
    }
    stage->costs[++stage->plays % QD_COSTS_KEPT] = stage->sides[0].cost;
    note_frame_time(stage);
    return QD_OK;
}

static qd_status apply_to_sides(qd_stage *stage, const qd_edit *edit, qd_error *error) {
    stage->revision++;
    stage->cast_revision += edit->kind != QD_EDIT_MOVE;
    const qd_status status = qd_edit_apply(edit, &stage->sides[0], error);
    stage->is_spoilt |= status == QD_ERROR_MEMORY;
    QD_TRY(status);
    stage->settled = qd_stage_world(stage)->progress;
    if (stage->side_count > 1 && qd_edit_apply(edit, &stage->sides[1], NULL) != QD_OK) {
        qd_stage_unsplit(stage);
    }
    return QD_OK;
}

static qd_status redo_edits(qd_stage *stage, qd_error *error) {
    const qd_range edits = qd_history_edits_at(&stage->history, stage->step);
    for (uint32_t i = edits.begin; i < edits.end; i++) {
        QD_TRY(apply_to_sides(stage, &stage->history.edits.items[i], error));
    }
    return QD_OK;
}

/* `replay_end` is the step being sought, or 0. A replayed step keeps the cost that it had, so that
 * the slowest stays the slowest. */
static qd_status step_worlds(qd_stage *stage, uint64_t replay_end, qd_error *error) {
    const bool is_replay = stage->step < replay_end && stage->step < stage->history.last_step;
    const bool is_unseen = is_replay && stage->step + 1 < replay_end;
    stage->revision++;
    stage->is_mid_step = true;
    for (uint32_t i = 0; i < stage->side_count; i++) {
        qd_side *side = &stage->sides[i];
        const qd_status status = side->world->progress.steps == stage->step
                                     ? qd_side_step(side, is_unseen, error)
                                     : QD_OK;
        if (status != QD_OK) {
            stage->is_mid_step = i > 0 || side->world->is_mid_step || status == QD_INTERRUPTED;
            return status;
        }
    }
    stage->is_mid_step = false;
    stage->step++;
    if (is_replay) {
        qd_history_pass(&stage->history, &stage->sides[0], replay_end);
    } else {
        stage->costs[stage->step % QD_COSTS_KEPT] = stage->sides[0].cost;
    }
    if (stage->step > stage->history.last_step) {
        qd_history_extend(&stage->history, &stage->sides[0]);
    }
    return redo_edits(stage, error);
}

qd_status qd_stage_step(qd_stage *stage, qd_error *error) {
    const qd_box_list *list = stage->input.boxes;
    return list != NULL ? play_frame(stage, (stage->step + 1) % list->frame_count, error)
                        : step_worlds(stage, 0, error);
}

static qd_status restore(qd_stage *stage, const qd_keyframe *keyframe, qd_error *error) {
    qd_world *worlds[QD_MAX_SIDES] = {0};
    for (uint32_t i = 0; i < stage->side_count; i++) {
        const qd_status status =
            qd_snapshot_restore(&keyframe->snapshot, &stage->history.polylines,
                                qd_spec_format(&stage->sides[i].spec).text, &worlds[i], error);
        if (status != QD_OK) {
            qd_world_destroy(worlds[0]);
            return status;
        }
    }
    for (uint32_t i = 0; i < stage->side_count; i++) {
        stage->sides[i].tests_corners_only = keyframe->tests_corners_only;
        qd_side_adopt(&stage->sides[i], worlds[i]);
    }
    stage->step = qd_keyframe_step(keyframe);
    stage->is_mid_step = stage->is_spoilt = false;
    stage->revision++;
    stage->cast_revision++;
    if (stage->settled.steps > stage->step) {
        stage->settled = keyframe->snapshot.progress;
    }
    return redo_edits(stage, error);
}

qd_status qd_stage_approach(qd_stage *stage, uint64_t target, qd_error *error) {
    if (stage->input.boxes != NULL) {
        return play_frame(stage, target, error);
    }
    const qd_keyframe *keyframe = qd_history_keyframe_for(&stage->history, target);
    if (target <= stage->step || qd_keyframe_step(keyframe) >= stage->step + SHORTEST_JUMP) {
        return restore(stage, keyframe, error);
    }
    return step_worlds(stage, target, error);
}

qd_status qd_stage_refuse_edit(qd_error *error) {
    return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                   "a box list is a recording, and cannot be changed; open a scene for that");
}

qd_status qd_stage_edit(qd_stage *stage, qd_edit edit, qd_error *error) {
    if (stage->input.boxes != NULL && edit.kind != QD_EDIT_CORNERS) {
        return qd_stage_refuse_edit(error);
    }
    if (stage->input.boxes != NULL) {
        for (uint32_t i = 0; i < stage->side_count; i++) {
            qd_side_test_corners_only(&stage->sides[i], edit.value != 0);
        }
        stage->revision++;
        return QD_OK;
    }
    edit.step = stage->step;
    QD_TRY(qd_history_reserve(&stage->history, error));
    QD_TRY(apply_to_sides(stage, &edit, error));
    qd_history_record(&stage->history, &edit);
    return QD_OK;
}

static qd_status copy_first_side(qd_stage *stage, qd_side *twin, qd_error *error) {
    const qd_side *first = &stage->sides[0];
    twin->tests_corners_only = first->tests_corners_only;
    twin->has_one_frame = first->has_one_frame;
    twin->is_verifying = first->is_verifying;
    if (first->world == NULL) {
        return qd_side_show_boxes(twin, first->boxes, error);
    }
    qd_snapshot snapshot;
    QD_TRY(qd_snapshot_take(&stage->memory, first->world, &snapshot, error));
    qd_world *world;
    const qd_status status = qd_snapshot_restore(&snapshot, &stage->history.polylines,
                                                 qd_spec_format(&twin->spec).text, &world, error);
    qd_snapshot_release(&stage->memory, &snapshot);
    if (status == QD_OK) {
        qd_side_adopt(twin, world);
    }
    return status;
}

qd_status qd_stage_split(qd_stage *stage, const qd_spec *spec, qd_error *error) {
    qd_side *twin = &stage->sides[1];
    *twin = (qd_side){.def = stage->sides[0].def, .spec = *spec};
    QD_TRY(copy_first_side(stage, twin, error));
    stage->side_count = 2;
    stage->revision++;
    return QD_OK;
}

void qd_stage_unsplit(qd_stage *stage) {
    qd_side_close(&stage->sides[1]);
    stage->side_count = 1;
    stage->revision++;
}

qd_status qd_stage_set_broad(qd_stage *stage, uint32_t side, const qd_spec *spec, qd_error *error) {
    QD_TRY(qd_side_set_broad(&stage->sides[side], spec, error));
    stage->revision++;
    if (side == 0 && stage->input.boxes != NULL) {
        memset(stage->frame_ms, 0, stage->input.boxes->frame_count * sizeof *stage->frame_ms);
        stage->surveyed = 0;
    }
    return QD_OK;
}

void qd_stage_name_step(const qd_stage *stage, uint64_t step, qd_text *text) {
    if (stage->input.boxes != NULL) {
        qd_text_add(text, "frame %s", stage->input.boxes->frames[step].label);
    } else {
        qd_text_add(text, "step %" PRIu64, step);
    }
}

bool qd_stage_is_surveyed(const qd_stage *stage) {
    return stage->input.boxes == NULL ||
           stage->surveyed == (uint64_t)SURVEY_PASSES * stage->input.boxes->frame_count;
}

qd_status qd_stage_survey(qd_stage *stage, qd_error *error) {
    QD_TRY(show_frame(stage, stage->surveyed % stage->input.boxes->frame_count, error));
    QD_TRY(qd_side_step(&stage->sides[0], true, error));
    note_frame_time(stage);
    stage->surveyed++;
    return QD_OK;
}
