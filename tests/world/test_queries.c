/* Queries and casts, against every corner and edge of every body tried in turn. */
#include "support/allocator.h"
#include "support/worlds.h"

#include <quadrille/agents.h>
#include <quadrille/query.h>
#include <quadrille/snapshot.h>

enum {
    MOST_HULLS = 4000,
    MOST_FOUND = 200
};

static const double SIDE = 160;
static const double TOLERANCE = 1e-6;

/* Every point within `radius` of a convex polygon, which may be a segment or a point. */
typedef struct hull {
    qd_vec2 corners[6];
    uint32_t count;
    double radius;
    uint32_t id;
} hull;

typedef struct model {
    hull hulls[MOST_HULLS];
    uint32_t count;
} model;

static qd_vec2 corner(const hull *shape, uint32_t i) {
    return shape->corners[i % shape->count];
}

static double to_edge(qd_vec2 point, qd_vec2 from, qd_vec2 to) {
    const qd_vec2 edge = qd_sub(to, from);
    const double t = qd_dot(qd_sub(point, from), edge) / fmax(qd_dot(edge, edge), 1e-300);
    return qd_length(qd_sub(point, qd_add_scaled(from, edge, fmin(fmax(t, 0), 1))));
}

static double extent(const hull *shape, qd_vec2 axis) {
    double most = -INFINITY;
    for (uint32_t i = 0; i < shape->count; i++) {
        most = fmax(most, qd_dot(shape->corners[i], axis));
    }
    return most;
}

/* Separating axes where the polygons overlap, and corners against edges where they do not. */
static double hull_distance(const hull *a, const hull *b) {
    double nearest = INFINITY;
    double widest = -INFINITY;
    for (int turn = 0; turn < 2; turn++) {
        const hull *first = turn ? a : b;
        const hull *second = turn ? b : a;
        for (uint32_t i = 0; i < first->count; i++) {
            const qd_vec2 edge = qd_sub(corner(first, i + 1), corner(first, i));
            for (uint32_t j = 0; j < second->count; j++) {
                nearest = fmin(nearest,
                               to_edge(corner(second, j), corner(first, i), corner(first, i + 1)));
            }
            if (first->count > 1) {
                const qd_vec2 axis = qd_scale(qd_perpendicular(edge), 1 / qd_length(edge));
                widest = fmax(widest, -fmin(extent(a, axis) + extent(b, qd_negate(axis)),
                                            extent(b, axis) + extent(a, qd_negate(axis))));
            }
        }
    }
    return (a->count + b->count > 3 && widest < 0 ? widest : nearest) - a->radius - b->radius;
}

static hull shifted(hull shape, qd_vec2 shift) {
    for (uint32_t i = 0; i < shape.count; i++) {
        shape.corners[i] = qd_add(shape.corners[i], shift);
    }
    return shape;
}

/* When a point that starts outside comes within `radius` of the edge's start or its sides. */
static double time_to_edge(qd_vec2 point, qd_vec2 travel, qd_vec2 from, qd_vec2 to, double radius) {
    const qd_vec2 offset = qd_sub(point, from);
    const double b = qd_dot(offset, travel) / qd_dot(travel, travel);
    const double c = (qd_dot(offset, offset) - radius * radius) / qd_dot(travel, travel);
    double first = b < 0 && b * b >= c ? -b - sqrt(b * b - c) : INFINITY;
    const qd_vec2 edge = qd_sub(to, from);
    const double length = qd_length(edge);
    for (int side = -1; length > 0 && side <= 1; side += 2) {
        const double t = (side * radius * length - qd_cross(edge, offset)) / qd_cross(edge, travel);
        const double along = qd_dot(qd_add_scaled(offset, travel, t), edge) / length;
        first = t >= 0 && along >= 0 && along <= length ? fmin(first, t) : first;
    }
    return first;
}

static double hull_time(const hull *a, qd_vec2 travel, const hull *b) {
    double first = INFINITY;
    for (uint32_t i = 0; i < a->count; i++) {
        for (uint32_t j = 0; j < b->count; j++) {
            const double radius = a->radius + b->radius;
            first = fmin(
                first, time_to_edge(corner(a, i), travel, corner(b, j), corner(b, j + 1), radius));
            first = fmin(first, time_to_edge(corner(b, j), qd_negate(travel), corner(a, i),
                                             corner(a, i + 1), radius));
        }
    }
    return first;
}

