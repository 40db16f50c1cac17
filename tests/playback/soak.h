/* Random commands on a small scene, with every step checked against brute force. */
#ifndef QD_TESTS_PLAYBACK_SOAK_H
#define QD_TESTS_PLAYBACK_SOAK_H

#include "base/random.h"
#include "playback/rig.h"
#include "support/allocator.h"

enum {
    SOAK_FEWEST_BODIES = 6,
    SOAK_MOST_BODIES = 20,
    SOAK_LONGEST_RUN = 300,
    SOAK_HISTORY_BYTES = 32000
};

#define SOAK_BODIES                                                                                \
    "\"scatter\": [{\"shape\": \"circle\", \"count\": 6, \"radius\": [1, 2], \"speed\": 30},"      \
    "{\"shape\": \"box\", \"count\": 6, \"size\": [2, 4], \"speed\": 30}]"

/* The exact solver refuses agents, so it gets its turn in a scene without them. */
static const char *const SOAK_SCENES[] = {"{" ROOMS_MAP ", \"agents\": {\"count\": 3}, " SOAK_BODIES
                                          "}",
                                          "{" ROOMS_MAP ", " SOAK_BODIES "}"};

static inline qd_vec2 soak_point(qd_random *random) {
    const double x = qd_random_between(random, 11, 109);
    return (qd_vec2){x, qd_random_between(random, 11, 59)};
}

static inline void soak_command(rig *player, qd_random *random) {
    static const qd_verb verbs[] = {
        QD_DO_ADD_CIRCLE, QD_DO_ADD_BOX,    QD_DO_DELETE,        QD_DO_SCALE_BODIES,
        QD_DO_NEXT_BROAD, QD_DO_NEXT_BROAD, QD_DO_TOGGLE_SOLVER, QD_DO_PAINT,
        QD_DO_ERASE,      QD_DO_ERASE,      QD_DO_NEXT_SEARCH,   QD_DO_NEXT_PATTERN,
        QD_DO_GRAB,       QD_DO_SELECT,     QD_DO_WATCH_SEARCH,  QD_DO_SCALE_PARAMETER};
    const uint32_t bodies = player->frame->bodies;
    qd_player_command command = {.verb = verbs[qd_random_below(random, QD_COUNT_OF(verbs))],
                                 .amount = qd_random_below(random, 3) == 0 ? -1 : 1,
                                 .factor = bodies > SOAK_FEWEST_BODIES ? 0.7 : 1.5,
                                 .reach = 15,
                                 .text = "leaf"};
    command.point = soak_point(random);
    command.to = soak_point(random);
    command.velocity = qd_scale(qd_random_direction(random), 60);
    command.verb = bodies >= SOAK_MOST_BODIES ? QD_DO_SCALE_BODIES : command.verb;
    rig_do(player, &command);
    if (command.verb == QD_DO_GRAB) {
        DO(player, QD_DO_RELEASE, .point = command.to, .velocity = command.velocity);
    }
}

static inline void soak_check(const qd_frame *frame) {
    assert_int_equal(frame->sides[0].wrong_checks, 0);
    assert_true(isfinite(frame->energy));
    for (uint32_t i = 0; i < frame->sprite_count; i++) {
        /* NaN would fail this, as would the far edge that a frame makes of it. */
        assert_true(fabsf(frame->sprites[i].at.x) < 100 && fabsf(frame->sprites[i].at.y) < 100);
    }
}

static inline void soak(const char *scene, uint64_t steps, uint64_t seed) {
    test_heap heap = {0};
    const scratch_file file = write_scratch(".json", scene);
    qd_host_def def = rig_def(file.path, QD_NOT_GIVEN);
    def.allocator = test_heap_allocator(&heap);
    def.history_bytes = SOAK_HISTORY_BYTES;
    def.view.overlays = QD_OVERLAY_STATS | QD_OVERLAY_PARTITION | QD_OVERLAY_AGENTS;
    rig player = rig_start(def);
    unlink(file.path);
    DO(&player, QD_DO_TOGGLE_VERIFY);
    qd_random random = {seed};
    size_t most_bytes[2] = {0};
    uint64_t checked_runs = 0;
    while (player.frame->step < steps) {
        soak_command(&player, &random);
        soak_check(player.frame);
        const uint64_t target = player.frame->step + 1 + qd_random_below(&random, SOAK_LONGEST_RUN);
        const uint64_t hash = rig_hash(DO(&player, QD_DO_RUN_TO, .amount = (int64_t)target));
        assert_int_equal(player.frame->step, target);
        soak_check(player.frame);
        checked_runs += player.frame->sides[0].checks > 0;
        if (qd_random_below(&random, 20) == 0) {
            DO(&player, QD_DO_STEP, .amount = -(int64_t)qd_random_below(&random, 600));
            assert_int_equal(rig_hash(DO(&player, QD_DO_SEEK, .amount = (int64_t)target)), hash);
        }
        size_t *most = &most_bytes[target > steps / 2];
        *most = heap.bytes > *most ? heap.bytes : *most;
    }
    assert_true(checked_runs > 0);
    assert_in_range(most_bytes[1], 1, most_bytes[0] + most_bytes[0] / 4);
    qd_host_stop(player.host);
    assert_int_equal(heap.bytes, 0);
}

#endif
