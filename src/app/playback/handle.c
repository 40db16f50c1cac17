/* Which function handles each command, and when. */
#include "app/playback/player_state.h"

enum {
    MOST_WAITING = 1024
};

typedef enum urgency {
    AT_STEP_END, /* needs a world that is between steps */
    IN_TURN,     /* abandons a slow step, but does not pass commands that are waiting */
    AT_ONCE
} urgency;

static const struct {
    qd_verb_fn *handle;
    urgency when;
} VERBS[QD_VERB_COUNT] = {
    [QD_DO_TOGGLE_PAUSE] = {qd_handle_time, AT_ONCE},
    [QD_DO_STEP] = {qd_handle_time, IN_TURN},
    [QD_DO_SEEK] = {qd_handle_time, IN_TURN},
    [QD_DO_RUN_TO] = {qd_handle_time, IN_TURN},
    [QD_DO_SLOWEST] = {qd_handle_time, IN_TURN},
    [QD_DO_SCALE_SPEED] = {qd_handle_time, AT_ONCE},
    [QD_DO_RESTART] = {qd_handle_file, AT_ONCE},
    [QD_DO_QUIT] = {qd_handle_file, AT_ONCE},
    [QD_DO_OPEN] = {qd_handle_file, AT_ONCE},
    [QD_DO_NEXT_SCENE] = {qd_handle_file, AT_ONCE},
    [QD_DO_SAVE] = {qd_handle_file, AT_STEP_END},
    [QD_DO_LESSON_STEP] = {qd_handle_lesson, AT_STEP_END},
    [QD_DO_NEXT_BROAD] = {qd_handle_broad, AT_ONCE},
    [QD_DO_SET_BROAD] = {qd_handle_broad, AT_ONCE},
    [QD_DO_SCALE_PARAMETER] = {qd_handle_broad, AT_ONCE},
    [QD_DO_TOGGLE_SPLIT] = {qd_handle_broad, AT_STEP_END},
    [QD_DO_TOGGLE_GAME] = {qd_handle_broad, AT_ONCE},
    [QD_DO_TOGGLE_VERIFY] = {qd_handle_broad, AT_ONCE},
    [QD_DO_TOGGLE_SOLVER] = {qd_handle_setting, AT_STEP_END},
    [QD_DO_NEXT_SEARCH] = {qd_handle_setting, AT_STEP_END},
    [QD_DO_NEXT_PATTERN] = {qd_handle_setting, AT_STEP_END},
    [QD_DO_TOGGLE_SEPARATION] = {qd_handle_setting, AT_STEP_END},
    [QD_DO_TOGGLE_CORNERS] = {qd_handle_setting, AT_STEP_END},
    [QD_DO_SCALE_BODIES] = {qd_handle_edit, AT_STEP_END},
    [QD_DO_ADD_CIRCLE] = {qd_handle_edit, AT_STEP_END},
    [QD_DO_ADD_BOX] = {qd_handle_edit, AT_STEP_END},
    [QD_DO_DELETE] = {qd_handle_edit, AT_STEP_END},
    [QD_DO_DELETE_SELECTED] = {qd_handle_edit, AT_STEP_END},
    [QD_DO_GRAB] = {qd_handle_edit, AT_STEP_END},
    [QD_DO_RELEASE] = {qd_handle_edit, AT_STEP_END},
    [QD_DO_PAINT] = {qd_handle_edit, AT_STEP_END},
    [QD_DO_PAINT_COST] = {qd_handle_edit, AT_STEP_END},
    [QD_DO_ERASE] = {qd_handle_edit, AT_STEP_END},
    [QD_DO_SCALE_MASS] = {qd_handle_physics, AT_STEP_END},
    [QD_DO_SCALE_SIZE] = {qd_handle_physics, AT_STEP_END},
    [QD_DO_SCALE_VELOCITY] = {qd_handle_physics, AT_STEP_END},
    [QD_DO_TURN_VELOCITY] = {qd_handle_physics, AT_STEP_END},
    [QD_DO_HEAT] = {qd_handle_physics, AT_STEP_END},
    [QD_DO_WIDEN] = {qd_handle_physics, AT_STEP_END},
    [QD_DO_UNDO] = {qd_handle_edit, AT_STEP_END},
    [QD_DO_NEXT_COLLISION] = {qd_handle_collision, AT_STEP_END},
    [QD_DO_COLLISION_STAGE] = {qd_handle_collision, AT_STEP_END},
    [QD_DO_SELECT] = {qd_handle_selection, IN_TURN},
    [QD_DO_SELECT_NEXT] = {qd_handle_selection, IN_TURN},
    [QD_DO_SELECT_NONE] = {qd_handle_selection, IN_TURN},
    [QD_DO_WATCH_SEARCH] = {qd_handle_selection, IN_TURN},
    [QD_DO_STOP_WATCHING] = {qd_handle_selection, IN_TURN},
    [QD_DO_MOVE_END] = {qd_handle_search, IN_TURN},
    [QD_DO_STEP_SEARCH] = {qd_handle_search, IN_TURN},
    [QD_DO_SEEK_SEARCH] = {qd_handle_search, IN_TURN},
    [QD_DO_NEXT_HEURISTIC] = {qd_handle_search, IN_TURN},
    [QD_DO_TOGGLE_SMOOTH] = {qd_handle_search, IN_TURN},
    [QD_DO_TOGGLE_NEAREST] = {qd_handle_search, IN_TURN},
    [QD_DO_NEXT_UNIT] = {qd_handle_search, IN_TURN},
    [QD_DO_TOGGLE_NEIGHBOURS] = {qd_handle_search, IN_TURN},
};

