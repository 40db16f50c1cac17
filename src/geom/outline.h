/* Closed outlines: what a convex one covers, and splitting any other into convex pieces. */
#ifndef QD_GEOM_OUTLINE_H
#define QD_GEOM_OUTLINE_H

#include "geom/segment.h"

/* A shape that reaches no further than this share of a tile into it only touches its edge. */
#define QD_TILE_MARGIN 1e-9

/* The box round the part of a convex outline from `top` to `bottom`; not valid if there is none.
 * Two points make a segment. */
qd_box qd_outline_between(const qd_vec2 *points, uint32_t count, double top, double bottom);

static inline bool qd_outline_overlaps_box(const qd_vec2 *points, uint32_t count, qd_box box) {
    const qd_box part = qd_outline_between(points, count, box.min.y, box.max.y);
    return part.min.x <= box.max.x && part.max.x >= box.min.x;
}

/* Twice the area; negative if the points run from y toward x. */
double qd_outline_double_area(const qd_vec2 *points, uint32_t count);

/* Whether two edges pass through each other, and where. Edges that only touch do not. */
bool qd_outline_find_crossing(const qd_vec2 *points, uint32_t count, qd_vec2 *place);

/* What is left of an outline while convex pieces are cut off it. */
typedef struct qd_outline_splitter {
    qd_vec2 *points; /* overwritten */
    uint32_t count;
    uint32_t next;      /* the corner to try first */
    uint64_t work_done; /* points looked at */
} qd_outline_splitter;

/* The points may run either way round. */
qd_outline_splitter qd_outline_split(qd_vec2 *points, uint32_t count);

/* Cuts off a piece of 3 to `most` corners, and returns how many. When it gives 0, the pieces cover
 * the outline exactly, unless 3 or more points are left: then the outline crosses itself. */
uint32_t qd_outline_take_piece(qd_outline_splitter *rest, qd_vec2 *piece, uint32_t most);

#endif
