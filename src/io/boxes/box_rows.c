#include "io/boxes/box_rows.h"

#include "base/text.h"
#include "geom/box.h"
#include "io/text/csv_number.h"

#include <string.h>
#include <strings.h>

enum {
    SHOWN_LENGTH = 40,
    MOST_WARNINGS = 3
};

/* For "%.*s". */
#define SHOWN(cell) (int)qd_min_u32((cell).length, SHOWN_LENGTH), (cell).text

typedef struct reader {
    qd_memory *memory;
    qd_box_rows *rows;
    char separator, decimal_mark;
    const char *given; /* the value of --columns, or NULL */
    qd_error *error;
} reader;

static qd_status read_number(const reader *in, const qd_csv_row *row, int which, double *value) {
    const qd_csv_cell name = in->rows->columns.names[which];
    const qd_csv_cell cell = qd_csv_cell_at(row, in->rows->columns.numbers[which]);
    const bool is_plain = in->decimal_mark == '.' && qd_number_parse(cell.text, cell.length, value);
    const qd_csv_number_kind kind =
        is_plain ? QD_CSV_POINT : qd_csv_read_number(cell, in->decimal_mark, value);
    if (cell.length == 0) {
        return QD_FAIL(in->error, QD_ERROR_INPUT, "%.*s is missing; every box needs its 4 numbers",
                       SHOWN(name));
    }
    if (kind == QD_CSV_NOT_A_NUMBER || !isfinite(*value)) {
        return QD_FAIL(in->error, QD_ERROR_INPUT, "%.*s is \"%.*s\", but must be a finite number",
                       SHOWN(name), SHOWN(cell));
    }
    if (kind >= QD_CSV_POINT_OR_GROUP && in->decimal_mark == '\0') {
        return QD_FAIL(in->error, QD_ERROR_INPUT,
                       "%.*s is \"%.*s\", which could have decimals or be in the thousands; save "
                       "the file with one decimal mark and no thousands separators",
                       SHOWN(name), SHOWN(cell));
    }
    return QD_OK;
}

static qd_status read_box(const reader *in, const qd_csv_row *row, qd_box *box) {
    const qd_box_columns *columns = &in->rows->columns;
    double numbers[QD_BOX_NUMBERS];
    for (int i = 0; i < QD_BOX_NUMBERS; i++) {
        QD_TRY(read_number(in, row, i, &numbers[i]));
    }
    const bool has_corners = columns->form == QD_FORM_CORNERS;
    for (int i = 2; i < QD_BOX_NUMBERS; i++) {
        const qd_csv_cell floor =
            has_corners ? columns->names[i - 2] : (qd_csv_cell){"0", 1, false};
        if (numbers[i] < (has_corners ? numbers[i - 2] : 0)) {
            return QD_FAIL(in->error, QD_ERROR_INPUT,
                           "%.*s is %s, which makes the size negative; it must be at least %.*s",
                           SHOWN(columns->names[i]), qd_number_exact(numbers[i]).text,
                           SHOWN(floor));
        }
    }
    const qd_vec2 first = {numbers[0], numbers[1]};
    const qd_vec2 second = {numbers[2], numbers[3]};
    *box = columns->form == QD_FORM_CENTRE_SIZE
               ? qd_box_around(first, qd_scale(second, 0.5))
               : (qd_box){first, has_corners ? second : qd_add(first, second)};
    return qd_box_is_valid(*box) ? QD_OK
                                 : QD_FAIL(in->error, QD_ERROR_INPUT,
                                           "the box ends past the largest number, about 1.8e308");
}

