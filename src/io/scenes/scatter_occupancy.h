/* What space is taken in a world while bodies are being scattered. */
#ifndef QD_IO_SCENES_SCATTER_OCCUPANCY_H
#define QD_IO_SCENES_SCATTER_OCCUPANCY_H

#include "base/array.h"
#include "geom/box.h"

#include <quadrille/world.h>

/* The space that a body takes: a box, or the circle inside one. */
typedef struct qd_footprint {
    qd_vec2 centre, half;
    bool is_round;
} qd_footprint;

typedef struct qd_occupancy_entry {
    qd_footprint footprint;
    uint32_t next; /* in its cell, counting from 1; 0 ends the list */
} qd_occupancy_entry;

typedef struct qd_occupancy {
    const qd_world *world;
    const qd_world_def *def;
    qd_memory *memory;
    qd_broad *obstacles;       /* the bodies that were there before; NULL if there are none */
    bool has_square_obstacles; /* a circle among them takes its whole box */
    /* What has been placed, in a grid that repeats, so that a sparse world costs no more. */
    double cells_per_unit;
    uint32_t columns, rows; /* powers of two */
    uint32_t *cells;
    QD_ARRAY(qd_occupancy_entry) entries;
    double reach; /* the largest half size among them and the obstacles */
} qd_occupancy;

/* For about `count` footprints, whose boxes have a mean area of `mean_area`. Close it even if this
 * fails. The world must not change while it is in use. */
qd_status qd_occupancy_open(qd_occupancy *occupancy, qd_world *world, qd_memory *memory,
                            uint32_t count, double mean_area, qd_error *error);
void qd_occupancy_close(qd_occupancy *occupancy);

/* Touching counts as meeting. */
bool qd_occupancy_meets_obstacle(const qd_occupancy *occupancy, qd_footprint footprint);
bool qd_occupancy_meets_placed(const qd_occupancy *occupancy, qd_footprint footprint);

/* False if memory ran out. */
bool qd_occupancy_take(qd_occupancy *occupancy, qd_footprint footprint);
void qd_occupancy_forget_placed(qd_occupancy *occupancy);

#endif
