/* What a player does for an input that is still being written. */
#include "app/playback/player_state.h"

#include <string.h>

/* How long opening waits for an end, so that what is piped in all at once opens as a file does. */
static const double WINDOW_PATIENCE_MS = 250;
static const double PICTURE_PATIENCE_MS = 3000;

static void await_end(const qd_host_def *def, qd_feed *feed) {
    const double start = qd_clock_ms();
    for (;;) {
        const qd_feed_news news = qd_feed_news_of(feed);
        const double waited = qd_clock_ms() - start;
        /* A picture has nobody to show that it is waiting. */
        const bool is_late = def->steps_once_a_frame
                                 ? waited > PICTURE_PATIENCE_MS &&
                                       (def->follows || (news.is_recording && news.span.kept > 0))
                                 : waited > WINDOW_PATIENCE_MS;
        if (is_late || news.has_ended) {
            return;
        }
        qd_thread_sleep_ms(1);
    }
}

/* From the feed, or from `whole` unless that is NULL. */
static qd_status open_fed(qd_player *player, const char *name, const qd_input_options *options,
                          FILE *whole, qd_error *error) {
    qd_simulation_def *def = &player->simulation_def;
    def->stream = whole;
    def->feed = whole == NULL ? player->feed : NULL;
    const qd_status status = qd_player_open(player, name, options, false, error);
    def->stream = NULL;
    def->feed = NULL;
    if (status == QD_OK) {
        player->simulation->is_read_once = true;
    }
    return status;
}

qd_status qd_player_open_live(qd_player *player, const qd_host_def *def, qd_error *error) {
    QD_TRY(qd_feed_open(def->input, def->follows, &def->options, &def->allocator,
                        player->simulation_def.history_bytes, &player->feed, error));
    await_end(def, player->feed);
    const qd_feed_news news = qd_feed_news_of(player->feed);
    FILE *whole = qd_feed_whole(player->feed);
    if (whole != NULL) {
        const qd_status status = open_fed(player, def->input, &def->options, whole, error);
        if (status == QD_OK || news.needs_whole || def->steps_once_a_frame) {
            return status;
        }
    } else if (news.span.kept == 0 && news.trouble[0] != '\0') {
        return QD_FAIL(error, QD_ERROR_INPUT, "%s", news.trouble);
    }
    QD_TRY(open_fed(player, def->input, &def->options, NULL, error));
    player->simulation->is_live = !news.has_ended && !def->starts_paused;
    return qd_simulation_take_news(player->simulation, &news, error);
}

static void tell_end(qd_player *player, const qd_feed_news *news) {
    const qd_warnings warnings = player->options.warnings;
    if (news->trouble[0] == '\0') {
        qd_player_notify(player, "The input has ended.");
        return;
    }
    qd_player_notify(player, "%s", news->trouble);
    player->notice.is_error = true;
    if (warnings.warn != NULL) {
        warnings.warn(warnings.user, news->trouble);
    }
}

void qd_player_hear_feed(qd_player *player) {
    qd_simulation *simulation = player->simulation;
    if (simulation->feed == NULL) {
        return;
    }
    qd_feed_news news = qd_feed_news_of(simulation->feed);
    const qd_feed_news *old = &simulation->news;
    qd_error error;
    if (news.needs_whole && !old->needs_whole) {
        const qd_input_options options = player->options;
        if (open_fed(player, simulation->name, &options, qd_feed_whole(player->feed), &error) ==
            QD_OK) {
            player->has_news = true;
            return;
        }
        qd_copy_utf8(news.trouble, sizeof news.trouble, error.message);
        player->has_told_end = false;
    } else if (news.needs_whole) {
        memcpy(news.trouble, old->trouble, sizeof news.trouble);
    }
    if (news.has_ended && !player->has_told_end) {
        tell_end(player, &news);
    }
    player->has_told_end = news.has_ended;
    player->has_news |= news.span.arrived != old->span.arrived || news.has_bytes != old->has_bytes;
    if (qd_simulation_take_news(simulation, &news, &error) != QD_OK) {
        qd_player_notify_error(player, &error);
    }
}
