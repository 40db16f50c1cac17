/* The inside of a world, for its systems and for the code that saves, rewinds or shows it. */
#ifndef QD_WORLD_STATE_H
#define QD_WORLD_STATE_H

#include "base/random.h"
#include "physics/stepped/stepped.h"
#include "world/gather.h"
#include "world/sorter.h"
#include "world/unstable.h"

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
    uint32_t defects;
    qd_step_hook_fn *hook; /* may be NULL */
    void *hook_user;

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

/* Finds a body without gathering. False if the entity is gone, or is no body. */
bool qd_world_locate(const qd_world *world, qd_entity body, qd_body_slice *slice, uint32_t *row);

/* The items that the user added, in id order. Free `items` on `world->memory`. */
qd_status qd_world_items_by_id(qd_world *world, qd_u32_array *items, qd_error *error);

/* Sorts all bodies into spatial order, which a step does by itself after many were added. */
qd_status qd_world_sort(qd_world *world, qd_error *error);

#endif
