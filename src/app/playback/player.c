/* Making a player, and what it has to report. */
#include "app/playback/player_state.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    USUAL_HISTORY_MEGABYTES = 320
};

qd_status qd_player_create(const qd_host_def *def, qd_interrupt interrupt, qd_player **player,
                           qd_error *error) {
    *player = NULL;
    qd_player *made = qd_object_allocate(&def->allocator, sizeof *made);
    if (made == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    made->inspector.memory = &made->memory;
    made->inspector.view = def->view;
    made->first_options = def->options;
    made->has_chosen_broad = def->options.broad != NULL;
    made->inspector.touching = def->touching;
    made->pace.speed = 1;
    qd_status status = qd_pool_create(def->threads, &def->allocator, &made->pool, error);
    if (status == QD_OK) {
        qd_broad_def broad = qd_broad_def_default();
        broad.plugin = def->plugin;
        broad.allocator = def->allocator;
        broad.jobs = qd_pool_jobs(made->pool);
        broad.interrupt = interrupt;
        broad.kernels = def->kernels;
        made->simulation_def.broad = broad;
        made->simulation_def.history_bytes =
            def->history_bytes > 0 ? def->history_bytes : USUAL_HISTORY_MEGABYTES * QD_MEGABYTE;
        status = qd_feed_suits(def->input, def->follows)
                     ? qd_player_open_live(made, def, error)
                     : qd_player_open(made, def->input, &def->options, false, error);
    }
    made->is_paused |= def->starts_paused;
    if (status == QD_OK && def->link != NULL) {
        status = qd_player_take_link(made, def->link, error);
    }
    if (status != QD_OK) {
        qd_player_destroy(made);
        return status;
    }
    if (def->takes_overlays && made->scene_view.has_overlays) {
        made->inspector.view.overlays = made->scene_view.overlays;
    }
    *player = made;
    return QD_OK;
}

void qd_player_destroy(qd_player *player) {
    if (player == NULL) {
        return;
    }
    qd_inspector_clear(&player->inspector);
    qd_simulation_close(player->simulation);
    qd_feed_close(player->feed);
    qd_pool_destroy(player->pool);
    QD_ARRAY_FREE(&player->memory, &player->waiting);
    QD_ARRAY_FREE(&player->memory, &player->arrival.edits);
    for (uint32_t side = 0; side < QD_MAX_SIDES; side++) {
        QD_ARRAY_FREE(&player->memory, &player->left_specs[side]);
    }
    qd_object_free(player);
}

void qd_player_notify(qd_player *player, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(player->notice.text, sizeof player->notice.text, format, arguments);
    va_end(arguments);
    player->notice.is_error = false;
    player->notice.serial++;
    player->has_news = true;
}

void qd_player_notify_error(qd_player *player, const qd_error *error) {
    qd_player_notify(player, "%s", error->message);
    player->notice.is_error = true;
}

void qd_player_look(qd_player *player, const qd_view *view) {
    player->inspector.view = *view;
    player->has_news = true;
}

uint64_t qd_player_revision(const qd_player *player) {
    const qd_simulation *simulation = player->simulation;
    return simulation->is_mid_step || simulation->needs_restore
               ? 0
               : player->past_revisions + simulation->revision + 1;
}

bool qd_player_is_slow(const qd_player *player) {
    return player->is_slow;
}
