/* A saved scene's "state.touches": for each pair that is owed an end event, [id, id, 1 if either is
 * a sensor or else 0, x, y, normal x, normal y]. */
#ifndef QD_IO_SCENES_SCENE_TOUCHES_H
#define QD_IO_SCENES_SCENE_TOUCHES_H

#include "io/text/json.h"

#include <quadrille/world.h>

#include <stdio.h>

/* After the handles. */
void qd_scene_read_touches(qd_world *world, qd_memory *memory, const qd_json *state);

/* Writes the member, with the comma before it, if there are any. */
void qd_scene_write_touches(FILE *stream, const qd_world *world);

#endif
