/* Making a broad phase and filling it. */
#include "base/def.h"
#include "base/os/cpu.h"
#include "broad/state.h"

void qd_broad_switch(qd_broad *broad, const qd_spec *spec) {
    qd_structure_release(broad, &broad->moving);
    qd_structure_release(broad, &broad->cache.still);
    qd_cache_empty(&broad->cache);
    broad->cache.changes = broad->cache.patience = broad->builds_since_survey = 0;
    broad->spec = *spec;
    broad->algorithm = qd_registry_algorithm(spec->index);
    memcpy(broad->setup.parameters, spec->parameters, sizeof spec->parameters);
}

qd_status qd_broad_create(const qd_broad_def *def, qd_broad **broad, qd_error *error) {
    *broad = NULL;
    qd_broad_def full;
    QD_TRY(qd_def_read(&full, sizeof full, def, "qd_broad_def", error));
    qd_spec spec;
    QD_TRY(qd_spec_parse(full.algorithm, full.plugin, &spec, error));
    qd_broad *made = qd_object_allocate(&full.allocator, sizeof *made);
    if (made == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    made->spacing = 1;
    made->setup = (qd_algorithm_setup){.memory = &made->memory,
                                       .jobs = full.jobs,
                                       .interrupt = full.interrupt,
                                       .kernels = qd_cpu_kernels(full.kernels),
                                       .plugin = full.plugin};
    qd_broad_switch(made, &spec);
    qd_broad_note_memory(made);
    *broad = made;
    return QD_OK;
}

void qd_broad_destroy(qd_broad *broad) {
    if (broad == NULL) {
        return;
    }
    qd_structure_release(broad, &broad->moving);
    qd_cache_release(broad);
    QD_ARRAY_FREE(&broad->memory, &broad->exact);
    QD_ARRAY_FREE(&broad->memory, &broad->rounded);
    qd_object_free(broad);
}

void qd_broad_note_memory(qd_broad *broad) {
    broad->stats.bytes = atomic_load(&broad->memory.bytes);
    broad->stats.allocations = atomic_load(&broad->memory.allocations);
}

const qd_broad_stats *qd_broad_get_stats(const qd_broad *broad) {
    return &broad->stats;
}

static void forget_boxes(qd_broad *broad) {
    qd_cache_empty(&broad->cache);
    broad->input = (qd_packed_boxes){0};
    broad->moving.count = broad->exact.count = 0;
    broad->builds_since_survey = broad->holes = 0;
}

static qd_status finish_build(qd_broad *broad, qd_status status) {
    if (status != QD_OK) {
        forget_boxes(broad);
    }
    broad->stats.tests = broad->stats.pairs = 0;
    qd_broad_note_memory(broad);
    return status;
}

qd_status qd_broad_build_packed(qd_broad *broad, const qd_packed_boxes *packed, qd_error *error) {
    if (!broad->is_packed || packed->period.x != broad->input.period.x ||
        packed->period.y != broad->input.period.y) {
        forget_boxes(broad);
    }
    broad->is_packed = true;
    broad->origin = (qd_vec2){0, 0};
    broad->input = *packed;
    return finish_build(broad, qd_error_from(error, qd_cache_build_hinted(broad)));
}

static qd_status update_in_place(qd_broad *broad, const qd_box_source *source) {
    qd_structure *moving = &broad->moving;
    qd_cache_note_changes(broad, source->listed, source->listed_count);
    if (moving->count == 0 ||
        qd_broad_is_worth_rebuilding(qd_broad_present(broad), source->listed_count)) {
        return qd_structure_build_range(broad, moving, (qd_range){0, source->count}, false);
    }
    moving->boxes = broad->input.boxes;
    moving->count = moving->originals = source->count;
    const qd_build_input input = {.boxes = moving->boxes, .count = moving->count};
    return broad->algorithm->update(moving->self, &input, source->listed, source->listed_count);
}

qd_status qd_broad_build_from(qd_broad *broad, const qd_box_source *source, qd_error *error) {
    if (broad->is_packed) {
        forget_boxes(broad);
        broad->is_packed = false;
    }
    qd_status status = qd_broad_gather(broad, source, error);
    if (status == QD_OK) {
        status = qd_error_from(error, source->listed != NULL && qd_broad_updates_in_place(broad)
                                          ? update_in_place(broad, source)
                                          : qd_cache_build_noticed(broad));
    }
    return finish_build(broad, status);
}

qd_status qd_broad_build(qd_broad *broad, const void *items, uint32_t count, qd_bounds_fn *bounds,
                         qd_error *error) {
    const qd_box_source source = {.items = items, .count = count, .bounds = bounds};
    return qd_broad_build_from(broad, &source, error);
}
