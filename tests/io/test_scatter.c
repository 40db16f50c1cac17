#include "support/scene.h"
#include "support/test.h"
#include "support/worlds.h"

#include <string.h>

static double radius_of(const qd_world *world, uint32_t item) {
    qd_body_def def = qd_body_def_default();
    double sizes[2];
    assert_true(qd_world_get_body_def(world, qd_world_entity_of(world, item), &def, sizes));
    return def.geometry.count > 0 ? def.geometry.values[0] : 0;
}

/* Works from the definition of each pair of shapes; a polygon counts as its circumscribed circle.
 */
static bool overlap(const qd_body_info *a, const qd_body_info *b, const double radius[2],
                    qd_vec2 shift) {
    const qd_vec2 centre = qd_add(b->position, shift);
    const qd_box box = qd_box_shifted(b->bounds, shift);
    const bool is_round[] = {a->shape != qd_shape_box(), b->shape != qd_shape_box()};
    if (is_round[0] && is_round[1]) {
        return qd_length(qd_sub(centre, a->position)) < radius[0] + radius[1] - 1e-12;
    }
    if (is_round[0] || is_round[1]) {
        return is_round[0] ? sqrt(qd_box_distance_squared(box, a->position)) < radius[0] - 1e-12
                           : sqrt(qd_box_distance_squared(a->bounds, centre)) < radius[1] - 1e-12;
    }
    return qd_box_overlaps(a->bounds, box);
}

static void check_clear(const char *text, uint32_t expected_count) {
    qd_world *world = test_scene(text);
    const qd_bodies *bodies = &world->bodies;
    assert_int_equal(qd_world_body_count(world), expected_count);
    qd_body_info *all = calloc(bodies->count, sizeof *all);
    double *radii = calloc(bodies->count, sizeof *radii);
    assert_non_null(all);
    assert_non_null(radii);
    for (uint32_t i = 0; i < bodies->count; i++) {
        const qd_body_info *a = &all[i];
        all[i] = body_at(world, i);
        radii[i] = radius_of(world, i);
        const qd_box held = bodies->space.is_periodic ? qd_box_of_point(a->position) : a->bounds;
        assert_true(held.min.x > -1e-9 && held.max.x < world->def.size.x + 1e-9);
        assert_true(held.min.y > -1e-9 && held.max.y < world->def.size.y + 1e-9);
        for (uint32_t j = 0; j < i; j++) {
            const qd_body_info *b = &all[j];
            const double radius[] = {radii[i], radii[j]};
            if (b->polyline != NULL && qd_world_item(world, i).slice->role == QD_ROLE_FREE) {
                qd_polyline_place nearest;
                assert_true(qd_polyline_nearest(b->polyline, a->position, &nearest));
                assert_true(nearest.distance > qd_polyline_radius(b->polyline) + radius[0]);
            } else if (qd_world_id_of(world, i) < QD_FIRST_WALL_ID ||
                       qd_world_id_of(world, j) < QD_FIRST_WALL_ID) {
                assert_false(overlap(
                    a, b, radius, qd_space_image_shift(&bodies->space, a->position, b->position)));
            }
        }
    }
    free(radii);
    free(all);
    qd_world_destroy(world);
}

static void bodies_keep_clear_of_everything(void **state) {
    check_clear("{'map': {'tile': 40, 'rows': ['....#', '.##..', '.....', '#...#']},"
                " 'agents': {'count': 3},"
                " 'scatter': [{'count': 200, 'radius': [1, 4]},"
                "  {'shape': 'box', 'count': 60, 'width': [1, 20], 'height': 2, 'static': true},"
                "  {'shape': 'polygon', 'count': 40, 'radius': [2, 5], 'sides': [3, 8]}]}",
                300);
    check_clear("{'size': [100, 100], 'scatter': [{'count': 300, 'radius': 1.5}], 'bodies':"
                " [{'shape': 'polyline', 'points': [[5, 5], [95, 95], [95, 5]], 'radius': 3}]}",
                301);
    check_clear("{'size': [1e9, 10], 'scatter': [{'count': 300, 'radius': 1, 'clusters': 2,"
                " 'spread': 90}]}",
                300);
    check_clear("{'cover': 0.35, 'boundary': 'periodic', 'scatter': [{'count': 3, 'radius': 20},"
                " {'shape': 'box', 'count': 400, 'size': [1, 6]}]}",
                403);
}

