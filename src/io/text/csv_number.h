/* Numbers as spreadsheets write them: 1.5, 1,5, 1,234.5, 1.234,5 and 1 234,5. */
#ifndef QD_IO_TEXT_CSV_NUMBER_H
#define QD_IO_TEXT_CSV_NUMBER_H

#include "io/text/csv.h"

typedef enum qd_csv_number_kind {
    QD_CSV_NOT_A_NUMBER,
    QD_CSV_NO_MARK,
    QD_CSV_POINT, /* it shows that the decimal mark is a point */
    QD_CSV_COMMA,
    QD_CSV_POINT_OR_GROUP, /* 1.234 */
    QD_CSV_COMMA_OR_GROUP  /* 1,234 */
} qd_csv_number_kind;

/* A mark that could be either is read as a decimal mark if it is `mark`, and else as a group's. */
qd_csv_number_kind qd_csv_read_number(qd_csv_cell cell, char mark, double *value);

bool qd_csv_is_number(qd_csv_cell cell);

/* The decimal mark that the numbers in these columns of all the rows agree on; 0 if they leave it
 * in doubt. */
char qd_csv_decimal_mark(qd_csv_cursor rows, const int *columns, int column_count);

#endif
