/* A frame as a line of JSON. The three long lists are taken out of the line row by row, since
 * jansson's tree of 5,000 boxes takes longer to build than a frame lasts. It reads all the rest,
 * and any value in a row but a number or plain text, and it says what is wrong with a line. */
#include "io/recordings/draft.h"
#include "io/text/chars.h"
#include "io/text/json_scan.h"

#include <jansson.h>

#include <stdio.h>
#include <string.h>

enum {
    BOX_KIND = 5,
    BOX_LAYERS,
    BOX_MASK,
    MOST_VALUES,
    CELL_DEPTH = 4
};

typedef enum value_type {
    ABSENT, /* or null */
    NUMBER,
    TEXT,
    OTHER
} value_type;

typedef struct value {
    value_type type;
    double number;
    qd_chars chars; /* a number as it is written; a text, followed by a zero */
    json_t *owner;  /* of the text; may be NULL */
} value;

typedef struct row {
    value values[MOST_VALUES];
    uint32_t count;
} row;

static inline char *past_spaces(char *at) {
    while (qd_is_blank(*at)) {
        at++;
    }
    return at;
}

/* Each returns the end of what it read, or NULL. */
static char *scan_value(char *at, value *found) {
    char *end = at;
    if (*at == '"') {
        for (end++; *end >= ' ' && *end <= '~' && *end != '"' && *end != '\\'; end++) {
        }
        if (*end == '"') {
            *end = '\0';
            *found = (value){.type = TEXT, .chars = {at + 1, end}};
            return end + 1;
        }
    } else {
        /* NaN and Infinity too, as Python writes them, so that their box is refused by name. */
        end += strcspn(at, ", ]\t\r");
        *found = (value){.type = NUMBER, .chars = {at, end}};
        if (qd_number_parse(at, (size_t)(end - at), &found->number)) {
            return end;
        }
    }
    const size_t size = (size_t)(qd_json_past_value(at) - at);
    json_t *other = json_loadb(at, size, JSON_DECODE_ANY, NULL);
    const char *text = json_string_value(other);
    *found = (value){.type = text != NULL          ? TEXT
                             : json_is_null(other) ? ABSENT
                                                   : OTHER,
                     .chars = {text, text != NULL ? text + strlen(text) : NULL},
                     .owner = other};
    return other != NULL ? at + size : NULL;
}

static char *scan_row(char *at, row *found) {
    found->count = 0;
    for (char sign = '['; at != NULL && *at == sign && found->count < MOST_VALUES; sign = ',') {
        at = scan_value(past_spaces(at + 1), &found->values[found->count++]);
        at = at != NULL ? past_spaces(at) : NULL;
    }
    return at != NULL && *at == ']' && found->count > 0 ? at + 1 : NULL;
}

static const value *value_at(const row *values, uint32_t index) {
    static const value absent = {.type = ABSENT};
    return index < values->count ? &values->values[index] : &absent;
}

static bool is_whole(const value *given, double least, double most) {
    return given->type == NUMBER && given->number >= least && given->number <= most &&
           given->number == (double)(int64_t)given->number;
}

/* NULL unless it is text or a whole number. Some languages have none, and write 7 as 7.0. */
static const char *text_of(const value *given, qd_number_text *spare) {
    if (given->type != NUMBER) {
        return given->type == TEXT ? given->chars.begin : NULL;
    }
    const size_t length = qd_chars_length(given->chars);
    bool is_digits = length > 0 && length < sizeof spare->text;
    for (size_t i = 0; is_digits && i < length; i++) {
        spare->text[i] = given->chars.begin[i];
        spare->text[i + 1] = '\0';
        is_digits = spare->text[i] >= '0' && spare->text[i] <= '9';
    }
    if (!is_digits && !is_whole(given, -0x1p53, 0x1p53)) {
        return NULL;
    }
    if (!is_digits) {
        snprintf(spare->text, sizeof spare->text, "%.0f", given->number + 0.0);
    }
    return spare->text;
}

/* Signed ones too, since -1 is how many languages say all. */
static bool get_bits(const value *given, uint32_t *bits) {
    const bool is_given = is_whole(given, INT32_MIN, UINT32_MAX);
    *bits = is_given ? (uint32_t)(int64_t)given->number : UINT32_MAX;
    return is_given || given->type == ABSENT;
}

