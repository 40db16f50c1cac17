#include "app/viewer/scene_view.h"

void qd_viewer_take_view(qd_viewer *viewer, const qd_scene_view *view) {
    if (view->has_camera) {
        viewer->camera = (qd_camera){qd_sub(view->centre, qd_box_centre(viewer->frame->bounds)),
                                     log2(view->zoom)};
    }
    if (view->has_overlays) {
        viewer->view.overlays = view->overlays;
        viewer->view.work = view->work;
        viewer->view.tree_path.length = 0;
        viewer->view.tree_levels = 0;
        viewer->sidebar_scroll.first = 0;
        viewer->starts_folded = view->is_folded;
    }
    if (view->has_tool) {
        viewer->cursor.gesture = QD_GESTURE_NONE;
        viewer->tool = view->tool;
    }
    if (view->has_query) {
        viewer->view.query = view->query;
        viewer->view.query_from = view->query_from;
        viewer->view.query_to = view->query_to;
    }
    if (view->has_stage) {
        viewer->view.work_stage = viewer->view.hierarchy_level = view->stage;
    }
}

qd_scene_view qd_viewer_scene_view(const qd_viewer *viewer) {
    const qd_view *view = &viewer->view;
    return (qd_scene_view){
        .has_camera = true,
        .centre = qd_add(qd_box_centre(viewer->frame->bounds), viewer->camera.offset),
        .zoom = exp2(viewer->camera.doublings),
        .overlays = view->overlays,
        .work = view->work,
        .is_folded = viewer->starts_folded,
        .tool = viewer->tool,
        .query = view->query,
        .query_from = view->query_from,
        .query_to = view->query_to,
        .stage =
            qd_viewer_shows(viewer, QD_OVERLAY_WORK) ? view->work_stage : view->hierarchy_level};
}
