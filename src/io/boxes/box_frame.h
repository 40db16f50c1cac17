/* One frame of a box list or of a recording. */
#ifndef QD_IO_BOXES_BOX_FRAME_H
#define QD_IO_BOXES_BOX_FRAME_H

#include "base/memory.h"
#include "base/number.h"

#include <quadrille/bodies.h>
#include <quadrille/broad.h>

/* Every box is valid. An array by row is NULL if the input gives nothing for it. */
typedef struct qd_box_frame {
    const char *label; /* the frame's name or number, as written; "0" in a list without frames */
    uint32_t count;
    const qd_box *boxes;
    const bool *is_static;
    const char *const *ids;   /* none is repeated in a frame. See qd_box_frame_id. */
    const uint64_t *numbers;  /* in place of `ids`, where they are all whole numbers */
    const char *const *kinds; /* "" for a box that has none */
    const qd_filter *layers;

    /* What a game says of itself, in a recording. */
    const qd_cell *cells; /* only `box` and `depth` are set */
    const qd_pair *pairs; /* rows, in the game's order, with a <= b; they may repeat */
    uint32_t cell_count, pair_count;
    bool has_pairs, has_ms;
    double ms;
    bool follows; /* it comes straight after the frame before it */
} qd_box_frame;

static inline bool qd_box_frame_has_ids(const qd_box_frame *frame) {
    return frame->ids != NULL || frame->numbers != NULL;
}

/* A row's id, or else its place. A number is written in `spare`. */
const char *qd_box_frame_id(const qd_box_frame *frame, uint32_t row, qd_number_text *spare);
/* The row that has this id, if any does. */
bool qd_box_frame_find(const qd_box_frame *frame, const char *id, uint32_t *row);

/* Whether each is on a layer in the other's mask. */
static inline bool qd_box_frame_layers_meet(const qd_box_frame *frame, qd_pair pair) {
    const qd_filter *rows = frame->layers;
    return rows == NULL || ((rows[pair.a].layers & rows[pair.b].mask) != 0 &&
                            (rows[pair.b].layers & rows[pair.a].mask) != 0);
}

/* Whether boxes that only touch are a pair. */
typedef enum qd_touching {
    QD_TOUCHING_YES,
    QD_TOUCHING_NO
} qd_touching;

/* Whether two rows overlap, and their layers meet. */
bool qd_box_frame_is_pair(const qd_box_frame *frame, qd_pair pair, qd_touching touching);
/* Counts those, with a broad phase that holds the frame's boxes. */
qd_status qd_box_frame_count_pairs(const qd_box_frame *frame, qd_broad *broad, qd_touching touching,
                                   uint64_t *count, qd_error *error);

/* The frame and all that it points to in one block, for qd_free. NULL if memory ran out. */
qd_box_frame *qd_box_frame_copy(qd_memory *memory, const qd_box_frame *frame);

#endif
