/* What a player does with its time: steps as the clock asks, jumps, and commands that waited. */
#include "app/playback/player_state.h"

#include <string.h>

enum {
    MOST_CATCHING_UP = 5 /* steps */
};

static const double BATCH_MS = 14;       /* of work before a frame is due */
static const double SLOW_MS = 25;        /* a piece of work that holds up a frame */
static const double LONGEST_LAG_MS = 40; /* steps so short that more of them fit may lag by this */
static const double LONGEST_PERIOD_MS = 250;
static const double LIST_PERIOD_MS = 1000.0 / 60;
static const double LIVE_FEED_MS = 3; /* between looks for a new frame */
static const double IDLE_FEED_MS = 200;
static const double RATE_WINDOW_MS = 500;
static const double QUIET_JUMP_MS = 150; /* the steps on the way are not shown for this long */

void qd_player_start_jump(qd_player *player, qd_jump jump, uint64_t target) {
    if (player->jump == QD_JUMP_NONE) {
        player->jump_since_ms = qd_clock_ms();
    }
    player->jump = jump;
    player->target = target;
    player->simulation->is_live = false;
    player->is_paused = true;
    player->drag.is_on = false;
}

/* The time on the clock from one step to the next. */
static double period_ms(const qd_player *player) {
    const qd_world *world = qd_simulation_world(player->simulation);
    const double usual = world != NULL ? qd_world_get_def(world)->dt * 1000 : LIST_PERIOD_MS;
    return qd_min(usual, LONGEST_PERIOD_MS) / player->pace.speed;
}

static qd_status run_jump(qd_player *player, qd_error *error) {
    qd_simulation *simulation = player->simulation;
    if (player->jump == QD_JUMP_COLLISION) {
        return qd_player_seek_collision(player, error);
    }
    if (player->jump == QD_JUMP_LINK) {
        return qd_player_follow_link(player, error);
    }
    if (player->jump == QD_JUMP_SLOWEST) {
        if (!qd_simulation_is_timed(simulation)) {
            return qd_simulation_time_frame(simulation, error);
        }
        player->jump = QD_JUMP_SEEK;
        player->target = qd_simulation_slowest_step(simulation);
        char name[QD_NAME_SIZE];
        qd_simulation_name_step(simulation, player->target, name);
        qd_player_notify(player, "The slowest is %s.", name);
    }
    if (simulation->step != player->target || simulation->is_mid_step) {
        QD_TRY(qd_simulation_approach(simulation, player->target, error));
    }
    /* A live input may have lost that frame, and shows the nearest. */
    if (simulation->step == player->target || simulation->feed != NULL) {
        player->jump = QD_JUMP_NONE;
    }
    return QD_OK;
}

static qd_status take_step(qd_player *player, qd_error *error) {
    const double start = qd_clock_ms();
    qd_pace *pace = &player->pace;
    if (player->drag.is_on && !player->simulation->is_mid_step) {
        QD_TRY(qd_player_follow_cursor(player, error));
    }
    if (!player->simulation->is_mid_step) {
        QD_TRY(qd_player_lead(player, error));
    }
    QD_TRY(qd_simulation_step(player->simulation, error));
    const double end = qd_clock_ms();
    pace->steps_due = qd_max(0, pace->steps_due - 1);
    pace->counted_steps++;
    pace->blend_ms = qd_max(period_ms(player), end - start);
    pace->stepped_at_ms = end - (pace->steps_due < 1 ? pace->steps_due * period_ms(player) : 0);
    return QD_OK;
}

static qd_status handle_next(qd_player *player, qd_error *error) {
    (void)error;
    const qd_player_command command = player->waiting.items[0];
    memmove(player->waiting.items, player->waiting.items + 1,
            --player->waiting.count * sizeof command);
    qd_player_execute(player, &command);
    return QD_OK;
}

static qd_status find_figures(qd_player *player, qd_error *error) {
    for (uint32_t i = 0; i < player->simulation->side_count; i++) {
        if (qd_side_lacks_figures(&player->simulation->sides[i])) {
            QD_TRY(qd_side_find_figures(&player->simulation->sides[i], error));
        }
    }
    return QD_OK;
}

static qd_status restore_step(qd_player *player, qd_error *error) {
    if (player->jump == QD_JUMP_NONE) {
        qd_player_start_jump(player, QD_JUMP_SEEK, player->simulation->step);
    }
    return qd_simulation_approach(player->simulation, player->simulation->step, error);
}

typedef qd_status task_fn(qd_player *player, qd_error *error);

/* NULL if there is nothing to do. */
static task_fn *next_task(const qd_player *player) {
    const qd_simulation *simulation = player->simulation;
    if (player->has_failed) {
        return NULL;
    }
    if (simulation->needs_restore) {
        return restore_step;
    }
    if (player->jump != QD_JUMP_NONE) {
        return run_jump;
    }
    if (player->waiting.count > 0 && !simulation->is_mid_step) {
        return handle_next;
    }
    const bool is_running = !player->is_paused && qd_simulation_can_step(simulation);
    if (simulation->is_mid_step || (is_running && player->pace.steps_due >= 1)) {
        return take_step;
    }
    if (is_running && period_ms(player) < LONGEST_LAG_MS) {
        return NULL; /* the next step will see to the rest soon enough */
    }
    const qd_view *view = &player->inspector.view;
    if (player->drag.is_on && view->has_cursor && qd_vec2_is_finite(view->cursor) &&
        qd_length(qd_sub(view->cursor, player->drag.cursor)) > 0) {
        return qd_player_follow_cursor;
    }
    return qd_side_lacks_figures(&simulation->sides[0]) ||
                   qd_side_lacks_figures(&simulation->sides[simulation->side_count - 1])
               ? find_figures
               : NULL;
}

