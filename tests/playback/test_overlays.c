#include "playback/rig.h"
#include "world/state.h"

static qd_box box_of(const qd_frame *frame, const qd_overlay_mark *mark) {
    return qd_box_shifted((qd_box){{mark->a.x, mark->a.y}, {mark->b.x, mark->b.y}}, frame->origin);
}

static double marked_area(const qd_frame *frame, qd_meaning meaning) {
    double area = 0;
    for (uint32_t i = 0; i < frame->mark_count; i++) {
        const qd_vec2 size = qd_box_size(box_of(frame, &frame->marks[i]));
        area += frame->marks[i].meaning == meaning ? size.x * size.y : 0;
    }
    return area;
}

static void looking_changes_nothing_and_has_words(void **state) {
    (void)state;
    const qd_host_def def = rig_def("showcase", 300);
    rig player = rig_start(def);
    assert_int_equal(player.frame->mark_count, 0);
    player.view = (qd_view){.overlays = UINT32_MAX,
                            .has_cursor = true,
                            .names_cursor = true,
                            .cursor = {600, 100},
                            .query = QD_QUERY_RAY,
                            .query_to = {900, 700},
                            .work_stage = 9};
    DO(&player, QD_DO_TOGGLE_VERIFY);
    DO(&player, QD_DO_WATCH_SEARCH, .point = {24, 24}, .to = {600, 100});
    DO(&player, QD_DO_SELECT_NEXT, .amount = 1);
    for (int step = 0; step < 10; step++) {
        DO(&player, QD_DO_NEXT_BROAD, .amount = 1);
        DO(&player, QD_DO_STEP, .amount = 1);
    }
    assert_int_equal(rig_hash(player.frame), headless_hash(&def, 10));
    assert_false(player.frame->notice.is_error);
    const char *words = described(player.frame);
    for (uint32_t panel = 0; panel < QD_PANEL_GAME; panel++) { /* the rest are a recording's */
        assert_true(player.frame->panels[panel][0] != '\0');
        assert_contains(words, qd_panel_title((qd_panel)panel));
        assert_contains(words, player.frame->panels[panel]);
    }
    assert_contains(words, "Paused at step 10");
    assert_contains(words, "the median is");
    assert_contains(words, "Timeline: agent 0");
    assert_contains(words, "Rayleigh");
    qd_host_stop(player.host);
}

static void the_partition_is_the_chosen_one_even_when_paused(void **state) {
    (void)state;
    rig player = rig_start(rig_def("gas", 400));
    player.view.overlays = QD_OVERLAY_PARTITION;
    const qd_frame *frame = DO(&player, QD_DO_SET_BROAD, .text = "grid:cell=32");
    assert_true(count_marks(frame, QD_MARK_CELL) > 20);
    for (uint32_t i = 0; i < frame->mark_count; i++) {
        if (frame->marks[i].meaning != QD_MARK_CELL) {
            continue;
        }
        assert_near(qd_box_size(box_of(frame, &frame->marks[i])).x, 32, 1e-3);
        assert_true(frame->marks[i].weight > 0 && frame->marks[i].weight <= 1);
    }
    DO(&player, QD_DO_SET_BROAD, .text = "deduplicated");
    assert_int_equal(count_marks(player.frame, QD_MARK_CELL), 0);
    assert_int_equal(player.frame->sides[0].tests, 400 * 399 / 2);
    DO(&player, QD_DO_TOGGLE_SOLVER);
    assert_true(DO(&player, QD_DO_STEP, .amount = 1)->mark_count > 20);
    assert_contains(PANEL(player, PARTITION), "own cells are");
    assert_false(player.frame->sides[0].has_figures);
    assert_null(strstr(described(player.frame), "tests find"));
    qd_host_stop(player.host);
}

static const char CROSS[] = "id,x,y,w,h\nflat,0,4,10,2\ntall,4,0,2,10\nfar,90,90,1,1\n";

