#include "base/compiler.h"
#include "base/random.h"
#include "geom/box.h"
#include "support/test.h"

#include <quadrille/agents.h>
#include <quadrille/draw.h>

enum {
    MOST_SHAPES = 4096,
    ITEMS = 300
};

typedef struct shape {
    char form; /* the first letter of its callback */
    qd_draw_source source;
    qd_vec2 a, b; /* a segment's ends; otherwise the corners of its bounds */
    double radius;
    void *data;
} shape;

static shape shapes[MOST_SHAPES];
static uint32_t shape_count, shape_limit;

static bool note(char form, const qd_draw_source *source, qd_box box, double radius) {
    assert_true(shape_count < shape_limit);
    shapes[shape_count++] =
        (shape){form,    *source, box.min,
                box.max, radius,  source->entry != NULL ? source->entry->data : NULL};
    return shape_count < shape_limit;
}

static bool note_circle(void *user, const qd_draw_source *source, qd_vec2 centre, double radius) {
    return note('c', source, qd_box_around(centre, (qd_vec2){radius, radius}), radius);
}

static bool note_box(void *user, const qd_draw_source *source, qd_box box) {
    return note('b', source, box, 0);
}

static bool note_polygon(void *user, const qd_draw_source *source, const qd_vec2 *points,
                         uint32_t count) {
    qd_box box = qd_box_of_point(points[0]);
    for (uint32_t i = 1; i < count; i++) {
        box = qd_box_union(box, qd_box_of_point(points[i]));
    }
    return note('p', source, box, 0);
}

static bool note_segment(void *user, const qd_draw_source *source, qd_vec2 from, qd_vec2 to,
                         double radius) {
    return note('s', source, (qd_box){from, to}, radius);
}

static qd_draw recorder(uint32_t kinds) {
    shape_count = 0;
    shape_limit = MOST_SHAPES;
    qd_draw draw = qd_draw_default();
    draw.circle = note_circle;
    draw.box = note_box;
    draw.polygon = note_polygon;
    draw.segment = note_segment;
    draw.kinds = kinds;
    return draw;
}

static uint32_t draw_world(qd_world *world, uint32_t kinds) {
    const qd_draw draw = recorder(kinds);
    assert_ok(qd_world_draw(world, &draw, NULL));
    return shape_count;
}

static void assert_shape(const shape *found, char form, qd_box box) {
    assert_int_equal(found->form, form);
    assert_near(qd_length(qd_sub(found->a, box.min)), 0, 1e-9);
    assert_near(qd_length(qd_sub(found->b, box.max)), 0, 1e-9);
}

static qd_entity add(qd_world *world, const qd_shape *form, qd_geometry geometry, qd_vec2 at,
                     qd_vec2 velocity) {
    qd_body_def def = qd_body_def_default();
    def.shape = form;
    def.geometry = geometry;
    def.position = at;
    def.velocity = velocity;
    def.is_static = form == qd_shape_box();
    def.angle = form->rotates ? 0.7 : 0;
    qd_entity body;
    assert_ok(qd_world_add_body(world, &def, &body, NULL));
    return body;
}

static const double RADIUS = 5;

/* A wall in the middle of three by three tiles, each 16 by 10. */
static qd_world *world_with_map(void) {
    qd_tilemap *map;
    assert_ok(qd_tilemap_create(3, 3, (uint8_t[9]){[4] = 1}, NULL, &map, NULL));
    qd_world_def def = qd_world_def_default();
    def.map = map;
    def.tile_height = 10;
    def.record_collisions = true;
    qd_world *world;
    assert_ok(qd_world_create(&def, &world, NULL));
    qd_tilemap_destroy(map);
    return world;
}

