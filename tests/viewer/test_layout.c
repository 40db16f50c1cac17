/* The layout, for made-up frames with every mix of panels, and no window. */
#include "app/viewer/input/menu.h"
#include "app/viewer/layout/layout.h"
#include "base/random.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>

enum {
    MIXES = 60,
    MOST_PAGES = QD_PANEL_COUNT /* no panel here is longer than a page */
};

static const char SENTENCES[] = "Bodies 1,204 and 77,310 were not tested, because the split at x = "
                                "412.5 put them in different leaves.\nTry a smaller leaf.\n"
                                "\tbefore\tafter\nEnergy:\t12\t1,234,567\n";

static const qd_host_def def = {.mode = QD_HOST_PROCESS};
static qd_frame frame;
static qd_viewer viewer;

static bool toss(qd_random *random) {
    return qd_random_below(random, 2) == 0;
}

static void make_up_charts(qd_random *random) {
    frame.recent.count = qd_random_below(random, QD_RECENT_STEPS + 1);
    frame.recent.row_count = QD_TIMELINE_SHOWN;
    frame.recent.timing = (qd_timing){3, 9, 500};
    for (uint32_t step = 0; step < frame.recent.count; step++) {
        frame.recent.costs[step].phase_ms[step % QD_PHASE_COUNT] =
            (float)qd_random_between(random, 0, 20);
        for (uint32_t row = 0; row < QD_TIMELINE_SHOWN; row++) {
            frame.recent.rows[row][step] = "SPG. "[(step / 20 + row) % 5];
        }
    }
    frame.chart_count = 1;
    qd_chart_begin(frame.charts, "time, s", "energy");
    frame.charts[0].panel = QD_PANEL_MEASURES;
    const double size = pow(10, qd_random_between(random, -9, 15));
    for (qd_series_form form = 0; form <= QD_SERIES_BARS; form++) {
        qd_series *series = qd_chart_series(frame.charts, form, "a series");
        for (uint32_t i = 0; i < frame.recent.count; i++) {
            qd_series_add(series, size * (1000 + i), size * qd_random_between(random, -1, 2));
        }
    }
}

/* The longest names and the largest figures that are likely. */
static void make_up_frame(qd_random *random) {
    static const char *const broads[] = {"quadtree-heap:leaf=128,depth=12", "grid:cell=1234.5",
                                         "deduplicated"};
    snprintf(frame.scene, QD_NAME_SIZE, "%s", "mostly-static");
    snprintf(frame.caption, sizeof frame.caption, "%s", toss(random) ? SENTENCES : "");
    snprintf(frame.solver, QD_NAME_SIZE, "%s", toss(random) ? "exact" : "stepped");
    snprintf(frame.search, QD_NAME_SIZE, "%s", "dijkstra");
    snprintf(frame.pattern, QD_NAME_SIZE, "%s", "interlaced");
    frame.bounds = (qd_box){{0, 0}, {800, toss(random) ? 200 : 900}};
    frame.tile_size = 16;
    frame.bodies = frame.agents = 1000000;
    frame.step = frame.last_step = 12345678;
    snprintf(frame.step_name, QD_NAME_SIZE, "%s", "frame 12345678");
    snprintf(frame.last_name, QD_NAME_SIZE, "%s", frame.step_name);
    frame.speed = 1.0 / 64;
    frame.steps_per_second = 1234;
    frame.energy = -1.23456789012345e+25;
    frame.has_hash = true;
    frame.is_paused = toss(random);
    frame.is_verifying = toss(random);
    frame.defects = toss(random) ? QD_DEFECT_NO_SEPARATION | QD_DEFECT_CORNERS_ONLY : 0;
    frame.side_count = 1 + toss(random);
    for (uint32_t side = 0; side < QD_MAX_SIDES; side++) {
        frame.sides[side] = (qd_side_report){.has_figures = true,
                                             .tests = 999999999,
                                             .ms = 123,
                                             .hash = side,
                                             .missed = UINT64_C(1000) * side};
        snprintf(frame.sides[side].broad, QD_NAME_SIZE, "%s",
                 broads[qd_random_below(random, QD_COUNT_OF(broads))]);
    }
    for (qd_panel panel = 0; panel < QD_PANEL_COUNT; panel++) {
        snprintf(frame.panels[panel], QD_PANEL_SIZE, "%s", toss(random) ? SENTENCES : "");
    }
    make_up_charts(random);
}

