/* Inside a tile map. */
#ifndef QD_TILES_TILEMAP_H
#define QD_TILES_TILEMAP_H

#include "base/array.h"
#include "tiles/regions.h"

struct qd_tilemap {
    qd_memory memory;
    qd_terrain terrain;
    qd_regions *regions;
    uint64_t revision; /* from 1; goes up with each change */
    QD_ARRAY(qd_tile_rect) walls;
    uint64_t walls_revision;
};

/* Whether a map of this size may be made, for readers to ask before they allocate. */
qd_status qd_tilemap_check_size(int64_t width, int64_t height, qd_error *error);

/* Refuses a tile that is off the map, calling it by its `role`, such as "start". */
qd_status qd_tilemap_check_inside(const qd_tilemap *map, qd_tile tile, const char *role,
                                  qd_error *error);
/* The same, and refuses a wall too. */
qd_status qd_tilemap_check_open(const qd_tilemap *map, qd_tile tile, const char *role,
                                qd_error *error);

#endif
