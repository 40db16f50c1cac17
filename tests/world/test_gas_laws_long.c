/* Gases of hard disks against the laws of statistical mechanics. */
#include "support/scene.h"
#include "support/worlds.h"

#include <quadrille/measure.h>

/* Diameter 1, in a periodic square. */
static qd_world *make_gas(const char *solver, double dt, double cover, const char *groups) {
    char text[512];
    (void)snprintf(text, sizeof text,
                   "{'size': [1, 1], 'boundary': 'periodic', 'solver': '%s', 'dt': %g, "
                   "'cover': %g, 'scatter': [%s]}",
                   solver, dt, cover, groups);
    return test_scene(text);
}

static const char DISKS[] =
    "{'shape': 'circle', 'count': 1000, 'radius': 0.5, 'mass': 1, 'temperature': 1}";

static qd_measurements measure_for(qd_world *world, double time) {
    const qd_world_stats since = *qd_world_get_stats(world);
    step_world(world, (uint32_t)lround(time / world->def.dt));
    qd_measurements measured = qd_measurements_default();
    assert_ok(qd_world_measure(world, &since, &measured, NULL));
    return measured;
}

static void pressure_and_collision_rate_match_the_table(void **state) {
    const struct {
        double cover, z, rate;
    } table[] = {
        {0.1, 1.2361, 0.533}, {0.3, 2.0633, 2.400}, {0.5, 4.1064, 7.010}, {0.6, 6.4554, 12.311}};
    for (size_t i = 0; i < QD_COUNT_OF(table); i++) {
        qd_world *world = make_gas("exact", 1, table[i].cover, DISKS);
        (void)measure_for(world, 20);
        const qd_measurements measured = measure_for(world, 500 / table[i].rate);
        assert_near(measured.pressure_z, table[i].z, 0.01 * table[i].z);
        assert_near(measured.collision_rate, table[i].rate, 0.01 * table[i].rate);
        assert_near(measured.hard_disk_collision_rate, table[i].rate, 0.002 * table[i].rate);
        qd_world_destroy(world);
    }
}

static void stepped_solver_nears_the_same_pressure_as_dt_shrinks(void **state) {
    const double steps[] = {0.5, 0.2, 0.05, 0.005};
    double shortfall = 1;
    for (size_t i = 0; i < QD_COUNT_OF(steps); i++) {
        qd_world *world = make_gas("stepped", steps[i], 0.3, DISKS);
        (void)measure_for(world, 5);
        const double next = fabs(1 - measure_for(world, 100).pressure_z / 2.0633);
        assert_true(next < 0.7 * shortfall);
        shortfall = next;
        qd_world_destroy(world);
    }
    assert_true(shortfall < 0.01);
}

static void one_speed_relaxes_to_rayleighs_law(void **state) {
    qd_world *world =
        make_gas("exact", 1, 0.3, "{'shape': 'circle', 'count': 20000, 'radius': 0.5, 'speed': 1}");
    assert_near(measure_for(world, 0).speeds.moment_ratio, 1, 1e-3);
    const qd_speed_histogram speeds = measure_for(world, 15).speeds;
    assert_near(speeds.moment_ratio, 2, 0.05);
    for (size_t bin = 0; bin < QD_SPEED_BINS; bin++) {
        assert_near(speeds.share[bin], speeds.rayleigh[bin], 0.008);
    }
    qd_world_destroy(world);
}

static void light_and_heavy_reach_the_same_energy(void **state) {
    qd_world *world =
        make_gas("exact", 1, 0.3,
                 "{'shape': 'circle', 'count': 1000, 'radius': 0.5, 'mass': 1, 'speed': 1},"
                 "{'shape': 'circle', 'count': 1000, 'radius': 0.5, 'mass': 10, 'speed': 1}");
    step_world(world, 20);
    double energies[2] = {0, 0};
    for (int sample = 0; sample < 40; sample++) {
        step_world(world, 1);
        for (uint32_t item = 0; item < world->bodies.count; item++) {
            const qd_body_info body = body_at(world, item);
            energies[body.mass > 1] += body.mass * qd_dot(body.velocity, body.velocity);
        }
    }
    assert_near(energies[1] / energies[0], 1, 0.03);
    qd_world_destroy(world);
}

/* Density falls by e with each kT / mg of height, so the mean potential energy is kT. */
static void thin_atmosphere_follows_the_barometric_law(void **state) {
    qd_world *world = test_scene(
        "{'size': [400, 2000], 'gravity': [0, 0.01], 'solver': 'exact', 'dt': 20, 'scatter': [{"
        "'shape': 'circle', 'count': 500, 'radius': 0.5, 'mass': 1, 'temperature': 1, "
        "'region': [0, 1800, 400, 200]}]}");
    step_world(world, 100);
    double kinetic = 0;
    double potential = 0;
    for (int sample = 0; sample < 300; sample++) {
        const qd_measurements measured = measure_for(world, 20);
        kinetic += measured.temperature;
        potential += measured.energy / 500 - measured.temperature + 0.01 * (2000 - 0.5);
    }
    assert_near(potential / kinetic, 1, 0.03);
    qd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pressure_and_collision_rate_match_the_table),
        cmocka_unit_test(stepped_solver_nears_the_same_pressure_as_dt_shrinks),
        cmocka_unit_test(one_speed_relaxes_to_rayleighs_law),
        cmocka_unit_test(light_and_heavy_reach_the_same_energy),
        cmocka_unit_test(thin_atmosphere_follows_the_barometric_law),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
