/* Turning a solver's impacts, which name bodies by item number, into what a game reads. */
#ifndef QD_WORLD_IMPACTS_H
#define QD_WORLD_IMPACTS_H

#include <quadrille/world.h>

/* An impact's a and b. The world's edge has QD_EDGE_ID and no entity. */
typedef struct qd_impact_bodies {
    qd_entity entities[2];
    uint32_t ids[2];
    bool has_sensor;
} qd_impact_bodies;

/* Makes collisions and events of the impacts so far, while their item numbers still hold. */
void qd_impacts_publish(qd_world *world);

#endif
