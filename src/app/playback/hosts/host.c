#include "app/playback/hosts/host.h"

#include <string.h>

#include "app/playback/hosts/runner.h"

struct qd_host {
    qd_memory memory;
    qd_host_def def;
    qd_exchange *exchange;
    qd_doorbell doorbell;
    uint64_t commands_sent;
    qd_view view;

    qd_runner runner; /* unless it is in `process` */
    qd_thread thread;
    bool has_thread;
    qd_process process;
};

static bool is_same_point(qd_vec2 a, qd_vec2 b) {
    return a.x == b.x && a.y == b.y;
}

static bool is_same_view(const qd_view *a, const qd_view *b) {
    return is_same_point(a->box.min, b->box.min) && is_same_point(a->box.max, b->box.max) &&
           a->pixel == b->pixel && a->scale == b->scale && a->shows_tiles == b->shows_tiles &&
           a->names_cursor == b->names_cursor && a->leads == b->leads &&
           a->overlays == b->overlays && a->has_cursor == b->has_cursor &&
           is_same_point(a->cursor, b->cursor) && a->query == b->query &&
           is_same_point(a->query_from, b->query_from) && is_same_point(a->query_to, b->query_to) &&
           a->work == b->work && a->tree_levels == b->tree_levels &&
           memcmp(&a->tree_path, &b->tree_path, sizeof a->tree_path) == 0 &&
           a->work_stage == b->work_stage && a->hierarchy_level == b->hierarchy_level &&
           a->sight_method == b->sight_method && a->kind == b->kind &&
           a->hides_kind == b->hides_kind;
}

static void wake(qd_host *host, bool is_urgent) {
    if (is_urgent) {
        atomic_fetch_add(&host->exchange->interrupts, 1);
    }
    qd_doorbell_ring(&host->doorbell);
}

static void take_options(qd_host_def *def) {
    if (def->drops_options) {
        def->options = qd_input_options_default();
        def->options.may_take_first_level = true;
    }
}

/* A child that is a rerun has the command line's def, and not a later one. */
static bool open_in_child(void *argument) {
    qd_host *host = argument;
    const qd_opening *opening = &host->exchange->opening;
    if (qd_process_is_rerun()) {
        host->def.input = opening->input;
        host->def.view = opening->view;
        host->def.drops_options = opening->drops_options;
        host->def.link = opening->has_link ? host->def.link : NULL;
        host->def.takes_overlays = opening->takes_overlays;
        host->def.starts_paused = opening->starts_paused;
        take_options(&host->def);
    }
    qd_error *error = &host->exchange->start_error;
    error->status = qd_runner_open(&host->runner, &host->def, host->exchange, error);
    return error->status == QD_OK;
}

static void run_player(void *argument) {
    qd_host *host = argument;
    qd_runner_loop(&host->runner, &host->doorbell);
}

static void *run_thread(void *host) {
    run_player(host);
    return NULL;
}

static qd_status start_process(qd_host *host, const qd_host_def *def, qd_error *error) {
    qd_exchange *exchange = host->exchange;
    if (!qd_process_is_rerun()) {
        exchange->opening = (qd_opening){"",
                                         def->view,
                                         def->drops_options,
                                         def->link != NULL,
                                         def->takes_overlays,
                                         def->starts_paused};
        snprintf(exchange->opening.input, sizeof exchange->opening.input, "%s", def->input);
    }
    QD_TRY(qd_checkpoint_open(&host->runner.checkpoint, &exchange->checkpoint, error));
    QD_TRY(qd_process_start(&host->process, open_in_child, run_player, host, error));
    const qd_error *outcome = &exchange->start_error;
    return outcome->status == QD_OK ? QD_OK
                                    : QD_FAIL(error, outcome->status, "%s", outcome->message);
}

