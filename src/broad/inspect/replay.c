/* One frame's work, a step at a time. */
#include "broad/pairs/search.h"
#include "broad/state.h"

typedef struct replay {
    const qd_broad *broad;
    const qd_work_visitor *visitor;
    qd_work_step step; /* the one under way */
    uint32_t row;      /* the item that brute force is testing */
} replay;

static void finish_step(replay *self) {
    if (!self->step.is_split && self->step.tests == 0) {
        return;
    }
    if (self->visitor->step != NULL) {
        self->visitor->step(self->visitor->user, &self->step);
    }
    self->step = (qd_work_step){.number = self->step.number + 1};
}

static bool replay_split(void *user, const qd_cell *cell) {
    replay *self = user;
    if (!cell->is_leaf && cell->kind == QD_CELL_MAIN) {
        self->step.is_split = true;
        self->step.cell = *cell;
        finish_step(self);
    }
    return cell->kind == QD_CELL_MAIN;
}

static void replay_cell(void *user, qd_cell_kind kind, const qd_cell32 *cell) {
    replay *self = user;
    finish_step(self);
    self->step.cell = qd_broad_cell(self->broad, kind, cell);
}

static void replay_tests(void *user, uint32_t item, const uint32_t *others, uint32_t count) {
    replay *self = user;
    const qd_work_visitor *visitor = self->visitor;
    if (self->broad->spec.algorithm->is_quadratic && item != self->row) {
        finish_step(self);
        self->row = item;
        self->step.cell = (qd_cell){.box = qd_broad_box(self->broad, item), .load = 1};
    }
    const bool is_focus = visitor->tested != NULL && self->step.number == visitor->focus;
    self->step.tests += count;
    for (uint32_t i = 0; i < count; i++) {
        const bool overlaps = qd_broad_test_hits(self->broad, item, others[i]);
        self->step.overlaps += overlaps;
        if (is_focus) {
            visitor->tested(visitor->user, (qd_pair){item, others[i]}, overlaps);
        }
    }
}

qd_status qd_broad_replay(qd_broad *broad, const qd_work_visitor *visitor, uint32_t *step_count,
                          qd_error *error) {
    replay self = {.broad = broad, .visitor = visitor, .row = UINT32_MAX};
    qd_broad_cells(broad, QD_BOX_EVERYWHERE, replay_split, &self);
    const qd_status status =
        qd_pair_search_watch(broad, (qd_watcher){replay_cell, replay_tests, &self});
    finish_step(&self);
    *step_count = self.step.number;
    return qd_error_from(error, status);
}
