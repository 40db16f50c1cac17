/* Checking a qd_body_def, and working out what goes in the body's columns. */
#ifndef QD_WORLD_BLUEPRINT_H
#define QD_WORLD_BLUEPRINT_H

#include "physics/bodies.h"

#include <quadrille/world.h>

enum {
    QD_MAX_GEOMETRY = 1024
};

typedef struct qd_blueprint {
    qd_role role;
    uint8_t shape; /* a qd_shape_index */
    qd_vec2 position, velocity, half;
    double mass;
    /* General shapes only. */
    qd_geometry geometry;
    double angle, spin, inertia, core;
    /* Polylines only. */
    qd_polyline *polyline;
} qd_blueprint;

/* `values` has room for QD_MAX_GEOMETRY, and must last as long as the blueprint. With
 * `keeps_geometry`, the shape checks the values but its rewriting of them is dropped. */
qd_status qd_blueprint_from_def(qd_world *world, const qd_body_def *given, bool keeps_geometry,
                                double *values, qd_blueprint *blueprint, qd_error *error);

/* Refuses a body that cannot be in this space. */
qd_status qd_blueprint_check_fit(const qd_blueprint *blueprint, const qd_space *space,
                                 qd_error *error);

#endif
