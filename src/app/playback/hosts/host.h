/* A host runs a player: on a thread, in another process, or inside the window's own loop. Call all
 * of these from one thread. */
#ifndef QD_APP_PLAYBACK_HOSTS_HOST_H
#define QD_APP_PLAYBACK_HOSTS_HOST_H

#include "app/frame/frame.h"
#include "io/boxes/box_frame.h"
#include "io/input_options.h"

typedef enum qd_host_mode {
    QD_HOST_THREAD,
    QD_HOST_INLINE,
    QD_HOST_PROCESS /* the child uses nothing of SDL's */
} qd_host_mode;

/* A moment of an input, as the options of `view` name it. Text may be NULL. */
typedef struct qd_link {
    int64_t step;   /* negative for that of the last edit, with no pause there */
    int64_t lesson; /* its step, from 1; or 0 */
    const char *view, *edits, *against;
    bool verifies;
} qd_link;

/* What it points to must outlive the host. */
typedef struct qd_host_def {
    qd_host_mode mode;
    const char *input;
    qd_input_options options;
    bool drops_options;  /* they were meant for another input */
    const qd_link *link; /* may be NULL */
    const qd_broad_plugin *plugin;
    uint32_t threads; /* 0 for one a core; the player starts its own */
    qd_kernels kernels;
    qd_allocator allocator;
    size_t history_bytes; /* 0 for the usual */
    qd_view view;         /* for the first frame */
    bool takes_overlays;  /* of the scene's own view, if it names any, for that frame */
    bool starts_paused;
    bool follows;         /* the input is a file that is still being written */
    qd_touching touching; /* for checking a game's pairs */

    /* Inline only. */
    bool steps_once_a_frame; /* whatever the clock says, so that pictures are repeatable */
    qd_interrupt has_input;  /* polled during a slow step, on this thread, to abandon it */
} qd_host_def;

typedef struct qd_host qd_host;

/* Returns once the input is open and the first frame is made, or with why it cannot be. */
qd_status qd_host_start(const qd_host_def *def, qd_host **host, qd_error *error);
/* Abandons any step. Accepts NULL. */
void qd_host_stop(qd_host *host);

/* Never waits. False if too many are queued and this one was dropped; room is kept for those that
 * abandon a slow step, and for saves. */
bool qd_host_send(qd_host *host, const qd_player_command *command);
/* Never waits, and is free if the view is as it was, so call it for every frame drawn. */
void qd_host_look(qd_host *host, const qd_view *view);

/* The newest whole frame, never NULL, unchanged until the next call. It never waits for another
 * thread or process; an inline host does its stepping here. */
const qd_frame *qd_host_frame(qd_host *host);

/* Whether the frame last taken has yet to show all that comes of the commands and view sent. */
bool qd_host_is_behind(const qd_host *host);

/* Inline only. The options that lead back to this moment, a line of NAME=VALUE each, but for those
 * that the input was opened with. `view` holds the window's parts. */
qd_status qd_host_write_link(qd_host *host, const qd_scene_view *view, bool has_step, qd_text *text,
                             qd_error *error);

/* NULL while the player lives. After that, a sentence on how it died; the last frame stays. */
const char *qd_host_failure(qd_host *host);
/* After a failure: saves the last state that the player had kept, and names its step. */
qd_status qd_host_save_last(const qd_host *host, const char *path, const char **step_name,
                            qd_error *error);

#endif
