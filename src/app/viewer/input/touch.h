/* Fingers. One does what the mouse does, or scrolls a list; two pan and zoom. Places are pixels. */
#ifndef QD_APP_VIEWER_INPUT_TOUCH_H
#define QD_APP_VIEWER_INPUT_TOUCH_H

#include "app/viewer/viewer.h"

typedef enum qd_touch_role {
    QD_TOUCH_MOUSE,
    QD_TOUCH_TAP, /* on a button or a list, and not yet moved far enough to scroll */
    QD_TOUCH_SCROLL,
    QD_TOUCH_PINCH /* until every finger is up */
} qd_touch_role;

/* All zero to begin with. */
typedef struct qd_touch {
    uint32_t count; /* a third finger is ignored */
    int64_t fingers[2];
    qd_vec2 pixels[2];
    qd_touch_role role;
} qd_touch;

void qd_touch_down(qd_touch *touch, qd_viewer *viewer, int64_t finger, qd_vec2 pixel);
void qd_touch_move(qd_touch *touch, qd_viewer *viewer, int64_t finger, qd_vec2 pixel);
void qd_touch_up(qd_touch *touch, qd_viewer *viewer, int64_t finger);

#endif
