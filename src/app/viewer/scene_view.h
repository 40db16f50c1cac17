/* The window's parts of a scene's view. */
#ifndef QD_APP_VIEWER_SCENE_VIEW_H
#define QD_APP_VIEWER_SCENE_VIEW_H

#include "app/viewer/viewer.h"

void qd_viewer_take_view(qd_viewer *viewer, const qd_scene_view *view);
qd_scene_view qd_viewer_scene_view(const qd_viewer *viewer);

#endif
