#include "io/input.h"

#include "base/os/file.h"
#include "io/maps/ldtk.h"
#include "io/maps/map_reader.h"
#include "io/recordings/recording.h"
#include "io/text/file_name.h"
#include "io/text/json_scan.h"
#include "io/text/names.h"
#include "world/unstable.h"

#include <string.h>
#include <strings.h>

/* What a bare map is furnished with. */
enum {
    OPEN_TILES_A_BODY = 3,
    MOST_BODIES = 20000,
    OPEN_TILES_AN_AGENT = 100,
    MOST_AGENTS = 40,
    SECONDS_TO_CROSS = 16,
    LEAST_TILES_A_SECOND = 4
};

typedef enum kind {
    SCENE,
    MAP,
    BOX_LIST,
    RECORDING
} kind;

static kind kind_of(const qd_source *source) {
    const char *start = qd_json_past_spaces(source->text);
    if (qd_file_name_has_extension(source->name, ".csv") ||
        qd_file_name_has_extension(source->name, ".tsv")) {
        return BOX_LIST;
    }
    if (qd_recording_is_named(source->name) || qd_recording_is_text(start)) {
        return RECORDING;
    }
    if (qd_file_name_has_extension(source->name, ".map") ||
        qd_file_name_has_extension(source->name, ".tmx") ||
        qd_file_name_has_extension(source->name, ".tmj") ||
        strncasecmp(start, "type octile", 11) == 0 || *start == '<' ||
        qd_json_find_member(start, "layers") != NULL ||
        qd_json_find_member(start, "tilewidth") != NULL || qd_ldtk_is_source(source)) {
        return MAP;
    }
    return *start == '{' || qd_file_name_has_extension(source->name, ".json") ? SCENE : BOX_LIST;
}

/* A map opens as a scene of its own, so that every option acts as it does on any other. */
static qd_status furnish_map(const char *name, const qd_map_file *file, qd_scene_request request,
                             qd_world **world, qd_error *error) {
    const int32_t width = qd_tilemap_width(file->map);
    const int32_t height = qd_tilemap_height(file->map);
    uint32_t open = 0;
    for (int32_t y = 0; y < height; y++) {
        for (int32_t x = 0; x < width; x++) {
            open += !qd_tilemap_is_blocked(file->map, (qd_tile){x, y});
        }
    }
    const qd_vec2 size = qd_map_tile_size(file);
    const double tile = qd_min(size.x, size.y);
    const double speed =
        tile * qd_max(LEAST_TILES_A_SECOND, (double)qd_max_i32(width, height) / SECONDS_TO_CROSS);
    char text[QD_MESSAGE_SIZE];
    snprintf(
        text, sizeof text,
        "{\"shrink\": true, \"map\": {\"tile\": [%s, %s]}, \"agents\": {\"count\": %u, \"speed\": "
        "%s}, \"scatter\": "
        "[{\"count\": %u, \"radius\": [%s, %s], \"speed\": [0, %s]}]}",
        qd_number_exact(size.x).text, qd_number_exact(size.y).text,
        qd_min_u32(MOST_AGENTS, (open + OPEN_TILES_AN_AGENT - 1) / OPEN_TILES_AN_AGENT),
        qd_number_exact(speed).text,
        qd_max_u32(open > 1, qd_min_u32(MOST_BODIES, open / OPEN_TILES_A_BODY)),
        qd_number_exact(tile / 8).text, qd_number_exact(tile / 4).text,
        qd_number_exact(tile * LEAST_TILES_A_SECOND).text);
    request.map = file->map;
    request.level = file->level;
    request.is_hidden = true;
    return qd_scene_parse(&(qd_source){name, text, strlen(text), NULL}, &request, world, error);
}

