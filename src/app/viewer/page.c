#include "app/viewer/page.h"

#if QD_IS_IN_BROWSER
#include "app/os/page.h"
#include "app/viewer/input/actions.h"
#include "app/viewer/input/browser_keys.h"
#include "app/viewer/scene_view.h"

#include <string.h>

enum {
    LINK_SIZE = 1 << 15,
    KEYS_SIZE = 1 << 14
};

/* As web/program.js numbers them. */
typedef enum page_state {
    PAGE_MOVING = 1 << 0,
    PAGE_UNSETTLED = 1 << 1, /* on its way to a step, or still working out its figures */
    PAGE_UNSAVED = 1 << 2,
    PAGE_FIRST_INPUT = 1 << 3, /* which the address's options apply to */
    PAGE_WANTS_TEXT = 1 << 4
} page_state;

static const double LEAST_PATIENCE_MS = 200;

/* A page has one window, and the script calls these with no context. */
static struct {
    qd_page_def def;
    double began_ms, patience_ms; /* of the frame being made */
    bool has_key;                 /* that no frame has shown */
    qd_error error;
} page;

QD_PAGE_CALLS bool qd_page_has_started(void);
QD_PAGE_CALLS const char *qd_page_error(void);
QD_PAGE_CALLS int qd_page_frame(void);
QD_PAGE_CALLS bool qd_page_key(const char *name, const char *typed, bool is_repeat);
QD_PAGE_CALLS const char *qd_page_keys(void);
QD_PAGE_CALLS void qd_page_press(const char *name);
QD_PAGE_CALLS void qd_page_open(const char *path);
QD_PAGE_CALLS void qd_page_say(const char *text, bool is_error);
QD_PAGE_CALLS void qd_page_set_text_size(double size);
QD_PAGE_CALLS const char *qd_page_text(void);
QD_PAGE_CALLS const char *qd_page_link(bool has_step);

void qd_page_take_over(qd_page_def def) {
    page.def = def;
    page.patience_ms = LEAST_PATIENCE_MS;
    qd_page_return();
}

/* No event arrives while a step runs, so it gives way at a deadline. Its search then starts again,
 * so the deadline doubles until the step fits. */
bool qd_page_is_waiting(void) {
    return page.has_key || qd_clock_ms() - page.began_ms > page.patience_ms || qd_page_has_input();
}

bool qd_page_has_started(void) {
    return page.def.viewer != NULL;
}

const char *qd_page_error(void) {
    return page.error.message;
}

/* Gives a set of page_state, or -1. */
int qd_page_frame(void) {
    const qd_viewer *viewer = page.def.viewer;
    if (viewer->frame != NULL) {
        page.def.take_input(page.def.user);
    }
    const bool wants_text = viewer->wants_print;
    page.began_ms = qd_clock_ms();
    if (page.def.show_frame(page.def.user, &page.error) != QD_OK || viewer->frame == NULL) {
        return -1;
    }
    const qd_frame *frame = viewer->frame;
    const double taken_ms = qd_clock_ms() - page.began_ms;
    page.patience_ms = qd_max(2 * taken_ms, page.has_key ? page.patience_ms : LEAST_PATIENCE_MS);
    page.has_key = false;
    const bool is_unsettled =
        frame->is_seeking || (frame->is_paused && qd_host_is_behind(viewer->host));
    const bool is_unsaved = frame->has_unsaved_work || viewer->animation != NULL;
    return (frame->is_paused ? 0 : PAGE_MOVING) | (is_unsettled ? PAGE_UNSETTLED : 0) |
           (is_unsaved ? PAGE_UNSAVED : 0) | (frame->scene_serial == 1 ? PAGE_FIRST_INPUT : 0) |
           (wants_text ? PAGE_WANTS_TEXT : 0);
}

/* False for a key that is left to the browser. That must be known before its event ends, so keys
 * come this way and not through SDL's queue. */
bool qd_page_key(const char *name, const char *typed, bool is_repeat) {
    qd_viewer *viewer = page.def.viewer;
    const bool has_modifier = strstr(name, "Ctrl+") != NULL || strstr(name, "Alt+") != NULL;
    if (qd_key_is_browsers(name) && (has_modifier || !viewer->has_prefix)) {
        viewer->has_prefix = false;
        return false;
    }
    page.def.take_input(page.def.user);
    page.has_key = true;
    qd_key_press(viewer, name, typed[0] != '\0' ? typed : NULL, is_repeat);
    return true;
}

/* A line for each heading of the help, and "NAME\tLABEL" for each key under it but a synonym. */
const char *qd_page_keys(void) {
    static char lines[KEYS_SIZE];
    qd_text text = qd_text_over(lines, sizeof lines);
    for (qd_action action = QD_ACT_NONE + 1; action < QD_KEYED_ACTION_COUNT; action++) {
        const qd_binding *binding = &qd_bindings[action];
        if (binding->group != NULL) {
            qd_text_add(&text, "%s\n", binding->group);
        }
        for (int i = 0; i < QD_MAX_KEYS && binding->keys[i].name != NULL; i++) {
            const qd_key key = binding->keys[i];
            if (action != QD_ACT_QUIT && qd_key_for(action, key.amount) == key.name) {
                qd_text_add(&text, "%s\t%s – %s\n", key.name, qd_respelt(key.name).text,
                            binding->help);
            }
        }
    }
    return lines;
}

/* One of those, for a device with no keyboard. The browser keeps none of them. */
void qd_page_press(const char *name) {
    page.def.take_input(page.def.user);
    page.def.viewer->has_prefix = false;
    page.has_key = true;
    qd_key_press(page.def.viewer, name, NULL, false);
}

void qd_page_open(const char *path) {
    page.def.viewer->dialog = QD_DIALOG_NONE;
    qd_viewer_send_text(page.def.viewer, QD_DO_OPEN, path);
}

void qd_page_say(const char *text, bool is_error) {
    qd_viewer_say(page.def.viewer, is_error, text);
}

void qd_page_set_text_size(double size) {
    page.def.viewer->text_size = size;
}

const char *qd_page_text(void) {
    static char description[QD_DESCRIPTION_SIZE];
    qd_text text = qd_text_over(description, sizeof description);
    qd_viewer_describe(page.def.viewer, &text);
    return description;
}

/* As qd_host_write_link; empty if there can be none. */
const char *qd_page_link(bool has_step) {
    static char lines[LINK_SIZE];
    const qd_viewer *viewer = page.def.viewer;
    const qd_scene_view view = qd_viewer_scene_view(viewer);
    qd_text text = qd_text_over(lines, sizeof lines);
    qd_text_add(&text, "%s%s", viewer->theme == QD_THEME_LIGHT ? "theme=light\n" : "",
                viewer->is_bare ? "bare=\n" : "");
    return qd_host_write_link(viewer->host, &view, has_step, &text, &page.error) == QD_OK ? lines
                                                                                          : "";
}
#endif
