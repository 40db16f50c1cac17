/* Finding a box list's header, and what its columns mean. */
#ifndef QD_IO_BOXES_BOX_COLUMNS_H
#define QD_IO_BOXES_BOX_COLUMNS_H

#include "io/text/csv.h"

typedef enum qd_box_form {
    QD_FORM_CORNERS,     /* least x, least y, greatest x, greatest y */
    QD_FORM_CORNER_SIZE, /* least x, least y, width, height */
    QD_FORM_CENTRE_SIZE
} qd_box_form;

enum {
    QD_BOX_NUMBERS = 4
};

/* Columns count from 0; -1 is absent. */
typedef struct qd_box_columns {
    qd_box_form form;
    int numbers[QD_BOX_NUMBERS];
    qd_csv_cell names[QD_BOX_NUMBERS]; /* as the user wrote them */
    int id, frame, is_static, kind;
    uint32_t count; /* no row may have more */
} qd_box_columns;

/* Moves `rows` from the source's start to the header, or to the first row of data if the header is
 * a comment or absent. `given` is the value of --columns, or NULL. */
qd_status qd_box_columns_find(const qd_source *source, const char *given, qd_box_columns *columns,
                              qd_csv_cursor *rows, qd_error *error);

/* Whether the line at the cursor, taken alone and with no regard to quotes, has a box's numbers. */
bool qd_box_columns_fit_line(const qd_box_columns *columns, qd_csv_cursor line);

/* Whether a row among the data is a comment, or the header over again. */
bool qd_box_columns_skip(const qd_box_columns *columns, const qd_csv_row *row);

#endif