static qd_status open_source(const char *path, const qd_source *source,
                             const qd_scene_request *request, qd_input *input, qd_error *error) {
    const qd_input_options *options = request->options;
    const qd_allocator *allocator = &request->host->allocator;
    if (qd_file_name_has_extension(source->name, ".scen")) {
        return QD_FAIL(
            error, QD_ERROR_INPUT,
            "%s: this is a list of path queries; run it with `quadrille path MAP --scen FILE`",
            source->name);
    }
    const kind found = kind_of(source);
    if (options->on_read != NULL) {
        QD_TRY(options->on_read(path, found == SCENE, error));
    }
    if (found == RECORDING) {
        return qd_recording_load(source, NULL, options->warnings, allocator, &input->boxes, error);
    }
    if (found == BOX_LIST) {
        const bool ignores_quotes = options->quotes != NULL && strcmp(options->quotes, "none") == 0;
        const qd_box_options boxes = {options->columns, ignores_quotes, options->warnings};
        return qd_box_list_parse(source, boxes, allocator, &input->boxes, error);
    }
    if (options->encoding != NULL) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "%s: --encoding is for box lists, and this is a scene or a map",
                       source->name);
    }
    if (found == SCENE) {
        return qd_scene_parse(source, request, &input->world, error);
    }
    qd_map_file file;
    qd_map_options wanted = qd_map_options_of(options);
    wanted.detail = QD_MAP_SHAPES;
    QD_TRY(qd_map_parse(source, wanted, allocator, &file, error));
    const qd_status status = furnish_map(source->name, &file, *request, &input->world, error);
    qd_tilemap_destroy(file.map);
    qd_level_destroy(file.level);
    return status;
}

static uint64_t size_limit(const char *path) {
    if (qd_file_name_has_extension(path, ".json")) {
        return QD_SCENE_MAX_BYTES;
    }
    return kind_of(&(qd_source){path, "", 0, NULL}) == MAP ? QD_MAP_MAX_BYTES
                                                           : QD_BOX_LIST_MAX_BYTES;
}

static qd_status open_stream(const char *path, FILE *stream, qd_source *source,
                             const qd_scene_request *request, qd_input *input, qd_error *error) {
    const qd_input_options *options = request->options;
    qd_memory memory = {.allocator = request->host->allocator};
    if (ungetc(getc(stream), stream) == QD_RECORDING_FIRST_BYTE) {
        QD_TRY(options->on_read != NULL ? options->on_read(path, false, error) : QD_OK);
        return qd_recording_load(source, stream, options->warnings, &memory.allocator,
                                 &input->boxes, error);
    }
    QD_TRY(qd_source_read_as(&memory, stream, size_limit(path), options->encoding, source, error));
    const qd_status status = open_source(path, source, request, input, error);
    qd_source_free(&memory, source);
    return status;
}

static qd_status open_named(const char *name, qd_scene_request request, qd_input *input,
                            qd_error *error) {
    qd_built_in_scene scenes[QD_MAX_BUILT_IN_SCENES];
    const char *names[QD_MAX_BUILT_IN_SCENES + 1] = {0};
    for (uint32_t i = qd_scenes_built_in(scenes); i-- > 0;) {
        names[i] = scenes[i].name;
    }
    int index = qd_names_find(names, name);
    if (index >= 0) {
        const qd_source source = {name, scenes[index].text, strlen(scenes[index].text), NULL};
        request.is_hidden = true;
        return qd_scene_parse(&source, &request, &input->world, error);
    }
    if (strchr(name, '.') == NULL && qd_file_name_of(name) == name && strcmp(name, "-") != 0 &&
        !qd_file_exists(name)) {
        return qd_names_choose(names, name, "scene or file", &index, error);
    }
    qd_source source;
    FILE *stream;
    QD_TRY(qd_source_open(name, &source, &stream, error));
    const qd_status status = open_stream(name, stream, &source, &request, input, error);
    qd_source_close(stream);
    return status;
}

qd_status qd_input_open(const char *name, const qd_input_options *options, const qd_world_def *host,
                        qd_input *input, qd_error *error) {
    return qd_input_read(name, NULL, options, host, input, error);
}

