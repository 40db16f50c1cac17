/* A frame as a line of JSON. */
#include "io/recordings/draft.h"
#include "io/recordings/recording.h"

#include <jansson.h>

#include <math.h>
#include <string.h>

enum {
    BOX_KIND = 5,
    BOX_LAYERS,
    BOX_MASK,
    CELL_DEPTH = 4
};

/* Some languages have no whole numbers, and write 7 as 7.0. */
static bool get_whole(const json_t *value, json_int_t *whole) {
    const double real = json_real_value(value);
    const bool is_whole = json_is_real(value) && real == floor(real) && fabs(real) <= 0x1p53;
    *whole = is_whole ? (json_int_t)real : json_integer_value(value);
    return is_whole || json_is_integer(value);
}

/* NULL unless it is text or a whole number. */
static const char *get_id(const json_t *value, qd_number_text *spare) {
    json_int_t whole;
    if (!get_whole(value, &whole)) {
        return json_string_length(value) > 0 ? json_string_value(value) : NULL;
    }
    char *digits = spare->text + sizeof spare->text;
    *--digits = '\0';
    uint64_t left = whole < 0 ? -(uint64_t)whole : (uint64_t)whole;
    do {
        *--digits = (char)('0' + left % 10);
        left /= 10;
    } while (left > 0);
    if (whole < 0) {
        *--digits = '-';
    }
    return digits;
}

static bool is_absent(const json_t *value) {
    return value == NULL || json_is_null(value);
}

/* Signed ones too, since -1 is how many languages say all. */
static bool get_bits(const json_t *value, uint32_t *bits) {
    json_int_t whole = UINT32_MAX;
    const bool is_whole = is_absent(value) || get_whole(value, &whole);
    *bits = (uint32_t)whole;
    return is_whole && whole >= INT32_MIN && whole <= UINT32_MAX;
}

static bool get_box(const json_t *row, size_t first, qd_box *box) {
    double *const edges[] = {&box->min.x, &box->min.y, &box->max.x, &box->max.y};
    bool are_numbers = true;
    for (size_t i = 0; i < QD_COUNT_OF(edges); i++) {
        const json_t *edge = json_array_get(row, first + i);
        are_numbers &= json_is_number(edge);
        *edges[i] = json_number_value(edge);
    }
    return are_numbers;
}

static qd_status read_box(qd_draft *draft, const json_t *row, qd_error *error) {
    qd_box box;
    if (!get_box(row, 1, &box) || json_array_size(row) > BOX_MASK + 1) {
        return QD_FAIL(error, QD_ERROR_INPUT,
                       "a box must be [id, min x, min y, max x, max y], and may go on with a kind, "
                       "layers and a mask");
    }
    qd_number_text spares[2];
    const char *id = get_id(json_array_get(row, 0), &spares[0]);
    if (id == NULL) {
        return QD_FAIL(error, QD_ERROR_INPUT, "an id must be some text or a whole number");
    }
    const json_t *given = json_array_get(row, BOX_KIND);
    const char *kind = is_absent(given) || json_is_string(given) ? json_string_value(given)
                                                                 : get_id(given, &spares[1]);
    if (kind == NULL && !is_absent(given)) {
        return QD_FAIL(error, QD_ERROR_INPUT, "a kind must be text, a whole number or null");
    }
    qd_box_layers layers;
    if (!get_bits(json_array_get(row, BOX_LAYERS), &layers.layers) ||
        !get_bits(json_array_get(row, BOX_MASK), &layers.mask)) {
        return QD_FAIL(error, QD_ERROR_INPUT, "layers and a mask must be whole numbers of 32 bits");
    }
    size_t starts[2] = {0};
    if (!qd_draft_add_text(draft, id, strlen(id), &starts[0]) ||
        (kind != NULL && *kind != '\0' &&
         !qd_draft_add_text(draft, kind, strlen(kind), &starts[1]))) {
        return QD_FAIL_MEMORY(error);
    }
    return qd_draft_add_box(draft, starts[0], &box, starts[1], layers, error);
}

