/* A player runs a scene or a box list against the clock: it handles commands, keeps history and
 * makes frames. A host calls it, from one thread. */
#ifndef QD_APP_PLAYBACK_PLAYER_H
#define QD_APP_PLAYBACK_PLAYER_H

#include "app/playback/hosts/host.h"

#include <stdio.h>

typedef struct qd_player qd_player;

/* `interrupt` abandons slow work, which a later qd_player_advance takes up again. */
qd_status qd_player_create(const qd_host_def *def, qd_interrupt interrupt, qd_player **player,
                           qd_error *error);
void qd_player_destroy(qd_player *player);

/* Whether a verb is worth abandoning a slow step for. The others wait for the step's end. */
bool qd_verb_is_urgent(qd_verb verb);

/* Whether a verb changes what bodies or walls there are, or where: work that can be lost. */
bool qd_verb_is_work(qd_verb verb);

void qd_player_handle(qd_player *player, const qd_player_command *command);
void qd_player_look(qd_player *player, const qd_view *view);

/* Takes the steps that are due at `now_ms`, or as many as fit in about one drawn frame. Returns
 * how long there is then nothing to do for, which may be infinite. */
double qd_player_advance(qd_player *player, double now_ms);
/* Whatever the clock says: finishes what was asked for, then takes one step unless paused. */
void qd_player_advance_once(qd_player *player);

/* If a save is waiting for a step to end, ends the step quickly and saves. */
void qd_player_finish_saves(qd_player *player);

/* Writes what a save would; `view` is that key's JSON, or NULL. The player must not be mid-step. */
qd_status qd_player_write(const qd_player *player, const char *view, FILE *stream, qd_error *error);

/* See qd_host_write_link. */
qd_status qd_player_write_link(qd_player *player, const qd_scene_view *view, bool has_step,
                               qd_text *text, qd_error *error);

/* Whether the latest step took longer than a drawn frame, or was abandoned. */
bool qd_player_is_slow(const qd_player *player);

/* Goes up when the state changes; 0 while the state is not fit to be saved. */
uint64_t qd_player_revision(const qd_player *player);

/* Whether a frame made now would differ from the last. */
bool qd_player_has_news(const qd_player *player);
/* In a hurry, it leaves slow overlays for the next frame. */
void qd_player_publish(qd_player *player, bool is_hurried, qd_frame *frame);

#endif
