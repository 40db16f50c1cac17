#include "support/worlds.h"

qd_world *make_world(const qd_world_def *def) {
    qd_world *world;
    assert_ok(qd_world_create(def, &world, NULL));
    return world;
}

qd_world *make_square_world(double side, double dt) {
    qd_world_def def = qd_world_def_default();
    def.size = (qd_vec2){side, side};
    def.dt = dt;
    return make_world(&def);
}

static qd_entity add_shape(qd_world *world, const qd_shape *shape, qd_geometry geometry,
                           qd_vec2 position, qd_vec2 velocity, double mass) {
    const qd_body_def def = {.struct_size = sizeof def,
                             .shape = shape,
                             .geometry = geometry,
                             .position = position,
                             .velocity = velocity,
                             .mass = qd_max(mass, 0),
                             .is_static = mass == STATIC};
    qd_entity body;
    assert_ok(qd_world_add_body(world, &def, &body, NULL));
    return body;
}

qd_entity add_circle(qd_world *world, double radius, qd_vec2 position, qd_vec2 velocity,
                     double mass) {
    return add_shape(world, qd_shape_circle(), (qd_geometry){&radius, 1}, position, velocity, mass);
}

qd_entity add_box(qd_world *world, qd_vec2 size, qd_vec2 position, qd_vec2 velocity, double mass) {
    const double sides[] = {size.x, size.y};
    return add_shape(world, qd_shape_box(), (qd_geometry){sides, 2}, position, velocity, mass);
}

static qd_vec2 random_point(qd_random *random, qd_box region) {
    const double x = qd_random_between(random, region.min.x, region.max.x);
    return (qd_vec2){x, qd_random_between(random, region.min.y, region.max.y)};
}

void add_random_bodies(qd_world *world, uint32_t count, qd_box region, double top_speed,
                       uint64_t seed) {
    qd_random random = {seed};
    for (uint32_t i = 0; i < count; i++) {
        const qd_vec2 position = random_point(&random, region);
        const qd_vec2 size = random_point(&random, (qd_box){{4, 4}, {8, 8}});
        const double speed = qd_random_between(&random, 0, top_speed);
        const qd_vec2 velocity = qd_scale(qd_random_direction(&random), speed);
        if (i % 2 == 0) {
            add_circle(world, size.x / 2, position, velocity, 0);
        } else {
            add_box(world, size, position, velocity, 0);
        }
    }
}

void step_world(qd_world *world, uint32_t steps) {
    for (uint32_t i = 0; i < steps; i++) {
        qd_error error;
        if (qd_world_step(world, &error) != QD_OK) {
            fail_msg("step %u: %s", i, error.message);
        }
    }
}

qd_body_info body_at(const qd_world *world, uint32_t item) {
    qd_body_info info;
    assert_true(qd_world_get_body(world, qd_world_entity_of(world, item), &info));
    return info;
}

qd_body_info body_with_id(qd_world *world, uint32_t id) {
    uint32_t item = 0;
    assert_ok(qd_world_gather(world, NULL));
    assert_true(qd_world_find_id(world, id, &item));
    return body_at(world, item);
}
