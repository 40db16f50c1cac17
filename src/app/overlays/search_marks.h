/* Drawing a search, from what its searcher holds. */
#ifndef QD_APP_OVERLAYS_SEARCH_MARKS_H
#define QD_APP_OVERLAYS_SEARCH_MARKS_H

#include "app/overlays/inspector.h"

/* Each tile's parent, and as many of its numbers as there is room for. */
void qd_mark_search_tiles(qd_overlay_context *context, const qd_searcher *searcher, bool jumps);
/* All of a watched search but its open and closed tiles. */
void qd_mark_watched(qd_overlay_context *context, const qd_watched *watched);

qd_box qd_overlay_tile_box(const qd_overlay_context *context, qd_tile tile);
/* A tile's shorter side on the screen. */
double qd_overlay_tile_points(const qd_overlay_context *context);
/* False unless the cursor is on the map. */
bool qd_overlay_cursor_tile(const qd_overlay_context *context, qd_tile *tile);

#endif
