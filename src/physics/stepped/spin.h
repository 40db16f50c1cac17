/* Turning the bodies that rotate. */
#ifndef QD_PHYSICS_STEPPED_SPIN_H
#define QD_PHYSICS_STEPPED_SPIN_H

#include "base/jobs.h"
#include "physics/bodies.h"

/* Advances each angle, which stays from -pi to pi, and refreshes `turn`. The slice must be of
 * general shapes. */
void qd_spin_advance(const qd_body_slice *slice, qd_range rows, double dt, qd_kernels kernels);

#endif
