/* Tile maps from files: Moving AI's .map, and Tiled's XML and JSON, told apart by content. */
#ifndef QD_IO_MAPS_MAP_READER_H
#define QD_IO_MAPS_MAP_READER_H

#include "io/input_options.h"
#include "io/text/source.h"

#include <quadrille/tiles.h>

#define QD_MAP_MAX_BYTES (128 * QD_MEGABYTE)

/* Which of a Tiled map's tiles block. Any may be zero. */
typedef struct qd_map_options {
    const char *const *layers; /* each a name, "group/name" or "#id"; ends with NULL */
    const char *solid;         /* tile ids as the file has them, such as "3,10-12" */
    qd_warnings warnings;
    qd_file_read_fn *on_read;
} qd_map_options;

/* It borrows from `given`. */
static inline qd_map_options qd_map_options_of(const qd_input_options *given) {
    return (qd_map_options){given->layers[0] != NULL ? given->layers : NULL, given->solid,
                            given->warnings, given->on_read};
}

typedef struct qd_map_file {
    qd_tilemap *map;   /* the caller's to destroy */
    qd_vec2 tile_size; /* in pixels, or 0 if the file does not say */
} qd_map_file;

/* `allocator` may be NULL. */
qd_status qd_map_parse(const qd_source *source, qd_map_options options,
                       const qd_allocator *allocator, qd_map_file *file, qd_error *error);
qd_status qd_map_read(const char *path, qd_map_options options, const qd_allocator *allocator,
                      qd_map_file *file, qd_error *error);

#endif
