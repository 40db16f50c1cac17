/* The exact solver: it goes from one collision to the next, each at its true time.
 *
 * The time of a collision is a function of the two flights alone, and equal times go in order of
 * id. So the motion does not depend on dt, on the order of rows or on the cells, and everything but
 * the flights can be thrown away and built again, which is how edits and saved runs are handled. */
#ifndef QD_PHYSICS_EXACT_EXACT_H
#define QD_PHYSICS_EXACT_EXACT_H

#include "geom/flight.h"
#include "physics/bodies.h"

#include <quadrille/broad.h>

typedef struct qd_exact qd_exact;

/* NULL if memory ran out. `memory` must outlive it. */
qd_exact *qd_exact_create(qd_memory *memory, qd_kernels kernels);
void qd_exact_destroy(qd_exact *exact);

/* Refuses agents, free bodies that are not circles or boxes, and static shapes of the user's. */
qd_status qd_exact_check(const qd_bodies *bodies, qd_error *error);

/* Changes `bodies` and `tally` only if it succeeds. The next call goes on where a failed one
 * stopped, or starts the step again if the bodies were edited. */
qd_status qd_exact_step(qd_exact *exact, const qd_bodies *bodies, double dt, qd_interrupt interrupt,
                        qd_tally *tally, qd_error *error);

qd_exact_state qd_exact_export(const qd_exact *exact);
/* Takes a copy of `state`. Refuses numbers that no run gives. */
qd_status qd_exact_import(qd_exact *exact, const qd_exact_state *state, qd_error *error);

/* As qd_world_cells. */
void qd_exact_cells(const qd_exact *exact, qd_box view, qd_cell_fn *visit, void *user);

#endif
