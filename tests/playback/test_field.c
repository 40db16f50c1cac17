/* The field's overlay, and leading steered bodies with the cursor. */
#include "playback/rig.h"

#define WALKER_SCENE                                                                               \
    "{" ROOMS_MAP ", \"bodies\": [{\"shape\": \"circle\", \"radius\": 2, \"position\": [15, 15], " \
    "\"steer\": {\"to\": [15, 55], \"speed\": 60}}]}"

static void a_field_to_the_cursor_is_shown_and_told(void **state) {
    (void)state;
    rig player = rig_start_text(".json", "{" ROOMS_MAP "}");
    player.view = (qd_view){.overlays = QD_OVERLAY_FIELD, .box = {{0, 0}, {120, 70}}, .pixel = 0.2};
    rig_settle(&player);
    assert_contains(PANEL(player, FIELD), "Point at a tile");
    player.view.has_cursor = true;
    player.view.cursor = (qd_vec2){95, 35};
    const uint32_t open_tiles = 45;
    assert_int_equal(count_marks(rig_settle(&player), QD_MARK_FIELD_ARROW), open_tiles - 1);
    assert_int_equal(count_marks(player.frame, QD_MARK_TILE_F), open_tiles);
    assert_true(count_marks(player.frame, QD_MARK_FIELD_COST) > 5);
    assert_contains(described(player.frame), "Flow field: It leads to tile 9, 3.");
    DO(&player, QD_DO_PAINT, .point = {55, 35}, .to = {55, 35});
    assert_int_equal(count_marks(player.frame, QD_MARK_TILE_F), 24); /* the door is shut */
    qd_host_stop(player.host);
}

static void the_bodies_own_field_is_shown(void **state) {
    (void)state;
    rig player = rig_start_text(".json", WALKER_SCENE);
    player.view = (qd_view){.overlays = QD_OVERLAY_FIELD, .has_cursor = true, .cursor = {45, 55}};
    rig_settle(&player);
    assert_contains(PANEL(player, FIELD), "No field is ready");
    DO(&player, QD_DO_STEP, .amount = 1);
    assert_contains(PANEL(player, FIELD), "It leads to tile 1, 5.");
    assert_contains(PANEL(player, FIELD), "From tile 4, 5 the way starts left, and costs 3.");
    DO(&player, QD_DO_SELECT_NEXT, .amount = 1);
    assert_contains(PANEL(player, FIELD), "From tile 1, 1 the way starts down, and costs 4.");
    qd_host_stop(player.host);
}

/* In real time, as fast as it will go. */
static void run_past(rig *player, uint64_t step) {
    DO(player, QD_DO_TOGGLE_PAUSE);
    while (rig_poll(player)->step < step) {
    }
    DO(player, QD_DO_TOGGLE_PAUSE);
}

static void a_chase_rewinds_and_is_not_work(void **state) {
    (void)state;
    rig player = rig_start_text(".json", WALKER_SCENE);
    DO(&player, QD_DO_SCALE_SPEED, .factor = 16);
    player.view = (qd_view){.leads = true, .has_cursor = true, .cursor = {103, 17}};
    rig_settle(&player);
    run_past(&player, 200);
    assert_near(qd_length(qd_sub(place_of(player.frame, 0), player.view.cursor)), 0, 1);
    assert_false(player.frame->has_unsaved_work);
    const uint64_t end = player.frame->step, hash = rig_hash(player.frame);

    assert_contains(DO(&player, QD_DO_UNDO, .amount = 1)->notice.text, "nothing to undo");
    player.view.cursor = (qd_vec2){25, 25};
    DO(&player, QD_DO_SEEK, .amount = 0);
    run_past(&player, 20);
    assert_true(rig_hash(DO(&player, QD_DO_SEEK, .amount = (int64_t)end)) == hash);

    DO(&player, QD_DO_ADD_CIRCLE, .point = {65, 55});
    run_past(&player, player.frame->step + 10);
    assert_contains(DO(&player, QD_DO_UNDO, .amount = 1)->notice.text, "Undid adding a body");
    run_past(&player, player.frame->step + 10);
    assert_contains(DO(&player, QD_DO_UNDO, .amount = -1)->notice.text, "Redid adding a body");
    qd_host_stop(player.host);
}

static void the_hordes_rooms_are_all_joined(void **state) {
    (void)state;
    qd_host_def def = rig_def("horde", 200);
    qd_input input;
    const qd_world_def host = qd_world_def_default();
    assert_ok(qd_input_open(def.input, &def.options, &host, &input, NULL));
    const qd_tilemap *map = qd_world_get_def(input.world)->map;
    for (int32_t i = 0; i < qd_tilemap_width(map) * qd_tilemap_height(map); i++) {
        const qd_tile tile = {i % qd_tilemap_width(map), i / qd_tilemap_width(map)};
        assert_true(qd_tilemap_is_blocked(map, tile) ||
                    qd_tilemap_connects(map, tile, (qd_tile){64, 36}));
    }
    qd_input_close(&input);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_field_to_the_cursor_is_shown_and_told),
                                       cmocka_unit_test(the_bodies_own_field_is_shown),
                                       cmocka_unit_test(a_chase_rewinds_and_is_not_work),
                                       cmocka_unit_test(the_hordes_rooms_are_all_joined)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