static qd_status read_cell(qd_draft *draft, const json_t *row, qd_error *error) {
    qd_box box;
    json_int_t depth = 0;
    const json_t *given = json_array_get(row, CELL_DEPTH);
    if (!get_box(row, 0, &box) || json_array_size(row) > CELL_DEPTH + 1 ||
        (given != NULL && !get_whole(given, &depth)) || depth < 0 || depth > UINT32_MAX) {
        return QD_FAIL(error, QD_ERROR_INPUT,
                       "a cell must be [min x, min y, max x, max y, depth], with depths from 0");
    }
    return qd_draft_add_cell(draft, box, (uint32_t)depth, error);
}

static qd_status read_pair(qd_draft *draft, const json_t *row, qd_error *error) {
    uint32_t rows[2];
    for (size_t i = 0; i < QD_COUNT_OF(rows); i++) {
        qd_number_text spare;
        const char *id = get_id(json_array_get(row, i), &spare);
        if (id == NULL || json_array_size(row) != QD_COUNT_OF(rows)) {
            return QD_FAIL(error, QD_ERROR_INPUT, "a pair must be [id, id]");
        }
        rows[i] = qd_id_table_find(&draft->table, id);
        if (rows[i] == QD_NO_ROW) {
            return qd_draft_refuse_unknown(id, error);
        }
    }
    return qd_draft_add_pair(draft, rows[0], rows[1], error);
}

typedef qd_status row_fn(qd_draft *draft, const json_t *row, qd_error *error);

static qd_status read_list(qd_draft *draft, const json_t *root, const char *key, row_fn *read,
                           qd_error *error) {
    const json_t *list = json_object_get(root, key);
    /* Lua cannot tell an empty list from an empty object. */
    if (!is_absent(list) && !json_is_array(list) &&
        !(json_is_object(list) && json_object_size(list) == 0)) {
        return QD_FAIL(error, QD_ERROR_INPUT, "\"%s\" must be a list", key);
    }
    for (size_t i = 0; i < json_array_size(list); i++) {
        const qd_status status = read(draft, json_array_get(list, i), error);
        if (status != QD_OK) {
            qd_error_prefix(error, "%s[%zu]: ", key, i);
            return status;
        }
    }
    return QD_OK;
}

static qd_status read_head(qd_draft *draft, const json_t *root, qd_error *error) {
    if (json_object_get(root, "boxes") == NULL) {
        return QD_FAIL(error, QD_ERROR_INPUT,
                       "each line of a recording must be an object with \"boxes\"");
    }
    const json_t *ms = json_object_get(root, "ms");
    if (!is_absent(ms) && !(json_is_number(ms) && json_number_value(ms) >= 0)) {
        return QD_FAIL(error, QD_ERROR_INPUT, "\"ms\" must be a number, and not negative");
    }
    draft->frame.has_ms = !is_absent(ms);
    draft->frame.ms = json_number_value(ms);
    draft->frame.has_pairs = !is_absent(json_object_get(root, "pairs"));
    const json_t *frame = json_object_get(root, "frame");
    if (is_absent(frame)) {
        return qd_draft_add_number(draft, draft->number, &draft->label) ? QD_OK
                                                                        : QD_FAIL_MEMORY(error);
    }
    qd_number_text spare;
    const char *label = get_id(frame, &spare);
    if (label == NULL) {
        return QD_FAIL(error, QD_ERROR_INPUT, "\"frame\" must be a whole number or some text");
    }
    json_int_t number;
    draft->has_number = get_whole(frame, &number) && number >= 0;
    draft->number = (uint64_t)number;
    return qd_draft_add_text(draft, label, strlen(label), &draft->label) ? QD_OK
                                                                         : QD_FAIL_MEMORY(error);
}