/* A user's shape: the built-in polygon, rounded. */
static double rounding_of_one(qd_geometry geometry) {
    (void)geometry;
    return 1;
}

static qd_box rounded_bounds(qd_geometry geometry, qd_vec2 turn) {
    return qd_box_grown(qd_shape_polygon()->bounds(geometry, turn), 1);
}

static qd_shape rounded_polygon;

static hull hull_of(const qd_placed_shape *placed) {
    const double *values = placed->geometry.values;
    hull made = {.count = 1};
    if (placed->shape == qd_shape_circle()) {
        made.radius = values[0];
    } else if (placed->shape == qd_shape_box()) {
        const double x = values[0] / 2;
        const double y = values[1] / 2;
        made = (hull){{{-x, -y}, {x, -y}, {x, y}, {-x, y}}, .count = 4};
    } else {
        made.count = placed->geometry.count / 2;
        made.radius = placed->shape == &rounded_polygon;
        for (size_t i = 0; i < made.count; i++) {
            made.corners[i] = qd_rotate((qd_vec2){values[2 * i], values[2 * i + 1]},
                                        (qd_vec2){cos(placed->angle), sin(placed->angle)});
        }
    }
    return shifted(made, placed->position);
}

static qd_vec2 random_vector(qd_random *random, double low, double high) {
    const double x = qd_random_between(random, low, high);
    return (qd_vec2){x, qd_random_between(random, low, high)};
}

/* Polygons are regular ones, stretched, so their centre of mass is the origin. */
static qd_placed_shape random_shape(qd_random *random, uint32_t kinds, double size,
                                    double *values) {
    const qd_shape *shapes[] = {qd_shape_circle(), qd_shape_box(), qd_shape_polygon(),
                                &rounded_polygon};
    const uint32_t kind = qd_random_below(random, kinds);
    const qd_vec2 stretch = random_vector(random, size / 3, size);
    qd_placed_shape placed = {shapes[kind], {values, kind + 1}, random_vector(random, 0, SIDE), 0};
    values[0] = stretch.x;
    values[1] = stretch.y;
    if (kind >= 2) {
        const uint32_t corners = 3 + qd_random_below(random, 4);
        for (size_t i = 0; i < corners; i++) {
            values[2 * i] = stretch.x * cos(2 * QD_PI * (double)i / corners);
            values[2 * i + 1] = stretch.y * sin(2 * QD_PI * (double)i / corners);
        }
        placed.geometry.count = 2 * corners;
        placed.angle = qd_random_between(random, -3, 3);
    }
    return placed;
}

static qd_entity add_random(qd_world *world, qd_random *random) {
    const bool is_exact = qd_world_get_def(world)->solver == QD_SOLVER_EXACT;
    double values[12];
    const qd_placed_shape placed = random_shape(random, is_exact ? 2 : 4, 4, values);
    qd_body_def def = qd_body_def_default();
    def.shape = placed.shape;
    def.geometry = placed.geometry;
    def.position = placed.position;
    def.angle = placed.angle;
    def.velocity = random_vector(random, -200, 200);
    def.user_data = 1000 + qd_world_next_id(world);
    if (!is_exact) {
        def.is_static = qd_random_below(random, 4) == 0;
        def.is_sensor = qd_random_below(random, 8) == 0;
        def.layers = qd_random_below(random, 8);
    }
    qd_entity body;
    assert_ok(qd_world_add_body(world, &def, &body, NULL));
    return body;
}

static void add_images(model *all, hull shape, uint32_t id, bool is_periodic) {
    shape.id = id;
    for (int y = -is_periodic; y <= is_periodic; y++) {
        for (int x = -is_periodic; x <= is_periodic; x++) {
            assert_true(all->count < MOST_HULLS);
            all->hulls[all->count++] = shifted(shape, (qd_vec2){x * SIDE, y * SIDE});
        }
    }
}

