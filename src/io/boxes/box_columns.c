#include "io/boxes/box_columns.h"

#include "io/text/csv_number.h"

#include <ctype.h>
#include <string.h>

enum {
    MOST_TITLE_ROWS = 200,
    NAME_SIZE = 24
};

/* Each x is followed by its y. */
typedef enum meaning {
    X,
    Y,
    MIN_X,
    MIN_Y,
    MAX_X,
    MAX_Y,
    WIDTH,
    HEIGHT,
    CENTRE_X,
    CENTRE_Y,
    X0,
    Y0,
    X1,
    Y1,
    X2,
    Y2,
    ID,
    FRAME,
    STATIC,
    KIND,
    MEANING_COUNT
} meaning;

/* The first of each is shown in errors. The rest are as `simplify` leaves them. */
static const char *const spellings[MEANING_COUNT] = {
    [X] = "x posx positionx xpos",
    [Y] = "y posy positiony ypos",
    [MIN_X] = "min_x minx xmin left",
    [MIN_Y] = "min_y miny ymin top",
    [MAX_X] = "max_x maxx xmax right",
    [MAX_Y] = "max_y maxy ymax bottom",
    [WIDTH] = "w width sizex",
    [HEIGHT] = "h height sizey",
    [CENTRE_X] = "cx centrex centerx xcentre xcenter",
    [CENTRE_Y] = "cy centrey centery ycentre ycenter",
    [X0] = "x0",
    [Y0] = "y0",
    [X1] = "x1",
    [Y1] = "y1",
    [X2] = "x2",
    [Y2] = "y2",
    [ID] = "id",
    [FRAME] = "frame",
    [STATIC] = "static isstatic",
    [KIND] = "kind",
};

/* The first that a header completes is used. */
static const struct {
    meaning first, second;
    qd_box_form form;
} layouts[] = {
    {MIN_X, MAX_X, QD_FORM_CORNERS},  {MIN_X, WIDTH, QD_FORM_CORNER_SIZE},
    {X, WIDTH, QD_FORM_CORNER_SIZE},  {X0, X1, QD_FORM_CORNERS},
    {X1, X2, QD_FORM_CORNERS},        {X0, WIDTH, QD_FORM_CORNER_SIZE},
    {X1, WIDTH, QD_FORM_CORNER_SIZE}, {X, MAX_X, QD_FORM_CORNERS},
    {X, X2, QD_FORM_CORNERS},         {CENTRE_X, WIDTH, QD_FORM_CENTRE_SIZE},
};

/* Commas come late, because they may be decimal marks between the others. */
static const char separators[] = "\t;|, ";

typedef struct header {
    int column[MEANING_COUNT];
    bool is_repeated[MEANING_COUNT];
    meaning numbers[QD_BOX_NUMBERS]; /* of the layout that it comes nearest to */
    qd_box_form form;
    int found; /* how many of those it has */
} header;

