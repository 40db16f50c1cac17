/* Adding the bodies that the world makes for its own parts. */
#ifndef QD_WORLD_BODY_H
#define QD_WORLD_BODY_H

#include "world/state.h"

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