/* In order of id. */
static void make_model(qd_world *world, const qd_query_filter *filter, model *all) {
    const bool is_periodic = qd_world_get_def(world)->boundary == QD_BOUNDARY_PERIODIC;
    uint32_t items[MOST_FOUND] = {0};
    assert_ok(qd_world_gather(world, NULL));
    assert_true(qd_world_item_count(world) <= MOST_FOUND);
    assert_ok(qd_world_order_by_id(world, items, NULL));
    all->count = 0;
    for (uint32_t i = 0; i < qd_world_item_count(world); i++) {
        const qd_entity body = qd_world_entity_of(world, items[i]);
        const uint32_t id = qd_world_id_of(world, items[i]);
        const qd_polyline *polyline = body_at(world, items[i]).polyline;
        double sizes[2];
        qd_body_def def = qd_body_def_default();
        assert_true(qd_world_get_body_def(world, body, &def, sizes));
        if ((def.layers & filter->mask) == 0 || (def.layers & filter->excluded) != 0 ||
            (def.is_sensor && !filter->sees_sensors) ||
            (body.index == filter->ignored.index &&
             body.generation == filter->ignored.generation)) {
            continue;
        }
        uint32_t count = 0;
        const qd_vec2 *points = polyline != NULL ? qd_polyline_points(polyline, &count) : NULL;
        for (uint32_t j = 1; j < count; j++) {
            add_images(all, (hull){{points[j - 1], points[j]}, 2, qd_polyline_radius(polyline), 0},
                       id, is_periodic);
        }
        if (polyline == NULL) {
            const qd_placed_shape placed = {def.shape, def.geometry, def.position, def.angle};
            add_images(all, hull_of(&placed), id, is_periodic);
        }
    }
}

/* To one body, or with QD_EDGE_ID to any. */
static double model_distance(const model *all, const hull *shape, uint32_t id) {
    double least = INFINITY;
    for (uint32_t i = 0; i < all->count; i++) {
        if (id == QD_EDGE_ID || all->hulls[i].id == id) {
            least = fmin(least, hull_distance(shape, &all->hulls[i]));
        }
    }
    return least;
}

static void check_overlaps(const model *all, const hull *shape, const qd_overlap *found,
                           uint32_t capacity, uint32_t count) {
    uint32_t expected = 0;
    uint32_t last = QD_EDGE_ID;
    for (uint32_t i = 0; i < all->count; i++) {
        if (all->hulls[i].id != last && hull_distance(shape, &all->hulls[i]) <= 0) {
            last = all->hulls[i].id;
            assert_true(expected >= capacity || found[expected].id == last);
            expected++;
        }
    }
    assert_int_equal(count, expected);
}

/* The point is on both surfaces, and the normal is the way that parts them fastest. */
static void check_cast(const model *all, const hull *shape, qd_vec2 travel, const qd_hit *hit) {
    double first = INFINITY;
    for (uint32_t i = 0; i < all->count; i++) {
        first = fmin(first, hull_time(shape, travel, &all->hulls[i]));
    }
    assert_true(hit->is_hit == (first <= 1));
    assert_near(hit->fraction, fmin(first, 1), TOLERANCE);
    if (hit->is_hit) {
        const hull there = shifted(*shape, qd_scale(travel, hit->fraction));
        const hull backed = shifted(there, qd_scale(hit->normal, 1e-3));
        const hull point = {{hit->point}, .count = 1};
        assert_near(model_distance(all, &point, hit->id), 0, 1e-4);
        assert_near(hull_distance(&there, &point), 0, 1e-4);
        assert_near(model_distance(all, &backed, hit->id), 1e-3, 1e-5);
        assert_near(hit->distance, first * qd_length(travel), 1e-4);
    }
}