static void make_up_viewer(qd_random *random) {
    memset(&viewer, 0, sizeof viewer);
    viewer.def = &def;
    viewer.frame = &frame;
    viewer.text_size = 1;
    viewer.frames_per_second = 144;
    viewer.view.overlays = (uint32_t)qd_random_bits(random);
    viewer.tool = qd_random_below(random, QD_TOOL_COUNT);
    viewer.dialog = toss(random) ? QD_DIALOG_NONE : qd_random_below(random, QD_DIALOG_UNSAVED + 1);
    viewer.sidebar_scroll.first = viewer.dialog_scroll.first = (int)qd_random_below(random, 60);
    viewer.folds_settings = toss(random);
    viewer.cursor.is_keyboard = toss(random);
    viewer.cursor.is_present = true;
    viewer.cursor.pixel =
        (qd_vec2){qd_random_between(random, 0, 800), qd_random_between(random, 0, 100)};
    viewer.now_ms = 1000;
    viewer.message.is_error = toss(random);
    snprintf(viewer.message.text, QD_MESSAGE_SIZE, "%s", toss(random) ? SENTENCES : "");
    qd_menu_reset(&viewer);
}

static bool meet(qd_rect a, qd_rect b) {
    const qd_rect common = qd_rect_common(a, b);
    return common.w > 0 && common.h > 0;
}

static bool is_within(qd_rect inner, qd_rect outer) {
    const qd_rect common = qd_rect_common(inner, outer);
    return common.w == inner.w && common.h == inner.h;
}

static bool is_read(const qd_drawing *drawing) {
    return drawing->kind == QD_DRAW_TEXT || drawing->kind == QD_DRAW_ICON;
}

static void require(bool holds, const qd_drawing *drawing, const char *fault) {
    if (!holds) {
        fail_msg("at %dx%d, scale %g, '%s' (icon %d) at %d,%d %s", viewer.window.w, viewer.window.h,
                 viewer.ui.scale, drawing->text != NULL ? drawing->text : "", drawing->icon,
                 drawing->rect.x, drawing->rect.y, fault);
    }
}

static void check_readable(const qd_drawing *drawing) {
    const qd_ui *ui = &viewer.ui;
    for (const qd_drawing *later = drawing + 1; later < ui->drawings + ui->drawing_count; later++) {
        require(later->layer != drawing->layer || later->kind == QD_DRAW_LINE ||
                    !meet(drawing->rect, later->rect),
                drawing, "is covered");
    }
    for (const qd_control *control = ui->controls; control < ui->controls + ui->control_count;
         control++) {
        require(control->layer != drawing->layer || !meet(drawing->rect, control->rect) ||
                    is_within(drawing->rect, control->rect),
                drawing, "spills out of a control");
    }
}

static void check_layout(bool may_shorten) {
    const qd_ui *ui = &viewer.ui;
    assert_false(ui->is_full);
    for (const qd_drawing *drawing = ui->drawings; drawing < ui->drawings + ui->drawing_count;
         drawing++) {
        require(drawing->kind == QD_DRAW_LINE || is_within(drawing->rect, viewer.window), drawing,
                "is off the window");
        require(may_shorten || !drawing->is_shortened, drawing, "is cut short");
        for (uint32_t side = 0; side < viewer.viewport_count; side++) {
            require(drawing->layer > 0 || !meet(drawing->rect, viewer.viewports[side]), drawing,
                    "is on the world");
        }
        if (is_read(drawing)) {
            check_readable(drawing);
        }
    }
    for (const qd_control *a = ui->controls; a < ui->controls + ui->control_count; a++) {
        assert_true(a->rect.w > 0 && a->rect.h > 0);
        for (const qd_control *b = ui->controls; b < a; b++) {
            assert_true(a->layer != b->layer || b->action == QD_ACT_NONE ||
                        !meet(a->rect, b->rect));
        }
    }
    assert_true(viewer.viewports[0].w > viewer.window.w / 5 && viewer.viewports[0].h > 0);
}

