/* Pulling a path straight. */
#ifndef QD_TILES_SMOOTH_H
#define QD_TILES_SMOOTH_H

#include "tiles/terrain.h"

/* Chooses waypoints among a path's tiles, and returns how many. `terrain` is as its unit sees it,
 * `costs` are by cell or NULL, and `waypoints` has room for all the tiles. */
uint32_t qd_smooth(const qd_terrain *terrain, const double *costs, const qd_tile *tiles,
                   uint32_t count, qd_tile *waypoints);

#endif
