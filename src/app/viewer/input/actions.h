/* What keys and buttons do. */
#ifndef QD_APP_VIEWER_INPUT_ACTIONS_H
#define QD_APP_VIEWER_INPUT_ACTIONS_H

#include "app/viewer/viewer.h"

void qd_action_do(qd_viewer *viewer, qd_action action, int64_t amount);
/* For an action that switches something on and off. */
bool qd_action_is_on(const qd_viewer *viewer, qd_action action);

/* `name` is as in qd_key. `typed` is the text that it types, or NULL. */
void qd_key_press(qd_viewer *viewer, const char *name, const char *typed, bool is_repeat);

#endif
