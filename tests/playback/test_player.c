#include "app/playback/player.h"
#include "playback/rig.h"
#include "support/allocator.h"

static const char TWO_BODIES[] =
    "{\"size\": [200, 100], \"dt\": 0.02, \"bodies\": ["
    "{\"shape\": \"circle\", \"radius\": 5, \"position\": [20, 50], \"velocity\": [50, 0]},"
    "{\"shape\": \"box\", \"size\": [10, 10], \"position\": [150, 20]}]}";

static qd_frame frame;

/* The clock here is the test's own. */
static uint64_t step_at(qd_player *player, double now_ms) {
    while (qd_player_advance(player, now_ms) == 0) {
    }
    qd_player_publish(player, false, &frame);
    return frame.step;
}

static void steps_keep_to_the_clock_and_catch_up_by_five_at_most(void **state) {
    (void)state;
    const scratch_file file = write_scratch(".json", TWO_BODIES);
    qd_host_def def = rig_def(file.path, QD_NOT_GIVEN);
    def.starts_paused = false;
    static const int frame_times_ms[] = {3, 17, 51};
    for (size_t i = 0; i < QD_COUNT_OF(frame_times_ms); i++) {
        qd_player *player;
        assert_ok(qd_player_create(&def, (qd_interrupt){0}, &player, NULL));
        for (int now = 0; now < 1010; now += frame_times_ms[i]) {
            step_at(player, now);
        }
        assert_int_equal(step_at(player, 1010), 50);
        assert_near(frame.steps_per_second, 50, 3);
        assert_near(find_sprite(&frame, 0)->motion.x, 1, 1e-6);
        assert_int_equal(step_at(player, 6010), 55);

        qd_player_handle(player, &(qd_player_command){.verb = QD_DO_SCALE_SPEED, .factor = 0.1});
        assert_int_equal(step_at(player, 6420), 57);
        assert_true(frame.blend_ms >= 200);
        assert_near(qd_frame_lag(&frame, frame.stepped_at_ms + frame.blend_ms / 4), 0.75, 1e-6);
        qd_player_handle(player, &(qd_player_command){.verb = QD_DO_TOGGLE_PAUSE});
        assert_int_equal(step_at(player, 9000), 57);
        assert_near(qd_frame_lag(&frame, frame.stepped_at_ms), 0, 0);
        qd_player_handle(player, &(qd_player_command){.verb = QD_DO_TOGGLE_PAUSE});
        assert_int_equal(step_at(player, 20000), 57);
        qd_player_destroy(player);
    }
    unlink(file.path);
}

static void pictures_take_one_step_each(void **state) {
    (void)state;
    qd_host_def def = rig_def("gas", 20);
    def.starts_paused = false;
    def.steps_once_a_frame = true;
    rig player = rig_start(def);
    for (uint64_t step = 2; step < 9; step++) {
        assert_int_equal(rig_poll(&player)->step, step);
        assert_near(player.frame->blend_ms, 0, 0);
    }
    SEND(&player, QD_DO_STEP, .amount = 30);
    assert_int_equal(DO(&player, QD_DO_STEP, .amount = 30)->step, 68);
    qd_host_stop(player.host);
}

static void a_body_is_dragged_thrown_and_deleted(void **state) {
    (void)state;
    rig player = rig_start_text(".json", TWO_BODIES);
    assert_false(DO(&player, QD_DO_GRAB, .point = {24.5, 54.5}, .reach = 1)->is_holding);
    assert_true(DO(&player, QD_DO_GRAB, .point = {22, 50})->is_holding);
    player.view = (qd_view){.has_cursor = true, .cursor = {102, 70}};
    assert_near(place_of(rig_settle(&player), 0).x, 100, 1e-4);
    player.view.cursor.x = -500;
    assert_near(place_of(rig_settle(&player), 0).x, 5, 1e-4);
    assert_false(DO(&player, QD_DO_RELEASE, .point = {102, 70}, .velocity = {0, -100})->is_holding);
    assert_near(place_of(DO(&player, QD_DO_STEP, .amount = 10), 0).y, 50, 1e-4);

    assert_int_equal(DO(&player, QD_DO_DELETE, .point = {150, 27}, .reach = 3)->bodies, 1);
    assert_null(find_sprite(player.frame, 1));
    assert_contains(DO(&player, QD_DO_DELETE, .point = {150, 20})->notice.text, "no body");
    DO(&player, QD_DO_SELECT_NEXT, .amount = 1);
    assert_int_equal(DO(&player, QD_DO_DELETE_SELECTED)->bodies, 0);
    assert_true(DO(&player, QD_DO_SCALE_BODIES, .factor = 2)->notice.is_error);
    assert_int_equal(find_sprite(DO(&player, QD_DO_ADD_BOX, .point = {9, 9}), 2)->form,
                     QD_FORM_BOX);
    assert_true(DO(&player, QD_DO_ADD_BOX, .point = {NAN, 9})->notice.is_error);
    qd_host_stop(player.host);
}

