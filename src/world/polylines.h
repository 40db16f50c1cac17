/* The polylines that a world owns, and the growing and shrinking of their live parts. */
#ifndef QD_WORLD_POLYLINES_H
#define QD_WORLD_POLYLINES_H

#include "geom/spiral.h"
#include "world/state.h"

/* What a scene says of a polyline beside its points and radius. All zero is a plain wall. */
typedef struct qd_polyline_recipe {
    qd_spiral spiral; /* what made the points, to be saved in their place; 0 segments if nothing */
    double cycle;     /* the time that its live part takes to grow and shrink; 0 if it stays */
} qd_polyline_recipe;

/* As qd_world_add_polyline. */
qd_status qd_polylines_add(qd_world *world, qd_polyline *polyline, const qd_polyline_recipe *recipe,
                           qd_entity *body, qd_error *error);

/* All zero if the world does not own `polyline`. */
qd_polyline_recipe qd_polylines_recipe_of(const qd_world *world, const qd_polyline *polyline);

/* Sets each cycling live part from progress.steps alone, so call it after assigning that too. */
void qd_polylines_step(qd_world *world);

/* Whether any live part cycles, and if so the id of one such body. */
bool qd_polylines_find_changing(const qd_world *world, uint32_t *body_id);

/* Destroys a polyline whose body has been removed. */
void qd_polylines_forget(qd_world *world, qd_polyline *polyline);
void qd_polylines_destroy(qd_world *world);

#endif
