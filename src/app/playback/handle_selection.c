/* The commands that choose what to look into: bodies, or one search for a path. */
#include "app/playback/player_state.h"
#include "world/unstable.h"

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

static void notify_selection(qd_player *player) {
    qd_side *side = player->simulation->sides;
    uint32_t items[QD_MOST_SELECTED];
    const uint32_t count = qd_inspector_find_selected(&player->inspector, side, items);
    const qd_names names = qd_side_names(side);
    char words[QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(words, sizeof words);
    qd_word_items(&text, &names, items, count);
    qd_player_notify(player, "Selected: %s.", count > 0 ? words : "nothing");
}

/* With an agent selected, it is that agent's latest search. */
static qd_status watch_search(qd_player *player, const qd_player_command *command,
                              qd_error *error) {
    const qd_world *world = qd_simulation_world(player->simulation);
    if (world == NULL || qd_world_get_def(world)->map == NULL) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED, "this scene has no tile map to search");
    }
    qd_tile from = qd_tile_under(world, command->point);
    qd_tile to = qd_tile_under(world, command->to);
    uint32_t agent;
    qd_agent_info info;
    if (qd_inspector_selected_agent(&player->inspector, &agent) &&
        qd_world_get_agent(world, agent, &info)) {
        from = qd_agents_origin(world, agent);
        to = info.goal;
    }
    QD_TRY(qd_tilemap_check_open(qd_world_get_def(world)->map, from, "start", error));
    QD_TRY(qd_tilemap_check_open(qd_world_get_def(world)->map, to, "goal", error));
    qd_watch_start(&player->inspector.watch, player->simulation, from, to, 0);
    return QD_OK;
}

qd_status qd_handle_selection(qd_player *player, const qd_player_command *command,
                              qd_error *error) {
    qd_inspector *inspector = &player->inspector;
    switch (command->verb) {
    case QD_DO_SELECT:
        select_at(inspector, player->simulation->sides, command);
        notify_selection(player);
        return QD_OK;
    case QD_DO_SELECT_NEXT:
        select_next(inspector, player->simulation->sides, command);
        notify_selection(player);
        return QD_OK;
    case QD_DO_WATCH_SEARCH:
        return watch_search(player, command, error);
    case QD_DO_STOP_WATCHING:
        qd_watch_stop(&inspector->watch);
        return QD_OK;
    default:
        inspector->selected_count = 0;
        inspector->unfolding.stage = QD_STAGE_NONE;
        return QD_OK;
    }
}
