/* The room that is left in a world while bodies are being scattered. */
#ifndef QD_IO_SCENES_SCATTER_ROOM_H
#define QD_IO_SCENES_SCATTER_ROOM_H

#include "world/state.h"

/* The space that a body takes: a box, or the circle inside one. */
typedef struct qd_footprint {
    qd_vec2 centre, half;
    bool is_round;
} qd_footprint;

typedef struct qd_room_entry {
    qd_footprint footprint;
    uint32_t next; /* in its cell, counting from 1; 0 ends the list */
} qd_room_entry;

typedef struct qd_room {
    qd_world *world;
    qd_broad *obstacles; /* the bodies that were there before; NULL if there are none */
    /* What has been placed, in a grid that repeats, so that a sparse world costs no more. */
    double cells_per_unit;
    uint32_t columns, rows; /* powers of two */
    uint32_t *cells;
    QD_ARRAY(qd_room_entry) entries;
    double reach; /* the largest half size among them and the obstacles */
} qd_room;

/* For about `count` footprints, whose boxes have a mean area of `mean_area`. Close it even if this
 * fails. The world must not change while the room is open. */
qd_status qd_room_open(qd_room *room, qd_world *world, uint32_t count, double mean_area,
                       qd_error *error);
void qd_room_close(qd_room *room);

/* Touching counts as meeting. */
bool qd_room_meets_obstacle(const qd_room *room, qd_footprint footprint);
bool qd_room_meets_placed(const qd_room *room, qd_footprint footprint);

/* False if memory ran out. */
bool qd_room_take(qd_room *room, qd_footprint footprint);
void qd_room_forget_placed(qd_room *room);

#endif
