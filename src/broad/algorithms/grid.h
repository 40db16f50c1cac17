/* The uniform grid: grid_plan.c chooses its cells, grid_build.c and grid_sort.c fill them, and
 * grid.c searches them.
 *
 * A box is listed in each row that it touches, under the cell of its left edge. A row is one array,
 * sorted by cell and by slice within the cell, so an empty cell takes no room, and all that a box
 * can meet in a row follows it there without a gap. The row in which two boxes' overlap starts
 * reports the pair. */
#ifndef QD_BROAD_ALGORITHMS_GRID_H
#define QD_BROAD_ALGORITHMS_GRID_H

#include "base/array.h"
#include "broad/kernels/table.h"

enum {
    QD_GRID_CELL
};

enum {
    QD_GRID_SLICES = 16 /* in a cell */
};

typedef struct qd_grid_plan {
    double cell;
    qd_ruler rows, slices;
    qd_box32 core; /* holds the least corners of nearly all the boxes */
} qd_grid_plan;

typedef struct qd_grid_row {
    uint32_t begin; /* in `entries`; it ends where the next begins */
    float widest;
    bool is_exact; /* sorted by x itself, because a slice was crowded */
} qd_grid_row;

typedef struct qd_grid {
    qd_algorithm_setup setup;
    const qd_kernel_table *kernels;
    const qd_box32 *boxes;
    uint32_t count;
    qd_grid_plan plan;
    uint32_t plan_age;                       /* in builds */
    uint32_t planned_count, planned_fullest; /* boxes in all, and in a row, when it was made */
    QD_ARRAY(qd_grid_row) rows;              /* and one more, to end the last */
    qd_u32_array entries;

    qd_u32_array spans;   /* each box's first and last row */
    qd_u32_array tallies; /* of each lane's boxes in each row */

    /* The build before, from whose order this one may start. */
    struct {
        qd_u32_array begins; /* of the rows */
        qd_u32_array entries;
        uint32_t count; /* of boxes; 0 if there is nothing to start from */
    } before;
    uint32_t builds_to_retry; /* starting from there, after it did not pay */

    /* Scratch for building. */
    qd_u32_array sorting;
    QD_ARRAY(qd_pair) grown;
} qd_grid;

uint32_t qd_grid_most_rows(uint32_t count);
/* Cells to suit a sample of the boxes, or `wanted` wide if that is not 0. Keeps the size `before`
 * if it is near enough, so that the grid holds still. */
qd_grid_plan qd_grid_plan_for(const qd_box32 *boxes, uint32_t count, double wanted, double before);
/* Cells over the same boxes, as near to `cell` wide as the limit on rows allows. */
qd_grid_plan qd_grid_plan_sized(qd_box32 core, uint32_t count, double cell);

qd_status qd_grid_build(void *self, const qd_build_input *input);

/* How many words of scratch a row of `count` needs. */
size_t qd_row_sort_scratch(uint32_t count);

/* The part of it after the keyed items. */
uint32_t *qd_row_sort_spare(uint32_t *scratch, uint32_t count);

/* `scratch` begins with `count` pairs of key and item. Writes the items in order of key. Meanwhile
 * it fetches the `upcoming` boxes from memory. */
void qd_row_sort(const qd_kernel_table *kernels, uint32_t *scratch, uint32_t count,
                 qd_row_extent extent, uint32_t *sorted, qd_subset upcoming);

/* About how many tests a search would make, from a sample. */
double qd_grid_estimate_tests(const qd_grid *grid);

static inline qd_subset qd_grid_row_boxes(const qd_grid *grid, uint32_t row) {
    const qd_grid_row *rows = grid->rows.items;
    return (qd_subset){grid->boxes, grid->entries.items + rows[row].begin,
                       rows[row + 1].begin - rows[row].begin};
}

static inline qd_row_order qd_grid_row_order(const qd_grid *grid, uint32_t row) {
    return (qd_row_order){grid->plan.slices, grid->rows.items[row].is_exact};
}

static inline int32_t qd_grid_key_at(qd_subset row, qd_row_order order, uint32_t at) {
    return qd_row_key(order, row.boxes[row.items[at]].min_x);
}

#endif