static void nothing_overlaps_or_is_cut_off(void **state) {
    (void)state;
    qd_random random = {1};
    for (int mix = 0; mix < MIXES; mix++) {
        make_up_frame(&random);
        make_up_viewer(&random);
        for (int scale = 1; scale <= 2; scale++) {
            qd_layout(&viewer, 800 * scale, 600 * scale, scale);
            check_layout(false);
            assert_true(viewer.viewports[0].h > 160 * scale);
        }
        qd_layout(&viewer, 1280, 800, 1);
        check_layout(false);
    }
}

static void nothing_overlaps_at_any_size_of_window_or_text(void **state) {
    (void)state;
    qd_random random = {2};
    for (int mix = 0; mix < 2 * MIXES; mix++) {
        make_up_frame(&random);
        make_up_viewer(&random);
        viewer.text_size = qd_random_between(&random, 0.75, 3);
        qd_layout(&viewer, QD_LEAST_WIDTH + (int)qd_random_below(&random, 2000),
                  QD_LEAST_HEIGHT + (int)qd_random_below(&random, 1000), 1);
        check_layout(true);
    }
}

/* NULL if it is not drawn. */
static const qd_drawing *find_text(const char *text, bool is_whole) {
    for (uint32_t i = 0; i < viewer.ui.drawing_count; i++) {
        const char *drawn = viewer.ui.drawings[i].text;
        if (drawn != NULL && (is_whole ? strcmp(drawn, text) == 0 : strstr(drawn, text) != NULL)) {
            return &viewer.ui.drawings[i];
        }
    }
    return NULL;
}

static bool shows(const char *text) {
    return find_text(text, true) != NULL;
}

static bool scrolls_to(const char *text) {
    qd_scroll *scroll = qd_viewer_scroll(&viewer);
    for (int page = 0, first = 0; page < MOST_PAGES; page++, first += scroll->shown) {
        scroll->first = first;
        qd_layout(&viewer, 800, 600, 1);
        if (shows(text)) {
            return true;
        }
    }
    return false;
}

static void scrolling_reaches_every_panel_and_every_key(void **state) {
    (void)state;
    qd_random random = {3};
    make_up_frame(&random);
    make_up_viewer(&random);
    viewer.dialog = QD_DIALOG_NONE;
    for (qd_panel panel = 0; panel < QD_PANEL_COUNT; panel++) {
        snprintf(frame.panels[panel], QD_PANEL_SIZE, "%sPanel %d", SENTENCES, panel);
    }
    for (qd_panel panel = QD_PANEL_CURSOR + 1; panel < QD_PANEL_COUNT; panel++) {
        assert_true(scrolls_to(qd_line_of("Panel %d", panel).text));
    }
    viewer.dialog = QD_DIALOG_HELP;
    for (qd_action action = QD_ACT_NONE + 1; action < QD_KEYED_ACTION_COUNT; action++) {
        assert_true(scrolls_to(qd_bindings[action].help));
    }
    assert_false(scrolls_to("Panel 99"));
}

static void the_exact_solver_says_how_it_finds_neighbours(void **state) {
    (void)state;
    qd_random random = {4};
    make_up_frame(&random);
    make_up_viewer(&random);
    viewer.dialog = QD_DIALOG_NONE;
    viewer.hides_sidebar = true;
    for (int is_exact = 0; is_exact <= 1; is_exact++) {
        snprintf(frame.solver, QD_NAME_SIZE, "%s", is_exact ? "exact" : "stepped");
        qd_layout(&viewer, 800, 600, 1);
        assert_int_equal(shows("The exact solver finds neighbours its own way."), is_exact);
    }
}

