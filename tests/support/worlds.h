/* Making small worlds and looking at their bodies. Every helper asserts that it worked. */
#ifndef QD_TESTS_SUPPORT_WORLDS_H
#define QD_TESTS_SUPPORT_WORLDS_H

#include "support/test.h"
#include "world/body.h"

qd_world *make_world(const qd_world_def *def);
/* Walled, without gravity. */
qd_world *make_square_world(double side, double dt);

/* A mass of STATIC makes a static body, and 0 the default. */
#define STATIC (-1.0)
qd_entity add_circle(qd_world *world, double radius, qd_vec2 position, qd_vec2 velocity,
                     double mass);
qd_entity add_box(qd_world *world, qd_vec2 size, qd_vec2 position, qd_vec2 velocity, double mass);

/* Circles and boxes 4 to 8 across, anywhere in `region`, overlapping or not. */
void add_random_bodies(qd_world *world, uint32_t count, qd_box region, double top_speed,
                       uint64_t seed);

void step_world(qd_world *world, uint32_t steps);
qd_body_info body_at(const qd_world *world, uint32_t item);
qd_body_info body_with_id(qd_world *world, uint32_t id);

#define assert_vec2_near(actual, expected_x, expected_y, tolerance)                                \
    (assert_near((actual).x, (expected_x), (tolerance)),                                           \
     assert_near((actual).y, (expected_y), (tolerance)))

#endif
