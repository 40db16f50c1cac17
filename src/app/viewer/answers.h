/* Answering each action in words. What the window says is noted before the action, and when the
 * physics has caught up, the lines that differ are announced. So a panel needs no code here. */
#ifndef QD_APP_VIEWER_ANSWERS_H
#define QD_APP_VIEWER_ANSWERS_H

#include "app/viewer/viewer.h"

/* Call before doing it. `action` is QD_ACT_NONE for a menu's key, or the mouse in the world. */
void qd_answers_expect(qd_viewer *viewer, qd_action action);
/* Once a frame. `is_settled` if the frame shows all that was asked for. */
void qd_answers_update(qd_viewer *viewer, bool is_settled);

#endif
