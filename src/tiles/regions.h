/* Which open tiles are joined. A diagonal never cuts a corner, so 4 and 8 neighbours agree. */
#ifndef QD_TILES_REGIONS_H
#define QD_TILES_REGIONS_H

#include "tiles/terrain.h"

typedef struct qd_regions qd_regions;

/* NULL if memory ran out. */
qd_regions *qd_regions_create(qd_memory *memory, const qd_terrain *terrain);
void qd_regions_destroy(qd_regions *regions, qd_memory *memory);

/* Call after each change to the terrain. */
void qd_regions_note_change(qd_regions *regions, const qd_terrain *terrain, qd_tile tile);

/* Call after changes that were not noted one by one. */
void qd_regions_outdate(qd_regions *regions);

/* A number that the tiles of one region share, or 0 for a wall. Safe from many threads at once. */
uint32_t qd_regions_label(qd_regions *regions, const qd_terrain *terrain, qd_tile tile);

/* Of the tiles joined to `from`, which is open, the nearest to `goal` in a straight line; of
 * equals, the nearest to `from`. Likewise safe. */
qd_tile qd_regions_nearest(qd_regions *regions, const qd_terrain *terrain, qd_tile from,
                           qd_tile goal);

#endif
