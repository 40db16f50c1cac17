/* The tree's diagram and the world are linked both ways, by the mouse and by keys. */
#include "app/viewer/input/actions.h"
#include "app/viewer/input/cursor.h"
#include "support/test.h"

static qd_host_def def;
static qd_viewer *viewer;

static void settle(void) {
    for (int i = 0; i < 3; i++) {
        qd_viewer_update(viewer, 1280, 1000, 1);
    }
}

static int open_gas(void **state) {
    (void)state;
    def = (qd_host_def){QD_HOST_INLINE,
                        "gas",
                        qd_input_options_default(),
                        .threads = 1,
                        .view.overlays = QD_OVERLAY_PARTITION,
                        .starts_paused = true};
    def.options.bodies = 200;
    def.options.broad = "quadtree:leaf=6";
    assert_ok(qd_viewer_create(&def, &viewer, NULL));
    settle();
    return 0;
}

static int close_viewer(void **state) {
    (void)state;
    qd_viewer_destroy(viewer);
    return 0;
}

static void press(const char *key) {
    qd_key_press(viewer, key, NULL, false);
    settle();
}

/* In shares of the world. */
static void assert_focus(double x, double y, double side) {
    const qd_frame *frame = viewer->frame;
    uint32_t at = 0;
    while (at < frame->mark_count && frame->marks[at].meaning != QD_MARK_FOCUS) {
        at++;
    }
    assert_true(at < frame->mark_count);
    const qd_vec2 corner = qd_frame_point(frame, frame->marks[at].a);
    assert_near(corner.x / frame->bounds.max.x, x, 1e-4);
    assert_near(corner.y / frame->bounds.max.y, y, 1e-4);
    assert_near((frame->marks[at].b.x - frame->marks[at].a.x) / frame->bounds.max.x, side, 1e-4);
}

static void point_at_node(int64_t row, int64_t column) {
    const qd_ui *ui = &viewer->ui;
    for (const qd_control *node = ui->controls; node < ui->controls + ui->control_count; node++) {
        if (node->action == QD_ACT_SET_NODE && node->amount == row * QD_DIAGRAM_COLUMNS + column) {
            qd_mouse_move(viewer, qd_box_centre(qd_rect_box(node->rect)));
            settle();
            return;
        }
    }
    fail_msg("the diagram has no such node");
}

static void the_mouse_links_cells_and_nodes(void **state) {
    (void)state;
    const qd_lens lens = qd_viewer_lens(viewer, 0);
    const qd_vec2 size = viewer->frame->bounds.max;
    qd_mouse_move(viewer, qd_lens_point(&lens, (qd_vec2){0.6 * size.x, 0.4 * size.y}));
    settle();
    assert_int_equal(viewer->frame->tree.focus.turns[1], 1);
    assert_int_equal(viewer->frame->tree.focus.turns[2], 2);
    point_at_node(1, 2);
    assert_focus(0, 0.5, 0.5);
    point_at_node(2, 3);
    assert_focus(0.25, 0.75, 0.25);
}

static void keys_walk_the_tree_and_its_levels(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        press("Alt+Up");
    }
    assert_focus(0, 0, 1);
    press("Alt+Down");
    for (int i = 0; i < 5; i++) {
        press("Alt+Right");
    }
    assert_focus(0.5, 0.5, 0.5);
    press("Alt+Left");
    press("Alt+Down");
    assert_focus(0, 0.5, 0.25);
    press("Up");
    assert_int_equal(viewer->frame->view.tree_path.length, 0);
    press("Shift+P");
    assert_focus(0, 0, 1);
    press("Shift+P");
    assert_int_equal(viewer->frame->tree.focus.length, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_mouse_links_cells_and_nodes, open_gas, close_viewer),
        cmocka_unit_test_setup_teardown(keys_walk_the_tree_and_its_levels, open_gas, close_viewer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
