/* Inside a tile map. */
#ifndef QD_TILES_TILEMAP_H
#define QD_TILES_TILEMAP_H

#include "base/array.h"
#include "tiles/costs.h"
#include "tiles/regions.h"

struct qd_tilemap {
    qd_memory memory;
    qd_terrain terrain;
    qd_costs costs;
    qd_regions *regions;
    uint64_t revision; /* from 1; goes up with each change */
    QD_ARRAY(qd_tile_rect) walls;
    uint64_t walls_revision;
};

#endif
