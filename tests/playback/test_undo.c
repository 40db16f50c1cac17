/* Undo and redo are checked against the hashes that were seen before and after each edit. */
#include "app/simulation/history.h"
#include "base/random.h"
#include "playback/rig.h"

enum {
    EDITS = 40
};

#define BODIES                                                                                     \
    "\"scatter\": [{\"shape\": \"circle\", \"count\": 6, \"radius\": [1, 2], \"speed\": 30},"      \
    "{\"shape\": \"box\", \"count\": 4, \"size\": [2, 4], \"speed\": 30}]"
static const char OPEN_SCENE[] = "{\"size\": [120, 70], " BODIES "}";
static const char MAP_SCENE[] = "{" ROOMS_MAP ", \"agents\": {\"count\": 2}, " BODIES "}";

typedef struct moment {
    uint64_t step, hash;
    uint32_t sprites; /* the hash leaves out walls */
} moment;

static moment moment_of(const qd_frame *frame) {
    assert_true(frame->side_count == 1 || frame->sides[0].hash == frame->sides[1].hash);
    return (moment){frame->step, rig_hash(frame), frame->sprite_count};
}

static void assert_at(const qd_frame *frame, moment expected) {
    assert_false(frame->notice.is_error);
    assert_int_equal(frame->step, expected.step);
    assert_int_equal(moment_of(frame).hash, expected.hash);
    assert_int_equal(frame->sprite_count, expected.sprites);
}

static qd_vec2 any_point(qd_random *random) {
    const double x = qd_random_between(random, 11, 109);
    return (qd_vec2){x, qd_random_between(random, 11, 59)};
}

/* False if it was refused. */
static bool make_edit(rig *player, qd_random *random, uint32_t stroke) {
    static const qd_verb verbs[] = {QD_DO_ADD_CIRCLE,
                                    QD_DO_ADD_BOX,
                                    QD_DO_DELETE,
                                    QD_DO_GRAB,
                                    QD_DO_PAINT,
                                    QD_DO_SCALE_MASS,
                                    QD_DO_SCALE_SIZE,
                                    QD_DO_SCALE_VELOCITY,
                                    QD_DO_TURN_VELOCITY,
                                    QD_DO_HEAT,
                                    QD_DO_WIDEN,
                                    QD_DO_TOGGLE_SOLVER,
                                    QD_DO_TOGGLE_SEPARATION};
    qd_player_command command = {.verb = verbs[qd_random_below(random, QD_COUNT_OF(verbs))],
                                 .amount = qd_random_below(random, 2) == 0 ? -1 : 1,
                                 .velocity = {20, 5},
                                 .reach = 200};
    command.point = any_point(random);
    command.to = qd_add(command.point, (qd_vec2){5, 0});
    command.stroke = command.verb == QD_DO_PAINT ? stroke : 0;
    DO(player, QD_DO_SELECT_NONE);
    DO(player, QD_DO_SELECT_NEXT, .amount = 1);
    const qd_frame *frame = rig_do(player, &command);
    if (frame->notice.is_error || (command.verb == QD_DO_GRAB && !frame->is_holding)) {
        return false;
    }
    if (command.verb == QD_DO_PAINT) {
        DO(player, QD_DO_STEP, .amount = 2);
        DO(player, QD_DO_PAINT, .point = command.to, .to = qd_add(command.to, (qd_vec2){0, 10}),
           .stroke = stroke);
    } else if (command.verb == QD_DO_GRAB) {
        player->view.has_cursor = true;
        player->view.cursor = any_point(random);
        rig_settle(player);
        player->view.has_cursor = false;
        DO(player, QD_DO_RELEASE, .point = command.to, .velocity = command.velocity);
    }
    return true;
}

