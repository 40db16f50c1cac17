#include "broad/structure.h"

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

static bool add_copy(qd_memory *memory, qd_structure *structure, uint32_t item, qd_box box,
                     qd_vec2 shift) {
    return QD_ARRAY_PUSH(memory, &structure->own_boxes, qd_box_round(copy_of(box, shift))) &&
           QD_ARRAY_PUSH(memory, &structure->items, item);
}

bool qd_structure_is_stretched(const qd_broad *broad, const qd_structure *structure,
                               uint32_t entry) {
    if (entry >= structure->originals ||
        structure->items.items[entry] >= broad->input.static_count) {
        return false;
    }
    const qd_box32 box = structure->own_boxes.items[entry];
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

static bool add_copies(qd_broad *broad, qd_structure *structure) {
    const qd_vec2 period = broad->input.period;
    qd_memory *memory = &broad->memory;
    for (uint32_t entry = 0; entry < structure->originals; entry++) {
        const qd_box32 own = structure->own_boxes.items[entry];
        const uint32_t item = structure->items.items[entry];
        qd_box box = qd_box32_widen(own);
        qd_vec2 shift = {shift_for(own.min_x, own.max_x, period.x),
                         shift_for(own.min_y, own.max_y, period.y)};
        if (qd_structure_is_stretched(broad, structure, entry)) {
            stretch(&box.min.x, &box.max.x, period.x, &shift.x);
            stretch(&box.min.y, &box.max.y, period.y, &shift.y);
            if (!add_copy(memory, structure, item, box, (qd_vec2){0, 0})) {
                return false;
            }
        }
        if ((shift.x != 0 && !add_copy(memory, structure, item, box, (qd_vec2){shift.x, 0})) ||
            (shift.y != 0 && !add_copy(memory, structure, item, box, (qd_vec2){0, shift.y})) ||
            (shift.x != 0 && shift.y != 0 && !add_copy(memory, structure, item, box, shift))) {
            return false;
        }
    }
    return true;
}

static bool gather_exact(qd_broad *broad, qd_structure *structure, uint32_t count) {
    if (!QD_ARRAY_RESIZE(&broad->memory, &structure->exact, count)) {
        return false;
    }
    for (uint32_t entry = 0; entry < count; entry++) {
        structure->exact.items[entry] =
            entry < structure->originals ? qd_broad_box(broad, qd_structure_item(structure, entry))
                                         : qd_box32_widen(structure->boxes[entry]);
    }
    return true;
}

static qd_status run_build(qd_broad *broad, qd_structure *structure, uint32_t count) {
    const qd_algorithm *algorithm = broad->algorithm;
    if (count == 0) {
        return QD_OK;
    }
    if (structure->self == NULL) {
        structure->self = qd_algorithm_create(algorithm, &broad->setup);
    }
    if (structure->self == NULL ||
        (algorithm->needs_exact && !gather_exact(broad, structure, count))) {
        return QD_ERROR_MEMORY;
    }
    const qd_build_input input = {structure->boxes, structure->exact.items, count,
                                  qd_box_round((qd_box){.max = broad->input.space})};
    QD_TRY(algorithm->build(structure->self, &input));
    structure->count = count;
    return QD_OK;
}

qd_status qd_structure_build_listed(qd_broad *broad, qd_structure *structure) {
    structure->count = 0;
    structure->originals = structure->items.count;
    if (!QD_ARRAY_RESIZE(&broad->memory, &structure->own_boxes, structure->originals)) {
        return QD_ERROR_MEMORY;
    }
    for (uint32_t entry = 0; entry < structure->originals; entry++) {
        structure->own_boxes.items[entry] = broad->input.boxes[structure->items.items[entry]];
    }
    if (qd_wraps(broad->input.period) && !add_copies(broad, structure)) {
        return QD_ERROR_MEMORY;
    }
    structure->boxes = structure->own_boxes.items;
    return run_build(broad, structure, structure->own_boxes.count);
}

qd_status qd_structure_build_range(qd_broad *broad, qd_structure *structure, qd_range range,
                                   bool outlive) {
    const uint32_t count = range.end - range.begin;
    structure->count = structure->items.count = 0;
    if (count == 0) {
        return QD_OK;
    }
    if (!outlive && !qd_wraps(broad->input.period)) {
        structure->boxes = broad->input.boxes + range.begin;
        structure->first = range.begin;
        structure->originals = count;
        return run_build(broad, structure, count);
    }
    if (!QD_ARRAY_RESIZE(&broad->memory, &structure->items, count)) {
        return QD_ERROR_MEMORY;
    }
    for (uint32_t entry = 0; entry < count; entry++) {
        structure->items.items[entry] = range.begin + entry;
    }
    return qd_structure_build_listed(broad, structure);
}

bool qd_structure_query(const qd_broad *broad, const qd_structure *structure,
                        const qd_box_query *query) {
    if (structure->count > 0 && broad->algorithm->query != NULL) {
        return broad->algorithm->query(structure->self, query);
    }
    qd_query_add_tests(query, structure->count);
    for (uint32_t entry = 0; entry < structure->count; entry++) {
        if (qd_box32_overlaps(query->box, structure->boxes[entry]) &&
            !query->report(query->user, entry)) {
            return false;
        }
    }
    return true;
}

void qd_structure_release(qd_broad *broad, qd_structure *structure) {
    qd_algorithm_destroy(broad->algorithm, structure->self);
    QD_ARRAY_FREE(&broad->memory, &structure->items);
    QD_ARRAY_FREE(&broad->memory, &structure->own_boxes);
    QD_ARRAY_FREE(&broad->memory, &structure->exact);
    *structure = (qd_structure){0};
}