qd_status qd_input_read(const char *name, FILE *stream, const qd_input_options *options,
                        const qd_world_def *host, qd_input *input, qd_error *error) {
    *input = (qd_input){0};
    const qd_scene_request request = {.options = options, .host = host, .note = input->note};
    qd_source source = {.name = strcmp(name, "-") == 0 ? "stdin" : name, .text = ""};
    const qd_status status = stream != NULL
                                 ? open_stream(name, stream, &source, &request, input, error)
                                 : open_named(name, request, input, error);
    if (status != QD_OK) {
        qd_input_close(input);
        return status;
    }
    qd_input_set_name(input, name);
    return QD_OK;
}

void qd_input_set_name(qd_input *input, const char *name) {
    qd_copy_utf8(input->name, sizeof input->name,
                 strcmp(name, "-") == 0 ? "stdin" : qd_file_name_of(name));
}

void qd_input_close(qd_input *input) {
    qd_world_destroy(input->world);
    qd_box_list_destroy(input->boxes);
    *input = (qd_input){0};
}

/* A map's own shapes lie on blocked tiles. The centre of a polyline says nothing. */
static bool may_be_map_shape(const qd_world *world, qd_body_ref body) {
    const qd_world_def *def = qd_world_get_def(world);
    const qd_vec2 at = body.slice->position[body.row];
    const qd_tile tile = {
        (int32_t)qd_clamp(floor(at.x / def->tile_size), -1, QD_MAX_MAP_SIDE),
        (int32_t)qd_clamp(floor(at.y / qd_tile_size(def).y), -1, QD_MAX_MAP_SIDE)};
    return qd_world_has_map_shapes(world) &&
           (body.slice->polyline != NULL || qd_tilemap_is_blocked(def->map, tile));
}

/* Beside the map's walls and shapes. */
static bool has_static_bodies(const qd_world *world) {
    for (uint32_t item = 0; item < qd_world_item_count(world); item++) {
        const qd_body_ref body = qd_world_item(world, item);
        if (body.slice->role == QD_ROLE_STATIC && qd_world_id_of(world, item) < QD_FIRST_WALL_ID &&
            !may_be_map_shape(world, body)) {
            return true;
        }
    }
    return false;
}

static qd_status take_scenes_map(const qd_source *source, const qd_input_options *given,
                                 const qd_allocator *allocator, qd_tilemap **map, qd_error *error) {
    qd_input_options options = qd_input_options_default();
    memcpy((void *)options.layers, (const void *)given->layers, sizeof options.layers);
    options.solid = given->solid;
    options.costs = given->costs;
    options.level = given->level;
    options.warnings = given->warnings;
    options.broad = "exhaustive"; /* the scene's own may be a plugin's, and no step is taken */
    qd_world_def host = qd_world_def_default();
    host.allocator = *allocator;
    qd_world *world;
    QD_TRY(qd_scene_parse(source, &(qd_scene_request){.options = &options, .host = &host}, &world,
                          error));
    const qd_tilemap *own = qd_world_get_def(world)->map;
    if (own != NULL && has_static_bodies(world)) {
        qd_warn_at(given->warnings, source->name, 0,
                   "only the tiles of the scene's map block here, and not its static bodies");
    }
    qd_status status;
    if (own != NULL) {
        status = qd_tilemap_copy(own, allocator, map, error);
    } else {
        status = QD_FAIL(error, QD_ERROR_INPUT, "%s: this scene has no \"map\"", source->name);
    }
    qd_world_destroy(world);
    return status;
}

qd_status qd_input_read_map(const char *path, const qd_input_options *options,
                            const qd_allocator *allocator, qd_tilemap **map, qd_error *error) {
    *map = NULL;
    qd_memory memory = qd_memory_on(allocator);
    const bool may_be_scene = qd_file_name_has_extension(path, ".json");
    qd_source source;
    QD_TRY(qd_source_read(&memory, path, may_be_scene ? QD_SCENE_MAX_BYTES : QD_MAP_MAX_BYTES,
                          &source, error));
    qd_status status;
    if (*qd_json_past_spaces(source.text) == '{' && kind_of(&source) == SCENE) {
        status = take_scenes_map(&source, options, &memory.allocator, map, error);
    } else {
        qd_map_file file;
        status = qd_map_parse(&source, qd_map_options_of(options), allocator, &file, error);
        *map = file.map;
    }
    qd_source_free(&memory, &source);
    return status;
}