static void the_figures_on_the_screen_are_whole_and_fresh(void **state) {
    (void)state;
    qd_random random = {5};
    make_up_frame(&random);
    make_up_viewer(&random);
    viewer.dialog = QD_DIALOG_NONE;
    viewer.text_size = 1.5;
    viewer.now_ms = 4000;
    frame.side_count = 2;
    frame.sides[0].tests = 123456;
    qd_layout(&viewer, 800, 600, 1);
    assert_true(shows("123,456 tests"));
    assert_non_null(find_text("frame 12345678", false));
    assert_non_null(find_text(" 0.2 steps/s", false));
    frame.sides[0].has_figures = false;
    qd_layout(&viewer, 800, 600, 1);
    assert_false(shows("123,456 tests"));
}

static int line_of(const char *text) {
    const qd_drawing *drawing = find_text(text, true);
    assert_non_null(drawing);
    return drawing->rect.y;
}

static void the_legend_leaves_no_item_alone_on_its_last_line(void **state) {
    (void)state;
    qd_random random = {6};
    make_up_frame(&random);
    make_up_viewer(&random);
    memset(frame.panels, 0, sizeof frame.panels);
    frame.panels[QD_PANEL_AGENTS][0] = '.';
    viewer.dialog = QD_DIALOG_NONE;
    for (int width = 900; width < 1500; width += 20) {
        qd_layout(&viewer, width, 800, 1);
        assert_int_equal(line_of("slow"), line_of("fast"));
    }
}

static void the_world_has_half_of_a_small_window_with_large_text(void **state) {
    (void)state;
    qd_random random = {7};
    for (int mix = 0; mix < MIXES; mix++) {
        make_up_frame(&random);
        make_up_viewer(&random);
        frame.side_count = 1;
        viewer.text_size = 1.5;
        qd_layout(&viewer, 1366, 700, 1);
        check_layout(true);
        assert_near(viewer.ui.scale, 1.5, 0);
        assert_true(2 * viewer.viewports[0].w * viewer.viewports[0].h >= 1366 * 700);
    }
}

static void large_text_keeps_the_headline(void **state) {
    (void)state;
    memset(&frame, 0, offsetof(qd_frame, sprites));
    frame.side_count = 1;
    frame.boxes = 100;
    frame.sides[0] = (qd_side_report){.has_figures = true, .tests = 77};
    viewer = (qd_viewer){.def = &def, .frame = &frame, .text_size = 1.5};
    viewer.view.overlays = QD_OVERLAY_PARTITION;
    qd_layout(&viewer, 1366, 700, 1);
    assert_non_null(find_text("77 tests, against", false));
}

static void a_stage_covers_the_collision_only_with_no_sidebar(void **state) {
    (void)state;
    memset(&frame, 0, offsetof(qd_frame, sprites));
    frame.physics.stage = QD_STAGE_EXCHANGE;
    snprintf(frame.panels[QD_PANEL_COLLISION], QD_PANEL_SIZE, "%s", SENTENCES);
    viewer = (qd_viewer){.def = &def, .frame = &frame, .text_size = 1};
    snprintf(viewer.message.text, QD_MESSAGE_SIZE, "%.*s Outcome.", (int)strcspn(SENTENCES, "\n"),
             SENTENCES);
    for (int is_hidden = 0; is_hidden <= 1; is_hidden++) {
        viewer.hides_sidebar = is_hidden;
        qd_layout(&viewer, 800, 600, 1);
        assert_int_equal(find_text("Outcome.", false) != NULL, is_hidden);
    }
}

static bool offers(qd_action action) {
    bool is_found = false;
    for (uint32_t i = 0; i < viewer.ui.control_count; i++) {
        is_found |= viewer.ui.controls[i].action == action;
    }
    return is_found;
}