static void selection_and_queries_name_the_boxes(void **state) {
    (void)state;
    rig player = rig_start_text(".csv", CROSS);
    DO(&player, QD_DO_SET_BROAD, .text = "deduplicated");
    assert_int_equal(count_marks(DO(&player, QD_DO_SELECT, .point = {1, 5}), QD_MARK_TESTED), 2);
    assert_contains(PANEL(player, SELECTION), "2 others: tall and far. Its box overlaps 1");
    assert_int_equal(DO(&player, QD_DO_SELECT, .point = {90, 90})->selected_count, 2);
    assert_contains(PANEL(player, SELECTION), "flat and far");
    assert_contains(DO(&player, QD_DO_SELECT_NEXT, .side = 1)->panels[QD_PANEL_SELECTION],
                    "flat and tall");
    assert_int_equal(DO(&player, QD_DO_SELECT, .point = {50, 50})->selected_count, 0);

    player.view = (qd_view){.query = QD_QUERY_BOX, .query_from = {99, 99}, .query_to = {5, 7}};
    assert_int_equal(count_marks(rig_settle(&player), QD_MARK_HIT), 2);
    player.view.query = QD_QUERY_RAY;
    player.view.query_from = (qd_vec2){5, 20};
    assert_int_equal(count_marks(DO(&player, QD_DO_SET_BROAD, .text = "bvh"), QD_MARK_HIT), 1);
    assert_contains(PANEL(player, QUERY), "hits 1 box: tall.");
    assert_true(count_marks(player.frame, QD_MARK_CELL_VISITED) > 0);
    qd_host_stop(player.host);
}

static void the_corner_test_misses_a_cross_and_it_lights_up(void **state) {
    (void)state;
    rig players[] = {
        rig_start_text(".csv", CROSS),
        rig_start_text(".json",
                       "{\"size\": [99, 99], \"bodies\": ["
                       "{\"shape\": \"box\", \"size\": [10, 2], \"position\": [50, 50]},"
                       "{\"shape\": \"box\", \"size\": [2, 10], \"position\": [50, 50]}]}")};
    for (rig *player = players; player < players + QD_COUNT_OF(players); player++) {
        assert_int_equal(DO(player, QD_DO_TOGGLE_VERIFY)->sides[0].missed, 0);
        assert_contains(PANEL(*player, VERIFY), "the same 1 pair");
        DO(player, QD_DO_TOGGLE_CORNERS);
        DO(player, QD_DO_NEXT_BROAD, .amount = 1);
        assert_int_equal(DO(player, QD_DO_STEP, .amount = 1)->sides[0].missed, 1);
        assert_true(player->frame->sides[0].wrong_checks > 0);
        assert_near(marked_area(player->frame, QD_MARK_MISSED_PAIR), 40, 1e-3);
        qd_host_stop(player->host);
    }
}

static void heat_work_and_diagnosis_account_for_the_tests(void **state) {
    (void)state;
    rig player = rig_start_text(".csv", CROSS);
    player.view.overlays = QD_OVERLAY_HEAT | QD_OVERLAY_WORK;
    DO(&player, QD_DO_SET_BROAD, .text = "deduplicated");
    assert_contains(PANEL(player, HEAT), "2 tests in view find no overlap");
    assert_int_equal(count_marks(player.frame, QD_MARK_HEAT), 1);
    assert_int_equal(count_marks(player.frame, QD_MARK_CELL_AT_WORK), 0);
    player.view.work_stage = player.frame->work_stages;
    assert_int_equal(count_marks(rig_settle(&player), QD_MARK_CELL_AT_WORK), 1);
    assert_contains(PANEL(player, WORK), "Tests so far: 3.");
    qd_host_stop(player.host);

    /* Playing a lone frame again does not make its boxes stationary. */
    char text[16384];
    qd_text list = qd_text_over(text, sizeof text);
    qd_text_add(&list, "x,y,w,h\n");
    for (int i = 0; i < 900; i++) {
        qd_text_add(&list, "%d,%d,2,2\n", i % 30 * 3, i / 30 * 3);
    }
    player = rig_start_text(".csv", text);
    DO(&player, QD_DO_STEP, .amount = 1);
    for (int i = 0; i < 20; i++) {
        assert_true(DO(&player, QD_DO_STEP, .amount = 1)->sides[0].tests > 900);
    }
    qd_host_stop(player.host);

    player = rig_start(rig_def("one-spot", 300));
    player.view.overlays = QD_OVERLAY_DIAGNOSIS;
    assert_true(count_marks(rig_settle(&player), QD_MARK_CULPRIT) > 0);
    assert_contains(PANEL(player, DIAGNOSIS), "pile");
    qd_host_stop(player.host);
}

