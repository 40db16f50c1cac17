/* Queries on the true shapes of a world's bodies, the same tests between two shapes with no world,
 * and a character that moves and slides.
 *
 * Queries see every body, a map's walls and the agents, as the latest step or edit left them; the
 * world's edge is no body. Answers do not depend on the broad phase or the solver, and of two as
 * good the lower id wins. The first few queries after a step look at every body, and the rest
 * search a tree; a world that makes none pays nothing. In a periodic world a query wraps, across up
 * to 16 worlds, and its points are given beside the query's own. A query that fails finds nothing.
 */
#ifndef QUADRILLE_QUERY_H
#define QUADRILLE_QUERY_H

#include <quadrille/events.h>

/* A shape that is no body. The fields mean what they do in a qd_body_def, so a polygon's centre of
 * mass is at `position`. */
typedef struct qd_placed_shape {
    const qd_shape *shape;
    qd_geometry geometry;
    qd_vec2 position;
    double angle;
} qd_placed_shape;

typedef struct qd_gap {
    double distance;    /* if they overlap, minus the depth of the contact */
    qd_vec2 normal;     /* length 1, from a to b */
    qd_vec2 on_a, on_b; /* on_b is on_a + distance * normal */
} qd_gap;

/* The distance between two shapes, or their contact. Any thread. */
QD_API qd_status qd_shapes_gap(const qd_placed_shape *a, const qd_placed_shape *b, qd_gap *gap,
                               qd_error *error);

typedef struct qd_hit {
    bool is_hit; /* if not, `fraction` is 1 and the rest is zero */
    uint32_t id;
    qd_entity body;
    uint64_t user_data;
    qd_vec2 point;   /* on the surface of what was hit */
    qd_vec2 normal;  /* length 1, out of that surface */
    double fraction; /* of the travel, from 0 to 1 */
    double distance; /* travelled; or from the point to the nearest body, and negative inside it */
} qd_hit;

/* The time of impact: when a, which moves by `travel` and turns by `turning` radians, runs into b.
 * If b moves too, take its travel from a's. Sliding along b or leaving it is no hit; if they
 * overlap at the start, going deeper is. A shape that spins for long just beside b may be stopped
 * early, but never late. The hit names no body. Any thread. */
QD_API qd_status qd_shapes_impact(const qd_placed_shape *a, qd_vec2 travel, double turning,
                                  const qd_placed_shape *b, qd_hit *hit, qd_error *error);

/* Which bodies a query sees. NULL stands for the default: every layer, and no sensors. */
typedef struct qd_query_filter {
    uint32_t mask;     /* those on any of these layers, so 0 sees nothing */
    qd_entity ignored; /* but this one, such as the shooter; all zero for none */
    bool sees_sensors;
    /* And on none of these. Walls are on every layer, so any layer here leaves them out. */
    uint32_t excluded;
} qd_query_filter;

static inline qd_query_filter qd_query_filter_default(void) {
    qd_query_filter filter = QD_ZERO;
    filter.mask = UINT32_MAX;
    return filter;
}

typedef struct qd_overlap {
    qd_entity body;
    uint32_t id;
    uint64_t user_data;
} qd_overlap;

/* Each counts the bodies that touch or overlap the region, and writes the first `capacity` of them
 * to `found`, in order of id. So `count` may be more than `capacity`. */
QD_API qd_status qd_world_query_point(qd_world *world, qd_vec2 point, const qd_query_filter *filter,
                                      qd_overlap *found, uint32_t capacity, uint32_t *count,
                                      qd_error *error);
QD_API qd_status qd_world_query_box(qd_world *world, qd_box box, const qd_query_filter *filter,
                                    qd_overlap *found, uint32_t capacity, uint32_t *count,
                                    qd_error *error);
QD_API qd_status qd_world_query_circle(qd_world *world, qd_vec2 centre, double radius,
                                       const qd_query_filter *filter, qd_overlap *found,
                                       uint32_t capacity, uint32_t *count, qd_error *error);
QD_API qd_status qd_world_query_shape(qd_world *world, const qd_placed_shape *shape,
                                      const qd_query_filter *filter, qd_overlap *found,
                                      uint32_t capacity, uint32_t *count, qd_error *error);

/* The body nearest to `point` and within `reach`, which may be infinite; of several that hold the
 * point, the one that it is deepest in. */
QD_API qd_status qd_world_query_nearest(qd_world *world, qd_vec2 point, double reach,
                                        const qd_query_filter *filter, qd_hit *hit,
                                        qd_error *error);

/* The first body from `origin` to origin + travel. A ray that starts in a body hits it at 0, with a
 * normal of zero. Rays and casts meet a one-way wall from every side. */
QD_API qd_status qd_world_cast_ray(qd_world *world, qd_vec2 origin, qd_vec2 travel,
                                   const qd_query_filter *filter, qd_hit *hit, qd_error *error);
/* The first body that the shape runs into, as in qd_shapes_impact with no turning. */
QD_API qd_status qd_world_cast_shape(qd_world *world, const qd_placed_shape *shape, qd_vec2 travel,
                                     const qd_query_filter *filter, qd_hit *hit, qd_error *error);

/* Looks at every body again. You need it only after writing positions straight into the ECS or a
 * slice, or for threads: until the next step or edit, any number may then query at once. */
QD_API qd_status qd_world_refresh_queries(qd_world *world, qd_error *error);

enum {
    QD_MAX_TOUCHES = 8
};

/* A shape that you steer. It is no body, and pushes nothing; to be seen and felt, have a kinematic
 * body follow it, and name that in filter.ignored. Save it with the rest of your game's state. */
typedef struct qd_character {
    size_t struct_size;
    qd_placed_shape placed; /* a move changes its position */
    qd_query_filter filter; /* what stops it, beside the edge of a walled world */
    qd_vec2 up;             /* zero for a game seen from above, where nothing is ground */
    double max_slope;       /* in radians; it stands on and climbs no steeper ground */
    double skin;            /* the gap that it keeps; 0 for a hundredth of its lesser half size */
    double snap;            /* how far it steps down to stay on the ground */

    /* What the latest move found. The world's edge has the id QD_EDGE_ID. */
    qd_hit ground; /* after putting it somewhere else, clear ground.is_hit */
    qd_vec2 ground_position;
    double ground_angle;
    uint32_t touch_count;
    qd_hit touches[QD_MAX_TOUCHES]; /* in the order met, the ground too */
} qd_character;

static inline qd_character qd_character_default(void) {
    qd_character character = QD_ZERO;
    character.struct_size = sizeof character;
    character.filter = qd_query_filter_default();
    character.max_slope = 0.8; /* a little over 45 degrees */
    return character;
}

/* Carries it as far as its ground has moved, pushes it out of what has moved into it, and then
 * moves it by `travel`, sliding along what it meets. Gravity is yours to put in `travel`. A failed
 * call changes nothing. */
QD_API qd_status qd_world_move_character(qd_world *world, qd_character *character, qd_vec2 travel,
                                         qd_error *error);

#endif
