/* The numbers shown for a collision and for a gas are checked against the textbook's formulas. */
#include "base/random.h"
#include "playback/rig.h"

#include <stdlib.h>

/* The number that stands `skipped` numbers after `words`. */
static double number_after(const char *text, const char *words, int skipped) {
    assert_contains(text, words);
    const char *place = strstr(text, words) + strlen(words);
    char *end;
    double value = strtod(place, &end);
    for (; skipped > 0; skipped--) {
        place = end;
        value = strtod(place, &end);
    }
    assert_true(end > place);
    return value;
}

/* They are shown to four digits. */
#define assert_shown(text, words, skipped, expected)                                               \
    assert_near(number_after((text), (words), (skipped)), (expected), 6e-4 * fabs(expected) + 1e-9)

static void assert_row(const char *text, const char *name, double before, double after) {
    assert_shown(text, name, 0, before);
    assert_shown(text, name, 1, after);
}

/* A disk of radius 20 and mass `m` runs at one of radius 20 and mass `n`, `aside` off its line. */
static void check_two_disks(bool is_exact, double m, double n, double u, double w, double aside) {
    char scene[512];
    (void)snprintf(scene, sizeof scene,
                   "{\"size\": [800, 600], \"solver\": \"%s\", \"bodies\": ["
                   "{\"shape\": \"circle\", \"radius\": 20, \"position\": [300, 300], "
                   "\"velocity\": [%.17g, 0], \"mass\": %.17g},"
                   "{\"shape\": \"circle\", \"radius\": 20, \"position\": [400, %.17g], "
                   "\"velocity\": [%.17g, 0], \"mass\": %.17g}]}",
                   is_exact ? "exact" : "stepped", u, m, 300 + aside, w, n);
    rig player = rig_start_text(".json", scene);
    const double touching = sqrt(40 * 40 - aside * aside);
    const double steps = ceil((100 - touching) / (u - w) * 60);
    const qd_vec2 offset = {is_exact ? touching : 100 - (u - w) * steps / 60, aside};
    const double depth = is_exact ? 0 : 40 - qd_length(offset);
    const qd_vec2 normal = qd_scale(offset, 1 / qd_length(offset));
    const double impulse = 2 * m * n / (m + n) * (u - w) * normal.x;

    assert_int_equal(DO(&player, QD_DO_NEXT_COLLISION)->step, (uint64_t)steps);
    assert_contains(player.frame->notice.text, "body 0 meets body 1");
    assert_shown(player.frame->notice.text, "The normal is x", 0, normal.x);
    assert_near(qd_length(qd_sub(place_of(player.frame, 1), place_of(player.frame, 0))), 40 - depth,
                1e-3);
    DO(&player, QD_DO_COLLISION_STAGE, .amount = 1);
    assert_near(qd_length(qd_sub(place_of(player.frame, 1), place_of(player.frame, 0))), 40, 1e-3);
    if (!is_exact) {
        assert_shown(player.frame->notice.text, "goes back", 0, depth * n / (m + n));
    }
    DO(&player, QD_DO_COLLISION_STAGE, .amount = 1);
    assert_shown(player.frame->notice.text, "An impulse of", 0, impulse);
    assert_shown(player.frame->notice.text, "reduced mass,", 0, m * n / (m + n));
    assert_shown(player.frame->notice.text, "Momentum was x", 0, m * u + n * w);
    const char *panel = PANEL(player, COLLISION);
    assert_row(panel, "body 0 vx:", u, u - impulse * normal.x / m);
    assert_row(panel, "body 0 vy:", 0, -impulse * normal.y / m);
    assert_row(panel, "body 1 vx:", w, w + impulse * normal.x / n);
    assert_row(panel, "body 1 vy:", 0, impulse * normal.y / n);
    assert_row(panel, "closing:", (u - w) * normal.x, (w - u) * normal.x);
    assert_row(panel, "momentum x:", m * u + n * w, m * u + n * w);
    assert_row(panel, "momentum y:", 0, 0);
    assert_row(panel, "energy:", (m * u * u + n * w * w) / 2, (m * u * u + n * w * w) / 2);
    assert_int_equal(count_marks(player.frame, QD_MARK_IMPULSE), 2);
    qd_host_stop(player.host);
}

