/* The commands that change the selected body, or the whole gas. Each becomes an edit. */
#include "app/playback/player_state.h"

static const double MASS_FACTOR = 2;
static const double FACTOR = 1.25; /* of a size, a speed, the temperature or the width */
static const double TURN = QD_PI / 12;

static double stepped(double factor, const qd_player_command *command) {
    return command->amount >= 0 ? factor : 1 / factor;
}

/* A body at rest is set going as fast as it takes to draw a clear arrow. */
static qd_vec2 changed_velocity(qd_player *player, const qd_player_command *command,
                                qd_body_ref body) {
    const qd_vec2 velocity = body.slice->velocity[body.row];
    if (command->verb == QD_DO_TURN_VELOCITY) {
        const double angle = command->amount >= 0 ? TURN : -TURN;
        return qd_add_scaled(qd_scale(velocity, cos(angle)), (qd_vec2){-velocity.y, velocity.x},
                             sin(angle));
    }
    if (qd_length(velocity) == 0 && command->amount >= 0) {
        return (qd_vec2){2 * body.slice->half[body.row].x /
                             qd_inspector_arrow_seconds(&player->inspector, player->simulation),
                         0};
    }
    return qd_scale(velocity, stepped(FACTOR, command));
}

static qd_status change_body(qd_player *player, const qd_player_command *command, qd_error *error) {
    qd_side *side = player->simulation->sides;
    uint32_t items[QD_MOST_SELECTED];
    if (qd_inspector_find_selected(&player->inspector, side, items) == 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "select a body first: click it, or press N");
    }
    const qd_body_ref body = qd_world_item(side->world, items[0]);
    qd_edit edit = {.kind = QD_EDIT_SIZE,
                    .value = body.slice->id[body.row],
                    .factor = stepped(FACTOR, command)};
    if (edit.value >= QD_FIRST_WALL_ID ||
        (body.slice->role != QD_ROLE_FREE && command->verb != QD_DO_SCALE_SIZE)) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED, "that can be changed only for a free body");
    }
    if (command->verb == QD_DO_SCALE_MASS) {
        edit.kind = QD_EDIT_MASS;
        edit.factor = stepped(MASS_FACTOR, command);
    } else if (command->verb != QD_DO_SCALE_SIZE) {
        edit.kind = QD_EDIT_VELOCITY;
        edit.velocity = changed_velocity(player, command, body);
    }
    QD_TRY(qd_player_edit(player, edit, error));
    qd_player_notify_body(player, edit.value);
    return QD_OK;
}

void qd_player_notify_body(qd_player *player, uint32_t id) {
    qd_side *side = player->simulation->sides;
    uint32_t item;
    if (qd_world_find_id(side->world, id, &item)) {
        char words[QD_MESSAGE_SIZE];
        qd_text text = qd_text_over(words, sizeof words);
        qd_selected_describe(side, item, &text);
        qd_player_notify(player, "%s", words);
    }
}

static qd_status change_gas(qd_player *player, const qd_player_command *command, qd_error *error) {
    const bool is_heat = command->verb == QD_DO_HEAT;
    QD_TRY(qd_player_edit(player,
                          (qd_edit){.kind = is_heat ? QD_EDIT_HEAT : QD_EDIT_WIDTH,
                                    .factor = stepped(FACTOR, command)},
                          error));
    qd_world *world = qd_simulation_world(player->simulation);
    qd_measurements measured = qd_measurements_default();
    QD_TRY(qd_world_measure(world, NULL, &measured, error));
    if (is_heat) {
        qd_player_notify(player, "%s: the temperature kT is %s.",
                         command->amount >= 0 ? "Heated" : "Cooled",
                         qd_word_length(measured.temperature).text);
    } else {
        qd_player_notify(
            player, "%s at the same temperature: the world is %s wide, and bodies cover %s of it.",
            command->amount >= 0 ? "Expanded" : "Compressed",
            qd_word_length(qd_world_get_def(world)->size.x).text,
            qd_word_share(measured.cover).text);
    }
    return QD_OK;
}

qd_status qd_handle_physics(qd_player *player, const qd_player_command *command, qd_error *error) {
    if (qd_simulation_world(player->simulation) == NULL) {
        return qd_simulation_refuse_edit(error);
    }
    const bool is_gas = command->verb == QD_DO_HEAT || command->verb == QD_DO_WIDEN;
    return (is_gas ? change_gas : change_body)(player, command, error);
}