static void each_body_comes_in_its_own_form(void **state) {
    qd_world *world = world_with_map();
    const qd_vec2 still = {0, 0};
    const qd_entity bodies[] = {
        add(world, qd_shape_box(), (qd_geometry){(double[]){8, 6}, 2}, (qd_vec2){100, 100}, still),
        add(world, qd_shape_circle(), (qd_geometry){&RADIUS, 1}, (qd_vec2){200, 100}, still),
        add(world, qd_shape_polygon(), (qd_geometry){(double[]){0, 0, 9, 0, 0, 6}, 6},
            (qd_vec2){300, 100}, still)};
    qd_polyline *line;
    assert_ok(qd_polyline_create((qd_vec2[]){{50, 300}, {90, 330}}, 2, 2, NULL, &line, NULL));
    assert_ok(qd_world_add_polyline(world, line, NULL, NULL));

    assert_int_equal(draw_world(world, QD_DRAW_STATIC | QD_DRAW_FREE), 3);
    for (const shape *found = shapes; found < shapes + shape_count; found++) {
        qd_body_info info;
        assert_true(qd_world_get_body(world, found->source.entity, &info));
        assert_int_equal(found->source.entity.index, bodies[found->source.id].index);
        assert_int_equal(found->source.kind, info.is_static ? QD_DRAW_STATIC : QD_DRAW_FREE);
        assert_shape(found, "bcp"[found->source.id], info.bounds);
    }
    assert_int_equal(draw_world(world, QD_DRAW_WALLS), 1);
    assert_shape(shapes, 'b', (qd_box){{16, 10}, {32, 20}});
    assert_int_equal(draw_world(world, QD_DRAW_POLYLINES), 1);
    assert_shape(shapes, 's', (qd_box){{50, 300}, {90, 330}});
    assert_near(shapes[0].radius, 2, 0);

    qd_draw draw = recorder(QD_DRAW_ALL & ~QD_DRAW_CELLS);
    draw.view = (qd_box){{204, 0}, {250, 600}};
    assert_ok(qd_world_draw(world, &draw, NULL));
    assert_int_equal(shape_count, 1);
    assert_int_equal(shapes[0].form, 'c');
    for (uint32_t limit = 1; limit <= 5; limit++) {
        draw = recorder(QD_DRAW_ALL);
        shape_limit = limit;
        assert_ok(qd_world_draw(world, &draw, NULL));
        assert_int_equal(shape_count, limit);
    }
    draw = qd_draw_default();
    assert_ok(qd_world_draw(world, &draw, NULL));
    draw.struct_size = 0;
    assert_int_equal(qd_world_draw(world, &draw, NULL), QD_ERROR_ARGUMENT);
    qd_world_destroy(world);
}

static void a_body_on_a_periodic_corner_comes_four_times(void **state) {
    qd_world_def def = qd_world_def_default();
    def.boundary = QD_BOUNDARY_PERIODIC;
    qd_world *world;
    assert_ok(qd_world_create(&def, &world, NULL));
    add(world, qd_shape_circle(), (qd_geometry){&RADIUS, 1}, (qd_vec2){1, 599}, (qd_vec2){0, 0});
    assert_int_equal(draw_world(world, QD_DRAW_FREE), 4);
    double area_inside = 0;
    for (const shape *found = shapes; found < shapes + shape_count; found++) {
        area_inside += (qd_min(found->b.x, 800) - qd_max(found->a.x, 0)) *
                       (qd_min(found->b.y, 600) - qd_max(found->a.y, 0));
    }
    assert_near(area_inside, 4 * RADIUS * RADIUS, 1e-9);
    qd_world_destroy(world);
}

static void a_contact_lies_along_its_normal(void **state) {
    qd_world *world = world_with_map();
    add(world, qd_shape_circle(), (qd_geometry){&RADIUS, 1}, (qd_vec2){100, 99}, (qd_vec2){60, 0});
    add(world, qd_shape_circle(), (qd_geometry){&RADIUS, 1}, (qd_vec2){111, 99}, (qd_vec2){-60, 0});
    assert_ok(qd_world_step(world, NULL));
    assert_int_equal(draw_world(world, QD_DRAW_CONTACTS), 1);
    assert_near(shapes[0].a.x, 105.5, 0.6);
    assert_shape(shapes, 's', (qd_box){{shapes[0].a.x, 99}, {shapes[0].a.x + 8, 99}});
    assert_true(shapes[0].source.collision->impulse > 0);
    assert_true(draw_world(world, QD_DRAW_CELLS) > 0);
    qd_world_destroy(world);
}

