#include "base/random.h"
#include "geom/polyline.h"
#include "geom/spiral.h"
#include "support/allocator.h"
#include "support/test.h"

enum {
    MOST_POINTS = 600
};

/* A polyline, and its live segments as a plain list to scan. */
typedef struct sample {
    qd_polyline *polyline;
    double radius;
    qd_segment live[MOST_POINTS];
    uint32_t numbers[MOST_POINTS];
    uint32_t count;
} sample;

/* Half the time on a lattice, for ties and exact touches. */
static qd_vec2 random_point(qd_random *random, double reach) {
    const qd_vec2 point = {qd_random_between(random, -reach, reach),
                           qd_random_between(random, -reach, reach)};
    return qd_random_below(random, 2) ? point : (qd_vec2){round(point.x), round(point.y)};
}

static void make_sample(sample *s, qd_random *random, uint32_t count) {
    qd_vec2 points[MOST_POINTS] = {{0, 0}};
    for (uint32_t i = 1; i < count; i++) {
        const qd_vec2 step = qd_random_below(random, 5) ? random_point(random, 2) : (qd_vec2){0, 0};
        points[i] = qd_add(points[i - 1], step);
    }
    *s = (sample){.radius = 0.5 * qd_random_below(random, 4)};
    assert_ok(qd_polyline_create(points, count, s->radius, NULL, &s->polyline, NULL));
    double start = 0;
    double end = count - 1.0;
    if (count > 1 && qd_random_below(random, 3) > 0) {
        start = qd_random_below(random, 4 * (count - 1) + 1) / 4.0;
        end = start + qd_random_below(random, (uint32_t)(4 * (end - start)) + 1) / 4.0;
        assert_ok(qd_polyline_set_progress(s->polyline, start, end, NULL));
    }
    for (uint32_t i = 0; i < count && (i + 1 < count || i == 0); i++) {
        const qd_segment whole = {points[i], points[count > 1 ? i + 1 : i]};
        const bool holds_lone_point = s->count == 0 && (start < i + 1 || i + 2 >= count);
        if (start == end ? holds_lone_point : start < i + 1 && end > i) {
            s->live[s->count] = (qd_segment){qd_segment_at(whole, qd_max(0, start - i)),
                                             qd_segment_at(whole, qd_min(1, end - i))};
            s->numbers[s->count++] = i;
        }
    }
}

static void for_each_sample(void (*check)(const sample *s, qd_random *random)) {
    qd_random random = {3};
    for (uint32_t round = 0; round < 400; round++) {
        sample s;
        make_sample(&s, &random, round < 280 ? round / 4 : qd_random_below(&random, MOST_POINTS));
        for (uint32_t query = 0; query < 30; query++) {
            check(&s, &random);
        }
        qd_polyline_destroy(s.polyline);
    }
}

static qd_vec2 point_about(const sample *s, qd_random *random) {
    const qd_vec2 near = s->live[qd_random_below(random, s->count)].from;
    return qd_add(near, random_point(random, qd_random_below(random, 2) ? 2 : 20));
}

static double scan_distance(const sample *s, qd_vec2 point, uint32_t *segment) {
    double least = INFINITY;
    for (uint32_t i = 0; i < s->count; i++) {
        const double squared = qd_segment_distance_squared(s->live[i], point);
        if (squared < least) {
            least = squared;
            *segment = s->numbers[i];
        }
    }
    return least;
}

static void check_point(const sample *s, qd_random *random) {
    const qd_vec2 point = point_about(s, random);
    uint32_t segment = 0;
    const double squared = scan_distance(s, point, &segment);
    qd_polyline_place place;
    assert_int_equal(qd_polyline_contains(s->polyline, point), squared <= s->radius * s->radius);
    assert_int_equal(qd_polyline_nearest(s->polyline, point, &place), s->count > 0);
    if (s->count > 0) {
        uint32_t count;
        const qd_vec2 *points = qd_polyline_points(s->polyline, &count);
        const qd_segment whole = {points[segment], points[count > 1 ? segment + 1 : 0]};
        assert_true(place.segment == segment && place.distance == sqrt(squared));
        assert_near(qd_length(qd_sub(place.point, point)), place.distance, 1e-12);
        assert_near(qd_length(qd_sub(place.point, qd_segment_at(whole, place.progress - segment))),
                    0, 1e-10);
    }
}

static void contains_and_nearest_equal_a_scan(void **state) {
    for_each_sample(check_point);
}

