/* Valid as C and as C++. A ball crosses the world twice, and so meets its edge twice. */
#include <quadrille/world.h>

#include <stdio.h>

int main(void) {
    const qd_world_def def = qd_world_def_default();
    const double radius = 5;
    qd_body_def ball = qd_body_def_default();
    ball.shape = qd_shape_circle();
    ball.geometry.values = &radius;
    ball.geometry.count = 1;
    ball.position.x = ball.position.y = 400;
    ball.velocity.x = 1600;
    qd_world *world = NULL;
    bool is_fine = qd_world_create(&def, &world, NULL) == QD_OK &&
                   qd_world_add_body(world, &ball, NULL, NULL) == QD_OK;
    for (int step = 0; step < 60 && is_fine; step++) {
        is_fine = qd_world_step(world, NULL) == QD_OK;
    }
    if (is_fine) {
        printf("%d bounces\n", (int)qd_world_get_stats(world)->wall_collisions);
    }
    qd_world_destroy(world);
    return is_fine ? 0 : 1;
}
