/* The one descent of a polyline's hierarchy, which each query specialises by inlining. */
#ifndef QD_GEOM_POLYLINE_WALK_H
#define QD_GEOM_POLYLINE_WALK_H

#include "geom/polyline.h"

enum {
    QD_WALK_COLD_HEIGHT = 3
};

typedef struct qd_walk_node {
    double cost; /* no segment under it costs less */
    uint32_t height, index;
} qd_walk_node;

/* The first member of a query's own state. A node is left out if it costs more than `limit`, or as
 * much but starts after segment `tie`. The query may tighten both as it goes. */
typedef struct qd_walk {
    const qd_polyline *polyline;
    double limit;
    uint32_t tie;
} qd_walk;

typedef enum qd_walk_turn {
    QD_WALK_ENTER,
    QD_WALK_SKIP,
    QD_WALK_STOP
} qd_walk_turn;

/* NaN leaves the box out, whatever the limit. */
typedef double qd_walk_cost_fn(const qd_walk *walk, qd_box box);
/* Gets each node that is not left out, with its first and last live segments. */
typedef qd_walk_turn qd_walk_visit_fn(qd_walk *walk, qd_walk_node node, uint32_t first,
                                      uint32_t last);

static inline qd_box qd_walk_box(const qd_polyline *polyline, qd_walk_node node) {
    return polyline->nodes[polyline->level_start[node.height] + node.index];
}

/* The lowest levels of a long path are not in the cache. Asking for all that lies two levels below
 * a node, while its children are being judged, hides one wait behind another. */
static QD_ALWAYS_INLINE void qd_walk_prefetch(const qd_polyline *polyline, uint32_t height,
                                              uint32_t first, uint32_t last) {
    const char *begin = (const char *)&polyline->points[first];
    const char *end = (const char *)&polyline->points[last + 1];
    if (height > 1) {
        const qd_box *level = &polyline->nodes[polyline->level_start[height - 2]];
        begin = (const char *)&level[first >> qd_polyline_shift(height - 2)];
        end = (const char *)&level[last >> qd_polyline_shift(height - 2)];
    }
    for (ptrdiff_t offset = 0; offset < end - begin; offset += QD_CACHE_LINE) {
        __builtin_prefetch(begin + offset);
    }
    __builtin_prefetch(end);
}

/* Dearest first, and stable, since the stack is taken from its end. */
static inline void qd_walk_sort(qd_walk_node *nodes, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        const qd_walk_node node = nodes[i];
        uint32_t place = i;
        for (; place > 0 && nodes[place - 1].cost < node.cost; place--) {
            nodes[place] = nodes[place - 1];
        }
        nodes[place] = node;
    }
}

typedef enum qd_walk_order {
    QD_WALK_ALONG_PATH,
    QD_WALK_CHEAPEST_FIRST /* pays where the limit tightens */
} qd_walk_order;

/* Depth first. False if it was stopped. */
static QD_ALWAYS_INLINE bool qd_polyline_walk(qd_walk *walk, qd_walk_order order,
                                              qd_walk_cost_fn *cost_of, qd_walk_visit_fn *visit) {
    const qd_polyline *polyline = walk->polyline;
    qd_walk_node stack[QD_POLYLINE_MAX_LEVELS * QD_POLYLINE_FAN];
    uint32_t waiting = 0;
    if (polyline->level_count > 0) {
        stack[0] = (qd_walk_node){0, polyline->level_count - 1, 0};
        stack[0].cost = cost_of(walk, qd_walk_box(polyline, stack[0]));
        waiting = stack[0].cost <= walk->limit;
    }
    while (waiting > 0) {
        const qd_walk_node node = stack[--waiting];
        const uint64_t span = (uint64_t)1 << qd_polyline_shift(node.height);
        const uint32_t begin = (uint32_t)(node.index * span);
        const uint32_t first = qd_max_u32(begin, polyline->first_live);
        const uint32_t last = qd_min_u32((uint32_t)(begin + span - 1), polyline->last_live);
        if (node.cost > walk->limit || (node.cost == walk->limit && first > walk->tie)) {
            continue;
        }
        const qd_walk_turn turn = visit(walk, node, first, last);
        if (turn == QD_WALK_STOP) {
            return false;
        }
        if (turn == QD_WALK_SKIP || node.height == 0) {
            continue;
        }
        if (node.height <= QD_WALK_COLD_HEIGHT) {
            qd_walk_prefetch(polyline, node.height, first, last);
        }
        const uint32_t shift = qd_polyline_shift(node.height - 1);
        const uint32_t bottom = waiting;
        for (uint32_t index = (last >> shift) + 1; index-- > first >> shift;) {
            qd_walk_node child = {0, node.height - 1, index};
            child.cost = cost_of(walk, qd_walk_box(polyline, child));
            stack[waiting] = child;
            waiting += child.cost <= walk->limit;
        }
        if (order == QD_WALK_CHEAPEST_FIRST) {
            qd_walk_sort(stack + bottom, waiting - bottom);
        }
    }
    return true;
}

#endif
