#include "app/viewer/layout/layout.h"

enum {
    STATUS_HEIGHT = 28
};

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
    qd_rect area = window;
    const qd_rect status = qd_cut_bottom(&area, qd_ui_px(ui, STATUS_HEIGHT));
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
    if (viewer->dialog != QD_DIALOG_NONE) {
        ui->mouse = mouse;
        qd_layout_dialog(viewer, window);
    }
}