static void only_what_is_costly_is_blamed(void **state) {
    (void)state;
    char text[32768];
    qd_text list = qd_text_over(text, sizeof text);
    qd_text_add(&list, "x,y,w,h\n0,-5,600,1\n0,605,600,1\n");
    for (int i = 0; i < 900; i++) {
        qd_text_add(&list, "%d,%d,4,4\n", i % 30 * 20, i / 30 * 20);
    }
    for (int i = 0; i < 400; i++) {
        qd_text_add(&list, "310,310,4,4\n");
    }
    rig player = rig_start_text(".csv", text);
    player.view.overlays = QD_OVERLAY_DIAGNOSIS;
    const qd_frame *frame = rig_settle(&player);
    assert_contains(PANEL(player, DIAGNOSIS), "Worth knowing: 2 long, thin boxes");
    assert_true(count_marks(frame, QD_MARK_CULPRIT) > 0);
    for (uint32_t i = 0; i < frame->mark_count; i++) {
        if (frame->marks[i].meaning == QD_MARK_CULPRIT) {
            assert_near(frame->origin.x + frame->marks[i].a.x, 310, 0.01);
        }
    }
    qd_host_stop(player.host);
}

static void a_search_is_watched_tile_by_tile(void **state) {
    (void)state;
    rig player = rig_start_text(".json", "{" ROOMS_MAP "}");
    assert_true(DO(&player, QD_DO_WATCH_SEARCH, .to = {15, 15})->notice.is_error);
    DO(&player, QD_DO_WATCH_SEARCH, .point = {15, 35}, .to = {105, 35});
    assert_near(marked_area(DO(&player, QD_DO_STEP, .amount = 4), QD_MARK_TILES_CLOSED), 400, 1e-3);
    assert_near(marked_area(DO(&player, QD_DO_STEP, .amount = -1), QD_MARK_TILES_CLOSED), 300,
                1e-3);
    assert_true(count_marks(player.frame, QD_MARK_TILES_OPEN) > 0);
    /* Nine moves, and the eight tiles between them. */
    assert_int_equal(count_marks(DO(&player, QD_DO_STEP, .amount = 99), QD_MARK_PATH), 9 + 8);
    assert_contains(PANEL(player, SEARCH), "length 9.");
    DO(&player, QD_DO_PAINT, .point = {35, 15}, .to = {75, 55});
    assert_contains(PANEL(player, SEARCH), "no path");
    DO(&player, QD_DO_ERASE, .point = {15, 35}, .to = {105, 35});
    assert_contains(PANEL(player, SEARCH), "length 9.");
    assert_int_equal(DO(&player, QD_DO_STOP_WATCHING)->mark_count, 0);
    qd_host_stop(player.host);
}

static void agents_show_their_ways_and_what_they_see(void **state) {
    (void)state;
    rig player = rig_start_text(".json", "{" ROOMS_MAP ", \"agents\": {\"count\": 3}}");
    player.view = (qd_view){.overlays = QD_OVERLAY_AGENTS | QD_OVERLAY_TIMELINE | QD_OVERLAY_SIGHT,
                            .has_cursor = true,
                            .names_cursor = true,
                            .cursor = {15, 15}};
    const qd_frame *frame = DO(&player, QD_DO_STEP, .amount = 8);
    assert_int_equal(count_marks(frame, QD_MARK_GOAL), 3);
    assert_true(count_marks(frame, QD_MARK_PATH) > 0);
    assert_int_equal(frame->recent.row_count, 3);
    for (uint32_t agent = 0; agent < 3; agent++) {
        assert_int_equal(frame->recent.rows[agent][7] == 'P',
                         find_sprite(frame, QD_FIRST_AGENT_ID + agent)->kind ==
                             QD_SPRITE_AGENT_WALKING);
    }
    assert_contains(PANEL(player, SIGHT), "from tile 1, 1");
    const double seen = marked_area(frame, QD_MARK_TILES_SEEN) / 100;
    assert_true(seen >= 6 * 7 - 1 && seen < 60); /* its own room with the walls, and a glimpse */
    assert_true(count_marks(frame, QD_MARK_TILES_DISPUTED) > 0);

    const qd_vec2 agent = place_of(frame, QD_FIRST_AGENT_ID + 1);
    assert_contains(DO(&player, QD_DO_SELECT, .point = agent)->panels[QD_PANEL_SELECTION],
                    "agent-1");
    char eye[32];
    (void)snprintf(eye, sizeof eye, "from tile %d, %d", (int)(agent.x / 10), (int)(agent.y / 10));
    assert_contains(PANEL(player, SIGHT), eye);
    assert_string_equal(DO(&player, QD_DO_NEXT_SEARCH)->search, "dijkstra");
    assert_string_equal(DO(&player, QD_DO_NEXT_PATTERN)->pattern, "blocking");
    qd_host_stop(player.host);
}

