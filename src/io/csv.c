#include "io/csv.h"

#include "base/number.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* Apostrophes are passed over, so that reading can always take exactly one off again. */
static bool looks_like_formula(const char *text) {
    const char *start = text + strspn(text, "'");
    double number;
    return *start != '\0' && strchr("=+-@\t\r", *start) != NULL &&
           !(qd_number_parse(start, strlen(start), &number) && isfinite(number));
}

void qd_csv_write_text(FILE *stream, const char *text) {
    const size_t length = strlen(text);
    const bool is_padded =
        length > 0 && (isspace((unsigned char)text[0]) || isspace((unsigned char)text[length - 1]));
    const bool is_quoted = is_padded || strcspn(text, ",;\"\t\r\n") < length;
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

void qd_csv_write_numbers(FILE *stream, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        putc(',', stream);
        fputs(qd_number_exact(numbers[i]).text, stream);
    }
}
