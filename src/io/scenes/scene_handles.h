/* A saved scene's "state.handles": for each kind of entity, runs of [first index, last index,
 * generation]. */
#ifndef QD_IO_SCENES_SCENE_HANDLES_H
#define QD_IO_SCENES_SCENE_HANDLES_H

#include "io/text/json.h"
#include "world/unstable.h"

#include <stdio.h>

enum {
    QD_SCENE_MAX_HANDLES = 4 * QD_MAX_BODIES
};

/* After the world has all its bodies and agents. */
void qd_scene_read_handles(qd_world *world, const qd_json *state);

/* Whether a new world would give just these to its walls, then its bodies, then its agents. */
bool qd_handles_are_default(const qd_handles *handles);

/* Writes the member, with the comma before it. */
void qd_scene_write_handles(FILE *stream, const qd_handles *handles);

#endif
