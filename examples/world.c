/* A world with collision events: a ball strikes a crate, which slides into the world's edge. */
#include <quadrille/world.h>

#include <stdio.h>

static qd_status play(qd_world *world, qd_error *error) {
    const double radius = 5;
    qd_body_def ball = qd_body_def_default();
    ball.shape = qd_shape_circle();
    ball.geometry = (qd_geometry){&radius, 1};
    ball.position = (qd_vec2){20, 50};
    ball.velocity = (qd_vec2){60, 0};

    const double sides[] = {10, 10};
    qd_body_def crate = qd_body_def_default();
    crate.shape = qd_shape_box();
    crate.geometry = (qd_geometry){sides, 2};
    crate.position = (qd_vec2){60, 50};

    qd_status status = qd_world_add_body(world, &ball, NULL, error);
    if (status == QD_OK) {
        status = qd_world_add_body(world, &crate, NULL, error);
    }
    for (int step = 0; step < 90 && status == QD_OK; step++) {
        status = qd_world_step(world, error);
        uint32_t count;
        const qd_collision *hits = qd_world_collisions(world, &count);
        for (uint32_t i = 0; i < count; i++) {
            const bool hit_a_body = qd_entity_exists(qd_world_ecs(world), hits[i].b);
            printf("step %d: hit %s at (%.1f, %.1f), impulse %.0f\n", step,
                   hit_a_body ? "a body" : "the edge", hits[i].point.x, hits[i].point.y,
                   hits[i].impulse);
        }
    }
    return status;
}

int main(void) {
    qd_world_def def = qd_world_def_default();
    def.size = (qd_vec2){100, 100};
    def.record_collisions = true;

    qd_world *world;
    qd_error error;
    const bool worked =
        qd_world_create(&def, &world, &error) == QD_OK && play(world, &error) == QD_OK;
    if (!worked) {
        fprintf(stderr, "%s\n", error.message);
    }
    qd_world_destroy(world);
    return worked ? 0 : 1;
}