static void check_queries(qd_world *world, qd_random *random, qd_entity ignored) {
    static model all;
    qd_query_filter filter = {.mask = 1 + qd_random_below(random, 7), .ignored = ignored};
    filter.sees_sensors = qd_random_below(random, 2) == 0;
    filter.excluded = qd_random_below(random, 2) == 0 ? ~filter.mask : 0;
    make_model(world, &filter, &all);
    for (int round = 0; round < 4; round++) {
        double values[12];
        const qd_placed_shape placed = random_shape(random, 4, round == 0 ? 70 : 5, values);
        const qd_vec2 at = placed.position;
        const qd_vec2 travel = random_vector(random, -100, 100);
        const hull shape = hull_of(&placed);
        const hull point = {{at}, .count = 1};
        const uint32_t room = round % 3 == 2 ? 3 : MOST_FOUND;
        qd_overlap found[MOST_FOUND];
        uint32_t count;
        qd_hit hit;
        /* After a step, the first queries scan the bodies, and later ones search a tree. */
        for (int i = 0; round == 2 && i < 100; i++) {
            assert_ok(qd_world_query_point(world, at, &filter, NULL, 0, &count, NULL));
        }
        assert_ok(qd_world_query_shape(world, &placed, &filter, found, room, &count, NULL));
        check_overlaps(&all, &shape, found, room, count);
        assert_ok(qd_world_query_point(world, at, &filter, found, room, &count, NULL));
        check_overlaps(&all, &point, found, room, count);
        assert_ok(qd_world_query_circle(world, at, 90, &filter, found, room, &count, NULL));
        check_overlaps(&all, &(hull){{at}, 1, 90, 0}, found, room, count);
        const qd_box box = qd_box_around(at, (qd_vec2){30, 9});
        const qd_placed_shape as_box = {qd_shape_box(), {(double[]){60, 18}, 2}, at, 0};
        const hull box_hull = hull_of(&as_box);
        assert_ok(qd_world_query_box(world, box, &filter, found, room, &count, NULL));
        check_overlaps(&all, &box_hull, found, room, count);

        const double nearest = model_distance(&all, &point, QD_EDGE_ID);
        assert_ok(qd_world_query_nearest(world, at, round % 2 ? 5 : INFINITY, &filter, &hit, NULL));
        assert_true(hit.is_hit == (round % 2 == 0 ? all.count > 0 : nearest <= 5));
        if (hit.is_hit) {
            assert_near(hit.distance, nearest, TOLERANCE);
            assert_near(model_distance(&all, &point, hit.id), nearest, TOLERANCE);
            assert_vec2_near(qd_add_scaled(hit.point, hit.normal, nearest), at.x, at.y, 1e-4);
            assert_true(hit.user_data == qd_world_user_data(world, hit.body));
        }
        assert_ok(qd_world_cast_ray(world, at, travel, &filter, &hit, NULL));
        if (nearest > 0) {
            check_cast(&all, &point, travel, &hit);
        } else {
            assert_true(hit.is_hit && hit.fraction == 0 && qd_length(hit.normal) == 0);
        }
        if (round > 0 && model_distance(&all, &shape, QD_EDGE_ID) > 0) {
            assert_ok(qd_world_cast_shape(world, &placed, travel, &filter, &hit, NULL));
            check_cast(&all, &shape, travel, &hit);
        }
    }
}

static void add_agents_and_polyline(qd_world *world) {
    const qd_vec2 points[] = {{20, 30}, {50, 35}, {60, 70}, {30, 90}};
    qd_polyline *polyline;
    assert_ok(qd_polyline_create(points, 4, 1.5, NULL, &polyline, NULL));
    assert_ok(qd_world_add_polyline(world, polyline, NULL, NULL));
    qd_agents_def agents = qd_agents_def_default();
    agents.count = 3;
    assert_ok(qd_world_set_agents(world, &agents, NULL));
}

