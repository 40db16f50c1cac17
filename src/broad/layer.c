#include "broad/layer.h"

#include "broad/state.h"

/* A copy is grown by this part of the period, which is more than rounding can have moved edges. */
#define COPY_MARGIN 0x1p-21

/* Where the copy of a span belongs; 0 if it crosses no edge. */
static double shift_for(float low, float high, double period) {
    if (low < 0) {
        return period;
    }
    return high >= period * (1 - 2 * COPY_MARGIN) ? -period : 0;
}

static qd_box copy_of(qd_box box, qd_vec2 shift) {
    const qd_vec2 margin = {fabs(shift.x) * COPY_MARGIN, fabs(shift.y) * COPY_MARGIN};
    return (qd_box){qd_sub(qd_add(box.min, shift), margin), qd_add(qd_add(box.max, shift), margin)};
}

static bool add_copy(qd_memory *memory, qd_layer *layer, uint32_t item, qd_box box, qd_vec2 shift) {
    return QD_ARRAY_PUSH(memory, &layer->own_boxes, qd_box_round(copy_of(box, shift))) &&
           QD_ARRAY_PUSH(memory, &layer->items, item);
}

bool qd_layer_is_stretched(const qd_broad *broad, const qd_layer *layer, uint32_t entry) {
    if (entry >= layer->originals || layer->items.items[entry] >= broad->input.static_count) {
        return false;
    }
    const qd_box32 box = layer->own_boxes.items[entry];
    return qd_wrap_is_long(box.min_x, box.max_x, broad->input.period.x) ||
           qd_wrap_is_long(box.min_y, box.max_y, broad->input.period.y);
}

/* It starts below zero, so that of the two sides of a box across the edge, one is an echo. */
static void stretch(double *low, double *high, double period, double *shift) {
    if (qd_wrap_is_long(*low, *high, period)) {
        *low = -period * COPY_MARGIN;
        *high = period * (1 + COPY_MARGIN);
        *shift = 0;
    }
}

static bool add_copies(qd_broad *broad, qd_layer *layer) {
    const qd_vec2 period = broad->input.period;
    qd_memory *memory = &broad->memory;
    for (uint32_t entry = 0; entry < layer->originals; entry++) {
        const qd_box32 own = layer->own_boxes.items[entry];
        const uint32_t item = layer->items.items[entry];
        qd_box box = qd_box32_widen(own);
        qd_vec2 shift = {shift_for(own.min_x, own.max_x, period.x),
                         shift_for(own.min_y, own.max_y, period.y)};
        if (qd_layer_is_stretched(broad, layer, entry)) {
            stretch(&box.min.x, &box.max.x, period.x, &shift.x);
            stretch(&box.min.y, &box.max.y, period.y, &shift.y);
            if (!add_copy(memory, layer, item, box, (qd_vec2){0, 0})) {
                return false;
            }
        }
        if ((shift.x != 0 && !add_copy(memory, layer, item, box, (qd_vec2){shift.x, 0})) ||
            (shift.y != 0 && !add_copy(memory, layer, item, box, (qd_vec2){0, shift.y})) ||
            (shift.x != 0 && shift.y != 0 && !add_copy(memory, layer, item, box, shift))) {
            return false;
        }
    }
    return true;
}

static bool gather_exact(qd_broad *broad, qd_layer *layer, uint32_t count) {
    if (!QD_ARRAY_RESIZE(&broad->memory, &layer->exact, count)) {
        return false;
    }
    for (uint32_t entry = 0; entry < count; entry++) {
        layer->exact.items[entry] = entry < layer->originals
                                        ? qd_broad_box(broad, qd_layer_item(layer, entry))
                                        : qd_box32_widen(layer->boxes[entry]);
    }
    return true;
}

static qd_status run_build(qd_broad *broad, qd_layer *layer, uint32_t count) {
    const qd_algorithm *algorithm = broad->spec.algorithm;
    if (count == 0) {
        return QD_OK;
    }
    if (layer->self == NULL) {
        layer->self = algorithm->create(&broad->setup);
    }
    if (layer->self == NULL || (algorithm->needs_exact && !gather_exact(broad, layer, count))) {
        return QD_ERROR_MEMORY;
    }
    const qd_build_input input = {layer->boxes, layer->exact.items, count};
    QD_TRY(algorithm->build(layer->self, &input));
    layer->count = count;
    return QD_OK;
}

qd_status qd_layer_build_listed(qd_broad *broad, qd_layer *layer) {
    layer->count = 0;
    layer->originals = layer->items.count;
    if (!QD_ARRAY_RESIZE(&broad->memory, &layer->own_boxes, layer->originals)) {
        return QD_ERROR_MEMORY;
    }
    for (uint32_t entry = 0; entry < layer->originals; entry++) {
        layer->own_boxes.items[entry] = broad->input.boxes[layer->items.items[entry]];
    }
    if (qd_wraps(broad->input.period) && !add_copies(broad, layer)) {
        return QD_ERROR_MEMORY;
    }
    layer->boxes = layer->own_boxes.items;
    return run_build(broad, layer, layer->own_boxes.count);
}

qd_status qd_layer_build_range(qd_broad *broad, qd_layer *layer, qd_range range, bool outlive) {
    const uint32_t count = range.end - range.begin;
    layer->count = layer->items.count = 0;
    if (count == 0) {
        return QD_OK;
    }
    if (!outlive && !qd_wraps(broad->input.period)) {
        layer->boxes = broad->input.boxes + range.begin;
        layer->first = range.begin;
        layer->originals = count;
        return run_build(broad, layer, count);
    }
    if (!QD_ARRAY_RESIZE(&broad->memory, &layer->items, count)) {
        return QD_ERROR_MEMORY;
    }
    for (uint32_t entry = 0; entry < count; entry++) {
        layer->items.items[entry] = range.begin + entry;
    }
    return qd_layer_build_listed(broad, layer);
}

bool qd_layer_query(const qd_broad *broad, const qd_layer *layer, const qd_box_query *query) {
    if (layer->count > 0 && broad->spec.algorithm->query != NULL) {
        return broad->spec.algorithm->query(layer->self, query);
    }
    qd_query_add_tests(query, layer->count);
    for (uint32_t entry = 0; entry < layer->count; entry++) {
        if (qd_box32_overlaps(query->box, layer->boxes[entry]) &&
            !query->report(query->user, entry)) {
            return false;
        }
    }
    return true;
}

void qd_layer_release(qd_broad *broad, qd_layer *layer) {
    if (layer->self != NULL) {
        broad->spec.algorithm->destroy(layer->self);
    }
    QD_ARRAY_FREE(&broad->memory, &layer->items);
    QD_ARRAY_FREE(&broad->memory, &layer->own_boxes);
    QD_ARRAY_FREE(&broad->memory, &layer->exact);
    *layer = (qd_layer){0};
}
