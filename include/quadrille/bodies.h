/* Bodies in bulk: the columns that a world steps, for code that reads many of them at once. A world
 * hands them out through qd_world_slice and qd_world_item. */
#ifndef QUADRILLE_BODIES_H
#define QUADRILLE_BODIES_H

#include <quadrille/ecs.h>
#include <quadrille/polyline.h>

/* A map's walls and the agents are bodies too, numbered from these ids in their own order. */
#define QD_FIRST_WALL_ID 0x80000000U
#define QD_FIRST_AGENT_ID 0xc0000000U

typedef enum qd_role {
    QD_ROLE_STATIC,
    QD_ROLE_FREE,
    QD_ROLE_AGENT, /* a circle that walks, is never pushed, and that bodies meet as if it stood */
    QD_ROLE_KINEMATIC
} qd_role;

/* A bit for each layer that a body is on, and for each that it meets. Two bodies meet only if each
 * is on a layer that the other meets. */
typedef struct qd_filter {
    uint32_t layers, mask;
} qd_filter;

/* A free body that walks toward a point, among others that do. A speed of 0 is no steering. */
typedef struct qd_steer {
    qd_vec2 to;
    double speed;
} qd_steer;

/* A body's place in its world's list of shapes; see qd_world_shape. */
typedef enum qd_shape_index {
    QD_SHAPE_CIRCLE,
    QD_SHAPE_BOX,
    QD_SHAPE_POLYLINE,
    QD_SHAPE_FIRST_GENERAL, /* polygons and your own, in the order first used */
    QD_MAX_SHAPES = 64
} qd_shape_index;

/* Bodies of one role with the same columns, each of `count` rows. Write to none but a free body's
 * position and velocity. Later releases may add fields at the end. */
typedef struct qd_body_slice {
    qd_role role;
    uint32_t first; /* the item number of row 0 */
    uint32_t count;
    const uint32_t *id; /* unlike a row or an item number, the same for life */
    qd_vec2 *position;
    qd_vec2 *velocity;
    const qd_vec2 *half; /* it fits within position +- half, however it turns; a circle's radius */
    const double *mass;
    const uint8_t *shape; /* a qd_shape_index */

    /* General shapes only; otherwise NULL. */
    const qd_span *geometry; /* into `values` */
    const double *values;
    double *angle, *spin;
    qd_vec2 *turn;         /* the angle's cosine and sine */
    const double *inertia; /* 0 if it cannot rotate */
    const double *core;    /* the radius of a circle about `position` that is inside it */

    /* Polylines only; otherwise NULL. Their position +- half covers the whole path. */
    qd_polyline *const *polyline;

    /* As in qd_body_def. Each is NULL if these bodies have its default. */
    const uint64_t *user_data;
    const qd_filter *filter;
    const double *restitution, *damping;
    const qd_vec2 *force, *one_way;
    bool is_sensor, is_bullet;
    const qd_steer *steer;
} qd_body_slice;

typedef struct qd_body_ref {
    const qd_body_slice *slice;
    uint32_t row;
} qd_body_ref;

#endif