bool qd_verb_is_urgent(qd_verb verb) {
    return VERBS[verb].when != AT_STEP_END;
}

bool qd_verb_is_work(qd_verb verb) {
    return VERBS[verb].handle == qd_handle_edit || VERBS[verb].handle == qd_handle_physics;
}

void qd_player_execute(qd_player *player, const qd_player_command *command) {
    qd_error error;
    const bool is_finite = qd_vec2_is_finite(command->point) && qd_vec2_is_finite(command->to) &&
                           qd_vec2_is_finite(command->velocity) && isfinite(command->factor) &&
                           isfinite(command->reach);
    if (!is_finite) {
        qd_error_set(&error, QD_ERROR_ARGUMENT, "that place is out of reach");
    }
    if (!is_finite || VERBS[command->verb].handle(player, command, &error) != QD_OK) {
        qd_player_notify_error(player, &error);
    }
}

static bool must_wait(const qd_player *player, qd_verb verb) {
    const bool is_on_jump = player->jump != QD_JUMP_NONE || player->simulation->needs_restore;
    switch (VERBS[verb].when) {
    case AT_STEP_END:
        return player->waiting.count > 0 || is_on_jump || player->simulation->is_mid_step;
    case IN_TURN:
        return player->waiting.count > 0 || (is_on_jump && VERBS[verb].handle != qd_handle_time);
    case AT_ONCE:
        break;
    }
    return false;
}

void qd_player_handle(qd_player *player, const qd_player_command *command) {
    player->commands_taken++;
    player->has_news = true;
    player->has_failed = false;
    if (!must_wait(player, command->verb)) {
        qd_player_execute(player, command);
    } else if (command->verb == QD_DO_SAVE) {
        if (!QD_ARRAY_PUSH(&player->memory, &player->waiting, *command)) {
            qd_player_notify_saved(player, command->text, "out of memory");
        }
    } else if (player->waiting.count >= MOST_WAITING ||
               !QD_ARRAY_PUSH(&player->memory, &player->waiting, *command)) {
        qd_player_notify(player,
                         "Too many changes are waiting for this step; that one was dropped.");
        player->notice.is_error = true;
    }
}
