/* A world's bodies as CSV, in id order and exact to the last bit. The caller checks the stream for
 * errors. */
#ifndef QD_IO_SCENES_DUMP_H
#define QD_IO_SCENES_DUMP_H

#include "base/text.h"

#include <quadrille/world.h>

#include <stdio.h>

/* A header, and a row for each body that the user added. */
qd_status qd_dump_state(qd_world *world, FILE *stream, qd_error *error);

/* One frame of a box list, numbered by the world's step. The map's walls and the agents are in it.
 */
qd_status qd_dump_boxes(qd_world *world, FILE *stream, qd_error *error);

#define QD_DUMP_EVENTS_HEADER "step,event,a,b,x,y,nx,ny,impulse\n"
/* A row for each of the latest step's events. The world's edge is -1. */
void qd_dump_events(const qd_world *world, FILE *stream);

/* Adds "17", "wall-3" or "agent-0". */
void qd_dump_id_name(uint32_t id, qd_text *text);
/* The same, for one of `world->bodies`. Fits qd_names. */
void qd_dump_item_name(void *world, uint32_t item, qd_text *text);

#endif
