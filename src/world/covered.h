/* The tiles of a world's map that are blocked only because a static body covers part of them. They
 * stop paths and sight, and get no wall. Snapshots share the set until it changes. */
#ifndef QD_WORLD_COVERED_H
#define QD_WORLD_COVERED_H

#include "world/state.h"

typedef struct qd_covered {
    qd_memory memory;
    atomic_uint holders;
    uint8_t bits[]; /* one for each tile, row by row */
} qd_covered;

/* Makes `*holder` hold `covered` in place of what it held. Either may be NULL. */
void qd_covered_hold(qd_covered **holder, qd_covered *covered);

/* For a tile on the map. False if memory ran out. */
bool qd_covered_set(qd_world *world, qd_tile tile, bool is_covered);

/* Whether a static body, other than a wall or a sensor, covers part of the tile's inside. */
bool qd_covered_by_body(const qd_world *world, qd_tile tile);

/* Makes a map of the tiles that are whole walls. */
qd_status qd_covered_leave_out(qd_world *world, qd_tilemap **walls, qd_error *error);

#endif
