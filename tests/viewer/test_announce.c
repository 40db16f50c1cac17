/* What --announce prints, with no window. */
#include "app/viewer/input/actions.h"

#include "support/test.h"

#include <unistd.h>

enum {
    WIDTH = 800,
    HEIGHT = 600
};

static qd_host_def def;
static qd_viewer *viewer;

static void open_input(const char *name, bool is_paused) {
    static qd_line path;
    path = qd_line_of("%s/tests/viewer/inputs/%s", getenv("QUADRILLE_SOURCE"), name);
    def = (qd_host_def){QD_HOST_INLINE,
                        path.text,
                        qd_input_options_default(),
                        .threads = 1,
                        .starts_paused = is_paused,
                        .steps_once_a_frame = true};
    assert_ok(qd_viewer_create(&def, &viewer, NULL));
    qd_viewer_update(viewer, WIDTH, HEIGHT, 1);
}

/* What is printed for those keys, and in that many frames after each. */
static const char *heard_over(const char *keys, int frames) {
    static char heard[QD_DESCRIPTION_SIZE];
    FILE *file = tmpfile();
    assert_non_null(file);
    fflush(stdout);
    const int usual = dup(STDOUT_FILENO);
    assert_true(usual >= 0 && dup2(fileno(file), STDOUT_FILENO) >= 0);
    viewer->announces = true;
    for (size_t length; *keys != '\0'; keys += length + (keys[length] == ' ')) {
        length = strcspn(keys, " ");
        qd_key_press(viewer, qd_line_of("%.*s", (int)length, keys).text, NULL, false);
        for (int i = 0; i < frames; i++) {
            qd_viewer_update(viewer, WIDTH, HEIGHT, 1);
        }
    }
    viewer->announces = false;
    assert_true(dup2(usual, STDOUT_FILENO) >= 0 && close(usual) == 0);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    heard[fread(heard, 1, sizeof heard - 1, file)] = '\0';
    fclose(file);
    return heard;
}

static const char *heard_after(const char *keys) {
    return heard_over(keys, 2);
}

/* Saving a picture needs a screen, and like quitting it is heard in test_answers.sh. */
static bool writes_or_quits(const qd_binding *binding, qd_action action) {
    return strstr(binding->help, "save") != NULL || strstr(binding->help, "record") != NULL ||
           action == QD_ACT_QUIT || action == QD_ACT_BACK_OUT;
}

static void every_key_says_something(void **state) {
    (void)state;
    static const char *const inputs[] = {"rooms.json", "table.json", "cross.csv"};
    for (size_t input = 0; input < QD_COUNT_OF(inputs); input++) {
        open_input(inputs[input], input != 1);
        for (qd_action action = QD_ACT_NONE + 1; action < QD_KEYED_ACTION_COUNT; action++) {
            const qd_binding *binding = &qd_bindings[action];
            for (int i = 0; i < QD_MAX_KEYS && binding->keys[i].name != NULL; i++) {
                viewer->dialog = QD_DIALOG_NONE;
                if (!writes_or_quits(binding, action) &&
                    heard_over(binding->keys[i].name, 4)[0] == '\0') {
                    fail_msg("%s says nothing in %s", binding->keys[i].name, inputs[input]);
                }
            }
        }
        qd_viewer_destroy(viewer);
    }
}

static void a_search_is_made_and_heard_by_ear(void **state) {
    (void)state;
    open_input("rooms.json", true);
    assert_contains(heard_after("8 Up Up Up Up Up Up Up Left Left Left Left Left Left Left Left"),
                    "Cursor: tile 0, 0, floor");
    assert_contains(heard_after("Down Right Right Right"), "Cursor: tile 3, 1, a wall");
    assert_contains(heard_after("Left G"), "Dragging.");
    assert_contains(heard_after("Right Right G"), "astar from tile 2, 1 to tile 4, 1: 0 closed");
    assert_contains(heard_after("]"), "Closed 2, 1:\tg 0.00 h 2.00 f 2.00");
    assert_contains(heard_over("Space", 30), "length 4.\nIt goes 1 up, 2 right, 1 down.");
    assert_contains(heard_after("Space G Up G"), "It goes 1 up, 2 right.");
    assert_memory_equal(heard_after("F2"), "One search: ", strlen("One search: "));
    assert_contains(heard_after("N"), "Selection: Body 0 is a circle");
    assert_contains(heard_after("5 G Right Down G"), "Query: The box from ");
    assert_contains(heard_after("I"), "Diagnosis: ");
    assert_memory_equal(heard_after("F2"), "Diagnosis: ", strlen("Diagnosis: "));
    assert_string_equal(heard_after("F3"), "The settings are folded.\n");
    assert_contains(heard_after("O"), "A menu is open.");
    assert_contains(heard_after("Esc"), "Back to the world.\n");
    qd_viewer_destroy(viewer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_says_something),
        cmocka_unit_test(a_search_is_made_and_heard_by_ear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
