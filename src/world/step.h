/* The end of a step. */
#ifndef QD_WORLD_STEP_H
#define QD_WORLD_STEP_H

#include "world/state.h"

/* Counts the step and what its tally holds. */
void qd_world_end_step(qd_world *world);

/* Makes the public stats follow `world->progress`. Call it after assigning that. */
void qd_world_refresh_stats(qd_world *world);

#endif
