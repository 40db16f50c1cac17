/* What an embedder can see of a broad phase, a world and an index, through the public headers. */
#include "support/allocator.h"
#include "support/test.h"

#include <quadrille/inspect.h>
#include <quadrille/world.h>

#include <math.h>

enum {
    COUNT = 400,
    ACROSS = 20
};

static const qd_box EVERYWHERE = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};

/* A lattice, in which each odd box overlaps the one before it and no other. */
static qd_box box_of(const void *items, uint32_t item) {
    (void)items;
    const uint32_t row = item / ACROSS;
    const qd_vec2 corner = {20.0 * (item % ACROSS) - 17 * (item % 2) + 10, 20.0 * row + 10};
    return (qd_box){corner, {corner.x + 4, corner.y + 4}};
}

typedef struct census {
    uint32_t cells, leaves, load, depth;
    double area;
} census;

static bool count_cell(void *user, const qd_cell *cell) {
    census *seen = user;
    assert_true(cell->kind == QD_CELL_MAIN || cell->kind == QD_CELL_STILL);
    seen->cells++;
    seen->leaves += cell->is_leaf;
    seen->load += cell->load;
    seen->depth = cell->depth > seen->depth ? cell->depth : seen->depth;
    seen->area += (cell->box.max.x - cell->box.min.x) * (cell->box.max.y - cell->box.min.y);
    return true;
}

static qd_broad *lattice_in(const char *algorithm, const qd_broad_plugin *plugin) {
    qd_broad_def def = qd_broad_def_default();
    def.algorithm = algorithm;
    def.plugin = plugin;
    qd_broad *broad;
    assert_ok(qd_broad_create(&def, &broad, NULL));
    assert_ok(qd_broad_build(broad, NULL, COUNT, box_of, NULL));
    return broad;
}

static bool expect_next_pair(void *user, const qd_pair *pairs, uint32_t count) {
    uint32_t *next = user;
    for (uint32_t i = 0; i < count; i++, *next += 2) {
        assert_true(pairs[i].a == *next && pairs[i].b == *next + 1);
    }
    return true;
}

static void every_algorithm_accounts_for_itself(void **state) {
    (void)state;
    for (uint32_t i = 0; i < qd_spec_count(NULL); i++) {
        const qd_spec spec = qd_spec_at(i, NULL);
        qd_broad *broad = lattice_in(qd_spec_format(&spec).text, NULL);
        census seen = {0};
        qd_broad_cells(broad, EVERYWHERE, count_cell, &seen);
        qd_summary summary = qd_summary_default();
        qd_broad_summarise(broad, QD_CELL_MAIN, &summary);
        assert_true(spec.algorithm->is_quadratic ? seen.cells == 0 : seen.load >= COUNT);
        assert_true((summary.kind == QD_STRUCTURE_NONE) == spec.algorithm->is_quadratic);
        assert_true(summary.kind == QD_STRUCTURE_GRID
                        ? summary.cell_size > 0 && summary.rows > 0
                        : summary.leaves == seen.leaves && summary.depth == seen.depth);

        qd_explanation why;
        assert_ok(qd_broad_explain_pair(broad, (qd_pair){1, 0}, &why, NULL));
        assert_true(why.is_pair && why.tests > 0 && why.reports == 1 && why.gap == 0);
        assert_ok(qd_broad_explain_pair(broad, (qd_pair){0, COUNT - ACROSS}, &why, NULL));
        assert_true(!why.overlaps && why.reports == 0 && why.gap == 376);
        assert_true((why.reason == QD_REASON_BRUTE_FORCE) == spec.algorithm->is_quadratic);
        assert_int_equal(qd_broad_explain_pair(broad, (qd_pair){0, COUNT}, &why, NULL),
                         QD_ERROR_ARGUMENT);

        uint32_t next = 0;
        assert_ok(qd_broad_pairs_in_order(broad, expect_next_pair, &next, NULL));
        assert_int_equal(next, COUNT);
        qd_broad_destroy(broad);
    }
}