static bool get_box(const row *values, uint32_t first, qd_box *box) {
    double *const edges[] = {&box->min.x, &box->min.y, &box->max.x, &box->max.y};
    bool are_numbers = true;
    for (uint32_t i = 0; i < QD_COUNT_OF(edges); i++) {
        const value *edge = value_at(values, first + i);
        are_numbers &= edge->type == NUMBER;
        *edges[i] = edge->number;
    }
    return are_numbers;
}

/* Each of these is given an empty row for what is no row at all. */
typedef qd_status row_fn(qd_draft *draft, const row *values, qd_error *error);

static qd_status read_box(qd_draft *draft, const row *values, qd_error *error) {
    qd_box box;
    if (!get_box(values, 1, &box)) {
        return QD_FAIL(error, QD_ERROR_INPUT,
                       "a box must be [id, min x, min y, max x, max y], and may go on with a kind, "
                       "layers and a mask");
    }
    qd_number_text spares[2];
    const char *id = text_of(value_at(values, 0), &spares[0]);
    if (id == NULL || *id == '\0') {
        return QD_FAIL(error, QD_ERROR_INPUT, "an id must be some text or a whole number");
    }
    const value *given = value_at(values, BOX_KIND);
    const char *kind = given->type == ABSENT ? "" : text_of(given, &spares[1]);
    if (kind == NULL) {
        return QD_FAIL(error, QD_ERROR_INPUT, "a kind must be text, a whole number or null");
    }
    qd_filter layers;
    if (!get_bits(value_at(values, BOX_LAYERS), &layers.layers) ||
        !get_bits(value_at(values, BOX_MASK), &layers.mask)) {
        return QD_FAIL(error, QD_ERROR_INPUT, "layers and a mask must be whole numbers of 32 bits");
    }
    size_t starts[2] = {0};
    if (!qd_box_is_valid(box)) {
        return qd_draft_refuse_box(id, &box, error);
    }
    if (!qd_draft_add_text(draft, id, strlen(id), &starts[0]) ||
        !QD_ARRAY_PUSH(draft->memory, &draft->ids, (qd_draft_text){starts[0]}) ||
        (*kind != '\0' && !qd_draft_add_text(draft, kind, strlen(kind), &starts[1]))) {
        return QD_FAIL_MEMORY(error);
    }
    return qd_draft_add_box(draft, box, starts[1], layers) ? QD_OK : QD_FAIL_MEMORY(error);
}

static qd_status read_cell(qd_draft *draft, const row *values, qd_error *error) {
    qd_box box;
    const value *depth = value_at(values, CELL_DEPTH);
    if (!get_box(values, 0, &box) || values->count > CELL_DEPTH + 1 ||
        (depth->type != ABSENT && !is_whole(depth, 0, UINT32_MAX))) {
        return QD_FAIL(error, QD_ERROR_INPUT,
                       "a cell must be [min x, min y, max x, max y, depth], with depths from 0");
    }
    return qd_draft_add_cell(draft, box, (uint32_t)depth->number, error);
}

static qd_status read_pair(qd_draft *draft, const row *values, qd_error *error) {
    uint32_t rows[2];
    for (uint32_t i = 0; i < QD_COUNT_OF(rows); i++) {
        qd_number_text spare;
        const char *id = text_of(value_at(values, i), &spare);
        if (id == NULL || values->count != QD_COUNT_OF(rows)) {
            return QD_FAIL(error, QD_ERROR_INPUT, "a pair must be [id, id]");
        }
        rows[i] = qd_id_table_find(&draft->table, id);
        if (rows[i] == QD_NO_ROW) {
            return qd_draft_refuse_unknown(id, error);
        }
    }
    return qd_draft_add_pair(draft, rows[0], rows[1], error);
}

/* Leaves the list empty in `rest`. */
static qd_status take_list(qd_draft *draft, const char *key, row_fn *read, qd_error *error) {
    char *rest = draft->rest.items;
    const char *list = qd_json_find_member(rest, key);
    if (list == NULL || *list != '[') {
        return QD_OK;
    }
    char *inside = rest + (list - rest) + 1;
    char *at = past_spaces(inside);
    bool has_more = *at != ']';
    for (uint32_t index = 0; has_more; index++) {
        row values;
        at = scan_row(at, &values);
        const qd_status status = read(draft, at != NULL ? &values : &(row){0}, error);
        for (uint32_t i = 0; i < values.count; i++) {
            json_decref(values.values[i].owner);
        }
        if (status != QD_OK || at == NULL) {
            qd_error_prefix(error, "%s[%u]: ", key, index);
            return status;
        }
        at = past_spaces(at);
        has_more = *at == ',';
        at = past_spaces(at + has_more);
    }
    if (*at != ']') {
        return QD_FAIL(error, QD_ERROR_INPUT, "\"%s\" must be a list", key);
    }
    memmove(inside, at, strlen(at) + 1);
    return QD_OK;
}