static void check_bounds(const sample *s, qd_random *random) {
    qd_box expected = QD_BOX_EMPTY;
    for (uint32_t i = 0; i < s->count; i++) {
        expected = qd_box_union(expected, qd_box_grown(qd_segment_bounds(s->live[i]), s->radius));
    }
    qd_box box;
    assert_int_equal(qd_polyline_bounds(s->polyline, &box), s->count > 0);
    assert_true(s->count == 0 || (box.min.x == expected.min.x && box.min.y == expected.min.y &&
                                  box.max.x == expected.max.x && box.max.y == expected.max.y));
}

static void bounds_equal_a_scan(void **state) {
    for_each_sample(check_bounds);
}

static void check_ray(const sample *s, qd_random *random) {
    const qd_vec2 origin = point_about(s, random);
    const qd_vec2 direction = random_point(random, 3);
    const double limit = qd_random_below(random, 2) ? INFINITY : 3;
    double first = INFINITY;
    uint32_t segment = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        const double t = qd_capsule_ray(s->live[i], s->radius, origin, direction).t;
        if (t < first && t <= limit) {
            first = t;
            segment = s->numbers[i];
        }
    }
    qd_polyline_hit hit;
    assert_int_equal(qd_polyline_cast_ray(s->polyline, origin, direction, limit, &hit),
                     first < INFINITY);
    if (first < INFINITY) {
        assert_true(hit.t == first && hit.segment == segment);
    }
    if (first > 1e-9 && first < INFINITY) {
        assert_near(sqrt(scan_distance(s, hit.point, &segment)), s->radius, 1e-9);
        assert_near(scan_distance(s, qd_add_scaled(hit.point, hit.normal, -s->radius), &segment), 0,
                    1e-12);
    }
    /* Stepping by the clearance cannot jump over anything, so it must not arrive any sooner. */
    double t = 0;
    for (uint32_t i = 0; i < 8 && s->count > 0 && t < qd_min(first - 1e-6, limit); i++) {
        const double clearance =
            sqrt(scan_distance(s, qd_add_scaled(origin, direction, t), &segment)) - s->radius;
        assert_true(clearance > -1e-9);
        t += (clearance + 0.01) / (qd_length(direction) + 1e-9);
    }
}

static void rays_equal_a_scan_and_end_on_the_surface(void **state) {
    for_each_sample(check_ray);
}

typedef struct found {
    uint32_t numbers[MOST_POINTS];
    uint32_t count, room;
} found;

static bool collect(void *user, uint32_t segment, qd_vec2 from, qd_vec2 to) {
    found *list = user;
    list->numbers[list->count++] = segment;
    return list->count < list->room;
}

static void check_box(const sample *s, qd_random *random) {
    const qd_vec2 half = random_point(random, 5);
    const qd_box box = qd_box_around(point_about(s, random), (qd_vec2){fabs(half.x), fabs(half.y)});
    found list = {.room = qd_random_below(random, 4) ? MOST_POINTS : 2};
    qd_polyline_query_box(s->polyline, box, collect, &list);
    uint32_t matched = 0;
    for (uint32_t i = 0; i < s->count && matched < list.room; i++) {
        if (qd_capsule_overlaps_box(s->live[i], s->radius, box)) {
            assert_int_equal(list.numbers[matched++], s->numbers[i]);
        }
    }
    assert_int_equal(list.count, matched);
}

static void box_queries_equal_a_scan(void **state) {
    for_each_sample(check_box);
}

static void capsules_meet_boxes_where_sampling_says(void **state) {
    qd_random random = {8};
    const qd_box box = {{-1, -2}, {1, 2}};
    for (uint32_t round = 0; round < 2000; round++) {
        const qd_segment segment = {random_point(&random, 6), random_point(&random, 6)};
        double least = INFINITY;
        for (uint32_t i = 0; i <= 400; i++) {
            least = qd_min(least, qd_box_distance_squared(box, qd_segment_at(segment, i / 400.0)));
        }
        assert_true(qd_capsule_overlaps_box(segment, sqrt(least) + 1e-9, box));
        assert_true(sqrt(least) < 0.03 ||
                    !qd_capsule_overlaps_box(segment, sqrt(least) - 0.03, box));
    }
}

static void count_node(void *user, uint32_t depth, qd_box box) {
    assert_true(qd_box_is_valid(box));
    ++*(uint32_t *)user;
}

static const qd_box EVERYWHERE = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};

