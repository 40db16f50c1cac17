/* Inside a tile map. */
#ifndef QD_TILES_TILEMAP_H
#define QD_TILES_TILEMAP_H

#include "base/array.h"
#include "tiles/costs.h"
#include "tiles/landmarks.h"
#include "tiles/regions.h"

enum {
    QD_CHANGES_KEPT = 128
};

typedef struct qd_map_change {
    uint64_t revision; /* that it made; 0 if it was more than a change to one tile */
    qd_tile tile;
} qd_map_change;

struct qd_tilemap {
    qd_memory memory;
    qd_terrain terrain;
    qd_costs costs;
    qd_regions *regions;
    qd_landmarks *landmarks;
    uint64_t revision;                      /* from 1; goes up with each change */
    qd_map_change changes[QD_CHANGES_KEPT]; /* a ring, by revision */
    QD_ARRAY(qd_tile_rect) walls;
    uint64_t walls_revision;
};

/* Call after each change. `tile` is NULL unless a search that has not come near it is unaffected.
 */
void qd_tilemap_note_change(qd_tilemap *map, const qd_tile *tile);

/* Fails unless a unit of that many tiles a side has room, with its top left on `end`. */
qd_status qd_tilemap_check_fit(const qd_tilemap *map, qd_tile end, uint32_t unit, const char *role,
                               qd_error *error);

#endif
