/* A hash table that finds the rows of a frame by their ids. All zero is ready to be reset. */
#ifndef QD_IO_BOXES_ID_TABLE_H
#define QD_IO_BOXES_ID_TABLE_H

#include "base/array.h"
#include "io/boxes/box_frame.h"

#define QD_NO_ROW UINT32_MAX

typedef struct qd_id_table {
    qd_u32_array slots; /* a power of two of them, at most half in use */
    qd_box_frame frame;
} qd_id_table;

/* Empties it, with room for the frame's ids, which it borrows. False if memory ran out. */
bool qd_id_table_reset(qd_memory *memory, qd_id_table *table, const qd_box_frame *frame);
/* The first row that was added with the same text, which is `row` itself if the text is new. */
uint32_t qd_id_table_add(qd_id_table *table, uint32_t row);
/* QD_NO_ROW if no row with this text was added. */
uint32_t qd_id_table_find(const qd_id_table *table, const char *text);

#endif
