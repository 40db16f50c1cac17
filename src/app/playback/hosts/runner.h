/* The player's end of an exchange: the same loop on a thread, in a process or inline. */
#ifndef QD_APP_PLAYBACK_HOSTS_RUNNER_H
#define QD_APP_PLAYBACK_HOSTS_RUNNER_H

#include "app/os/process.h"
#include "app/playback/hosts/exchange.h"
#include "base/os/thread.h"

typedef struct qd_runner {
    qd_exchange *exchange;
    qd_player *player;
    qd_checkpoint checkpoint;
    const qd_frame *published; /* the latest */
    bool steps_once_a_turn;

    /* What the interrupt reads, from any thread that works for the player. */
    uint32_t interrupts_heard;
    double patient_until_ms;
    qd_interrupt has_input;
    qd_thread input_thread;
    atomic_bool had_input;
} qd_runner;

/* Opens the input and publishes the first frame. The runner must not move afterwards, and its
 * player is the caller's to destroy. */
qd_status qd_runner_open(qd_runner *runner, const qd_host_def *def, qd_exchange *exchange,
                         qd_error *error);

/* Takes commands, steps and publishes. Returns as qd_player_advance does. */
double qd_runner_turn(qd_runner *runner);

/* Takes turns until the exchange is stopping. The doorbell ends a sleep. */
void qd_runner_loop(qd_runner *runner, const qd_doorbell *doorbell);

/* The last turn, so that a save asked for just before quitting is not lost. */
void qd_runner_wind_up(qd_runner *runner);

#endif