static void there_are_few_nodes_and_none_is_empty(void **state) {
    static const qd_vec2 one_spot[MOST_POINTS];
    for (uint32_t count = 0; count <= MOST_POINTS; count++) {
        qd_polyline *polyline;
        assert_ok(qd_polyline_create(one_spot, count, 0, NULL, &polyline, NULL));
        uint32_t nodes = 0;
        for (uint32_t depth = 0; depth <= polyline->level_count; depth++) {
            qd_polyline_list_level(polyline, depth, EVERYWHERE, count_node, &nodes);
            assert_true(depth > 0 || nodes == (count > 0));
        }
        assert_true(nodes == polyline->level_start[polyline->level_count] && nodes <= count);
        qd_polyline_destroy(polyline);
    }
}

typedef struct stroke {
    qd_vec2 pen;
    uint32_t count;
} stroke;

static bool continue_stroke(void *user, uint32_t segment, qd_vec2 from, qd_vec2 to) {
    stroke *line = user;
    assert_true(from.x == line->pen.x && from.y == line->pen.y);
    *line = (stroke){to, line->count + 1};
    return true;
}

static void a_long_path_costs_little_to_query_or_draw(void **state) {
    const qd_spiral spiral = {{{0, 0}, {800, 600}}, 4, 200000};
    qd_polyline *polyline;
    assert_ok(qd_spiral_polyline(&spiral, 0.1, NULL, &polyline, NULL));
    assert_ok(qd_polyline_set_progress(polyline, 1000.5, 150000.25, NULL));
    uint32_t visited = 0;
    assert_true(
        qd_polyline_trace_contains(polyline, polyline->points[77777], count_node, &visited));
    assert_in_range(visited, polyline->level_count, 3 * polyline->level_count);
    assert_false(qd_polyline_contains(polyline, polyline->points[160000]));
    stroke line = {polyline->start_point, 0};
    qd_polyline_outline(polyline, spiral.box, 8, continue_stroke, &line);
    assert_in_range(line.count, 300, 3000);
    assert_true(line.pen.x == polyline->end_point.x && line.pen.y == polyline->end_point.y);
    qd_polyline_destroy(polyline);
}

static void bad_numbers_are_refused_by_place(void **state) {
    const double bad[] = {NAN, INFINITY, -1e200};
    qd_polyline *polyline;
    qd_error error;
    for (uint32_t i = 0; i < 60; i++) {
        qd_vec2 points[20] = {{0, 0}};
        points[i % 20].y = bad[i / 20];
        assert_int_equal(qd_polyline_create(points, 20, 1, NULL, &polyline, &error),
                         QD_ERROR_ARGUMENT);
        assert_int_equal(strtol(error.message + sizeof "point", NULL, 10), i % 20);
    }
    const qd_vec2 points[] = {{0, 0}, {4, 0}};
    assert_int_equal(qd_polyline_create(points, 2, -1, NULL, &polyline, NULL), QD_ERROR_ARGUMENT);
    assert_ok(qd_polyline_create(points, 2, 1, NULL, &polyline, NULL));
    assert_int_equal(qd_polyline_set_progress(polyline, 1, 0, NULL), QD_ERROR_ARGUMENT);
    assert_int_equal(qd_polyline_set_progress(polyline, 0, NAN, NULL), QD_ERROR_ARGUMENT);
    assert_false(qd_polyline_contains(polyline, (qd_vec2){NAN, 0}));
    assert_true(qd_polyline_contains(polyline, (qd_vec2){5, 0}));
    qd_polyline_destroy(polyline);
}

static void make_spiral(qd_allocator allocator, void *user) {
    const qd_spiral spiral = {{{0, 0}, {10, 10}}, 2, 100};
    qd_polyline *polyline;
    assert_ok_on_retry(qd_spiral_polyline(&spiral, 1, &allocator, &polyline, NULL));
    qd_polyline_destroy(polyline);
}

static void any_allocation_may_fail(void **state) {
    assert_true(fail_each_allocation(make_spiral, NULL) >= 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(contains_and_nearest_equal_a_scan),
        cmocka_unit_test(bounds_equal_a_scan),
        cmocka_unit_test(rays_equal_a_scan_and_end_on_the_surface),
        cmocka_unit_test(box_queries_equal_a_scan),
        cmocka_unit_test(capsules_meet_boxes_where_sampling_says),
        cmocka_unit_test(there_are_few_nodes_and_none_is_empty),
        cmocka_unit_test(a_long_path_costs_little_to_query_or_draw),
        cmocka_unit_test(bad_numbers_are_refused_by_place),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
