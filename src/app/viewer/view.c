/* quadrille view */
#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "app/os/program.h"
#include "app/viewer/export.h"
#include "app/viewer/input/events.h"
#include "app/viewer/input/script.h"
#include "app/viewer/layout/layout.h"
#include "app/viewer/page.h"
#include "app/viewer/screen.h"
#include "app/viewer/window.h"

enum {
    PICTURE_WIDTH = 1280,
    PICTURE_HEIGHT = 800,
    PICTURE_FRAMES = 60,
    LONGEST_SIDE = 8192 /* in pixels */
};

static const double STEP_MS = 1000.0 / 60;
static const double LEAST_SCALE = 0.5;
static const double MOST_SCALE = 4;

typedef struct view_settings {
    qd_host_mode physics;
    qd_theme theme;
    int64_t frames, every;
    const char *screenshot, *record, *script, *size;
    double scale;
    bool is_paused, is_bare, announces, follows;
    qd_touching touching;
    qd_link link;
} view_settings;

/* The settings, checked and made use of. */
typedef struct showing {
    const view_settings *settings;
    int width, height;   /* in points; 0 if not given */
    int64_t frames_left; /* after the script; negative for no end */
    int64_t steps_recorded;
    qd_script script;
    qd_events events;
    qd_viewer *viewer;
    qd_screen screen;
    qd_window window;
    bool was_asking, is_over;
} showing;

static qd_status read_size(showing *show, qd_error *error) {
    const view_settings *settings = show->settings;
    if (settings->scale != 0 && (settings->scale < LEAST_SCALE || settings->scale > MOST_SCALE)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "--scale takes a number from %g to %g, not %g",
                       LEAST_SCALE, MOST_SCALE, settings->scale);
    }
    if (settings->size == NULL) {
        return QD_OK;
    }
    char *end = NULL;
    const long width = strtol(settings->size, &end, 10);
    const long height = *end != '\0' && strchr("xX,", *end) != NULL ? strtol(end + 1, &end, 10) : 0;
    const long most = (long)(LONGEST_SIDE / qd_max(settings->scale, 1));
    if (*end != '\0' || width < QD_LEAST_WIDTH || height < QD_LEAST_HEIGHT || width > most ||
        height > most) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "--size takes WIDTHxHEIGHT, from %dx%d to %ldx%ld, not '%s'", QD_LEAST_WIDTH,
                       QD_LEAST_HEIGHT, most, most, settings->size);
    }
    show->width = (int)width;
    show->height = (int)height;
    return QD_OK;
}

/* Plays the script's next word, or counts a frame. False when there are to be no more. */
static bool goes_on(showing *show) {
    if (show->viewer->wants_quit) {
        return false;
    }
    return qd_script_play(&show->script, show->viewer) || show->frames_left < 0 ||
           --show->frames_left > 0;
}

/* The animation begins when the script ends, or at the script's key for it. */
static qd_status record_frame(showing *show, qd_error *error) {
    const view_settings *settings = show->settings;
    qd_viewer *viewer = show->viewer;
    const uint32_t key = 1U << QD_EXPORT_GIF;
    const bool is_due = (viewer->exports_wanted & key) != 0 ||
                        (show->script.waiting == 0 && *show->script.rest == '\0');
    viewer->exports_wanted &= ~key;
    if (viewer->animation == NULL && is_due) {
        QD_TRY(qd_animation_begin(viewer, settings->record, error));
    }
    if (viewer->animation == NULL || show->steps_recorded++ % settings->every != 0) {
        return QD_OK;
    }
    QD_TRY(qd_screen_draw(&show->screen, viewer, error));
    return qd_animation_add(viewer, &show->screen.raster, (double)settings->every * STEP_MS, error);
}

static qd_status draw_frames(showing *show, double scale, qd_error *error) {
    const view_settings *settings = show->settings;
    qd_viewer *viewer = show->viewer;
    const qd_rect whole = show->screen.raster.clip;
    const uint64_t total = (uint64_t)show->frames_left;
    do {
        qd_viewer_update(viewer, whole.w, whole.h, scale);
        if (settings->record != NULL) {
            QD_TRY(record_frame(show, error));
        }
        if (viewer->exports_wanted != 0 ||
            (viewer->animation != NULL && settings->record == NULL)) {
            QD_TRY(qd_screen_draw(&show->screen, viewer, error));
        }
        qd_progress_show("drawing", total - (uint64_t)show->frames_left, total);
    } while (goes_on(show));
    qd_progress_clear();
    if (settings->record != NULL && viewer->animation == NULL) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "%s: the script quit before the first frame",
                       settings->record);
    }
    if (settings->screenshot == NULL) {
        return QD_OK;
    }
    QD_TRY(qd_screen_draw(&show->screen, viewer, error));
    return qd_export_screenshot(viewer, &show->screen, settings->screenshot, error);
}

