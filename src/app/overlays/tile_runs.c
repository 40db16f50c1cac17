#include "app/overlays/tile_runs.h"

qd_tile_runs qd_tile_runs_for(qd_overlay_context *context) {
    return (qd_tile_runs){.canvas = &context->canvas,
                          .tile_size = qd_tile_size(qd_world_get_def(context->side->world))};
}

void qd_tile_runs_flush(qd_tile_runs *runs) {
    if (runs->run.width > 0 && runs->canvas != NULL) {
        qd_canvas_box(runs->canvas, runs->meaning, qd_tiles_box(runs->tile_size, runs->run), 0);
    }
    runs->run.width = 0;
}

void qd_tile_runs_add(qd_tile_runs *runs, qd_meaning meaning, qd_tile tile) {
    if (runs->run.width == 0 || meaning != runs->meaning || tile.y != runs->run.y ||
        tile.x != runs->run.x + runs->run.width) {
        qd_tile_runs_flush(runs);
        runs->meaning = meaning;
        runs->run = (qd_tile_rect){tile.x, tile.y, 0, 1};
    }
    runs->run.width++;
}

static void add_searched(void *user, qd_tile tile, qd_mark mark) {
    qd_tile_runs *runs = user;
    *(mark == QD_MARK_OPEN ? &runs->open : &runs->closed) += 1;
    qd_tile_runs_add(runs, mark == QD_MARK_OPEN ? QD_MARK_TILES_OPEN : QD_MARK_TILES_CLOSED, tile);
}

void qd_tile_runs_add_search(qd_tile_runs *runs, const qd_searcher *searcher) {
    qd_searcher_each_mark(searcher, add_searched, runs);
    qd_tile_runs_flush(runs);
}