static qd_status take_lists(qd_draft *draft, qd_error *error) {
    QD_TRY(take_list(draft, "boxes", read_box, error));
    qd_draft_settle(draft);
    const qd_box_frame *frame = &draft->frame;
    if (!qd_id_table_reset(draft->memory, &draft->table, frame)) {
        return QD_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < frame->count; i++) {
        if (qd_id_table_add(&draft->table, i) != i) {
            return qd_draft_refuse_repeated(frame->ids[i], error);
        }
    }
    QD_TRY(take_list(draft, "cells", read_cell, error));
    return take_list(draft, "pairs", read_pair, error);
}

static bool is_absent(const json_t *member) {
    return member == NULL || json_is_null(member);
}

static qd_status read_rest(qd_draft *draft, const json_t *root, qd_error *error) {
    if (json_object_get(root, "boxes") == NULL) {
        return QD_FAIL(error, QD_ERROR_INPUT,
                       "each line of a recording must be an object with \"boxes\"");
    }
    static const char *const keys[] = {"boxes", "cells", "pairs"};
    for (size_t i = 0; i < QD_COUNT_OF(keys); i++) {
        /* Lua cannot tell an empty list from an empty object. */
        const json_t *list = json_object_get(root, keys[i]);
        if (!is_absent(list) && (!(json_is_array(list) || json_is_object(list)) ||
                                 json_array_size(list) + json_object_size(list) > 0)) {
            return QD_FAIL(error, QD_ERROR_INPUT, "\"%s\" must be a list", keys[i]);
        }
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
        return qd_draft_set_label(draft, NULL, error);
    }
    const value given = {.type = json_is_number(frame) ? NUMBER : OTHER,
                         .number = json_number_value(frame)};
    draft->has_number = is_whole(&given, 0, 0x1p53);
    draft->number = draft->has_number ? (uint64_t)given.number : 0;
    qd_number_text spare;
    const char *label = json_is_string(frame) ? json_string_value(frame) : text_of(&given, &spare);
    if (label == NULL) {
        return QD_FAIL(error, QD_ERROR_INPUT, "\"frame\" must be a whole number or text");
    }
    return qd_draft_set_label(draft, label, error);
}

#define PARSE_FLAGS (JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL)

static qd_status read_line(qd_draft *draft, const char *line, size_t size, qd_error *error) {
    if (!QD_ARRAY_RESIZE(draft->memory, &draft->rest, size + 1)) {
        return QD_FAIL_MEMORY(error);
    }
    memcpy(draft->rest.items, line, size);
    draft->rest.items[size] = '\0';
    QD_TRY(take_lists(draft, error));
    json_error_t problem;
    json_t *root = json_loads(draft->rest.items, PARSE_FLAGS, &problem);
    if (root == NULL) {
        return QD_FAIL(error, QD_ERROR_INPUT, "%s", problem.text);
    }
    const qd_status status = read_rest(draft, root, error);
    json_decref(root);
    return status;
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
    const qd_status status = read_line(draft, line, size, error);
    if (status != QD_ERROR_INPUT) {
        return status;
    }
    /* If it is not even JSON, that is the thing to say. */
    json_error_t problem;
    json_t *root = json_loadb(line, size, PARSE_FLAGS, &problem);
    const bool is_json = root != NULL;
    json_decref(root);
    if (is_json || strstr(problem.text, "'NaN'") != NULL ||
        strstr(problem.text, "'Infinity'") != NULL) {
        return status;
    }
    const bool ends_early = json_error_code(&problem) == json_error_premature_end_of_input;
    *is_cut = ends_early || line[size - 1] != '}';
    return QD_FAIL(error, QD_ERROR_INPUT, "at column %d, %s%s", problem.column, problem.text,
                   ends_early ? "; a frame must be all on one line" : "");
}