static qd_status check_outputs(const view_settings *settings, qd_error *error) {
    if (settings->screenshot != NULL && settings->record != NULL) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "give --screenshot or --record, not both");
    }
    const bool is_animation = settings->record != NULL;
    return qd_export_check(is_animation ? settings->record : settings->screenshot, is_animation,
                           error);
}

static qd_status take_picture(showing *show, qd_error *error) {
    QD_TRY(check_outputs(show->settings, error));
    const double scale = show->settings->scale > 0 ? show->settings->scale : 1;
    const int width = (int)(scale * (show->width > 0 ? show->width : PICTURE_WIDTH));
    const int height = (int)(scale * (show->height > 0 ? show->height : PICTURE_HEIGHT));
    qd_colour *pixels = calloc((size_t)width * (size_t)height, sizeof *pixels);
    if (pixels == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    show->screen.raster = (qd_raster){pixels, width, .clip = {0, 0, width, height}};
    const qd_status status = draw_frames(show, scale, error);
    free(pixels);
    return status;
}

static bool has_input(void *events) {
    return qd_signals_ask_to_end() || qd_events_are_waiting(events) || qd_page_is_waiting();
}

static void take_input(void *user) {
    showing *show = user;
    const double density = qd_window_measure(&show->window).density;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        qd_events_take(&show->events, &event, density, show->viewer);
    }
}

/* The whole of the main loop: draws one frame, and takes the input for the next. */
static qd_status show_frame(void *user, qd_error *error) {
    showing *show = user;
    qd_window *window = &show->window;
    const qd_window_size size = qd_window_measure(window);
    qd_viewer_update(show->viewer, size.width, size.height, size.scale);
    if (!qd_window_is_hidden(window)) {
        QD_TRY(qd_window_borrow(window, size, &show->screen.raster, error));
        QD_TRY(qd_screen_draw(&show->screen, show->viewer, error));
        qd_window_present(window, show->viewer->frame);
    } else if (show->viewer->dialog == QD_DIALOG_UNSAVED && !show->was_asking) {
        SDL_RestoreWindow(window->handle); /* it was closed from the task bar */
    }
    show->was_asking = show->viewer->dialog == QD_DIALOG_UNSAVED;
    qd_window_keep_time(window);
    show->viewer->frames_per_second = window->frames_per_second;
    show->events.is_unanswered = false;
    take_input(show);
    show->is_over = qd_signals_ask_to_end() || !goes_on(show);
    return QD_OK;
}

static qd_status show_window(showing *show, qd_error *error) {
    /* Asked before SDL starts, which would make it a request to quit that can be refused. */
    show->is_over = qd_signals_ask_to_end();
    show->events.is_unanswered = true; /* the first frame does not wait for a slow step either */
    qd_status status =
        qd_window_open(&show->window, show->width, show->height, show->settings->scale, error);
#if QD_IS_IN_BROWSER
    if (status == QD_OK) {
        qd_page_take_over((qd_page_def){show->viewer, take_input, show_frame, show});
    }
#endif
    while (status == QD_OK && !show->is_over) {
        status = show_frame(show, error);
    }
    qd_window_close(&show->window);
    return status;
}

static qd_status run(qd_cli *cli, const void *given, qd_error *error) {
    const view_settings *settings = given;
    const bool is_picture = settings->screenshot != NULL || settings->record != NULL;
    showing show = {settings, .script = {.rest = settings->script},
                    .frames_left =
                        is_picture && settings->frames < 0 ? PICTURE_FRAMES : settings->frames};
    if (settings->record != NULL) {
        show.frames_left = (show.frames_left - 1) * settings->every + 1;
    } else if (settings->every > 1) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "--every needs --record");
    }
    QD_TRY(read_size(&show, error));
    QD_TRY(qd_script_check(settings->script, error));
    const qd_host_def def = {
        .mode = is_picture || !QD_OFFERS_THREADS ? QD_HOST_INLINE : settings->physics,
        .input = cli->operand,
        .options = cli->input,
        .link = &settings->link,
        .plugin = cli->plugin,
        .threads = cli->threads > 0 ? (uint32_t)cli->threads : 0,
        .kernels = cli->kernels,
        .view = {.overlays = QD_OVERLAY_PARTITION | QD_OVERLAY_AGENTS},
        .takes_overlays = true,
        .starts_paused = settings->is_paused,
        .follows = settings->follows,
        .touching = settings->touching,
        .steps_once_a_frame = is_picture,
        .has_input = {is_picture ? NULL : has_input, &show.events},
    };
    qd_terminal_show(is_picture || settings->announces);
    QD_TRY(qd_viewer_create(&def, &show.viewer, error));
    show.viewer->announces = settings->announces || QD_IS_IN_BROWSER;
    show.viewer->theme = settings->theme;
    show.viewer->is_bare = settings->is_bare;
    qd_status status = is_picture ? take_picture(&show, error) : show_window(&show, error);
    status = qd_animation_end(show.viewer, status, error);
    qd_screen_free(&show.screen);
    qd_viewer_destroy(show.viewer);
    return status;
}

