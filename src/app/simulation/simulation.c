#include "app/simulation/simulation.h"

#include "app/simulation/source.h"
#include "io/text/json.h"

#include <stdio.h>
#include <string.h>

static const qd_frame_source *source_of(const qd_simulation *simulation) {
    return simulation->sides[0].source;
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

static void read_view(void *user, const qd_json *scene, const qd_world *world) {
    qd_simulation *simulation = user;
    const qd_json view = qd_json_member(scene, "view");
    const qd_json lesson = qd_json_member(scene, "lesson");
    simulation->view = qd_scene_view_read(&view, world, true);
    simulation->has_view = view.value != NULL;
    qd_lesson_read(&lesson, world, &simulation->lesson);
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
    options.view_reader = (qd_view_reader){read_view, simulation};
    simulation->is_read_once = strcmp(def->name, "-") == 0;
    simulation->feed = def->feed;
    if (def->feed != NULL) {
        qd_input_set_name(&simulation->input, def->name);
        return qd_source_live.begin(simulation, broad, error);
    }
    QD_TRY(qd_input_read(def->name, def->stream, &options, &host, &simulation->input, error));
    const qd_frame_source *source =
        simulation->input.world != NULL ? &qd_source_world : &qd_source_box_list;
    return source->begin(simulation, broad, error);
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
    qd_lesson_release(&simulation->lesson);
    qd_history_release(&simulation->history);
    QD_ARRAY_FREE(&simulation->memory, &simulation->samples.ring);
    qd_free(&simulation->memory, simulation->frame_ms);
    qd_input_close(&simulation->input);
    qd_object_free(simulation);
}

uint64_t qd_simulation_first_step(const qd_simulation *simulation) {
    return source_of(simulation)->reachable(simulation).first;
}

uint64_t qd_simulation_last_step(const qd_simulation *simulation) {
    return source_of(simulation)->reachable(simulation).last;
}

qd_status qd_simulation_step(qd_simulation *simulation, qd_error *error) {
    return source_of(simulation)->step(simulation, error);
}

qd_status qd_simulation_approach(qd_simulation *simulation, uint64_t target, qd_error *error) {
    return source_of(simulation)->approach(simulation, target, error);
}

qd_status qd_simulation_edit(qd_simulation *simulation, qd_edit edit, qd_error *error) {
    return source_of(simulation)->edit(simulation, edit, error);
}

qd_status qd_simulation_undo(qd_simulation *simulation, bool is_redo, qd_edit *edit,
                             qd_error *error) {
    if (qd_simulation_world(simulation) == NULL) {
        return qd_simulation_refuse_edit(error);
    }
    QD_TRY((is_redo ? qd_history_redo : qd_history_undo)(&simulation->history, edit, error));
    simulation->needs_restore = true;
    return QD_OK;
}

qd_status qd_simulation_split(qd_simulation *simulation, const qd_spec *spec, qd_error *error) {
    qd_side *twin = &simulation->sides[1];
    const qd_side *first = &simulation->sides[0];
    *twin = (qd_side){.source = first->source,
                      .def = first->def,
                      .spec = *spec,
                      .has_one_frame = first->has_one_frame,
                      .defects = first->defects,
                      .is_verifying = first->is_verifying};
    QD_TRY(first->source->copy_first_side(simulation, twin, error));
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
        simulation->frames_timed = 0;
    }
    return QD_OK;
}

void qd_simulation_name_step(const qd_simulation *simulation, uint64_t step,
                             char name[QD_NAME_SIZE]) {
    qd_text text = qd_text_over(name, QD_NAME_SIZE);
    source_of(simulation)->name_step(simulation, step, &text);
}

uint64_t qd_simulation_slowest_step(const qd_simulation *simulation) {
    return source_of(simulation)->slowest_step(simulation);
}

void qd_simulation_recent_costs(const qd_simulation *simulation, qd_recent_steps *recent) {
    const qd_steps steps = source_of(simulation)->recent(simulation);
    const uint64_t kept = steps.last >= steps.first ? steps.last - steps.first + 1 : 0;
    double totals[QD_RECENT_STEPS];
    recent->count = kept < QD_RECENT_STEPS ? (uint32_t)kept : QD_RECENT_STEPS;
    for (uint32_t i = 0; i < recent->count; i++) {
        recent->costs[i] = simulation->costs[(steps.last - recent->count + 1 + i) % QD_COSTS_KEPT];
        totals[i] = qd_step_cost_ms(&recent->costs[i]);
        recent->total_ms += totals[i];
        for (uint32_t phase = 0; phase < QD_PHASE_COUNT; phase++) {
            recent->phase_ms[phase] += recent->costs[i].phase_ms[phase];
        }
    }
    recent->timing = qd_timing_of(totals, recent->count);
}
