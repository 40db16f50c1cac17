/* From a Tiled map's layers to a tile map: which layer, which ids, and how large. */
#include "base/text.h"
#include "io/tiled.h"
#include "io/warning.h"
#include "tiles/tilemap.h"

#include <strings.h>

enum {
    MOST_ID_RANGES = 256,
    MOST_LISTED_BYTES = 600
};

typedef struct id_set {
    struct {
        int64_t first, last;
    } ranges[MOST_ID_RANGES];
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
        qd_chars last = qd_chars_take_until(&rest, ',');
        const bool is_range = memchr(last.begin, '-', qd_chars_length(last)) != NULL;
        const qd_chars first = qd_chars_take_until(&last, '-');
        int64_t *low = &ids->ranges[ids->count].first;
        int64_t *high = &ids->ranges[ids->count++].last;
        if (!qd_chars_whole_number(first, low) ||
            !qd_chars_whole_number(is_range ? qd_chars_trimmed(last) : first, high) ||
            *high < *low) {
            return QD_FAIL(
                error, QD_ERROR_ARGUMENT,
                "--solid is \"%.60s\"; it takes tile ids and rising ranges, such as 3,10-12", text);
        }
    } while (qd_chars_length(rest) > 0);
    return QD_OK;
}

typedef bool layer_test(const qd_tiled_layer *layer, const char *wanted);

static const char *name_of(const qd_tiled_layer *layer) {
    return layer->path + layer->name_offset;
}

static bool has_path(const qd_tiled_layer *layer, const char *wanted) {
    return strcmp(layer->path, wanted) == 0;
}

static bool has_name(const qd_tiled_layer *layer, const char *wanted) {
    return strcmp(name_of(layer), wanted) == 0;
}

static bool has_name_in_any_case(const qd_tiled_layer *layer, const char *wanted) {
    return strcasecmp(name_of(layer), wanted) == 0;
}

static bool is_named_for_walls(const qd_tiled_layer *layer, const char *wanted) {
    static const char *const names[] = {"collision", "collisions", "wall",     "walls",  "obstacle",
                                        "obstacles", "solid",      "blocking", "blocked"};
    (void)wanted;
    bool is_among = false;
    for (size_t i = 0; i < QD_COUNT_OF(names); i++) {
        is_among |= has_name_in_any_case(layer, names[i]);
    }
    return is_among;
}

static uint32_t count_layers(const qd_tiled *tiled, layer_test *test, const char *wanted,
                             const qd_tiled_layer **found) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < tiled->layers.count; i++) {
        if (test(&tiled->layers.items[i], wanted)) {
            *found = &tiled->layers.items[i];
            count++;
        }
    }
    return count;
}

