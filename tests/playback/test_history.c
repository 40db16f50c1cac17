#include "app/simulation/history.h"
#include "playback/rig.h"
#include "support/allocator.h"

/* Back to step 0, on by single steps, and scrubbed about: each step has the hash it first had. */
static void check_every_way_back(qd_host_def def, uint32_t steps) {
    enum {
        MOST_STEPS = 200
    };
    uint64_t hashes[MOST_STEPS + 1];
    rig player = rig_start(def);
    hashes[0] = rig_hash(player.frame);
    for (uint32_t step = 1; step <= steps; step++) {
        hashes[step] = rig_hash(DO(&player, QD_DO_STEP, .amount = 1));
    }
    assert_int_equal(hashes[steps], headless_hash(&def, steps));
    for (uint32_t back = 1; back <= 30; back++) {
        assert_int_equal(rig_hash(DO(&player, QD_DO_STEP, .amount = -1)), hashes[steps - back]);
    }
    const uint32_t stops[] = {steps / 2, 0, steps - 3, 1, steps};
    for (size_t i = 0; i < QD_COUNT_OF(stops); i++) {
        assert_int_equal(rig_hash(DO(&player, QD_DO_SEEK, .amount = stops[i])), hashes[stops[i]]);
        assert_int_equal(player.frame->step, stops[i]);
        assert_int_equal(player.frame->last_step, steps);
    }
    assert_false(player.frame->notice.is_error);
    qd_host_stop(player.host);
}

static void going_back_gives_the_same_hashes(void **state) {
    (void)state;
    check_every_way_back(rig_def("gas", 200), 200);
    qd_host_def def = rig_def("showcase", 150);
    def.options.pattern = "pool";
    check_every_way_back(def, 80);
    def = rig_def("gas", 100);
    def.options.solver = "exact";
    check_every_way_back(def, 120);
}

/* With the longest gap between keyframes, there is one on the way whatever the clock says. */
static void every_kind_of_state_survives_a_keyframe(void **state) {
    (void)state;
    static const char *const scenes[] = {
        "{" ROOMS_MAP ", \"agents\": {\"count\": 4}, \"scatter\": [{\"shape\": \"circle\", "
        "\"count\": 10, \"radius\": 2, \"speed\": 30}]}",
        "{\"size\": [60, 60], \"boundary\": \"periodic\", \"solver\": \"exact\", \"scatter\": "
        "[{\"shape\": \"circle\", \"count\": 12, \"radius\": 3, \"speed\": 30}]}",
        "{\"size\": [80, 80], \"gravity\": [0, 20], \"bodies\": [{\"shape\": \"polyline\", "
        "\"points\": [[0, 60], [40, 75], [80, 60]], \"radius\": 1}, {\"shape\": \"polygon\", "
        "\"points\": [[-6, -4], [6, -4], [0, 8]], \"position\": [30, 20], \"spin\": 1.5}, "
        "{\"shape\": \"box\", \"size\": [9, 3], \"position\": [60, 40], \"static\": true}]}"};
    const uint32_t steps = QD_LONGEST_KEYFRAME_GAP + 40;
    for (size_t i = 0; i < QD_COUNT_OF(scenes); i++) {
        rig player = rig_start_text(".json", scenes[i]);
        const uint64_t hash = rig_hash(DO(&player, QD_DO_RUN_TO, .amount = steps));
        DO(&player, QD_DO_STEP, .amount = -20);
        assert_int_equal(rig_hash(DO(&player, QD_DO_STEP, .amount = 20)), hash);
        assert_false(player.frame->notice.is_error);
        qd_host_stop(player.host);
    }
}

