/* The exact solver on seeded scenes that mix everything it takes. */
#include "geom/polyline.h"
#include "physics/piece.h"
#include "support/allocator.h"
#include "support/worlds.h"
#include "world/exact_system.h"

static const double SIDE = 160;
static const double TOUCHING = 1e-7;

/* The low bits of a seed choose the kind of scene. */
enum {
    FALLING = 1,
    PERIODIC = 2,
    CIRCLES_ONLY = 4,
    NONE_LARGE = 8,
    VARIANTS = 16
};

static qd_world_def scene_def(uint64_t seed, double dt) {
    qd_world_def def = qd_world_def_default();
    def.size = (qd_vec2){SIDE, SIDE};
    def.gravity = seed & FALLING ? (qd_vec2){(double)(seed % 3) * 5, 40} : (qd_vec2){0, 0};
    def.boundary = seed & PERIODIC ? QD_BOUNDARY_PERIODIC : QD_BOUNDARY_WALLS;
    def.solver = QD_SOLVER_EXACT;
    def.dt = dt;
    def.record_collisions = true;
    return def;
}

static qd_vec2 anywhere(qd_random *random) {
    const double x = qd_random_between(random, 0, SIDE);
    return (qd_vec2){x, qd_random_between(random, 0, SIDE)};
}

/* Each keeps to a place of its own, so that no body starts in a crack between two. */
static void add_statics(qd_world *world, qd_random *random) {
    const qd_vec2 still = {0, 0};
    add_circle(world, 7, (qd_vec2){2, 30}, still, STATIC);
    add_box(world, (qd_vec2){30, 0.01}, (qd_vec2){50, 40}, still, STATIC);
    add_box(world, (qd_vec2){12, 9}, (qd_vec2){110, SIDE - 1}, still, STATIC);
    qd_body_def polygon = qd_body_def_default();
    polygon.shape = qd_shape_polygon();
    polygon.geometry = (qd_geometry){(const double[]){0, 0, 24, 0, 20, 9, 3, 14}, 8};
    polygon.position = (qd_vec2){120, 50};
    polygon.angle = qd_random_below(random, 3);
    polygon.is_static = true;
    assert_ok(qd_world_add_body(world, &polygon, NULL, NULL));
    const double bend = qd_random_between(random, -12, 12);
    const qd_vec2 points[] = {{35, 100}, {50, 100}, {50, 100}, {70, 110 + bend}, {95, 115}};
    qd_polyline *path;
    assert_ok(qd_polyline_create(points, 5, qd_random_below(random, 2), NULL, &path, NULL));
    assert_ok(qd_world_add_polyline(world, path, NULL, NULL));
}

/* The bodies start overlapped. */
static qd_world *make_scene(const qd_world_def *def, uint64_t seed) {
    qd_world *world = make_world(def);
    qd_random random = {seed};
    add_statics(world, &random);
    const uint32_t mixed = seed & CIRCLES_ONLY ? 0 : 60;
    add_random_bodies(world, mixed, (qd_box){{4, 4}, {SIDE - 4, SIDE - 4}}, 60, seed);
    for (uint32_t i = mixed; i < 80; i++) {
        const qd_vec2 place = anywhere(&random);
        const qd_vec2 velocity = qd_scale(qd_random_direction(&random), i < 60 ? 40 : 200);
        add_circle(world, i < 60 ? 2 + i % 3 : 0.2, place, velocity, 1);
    }
    if (!(seed & NONE_LARGE)) {
        add_circle(world, 14, (qd_vec2){135, 110}, (qd_vec2){20, -30}, 90);
        add_circle(world, 11, (qd_vec2){20, 70}, (qd_vec2){-20, 10}, 90);
    }
    if (!(seed & (NONE_LARGE | CIRCLES_ONLY))) {
        add_box(world, (qd_vec2){44, 1}, (qd_vec2){70, 70}, (qd_vec2){-25, 15}, 0);
    }
    return world;
}

static qd_piece piece_at(const qd_world *world, uint32_t item) {
    return qd_piece_of(&world->bodies, qd_bodies_at(&world->bodies, item));
}

static double depth_between(const qd_piece *a, const qd_piece *b) {
    qd_contact contact;
    return qd_piece_contact(a, b, &contact) ? contact.depth : 0;
}