static qd_status read_static(const reader *in, qd_csv_cell cell) {
    static const char *const pairs[][2] = {
        {"0", "1"}, {"false", "true"},  {"no", "yes"},    {"n", "y"},           {"f", "t"},
        {"", "x"},  {"falsch", "wahr"}, {"faux", "vrai"}, {"dynamic", "static"}};
    double number = -1;
    for (size_t i = 0; i < 2 * QD_COUNT_OF(pairs) && number < 0; i++) {
        const char *word = pairs[i / 2][i % 2];
        if (strlen(word) == cell.length && strncasecmp(word, cell.text, cell.length) == 0) {
            number = (double)(i % 2);
        }
    }
    if (number < 0 && (qd_csv_read_number(cell, '.', &number) == QD_CSV_NOT_A_NUMBER ||
                       (number != 0 && number != 1))) {
        return QD_FAIL(in->error, QD_ERROR_INPUT,
                       "static is \"%.*s\", but must be 1 or 0, true or false, or yes or no",
                       SHOWN(cell));
    }
    return QD_ARRAY_PUSH(in->memory, &in->rows->is_static, number == 1) ? QD_OK
                                                                        : QD_FAIL_MEMORY(in->error);
}

/* A text that repeats the one above it is stored once. `what` is NULL if any text will do. */
static qd_status read_name(const reader *in, const qd_csv_row *row, int column, const char *what,
                           qd_u32_array *starts) {
    qd_box_rows *rows = in->rows;
    const qd_csv_cell cell = qd_csv_cell_at(row, column);
    if (what != NULL && cell.length == 0) {
        return QD_FAIL(in->error, QD_ERROR_INPUT,
                       "the %s is empty; give every row one, or remove the column", what);
    }
    if (!QD_ARRAY_RESERVE(in->memory, &rows->names, (size_t)rows->names.count + cell.length + 1)) {
        return QD_FAIL_MEMORY(in->error);
    }
    uint32_t start = rows->names.count;
    const uint32_t length = qd_csv_read_text(cell, rows->names.items + start);
    if (what != NULL && rows->non_utf8_line == 0 &&
        qd_text_utf8_span(rows->names.items + start) < length) {
        rows->non_utf8_line = row->line;
    }
    if (starts->count > 0 && strcmp(rows->names.items + starts->items[starts->count - 1],
                                    rows->names.items + start) == 0) {
        start = starts->items[starts->count - 1];
    } else {
        rows->names.count += length + 1;
    }
    return QD_ARRAY_PUSH(in->memory, starts, start) ? QD_OK : QD_FAIL_MEMORY(in->error);
}

