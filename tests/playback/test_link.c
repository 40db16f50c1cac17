/* A link leads back to the moment that it was written at. */
#include "playback/soak.h"

enum {
    LINK_SIZE = 1 << 15
};

static const qd_scene_view CAMERA = {.has_camera = true, .centre = {40, 0.1}, .zoom = 3};

typedef struct written {
    char lines[LINK_SIZE];
} written;

static qd_status write_link(rig *player, written *link, qd_error *error) {
    qd_text text = qd_text_over(link->lines, sizeof link->lines);
    return qd_host_write_link(player->host, &CAMERA, true, &text, error);
}

/* Cuts the lines apart. */
static rig follow(written *from, int64_t bodies) {
    qd_host_def def = rig_def(NULL, bodies);
    qd_link link = {0};
    def.link = &link;
    def.starts_paused = false;
    char *rest = NULL;
    for (char *name = strtok_r(from->lines, "\n", &rest); name != NULL;
         name = strtok_r(NULL, "\n", &rest)) {
        char *value = strchr(name, '=');
        *value++ = '\0';
        def.input = strcmp(name, "scene") == 0 ? value : def.input;
        def.options.broad = strcmp(name, "broad") == 0 ? value : def.options.broad;
        link.step = strcmp(name, "step") == 0 ? strtoll(value, NULL, 10) : link.step;
        link.lesson = strcmp(name, "lesson") == 0 ? strtoll(value, NULL, 10) : link.lesson;
        link.against = strcmp(name, "against") == 0 ? value : link.against;
        link.view = strcmp(name, "view") == 0 ? value : link.view;
        link.edits = strcmp(name, "edits") == 0 ? value : link.edits;
        link.verifies |= strcmp(name, "verify") == 0;
    }
    return rig_start(def);
}

static rig twin_of(rig *player, int64_t bodies) {
    static written link;
    assert_ok(write_link(player, &link, NULL));
    rig twin = follow(&link, bodies);
    const qd_frame *frame = player->frame;
    assert_int_equal(twin.frame->step, frame->step);
    assert_int_equal(rig_hash(twin.frame), rig_hash(frame));
    assert_int_equal(twin.frame->side_count, frame->side_count);
    assert_int_equal(twin.frame->is_verifying, frame->is_verifying);
    assert_int_equal(twin.frame->lesson.number, frame->lesson.number);
    assert_true(twin.frame->scene_view.zoom == CAMERA.zoom);
    assert_false(twin.frame->has_unsaved_work);
    for (uint32_t side = 0; side < frame->side_count; side++) {
        assert_string_equal(twin.frame->sides[side].broad, frame->sides[side].broad);
    }
    assert_int_equal(twin.frame->selected_count, frame->selected_count);
    assert_int_equal(twin.frame->is_watching, frame->is_watching);
    assert_int_equal(twin.frame->watch.closed, frame->watch.closed);
    return twin;
}

static void random_edits_are_made_again(void **state) {
    (void)state;
    static const char *const scenes[] = {"gas", "showcase"};
    static const qd_verb others[] = {QD_DO_SELECT_NEXT,    QD_DO_SCALE_MASS,    QD_DO_SCALE_SIZE,
                                     QD_DO_TURN_VELOCITY,  QD_DO_HEAT,          QD_DO_WIDEN,
                                     QD_DO_TOGGLE_SPLIT,   QD_DO_TOGGLE_VERIFY, QD_DO_SELECT_NEXT,
                                     QD_DO_TOGGLE_CORNERS, QD_DO_UNDO};
    qd_random random = {3};
    for (size_t i = 0; i < QD_COUNT_OF(scenes); i++) {
        rig player = rig_start(rig_def(scenes[i], 12));
        for (uint32_t round = 0; round < 3 * QD_COUNT_OF(others); round++) {
            soak_command(&player, &random);
            DO(&player, others[round % QD_COUNT_OF(others)], .amount = 1);
            DO(&player, QD_DO_STEP, .amount = (int64_t)qd_random_below(&random, 6) - 1);
            if (round % QD_COUNT_OF(others) == 7) {
                rig twin = twin_of(&player, 12);
                assert_int_equal(rig_hash(DO(&twin, QD_DO_STEP, .amount = 2)),
                                 rig_hash(DO(&player, QD_DO_STEP, .amount = 2)));
                qd_host_stop(twin.host);
            }
        }
        qd_host_stop(player.host);
    }
}