bool qd_player_is_busy(const qd_player *player) {
    return next_task(player) != NULL;
}

static void recover(qd_player *player, const qd_error *error) {
    const qd_world *world = qd_simulation_world(player->simulation);
    const qd_edit fall_back = {
        .kind = QD_EDIT_SOLVER, .value = QD_SOLVER_STEPPED, .is_forced = true};
    if (error->status == QD_ERROR_UNSUPPORTED && world != NULL &&
        qd_world_get_def(world)->solver == QD_SOLVER_EXACT && !player->simulation->is_mid_step &&
        qd_simulation_edit(player->simulation, fall_back, NULL) == QD_OK) {
        qd_player_notify(player, "The stepped solver has taken over: %s", error->message);
        player->notice.is_error = true;
        return;
    }
    qd_player_notify_error(player, error);
    player->has_failed = player->is_paused = true;
    player->drag.is_on = false;
    player->jump = QD_JUMP_NONE;
    for (uint32_t i = 0; i < player->waiting.count; i++) {
        if (player->waiting.items[i].verb == QD_DO_SAVE) {
            qd_player_notify_saved(player, player->waiting.items[i].text, error->message);
        }
    }
    player->waiting.count = 0;
}

/* False if it was abandoned. */
static bool do_task(qd_player *player, task_fn *task) {
    qd_error error;
    const double start = qd_clock_ms();
    player->is_slow = false;
    qd_inspector_ask(&player->inspector, player->simulation);
    const qd_status status = task(player, &error);
    player->is_slow |= status == QD_INTERRUPTED || qd_clock_ms() - start > SLOW_MS;
    player->has_news = true;
    if (status != QD_OK && status != QD_INTERRUPTED) {
        error.status = status;
        recover(player, &error);
    }
    return status != QD_INTERRUPTED;
}

static void follow_clock(qd_player *player, double now_ms) {
    qd_pace *pace = &player->pace;
    const bool is_running = !player->is_paused && player->jump == QD_JUMP_NONE;
    if (!is_running || isnan(pace->clock_ms)) {
        *pace = (qd_pace){.speed = pace->speed,
                          .clock_ms = is_running ? now_ms : NAN,
                          .counting_since_ms = now_ms};
        return;
    }
    const double period = period_ms(player);
    pace->steps_due = qd_min(pace->steps_due + (now_ms - pace->clock_ms) / period,
                             qd_max(MOST_CATCHING_UP, LONGEST_LAG_MS / period));
    pace->clock_ms = now_ms;
    if (now_ms - pace->counting_since_ms >= RATE_WINDOW_MS && pace->counted_steps > 0) {
        pace->steps_per_second = 1000 * pace->counted_steps / (now_ms - pace->counting_since_ms);
        pace->counting_since_ms = now_ms;
        pace->counted_steps = 0;
    }
}

double qd_player_advance(qd_player *player, double now_ms) {
    const double start = qd_clock_ms();
    qd_player_hear_feed(player);
    follow_clock(player, now_ms);
    for (task_fn *task = next_task(player); task != NULL; task = next_task(player)) {
        if (qd_clock_ms() - start > BATCH_MS || !do_task(player, task)) {
            return 0;
        }
    }
    if (player->is_paused || !qd_simulation_can_step(player->simulation)) {
        return player->simulation->feed == NULL                          ? INFINITY
               : player->is_paused || player->simulation->news.has_ended ? IDLE_FEED_MS
                                                                         : LIVE_FEED_MS;
    }
    return isnan(player->pace.clock_ms)
               ? 0
               : (1 - player->pace.steps_due) * period_ms(player) - (qd_clock_ms() - start);
}

void qd_player_advance_once(qd_player *player) {
    qd_player_hear_feed(player);
    player->pace.steps_due = 1;
    task_fn *task = next_task(player);
    while (task != NULL && do_task(player, task)) {
        task = next_task(player);
    }
    player->pace.blend_ms = 0;
}

static bool has_save_waiting(const qd_player *player) {
    for (uint32_t i = 0; i < player->waiting.count; i++) {
        if (player->waiting.items[i].verb == QD_DO_SAVE) {
            return true;
        }
    }
    return false;
}

/* Every broad phase gives the same motion, so the default stands in for one that may be slow. */
void qd_player_finish_saves(qd_player *player) {
    if (!has_save_waiting(player)) {
        return;
    }
    qd_simulation *simulation = player->simulation;
    const qd_spec usual = qd_spec_at(0, NULL);
    const uint32_t side_count = simulation->side_count;
    const bool is_verifying = simulation->sides[0].is_verifying;
    qd_spec chosen[QD_MAX_SIDES];
    for (uint32_t side = 0; side < side_count; side++) {
        chosen[side] = simulation->sides[side].spec;
        simulation->sides[side].is_verifying = false;
        (void)qd_simulation_set_broad(simulation, side, &usual, NULL);
    }
    while (has_save_waiting(player) && !player->has_failed) {
        (void)do_task(player, next_task(player));
    }
    for (uint32_t side = 0; side < simulation->side_count; side++) {
        simulation->sides[side].is_verifying = is_verifying;
        if (side < side_count) {
            (void)qd_simulation_set_broad(simulation, side, &chosen[side], NULL);
        }
    }
    player->is_slow = true; /* for all that is known */
}

bool qd_player_has_news(const qd_player *player) {
    const bool is_quiet = player->jump != QD_JUMP_NONE && !player->is_slow &&
                          qd_clock_ms() - player->jump_since_ms < QUIET_JUMP_MS;
    return player->has_news && !is_quiet;
}
