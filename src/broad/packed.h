/* The way in for a caller that makes rounded boxes itself, in a pass it was making anyway, and
 * does its own exact test. The world uses it: no call for each item, and no copy in doubles. */
#ifndef QD_BROAD_PACKED_H
#define QD_BROAD_PACKED_H

#include "geom/box.h"

#include <quadrille/broad.h>

/* What it points to stays valid and unchanged until the next build. */
typedef struct qd_packed_boxes {
    const qd_box32 *boxes; /* qd_box_round of each exact box */
    uint32_t count;
    /* The exact boxes, asked for only by plugins, checks and explanations. */
    qd_bounds_fn *bounds;
    const void *items;
    /* The first `static_count` boxes are the same as long as `static_version` is, and pairs of two
     * of them are not wanted. */
    uint32_t static_count;
    uint64_t static_version;
    /* If not zero, space wraps from (0, 0) to this. Each box has some part inside it, and is
     * smaller than half of it; a static one may be longer, and stick out by up to half of it. */
    qd_vec2 period;
    qd_vec2 space; /* if not zero, the boxes belong between (0, 0) and this; some may stray */
} qd_packed_boxes;

qd_status qd_broad_build_packed(qd_broad *broad, const qd_packed_boxes *packed, qd_error *error);

/* Pairs either way round, from any lane at once. Returns false to stop early. */
typedef bool qd_candidates_fn(void *user, uint32_t lane, const qd_pair *pairs, uint32_t count);

/* Reports each pair once whose rounded boxes overlap: every true pair, and a few more. */
qd_status qd_broad_candidates(qd_broad *broad, qd_candidates_fn *report, void *user,
                              qd_error *error);

#endif
