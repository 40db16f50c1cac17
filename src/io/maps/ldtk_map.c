/* From an LDtk level's IntGrid layers to a tile map: which values block or cost, and where. */
#include "base/number.h"
#include "base/text.h"
#include "io/maps/ldtk.h"
#include "io/maps/map_costs.h"

#include <math.h>
#include <string.h>

enum {
    MOST_SOLID_KEYS = 256
};

/* A tile's bits while the layers are painted. */
enum {
    BLOCKED = 1,
    HAS_WALL_VALUE = 2, /* any but 0, in a layer that blocks */
    HAS_VALUE = 4
};

/* What one value of the layer being painted does. */
typedef struct meaning {
    const char *name; /* may be NULL */
    bool is_seen;
    uint8_t bits, mark;
} meaning;

typedef struct canvas {
    const char *file;
    qd_error *error;
    qd_map_options options;
    int64_t grid;          /* a tile's side, in pixels */
    int64_t width, height; /* in tiles */
    uint8_t *bits, *marks;
    qd_map_key solid[MOST_SOLID_KEYS];
    uint32_t solid_count;
    qd_map_costs costs;
    meaning meanings[QD_LDTK_MAX_VALUE + 1];
} canvas;

static qd_status read_solid(canvas *target, const char *text) {
    if (text == NULL) {
        return QD_OK;
    }
    qd_chars rest = {text, text + strlen(text)};
    do {
        if (target->solid_count == MOST_SOLID_KEYS) {
            return QD_FAIL(target->error, QD_ERROR_LIMIT, "--solid lists more than %d values",
                           MOST_SOLID_KEYS);
        }
        target->solid[target->solid_count++] = qd_map_key_of(qd_chars_take_until(&rest, ','));
    } while (qd_chars_length(rest) > 0);
    return QD_OK;
}

static bool is_solid(canvas *target, int64_t value, const char *name) {
    bool is_among = target->solid_count == 0 && value != 0;
    for (uint32_t i = 0; i < target->solid_count; i++) {
        is_among |= qd_map_key_finds(&target->solid[i], value, name);
    }
    return is_among;
}

static int64_t common_divisor(int64_t a, int64_t b) {
    return b == 0 ? a : common_divisor(b, a % b);
}

/* The grid is the coarsest that holds each wall's cell whole. Costs have no say in it, so that
 * coordinates do not depend on them. */
static qd_status measure(canvas *target, const qd_json *level, const qd_ldtk_layers *layers) {
    const qd_ldtk_layer *wall = layers->items;
    uint32_t read = 0;
    for (uint32_t i = 0; i < layers->count; i++) {
        if (layers->items[i].blocks) {
            wall = &layers->items[i];
            target->grid = common_divisor(wall->grid, target->grid);
        }
        read += layers->items[i].blocks || target->costs.count > 0;
    }
    const uint64_t width =
        qd_json_count(level, "pxWid", QD_LDTK_MAX_PIXELS, (uint64_t)(wall->width * wall->grid));
    const uint64_t height =
        qd_json_count(level, "pxHei", QD_LDTK_MAX_PIXELS, (uint64_t)(wall->height * wall->grid));
    QD_TRY(qd_json_status(level));
    target->width = (int64_t)ceil((double)width / (double)target->grid);
    target->height = (int64_t)ceil((double)height / (double)target->grid);
    qd_json_blame(level, qd_tilemap_check_size(target->width, target->height, target->error));
    if (qd_json_status(level) == QD_OK &&
        target->width * target->height * read > QD_MAP_MAX_TILES_READ) {
        qd_json_refuse(level, "the layers that are read have more tiles than the limit of %s",
                       qd_number_grouped(QD_MAP_MAX_TILES_READ).text);
    }
    return qd_json_status(level);
}

static void name_values(canvas *target, const qd_ldtk_layer *layer) {
    memset(target->meanings, 0, sizeof target->meanings);
    const json_t *values = json_object_get(layer->definition, "intGridValues");
    for (size_t i = 0; i < json_array_size(values) && i < QD_LDTK_MAX_VALUE; i++) {
        const json_t *entry = json_array_get(values, i);
        const double value = json_number_value(json_object_get(entry, "value"));
        if (value >= 1 && value <= QD_LDTK_MAX_VALUE) {
            target->meanings[(size_t)value].name =
                json_string_value(json_object_get(entry, "identifier"));
        }
    }
}

static const meaning *meaning_of(canvas *target, const qd_ldtk_layer *layer, int64_t value) {
    meaning *known = &target->meanings[value];
    if (!known->is_seen) {
        known->is_seen = true;
        known->bits = layer->blocks ? HAS_VALUE | HAS_WALL_VALUE : HAS_VALUE;
        known->bits |= layer->blocks && is_solid(target, value, known->name) ? BLOCKED : 0;
        known->mark = qd_map_costs_find(&target->costs, value, known->name);
    }
    return known;
}

