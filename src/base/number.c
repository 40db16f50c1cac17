#include "base/number.h"

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_NUMBER = 400 /* the largest double, written out in full, fits */
};

/* The C library takes most of the time that a large file costs, so numbers of everyday size go
 * through exact 128-bit arithmetic instead. The results are the same. */
#ifdef __SIZEOF_INT128__
__extension__ typedef unsigned __int128 wide;

enum {
    MOST_DIGITS = 19, /* that fit in 64 bits */
    MANTISSA_BITS = 53,
    FEWEST_WRITTEN = 15,
    MOST_WRITTEN = 17
};

static uint64_t ten_to(int power) {
    static const uint64_t small[] = {1,      10,      100,      1000,      10000,
                                     100000, 1000000, 10000000, 100000000, 1000000000};
    return small[power % 10] * (power >= 10 ? 10000000000U : 1);
}

static bool parse_plain(const char *text, size_t length, double *value) {
    const bool is_negative = length > 0 && text[0] == '-';
    uint64_t digits = 0;
    int count = 0;
    int point = -1;
    for (size_t i = is_negative; i < length; i++) {
        if (text[i] >= '0' && text[i] <= '9' && count < MOST_DIGITS) {
            digits = digits * 10 + (uint64_t)(text[i] - '0');
            count++;
        } else if (text[i] == '.' && point < 0) {
            point = count;
        } else {
            return false;
        }
    }
    const uint64_t divisor = ten_to(point < 0 ? 0 : count - point);
    if (digits >> MANTISSA_BITS == 0) {
        *value = (double)digits / (double)divisor; /* both are exact, so it rounds once */
    } else {
        /* The quotient has bits to spare, so its last can stand for the remainder. */
        const int shift = 64 + __builtin_clzll(digits);
        const wide scaled = (wide)digits << shift;
        const wide quotient = scaled / divisor;
        *value = ldexp((double)(quotient | (quotient * divisor != scaled)), -shift);
    }
    *value = is_negative ? -*value : *value;
    return count > 0;
}

static void write_decimal(bool is_negative, uint64_t digits, int places, char *text) {
    for (; places > 0 && digits % 10 == 0; places--) {
        digits /= 10;
    }
    char reversed[sizeof(qd_number_text)];
    int length = 0;
    for (int place = 0; place <= places || digits > 0; place++, digits /= 10) {
        if (place == places && places > 0) {
            reversed[length++] = '.';
        }
        reversed[length++] = (char)('0' + digits % 10);
    }
    if (is_negative) {
        *text++ = '-';
    }
    while (length > 0) {
        *text++ = reversed[--length];
    }
    *text = '\0';
}

static bool write_plain(double value, char *text) {
    const double size = fabs(value);
    if (size == 0) {
        write_decimal(signbit(value) != 0, 0, 0, text);
        return true;
    }
    if (!(size >= 0.01 && size < 1e14)) {
        return false;
    }
    int whole_digits = size >= 0.1 ? 0 : -1;
    while (whole_digits >= 0 && size >= (double)ten_to(whole_digits)) {
        whole_digits++;
    }
    int exponent;
    const uint64_t mantissa = (uint64_t)(frexp(size, &exponent) * 0x1p53);
    const int shift = MANTISSA_BITS - exponent; /* size is mantissa / 2^shift */
    for (int places = FEWEST_WRITTEN - whole_digits;; places++) {
        const wide scaled = (wide)mantissa * ten_to(places);
        const wide half = (wide)1 << (shift - 1);
        const wide digits = (scaled + half - 1 + ((scaled >> shift) & 1)) >> shift;
        const wide back = digits << shift;
        const wide miss = back > scaled ? back - scaled : scaled - back;
        /* Below a power of two, doubles lie twice as close. */
        const bool is_close = back < scaled && (mantissa & (mantissa - 1)) == 0;
        if (miss * (is_close ? 4 : 2) < ten_to(places) || places + whole_digits == MOST_WRITTEN) {
            write_decimal(value < 0, (uint64_t)digits, places, text);
            return true;
        }
    }
}
#else
#define parse_plain(text, length, value) false
#define write_plain(value, text) false
#endif

bool qd_number_parse(const char *text, size_t length, double *value) {
    if (parse_plain(text, length, value)) {
        return true;
    }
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
    if (write_plain(value, number.text)) {
        return number;
    }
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
