/* Tile maps from files: Moving AI's .map, and Tiled's XML and JSON, told apart by content. */
#ifndef QD_IO_MAP_READER_H
#define QD_IO_MAP_READER_H

#include "io/source.h"

#include <quadrille/tiles.h>

#define QD_MAP_MAX_BYTES (128 * QD_MEGABYTE)

/* Which of a Tiled map's tiles block. Either may be NULL. */
typedef struct qd_map_options {
    const char *layer; /* its name, or "group/name" */
    const char *solid; /* tile ids as the file has them, such as "3,10-12" */
} qd_map_options;

typedef struct qd_map_file {
    qd_tilemap *map;  /* the caller's to destroy */
    double tile_size; /* a tile's width in pixels, or 0 if the file does not say */
    char note[256];   /* what the user should be told of how it was read; usually empty */
} qd_map_file;

/* `allocator` may be NULL. */
qd_status qd_map_parse(const qd_source *source, qd_map_options options,
                       const qd_allocator *allocator, qd_map_file *file, qd_error *error);
qd_status qd_map_read(const char *path, qd_map_options options, const qd_allocator *allocator,
                      qd_map_file *file, qd_error *error);

#endif