static void *create(void) {
    return malloc(1);
}

static bool build(void *self, const qd_box *boxes, uint32_t count) {
    (void)self, (void)boxes, (void)count;
    return true;
}

static void no_pairs(void *self, qd_pairs_fn *report, void *user) {
    (void)self, (void)report, (void)user;
}

/* A root, two halves, and two cells that make no sense. */
static void halves(const void *self, qd_cell_fn *visit, void *user) {
    (void)self;
    if (visit(user, &(qd_cell){.box = {{0, 0}, {400, 400}}})) {
        visit(user, &(qd_cell){{{0, 0}, {200, 400}}, 1, 3, true, QD_CELL_SCANLINE});
        visit(user, &(qd_cell){{{200, 0}, {400, 400}}, 1, 5, true, QD_CELL_MAIN});
        visit(user, &(qd_cell){.box = {{NAN, 0}, {1, 1}}});
        visit(user, &(qd_cell){.box = {{9, 9}, {1, 1}}});
    }
}

static const qd_broad_plugin BLIND = {sizeof BLIND, "blind", create, free, build, no_pairs, halves};

static void a_plugin_shows_its_cells_if_its_table_has_them(void **state) {
    (void)state;
    qd_broad_plugin first_release = BLIND;
    first_release.struct_size = offsetof(qd_broad_plugin, cells);
    for (uint32_t has_cells = 0; has_cells <= 1; has_cells++) {
        qd_broad *broad = lattice_in("blind", has_cells ? &BLIND : &first_release);
        census all = {0}, left = {0};
        qd_broad_cells(broad, EVERYWHERE, count_cell, &all);
        qd_broad_cells(broad, (qd_box){{5, 5}, {6, 6}}, count_cell, &left);
        qd_summary summary = qd_summary_default();
        qd_broad_summarise(broad, QD_CELL_MAIN, &summary);
        assert_int_equal(all.cells, 3 * has_cells);
        assert_int_equal(left.load, 3 * has_cells);
        assert_int_equal(summary.fullest, 5 * has_cells);
        qd_broad_destroy(broad);
    }
}

static void an_index_is_listed_and_verified_as_it_is_now(void **state) {
    (void)state;
    for (uint32_t is_blind = 0; is_blind <= 1; is_blind++) {
        qd_broad_def def = qd_broad_def_default();
        def.algorithm = is_blind ? "blind" : "bvh:cache=off";
        def.plugin = &BLIND;
        qd_index *index;
        assert_ok(qd_index_create(&def, &index, NULL));
        qd_handle handles[COUNT];
        for (uint32_t i = 0; i < COUNT; i++) {
            assert_ok(qd_index_add(index, box_of(NULL, i), NULL, &handles[i], NULL));
        }
        assert_ok(qd_index_refresh(index, NULL));
        assert_ok(qd_index_remove(index, handles[0], NULL));
        census seen = {0};
        assert_ok(qd_index_cells(index, EVERYWHERE, count_cell, &seen, NULL));
        assert_int_equal(seen.load, is_blind ? 8 : COUNT - 1);
        assert_ok(qd_index_remove(index, handles[2], NULL));
        qd_verdict verdict;
        assert_ok(qd_index_verify(index, &verdict, NULL));
        assert_int_equal(verdict.true_pairs, COUNT / 2 - 2);
        assert_int_equal(verdict.fault_count, is_blind ? verdict.true_pairs : 0);
        for (uint32_t i = 0; i < verdict.fault_count; i++) {
            const qd_pair slots = verdict.faults[i].pair;
            assert_true(slots.a >= 4 && slots.a % 2 == 0 && slots.b == slots.a + 1);
        }
        qd_index_destroy(index);
    }
}

static void add_circle(qd_world *world, double x, double y, bool is_static) {
    qd_body_def body = qd_body_def_default();
    body.shape = qd_shape_circle();
    body.geometry = (qd_geometry){(const double[]){5}, 1};
    body.position = (qd_vec2){x, y};
    body.is_static = is_static;
    assert_ok(qd_world_add_body(world, &body, NULL, NULL));
}

