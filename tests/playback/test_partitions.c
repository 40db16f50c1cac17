/* The numbers that the partition's overlays show, against counts made from the bodies alone. */
#include "playback/rig.h"

/* Four bodies share the top left quarter, a fifth joins them, and three more lie elsewhere. */
static const char FIVE_IN_A_CORNER[] =
    "{\"size\": [400, 400], \"broad\": \"quadtree:leaf=4\", \"bodies\": ["
    "{\"shape\": \"circle\", \"radius\": 5, \"position\": [150, 150]},"
    "{\"shape\": \"circle\", \"radius\": 5, \"position\": [30, 30]},"
    "{\"shape\": \"circle\", \"radius\": 5, \"position\": [70, 40]},"
    "{\"shape\": \"circle\", \"radius\": 5, \"position\": [140, 50]},"
    "{\"shape\": \"circle\", \"radius\": 5, \"position\": [33, 160]},"
    "{\"shape\": \"circle\", \"radius\": 5, \"position\": [300, 80]},"
    "{\"shape\": \"circle\", \"radius\": 5, \"position\": [200, 300]},"
    "{\"shape\": \"circle\", \"radius\": 5, \"position\": [330, 330]}]}";

static qd_box box_of(const qd_frame *frame, const qd_overlay_mark *mark) {
    return qd_box_shifted((qd_box){{mark->a.x, mark->a.y}, {mark->b.x, mark->b.y}}, frame->origin);
}

static qd_box marked_box(const qd_frame *frame, qd_meaning meaning) {
    assert_int_equal(count_marks(frame, meaning), 1);
    const qd_overlay_mark *mark = frame->marks;
    while (mark->meaning != meaning) {
        mark++;
    }
    return box_of(frame, mark);
}

static qd_box bounds_of(const qd_frame *frame, uint32_t at) {
    const qd_sprite *sprite = &frame->sprites[at];
    return qd_box_around(qd_add(frame->origin, (qd_vec2){sprite->at.x, sprite->at.y}),
                         (qd_vec2){sprite->half.x, sprite->half.y});
}

static uint32_t bodies_touching(const qd_frame *frame, qd_box box) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < frame->sprite_count; i++) {
        count += qd_box_overlaps(bounds_of(frame, i), box);
    }
    return count;
}

static uint32_t number_after(const char *text, const char *lead) {
    assert_contains(text, lead);
    uint32_t number = 0;
    for (text = strstr(text, lead) + strlen(lead); *text == ',' || (*text >= '0' && *text <= '9');
         text++) {
        number = *text == ',' ? number : 10 * number + (uint32_t)(*text - '0');
    }
    return number;
}

static uint32_t focus_total(const qd_frame *frame) {
    const qd_diagram_node *node = frame->tree.rows[frame->tree.focus.length - 1].nodes;
    while (!node->is_on_way) {
        node++;
    }
    return node->total;
}

static rig open_gas(const char *broad, int64_t bodies) {
    qd_host_def def = rig_def("gas", bodies);
    def.options.broad = broad;
    def.view.overlays = QD_OVERLAY_PARTITION;
    return rig_start(def);
}

static void counts_in_cells_and_in_the_diagram_are_the_bodies_there(void **state) {
    (void)state;
    static const char *const broads[] = {"quadtree:leaf=6", "partition:leaf=6"};
    for (size_t i = 0; i < QD_COUNT_OF(broads); i++) {
        rig player = open_gas(broads[i], 200);
        const qd_frame *frame = player.frame;
        assert_true(count_marks(frame, QD_MARK_COUNT) > 30);
        for (const qd_overlay_mark *mark = frame->marks; mark < frame->marks + frame->mark_count;
             mark++) {
            if (mark->meaning == QD_MARK_COUNT) {
                assert_int_equal(number_after(frame->labels + mark->label, ""),
                                 bodies_touching(frame, qd_box_grown(box_of(frame, mark), 1e-4)));
            }
        }
        assert_int_equal(number_after(PANEL(player, PARTITION), "Brute force:\t"), 200 * 199 / 2);
        for (uint8_t path = 0; path < 48; path++) {
            player.view.tree_path =
                (qd_tree_path){(uint8_t)(1 + path / 16), {0, path % 4, path / 4 % 4}};
            frame = rig_settle(&player);
            const qd_box focus = qd_box_grown(marked_box(frame, QD_MARK_FOCUS), 1e-4);
            assert_int_equal(frame->tree.focus.length, player.view.tree_path.length);
            assert_int_equal(focus_total(frame), bodies_touching(frame, focus));
            assert_int_equal(number_after(PANEL(player, CLOSER), "holds "), focus_total(frame));
        }
        qd_host_stop(player.host);
    }
}

