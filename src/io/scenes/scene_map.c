/* A scene's "map". */
#include "io/maps/level.h"
#include "io/maps/map_reader.h"
#include "io/scenes/scene_reader.h"
#include "io/text/file_name.h"

#include <string.h>

enum {
    MOST_COST_TILES = 4 * QD_MAX_MAP_TILES
};

static void read_row(const qd_json *row, int32_t y, qd_tilemap *map) {
    const char *letters = json_string_value(row->value);
    const size_t width = (size_t)qd_tilemap_width(map);
    if (letters == NULL) {
        qd_json_refuse_value(row, "text, with . for an open tile and # for a wall");
    } else if (letters[strspn(letters, ".#@+")] != '\0') {
        qd_json_refuse(row,
                       "tile %zu must be . if it is open, # or @ if it is a wall, or + if a shape "
                       "covers part of it",
                       strspn(letters, ".#@+"));
    } else if (strlen(letters) != width) {
        qd_json_refuse(row, "has %zu tiles, but the first row has %zu", strlen(letters), width);
    } else {
        for (int32_t x = 0; letters[x] != '\0'; x++) {
            qd_tilemap_set_blocked(map, (qd_tile){x, y}, letters[x] != '.');
        }
    }
}

static qd_status start_level(qd_scene_reader *reader) {
    reader->level = qd_level_create(&reader->memory.allocator);
    if (reader->level == NULL) {
        return QD_FAIL_MEMORY(reader->error);
    }
    return qd_tilemap_copy(reader->map, &reader->memory.allocator, &reader->level->walls,
                           reader->error);
}

/* The shapes themselves are among the scene's bodies. */
static qd_status find_whole_walls(qd_scene_reader *reader, const json_t *rows) {
    for (size_t y = 0; y < json_array_size(rows); y++) {
        const char *letters = json_string_value(json_array_get(rows, y));
        for (const char *at = strchr(letters, '+'); at != NULL; at = strchr(at + 1, '+')) {
            QD_TRY(reader->level == NULL ? start_level(reader) : QD_OK);
            qd_tilemap_set_blocked(reader->level->walls,
                                   (qd_tile){(int32_t)(at - letters), (int32_t)y}, false);
        }
    }
    return QD_OK;
}

static void read_rows(qd_scene_reader *reader, const qd_json *rows) {
    const double height = (double)json_array_size(rows->value);
    const double width = (double)json_string_length(json_array_get(rows->value, 0));
    if (width == 0) {
        qd_json_refuse(rows, "must be a list of rows of tiles, such as [\"..#\", \"...\"]");
        return;
    }
    qd_json_blame(rows, qd_tilemap_create((int32_t)qd_min(width, INT32_MAX),
                                          (int32_t)qd_min(height, INT32_MAX), NULL,
                                          &reader->memory.allocator, &reader->map, reader->error));
    for (int32_t y = 0; y < height && qd_json_status(rows) == QD_OK; y++) {
        const qd_json row = qd_json_item(rows, (size_t)y);
        read_row(&row, y, reader->map);
    }
    if (qd_json_status(rows) == QD_OK) {
        qd_json_blame(rows, find_whole_walls(reader, rows->value));
    }
}

typedef struct cost_grid {
    const qd_tilemap *map;
    double *costs;
    double tiles_left; /* that areas may yet cover, so that overlapping ones cannot take hours */
} cost_grid;

static void read_cost_area(void *user, const qd_json *item) {
    cost_grid *grid = user;
    const int32_t map_width = qd_tilemap_width(grid->map);
    const int32_t map_height = qd_tilemap_height(grid->map);
    if (json_array_size(item->value) != 5) {
        qd_json_refuse_value(item, "[x, y, width, height, cost]");
        return;
    }
    int32_t numbers[4];
    for (size_t i = 0; i < 4; i++) {
        const qd_json number = qd_json_item(item, i);
        numbers[i] = (int32_t)qd_json_as_count(&number, QD_MAX_MAP_SIDE, 0);
    }
    const qd_tile_rect area = {numbers[0], numbers[1], numbers[2], numbers[3]};
    const qd_json last = qd_json_item(item, 4);
    const double cost = qd_json_as_number(&last, QD_ANY_NUMBER, 1);
    grid->tiles_left -= area.width * area.height;
    if (area.x + area.width > map_width || area.y + area.height > map_height) {
        qd_json_refuse(item, "reaches off the map, which is %d by %d", map_width, map_height);
    } else if (grid->tiles_left < 0) {
        qd_json_refuse(item, "the areas so far cover more than the limit of %d tiles",
                       MOST_COST_TILES);
    } else if (qd_json_status(item) == QD_OK) {
        qd_json_blame(item, qd_tilemap_check_cost(cost, item->document->error));
    }
    for (int32_t y = area.y; y < area.y + area.height && qd_json_status(item) == QD_OK; y++) {
        for (int32_t x = area.x; x < area.x + area.width; x++) {
            grid->costs[y * map_width + x] = cost;
        }
    }
}

static void read_cost_areas(qd_scene_reader *reader, const qd_json *map) {
    const qd_json areas = qd_json_member(map, "cost_areas");
    if (areas.value == NULL || qd_json_status(map) != QD_OK) {
        return;
    }
    const int32_t width = qd_tilemap_width(reader->map);
    const int32_t count = width * qd_tilemap_height(reader->map);
    cost_grid grid = {reader->map, qd_allocate(&reader->memory, (size_t)count, sizeof(double)),
                      MOST_COST_TILES};
    if (grid.costs == NULL) {
        qd_json_blame(&areas, QD_FAIL_MEMORY(reader->error));
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        grid.costs[i] = qd_tilemap_cost(reader->map, (qd_tile){i % width, i / width});
    }
    qd_json_each(&areas, read_cost_area, &grid);
    if (qd_json_status(map) == QD_OK) {
        qd_json_blame(&areas, qd_tilemap_set_costs(reader->map, grid.costs, reader->error));
    }
    qd_free(&reader->memory, grid.costs);
}

