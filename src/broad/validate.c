/* Checking a tree's own rules, which finds a fault before it has cost a pair. */
#include "broad/kernels/kernels.h"
#include "broad/state.h"

enum {
    DEEPEST = 256,
    ALL_CORNERS = 0xF
};

typedef struct tree_check {
    const qd_box32 *boxes;
    uint8_t *corners; /* by entry: a bit for each corner that lies in a cell that holds it */
    qd_box32 path[DEEPEST];
    const char *fault;
} tree_check;

static uint32_t corners_in(qd_box32 box, qd_box32 cell) {
    uint32_t corners = 0;
    for (uint32_t corner = 0; corner < 4; corner++) {
        const float x = corner % 2 == 0 ? box.min_x : box.max_x;
        const float y = corner / 2 == 0 ? box.min_y : box.max_y;
        corners |= (uint32_t)qd_box32_overlaps((qd_box32){x, y, x, y}, cell) << corner;
    }
    return corners;
}

static bool check_cell(void *user, const qd_cell32 *cell) {
    tree_check *check = user;
    if (cell->depth >= DEEPEST) {
        check->fault = "the tree is too deep";
        return false;
    }
    check->path[cell->depth] = cell->box;
    if (cell->load > 0 && cell->depth > 0 &&
        corners_in(cell->box, check->path[cell->depth - 1]) != ALL_CORNERS) {
        check->fault = "a cell sticks out of its parent";
    }
    for (uint32_t i = 0; i < cell->load; i++) {
        const qd_box32 box = check->boxes[cell->items[i]];
        check->corners[cell->items[i]] |= (uint8_t)corners_in(box, cell->box);
        if (!qd_box32_overlaps(box, cell->box)) {
            check->fault = "a cell holds a box that it does not touch";
        }
    }
    return true;
}

static const char *validate_cells(const qd_broad *broad, const qd_structure *structure) {
    qd_memory memory = qd_broad_side_account(broad);
    tree_check check = {.boxes = structure->boxes,
                        .corners = qd_allocate(&memory, structure->count, sizeof(uint8_t))};
    if (check.corners == NULL) {
        return NULL;
    }
    broad->algorithm->cells(structure->self, QD_EVERYWHERE, check_cell, &check);
    for (uint32_t entry = 0; entry < structure->count; entry++) {
        if (check.corners[entry] != (qd_is_nowhere(check.boxes[entry]) ? 0 : ALL_CORNERS)) {
            check.fault = "a box is not covered by the cells that hold it";
        }
    }
    qd_free(&memory, check.corners);
    return check.fault;
}

static const char *validate(const qd_broad *broad, const qd_structure *structure,
                            qd_cell_kind kind) {
    qd_summary summary = qd_summary_default();
    qd_broad_summarise(broad, kind, &summary);
    const bool is_tree =
        summary.kind == QD_STRUCTURE_TREE || summary.kind == QD_STRUCTURE_UPDATED_TREE;
    const char *fault =
        is_tree && broad->algorithm->cells != NULL ? validate_cells(broad, structure) : NULL;
    const qd_build_input input = {.boxes = structure->boxes, .count = structure->count};
    return fault == NULL && input.count > 0 && broad->algorithm->validate != NULL
               ? broad->algorithm->validate(structure->self, &input)
               : fault;
}

const char *qd_broad_validate(const qd_broad *broad) {
    const char *fault = validate(broad, &broad->moving, QD_CELL_MAIN);
    return fault != NULL ? fault : validate(broad, &broad->cache.still, QD_CELL_STILL);
}
