/* The commands that choose how pairs are found and checked. */
#include "app/playback/player_state.h"
#include "io/choices.h"

#include <string.h>

/* Where a parameter that is chosen from the data starts from, when the user takes it over. */
static const double FIRST_LEAF = 32;
static const double FIRST_DEPTH = 12;
static const double FIRST_CELL_IN_SIZES = 2;

static qd_status scale_parameter(qd_player *player, const qd_player_command *command, qd_spec *spec,
                                 qd_error *error) {
    const int place = qd_spec_find(spec, command->text);
    if (place < 0) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED, "%s has no %.32s setting", spec->name,
                       command->text);
    }
    const qd_parameter *parameter = &spec->algorithm->parameters[place];
    const bool is_depth = strcmp(parameter->key, "depth") == 0;
    const bool is_up = command->amount >= 0;
    double value = spec->parameters[place];
    if (value == 0 && parameter->usual == 0) {
        const double size =
            qd_inspector_body_stats(&player->inspector, player->simulation)->usual_size;
        const double round_size = exp2(round(log2(FIRST_CELL_IN_SIZES * size)));
        value = is_depth ? FIRST_DEPTH : parameter->whole ? FIRST_LEAF : round_size;
    }
    value = is_depth ? value + (is_up ? 1 : -1) : value * (is_up ? 2 : 0.5);
    value = parameter->whole ? ceil(value) : value;
    spec->parameters[place] = qd_clamp(value, parameter->least, parameter->most);
    return QD_OK;
}

/* Without memory, the settings are merely forgotten. */
static void remember(qd_player *player, uint32_t side) {
    const qd_spec *spec = &player->simulation->sides[side].spec;
    for (uint32_t i = 0; i < player->left_specs[side].count; i++) {
        if (player->left_specs[side].items[i].index == spec->index) {
            player->left_specs[side].items[i] = *spec;
            return;
        }
    }
    (void)QD_ARRAY_PUSH(&player->memory, &player->left_specs[side], *spec);
}

/* That broad phase as it was left on this side, if it has been there. */
static qd_spec recall(const qd_player *player, uint32_t side, qd_spec usual) {
    for (uint32_t i = 0; i < player->left_specs[side].count; i++) {
        if (player->left_specs[side].items[i].index == usual.index) {
            return player->left_specs[side].items[i];
        }
    }
    return usual;
}

static qd_status choose_broad(qd_player *player, const qd_player_command *command,
                              qd_error *error) {
    qd_simulation *simulation = player->simulation;
    const uint32_t side = qd_min_u32(command->side, simulation->side_count - 1);
    const qd_broad_plugin *plugin = player->simulation_def.broad.plugin;
    qd_spec spec = simulation->sides[side].spec;
    if (command->verb == QD_DO_NEXT_BROAD) {
        const uint32_t count = qd_spec_count(plugin);
        spec = qd_spec_at((spec.index + (command->amount >= 0 ? 1 : count - 1)) % count, plugin);
        spec = recall(player, side, spec);
    } else if (command->verb == QD_DO_SET_BROAD) {
        QD_TRY(qd_spec_parse(command->text, plugin, &spec, error));
        /* Naming the one in use is the way back to its usual settings. */
        if (strchr(command->text, ':') == NULL &&
            spec.index != simulation->sides[side].spec.index) {
            spec = recall(player, side, spec);
        }
    } else {
        QD_TRY(scale_parameter(player, command, &spec, error));
    }
    remember(player, side);
    QD_TRY(qd_simulation_set_broad(simulation, side, &spec, error));
    simulation->sides[side].prefers_game = false;
    player->has_chosen_broad |= side == 0;
    player->is_slow = true; /* for all that is known */
    player->inspector.diagnoses[side].freshness.is_set = false;
    qd_player_notify(
        player, "Broad phase%s: %s.%s", side > 0 ? " on the right" : "", qd_spec_format(&spec).text,
        qd_side_broad(&simulation->sides[side]) == NULL ? " It rests while the exact solver is on."
                                                        : "");
    return QD_OK;
}

static qd_status toggle_split(qd_player *player, qd_error *error) {
    qd_simulation *simulation = player->simulation;
    if (simulation->side_count > 1) {
        remember(player, 1);
        qd_simulation_unsplit(simulation);
        qd_player_notify(player, "One view.");
        return QD_OK;
    }
    const qd_spec *left = &simulation->sides[0].spec;
    qd_spec right;
    QD_TRY(qd_spec_parse(left->index == 0 ? "grid" : NULL, NULL, &right, error));
    const bool is_game = qd_side_is_game(simulation->sides);
    right = is_game ? *left : recall(player, 1, right);
    QD_TRY(qd_simulation_split(simulation, &right, error));
    player->inspector.diagnoses[1].freshness.is_set = false;
    const char *names[QD_MAX_SIDES] = {is_game ? "the game" : left->name, right.name};
    const qd_watch *watch = &player->inspector.watch;
    for (uint32_t side = 0; side < QD_MAX_SIDES && watch->is_on; side++) {
        names[side] =
            qd_searches.items[qd_watch_method(watch, simulation->sides[0].world, side).search].name;
    }
    qd_player_notify(player, "Split view: %s on the left, %s on the right.", names[0], names[1]);
    return QD_OK;
}

static qd_status toggle_game(qd_player *player, qd_error *error) {
    qd_side *side = player->simulation->sides;
    if (!qd_side_has_game(side)) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED, "this input has no cells or pairs of its own");
    }
    side->prefers_game = !side->prefers_game;
    qd_player_notify(player, "Showing the cells and pairs of %s.",
                     side->prefers_game ? "the game" : side->spec.name);
    return QD_OK;
}

qd_status qd_handle_broad(qd_player *player, const qd_player_command *command, qd_error *error) {
    if (command->verb == QD_DO_TOGGLE_GAME) {
        return toggle_game(player, error);
    }
    if (command->verb == QD_DO_TOGGLE_SPLIT) {
        return toggle_split(player, error);
    }
    /* While a search is watched, that is what a split view compares. */
    if (command->verb == QD_DO_NEXT_BROAD && command->side == 1 && player->inspector.watch.is_on &&
        player->simulation->side_count > 1) {
        return qd_handle_search(player, command, error);
    }
    if (command->verb != QD_DO_TOGGLE_VERIFY) {
        return choose_broad(player, command, error);
    }
    qd_simulation *simulation = player->simulation;
    const bool is_on = !simulation->sides[0].is_verifying;
    for (uint32_t i = 0; i < simulation->side_count; i++) {
        simulation->sides[i].is_verifying = is_on;
    }
    player->is_slow |= is_on;
    qd_player_notify(player, "Checking against brute force is %s.", is_on ? "on" : "off");
    return QD_OK;
}
