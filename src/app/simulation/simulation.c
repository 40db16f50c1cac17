#include "app/simulation/simulation.h"

#include "app/frame/canvas.h"
#include "base/error.h"
#include "broad/survey.h"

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

static qd_status begin_world(qd_simulation *simulation, qd_broad_def broad, qd_error *error) {
    qd_world *world = simulation->input.world;
    broad.algorithm = qd_world_get_def(world)->broad;
    QD_TRY(qd_side_open(&simulation->sides[0], &broad, error));
    simulation->input.world = NULL;
    qd_side_adopt(&simulation->sides[0], world);
    simulation->step = qd_world_get_stats(world)->steps;
    simulation->bounds = (qd_box){{0, 0}, qd_world_get_def(world)->size};
    return qd_history_begin(&simulation->history, &simulation->sides[0], error);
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

static qd_status begin_list(qd_simulation *simulation, const qd_broad_def *broad, qd_error *error) {
    const qd_box_list *list = simulation->input.boxes;
    simulation->frame_ms =
        qd_allocate(&simulation->memory, list->frame_count, sizeof *simulation->frame_ms);
    if (simulation->frame_ms == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    simulation->bounds = bounds_without_strays(list);
    QD_TRY(qd_side_open(&simulation->sides[0], broad, error));
    simulation->sides[0].has_one_frame = list->frame_count == 1;
    return qd_side_show_boxes(&simulation->sides[0], &list->frames[0], error);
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

static qd_status begin(qd_simulation *simulation, const qd_simulation_def *def, qd_error *error) {
    (void)snprintf(simulation->name, sizeof simulation->name, "%s", def->name);
    simulation->side_count = 1;
    simulation->history =
        (qd_history){.memory = &simulation->memory, .most_bytes = def->history_bytes};
    qd_broad_def broad = def->broad;
    broad.algorithm = def->options->broad;
    qd_world_def host = qd_world_def_default();
    host.plugin = broad.plugin;
    host.allocator = broad.allocator;
    host.jobs = broad.jobs;
    host.interrupt = broad.interrupt;
    host.kernels = broad.kernels;
    warning_log log = {qd_text_over(simulation->warnings, sizeof simulation->warnings),
                       def->options->warnings};
    qd_input_options options = *def->options;
    options.warnings = (qd_warnings){log_warning, &log};
    QD_TRY(qd_input_open(def->name, &options, &host, &simulation->input, error));
    return simulation->input.world != NULL ? begin_world(simulation, broad, error)
                                           : begin_list(simulation, &broad, error);
}

qd_status qd_simulation_open(const qd_simulation_def *def, qd_simulation **simulation,
                             qd_error *error) {
    *simulation = qd_object_allocate(&def->broad.allocator, sizeof **simulation);
    if (*simulation == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    const qd_status status = begin(*simulation, def, error);
    if (status != QD_OK) {
        qd_simulation_close(*simulation);
        *simulation = NULL;
    }
    return status;
}

void qd_simulation_close(qd_simulation *simulation) {
    if (simulation == NULL) {
        return;
    }
    for (uint32_t i = 0; i < QD_MAX_SIDES; i++) {
        qd_side_close(&simulation->sides[i]);
    }
    qd_history_release(&simulation->history);
    qd_free(&simulation->memory, simulation->frame_ms);
    qd_input_close(&simulation->input);
    qd_object_free(simulation);
}

uint64_t qd_simulation_first_step(const qd_simulation *simulation) {
    return simulation->input.boxes != NULL ? 0 : qd_history_first_step(&simulation->history);
}

uint64_t qd_simulation_last_step(const qd_simulation *simulation) {
    return simulation->input.boxes != NULL ? simulation->input.boxes->frame_count - 1
                                           : simulation->history.last_step;
}

static qd_status show_frame(qd_simulation *simulation, uint64_t frame, qd_error *error) {
    simulation->cast_revision += frame != simulation->step;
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
        QD_TRY(qd_side_step(&simulation->sides[i], false, error));
    }
    simulation->costs[++simulation->plays % QD_COSTS_KEPT] = simulation->sides[0].cost;
    note_frame_time(simulation);
    return QD_OK;
}

static qd_status apply_to_sides(qd_simulation *simulation, const qd_edit *edit, qd_error *error) {
    simulation->revision++;
    simulation->cast_revision += edit->kind != QD_EDIT_MOVE;
    const qd_status status = qd_edit_apply(edit, &simulation->sides[0], error);
    simulation->is_spoilt |= status == QD_ERROR_MEMORY;
    QD_TRY(status);
    simulation->settled = *qd_world_get_stats(qd_simulation_world(simulation));
    if (simulation->side_count > 1 && qd_edit_apply(edit, &simulation->sides[1], NULL) != QD_OK) {
        qd_simulation_unsplit(simulation);
    }
    return QD_OK;
}

static qd_status redo_edits(qd_simulation *simulation, qd_error *error) {
    const qd_range edits = qd_history_edits_at(&simulation->history, simulation->step);
    for (uint32_t i = edits.begin; i < edits.end; i++) {
        QD_TRY(apply_to_sides(simulation, &simulation->history.edits.items[i], error));
    }
    return QD_OK;
}

/* `replay_end` is the step being sought, or 0. A replayed step keeps the cost that it had, so that
 * the slowest stays the slowest. */
static qd_status step_worlds(qd_simulation *simulation, uint64_t replay_end, qd_error *error) {
    const bool is_replay =
        simulation->step < replay_end && simulation->step < simulation->history.last_step;
    const bool is_unseen = is_replay && simulation->step + 1 < replay_end;
    simulation->revision++;
    simulation->is_mid_step = true;
    for (uint32_t i = 0; i < simulation->side_count; i++) {
        qd_side *side = &simulation->sides[i];
        const qd_status status = qd_world_get_stats(side->world)->steps == simulation->step
                                     ? qd_side_step(side, is_unseen, error)
                                     : QD_OK;
        if (status != QD_OK) {
            simulation->is_mid_step =
                i > 0 || qd_world_is_mid_step(side->world) || status == QD_INTERRUPTED;
            return status;
        }
    }
    simulation->is_mid_step = false;
    simulation->step++;
    if (is_replay) {
        qd_history_pass(&simulation->history, &simulation->sides[0], replay_end);
    } else {
        simulation->costs[simulation->step % QD_COSTS_KEPT] = simulation->sides[0].cost;
    }
    if (simulation->step > simulation->history.last_step) {
        qd_history_extend(&simulation->history, &simulation->sides[0]);
    }
    return redo_edits(simulation, error);
}

qd_status qd_simulation_step(qd_simulation *simulation, qd_error *error) {
    const qd_box_list *list = simulation->input.boxes;
    return list != NULL ? play_frame(simulation, (simulation->step + 1) % list->frame_count, error)
                        : step_worlds(simulation, 0, error);
}

static qd_status restore(qd_simulation *simulation, const qd_keyframe *keyframe, qd_error *error) {
    qd_world *worlds[QD_MAX_SIDES] = {0};
    for (uint32_t i = 0; i < simulation->side_count; i++) {
        const qd_status status =
            qd_snapshot_restore(&keyframe->snapshot, &simulation->history.polylines,
                                qd_spec_format(&simulation->sides[i].spec).text, &worlds[i], error);
        if (status != QD_OK) {
            qd_world_destroy(worlds[0]);
            return status;
        }
    }
    for (uint32_t i = 0; i < simulation->side_count; i++) {
        simulation->sides[i].defects = keyframe->defects;
        qd_side_adopt(&simulation->sides[i], worlds[i]);
    }
    simulation->step = qd_keyframe_step(keyframe);
    simulation->is_mid_step = simulation->is_spoilt = false;
    simulation->revision++;
    simulation->cast_revision++;
    if (simulation->settled.steps > simulation->step) {
        simulation->settled = *qd_world_get_stats(qd_simulation_world(simulation));
    }
    return redo_edits(simulation, error);
}

qd_status qd_simulation_approach(qd_simulation *simulation, uint64_t target, qd_error *error) {
    if (simulation->input.boxes != NULL) {
        return play_frame(simulation, target, error);
    }
    const qd_keyframe *keyframe = qd_history_keyframe_for(&simulation->history, target);
    if (target <= simulation->step ||
        qd_keyframe_step(keyframe) >= simulation->step + SHORTEST_JUMP) {
        return restore(simulation, keyframe, error);
    }
    return step_worlds(simulation, target, error);
}

qd_status qd_simulation_refuse_edit(qd_error *error) {
    return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                   "a box list is a recording, and cannot be changed; open a scene for that");
}

qd_status qd_simulation_edit(qd_simulation *simulation, qd_edit edit, qd_error *error) {
    if (simulation->input.boxes != NULL && edit.kind != QD_EDIT_DEFECTS) {
        return qd_simulation_refuse_edit(error);
    }
    if (simulation->input.boxes != NULL) {
        for (uint32_t i = 0; i < simulation->side_count; i++) {
            qd_side_set_defects(&simulation->sides[i], edit.value);
        }
        simulation->revision++;
        return QD_OK;
    }
    edit.step = simulation->step;
    QD_TRY(qd_history_reserve(&simulation->history, error));
    QD_TRY(apply_to_sides(simulation, &edit, error));
    qd_history_record(&simulation->history, &edit);
    return QD_OK;
}

static qd_status copy_first_side(qd_simulation *simulation, qd_side *twin, qd_error *error) {
    const qd_side *first = &simulation->sides[0];
    twin->defects = first->defects;
    twin->has_one_frame = first->has_one_frame;
    twin->is_verifying = first->is_verifying;
    if (first->world == NULL) {
        return qd_side_show_boxes(twin, first->boxes, error);
    }
    qd_snapshot snapshot;
    QD_TRY(qd_snapshot_take(&simulation->memory, first->world, &snapshot, error));
    qd_world *world;
    const qd_status status = qd_snapshot_restore(&snapshot, &simulation->history.polylines,
                                                 qd_spec_format(&twin->spec).text, &world, error);
    qd_snapshot_release(&simulation->memory, &snapshot);
    if (status == QD_OK) {
        qd_side_adopt(twin, world);
    }
    return status;
}

qd_status qd_simulation_split(qd_simulation *simulation, const qd_spec *spec, qd_error *error) {
    qd_side *twin = &simulation->sides[1];
    *twin = (qd_side){.def = simulation->sides[0].def, .spec = *spec};
    QD_TRY(copy_first_side(simulation, twin, error));
    simulation->side_count = 2;
    simulation->revision++;
    return QD_OK;
}

void qd_simulation_unsplit(qd_simulation *simulation) {
    qd_side_close(&simulation->sides[1]);
    simulation->side_count = 1;
    simulation->revision++;
}

qd_status qd_simulation_set_broad(qd_simulation *simulation, uint32_t side, const qd_spec *spec,
                                  qd_error *error) {
    QD_TRY(qd_side_set_broad(&simulation->sides[side], spec, error));
    simulation->revision++;
    if (side == 0 && simulation->input.boxes != NULL) {
        memset(simulation->frame_ms, 0,
               simulation->input.boxes->frame_count * sizeof *simulation->frame_ms);
        simulation->surveyed = 0;
    }
    return QD_OK;
}

void qd_simulation_name_step(const qd_simulation *simulation, uint64_t step, qd_text *text) {
    if (simulation->input.boxes != NULL) {
        qd_text_add(text, "frame %s", simulation->input.boxes->frames[step].label);
    } else {
        qd_text_add(text, "step %" PRIu64, step);
    }
}

bool qd_simulation_is_surveyed(const qd_simulation *simulation) {
    return simulation->input.boxes == NULL ||
           simulation->surveyed == (uint64_t)SURVEY_PASSES * simulation->input.boxes->frame_count;
}

qd_status qd_simulation_survey(qd_simulation *simulation, qd_error *error) {
    QD_TRY(
        show_frame(simulation, simulation->surveyed % simulation->input.boxes->frame_count, error));
    QD_TRY(qd_side_step(&simulation->sides[0], true, error));
    note_frame_time(simulation);
    simulation->surveyed++;
    return QD_OK;
}
