/* Box lists: tables of boxes, in one frame or many, as CSV. */
#ifndef QD_IO_BOXES_BOX_LIST_H
#define QD_IO_BOXES_BOX_LIST_H

#include "base/array.h"
#include "io/boxes/box_frame.h"
#include "io/text/source.h"

#include <quadrille/io.h>

#include <stdio.h>

#define QD_BOX_LIST_MAX_BYTES (2048 * QD_MEGABYTE)
/* What --dump writes. It passes for a box list, but its x and y are centres. */
#define QD_DUMP_HEADER "id,shape,x,y,vx,vy,mass,w,h,angle,spin,inertia"

enum {
    QD_BOX_LIST_MAX_LINES = 50000000
};

typedef struct qd_box_list {
    qd_memory memory;
    qd_box_frame *frames;   /* in order of first appearance */
    uint32_t frame_count;   /* at least 1; a list with no rows has one empty frame */
    bool has_frames;        /* there is a frame column */
    uint32_t non_utf8_line; /* the first whose id or frame is not UTF-8; 0 if there is none */
    bool has_boxes;
    qd_box bounds; /* of every box; all zero if there are none */
    /* What the frames point into: those that were added, or else the columns. */
    QD_ARRAY(qd_box_frame *) copies;
    uint32_t frame_capacity;
    qd_box *boxes;
    bool *is_static;
    const char **ids, **kinds;
    char *names;
} qd_box_list;

/* Any may be zero. */
typedef struct qd_box_options {
    const char *columns; /* of a file with no header, such as "id,x,y,w,h" */
    bool ignores_quotes;
    qd_warnings warnings;
} qd_box_options;

/* `allocator` may be NULL. */
qd_status qd_box_list_parse(const qd_source *source, qd_box_options options,
                            const qd_allocator *allocator, qd_box_list **list, qd_error *error);
void qd_box_list_destroy(qd_box_list *list);

/* Copies a frame to the end of a list that began as qd_object_allocate gives it. */
qd_status qd_box_list_add(qd_box_list *list, const qd_box_frame *frame, qd_error *error);

/* Writing, exact to the last bit, as [frame,]id,min_x,min_y,max_x,max_y,static. `frame` is NULL in
 * a list without frames. The caller checks the stream for errors. */
void qd_box_list_write_header(FILE *stream, bool has_frames);
void qd_box_list_write_row(FILE *stream, const char *frame, const char *id, qd_box box,
                           bool is_static);

#endif
