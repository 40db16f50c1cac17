#include "app/viewer/input/tree_focus.h"

static const double QUERY_SHARE = 0.08; /* of the view's height: half the side of a first query */

/* `place` is the amount of a node's control. */
static qd_tree_path path_to(const qd_tree_diagram *tree, int64_t place) {
    qd_tree_path path = {.length = (uint8_t)(place / QD_DIAGRAM_COLUMNS + 1)};
    uint32_t column = (uint32_t)(place % QD_DIAGRAM_COLUMNS);
    for (uint32_t depth = path.length; depth-- > 0;) {
        path.turns[depth] = tree->rows[depth].nodes[column].turn;
        column = tree->rows[depth].nodes[column].parent;
    }
    return path;
}

static void pin(qd_viewer *viewer, qd_tree_path path) {
    viewer->view.tree_path = path;
    viewer->pinned_pixel = viewer->cursor.pixel;
}

static void move_focus(qd_viewer *viewer, qd_arrow arrow) {
    const qd_tree_diagram *tree = &viewer->frame->tree;
    qd_tree_path path = tree->focus;
    if (path.length == 0 || qd_viewer_shows(viewer, QD_OVERLAY_WORK)) {
        qd_viewer_say(viewer, false, "No tree's partition is showing.");
        return;
    }
    /* Keys may come faster than frames, so go on from the last key if the frame lacks it. */
    if (viewer->view.tree_path.length > 0 && qd_host_is_behind(viewer->host)) {
        path = viewer->view.tree_path;
    }
    uint8_t *turn = &path.turns[path.length - 1];
    if (arrow == QD_UPWARD && path.length > 1) {
        path.length--;
    } else if (arrow == QD_DOWNWARD && path.length < QD_DIAGRAM_ROWS) {
        path.turns[path.length++] = 0;
    } else if (arrow == QD_LEFTWARD && *turn > 0) {
        --*turn;
    } else if (arrow == QD_RIGHTWARD && *turn < UINT8_MAX) {
        ++*turn;
    }
    pin(viewer, path);
}

static void next_level(qd_viewer *viewer) {
    qd_view *view = &viewer->view;
    view->overlays = (view->overlays | QD_OVERLAY_PARTITION) & ~(uint32_t)QD_OVERLAY_WORK;
    view->tree_levels = view->tree_levels < viewer->frame->tree.levels ? view->tree_levels + 1 : 0;
    qd_viewer_say(viewer, false,
                  view->tree_levels == 0
                      ? "Showing every level."
                      : qd_line_of("Showing the tree at depth %u.", view->tree_levels - 1).text);
}

/* It pauses, since the stages are those of one moment. */
static void unfold(qd_viewer *viewer, qd_work_kind kind) {
    qd_view *view = &viewer->view;
    if (qd_viewer_shows(viewer, QD_OVERLAY_WORK) && view->work == kind) {
        view->overlays &= ~(uint32_t)QD_OVERLAY_WORK;
        qd_viewer_say(viewer, false, "Hiding the unfolded work.");
        return;
    }
    view->overlays |= QD_OVERLAY_WORK;
    view->work = kind;
    view->work_stage = 0;
    if (kind == QD_WORK_QUERY && view->query != QD_QUERY_BOX) {
        const double half = QUERY_SHARE * qd_box_size(view->box).y;
        const qd_vec2 centre = view->has_cursor ? view->cursor : qd_box_centre(view->box);
        view->query = QD_QUERY_BOX;
        view->query_from = qd_sub(centre, (qd_vec2){half, half});
        view->query_to = qd_add(centre, (qd_vec2){half, half});
    }
    if (!viewer->frame->is_paused) {
        qd_viewer_send(viewer, &(qd_player_command){.verb = QD_DO_STEP});
    }
    qd_viewer_say(viewer, false,
                  qd_line_of("Unfolding one %s: ] goes on, and [ back.",
                             kind == QD_WORK_QUERY ? "query" : "insert")
                      .text);
}

void qd_tree_act(qd_viewer *viewer, qd_action action, int64_t amount) {
    if (action == QD_ACT_NODE) {
        move_focus(viewer, (qd_arrow)amount);
    } else if (action == QD_ACT_SET_NODE) {
        pin(viewer, path_to(&viewer->frame->tree, amount));
    } else if (action == QD_ACT_LEVELS) {
        next_level(viewer);
    } else {
        unfold(viewer, (qd_work_kind)amount);
    }
}

void qd_tree_look(qd_viewer *viewer, qd_view *asked) {
    const qd_cursor *cursor = &viewer->cursor;
    const bool has_moved = qd_length(qd_sub(cursor->pixel, viewer->pinned_pixel)) > 0;
    if (has_moved && viewer->view.has_cursor) {
        asked->tree_path.length = viewer->view.tree_path.length = 0;
    }
    const qd_control *control = qd_ui_control_at(&viewer->ui, viewer->ui.mouse);
    if (control != NULL && control->action == QD_ACT_SET_NODE &&
        (has_moved || asked->tree_path.length == 0)) {
        asked->tree_path = path_to(&viewer->frame->tree, control->amount);
    }
}
