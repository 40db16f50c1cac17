/* The public face of the file formats. */
#include <quadrille/io.h>

#include "base/def.h"
#include "io/input.h"
#include "io/map_reader.h"
#include "io/output.h"

qd_status qd_scene_load(const char *path, const qd_world_def *def, qd_world **world,
                        qd_error *error) {
    *world = NULL;
    qd_world_def host = qd_world_def_default();
    if (def != NULL) {
        QD_TRY(qd_def_read(&host, sizeof host, def, "qd_world_def", error));
    }
    qd_input_options options = qd_input_options_default();
    options.broad = host.broad;
    qd_input input;
    QD_TRY(qd_input_open(path, &options, &host, &input, error));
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
    return qd_output_close(&output, qd_scene_write(world, NULL, output.stream, error), error);
}

qd_status qd_tilemap_load(const char *path, const char *layer, const char *solid,
                          const qd_allocator *allocator, qd_tilemap **map, qd_error *error) {
    *map = NULL;
    qd_map_file file;
    QD_TRY(qd_map_read(path, (qd_map_options){layer, solid}, allocator, &file, error));
    *map = file.map;
    return QD_OK;
}