static void check_through_edits(qd_world_def def, uint64_t seed) {
    qd_random random = {seed};
    uint8_t blocked[100] = {[17] = 1, [18] = 1, [62] = 1, [90] = 1};
    qd_tilemap *map;
    assert_ok(qd_tilemap_create(10, 10, blocked, NULL, &map, NULL));
    def.size = (qd_vec2){SIDE, SIDE};
    def.map = def.solver == QD_SOLVER_STEPPED ? map : NULL;
    qd_world *world = make_world(&def);
    qd_entity bodies[50];
    for (size_t i = 0; i < QD_COUNT_OF(bodies); i++) {
        bodies[i] = add_random(world, &random);
    }
    if (def.map != NULL) {
        add_agents_and_polyline(world);
    }
    qd_snapshot *snapshot;
    assert_ok(qd_snapshot_create(world, &snapshot, NULL));
    for (int32_t round = 0; round < 4; round++) {
        step_world(world, 2);
        check_queries(world, &random, bodies[round]);
        for (int32_t i = 10 * round; i < 10 * round + 10; i += 2) {
            assert_ok(qd_world_remove_body(world, bodies[i], NULL));
            assert_ok(qd_world_move_body(world, bodies[i + 1], random_vector(&random, 0, SIDE),
                                         (qd_vec2){0, 0}, NULL));
        }
        add_random(world, &random);
        check_queries(world, &random, bodies[0]);
        if (def.map != NULL) {
            assert_ok(qd_world_set_blocked(world, (qd_tile){7 + round % 2, 1}, round > 1, NULL));
            check_queries(world, &random, (qd_entity){0});
        }
    }
    assert_ok(qd_snapshot_restore(snapshot, world, NULL));
    check_queries(world, &random, (qd_entity){0});
    qd_snapshot_destroy(snapshot);
    qd_world_destroy(world);
    qd_tilemap_destroy(map);
}

static void queries_equal_brute_force(void **state) {
    (void)state;
    const char *broads[] = {"quadtree", "auto", "grid", "rtree"};
    for (uint32_t seed = 0; seed < 8; seed++) {
        qd_world_def def = qd_world_def_default();
        def.broad = broads[seed % 4];
        def.boundary = seed % 4 == 3 ? QD_BOUNDARY_PERIODIC : QD_BOUNDARY_WALLS;
        def.solver = seed >= 6 ? QD_SOLVER_EXACT : QD_SOLVER_STEPPED;
        check_through_edits(def, seed);
    }
}

static void two_shapes_equal_brute_force(void **state) {
    (void)state;
    static model other = {.count = 1};
    qd_random random = {5};
    for (int round = 0; round < 1500; round++) {
        double values[2][12];
        const qd_placed_shape a = random_shape(&random, 4, 40, values[0]);
        const qd_placed_shape b = random_shape(&random, 4, 40, values[1]);
        const qd_vec2 travel = random_vector(&random, -150, 150);
        const hull first = hull_of(&a);
        other.hulls[0] = hull_of(&b);
        qd_gap gap;
        qd_hit hit;
        assert_ok(qd_shapes_gap(&a, &b, &gap, NULL));
        assert_near(gap.distance, hull_distance(&first, other.hulls), TOLERANCE);
        const hull touching = shifted(first, qd_scale(gap.normal, gap.distance));
        assert_near(hull_distance(&touching, other.hulls), 0, TOLERANCE);
        assert_near(hull_distance(&first, &(hull){{gap.on_a}, .count = 1}), 0, 1e-4);
        assert_near(hull_distance(other.hulls, &(hull){{gap.on_b}, .count = 1}), 0, 1e-4);
        if (gap.distance > 0) {
            assert_ok(qd_shapes_impact(&a, travel, 0, &b, &hit, NULL));
            check_cast(&other, &first, travel, &hit);
        }
    }
}

static void a_turning_bar_meets_a_circle(void **state) {
    (void)state;
    const double corners[] = {-10, -1, 10, -1, 10, 1, -10, 1};
    const qd_placed_shape bar = {qd_shape_polygon(), {corners, 8}, {0, 0}, 0};
    const qd_placed_shape ball = {qd_shape_circle(), {(double[]){2}, 1}, {0, 6}, 0};
    qd_hit hit;
    assert_ok(qd_shapes_impact(&bar, (qd_vec2){0, 0}, 2, &ball, &hit, NULL));
    assert_near(2 * hit.fraction, acos(3.0 / 6), TOLERANCE);
    assert_int_equal(qd_shapes_impact(&ball, (qd_vec2){0, 0}, 2, &bar, &hit, NULL),
                     QD_ERROR_ARGUMENT);
}