static void a_polyline_lights_up_and_shows_its_levels(void **state) {
    (void)state;
    char text[4096];
    qd_text scene = qd_text_over(text, sizeof text);
    qd_text_add(&scene,
                "{\"size\": [640, 99], \"bodies\": [{\"shape\": \"polyline\", \"radius\": 1,"
                "\"points\": [[0, 50]");
    for (int i = 1; i <= 128; i++) {
        qd_text_add(&scene, ", [%d, %d]", 5 * i, 50 + i % 2 * 10);
    }
    qd_text_add(&scene, "]}]}");
    rig player = rig_start_text(".json", text);
    assert_int_equal(player.frame->sprite_count, 0);
    assert_int_equal(count_marks(player.frame, QD_MARK_POLYLINE), 128);
    player.view = (qd_view){.overlays = QD_OVERLAY_HIERARCHY, .has_cursor = true, .cursor = {9, 9}};
    assert_int_equal(count_marks(rig_settle(&player), QD_MARK_NODE), 1);
    assert_int_equal(count_marks(player.frame, QD_MARK_POLYLINE_LIT), 0);
    player.view.hierarchy_level = player.frame->hierarchy_levels - 1;
    player.view.cursor = (qd_vec2){300, 50};
    assert_true(count_marks(rig_settle(&player), QD_MARK_NODE) > 4);
    assert_in_range(count_marks(player.frame, QD_MARK_POLYLINE_LIT), 1, 30);
    assert_true(count_marks(player.frame, QD_MARK_NODE_VISITED) >= player.frame->hierarchy_levels);
    qd_host_stop(player.host);
}

static void a_periodic_world_is_drawn_wrapped(void **state) {
    (void)state;
    rig player = rig_start_text(
        ".json",
        "{\"size\": [100, 100], \"boundary\": \"periodic\", \"dt\": 1, \"bodies\": [{\"shape\":"
        " \"circle\", \"radius\": 5, \"position\": [99, 1], \"velocity\": [3, 0]}]}");
    const qd_frame *frame = DO(&player, QD_DO_STEP, .amount = 1);
    assert_int_equal(frame->sprite_count, 4);
    for (uint32_t i = 0; i < 4; i++) {
        assert_near(frame->origin.x + frame->sprites[i].at.x, 2 + i % 2 * 100, 1e-4);
        assert_near(frame->sprites[i].motion.x, 3, 1e-4);
    }
    qd_host_stop(player.host);
}

static void a_box_list_is_sharp_far_from_zero_and_despite_a_stray(void **state) {
    (void)state;
    char text[2048];
    qd_text list = qd_text_over(text, sizeof text);
    qd_text_add(&list, "x,y,w,h\n1e23,0,1,1\n");
    for (int i = 0; i < 40; i++) {
        qd_text_add(&list, "%d,0,1,1\n", 1000000000 + 2 * i);
    }
    rig player = rig_start_text(".csv", text);
    assert_near(qd_box_size(player.frame->bounds).x, 79, 0);
    assert_near(place_of(player.frame, 2).x, 1000000002.5, 1e-4);
    qd_host_stop(player.host);

    player = rig_start_text(".csv", "x,y,w,h\n");
    player.view.overlays = UINT32_MAX;
    DO(&player, QD_DO_SELECT_NEXT);
    assert_int_equal(DO(&player, QD_DO_SLOWEST)->sprite_count, 0);
    assert_contains(described(player.frame), "0 boxes");
    qd_host_stop(player.host);
}

static void the_measurements_count_galperins_collisions(void **state) {
    (void)state;
    rig player = rig_start(rig_def("galperin", QD_NOT_GIVEN));
    player.view.overlays = QD_OVERLAY_MEASURES;
    DO(&player, QD_DO_RUN_TO, .amount = 1500);
    assert_contains(PANEL(player, MEASURES), "3,141 collisions between bodies");
    qd_host_stop(player.host);
}