#if !QD_IS_IN_BROWSER
static const char *const physics_names[] = {
    [QD_HOST_THREAD] = "thread", [QD_HOST_INLINE] = "inline", [QD_HOST_PROCESS] = "process", NULL};

static const char *const touching_names[] = {
    [QD_TOUCHING_YES] = "yes", [QD_TOUCHING_NO] = "no", NULL};
#endif

static const char *const theme_names[] = {
    [QD_THEME_DARK] = "dark", [QD_THEME_LIGHT] = "light", NULL};

static const qd_option options[] = {
    {"paused", NULL, "start paused", QD_OPTION_FLAG, .offset = offsetof(view_settings, is_paused)},
    {"step", "N", "run to this step, and pause there", QD_OPTION_COUNT,
     offsetof(view_settings, link.step), .most = QD_MAX_WHOLE_NUMBER},
    {"edits", "LIST", "make these edits on the way, as a link from the browser lists them",
     QD_OPTION_TEXT, .offset = offsetof(view_settings, link.edits)},
    {"view", "JSON", "a view in place of the scene's own", QD_OPTION_TEXT,
     .offset = offsetof(view_settings, link.view)},
    {"lesson", "N", "start at this step of the scene's lesson", QD_OPTION_COUNT,
     offsetof(view_settings, link.lesson), .least = 1, .most = INT32_MAX},
    {"against", "NAME", "compare with this broad phase, side by side", QD_OPTION_TEXT,
     .offset = offsetof(view_settings, link.against)},
    {"verify", NULL, "check every step against brute force", QD_OPTION_FLAG,
     .offset = offsetof(view_settings, link.verifies)},
#if !QD_IS_IN_BROWSER
    {"physics", "WHERE", "where the world is stepped", QD_OPTION_CHOICE,
     offsetof(view_settings, physics), .choices = physics_names},
    {"follow", NULL, "play a recording or box list while it is being written", QD_OPTION_FLAG,
     .offset = offsetof(view_settings, follows)},
    {"touching", "WORD", "whether boxes that only touch are a pair to the game", QD_OPTION_CHOICE,
     offsetof(view_settings, touching), .choices = touching_names},
    {"size", "WxH", "the size of the window or screenshot, in points", QD_OPTION_TEXT,
     .offset = offsetof(view_settings, size)},
    {"scale", "S", "pixels to a point, in place of what the desktop says", QD_OPTION_POSITIVE,
     .offset = offsetof(view_settings, scale)},
    {"announce", NULL, "answer every action in words, for a screen reader", QD_OPTION_FLAG,
     .offset = offsetof(view_settings, announces)},
    {"script", "WORDS",
     "play these first, one a frame: keys as the help names them; move:X,Y, click:X,Y and "
     "drag:X,Y,X,Y in world units; type:TEXT and wait:N",
     QD_OPTION_TEXT, .offset = offsetof(view_settings, script)},
    {"frames", "N", "stop after this many frames, not counting the script's (60 with no window)",
     QD_OPTION_COUNT, offsetof(view_settings, frames), .least = 1, .most = INT32_MAX},
    {"screenshot", "F.png",
     "open no window: draw the frames, one step each, and save the last; F.svg is in vectors",
     QD_OPTION_TEXT, .offset = offsetof(view_settings, screenshot)},
    {"record", "F.gif", "open no window: save the frames as an animation", QD_OPTION_TEXT,
     .offset = offsetof(view_settings, record)},
    {"every", "N", "steps to a frame of that animation", QD_OPTION_COUNT,
     offsetof(view_settings, every), .least = 1, .most = 1000},
#endif
    {"bare", NULL, "leave out the controls", QD_OPTION_FLAG,
     .offset = offsetof(view_settings, is_bare)},
    {"theme", "NAME", "the colours", QD_OPTION_CHOICE, offsetof(view_settings, theme),
     .choices = theme_names},
    {0},
};

const qd_command qd_command_view = {
    .name = "view",
    .operand = "INPUT",
    .default_operand = "opening",
    .summary = "Watch and steer a scene, box list or map in a window.",
    .description =
        "Opens INPUT in a window; with none, the opening scene. There, H lists every key,\n"
        "and F2 prints what is shown as text.\n",
    .options = options,
    .shared =
        QD_OPTIONS_ANY_INPUT | QD_OPTIONS_BROAD | (QD_OFFERS_THREADS ? QD_OPTIONS_THREADS : 0),
    .defaults =
        &(const view_settings){
            .frames = QD_NOT_GIVEN, .every = 1, .script = "", .link.step = QD_NOT_GIVEN},
    .settings_size = sizeof(view_settings),
    .run = run,
};
