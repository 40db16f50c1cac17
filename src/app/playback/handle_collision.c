/* The commands that run to a collision and unfold it. */
#include "app/playback/player_state.h"

static void notify_stage(qd_player *player) {
    char words[QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(words, sizeof words);
    qd_unfolding_describe(&player->inspector.unfolding, &text);
    if (player->inspector.unfolding.stage == QD_STAGE_EXCHANGE) {
        qd_unfolding_describe_outcome(&player->inspector.unfolding, &text);
    }
    qd_player_notify(player, "%s", words);
}

static bool unfold(qd_player *player, uint32_t place) {
    qd_inspector *inspector = &player->inspector;
    const uint32_t *id = inspector->selected_count > 0 ? &inspector->selected[0].id : NULL;
    const bool is_found =
        qd_unfolding_begin(&inspector->unfolding, player->simulation->sides, place, id);
    if (is_found) {
        notify_stage(player);
    }
    return is_found;
}

qd_status qd_player_seek_collision(qd_player *player, qd_error *error) {
    player->simulation->records_collisions = true;
    QD_TRY(qd_simulation_step(player->simulation, error));
    if (unfold(player, 0)) {
        player->jump = QD_JUMP_NONE;
    } else if (player->simulation->step >= player->target) {
        player->jump = QD_JUMP_NONE;
        qd_player_notify(player, "No collision%s came in %s steps.",
                         player->inspector.selected_count > 0 ? " of the selected body" : "",
                         qd_number_grouped(QD_HISTORY_STEPS).text);
    }
    return QD_OK;
}

qd_status qd_handle_collision(qd_player *player, const qd_player_command *command,
                              qd_error *error) {
    const qd_simulation *simulation = player->simulation;
    qd_unfolding *unfolding = &player->inspector.unfolding;
    const bool is_unfolding = qd_unfolding_is_at(unfolding, simulation->step);
    if (qd_simulation_world(simulation) == NULL) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                       "a box list has no masses or speeds, so no collisions");
    }
    if (command->verb == QD_DO_COLLISION_STAGE && is_unfolding) {
        unfolding->stage =
            (qd_collision_stage)qd_clamp((double)unfolding->stage + (command->amount < 0 ? -1 : 1),
                                         QD_STAGE_OVERLAP, QD_STAGE_EXCHANGE);
        notify_stage(player);
    } else if (qd_free_body_count(qd_simulation_world(simulation)) == 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "there is no free body to collide; add one first");
    } else if (!is_unfolding || !unfold(player, unfolding->place + 1)) {
        qd_player_start_jump(player, QD_JUMP_COLLISION, simulation->step + QD_HISTORY_STEPS);
    }
    return QD_OK;
}
