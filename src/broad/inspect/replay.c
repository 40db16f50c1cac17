/* One frame's work, a step at a time. */
#include "broad/pairs/search.h"
#include "broad/state.h"
#include "broad/wording.h"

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

static bool replay_split(void *user, const qd_region *region) {
    replay *self = user;
    if (!region->is_leaf && region->kind == QD_REGION_MAIN) {
        self->step.is_split = true;
        self->step.region = *region;
        finish_step(self);
    }
    return region->kind == QD_REGION_MAIN;
}

static void replay_cell(void *user, qd_region_kind kind, const qd_cell *cell) {
    replay *self = user;
    finish_step(self);
    self->step.region = qd_broad_region(self->broad, kind, cell);
}

static void replay_tests(void *user, uint32_t item, const uint32_t *others, uint32_t count) {
    replay *self = user;
    const qd_work_visitor *visitor = self->visitor;
    if (self->broad->spec.algorithm->is_quadratic && item != self->row) {
        finish_step(self);
        self->row = item;
        self->step.region = (qd_region){.box = qd_broad_box(self->broad, item), .load = 1};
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

void qd_work_step_describe(const qd_broad *broad, const qd_work_step *step, qd_text *text) {
    if (step->is_split) {
        qd_text_add(text, "Split ");
        qd_word_region(text, &step->region);
        qd_text_add(text, ", at depth %u.", step->region.depth);
        return;
    }
    if (broad->spec.algorithm->is_quadratic) {
        qd_text_add(text, "Test one box against the others");
    } else {
        qd_text_add(text, step->region.kind == QD_REGION_SCANLINE ? "Stop " : "Search ");
        qd_word_region(text, &step->region);
    }
    qd_text_add(text, ": ");
    qd_word_count(text, step->tests, "test finds", "tests find");
    qd_text_add(text, " ");
    qd_word_count(text, step->overlaps, "overlap", "overlaps");
    qd_text_add(text, ".");
}
