/* Keys and clicks written as words, for screenshots and demonstrations. */
#ifndef QD_APP_VIEWER_INPUT_SCRIPT_H
#define QD_APP_VIEWER_INPUT_SCRIPT_H

#include "app/viewer/viewer.h"

/* The words are split by spaces, and one is played for each frame:
 *   P, Shift+B, Space       a key, as the help names it
 *   move:X,Y  click:X,Y     the mouse, in world units
 *   drag:X,Y,X,Y
 *   type:TEXT               into a menu
 *   wait:N                  that many frames */
typedef struct qd_script {
    const char *rest;
    int64_t waiting;
} qd_script;

qd_status qd_script_check(const char *words, qd_error *error);

/* Call before each update but the first. False once the script has ended. */
bool qd_script_play(qd_script *script, qd_viewer *viewer);

#endif
