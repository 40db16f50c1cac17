/* A program that embeds the library may have set a locale that writes 1,5 for 1.5. */
#include "io/boxes/box_list.h"
#include "io/scenes/dump.h"
#include "support/scene.h"
#include "support/test.h"

#include <locale.h>
#include <string.h>

/* Tiny and huge numbers too, which take another path. */
static char *everything_written(void) {
    static const char boxes[] = "x;y;w;h\n1.5e-7;2,5e30;0.12345678901234567890123;1,5\n";
    qd_world *world = test_scene("{'size': [50.5, 50.5], 'dt': 1.5e-3, 'broad': 'grid:cell=2.5',"
                                 " 'scatter': [{'count': 5, 'radius': 1.5, 'speed': 2.5e-9}]}");
    qd_box_list *list;
    assert_ok(qd_box_list_parse(&(qd_source){"b.csv", boxes, strlen(boxes)}, (qd_box_options){0},
                                NULL, &list, NULL));
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_ok(qd_scene_write(world, NULL, true, stream, NULL));
    assert_ok(qd_dump_state(world, stream, NULL));
    qd_box_list_write_row(stream, NULL, "a", list->boxes[0], false);
    fclose(stream);
    qd_box_list_destroy(list);
    qd_world_destroy(world);
    return text;
}

/* Few machines have a German locale installed, so one is made. */
static bool use_german_numbers(void) {
    if (setlocale(LC_NUMERIC, "de_DE.UTF-8") != NULL) {
        return true;
    }
    char folder[] = "/tmp/quadrille-locale-XXXXXX";
    assert_non_null(mkdtemp(folder));
    setenv("LOCPATH", folder, 1);
    const bool is_made = system("localedef -i de_DE -f ISO-8859-1 \"$LOCPATH/german\"") == 0 &&
                         setlocale(LC_NUMERIC, "german") != NULL;
    assert_int_equal(system("rm -r \"$LOCPATH\""), 0);
    return is_made;
}

static void files_are_the_same_in_german(void **state) {
    char *expected = everything_written();
    const bool is_german = use_german_numbers();
    char *written = everything_written();
    assert_string_equal(written, expected);
    free(expected);
    free(written);
    if (!is_german) {
        print_message("skipped: no German locale could be made\n");
        skip();
    }
    assert_string_equal(localeconv()->decimal_point, ",");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(files_are_the_same_in_german)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