static void an_unfolded_collision_is_the_textbook_s(void **state) {
    qd_random random = {13};
    for (int i = 0; i < 16; i++) {
        const double m = qd_random_between(&random, 0.5, 8);
        const double n = qd_random_between(&random, 0.5, 8);
        const double u = qd_random_between(&random, 80, 200);
        const double w = qd_random_between(&random, -100, 30);
        check_two_disks(i % 2 == 1, m, n, u, w, i < 4 ? 0 : qd_random_between(&random, -30, 30));
    }
}

static void the_selection_does_not_give_the_exchange_away(void **state) {
    rig player = rig_start(rig_def("lesson-collision", QD_NOT_GIVEN));
    DO(&player, QD_DO_SELECT_NEXT, .amount = 1);
    DO(&player, QD_DO_NEXT_COLLISION);
    for (qd_collision_stage stage = QD_STAGE_OVERLAP; stage < QD_STAGE_EXCHANGE; stage++) {
        assert_string_equal(PANEL(player, SELECTION), "Body 0 is in mid-collision.");
        assert_near(player.frame->physics.mass, 0, 0);
        assert_int_equal(count_marks(player.frame, QD_MARK_TESTED), 0);
        DO(&player, QD_DO_COLLISION_STAGE, .amount = 1);
    }
    assert_contains(PANEL(player, SELECTION), "velocity x 0, y 0");
    qd_host_stop(player.host);
}

/* "impulse 180" and "body 1: mass 2" are about 90 and 110 points wide, and 14 high. */
static void a_collision_s_labels_keep_apart_in_large_text(void **state) {
    rig player = rig_start(rig_def("lesson-collision", QD_NOT_GIVEN));
    player.view.scale = 1.5;
    player.view.box = (qd_box){{0, -70}, {840, 210}};
    player.view.pixel = 0.9;
    rig_settle(&player);
    DO(&player, QD_DO_NEXT_COLLISION);
    DO(&player, QD_DO_COLLISION_STAGE, .amount = 1);
    const qd_frame *frame = DO(&player, QD_DO_COLLISION_STAGE, .amount = 1);
    const double point = player.view.scale * player.view.pixel;
    assert_int_equal(count_marks(frame, QD_MARK_COLLIDER_LABEL), 2);
    for (const qd_overlay_mark *a = frame->marks; a < frame->marks + frame->mark_count; a++) {
        for (const qd_overlay_mark *b = frame->marks; b < a; b++) {
            assert_true(a->form != QD_MARK_FORM_LABEL || b->form != QD_MARK_FORM_LABEL ||
                        fabsf(a->a.x - b->a.x) > 110 * point ||
                        fabsf(a->a.y - b->a.y) > 14 * point);
        }
    }
    qd_host_stop(player.host);
}

static void spinning_bodies_part_as_fast_as_they_met(void **state) {
    rig player = rig_start(rig_def("polygons", 200));
    for (int i = 0; i < 20; i++) {
        DO(&player, QD_DO_NEXT_COLLISION);
        DO(&player, QD_DO_COLLISION_STAGE, .amount = 1);
        const char *panel =
            DO(&player, QD_DO_COLLISION_STAGE, .amount = 1)->panels[QD_PANEL_COLLISION];
        assert_true(number_after(panel, "closing:", 0) > 0);
        assert_shown(panel, "closing:", 1, -number_after(panel, "closing:", 0));
        assert_shown(panel, "energy:", 1, number_after(panel, "energy:", 0));
    }
    qd_host_stop(player.host);
}

