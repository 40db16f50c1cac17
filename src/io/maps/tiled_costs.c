/* The costs of a Tiled map's tiles. Ground is seldom in a layer that blocks, so every tile layer
 * counts, and the topmost tile that has a cost gives it. */
#include "io/maps/tiled.h"

typedef struct marker {
    qd_map_costs *costs;
    qd_tiled_chunk extent;
    qd_tiled_shift shift; /* from the layer being read to the cells */
    uint8_t *marks, *has_tile;
    uint32_t latest_id;
    uint8_t latest_mark;
} marker;

static void mark(void *user, int64_t x, int64_t y, uint32_t gid) {
    marker *target = user;
    const uint32_t id = gid & QD_TILED_ID_MASK;
    x += target->shift.x;
    y += target->shift.y;
    if (id == 0 || x < 0 || y < 0 || x >= target->extent.width || y >= target->extent.height) {
        return;
    }
    if (id != target->latest_id) {
        target->latest_id = id;
        target->latest_mark = qd_map_costs_find(target->costs, id, NULL);
    }
    const int64_t cell = y * target->extent.width + x;
    target->has_tile[cell] = true;
    if (target->latest_mark != 0) {
        target->marks[cell] = target->latest_mark;
    }
}

static qd_status mark_layers(const qd_tiled *tiled, marker *target) {
    for (uint32_t i = 0; i < tiled->layers.count; i++) {
        const qd_tiled_layer *layer = &tiled->layers.items[i];
        const qd_tiled_shift shift = qd_tiled_shift_of(tiled, layer);
        target->shift = (qd_tiled_shift){shift.x - target->extent.x, shift.y - target->extent.y};
        for (uint32_t k = 0; k < layer->chunk_count; k++) {
            const qd_tiled_chunk *chunk = &tiled->chunks.items[layer->first_chunk + k];
            QD_TRY(qd_tiled_blame_layer(tiled, layer,
                                        qd_tiled_decode(tiled, layer, chunk, mark, target)));
        }
    }
    int void_mark = -1;
    for (int64_t i = 0; i < target->extent.width * target->extent.height; i++) {
        if (!target->has_tile[i]) {
            void_mark = void_mark < 0 ? qd_map_costs_find(target->costs, 0, NULL) : void_mark;
            target->marks[i] = (uint8_t)void_mark;
        }
    }
    return QD_OK;
}

qd_status qd_tiled_set_costs(const qd_tiled *tiled, qd_tiled_chunk extent, qd_map_options options,
                             qd_tilemap *map) {
    qd_map_costs costs;
    QD_TRY(qd_map_costs_parse(options.costs, &costs, tiled->error));
    if (costs.count == 0) {
        return QD_OK;
    }
    const size_t tiles = (size_t)(extent.width * extent.height);
    marker target = {&costs, extent, .marks = qd_allocate(tiled->memory, tiles, 2)};
    if (target.marks == NULL) {
        return QD_FAIL_MEMORY(tiled->error);
    }
    target.has_tile = target.marks + tiles;
    qd_status status = mark_layers(tiled, &target);
    if (status == QD_OK) {
        status = qd_map_costs_apply(&costs, target.marks, map, tiled->source->name,
                                    "a key is the id that Tiled shows plus the tileset's firstgid",
                                    options.warnings, tiled->error);
    }
    qd_free(tiled->memory, target.marks);
    return status;
}
