#include "base/random.h"
#include "geom/segment.h"
#include "geom/turn.h"
#include "physics/convex.h"
#include "support/test.h"

/* A convex shape that also knows its core's corners, for answers found another way. */
typedef struct piece {
    qd_convex convex;
    double values[2 * QD_MAX_OUTLINE];
    uint32_t corners;
    double rounding;
} piece;

static qd_vec2 corner_of(const piece *p, uint32_t index) {
    const size_t i = index % p->corners;
    const qd_vec2 own = {p->values[2 * i], p->values[2 * i + 1]};
    return qd_add(p->convex.position, qd_rotate(own, p->convex.turn));
}

static void make_polygon(piece *p, uint32_t corners, qd_vec2 position, double angle) {
    qd_error error;
    assert_ok(qd_shape_polygon()->prepare(p->values, 2 * corners, &error));
    p->convex =
        (qd_convex){qd_shape_polygon(), {p->values, 2 * corners}, position, qd_turn_of(angle)};
    p->corners = corners;
    p->rounding = 0;
}

static void make_rectangle(piece *p, qd_vec2 size, qd_vec2 position, double angle) {
    *p = (piece){.values = {0, 0, size.x, 0, size.x, size.y, 0, size.y}};
    make_polygon(p, 4, position, angle);
}

/* Whole numbers and right angles are common, to provoke ties. */
static void make_random(piece *p, qd_random *random) {
    qd_vec2 at = {qd_random_between(random, -3, 3), qd_random_between(random, -3, 3)};
    const bool is_regular = qd_random_below(random, 2);
    at = is_regular ? (qd_vec2){round(at.x), round(at.y)} : at;
    const double angle =
        is_regular ? QD_PI / 2 * qd_random_below(random, 2) : qd_random_between(random, 0, 7);
    const uint32_t kind = qd_random_below(random, 4);
    if (kind == 0) {
        const double reach = qd_random_below(random, 3);
        const double rounding = qd_random_below(random, 3);
        *p = (piece){{qd_shape_segment(), {p->values, 5}, at, qd_turn_of(angle)},
                     {-reach, 0, reach, 0, rounding},
                     2,
                     rounding};
    } else if (kind == 1) {
        make_rectangle(p, (qd_vec2){2, 2 + 2 * qd_random_below(random, 3)}, at, angle);
    } else {
        const uint32_t corners = 3 + qd_random_below(random, qd_random_below(random, 20) ? 5 : 62);
        const double width = qd_random_between(random, 0.05, 4);
        for (size_t i = 0; i < corners; i++) {
            const double round =
                2 * QD_PI * ((double)i + qd_random_between(random, 0, 0.9)) / corners;
            p->values[2 * i] = width * cos(round);
            p->values[2 * i + 1] = 2 * sin(kind == 2 ? round : -round);
        }
        make_polygon(p, corners, at, angle);
    }
}

static double gap_along(const piece *a, const piece *b, qd_vec2 direction) {
    double most = -INFINITY;
    double least = INFINITY;
    for (uint32_t i = 0; i < a->corners; i++) {
        most = qd_max(most, qd_dot(direction, corner_of(a, i)));
    }
    for (uint32_t i = 0; i < b->corners; i++) {
        least = qd_min(least, qd_dot(direction, corner_of(b, i)));
    }
    return (least - most) / qd_length(direction);
}

/* By the separating axis theorem: every edge's normal, and the line through the nearest corners. */
static double true_gap(const piece *a, const piece *b) {
    qd_vec2 shortest = {1e9, 0};
    for (uint32_t i = 0; i < a->corners * b->corners; i++) {
        const qd_vec2 link = qd_sub(corner_of(b, i / a->corners), corner_of(a, i));
        shortest = qd_length(link) < qd_length(shortest) ? link : shortest;
    }
    double widest = gap_along(a, b, qd_length(shortest) > 0 ? shortest : (qd_vec2){1, 0});
    for (uint32_t i = 0; i < a->corners + b->corners; i++) {
        const piece *owner = i < a->corners ? a : b;
        const qd_vec2 axis = qd_perpendicular(qd_sub(corner_of(owner, i + 1), corner_of(owner, i)));
        if (qd_length(axis) > 0) {
            widest =
                qd_max(widest, qd_max(gap_along(a, b, axis), gap_along(a, b, qd_negate(axis))));
        }
    }
    return widest - a->rounding - b->rounding;
}

static double distance_to(const piece *p, qd_vec2 point) {
    const piece dot = {.convex = {.position = point, .turn = {1, 0}}, .corners = 1};
    return true_gap(p, &dot);
}

