/* One of a crowd. */
#ifndef QD_TILES_AGENT_H
#define QD_TILES_AGENT_H

#include "tiles/route.h"

#include <quadrille/agents.h>

typedef struct qd_agent {
    qd_agent_state state;
    bool has_new_path; /* and has not yet set off along it */
    uint32_t waited;
    uint32_t rest;        /* steps until it chooses again */
    qd_tile origin, goal; /* of its latest search */
    qd_route route;
} qd_agent;

#endif
