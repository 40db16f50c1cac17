#include "app/simulation/lesson.h"

#include "io/text/json.h"

#include <float.h>

typedef struct lesson_reader {
    qd_lesson *lesson;
    const qd_world *world;
    bool is_resumed; /* so walls may have been painted since the steps were written */
} lesson_reader;

static void read_words(const qd_json *step, const char *key, char words[QD_LESSON_TEXT_SIZE]) {
    const char *given = qd_json_text(step, key, "");
    qd_text text = qd_text_over(words, QD_LESSON_TEXT_SIZE);
    if (*qd_text_add_visible(&text, given, true) != '\0') {
        const qd_json place = qd_json_member(step, key);
        qd_json_refuse(&place, "is over %d bytes long; make two steps of it",
                       QD_LESSON_TEXT_SIZE - 1);
    }
}

static bool read_broad(const qd_json *step, const char *key, const qd_world *world, qd_spec *spec) {
    const qd_json place = qd_json_member(step, key);
    const char *name = qd_json_text(step, key, NULL);
    if (name != NULL && qd_json_status(step) == QD_OK) {
        qd_json_blame(&place, qd_spec_parse(name, qd_world_get_def(world)->plugin, spec,
                                            step->document->error));
    }
    return name != NULL;
}

static void read_step(void *user, const qd_json *item) {
    static const char *const keys[] = {"say", "try", "restart", "broad", "against", "view", NULL};
    const lesson_reader *reader = user;
    if (reader->lesson->count == QD_MOST_LESSON_STEPS) {
        qd_json_refuse(item, "a lesson has %d steps at most", QD_MOST_LESSON_STEPS);
    }
    if (!qd_json_check_keys(item, keys)) {
        return;
    }
    qd_lesson_step *step = &reader->lesson->steps[reader->lesson->count++];
    qd_json_require(item, "say");
    read_words(item, "say", step->words.say);
    read_words(item, "try", step->words.task);
    step->restarts = qd_json_flag(item, "restart");
    step->has_broad = read_broad(item, "broad", reader->world, &step->broad);
    step->has_against = read_broad(item, "against", reader->world, &step->against);

    const qd_json place = qd_json_member(item, "view");
    qd_scene_view *view = &step->view;
    *view = qd_scene_view_read(&place, reader->world, !reader->is_resumed);
    step->has_view = place.value != NULL;
    /* Every part counts as given, so that a step looks the same from whichever side it is reached.
     */
    view->has_camera = view->has_overlays = view->has_tool = view->has_query = view->has_stage =
        view->has_pause = view->has_speed = view->has_selection = view->has_search = step->has_view;
    if (step->has_against && view->search.count > 0) {
        qd_json_refuse(item, "a split view compares broad phases or searches, so a step with "
                             "\"against\" can have no \"search\"");
    }
}

void qd_lesson_read(const qd_json *place, const qd_world *world, qd_lesson *lesson) {
    static const char *const keys[] = {"steps", "at", NULL};
    if (!qd_json_check_keys(place, keys)) {
        return;
    }
    qd_json_require(place, "steps");
    const qd_json steps = qd_json_member(place, "steps");
    const qd_json at = qd_json_member(place, "at");
    qd_json_each(&steps, read_step, &(lesson_reader){lesson, world, at.value != NULL});
    if (lesson->count == 0) {
        qd_json_refuse(&steps, "a lesson needs at least one step");
    }
    const uint64_t number = qd_json_as_count(&at, UINT32_MAX, 1);
    if (number < 1 || number > lesson->count) {
        qd_json_refuse(&at, "must be a step's number, from 1 to %u", lesson->count);
        return;
    }
    lesson->at = (uint32_t)number - 1;
    lesson->written = json_incref(steps.value);
}

void qd_lesson_release(qd_lesson *lesson) {
    json_decref(lesson->written);
}

char *qd_lesson_format(const qd_lesson *lesson) {
    json_t *whole = json_pack("{s:i, s:O}", "at", (int)lesson->at + 1, "steps", lesson->written);
    char *text = json_dumps(whole, JSON_INDENT(2) | JSON_REAL_PRECISION(DBL_DIG));
    json_decref(whole);
    return text;
}