static void contacts_agree_with_separating_axes(void **state) {
    qd_random random = {1};
    uint32_t overlaps = 0;
    for (uint32_t round = 0; round < 20000; round++) {
        piece a;
        piece b;
        make_random(&a, &random);
        make_random(&b, &random);
        const double gap = true_gap(&a, &b);
        qd_contact contact;
        if (!qd_convex_contact(&a.convex, &b.convex, &contact)) {
            assert_true(gap > -1e-10);
            continue;
        }
        overlaps++;
        assert_near(contact.depth, -gap, 1e-10);
        assert_near(qd_length(contact.normal), 1, 1e-14);
        /* Parted evenly, they touch at the point. */
        a.convex.position = qd_add_scaled(a.convex.position, contact.normal, -contact.depth / 2);
        b.convex.position = qd_add_scaled(b.convex.position, contact.normal, contact.depth / 2);
        assert_near(true_gap(&a, &b), 0, 1e-10);
        assert_near(distance_to(&a, contact.point), 0, 1e-5);
        assert_near(distance_to(&b, contact.point), 0, 1e-5);
    }
    assert_true(overlaps > 5000);
}

static void rescale(piece *p, double factor) {
    p->convex.position = qd_scale(p->convex.position, factor);
    for (uint32_t i = 0; i < p->convex.geometry.count; i++) {
        p->values[i] *= factor;
    }
}

/* Powers of two scale without rounding, so any difference is a tolerance in absolute units. */
static void contacts_do_not_depend_on_the_unit_of_length(void **state) {
    qd_random random = {3};
    for (uint32_t round = 0; round < 2000; round++) {
        const double factor = round % 2 ? 0x1p90 : 0x1p-90;
        piece a;
        piece b;
        make_random(&a, &random);
        make_random(&b, &random);
        qd_contact plain = {0};
        qd_contact scaled = {0};
        qd_convex_contact(&a.convex, &b.convex, &plain);
        rescale(&a, factor);
        rescale(&b, factor);
        qd_convex_contact(&a.convex, &b.convex, &scaled);
        assert_true(scaled.depth == plain.depth * factor && scaled.normal.x == plain.normal.x &&
                    scaled.point.y == plain.point.y * factor);
    }
}

static void sweeps_stop_at_the_first_touch(void **state) {
    qd_random random = {2};
    uint32_t hits = 0;
    for (uint32_t round = 0; round < 3000; round++) {
        piece a;
        piece b;
        make_random(&a, &random);
        make_random(&b, &random);
        const qd_vec2 heading = round % 2 ? qd_random_direction(&random) : (qd_vec2){1, 0};
        const qd_vec2 start = qd_add_scaled(a.convex.position, heading, -20);
        const qd_vec2 travel = qd_scale(heading, round % 3 ? 20 : 40);
        a.convex.position = start;
        double fraction = 1;
        qd_contact contact;
        const bool hit = qd_convex_sweep(&a.convex, travel, &b.convex, &fraction, &contact);
        for (uint32_t i = 0; i <= 20; i++) {
            a.convex.position = qd_add_scaled(start, travel, fraction * i / 20);
            assert_true(true_gap(&a, &b) > -1e-7);
        }
        if (hit) {
            hits++;
            assert_near(true_gap(&a, &b), 0, 1e-6);
            assert_near(gap_along(&a, &b, contact.normal), a.rounding + b.rounding, 1e-6);
            assert_true(qd_dot(contact.normal, travel) > 0);
        }
    }
    assert_true(hits > 1000);
}

static void sliding_and_leaving_are_not_hits(void **state) {
    piece crate;
    piece tile;
    make_rectangle(&crate, (qd_vec2){2, 2}, (qd_vec2){-4, -2}, 0);
    make_rectangle(&tile, (qd_vec2){2, 2}, (qd_vec2){0, 0}, 0);
    double fraction;
    qd_contact contact;
    assert_false(
        qd_convex_sweep(&crate.convex, (qd_vec2){9, 0}, &tile.convex, &fraction, &contact));
    crate.convex.position = (qd_vec2){0, -1.5};
    assert_false(
        qd_convex_sweep(&crate.convex, (qd_vec2){1, -1}, &tile.convex, &fraction, &contact));
    assert_true(qd_convex_sweep(&crate.convex, (qd_vec2){1, 1}, &tile.convex, &fraction, &contact));
    assert_true(fraction == 0 && contact.normal.y == 1);
}

