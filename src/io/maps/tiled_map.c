/* From a Tiled map's chosen layers to a tile map: what blocks, where, and how large it is. */
#include "io/maps/tiled_lookup.h"

#include "geom/outline.h"

#include <math.h>
#include <string.h>

/* A cell's bits while the layers are painted. */
enum {
    BLOCKED = 1,
    HAS_TILE = 2,
    IN_CHUNK = 4
};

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
static qd_tiled_chunk extent_of_chunks(const qd_tiled *tiled) {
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

/* An infinite map also grows to hold the objects that block. */
static qd_tiled_chunk extent_of(const qd_tiled *tiled, const qd_level *level) {
    if (!tiled->is_infinite || level->shapes.count == 0) {
        return extent_of_chunks(tiled);
    }
    const qd_box bounds = qd_level_bounds(level);
    const qd_vec2 side = tiled->tile_size;
    const int64_t left =
        (int64_t)qd_clamp(floor(bounds.min.x / side.x + QD_TILE_MARGIN), INT32_MIN, INT32_MAX);
    const int64_t top =
        (int64_t)qd_clamp(floor(bounds.min.y / side.y + QD_TILE_MARGIN), INT32_MIN, INT32_MAX);
    const int64_t right =
        (int64_t)qd_clamp(ceil(bounds.max.x / side.x - QD_TILE_MARGIN), INT32_MIN, INT32_MAX);
    const int64_t bottom =
        (int64_t)qd_clamp(ceil(bounds.max.y / side.y - QD_TILE_MARGIN), INT32_MIN, INT32_MAX);
    return around(
        extent_of_chunks(tiled),
        (qd_tiled_chunk){.x = left, .y = top, .width = right - left, .height = bottom - top});
}

typedef enum effect {
    LEAVES_OPEN,
    FILLS_CELL,
    ADDS_SHAPES
} effect;

typedef struct canvas {
    qd_tiled *tiled;
    qd_tiled_lookup *lookup;
    qd_tiled_chunk extent;
    uint8_t *cells;
    qd_status status; /* of painting, which stops at a failure */

    /* The layer being painted. */
    qd_vec2 offset;          /* in pixels */
    qd_tiled_shift shift;    /* from its tiles to the cells */
    uint64_t walls, outside; /* how many of its tiles fill a cell, and how many are off the map */

    /* Its latest tile, which the next most often repeats. */
    qd_found_tile tile;
    qd_tiled_verdict verdict;
    effect effect;
} canvas;

/* A tile with no collision shapes blocks its own cell, wherever it is drawn. */
static void warn_of_image(const canvas *target) {
    const qd_found_tile *tile = &target->tile;
    const qd_warnings warnings = target->lookup->options.warnings;
    const char *name = target->tiled->source->name;
    const qd_vec2 grid = target->tiled->tile_size;
    const qd_vec2 offset = tile->tileset->offset;
    if (!tile->tileset->fits_grid && grid.x > 0 &&
        (tile->size.x != grid.x || tile->size.y != grid.y)) {
        qd_warn_at(warnings, name, 0,
                   "tileset \"%s\" has tiles of %g by %g pixels, but one with no collision shape "
                   "blocks just its cell of %g by %g",
                   tile->tileset->name, tile->size.x, tile->size.y, grid.x, grid.y);
    }
    if (offset.x != 0 || offset.y != 0) {
        qd_warn_at(
            warnings, name, 0,
            "tileset \"%s\" draws its tiles %g,%g pixels away from the cells that they block",
            tile->tileset->name, offset.x, offset.y);
    }
}

/* Maps are often passed round without their tilesets, and a tile's cell is known without one. */
static qd_status find_tile(canvas *target, qd_tiled_tileset *entry, uint32_t gid) {
    qd_tiled_lookup *lookup = target->lookup;
    const qd_status status = qd_tiled_find_tile(lookup, target->tiled, gid, &target->tile);
    if (status == QD_OK || status == QD_ERROR_MEMORY || lookup->is_refused ||
        qd_tiled_solid_needs_tiles(&lookup->solid)) {
        return status;
    }
    entry->is_unreadable = true;
    qd_warn_at(
        lookup->options.warnings, target->tiled->source->name, 0,
        "%s; it was not checked for collision shapes, so each of its tiles blocks a whole cell",
        lookup->error->message);
    return QD_OK;
}

static qd_status consider(canvas *target, uint32_t gid) {
    const qd_tiled_solid *solid = &target->lookup->solid;
    qd_tiled_tileset *entry = qd_tiled_tileset_of(target->tiled, gid & QD_TILED_ID_MASK);
    const qd_found_tile *tile = &target->tile;
    target->tile = (qd_found_tile){.gid = gid};
    target->effect = LEAVES_OPEN;
    if (!qd_tiled_solid_has_id(solid, gid & QD_TILED_ID_MASK)) {
        return QD_OK;
    }
    if (entry != NULL && !entry->is_unreadable) {
        QD_TRY(find_tile(target, entry, gid));
    }
    if (entry == NULL || tile->file == NULL) {
        target->effect = qd_tiled_solid_needs_tiles(solid) ? LEAVES_OPEN : FILLS_CELL;
        return QD_OK;
    }
    QD_TRY(qd_tiled_judge(target->lookup, &(qd_found_traits){tile->file, tile->tile->traits}, 1,
                          &target->verdict));
    if (tile->tile->shapes.count > 0) {
        target->effect = ADDS_SHAPES;
    } else if (target->verdict == QD_TILED_BLOCKS && !solid->needs_shapes) {
        target->effect = FILLS_CELL;
        if (!entry->has_walls) {
            warn_of_image(target);
        }
        entry->has_walls = true;
    }
    return QD_OK;
}

/* A shape that is just the tile's cell makes a plain wall, which merges with its neighbours. */
static qd_status add_shapes(canvas *target, int64_t x, int64_t y) {
    qd_level *level = target->lookup->level;
    const qd_vec2 side = target->tiled->tile_size;
    const uint32_t first = level->shapes.count;
    const qd_vec2 corner =
        qd_add(qd_multiply(side, (qd_vec2){(double)x, (double)y}), target->offset);
    QD_TRY(qd_tiled_place_tile(target->lookup, &target->tile, corner, target->verdict));
    const qd_vec2 cell =
        qd_multiply(side, (qd_vec2){(double)(x + target->shift.x + target->extent.x),
                                    (double)(y + target->shift.y + target->extent.y)});
    if (level->shapes.count == first) {
        target->effect = LEAVES_OPEN;
    } else if (level->shapes.count == first + 1) {
        const qd_level_shape *only = &level->shapes.items[first];
        if (only->kind == QD_LEVEL_BOX && qd_length(qd_sub(only->bounds.min, cell)) == 0 &&
            qd_length(qd_sub(only->bounds.max, qd_add(cell, side))) == 0) {
            qd_level_drop_shape(level);
            target->effect = FILLS_CELL;
        }
    }
    return QD_OK;
}

static void paint(void *user, int64_t x, int64_t y, uint32_t gid) {
    canvas *target = user;
    if ((gid & QD_TILED_ID_MASK) == 0 || target->status != QD_OK) {
        return;
    }
    if (gid != target->tile.gid) {
        target->status = consider(target, gid);
    }
    const int64_t column = x + target->shift.x;
    const int64_t row = y + target->shift.y;
    if (column < 0 || row < 0 || column >= target->extent.width || row >= target->extent.height) {
        target->outside += target->effect != LEAVES_OPEN;
        return;
    }
    if (target->effect == ADDS_SHAPES) {
        target->status = add_shapes(target, x, y);
    }
    target->walls += target->effect == FILLS_CELL;
    target->cells[row * target->extent.width + column] |=
        target->effect == FILLS_CELL ? HAS_TILE | BLOCKED : HAS_TILE;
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
        if (tiled->is_infinite && flip_cover(target, *chunk)) {
            return QD_FAIL(tiled->error, QD_ERROR_INPUT, "its chunks overlap");
        }
        QD_TRY(qd_tiled_decode(tiled, layer, chunk, paint, target));
        QD_TRY(target->status);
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
    target->offset = layer->placement.offset;
    target->walls = target->outside = 0;
    target->tile.gid = 0;
    const uint32_t earlier_shapes = target->lookup->level->shapes.count;
    QD_TRY(qd_tiled_blame_layer(tiled, layer, paint_chunks(target, layer)));
    const qd_vec2 offset = layer->placement.offset;
    const bool has_walls = target->walls > 0 || qd_tiled_solid_has_id(&target->lookup->solid, 0);
    if (has_walls && ((double)shift.x * tiled->tile_size.x != offset.x ||
                      (double)shift.y * tiled->tile_size.y != offset.y)) {
        qd_warn_at(warnings, name, layer->line,
                   "layer \"%s\" is offset by %g,%g pixels, which is not whole tiles; its walls "
                   "are moved by %lld,%lld tiles",
                   layer->path, offset.x, offset.y, (long long)shift.x, (long long)shift.y);
    }
    if (has_walls || target->lookup->level->shapes.count > earlier_shapes) {
        qd_tiled_warn_of_parallax(tiled, layer, warnings);
    }
    if (target->outside > 0) {
        qd_warn_at(warnings, name, layer->line,
                   "layer \"%s\" has walls off the map, which are left out: %s of them",
                   layer->path, qd_number_grouped(target->outside).text);
    }
    return QD_OK;
}

static void warn_of_result(const canvas *target, uint32_t idle_shapes) {
    const qd_tiled_chunk *extent = &target->extent;
    const qd_map_options *options = &target->lookup->options;
    const char *name = target->tiled->source->name;
    if (extent->x != 0 || extent->y != 0) {
        qd_warn_at(options->warnings, name, 0, "tile 0,0 here is %lld,%lld in Tiled",
                   (long long)extent->x, (long long)extent->y);
    }
    const size_t tiles = (size_t)(extent->width * extent->height);
    if (idle_shapes > 0) {
        qd_warn_at(options->warnings, name, 0,
                   "some shapes are off the map or only on the lines between tiles, and so block "
                   "no path or sight: %s of them",
                   qd_number_grouped(idle_shapes).text);
    } else if (options->solid != NULL && memchr(target->cells, 1, tiles) == NULL) {
        qd_warn_at(options->warnings, name, 0, "%s",
                   target->lookup->solid.has_ids
                       ? "no tile has an id in --solid; add the tileset's firstgid to the ids that "
                         "Tiled shows"
                       : "no tile or object has what --solid asks for, so nothing blocks");
    }
    if (memchr(target->cells, 0, tiles) == NULL) {
        qd_warn_at(options->warnings, name, 0,
                   "every tile is a wall, and --solid chooses which tiles block");
    }
}

static qd_status paint_map(canvas *target, qd_tilemap **map) {
    const qd_tiled *tiled = target->tiled;
    const qd_map_options options = target->lookup->options;
    qd_level *level = target->lookup->level;
    for (uint32_t i = 0; i < tiled->layers.count; i++) {
        const qd_tiled_layer *layer = &tiled->layers.items[i];
        if (layer->is_chosen && !layer->is_object_layer) {
            QD_TRY(paint_layer(target, layer, options.warnings));
        }
    }
    /* Id 0 is wherever no layer has a tile, whether or not a chunk says so. */
    const bool is_void_solid = qd_tiled_solid_has_id(&target->lookup->solid, 0);
    const int32_t width = (int32_t)target->extent.width;
    const int32_t height = (int32_t)target->extent.height;
    for (int32_t i = 0; i < width * height; i++) {
        target->cells[i] =
            target->cells[i] != 0 ? (target->cells[i] & BLOCKED) != 0 : is_void_solid;
    }
    const qd_allocator *allocator = &tiled->memory->allocator;
    if (options.detail != QD_MAP_TILES && level->shapes.count > 0) {
        QD_TRY(qd_tilemap_create(width, height, target->cells, allocator, &level->walls,
                                 tiled->error));
    }
    qd_level_finish(level, qd_multiply(tiled->tile_size, (qd_vec2){(double)-target->extent.x,
                                                                   (double)-target->extent.y}));
    uint32_t idle_shapes;
    QD_TRY(qd_error_at(
        tiled->error, tiled->source->name, tiled->size_line,
        qd_level_cover(level, width, height, target->cells, &idle_shapes, tiled->error)));
    warn_of_result(target, idle_shapes);
    QD_TRY(qd_tilemap_create(width, height, target->cells, allocator, map, tiled->error));
    return qd_tiled_set_costs(tiled, target->extent, options, *map);
}

static qd_status make_map(qd_tiled_lookup *lookup, qd_tilemap **map) {
    qd_tiled *tiled = lookup->map;
    QD_TRY(qd_tiled_solid_parse(lookup->options.solid, &lookup->solid, tiled->error));
    QD_TRY(qd_tiled_choose_layers(tiled, lookup->options, &lookup->solid));
    QD_TRY(qd_tiled_place_objects(lookup));
    canvas target = {tiled, lookup, .extent = extent_of(tiled, lookup->level)};
    QD_TRY(qd_error_at(
        tiled->error, tiled->source->name, tiled->size_line,
        qd_tilemap_check_size(target.extent.width, target.extent.height, tiled->error)));
    QD_TRY(qd_tiled_check_sizes(tiled, lookup->options.costs != NULL));
    target.cells =
        qd_allocate(tiled->memory, (size_t)target.extent.width, (size_t)target.extent.height);
    if (target.cells == NULL) {
        return QD_FAIL_MEMORY(tiled->error);
    }
    const qd_status status = paint_map(&target, map);
    qd_free(tiled->memory, target.cells);
    return status;
}

qd_status qd_tiled_make_map(qd_tiled *tiled, qd_map_options options, qd_map_file *file) {
    qd_tiled_lookup lookup = {.map = tiled,
                              .options = options,
                              .level = qd_level_create(&tiled->memory->allocator),
                              .error = tiled->error};
    if (lookup.level == NULL) {
        return QD_FAIL_MEMORY(tiled->error);
    }
    file->tile_size = lookup.level->tile_size = tiled->tile_size;
    const qd_status status = make_map(&lookup, &file->map);
    qd_tiled_lookup_free(&lookup);
    if (status == QD_OK && options.detail != QD_MAP_TILES) {
        file->level = lookup.level;
    } else {
        qd_level_destroy(lookup.level);
    }
    return status;
}