static void a_crowd_becomes_an_image_until_the_view_is_near(void **state) {
    (void)state;
    enum {
        BODIES = 40000
    };
    qd_host_def def = rig_def("gas", BODIES);
    def.starts_paused = false;
    def.steps_once_a_frame = true;
    rig player = rig_start(def);
    const qd_box bounds = player.frame->bounds;
    player.view = (qd_view){bounds, bounds.max.x / 300, .overlays = QD_OVERLAY_PARTITION};
    const qd_frame *frame = DO(&player, QD_DO_SET_BROAD, .text = "grid:cell=10");
    assert_int_equal(frame->sprite_count + frame->mark_count, 0);
    assert_contains(PANEL(player, PARTITION), "Zoom in");
    double cover = 0;
    for (uint32_t i = 0; i < frame->density.width * frame->density.height; i++) {
        cover += frame->density.cover[i] / 255.0;
    }
    assert_near(cover / (frame->density.width * frame->density.height), 0.2, 0.02);

    player.view.box = (qd_box){{500, 500}, {700, 650}};
    player.view.pixel = 0.25;
    frame = rig_settle(&player);
    assert_true(frame->density.width == 0 && frame->mark_count > 0 && frame->sprite_count < 600);
    qd_input input;
    const qd_world_def host = qd_world_def_default();
    assert_ok(qd_input_open("gas", &def.options, &host, &input, NULL));
    for (uint64_t step = 0; step < frame->step; step++) {
        assert_ok(qd_world_step(input.world, NULL));
    }
    const qd_body_slice *slice = input.world->bodies.slices;
    assert_int_equal(slice->count, BODIES);
    for (uint32_t row = 0; row < BODIES; row++) {
        if (qd_box_overlaps(qd_bodies_box(&input.world->bodies, row), player.view.box)) {
            assert_near(place_of(frame, slice->id[row]).x, slice->position[row].x, 1e-4);
        }
    }
    qd_input_close(&input);
    qd_host_stop(player.host);
}

static void the_many_walls_of_a_large_map_stay_walls(void **state) {
    (void)state;
    enum {
        SIDE = 320
    };
    static char text[SIDE * (SIDE + 1) + 64];
    qd_text map = qd_text_over(text, sizeof text);
    qd_text_add(&map, "type octile\nheight %d\nwidth %d\nmap\n", SIDE, SIDE);
    for (int i = 0; i < SIDE * SIDE; i++) {
        qd_text_add(&map, "%c%s", i % 2 == 0 && i / SIDE % 2 == 0 ? '@' : '.',
                    (i + 1) % SIDE == 0 ? "\n" : "");
    }
    const scratch_file file = write_scratch(".map", text);
    const rig player = rig_start(rig_def(file.path, 100));
    unlink(file.path);
    assert_int_equal(player.frame->density.width, 0);
    assert_int_equal(player.frame->sprite_count, SIDE * SIDE / 4 + 100 + player.frame->agents);
    qd_host_stop(player.host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(looking_changes_nothing_and_has_words),
        cmocka_unit_test(the_partition_is_the_chosen_one_even_when_paused),
        cmocka_unit_test(selection_and_queries_name_the_boxes),
        cmocka_unit_test(the_corner_test_misses_a_cross_and_it_lights_up),
        cmocka_unit_test(heat_work_and_diagnosis_account_for_the_tests),
        cmocka_unit_test(only_what_is_costly_is_blamed),
        cmocka_unit_test(a_search_is_watched_tile_by_tile),
        cmocka_unit_test(agents_show_their_ways_and_what_they_see),
        cmocka_unit_test(a_polyline_lights_up_and_shows_its_levels),
        cmocka_unit_test(a_periodic_world_is_drawn_wrapped),
        cmocka_unit_test(a_box_list_is_sharp_far_from_zero_and_despite_a_stray),
        cmocka_unit_test(the_measurements_count_galperins_collisions),
        cmocka_unit_test(a_crowd_becomes_an_image_until_the_view_is_near),
        cmocka_unit_test(the_many_walls_of_a_large_map_stay_walls),
    };
    keep_for_thread_sanitizer("agents_*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
