/* A shape of your own: a capsule, which then collides with every other shape.
 * Its two values are the length of its straight part, which lies along x, and its radius. */
#include <quadrille/world.h>

#include <math.h>
#include <stdio.h>

static const double PI = 3.14159265358979323846;

static qd_status capsule_prepare(double *values, uint32_t count, qd_error *error) {
    if (count != 2 || !(values[1] > 0)) {
        snprintf(error->message, sizeof error->message, "a capsule needs a length and a radius");
        return error->status = QD_ERROR_ARGUMENT;
    }
    values[0] = fabs(values[0]); /* end for end, it is the same capsule */
    return QD_OK;
}

/* The core is the straight part: a line, whose farthest point is one of its ends. */
static qd_vec2 capsule_support(qd_geometry capsule, qd_vec2 direction) {
    return (qd_vec2){copysign(capsule.values[0] / 2, direction.x), 0};
}

static double capsule_rounding(qd_geometry capsule) {
    return capsule.values[1];
}

static qd_box capsule_bounds(qd_geometry capsule, qd_vec2 turn) {
    const double x = fabs(turn.x) * capsule.values[0] / 2 + capsule.values[1];
    const double y = fabs(turn.y) * capsule.values[0] / 2 + capsule.values[1];
    return (qd_box){{-x, -y}, {x, y}};
}

/* A rectangle, and half a disc on each end. */
static qd_mass_data capsule_mass(qd_geometry capsule) {
    const double length = capsule.values[0];
    const double radius = capsule.values[1];
    const double middle = 2 * radius * length;
    const double ends = PI * radius * radius;
    const double inertia =
        middle * (length * length + 4 * radius * radius) / 12 +
        ends * (radius * radius / 2 + length * length / 4 + 4 * length * radius / (3 * PI));
    return (qd_mass_data){middle + ends, inertia / (middle + ends)};
}

static uint32_t capsule_outline(qd_geometry capsule, qd_vec2 *points, uint32_t capacity) {
    for (uint32_t i = 0; i < capacity; i++) {
        const double angle = 2 * PI * (i + 0.5) / capacity;
        const qd_vec2 out = {cos(angle) * capsule.values[1], sin(angle) * capsule.values[1]};
        points[i] = (qd_vec2){capsule_support(capsule, out).x + out.x, out.y};
    }
    return capacity;
}

static const qd_shape CAPSULE = {
    .struct_size = sizeof(qd_shape),
    .name = "capsule",
    .rotates = true,
    .prepare = capsule_prepare,
    .bounds = capsule_bounds,
    .mass = capsule_mass,
    .outline = capsule_outline,
    .support = capsule_support,
    .rounding = capsule_rounding,
};

/* A row of spinning capsules, and a row of balls thrown at them. */
static qd_status add_bodies(qd_world *world, qd_error *error) {
    const double size[] = {40, 8};
    qd_status status = QD_OK;
    for (int i = 1; i <= 9 && status == QD_OK; i++) {
        qd_body_def body = qd_body_def_default();
        body.shape = &CAPSULE;
        body.geometry = (qd_geometry){size, 2};
        body.position = (qd_vec2){80.0 * i, 300};
        body.spin = i;
        status = qd_world_add_body(world, &body, NULL, error);

        body = qd_body_def_default();
        body.shape = qd_shape_circle();
        body.geometry = (qd_geometry){&size[1], 1};
        body.position = (qd_vec2){80.0 * i + 10, 100};
        body.velocity = (qd_vec2){0, 150};
        status = status == QD_OK ? qd_world_add_body(world, &body, NULL, error) : status;
    }
    return status;
}

int main(void) {
    const qd_world_def def = qd_world_def_default();
    qd_world *world = NULL;
    qd_error error;
    qd_status status = qd_world_create(&def, &world, &error);
    status = status == QD_OK ? add_bodies(world, &error) : status;
    const double energy = status == QD_OK ? qd_world_energy(world) : 0;
    for (int step = 0; step < 600 && status == QD_OK; step++) {
        status = qd_world_step(world, &error);
    }
    if (status == QD_OK) {
        printf("%llu collisions; the energy went from %.3f to %.3f\n",
               (unsigned long long)qd_world_get_stats(world)->collisions, energy,
               qd_world_energy(world));
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    qd_world_destroy(world);
    return status != QD_OK;
}