/* By the stepped solver's contacts, which share no code with the times of impact. */
static double depth_in(const qd_world *world, qd_piece piece, uint32_t item) {
    const qd_body_ref body = qd_bodies_at(&world->bodies, item);
    const qd_piece other = piece_at(world, item);
    piece.position = qd_add(
        piece.position, qd_space_image_shift(&world->bodies.space, other.position, piece.position));
    if (!qd_box_overlaps(qd_box_around(piece.position, piece.half),
                         qd_box_around(other.position, other.half))) {
        return 0;
    }
    if (body.slice->polyline == NULL) {
        return depth_between(&piece, &other);
    }
    const qd_polyline *path = body.slice->polyline[body.row];
    double depth = 0;
    for (uint32_t i = path->first_live; i <= path->last_live; i++) {
        const qd_segment part = qd_polyline_segment(path, i);
        const double values[] = {part.from.x, part.from.y, part.to.x, part.to.y, path->radius};
        const qd_piece segment = {
            .shape = qd_shape_segment(), .geometry = {values, 5}, .turn = {1, 0}};
        depth = qd_max(depth, depth_between(&piece, &segment));
    }
    return depth;
}

static void assert_no_overlap(const qd_world *world) {
    const qd_bodies *bodies = &world->bodies;
    for (uint32_t item = bodies->static_count; item < bodies->count; item++) {
        const qd_piece piece = piece_at(world, item);
        const qd_vec2 inset = qd_scale(piece.half, !bodies->space.is_periodic);
        const qd_box room = {inset, qd_sub(bodies->space.size, inset)};
        assert_true(qd_box_distance_squared(room, piece.position) == 0);
        for (uint32_t other = 0; other < item; other++) {
            assert_near(depth_in(world, piece, other), 0, TOUCHING);
        }
    }
}

/* Nothing bounces off thin air: the point of each blow on a static body is on its surface. */
static uint32_t assert_blows_land(const qd_world *world) {
    uint32_t count;
    uint32_t checked = 0;
    const qd_collision *hits = qd_world_collisions(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t item = 0; item < world->bodies.static_count; item++) {
            const qd_entity entity = qd_world_entity_of(world, item);
            if (entity.index == hits[i].b.index && entity.generation == hits[i].b.generation) {
                assert_near(depth_in(world, qd_piece_circle(hits[i].point, 1), item), 1, TOUCHING);
                checked++;
            }
        }
    }
    return checked;
}

static double kinetic_energy(const qd_world *world) {
    double energy = 0;
    for (uint32_t item = world->bodies.static_count; item < world->bodies.count; item++) {
        const qd_body_info body = body_at(world, item);
        energy += body.mass * qd_dot(body.velocity, body.velocity) / 2;
    }
    return energy;
}

static void nothing_ever_overlaps_and_energy_is_kept(void **state) {
    for (uint64_t seed = 0; seed < VARIANTS; seed++) {
        const qd_world_def def = scene_def(seed, 0.04);
        qd_world *world = make_scene(&def, seed);
        step_world(world, 1);
        const double energy = qd_world_energy(world);
        uint32_t blows = 0;
        for (int step = 0; step < 100; step++) {
            assert_no_overlap(world);
            step_world(world, 1);
            blows += assert_blows_land(world);
        }
        assert_true(blows > 20 && world->progress.free_collisions > 200);
        if (!(seed & FALLING) ||
            !(seed & PERIODIC)) { /* falling for ever round a periodic world gains energy */
            assert_near(qd_world_energy(world), energy, 1e-12 * kinetic_energy(world));
        }
        qd_world_destroy(world);
    }
}

static void motion_does_not_depend_on_dt(void **state) {
    for (uint64_t seed = 0; seed < VARIANTS; seed++) {
        const qd_world_def coarse_def = scene_def(seed, 4);
        const qd_world_def fine_def = scene_def(seed, 1.0 / 64);
        qd_world *coarse = make_scene(&coarse_def, seed);
        qd_world *fine = make_scene(&fine_def, seed);
        step_world(coarse, 1);
        step_world(fine, 256);
        assert_true(qd_world_hash(coarse) == qd_world_hash(fine));
        assert_int_equal(coarse->progress.collisions, fine->progress.collisions);
        qd_world_destroy(coarse);
        qd_world_destroy(fine);
    }
}

/* On a lattice many collisions fall at the same instant. */
static qd_world *make_lattice(const qd_world_def *def, uint64_t seed) {
    qd_world *world = make_world(def);
    qd_random random = {seed};
    for (uint32_t i = 0; i < 100; i++) {
        const uint32_t site = i * 37 % 100;
        const uint32_t row = site / 10;
        const qd_vec2 place = {8 + 16 * (site % 10), 8 + 16 * row};
        const double across = 16.0 * qd_random_below(&random, 3) - 16;
        const qd_vec2 velocity = {across, 16.0 * qd_random_below(&random, 3) - 16};
        if (i % 3 == 0 && !(seed & CIRCLES_ONLY)) {
            add_box(world, (qd_vec2){12, 12}, place, velocity, 1 + i % 2);
        } else {
            add_circle(world, 6, place, velocity, 1 + i % 2);
        }
    }
    return world;
}