static void new_bodies_overlap_nothing(void **state) {
    (void)state;
    rig player = rig_start_text(".json", TWO_BODIES);
    assert_int_equal(DO(&player, QD_DO_SCALE_BODIES, .factor = 20)->bodies, 40);
    assert_contains(DO(&player, QD_DO_SCALE_BODIES, .factor = 20)->notice.text,
                    "No more would fit");
    assert_true(player.frame->bodies > 60);
    assert_int_equal(player.frame->sides[0].pairs, 0);
    assert_int_equal(DO(&player, QD_DO_SCALE_BODIES, .factor = 0)->bodies, 1);
    assert_non_null(find_sprite(player.frame, 0));
    qd_host_stop(player.host);
}

static void parameters_change_live_and_the_motion_does_not(void **state) {
    (void)state;
    qd_host_def def = rig_def("gas", 300);
    def.options.broad = "quadtree:leaf=16,depth=5";
    rig player = rig_start(def);
    DO(&player, QD_DO_SCALE_PARAMETER, .text = "leaf", .amount = -1);
    DO(&player, QD_DO_SCALE_PARAMETER, .text = "depth", .amount = 1);
    assert_string_equal(player.frame->sides[0].broad, "quadtree:leaf=8,depth=6");
    assert_true(DO(&player, QD_DO_SCALE_PARAMETER, .text = "cell")->notice.is_error);
    DO(&player, QD_DO_SET_BROAD, .text = "grid");
    assert_contains(DO(&player, QD_DO_SCALE_PARAMETER, .text = "cell")->sides[0].broad, "cell=");
    uint32_t steps = 0;
    do {
        DO(&player, QD_DO_STEP, .amount = 1);
        steps++;
    } while (!strstr(DO(&player, QD_DO_NEXT_BROAD, .amount = -1)->sides[0].broad, "grid:cell="));
    assert_true(steps >= 9);
    assert_int_equal(rig_hash(player.frame), headless_hash(&def, steps));
    qd_host_stop(player.host);
}

static void a_split_view_runs_two_worlds(void **state) {
    (void)state;
    const qd_host_def def = rig_def("showcase", 150);
    rig player = rig_start(def);
    DO(&player, QD_DO_RUN_TO, .amount = 15);
    DO(&player, QD_DO_TOGGLE_SPLIT);
    DO(&player, QD_DO_SET_BROAD, .side = 1, .text = "deduplicated");
    DO(&player, QD_DO_RUN_TO, .amount = 30);
    DO(&player, QD_DO_PAINT, .point = {400, 100}, .to = {500, 300});
    DO(&player, QD_DO_RUN_TO, .amount = 45);
    const qd_frame *shown = DO(&player, QD_DO_STEP, .amount = -1);
    assert_int_equal(shown->side_count, 2);
    assert_int_equal(shown->sides[1].hash, rig_hash(shown));
    assert_true(shown->sides[1].tests > 2 * shown->sides[0].tests);
    assert_int_equal(DO(&player, QD_DO_RESTART, .discards = true)->side_count, 2);
    assert_int_equal(player.frame->sides[1].hash, headless_hash(&def, 0));
    assert_int_equal(DO(&player, QD_DO_TOGGLE_SPLIT)->side_count, 1);
    qd_host_stop(player.host);
}

static void the_exact_solver_refuses_or_hands_back(void **state) {
    (void)state;
    rig player = rig_start(rig_def("showcase", 20));
    assert_true(DO(&player, QD_DO_TOGGLE_SOLVER)->notice.is_error);
    assert_contains(player.frame->notice.text, "agents");
    qd_host_stop(player.host);

    player =
        rig_start_text(".json", "{\"size\": [10, 10], \"bodies\": ["
                                "{\"shape\": \"box\", \"size\": [9, 9], \"position\": [5, 5]},"
                                "{\"shape\": \"box\", \"size\": [9, 9], \"position\": [5, 5]}]}");
    assert_string_equal(DO(&player, QD_DO_TOGGLE_SOLVER)->solver, "exact");
    const uint64_t hash = rig_hash(DO(&player, QD_DO_STEP, .amount = 3));
    assert_string_equal(player.frame->solver, "stepped");
    assert_contains(player.frame->notice.text, "taken over");
    DO(&player, QD_DO_SEEK, .amount = 0);
    assert_int_equal(rig_hash(DO(&player, QD_DO_SEEK, .amount = 3)), hash);
    qd_host_stop(player.host);
}