static qd_status refuse_extra_cells(const reader *in, const qd_csv_row *row) {
    const uint32_t named = in->rows->columns.count;
    char advice[QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(advice, sizeof advice);
    if (in->given != NULL) {
        qd_text_add(&text, "; add a - for each column to skip, as in --columns %s", in->given);
        for (uint32_t i = named; i < qd_min_u32(row->count, QD_CSV_MAX_CELLS); i++) {
            qd_text_add(&text, ",-");
        }
    } else if (in->separator == ',') {
        qd_text_add(&text, "; a decimal comma needs quotes, or semicolons between the cells");
    }
    return QD_FAIL(in->error, QD_ERROR_INPUT, "the row has %u cells, but %u columns are named%s",
                   row->count, named, advice);
}

static qd_status read_row(const reader *in, const qd_csv_row *row) {
    qd_box_rows *rows = in->rows;
    const qd_box_columns *columns = &rows->columns;
    if (row->count > columns->count) {
        return refuse_extra_cells(in, row);
    }
    qd_box box;
    QD_TRY(read_box(in, row, &box));
    if (columns->is_static >= 0) {
        QD_TRY(read_static(in, qd_csv_cell_at(row, columns->is_static)));
    }
    if (columns->frame >= 0) {
        QD_TRY(read_name(in, row, columns->frame, "frame", &rows->frames));
    }
    if (columns->id >= 0) {
        QD_TRY(read_name(in, row, columns->id, "id", &rows->ids));
    }
    if (columns->kind >= 0) {
        QD_TRY(read_name(in, row, columns->kind, NULL, &rows->kinds));
    }
    return QD_ARRAY_PUSH(in->memory, &rows->boxes, box) &&
                   (columns->id < 0 || QD_ARRAY_PUSH(in->memory, &rows->lines, row->line))
               ? QD_OK
               : QD_FAIL_MEMORY(in->error);
}

/* A cell may well hold several lines, but not ones that are boxes in their own right. Returns the
 * last line of the row from `start` to `end` if it does, and otherwise 0. */
static uint32_t last_line_of_lost_rows(const qd_box_columns *columns, qd_csv_cursor start,
                                       const char *end, bool is_box) {
    uint32_t boxes = 0;
    uint32_t last = 0;
    for (; start.next < end; qd_csv_next_line(&start)) {
        boxes += qd_box_columns_fit_line(columns, start);
        last = start.line;
    }
    return boxes > is_box ? last : 0;
}

static qd_status read_rows(const reader *in, qd_csv_cursor cursor, const char *name,
                           qd_warnings warnings) {
    const qd_box_columns *columns = &in->rows->columns;
    uint32_t strays = 0;
    qd_csv_row row;
    for (qd_csv_cursor start = cursor; qd_csv_next_row(&cursor, &row); start = cursor) {
        const bool is_box = !qd_box_columns_skip(columns, &row);
        const bool has_lines = cursor.line > row.line + (*cursor.next != '\0');
        const uint32_t last =
            has_lines ? last_line_of_lost_rows(columns, start, cursor.next, is_box) : 0;
        if (row.has_bad_quote && (is_box || last > row.line)) {
            return QD_FAIL_AT(in->error, name, row.line,
                              "a quoted cell does not end at a closing quote; write a quote inside "
                              "one twice, or give --quotes none if quotes are ordinary characters");
        }
        if (last > row.line && ++strays <= MOST_WARNINGS) {
            qd_warn_at(warnings, name, row.line,
                       "quotes take lines %u to %u into one cell, though they look like boxes; if "
                       "the quotes are ordinary characters, give --quotes none",
                       row.line, last);
        }
        QD_TRY(qd_error_at(in->error, name, row.line, is_box ? read_row(in, &row) : QD_OK));
    }
    if (strays > MOST_WARNINGS) {
        qd_warn_at(warnings, name, 0, "quotes take boxes into a cell in %u places in all", strays);
    }
    return QD_OK;
}

qd_status qd_box_rows_read(qd_memory *memory, const qd_source *source, qd_box_options options,
                           qd_box_rows *rows, qd_error *error) {
    if (source->size > QD_BOX_LIST_MAX_LINES &&
        qd_source_line(source, source->size - 1) > QD_BOX_LIST_MAX_LINES) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "%s: a box list may have at most %s lines",
                       source->name, qd_number_grouped(QD_BOX_LIST_MAX_LINES).text);
    }
    qd_csv_cursor cursor = {.next = source->text,
                            .line = 1,
                            .separator = ',',
                            .ignores_quotes = options.ignores_quotes};
    QD_TRY(qd_box_columns_find(source, options.columns, &rows->columns, &cursor, error));
    const char mark = qd_csv_decimal_mark(cursor, rows->columns.numbers, QD_BOX_NUMBERS);
    const reader in = {memory, rows, cursor.separator, mark, options.columns, error};
    return read_rows(&in, cursor, source->name, options.warnings);
}

void qd_box_rows_free(qd_memory *memory, qd_box_rows *rows) {
    QD_ARRAY_FREE(memory, &rows->boxes);
    QD_ARRAY_FREE(memory, &rows->is_static);
    QD_ARRAY_FREE(memory, &rows->ids);
    QD_ARRAY_FREE(memory, &rows->frames);
    QD_ARRAY_FREE(memory, &rows->kinds);
    QD_ARRAY_FREE(memory, &rows->lines);
    QD_ARRAY_FREE(memory, &rows->names);
}