static void ties_go_to_the_lower_id(void **state) {
    (void)state;
    qd_world *world = make_square_world(100, 1);
    const qd_entity first = add_circle(world, 5, (qd_vec2){50, 50}, (qd_vec2){0, 0}, STATIC);
    for (int i = 0; i < 40; i++) {
        add_circle(world, 5, (qd_vec2){50, 50}, (qd_vec2){0, 0}, STATIC);
    }
    /* The newest body takes the first one's place in the ECS. */
    assert_ok(qd_world_remove_body(world, first, NULL));
    add_circle(world, 5, (qd_vec2){50, 50}, (qd_vec2){0, 0}, STATIC);
    qd_hit hit;
    for (int i = 0; i < 2; i++) {
        assert_ok(qd_world_cast_ray(world, (qd_vec2){0, 50}, (qd_vec2){90, 0}, NULL, &hit, NULL));
        assert_true(hit.id == 1 && hit.fraction == 0.5);
        assert_ok(qd_world_query_nearest(world, (qd_vec2){1e25, 0}, INFINITY, NULL, &hit, NULL));
        assert_true(hit.is_hit && hit.id == 1);
        assert_ok(qd_world_refresh_queries(world, NULL));
    }
    qd_world_destroy(world);
}

static void bad_values_are_refused(void **state) {
    (void)state;
    qd_world_def def = qd_world_def_default();
    def.boundary = QD_BOUNDARY_PERIODIC;
    qd_world *world = make_world(&def);
    const qd_vec2 at = {1, 1};
    qd_error error;
    qd_hit hit;
    uint32_t count;
    assert_ok(qd_world_cast_ray(world, at, at, NULL, &hit, &error));
    assert_ok(qd_world_query_point(world, at, NULL, NULL, 0, &count, &error));
    assert_true(!hit.is_hit && count == 0);
    assert_ok(qd_world_refresh_queries(world, &error));
    assert_ok(qd_world_query_nearest(world, at, INFINITY, NULL, &hit, &error));
    assert_false(hit.is_hit);
    assert_true(qd_world_cast_ray(world, at, (qd_vec2){NAN, 0}, NULL, &hit, &error) != QD_OK);
    assert_contains(error.message, "the travel is");
    assert_true(qd_world_cast_ray(world, at, (qd_vec2){1e9, 0}, NULL, &hit, &error) != QD_OK);
    assert_contains(error.message, "periodic world");
    assert_true(qd_world_query_circle(world, at, -1, NULL, NULL, 0, &count, &error) != QD_OK);
    assert_contains(error.message, "the radius is -1");
    assert_true(qd_world_query_box(world, (qd_box){at, {0, 0}}, NULL, NULL, 0, &count, &error));
    assert_contains(error.message, "width is -1");
    assert_true(qd_world_cast_shape(world, &(qd_placed_shape){0}, at, NULL, &hit, &error));
    assert_contains(error.message, "needs a shape");
    qd_world_destroy(world);
}

static void query_with_little_memory(qd_allocator allocator, void *user) {
    (void)user;
    qd_world_def def = qd_world_def_default();
    def.allocator = allocator;
    qd_world *world;
    assert_ok_on_retry(qd_world_create(&def, &world, NULL));
    qd_body_def body = qd_body_def_default();
    body.shape = qd_shape_circle();
    body.geometry = (qd_geometry){(double[]){1}, 1};
    for (uint32_t i = 1; i < 70; i++) {
        uint32_t count;
        body.position.x = i;
        assert_ok_on_retry(qd_world_add_body(world, &body, NULL, NULL));
        assert_ok_on_retry(
            qd_world_query_circle(world, body.position, 99, NULL, NULL, 0, &count, NULL));
        assert_int_equal(count, i);
    }
    qd_world_destroy(world);
}

static void a_query_survives_running_out_of_memory(void **state) {
    (void)state;
    assert_true(fail_each_allocation(query_with_little_memory, NULL) > 0);
}

int main(void) {
    rounded_polygon = *qd_shape_polygon();
    rounded_polygon.bounds = rounded_bounds;
    rounded_polygon.rounding = rounding_of_one;
    const struct CMUnitTest tests[] = {cmocka_unit_test(queries_equal_brute_force),
                                       cmocka_unit_test(two_shapes_equal_brute_force),
                                       cmocka_unit_test(a_turning_bar_meets_a_circle),
                                       cmocka_unit_test(ties_go_to_the_lower_id),
                                       cmocka_unit_test(bad_values_are_refused),
                                       cmocka_unit_test(a_query_survives_running_out_of_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
