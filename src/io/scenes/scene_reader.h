/* The parts of reading a scene. Each reports failure through the document; see json.h. */
#ifndef QD_IO_SCENES_SCENE_READER_H
#define QD_IO_SCENES_SCENE_READER_H

#include "base/array.h"
#include "io/scenes/scatter.h"
#include "io/scenes/scene.h"
#include "io/scenes/scene_traits.h"
#include "world/unstable.h"

#define QD_ANY_NUMBER ((qd_interval){-QD_MAX_MAGNITUDE, QD_MAX_MAGNITUDE})
#define QD_NOT_NEGATIVE ((qd_interval){0, QD_MAX_MAGNITUDE})
#define QD_POSITIVE ((qd_interval){1 / QD_MAX_MAGNITUDE, QD_MAX_MAGNITUDE})

typedef struct qd_id_run {
    uint32_t first, count;
} qd_id_run;

typedef struct qd_scene_reader {
    qd_memory memory;
    const qd_scene_request *request;
    qd_error *error;
    qd_world *world;
    double own_dt;        /* the file's, which an option may override */
    qd_body_def defaults; /* with the traits that stand at the top */
    qd_tilemap *map;      /* if the scene names or holds one */
    qd_level *level;      /* its shapes, or which of its rows' tiles are whole walls; may be NULL */
    QD_ARRAY(qd_scatter_group) groups;
    QD_ARRAY(qd_id_run) ids; /* of a saved scene's bodies, in order */
    uint32_t next_run;       /* the first that has ids left */
    QD_ARRAY(qd_body_flight) flights;
    QD_ARRAY(qd_vec2) points; /* of the body being read */
    qd_u32_array words;       /* the agents' state */
    bool has_warned_of_outside;
} qd_scene_reader;

/* Sets the map, the tile size and, as a default, the size. */
void qd_scene_read_map(qd_scene_reader *reader, const qd_json *map, qd_world_def *def);
/* Adds to the groups of the reader at `user`. This and qd_scene_read_body fit qd_json_each. */
void qd_scene_read_group(void *user, const qd_json *item);
/* Fills `reader->ids`, and checks the state's keys. */
void qd_scene_read_ids(qd_scene_reader *reader, const qd_json *state);

/* These need the reader's world. */
void qd_scene_read_body(void *user, const qd_json *body);
/* After the listed bodies, which so keep their ids. */
void qd_scene_add_map_shapes(qd_scene_reader *reader, const qd_json *root);
/* After the bodies: the saved state, then the agents that the file and the options ask for. */
void qd_scene_read_state(qd_scene_reader *reader, const qd_json *root, qd_solver solver);

/* [x, y, w, h], which must be there. */
qd_box qd_scene_read_box(const qd_json *object, const char *key);

/* Takes over the result of a call about an option, not about the file. */
static inline void qd_scene_take_status(const qd_json *place, qd_status status) {
    place->document->status = status;
}

#endif
