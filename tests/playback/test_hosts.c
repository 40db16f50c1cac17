#include "app/playback/hosts/exchange.h"
#include "playback/rig.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>

static const qd_host_mode MODES[] = {QD_HOST_THREAD, QD_HOST_INLINE, QD_HOST_PROCESS};

static void every_mode_gives_the_headless_hash(void **state) {
    (void)state;
    qd_host_def def = rig_def("showcase", 200);
    def.threads = 2;
    def.options.pattern = "offloaded";
    const uint64_t expected = headless_hash(&def, 40);
    uint64_t edited[QD_COUNT_OF(MODES)];
    for (size_t i = 0; i < QD_COUNT_OF(MODES); i++) {
        def.mode = MODES[i];
        rig player = rig_start(def);
        assert_int_equal(rig_hash(DO(&player, QD_DO_RUN_TO, .amount = 40)), expected);
        /* Sent in a burst, they still happen in order. */
        SEND(&player, QD_DO_STEP, .amount = 5);
        SEND(&player, QD_DO_PAINT, .point = {400, 100}, .to = {500, 300});
        SEND(&player, QD_DO_NEXT_BROAD, .amount = 1);
        SEND(&player, QD_DO_STEP, .amount = 5);
        SEND(&player, QD_DO_ADD_CIRCLE, .point = {600, 40}, .velocity = {70, 0});
        SEND(&player, QD_DO_STEP, .amount = 5);
        edited[i] = rig_hash(rig_settle(&player));
        assert_int_equal(player.frame->step, 55);
        assert_int_equal(edited[i], edited[0]);
        qd_host_stop(player.host);
    }
}

