#include "base/number.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_NUMBER = 400 /* the largest double, written out in full, fits */
};

bool qd_number_parse(const char *text, size_t length, double *value) {
    char local[LONGEST_NUMBER];
    if (length == 0 || length >= sizeof local) {
        return false;
    }
    memcpy(local, text, length);
    local[length] = '\0';
    /* strtod would also take hexadecimal, leading spaces and the locale's comma. */
    if (strspn(local, "0123456789+-.eEnNaAiIfFtTyY") != length) {
        return false;
    }
    char *end;
    *value = strtod(local, &end);
    char *point = strchr(local, '.');
    if (end != local + length && point != NULL) {
        *point = localeconv()->decimal_point[0];
        *value = strtod(local, &end);
    }
    return end == local + length;
}

qd_number_text qd_number_exact(double value) {
    qd_number_text number;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (digits == 17 || strtod(number.text, NULL) == value) {
            break;
        }
    }
    char *comma = strchr(number.text, ',');
    if (comma != NULL) {
        *comma = '.';
    }
    return number;
}

qd_number_text qd_number_grouped(uint64_t value) {
    char digits[24];
    const int count = snprintf(digits, sizeof digits, "%" PRIu64, value);
    qd_number_text number = {0};
    char *next = number.text;
    for (int i = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0) {
            *next++ = ',';
        }
        *next++ = digits[i];
    }
    return number;
}
