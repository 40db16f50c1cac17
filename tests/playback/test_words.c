/* The text form is true, and says a thing once. */
#include "playback/rig.h"

static void a_box_lists_frames_go_by_their_own_names(void **state) {
    (void)state;
    rig player = rig_start_text(".csv", "frame,id,x,y,w,h\n100,a,0,0,2,4\n250,a,1,0,2,4\n");
    player.view.overlays = UINT32_MAX;
    DO(&player, QD_DO_SELECT_NEXT, .amount = 1);
    const char *words = described(DO(&player, QD_DO_STEP, .amount = 1));
    assert_contains(words, "Paused at frame 250. History reaches from frame 100 to frame 250.");
    assert_contains(words, "The slowest in history is frame 250.");
    assert_contains(words, "Box a is 2 by 4, with its centre at x 2, y 2.");
    assert_null(strstr(words, "resolve"));

    assert_contains(words, "Timeline: there are no agents.");
    assert_contains(words, "Sight: A box list has no tile map.");
    assert_contains(words, "Measurements: A box list has no");
    assert_contains(words, "Hierarchy: A box list has no");
    qd_host_stop(player.host);
}

static void the_fullest_cell_is_named_once(void **state) {
    (void)state;
    rig player = rig_start(rig_def("gas", 400));
    player.view.overlays = QD_OVERLAY_PARTITION;
    static const char *const broads[] = {"quadtree", "grid", "bvh"};
    for (size_t i = 0; i < QD_COUNT_OF(broads); i++) {
        rig_do_text(&player, QD_DO_SET_BROAD, broads[i]);
        const char *first = strstr(PANEL(player, PARTITION), "fullest");
        assert_non_null(first);
        assert_null(strstr(first + 1, "fullest"));
    }
    qd_host_stop(player.host);
}

static void an_empty_heat_map_names_the_cache(void **state) {
    (void)state;
    rig player = rig_start(rig_def("mostly-static", 400));
    player.view.overlays = QD_OVERLAY_HEAT;
    DO(&player, QD_DO_SET_BROAD, .text = "quadtree:cache=on");
    DO(&player, QD_DO_STEP, .amount = 10);
    assert_contains(PANEL(player, HEAT), "quadtree:cache=off");
    DO(&player, QD_DO_SET_BROAD, .text = "quadtree:cache=off");
    assert_null(strstr(PANEL(player, HEAT), "cache"));
    qd_host_stop(player.host);
}

static void the_exact_solver_is_the_same_on_both_sides(void **state) {
    (void)state;
    rig player = rig_start(rig_def("cradle", QD_NOT_GIVEN));
    player.view.overlays = UINT32_MAX;
    DO(&player, QD_DO_TOGGLE_SPLIT);
    assert_null(strstr(described(DO(&player, QD_DO_STEP, .amount = 1)), "Right:"));
    qd_host_stop(player.host);
}

static void a_periodic_world_has_no_edge_and_a_lone_cell_no_width(void **state) {
    (void)state;
    rig player = rig_start(rig_def("hard-disks", 100));
    player.view.overlays = QD_OVERLAY_MEASURES;
    assert_contains(described(rig_settle(&player)), "between bodies so far.");
    qd_host_stop(player.host);

    player = rig_start_text(".csv", "x,y,w,h\n0,0,5,5\n");
    player.view.overlays = QD_OVERLAY_PARTITION;
    assert_contains(described(DO(&player, QD_DO_SET_BROAD, .text = "grid")), "1 box: one cell.");
    qd_host_stop(player.host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_lists_frames_go_by_their_own_names),
        cmocka_unit_test(the_fullest_cell_is_named_once),
        cmocka_unit_test(an_empty_heat_map_names_the_cache),
        cmocka_unit_test(the_exact_solver_is_the_same_on_both_sides),
        cmocka_unit_test(a_periodic_world_has_no_edge_and_a_lone_cell_no_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
