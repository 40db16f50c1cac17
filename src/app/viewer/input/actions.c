#include "app/viewer/input/actions.h"

#include "app/viewer/answers.h"
#include "app/viewer/files.h"
#include "app/viewer/input/browser_keys.h"
#include "app/viewer/input/cursor.h"
#include "app/viewer/input/menu.h"
#include "app/viewer/input/tools.h"
#include "app/viewer/input/tree_focus.h"
#include "base/os/system.h"
#include "io/choices.h"

#include <stdio.h>

enum {
    SKIP_STEPS = 30
};

/* In points. */
enum {
    CURSOR_STEP = 16,
    PAN_STEP = 48
};

static const double KEY_DOUBLINGS = 0.5;
static const double TEXT_SIZE_STEP = 0.125;
static const double LEAST_TEXT_SIZE = 0.75;

/* What an action of a common kind does: `run`, and the fields that it reads. */
typedef struct effect effect;
struct effect {
    void (*run)(qd_viewer *viewer, const effect *self, int64_t amount);
    uint32_t overlay;
    qd_verb verb;
    uint32_t side;
    const char *parameter;
    qd_dialog dialog;
    qd_export saved;
    double points; /* how far an arrow key goes */
};

static void send(qd_viewer *viewer, const effect *self, int64_t amount) {
    qd_player_command command = {self->verb, self->side, amount, .factor = amount > 0 ? 2 : 0.5};
    snprintf(command.text, sizeof command.text, "%s",
             self->parameter != NULL ? self->parameter : "");
    qd_viewer_send(viewer, &command);
}

static void skip(qd_viewer *viewer, const effect *self, int64_t amount) {
    send(viewer, self, amount * SKIP_STEPS);
}

static void seek_end(qd_viewer *viewer, const effect *self, int64_t amount) {
    /* The ends may have moved since this frame was made. */
    send(viewer, self, amount > 0 ? INT64_MAX : 0);
}

static void select_next(qd_viewer *viewer, const effect *self, int64_t amount) {
    viewer->cursor.follows_selection = viewer->cursor.gesture == QD_GESTURE_NONE;
    send(viewer, self, amount);
}

/* Closing the panel ends an unfolded collision, which shows there with or without the overlay. */
static void close_collisions(qd_viewer *viewer, const effect *self, int64_t amount) {
    viewer->view.overlays &= ~(uint32_t)QD_OVERLAY_COLLISIONS;
    if (viewer->frame->physics.stage != QD_STAGE_NONE) {
        send(viewer, self, amount);
    }
}

static void switch_overlay(qd_viewer *viewer, const effect *self, int64_t amount) {
    (void)amount;
    viewer->view.overlays ^= self->overlay;
    viewer->view.work = self->overlay == QD_OVERLAY_WORK ? QD_WORK_PAIRS : viewer->view.work;
    viewer->view.work_stage = self->overlay == QD_OVERLAY_WORK ? 0 : viewer->view.work_stage;
}

static void choose_tool(qd_viewer *viewer, const effect *self, int64_t amount) {
    (void)self;
    qd_cursor_let_go(viewer);
    viewer->tool = (qd_tool)amount;
}

static void next_brush(qd_viewer *viewer, const effect *self, int64_t amount) {
    (void)amount;
    choose_tool(viewer, self, QD_TOOL_COST);
    viewer->brush++;
    qd_viewer_say(viewer, false, qd_line_of("Painting a cost of %g.", qd_brush_cost(viewer)).text);
}

static void switch_dialog(qd_viewer *viewer, const effect *self, int64_t amount) {
    (void)amount;
    qd_cursor_let_go(viewer);
    viewer->dialog = viewer->dialog == self->dialog ? QD_DIALOG_NONE : self->dialog;
    viewer->dialog_scroll.first = 0;
    qd_menu_reset(viewer);
}

static qd_vec2 arrow_pixels(const qd_viewer *viewer, const effect *self, int64_t direction) {
    static const qd_vec2 ways[] = {[QD_LEFTWARD] = {-1, 0},
                                   [QD_RIGHTWARD] = {1, 0},
                                   [QD_UPWARD] = {0, -1},
                                   [QD_DOWNWARD] = {0, 1}};
    return qd_scale(ways[direction], self->points * viewer->ui.scale);
}

