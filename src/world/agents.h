/* The agents' system, as the world calls it. Each does nothing if `world->agents` is NULL. */
#ifndef QD_WORLD_AGENTS_H
#define QD_WORLD_AGENTS_H

#include "world/state.h"

/* First in each step, after qd_world_gather: plans, and sets each agent body's new position and
 * velocity. It makes no structural change. If it fails it is called again for the same step. */
qd_status qd_agents_step(qd_world *world, qd_error *error);

/* Call before a tile of `world->map` changes. */
void qd_agents_map_will_change(qd_world *world);

void qd_agents_destroy(qd_world *world);

#endif
