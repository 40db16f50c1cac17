#include "app/overlays/inspector.h"
#include "app/words/check.h"

#include <string.h>

enum {
    MOST_MARKED = 256, /* faults of a frame */
    MOST_WITH_CELLS = 32,
    CELLS_A_BOX = 16,
    STEPS_REMEMBERED = 1 << 15,
    /* One frame is little to name a cause from, so those before it are checked too, up to these. */
    MOST_FRAMES_BACK = 120,
    MOST_BOXES_BACK = 50000
};

struct qd_game_check {
    qd_memory memory;
    qd_checker *checker;
    qd_check_tally all, here;
    uint64_t tallied[STEPS_REMEMBERED]; /* a step plus 1, at that step modulo the size */
    bool is_set;
    uint64_t step;
    const qd_box_frame *frame;
    uint32_t fault_count;
    qd_check_fault faults[MOST_MARKED];
};

void qd_game_check_destroy(qd_game_check *check) {
    if (check != NULL) {
        qd_checker_destroy(check->checker);
        qd_object_free(check);
    }
}

static void keep_fault(void *user, const qd_check_fault *fault) {
    qd_game_check *self = user;
    if (self->fault_count < MOST_MARKED) {
        self->faults[self->fault_count++] = *fault;
    }
}

static bool is_tallied(const qd_game_check *self, uint64_t step) {
    return self->tallied[step % STEPS_REMEMBERED] == step + 1;
}

static qd_status tally(qd_game_check *self, uint64_t step, const qd_box_frame *frame,
                       qd_error *error) {
    if (frame == NULL || is_tallied(self, step)) {
        return QD_OK;
    }
    self->tallied[step % STEPS_REMEMBERED] = step + 1;
    return qd_checker_run(self->checker, frame, &self->all, keep_fault, self, error);
}

/* Leaves the checker with the frame before the present one. */
static qd_status look_back(qd_game_check *self, const qd_simulation *simulation, qd_error *error) {
    const uint32_t most =
        qd_min_u32(MOST_FRAMES_BACK, MOST_BOXES_BACK / (simulation->sides[0].boxes->count + 1));
    uint64_t from = simulation->step;
    while (from > 0 && simulation->step - from < most && !is_tallied(self, from - 1)) {
        from--;
    }
    QD_TRY(qd_checker_remember(self->checker, NULL, error));
    for (uint64_t step = from - (from > 0); step < simulation->step; step++) {
        qd_box_frame *frame = qd_simulation_copy_boxes(simulation, step, &self->memory);
        qd_status status = step >= from ? tally(self, step, frame, error) : QD_OK;
        status = status == QD_OK ? qd_checker_remember(self->checker, frame, error) : status;
        qd_free(&self->memory, frame);
        QD_TRY(status);
    }
    return QD_OK;
}

static qd_status check_frame(qd_game_check *self, const qd_simulation *simulation,
                             qd_error *error) {
    const qd_box_frame *frame = simulation->sides[0].boxes;
    if (self->is_set && self->step == simulation->step && self->frame == frame) {
        return QD_OK;
    }
    self->is_set = false;
    QD_TRY(look_back(self, simulation, error));
    QD_TRY(tally(self, simulation->step, frame, error));
    self->fault_count = 0;
    memset(&self->here, 0, sizeof self->here);
    QD_TRY(qd_checker_run(self->checker, frame, &self->here, keep_fault, self, error));
    self->is_set = true;
    self->step = simulation->step;
    self->frame = frame;
    return QD_OK;
}

