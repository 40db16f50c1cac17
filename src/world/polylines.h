/* The polylines that a world owns, and the growing and shrinking of their live parts. */
#ifndef QD_WORLD_POLYLINES_H
#define QD_WORLD_POLYLINES_H

#include "world/unstable.h"

typedef struct qd_held_polyline {
    qd_polyline *polyline;
    qd_polyline_recipe recipe;
    uint32_t body_id;
    double start, end; /* in a snapshot, the live part as it was */
} qd_held_polyline;

typedef QD_ARRAY(qd_held_polyline) qd_polyline_list;

/* Sets each cycling live part from progress.steps alone, so call it after assigning that too. */
void qd_polylines_step(qd_world *world);

/* Destroys a polyline whose body has been removed. */
void qd_polylines_forget(qd_world *world, qd_polyline *polyline);
void qd_polylines_release(qd_memory *memory, qd_polyline_list *list);

size_t qd_polylines_bytes(const qd_world *world);

/* Makes `saved`, which has the room, hold the world's polylines in the order of their rows. */
void qd_polylines_save(const qd_world *world, qd_polyline_list *saved);
/* Fills empty `list` with those of `saved`, sharing the points of any that are another world's.
 * False if memory ran out. */
bool qd_polylines_prepare(qd_world *world, const qd_polyline_list *saved, qd_polyline_list *list);
/* Once the rows are as they were saved, exchanges that list with the world's. */
void qd_polylines_swap(qd_world *world, qd_polyline_list *list);

#endif
