#include "broad/inspect/trial.h"

qd_status qd_trial_begin(qd_trial *trial, const qd_broad *model) {
    *trial = (qd_trial){.memory = qd_broad_side_account(model), .model = model};
    const uint32_t count = model->input.count;
    if (!QD_ARRAY_RESIZE(&trial->memory, &trial->items, count) ||
        !QD_ARRAY_RESERVE(&trial->memory, &trial->rounded, model->is_packed ? count : 0)) {
        return QD_ERROR_MEMORY;
    }
    for (uint32_t item = 0; item < count; item++) {
        trial->items.items[item] = item;
    }
    return QD_OK;
}

void qd_trial_end(qd_trial *trial) {
    qd_broad_destroy(trial->broad);
    QD_ARRAY_FREE(&trial->memory, &trial->items);
    QD_ARRAY_FREE(&trial->memory, &trial->rounded);
}

static qd_box bounds_in_model(const void *items, uint32_t index) {
    const qd_trial *trial = items;
    return qd_broad_box(trial->model, trial->items.items[index]);
}

qd_status qd_trial_build(qd_trial *trial, const qd_spec *spec) {
    const qd_broad *model = trial->model;
    const qd_spec_text name = qd_spec_format(spec);
    qd_broad_def def = qd_broad_def_default();
    def.algorithm = name.text;
    def.plugin = model->setup.plugin;
    def.allocator = model->memory.allocator;
    def.interrupt = model->setup.interrupt;
    def.kernels = model->setup.kernels;
    qd_broad_destroy(trial->broad);
    QD_TRY(qd_broad_create(&def, &trial->broad, NULL));
    trial->broad->tests_corners_only = model->tests_corners_only;
    if (!model->is_packed) {
        return qd_broad_build(trial->broad, trial, trial->items.count, bounds_in_model, NULL);
    }
    qd_packed_boxes packed = {.boxes = trial->rounded.items,
                              .count = trial->items.count,
                              .bounds = bounds_in_model,
                              .items = trial,
                              .period = model->input.period,
                              .space = model->input.space};
    for (uint32_t i = 0; i < packed.count; i++) {
        trial->rounded.items[i] = model->input.boxes[trial->items.items[i]];
        packed.static_count += trial->items.items[i] < model->input.static_count;
    }
    return qd_broad_build_packed(trial->broad, &packed, NULL);
}
