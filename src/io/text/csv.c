#include "io/text/csv.h"

#include "base/number.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static bool ends_line(char letter) {
    return letter == '\n' || letter == '\r' || letter == '\0';
}

/* The bytes of the space at `text`, which may be a no-break space; 0 if there is none. */
static size_t space_at(const char *text, char separator) {
    if (*text == ' ' || (*text == '\t' && separator != '\t')) {
        return 1;
    }
    return text[0] == '\xc2' && text[1] == '\xa0' ? 2 : 0;
}

static const char *past_spaces(const char *text, char separator) {
    while (space_at(text, separator) > 0) {
        text += space_at(text, separator);
    }
    return text;
}

static qd_csv_cell read_bare(qd_csv_cursor *cursor) {
    const char *start = cursor->next;
    const char *end = start;
    while (*end != cursor->separator && !ends_line(*end)) {
        end++;
    }
    cursor->next = end;
    while (end > start && (space_at(end - 1, cursor->separator) == 1 ||
                           (end - start > 1 && space_at(end - 2, cursor->separator) == 2))) {
        end -= end[-1] == '\xa0' ? 2 : 1;
    }
    return (qd_csv_cell){start, (uint32_t)(end - start), false};
}

static qd_csv_cell read_quoted(qd_csv_cursor *cursor, bool *is_bad) {
    const char *start = cursor->next + 1;
    const char *end = start;
    for (; *end != '\0' && (*end != '"' || end[1] == '"'); end += *end == '"' ? 2 : 1) {
        cursor->line += *end == '\n' || (*end == '\r' && end[1] != '\n');
    }
    cursor->next = *end == '"' ? end + 1 : end;
    if (cursor->separator != ' ') {
        cursor->next = past_spaces(cursor->next, cursor->separator);
    }
    *is_bad |= read_bare(cursor).length > 0 || *end == '\0';
    return (qd_csv_cell){start, (uint32_t)(end - start), true};
}

bool qd_csv_is_comment(const char *line) {
    line += strspn(line, " ");
    return line[0] == '#' && line[strspn(line, "#")] == ' ';
}

bool qd_csv_next_line(qd_csv_cursor *cursor) {
    cursor->next += strcspn(cursor->next, "\r\n");
    if (*cursor->next != '\0') {
        cursor->next += cursor->next[0] == '\r' && cursor->next[1] == '\n' ? 2 : 1;
        cursor->line++;
    }
    return *cursor->next != '\0';
}

bool qd_csv_next_row(qd_csv_cursor *cursor, qd_csv_row *row) {
    if (*cursor->next == '\0') {
        return false;
    }
    row->line = cursor->line;
    row->count = 0;
    row->has_bad_quote = false;
    if (cursor->skips_comments && qd_csv_is_comment(cursor->next)) {
        qd_csv_next_line(cursor);
        return true;
    }
    for (uint32_t column = 0;; column++, cursor->next++) {
        cursor->next = past_spaces(cursor->next, cursor->separator);
        const qd_csv_cell cell = *cursor->next == '"' && !cursor->ignores_quotes
                                     ? read_quoted(cursor, &row->has_bad_quote)
                                     : read_bare(cursor);
        if (column < QD_CSV_MAX_CELLS) {
            row->cells[column] = cell;
        }
        row->count = cell.length > 0 ? column + 1 : row->count;
        if (*cursor->next != cursor->separator) {
            break;
        }
    }
    qd_csv_next_line(cursor);
    return true;
}

/* Apostrophes are passed over, so that reading can always take exactly one off again. */
static bool looks_like_formula(const char *text) {
    const char *start = text + strspn(text, "'");
    double number;
    return *start != '\0' && strchr("=+-@\t\r", *start) != NULL &&
           !(qd_number_parse(start, strlen(start), &number) && isfinite(number));
}

uint32_t qd_csv_read_text(qd_csv_cell cell, char *text) {
    uint32_t length = 0;
    for (uint32_t i = 0; i < cell.length; i++) {
        text[length++] = cell.text[i];
        i += cell.is_quoted && cell.text[i] == '"';
    }
    text[length] = '\0';
    if (text[0] == '\'' && looks_like_formula(text)) {
        memmove(text, text + 1, length--);
    }
    return length;
}

static void write_text(FILE *stream, const char *text, bool must_quote) {
    const size_t length = strlen(text);
    const bool is_padded =
        length > 0 && (isspace((unsigned char)text[0]) || isspace((unsigned char)text[length - 1]));
    const bool is_quoted = must_quote || is_padded || strcspn(text, ",;\"\t\r\n") < length;
    if (is_quoted) {
        putc('"', stream);
    }
    if (looks_like_formula(text)) {
        putc('\'', stream);
    }
    if (!is_quoted) {
        fwrite(text, 1, length, stream);
        return;
    }
    for (; *text != '\0'; text++) {
        if (*text == '"') {
            putc('"', stream);
        }
        putc(*text, stream);
    }
    putc('"', stream);
}

void qd_csv_write_text(FILE *stream, const char *text) {
    write_text(stream, text, false);
}

void qd_csv_write_first_text(FILE *stream, const char *text) {
    write_text(stream, text, qd_csv_is_comment(text));
}

void qd_csv_write_numbers(FILE *stream, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        putc(',', stream);
        fputs(qd_number_exact(numbers[i]).text, stream);
    }
}
