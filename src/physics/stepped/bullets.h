/* Bullets: free bodies that are swept against the moving bodies as well as the static ones. */
#ifndef QD_PHYSICS_STEPPED_BULLETS_H
#define QD_PHYSICS_STEPPED_BULLETS_H

#include "physics/stepped/stepped.h"

/* After every other body has moved. If this fails, no body has changed. */
qd_status qd_bullets_fly(qd_stepped *stepped, double dt, qd_tally *tally, qd_error *error);

#endif
