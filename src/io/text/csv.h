/* Cells of comma-separated text. */
#ifndef QD_IO_TEXT_CSV_H
#define QD_IO_TEXT_CSV_H

#include "io/text/source.h"

#include <stdio.h>

enum {
    QD_CSV_MAX_CELLS = 512
};

/* Points into the source, without the quotes and spaces around it. */
typedef struct qd_csv_cell {
    const char *text;
    uint32_t length;
    bool is_quoted; /* a quote inside it is doubled */
} qd_csv_cell;

/* A place in a source. Copy it to look ahead. */
typedef struct qd_csv_cursor {
    const char *next;    /* the text ends at a zero */
    uint32_t line;       /* of `next` */
    char separator;      /* a space stands for any run of spaces */
    bool ignores_quotes; /* a quote mark is an ordinary character */
    bool skips_comments; /* a comment's line gives a blank row */
} qd_csv_cursor;

typedef struct qd_csv_row {
    uint32_t line;
    uint32_t count;     /* up to the last cell that holds anything; may pass QD_CSV_MAX_CELLS */
    bool has_bad_quote; /* one is not closed, or text follows it */
    qd_csv_cell cells[QD_CSV_MAX_CELLS];
} qd_csv_row;

/* Whether the line starts with a # and a space. Without the space it may be an id, such as #12. */
bool qd_csv_is_comment(const char *line);

/* Moves to the next line, whatever quotes this one has. False if there is none. */
bool qd_csv_next_line(qd_csv_cursor *cursor);

/* Reads the next row, which may be blank. False at the end. */
bool qd_csv_next_row(qd_csv_cursor *cursor, qd_csv_row *row);

/* Empty if the row is too short or `column` is negative. */
static inline qd_csv_cell qd_csv_cell_at(const qd_csv_row *row, int column) {
    return column >= 0 && (uint32_t)column < row->count ? row->cells[column]
                                                        : (qd_csv_cell){.text = ""};
}

/* Undoes what qd_csv_write_text does. `text` needs room for the cell and a zero. Returns the
 * length. */
uint32_t qd_csv_read_text(qd_csv_cell cell, char *text);

/* Quotes the text if it needs that. What a spreadsheet would run as a formula gets an apostrophe
 * before it, so that it stays text; numbers such as -1 are left alone. */
void qd_csv_write_text(FILE *stream, const char *text);
/* Likewise for the start of a row that must not read back as a comment. */
void qd_csv_write_first_text(FILE *stream, const char *text);

/* Writes a comma before each number, all exact to the last bit. */
void qd_csv_write_numbers(FILE *stream, const double *numbers, size_t count);

#endif
