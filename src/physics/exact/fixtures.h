/* The static bodies as the exact solver sees them: circles, boxes and segments, listed by cell. */
#ifndef QD_PHYSICS_EXACT_FIXTURES_H
#define QD_PHYSICS_EXACT_FIXTURES_H

#include "geom/rounded_box.h"
#include "physics/exact/cells.h"

/* A rounded box drawn out from centre - stretch to centre + stretch. The stretch is zero or
 * slanted: a level or upright segment is a flat box. */
typedef struct qd_fixture {
    qd_vec2 centre, stretch;
    qd_rounded_box box;
    uint32_t item;
    uint64_t last_search; /* so that one in many cells is tested once */
} qd_fixture;

/* All zero is empty. */
typedef struct qd_fixtures {
    /* In order of id. In a periodic world, each copy that a body can reach is a fixture. */
    QD_ARRAY(qd_fixture) all;
    qd_u32_array first; /* by cell, and one more: where its run of `listed` starts */
    qd_u32_array listed;
    uint64_t searches;
} qd_fixtures;

/* These return false if memory ran out. */

bool qd_fixtures_collect(qd_fixtures *fixtures, qd_memory *memory, const qd_bodies *bodies);
/* Lists each in every cell from which a small body could touch it. */
bool qd_fixtures_list(qd_fixtures *fixtures, qd_memory *memory, const qd_cells *cells);

void qd_fixtures_release(qd_fixtures *fixtures, qd_memory *memory);

#endif
