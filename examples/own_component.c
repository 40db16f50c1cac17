/* A component and a system of your own: some of a world's bodies get an engine that burns fuel. */
#include <quadrille/world.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct engine {
    qd_vec2 acceleration;
    double fuel; /* seconds of it */
} engine;

static void check(qd_status status, const qd_error *error) {
    if (status != QD_OK) {
        fprintf(stderr, "%s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

static void burn_fuel(qd_world *world, qd_component engine_component, double dt) {
    const qd_body_components *body = qd_world_components(world);
    const qd_component wanted[] = {engine_component, body->velocity, body->is_free};
    qd_query query = qd_query_of(wanted, 3);
    for (qd_slice slice; qd_query_next(qd_world_ecs(world), &query, &slice);) {
        engine *engines = QD_COLUMN(engine, &slice, engine_component);
        qd_vec2 *velocities = QD_COLUMN(qd_vec2, &slice, body->velocity);
        for (uint32_t row = 0; row < slice.count; row++) {
            const double burnt = engines[row].fuel < dt ? engines[row].fuel : dt;
            engines[row].fuel -= burnt;
            velocities[row].x += engines[row].acceleration.x * burnt;
            velocities[row].y += engines[row].acceleration.y * burnt;
        }
    }
}

int main(void) {
    const qd_world_def def = qd_world_def_default();
    qd_world *world;
    qd_error error;
    check(qd_world_create(&def, &world, &error), &error);
    qd_ecs *ecs = qd_world_ecs(world);

    qd_component_def component = qd_component_def_default();
    component.name = "engine";
    component.size = sizeof(engine);
    qd_component engine_component;
    check(qd_component_register(ecs, &component, &engine_component, &error), &error);

    enum {
        BALLS = 4
    };
    const double radius = 10;
    qd_entity balls[BALLS];
    for (int i = 0; i < BALLS; i++) {
        qd_body_def ball = qd_body_def_default();
        ball.shape = qd_shape_circle();
        ball.geometry = (qd_geometry){&radius, 1};
        ball.position = (qd_vec2){50, 100.0 * (i + 1)};
        check(qd_world_add_body(world, &ball, &balls[i], &error), &error);
        if (i > 0) {
            check(qd_entity_add(ecs, balls[i], engine_component, &error), &error);
            *QD_GET(engine, ecs, balls[i], engine_component) = (engine){{20, 0}, i};
        }
    }

    for (int step = 0; step < 240; step++) {
        burn_fuel(world, engine_component, def.dt);
        check(qd_world_step(world, &error), &error);
    }
    for (int i = 0; i < BALLS; i++) {
        const qd_vec2 *velocity =
            QD_GET(qd_vec2, ecs, balls[i], qd_world_components(world)->velocity);
        printf("with %d s of fuel: speed %.0f\n", i, velocity->x);
    }
    qd_world_destroy(world);
    return 0;
}
