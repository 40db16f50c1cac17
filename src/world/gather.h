/* Presenting the ECS's tables to the solvers as slices. */
#ifndef QD_WORLD_GATHER_H
#define QD_WORLD_GATHER_H

#include "physics/bodies.h"

#include <quadrille/world.h>

typedef struct qd_gathering {
    QD_ARRAY(qd_body_slice) slices;
    QD_ARRAY(qd_slice) tables; /* one for each slice */
    uint64_t ecs_version;      /* that they were taken at; 0 to take them again */
    uint64_t static_digest;
} qd_gathering;

/* Goes through the tables of bodies without gathering: static ones, free ones, then agents. Start
 * from all zero. */
typedef struct qd_body_walk {
    qd_body_slice slice;
    qd_slice table;
    uint32_t role, next_table;
} qd_body_walk;

bool qd_body_walk_next(const qd_world *world, qd_body_walk *walk);

#endif