static void move_cursor(qd_viewer *viewer, const effect *self, int64_t direction) {
    const qd_vec2 pixels = arrow_pixels(viewer, self, direction);
    if (viewer->dialog == QD_DIALOG_NONE && self->points == CURSOR_STEP &&
        viewer->frame->tile_size > 0) {
        qd_cursor_step_tile(viewer, qd_scale(pixels, 1 / qd_length(pixels)));
    } else if (viewer->dialog == QD_DIALOG_NONE) {
        qd_cursor_step(viewer, pixels);
    } else {
        viewer->dialog_scroll.first += (pixels.y > 0) - (pixels.y < 0);
    }
}

static void pan(qd_viewer *viewer, const effect *self, int64_t direction) {
    qd_camera_pan(&viewer->camera, viewer->frame->bounds, viewer->viewports[0],
                  qd_negate(arrow_pixels(viewer, self, direction)));
}

static void ask_export(qd_viewer *viewer, const effect *self, int64_t amount) {
    (void)amount;
    viewer->exports_wanted |= 1U << self->saved;
}

static void switch_theme(qd_viewer *viewer, const effect *self, int64_t amount) {
    (void)self, (void)amount;
    viewer->theme = viewer->theme == QD_THEME_DARK ? QD_THEME_LIGHT : QD_THEME_DARK;
    qd_viewer_say(viewer, false,
                  viewer->theme == QD_THEME_DARK ? "Dark colours." : "Light colours.");
}

static void switch_bare(qd_viewer *viewer, const effect *self, int64_t amount) {
    (void)self, (void)amount;
    viewer->is_bare = !viewer->is_bare;
    qd_viewer_say(viewer, false,
                  viewer->is_bare ? "Hiding the controls. F10 brings them back."
                                  : "Showing the controls.");
}

static void begin_prefix(qd_viewer *viewer, const effect *self, int64_t amount) {
    (void)self, (void)amount;
    viewer->has_prefix = true;
    qd_viewer_say(viewer, false, "Q, and then? H lists the keys that follow it.");
}

static void switch_more_overlays(qd_viewer *viewer, const effect *self, int64_t amount) {
    (void)self, (void)amount;
    viewer->shows_every_overlay = !viewer->shows_every_overlay;
}

/* Goes through the kinds, and then shows them all again. */
static void filter_kinds(qd_viewer *viewer, const effect *self, int64_t hides) {
    (void)self;
    const qd_kinds *kinds = &viewer->frame->kinds;
    qd_view *view = &viewer->view;
    const bool is_turned = view->kind > 0 && view->hides_kind != (hides != 0);
    view->kind = (view->kind + !is_turned) % (kinds->count + 1);
    view->hides_kind = hides != 0;
    qd_viewer_say(viewer, false,
                  kinds->count == 0 ? "This input gives its boxes no kinds."
                  : view->kind == 0 ? "Showing every kind."
                                    : qd_line_of("Showing %s %s.", hides ? "all but" : "only",
                                                 kinds->names[view->kind - 1])
                                          .text);
}

