/* Cells of comma-separated text. */
#ifndef QD_IO_CSV_H
#define QD_IO_CSV_H

#include <stdio.h>

/* Quotes the text if it needs that. What a spreadsheet would run as a formula gets an apostrophe
 * before it, so that it stays text; numbers such as -1 are left alone. */
void qd_csv_write_text(FILE *stream, const char *text);

/* Writes a comma before each number, all exact to the last bit. */
void qd_csv_write_numbers(FILE *stream, const double *numbers, size_t count);

#endif