/* The first tile whose centre is past a pixel, or `count` if there is none. */
static int64_t first_tile_from(const canvas *target, int64_t pixel, int64_t count) {
    return (int64_t)qd_clamp(floor((double)pixel / (double)target->grid + 0.5), 0, (double)count);
}

/* Paints the tiles whose centres the cell holds. False if there are none. */
static bool paint_cell(canvas *target, const qd_ldtk_layer *layer, int64_t cell,
                       const meaning *what) {
    const int64_t left = layer->offset_x + cell % layer->width * layer->grid;
    const int64_t top = layer->offset_y + cell / layer->width * layer->grid;
    const int64_t x_begin = first_tile_from(target, left, target->width);
    const int64_t x_end = first_tile_from(target, left + layer->grid, target->width);
    const int64_t y_begin = first_tile_from(target, top, target->height);
    const int64_t y_end = first_tile_from(target, top + layer->grid, target->height);
    for (int64_t y = y_begin; y < y_end && x_begin < x_end; y++) {
        for (int64_t i = y * target->width + x_begin; i < y * target->width + x_end; i++) {
            target->bits[i] |= what->bits;
            target->marks[i] = target->marks[i] != 0 ? target->marks[i] : what->mark;
        }
    }
    return x_begin < x_end && y_begin < y_end;
}

/* Ladders and water often share a layer with the walls. */
static void warn_of_values(const canvas *target, const qd_ldtk_layer *layer) {
    char list[QD_LDTK_LISTED_BYTES];
    qd_text text = qd_text_over(list, sizeof list);
    uint32_t count = 0;
    for (uint32_t value = 1; value <= QD_LDTK_MAX_VALUE; value++) {
        const meaning *known = &target->meanings[value];
        if (known->is_seen) {
            qd_text_add(&text, "%s%u", count++ > 0 ? ", " : "", value);
        }
        if (known->is_seen && known->name != NULL) {
            qd_text_add(&text, " \"%.60s\"", known->name);
        }
    }
    if (count > 1) {
        qd_warn_at(target->options.warnings, target->file, 0,
                   "every value in layer \"%.60s\" blocks, and --solid chooses among them: %s",
                   layer->name, list);
    }
}

static void warn_of_placement(const canvas *target, const qd_ldtk_layer *layer) {
    const int64_t grid = target->grid;
    if (layer->grid % grid != 0 || layer->offset_x % grid != 0 || layer->offset_y % grid != 0) {
        qd_warn_at(target->options.warnings, target->file, 0,
                   "layer \"%.60s\" has cells of %lld pixels, offset by %lld,%lld, which is not "
                   "whole tiles of %lld; each tile takes the cell at its centre",
                   layer->name, (long long)layer->grid, (long long)layer->offset_x,
                   (long long)layer->offset_y, (long long)grid);
    }
    if (json_number_value(json_object_get(layer->definition, "parallaxFactorX")) != 0 ||
        json_number_value(json_object_get(layer->definition, "parallaxFactorY")) != 0) {
        qd_warn_at(target->options.warnings, target->file, 0,
                   "layer \"%.60s\" has a parallax factor, but its cells stay still", layer->name);
    }
}

static qd_status paint_layer(canvas *target, const qd_ldtk_layer *layer) {
    const qd_json cells = qd_json_member(&layer->place, "intGridCsv");
    const int64_t count = (int64_t)json_array_size(cells.value);
    if (cells.value == NULL) {
        qd_json_refuse(&layer->place, "needs \"intGridCsv\", which LDtk saves from version 0.8");
    } else if (count != layer->width * layer->height) {
        qd_json_refuse(&cells, "must list %lld by %lld values, not %lld", (long long)layer->width,
                       (long long)layer->height, (long long)count);
    }
    name_values(target, layer);
    uint64_t outside = 0;
    bool has_effect = false;
    for (int64_t i = 0; i < count && qd_json_status(&cells) == QD_OK; i++) {
        const qd_json cell = qd_json_item(&cells, (size_t)i);
        const int64_t value = (int64_t)qd_json_as_count(&cell, QD_LDTK_MAX_VALUE, 0);
        if (value != 0) {
            const meaning *what = meaning_of(target, layer, value);
            outside += !paint_cell(target, layer, i, what) && (what->bits & BLOCKED) != 0;
            has_effect |= layer->blocks || what->mark != 0;
        }
    }
    QD_TRY(qd_json_status(&cells));
    if (layer->blocks && target->solid_count == 0) {
        warn_of_values(target, layer);
    }
    if (has_effect) {
        warn_of_placement(target, layer);
    }
    if (outside > 0) {
        qd_warn_at(target->options.warnings, target->file, 0,
                   "layer \"%.60s\" has walls off the map, which are left out: %s of them",
                   layer->name, qd_number_grouped(outside).text);
    }
    return QD_OK;
}