static const effect effects[QD_ACTION_COUNT] = {
    [QD_ACT_PAUSE] = {send, .verb = QD_DO_TOGGLE_PAUSE},
    [QD_ACT_STEP] = {send, .verb = QD_DO_STEP},
    [QD_ACT_SKIP] = {skip, .verb = QD_DO_STEP},
    [QD_ACT_HISTORY_END] = {seek_end, .verb = QD_DO_SEEK},
    [QD_ACT_SEEK] = {send, .verb = QD_DO_SEEK},
    [QD_ACT_SLOWEST] = {send, .verb = QD_DO_SLOWEST},
    [QD_ACT_SPEED] = {send, .verb = QD_DO_SCALE_SPEED},
    [QD_ACT_RESTART] = {send, .verb = QD_DO_RESTART},
    [QD_ACT_BROAD] = {send, .verb = QD_DO_NEXT_BROAD},
    [QD_ACT_SECOND_BROAD] = {send, .verb = QD_DO_NEXT_BROAD, .side = 1},
    [QD_ACT_SPLIT] = {send, .verb = QD_DO_TOGGLE_SPLIT},
    [QD_ACT_VERIFY] = {send, .verb = QD_DO_TOGGLE_VERIFY},
    [QD_ACT_GAME] = {send, .verb = QD_DO_TOGGLE_GAME},
    [QD_ACT_KIND] = {.run = filter_kinds},
    [QD_ACT_LEAF] = {send, .verb = QD_DO_SCALE_PARAMETER, .parameter = "leaf"},
    [QD_ACT_DEPTH] = {send, .verb = QD_DO_SCALE_PARAMETER, .parameter = "depth"},
    [QD_ACT_CELL] = {send, .verb = QD_DO_SCALE_PARAMETER, .parameter = "cell"},
    [QD_ACT_BODIES] = {send, .verb = QD_DO_SCALE_BODIES},
    [QD_ACT_SOLVER] = {send, .verb = QD_DO_TOGGLE_SOLVER},
    [QD_ACT_SEARCH] = {send, .verb = QD_DO_NEXT_SEARCH},
    [QD_ACT_HEURISTIC] = {send, .verb = QD_DO_NEXT_HEURISTIC},
    [QD_ACT_NEIGHBOURS] = {send, .verb = QD_DO_TOGGLE_NEIGHBOURS},
    [QD_ACT_UNIT] = {send, .verb = QD_DO_NEXT_UNIT},
    [QD_ACT_NEAREST] = {send, .verb = QD_DO_TOGGLE_NEAREST},
    [QD_ACT_SMOOTH] = {send, .verb = QD_DO_TOGGLE_SMOOTH},
    [QD_ACT_FINISH_SEARCH] = {seek_end, .verb = QD_DO_SEEK_SEARCH},
    [QD_ACT_SEEK_SEARCH] = {send, .verb = QD_DO_SEEK_SEARCH},
    [QD_ACT_PATTERN] = {send, .verb = QD_DO_NEXT_PATTERN},
    [QD_ACT_SEPARATION] = {send, .verb = QD_DO_TOGGLE_SEPARATION},
    [QD_ACT_CORNERS] = {send, .verb = QD_DO_TOGGLE_CORNERS},
    [QD_ACT_SELECT] = {select_next, .verb = QD_DO_SELECT_NEXT},
    [QD_ACT_SELECT_SECOND] = {send, .verb = QD_DO_SELECT_NEXT, .side = 1},
    [QD_ACT_DELETE] = {send, .verb = QD_DO_DELETE_SELECTED},
    [QD_ACT_SCENE] = {send, .verb = QD_DO_NEXT_SCENE},
    [QD_ACT_LESSON] = {send, .verb = QD_DO_LESSON_STEP},
    [QD_ACT_QUIT] = {QD_IS_IN_BROWSER ? begin_prefix : send, .verb = QD_DO_QUIT},
    [QD_ACT_UNDO] = {send, .verb = QD_DO_UNDO},
    [QD_ACT_NEXT_COLLISION] = {send, .verb = QD_DO_NEXT_COLLISION},
    [QD_ACT_COLLISION_STAGE] = {send, .verb = QD_DO_COLLISION_STAGE},
    [QD_ACT_MASS] = {send, .verb = QD_DO_SCALE_MASS},
    [QD_ACT_SIZE] = {send, .verb = QD_DO_SCALE_SIZE},
    [QD_ACT_BODY_SPEED] = {send, .verb = QD_DO_SCALE_VELOCITY},
    [QD_ACT_HEADING] = {send, .verb = QD_DO_TURN_VELOCITY},
    [QD_ACT_TEMPERATURE] = {send, .verb = QD_DO_HEAT},
    [QD_ACT_WIDTH] = {send, .verb = QD_DO_WIDEN},

    [QD_ACT_PARTITION] = {switch_overlay, .overlay = QD_OVERLAY_PARTITION},
    [QD_ACT_AGENTS] = {switch_overlay, .overlay = QD_OVERLAY_AGENTS},
    [QD_ACT_STATS] = {switch_overlay, .overlay = QD_OVERLAY_STATS},
    [QD_ACT_TIMELINE] = {switch_overlay, .overlay = QD_OVERLAY_TIMELINE},
    [QD_ACT_MEASURES] = {switch_overlay, .overlay = QD_OVERLAY_MEASURES},
    [QD_ACT_HEAT] = {switch_overlay, .overlay = QD_OVERLAY_HEAT},
    [QD_ACT_DIAGNOSIS] = {switch_overlay, .overlay = QD_OVERLAY_DIAGNOSIS},
    [QD_ACT_WORK] = {switch_overlay, .overlay = QD_OVERLAY_WORK},
    [QD_ACT_HIERARCHY] = {switch_overlay, .overlay = QD_OVERLAY_HIERARCHY},
    [QD_ACT_SIGHT] = {switch_overlay, .overlay = QD_OVERLAY_SIGHT},
    [QD_ACT_FIELD] = {switch_overlay, .overlay = QD_OVERLAY_FIELD},
    [QD_ACT_COLLISIONS] = {switch_overlay, .overlay = QD_OVERLAY_COLLISIONS},
    [QD_ACT_GAS] = {switch_overlay, .overlay = QD_OVERLAY_GAS},
    [QD_ACT_TRAIL] = {switch_overlay, .overlay = QD_OVERLAY_TRAIL},

    [QD_ACT_MOVE_TOOL] = {.run = choose_tool},
    [QD_ACT_ADD_TOOL] = {.run = choose_tool},
    [QD_ACT_DELETE_TOOL] = {.run = choose_tool},
    [QD_ACT_QUERY_TOOL] = {.run = choose_tool},
    [QD_ACT_PAINT_TOOL] = {.run = choose_tool},
    [QD_ACT_COST_TOOL] = {.run = choose_tool},
    [QD_ACT_BRUSH] = {.run = next_brush},
    [QD_ACT_WATCH_TOOL] = {.run = choose_tool},
    [QD_ACT_LEAD_TOOL] = {.run = choose_tool},

    [QD_ACT_CURSOR] = {move_cursor, .points = CURSOR_STEP},
    [QD_ACT_NUDGE] = {move_cursor, .points = 2},
    [QD_ACT_PAN] = {pan, .points = PAN_STEP},

    [QD_ACT_SCREENSHOT] = {ask_export, .saved = QD_EXPORT_PNG},
    [QD_ACT_FIGURE] = {ask_export, .saved = QD_EXPORT_SVG},
    [QD_ACT_RECORD] = {ask_export, .saved = QD_EXPORT_GIF},
    [QD_ACT_THEME] = {.run = switch_theme},
    [QD_ACT_BARE] = {.run = switch_bare},
    [QD_ACT_MORE_OVERLAYS] = {.run = switch_more_overlays},

    [QD_ACT_CLOSE_COLLISIONS] = {close_collisions, .verb = QD_DO_SELECT_NONE},
    [QD_ACT_HELP] = {switch_dialog, .dialog = QD_DIALOG_HELP},
    [QD_ACT_SCENE_MENU] = {switch_dialog, .dialog = QD_DIALOG_SCENES},
    [QD_ACT_BROAD_MENU] = {switch_dialog, .dialog = QD_DIALOG_BROADS},
    [QD_ACT_CLOSE] = {switch_dialog, .dialog = QD_DIALOG_NONE},
};

