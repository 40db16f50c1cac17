/* The exact solver, as the world calls it. */
#ifndef QD_WORLD_EXACT_SYSTEM_H
#define QD_WORLD_EXACT_SYSTEM_H

#include "physics/exact/exact.h"
#include "world/state.h"

/* Refuses, by name, a world that holds what the solver cannot do. */
qd_status qd_exact_system_check(qd_world *world, qd_error *error);

/* Advances the gathered `world->bodies` by dt and adds to `world->tally`, both only if it succeeds.
 * After a failure the next call finishes the step; bodies may be edited in between. Overlaps that
 * cannot be separated and wedged bodies are QD_ERROR_UNSUPPORTED, with a sentence for the user. */
qd_status qd_exact_system_step(qd_world *world, qd_error *error);

/* The state after the latest finished step, in no set order. It points into the world, and lasts
 * until the next step. All zero if the solver has not run. */
qd_exact_state qd_exact_system_export(const qd_world *world);

#endif
