/* Scene files. */
#ifndef QD_IO_SCENES_SCENE_H
#define QD_IO_SCENES_SCENE_H

#include "io/input_options.h"
#include "io/text/source.h"

#include <quadrille/world.h>

#include <stdio.h>

#define QD_SCENE_MAX_BYTES (4096 * QD_MEGABYTE)

enum {
    QD_SCENE_VERSION = 2, /* the latest */
    QD_SCENE_NAME_SIZE = 128,
    QD_SCENE_NOTE_SIZE = 512,
    QD_MAX_BUILT_IN_SCENES = 32
};

extern const char *const qd_solver_names[];   /* by qd_solver, ending with NULL */
extern const char *const qd_boundary_names[]; /* by qd_boundary, likewise */

typedef struct qd_scene_request {
    const qd_input_options *options;
    const qd_world_def *host; /* see qd_input_open */
    const qd_tilemap *map;    /* stands in for the scene's map.file; may be NULL */
    const qd_level *level;    /* that map's shapes; may be NULL */
    bool is_hidden;           /* the user never sees the text, so errors give no line in it */
    char *note;               /* gets QD_SCENE_NOTE_SIZE bytes at most; may be NULL */
} qd_scene_request;

/* map.file is relative to the source's name. */
qd_status qd_scene_parse(const qd_source *source, const qd_scene_request *request, qd_world **world,
                         qd_error *error);

/* Writes a scene that resumes `world` bit for bit. `note` may be NULL. Handles matter only to code
 * that holds entities, and 1.0.0 cannot open a file that lists them. The caller checks the stream
 * for errors. For a path, see qd_scene_save in quadrille/io.h. */
qd_status qd_scene_write(qd_world *world, const char *note, bool keeps_handles, FILE *stream,
                         qd_error *error);

/* Likewise, without handles. `view` and `lesson` are the JSON of those keys, or NULL. */
qd_status qd_scene_write_with_view(qd_world *world, const char *note, const char *view,
                                   const char *lesson, FILE *stream, qd_error *error);

typedef struct qd_built_in_scene {
    char name[QD_SCENE_NAME_SIZE];
    char note[QD_SCENE_NOTE_SIZE];
    double order;
    const char *text;
} qd_built_in_scene;

/* The files in assets/scenes/, by their "order". Returns how many. */
uint32_t qd_scenes_built_in(qd_built_in_scene scenes[QD_MAX_BUILT_IN_SCENES]);

#endif
