/* Moving through a scene's lesson. */
#include "app/playback/player_state.h"

qd_status qd_player_take_lesson_step(qd_player *player, qd_error *error) {
    qd_simulation *simulation = player->simulation;
    const qd_lesson_step *step = &simulation->lesson.steps[simulation->lesson.at];
    if (simulation->side_count > 1 && (step->has_view || step->has_against)) {
        qd_simulation_unsplit(simulation);
    }
    if (step->has_view) {
        player->inspector.unfolding.stage = QD_STAGE_NONE;
        player->drag.is_on = false;
    }
    for (uint32_t side = 0; side < QD_MAX_SIDES; side++) {
        player->inspector.diagnoses[side].freshness.is_set = false;
    }
    player->is_slow = true; /* for all that is known */
    if (step->has_broad) {
        QD_TRY(qd_simulation_set_broad(simulation, 0, &step->broad, error));
    }
    QD_TRY(qd_player_take_view(player, &step->view, error));
    return step->has_against ? qd_simulation_split(simulation, &step->against, error) : QD_OK;
}

qd_status qd_handle_lesson(qd_player *player, const qd_player_command *command, qd_error *error) {
    qd_lesson *lesson = &player->simulation->lesson;
    const uint32_t from = lesson->at;
    const bool is_onward = command->amount >= 0;
    if (lesson->count == 0) {
        qd_player_notify(player, "This scene has no lesson. Press O and type \"lesson\" for one.");
        return QD_OK;
    }
    if (from == (is_onward ? lesson->count - 1 : 0)) {
        qd_player_notify(player, is_onward
                                     ? "That is the end of the lesson. Tab opens the next scene."
                                     : "This is the first step.");
        return QD_OK;
    }
    const uint32_t to = is_onward ? from + 1 : from - 1;
    if (lesson->steps[to].restarts && player->has_unsaved_work && !command->discards) {
        player->refusals++;
        return QD_OK;
    }
    lesson->at = to;
    if (!lesson->steps[to].restarts) {
        return qd_player_take_lesson_step(player, error);
    }
    /* Commands that are still waiting came after this one, so they are meant for the new step. */
    const uint32_t waiting = player->waiting.count;
    const qd_status status = qd_player_restart(player, error);
    player->waiting.count = waiting;
    if (status != QD_OK) {
        lesson = &player->simulation->lesson;
        lesson->at = from < lesson->count ? from : 0;
    }
    return status;
}
