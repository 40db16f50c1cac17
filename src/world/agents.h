/* The agents' system: a crowd, and a body in the world for each of its agents. */
#ifndef QD_WORLD_AGENTS_H
#define QD_WORLD_AGENTS_H

#include "tiles/crowd.h"
#include "world/state.h"

/* First in each step, after qd_world_gather: plans, and sets each agent body's new position and
 * velocity. It makes no structural change. If it fails it is called again for the same step. */
qd_status qd_agents_step(qd_world *world, qd_error *error);

/* With their def, these words are the agents' whole state. */
qd_status qd_agents_save(qd_world *world, qd_memory *memory, qd_u32_array *words, qd_error *error);

/* Fills zeroed `agents` on the world's map, from saved words if there are any, which are checked.
 * Their bodies are still to be listed. Release them even if this fails. */
qd_status qd_agents_create(qd_world *world, const qd_agents_def *def, const uint32_t *words,
                           uint32_t word_count, qd_agents *agents, qd_error *error);
/* Adds their bodies in place of those of the world's agents, which the caller then replaces. */
qd_status qd_agents_add_bodies(qd_world *world, qd_agents *agents, qd_error *error);
/* Leaves their bodies alone. */
void qd_agents_release(qd_world *world, qd_agents *agents);

#endif
