/* The window's side of saving and of leaving a scene, whether the physics lives or not. No work is
 * discarded without a question, and no save fails unseen. */
#ifndef QD_APP_VIEWER_FILES_H
#define QD_APP_VIEWER_FILES_H

#include "app/viewer/viewer.h"

#define QD_FAILURE_ADVICE "R starts it again, and Ctrl+S saves its last good state."

/* In the order of the dialog. */
typedef enum qd_answer {
    QD_ANSWER_SAVE,
    QD_ANSWER_DISCARD,
    QD_ANSWER_CANCEL,
    QD_ANSWER_COUNT
} qd_answer;

/* Sees each command before it is sent. True if it has dealt with it in the physics' place. */
bool qd_files_take_command(qd_viewer *viewer, const qd_player_command *command);
/* Call with each frame taken, before its notice is said. */
void qd_files_take_frame(qd_viewer *viewer);

/* "Save before quitting?" */
const char *qd_files_question(const qd_viewer *viewer);
void qd_files_answer(qd_viewer *viewer, qd_answer answer);

/* Says it, and keeps it on screen. */
void qd_files_fail(qd_viewer *viewer, const char *text);

/* In the current folder: the scene's name, and a number that no file there has. */
qd_line qd_files_unused_name(qd_viewer *viewer, const char *extension);
/* Under such a name, and says how it went. */
void qd_save_scene(qd_viewer *viewer);

#endif
