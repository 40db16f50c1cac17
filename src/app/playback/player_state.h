/* Inside a player. Only for the files of this folder. */
#ifndef QD_APP_PLAYBACK_PLAYER_STATE_H
#define QD_APP_PLAYBACK_PLAYER_STATE_H

#include "app/overlays/inspector.h"
#include "app/playback/player.h"
#include "app/simulation/edit_text.h"

typedef enum qd_jump {
    QD_JUMP_NONE,
    QD_JUMP_SEEK,      /* to `target` */
    QD_JUMP_RUN,       /* likewise, but a pause ends it */
    QD_JUMP_LINK,      /* likewise, making a link's edits on the way */
    QD_JUMP_COLLISION, /* to the next one, giving up at `target`; a pause ends it */
    QD_JUMP_SLOWEST    /* time the frames of a box list, then seek */
} qd_jump;

/* How far the steps lag the clock, and how fast they come. */
typedef struct qd_pace {
    double speed;
    double clock_ms; /* when `steps_due` was worked out; NaN if the clock has been stopped */
    double steps_due;
    double stepped_at_ms, blend_ms;
    double counting_since_ms;
    uint32_t counted_steps;
    double steps_per_second;
} qd_pace;

typedef struct qd_drag {
    bool is_on;
    bool is_arrow; /* the body stays, and its velocity is dragged */
    uint64_t stroke;
    uint32_t id;
    qd_vec2 offset; /* from the cursor to the body */
    qd_vec2 cursor; /* where it was when the body was last put there */
} qd_drag;

/* What a link has yet to do. */
typedef struct qd_arrival_plan {
    qd_edit_array edits;
    uint32_t edits_done;
    qd_scene_view view;
    qd_spec against;
    bool has_against, verifies, is_paused;
} qd_arrival_plan;

struct qd_player {
    qd_memory memory;
    qd_pool *pool;
    qd_simulation_def simulation_def; /* without a name or options */
    qd_input_options options;         /* that the present input was opened with */
    qd_input_options first_options;   /* likewise the first */
    bool has_chosen_broad;            /* so it carries over to other inputs */
    qd_simulation *simulation;
    qd_feed *feed; /* read to its end even if another input is opened, so that the game runs on */
    bool has_told_end;
    uint32_t scene_serial, view_serial;
    qd_scene_view scene_view;                   /* the latest taken */
    uint64_t past_revisions;                    /* of the simulations before this one */
    QD_ARRAY(qd_spec) left_specs[QD_MAX_SIDES]; /* each broad phase's settings, as they were left */

    bool has_unsaved_work;
    uint64_t edited_step; /* a save of an earlier step lacks the latest edit */
    qd_notice save_notice;
    uint32_t refusals;
    bool may_quit;

    bool is_paused;
    bool has_failed; /* work stops until the next command */
    bool is_slow;
    bool has_news;
    qd_pace pace;
    qd_jump jump;
    uint64_t target;
    double jump_since_ms;
    qd_drag drag;
    qd_arrival_plan arrival;

    QD_ARRAY(qd_player_command) waiting; /* for the step or the jump to end */
    uint64_t commands_taken;
    uint64_t frames_made;
    qd_notice notice;
    qd_inspector inspector;
};

void qd_player_notify(qd_player *player, const char *format, ...) QD_PRINTF(2, 3);
void qd_player_notify_error(qd_player *player, const qd_error *error);

/* Reports how a save went; `cause` is NULL if it went well. */
void qd_player_notify_saved(qd_player *player, const char *path, const char *cause);

/* Edits that are waiting for a step to end count too. */
bool qd_player_has_unsaved_work(const qd_player *player);

/* Whether there is work to do that does not wait for the clock. */
bool qd_player_is_busy(const qd_player *player);

/* Pauses, and begins the jump. */
void qd_player_start_jump(qd_player *player, qd_jump jump, uint64_t target);

/* Handles at once, and reports the outcome. */
void qd_player_execute(qd_player *player, const qd_player_command *command);

/* Replaces the simulation, if the input opens. A restart keeps the choices that keys have made. */
qd_status qd_player_open(qd_player *player, const char *name, const qd_input_options *options,
                         bool is_restart, qd_error *error);

/* Without asking about unsaved work. A lesson keeps its place. */
qd_status qd_player_restart(qd_player *player, qd_error *error);
/* Takes the settings of the lesson's present step. The player must not be mid-step. */
qd_status qd_player_take_lesson_step(qd_player *player, qd_error *error);

/* The first input, if it is still being written; and taking in what has come of it since. */
qd_status qd_player_open_live(qd_player *player, const qd_host_def *def, qd_error *error);
void qd_player_hear_feed(qd_player *player);

/* Takes the parts that `view` gives, and passes the window's on in the next frame. Its subjects are
 * the selection and the watched search. The player must not be mid-step. */
qd_status qd_player_take_view(qd_player *player, const qd_scene_view *view, qd_error *error);
qd_status qd_player_take_subjects(qd_player *player, const qd_scene_view *view, qd_error *error);
/* Adds the player's parts to the window's, for saving. */
void qd_player_complete_view(qd_player *player, qd_scene_view *view);

/* Starts for the moment that a link names; and one step or edit of the way there. */
qd_status qd_player_take_link(qd_player *player, const qd_link *link, qd_error *error);
qd_status qd_player_follow_link(qd_player *player, qd_error *error);
/* For an input after the first. A page has no command line, so its address says how to read files.
 */
qd_input_options qd_player_options_for(const qd_player *player, const char *name);

/* What each family of verbs does. */
typedef qd_status qd_verb_fn(qd_player *player, const qd_player_command *command, qd_error *error);
qd_verb_fn qd_handle_time, qd_handle_file, qd_handle_broad, qd_handle_setting, qd_handle_edit,
    qd_handle_selection, qd_handle_search;

qd_verb_fn qd_handle_physics, qd_handle_collision, qd_handle_lesson;

/* An edit that is the user's work, and so is asked about before it is discarded. */
qd_status qd_player_edit(qd_player *player, qd_edit edit, qd_error *error);
/* Says what a body is like. */
void qd_player_notify_body(qd_player *player, uint32_t id);
/* One step of QD_JUMP_COLLISION. */
qd_status qd_player_seek_collision(qd_player *player, qd_error *error);

/* Before a step: sends the steered bodies to the cursor, if the view asks for that. */
qd_status qd_player_lead(qd_player *player, qd_error *error);
/* Puts the dragged body at the cursor. */
qd_status qd_player_follow_cursor(qd_player *player, qd_error *error);

#endif
