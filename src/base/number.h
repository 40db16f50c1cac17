/* Numbers as text, with a decimal point whatever the program's locale. */
#ifndef QD_BASE_NUMBER_H
#define QD_BASE_NUMBER_H

#include <quadrille/base.h>

typedef struct qd_number_text {
    char text[40];
} qd_number_text;

/* Reads all `length` bytes as one decimal number. "nan", "inf" and overflow are read as such, for
 * the caller to refuse by name. */
bool qd_number_parse(const char *text, size_t length, double *value);

/* As few digits, from 15, as read back to exactly `value`. */
qd_number_text qd_number_exact(double value);

/* For people: 1,234,567. */
qd_number_text qd_number_grouped(uint64_t value);

#endif
