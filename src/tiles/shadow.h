/* Symmetric shadowcasting. `from` must be an open tile. */
#ifndef QD_TILES_SHADOW_H
#define QD_TILES_SHADOW_H

#include "tiles/terrain.h"

/* Sets to 1 the bytes of `seen`, which covers `window`, for the tiles seen within `radius`. */
void qd_shadow_field(const qd_terrain *terrain, qd_tile from, int32_t radius, qd_tile_rect window,
                     uint8_t *seen);

/* What the field would say of one tile on the map, for the price of a line. */
bool qd_shadow_reaches(const qd_terrain *terrain, qd_tile from, qd_tile to);

#endif
