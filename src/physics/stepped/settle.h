/* Taking a free body out of the walls that it overlaps. */
#ifndef QD_PHYSICS_STEPPED_SETTLE_H
#define QD_PHYSICS_STEPPED_SETTLE_H

#include "physics/obstacles.h"
#include "physics/stepped/solver_body.h"

/* Bounces a body off each static body that it overlaps, and off the world's edge. One that is left
 * wedged or buried is moved to a free place nearby, if there is one. */
void qd_settle(qd_solver_body *mover, const qd_obstacles *obstacles, qd_tally *tally);

#endif