static void a_worlds_quadtrees_halve_its_box(void **state) {
    (void)state;
    static const char *const broads[] = {"quadtree:leaf=6", "quadtree-heap:leaf=6"};
    for (size_t i = 0; i < QD_COUNT_OF(broads); i++) {
        rig player = open_gas(broads[i], 200);
        const qd_frame *frame = DO(&player, QD_DO_STEP, .amount = 5);
        const qd_box world = frame->bounds;
        assert_true(count_marks(frame, QD_MARK_CELL) > 50);
        for (const qd_overlay_mark *mark = frame->marks; mark < frame->marks + frame->mark_count;
             mark++) {
            const qd_vec2 corner = qd_box_clamp(world, box_of(frame, mark).max);
            if (mark->meaning == QD_MARK_CELL) {
                assert_near(remainder(64 * corner.x / world.max.x, 1), 0, 1e-3);
                assert_near(remainder(64 * corner.y / world.max.y, 1), 0, 1e-3);
            }
        }
        assert_null(strstr(PANEL(player, PARTITION), "off centre"));
        qd_host_stop(player.host);
    }
}

static void each_departure_from_halving_is_said(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"\"size\": [900, 200], \"scatter\": [{\"count\": 40, \"radius\": 1}]", "cut one way only"},
        {"\"size\": [9000, 9000], \"scatter\": [{\"count\": 40, \"radius\": 1, \"region\": [20, "
         "20, 60, 60]}]",
         "cut off centre"},
        {"\"size\": [100, 100], \"scatter\": [{\"count\": 9, \"radius\": 40, \"overlap\": true}]",
         "1 cell is left whole"}};
    for (size_t i = 0; i < QD_COUNT_OF(cases); i++) {
        char scene[256];
        (void)snprintf(scene, sizeof scene, "{\"broad\": \"quadtree:leaf=4\", %s}", cases[i][0]);
        rig player = rig_start_text(".json", scene);
        player.view.overlays = QD_OVERLAY_PARTITION;
        assert_contains(rig_settle(&player)->panels[QD_PANEL_PARTITION], cases[i][1]);
        qd_host_stop(player.host);
    }
}

static const char *stage(rig *player, uint32_t number) {
    player->view.work_stage = number;
    return rig_settle(player)->panels[QD_PANEL_WORK];
}

static void an_insert_goes_down_with_its_reasons(void **state) {
    (void)state;
    rig player = rig_start_text(".json", FIVE_IN_A_CORNER);
    player.view = (qd_view){.overlays = QD_OVERLAY_WORK, .work = QD_WORK_INSERT};
    assert_contains(stage(&player, 2), "5 > 4, so split. This is the box that splits it.");
    DO(&player, QD_DO_SELECT, .point = {150, 150});
    assert_contains(stage(&player, 0), "Stage 0 of 3. Body 0 is to be inserted");
    assert_contains(stage(&player, 1), "8 > 4, so split. The box goes to the top left child.");
    assert_int_equal(count_marks(player.frame, QD_MARK_CELL), 5);
    assert_contains(stage(&player, 2), "bottom right child");
    assert_contains(stage(&player, 3),
                    "x 100 to 200 and y 100 to 200 holds 1 box: a leaf may hold 4");
    DO(&player, QD_DO_SELECT_NONE);
    DO(&player, QD_DO_SELECT, .point = {200, 300});
    assert_contains(stage(&player, 1), "goes to 2 children");
    DO(&player, QD_DO_SET_BROAD, .text = "quadtree-heap:leaf=4");
    assert_contains(stage(&player, 1),
                    "It keeps 1 that lies across its cut. The box is one of those");
    assert_int_equal(player.frame->work_stages, 1);
    qd_host_stop(player.host);
}

