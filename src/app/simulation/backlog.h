/* The frames of a live input that are still kept, in bounded memory. One thread adds them while
 * another shows them. Steps count the frames that came, from 0.
 *
 * The oldest go first, but for the slowest and those around the one on show: what a pause looks at
 * stays, however long the game runs on. */
#ifndef QD_APP_SIMULATION_BACKLOG_H
#define QD_APP_SIMULATION_BACKLOG_H

#include "app/frame/frame.h"
#include "base/array.h"
#include "base/os/thread.h"
#include "io/boxes/box_frame.h"

typedef struct qd_kept_frame {
    uint64_t step;
    qd_box_frame *frame;
} qd_kept_frame;

typedef struct qd_backlog {
    qd_memory memory; /* of the frames alone */
    size_t most_bytes;
    qd_monitor monitor; /* guards the rest */
    QD_ARRAY(qd_kept_frame) kept;
    uint64_t arrived, shown, slowest;
    double slowest_ms;
} qd_backlog;

typedef struct qd_backlog_span {
    uint64_t arrived, first, slowest; /* the slowest may lie before the first */
    uint32_t kept;
} qd_backlog_span;

void qd_backlog_init(qd_backlog *backlog, const qd_allocator *allocator, size_t most_bytes);
void qd_backlog_release(qd_backlog *backlog);

/* Copies it. */
qd_status qd_backlog_add(qd_backlog *backlog, const qd_box_frame *frame, qd_error *error);
qd_backlog_span qd_backlog_span_of(qd_backlog *backlog);

/* That step, or the next that is kept on the way from the one on show. Its frame lasts until the
 * next call. At least one must have come. */
qd_kept_frame qd_backlog_show(qd_backlog *backlog, uint64_t step);
/* Gives the frame on show a time, for a game that gives none. */
void qd_backlog_time(qd_backlog *backlog, double ms);

/* A block for qd_free; NULL if it is not kept, or memory ran out. */
qd_box_frame *qd_backlog_copy(qd_backlog *backlog, uint64_t step, qd_memory *memory);
/* "frame 340", of that step or the next that is kept. */
void qd_backlog_name(qd_backlog *backlog, uint64_t step, qd_text *text);

#endif
