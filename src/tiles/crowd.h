/* Agents on a tile map, on plain arrays and in tile units. */
#ifndef QD_TILES_CROWD_H
#define QD_TILES_CROWD_H

#include "base/random.h"
#include "tiles/dispatch.h"
#include "tiles/timeline.h"

typedef struct qd_crowd {
    qd_memory memory;
    const qd_tilemap *map;
    qd_interrupt interrupt;
    qd_agents_def def; /* as it was given; the crowd has no use for its speed and radius */
    double aspect; /* a tile's height over its width, which is the unit of distance; 1 at first */
    qd_random random;
    qd_agents_stats stats;
    qd_timeline timeline;
    bool has_map_changed;
    qd_keyed *sort_scratch;
    qd_searcher *watcher; /* NULL until a search is watched */

    /* Worker threads may be writing these: call qd_crowd_wait first. */
    qd_dispatch *dispatch;
    qd_agent *agents;
    qd_u32_array queue; /* has room for every agent */
    qd_leg *legs;
    uint32_t leg_capacity; /* of each agent; one with a longer path searches again on the way */
} qd_crowd;

/* Refuses what no map allows. */
qd_status qd_crowd_check_def(const qd_agents_def *def, qd_error *error);

/* Places the agents on open tiles. The map must outlive the crowd. */
qd_status qd_crowd_create(const qd_tilemap *map, const qd_agents_def *def, uint64_t seed,
                          const qd_allocator *allocator, qd_interrupt interrupt, qd_crowd **crowd,
                          qd_error *error);
void qd_crowd_destroy(qd_crowd *crowd);

/* Switches the search and the pattern; the count must be the same. */
qd_status qd_crowd_switch(qd_crowd *crowd, const qd_agents_def *def, qd_error *error);

/* A step is these two calls. After the first, and before the second, the agents may be read with
 * no wait. If the first fails, call it again: the result is the same. */
qd_status qd_crowd_step(qd_crowd *crowd, double distance, qd_error *error);
void qd_crowd_end_step(qd_crowd *crowd);

static inline void qd_crowd_wait(const qd_crowd *crowd) {
    qd_dispatch_wait(crowd->dispatch);
}

/* Call these round each change to the map. The agents notice walls at their next step. */
void qd_crowd_map_will_change(qd_crowd *crowd);
void qd_crowd_map_did_change(qd_crowd *crowd);
/* Agents whose way enters the tile stop, to plan again. Call it between those two. */
void qd_crowd_reconsider(qd_crowd *crowd, qd_tile tile);

qd_status qd_crowd_send(qd_crowd *crowd, uint32_t agent, qd_tile goal, qd_error *error);

/* An agent's latest search, done again on the side until `expanded` tiles are closed or it ends.
 * Asking for one more each frame costs only that one. It changes nothing for the agents. The crowd
 * owns the result, which is NULL if an end of that search is now a wall. */
qd_status qd_crowd_watch(qd_crowd *crowd, uint32_t agent, uint64_t expanded,
                         const qd_searcher **searcher, qd_error *error);

#endif
