/* The R-tree that queries search, made once there are enough of them. The step's broad phase will
 * not do: it holds the bodies as they were before their contacts, and may be one that cannot follow
 * a ray. Items are entities' indexes, which no sorting or edit changes, so the tree changes in
 * place. */
#ifndef QD_WORLD_QUERY_TREE_H
#define QD_WORLD_QUERY_TREE_H

#include "base/array.h"
#include "base/lines.h"
#include "physics/bodies.h"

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
    bool is_current;      /* the targets are */
    uint32_t scans;       /* queries that went through every body instead, since they last were */
} qd_query_tree;

/* After any body may have changed. */
static inline void qd_query_tree_outdate(qd_query_tree *tree) {
    tree->is_current = false;
    tree->scans = 0;
}

/* Where queries take a body to be. One that moves may have been put outside a periodic world. */
static inline qd_vec2 qd_target_position(const qd_space *space, qd_body_ref body) {
    const qd_vec2 at = body.slice->position[body.row];
    return !space->is_periodic || qd_box_is_within(qd_box_of_point(at), space->size) ||
                   body.slice->role == QD_ROLE_STATIC
               ? at
               : qd_add(at, qd_space_image_shift(space, qd_scale(space->size, 0.5), at));
}

qd_target qd_target_of(const qd_space *space, qd_body_ref body, qd_entity entity);

void qd_query_tree_release(qd_memory *memory, qd_query_tree *tree);

/* After one body was added, changed or removed. */
void qd_query_tree_note(qd_world *world, qd_entity body);

/* Brings it up to date. It writes nothing if it is. */
qd_status qd_query_tree_update(qd_world *world, qd_error *error);

#endif
