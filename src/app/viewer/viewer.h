/* What the window knows: the newest frame, and how the user is looking at it. No SDL is needed to
 * steer it or lay it out. */
#ifndef QD_APP_VIEWER_VIEWER_H
#define QD_APP_VIEWER_VIEWER_H

#include "app/playback/hosts/host.h"
#include "app/viewer/camera.h"
#include "app/viewer/ui/list.h"
#include "io/scenes/scene.h"

typedef enum qd_dialog {
    QD_DIALOG_NONE,
    QD_DIALOG_HELP,
    QD_DIALOG_SCENES,
    QD_DIALOG_BROADS,
    QD_DIALOG_UNSAVED /* asks before work is discarded */
} qd_dialog;

typedef struct qd_menu {
    char typed[QD_PATH_SIZE]; /* narrows the list, or is taken as it stands */
    uint32_t chosen;
    bool has_moved; /* so `chosen` must be scrolled into view */
    qd_built_in_scene scenes[QD_MAX_BUILT_IN_SCENES];
    uint32_t scene_count;
} qd_menu;

typedef enum qd_gesture {
    QD_GESTURE_NONE,
    QD_GESTURE_SLIDE, /* a slider */
    QD_GESTURE_PAN,
    QD_GESTURE_PRESSED, /* with a tool, and not yet moved far enough to be a drag */
    QD_GESTURE_DRAG
} qd_gesture;

enum {
    QD_TRAIL_LENGTH = 32
};

typedef struct qd_trail_point {
    qd_vec2 point; /* in the world */
    double at_ms;
} qd_trail_point;

/* The mouse and the keyboard move the same cursor. */
typedef struct qd_cursor {
    qd_vec2 pixel;
    double moved_at_ms;
    bool is_present;
    bool is_keyboard;       /* moved by keys last, so it is drawn */
    bool follows_selection; /* until it is next moved */
    qd_gesture gesture;
    qd_control slider;
    uint32_t side; /* of a split view */
    qd_vec2 pressed_pixel;
    qd_vec2 pressed, latest;               /* in the world */
    bool is_on_body, is_on_wall;           /* when pressed */
    bool holds_end;                        /* of the watched search, since then */
    uint32_t end;                          /* 0 its start, 1 its goal */
    qd_sprite target;                      /* that body */
    qd_vec2 grip;                          /* from its centre to `pressed` */
    uint32_t presses;                      /* ever */
    qd_trail_point trail[QD_TRAIL_LENGTH]; /* a ring, for the speed of a throw */
    uint32_t trail_count;
} qd_cursor;

typedef struct qd_message {
    char text[QD_MESSAGE_SIZE];
    bool is_error;
    bool is_pending; /* it echoes a key, until the physics has answered */
    double at_ms;
} qd_message;

/* What keeps the user's work from being lost; see files.h. */
typedef struct qd_files {
    qd_player_command leaving;          /* the latest that would leave the scene */
    bool has_sent_work;                 /* an edit or a save, ever */
    bool is_saving, is_quitting;        /* sent, and not yet answered */
    bool is_rescued;                    /* saved since the physics died */
    bool has_left_first_input;          /* to which alone the command line's options apply */
    char save_failure[QD_MESSAGE_SIZE]; /* shown until Esc or a save that works; may be empty */
    uint32_t save_serial, refusals;     /* as last heard */
} qd_files;

typedef enum qd_export {
    QD_EXPORT_PNG,
    QD_EXPORT_SVG,
    QD_EXPORT_GIF /* begins one, or ends it */
} qd_export;

typedef struct qd_animation qd_animation;

enum {
    QD_WINDOW_FACTS_SIZE = 2 * QD_PANEL_SIZE + QD_PATH_SIZE,
    /* How long words wait for a slow step, so as to tell what was asked for before it. */
    QD_ANSWER_PATIENCE_MS = 3000
};

/* See answers.h. */
typedef struct qd_answers {
    bool is_due, has_spoken;
    bool was_searching;
    qd_action action;
    qd_panel latest; /* that answered an action */
    double asked_ms;
    uint64_t step; /* this and the rest are as they were before the action */
    char panels[QD_PANEL_COUNT][QD_PANEL_SIZE];
    char window[QD_WINDOW_FACTS_SIZE];
} qd_answers;

