/* The player's parts of a scene's view. */
#include "app/playback/player_state.h"

static qd_status take_search(qd_player *player, const qd_view_search *search, qd_error *error) {
    qd_simulation *simulation = player->simulation;
    qd_watch *watch = &player->inspector.watch;
    if (simulation->side_count > 1 && search->count < 2 && (search->count > 0 || watch->is_on)) {
        qd_simulation_unsplit(simulation);
    }
    qd_watch_stop(watch);
    for (uint32_t side = 0; side < search->count; side++) {
        qd_watch_choose(watch, side, search->methods[side]);
    }
    if (search->count > 0) {
        qd_watch_start(watch, simulation, search->from, search->to, search->closed);
    }
    return search->count > simulation->side_count
               ? qd_simulation_split(simulation, &simulation->sides[0].spec, error)
               : QD_OK;
}

qd_status qd_player_take_subjects(qd_player *player, const qd_scene_view *view, qd_error *error) {
    if (view->has_selection) {
        player->inspector.selected_count = view->selected_count;
        for (uint32_t i = 0; i < view->selected_count; i++) {
            player->inspector.selected[i] = (qd_tag){.id = view->selected[i]};
        }
    }
    return view->has_search ? take_search(player, &view->search, error) : QD_OK;
}

qd_status qd_player_take_view(qd_player *player, const qd_scene_view *view, qd_error *error) {
    player->scene_view = *view;
    player->view_serial++;
    player->is_paused = view->has_pause ? view->is_paused : player->is_paused;
    player->pace.speed = view->has_speed ? view->speed : player->pace.speed;
    return qd_player_take_subjects(player, view, error);
}

void qd_player_complete_view(qd_player *player, qd_scene_view *view) {
    const qd_simulation *simulation = player->simulation;
    qd_inspector *inspector = &player->inspector;
    qd_watch *watch = &inspector->watch;
    view->is_paused = player->is_paused;
    view->speed = player->pace.speed;
    view->selected_count = inspector->selected_count;
    for (uint32_t i = 0; i < view->selected_count; i++) {
        view->selected[i] = inspector->selected[i].id;
    }
    /* A search that cannot be followed would make a file that does not open. */
    if (watch->is_on && qd_watch_follow(watch, simulation, NULL) == QD_OK) {
        view->search = (qd_view_search){simulation->side_count, .from = watch->from,
                                        .to = watch->to, qd_watch_closed(watch, simulation)};
        for (uint32_t side = 0; side < simulation->side_count; side++) {
            view->search.methods[side] =
                qd_watch_method(watch, qd_simulation_world(simulation), side);
        }
    }
}
