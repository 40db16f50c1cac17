/* Reading a search half done. It is all in what the searcher keeps anyway. */
#include "tiles/searcher.h"
#include "world/unstable.h"

qd_searched_tile qd_searcher_tile(const qd_searcher *searcher, qd_tile tile) {
    const qd_terrain *terrain = &searcher->map->terrain;
    qd_searched_tile found = {.mark = qd_searcher_mark(searcher, tile), .parent = tile};
    if (!qd_terrain_contains(terrain, tile)) {
        return found;
    }
    const uint32_t cell = qd_terrain_cell(terrain, tile);
    const double least_cost = terrain->least_cost;
    found.h = least_cost * (double)qd_searcher_estimate(searcher, tile, cell) / QD_STRAIGHT_COST;
    if (found.mark != QD_MARK_UNSEEN) {
        const qd_node node = searcher->nodes[cell];
        found.g = (terrain->costs != NULL ? qd_node_sum(node) - 1 : (double)qd_node_cost(node)) /
                  QD_STRAIGHT_COST;
        if (cell != searcher->start_cell) {
            found.parent = qd_terrain_tile(terrain, qd_searcher_parent(searcher, cell));
        }
    }
    return found;
}

/* An entry is stale if its cell is closed, or was opened again more cheaply and so is listed. */
static uint32_t list_cell(const qd_searcher *searcher, uint32_t cell, qd_tile *tiles,
                          uint32_t count) {
    const qd_tile tile = qd_terrain_tile(searcher->terrain, cell);
    bool is_stale = (searcher->nodes[cell] & QD_NODE_CLOSED) != 0;
    for (uint32_t i = 0; i < count; i++) {
        is_stale |= qd_tile_equals(tiles[i], tile);
    }
    tiles[count] = tile;
    return count + !is_stale;
}

uint32_t qd_searcher_queue(const qd_searcher *searcher, qd_tile *tiles, uint32_t most) {
    const qd_frontier *frontier = &searcher->frontier;
    const uint64_t cell_mask = (1U << QD_CELL_BITS) - 1;
    uint32_t count = 0;
    for (uint32_t i = frontier->ties.count; i > 0 && count < most; i--) {
        count = list_cell(searcher, frontier->ties.items[i - 1], tiles, count);
    }
    for (uint64_t passed = 0; count < most;) {
        uint64_t least = UINT64_MAX;
        for (uint32_t i = 1; i <= frontier->heap.count; i++) {
            const uint64_t entry = frontier->heap.items[i];
            if (entry > passed && entry < least &&
                (searcher->nodes[entry & cell_mask] & QD_NODE_CLOSED) == 0) {
                least = entry;
            }
        }
        if (least == UINT64_MAX) {
            break;
        }
        count = list_cell(searcher, (uint32_t)(least & cell_mask), tiles, count);
        passed = least;
    }
    return count;
}
