#include "io/recordings/draft.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

qd_status qd_draft_begin(qd_draft *draft, qd_error *error) {
    draft->frame = (qd_box_frame){0};
    draft->text.count = draft->boxes.count = draft->ids.count = draft->kinds.count = 0;
    draft->layers.count = draft->cells.count = draft->pairs.count = 0;
    draft->numbers.count = draft->pair_numbers.count = 0;
    size_t empty;
    return qd_draft_add_text(draft, "", 0, &empty) ? QD_OK : QD_FAIL_MEMORY(error);
}

void qd_draft_free(qd_draft *draft) {
    QD_ARRAY_FREE(draft->memory, &draft->label);
    QD_ARRAY_FREE(draft->memory, &draft->rest);
    QD_ARRAY_FREE(draft->memory, &draft->text);
    QD_ARRAY_FREE(draft->memory, &draft->boxes);
    QD_ARRAY_FREE(draft->memory, &draft->ids);
    QD_ARRAY_FREE(draft->memory, &draft->kinds);
    QD_ARRAY_FREE(draft->memory, &draft->layers);
    QD_ARRAY_FREE(draft->memory, &draft->cells);
    QD_ARRAY_FREE(draft->memory, &draft->pairs);
    QD_ARRAY_FREE(draft->memory, &draft->table.slots);
    QD_ARRAY_FREE(draft->memory, &draft->numbers);
    QD_ARRAY_FREE(draft->memory, &draft->pair_numbers);
}

qd_status qd_draft_set_label(qd_draft *draft, const char *label, qd_error *error) {
    qd_number_text number;
    snprintf(number.text, sizeof number.text, "%" PRIu64, draft->number);
    label = label != NULL ? label : number.text;
    if (!QD_ARRAY_RESIZE(draft->memory, &draft->label, strlen(label) + 1)) {
        return QD_FAIL_MEMORY(error);
    }
    draft->frame.label = memcpy(draft->label.items, label, draft->label.count);
    return QD_OK;
}

bool qd_draft_add_text(qd_draft *draft, const char *text, size_t length, size_t *start) {
    *start = draft->text.count;
    if (!QD_ARRAY_RESIZE(draft->memory, &draft->text, *start + length + 1)) {
        return false;
    }
    memcpy(draft->text.items + *start, text, length);
    draft->text.items[*start + length] = '\0';
    return true;
}

qd_status qd_draft_refuse_box(const char *id, const qd_box *box, qd_error *error) {
    return QD_FAIL(error, QD_ERROR_INPUT, "%s%.60s%s goes from x %s, y %s to x %s, y %s; %s",
                   id != NULL ? "the box \"" : "a cell", id != NULL ? id : "",
                   id != NULL ? "\"" : "", qd_number_exact(box->min.x).text,
                   qd_number_exact(box->min.y).text, qd_number_exact(box->max.x).text,
                   qd_number_exact(box->max.y).text,
                   qd_vec2_is_finite(box->min) && qd_vec2_is_finite(box->max)
                       ? "give its least corner and then its greatest, not a width and a height"
                       : "its numbers must be finite");
}

bool qd_draft_describe_box(qd_draft *draft, size_t kind, qd_filter layers) {
    qd_memory *memory = draft->memory;
    const uint32_t row = draft->boxes.count - 1;
    bool fits = true;
    const bool has_kinds = kind != 0 || draft->kinds.count > 0;
    while (fits && has_kinds && draft->kinds.count <= row) {
        fits = QD_ARRAY_PUSH(memory, &draft->kinds,
                             (qd_draft_text){draft->kinds.count == row ? kind : 0});
    }
    const bool has_layers = (layers.layers & layers.mask) != UINT32_MAX || draft->layers.count > 0;
    while (fits && has_layers && draft->layers.count <= row) {
        fits = QD_ARRAY_PUSH(memory, &draft->layers,
                             draft->layers.count == row ? layers : QD_EVERY_LAYER);
    }
    return fits;
}

qd_status qd_draft_add_cell(qd_draft *draft, qd_box box, uint32_t depth, qd_error *error) {
    if (!(box.min.x <= box.max.x && box.min.y <= box.max.y)) {
        return qd_draft_refuse_box(NULL, &box, error);
    }
    if (depth > QD_MOST_DEPTH) {
        return QD_FAIL(error, QD_ERROR_INPUT, "a cell's depth is %u, but may be at most %s", depth,
                       qd_number_grouped(QD_MOST_DEPTH).text);
    }
    /* An outer cell may be endless. */
    const qd_box finite = {{-DBL_MAX, -DBL_MAX}, {DBL_MAX, DBL_MAX}};
    const qd_cell cell = {.box = {qd_box_clamp(finite, box.min), qd_box_clamp(finite, box.max)},
                          .depth = depth};
    if (!QD_ARRAY_PUSH(draft->memory, &draft->cells, cell)) {
        return QD_FAIL_MEMORY(error);
    }
    draft->frame.cells = draft->cells.items;
    draft->frame.cell_count = draft->cells.count;
    return QD_OK;
}

qd_status qd_draft_add_pair(qd_draft *draft, uint32_t a, uint32_t b, qd_error *error) {
    if (!QD_ARRAY_PUSH(draft->memory, &draft->pairs,
                       (qd_pair){qd_min_u32(a, b), qd_max_u32(a, b)})) {
        return QD_FAIL_MEMORY(error);
    }
    draft->frame.pairs = draft->pairs.items;
    draft->frame.pair_count = draft->pairs.count;
    return QD_OK;
}

static const char *const *settle_texts(const qd_draft *draft, qd_draft_text *texts,
                                       uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        texts[i].text = draft->text.items + texts[i].start;
    }
    return count > 0 ? &texts->text : NULL;
}

void qd_draft_settle(qd_draft *draft) {
    qd_box_frame *frame = &draft->frame;
    frame->count = draft->boxes.count;
    frame->boxes = draft->boxes.items;
    frame->ids = settle_texts(draft, draft->ids.items, draft->ids.count);
    frame->numbers = draft->numbers.count > 0 ? draft->numbers.items : NULL;
    frame->kinds = settle_texts(draft, draft->kinds.items, draft->kinds.count);
    frame->layers = draft->layers.count > 0 ? draft->layers.items : NULL;
}

qd_status qd_draft_refuse_repeated(const char *id, qd_error *error) {
    return QD_FAIL(error, QD_ERROR_INPUT,
                   "two boxes have the id \"%.60s\"; ids must differ within a frame", id);
}

qd_status qd_draft_refuse_unknown(const char *id, qd_error *error) {
    return QD_FAIL(error, QD_ERROR_INPUT,
                   "a pair names \"%.60s\", but no box of this frame has that id", id);
}