typedef struct qd_viewer {
    qd_host *host;
    const qd_host_def *def;
    const qd_frame *frame;
    const char *failure; /* how the physics process died, or NULL */
    double now_ms;
    double behind_since_ms; /* 0 while the frame shows all that was sent */
    double frames_per_second;
    uint32_t notice_serial, scene_serial, view_serial;
    uint32_t collision_serial; /* of the one that the camera was brought to; or 0 */
    qd_camera camera_before, camera_at_collision;
    qd_files files;
    qd_answers answers;

    qd_view view;
    qd_camera camera;
    qd_tool tool;
    uint32_t brush; /* see qd_brush_cost */
    qd_cursor cursor;
    qd_vec2 pinned_pixel; /* where the cursor was when the view's tree_path was chosen */
    qd_message message;
    qd_dialog dialog;
    qd_menu menu;

    double text_size, largest_text_size; /* 1 is usual */
    qd_theme theme;
    bool is_bare;       /* the world and its legend, with no controls */
    bool is_compact;    /* the window is short for the size of its text */
    bool starts_folded; /* the scene asks that of the settings */
    bool hides_sidebar, folds_settings, shows_every_overlay;
    uint32_t sections; /* a bit for each in the sidebar, to tell which are new */
    qd_scroll sidebar_scroll, dialog_scroll;
    qd_rect window;
    qd_rect backdrop;                /* what the bars leave */
    qd_rect viewports[QD_MAX_SIDES]; /* where the world is drawn */
    uint32_t viewport_count;
    qd_ui ui;

    bool has_acted;
    bool has_prefix;  /* the next key stands for one of the browser's; see browser_keys.h */
    bool is_scripted; /* while a script's word is played: nobody is there to answer a question */
    bool has_sent_selection; /* since it was last cleared */
    bool announces;          /* prints each message */
    qd_line time_heard;      /* what it last said of pausing and the step */
    bool wants_quit, wants_print;
    uint32_t exports_wanted; /* a bit for each qd_export */
    qd_animation *animation; /* may be NULL; see export.h */
    double print_asked_ms;
    uint32_t files_saved;
} qd_viewer;

/* Starts the physics. `def` must outlive the viewer. */
qd_status qd_viewer_create(const qd_host_def *def, qd_viewer **viewer, qd_error *error);
void qd_viewer_destroy(qd_viewer *viewer);

/* Tells the physics what is being looked at, takes its newest frame, and lays out the panels for a
 * window of that many pixels, with `scale` of them to a point. */
void qd_viewer_update(qd_viewer *viewer, int width, int height, double scale);

void qd_viewer_send(qd_viewer *viewer, const qd_player_command *command);
void qd_viewer_send_text(qd_viewer *viewer, qd_verb verb, const char *text);
/* The text form: the frame's own, then what only the window knows. */
void qd_viewer_describe(const qd_viewer *viewer, qd_text *text);
/* On standard output, if the viewer announces. */
void qd_viewer_announce(qd_viewer *viewer, const char *text);
/* Announces it, and puts it in the status bar. */
void qd_viewer_say(qd_viewer *viewer, bool is_error, const char *text);

static inline bool qd_viewer_shows(const qd_viewer *viewer, qd_overlay overlay) {
    return (viewer->view.overlays & overlay) != 0;
}

/* They may start folded, and the key turns that round. */
static inline bool qd_viewer_has_folded_settings(const qd_viewer *viewer) {
    return viewer->folds_settings != (viewer->is_compact || viewer->starts_folded);
}

static inline qd_lens qd_viewer_lens(const qd_viewer *viewer, uint32_t side) {
    return qd_camera_lens(&viewer->camera, viewer->frame->bounds,
                          viewer->viewports[side < viewer->viewport_count ? side : 0]);
}

/* The list that is on top. */
static inline qd_scroll *qd_viewer_scroll(qd_viewer *viewer) {
    return viewer->dialog != QD_DIALOG_NONE ? &viewer->dialog_scroll : &viewer->sidebar_scroll;
}

/* A frame's place, in the world. */
static inline qd_vec2 qd_frame_point(const qd_frame *frame, qd_point32 point) {
    return qd_add(frame->origin, (qd_vec2){point.x, point.y});
}

#endif