static void flat_faces_meet_in_the_middle_of_what_they_share(void **state) {
    for (uint32_t i = 0; i < 50; i++) {
        const qd_vec2 turn = qd_turn_of(i);
        piece a;
        piece b;
        make_rectangle(&a, (qd_vec2){4, 4}, (qd_vec2){0, 0}, i);
        make_rectangle(&b, (qd_vec2){4, 4}, qd_rotate((qd_vec2){3.8, 1}, turn), i);
        qd_contact contact;
        assert_true(qd_convex_contact(&a.convex, &b.convex, &contact));
        assert_near(qd_unrotate(contact.point, turn).x, 1.9, 1e-12);
        assert_near(qd_unrotate(contact.point, turn).y, 0.5, 1e-12);
    }
}

static qd_vec2 disc_support(qd_geometry geometry, qd_vec2 direction) {
    return qd_scale(direction, geometry.values[0] / qd_length(direction));
}

static void a_smooth_core_converges(void **state) {
    qd_shape disc = *qd_shape_polygon();
    disc.support = disc_support;
    const double radius = 2;
    qd_random random = {4};
    for (uint32_t i = 0; i < 500; i++) {
        const qd_vec2 direction = qd_random_direction(&random);
        const double apart = qd_random_between(&random, 1, 5);
        const qd_convex a = {&disc, {&radius, 1}, {0, 0}, {1, 0}};
        piece wall;
        make_rectangle(&wall, (qd_vec2){2, 50},
                       qd_rotate((qd_vec2){apart, qd_random_between(&random, -9, 9)}, direction),
                       atan2(direction.y, direction.x));
        qd_contact contact;
        assert_int_equal(qd_convex_contact(&a, &wall.convex, &contact), apart < 3);
        if (apart < 3) {
            assert_near(contact.depth, 3 - apart, 1e-9);
            assert_near(qd_cross(contact.normal, direction), 0, 1e-5);
            assert_near(qd_cross(contact.point, direction), 0, 1e-4);
        }
    }
}

static void a_polygon_has_the_textbook_mass_either_way_round(void **state) {
    double forward[] = {10, 10, 16, 10, 10, 13, 10, 10};
    double backward[] = {10, 13, 13, 11.5, 16, 10, 10, 10};
    double *both[] = {forward, backward};
    for (size_t i = 0; i < 2; i++) {
        qd_error error;
        const qd_geometry triangle = {both[i], 8};
        assert_ok(qd_shape_polygon()->prepare(both[i], 8, &error));
        assert_near(qd_shape_polygon()->mass(triangle).area, 9, 1e-13);
        assert_near(qd_shape_polygon()->mass(triangle).inertia_per_mass, (36 + 9) / 18.0, 1e-13);
        const qd_box box = qd_shape_polygon()->bounds(triangle, (qd_vec2){0, 1});
        assert_near(box.min.x, -2, 1e-13);
        assert_near(box.max.y, 4, 1e-13);
    }
}

static void bad_polygons_are_refused_with_the_reason(void **state) {
    struct {
        double values[2 * QD_MAX_OUTLINE + 2];
        uint32_t count;
        const char *reason;
    } cases[] = {
        {{0, 0, 4, 0, 1, 1, 0, 4}, 8, "concave"},
        {{0, 0, 4, 4, 4, 0, 0, 4}, 8, "crosses itself"},
        {{0, -10, 6, 8, -9.5, -3, 9.5, -3, -6, 8}, 10, "crosses itself"},
        {{0, 0, 4, 0, 0, 4, 0, 0, 4, 0, 0, 4}, 12, "more than once"},
        {{0, 0, 1, 1, 2, 2}, 6, "no area"},
        {{0}, 6, "no area"},
        {{0, 0, 1, 1}, 4, "from 3 to 64 points, but has 2"},
        {{0}, 2 * QD_MAX_OUTLINE + 2, "but has 65"},
        {{0, 0, 1, 0, 0, 1, 5}, 7, "an x and a y"},
        {{0, 0, 1, 0, NAN, 1}, 6, "point 2"},
    };
    for (size_t i = 0; i < QD_COUNT_OF(cases); i++) {
        qd_error error;
        assert_int_not_equal(qd_shape_polygon()->prepare(cases[i].values, cases[i].count, &error),
                             QD_OK);
        assert_contains(error.message, cases[i].reason);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(contacts_agree_with_separating_axes),
        cmocka_unit_test(contacts_do_not_depend_on_the_unit_of_length),
        cmocka_unit_test(sweeps_stop_at_the_first_touch),
        cmocka_unit_test(sliding_and_leaving_are_not_hits),
        cmocka_unit_test(flat_faces_meet_in_the_middle_of_what_they_share),
        cmocka_unit_test(a_smooth_core_converges),
        cmocka_unit_test(a_polygon_has_the_textbook_mass_either_way_round),
        cmocka_unit_test(bad_polygons_are_refused_with_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
