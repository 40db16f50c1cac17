/* The R-tree that queries search, made by the first of them. The step's broad phase will not do: it
 * holds the bodies as they were before their contacts, and may be one that cannot follow a ray.
 * Items are entities' indexes, which no sorting or edit changes, so the tree changes in place. */
#ifndef QD_WORLD_QUERY_TREE_H
#define QD_WORLD_QUERY_TREE_H

#include "base/array.h"
#include "base/lines.h"

#include <quadrille/query.h>
#include <stdalign.h>

/* All that a query needs of a circle or box, in one cache line. */
typedef struct qd_target {
    alignas(QD_CACHE_LINE) qd_vec2 position;
    qd_vec2 half;
    uint64_t user_data;
    qd_entity body;
    uint32_t id;
    uint32_t layers; /* 0 if it is no body */
    uint8_t shape;   /* a qd_shape_index */
    bool is_sensor, is_one_way;
    bool is_changed, is_seen;
} qd_target;

/* All zero is none. */
typedef struct qd_query_tree {
    qd_broad *broad;
    qd_target *targets; /* in `lines` */
    uint32_t count;
    qd_lines lines;
    qd_u32_array changed; /* has room for every target */
    bool is_current;      /* the targets are; clear it when any body may have changed */
} qd_query_tree;

void qd_query_tree_release(qd_memory *memory, qd_query_tree *tree);

/* After one body was added, changed or removed. */
void qd_query_tree_note(qd_world *world, qd_entity body);

/* Brings it up to date. It writes nothing if it is. */
qd_status qd_query_tree_update(qd_world *world, qd_error *error);

#endif
