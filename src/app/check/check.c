/* Goes through the game's pairs and the true ones together, both in order. */
#include "app/check/state.h"
#include "geom/box.h"
#include "geom/survey.h"

#include <string.h>

qd_status qd_checker_create(const qd_broad_def *def, qd_touching touching, qd_checker **checker,
                            qd_error *error) {
    *checker = NULL;
    qd_checker *self = qd_object_allocate(&def->allocator, sizeof *self);
    if (self == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    self->touching = touching;
    qd_broad_def own = *def;
    own.algorithm = "auto:cache=off";
    qd_status status = qd_broad_create(&own, &self->boxes, error);
    if (status == QD_OK) {
        own.algorithm = "bvh:cache=off"; /* a tree's cells are of every size */
        status = qd_broad_create(&own, &self->cell_boxes, error);
    }
    if (status != QD_OK) {
        qd_checker_destroy(self);
        return status;
    }
    *checker = self;
    return QD_OK;
}

void qd_checker_destroy(qd_checker *checker) {
    if (checker != NULL) {
        qd_memory *memory = &checker->memory;
        qd_broad_destroy(checker->boxes);
        qd_broad_destroy(checker->cell_boxes);
        QD_ARRAY_FREE(memory, &checker->listed);
        QD_ARRAY_FREE(memory, &checker->cells);
        QD_ARRAY_FREE(memory, &checker->placings);
        QD_ARRAY_FREE(memory, &checker->ids_before.slots);
        QD_ARRAY_FREE(memory, &checker->rows_before);
        QD_ARRAY_FREE(memory, &checker->moves);
        QD_ARRAY_FREE(memory, &checker->sweeps);
        qd_free(memory, checker->before);
        qd_object_free(checker);
    }
}

const qd_box_frame *qd_checker_frame(const qd_checker *checker) {
    return checker->frame;
}

static bool keeps_id(const qd_box_frame *before, const qd_box_frame *frame, uint32_t row) {
    qd_number_text spares[2];
    return before->numbers != NULL && frame->numbers != NULL
               ? before->numbers[row] == frame->numbers[row]
               : strcmp(qd_box_frame_id(before, row, &spares[0]),
                        qd_box_frame_id(frame, row, &spares[1])) == 0;
}

/* Finds each box in the frame before. Most games keep their order, and then need no table. */
static bool match_rows(qd_checker *self, const qd_box_frame *frame) {
    const qd_box_frame *before = frame->follows ? self->before : NULL;
    self->has_past = before != NULL;
    if (!QD_ARRAY_RESIZE(&self->memory, &self->rows_before, frame->count)) {
        return false;
    }
    bool has_table = false;
    for (uint32_t row = 0; row < frame->count; row++) {
        uint32_t *found = &self->rows_before.items[row];
        *found = before != NULL && row < before->count ? row : QD_NO_ROW;
        if (before == NULL || !qd_box_frame_has_ids(frame) || !qd_box_frame_has_ids(before) ||
            (*found == row && keeps_id(before, frame, row))) {
            continue;
        }
        if (!has_table && !qd_id_table_reset(&self->memory, &self->ids_before, before)) {
            return false;
        }
        for (uint32_t i = 0; !has_table && i < before->count; i++) {
            qd_id_table_add(&self->ids_before, i);
        }
        has_table = true;
        qd_number_text spare;
        *found = qd_id_table_find(&self->ids_before, qd_box_frame_id(frame, row, &spare));
    }
    return true;
}

qd_status qd_checker_remember(qd_checker *checker, const qd_box_frame *frame, qd_error *error) {
    qd_memory *memory = &checker->memory;
    qd_box_frame *copy = NULL;
    if (frame != NULL && match_rows(checker, frame) &&
        QD_ARRAY_RESIZE(memory, &checker->moves, frame->count)) {
        for (uint32_t row = 0; row < frame->count; row++) {
            const uint32_t was = checker->rows_before.items[row];
            const qd_vec2 now = frame->boxes[row].min;
            const qd_vec2 move =
                qd_sub(now, was != QD_NO_ROW ? checker->before->boxes[was].min : now);
            checker->moves.items[row] = qd_max(fabs(move.x), fabs(move.y));
        }
        qd_box_frame boxes = *frame;
        boxes.cell_count = 0;
        copy = qd_box_frame_copy(memory, &boxes);
    }
    qd_free(memory, checker->before);
    checker->before = copy;
    checker->has_past = false;
    return frame == NULL || copy != NULL ? QD_OK : QD_FAIL_MEMORY(error);
}

void qd_checker_report(qd_checker *checker, qd_check_fault fault) {
    checker->tally->faults[fault.kind]++;
    checker->report(checker->user, &fault);
}

static bool was_pair(const qd_checker *self, qd_pair pair) {
    const qd_pair was = {self->rows_before.items[pair.a], self->rows_before.items[pair.b]};
    return was.a != QD_NO_ROW && was.b != QD_NO_ROW &&
           qd_box_frame_is_pair(self->before, was, self->touching);
}

/* Of boxes that overlap: whether `a` is the wider at both ends, and `b` the taller. */
static bool crosses(qd_box a, qd_box b) {
    return a.min.x < b.min.x && b.max.x < a.max.x && b.min.y < a.min.y && a.max.y < b.max.y;
}

static qd_check_fault as_miss(const qd_checker *self, qd_pair pair) {
    const qd_box a = self->frame->boxes[pair.a];
    const qd_box b = self->frame->boxes[pair.b];
    qd_check_fault miss = {.kind = QD_CHECK_MISSED, .pair = pair};
    miss.traits =
        (qd_box_frame_is_pair(self->frame, pair, QD_TOUCHING_NO) ? 0 : 1U << QD_TRAIT_TOUCHES) |
        (crosses(a, b) || crosses(b, a) ? 1U << QD_TRAIT_CROSSES : 0) |
        (!self->has_past        ? QD_PAST_UNKNOWN
         : was_pair(self, pair) ? 0
                                : 1U << QD_TRAIT_NEW);
    if (self->placings.count > 0) {
        const qd_placing first = self->placings.items[pair.a];
        const qd_placing second = self->placings.items[pair.b];
        miss.traits |= first.traits | second.traits;
        if (first.fullest != QD_NO_ROW && second.fullest != QD_NO_ROW) {
            miss.load = qd_min_u32(self->cells.items[first.fullest].load,
                                   self->cells.items[second.fullest].load);
        }
    }
    return miss;
}

static void report_extra(qd_checker *self, qd_pair pair) {
    const qd_box_frame *frame = self->frame;
    const bool overlaps = qd_box_overlaps(frame->boxes[pair.a], frame->boxes[pair.b]);
    const qd_extra_reason reason = pair.a == pair.b ? QD_EXTRA_SELF
                                   : overlaps && !qd_box_frame_layers_meet(frame, pair)
                                       ? QD_EXTRA_LAYERS
                                   : overlaps             ? QD_EXTRA_TOUCHES
                                   : was_pair(self, pair) ? QD_EXTRA_OLD
                                                          : QD_EXTRA_APART;
    self->tally->extras[reason]++;
    qd_checker_report(self,
                      (qd_check_fault){.kind = QD_CHECK_EXTRA, .pair = pair, .reason = reason});
}

/* Takes the game's pairs up to a true one; those before it are extra. Returns whether it is there.
 */
static bool take_listed(qd_checker *self, uint64_t wanted) {
    const qd_keyed *listed = self->listed.items;
    const uint32_t count = self->frame->pair_count;
    bool is_there = false;
    while (self->next_listed < count && listed[self->next_listed].key <= wanted) {
        const uint32_t first = self->next_listed;
        const uint64_t key = listed[first].key;
        const qd_pair pair = {qd_packed_high(key), qd_packed_low(key)};
        while (self->next_listed < count && listed[self->next_listed].key == key) {
            self->next_listed++;
        }
        is_there = key == wanted;
        if (!is_there) {
            report_extra(self, pair);
        }
        if (self->next_listed - first > 1) {
            qd_checker_report(self, (qd_check_fault){.kind = QD_CHECK_REPEATED, .pair = pair});
        }
    }
    return is_there;
}

static bool check_pairs(void *user, const qd_pair *pairs, uint32_t count) {
    qd_checker *self = user;
    for (uint32_t i = 0; i < count; i++) {
        if (qd_box_frame_is_pair(self->frame, pairs[i], self->touching)) {
            const bool is_missed = !take_listed(self, qd_pack(pairs[i].a, pairs[i].b));
            const qd_check_fault miss = as_miss(self, pairs[i]);
            self->tally->true_pairs++;
            self->tally->pairs[miss.traits][qd_min_u32(miss.load, QD_MOST_LOAD)][is_missed]++;
            if (is_missed) {
                qd_checker_report(self, miss);
            }
        }
    }
    return true;
}

bool qd_checker_has_pair(const qd_checker *checker, qd_pair pair) {
    const uint64_t key = qd_pack(pair.a, pair.b);
    uint32_t low = 0;
    for (uint32_t high = checker->frame->pair_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (checker->listed.items[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < checker->frame->pair_count && checker->listed.items[low].key == key;
}

static uint64_t wrong_pairs(const qd_check_tally *tally) {
    return tally->faults[QD_CHECK_MISSED] + tally->faults[QD_CHECK_EXTRA] +
           tally->faults[QD_CHECK_REPEATED];
}

static qd_status check_listed(qd_checker *self, qd_error *error) {
    const qd_box_frame *frame = self->frame;
    if (!QD_ARRAY_RESIZE(&self->memory, &self->listed, 2 * (size_t)frame->pair_count + 1)) {
        return QD_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < frame->pair_count; i++) {
        self->listed.items[i] = (qd_keyed){qd_pack(frame->pairs[i].a, frame->pairs[i].b), 0};
    }
    qd_sort_keyed(self->listed.items, self->listed.items + frame->pair_count, frame->pair_count);
    self->next_listed = 0;
    const uint64_t wrong = wrong_pairs(self->tally);
    QD_TRY(qd_broad_build(self->boxes, frame->boxes, frame->count, qd_bounds_in_array, error));
    QD_TRY(qd_broad_pairs_in_order(self->boxes, check_pairs, self, error));
    take_listed(self, UINT64_MAX);
    self->tally->frames_with_pairs++;
    self->tally->listed_pairs += frame->pair_count;
    self->tally->wrong_frames += wrong_pairs(self->tally) > wrong;
    return QD_OK;
}

qd_status qd_checker_run(qd_checker *checker, const qd_box_frame *frame, qd_check_tally *tally,
                         qd_check_fault_fn *report, void *user, qd_error *error) {
    checker->frame = frame;
    checker->tally = tally;
    checker->report = report;
    checker->user = user;
    if (!match_rows(checker, frame)) {
        return QD_FAIL_MEMORY(error);
    }
    QD_TRY(qd_checker_place(checker, error));
    tally->frames++;
    tally->frames_with_cells += checker->cells.count > 0;
    QD_TRY(frame->has_pairs ? check_listed(checker, error) : QD_OK);
    return checker->has_past ? qd_checker_find_passing(checker, error) : QD_OK;
}