/* Moves some bodies to another table, or to the end of their own. */
static void shuffle_rows(qd_world *world, qd_component tag, qd_random *random) {
    for (int i = 0; i < 20; i++) {
        assert_ok(qd_world_gather(world, NULL));
        const qd_entity body =
            qd_world_entity_of(world, qd_random_below(random, world->bodies.count));
        assert_ok(qd_entity_add(world->ecs, body, tag, NULL));
        assert_ok(i % 2 ? qd_entity_remove(world->ecs, body, tag, NULL) : QD_OK);
    }
}

static void motion_does_not_depend_on_rows_or_kernels(void **state) {
    for (uint64_t seed = 0; seed < VARIANTS; seed++) {
        qd_world *(*const make)(const qd_world_def *, uint64_t) =
            seed & NONE_LARGE ? make_lattice : make_scene;
        qd_world_def def = scene_def(seed, 0.25);
        qd_world *plain = make(&def, seed);
        def.kernels = QD_KERNELS_PORTABLE;
        qd_world *shuffled = make(&def, seed);
        qd_component_def tag_def = qd_component_def_default();
        tag_def.name = "tag";
        qd_component tag;
        assert_ok(qd_component_register(shuffled->ecs, &tag_def, &tag, NULL));
        qd_random random = {seed};
        for (int step = 0; step < 12; step++) {
            shuffle_rows(shuffled, tag, &random);
            step_world(shuffled, 1);
            step_world(plain, 1);
            assert_no_overlap(plain);
        }
        assert_true(qd_world_hash(plain) == qd_world_hash(shuffled));
        qd_world_destroy(plain);
        qd_world_destroy(shuffled);
    }
}

/* Gives each free body of `to` the place of its twin in `from`, and its velocity times `sign`. */
static void copy_motion(qd_world *from, qd_world *to, double sign) {
    assert_ok(qd_world_gather(to, NULL));
    for (uint32_t item = to->bodies.static_count; item < to->bodies.count; item++) {
        const qd_body_ref body = qd_bodies_at(&to->bodies, item);
        const qd_body_info twin = body_with_id(from, body.slice->id[body.row]);
        body.slice->position[body.row] = twin.position;
        body.slice->velocity[body.row] = qd_scale(twin.velocity, sign);
    }
}

static void exported_state_resumes_bit_for_bit(void **state) {
    for (uint64_t seed = 0; seed < VARIANTS; seed++) {
        const qd_world_def def = scene_def(seed, 0.1);
        qd_world *original = make_scene(&def, seed);
        qd_world *resumed = make_scene(&def, seed);
        step_world(original, 17);
        const qd_world_state saved = {resumed->progress, .exact = qd_exact_system_export(original)};
        copy_motion(original, resumed, 1);
        assert_ok(qd_world_set_state(resumed, &saved, NULL));
        step_world(original, 20);
        step_world(resumed, 20);
        assert_true(qd_world_hash(original) == qd_world_hash(resumed));
        qd_world_destroy(original);
        qd_world_destroy(resumed);
    }
}

static void reversed_motion_goes_back_to_the_start(void **state) {
    for (uint64_t seed = 0; seed < VARIANTS; seed++) {
        const qd_world_def def = scene_def(seed, 0.1);
        qd_world *start = make_scene(&def, seed);
        qd_world *world = make_scene(&def, seed);
        step_world(start, 5);
        step_world(world, 8);
        copy_motion(world, world, -1);
        step_world(world, 3);
        assert_true(world->progress.collisions > start->progress.collisions + 60);
        for (uint32_t id = 0; id < start->bodies.count; id++) {
            const qd_vec2 place = body_with_id(start, id).position;
            assert_vec2_near(body_with_id(world, id).position, place.x, place.y, 1e-4);
        }
        qd_world_destroy(start);
        qd_world_destroy(world);
    }
}

static void heap_on_one_spot_is_spread_out(void **state) {
    const qd_world_def def = scene_def(0, 0.01);
    qd_world *world = make_world(&def);
    add_random_bodies(world, 400, (qd_box){{80, 80}, {80, 80}}, 60, 1);
    step_world(world, 1);
    assert_no_overlap(world);
    qd_world_destroy(world);
}

