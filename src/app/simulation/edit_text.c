#include "app/simulation/edit_text.h"

#include "base/number.h"
#include "io/text/json.h"
#include "io/text/names.h"

#include <inttypes.h>
#include <string.h>

enum {
    NUMBER_COUNT = 6, /* after the kind */
    KIND_SIZE = 16
};

/* Links hold these names, so they never change. */
static const char *const NAMES[] = {[QD_EDIT_SOLVER] = "solver",
                                    [QD_EDIT_SEARCH] = "search",
                                    [QD_EDIT_PATTERN] = "pattern",
                                    [QD_EDIT_DEFECTS] = "defects",
                                    [QD_EDIT_FREE_COUNT] = "bodies",
                                    [QD_EDIT_ADD] = "add",
                                    [QD_EDIT_REMOVE] = "remove",
                                    [QD_EDIT_MOVE] = "move",
                                    [QD_EDIT_MASS] = "mass",
                                    [QD_EDIT_VELOCITY] = "velocity",
                                    [QD_EDIT_SIZE] = "size",
                                    [QD_EDIT_HEAT] = "heat",
                                    [QD_EDIT_WIDTH] = "width",
                                    [QD_EDIT_COST] = "cost",
                                    [QD_EDIT_PAINT] = "paint",
                                    [QD_EDIT_LEAD] = "lead",
                                    NULL};

static const qd_interval FACTORS = {0x1p-10, 0x1p10};

void qd_edits_write(const qd_edit *edits, uint32_t count, qd_text *text) {
    for (const qd_edit *edit = edits; edit < edits + count; edit++) {
        const double numbers[NUMBER_COUNT] = {edit->value, edit->at.x, edit->at.y,
                                              edit->to.x,  edit->to.y, edit->factor};
        size_t used = NUMBER_COUNT;
        while (used > 0 && numbers[used - 1] == 0 && !signbit(numbers[used - 1])) {
            used--;
        }
        qd_text_add(text, "%s%" PRIu64 ",%s",
                    edit == edits                            ? ""
                    : qd_edit_is_undone_with(edit, edit - 1) ? "~"
                                                             : ";",
                    edit->step, NAMES[edit->kind]);
        for (size_t i = 0; i < used; i++) {
            qd_text_add(text, ",%s", qd_number_exact(numbers[i]).text);
        }
    }
}

/* Takes a field and its comma from `*rest`, and gives the field's length. */
static size_t take_field(const char **rest) {
    const size_t length = strcspn(*rest, ",;~");
    *rest += length + ((*rest)[length] == ',');
    return length;
}

static qd_status take_number(const char **rest, double *number, qd_error *error) {
    const char *field = *rest;
    const size_t length = take_field(rest);
    return qd_number_parse(field, length, number) && fabs(*number) < 0x1p53
               ? QD_OK
               : QD_FAIL(error, QD_ERROR_ARGUMENT, "\"%.*s\" is not a number in range", (int)length,
                         field);
}

static bool is_at_end(const char *rest) {
    return strchr(";~", *rest) != NULL;
}

static bool is_count(double number, double most) {
    return number >= 0 && number <= most && number == floor(number);
}

static qd_status take_edit(const char **rest, qd_edit *edit, qd_error *error) {
    double step = 0;
    double numbers[NUMBER_COUNT] = {0};
    char name[KIND_SIZE];
    int kind = 0;
    QD_TRY(take_number(rest, &step, error));
    const char *field = *rest;
    snprintf(name, sizeof name, "%.*s", (int)take_field(rest), field);
    QD_TRY(qd_names_choose(NAMES, name, "kind of edit", &kind, error));
    for (size_t i = 0; i < NUMBER_COUNT && !is_at_end(*rest); i++) {
        QD_TRY(take_number(rest, &numbers[i], error));
    }
    const uint32_t most =
        kind == QD_EDIT_DEFECTS ? QD_DEFECT_NO_SEPARATION | QD_DEFECT_CORNERS_ONLY : UINT32_MAX;
    const bool scales = kind >= QD_EDIT_MASS && kind <= QD_EDIT_WIDTH;
    const double factor = numbers[NUMBER_COUNT - 1];
    if (!is_at_end(*rest) || !is_count(step, INFINITY) || !is_count(numbers[0], most) ||
        (scales && (factor < FACTORS.low || factor > FACTORS.high))) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "these are not the numbers for \"%s\"", name);
    }
    *edit = (qd_edit){.step = (uint64_t)step,
                      .kind = (qd_edit_kind)kind,
                      .value = (uint32_t)numbers[0],
                      .at = {numbers[1], numbers[2]},
                      .to = {numbers[3], numbers[4]},
                      .factor = factor};
    return QD_OK;
}

qd_status qd_edits_read(const char *text, uint64_t first_step, qd_memory *memory,
                        qd_edit_array *edits, qd_error *error) {
    /* Clear of the window's strokes, which count up from 0, and the player's, which count down. */
    uint64_t stroke = INT64_MAX;
    while (*text != '\0') {
        qd_edit edit;
        qd_status status = take_edit(&text, &edit, error);
        if (status == QD_OK && edit.step < first_step) {
            status = QD_FAIL(error, QD_ERROR_ARGUMENT, "it comes before step %" PRIu64, first_step);
        }
        if (status != QD_OK) {
            qd_error_prefix(error, "edit %u: ", edits->count + 1);
            return status;
        }
        first_step = edit.step;
        edit.stroke = stroke;
        if (!QD_ARRAY_PUSH(memory, edits, edit)) {
            return QD_FAIL_MEMORY(error);
        }
        stroke += *text == ';';
        text += *text != '\0';
    }
    return QD_OK;
}