static void undo_and_redo_at_random(const char *scene, uint64_t seed) {
    rig player = rig_start_text(".json", scene);
    if (seed % 2 == 0) {
        DO(&player, QD_DO_TOGGLE_SPLIT);
    }
    qd_random random = {seed};
    moment before[EDITS];
    moment after[EDITS];
    moment later[EDITS];
    uint32_t done = 0;
    uint32_t known = 0;
    for (uint32_t turn = 1; turn <= 3 * EDITS && done < EDITS; turn++) {
        DO(&player, QD_DO_STEP,
           .amount = qd_random_below(&random, 2) * (int64_t)qd_random_below(&random, 40));
        const uint32_t choice = qd_random_below(&random, 4);
        const moment start = moment_of(player.frame);
        if (choice == 0 && done > 0) {
            assert_at(DO(&player, QD_DO_UNDO, .amount = 1), before[--done]);
        } else if (choice == 1 && done < known) {
            assert_at(DO(&player, QD_DO_UNDO, .amount = -1), after[done]);
            assert_at(DO(&player, QD_DO_STEP, .amount = 3), later[done++]);
        } else if (make_edit(&player, &random, turn)) {
            before[done] = start;
            after[done] = moment_of(player.frame);
            later[done] = moment_of(DO(&player, QD_DO_STEP, .amount = 3));
            known = ++done;
        }
    }
    assert_true(done > 10);
    const uint32_t most = done;
    while (done > 0) {
        assert_at(DO(&player, QD_DO_UNDO, .amount = 1), before[--done]);
    }
    assert_contains(DO(&player, QD_DO_UNDO, .amount = 1)->notice.text, "nothing to undo");
    for (; done < most; done++) {
        assert_at(DO(&player, QD_DO_UNDO, .amount = -1), after[done]);
    }
    qd_host_stop(player.host);
}

static void any_edits_are_undone_and_redone_exactly(void **state) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        undo_and_redo_at_random(seed <= 2 ? OPEN_SCENE : MAP_SCENE, seed);
    }
}

static void a_drag_while_running_is_one_undo(void **state) {
    rig player = rig_start_text(".json", OPEN_SCENE);
    const moment start = moment_of(DO(&player, QD_DO_STEP, .amount = 5));
    DO(&player, QD_DO_GRAB, .point = place_of(player.frame, 0), .reach = 1);
    DO(&player, QD_DO_TOGGLE_PAUSE);
    while (rig_poll(&player)->step < start.step + 4) {
        qd_thread_sleep_ms(1);
    }
    DO(&player, QD_DO_RELEASE, .point = {60, 30}, .velocity = {9, 0});
    assert_contains(DO(&player, QD_DO_UNDO, .amount = 1)->notice.text,
                    "Undid moving body 0, at step");
    assert_false(player.frame->is_paused);
    assert_contains(DO(&player, QD_DO_UNDO, .amount = 1)->notice.text, "nothing to undo");
    rig plain = rig_start_text(".json", OPEN_SCENE);
    const moment undone = moment_of(DO(&player, QD_DO_STEP, .amount = 20));
    assert_at(DO(&plain, QD_DO_RUN_TO, .amount = (int64_t)undone.step), undone);
    qd_host_stop(plain.host);
    qd_host_stop(player.host);
}

static void an_edit_older_than_history_can_be_undone_and_redone(void **state) {
    const int64_t long_run = QD_HISTORY_STEPS + 3 * QD_LONGEST_KEYFRAME_GAP;
    rig player = rig_start_text(".json", OPEN_SCENE);
    const moment before = moment_of(DO(&player, QD_DO_STEP, .amount = 50));
    const moment after = moment_of(DO(&player, QD_DO_WIDEN, .amount = -1));
    assert_true(DO(&player, QD_DO_STEP, .amount = long_run)->first_step > before.step);
    assert_at(DO(&player, QD_DO_UNDO, .amount = 1), before);
    assert_true(DO(&player, QD_DO_STEP, .amount = long_run)->first_step > before.step);
    assert_at(DO(&player, QD_DO_UNDO, .amount = -1), after);
    DO(&player, QD_DO_UNDO, .amount = 1);
    DO(&player, QD_DO_HEAT, .amount = 1);
    assert_contains(DO(&player, QD_DO_UNDO, .amount = -1)->notice.text, "nothing to redo");
    qd_host_stop(player.host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_edits_are_undone_and_redone_exactly),
        cmocka_unit_test(a_drag_while_running_is_one_undo),
        cmocka_unit_test(an_edit_older_than_history_can_be_undone_and_redone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