static qd_status refuse_choice(const qd_tiled *tiled, const char *wanted, uint32_t matches) {
    char buffer[QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(buffer, sizeof buffer);
    if (wanted == NULL) {
        qd_text_add(&text,
                    "there are %u tile layers; use --layer to name the one whose tiles block:",
                    tiled->layers.count);
    } else {
        qd_text_add(&text, "%s tile layer is called \"%.60s\"; the tile layers are",
                    matches == 0 ? "no" : "more than one", wanted);
    }
    uint32_t listed = 0;
    for (; listed < tiled->layers.count && text.length < MOST_LISTED_BYTES; listed++) {
        qd_text_add(&text, "%s \"%s\"", listed > 0 ? "," : "", tiled->layers.items[listed].path);
    }
    return QD_FAIL(tiled->error, QD_ERROR_ARGUMENT, "%s: %s%s", tiled->source->name, buffer,
                   listed < tiled->layers.count ? " and more" : "");
}

static qd_status choose_layer(const qd_tiled *tiled, const char *wanted,
                              const qd_tiled_layer **layer) {
    static layer_test *const strictest_first[] = {has_path, has_name, has_name_in_any_case};
    if (tiled->layers.count == 0) {
        return QD_FAIL_AT(tiled->error, tiled->source->name, tiled->size_line,
                          "the map has no tile layer; walls come from tiles, not from objects");
    }
    *layer = tiled->layers.items;
    uint32_t matches = 0;
    if (wanted == NULL) {
        matches =
            tiled->layers.count == 1 ? 1 : count_layers(tiled, is_named_for_walls, NULL, layer);
    }
    for (size_t i = 0; wanted != NULL && matches == 0 && i < QD_COUNT_OF(strictest_first); i++) {
        matches = count_layers(tiled, strictest_first[i], wanted, layer);
    }
    return matches == 1 ? QD_OK : refuse_choice(tiled, wanted, matches);
}

/* Round the chunks of every layer, so that coordinates do not depend on the one chosen. */
static qd_tiled_chunk extent_of(const qd_tiled *tiled) {
    if (tiled->chunks.count == 0) {
        return (qd_tiled_chunk){.width = tiled->width, .height = tiled->height};
    }
    qd_tiled_chunk all = tiled->chunks.items[0];
    for (uint32_t i = 1; i < tiled->chunks.count; i++) {
        const qd_tiled_chunk *chunk = &tiled->chunks.items[i];
        const int64_t left = all.x < chunk->x ? all.x : chunk->x;
        const int64_t top = all.y < chunk->y ? all.y : chunk->y;
        const int64_t widths[] = {all.x + all.width - left, chunk->x + chunk->width - left};
        const int64_t heights[] = {all.y + all.height - top, chunk->y + chunk->height - top};
        all = (qd_tiled_chunk){.x = left,
                               .y = top,
                               .width = widths[widths[1] > widths[0]],
                               .height = heights[heights[1] > heights[0]]};
    }
    return all;
}

typedef struct canvas {
    qd_tiled_chunk extent;
    id_set solid;
    uint8_t *blocked;
} canvas;

static void paint(void *user, int64_t x, int64_t y, uint32_t id) {
    canvas *target = user;
    bool is_solid = false;
    for (uint32_t i = 0; i < target->solid.count && !is_solid; i++) {
        is_solid = target->solid.ranges[i].first <= id && id <= target->solid.ranges[i].last;
    }
    target->blocked[(y - target->extent.y) * target->extent.width + x - target->extent.x] |=
        is_solid;
}

static qd_status paint_chunks(const qd_tiled *tiled, const qd_tiled_layer *layer, canvas *target) {
    if (layer->chunk_count == 0 && !tiled->is_infinite) {
        return QD_FAIL(tiled->error, QD_ERROR_INPUT, "it has no <data>");
    }
    int64_t area_left = target->extent.width * target->extent.height;
    for (uint32_t i = 0; i < layer->chunk_count; i++) {
        const qd_tiled_chunk *chunk = &tiled->chunks.items[layer->first_chunk + i];
        area_left -= chunk->width * chunk->height;
        if (area_left < 0) {
            return QD_FAIL(tiled->error, QD_ERROR_INPUT, "its chunks overlap");
        }
        QD_TRY(qd_tiled_decode(tiled, layer, chunk, paint, target));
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
    if (options.solid != NULL && memchr(target->blocked, 1, tiles) == NULL) {
        qd_warn_at(options.warnings, name, 0,
                   "no tile has an id in --solid; add the tileset's firstgid to the ids that "
                   "Tiled shows");
    }
    if (memchr(target->blocked, 0, tiles) == NULL) {
        qd_warn_at(options.warnings, name, 0,
                   "every tile is a wall, and --solid chooses which tile ids block");
    }
}

static qd_status paint_layer(const qd_tiled *tiled, const char *wanted, qd_warnings warnings,
                             canvas *target) {
    const qd_tiled_layer *layer;
    QD_TRY(choose_layer(tiled, wanted, &layer));
    if (wanted == NULL && tiled->layers.count > 1) {
        qd_warn_at(warnings, tiled->source->name, 0,
                   "the walls are layer \"%.60s\", and --layer chooses another", layer->path);
    }
    const qd_status status = paint_chunks(tiled, layer, target);
    if (status != QD_OK) {
        qd_error_prefix(tiled->error, "%s:%u: layer \"%s\": ", tiled->source->name,
                        layer->line > 0 ? layer->line
                                        : qd_tiled_line_of_string(tiled, name_of(layer)),
                        layer->path);
    }
    return status;
}

qd_status qd_tiled_make_map(const qd_tiled *tiled, qd_map_options options, qd_map_file *file) {
    canvas target = {.extent = extent_of(tiled)};
    const qd_tiled_chunk *extent = &target.extent;
    const char *name = tiled->source->name;
    qd_status status = qd_tilemap_check_size(extent->width, extent->height, tiled->error);
    if (status != QD_OK) {
        qd_error_prefix(tiled->error, "%s:%u: ", name, tiled->size_line);
        return status;
    }
    QD_TRY(read_solid_ids(options.solid, &target.solid, tiled->error));
    target.blocked = qd_allocate(tiled->memory, (size_t)extent->width, (size_t)extent->height);
    if (target.blocked == NULL) {
        return QD_FAIL_MEMORY(tiled->error);
    }
    if (options.layers == NULL) {
        status = paint_layer(tiled, NULL, options.warnings, &target);
    }
    for (size_t i = 0; status == QD_OK && options.layers != NULL && options.layers[i] != NULL;
         i++) {
        status = paint_layer(tiled, options.layers[i], options.warnings, &target);
    }
    if (status == QD_OK) {
        warn_of_result(tiled, options, &target);
        file->tile_size =
            tiled->tile_size.x > 0
                ? (qd_vec2){tiled->tile_size.x,
                            tiled->tile_size.y > 0 ? tiled->tile_size.y : tiled->tile_size.x}
                : (qd_vec2){0, 0};
        status = qd_tilemap_create((int32_t)extent->width, (int32_t)extent->height, target.blocked,
                                   &tiled->memory->allocator, &file->map, tiled->error);
    }
    qd_free(tiled->memory, target.blocked);
    return status;
}
