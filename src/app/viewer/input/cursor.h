/* The cursor, which the mouse and the keyboard both move. Places are pixels. */
#ifndef QD_APP_VIEWER_INPUT_CURSOR_H
#define QD_APP_VIEWER_INPUT_CURSOR_H

#include "app/viewer/viewer.h"

void qd_mouse_move(qd_viewer *viewer, qd_vec2 pixel);
/* The first button uses controls and tools; the others pan. */
void qd_mouse_press(qd_viewer *viewer, bool is_first_button);
void qd_mouse_release(qd_viewer *viewer);
/* Zooms the world, or scrolls what else is under the mouse. Positive is away from the user. */
void qd_mouse_wheel(qd_viewer *viewer, double notches);

/* At the edge of the viewport, the view pans. */
void qd_cursor_step(qd_viewer *viewer, qd_vec2 pixels);
/* To the centre of a map's next tile, along a unit vector. */
void qd_cursor_step_tile(qd_viewer *viewer, qd_vec2 way);
/* Clicks; or, in a drag, ends it with a throw. With a tool that only drags, begins one. */
void qd_cursor_click(qd_viewer *viewer);
/* Begins a drag, or ends it at rest. */
void qd_cursor_hold(qd_viewer *viewer);
/* Ends any drag at rest, as the tool or the scene is about to change. */
void qd_cursor_let_go(qd_viewer *viewer);

/* About the cursor if it is on the world, or else the middle. */
void qd_cursor_zoom(qd_viewer *viewer, double doublings);

/* Once a frame: follows the selection, and tells the view where the cursor is. */
void qd_cursor_update(qd_viewer *viewer);

#endif
