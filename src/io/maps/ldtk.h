/* LDtk projects and level files: one level's IntGrid layers, as a tile map. */
#ifndef QD_IO_MAPS_LDTK_H
#define QD_IO_MAPS_LDTK_H

#include "base/array.h"
#include "io/maps/map_reader.h"
#include "io/text/json.h"

enum {
    QD_LDTK_MAX_JSON_VALUES = 4000000, /* parsed at one time */
    QD_LDTK_MAX_LAYERS = 256,
    QD_LDTK_MAX_VALUE = 4095,
    QD_LDTK_MAX_PIXELS = 1 << 30,
    QD_LDTK_LISTED_BYTES = 600 /* after which a message lists no more names */
};

bool qd_ldtk_is_source(const qd_source *source);

/* `file->map` may be set after a failure too. */
qd_status qd_ldtk_parse(const qd_source *source, qd_map_options options, qd_memory *memory,
                        qd_map_file *file, qd_error *error);

/* An IntGrid layer of a level. */
typedef struct qd_ldtk_layer {
    qd_json place;
    const char *name;
    const json_t *definition; /* NULL if there is none */
    int64_t id;
    int64_t width, height;            /* in cells */
    int64_t grid, offset_x, offset_y; /* in pixels */
    bool blocks;
} qd_ldtk_layer;

/* From the top down. */
typedef QD_ARRAY(qd_ldtk_layer) qd_ldtk_layers;

/* Takes the IntGrid layers of a level's `list`, and marks those that block, which are at least one.
 * Free them on `memory`, after a failure too. */
qd_status qd_ldtk_read_layers(const qd_json *list, const json_t *definitions,
                              qd_map_options options, qd_memory *memory, qd_ldtk_layers *layers);

/* `definitions` is the project's list of layers; NULL for a level file that is opened alone. */
qd_status qd_ldtk_make_map(const qd_json *level, const json_t *definitions, qd_map_options options,
                           qd_memory *memory, qd_map_file *file);

#endif
