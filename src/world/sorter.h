/* Keeping bodies that are near in space near in memory, so that each pass walks forward. No result
 * depends on the order of the rows. */
#ifndef QD_WORLD_SORTER_H
#define QD_WORLD_SORTER_H

#include "base/array.h"

#include <quadrille/world.h>

typedef struct qd_sorter {
    uint32_t newcomers; /* bodies added since all were sorted */
    QD_ARRAY(uint64_t) scratch;
} qd_sorter;

/* Sorts a part of the rows, or all if many are new. Leaves `world->bodies` gathered. */
qd_status qd_sorter_step(qd_world *world, qd_error *error);

#endif
