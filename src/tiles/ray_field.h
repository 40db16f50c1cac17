/* The field of view by QD_SIGHT_RAY or QD_SIGHT_LINE, in time that follows the window's area. */
#ifndef QD_TILES_RAY_FIELD_H
#define QD_TILES_RAY_FIELD_H

#include <quadrille/tiles.h>

/* Sets the bytes of `seen` for the tiles of `window` that are seen. `from` must be open. */
void qd_ray_field(const qd_tilemap *map, qd_sight method, qd_tile from, int32_t radius,
                  qd_tile_rect window, uint8_t *seen);

#endif
