/* Tiled maps in the window: their warnings, and tiles that are not square. */
#include "playback/rig.h"

#define WIDE_TILES                                                                                 \
    "<map width='4' height='3' tilewidth='32' tileheight='16'><layer><data encoding='csv'>"        \
    "0,0,0,0, 0,0,0,0, 0,0,1,0</data></layer><objectgroup "                                        \
    "name='Doors'><object/></objectgroup></map>"

static void a_warning_stays_in_the_caption(void **state) {
    rig player = rig_start_text(".tmx", WIDE_TILES);
    assert_contains(DO(&player, QD_DO_STEP, .amount = 3)->caption, "object layer \"Doors\"");
    assert_contains(described(player.frame), "object layer \"Doors\"");
    qd_host_stop(player.host);
}

static void pointing_and_painting_follow_the_tiles_shape(void **state) {
    rig player = rig_start_text(".tmx", WIDE_TILES);
    assert_near(player.frame->bounds.max.y, 48, 0);
    player.view = (qd_view){.overlays = QD_OVERLAY_SIGHT, .has_cursor = true, .cursor = {40, 40}};
    assert_contains(rig_settle(&player)->panels[QD_PANEL_SIGHT], "from tile 1, 2");
    DO(&player, QD_DO_WATCH_SEARCH, .point = {40, 40}, .to = {100, 40});
    assert_contains(DO(&player, QD_DO_STEP, .amount = 20)->panels[QD_PANEL_SEARCH], "length 4.");
    DO(&player, QD_DO_PAINT, .point = {70, 20}, .to = {70, 20});
    assert_contains(DO(&player, QD_DO_STEP, .amount = 20)->panels[QD_PANEL_SEARCH], "length 6.");
    qd_host_stop(player.host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_warning_stays_in_the_caption),
        cmocka_unit_test(pointing_and_painting_follow_the_tiles_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