static uint32_t stepped(uint32_t value, int64_t amount, uint32_t last) {
    return (uint32_t)qd_clamp((double)(qd_min_u32(value, last) + amount), 0, last);
}

static void step_stage(qd_viewer *viewer, int64_t amount) {
    qd_view *view = &viewer->view;
    if (viewer->frame->physics.stage != QD_STAGE_NONE) {
        send(viewer, &effects[QD_ACT_COLLISION_STAGE], amount);
    } else if (qd_viewer_shows(viewer, QD_OVERLAY_WORK)) {
        view->work_stage = stepped(view->work_stage, amount, viewer->frame->work_stages);
    } else if (qd_viewer_shows(viewer, QD_OVERLAY_HIERARCHY)) {
        view->hierarchy_level = stepped(view->hierarchy_level, amount,
                                        qd_max_u32(viewer->frame->hierarchy_levels, 1) - 1);
    } else if (viewer->frame->is_watching) {
        qd_viewer_send(viewer, &(qd_player_command){QD_DO_STEP_SEARCH, .amount = amount});
    } else {
        view->overlays |= QD_OVERLAY_WORK;
    }
}

static void resize_text(qd_viewer *viewer, int64_t amount) {
    const double size =
        qd_min(viewer->text_size, viewer->largest_text_size) + (double)amount * TEXT_SIZE_STEP;
    viewer->text_size =
        amount == 0 ? 1 : qd_max(LEAST_TEXT_SIZE, qd_min(size, viewer->largest_text_size));
    qd_viewer_say(
        viewer, false,
        qd_line_of("Text at %.0f%%%s.", 100 * viewer->text_size,
                   size > viewer->largest_text_size ? ", the most that this window holds" : "")
            .text);
}