static qd_status start_player(qd_host *host, const qd_host_def *def, qd_error *error) {
    host->exchange = qd_exchange_create(def->mode == QD_HOST_PROCESS);
    if (host->exchange == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    if (def->mode == QD_HOST_INLINE) {
        return qd_runner_open(&host->runner, def, host->exchange, error);
    }
    QD_TRY(qd_doorbell_open(&host->doorbell, error));
    if (def->mode == QD_HOST_PROCESS) {
        return start_process(host, def, error);
    }
    QD_TRY(qd_runner_open(&host->runner, def, host->exchange, error));
    host->has_thread = qd_thread_start(&host->thread, run_thread, host);
    return host->has_thread ? QD_OK
                            : QD_FAIL(error, QD_ERROR_SYSTEM, "cannot start the physics thread");
}

qd_status qd_host_start(const qd_host_def *def, qd_host **host, qd_error *error) {
    *host = NULL;
    qd_host *made = qd_object_allocate(&def->allocator, sizeof *made);
    if (made == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    made->def = *def;
    take_options(&made->def);
    made->view = def->view;
    const qd_status status = start_player(made, &made->def, error);
    if (status != QD_OK) {
        qd_host_stop(made);
        return status;
    }
    (void)qd_triple_take(&made->exchange->frame_slots);
    *host = made;
    return QD_OK;
}

void qd_host_stop(qd_host *host) {
    if (host == NULL) {
        return;
    }
    if (host->exchange != NULL) {
        atomic_store(&host->exchange->is_stopping, true);
        wake(host, true);
    }
    if (host->has_thread) {
        qd_thread_join(host->thread);
    } else if (host->runner.player != NULL) {
        qd_runner_wind_up(&host->runner);
    }
    qd_process_end(&host->process);
    qd_player_destroy(host->runner.player);
    qd_doorbell_close(&host->doorbell);
    qd_checkpoint_close(&host->runner.checkpoint);
    qd_exchange_destroy(host->exchange);
    qd_object_free(host);
}

bool qd_host_send(qd_host *host, const qd_player_command *command) {
    const bool is_urgent = qd_verb_is_urgent(command->verb);
    if (!qd_exchange_push(host->exchange, command, is_urgent || command->verb == QD_DO_SAVE)) {
        return false;
    }
    host->commands_sent++;
    wake(host, is_urgent);
    return true;
}

void qd_host_look(qd_host *host, const qd_view *view) {
    if (is_same_view(view, &host->view)) {
        return;
    }
    /* Panning is not urgent: it goes on and on, and a slow step would never end. */
    const bool is_urgent = view->overlays != host->view.overlays;
    host->view = *view;
    host->exchange->views[host->exchange->view_slots.writing] = *view;
    qd_triple_publish(&host->exchange->view_slots);
    wake(host, is_urgent);
}

static const qd_frame *frame_taken(const qd_host *host) {
    return &host->exchange->frames[host->exchange->frame_slots.reading];
}

const qd_frame *qd_host_frame(qd_host *host) {
    if (host->def.mode == QD_HOST_INLINE) {
        (void)qd_runner_turn(&host->runner);
    }
    (void)qd_triple_take(&host->exchange->frame_slots);
    return frame_taken(host);
}

bool qd_host_is_behind(const qd_host *host) {
    const qd_frame *frame = frame_taken(host);
    return frame->is_provisional || frame->is_seeking ||
           frame->commands_done != host->commands_sent || !is_same_view(&frame->view, &host->view);
}

qd_status qd_host_write_link(qd_host *host, const qd_scene_view *view, bool has_step, qd_text *text,
                             qd_error *error) {
    return qd_player_write_link(host->runner.player, view, has_step, text, error);
}

const char *qd_host_failure(qd_host *host) {
    return qd_process_failure(&host->process);
}

qd_status qd_host_save_last(const qd_host *host, const char *path, const char **step_name,
                            qd_error *error) {
    return qd_checkpoint_save(&host->runner.checkpoint, path, step_name, error);
}
