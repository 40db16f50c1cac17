#include "app/playback/hosts/runner.h"

#include "base/jobs.h"

/* Work that ends within this is not abandoned, since a whole step is more use than half of one. */
#define PATIENCE_MS 12.0
#define LONGEST_SLEEP_MS 1000.0

static bool is_wanted_elsewhere(void *user) {
    qd_runner *runner = user;
    const bool is_urged = atomic_load(&runner->exchange->interrupts) != runner->interrupts_heard;
    if ((!is_urged && runner->has_input.requested == NULL) ||
        qd_clock_ms() < runner->patient_until_ms) {
        return false;
    }
    if (qd_thread_is_self(runner->input_thread) && qd_interrupt_requested(&runner->has_input)) {
        atomic_store(&runner->had_input, true);
    }
    return is_urged || atomic_load(&runner->had_input);
}

static void publish(qd_runner *runner, bool is_hurried) {
    qd_exchange *exchange = runner->exchange;
    qd_frame *frame = &exchange->frames[exchange->frame_slots.writing];
    qd_player_publish(runner->player, is_hurried, frame);
    runner->published = frame;
    /* First, so that a paused world is kept as soon as it is seen. */
    if (!is_hurried) {
        qd_checkpoint_update(&runner->checkpoint, runner->player, frame);
    }
    qd_triple_publish(&exchange->frame_slots);
}

qd_status qd_runner_open(qd_runner *runner, const qd_host_def *def, qd_exchange *exchange,
                         qd_error *error) {
    runner->exchange = exchange;
    QD_TRY(
        qd_player_create(def, (qd_interrupt){is_wanted_elsewhere, runner}, &runner->player, error));
    publish(runner, false);
    if (def->mode == QD_HOST_INLINE) {
        runner->steps_once_a_turn = def->steps_once_a_frame;
        runner->has_input = def->has_input;
        runner->input_thread = qd_thread_self();
    }
    return QD_OK;
}

typedef struct post {
    bool has_command, is_urgent;
} post;

/* Handling is never abandoned, so that no command is lost. */
static post take_commands(qd_runner *runner) {
    qd_exchange *exchange = runner->exchange;
    const uint32_t interrupts = atomic_load(&exchange->interrupts);
    post taken = {.is_urgent = interrupts != runner->interrupts_heard};
    runner->interrupts_heard = interrupts;
    runner->patient_until_ms = INFINITY;
    atomic_store(&runner->had_input, false);
    if (qd_triple_take(&exchange->view_slots)) {
        qd_player_look(runner->player, &exchange->views[exchange->view_slots.reading]);
    }
    qd_player_command command;
    for (uint32_t i = 0; i < QD_QUEUE_SLOTS && qd_exchange_pop(exchange, &command); i++) {
        qd_player_handle(runner->player, &command);
        taken.has_command = true;
    }
    runner->patient_until_ms = qd_clock_ms() + PATIENCE_MS;
    return taken;
}

double qd_runner_turn(qd_runner *runner) {
    const post taken = take_commands(runner);
    /* A key's effect is shown first, not after another slow step. */
    const bool is_slow = qd_player_is_slow(runner->player) && !runner->steps_once_a_turn;
    const bool is_hurried = is_slow && taken.is_urgent;
    double idle_ms = 0;
    if (runner->steps_once_a_turn) {
        qd_player_advance_once(runner->player);
    } else if (!is_hurried && !(is_slow && taken.has_command)) {
        idle_ms = qd_player_advance(runner->player, qd_clock_ms());
    }
    const double advanced_at_ms = qd_clock_ms();
    if (qd_player_has_news(runner->player)) {
        publish(runner, is_hurried);
    } else if (!runner->published->is_seeking && isinf(idle_ms)) {
        qd_checkpoint_update(&runner->checkpoint, runner->player, runner->published);
    }
    return qd_player_has_news(runner->player) ? 0 : idle_ms - (qd_clock_ms() - advanced_at_ms);
}

void qd_runner_loop(qd_runner *runner, const qd_doorbell *doorbell) {
    while (!atomic_load(&runner->exchange->is_stopping)) {
        qd_doorbell_wait(doorbell, qd_min(qd_runner_turn(runner), LONGEST_SLEEP_MS));
    }
    qd_runner_wind_up(runner);
}

void qd_runner_wind_up(qd_runner *runner) {
    (void)take_commands(runner);
    runner->patient_until_ms = INFINITY;
    qd_player_finish_saves(runner->player);
}
