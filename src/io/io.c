/* The public face of the file formats. */
#include <quadrille/io.h>

#include "base/def.h"
#include "io/input.h"
#include "io/maps/level.h"
#include "io/maps/map_reader.h"
#include "io/text/output.h"

static qd_status read_options(const qd_load_options *given, qd_input_options *options,
                              qd_error *error) {
    *options = qd_input_options_default();
    if (given == NULL) {
        return QD_OK;
    }
    qd_load_options full;
    QD_TRY(qd_def_read(&full, sizeof full, given, "qd_load_options", error));
    for (size_t i = 0; full.layers != NULL && full.layers[i] != NULL; i++) {
        if (i == QD_MAX_NAMED_LAYERS) {
            return QD_FAIL(error, QD_ERROR_LIMIT, "more layers are named than the limit of %d",
                           QD_MAX_NAMED_LAYERS);
        }
        options->layers[i] = full.layers[i];
    }
    options->solid = full.solid;
    options->costs = full.costs;
    options->level = full.level;
    options->warnings = full.warnings;
    return QD_OK;
}

qd_status qd_scene_load(const char *path, const qd_world_def *def, qd_world **world,
                        qd_error *error) {
    return qd_scene_load_with(path, NULL, def, world, error);
}

qd_status qd_scene_load_with(const char *path, const qd_load_options *options,
                             const qd_world_def *def, qd_world **world, qd_error *error) {
    *world = NULL;
    qd_world_def host = qd_world_def_default();
    if (def != NULL) {
        QD_TRY(qd_def_read(&host, sizeof host, def, "qd_world_def", error));
    }
    qd_input_options asked;
    QD_TRY(read_options(options, &asked, error));
    asked.broad = host.broad;
    qd_input input;
    QD_TRY(qd_input_open(path, &asked, &host, &input, error));
    if (input.world == NULL) {
        qd_input_close(&input);
        return QD_FAIL(error, QD_ERROR_INPUT, "%s: this is a box list, not a scene or a map", path);
    }
    *world = input.world;
    return QD_OK;
}

qd_status qd_scene_save(qd_world *world, const char *path, qd_error *error) {
    qd_output output;
    QD_TRY(qd_output_open(&output, path, error));
    return qd_output_close(&output, qd_scene_write(world, NULL, true, output.stream, error), error);
}

qd_status qd_tilemap_load(const char *path, const char *layer, const char *solid,
                          const qd_allocator *allocator, qd_tilemap **map, qd_error *error) {
    const char *const layers[] = {layer, NULL};
    const qd_load_options options = {
        .struct_size = sizeof options, .layers = layers, .solid = solid};
    return qd_tilemap_load_with(path, &options, allocator, map, error);
}

qd_status qd_tilemap_load_with(const char *path, const qd_load_options *options,
                               const qd_allocator *allocator, qd_tilemap **map, qd_error *error) {
    *map = NULL;
    qd_input_options asked;
    QD_TRY(read_options(options, &asked, error));
    return qd_input_read_map(path, &asked, allocator, map, error);
}

qd_status qd_level_load(const char *path, const qd_load_options *options,
                        const qd_allocator *allocator, qd_level **level, qd_error *error) {
    *level = NULL;
    qd_input_options asked;
    QD_TRY(read_options(options, &asked, error));
    qd_map_options wanted = qd_map_options_of(&asked);
    wanted.detail = QD_MAP_OBJECTS;
    qd_map_file file;
    QD_TRY(qd_map_read(path, wanted, allocator, &file, error));
    *level = file.level != NULL ? file.level : qd_level_create(allocator);
    if (*level == NULL) {
        qd_tilemap_destroy(file.map);
        return QD_FAIL_MEMORY(error);
    }
    (*level)->map = file.map;
    (*level)->tile_size = qd_map_tile_size(&file);
    return QD_OK;
}
