/* Why two boxes were or were not tested. */
#include "broad/pairs/search.h"
#include "broad/state.h"

typedef struct inquiry {
    const qd_broad *broad;
    qd_pair pair;
    qd_cell current; /* where the search is */
    qd_explanation *result;
} inquiry;

static bool is_the_pair(const inquiry *self, uint32_t a, uint32_t b) {
    return (a == self->pair.a && b == self->pair.b) || (a == self->pair.b && b == self->pair.a);
}

static void note_place(void *user, qd_cell_kind kind, const qd_cell32 *cell) {
    inquiry *self = user;
    self->current = qd_broad_cell(self->broad, kind, cell);
}

static void note_tests(void *user, uint32_t item, const uint32_t *others, uint32_t count) {
    inquiry *self = user;
    for (uint32_t i = 0; (item == self->pair.a || item == self->pair.b) && i < count; i++) {
        if (is_the_pair(self, item, others[i]) && self->result->tests++ == 0) {
            self->result->meeting = self->current;
        }
    }
}

static bool note_reports(void *user, const qd_pair *pairs, uint32_t count) {
    inquiry *self = user;
    for (uint32_t i = 0; i < count; i++) {
        self->result->reports += is_the_pair(self, pairs[i].a, pairs[i].b);
    }
    return true;
}

/* Of the cells that hold an item, the one nearest a point. */
typedef struct home {
    qd_vec2 toward;
    const qd_cell *wanted; /* if not NULL, this cell wins */
    qd_nearest_cell nearest;
    double distance;
} home;

static bool is_same_cell(const qd_cell *a, const qd_cell *b) {
    return a->depth == b->depth && a->box.min.x == b->box.min.x && a->box.min.y == b->box.min.y &&
           a->box.max.x == b->box.max.x && a->box.max.y == b->box.max.y;
}

static bool note_home(void *user, const qd_cell *cell) {
    home *self = user;
    const bool is_wanted = self->wanted != NULL && is_same_cell(cell, self->wanted);
    const double distance = is_wanted ? -1 : qd_box_distance_squared(cell->box, self->toward);
    if (self->nearest.among++ == 0 || distance < self->distance) {
        self->nearest.cell = *cell;
        self->distance = distance;
    }
    return true;
}

static qd_nearest_cell home_of(const inquiry *self, uint32_t item, uint32_t other) {
    home found = {.toward = qd_box_centre(qd_broad_box(self->broad, other)),
                  .wanted = self->result->tests > 0 ? &self->result->meeting : NULL};
    qd_broad_cells_of(self->broad, item, note_home, &found);
    return found.nearest;
}

static qd_reason reason_from_cells(const inquiry *self) {
    qd_explanation *result = self->result;
    result->a = home_of(self, self->pair.a, self->pair.b);
    result->b = home_of(self, self->pair.b, self->pair.a);
    return is_same_cell(&result->a.cell, &result->b.cell) ? QD_REASON_SAME_CELL
                                                          : QD_REASON_OTHER_CELLS;
}

static qd_reason reason_of(const inquiry *self) {
    const qd_broad *broad = self->broad;
    const bool a_is_cached = qd_broad_is_cached(broad, self->pair.a);
    const bool b_is_cached = qd_broad_is_cached(broad, self->pair.b);
    if (broad->spec.algorithm->is_plugin) {
        return QD_REASON_UNKNOWN;
    }
    if (a_is_cached && b_is_cached) {
        return broad->is_packed ? QD_REASON_BOTH_STATIC : QD_REASON_BOTH_CACHED;
    }
    if (broad->spec.algorithm->is_quadratic) {
        return QD_REASON_BRUTE_FORCE;
    }
    if (a_is_cached || b_is_cached) {
        return a_is_cached ? QD_REASON_A_CACHED : QD_REASON_B_CACHED;
    }
    if (broad->algorithm->why == NULL) {
        return reason_from_cells(self);
    }
    const qd_box32 a = broad->input.boxes[self->pair.a];
    const qd_box b = qd_box32_widen(broad->input.boxes[self->pair.b]);
    return broad->algorithm->why(
        broad->moving.self, a,
        qd_box_round(qd_wrap_nearest(b, qd_box32_widen(a), broad->input.period)));
}

qd_status qd_broad_explain_pair(qd_broad *broad, qd_pair pair, qd_explanation *explanation,
                                qd_error *error) {
    if (pair.a == pair.b || qd_max_u32(pair.a, pair.b) >= broad->input.count) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "a pair is two different boxes");
    }
    const qd_box a = qd_broad_box(broad, pair.a);
    const qd_box b = qd_wrap_nearest(qd_broad_box(broad, pair.b), a, broad->input.period);
    const qd_box reach = {qd_sub(a.min, qd_box_size(b)), a.max};
    const bool is_pair = qd_broad_is_pair(broad, pair.a, pair.b);
    const bool overlaps = is_pair || qd_box_overlaps(a, b);
    *explanation =
        (qd_explanation){.overlaps = overlaps,
                         .is_pair = is_pair,
                         .gap = overlaps ? 0 : sqrt(qd_box_distance_squared(reach, b.min))};
    inquiry self = {.broad = broad, .pair = pair, .result = explanation};
    const qd_watcher watcher = {note_place, note_tests, &self};
    qd_pair_search search = {.report = note_reports, .user = &self, .watcher = &watcher};
    QD_TRY(qd_error_from(error, qd_pair_search_run(broad, &search)));
    explanation->reason = reason_of(&self);
    return QD_OK;
}
