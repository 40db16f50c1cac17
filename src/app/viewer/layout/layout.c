#include "app/viewer/layout/layout.h"

#include <string.h>

/* In points. */
enum {
    STATUS_HEIGHT = 28,
    COMPACT_STATUS_HEIGHT = 20,
    TALL_WINDOW = 580
};

bool qd_frame_meets(const qd_frame *frame, qd_need need) {
    switch (need) {
    case QD_NEEDS_BROAD:
        return strcmp(frame->solver, qd_solver_names[QD_SOLVER_EXACT]) != 0 && frame->bodies > 0;
    case QD_NEEDS_WORLD:
        return !frame->is_box_list;
    case QD_NEEDS_MOTION:
        return !frame->is_box_list && frame->bodies > 0;
    case QD_NEEDS_GAME:
        return frame->has_game;
    case QD_NEEDS_MAP:
        return frame->tile_size > 0;
    case QD_NEEDS_AGENTS:
        return frame->agents > 0;
    case QD_NEEDS_STEERED:
        return frame->has_steered;
    case QD_NEEDS_POLYLINES:
        return frame->has_polylines;
    default:
        return true;
    }
}

static void put_controls(qd_viewer *viewer, qd_rect area) {
    const qd_rect status =
        qd_cut_bottom(&area, qd_layout_px(viewer, STATUS_HEIGHT, COMPACT_STATUS_HEIGHT));
    qd_layout_top_bar(viewer, &area);
    qd_layout_overlay_bar(viewer, &area);
    qd_layout_time_bar(viewer, &area);
    qd_layout_tool_bar(viewer, &area);
    if (!viewer->hides_sidebar) {
        qd_layout_sidebar(viewer, &area);
    }
    viewer->backdrop = area;
    qd_layout_viewports(viewer, area);
    area.h = viewer->viewports[0].y + viewer->viewports[0].h - area.y;
    qd_layout_status_bar(viewer, status, area);
}

void qd_layout(qd_viewer *viewer, int width, int height, double scale) {
    qd_ui *ui = &viewer->ui;
    const qd_cursor *cursor = &viewer->cursor;
    const qd_vec2 nowhere = {-1, -1};
    const qd_vec2 mouse = cursor->is_present && !cursor->is_keyboard ? cursor->pixel : nowhere;
    viewer->largest_text_size =
        qd_min((double)width / QD_LEAST_WIDTH, (double)height / QD_LEAST_HEIGHT) / scale;
    qd_ui_begin(ui, scale * qd_min(viewer->text_size, viewer->largest_text_size),
                viewer->dialog == QD_DIALOG_NONE ? mouse : nowhere);

    const qd_rect window = viewer->window = (qd_rect){0, 0, width, height};
    viewer->is_compact = height < qd_ui_px(ui, TALL_WINDOW);
    ui->hides_buttons = viewer->is_bare;
    if (viewer->is_bare) {
        viewer->backdrop = window;
        qd_layout_viewports(viewer, window);
        ui->hides_buttons = false;
        qd_layout_bare_notes(viewer);
    } else {
        put_controls(viewer, window);
    }
    if (viewer->dialog != QD_DIALOG_NONE) {
        ui->mouse = mouse;
        qd_layout_dialog(viewer, window);
    }
}
