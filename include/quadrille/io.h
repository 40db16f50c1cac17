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

/* Reads a Moving AI, Tiled or LDtk map, or a scene's. `layer` names the layer whose tiles block,
 * and `solid`, such as "3,10-12", narrows that to some tile ids. They and `allocator` may be NULL.
 * The map is yours until qd_tilemap_destroy. */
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

#endif
