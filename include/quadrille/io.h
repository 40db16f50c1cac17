/* Quadrille's file formats. These are in a second library, quadrille::io, which needs jansson,
 * expat, zlib and zstd. An error in a file reads "file:line: what is wrong, and what would be
 * right". The path "-" is standard input or output. Those libraries take their memory from malloc.
 */
#ifndef QUADRILLE_IO_H
#define QUADRILLE_IO_H

#include <quadrille/world.h>

/* Makes a world from a scene file, a tile map, or the name of a built-in scene such as "gas".
 * `def` may be NULL. Its plugin, allocator, jobs, interrupt, kernels and record_collisions are
 * used, and its broad unless that is NULL; the scene decides the rest. The world is yours until
 * qd_world_destroy. */
QD_API qd_status qd_scene_load(const char *path, const qd_world_def *def, qd_world **world,
                               qd_error *error);

/* Writes a scene that resumes `world` bit for bit. Every qd_entity keeps its meaning, but loses any
 * components of your own. A shape of your own is refused. If this fails, a file that was there is
 * untouched. */
QD_API qd_status qd_scene_save(qd_world *world, const char *path, qd_error *error);

/* Reads a Moving AI, Tiled or LDtk map, or a scene's. `layer` names the layer that blocks,
 * and `solid`, such as "3,10-12" or "collides=true", narrows that. They and `allocator` may be
 * NULL. The map is yours until qd_tilemap_destroy. */
QD_API qd_status qd_tilemap_load(const char *path, const char *layer, const char *solid,
                                 const qd_allocator *allocator, qd_tilemap **map, qd_error *error);

/* Hears what a reader left out or assumed in a file that it could still read, as "file: what".
 * It is called during the load, on the same thread. The message lasts only for the call. */
typedef struct qd_warnings {
    void (*warn)(void *user, const char *message); /* may be NULL */
    void *user;
} qd_warnings;

/* Set struct_size to its sizeof. Zero is the default of every other field. */
typedef struct qd_load_options {
    size_t struct_size;
    const char *const *layers; /* the layers that block, ending with NULL; "#7" is an id */
    const char *solid;
    qd_warnings warnings;
    const char *costs; /* by map character, tile id or LDtk value, such as "S=3,G=1.5" */
    const char *level; /* of an LDtk project */
} qd_load_options;

/* As qd_scene_load and qd_tilemap_load, which drop all warnings. `options` may be NULL. */
QD_API qd_status qd_scene_load_with(const char *path, const qd_load_options *options,
                                    const qd_world_def *def, qd_world **world, qd_error *error);
QD_API qd_status qd_tilemap_load_with(const char *path, const qd_load_options *options,
                                      const qd_allocator *allocator, qd_tilemap **map,
                                      qd_error *error);

/* A map as it was drawn: its tiles, its exact shapes and its objects. Places are in the map's
 * pixels, from the top left corner of tile 0,0. The level owns all that it gives, and any number of
 * threads may use it through a const pointer. */
typedef struct qd_level qd_level;

/* Reads a map, but not a scene. `options` and `allocator` may be NULL. */
QD_API qd_status qd_level_load(const char *path, const qd_load_options *options,
                               const qd_allocator *allocator, qd_level **level, qd_error *error);
QD_API void qd_level_destroy(qd_level *level);

/* Makes a world as large as the map, with a static body for each shape, whose index is the body's
 * id. `def` may be NULL; its size, map and size of tile are not used. The world needs the level no
 * longer, and is yours until qd_world_destroy. */
QD_API qd_status qd_level_create_world(const qd_level *level, const qd_world_def *def,
                                       qd_world **world, qd_error *error);

/* As qd_tilemap_load gives it: a tile is blocked if a shape covers part of its inside. */
QD_API const qd_tilemap *qd_level_map(const qd_level *level);
/* Only the tiles that block whole, for qd_tilemap_walls. Those and the shapes are all that blocks.
 * Do not change it. */
QD_API qd_tilemap *qd_level_walls(qd_level *level);
/* 16 by 16 if the file does not say. */
QD_API qd_vec2 qd_level_tile_size(const qd_level *level);

typedef enum qd_level_shape_kind {
    QD_LEVEL_BOX,     /* its bounds */
    QD_LEVEL_CIRCLE,  /* that fills its bounds */
    QD_LEVEL_POLYGON, /* convex, either way round, with at most QD_MAX_OUTLINE corners */
    QD_LEVEL_POLYLINE /* of no thickness */
} qd_level_shape_kind;

/* Later releases may add fields at the end of these two. */
typedef struct qd_level_shape {
    qd_level_shape_kind kind;
    uint32_t object_id; /* of the object that it is, or is a piece of; 0 in a tile layer */
    qd_box bounds;
    const qd_vec2 *points; /* none for a circle */
    uint32_t point_count;
} qd_level_shape;

typedef struct qd_level_object {
    uint32_t id;
    const char *name, *class_name; /* empty if it has none */
    const char *layer;             /* "name", or "group/name" */
    qd_vec2 position;              /* as the editor shows it: seldom the centre */
    double angle;                  /* about that, in radians from x toward y */
    qd_box bounds;                 /* round it as it is drawn */
} qd_level_object;

/* From 0; NULL past the last. The objects are those of every layer, whether or not they block. */
QD_API const qd_level_shape *qd_level_get_shape(const qd_level *level, uint32_t index);
QD_API const qd_level_object *qd_level_get_object(const qd_level *level, uint32_t index);
/* A property of the object at that index, as text such as "true" or "2.5". NULL if it has none. */
QD_API const char *qd_level_property(const qd_level *level, uint32_t object, const char *name);

#endif