static qd_status read_frame(qd_draft *draft, const json_t *root, qd_error *error) {
    QD_TRY(read_head(draft, root, error));
    QD_TRY(read_list(draft, root, "boxes", read_box, error));
    qd_draft_settle(draft);
    const qd_box_frame *frame = &draft->frame;
    if (!qd_id_table_reset(draft->memory, &draft->table, frame->ids, frame->count)) {
        return QD_FAIL_MEMORY(error);
    }
    for (uint32_t row = 0; row < frame->count; row++) {
        if (qd_id_table_add(&draft->table, row) != row) {
            return qd_draft_refuse_repeated(frame->ids[row], error);
        }
    }
    QD_TRY(read_list(draft, root, "cells", read_cell, error));
    return read_list(draft, root, "pairs", read_pair, error);
}

qd_status qd_draft_parse_json(qd_draft *draft, const char *line, size_t size, bool *is_cut,
                              qd_error *error) {
    *is_cut = false;
    if (line[0] != '{') {
        return QD_FAIL(error, QD_ERROR_INPUT,
                       "\"%.*s\" is not a frame such as {\"boxes\": [[1, 0, 0, 8, 8]]}; send the "
                       "game's other output to standard error",
                       QD_QUOTED(((qd_chars){line, line + size})));
    }
    json_error_t problem;
    json_t *root = json_loadb(line, size, JSON_REJECT_DUPLICATES, &problem);
    if (root == NULL) {
        const bool ends_early = json_error_code(&problem) == json_error_premature_end_of_input;
        *is_cut = ends_early || line[size - 1] != '}';
        return QD_FAIL(error, QD_ERROR_INPUT, "at column %d, %s%s", problem.column, problem.text,
                       ends_early ? "; a frame must be all on one line" : "");
    }
    const qd_status status = read_frame(draft, root, error);
    json_decref(root);
    return status;
}

static void write_text(FILE *stream, const char *before, const char *text) {
    fputs(before, stream);
    const size_t length = strlen(text);
    if (length > 0 && length < 16 && strspn(text, "0123456789") == length &&
        (text[0] != '0' || length == 1)) {
        fputs(text, stream);
        return;
    }
    json_t *string = json_string_nocheck(text);
    json_dumpf(string, stream, JSON_ENCODE_ANY);
    json_decref(string);
}

static void write_box(FILE *stream, const char *before, qd_box box) {
    fprintf(stream, "%s%s, %s, %s, %s", before, qd_number_exact(box.min.x).text,
            qd_number_exact(box.min.y).text, qd_number_exact(box.max.x).text,
            qd_number_exact(box.max.y).text);
}

void qd_recording_write(FILE *stream, const qd_box_frame *frame) {
    qd_number_text spare;
    write_text(stream, "{\"frame\": ", frame->label);
    if (frame->has_ms) {
        fprintf(stream, ", \"ms\": %s", qd_number_exact(frame->ms).text);
    }
    fputs(", \"boxes\": [", stream);
    for (uint32_t row = 0; row < frame->count; row++) {
        write_text(stream, row > 0 ? ", [" : "[", qd_box_frame_id(frame, row, &spare));
        write_box(stream, ", ", frame->boxes[row]);
        if (frame->kinds != NULL || frame->layers != NULL) {
            write_text(stream, ", ", frame->kinds != NULL ? frame->kinds[row] : "");
        }
        if (frame->layers != NULL) {
            fprintf(stream, ", %u, %u", frame->layers[row].layers, frame->layers[row].mask);
        }
        putc(']', stream);
    }
    fputs(frame->cell_count > 0 ? "], \"cells\": [" : "", stream);
    for (uint32_t i = 0; i < frame->cell_count; i++) {
        write_box(stream, i > 0 ? ", [" : "[", frame->cells[i].box);
        fprintf(stream, ", %u]", frame->cells[i].depth);
    }
    fputs(frame->has_pairs ? "], \"pairs\": [" : "", stream);
    for (uint32_t i = 0; i < frame->pair_count; i++) {
        write_text(stream, i > 0 ? ", [" : "[", qd_box_frame_id(frame, frame->pairs[i].a, &spare));
        write_text(stream, ", ", qd_box_frame_id(frame, frame->pairs[i].b, &spare));
        putc(']', stream);
    }
    fputs("]}\n", stream);
}
