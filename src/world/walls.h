/* The map's blocked tiles as static boxes. */
#ifndef QD_WORLD_WALLS_H
#define QD_WORLD_WALLS_H

#include <quadrille/world.h>

/* Makes the wall bodies anew if the map has changed. */
qd_status qd_walls_refresh(qd_world *world, qd_error *error);

#endif
