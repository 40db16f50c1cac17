/* Finds boxes that passed through each other between two frames, taking each to have moved in a
 * straight line. They must have changed sides, since every game's boxes clip corners unseen. */
#include "app/check/state.h"
#include "geom/box.h"
#include "geom/survey.h"

/* A move over half the scene that is this many times the box's last one is a wrap or a respawn. */
static const double JUMP = 10;

typedef struct search {
    qd_checker *checker;
    qd_vec2 extent;
    uint32_t row;
    uint64_t steps_left;
} search;

static qd_box box_before(const qd_checker *checker, uint32_t row) {
    return checker->before->boxes[checker->rows_before.items[row]];
}

static qd_vec2 move_of(const qd_checker *checker, uint32_t row) {
    const qd_vec2 move = qd_sub(checker->frame->boxes[row].min, box_before(checker, row).min);
    return (qd_vec2){fabs(move.x), fabs(move.y)};
}

static bool has_path(const search *self, uint32_t row) {
    const qd_checker *checker = self->checker;
    if (checker->rows_before.items[row] == QD_NO_ROW) {
        return false;
    }
    const qd_vec2 move = move_of(checker, row);
    const double last = checker->moves.items[checker->rows_before.items[row]];
    return !(last > 0 && qd_max(move.x, move.y) > JUMP * last &&
             (move.x > self->extent.x / 2 || move.y > self->extent.y / 2));
}

/* Of two that change sides, at least one moves by its own size. */
static bool is_fast(const search *self, uint32_t row) {
    if (!has_path(self, row)) {
        return false;
    }
    const qd_vec2 move = move_of(self->checker, row);
    const qd_vec2 now = qd_box_size(self->checker->frame->boxes[row]);
    const qd_vec2 then = qd_box_size(box_before(self->checker, row));
    return (move.x > 0 && move.x >= qd_min(now.x, then.x)) ||
           (move.y > 0 && move.y >= qd_min(now.y, then.y));
}

static bool has_passed(const qd_checker *checker, qd_pair pair) {
    const qd_box a[2] = {box_before(checker, pair.a), checker->frame->boxes[pair.a]};
    const qd_box b[2] = {box_before(checker, pair.b), checker->frame->boxes[pair.b]};
    double gaps[2][4]; /* then and now, on each side; they overlap while none is positive */
    for (int i = 0; i < 2; i++) {
        gaps[i][0] = a[i].min.x - b[i].max.x;
        gaps[i][1] = b[i].min.x - a[i].max.x;
        gaps[i][2] = a[i].min.y - b[i].max.y;
        gaps[i][3] = b[i].min.y - a[i].max.y;
    }
    double enter = 0;
    double leave = 1;
    bool has_changed_sides = false;
    for (int side = 0; side < 4; side++) {
        const double then = gaps[0][side];
        const double now = gaps[1][side];
        if (then >= 0 && now >= 0) {
            return false;
        }
        enter = then > 0 ? qd_max(enter, then / (then - now)) : enter;
        leave = now > 0 ? qd_min(leave, then / (then - now)) : leave;
        has_changed_sides |= then >= 0 && gaps[1][side ^ 1] >= 0;
    }
    return has_changed_sides && enter < leave;
}

static bool try_pair(void *user, uint32_t other) {
    search *self = user;
    qd_checker *checker = self->checker;
    const qd_pair pair = {qd_min_u32(self->row, other), qd_max_u32(self->row, other)};
    if (other != self->row && has_path(self, other) && has_passed(checker, pair) &&
        !(other < self->row && is_fast(self, other)) &&
        qd_box_frame_layers_meet(checker->frame, pair) && !qd_checker_has_pair(checker, pair)) {
        const qd_pair was = {checker->rows_before.items[pair.a],
                             checker->rows_before.items[pair.b]};
        if (!qd_box_frame_is_pair(checker->frame, pair, checker->touching) &&
            !qd_box_frame_is_pair(checker->before, was, checker->touching)) {
            qd_checker_report(checker, (qd_check_fault){.kind = QD_CHECK_PASSED, .pair = pair});
        }
    }
    return --self->steps_left > 0;
}

qd_status qd_checker_find_passing(qd_checker *checker, qd_error *error) {
    const qd_box_frame *frame = checker->frame;
    if (!QD_ARRAY_RESIZE(&checker->memory, &checker->sweeps, frame->count)) {
        return QD_FAIL_MEMORY(error);
    }
    qd_box *sweeps = checker->sweeps.items;
    qd_box scene = QD_BOX_EMPTY;
    for (uint32_t row = 0; row < frame->count; row++) {
        scene = qd_box_union(scene, frame->boxes[row]);
    }
    search self = {checker, qd_box_size(scene), 0, qd_check_budget(frame->count)};
    bool has_fast = false;
    for (uint32_t row = 0; row < frame->count; row++) {
        const qd_box box = frame->boxes[row];
        sweeps[row] = has_path(&self, row) ? qd_box_union(box, box_before(checker, row)) : box;
        has_fast = has_fast || is_fast(&self, row);
    }
    if (!has_fast) {
        return QD_OK;
    }
    QD_TRY(qd_broad_build(checker->boxes, sweeps, frame->count, qd_bounds_in_array, error));
    for (; self.row < frame->count && self.steps_left > 0; self.row++) {
        if (is_fast(&self, self.row)) {
            qd_broad_query_box(checker->boxes, sweeps[self.row], try_pair, &self);
        }
    }
    checker->tally->frames_cut_short += self.steps_left == 0;
    return QD_OK;
}