static void files_open_and_save(void **state) {
    (void)state;
    const qd_host_def def = rig_def("showcase", 100);
    rig player = rig_start(def);
    const uint64_t hash = rig_hash(DO(&player, QD_DO_RUN_TO, .amount = 20));
    const uint32_t serial = player.frame->scene_serial;
    const scratch_file file = write_scratch(".json", "{\"size\": [-1");
    assert_true(rig_do_text(&player, QD_DO_OPEN, file.path)->notice.is_error);
    assert_contains(player.frame->notice.text, file.path);
    assert_true(DO(&player, QD_DO_SAVE, .text = "no/such/folder/a.json")->notice.is_error);
    assert_int_equal(rig_hash(player.frame), hash);
    assert_int_equal(player.frame->scene_serial, serial);

    assert_false(rig_do_text(&player, QD_DO_SAVE, file.path)->notice.is_error);
    DO(&player, QD_DO_SET_BROAD, .text = "bvh");
    assert_int_equal(rig_do_text(&player, QD_DO_OPEN, file.path)->first_step, 20);
    assert_int_equal(player.frame->scene_serial, serial + 1);
    assert_string_equal(player.frame->sides[0].broad, "bvh");
    assert_int_equal(rig_hash(DO(&player, QD_DO_STEP, .amount = 9)), headless_hash(&def, 29));
    assert_int_equal(rig_hash(DO(&player, QD_DO_RESTART)), hash);
    unlink(file.path);
    assert_string_equal(DO(&player, QD_DO_NEXT_SCENE, .amount = 1)->scene, "showcase");
    assert_string_equal(DO(&player, QD_DO_NEXT_SCENE, .amount = 1)->scene, "gas");
    qd_host_stop(player.host);
}

static void a_save_of_an_earlier_step_leaves_later_edits_unsaved(void **state) {
    (void)state;
    rig player = rig_start_text(".json", TWO_BODIES);
    const scratch_file file = write_scratch(".json", "");
    DO(&player, QD_DO_TOGGLE_SOLVER);
    assert_false(DO(&player, QD_DO_STEP, .amount = 5)->has_unsaved_work);
    DO(&player, QD_DO_ADD_BOX, .point = {99, 80});
    DO(&player, QD_DO_STEP, .amount = -1);
    assert_true(rig_do_text(&player, QD_DO_SAVE, file.path)->has_unsaved_work);
    assert_false(DO(&player, QD_DO_QUIT)->may_quit);
    DO(&player, QD_DO_STEP, .amount = 1);
    rig_do_text(&player, QD_DO_SAVE, file.path);
    assert_true(DO(&player, QD_DO_QUIT)->may_quit);
    qd_host_stop(player.host);
    unlink(file.path);
}

static void play_with_little_memory(qd_allocator allocator, void *path) {
    qd_host_def def = rig_def(path, QD_NOT_GIVEN);
    def.allocator = allocator;
    def.view.overlays = QD_OVERLAY_PARTITION | QD_OVERLAY_HEAT | QD_OVERLAY_AGENTS;
    rig player = {.mode = def.mode, .view = def.view};
    assert_ok_on_retry(qd_host_start(&def, &player.host, NULL));
    const qd_verb verbs[] = {QD_DO_STEP,         QD_DO_SCALE_BODIES, QD_DO_PAINT,
                             QD_DO_WATCH_SEARCH, QD_DO_TOGGLE_SPLIT, QD_DO_STEP,
                             QD_DO_SEEK};
    for (size_t i = 0; i < QD_COUNT_OF(verbs); i++) {
        DO(&player, verbs[i], .amount = 1, .factor = 2, .point = {15, 15},
           .to = {verbs[i] == QD_DO_PAINT ? 15 : 35, 15});
    }
    /* Whatever was lost, history still leads to where the world is. */
    DO(&player, QD_DO_RUN_TO, .amount = 3);
    const uint64_t hash = rig_hash(DO(&player, QD_DO_RUN_TO, .amount = 3));
    DO(&player, QD_DO_SEEK, .amount = 0);
    DO(&player, QD_DO_SEEK, .amount = 3);
    assert_int_equal(rig_hash(DO(&player, QD_DO_SEEK, .amount = 3)), hash);
    qd_host_stop(player.host);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    scratch_file file = write_scratch(
        ".json", "{" ROOMS_MAP ", \"agents\": {\"count\": 1}, \"bodies\": [{\"shape\": \"circle\", "
                 "\"radius\": 2, \"position\": [25, 35]}]}");
    assert_true(fail_each_allocation(play_with_little_memory, file.path) > 50);
    unlink(file.path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_keep_to_the_clock_and_catch_up_by_five_at_most),
        cmocka_unit_test(pictures_take_one_step_each),
        cmocka_unit_test(a_body_is_dragged_thrown_and_deleted),
        cmocka_unit_test(new_bodies_overlap_nothing),
        cmocka_unit_test(parameters_change_live_and_the_motion_does_not),
        cmocka_unit_test(a_split_view_runs_two_worlds),
        cmocka_unit_test(the_exact_solver_refuses_or_hands_back),
        cmocka_unit_test(files_open_and_save),
        cmocka_unit_test(a_save_of_an_earlier_step_leaves_later_edits_unsaved),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
