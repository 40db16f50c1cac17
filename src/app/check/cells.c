/* Places the boxes among the game's cells. A recording does not say what a cell holds, so a box is
 * taken to be in each leaf that it reaches into. */
#include "app/check/state.h"
#include "geom/box.h"

typedef struct visit {
    qd_cell *cells;
    uint64_t steps_left;
    uint32_t own; /* the cell whose ancestors are sought */
    qd_box box;
    uint32_t leaves, fullest;
    double margin; /* the most by which a leaf surrounds the box; negative if none holds it */
} visit;

static qd_box cell_box(const void *cells, uint32_t index) {
    return ((const qd_cell *)cells)[index].box;
}

static bool holds(qd_box outer, qd_box inner) {
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && inner.max.x <= outer.max.x &&
           inner.max.y <= outer.max.y;
}

static bool take_step(visit *self) {
    self->steps_left -= self->steps_left > 0;
    return self->steps_left > 0;
}

/* Of the cells over its centre. Rounding may leave a child a little outside its parent, and a game
 * may give no depths. */
static bool mark_ancestor(void *user, uint32_t index) {
    visit *self = user;
    const qd_cell *own = &self->cells[self->own];
    qd_cell *cell = &self->cells[index];
    if (cell->depth < own->depth ||
        (cell->depth == own->depth && holds(cell->box, own->box) && !holds(own->box, cell->box))) {
        cell->is_leaf = false;
    }
    return take_step(self);
}

static bool add_to_load(void *user, uint32_t index) {
    visit *self = user;
    self->cells[index].load += self->cells[index].is_leaf;
    return take_step(self);
}

static bool look_at_leaf(void *user, uint32_t index) {
    visit *self = user;
    const qd_cell *cell = &self->cells[index];
    if (cell->is_leaf) {
        self->leaves++;
        const qd_vec2 low = qd_sub(self->box.min, cell->box.min);
        const qd_vec2 high = qd_sub(cell->box.max, self->box.max);
        self->margin = qd_max(self->margin, qd_min(qd_min(low.x, low.y), qd_min(high.x, high.y)));
        if (self->fullest == QD_NO_ROW || cell->load > self->cells[self->fullest].load) {
            self->fullest = index;
        }
    }
    return true;
}

static qd_placing placing_of(const qd_checker *self, qd_box box, qd_box root) {
    /* Games leave what is beyond the root to the outer cells, whose edges then run on. */
    const qd_box within = {qd_box_clamp(root, box.min), qd_box_clamp(root, box.max)};
    visit look = {.cells = self->cells.items, .box = within, .fullest = QD_NO_ROW, .margin = -1};
    qd_broad_query_box(self->cell_boxes, within, look_at_leaf, &look);
    /* To touch the next leaf is enough. A partition may leave out its empty cells. */
    const bool straddles = look.leaves > 1 ? look.margin <= 0 : look.leaves == 1 && look.margin < 0;
    return (qd_placing){(holds(root, box) ? 0 : 1U << QD_TRAIT_OUTSIDE) |
                            (straddles ? 1U << QD_TRAIT_STRADDLES : 0),
                        qd_box_overlaps(root, box) ? look.fullest : QD_NO_ROW};
}

qd_status qd_checker_place(qd_checker *checker, qd_error *error) {
    const qd_box_frame *frame = checker->frame;
    checker->cells.count = checker->placings.count = 0;
    if (frame->cell_count == 0) {
        return QD_OK;
    }
    if (!QD_ARRAY_RESERVE(&checker->memory, &checker->cells, frame->cell_count) ||
        !QD_ARRAY_RESERVE(&checker->memory, &checker->placings, frame->count)) {
        return QD_FAIL_MEMORY(error);
    }
    visit pass = {.cells = checker->cells.items,
                  .steps_left = qd_check_budget((uint64_t)frame->cell_count + frame->count)};
    qd_box root = QD_BOX_EMPTY;
    for (uint32_t i = 0; i < frame->cell_count; i++) {
        pass.cells[i] =
            (qd_cell){.box = frame->cells[i].box, .depth = frame->cells[i].depth, .is_leaf = true};
        root = qd_box_union(root, pass.cells[i].box);
    }
    QD_TRY(qd_broad_build(checker->cell_boxes, pass.cells, frame->cell_count, cell_box, error));
    for (; pass.own < frame->cell_count && pass.steps_left > 0; pass.own++) {
        const qd_box centre = qd_box_of_point(qd_box_centre(pass.cells[pass.own].box));
        qd_broad_query_box(checker->cell_boxes, centre, mark_ancestor, &pass);
    }
    for (uint32_t row = 0; row < frame->count && pass.steps_left > 0; row++) {
        qd_broad_query_box(checker->cell_boxes, frame->boxes[row], add_to_load, &pass);
    }
    if (pass.steps_left == 0) {
        return QD_OK;
    }
    checker->cells.count = frame->cell_count;
    checker->placings.count = frame->count;
    for (uint32_t row = 0; row < frame->count; row++) {
        checker->placings.items[row] = placing_of(checker, frame->boxes[row], root);
    }
    return QD_OK;
}

const qd_cell *qd_checker_cells(const qd_checker *checker, uint32_t *count) {
    *count = checker->cells.count;
    return checker->cells.items;
}

uint32_t qd_checker_cells_of(const qd_checker *checker, uint32_t row, uint32_t *cells,
                             uint32_t room) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < checker->cells.count; i++) {
        const qd_cell *cell = &checker->cells.items[i];
        if (cell->is_leaf && qd_box_overlaps(cell->box, checker->frame->boxes[row]) &&
            count++ < room) {
            cells[count - 1] = i;
        }
    }
    return count;
}