static void edits_are_part_of_history(void **state) {
    (void)state;
    const qd_host_def def = rig_def("showcase", 150);
    rig player = rig_start(def);
    DO(&player, QD_DO_RUN_TO, .amount = 10);
    const uint64_t after_adding =
        rig_hash(DO(&player, QD_DO_ADD_BOX, .point = {400, 40}, .velocity = {50, 5}));
    const qd_verb verbs[] = {QD_DO_PAINT,
                             QD_DO_NEXT_SEARCH,
                             QD_DO_SCALE_BODIES,
                             QD_DO_NEXT_PATTERN,
                             QD_DO_TOGGLE_SEPARATION,
                             QD_DO_TOGGLE_CORNERS,
                             QD_DO_DELETE,
                             QD_DO_GRAB,
                             QD_DO_RELEASE};
    for (size_t i = 0; i < QD_COUNT_OF(verbs); i++) {
        if (verbs[i] != QD_DO_RELEASE) {
            DO(&player, QD_DO_STEP, .amount = 5);
        }
        const qd_vec2 point = place_of(player.frame, verbs[i] == QD_DO_DELETE ? 3 : 4);
        DO(&player, verbs[i], .point = point, .to = {600, 200}, .velocity = {9, 9}, .factor = 1.5);
        assert_false(player.frame->notice.is_error);
    }
    const uint64_t at_end = rig_hash(DO(&player, QD_DO_RUN_TO, .amount = 70));
    assert_null(find_sprite(player.frame, 3));

    assert_int_equal(rig_hash(DO(&player, QD_DO_SEEK, .amount = 9)), headless_hash(&def, 9));
    assert_false(player.frame->defects != 0);
    assert_int_equal(rig_hash(DO(&player, QD_DO_STEP, .amount = 1)), after_adding);
    DO(&player, QD_DO_SET_BROAD, .text = "exhaustive");
    assert_int_equal(rig_hash(DO(&player, QD_DO_RUN_TO, .amount = 70)), at_end);
    assert_string_equal(player.frame->sides[0].broad, "exhaustive");
    assert_true(player.frame->sides[0].tests > (uint64_t)200 * 200);
    qd_host_stop(player.host);
}

