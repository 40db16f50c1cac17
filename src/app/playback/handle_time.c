/* The commands that pause, step, seek and set the speed. */
#include "app/playback/player_state.h"

/* The step that the commands so far lead to. */
static uint64_t destination(const qd_player *player) {
    const bool has_target = player->jump == QD_JUMP_SEEK || player->jump == QD_JUMP_RUN;
    return has_target ? player->target : player->simulation->step;
}

static void step_by(qd_player *player, int64_t amount) {
    const qd_simulation *simulation = player->simulation;
    const uint64_t from = destination(player);
    const uint64_t first = qd_simulation_first_step(simulation);
    uint64_t target = from + (uint64_t)amount;
    if (amount < 0 && -(uint64_t)amount > from - first) {
        target = first;
        qd_player_notify(player, "This is as far back as it goes.");
    } else if (qd_simulation_world(simulation) == NULL && simulation->feed == NULL) {
        target %= qd_simulation_last_step(simulation) + 1;
    }
    qd_player_start_jump(player, amount > 1 ? QD_JUMP_RUN : QD_JUMP_SEEK, target);
}

static void go_to(qd_player *player, const qd_player_command *command) {
    const qd_simulation *simulation = player->simulation;
    const uint64_t first = qd_simulation_first_step(simulation);
    const uint64_t last = qd_simulation_last_step(simulation) > destination(player)
                              ? qd_simulation_last_step(simulation)
                              : destination(player);
    const bool is_run = command->verb == QD_DO_RUN_TO && qd_simulation_world(simulation) != NULL;
    uint64_t target = command->amount > (int64_t)first ? (uint64_t)command->amount : first;
    target = target > last && !is_run ? last : target;
    qd_player_start_jump(player, is_run ? QD_JUMP_RUN : QD_JUMP_SEEK, target);
    if (command->amount == INT64_MAX && simulation->feed != NULL && !simulation->news.has_ended) {
        player->is_paused = false;
        player->simulation->is_live = true;
        qd_player_notify(player, "Live.");
    }
}

qd_status qd_handle_time(qd_player *player, const qd_player_command *command, qd_error *error) {
    (void)error;
    qd_pace *pace = &player->pace;
    switch (command->verb) {
    case QD_DO_TOGGLE_PAUSE:
        if (player->jump != QD_JUMP_NONE && player->jump != QD_JUMP_SEEK) {
            player->jump = QD_JUMP_NONE;
        } else {
            player->is_paused = !player->is_paused;
            player->simulation->is_live = false;
        }
        break;
    case QD_DO_STEP:
        step_by(player, command->amount);
        break;
    case QD_DO_SLOWEST:
        qd_player_start_jump(player, QD_JUMP_SLOWEST, 0);
        break;
    case QD_DO_SCALE_SPEED:
        pace->speed = command->factor > 0 ? qd_clamp(pace->speed * command->factor, QD_LEAST_SPEED,
                                                     QD_GREATEST_SPEED)
                                          : 1;
        qd_player_notify(player, "Speed: %.3g times real time.", pace->speed);
        break;
    default:
        go_to(player, command);
    }
    return QD_OK;
}
