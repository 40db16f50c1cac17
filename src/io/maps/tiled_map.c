/* From a Tiled map's chosen layers to a tile map: which ids block, where, and how large it is. */
#include "io/maps/tiled.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ID_RANGES = 256
};

/* A cell's bits while the layers are painted. */
enum {
    BLOCKED = 1,
    HAS_TILE = 2,
    IN_CHUNK = 4
};

typedef struct id_set {
    qd_id_range ranges[MOST_ID_RANGES];
    uint32_t count;
} id_set;

static qd_status read_solid_ids(const char *text, id_set *ids, qd_error *error) {
    if (text == NULL) {
        *ids = (id_set){{{1, UINT32_MAX}}, 1};
        return QD_OK;
    }
    qd_chars rest = {text, text + strlen(text)};
    ids->count = 0;
    do {
        if (ids->count == MOST_ID_RANGES) {
            return QD_FAIL(error, QD_ERROR_LIMIT, "--solid lists more than %d ids and ranges",
                           MOST_ID_RANGES);
        }
        if (!qd_id_range_parse(qd_chars_take_until(&rest, ','), &ids->ranges[ids->count++])) {
            return QD_FAIL(
                error, QD_ERROR_ARGUMENT,
                "--solid is \"%.60s\"; it takes tile ids and rising ranges, such as 3,10-12", text);
        }
    } while (qd_chars_length(rest) > 0);
    return QD_OK;
}

static bool holds(const id_set *ids, uint32_t id) {
    for (uint32_t i = 0; i < ids->count; i++) {
        if (ids->ranges[i].first <= id && id <= ids->ranges[i].last) {
            return true;
        }
    }
    return false;
}

static int64_t whole_tiles(double pixels, double side) {
    return side > 0 ? (int64_t)qd_clamp(floor(pixels / side + 0.5), INT32_MIN, INT32_MAX) : 0;
}

qd_tiled_shift qd_tiled_shift_of(const qd_tiled *tiled, const qd_tiled_layer *layer) {
    return (qd_tiled_shift){whole_tiles(layer->placement.offset.x, tiled->tile_size.x),
                            whole_tiles(layer->placement.offset.y, tiled->tile_size.y)};
}

static qd_tiled_chunk shifted(qd_tiled_chunk chunk, qd_tiled_shift shift) {
    chunk.x += shift.x;
    chunk.y += shift.y;
    return chunk;
}

static qd_tiled_chunk around(qd_tiled_chunk a, qd_tiled_chunk b) {
    const int64_t left = a.x < b.x ? a.x : b.x;
    const int64_t top = a.y < b.y ? a.y : b.y;
    const int64_t right = a.x + a.width > b.x + b.width ? a.x + a.width : b.x + b.width;
    const int64_t bottom = a.y + a.height > b.y + b.height ? a.y + a.height : b.y + b.height;
    return (qd_tiled_chunk){.x = left, .y = top, .width = right - left, .height = bottom - top};
}

/* An infinite map's goes round the chunks of every layer, so that coordinates do not depend on
 * those chosen, unless an offset takes one of those further out. */
static qd_tiled_chunk extent_of(const qd_tiled *tiled) {
    if (!tiled->is_infinite || tiled->chunks.count == 0) {
        return (qd_tiled_chunk){.width = tiled->width, .height = tiled->height};
    }
    qd_tiled_chunk all = tiled->chunks.items[0];
    for (uint32_t i = 0; i < tiled->layers.count; i++) {
        const qd_tiled_layer *layer = &tiled->layers.items[i];
        const qd_tiled_shift shift =
            layer->is_chosen ? qd_tiled_shift_of(tiled, layer) : (qd_tiled_shift){0, 0};
        for (uint32_t k = 0; k < layer->chunk_count; k++) {
            const qd_tiled_chunk chunk = tiled->chunks.items[layer->first_chunk + k];
            all = around(all, around(chunk, shifted(chunk, shift)));
        }
    }
    return all;
}

