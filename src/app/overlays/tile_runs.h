/* Joins tiles that come in reading order into runs, one mark each. */
#ifndef QD_APP_OVERLAYS_TILE_RUNS_H
#define QD_APP_OVERLAYS_TILE_RUNS_H

#include "app/overlays/inspector.h"

typedef struct qd_tile_runs {
    qd_canvas *canvas; /* NULL only counts */
    qd_vec2 tile_size;
    qd_meaning meaning;
    qd_tile_rect run;      /* not marked yet */
    uint32_t open, closed; /* tiles of the searches added */
} qd_tile_runs;

qd_tile_runs qd_tile_runs_for(qd_overlay_context *context);
void qd_tile_runs_add(qd_tile_runs *runs, qd_meaning meaning, qd_tile tile);
void qd_tile_runs_flush(qd_tile_runs *runs);
/* Adds its open and closed tiles, and flushes. */
void qd_tile_runs_add_search(qd_tile_runs *runs, const qd_searcher *searcher);

#endif
