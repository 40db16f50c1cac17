#include "io/text/csv_number.h"

#include "base/number.h"

#include <ctype.h>
#include <string.h>

enum {
    LONGEST_CELL = 400,
    GROUP_DIGITS = 3
};

static const char digit_letters[] = "0123456789";

/* Copies the cell, with a typeset minus made plain, and each kind of space or apostrophe that
 * stands between thousands made an underscore. */
static void make_plain(qd_csv_cell cell, char *text) {
    static const struct {
        const char *typeset;
        char plain;
    } signs[] = {{"\xe2\x88\x92", '-'}, {"\xc2\xa0", '_'}, {"\xe2\x80\xaf", '_'},
                 {"\xe2\x80\x99", '_'}, {"'", '_'},        {" ", '_'}};
    const char *end = cell.text + cell.length;
    while (end > cell.text && end[-1] == ' ') {
        end--;
    }
    for (const char *next = cell.text + strspn(cell.text, " "); next < end; text++) {
        size_t length = 1;
        *text = *next;
        for (size_t i = 0; i < QD_COUNT_OF(signs) && !isdigit((unsigned char)*next); i++) {
            if (strncmp(next, signs[i].typeset, strlen(signs[i].typeset)) == 0) {
                *text = signs[i].plain;
                length = strlen(signs[i].typeset);
            }
        }
        next += length;
    }
    *text = '\0';
}

/* How many groups of three follow the first digits, each after the same sign. */
static size_t count_groups(const char *digits) {
    const size_t lead = strspn(digits, digit_letters);
    const char sign = digits[lead];
    if (lead == 0 || lead > GROUP_DIGITS || digits[0] == '0' || sign == '\0' ||
        strchr(".,_", sign) == NULL) {
        return 0;
    }
    size_t groups = 0;
    for (digits += lead; *digits == sign && strspn(digits + 1, digit_letters) == GROUP_DIGITS;
         digits += GROUP_DIGITS + 1) {
        groups++;
    }
    return *digits != sign && strchr(".,", *digits) != NULL ? groups : 0;
}

static qd_csv_number_kind read_any(char *text, char mark, double *value) {
    char *digits = text + (text[0] == '-' || text[0] == '+');
    char *sign = digits + strspn(digits, digit_letters);
    size_t groups = count_groups(digits);
    qd_csv_number_kind kind = QD_CSV_NO_MARK;
    if (groups == 1 && *sign != '_' && sign[GROUP_DIGITS + 1] == '\0') {
        kind = *sign == '.' ? QD_CSV_POINT_OR_GROUP : QD_CSV_COMMA_OR_GROUP;
        groups = *sign != mark;
    } else if (groups > 0 && *sign != '_') {
        kind = *sign == '.' ? QD_CSV_COMMA : QD_CSV_POINT;
    }
    for (; groups > 0; groups--, sign += GROUP_DIGITS) {
        memmove(sign, sign + 1, strlen(sign));
    }
    if (*sign == '.' || *sign == ',') {
        if (kind == QD_CSV_NO_MARK) {
            kind = *sign == '.' ? QD_CSV_POINT : QD_CSV_COMMA;
        }
        *sign = '.';
    }
    return qd_number_parse(text, strlen(text), value) ? kind : QD_CSV_NOT_A_NUMBER;
}

qd_csv_number_kind qd_csv_read_number(qd_csv_cell cell, char mark, double *value) {
    char text[LONGEST_CELL];
    if (cell.length == 0 || cell.length >= sizeof text) {
        return QD_CSV_NOT_A_NUMBER;
    }
    make_plain(cell, text);
    return read_any(text, mark, value);
}

bool qd_csv_is_number(qd_csv_cell cell) {
    double value;
    return qd_csv_read_number(cell, '.', &value) != QD_CSV_NOT_A_NUMBER;
}

char qd_csv_decimal_mark(qd_csv_cursor rows, const int *columns, int column_count) {
    /* Without any comma inside a cell, only semicolons hint that points might group. */
    if (rows.separator != ';' && strchr(rows.next, rows.separator == ',' ? '"' : ',') == NULL) {
        return '.';
    }
    bool seen[QD_CSV_COMMA_OR_GROUP + 1] = {false};
    qd_csv_row row;
    while (qd_csv_next_row(&rows, &row)) {
        for (int i = 0; i < column_count; i++) {
            double value;
            seen[qd_csv_read_number(qd_csv_cell_at(&row, columns[i]), '.', &value)] = true;
        }
    }
    bool is_point = seen[QD_CSV_POINT];
    bool is_comma = seen[QD_CSV_COMMA];
    if (!is_point && !is_comma) {
        /* Three decimals on every number is a fixed format. Otherwise the separator has to tell. */
        const bool is_fixed = !seen[QD_CSV_NO_MARK];
        is_point = !seen[QD_CSV_COMMA_OR_GROUP] && (is_fixed || rows.separator != ';');
        is_comma = !seen[QD_CSV_POINT_OR_GROUP] && (is_fixed || rows.separator == ';');
    }
    if (is_point == is_comma) {
        return '\0';
    }
    return is_point ? '.' : ',';
}
