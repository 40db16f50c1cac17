/* Measurements of small worlds whose answers can be worked out on paper. */
#include "app/words/measurements.h"
#include "support/scene.h"
#include "support/worlds.h"

static qd_measurements measure(qd_world *world, const qd_world_stats *since) {
    qd_measurements measured = qd_measurements_default();
    assert_ok(qd_world_measure(world, since, &measured, NULL));
    return measured;
}

static const char *text_of(void (*write)(const qd_measurements *, qd_text *),
                           const qd_measurements *measured) {
    static char buffer[QD_MEASURE_TEXT_SIZE];
    qd_text text = qd_text_over(buffer, sizeof buffer);
    write(measured, &text);
    assert_true(text.length + 1 < sizeof buffer);
    return buffer;
}

static void equation_of_state_matches_the_published_table(void **state) {
    assert_near(qd_hard_disk_z(0), 1, 0);
    assert_near(qd_hard_disk_z(0.1), 1.2361, 5e-5);
    assert_near(qd_hard_disk_z(0.3), 2.0633, 5e-5);
    assert_near(qd_hard_disk_z(0.5), 4.1064, 5e-5);
    assert_near(qd_hard_disk_z(0.6), 6.4554, 1e-4);
}

/* Two disks on a ring 10 long meet every 3 units of time, with an impulse of 2 at a distance of 2.
 * Their common drift of 5 is no part of the temperature. */
static void two_disks_on_a_ring(void **state) {
    qd_world *world = test_scene(
        "{'size': [10, 10], 'boundary': 'periodic', 'solver': 'exact', 'dt': 1, 'bodies': ["
        "{'shape': 'circle', 'radius': 1, 'mass': 1, 'position': [2, 5], 'velocity': [1, 5]},"
        "{'shape': 'circle', 'radius': 1, 'mass': 1, 'position': [7, 5], 'velocity': [-1, 5]}]}");
    qd_measurements measured = measure(world, NULL);
    assert_false(measured.has_pressure);
    assert_contains(text_of(qd_measure_series_row, &measured), "0,0,26,0.5,0,10,,,,1.");
    step_world(world, 2);
    const qd_world_stats since = *qd_world_get_stats(world);
    step_world(world, 30);
    measured = measure(world, &since);
    assert_near(measured.span, 30, 0);
    assert_near(measured.energy, 26, 1e-12);
    assert_near(measured.temperature, 0.5, 1e-12);
    assert_vec2_near(measured.momentum, 0, 10, 1e-12);
    assert_near(measured.cover, 0.02 * QD_PI, 1e-15);
    assert_near(measured.collision_rate, 1.0 / 3, 1e-15);
    assert_near(measured.mean_free_path, 3, 1e-12);
    assert_near(measured.pressure_z, 1 + 0.5 * (10 * 4) / (2 * 30), 1e-12);
    assert_near(measured.speeds.moment_ratio, 1, 1e-12);
    assert_true(measured.is_hard_disk_fluid);
    const char *text = text_of(qd_measure_describe, &measured);
    assert_contains(text, "Total momentum is 0 along x and 10 along y.\n");
    assert_contains(text, "Pressure Z is 1.3333 at 6.3% cover, ");
    assert_contains(text, "% above the hard-disk value");
    qd_world_destroy(world);
}

static void walled_mix_has_no_pressure_and_one_curve(void **state) {
    qd_world *world = make_square_world(100, 1);
    add_circle(world, 1, (qd_vec2){20, 20}, (qd_vec2){4, 0}, 1);
    add_box(world, (qd_vec2){2, 3}, (qd_vec2){80, 80}, (qd_vec2){-1, 0}, 4);
    add_box(world, (qd_vec2){9, 9}, (qd_vec2){50, 50}, (qd_vec2){0, 0}, STATIC);
    step_world(world, 1);
    const qd_measurements measured = measure(world, NULL);
    assert_int_equal(measured.bodies, 2);
    assert_near(measured.cover, (QD_PI + 6) / 1e4, 1e-15);
    assert_near(measured.temperature, 5, 0);
    assert_near(measured.speeds.moment_ratio, (8 * 8 + 2 * 2) / 2.0 / 25, 1e-15);
    assert_false(measured.has_pressure || measured.is_hard_disk_fluid);
    const double scaled_speed = 4 * sqrt(1 / 2.5);
    assert_near(measured.speeds.share[(int)(scaled_speed / measured.speeds.bin_width)], 0.5, 0);
    const char *text = text_of(qd_measure_describe, &measured);
    assert_contains(text, "Total momentum is zero.\n");
    assert_contains(text, "No two bodies have collided");
    assert_contains(text_of(qd_measure_describe_speeds, &measured),
                    "Speeds from 1 to 2: 50.0% of bodies; Rayleigh's law gives 41.1%.\n");
    qd_world_destroy(world);
}

static void empty_and_still_worlds_say_so(void **state) {
    qd_world *world = make_square_world(100, 1);
    qd_measurements measured = measure(world, NULL);
    assert_contains(text_of(qd_measure_describe, &measured), "no free bodies");
    add_circle(world, 1, (qd_vec2){20, 20}, (qd_vec2){0, 0}, 1);
    step_world(world, 1);
    measured = measure(world, NULL);
    assert_contains(text_of(qd_measure_describe_speeds, &measured), "no spread of speeds");
    assert_string_equal(text_of(qd_measure_series_row, &measured), "1,1,0,0,0,0,0,,,,\n");
    qd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equation_of_state_matches_the_published_table),
        cmocka_unit_test(two_disks_on_a_ring),
        cmocka_unit_test(walled_mix_has_no_pressure_and_one_curve),
        cmocka_unit_test(empty_and_still_worlds_say_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
