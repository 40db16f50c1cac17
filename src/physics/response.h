/* A contact's response, for both solvers. */
#ifndef QD_PHYSICS_RESPONSE_H
#define QD_PHYSICS_RESPONSE_H

#include "physics/bodies.h"

typedef struct qd_material {
    double restitution;
} qd_material;

#define QD_ELASTIC ((qd_material){1})

static inline qd_material qd_material_of(qd_body_ref body) {
    return body.slice->restitution != NULL ? (qd_material){body.slice->restitution[body.row]}
                                           : QD_ELASTIC;
}

static inline qd_material qd_material_of_pair(qd_material a, qd_material b) {
    return (qd_material){qd_min(a.restitution, b.restitution)};
}

/* The speed at which two things part along the normal, having met at `closing`. The impulse is the
 * sum of the two speeds times the effective mass. */
static inline double qd_rebound(qd_material material, double closing) {
    return material.restitution * closing;
}

#endif
