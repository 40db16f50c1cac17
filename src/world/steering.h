/* Where steered bodies want to go. How they get past each other is in physics/stepped/steered.h. */
#ifndef QD_WORLD_STEERING_H
#define QD_WORLD_STEERING_H

#include "world/state.h"

/* The last of a step, which cannot fail: parts the steered bodies, and sets the velocities that
 * they take into the next. */
void qd_steering_step(qd_world *world);

#endif
