/* The "fields" of a saved scene's state: the plans of the flow fields that its bodies follow. */
#ifndef QD_IO_SCENES_SCENE_FIELDS_H
#define QD_IO_SCENES_SCENE_FIELDS_H

#include "io/text/json.h"
#include "world/unstable.h"

#include <stdio.h>

/* `plans` is empty at first. */
void qd_scene_read_fields(const qd_json *state, qd_flow_plans *plans);
/* Writes nothing if there are none. */
void qd_scene_write_fields(FILE *stream, const qd_flow_plans *plans);

#endif
