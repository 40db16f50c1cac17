/* The first scene stays worth looking at. */
#include "playback/rig.h"

enum {
    STEPS = 10000,
    STEPS_BETWEEN_LOOKS = 250
};

typedef struct leaf_count {
    uint32_t leaves;
    uint64_t depths; /* a bit for each */
} leaf_count;

static bool count_leaf(void *user, const qd_cell *cell) {
    leaf_count *count = user;
    count->leaves += cell->is_leaf;
    count->depths |= (uint64_t)cell->is_leaf << cell->depth;
    return true;
}

static void its_tree_stays_large_and_uneven(void **state) {
    (void)state;
    const qd_world_def host = qd_world_def_default();
    const qd_input_options options = qd_input_options_default();
    qd_input input;
    assert_ok(qd_input_open("opening", &options, &host, &input, NULL));
    for (uint32_t step = 0; step <= STEPS; step++) {
        assert_ok(qd_world_step(input.world, NULL));
        if (step % STEPS_BETWEEN_LOOKS == 0) {
            leaf_count count = {0};
            qd_world_cells(input.world, QD_BOX_EVERYWHERE, count_leaf, &count);
            assert_true(count.leaves >= 200);
            assert_true(__builtin_popcountll(count.depths) >= 4);
        }
    }
    qd_input_close(&input);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(its_tree_stays_large_and_uneven)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
