/* Making a broad phase and filling it. */
#include "base/cpu.h"
#include "base/def.h"
#include "base/number.h"
#include "broad/state.h"

enum {
    BUILDS_BETWEEN_SURVEYS = 16,
    FAR_FROM_ORIGIN = 16 /* times the boxes' own extent */
};

qd_status qd_broad_create(const qd_broad_def *def, qd_broad **broad, qd_error *error) {
    *broad = NULL;
    qd_broad_def full;
    QD_TRY(qd_def_read(&full, sizeof full, def, "qd_broad_def", error));
    if (full.plugin != NULL) {
        QD_TRY(qd_plugin_check(full.plugin, error));
    }
    qd_spec spec;
    QD_TRY(qd_spec_parse(full.algorithm, full.plugin, &spec, error));
    qd_broad *made = qd_object_allocate(&full.allocator, sizeof *made);
    if (made == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    made->spec = spec;
    made->spacing = 1;
    made->setup = (qd_algorithm_setup){.memory = &made->memory,
                                       .jobs = full.jobs,
                                       .interrupt = full.interrupt,
                                       .kernels = qd_cpu_kernels(full.kernels),
                                       .plugin = full.plugin};
    memcpy(made->setup.parameters, spec.parameters, sizeof spec.parameters);
    qd_broad_note_memory(made);
    *broad = made;
    return QD_OK;
}

void qd_broad_destroy(qd_broad *broad) {
    if (broad == NULL) {
        return;
    }
    qd_layer_release(broad, &broad->moving);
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
    broad->builds_since_survey = 0;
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

static qd_status reserve(qd_broad *broad, uint32_t count) {
    qd_cache *cache = &broad->cache;
    const uint32_t kept = qd_min_u32(count, broad->exact.count);
    const uint32_t highest = qd_max_u32(count, cache->rests.count);
    if (!QD_ARRAY_RESERVE(&broad->memory, &broad->exact, count) ||
        !QD_ARRAY_RESERVE(&broad->memory, &broad->rounded, count) ||
        !QD_ARRAY_RESIZE(&broad->memory, &cache->rests, highest)) {
        return QD_ERROR_MEMORY;
    }
    for (uint32_t i = kept; i < qd_max_u32(count, broad->exact.count); i++) {
        cache->rests.items[i] = 0;
    }
    return QD_OK;
}

qd_status qd_broad_refuse_box(const char *name, qd_box box, qd_error *error) {
    return QD_FAIL(error, QD_ERROR_ARGUMENT,
                   "%s, from (%s, %s) to (%s, %s), must be finite, with no negative size", name,
                   qd_number_exact(box.min.x).text, qd_number_exact(box.min.y).text,
                   qd_number_exact(box.max.x).text, qd_number_exact(box.max.y).text);
}

static qd_status refuse(qd_box box, uint32_t index, qd_error *error) {
    char name[sizeof "box 4294967295"];
    qd_text text = qd_text_over(name, sizeof name);
    qd_text_add(&text, "box %u", index);
    return qd_broad_refuse_box(name, box, error);
}

/* The one pass over the caller's items: checks, keeps and rounds those that have moved. */
static qd_status gather(qd_broad *broad, const void *items, uint32_t count, qd_bounds_fn *bounds,
                        qd_error *error) {
    qd_box *exact = broad->exact.items;
    qd_box32 *rounded = broad->rounded.items;
    uint8_t *rests = broad->cache.rests.items;
    const uint32_t known = broad->spec.cache == QD_CACHE_OFF ? 0 : broad->exact.count;
    for (uint32_t i = 0; i < count; i++) {
        const qd_box box = bounds(items, i);
        if (i < known && box.min.x == exact[i].min.x && box.min.y == exact[i].min.y &&
            box.max.x == exact[i].max.x && box.max.y == exact[i].max.y) {
            rests[i] = (uint8_t)(rests[i] + (rests[i] < QD_REST_LONGEST));
        } else if (qd_box_is_valid(box)) {
            exact[i] = box;
            rounded[i] = qd_broad_round(broad, box);
            rests[i] = 0;
        } else {
            return refuse(box, i, error);
        }
    }
    broad->exact.count = count;
    broad->input = (qd_packed_boxes){
        .boxes = rounded, .count = count, .bounds = qd_bounds_in_array, .items = exact};
    return QD_OK;
}

/* Moves the origin to the boxes if they are far from it. */
static void follow_boxes(qd_broad *broad) {
    const qd_survey survey = qd_broad_survey(broad);
    broad->spacing = survey.spacing;
    const qd_vec2 extent = qd_add(qd_box_size(survey.core), survey.usual_size);
    const qd_vec2 away = qd_sub(survey.middle, broad->origin);
    if (qd_max(fabs(away.x), fabs(away.y)) <= FAR_FROM_ORIGIN * qd_max(extent.x, extent.y)) {
        return;
    }
    broad->origin = survey.middle;
    qd_cache_empty(&broad->cache);
    for (uint32_t i = 0; i < broad->exact.count; i++) {
        broad->rounded.items[i] = qd_broad_round(broad, broad->exact.items[i]);
    }
}

/* A survey would be a good part of a small build, so between surveys one box stands for all. */
static bool is_survey_due(qd_broad *broad, qd_vec2 witness_before) {
    const qd_box witness = broad->exact.items[broad->exact.count / 2];
    const double before = qd_length(qd_sub(witness_before, broad->origin));
    return broad->builds_since_survey++ % BUILDS_BETWEEN_SURVEYS == 0 ||
           qd_length(qd_sub(witness.min, broad->origin)) > FAR_FROM_ORIGIN * before;
}

static qd_status build(qd_broad *broad, const void *items, uint32_t count, qd_bounds_fn *bounds,
                       qd_error *error) {
    if (count > QD_BROAD_MOST_ITEMS) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "%s boxes are too many; the limit is %s",
                       qd_number_grouped(count).text, qd_number_grouped(QD_BROAD_MOST_ITEMS).text);
    }
    const qd_vec2 witness =
        broad->exact.count > 0 ? broad->exact.items[broad->exact.count / 2].min : broad->origin;
    QD_TRY(qd_error_from(error, reserve(broad, count)));
    QD_TRY(gather(broad, items, count, bounds, error));
    if (count > 0 && is_survey_due(broad, witness)) {
        follow_boxes(broad);
    }
    return qd_error_from(error, qd_cache_build_noticed(broad));
}

qd_status qd_broad_build(qd_broad *broad, const void *items, uint32_t count, qd_bounds_fn *bounds,
                         qd_error *error) {
    if (broad->is_packed) {
        forget_boxes(broad);
        broad->is_packed = false;
    }
    return finish_build(broad, build(broad, items, count, bounds, error));
}