static void set_tile_size(qd_world_def *def, qd_vec2 size) {
    def->tile_size = size.x;
    def->tile_height = size.y;
}

/* "layer" is one name or a list of them. `names` is all NULL at first. */
static void read_layer_names(const qd_json *map, const char *names[QD_MAX_NAMED_LAYERS]) {
    const qd_json list = qd_json_member(map, "layer");
    const size_t count = json_array_size(list.value);
    if (!json_is_array(list.value)) {
        names[0] = qd_json_text(map, "layer", NULL);
    } else if (count == 0 || count > QD_MAX_NAMED_LAYERS) {
        qd_json_refuse(&list, "must list from 1 to %d layers", QD_MAX_NAMED_LAYERS);
    }
    for (size_t i = 0; i < count && qd_json_status(map) == QD_OK; i++) {
        const qd_json item = qd_json_item(&list, i);
        names[i] = json_string_value(item.value);
        if (names[i] == NULL) {
            qd_json_refuse_value(&item, "a layer's name");
        }
    }
}

static void warn_of_idle_choice(const qd_scene_reader *reader, const qd_json *map) {
    const qd_map_options given = qd_map_options_of(reader->request->options);
    if (given.layers != NULL || given.solid != NULL || qd_json_has(map, "layer") ||
        qd_json_has(map, "solid")) {
        qd_warn_at(
            given.warnings, map->document->source->name, 0,
            "the scene holds its map as rows, so a choice of layers or of solid ids does nothing");
    }
    if (given.costs != NULL || given.level != NULL || qd_json_has(map, "costs") ||
        qd_json_has(map, "level")) {
        qd_warn_at(given.warnings, map->document->source->name, 0,
                   "the scene holds its map as rows, so a level or a list of costs does nothing; "
                   "\"cost_areas\" gives rows their costs");
    }
}

static void read_file(qd_scene_reader *reader, const qd_json *map, qd_world_def *def) {
    const char *name = qd_json_text(map, "file", "");
    const char *layers[QD_MAX_NAMED_LAYERS + 1] = {0};
    read_layer_names(map, layers);
    qd_map_options options = qd_map_options_of(reader->request->options);
    options.detail = QD_MAP_SHAPES;
    if (options.layers == NULL && layers[0] != NULL) {
        options.layers = layers;
    }
    options.solid = options.solid != NULL ? options.solid : qd_json_text(map, "solid", NULL);
    options.costs = options.costs != NULL ? options.costs : qd_json_text(map, "costs", NULL);
    options.level = options.level != NULL ? options.level : qd_json_text(map, "level", NULL);
    if (qd_json_status(map) != QD_OK) {
        return;
    }
    const char *scene = map->document->source->name;
    char path[QD_PATH_SIZE];
    const qd_json place = qd_json_member(map, "file");
    /* A bare "-" would mean standard input. */
    if (!qd_file_name_beside(path, sizeof path, strcmp(name, "-") == 0 ? "./" : scene, name)) {
        qd_json_refuse(&place, "the path is too long");
        return;
    }
    qd_map_file file = {0};
    qd_json_blame(&place,
                  qd_map_read(path, options, &reader->memory.allocator, &file, reader->error));
    reader->map = file.map;
    reader->level = file.level;
    if (file.tile_size.x > 0) {
        set_tile_size(def, file.tile_size);
    }
}

void qd_scene_read_map(qd_scene_reader *reader, const qd_json *map, qd_world_def *def) {
    static const char *const keys[] = {"file",  "rows",  "tile",       "layer", "solid",
                                       "costs", "level", "cost_areas", NULL};
    if (!qd_json_check_keys(map, keys)) {
        return;
    }
    const qd_json rows = qd_json_member(map, "rows");
    def->map = reader->request->map;
    if (def->map == NULL) {
        if (qd_json_has(map, "file") == (rows.value != NULL)) {
            qd_json_refuse(map, "needs either \"file\" or \"rows\"");
        } else if (rows.value != NULL) {
            read_rows(reader, &rows);
            warn_of_idle_choice(reader, map);
        } else {
            read_file(reader, map, def);
        }
        read_cost_areas(reader, map);
        def->map = reader->map;
    }
    const qd_json tile = qd_json_member(map, "tile");
    if (json_is_array(tile.value)) {
        set_tile_size(def, qd_json_vec2(map, "tile", QD_POSITIVE, qd_tile_size(def)));
    } else if (tile.value != NULL) {
        const double side = qd_json_as_number(&tile, QD_POSITIVE, def->tile_size);
        set_tile_size(def, (qd_vec2){side, side});
    }
    if (def->map != NULL) {
        const qd_tile_rect all = {0, 0, qd_tilemap_width(def->map), qd_tilemap_height(def->map)};
        def->size = qd_tiles_box(qd_tile_size(def), all).max;
    }
}

void qd_scene_add_map_shapes(qd_scene_reader *reader, const qd_json *root) {
    const qd_level *level = reader->level != NULL ? reader->level : reader->request->level;
    if (level != NULL && qd_json_status(root) == QD_OK) {
        const qd_json map = qd_json_member(root, "map");
        qd_json_blame(&map, qd_level_add_bodies(level, reader->world, reader->error));
    }
}