static void an_unfolded_query_ends_with_every_hit(void **state) {
    (void)state;
    static const char *const broads[] = {
        "quadtree:leaf=6", "quadtree-heap:leaf=6", "partition", "grid", "sweep", "bvh:leaf=6"};
    for (size_t i = 0; i < QD_COUNT_OF(broads); i++) {
        rig player = open_gas(broads[i], 200);
        const qd_vec2 size = player.frame->bounds.max;
        const qd_box box = {qd_scale(size, 0.31), qd_scale(size, 0.58)};
        player.view = (qd_view){.query = QD_QUERY_BOX, .query_from = box.max, .query_to = box.min};
        const uint32_t tests = number_after(rig_settle(&player)->panels[QD_PANEL_QUERY], " and ");
        player.view.overlays = QD_OVERLAY_WORK;
        player.view.work = QD_WORK_QUERY;
        assert_contains(stage(&player, 0), "no cell yet");
        assert_int_equal(count_marks(player.frame, QD_MARK_HIT), 0);
        assert_int_equal(number_after(stage(&player, UINT32_MAX), "So far: "), tests);
        assert_true(bodies_touching(player.frame, box) > 5);
        assert_int_equal(count_marks(player.frame, QD_MARK_HIT),
                         bodies_touching(player.frame, box));
        qd_host_stop(player.host);
    }
    rig player = rig_start_text(".json", FIVE_IN_A_CORNER);
    player.view = (qd_view){.overlays = QD_OVERLAY_WORK,
                            .work = QD_WORK_QUERY,
                            .query = QD_QUERY_BOX,
                            .query_to = {50, 50}};
    assert_contains(stage(&player, 1), "reaches 1 of its 4 children");
    assert_int_equal(count_marks(player.frame, QD_MARK_SKIPPED), 3);
    assert_contains(stage(&player, 3),
                    "Here 2 tests find 1 new hit. So far: 2 tests and 1 hit: 1.");
    qd_host_stop(player.host);
}

static void the_active_set_is_what_the_scanline_crosses(void **state) {
    (void)state;
    for (int64_t bodies = 30; bodies <= 3000; bodies *= 100) {
        rig player = open_gas("sweep", bodies);
        player.view.has_cursor = true;
        player.view.cursor = place_of(player.frame, 7);
        const qd_frame *frame = rig_settle(&player);
        const uint32_t crossed = bodies_touching(frame, marked_box(frame, QD_MARK_FOCUS));
        assert_true(crossed > 0);
        assert_int_equal(number_after(PANEL(player, CLOSER), "active set has "), crossed);
        assert_contains(PANEL(player, CLOSER), bodies == 30 ? "Each bar" : "the tallest");
        if (bodies == 30) {
            assert_int_equal(count_marks(frame, QD_MARK_INTERVAL), 30 - crossed);
        }
        qd_host_stop(player.host);
    }
}

static void a_grid_shows_a_bodys_neighbours_and_a_box_tree_its_levels(void **state) {
    (void)state;
    rig player = rig_start_text(".json", FIVE_IN_A_CORNER);
    player.view.overlays = QD_OVERLAY_PARTITION;
    const qd_frame *frame = DO(&player, QD_DO_SET_BROAD, .text = "grid:cell=128");
    const qd_box own = marked_box(frame, QD_MARK_FOCUS);
    assert_true(qd_box_overlaps(own, qd_box_of_point((qd_vec2){145, 145})));
    uint32_t around = 0;
    for (uint32_t i = 1; i < frame->sprite_count; i++) {
        around += qd_box_overlaps(qd_box_grown(own, 128), qd_box_of_point(bounds_of(frame, i).min));
    }
    assert_int_equal(number_after(PANEL(player, CLOSER), "cells list "), around);

    for (player.view.tree_levels = 1; player.view.tree_levels <= 2; player.view.tree_levels++) {
        frame = DO(&player, QD_DO_SET_BROAD, .text = "bvh:leaf=1");
        assert_int_equal(count_marks(frame, QD_MARK_BOUND), 2 * player.view.tree_levels - 1);
        assert_int_equal(bodies_touching(frame, box_of(frame, frame->marks)), 8);
    }
    qd_host_stop(player.host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_in_cells_and_in_the_diagram_are_the_bodies_there),
        cmocka_unit_test(a_worlds_quadtrees_halve_its_box),
        cmocka_unit_test(each_departure_from_halving_is_said),
        cmocka_unit_test(an_insert_goes_down_with_its_reasons),
        cmocka_unit_test(an_unfolded_query_ends_with_every_hit),
        cmocka_unit_test(the_active_set_is_what_the_scanline_crosses),
        cmocka_unit_test(a_grid_shows_a_bodys_neighbours_and_a_box_tree_its_levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