typedef struct canvas {
    qd_tiled *tiled;
    qd_tiled_chunk extent;
    id_set solid;
    uint8_t *cells;
    int64_t tiles_left;   /* to decode */
    uint32_t latest_id;   /* that blocked */
    qd_tiled_shift shift; /* from the layer being painted to the cells */
    uint64_t outside;     /* how many of its walls are off the map */
} canvas;

static int by_first_id(const void *a, const void *b) {
    const qd_tiled_tileset *first = a;
    const qd_tiled_tileset *second = b;
    return (first->first_id > second->first_id) - (first->first_id < second->first_id);
}

/* The tilesets are in order of their first ids. */
static void mark_tileset(const qd_tiled *tiled, uint32_t id) {
    uint32_t low = 0;
    for (uint32_t high = tiled->tilesets.count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (tiled->tilesets.items[middle].first_id <= id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low > 0) {
        tiled->tilesets.items[low - 1].has_walls = true;
    }
}

static void paint(void *user, int64_t x, int64_t y, uint32_t id) {
    canvas *target = user;
    if (id == 0) {
        return;
    }
    const bool is_solid = holds(&target->solid, id);
    x += target->shift.x;
    y += target->shift.y;
    if (x < 0 || y < 0 || x >= target->extent.width || y >= target->extent.height) {
        target->outside += is_solid;
        return;
    }
    target->cells[y * target->extent.width + x] |= is_solid ? HAS_TILE | BLOCKED : HAS_TILE;
    if (is_solid && id != target->latest_id) {
        target->latest_id = id;
        mark_tileset(target->tiled, id);
    }
}

/* Flips IN_CHUNK under a chunk of an infinite map. True if it was set anywhere. */
static bool flip_cover(const canvas *target, qd_tiled_chunk chunk) {
    chunk = shifted(chunk, target->shift);
    bool was_set = false;
    for (int64_t y = chunk.y; y < chunk.y + chunk.height; y++) {
        uint8_t *row = target->cells + y * target->extent.width + chunk.x;
        for (int64_t x = 0; x < chunk.width; x++) {
            was_set |= (row[x] & IN_CHUNK) != 0;
            row[x] ^= IN_CHUNK;
        }
    }
    return was_set;
}

static qd_status paint_chunks(canvas *target, const qd_tiled_layer *layer) {
    const qd_tiled *tiled = target->tiled;
    if (!tiled->is_infinite && layer->chunk_count != 1) {
        return QD_FAIL(tiled->error, QD_ERROR_INPUT, "it has %s <data>",
                       layer->chunk_count == 0 ? "no" : "more than one");
    }
    for (uint32_t i = 0; i < layer->chunk_count; i++) {
        const qd_tiled_chunk *chunk = &tiled->chunks.items[layer->first_chunk + i];
        QD_TRY(qd_tiled_charge(tiled, chunk, &target->tiles_left));
        if (tiled->is_infinite && flip_cover(target, *chunk)) {
            return QD_FAIL(tiled->error, QD_ERROR_INPUT, "its chunks overlap");
        }
        QD_TRY(qd_tiled_decode(tiled, layer, chunk, paint, target));
    }
    for (uint32_t i = 0; tiled->is_infinite && i < layer->chunk_count; i++) {
        flip_cover(target, tiled->chunks.items[layer->first_chunk + i]);
    }
    return QD_OK;
}

static qd_status paint_layer(canvas *target, const qd_tiled_layer *layer, qd_warnings warnings) {
    const qd_tiled *tiled = target->tiled;
    const char *name = tiled->source->name;
    const qd_tiled_shift shift = qd_tiled_shift_of(tiled, layer);
    target->shift = (qd_tiled_shift){shift.x - target->extent.x, shift.y - target->extent.y};
    target->outside = 0;
    QD_TRY(qd_tiled_blame_layer(tiled, layer, paint_chunks(target, layer)));
    const qd_vec2 offset = layer->placement.offset;
    if ((double)shift.x * tiled->tile_size.x != offset.x ||
        (double)shift.y * tiled->tile_size.y != offset.y) {
        qd_warn_at(warnings, name, layer->line,
                   "layer \"%s\" is offset by %g,%g pixels, which is not whole tiles; its walls "
                   "are moved by %lld,%lld tiles",
                   layer->path, offset.x, offset.y, (long long)shift.x, (long long)shift.y);
    }
    if (layer->placement.has_parallax) {
        qd_warn_at(warnings, name, layer->line,
                   "layer \"%s\" has a parallax factor, but its walls stay still", layer->path);
    }
    if (target->outside > 0) {
        qd_warn_at(warnings, name, layer->line,
                   "layer \"%s\" has walls off the map, which are left out: %s of them",
                   layer->path, qd_number_grouped(target->outside).text);
    }
    return QD_OK;
}

static void warn_of_result(const qd_tiled *tiled, qd_map_options options, const canvas *target) {
    const qd_tiled_chunk *extent = &target->extent;
    const char *name = tiled->source->name;
    if (extent->x != 0 || extent->y != 0) {
        qd_warn_at(options.warnings, name, 0, "tile 0,0 here is %lld,%lld in Tiled",
                   (long long)extent->x, (long long)extent->y);
    }
    const size_t tiles = (size_t)(extent->width * extent->height);
    if (options.solid != NULL && memchr(target->cells, 1, tiles) == NULL) {
        qd_warn_at(options.warnings, name, 0,
                   "no tile has an id in --solid; add the tileset's firstgid to the ids that "
                   "Tiled shows");
    }
    if (memchr(target->cells, 0, tiles) == NULL) {
        qd_warn_at(options.warnings, name, 0,
                   "every tile is a wall, and --solid chooses which tile ids block");
    }
}

static qd_status paint_map(canvas *target, qd_map_options options, qd_tilemap **map) {
    const qd_tiled *tiled = target->tiled;
    for (uint32_t i = 0; i < tiled->layers.count; i++) {
        if (tiled->layers.items[i].is_chosen) {
            QD_TRY(paint_layer(target, &tiled->layers.items[i], options.warnings));
        }
    }
    /* Id 0 is wherever no layer has a tile, whether or not a chunk says so. */
    const bool is_void_solid = holds(&target->solid, 0);
    for (int64_t i = 0; i < target->extent.width * target->extent.height; i++) {
        target->cells[i] =
            target->cells[i] != 0 ? (target->cells[i] & BLOCKED) != 0 : is_void_solid;
    }
    warn_of_result(tiled, options, target);
    QD_TRY(qd_tiled_warn_of_tilesets(tiled, options));
    return qd_tilemap_create((int32_t)target->extent.width, (int32_t)target->extent.height,
                             target->cells, &tiled->memory->allocator, map, tiled->error);
}

qd_status qd_tiled_make_map(qd_tiled *tiled, qd_map_options options, qd_map_file *file) {
    canvas target = {.tiled = tiled, .tiles_left = QD_MAP_MAX_TILES_READ};
    QD_TRY(read_solid_ids(options.solid, &target.solid, tiled->error));
    QD_TRY(qd_tiled_choose_layers(tiled, options));
    target.extent = extent_of(tiled);
    QD_TRY(qd_error_at(
        tiled->error, tiled->source->name, tiled->size_line,
        qd_tilemap_check_size(target.extent.width, target.extent.height, tiled->error)));
    if (tiled->tilesets.count > 1) {
        qsort(tiled->tilesets.items, tiled->tilesets.count, sizeof *tiled->tilesets.items,
              by_first_id);
    }
    target.cells =
        qd_allocate(tiled->memory, (size_t)target.extent.width, (size_t)target.extent.height);
    if (target.cells == NULL) {
        return QD_FAIL_MEMORY(tiled->error);
    }
    file->tile_size = tiled->tile_size;
    const qd_status status = paint_map(&target, options, &file->map);
    qd_free(tiled->memory, target.cells);
    return status == QD_OK ? qd_tiled_set_costs(tiled, target.extent, options, file->map) : status;
}