static void the_cradle_unfolds_ball_by_ball_and_changes_no_motion(void **state) {
    const qd_host_def def = rig_def("cradle", QD_NOT_GIVEN);
    rig player = rig_start(def);
    for (int ball = 0; ball < 4; ball++) {
        char words[64];
        (void)snprintf(words, sizeof words, "body %d meets body %d", ball, ball + 1);
        for (int tries = 0; tries < 20 && strstr(player.frame->notice.text, words) == NULL;
             tries++) {
            DO(&player, QD_DO_NEXT_COLLISION);
        }
        assert_contains(player.frame->notice.text, words);
    }
    assert_int_equal(rig_hash(player.frame), headless_hash(&def, (uint32_t)player.frame->step));
    qd_host_stop(player.host);
}

static void an_edited_body_bounces_as_edited(void **state) {
    rig player = rig_start(rig_def("empty", QD_NOT_GIVEN));
    assert_contains(DO(&player, QD_DO_NEXT_COLLISION)->notice.text, "no free body");
    DO(&player, QD_DO_ADD_CIRCLE, .point = {700, 300});
    assert_contains(DO(&player, QD_DO_NEXT_COLLISION)->notice.text, "No collision");
    assert_contains(DO(&player, QD_DO_SCALE_MASS, .amount = 1)->notice.text, "select a body");
    const qd_physics_report first = DO(&player, QD_DO_SELECT_NEXT, .amount = 1)->physics;
    assert_contains(PANEL(player, SELECTION), "Body 0 is a circle");
    DO(&player, QD_DO_SCALE_MASS, .amount = 1);
    assert_near(DO(&player, QD_DO_SCALE_SIZE, .amount = 1)->physics.size, 1.25 * first.size, 1e-9);
    assert_near(player.frame->physics.mass, 2 * first.mass, 1e-9);
    player.view.overlays = QD_OVERLAY_COLLISIONS;
    const double seconds =
        number_after(rig_settle(&player)->panels[QD_PANEL_COLLISION], "goes in", 0);
    DO(&player, QD_DO_GRAB, .amount = 1, .point = {700, 300});
    assert_near(DO(&player, QD_DO_RELEASE, .point = {700, 340})->physics.velocity.y, 40 / seconds,
                1e-9);
    assert_int_equal(count_marks(player.frame, QD_MARK_VELOCITY_HANDLE), 1);
    for (int turn = 0; turn < 6; turn++) {
        DO(&player, QD_DO_TURN_VELOCITY, .amount = -1);
    }
    const double speed = 1.25 * 40 / seconds;
    assert_near(DO(&player, QD_DO_SCALE_VELOCITY, .amount = 1)->physics.velocity.x, speed, 1e-9);
    assert_contains(DO(&player, QD_DO_NEXT_COLLISION)->notice.text,
                    "meets the world's edge at x 8");
    DO(&player, QD_DO_COLLISION_STAGE, .amount = 1);
    DO(&player, QD_DO_COLLISION_STAGE, .amount = 1);
    assert_shown(player.frame->notice.text, "An impulse of", 0, 4 * first.mass * speed);
    assert_row(PANEL(player, COLLISION), "momentum x:", 2 * first.mass * speed,
               -2 * first.mass * speed);
    qd_host_stop(player.host);
}

/* 100 tiny disks of mass 2 and speed 100, so that kT is 10,000. */
static void check_gas_law(const char *settings) {
    char scene[256];
    (void)snprintf(scene, sizeof scene,
                   "{%s, \"size\": [100, 80], \"scatter\": [{\"shape\": \"circle\", "
                   "\"count\": 100, \"radius\": 0.1, \"mass\": 2, \"speed\": 100}]}",
                   settings);
    rig player = rig_start_text(".json", scene);
    player.view.overlays = QD_OVERLAY_GAS;
    rig_settle(&player);
    double expected = 100 * 10000 / (100.0 * 80);
    const qd_verb changes[] = {QD_DO_HEAT, QD_DO_WIDEN, QD_DO_UNDO};
    for (size_t i = 0; i < QD_COUNT_OF(changes); i++) {
        DO(&player, changes[i], .amount = changes[i] == QD_DO_WIDEN ? -1 : 1);
        expected *= changes[i] == QD_DO_UNDO ? 0.8 : 1.25;
        DO(&player, QD_DO_STEP, .amount = 600);
        assert_near(number_after(PANEL(player, GAS), "pressure P:", 0) / expected, 1, 0.03);
        assert_shown(PANEL(player, GAS), "temperature kT:", 0, 12500.0);
        const qd_series *ideal = &player.frame->charts[0].series[1];
        assert_near(ideal->y[ideal->count - 1], expected, 1e-6);
        assert_near(ideal->x[ideal->count - 1], player.frame->time, 1e-9);
    }
    qd_host_stop(player.host);
}

