/* When each command is handled, and the verbs of time and of questions. */
#include "app/playback/player_state.h"
#include "broad/wording.h"
#include "world/agents.h"

enum {
    MOST_WAITING = 1024
};

static const double LEAST_SPEED = 1.0 / 256;
static const double GREATEST_SPEED = 1024;

typedef enum urgency {
    AT_STEP_END, /* needs a world that is between steps */
    IN_TURN,     /* abandons a slow step, but does not pass commands that are waiting */
    AT_ONCE
} urgency;

static const struct {
    qd_verb_fn *handle;
    urgency when;
    bool is_work;
} VERBS[QD_VERB_COUNT] = {
    [QD_DO_TOGGLE_PAUSE] = {qd_handle_time, .when = AT_ONCE},
    [QD_DO_STEP] = {qd_handle_time, .when = IN_TURN},
    [QD_DO_SEEK] = {qd_handle_time, .when = IN_TURN},
    [QD_DO_RUN_TO] = {qd_handle_time, .when = IN_TURN},
    [QD_DO_SLOWEST] = {qd_handle_time, .when = IN_TURN},
    [QD_DO_SCALE_SPEED] = {qd_handle_time, .when = AT_ONCE},
    [QD_DO_RESTART] = {qd_handle_file, .when = AT_ONCE},
    [QD_DO_QUIT] = {qd_handle_file, .when = AT_ONCE},
    [QD_DO_OPEN] = {qd_handle_file, .when = AT_ONCE},
    [QD_DO_NEXT_SCENE] = {qd_handle_file, .when = AT_ONCE},
    [QD_DO_SAVE] = {qd_handle_file, .when = AT_STEP_END},
    [QD_DO_NEXT_BROAD] = {qd_handle_broad, .when = AT_ONCE},
    [QD_DO_SET_BROAD] = {qd_handle_broad, .when = AT_ONCE},
    [QD_DO_SCALE_PARAMETER] = {qd_handle_broad, .when = AT_ONCE},
    [QD_DO_TOGGLE_SPLIT] = {qd_handle_broad, .when = AT_STEP_END},
    [QD_DO_TOGGLE_VERIFY] = {qd_handle_broad, .when = AT_ONCE},
    [QD_DO_TOGGLE_SOLVER] = {qd_handle_switch, .when = AT_STEP_END},
    [QD_DO_NEXT_SEARCH] = {qd_handle_switch, .when = AT_STEP_END},
    [QD_DO_NEXT_PATTERN] = {qd_handle_switch, .when = AT_STEP_END},
    [QD_DO_TOGGLE_SEPARATION] = {qd_handle_switch, .when = AT_STEP_END},
    [QD_DO_TOGGLE_CORNERS] = {qd_handle_switch, .when = AT_STEP_END},
    [QD_DO_SCALE_BODIES] = {qd_handle_switch, .when = AT_STEP_END, .is_work = true},
    [QD_DO_ADD_CIRCLE] = {qd_handle_hand, .when = AT_STEP_END, .is_work = true},
    [QD_DO_ADD_BOX] = {qd_handle_hand, .when = AT_STEP_END, .is_work = true},
    [QD_DO_DELETE] = {qd_handle_hand, .when = AT_STEP_END, .is_work = true},
    [QD_DO_DELETE_SELECTED] = {qd_handle_hand, .when = AT_STEP_END, .is_work = true},
    [QD_DO_GRAB] = {qd_handle_hand, .when = AT_STEP_END, .is_work = true},
    [QD_DO_RELEASE] = {qd_handle_hand, .when = AT_STEP_END, .is_work = true},
    [QD_DO_PAINT] = {qd_handle_hand, .when = AT_STEP_END, .is_work = true},
    [QD_DO_ERASE] = {qd_handle_hand, .when = AT_STEP_END, .is_work = true},
    [QD_DO_SELECT] = {qd_handle_question, .when = IN_TURN},
    [QD_DO_SELECT_NEXT] = {qd_handle_question, .when = IN_TURN},
    [QD_DO_SELECT_NONE] = {qd_handle_question, .when = IN_TURN},
    [QD_DO_WATCH_SEARCH] = {qd_handle_question, .when = IN_TURN},
    [QD_DO_STOP_WATCHING] = {qd_handle_question, .when = IN_TURN},
};

bool qd_verb_is_urgent(qd_verb verb) {
    return VERBS[verb].when != AT_STEP_END;
}

bool qd_verb_is_work(qd_verb verb) {
    return VERBS[verb].is_work;
}

void qd_player_carry_out(qd_player *player, const qd_player_command *command) {
    qd_error error;
    const bool is_sound = qd_vec2_is_finite(command->point) && qd_vec2_is_finite(command->to) &&
                          qd_vec2_is_finite(command->velocity) && isfinite(command->factor) &&
                          isfinite(command->reach);
    if (!is_sound) {
        qd_error_set(&error, QD_ERROR_ARGUMENT, "that place is out of reach");
    }
    if (!is_sound || VERBS[command->verb].handle(player, command, &error) != QD_OK) {
        qd_player_tell_error(player, &error);
    }
}

static bool must_wait(const qd_player *player, qd_verb verb) {
    const bool is_on_jump = player->jump != QD_JUMP_NONE || player->simulation->is_spoilt;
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
        qd_player_carry_out(player, command);
    } else if (command->verb == QD_DO_SAVE) {
        if (!QD_ARRAY_PUSH(&player->memory, &player->waiting, *command)) {
            qd_player_tell_saved(player, command->text, "out of memory");
        }
    } else if (player->waiting.count >= MOST_WAITING ||
               !QD_ARRAY_PUSH(&player->memory, &player->waiting, *command)) {
        qd_player_tell(player, "Too many changes are waiting for this step; that one was dropped.");
        player->notice.is_error = true;
    }
}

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
        qd_player_tell(player, "This is as far back as it goes.");
    } else if (qd_simulation_world(simulation) == NULL) {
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
}