/* A level need not use every value, but a name that the project lacks is a mistake. */
static qd_status check_solid(canvas *target, const qd_ldtk_layers *layers) {
    bool is_anywhere = target->solid_count == 0;
    for (uint32_t i = 0; i < target->solid_count; i++) {
        is_anywhere |= target->solid[i].is_found;
    }
    char list[QD_LDTK_LISTED_BYTES];
    qd_text names = qd_text_over(list, sizeof list);
    for (uint32_t i = 0; i < layers->count && target->solid_count > 0; i++) {
        name_values(target, &layers->items[i]);
        for (int64_t value = 1; value <= QD_LDTK_MAX_VALUE && layers->items[i].blocks; value++) {
            const char *name = target->meanings[value].name;
            if (name != NULL) {
                qd_text_add(&names, "%s\"%.60s\"", names.length > 0 ? ", " : "", name);
                (void)is_solid(target, value, name);
            }
        }
    }
    for (uint32_t i = 0; i < target->solid_count; i++) {
        const qd_map_key *key = &target->solid[i];
        if (!key->is_found && key->ids.first > key->ids.last) {
            return QD_FAIL(
                target->error, QD_ERROR_ARGUMENT,
                "%s: --solid has \"%.*s\"; it takes values, rising ranges such as 2-4, "
                "and the names that the project gives values in the layers that block: %s",
                target->file, QD_QUOTED(key->text), names.length > 0 ? list : "none");
        }
    }
    if (!is_anywhere) {
        qd_warn_at(target->options.warnings, target->file, 0, "no cell has a value in --solid");
    }
    return QD_OK;
}

static qd_status paint_map(canvas *target, const qd_ldtk_layers *layers, qd_memory *memory,
                           qd_tilemap **map) {
    for (uint32_t i = 0; i < layers->count; i++) {
        if (layers->items[i].blocks || target->costs.count > 0) {
            QD_TRY(paint_layer(target, &layers->items[i]));
        }
    }
    const bool is_void_solid = is_solid(target, 0, NULL);
    int void_mark = -1; /* looked up when it is first needed, since that marks its key as found */
    for (int64_t i = 0; i < target->width * target->height; i++) {
        const uint8_t bits = target->bits[i];
        target->bits[i] = (bits & HAS_WALL_VALUE) != 0 ? bits & BLOCKED : is_void_solid;
        if ((bits & HAS_VALUE) == 0) {
            void_mark = void_mark < 0 ? qd_map_costs_find(&target->costs, 0, NULL) : void_mark;
            target->marks[i] = (uint8_t)void_mark;
        }
    }
    QD_TRY(check_solid(target, layers));
    QD_TRY(qd_tilemap_create((int32_t)target->width, (int32_t)target->height, target->bits,
                             &memory->allocator, map, target->error));
    return qd_map_costs_apply(&target->costs, target->marks, *map, target->file,
                              "a key is an IntGrid value, or its name in the project",
                              target->options.warnings, target->error);
}

static qd_status make_map(canvas *target, const qd_json *level, const qd_ldtk_layers *layers,
                          qd_memory *memory, qd_map_file *file) {
    QD_TRY(read_solid(target, target->options.solid));
    QD_TRY(qd_map_costs_parse(target->options.costs, &target->costs, target->error));
    QD_TRY(measure(target, level, layers));
    const size_t tiles = (size_t)(target->width * target->height);
    target->bits = qd_allocate(memory, tiles, 2);
    if (target->bits == NULL) {
        return QD_FAIL_MEMORY(target->error);
    }
    target->marks = target->bits + tiles;
    file->tile_size = (qd_vec2){(double)target->grid, (double)target->grid};
    const qd_status status = paint_map(target, layers, memory, &file->map);
    qd_free(memory, target->bits);
    return status;
}

qd_status qd_ldtk_make_map(const qd_json *level, const json_t *definitions, qd_map_options options,
                           qd_memory *memory, qd_map_file *file) {
    canvas *target = qd_allocate(memory, 1, sizeof *target);
    if (target == NULL) {
        return QD_FAIL_MEMORY(level->document->error);
    }
    target->file = level->document->source->name;
    target->error = level->document->error;
    target->options = options;
    const qd_json list = qd_json_member(level, "layerInstances");
    qd_ldtk_layers layers = {0};
    qd_status status = qd_ldtk_read_layers(&list, definitions, options, memory, &layers);
    if (status == QD_OK) {
        status = make_map(target, level, &layers, memory, file);
    }
    QD_ARRAY_FREE(memory, &layers);
    qd_free(memory, target);
    return status;
}
