/* The walls and costs of a world's map, as snapshots share them. */
#ifndef QD_WORLD_MAP_COPY_H
#define QD_WORLD_MAP_COPY_H

#include "world/state.h"

typedef struct qd_cost_run {
    double cost;
    uint32_t end; /* the cell after its last */
} qd_cost_run;

typedef struct qd_map_copy {
    qd_memory memory;
    atomic_uint holders;
    int32_t width, height;
    uint32_t run_count; /* 0 if every cost is 1 */
    qd_cost_run *runs;
    uint8_t rows[]; /* as the terrain's */
} qd_map_copy;

/* Makes `world->map_copy` match the map, if there is one. False if memory ran out. */
bool qd_map_copy_refresh(qd_world *world);

/* Makes `*holder` hold `copy` in place of what it held. Either may be NULL. */
void qd_map_copy_hold(qd_map_copy **holder, qd_map_copy *copy);

/* Changes the tiles alone, and not the walls or agents. Does nothing without a map. False, with no
 * change, if memory ran out, which it cannot for a copy of this same map. */
bool qd_map_copy_apply(qd_map_copy *copy, qd_world *world);

#endif
