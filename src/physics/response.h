/* A contact's response, for both solvers. */
#ifndef QD_PHYSICS_RESPONSE_H
#define QD_PHYSICS_RESPONSE_H

typedef struct qd_material {
    double restitution;
} qd_material;

#define QD_ELASTIC ((qd_material){1})

/* The speed at which two things part along the normal, having met at `closing`. The impulse is the
 * sum of the two speeds times the effective mass. */
static inline double qd_rebound(qd_material material, double closing) {
    return material.restitution * closing;
}

#endif
