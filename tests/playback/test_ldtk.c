/* An LDtk project that is dropped on the window, where no level can be named. */
#include "playback/rig.h"

static void the_first_level_opens_and_the_others_are_listed(void **state) {
    char path[QD_MESSAGE_SIZE];
    snprintf(path, sizeof path, "%s/tests/io/data/ldtk/keep.ldtk", getenv("QUADRILLE_SOURCE"));
    rig player = rig_start(rig_def("gas", 2));
    assert_false(rig_do_text(&player, QD_DO_OPEN, path)->notice.is_error);
    assert_contains(player.frame->caption, "first of 3 levels");
    assert_contains(player.frame->caption, "\"Yard\", \"Hall\", \"Lost\"");
    assert_near(player.frame->bounds.max.x, 32, 0);
    assert_false(DO(&player, QD_DO_RESTART)->notice.is_error);
    qd_host_stop(player.host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_level_opens_and_the_others_are_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
