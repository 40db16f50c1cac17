/* Changing how many bodies a running world has. */
#ifndef QD_APP_SIMULATION_POPULATE_H
#define QD_APP_SIMULATION_POPULATE_H

#include <quadrille/world.h>

uint32_t qd_free_body_count(const qd_world *world);

/* Removes the newest free bodies, or adds copies of those there are in places that are clear, as
 * far as there is room. Refuses if there is none to copy, or room for none. */
qd_status qd_populate(qd_world *world, uint32_t wanted, qd_error *error);

#endif