static void dense_crowds_find_room(void **state) {
    const uint32_t counts[] = {16, 50, 100, 401};
    for (size_t i = 0; i < 2 * QD_COUNT_OF(counts); i++) {
        char text[256];
        snprintf(text, sizeof text,
                 "{'cover': 0.6, 'boundary': '%s', 'scatter': [{'count': %u, 'radius': 0.5}]}",
                 i % 2 ? "periodic" : "walls", counts[i / 2]);
        check_clear(text, counts[i / 2]);
    }
    check_clear("{'cover': 0.82, 'boundary': 'periodic', 'scatter': [{'count': 600, 'radius': 1}]}",
                600);
    check_clear(
        "{'cover': 0.55, 'scatter': [{'count': 1, 'radius': 12}, {'count': 250, 'radius': 1},"
        " {'shape': 'box', 'count': 250, 'size': 2}]}",
        501);
    check_clear("{'cover': 0.58, 'scatter': [{'count': 500, 'radius': [1, 4]}]}", 500);
    check_clear("{'size': [100, 2.1], 'scatter': [{'count': 48, 'radius': 1}]}", 48);
}

static void dense_crowds_of_mixed_sizes_find_room(void **state) {
    check_clear("{'cover': 0.7, 'dt': 0.02,"
                " 'scatter': [{'count': 300, 'radius': [0.3, 0.7], 'speed': 1}]}",
                300);
    check_clear("{'cover': 0.8, 'boundary': 'periodic',"
                " 'scatter': [{'count': 1100, 'radius': [0.4, 0.7]}]}",
                1100);
    check_clear("{'size': [30, 30], 'scatter': [{'count': 380, 'radius': [0.4, 0.8]},"
                " {'shape': 'box', 'count': 150, 'size': [0.7, 1.4]}], 'bodies':"
                " [{'shape': 'box', 'size': [12, 3], 'position': [15, 15], 'static': true}]}",
                531);
}

static void a_region_holds_its_bodies(void **state) {
    qd_world *world = test_scene("{'size': [100, 100], 'scatter': [{'count': 90, 'radius': 1,"
                                 " 'region': [60, 10, 20, 25], 'velocity': [3, 0], 'mass': 7}]}");
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        const qd_body_info body = body_at(world, i);
        assert_true(body.bounds.min.x >= 60 && body.bounds.max.x <= 80);
        assert_true(body.bounds.min.y >= 10 && body.bounds.max.y <= 35);
        assert_true(body.velocity.x == 3 && body.velocity.y == 0 && body.mass == 7);
    }
    qd_world_destroy(world);
}

static void a_temperature_is_exact_and_has_no_momentum(void **state) {
    qd_world *world =
        test_scene("{'cover': 0.1, 'scatter': [{'count': 99, 'radius': [1, 2], 'temperature': 3},"
                   " {'count': 1, 'radius': 5, 'mass': 100, 'temperature': 3}]}");
    qd_vec2 momentum = {0, 0};
    double area = 0;
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        const qd_body_info body = body_at(world, i);
        momentum = qd_add_scaled(momentum, body.velocity, body.mass);
        area += QD_PI * radius_of(world, i) * radius_of(world, i);
    }
    assert_near(qd_length(momentum), 0, 1e-10);
    assert_near(qd_world_energy(world), 300, 1e-10);
    assert_near(area / (world->def.size.x * world->def.size.y), 0.1, 1e-12);
    qd_world_destroy(world);
}

static const char buried_cluster[] =
    "{\"size\": [100, 100], \"bodies\": [{\"shape\": \"box\", \"size\": [100, 100],"
    " \"position\": [50, 50], \"static\": true}],"
    " \"scatter\": [{\"count\": 1, \"radius\": 1, \"clusters\": 1, \"spread\": 1}]}";

static bool has_run_out(void *polls_left) {
    return --*(int *)polls_left < 0;
}

static void a_search_for_room_can_be_interrupted(void **state) {
    int polls_left = 20;
    const qd_input_options options = qd_input_options_default();
    const qd_world_def host = {.interrupt = {has_run_out, &polls_left}};
    const qd_source source = {"s.json", buried_cluster, strlen(buried_cluster)};
    qd_world *world = NULL;
    assert_int_equal(qd_scene_parse(&source,
                                    &(qd_scene_request){.options = &options, .host = &host}, &world,
                                    NULL),
                     QD_INTERRUPTED);
    assert_null(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_keep_clear_of_everything),
        cmocka_unit_test(dense_crowds_find_room),
        cmocka_unit_test(dense_crowds_of_mixed_sizes_find_room),
        cmocka_unit_test(a_region_holds_its_bodies),
        cmocka_unit_test(a_temperature_is_exact_and_has_no_momentum),
        cmocka_unit_test(a_search_for_room_can_be_interrupted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