static void a_path_joins_its_agent_to_the_goal(void **state) {
    qd_world *world = world_with_map();
    qd_agents_def def = qd_agents_def_default();
    def.count = 1;
    assert_ok(qd_world_set_agents(world, &def, NULL));
    uint32_t walked = 0;
    for (int step = 0; step < 300; step++) {
        assert_ok(qd_world_step(world, NULL));
        qd_agent_info info;
        assert_true(qd_world_get_agent(world, 0, &info));
        draw_world(world, QD_DRAW_AGENTS | QD_DRAW_PATHS);
        assert_shape(&shapes[0], 'c', qd_box_around(info.position, (qd_vec2){4, 4}));
        const qd_vec2 goal = {16 * info.goal.x + 8, 10 * info.goal.y + 5};
        assert_shape(&shapes[1], 'b', qd_box_around(goal, (qd_vec2){8, 5}));
        qd_vec2 at = info.position;
        for (const shape *leg = shapes + 2; leg < shapes + shape_count; at = leg++->b) {
            assert_shape(leg, 's', (qd_box){at, leg->b});
        }
        if (info.state == QD_AGENT_WALKING) {
            assert_near(qd_length(qd_sub(at, goal)), 0, 1e-9);
            walked++;
        }
    }
    assert_true(walked > 0);
    qd_world_destroy(world);
}

static qd_box box_at(const void *boxes, uint32_t item) {
    return ((const qd_box *)boxes)[item];
}

static void the_items_in_view_are_those_of_brute_force(void **state) {
    const qd_box view = {{200, 300}, {700, 600}};
    for (uint32_t algorithm = 0; qd_broad_algorithm_name(algorithm) != NULL; algorithm++) {
        qd_broad_def def = qd_broad_def_default();
        def.algorithm = qd_broad_algorithm_name(algorithm);
        qd_broad *broad;
        qd_index *index;
        assert_ok(qd_broad_create(&def, &broad, NULL));
        assert_ok(qd_index_create(&def, &index, NULL));
        qd_box boxes[ITEMS];
        qd_random random = {algorithm};
        for (uint32_t i = 0; i < ITEMS; i++) {
            const double x = qd_random_between(&random, 0, 1000);
            boxes[i] =
                qd_box_around((qd_vec2){x, qd_random_between(&random, 0, 1000)}, (qd_vec2){9, 9});
            assert_ok(qd_index_add(index, boxes[i], &boxes[i], NULL, NULL));
        }
        assert_ok(qd_broad_build(broad, boxes, ITEMS, box_at, NULL));
        qd_draw draw = recorder(QD_DRAW_ALL);
        draw.view = view;
        draw.detail = 30;
        assert_ok(qd_broad_draw(broad, &draw, NULL));
        assert_ok(qd_index_draw(index, &draw, NULL));
        uint32_t times[ITEMS] = {0};
        uint32_t cells = 0;
        for (const shape *found = shapes; found < shapes + shape_count; found++) {
            assert_true(qd_box_overlaps((qd_box){found->a, found->b}, view));
            if (found->source.kind == QD_DRAW_CELLS) {
                assert_true(qd_max(found->b.x - found->a.x, found->b.y - found->a.y) >= 30);
                cells++;
            } else {
                const qd_box *box = found->data != NULL ? found->data : &boxes[found->source.id];
                assert_shape(found, 'b', *box);
                times[box - boxes]++;
            }
        }
        assert_true(cells > 0 || algorithm > 0);
        for (uint32_t i = 0; i < ITEMS; i++) {
            assert_int_equal(times[i], qd_box_overlaps(boxes[i], view) ? 2 : 0);
        }
        draw = recorder(QD_DRAW_ALL);
        assert_ok(qd_broad_draw(broad, &draw, NULL));
        assert_true(shape_count >= ITEMS);
        qd_index_destroy(index);
        qd_broad_destroy(broad);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_body_comes_in_its_own_form),
        cmocka_unit_test(a_body_on_a_periodic_corner_comes_four_times),
        cmocka_unit_test(a_contact_lies_along_its_normal),
        cmocka_unit_test(a_path_joins_its_agent_to_the_goal),
        cmocka_unit_test(the_items_in_view_are_those_of_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