static qd_status begin(qd_overlay_context *context, qd_error *error) {
    qd_broad_def def = context->side->def;
    def.interrupt = (qd_interrupt){0}; /* half a frame would spoil the tally */
    qd_game_check *made = qd_object_allocate(&def.allocator, sizeof *made);
    if (made == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    const qd_status status =
        qd_checker_create(&def, context->inspector->touching, &made->checker, error);
    if (status == QD_OK) {
        context->inspector->game_check = made;
    } else {
        qd_game_check_destroy(made);
    }
    return status;
}

static void mark_cells_of(qd_canvas *canvas, const qd_checker *checker, uint32_t row) {
    uint32_t count;
    const qd_cell *cells = qd_checker_cells(checker, &count);
    uint32_t found[CELLS_A_BOX];
    count = qd_min_u32(qd_checker_cells_of(checker, row, found, CELLS_A_BOX), CELLS_A_BOX);
    for (uint32_t i = 0; i < count; i++) {
        qd_canvas_box(canvas, QD_MARK_CELL_OF_MISSED, cells[found[i]].box, 0);
    }
}

/* That of a selected box, or else the first miss, or else the first. */
static const qd_check_fault *fault_to_tell(const qd_overlay_context *context,
                                           const qd_game_check *self) {
    uint32_t rows[QD_MOST_SELECTED] = {UINT32_MAX, UINT32_MAX};
    const bool has_selected = qd_inspector_find_selected(context->inspector, context->side, rows);
    const qd_check_fault *best = NULL;
    for (const qd_check_fault *fault = self->faults; fault < self->faults + self->fault_count;
         fault++) {
        if (has_selected && (fault->pair.a == rows[0] || fault->pair.b == rows[0])) {
            return fault;
        }
        best = best == NULL || fault->kind < best->kind ? fault : best;
    }
    return best;
}

static void mark_faults(qd_overlay_context *context, const qd_game_check *self,
                        const qd_check_fault *told) {
    const qd_box *boxes = self->frame->boxes;
    for (uint32_t i = 0; i < self->fault_count; i++) {
        const qd_check_fault *fault = &self->faults[i];
        const qd_pair pair = fault->pair;
        const bool is_missed = fault->kind == QD_CHECK_MISSED || fault->kind == QD_CHECK_PASSED;
        if (fault == told || (fault->kind == QD_CHECK_MISSED && i < MOST_WITH_CELLS)) {
            mark_cells_of(&context->canvas, self->checker, pair.a);
            mark_cells_of(&context->canvas, self->checker, pair.b);
        }
        const qd_meaning meaning = is_missed ? QD_MARK_MISSED_PAIR : QD_MARK_EXTRA_PAIR;
        qd_canvas_box(&context->canvas, meaning, boxes[pair.a], 0);
        qd_canvas_box(&context->canvas, meaning, boxes[pair.b], 0);
        qd_overlay_link(context, boxes[pair.a], boxes[pair.b]);
    }
    if (told != NULL && context->canvas.frame->is_paused) {
        qd_number_text spares[2];
        qd_canvas_callout(&context->canvas, QD_MARK_COLLIDER_LABEL,
                          qd_box_union(boxes[told->pair.a], boxes[told->pair.b]), "%s and %s",
                          qd_box_frame_id(self->frame, told->pair.a, &spares[0]),
                          qd_box_frame_id(self->frame, told->pair.b, &spares[1]));
    }
}

qd_status qd_show_game_check(qd_overlay_context *context, qd_error *error) {
    QD_TRY(context->inspector->game_check == NULL ? begin(context, error) : QD_OK);
    qd_game_check *self = context->inspector->game_check;
    QD_TRY(check_frame(self, context->simulation, error));
    qd_side_report *report = &context->canvas.frame->sides[0];
    report->missed = self->here.faults[QD_CHECK_MISSED];
    report->extra = self->here.faults[QD_CHECK_EXTRA] + self->here.faults[QD_CHECK_REPEATED];

    /* What changes least comes first, so that it can be read while the game runs. */
    qd_text text = qd_overlay_panel(context, QD_PANEL_VERIFY);
    qd_text_add(&text, "In ");
    qd_word_count(&text, self->all.frames, "frame checked", "frames checked");
    qd_text_add(&text, ", the game ");
    qd_check_describe(&self->all, &text);
    qd_text_add(&text, ".\n");
    qd_check_describe_causes(&self->all, &text);
    qd_text_add(&text, "In this frame, it ");
    qd_check_describe(&self->here, &text);
    qd_text_add(&text, ".");
    const qd_check_fault *told = fault_to_tell(context, self);
    if (told != NULL) {
        qd_text_add(&text, "\nFor one, ");
        qd_check_fault_describe(self->checker, told, &text);
    }
    mark_faults(context, self, told);
    return QD_OK;
}