static void few_bodies_meet_every_copy_in_a_small_periodic_world(void **state) {
    for (uint32_t count = 2; count < 8; count++) {
        qd_world_def def = scene_def(PERIODIC + count % 2 * FALLING, 0.05);
        def.size = (qd_vec2){17, 17 + 3 * count};
        qd_world *world = make_world(&def);
        add_random_bodies(world, count, (qd_box){{0, 0}, def.size}, 60, count);
        for (int step = 0; step < 200; step++) {
            step_world(world, 1);
            assert_no_overlap(world);
        }
        assert_true(world->progress.collisions > 10);
        qd_world_destroy(world);
    }
}

typedef struct cell_totals {
    uint32_t cells, load;
    double top_width;
} cell_totals;

static bool add_cell(void *user, const qd_cell *cell) {
    cell_totals *totals = user;
    totals->cells++;
    totals->load += cell->load;
    totals->top_width += cell->box.min.y == 0 ? qd_box_size(cell->box).x : 0;
    return true;
}

static void cells_list_every_small_body_once(void **state) {
    const qd_world_def def = scene_def(NONE_LARGE, 0.5);
    qd_world *world = make_scene(&def, NONE_LARGE);
    cell_totals totals = {0};
    qd_world_cells(world, QD_BOX_EVERYWHERE, add_cell, &totals);
    assert_int_equal(totals.cells, 0);
    step_world(world, 3);
    qd_world_cells(world, QD_BOX_EVERYWHERE, add_cell, &totals);
    assert_near(totals.top_width, SIDE, 1e-12);
    assert_int_equal(totals.load, world->bodies.count - world->bodies.static_count);
    qd_world_destroy(world);
}

static bool is_set(void *flag) {
    return *(const bool *)flag;
}

static void interrupted_step_is_finished_by_the_next(void **state) {
    bool interrupts = false;
    qd_world_def def = scene_def(1, 2);
    qd_world *plain = make_scene(&def, 1);
    def.interrupt = (qd_interrupt){is_set, &interrupts};
    qd_world *world = make_scene(&def, 1);
    step_world(plain, 2);
    step_world(world, 1);
    interrupts = true;
    uint32_t interruptions = 0;
    while (qd_world_step(world, NULL) == QD_INTERRUPTED) {
        if (++interruptions == 2) {
            assert_ok(qd_world_sort(world, NULL)); /* which makes it start the step again */
        }
    }
    assert_true(interruptions > 4);
    assert_true(qd_world_hash(world) == qd_world_hash(plain));
    assert_int_equal(world->progress.collisions, plain->progress.collisions);
    qd_world_destroy(plain);
    qd_world_destroy(world);
}

/* The scene is made before allocations start to count. */
static void step_with_failing_memory(qd_allocator allocator, void *expected_hash) {
    test_heap *heap = allocator.user;
    const size_t fail_at = heap->fail_at;
    heap->fail_at = 0;
    qd_world_def def = scene_def(3, 0.1);
    def.allocator = allocator;
    qd_world *world = make_scene(&def, 3);
    heap->allocations = 0;
    heap->fail_at = fail_at;
    for (int step = 0; step < 2; step++) {
        assert_ok_on_retry(qd_world_step(world, NULL));
    }
    assert_true(qd_world_hash(world) == *(const uint64_t *)expected_hash);
    qd_world_destroy(world);
}

static void memory_can_fail_anywhere_and_a_steady_step_needs_none(void **state) {
    qd_world_def def = scene_def(3, 0.1);
    def.record_collisions = false;
    qd_world *world = make_scene(&def, 3);
    step_world(world, 2);
    uint64_t hash = qd_world_hash(world);
    const uint64_t allocations = qd_world_get_stats(world)->allocations;
    step_world(world, 20);
    assert_int_equal(qd_world_get_stats(world)->allocations, allocations);
    qd_world_destroy(world);
    assert_true(fail_each_allocation(step_with_failing_memory, &hash) > 15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_ever_overlaps_and_energy_is_kept),
        cmocka_unit_test(motion_does_not_depend_on_dt),
        cmocka_unit_test(motion_does_not_depend_on_rows_or_kernels),
        cmocka_unit_test(exported_state_resumes_bit_for_bit),
        cmocka_unit_test(reversed_motion_goes_back_to_the_start),
        cmocka_unit_test(heap_on_one_spot_is_spread_out),
        cmocka_unit_test(few_bodies_meet_every_copy_in_a_small_periodic_world),
        cmocka_unit_test(cells_list_every_small_body_once),
        cmocka_unit_test(interrupted_step_is_finished_by_the_next),
        cmocka_unit_test(memory_can_fail_anywhere_and_a_steady_step_needs_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
