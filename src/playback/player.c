/* A player's life, and what it does with its time. */
#include "playback/player_state.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_CATCHING_UP = 5, /* steps */
    USUAL_HISTORY_MEGABYTES = 320
};

static const double BATCH_MS = 14;        /* of work before a frame is due */
static const double SLOW_MS = 25;         /* a piece of work that holds up a frame */
static const double LONGEST_DEBT_MS = 40; /* steps so short that more of them fit may owe this */
static const double LONGEST_PERIOD_MS = 250;
static const double LIST_PERIOD_MS = 1000.0 / 60;
static const double RATE_WINDOW_MS = 500;
static const double QUIET_ERRAND_MS = 150; /* the steps on the way are not shown for this long */

qd_status qd_player_create(const qd_host_def *def, qd_interrupt interrupt, qd_player **player,
                           qd_error *error) {
    *player = NULL;
    qd_player *made = qd_object_allocate(&def->allocator, sizeof *made);
    if (made == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    made->lookout.memory = &made->memory;
    made->lookout.view = def->view;
    made->is_paused = def->starts_paused;
    made->has_chosen_broad = def->options.broad != NULL;
    made->pace.speed = 1;
    qd_status status = qd_pool_create(def->threads, &def->allocator, &made->pool, error);
    if (status == QD_OK) {
        qd_broad_def broad = qd_broad_def_default();
        broad.plugin = def->plugin;
        broad.allocator = def->allocator;
        broad.jobs = qd_pool_jobs(made->pool);
        broad.interrupt = interrupt;
        broad.kernels = def->kernels;
        made->stage_def.broad = broad;
        made->stage_def.history_bytes =
            def->history_bytes > 0 ? def->history_bytes : USUAL_HISTORY_MEGABYTES * QD_MEGABYTE;
        status = qd_player_open(made, def->input, &def->options, false, error);
    }
    if (status != QD_OK) {
        qd_player_destroy(made);
        return status;
    }
    *player = made;
    return QD_OK;
}

void qd_player_destroy(qd_player *player) {
    if (player == NULL) {
        return;
    }
    qd_lookout_clear(&player->lookout);
    qd_stage_close(player->stage);
    qd_pool_destroy(player->pool);
    QD_ARRAY_FREE(&player->memory, &player->waiting);
    for (uint32_t side = 0; side < QD_MAX_SIDES; side++) {
        QD_ARRAY_FREE(&player->memory, &player->left_specs[side]);
    }
    qd_object_free(player);
}

void qd_player_tell(qd_player *player, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(player->notice.text, sizeof player->notice.text, format, arguments);
    va_end(arguments);
    player->notice.is_error = false;
    player->notice.serial++;
    player->has_news = true;
}

void qd_player_tell_error(qd_player *player, const qd_error *error) {
    qd_player_tell(player, "%s", error->message);
    player->notice.is_error = true;
}

void qd_player_look(qd_player *player, const qd_view *view) {
    player->lookout.view = *view;
    player->has_news = true;
}

void qd_player_start_errand(qd_player *player, qd_errand errand, uint64_t target) {
    if (player->errand == QD_ERRAND_NONE) {
        player->errand_since_ms = qd_clock_ms();
    }
    player->errand = errand;
    player->target = target;
    player->is_paused = true;
    player->hold.is_on = false;
}

/* The time on the clock from one step to the next. */
static double period_ms(const qd_player *player) {
    const qd_world *world = qd_stage_world(player->stage);
    const double usual = world != NULL ? world->def.dt * 1000 : LIST_PERIOD_MS;
    return qd_min(usual, LONGEST_PERIOD_MS) / player->pace.speed;
}

static qd_status run_errand(qd_player *player, qd_error *error) {
    qd_stage *stage = player->stage;
    if (player->errand == QD_ERRAND_SLOWEST) {
        if (!qd_stage_is_surveyed(stage)) {
            return qd_stage_survey(stage, error);
        }
        player->errand = QD_ERRAND_SEEK;
        player->target = qd_stage_slowest_step(stage);
        char name[QD_NAME_SIZE];
        qd_text text = qd_text_over(name, sizeof name);
        qd_stage_name_step(stage, player->target, &text);
        qd_player_tell(player, "The slowest is %s.", name);
    }
    if (stage->step != player->target || stage->is_mid_step) {
        QD_TRY(qd_stage_approach(stage, player->target, error));
    }
    if (stage->step == player->target) {
        player->errand = QD_ERRAND_NONE;
    }
    return QD_OK;
}

static qd_status take_step(qd_player *player, qd_error *error) {
    const double start = qd_clock_ms();
    qd_pace *pace = &player->pace;
    if (player->hold.is_on && !player->stage->is_mid_step) {
        QD_TRY(qd_player_follow_cursor(player, error));
    }
    QD_TRY(qd_stage_step(player->stage, error));
    const double end = qd_clock_ms();
    pace->debt = qd_max(0, pace->debt - 1);
    pace->counted_steps++;
    pace->blend_ms = qd_max(period_ms(player), end - start);
    pace->stepped_at_ms = end - (pace->debt < 1 ? pace->debt * period_ms(player) : 0);
    return QD_OK;
}

static qd_status obey_next(qd_player *player, qd_error *error) {
    (void)error;
    const qd_player_command command = player->waiting.items[0];
    memmove(player->waiting.items, player->waiting.items + 1,
            --player->waiting.count * sizeof command);
    qd_player_carry_out(player, &command);
    return QD_OK;
}

static qd_status find_figures(qd_player *player, qd_error *error) {
    for (uint32_t i = 0; i < player->stage->side_count; i++) {
        if (qd_side_lacks_figures(&player->stage->sides[i])) {
            QD_TRY(qd_side_find_figures(&player->stage->sides[i], error));
        }
    }
    return QD_OK;
}

static qd_status mend(qd_player *player, qd_error *error) {
    if (player->errand == QD_ERRAND_NONE) {
        qd_player_start_errand(player, QD_ERRAND_SEEK, player->stage->step);
    }
    return qd_stage_approach(player->stage, player->stage->step, error);
}

typedef qd_status chore_fn(qd_player *player, qd_error *error);

/* NULL if there is nothing to do. */
static chore_fn *next_chore(const qd_player *player) {
    const qd_stage *stage = player->stage;
    if (player->has_failed) {
        return NULL;
    }
    if (stage->is_spoilt) {
        return mend;
    }
    if (player->errand != QD_ERRAND_NONE) {
        return run_errand;
    }
    if (player->waiting.count > 0 && !stage->is_mid_step) {
        return obey_next;
    }
    if (stage->is_mid_step || (!player->is_paused && player->pace.debt >= 1)) {
        return take_step;
    }
    if (!player->is_paused && period_ms(player) < LONGEST_DEBT_MS) {
        return NULL; /* the next step will see to the rest soon enough */
    }
    const qd_view *view = &player->lookout.view;
    if (player->hold.is_on && view->has_cursor && qd_vec2_is_finite(view->cursor) &&
        qd_length(qd_sub(view->cursor, player->hold.cursor)) > 0) {
        return qd_player_follow_cursor;
    }
    return qd_side_lacks_figures(&stage->sides[0]) ||
                   qd_side_lacks_figures(&stage->sides[stage->side_count - 1])
               ? find_figures
               : NULL;
}

bool qd_player_is_busy(const qd_player *player) {
    return next_chore(player) != NULL;
}

static void recover(qd_player *player, const qd_error *error) {
    const qd_world *world = qd_stage_world(player->stage);
    const qd_edit fall_back = {.kind = QD_EDIT_SOLVER, .value = QD_SOLVER_STEPPED};
    if (error->status == QD_ERROR_UNSUPPORTED && world != NULL &&
        world->def.solver == QD_SOLVER_EXACT && !player->stage->is_mid_step &&
        qd_stage_edit(player->stage, fall_back, NULL) == QD_OK) {
        qd_player_tell(player, "The stepped solver has taken over: %s", error->message);
        player->notice.is_error = true;
        return;
    }
    qd_player_tell_error(player, error);
    player->has_failed = player->is_paused = true;
    player->hold.is_on = false;
    player->errand = QD_ERRAND_NONE;
    for (uint32_t i = 0; i < player->waiting.count; i++) {
        if (player->waiting.items[i].verb == QD_DO_SAVE) {
            qd_player_tell_saved(player, player->waiting.items[i].text, error->message);
        }
    }
    player->waiting.count = 0;
}

/* False if it was abandoned. */
static bool do_chore(qd_player *player, chore_fn *chore) {
    qd_error error;
    const double start = qd_clock_ms();
    player->is_slow = false;
    const qd_status status = chore(player, &error);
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
    const bool is_running = !player->is_paused && player->errand == QD_ERRAND_NONE;
    if (!is_running || isnan(pace->clock_ms)) {
        *pace = (qd_pace){.speed = pace->speed,
                          .clock_ms = is_running ? now_ms : NAN,
                          .counting_since_ms = now_ms};
        return;
    }
    const double period = period_ms(player);
    pace->debt = qd_min(pace->debt + (now_ms - pace->clock_ms) / period,
                        qd_max(MOST_CATCHING_UP, LONGEST_DEBT_MS / period));
    pace->clock_ms = now_ms;
    if (now_ms - pace->counting_since_ms >= RATE_WINDOW_MS && pace->counted_steps > 0) {
        pace->steps_per_second = 1000 * pace->counted_steps / (now_ms - pace->counting_since_ms);
        pace->counting_since_ms = now_ms;
        pace->counted_steps = 0;
    }
}

double qd_player_advance(qd_player *player, double now_ms) {
    const double start = qd_clock_ms();
    follow_clock(player, now_ms);
    for (chore_fn *chore = next_chore(player); chore != NULL; chore = next_chore(player)) {
        if (qd_clock_ms() - start > BATCH_MS || !do_chore(player, chore)) {
            return 0;
        }
    }
    if (player->is_paused) {
        return INFINITY;
    }
    return isnan(player->pace.clock_ms)
               ? 0
               : (1 - player->pace.debt) * period_ms(player) - (qd_clock_ms() - start);
}

void qd_player_advance_once(qd_player *player) {
    player->pace.debt = 1;
    chore_fn *chore = next_chore(player);
    while (chore != NULL && do_chore(player, chore)) {
        chore = next_chore(player);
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
    qd_stage *stage = player->stage;
    const qd_spec usual = qd_spec_at(0, NULL);
    const uint32_t side_count = stage->side_count;
    const bool is_verifying = stage->sides[0].is_verifying;
    qd_spec chosen[QD_MAX_SIDES];
    for (uint32_t side = 0; side < side_count; side++) {
        chosen[side] = stage->sides[side].spec;
        stage->sides[side].is_verifying = false;
        (void)qd_stage_set_broad(stage, side, &usual, NULL);
    }
    while (has_save_waiting(player) && !player->has_failed) {
        (void)do_chore(player, next_chore(player));
    }
    for (uint32_t side = 0; side < stage->side_count; side++) {
        stage->sides[side].is_verifying = is_verifying;
        if (side < side_count) {
            (void)qd_stage_set_broad(stage, side, &chosen[side], NULL);
        }
    }
    player->is_slow = true; /* for all that is known */
}

uint64_t qd_player_revision(const qd_player *player) {
    const qd_stage *stage = player->stage;
    return stage->is_mid_step || stage->is_spoilt ? 0
                                                  : player->past_revisions + stage->revision + 1;
}

bool qd_player_is_slow(const qd_player *player) {
    return player->is_slow;
}

bool qd_player_has_news(const qd_player *player) {
    const bool is_quiet = player->errand != QD_ERRAND_NONE && !player->is_slow &&
                          qd_clock_ms() - player->errand_since_ms < QUIET_ERRAND_MS;
    return player->has_news && !is_quiet;
}