static void clear(qd_viewer *viewer) {
    viewer->view.query = QD_QUERY_NONE;
    viewer->view.tree_path.length = 0;
    qd_viewer_send(viewer, &(qd_player_command){.verb = QD_DO_SELECT_NONE});
    if (viewer->frame->is_watching) {
        qd_viewer_send(viewer, &(qd_player_command){.verb = QD_DO_STOP_WATCHING});
    }
}

/* Out of one thing at a time. A selection may be on its way while the physics is behind. */
static void back_out(qd_viewer *viewer) {
    const qd_frame *frame = viewer->frame;
    const bool has_selection =
        viewer->failure == NULL &&
        (frame->selected_count > 0 || frame->is_watching || frame->physics.stage != QD_STAGE_NONE ||
         (viewer->has_sent_selection && qd_host_is_behind(viewer->host)));
    if (viewer->cursor.gesture != QD_GESTURE_NONE) {
        qd_cursor_let_go(viewer);
    } else if (has_selection || viewer->view.query != QD_QUERY_NONE) {
        clear(viewer);
    } else if (viewer->is_bare) {
        qd_action_do(viewer, QD_ACT_BARE, 0);
    } else if (viewer->files.save_failure[0] != '\0') {
        viewer->files.save_failure[0] = '\0';
        viewer->message = (qd_message){0};
    } else if (!QD_IS_IN_BROWSER) {
        qd_viewer_send(viewer, &(qd_player_command){.verb = QD_DO_QUIT});
    }
}

/* Those that are one of a kind. */
static void do_other(qd_viewer *viewer, qd_action action, int64_t amount) {
    qd_scroll *scroll = qd_viewer_scroll(viewer);
    switch (action) {
    case QD_ACT_STAGE:
        step_stage(viewer, amount);
        break;
    case QD_ACT_SET_STAGE:
        viewer->view.work_stage = (uint32_t)amount;
        break;
    case QD_ACT_SET_LEVEL:
        viewer->view.hierarchy_level = (uint32_t)amount;
        break;
    case QD_ACT_UNFOLD:
    case QD_ACT_LEVELS:
    case QD_ACT_NODE:
    case QD_ACT_SET_NODE:
        qd_tree_act(viewer, action, amount);
        break;
    case QD_ACT_SIGHT_METHOD:
        viewer->view.sight_method = (viewer->view.sight_method + 1) % qd_sight_methods.count;
        viewer->view.overlays |= QD_OVERLAY_SIGHT;
        break;
    case QD_ACT_CLICK:
        qd_cursor_click(viewer);
        break;
    case QD_ACT_HOLD:
        qd_cursor_hold(viewer);
        break;
    case QD_ACT_CLEAR:
        clear(viewer);
        break;
    case QD_ACT_ZOOM:
        qd_cursor_zoom(viewer, (double)amount * KEY_DOUBLINGS);
        break;
    case QD_ACT_FIT:
        viewer->camera = (qd_camera){0};
        break;
    case QD_ACT_TEXT_SIZE:
        resize_text(viewer, amount);
        break;
    case QD_ACT_SCROLL:
        scroll->first += (int)amount * qd_max_i32(1, scroll->shown * 2 / 3);
        break;
    case QD_ACT_SCROLL_TO:
        scroll->first = (int)amount;
        break;
    case QD_ACT_SETTINGS:
        viewer->folds_settings = !viewer->folds_settings;
        break;
    case QD_ACT_SIDEBAR:
        viewer->hides_sidebar = !viewer->hides_sidebar;
        break;
    case QD_ACT_CHOOSE:
        qd_menu_choose(viewer, (uint32_t)amount);
        break;
    case QD_ACT_SAVE:
        qd_save_scene(viewer);
        break;
    case QD_ACT_PRINT:
        viewer->wants_print = true;
        viewer->print_asked_ms = viewer->now_ms;
        break;
    case QD_ACT_BACK_OUT:
        back_out(viewer);
        break;
    default:
        break;
    }
}

