/* The inside of a polyline, and ways to look at its hierarchy.
 *
 * A leaf bounds QD_POLYLINE_LEAF segments in a row, and each node above it QD_POLYLINE_FAN nodes in
 * a row; the last of a level takes what is left, so none is empty. The levels lie one after another
 * in one array, leaves first, and a node's place is all that says what it covers. */
#ifndef QD_GEOM_POLYLINE_H
#define QD_GEOM_POLYLINE_H

#include "base/memory.h"
#include "geom/segment.h"

#include <quadrille/polyline.h>

enum {
    QD_POLYLINE_LEAF_BITS = 3,
    QD_POLYLINE_FAN_BITS = 2,
    QD_POLYLINE_LEAF = 1 << QD_POLYLINE_LEAF_BITS,
    QD_POLYLINE_FAN = 1 << QD_POLYLINE_FAN_BITS,
    QD_POLYLINE_MAX_LEVELS = 2 + (32 - QD_POLYLINE_LEAF_BITS) / QD_POLYLINE_FAN_BITS
};

struct qd_polyline {
    qd_memory memory;
    qd_vec2 *points; /* a lone point is stored twice, to make a segment */
    uint32_t point_count;
    double radius;
    qd_box *nodes;        /* round the path itself, without the radius */
    uint32_t level_count; /* 0 if there are no points */
    uint32_t level_start[QD_POLYLINE_MAX_LEVELS + 1];
    double start, end;
    uint32_t first_live, last_live; /* segments */
    qd_vec2 start_point, end_point;
    const void *owner;   /* the world that it was added to, even if removed since; or NULL */
    uint32_t owner_slot; /* its place in that world's list */
    atomic_uint holders; /* beside the first: so many more calls must destroy it */
    qd_polyline *source; /* held, if the points and nodes are another's */
};

static inline qd_polyline *qd_polyline_hold(qd_polyline *polyline) {
    atomic_fetch_add(&polyline->holders, 1);
    return polyline;
}

/* Another with the same points and nodes, whose progress is still to be set. NULL if memory ran
 * out. */
qd_polyline *qd_polyline_share(qd_polyline *polyline, const void *owner);

/* Segment s is under node s >> this, in the level at `height` above the leaves. */
static inline uint32_t qd_polyline_shift(uint32_t height) {
    return QD_POLYLINE_LEAF_BITS + height * QD_POLYLINE_FAN_BITS;
}

/* The live part of a segment from first_live to last_live. */
static inline qd_segment qd_polyline_segment(const qd_polyline *polyline, uint32_t segment) {
    return (qd_segment){
        segment == polyline->first_live ? polyline->start_point : polyline->points[segment],
        segment == polyline->last_live ? polyline->end_point : polyline->points[segment + 1]};
}

/* `box` has the radius in it. Depth 0 is the root, and level_count - 1 the leaves. */
typedef void qd_polyline_node_fn(void *user, uint32_t depth, qd_box box);

/* Reports the nodes at `depth` that hold live segments and overlap `view`, in path order. */
void qd_polyline_list_level(const qd_polyline *polyline, uint32_t depth, qd_box view,
                            qd_polyline_node_fn *report, void *user);

/* As qd_polyline_contains, also reporting each node that it goes into. */
bool qd_polyline_trace_contains(const qd_polyline *polyline, qd_vec2 point,
                                qd_polyline_node_fn *visited, void *user);

/* As qd_polyline_nearest, but looks no farther than `reach` from the path itself. */
bool qd_polyline_nearest_within(const qd_polyline *polyline, qd_vec2 point, double reach,
                                qd_polyline_place *nearest);

/* For drawing: the live path within `view`, in order, with any stretch that fits in a square of
 * side `detail` given as one segment. The cost follows what can be seen, not the segment count. */
void qd_polyline_outline(const qd_polyline *polyline, qd_box view, double detail,
                         qd_segment_fn *report, void *user);

#endif