/* Keeps the letters and digits before any unit in brackets: "Min X (px)" is "minx". */
static size_t simplify(qd_csv_cell cell, char name[NAME_SIZE]) {
    size_t length = 0;
    for (uint32_t i = 0; i < cell.length && length < NAME_SIZE && !strchr("([", cell.text[i]);
         i++) {
        const unsigned char letter = (unsigned char)cell.text[i];
        if (letter > 0x7f || isalnum(letter)) {
            name[length++] = (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
        }
    }
    return length;
}

static bool is_among(const char *words, const char *name, size_t length) {
    for (; *words != '\0'; words += strcspn(words, " "), words += *words == ' ') {
        if (strcspn(words, " ") == length && memcmp(words, name, length) == 0) {
            return true;
        }
    }
    return false;
}

static header read_header(const qd_csv_row *row) {
    header names = {.found = -1};
    memset(names.column, -1, sizeof names.column);
    for (uint32_t i = 0; i < qd_min_u32(row->count, QD_CSV_MAX_CELLS); i++) {
        char name[NAME_SIZE];
        const size_t length = simplify(row->cells[i], name);
        for (int m = 0; m < MEANING_COUNT; m++) {
            if (is_among(spellings[m], name, length)) {
                names.is_repeated[m] = names.column[m] >= 0;
                names.column[m] = (int)i;
            }
        }
    }
    for (size_t i = 0; i < QD_COUNT_OF(layouts); i++) {
        const meaning wanted[] = {layouts[i].first, layouts[i].first + 1, layouts[i].second,
                                  layouts[i].second + 1};
        int found = 0;
        for (int n = 0; n < QD_BOX_NUMBERS; n++) {
            found += names.column[wanted[n]] >= 0;
        }
        if (found > names.found) {
            names.found = found;
            names.form = layouts[i].form;
            memcpy(names.numbers, wanted, sizeof wanted);
        }
    }
    return names;
}

static qd_status refuse_column(const char *problem, meaning which, qd_error *error) {
    return QD_FAIL(error, QD_ERROR_INPUT,
                   "%s \"%.*s\"; a box list has x,y,w,h or min_x,min_y,max_x,max_y, once each",
                   problem, (int)strcspn(spellings[which], " "), spellings[which]);
}

static qd_status adopt(const qd_csv_row *row, qd_box_columns *columns, qd_error *error) {
    const header names = read_header(row);
    const meaning used[] = {
        names.numbers[0], names.numbers[1], names.numbers[2], names.numbers[3], ID, FRAME, STATIC};
    *columns = (qd_box_columns){.form = names.form,
                                .id = names.column[ID],
                                .frame = names.column[FRAME],
                                .is_static = names.column[STATIC],
                                .kind = names.column[KIND],
                                .count = row->count};
    for (size_t i = 0; i < QD_COUNT_OF(used); i++) {
        if (names.is_repeated[used[i]]) {
            return refuse_column("two columns both mean", used[i], error);
        }
    }
    for (int i = 0; i < QD_BOX_NUMBERS; i++) {
        columns->numbers[i] = names.column[used[i]];
        if (columns->numbers[i] < 0) {
            return refuse_column("no column is named", used[i], error);
        }
        columns->names[i] = row->cells[columns->numbers[i]];
    }
    return QD_OK;
}

/* In the given columns, or in all if there are none. */
static uint32_t count_numbers(const qd_csv_row *row, const qd_box_columns *columns) {
    const uint32_t cells =
        columns != NULL ? QD_BOX_NUMBERS : qd_min_u32(row->count, QD_CSV_MAX_CELLS);
    uint32_t count = 0;
    for (uint32_t i = 0; i < cells; i++) {
        count += qd_csv_is_number(qd_csv_cell_at(row, columns ? columns->numbers[i] : (int)i));
    }
    return count;
}

bool qd_box_columns_skip(const qd_box_columns *columns, const qd_csv_row *row) {
    const qd_csv_cell first = qd_csv_cell_at(row, columns->numbers[1]);
    const bool is_header = first.length == columns->names[1].length &&
                           memcmp(first.text, columns->names[1].text, first.length) == 0;
    if (row->count == 0 || (!is_header && row->cells[0].text[0] != '#')) {
        return row->count == 0;
    }
    /* #12 may be an id, but is no number. */
    bool starts_with_number = false;
    for (int i = 0; i < QD_BOX_NUMBERS; i++) {
        starts_with_number |= columns->numbers[i] == 0 && !is_header && !row->cells[0].is_quoted;
    }
    return starts_with_number || count_numbers(row, columns) == 0;
}

bool qd_box_columns_fit_line(const qd_box_columns *columns, qd_csv_cursor line) {
    line.ignores_quotes = true;
    qd_csv_row row;
    return qd_csv_next_row(&line, &row) && count_numbers(&row, columns) == QD_BOX_NUMBERS;
}

static bool read_with(qd_csv_cursor cursor, char separator, qd_csv_row *row) {
    cursor.separator = separator;
    return qd_csv_next_row(&cursor, row);
}

/* Sets the separator under which this row has the most box columns: by name, or if `columns` is
 * given by their holding numbers. Returns how many. */
static int choose_separator(qd_csv_cursor *cursor, const qd_box_columns *columns) {
    int most = 0;
    for (const char *separator = separators; *separator != '\0'; separator++) {
        qd_csv_row row;
        if (read_with(*cursor, *separator, &row)) {
            const int found = columns ? (int)count_numbers(&row, columns) : read_header(&row).found;
            if (found > most) {
                cursor->separator = *separator;
                most = found;
            }
        }
    }
    return most;
}

static bool is_bare_data(qd_csv_cursor cursor) {
    cursor.skips_comments = true;
    for (const char *separator = separators; *separator != '\0'; separator++) {
        qd_csv_row row;
        if (read_with(cursor, *separator, &row) && count_numbers(&row, NULL) >= QD_BOX_NUMBERS &&
            2 * count_numbers(&row, NULL) > row.count) {
            return true;
        }
    }
    return false;
}

/* Titles and a header may still stand above the data. */
static qd_status use_given(const qd_source *source, const char *given, qd_box_columns *columns,
                           qd_csv_cursor *rows, qd_error *error) {
    qd_csv_row row = {0};
    qd_csv_next_row(&(qd_csv_cursor){.next = given, .separator = ','}, &row);
    if (adopt(&row, columns, error) != QD_OK) {
        qd_error_prefix(error, "in --columns, ");
        return QD_ERROR_INPUT;
    }
    rows->skips_comments = true;
    qd_csv_cursor cursor = *rows;
    do {
        if (choose_separator(&cursor, columns) >= QD_BOX_NUMBERS / 2) {
            *rows = cursor;
            return QD_OK;
        }
    } while (qd_csv_next_line(&cursor) && cursor.line <= MOST_TITLE_ROWS);
    if (source->text[strspn(source->text, " \t\r\n")] == '\0') {
        return QD_OK;
    }
    return QD_FAIL_AT(error, source->name, 1, "no row has numbers where --columns %s puts them",
                      given);
}

static bool is_blank_or_comment(const char *line) {
    return strchr("\r\n", line[strspn(line, " \t")]) != NULL || qd_csv_is_comment(line);
}

/* Sets `best` to the line that names the most box columns, and returns how many. One in a comment
 * gives way to a whole one under it. `data_line` is set if bare numbers come first. */
static int find_header(qd_csv_cursor *best, uint32_t *data_line) {
    qd_csv_cursor cursor = *best;
    int most = 0;
    bool is_settled = false;
    do {
        const int found = choose_separator(&cursor, NULL);
        if (found > most || found == QD_BOX_NUMBERS) {
            most = found;
            *best = cursor;
        }
        *data_line = found == 0 && is_bare_data(cursor) ? cursor.line : 0;
        is_settled = most == QD_BOX_NUMBERS && !is_blank_or_comment(cursor.next);
    } while (!is_settled && *data_line == 0 && qd_csv_next_line(&cursor) &&
             cursor.line <= MOST_TITLE_ROWS);
    return most;
}

static bool has_row_of(qd_csv_cursor rows, uint32_t cells) {
    qd_csv_row row;
    while (qd_csv_next_row(&rows, &row)) {
        if (row.count >= cells) {
            return true;
        }
    }
    return false;
}

/* NumPy's savetxt puts "# " before the header, and leaves its separators as they were typed. */
static qd_status adopt_comment(qd_csv_row *row, qd_box_columns *columns, qd_csv_cursor *rows,
                               qd_error *error) {
    QD_TRY(adopt(row, columns, error));
    const bool is_mark_a_cell = rows->separator == ' ';
    while (qd_csv_next_line(rows) && is_blank_or_comment(rows->next)) {
    }
    if (!qd_box_columns_fit_line(columns, *rows)) {
        choose_separator(rows, columns);
    }
    /* The mark may also head a column of row numbers. */
    if (!is_mark_a_cell || has_row_of(*rows, row->count)) {
        return QD_OK;
    }
    row->count--;
    memmove(row->cells, row->cells + 1,
            qd_min_u32(row->count, QD_CSV_MAX_CELLS - 1) * sizeof *row->cells);
    return adopt(row, columns, error);
}

qd_status qd_box_columns_find(const qd_source *source, const char *given, qd_box_columns *columns,
                              qd_csv_cursor *rows, qd_error *error) {
    if (given != NULL) {
        return use_given(source, given, columns, rows, error);
    }
    uint32_t data_line = 0;
    const int most = find_header(rows, &data_line);
    if (most < QD_BOX_NUMBERS / 2) {
        return data_line > 0
                   ? QD_FAIL_AT(error, source->name, data_line,
                                "no header names the columns, and four numbers could be a corner "
                                "and a size or two corners; add a header, or give --columns "
                                "x,y,w,h or --columns min_x,min_y,max_x,max_y")
                   : QD_FAIL_AT(error, source->name, 1,
                                "%s; a box list starts with a header such as x,y,w,h or "
                                "min_x,min_y,max_x,max_y",
                                source->size == 0 ? "the file is empty" : "no header was found");
    }
    qd_csv_row row = {0};
    read_with(*rows, rows->separator, &row);
    rows->skips_comments = true;
    const qd_status status = qd_csv_is_comment(rows->next)
                                 ? adopt_comment(&row, columns, rows, error)
                                 : adopt(&row, columns, error);
    if (status != QD_OK) {
        qd_error_prefix(error, "%s:%u: ", source->name, row.line);
    }
    return status;
}