qd_status qd_handle_time(qd_player *player, const qd_player_command *command, qd_error *error) {
    (void)error;
    qd_pace *pace = &player->pace;
    switch (command->verb) {
    case QD_DO_TOGGLE_PAUSE:
        if (player->jump == QD_JUMP_RUN || player->jump == QD_JUMP_SLOWEST) {
            player->jump = QD_JUMP_NONE;
        } else {
            player->is_paused = !player->is_paused;
        }
        break;
    case QD_DO_STEP:
        step_by(player, command->amount);
        break;
    case QD_DO_SLOWEST:
        qd_player_start_jump(player, QD_JUMP_SLOWEST, 0);
        break;
    case QD_DO_SCALE_SPEED:
        pace->speed = command->factor > 0
                          ? qd_clamp(pace->speed * command->factor, LEAST_SPEED, GREATEST_SPEED)
                          : 1;
        qd_player_tell(player, "Speed: %.3g times real time.", pace->speed);
        break;
    default:
        go_to(player, command);
    }
    return QD_OK;
}

static void select_at(qd_inspector *inspector, const qd_side *side,
                      const qd_player_command *command) {
    uint32_t item;
    if (!qd_side_pick(side, command->point, command->reach, &item)) {
        inspector->selected_count = 0;
        return;
    }
    uint32_t first;
    const bool is_second = inspector->selected_count == 1 &&
                           qd_side_find(side, inspector->selected[0], &first) && first != item;
    inspector->selected[is_second] = qd_side_tag(side, item);
    inspector->selected_count = is_second ? 2 : 1;
}

/* Ids are taken round a circle, so the one after the last is the first. */
static void select_next(qd_inspector *inspector, const qd_side *side,
                        const qd_player_command *command) {
    const uint32_t slot = qd_min_u32(command->side != 0, inspector->selected_count);
    const uint32_t known = qd_min_u32(slot + 1, inspector->selected_count);
    const bool is_onward = command->amount >= 0;
    const uint32_t from = known > 0   ? inspector->selected[known - 1].id
                          : is_onward ? UINT32_MAX
                                      : 0;
    uint32_t other = UINT32_MAX;
    if (slot > 0 || inspector->selected_count > 1) {
        (void)qd_side_find(side, inspector->selected[1 - slot], &other);
    }
    uint64_t least_gap = UINT64_MAX;
    for (uint32_t item = 0; item < qd_side_item_count(side); item++) {
        const qd_tag tag = qd_side_tag(side, item);
        const uint32_t gap = is_onward ? tag.id - from - 1 : from - tag.id - 1;
        if (gap < least_gap && item != other) {
            least_gap = gap;
            inspector->selected[slot] = tag;
            inspector->selected_count = qd_max_u32(inspector->selected_count, slot + 1);
        }
    }
}

static void tell_selection(qd_player *player) {
    qd_side *side = player->simulation->sides;
    uint32_t items[QD_MOST_SELECTED];
    const uint32_t count = qd_inspector_find_selected(&player->inspector, side, items);
    const qd_names names = qd_side_names(side);
    char words[QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(words, sizeof words);
    qd_word_items(&text, &names, items, count);
    qd_player_tell(player, "Selected: %s.", count > 0 ? words : "nothing");
}

/* With an agent selected, it is that agent's latest search. */
static qd_status watch_search(qd_player *player, const qd_player_command *command,
                              qd_error *error) {
    const qd_world *world = qd_simulation_world(player->simulation);
    if (world == NULL || qd_world_get_def(world)->map == NULL) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED, "this scene has no tile map to search");
    }
    qd_watch watch = {.is_on = true,
                      .from = qd_tile_under(world, command->point),
                      .to = qd_tile_under(world, command->to),
                      .first_step = player->simulation->step};
    uint32_t agent;
    if (qd_inspector_selected_agent(&player->inspector, &agent)) {
        const qd_crowd *crowd = qd_agents_crowd(world);
        qd_crowd_wait(crowd);
        watch.from = crowd->agents[agent].origin;
        watch.to = crowd->agents[agent].goal;
    }
    QD_TRY(qd_tilemap_check_open(qd_world_get_def(world)->map, watch.from, "start", error));
    QD_TRY(qd_tilemap_check_open(qd_world_get_def(world)->map, watch.to, "goal", error));
    qd_searcher_destroy(player->inspector.watch.searcher);
    player->inspector.watch = watch;
    return QD_OK;
}

qd_status qd_handle_question(qd_player *player, const qd_player_command *command, qd_error *error) {
    qd_inspector *inspector = &player->inspector;
    switch (command->verb) {
    case QD_DO_SELECT:
        select_at(inspector, player->simulation->sides, command);
        tell_selection(player);
        return QD_OK;
    case QD_DO_SELECT_NEXT:
        select_next(inspector, player->simulation->sides, command);
        tell_selection(player);
        return QD_OK;
    case QD_DO_WATCH_SEARCH:
        return watch_search(player, command, error);
    case QD_DO_STOP_WATCHING:
        inspector->watch.is_on = false;
        return QD_OK;
    default:
        inspector->selected_count = 0;
        return QD_OK;
    }
}
