/* The inside of a world, for its systems and for the code that saves, rewinds or shows it. */
#ifndef QD_WORLD_STATE_H
#define QD_WORLD_STATE_H

#include "base/random.h"
#include "physics/stepped/stepped.h"
#include "world/gather.h"
#include "world/sorter.h"

#include <quadrille/world.h>

/* The map's walls and the agents are bodies too, but the user did not add them: they have ids of
 * their own, and are not counted, dumped or saved as bodies. */
#define QD_FIRST_WALL_ID 0x80000000U
#define QD_FIRST_AGENT_ID 0xc0000000U

/* All that a world carries from step to step beside its def, bodies, map, agents and exact solver.
 * To resume a run, put those back, then assign this. */
typedef struct qd_world_progress {
    uint64_t steps;
    double time_offset; /* what earlier steps of another length add to steps times dt */
    uint32_t next_id;
    qd_random random; /* for edits, such as scattering more bodies */
    uint64_t collisions, free_collisions, wall_collisions;
    double virial;
} qd_world_progress;

typedef enum qd_phase {
    QD_PHASE_AGENTS,
    QD_PHASE_SORT,
    QD_PHASE_MOVE, /* the exact solver's whole step counts here */
    QD_PHASE_BUILD,
    QD_PHASE_PAIRS,
    QD_PHASE_RESOLVE,
    QD_PHASE_COUNT
} qd_phase;

/* Called in each stepped step once the pairs are found and before anything is pushed, when the
 * broad phase's items are exactly `world->bodies`. Anything but QD_OK leaves the step half done. */
typedef qd_status qd_inspect_fn(void *user, qd_world *world, qd_error *error);

typedef struct qd_world_columns {
    qd_body_components body;
    qd_component half, shape;
    qd_component is_static, is_agent;
    qd_component geometry, angle, spin, turn, inertia, core;
    qd_component polyline;
} qd_world_columns;

struct qd_world {
    qd_memory memory;
    qd_world_def def; /* `broad` and `map` point at the world's own copies */
    qd_world_progress progress;
    qd_world_stats stats;
    double phase_ms[QD_PHASE_COUNT]; /* of the latest step */
    bool is_mid_step;                /* bodies have moved, and their contacts are still to do */
    bool skips_separation;           /* broken on purpose, for teaching */
    qd_inspect_fn *inspect;          /* may be NULL */
    void *inspect_user;

    qd_ecs *ecs;
    qd_world_columns columns;
    const qd_shape *shapes[QD_MAX_SHAPES];
    qd_bodies bodies; /* valid after a step or qd_world_gather, until the next edit */
    qd_broad *broad;  /* its item numbers are those of `bodies` in the latest step */
    qd_tilemap *map;  /* may be NULL */
    qd_tally tally;   /* of the latest step */

    qd_gathering gathering;
    qd_stepped stepped;
    qd_sorter sorter;
    struct qd_exact *exact;         /* NULL unless that solver has run */
    struct qd_agents *agents;       /* NULL without agents */
    struct qd_polylines *polylines; /* NULL until there is one */
    QD_ARRAY(qd_entity) walls;
    bool are_walls_stale;
    QD_ARRAY(qd_collision) collisions;
    qd_keyed_array collision_order;
    char broad_spec[128];
};

static inline double qd_world_time_at(const qd_world *world, uint64_t step) {
    return world->progress.time_offset + (double)step * world->def.dt;
}

/* As qd_world_create, but the size is taken as meant even if it is the default. */
qd_status qd_world_create_at_size(const qd_world_def *def, qd_world **world, qd_error *error);

/* Brings `world->bodies`, the map's walls included, up to date after edits. Free if none. */
qd_status qd_world_gather(qd_world *world, qd_error *error);

/* Finds a body without gathering. False if the entity is gone, or is no body. */
bool qd_world_locate(const qd_world *world, qd_entity body, qd_body_slice *slice, uint32_t *row);

/* These read `world->bodies`. */
qd_entity qd_world_entity_of(const qd_world *world, uint32_t item);
/* Looks through every body. False if none has that id. */
bool qd_world_find_id(const qd_world *world, uint32_t id, uint32_t *item);
/* The items that the user added, in id order. Free `items` on `world->memory`. */
qd_status qd_world_items_by_id(qd_world *world, qd_u32_array *items, qd_error *error);

/* Sorts all bodies into spatial order, which a step does by itself after many were added. */
qd_status qd_world_sort(qd_world *world, qd_error *error);

#endif