static void an_edit_in_the_past_starts_a_new_future(void **state) {
    (void)state;
    uint64_t hashes[2];
    for (int has_old_future = 0; has_old_future < 2; has_old_future++) {
        rig player = rig_start(rig_def("gas", 50));
        if (has_old_future) {
            DO(&player, QD_DO_RUN_TO, .amount = 30);
            DO(&player, QD_DO_SCALE_BODIES, .factor = 0.5);
            DO(&player, QD_DO_RUN_TO, .amount = 1000);
        }
        DO(&player, QD_DO_RUN_TO, .amount = 20);
        assert_int_equal(DO(&player, QD_DO_ADD_CIRCLE, .point = {9, 9})->last_step, 20);
        DO(&player, QD_DO_RUN_TO, .amount = 1000);
        hashes[has_old_future] = rig_hash(DO(&player, QD_DO_STEP, .amount = -1));
        assert_int_equal(player.frame->bodies, 51);
        qd_host_stop(player.host);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static size_t keyframe_bytes(const qd_host_def *def) {
    const qd_world_def host = qd_world_def_default();
    qd_input input;
    qd_snapshot *snapshot;
    assert_ok(qd_input_open(def->input, &def->options, &host, &input, NULL));
    assert_ok(qd_snapshot_create(input.world, &snapshot, NULL));
    const size_t bytes = qd_snapshot_bytes(snapshot);
    qd_snapshot_destroy(snapshot);
    qd_input_close(&input);
    return bytes;
}

static void history_keeps_within_its_bytes(void **state) {
    (void)state;
    test_heap heap = {0};
    qd_host_def def = rig_def("gas", 40);
    def.allocator = test_heap_allocator(&heap);
    /* Two keyframes and a waypoint, where the run makes at least four keyframes. */
    def.history_bytes = 7 * keyframe_bytes(&def) / 2;
    rig player = rig_start(def);
    DO(&player, QD_DO_RUN_TO, .amount = 100);
    const size_t before = heap.bytes;
    DO(&player, QD_DO_RUN_TO, .amount = (int64_t)3 * QD_LONGEST_KEYFRAME_GAP);
    assert_true(heap.bytes < before + def.history_bytes);
    const uint64_t first = player.frame->first_step;
    assert_true(first > 0 && first < player.frame->step);
    assert_int_equal(DO(&player, QD_DO_SEEK, .amount = 0)->step, first);
    assert_int_equal(rig_hash(player.frame), headless_hash(&def, (uint32_t)first));
    assert_contains(DO(&player, QD_DO_STEP, .amount = -1)->notice.text, "as far back");
    qd_host_stop(player.host);
    assert_int_equal(heap.bytes, 0);
}

static void the_slowest_step_is_the_one_with_the_highest_cost(void **state) {
    (void)state;
    rig player = rig_start(rig_def("gas", 100));
    const qd_recent_steps recent = DO(&player, QD_DO_RUN_TO, .amount = 50)->recent;
    assert_int_equal(recent.count, 50);
    uint32_t slowest = 1;
    for (uint32_t i = 1; i < recent.count; i++) {
        if (qd_step_cost_ms(&recent.costs[i]) > qd_step_cost_ms(&recent.costs[slowest])) {
            slowest = i;
        }
    }
    assert_int_equal(DO(&player, QD_DO_SLOWEST)->step, slowest + 1);
    assert_int_equal(player.frame->slowest_step, slowest + 1);
    assert_memory_equal(&player.frame->recent.costs[slowest], &recent.costs[slowest],
                        sizeof(qd_step_cost));
    qd_host_stop(player.host);
}

static void a_box_list_plays_and_scrubs(void **state) {
    (void)state;
    enum {
        PILE = 1500 /* a million pairs, against one */
    };
    static char text[PILE * 32];
    qd_text list = qd_text_over(text, sizeof text);
    qd_text_add(&list, "frame,id,x,y,w,h\n0,a,0,0,2,2\n0,b,1,1,2,2\n");
    for (int i = 0; i < PILE; i++) {
        qd_text_add(&list, "70,p%d,0,0,5,5\n", i);
    }
    qd_text_add(&list, "2,b,9,9,2,2\n2,a,0,0,2,2\n");
    rig player = rig_start_text(".csv", text);
    assert_true(player.frame->is_box_list);
    assert_int_equal(player.frame->last_step, 2);
    assert_int_equal(player.frame->sides[0].pairs, 1);
    DO(&player, QD_DO_SELECT, .point = {2.5, 2.5});
    assert_int_equal(DO(&player, QD_DO_SLOWEST)->step, 1);
    assert_string_equal(player.frame->step_name, "frame 70");
    assert_int_equal(player.frame->sides[0].pairs, PILE * (PILE - 1) / 2);
    assert_contains(player.frame->panels[QD_PANEL_SELECTION], "not in this step");
    assert_int_equal(DO(&player, QD_DO_STEP, .amount = 1)->sides[0].pairs, 0);
    assert_contains(player.frame->panels[QD_PANEL_SELECTION],
                    "Box b is 2 by 2, with its centre at x 10");
    assert_int_equal(DO(&player, QD_DO_STEP, .amount = 1)->step, 0);
    assert_int_equal(DO(&player, QD_DO_SEEK, .amount = 99)->step, 2);
    assert_true(DO(&player, QD_DO_ADD_BOX)->notice.is_error);
    assert_contains(player.frame->notice.text, "recording");
    qd_host_stop(player.host);
}

static void a_world_with_no_bodies_steps_on_and_back(void **state) {
    (void)state;
    rig player = rig_start_text(".json", "{\"size\": [10, 10]}");
    player.view.overlays = UINT32_MAX;
    const uint64_t hash = rig_hash(DO(&player, QD_DO_STEP, .amount = 1));
    DO(&player, QD_DO_STEP, .amount = 2);
    assert_int_equal(rig_hash(DO(&player, QD_DO_STEP, .amount = -2)), hash);
    assert_false(player.frame->notice.is_error);
    qd_host_stop(player.host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(going_back_gives_the_same_hashes),
        cmocka_unit_test(every_kind_of_state_survives_a_keyframe),
        cmocka_unit_test(edits_are_part_of_history),
        cmocka_unit_test(an_edit_in_the_past_starts_a_new_future),
        cmocka_unit_test(history_keeps_within_its_bytes),
        cmocka_unit_test(the_slowest_step_is_the_one_with_the_highest_cost),
        cmocka_unit_test(a_box_list_plays_and_scrubs),
        cmocka_unit_test(a_world_with_no_bodies_steps_on_and_back),
    };
    keep_for_thread_sanitizer("every_kind_*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
