/* Checking a qd_body_def, and working out what goes in the body's columns. */
#ifndef QD_WORLD_BODY_DEF_H
#define QD_WORLD_BODY_DEF_H

#include "physics/bodies.h"

#include <quadrille/world.h>

enum {
    QD_MAX_GEOMETRY = 1024
};

typedef struct qd_checked_def {
    qd_body_def def; /* with its defaults filled in */
    qd_role role;
    uint8_t shape; /* a qd_shape_index */
    qd_vec2 half;
    double inertia, core;  /* general shapes only */
    qd_polyline *polyline; /* polylines only */
} qd_checked_def;

static inline qd_role qd_role_of(const qd_body_def *def) {
    return def->is_static ? QD_ROLE_STATIC : def->is_kinematic ? QD_ROLE_KINEMATIC : QD_ROLE_FREE;
}

/* Copies a caller's def to its full size, and checks its traits alone. */
qd_status qd_body_def_read(const qd_body_def *given, qd_body_def *def, qd_error *error);

/* `values` has room for QD_MAX_GEOMETRY, and must last as long as `checked`. With
 * `keeps_geometry`, the shape checks the values but its rewriting of them is dropped. */
qd_status qd_body_def_check(qd_world *world, const qd_body_def *given, bool keeps_geometry,
                            double *values, qd_checked_def *checked, qd_error *error);

/* Checks only its shape, geometry and motion, with no world, and prepares `values` as above. */
qd_status qd_body_def_check_shape(const qd_body_def *def, double *values, qd_error *error);

/* Refuses a body that cannot be in this space. */
qd_status qd_body_check_fit(const qd_checked_def *checked, const qd_space *space, qd_error *error);

#endif
