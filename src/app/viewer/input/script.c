#include "app/viewer/input/script.h"

#include "app/viewer/input/actions.h"
#include "app/viewer/input/cursor.h"
#include "base/number.h"

#include <string.h>

typedef enum word_kind {
    MOVE,
    CLICK,
    DRAG,
    WAIT,
    TYPE,
    KEY
} word_kind;

static const struct {
    const char *prefix;
    int number_count;
} forms[KEY] = {{"move:", 2}, {"click:", 2}, {"drag:", 4}, {"wait:", 1}, {"type:", 0}};

static const double LARGEST_NUMBER = 1e15;

typedef struct word {
    word_kind kind;
    qd_line text; /* after any prefix */
    double numbers[4];
} word;

static bool read_numbers(word *read) {
    const char *text = read->text.text;
    const int count = forms[read->kind].number_count;
    for (int i = 0; i < count; i++) {
        const size_t length = strcspn(text, i + 1 < count ? "," : "");
        if (!qd_number_parse(text, length, &read->numbers[i]) ||
            !(fabs(read->numbers[i]) < LARGEST_NUMBER)) {
            return false;
        }
        text += length + (text[length] == ',');
    }
    return true;
}

/* Takes a word, and the spaces after it, from `*rest`. False if it means nothing. */
static bool read_word(const char **rest, word *read) {
    const char *start = *rest;
    const size_t length = strcspn(start, " \n");
    *rest += length + strspn(start + length, " \n");
    word_kind kind = 0;
    while (kind < KEY && strncmp(start, forms[kind].prefix, strlen(forms[kind].prefix)) != 0) {
        kind++;
    }
    const size_t skipped = kind < KEY ? strlen(forms[kind].prefix) : 0;
    *read = (word){kind, .text = qd_line_of("%.*s", (int)(length - skipped), start + skipped)};
    int amount = 0;
    return kind < KEY ? read_numbers(read)
                      : length == 0 || qd_key_action(read->text.text, &amount) != QD_ACT_NONE;
}

qd_status qd_script_check(const char *words, qd_error *error) {
    for (word read; *words != '\0';) {
        const char *start = words;
        if (!read_word(&words, &read)) {
            return QD_FAIL(
                error, QD_ERROR_ARGUMENT,
                "--script: '%.*s' is not a key that the help names, move:X,Y, click:X,Y, "
                "drag:X,Y,X,Y, type:TEXT or wait:N",
                (int)strcspn(start, " \n"), start);
        }
    }
    return QD_OK;
}

static void move_mouse(qd_viewer *viewer, const double *xy) {
    const qd_lens lens = qd_viewer_lens(viewer, 0);
    qd_mouse_move(viewer, qd_lens_point(&lens, (qd_vec2){xy[0], xy[1]}));
}

bool qd_script_play(qd_script *script, qd_viewer *viewer) {
    word read;
    if (script->waiting > 0) {
        script->waiting--;
        return true;
    }
    if (*script->rest == '\0' || !read_word(&script->rest, &read)) {
        return false;
    }
    viewer->is_scripted = true;
    if (read.kind == WAIT) {
        script->waiting = (int64_t)read.numbers[0] - 1;
    } else if (read.kind == TYPE || read.kind == KEY) {
        qd_key_press(viewer, read.kind == KEY ? read.text.text : "",
                     read.kind == TYPE ? read.text.text : NULL, false);
    } else {
        move_mouse(viewer, read.numbers);
    }
    if (read.kind == CLICK || read.kind == DRAG) {
        qd_mouse_press(viewer, true);
        move_mouse(viewer, read.kind == DRAG ? read.numbers + 2 : read.numbers);
        qd_mouse_release(viewer);
    }
    viewer->is_scripted = false;
    return true;
}
