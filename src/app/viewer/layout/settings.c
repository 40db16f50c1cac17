/* The sidebar's first section: what can be changed while the scene runs. */
#include "app/viewer/input/tools.h"
#include "app/viewer/layout/layout.h"
#include "base/number.h"
#include "io/choices.h"

#include <quadrille/inspect.h>

/* In points. */
enum {
    ROW_HEIGHT = 25,
    VALUE_WIDTH = 120
};

/* If the row is in view, writes the key and the name, and leaves the room for a control. */
static bool put_name(qd_list *list, const char *name, qd_action action, int amount,
                     qd_rect *control) {
    qd_ui *ui = list->ui;
    qd_rect row;
    if (!qd_list_row(list, qd_ui_px(ui, ROW_HEIGHT), &row)) {
        return false;
    }
    *control = qd_rect_inset(qd_cut_right(&row, qd_ui_px(ui, VALUE_WIDTH)), 0, qd_ui_px(ui, 1));
    qd_keycap_put(ui, &row, qd_key_for(action, amount));
    qd_cut_left(&row, qd_ui_px(ui, QD_GAP));
    qd_ui_text(ui, row, (qd_pen){QD_FONT_SMALL, QD_INK_SOFT, QD_ALIGN_LEFT}, name);
    return true;
}

void qd_layout_number(qd_list *list, const char *name, qd_action action, const char *value) {
    qd_rect control;
    if (put_name(list, name, action, 1, &control)) {
        qd_stepper_put(list->ui, control, action, value);
    }
}

/* Nothing, if there is no value. */
static void put_choice(qd_list *list, const char *name, qd_action action, const char *value) {
    qd_rect control;
    if (value[0] != '\0' && put_name(list, name, action, 0, &control)) {
        qd_button_put(list->ui, control,
                      &(qd_button){action, .label = value, .icon = QD_ICON_RIGHT});
    }
}

static void put_parameters(qd_list *list, const qd_viewer *viewer) {
    static const struct {
        const char *key, *name;
        qd_action action;
    } known[] = {{"leaf", "leaf size", QD_ACT_LEAF},
                 {"depth", "depth", QD_ACT_DEPTH},
                 {"cell", "cell size", QD_ACT_CELL}};
    qd_spec spec;
    if (qd_spec_parse(viewer->frame->sides[0].broad, viewer->def->plugin, &spec, NULL) != QD_OK) {
        return;
    }
    for (size_t i = 0; i < QD_COUNT_OF(known); i++) {
        const int place = qd_spec_find(&spec, known[i].key);
        if (place >= 0) {
            const double value = spec.parameters[place];
            qd_layout_number(list, known[i].name, known[i].action,
                             value > 0 ? qd_line_of(value < 1000 ? "%.3g" : "%.6g", value).text
                                       : "auto");
        }
    }
}

void qd_layout_settings(qd_list *list, const qd_viewer *viewer) {
    const qd_frame *frame = viewer->frame;
    const bool is_folded = qd_viewer_has_folded_settings(viewer);
    const bool has_motion = qd_frame_meets(frame, QD_NEEDS_MOTION);
    const bool has_broad = qd_frame_meets(frame, QD_NEEDS_BROAD);
    qd_list_heading(list, "Settings", QD_ACT_SETTINGS, is_folded ? QD_ICON_RIGHT : QD_ICON_DOWN);
    if (viewer->tool == QD_TOOL_COST) {
        put_choice(list, "cost", QD_ACT_BRUSH, qd_line_of("%g", qd_brush_cost(viewer)).text);
    }
    if (!is_folded) {
        if (has_motion) {
            qd_layout_number(list, "bodies", QD_ACT_BODIES, qd_number_grouped(frame->bodies).text);
        }
        if (has_broad) {
            put_parameters(list, viewer);
        }
        put_choice(list, "solver", QD_ACT_SOLVER, has_motion ? frame->solver : "");
        put_choice(list, "search", QD_ACT_SEARCH, frame->search);
        if (frame->is_watching) {
            const qd_search_method method = frame->watch.sides[0].method;
            put_choice(list, "heuristic", QD_ACT_HEURISTIC,
                       method.search == QD_SEARCH_ASTAR && !method.four_neighbours
                           ? qd_heuristic_name(method.manhattan, method.landmarks)
                           : "");
            put_choice(list, "neighbours", QD_ACT_NEIGHBOURS, method.four_neighbours ? "4" : "8");
            put_choice(list, "unit", QD_ACT_UNIT,
                       qd_line_of("%u by %u", method.unit, method.unit).text);
            put_choice(list, "nearest", QD_ACT_NEAREST, method.nearest ? "on" : "off");
            put_choice(list, "smooth", QD_ACT_SMOOTH, method.smooth ? "on" : "off");
        }
        put_choice(list, "pattern", QD_ACT_PATTERN, frame->pattern);
        if (qd_viewer_shows(viewer, QD_OVERLAY_SIGHT)) {
            put_choice(list, "sight", QD_ACT_SIGHT_METHOD,
                       qd_sight_methods.items[viewer->view.sight_method].name);
        }
        if ((has_motion && has_broad) || frame->defects & QD_DEFECT_NO_SEPARATION) {
            put_choice(list, "separation", QD_ACT_SEPARATION,
                       frame->defects & QD_DEFECT_NO_SEPARATION ? "off: broken" : "on");
        }
        if (has_broad || frame->defects & QD_DEFECT_CORNERS_ONLY) {
            put_choice(list, "box test", QD_ACT_CORNERS,
                       frame->defects & QD_DEFECT_CORNERS_ONLY ? "corners only" : "whole");
        }
    }
}
