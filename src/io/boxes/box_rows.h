/* A box list's rows, as they stand in the file. */
#ifndef QD_IO_BOXES_BOX_ROWS_H
#define QD_IO_BOXES_BOX_ROWS_H

#include "base/array.h"
#include "io/boxes/box_columns.h"
#include "io/boxes/box_list.h"

/* An array for a column that is absent stays empty. */
typedef struct qd_box_rows {
    qd_box_columns columns;
    QD_ARRAY(qd_box) boxes;
    QD_ARRAY(bool) is_static;
    qd_u32_array ids, frames, kinds; /* where each text starts in `names` */
    qd_u32_array lines;              /* kept with ids, to say where one is repeated */
    QD_ARRAY(char) names;
    uint32_t non_utf8_line; /* as in qd_box_list */
} qd_box_rows;

/* `rows` starts all zero, and is to be freed even if this fails. */
qd_status qd_box_rows_read(qd_memory *memory, const qd_source *source, qd_box_options options,
                           qd_box_rows *rows, qd_error *error);
void qd_box_rows_free(qd_memory *memory, qd_box_rows *rows);

#endif