bool qd_action_is_on(const qd_viewer *viewer, qd_action action) {
    return action == QD_ACT_VERIFY  ? viewer->frame->is_verifying
           : action == QD_ACT_GAME  ? viewer->frame->sides[0].is_game
           : action == QD_ACT_SPLIT ? viewer->frame->side_count > 1
                                    : qd_viewer_shows(viewer, effects[action].overlay);
}

/* However slow the physics, the next frame drawn shows that the key was taken. */
static void echo(qd_viewer *viewer, qd_action action, int64_t amount) {
    const effect *done = &effects[action];
    const char *key = qd_key_for(action, (int)amount);
    if (key != NULL && done->run == switch_overlay) {
        qd_viewer_say(viewer, false,
                      qd_line_of("%s %s.", qd_action_is_on(viewer, action) ? "Showing" : "Hiding",
                                 qd_bindings[action].help)
                          .text);
    } else if (done->run == choose_tool) {
        qd_viewer_say(viewer, false, qd_line_of("%s.", qd_tools[viewer->tool].hint).text);
    } else if (key != NULL && qd_host_is_behind(viewer->host) && viewer->failure == NULL &&
               (done->run == send || done->run == skip || done->run == seek_end)) {
        viewer->message = (qd_message){.is_pending = true, .at_ms = viewer->now_ms};
        qd_text text = qd_text_over(viewer->message.text, sizeof viewer->message.text);
        qd_respell_keys(&text, key);
        qd_text_add(&text, ": %s…", qd_bindings[action].help);
    }
}

void qd_action_do(qd_viewer *viewer, qd_action action, int64_t amount) {
    viewer->has_acted = true;
    qd_answers_expect(viewer, action);
    if (effects[action].run != NULL) {
        effects[action].run(viewer, &effects[action], amount);
        echo(viewer, action, amount);
    } else {
        do_other(viewer, action, amount);
    }
}

static void press(qd_viewer *viewer, const char *name, const char *typed, bool is_repeat) {
    int amount = 0;
    const qd_action action = qd_key_action(name, &amount);
    const bool is_covered =
        viewer->dialog != QD_DIALOG_NONE && (action == QD_ACT_CLICK || action == QD_ACT_HOLD);
    /* A key that is held down answers no question. */
    if (is_repeat && viewer->dialog == QD_DIALOG_UNSAVED) {
        return;
    }
    if (viewer->dialog != QD_DIALOG_NONE) {
        qd_answers_expect(viewer, QD_ACT_NONE);
    }
    if (qd_menu_takes_key(viewer, name, typed) || action == QD_ACT_NONE || is_covered ||
        (is_repeat && !qd_bindings[action].repeats)) {
        return;
    }
    qd_action_do(viewer, action, amount);
}

void qd_key_press(qd_viewer *viewer, const char *name, const char *typed, bool is_repeat) {
    if (!viewer->has_prefix) {
        press(viewer, name, typed, is_repeat);
    } else if (!is_repeat) {
        viewer->has_prefix = false;
        viewer->message = (qd_message){0};
        press(viewer, qd_key_after_prefix(name).text, NULL, false);
    }
}