static void every_mode_reports_a_bad_input(void **state) {
    (void)state;
    const scratch_file file = write_scratch(".json", "{\"size\": [9, 9],\n\"gravty\": [0, 1]}");
    for (size_t i = 0; i < QD_COUNT_OF(MODES); i++) {
        qd_host_def def = rig_def(file.path, QD_NOT_GIVEN);
        def.mode = MODES[i];
        qd_host *host;
        qd_error error;
        assert_int_not_equal(qd_host_start(&def, &host, &error), QD_OK);
        assert_null(host);
        assert_contains(error.message, ":2:");
        assert_contains(error.message, "gravity");
    }
    unlink(file.path);
    assert_true(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
}

/* Bodies that fly in formation are all the same way along in any one frame. */
static void no_frame_is_torn(void **state) {
    (void)state;
    enum {
        BODIES = 300,
        FRAMES = 40
    };
    static char text[BODIES * 96];
    qd_text scene = qd_text_over(text, sizeof text);
    qd_text_add(&scene, "{\"size\": [1e6, 1000], \"dt\": 0.001, \"bodies\": [");
    for (int i = 0; i < BODIES; i++) {
        qd_text_add(
            &scene,
            "%s{\"shape\":\"circle\",\"radius\":1,\"position\":[1,%d],\"velocity\":[1000,0]}",
            i > 0 ? "," : "", 2 + 3 * i);
    }
    qd_text_add(&scene, "]}");
    const scratch_file file = write_scratch(".json", text);
    for (size_t i = 0; i < QD_COUNT_OF(MODES); i++) {
        qd_host_def def = rig_def(file.path, QD_NOT_GIVEN);
        def.mode = MODES[i];
        def.starts_paused = false;
        rig player = rig_start(def);
        for (uint64_t seen = 0, step = 0; seen < FRAMES;) {
            const qd_frame *frame = rig_poll(&player);
            assert_true(frame->step >= step);
            seen += frame->step > step;
            step = frame->step;
            assert_int_equal(frame->sprite_count, BODIES);
            for (uint32_t n = 0; n < BODIES; n++) {
                assert_near(frame->origin.x + frame->sprites[n].at.x, 1 + (double)step, 0.1);
            }
        }
        qd_host_stop(player.host);
    }
    unlink(file.path);
}

/* A broad phase whose search never ends unless it is abandoned. It also tells which process it is
 * in, through a pipe, each time that it starts to search. */
static int searching[2];

enum {
    STUCK_BODIES = 50
};

static void *endless_create(void) {
    return searching;
}

static void endless_destroy(void *self) {
    (void)self;
}

static bool endless_build(void *self, const qd_box *boxes, uint32_t count) {
    (void)self, (void)boxes, (void)count;
    return true;
}

static void endless_pairs(void *self, qd_pairs_fn *report, void *user) {
    (void)self;
    const pid_t pid = getpid();
    if (write(searching[1], &pid, sizeof pid) != sizeof pid) {
        return;
    }
    /* Every pair, with rests, so that it is slow long before it is taken to be in a loop. */
    for (;; qd_thread_sleep_ms(10)) {
        for (uint32_t b = 1; b < STUCK_BODIES; b++) {
            for (uint32_t a = 0; a < b; a++) {
                if (!report(user, &(qd_pair){a, b}, 1)) {
                    return;
                }
            }
        }
    }
}

static const qd_broad_plugin ENDLESS = {.struct_size = sizeof ENDLESS,
                                        .name = "endless",
                                        .create = endless_create,
                                        .destroy = endless_destroy,
                                        .build = endless_build,
                                        .pairs = endless_pairs};

static pid_t await_search(void) {
    pid_t pid = 0;
    assert_true(read(searching[0], &pid, sizeof pid) == sizeof pid);
    return pid;
}

static bool has_searched(void *user) {
    (void)user;
    return poll(&(struct pollfd){.fd = searching[0], .events = POLLIN}, 1, 0) == 1;
}

static int open_pipe(void **state) {
    (void)state;
    return pipe(searching);
}

static int close_pipe(void **state) {
    (void)state;
    close(searching[0]);
    close(searching[1]);
    return 0;
}

static qd_host_def stuck_def(qd_host_mode mode) {
    qd_host_def def = rig_def("gas", STUCK_BODIES);
    def.mode = mode;
    def.plugin = &ENDLESS;
    return def;
}

/* Leaves the player running, in a step that will not end. */
static pid_t get_stuck(rig *player) {
    while (has_searched(NULL)) {
        await_search(); /* an earlier one */
    }
    DO(player, QD_DO_TOGGLE_PAUSE);
    SEND(player, QD_DO_SET_BROAD, .text = "endless");
    return await_search();
}

static void keys_work_during_a_step_that_never_ends(void **state) {
    (void)state;
    for (size_t i = 0; i < 2; i++) {
        const qd_host_def def = stuck_def(i == 0 ? QD_HOST_THREAD : QD_HOST_PROCESS);
        rig player = rig_start(def);
        get_stuck(&player);
        SEND(&player, QD_DO_TOGGLE_PAUSE);
        while (!rig_poll(&player)->is_paused) {
        }
        assert_true(player.frame->is_mid_step && !player.frame->has_hash);
        const uint64_t step = player.frame->step + 1;
        await_search();

        /* Edits wait, and a flood of them leaves room for the way out. */
        uint32_t added = 0;
        for (int n = 0; n < 2 * QD_QUEUE_SLOTS; n++) {
            added += qd_host_send(player.host, &(qd_player_command){.verb = QD_DO_ADD_CIRCLE});
        }
        assert_int_equal(rig_poll(&player)->bodies, 50);
        assert_int_equal(DO(&player, QD_DO_NEXT_BROAD, .amount = 1)->step, step);
        assert_int_equal(player.frame->bodies, 50 + added);
        assert_int_equal(rig_hash(DO(&player, QD_DO_STEP, .amount = -1)),
                         headless_hash(&def, (uint32_t)step - 1));

        get_stuck(&player);
        assert_contains(DO(&player, QD_DO_RESTART, .discards = true)->notice.text, "Restarted");
        await_search();
        qd_host_stop(player.host);
    }
}

static void a_save_just_before_quitting_is_not_lost(void **state) {
    (void)state;
    for (size_t i = 0; i < QD_COUNT_OF(MODES); i++) {
        rig player = rig_start(stuck_def(MODES[i]));
        if (MODES[i] != QD_HOST_INLINE) {
            get_stuck(&player);
        }
        const scratch_file file = write_scratch(".json", "");
        qd_player_command save = {.verb = QD_DO_SAVE};
        memcpy(save.text, file.path, sizeof file.path);
        assert_true(qd_host_send(player.host, &save));
        qd_host_stop(player.host);
        player = rig_start(rig_def(file.path, QD_NOT_GIVEN));
        assert_int_equal(player.frame->bodies, 50);
        qd_host_stop(player.host);
        unlink(file.path);
    }
}

static void a_save_in_a_slow_step_comes_before_a_restart(void **state) {
    (void)state;
    for (size_t i = 0; i < 2; i++) {
        rig player = rig_start(stuck_def(i == 0 ? QD_HOST_THREAD : QD_HOST_PROCESS));
        const scratch_file file = write_scratch(".json", "");
        qd_player_command save = {.verb = QD_DO_SAVE};
        memcpy(save.text, file.path, sizeof file.path);
        get_stuck(&player);
        SEND(&player, QD_DO_ADD_CIRCLE, .point = {9, 9});
        SEND(&player, QD_DO_SAVE, .text = "no/such/folder/a.json");
        SEND(&player, QD_DO_RESTART);
        while (rig_poll(&player)->refusals == 0) {
        }
        assert_int_equal(player.frame->bodies, 51);
        assert_true(player.frame->save_notice.is_error);
        assert_string_equal(player.frame->sides[0].broad, "endless");

        assert_true(qd_host_send(player.host, &save));
        SEND(&player, QD_DO_RESTART);
        while (rig_poll(&player)->bodies != 50) {
        }
        assert_false(player.frame->save_notice.is_error);
        qd_host_stop(player.host);
        player = rig_start(rig_def(file.path, QD_NOT_GIVEN));
        assert_int_equal(player.frame->bodies, 51);
        qd_host_stop(player.host);
        unlink(file.path);
    }
}

static void an_inline_step_gives_way_to_input(void **state) {
    (void)state;
    qd_host_def def = stuck_def(QD_HOST_INLINE);
    def.has_input.requested = has_searched;
    rig player = rig_start(def);
    SEND(&player, QD_DO_SET_BROAD, .text = "endless");
    SEND(&player, QD_DO_STEP, .amount = 1);
    while (!rig_poll(&player)->is_mid_step) {
    }
    await_search();
    assert_int_equal(rig_hash(DO(&player, QD_DO_NEXT_BROAD, .amount = 1)), headless_hash(&def, 1));
    qd_host_stop(player.host);
}

static void a_dead_process_is_reported_and_its_frame_kept(void **state) {
    (void)state;
    rig player = rig_start(stuck_def(QD_HOST_PROCESS));
    const pid_t child = get_stuck(&player);
    assert_true(child > 0 && child != getpid());
    assert_int_equal(kill(child, SIGKILL), 0);
    while (qd_host_failure(player.host) == NULL) {
        qd_thread_sleep_ms(1);
    }
    assert_contains(qd_host_failure(player.host), "signal 9");
    for (int i = 0; i < 2 * QD_QUEUE_SLOTS; i++) {
        (void)qd_host_send(player.host, &(qd_player_command){.verb = QD_DO_RESTART});
    }
    assert_int_equal(qd_host_frame(player.host)->sprite_count, 50);
    qd_host_stop(player.host);
}

/* The pipe reads as ended only when every process that holds it has gone. */
static void killing_the_window_ends_the_physics(void **state) {
    (void)state;
    const pid_t window = fork();
    if (window == 0) {
        qd_host_def def = stuck_def(QD_HOST_PROCESS);
        def.options.broad = "endless";
        qd_host *host;
        if (qd_host_start(&def, &host, NULL) == QD_OK) {
            pause();
        }
        _exit(1);
    }
    assert_true(window > 0);
    close(searching[1]);
    searching[1] = -1;
    assert_true(await_search() != window);
    assert_int_equal(kill(window, SIGKILL), 0);
    assert_int_equal(waitpid(window, NULL, 0), window);
    char byte;
    assert_int_equal(read(searching[0], &byte, 1), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mode_gives_the_headless_hash),
        cmocka_unit_test(every_mode_reports_a_bad_input),
        cmocka_unit_test(no_frame_is_torn),
        cmocka_unit_test_setup_teardown(keys_work_during_a_step_that_never_ends, open_pipe,
                                        close_pipe),
        cmocka_unit_test_setup_teardown(a_save_just_before_quitting_is_not_lost, open_pipe,
                                        close_pipe),
        cmocka_unit_test_setup_teardown(a_save_in_a_slow_step_comes_before_a_restart, open_pipe,
                                        close_pipe),
        cmocka_unit_test_setup_teardown(an_inline_step_gives_way_to_input, open_pipe, close_pipe),
        cmocka_unit_test_setup_teardown(a_dead_process_is_reported_and_its_frame_kept, open_pipe,
                                        close_pipe),
        cmocka_unit_test_setup_teardown(killing_the_window_ends_the_physics, open_pipe, close_pipe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
