/* The inside of a world, for its systems. */
#ifndef QD_WORLD_STATE_H
#define QD_WORLD_STATE_H

#include "physics/stepped/stepped.h"
#include "world/events.h"
#include "world/flow.h"
#include "world/polylines.h"
#include "world/query_tree.h"
#include "world/traits.h"
#include "world/unstable.h"

#include <string.h>

enum {
    QD_BROAD_SPEC_SIZE = 128
};

typedef struct qd_gathering {
    QD_ARRAY(qd_body_slice) slices;
    QD_ARRAY(qd_slice) tables; /* one for each slice */
    uint64_t ecs_version;      /* that they were taken at; 0 to take them again */
    uint64_t static_digest;
} qd_gathering;

typedef struct qd_sorter {
    uint32_t newcomers; /* bodies added since all were sorted */
    QD_ARRAY(uint64_t) scratch;
} qd_sorter;

/* All zero is none. */
typedef struct qd_agents {
    qd_agents_def def;
    struct qd_crowd *crowd; /* NULL if the count is 0 */
    qd_entity_array bodies;
} qd_agents;

typedef struct qd_world_columns {
    qd_body_components body;
    qd_component half, shape;
    qd_component is_static, is_kinematic, is_agent;
    qd_component geometry, angle, spin, turn, inertia, core;
    qd_component polyline;
    qd_trait_columns traits;
} qd_world_columns;

static inline qd_component qd_role_tag(const qd_world_columns *columns, qd_role role) {
    const qd_component tags[] = {[QD_ROLE_STATIC] = columns->is_static,
                                 [QD_ROLE_FREE] = columns->body.is_free,
                                 [QD_ROLE_AGENT] = columns->is_agent,
                                 [QD_ROLE_KINEMATIC] = columns->is_kinematic};
    return tags[role];
}

enum {
    QD_COMMON_COMPONENTS = 7
};

/* Writes those that every body of this role has. */
static inline void qd_common_components(const qd_world_columns *columns, qd_role role,
                                        qd_component *components) {
    const qd_component common[QD_COMMON_COMPONENTS] = {qd_role_tag(columns, role),
                                                       columns->body.id,
                                                       columns->body.position,
                                                       columns->body.velocity,
                                                       columns->body.mass,
                                                       columns->half,
                                                       columns->shape};
    memcpy(components, common, sizeof common);
}

struct qd_world {
    qd_memory memory;
    qd_world_def def;   /* `broad` and `map` point at the world's own copies */
    qd_vec2 first_size; /* before any resizing; tells whose snapshots fit it */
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
    struct qd_exact *exact; /* NULL unless that solver has run */
    qd_agents agents;
    qd_flows flows;
    qd_polyline_list polylines;
    struct qd_map_copy *map_copy; /* for snapshots; NULL until one is taken */
    uint64_t copied_revision;     /* the map's, when it matched that */
    struct qd_covered *covered;   /* NULL unless the map has shapes */
    qd_entity_array walls;
    bool are_walls_stale;
    QD_ARRAY(qd_collision) collisions;
    qd_u32_array impact_places; /* of each in the tally, unless a snapshot brought them */
    uint32_t published;         /* of the tally's impacts, when a step is done in parts */
    qd_keyed_array collision_order;
    QD_ARRAY(qd_impact_bodies) impact_bodies;
    qd_contact_events events;
    qd_query_tree query_tree;
    char broad_spec[QD_BROAD_SPEC_SIZE];
};

static inline double qd_world_time_at(const qd_world *world, uint64_t step) {
    return world->progress.time_offset + (double)step * world->def.dt;
}

/* These two are for gathered bodies. */
static inline const qd_slice *qd_world_table_of(const qd_world *world, const qd_body_slice *slice) {
    return &world->gathering.tables.items[slice - world->bodies.slices];
}

static inline qd_entity qd_world_entity_at(const qd_world *world, qd_body_ref body) {
    return qd_slice_entity(qd_world_table_of(world, body.slice), body.row);
}

/* Finds the entities of the walls and agents again, after the ECS was copied or renumbered. */
void qd_world_relist(qd_world *world);

/* Finds a body without gathering. False if the entity is gone, or is no body. */
bool qd_world_locate(const qd_world *world, qd_entity body, qd_body_slice *slice, uint32_t *row);

/* Sorts all bodies into spatial order, which a step does by itself after many were added. */
qd_status qd_world_sort(qd_world *world, qd_error *error);

/* Sorts a part of the rows, or all if many are new. Leaves `world->bodies` gathered. */
qd_status qd_sorter_step(qd_world *world, qd_error *error);

/* Goes through the tables of bodies without gathering, in item order. Start from all zero. */
typedef struct qd_body_walk {
    qd_body_slice slice;
    qd_slice table;
    uint32_t group, next_table;
} qd_body_walk;

bool qd_body_walk_next(const qd_world *world, qd_body_walk *walk);

/* Makes the wall bodies anew if the map has changed. */
qd_status qd_walls_refresh(qd_world *world, qd_error *error);

/* Counts the step and what its tally holds. */
void qd_world_end_step(qd_world *world);

/* Makes the public stats follow `world->progress`. Call it after assigning that. */
void qd_world_refresh_stats(qd_world *world);

#endif