static void a_world_shows_the_cells_of_either_solver(void **state) {
    (void)state;
    for (qd_solver solver = QD_SOLVER_STEPPED; solver <= QD_SOLVER_EXACT; solver++) {
        qd_world_def def = qd_world_def_default();
        def.solver = solver;
        def.broad = "bvh";
        qd_world *world;
        assert_ok(qd_world_create(&def, &world, NULL));
        for (uint32_t i = 0; i < COUNT; i += 2) {
            add_circle(world, box_of(NULL, i).min.x, box_of(NULL, i).min.y, false);
        }
        census seen = {0};
        qd_world_cells(world, EVERYWHERE, count_cell, &seen);
        assert_int_equal(seen.cells, 0);
        assert_ok(qd_world_step(world, NULL));
        qd_world_cells(world, EVERYWHERE, count_cell, &seen);
        assert_int_equal(seen.load, COUNT / 2);
        assert_true(solver != QD_SOLVER_EXACT || fabs(seen.area - def.size.x * def.size.y) < 1e-3);
        qd_world_destroy(world);
    }
}

static void capture_and_drop(qd_allocator allocator, void *user) {
    (void)user;
    qd_broad_def def = qd_broad_def_default();
    def.allocator = allocator;
    qd_broad *broad;
    qd_capture *capture = NULL;
    if (qd_broad_create(&def, &broad, NULL) == QD_OK &&
        qd_broad_build(broad, NULL, COUNT, box_of, NULL) == QD_OK &&
        qd_capture_create(broad, &allocator, &capture, NULL) == QD_OK &&
        qd_broad_build_captured(broad, capture, NULL) == QD_OK) {
        assert_ok(qd_broad_count_pairs(broad, NULL));
        assert_int_equal(qd_broad_get_stats(broad)->pairs, COUNT / 2);
    }
    qd_broad_destroy(broad);
    qd_capture_destroy(capture);
}

/* Two static circles overlap, and a free one meets them across the edge, or else is far off. */
static void a_capture_keeps_what_is_static_and_how_space_wraps(void **state) {
    (void)state;
    qd_broad *other = lattice_in("grid", NULL);
    for (uint32_t is_far = 0; is_far <= 1; is_far++) {
        qd_world_def def = qd_world_def_default();
        def.boundary = QD_BOUNDARY_PERIODIC;
        qd_world *world;
        assert_ok(qd_world_create(&def, &world, NULL));
        add_circle(world, 2 + 300.0 * is_far, 50, true);
        add_circle(world, 3 + 300.0 * is_far, 50, true);
        add_circle(world, def.size.x - 2, 50, false);
        assert_ok(qd_world_build_broad(world, NULL));
        qd_verdict verdict;
        assert_ok(qd_broad_verify(qd_world_broad(world), &verdict, NULL));
        assert_true(verdict.is_right && verdict.true_pairs == (is_far ? 0 : 2));
        qd_capture *capture;
        assert_ok(qd_capture_create(qd_world_broad(world), NULL, &capture, NULL));
        qd_world_destroy(world);
        assert_ok(qd_broad_build_captured(other, capture, NULL));
        assert_ok(qd_broad_count_pairs(other, NULL));
        assert_int_equal(qd_broad_get_stats(other)->pairs, verdict.true_pairs);
        qd_capture_destroy(capture);
    }
    qd_broad_destroy(other);
    fail_each_allocation(capture_and_drop, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_algorithm_accounts_for_itself),
        cmocka_unit_test(a_plugin_shows_its_cells_if_its_table_has_them),
        cmocka_unit_test(an_index_is_listed_and_verified_as_it_is_now),
        cmocka_unit_test(a_world_shows_the_cells_of_either_solver),
        cmocka_unit_test(a_capture_keeps_what_is_static_and_how_space_wraps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
