/* What moves bodies beside their velocity and gravity, and where each began the step. */
#ifndef QD_PHYSICS_STEPPED_DRIVE_H
#define QD_PHYSICS_STEPPED_DRIVE_H

#include "physics/stepped/solver_body.h"
#include "physics/stepped/stepped.h"

/* Makes room for the starts. After an edit, they become where the bodies are now. False if memory
 * ran out. */
bool qd_starts_prepare(qd_stepped *stepped);

/* How far an item that is not static has come in this step, in a world that keeps the starts. */
static inline qd_vec2 qd_step_travel(const qd_stepped *stepped, uint32_t item, qd_vec2 position) {
    const qd_vec2 start = stepped->starts.items[item].position;
    return qd_sub(qd_add(position, qd_space_image_shift(&stepped->bodies->space, start, position)),
                  start);
}

/* Whether a kinematic body or an agent blocks a free body that has met it along `normal`. */
bool qd_mover_blocks(const qd_stepped *stepped, uint32_t item, const qd_solver_body *mover,
                     qd_vec2 normal);

#endif
