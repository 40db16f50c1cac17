/* Tile maps from files: Moving AI's .map, Tiled's XML and JSON, and LDtk's, told apart by content.
 */
#ifndef QD_IO_MAPS_MAP_READER_H
#define QD_IO_MAPS_MAP_READER_H

#include "io/input_options.h"
#include "io/text/source.h"

#include <quadrille/tiles.h>

#define QD_MAP_MAX_BYTES (128 * QD_MEGABYTE)

enum {
    QD_MAP_MAX_TILES_READ = 1 << 28 /* in all the layers that are read for one purpose */
};

typedef enum qd_map_detail {
    QD_MAP_TILES,  /* which of them are blocked, and their costs */
    QD_MAP_SHAPES, /* also the exact shapes */
    QD_MAP_OBJECTS /* also every object, whether or not it blocks */
} qd_map_detail;

/* Which of a map's tiles block, and what the others cost. Any may be zero. */
typedef struct qd_map_options {
    const char *const *layers; /* each a name, "group/name" or "#id"; ends with NULL */
    const char *solid;         /* such as "3,10-12" or "collides=true" */
    const char *costs;         /* such as "S=3,G=1.5" */
    const char *level;         /* of an LDtk project */
    qd_warnings warnings;
    qd_file_read_fn *on_read;
    bool may_take_first_level;
    qd_map_detail detail;
} qd_map_options;

/* It borrows from `given`. */
static inline qd_map_options qd_map_options_of(const qd_input_options *given) {
    return (qd_map_options){given->layers[0] != NULL ? given->layers : NULL,
                            given->solid,
                            given->costs,
                            given->level,
                            given->warnings,
                            given->on_read,
                            given->may_take_first_level,
                            QD_MAP_TILES};
}

typedef struct qd_map_file {
    qd_tilemap *map;   /* the caller's to destroy */
    qd_vec2 tile_size; /* in pixels, or 0 if the file does not say */
    qd_level *level; /* the caller's too; NULL for QD_MAP_TILES, or if the format has only tiles */
} qd_map_file;

/* The file's own, or the usual. */
static inline qd_vec2 qd_map_tile_size(const qd_map_file *file) {
    const double usual = qd_world_def_default().tile_size;
    return file->tile_size.x > 0 ? file->tile_size : (qd_vec2){usual, usual};
}

/* Such as "Collisions", "collision_top" or "CollisionLayer". */
bool qd_map_is_name_for_collisions(const char *name);

/* Whether a layer of this name blocks when the user names none. */
bool qd_map_is_name_for_walls(const char *name);

/* `allocator` may be NULL. */
qd_status qd_map_parse(const qd_source *source, qd_map_options options,
                       const qd_allocator *allocator, qd_map_file *file, qd_error *error);
qd_status qd_map_read(const char *path, qd_map_options options, const qd_allocator *allocator,
                      qd_map_file *file, qd_error *error);

#endif
