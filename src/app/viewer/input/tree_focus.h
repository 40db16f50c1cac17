/* Choosing what to look at in a broad phase: a node of its tree, its levels, or work to unfold. */
#ifndef QD_APP_VIEWER_INPUT_TREE_FOCUS_H
#define QD_APP_VIEWER_INPUT_TREE_FOCUS_H

#include "app/viewer/viewer.h"

/* Does QD_ACT_NODE, QD_ACT_SET_NODE, QD_ACT_LEVELS or QD_ACT_UNFOLD. */
void qd_tree_act(qd_viewer *viewer, qd_action action, int64_t amount);

/* A node under the mouse in the diagram is the focus for as long as the mouse is there. One chosen
 * by a key or a click lasts until the cursor next moves in the world. */
void qd_tree_look(qd_viewer *viewer, qd_view *asked);

#endif
