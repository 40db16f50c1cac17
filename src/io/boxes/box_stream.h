/* Reading a box list a frame at a time, while its bytes arrive. Each frame's rows must be together,
 * and a frame is whole once the next one begins. */
#ifndef QD_IO_BOXES_BOX_STREAM_H
#define QD_IO_BOXES_BOX_STREAM_H

#include "io/boxes/box_columns.h"
#include "io/boxes/box_list.h"
#include "io/text/chars.h"

/* Set the first three, and leave the rest zero. */
typedef struct qd_box_stream {
    qd_memory *memory;
    const char *name;
    qd_box_options options;

    QD_ARRAY(char) text; /* what stands above the first row, the frame under way, and a zero */
    bool has_columns;
    qd_box_columns columns;
    char separator;
    uint32_t head;          /* where the frame starts in `text` */
    uint32_t scanned;       /* where its next row starts */
    uint32_t label, length; /* of its first row's frame cell; a length of 0 before that row */
    uint64_t frames, lines; /* that have been given, and taken out of `text` */
    qd_box_list *list;      /* of the frame last given */
} qd_box_stream;

/* Whether these whole lines, which end with a zero, begin a list with a frame column. */
bool qd_box_stream_suits(const char *text, qd_box_options options);

qd_status qd_box_stream_add(qd_box_stream *stream, qd_chars bytes, qd_error *error);
/* Gives NULL until a frame is whole. A frame lasts until the next call. */
qd_status qd_box_stream_next(qd_box_stream *stream, bool has_ended, const qd_box_frame **frame,
                             qd_error *error);
/* It is then ready for another list. */
void qd_box_stream_clear(qd_box_stream *stream);

#endif
