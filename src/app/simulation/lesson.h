/* A scene's "lesson": steps, each with its words and the settings that it needs. */
#ifndef QD_APP_SIMULATION_LESSON_H
#define QD_APP_SIMULATION_LESSON_H

#include "app/frame/frame.h"

#include <quadrille/inspect.h>

enum {
    QD_MOST_LESSON_STEPS = 32
};

typedef struct qd_lesson_step {
    qd_lesson_words words;
    bool restarts;
    bool has_view, has_broad, has_against;
    qd_scene_view view;
    qd_spec broad, against;
} qd_lesson_step;

typedef struct qd_lesson {
    uint32_t count; /* 0 if the scene has none */
    uint32_t at;    /* the present step, from 0 */
    qd_lesson_step steps[QD_MOST_LESSON_STEPS];
    struct json_t *written; /* as the file has it, for saving */
} qd_lesson;

/* Reads the object at `place`, which may be absent, into a lesson that is all zero. Failure goes to
 * its document. */
void qd_lesson_read(const struct qd_json *place, const qd_world *world, qd_lesson *lesson);
void qd_lesson_release(qd_lesson *lesson);

/* As JSON that resumes at the present step. The caller frees it. NULL without memory. */
char *qd_lesson_format(const qd_lesson *lesson);

#endif
