/* One body in full: for saving, rewinding and showing. */
#ifndef QD_WORLD_BODY_H
#define QD_WORLD_BODY_H

#include "world/state.h"

typedef struct qd_body_record {
    uint32_t id;
    qd_role role;
    const qd_shape *shape;       /* NULL for a polyline */
    const qd_polyline *polyline; /* NULL for the rest */
    qd_geometry general;         /* see qd_body_record_geometry */
    double plain[2];
    qd_vec2 position, velocity;
    double mass, angle, spin, inertia;
    qd_box bounds; /* tight, at its present angle */
} qd_body_record;

/* Points into the record or the world, so it lasts only while both are unchanged. */
static inline qd_geometry qd_body_record_geometry(const qd_body_record *record) {
    const uint32_t plain_count = record->shape == qd_shape_circle() ? 1 : 2;
    return record->general.values != NULL ? record->general
                                          : (qd_geometry){record->plain, plain_count};
}

/* Reads `world->bodies`. */
qd_body_record qd_world_record(const qd_world *world, uint32_t item);

/* The body that stands for a polyline, which the caller keeps alive. `body` may be NULL. */
qd_status qd_world_add_polyline_body(qd_world *world, qd_polyline *polyline, uint32_t id,
                                     qd_entity *body, qd_error *error);

/* The body of the map's wall number `index`. */
qd_status qd_world_add_wall_body(qd_world *world, uint32_t index, qd_box box, qd_entity *body,
                                 qd_error *error);

/* The body of agent number `index`. */
qd_status qd_world_add_agent_body(qd_world *world, uint32_t index, qd_vec2 position, double radius,
                                  qd_entity *body, qd_error *error);

#endif
