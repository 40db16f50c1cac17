/* What one impulse did, as the solver had it at that moment. */
#ifndef QD_GEOM_TRANSFER_H
#define QD_GEOM_TRANSFER_H

#include "geom/vec2.h"

typedef struct qd_twist {
    qd_vec2 velocity;
    double spin;
} qd_twist;

typedef struct qd_transfer_body {
    qd_vec2 position; /* when the impulse came: after two free bodies were separated */
    qd_twist before, after;
} qd_transfer_body;

typedef struct qd_transfer {
    double depth;               /* of the overlap that was found; 0 at a true time of impact */
    qd_transfer_body bodies[2]; /* the second is all zero unless it is free */
} qd_transfer;

#endif
