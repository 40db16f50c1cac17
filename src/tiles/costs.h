/* A map's costs. What searches read of them is in its terrain, and depends only on what the tiles
 * are now, so that a search goes the same way on a map that was saved and loaded. */
#ifndef QD_TILES_COSTS_H
#define QD_TILES_COSTS_H

#include "tiles/terrain.h"

typedef struct qd_costs {
    double *cells;        /* NULL until needed; then kept, so that undoing a change cannot fail */
    uint32_t other_count; /* tiles whose cost is not 1 */
    uint32_t least_count; /* open tiles that have the least cost */
} qd_costs;

/* Makes `cells`, all 1, if the map has none. False if memory ran out. */
bool qd_costs_reserve(qd_tilemap *map);
/* Call after writing to `cells`. */
void qd_costs_recount(qd_tilemap *map);
/* Call after a tile is blocked or opened. */
void qd_costs_note_wall(qd_tilemap *map, qd_tile tile);

#endif
