/* What the queries share with the character. */
#ifndef QD_WORLD_QUERY_H
#define QD_WORLD_QUERY_H

#include "world/body_def.h"
#include "world/gap.h"

/* `values` has room for QD_MAX_GEOMETRY, and must last as long as `piece`. */
qd_status qd_placed_shape_read(const qd_placed_shape *placed, double *values, qd_piece *piece,
                               qd_error *error);

typedef struct qd_search_def {
    qd_piece piece;
    const qd_query_filter *filter; /* may be NULL */
    qd_entity also_ignored;
    /* If more than 0, a one-way wall counts only from its own side, and this deep into it. */
    double one_way_slop;
} qd_search_def;

/* As qd_world_cast_shape and qd_world_query_nearest, for values that have been checked. */
qd_status qd_search_cast(qd_world *world, const qd_search_def *def, qd_vec2 travel, qd_hit *hit,
                         qd_error *error);
qd_status qd_search_nearest(qd_world *world, const qd_search_def *def, double reach, qd_hit *hit,
                            qd_error *error);

#define QD_NO_HIT ((qd_hit){.fraction = 1})

#endif
