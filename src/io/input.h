/* Opening any INPUT: a built-in scene, a scene file, a tile map, a box list or a recording. */
#ifndef QD_IO_INPUT_H
#define QD_IO_INPUT_H

#include "io/boxes/box_list.h"
#include "io/scenes/scene.h"

typedef struct qd_input {
    qd_world *world; /* exactly one of these two is set; a map gives a world */
    qd_box_list *boxes;
    char name[QD_SCENE_NAME_SIZE]; /* the scene's, or the file's without its folder */
    char note[QD_SCENE_NOTE_SIZE]; /* what to look for; may be empty */
} qd_input;

/* A built-in scene's name comes before a file's. `host` gives the world its plugin, allocator,
 * jobs, interrupt, kernels and record_collisions. After a failure `input` is all zero. */
qd_status qd_input_open(const char *name, const qd_input_options *options, const qd_world_def *host,
                        qd_input *input, qd_error *error);
/* Likewise, from a stream that holds what `name` gave. */
qd_status qd_input_read(const char *name, FILE *stream, const qd_input_options *options,
                        const qd_world_def *host, qd_input *input, qd_error *error);
/* What the window calls it. */
void qd_input_set_name(qd_input *input, const char *name);
/* To keep the world or the boxes, set that pointer to NULL first. */
void qd_input_close(qd_input *input);

/* The tile map in a map file or in a scene file. Of `options`, only those for maps count.
 * `allocator` may be NULL. */
qd_status qd_input_read_map(const char *path, const qd_input_options *options,
                            const qd_allocator *allocator, qd_tilemap **map, qd_error *error);

#endif