static void only_the_controls_that_suit_the_scene_are_shown(void **state) {
    (void)state;
    static const qd_action particular[] = {QD_ACT_TIMELINE, QD_ACT_SIGHT,      QD_ACT_HIERARCHY,
                                           QD_ACT_MEASURES, QD_ACT_PAINT_TOOL, QD_ACT_SOLVER};
    qd_random random = {8};
    make_up_frame(&random);
    make_up_viewer(&random);
    memset(frame.panels, 0, sizeof frame.panels);
    snprintf(frame.solver, QD_NAME_SIZE, "%s", "stepped");
    viewer = (qd_viewer){.def = &def, .frame = &frame, .text_size = 1};
    for (int is_rich = 0; is_rich <= 1; is_rich++) {
        frame.is_box_list = !is_rich;
        frame.has_polylines = is_rich;
        frame.tile_size = frame.agents = (uint32_t)is_rich;
        qd_layout(&viewer, 1920, 1080, 1);
        assert_true(offers(QD_ACT_PARTITION) && !offers(QD_ACT_MORE_OVERLAYS));
        for (size_t i = 0; i < QD_COUNT_OF(particular); i++) {
            assert_int_equal(offers(particular[i]), is_rich);
        }
    }
    /* What one row cannot hold is a click away. */
    for (int is_open = 0; is_open <= 1; is_open++) {
        viewer.shows_every_overlay = is_open;
        qd_layout(&viewer, QD_LEAST_WIDTH, QD_LEAST_HEIGHT, 1);
        check_layout(true);
        assert_true(offers(QD_ACT_MORE_OVERLAYS));
        assert_int_equal(offers(QD_ACT_SIGHT), is_open);
    }
    viewer.is_bare = true;
    qd_layout(&viewer, 800, 600, 1);
    assert_int_equal(viewer.ui.control_count, 0);
}

static void a_chart_puts_each_point_at_the_height_of_its_number(void **state) {
    (void)state;
    memset(&frame, 0, offsetof(qd_frame, sprites));
    viewer = (qd_viewer){.def = &def, .frame = &frame, .text_size = 1};
    snprintf(frame.panels[QD_PANEL_MEASURES], QD_PANEL_SIZE, "Mass:\t2.5\nLong name:\t123.25");
    frame.chart_count = 1;
    qd_chart_begin(frame.charts, "time", "pressure");
    frame.charts[0].panel = QD_PANEL_MEASURES;
    qd_series *series = qd_chart_series(frame.charts, QD_SERIES_LINE, "walls");
    qd_series_add(series, 0.1, 400);
    qd_series_add(series, 0.9, 1000);
    qd_layout(&viewer, 1280, 800, 1);
    const qd_drawing *line = viewer.ui.drawings;
    while (line->kind != QD_DRAW_LINE) {
        assert_true(++line < viewer.ui.drawings + viewer.ui.drawing_count);
    }
    const int half = viewer.ui.fonts[QD_FONT_TINY].line / 2;
    assert_int_equal(line->rect.y, line_of("400") + half);
    assert_int_equal(line->rect.y + line->rect.h, line_of("1000") + half);

    const qd_rect first = find_text("2.5", true)->rect;
    const qd_rect second = find_text("123.25", true)->rect;
    assert_int_equal(first.y, line_of("Mass"));
    assert_int_equal(first.x + first.w, second.x + second.w);
}

static void no_key_has_two_meanings(void **state) {
    (void)state;
    for (qd_action action = QD_ACT_NONE + 1; action < QD_KEYED_ACTION_COUNT; action++) {
        const qd_key *keys = qd_bindings[action].keys;
        assert_non_null(keys[0].name);
        for (int i = 0; i < QD_MAX_KEYS && keys[i].name != NULL; i++) {
            int amount = -99;
            assert_int_equal(qd_key_action(keys[i].name, &amount), action);
            assert_int_equal(amount, keys[i].amount);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_overlaps_or_is_cut_off),
        cmocka_unit_test(nothing_overlaps_at_any_size_of_window_or_text),
        cmocka_unit_test(scrolling_reaches_every_panel_and_every_key),
        cmocka_unit_test(the_exact_solver_says_how_it_finds_neighbours),
        cmocka_unit_test(the_figures_on_the_screen_are_whole_and_fresh),
        cmocka_unit_test(the_legend_leaves_no_item_alone_on_its_last_line),
        cmocka_unit_test(the_world_has_half_of_a_small_window_with_large_text),
        cmocka_unit_test(large_text_keeps_the_headline),
        cmocka_unit_test(a_stage_covers_the_collision_only_with_no_sidebar),
        cmocka_unit_test(only_the_controls_that_suit_the_scene_are_shown),
        cmocka_unit_test(a_chart_puts_each_point_at_the_height_of_its_number),
        cmocka_unit_test(no_key_has_two_meanings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