static void pressure_follows_the_gas_law(void **state) {
    check_gas_law("\"solver\": \"stepped\"");
    check_gas_law("\"solver\": \"exact\"");
}

static void periodic_pressure_is_that_of_hard_disks(void **state) {
    qd_host_def def = rig_def("hard-disks", 200);
    def.view.overlays = QD_OVERLAY_GAS;
    rig player = rig_start(def);
    DO(&player, QD_DO_STEP, .amount = 1200);
    assert_near(number_after(PANEL(player, GAS), "PA / NkT:", 0), 2.063, 0.06);
    qd_host_stop(player.host);
}

static void a_compressed_gas_is_saved_and_never_jammed(void **state) {
    rig player = rig_start(rig_def("gas", 60));
    for (int i = 0; i < 6; i++) {
        DO(&player, QD_DO_WIDEN, .amount = -1);
    }
    assert_contains(player.frame->notice.text, "would jam");
    assert_int_equal(count_marks(player.frame, QD_MARK_PISTON), 1);
    const scratch_file file = write_scratch(".json", "");
    rig_do_text(&player, QD_DO_SAVE, file.path);
    const qd_host_def saved = rig_def(file.path, QD_NOT_GIVEN);
    assert_int_equal(rig_hash(DO(&player, QD_DO_STEP, .amount = 60)), headless_hash(&saved, 60));
    unlink(file.path);
    qd_host_stop(player.host);
}

static void a_trail_measures_the_flight_and_goes_back_with_history(void **state) {
    rig player = rig_start_text(
        ".json",
        "{\"size\": [100, 100], \"boundary\": \"periodic\", \"bodies\": ["
        "{\"shape\": \"circle\", \"radius\": 1, \"position\": [50, 20]},"
        "{\"shape\": \"circle\", \"radius\": 2, \"position\": [50, 70], \"velocity\": [60, 0]}]}");
    player.view.overlays = QD_OVERLAY_TRAIL;
    rig_settle(&player);
    DO(&player, QD_DO_STEP, .amount = 151);
    assert_contains(PANEL(player, TRAIL), "body 1");
    assert_shown(PANEL(player, TRAIL), "start to end:", 0, 150.0);
    assert_int_equal(count_marks(DO(&player, QD_DO_STEP, .amount = -110), QD_MARK_TRAIL), 40);
    assert_shown(PANEL(player, TRAIL), "path length:", 0, 40.0);
    DO(&player, QD_DO_WIDEN, .amount = -1);
    DO(&player, QD_DO_STEP, .amount = 11);
    assert_shown(PANEL(player, TRAIL), "path length:", 0, 10.0);
    qd_host_stop(player.host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unfolded_collision_is_the_textbook_s),
        cmocka_unit_test(the_selection_does_not_give_the_exchange_away),
        cmocka_unit_test(a_collision_s_labels_keep_apart_in_large_text),
        cmocka_unit_test(spinning_bodies_part_as_fast_as_they_met),
        cmocka_unit_test(the_cradle_unfolds_ball_by_ball_and_changes_no_motion),
        cmocka_unit_test(an_edited_body_bounces_as_edited),
        cmocka_unit_test(pressure_follows_the_gas_law),
        cmocka_unit_test(periodic_pressure_is_that_of_hard_disks),
        cmocka_unit_test(a_compressed_gas_is_saved_and_never_jammed),
        cmocka_unit_test(a_trail_measures_the_flight_and_goes_back_with_history),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
