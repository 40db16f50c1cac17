/* The map's blocked tiles as static boxes. */
#ifndef QD_WORLD_WALLS_H
#define QD_WORLD_WALLS_H

#include <quadrille/world.h>

/* A tile's width and height. */
static inline qd_vec2 qd_tile_size(const qd_world_def *def) {
    return (qd_vec2){def->tile_size, def->tile_height != 0 ? def->tile_height : def->tile_size};
}

/* From tile units to the world's. */
static inline qd_vec2 qd_from_tiles(const qd_world_def *def, qd_vec2 tiles) {
    const qd_vec2 size = qd_tile_size(def);
    return (qd_vec2){tiles.x * size.x, tiles.y * size.y};
}

/* Where those tiles lie in the world. */
qd_box qd_tiles_box(const qd_world_def *def, qd_tile_rect rect);

/* Makes the wall bodies anew if the map has changed. */
qd_status qd_walls_refresh(qd_world *world, qd_error *error);

#endif