static void a_stroke_is_still_undone_as_one(void **state) {
    (void)state;
    rig player = rig_start(rig_def("gas", 12));
    DO(&player, QD_DO_HEAT, .amount = 1);
    const uint64_t heated = rig_hash(player.frame);
    for (uint32_t id = 1; id <= 2; id++) {
        DO(&player, QD_DO_DELETE, .point = place_of(player.frame, id), .stroke = 1);
    }
    rig twin = twin_of(&player, 12);
    assert_int_equal(twin.frame->bodies, 10);
    assert_int_equal(rig_hash(DO(&twin, QD_DO_UNDO, .amount = 1)), heated);
    qd_host_stop(twin.host);
    qd_host_stop(player.host);
}

static void each_step_of_a_lesson_has_a_link(void **state) {
    (void)state;
    rig player = rig_start(rig_def("lesson-paths", QD_NOT_GIVEN));
    for (uint32_t steps = player.frame->lesson.count; steps > 0; steps--) {
        DO(&player, QD_DO_STEP, .amount = 2);
        qd_host_stop(twin_of(&player, QD_NOT_GIVEN).host);
        DO(&player, QD_DO_LESSON_STEP, .amount = 1);
    }
    qd_host_stop(player.host);
}

static void what_a_link_cannot_hold_is_refused(void **state) {
    (void)state;
    static written link;
    qd_error error;
    rig file = rig_start_text(".json", "{" ROOMS_MAP "}");
    assert_int_equal(write_link(&file, &link, &error), QD_ERROR_UNSUPPORTED);
    qd_host_stop(file.host);

    qd_host_def def = rig_def("gas", 12);
    def.history_bytes = 1;
    rig player = rig_start(def);
    DO(&player, QD_DO_HEAT, .amount = 1);
    assert_int_equal(qd_host_write_link(player.host, &CAMERA, true,
                                        &(qd_text){link.lines, .capacity = 64}, &error),
                     QD_ERROR_LIMIT);
    assert_ok(write_link(&player, &link, &error));
    DO(&player, QD_DO_RUN_TO, .amount = 1000);
    assert_int_equal(write_link(&player, &link, &error), QD_ERROR_LIMIT);
    qd_host_stop(player.host);
}

static void bad_links_say_why(void **state) {
    (void)state;
    static const struct {
        qd_link link;
        const char *words;
    } cases[] = {{{9, .edits = "1,mvoe,2"}, "edit 1: unknown kind of edit"},
                 {{9, .edits = "1,remove,2;x,remove,3"}, "edit 2: \"x\" is not a number"},
                 {{9, .edits = "1,move,2,nan"}, "\"nan\" is not a number"},
                 {{9, .edits = "4,remove,2;3,remove,3"}, "edit 2: it comes before step 4"},
                 {{9, .edits = "1,heat,0,0,0,0,0,-1"}, "not the numbers for \"heat\""},
                 {{9, .edits = "1,remove,2.5"}, "not the numbers"},
                 {{9, .edits = "1,move,1,2,3,4,5,6,7"}, "not the numbers"},
                 {{2, .edits = "3,remove,2"}, "--step must be at least 3"},
                 {{.view = "{\"zoom\": 0}"}, "zoom"},
                 {{.view = "{"}, "not valid JSON"},
                 {{.against = "gird"}, "grid"},
                 {{.lesson = 2}, "has 0 steps of a lesson"}};
    qd_host_def def = rig_def("gas", 12);
    for (size_t i = 0; i < QD_COUNT_OF(cases); i++) {
        qd_host *host = NULL;
        qd_error error;
        def.link = &cases[i].link;
        assert_int_not_equal(qd_host_start(&def, &host, &error), QD_OK);
        if (strstr(error.message, cases[i].words) == NULL) {
            fail_msg("%s", error.message);
        }
    }
    /* These can be told only on the way. */
    static const char *const refused[] = {"3,remove,99", "3,solver,7",          "3,search,9",
                                          "3,add",       "3,bodies,4000000000", "3,paint,1"};
    for (size_t i = 0; i < QD_COUNT_OF(refused); i++) {
        def.link = &(qd_link){9, .edits = refused[i]};
        rig player = rig_start(def);
        assert_true(player.frame->notice.is_error && player.frame->is_paused);
        assert_non_null(strstr(player.frame->notice.text, "Stopped at edit 1: "));
        assert_int_equal(rig_hash(player.frame), headless_hash(&def, 3));
        qd_host_stop(player.host);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_edits_are_made_again),
                                       cmocka_unit_test(a_stroke_is_still_undone_as_one),
                                       cmocka_unit_test(each_step_of_a_lesson_has_a_link),
                                       cmocka_unit_test(what_a_link_cannot_hold_is_refused),
                                       cmocka_unit_test(bad_links_say_why)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
