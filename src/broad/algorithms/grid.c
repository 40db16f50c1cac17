/* Searching the grid. */
#include "broad/algorithms/grid.h"

#include "base/random.h"

enum {
    LEAST_PART = 2048, /* entries */
    MOST_PARTS = 128,
    ENTRIES_PER_SAMPLE = 128,
    MOST_SAMPLES = 128
};

static const qd_parameter PARAMETERS[] = {
    [QD_GRID_CELL] = {"cell", "the side of a cell", 0, 0, QD_BOX32_LIMIT, false},
};

static void release(void *self) {
    qd_grid *grid = self;
    qd_memory *memory = grid->setup.memory;
    QD_ARRAY_FREE(memory, &grid->rows);
    QD_ARRAY_FREE(memory, &grid->entries);
    QD_ARRAY_FREE(memory, &grid->spans);
    QD_ARRAY_FREE(memory, &grid->before.begins);
    QD_ARRAY_FREE(memory, &grid->before.entries);
    QD_ARRAY_FREE(memory, &grid->grown);
    QD_ARRAY_FREE(memory, &grid->tallies);
    QD_ARRAY_FREE(memory, &grid->sorting);
}

/* How many boxes of a row have a key below this. */
static uint32_t count_below(qd_subset row, qd_row_order order, int32_t key) {
    uint32_t below = 0;
    for (uint32_t left = row.count; left > 0; left /= 2) {
        const uint32_t step = left - left / 2;
        below += qd_grid_key_at(row, order, below + step - 1) < key ? step : 0;
    }
    return below;
}

/* The boxes of a row that might reach from min_x to max_x. */
static qd_range within_reach(const qd_grid *grid, uint32_t row, qd_box32 box) {
    const qd_subset boxes = qd_grid_row_boxes(grid, row);
    const qd_row_order order = qd_grid_row_order(grid, row);
    const float widest = grid->rows.items[row].widest * (1 + 2 * FLT_EPSILON);
    const uint32_t begin = count_below(boxes, order, qd_row_key(order, box.min_x - widest));
    const int32_t reach = qd_row_key(order, box.max_x);
    uint32_t end = begin;
    while (end < boxes.count && qd_grid_key_at(boxes, order, end) <= reach) {
        end += QD_WIDEST_VECTOR / 2;
    }
    return (qd_range){begin, qd_min_u32(end, boxes.count)};
}

/* How many of the boxes after it the sweep tests one against. */
static uint32_t tests_of(const qd_grid *grid, uint32_t row, uint32_t at) {
    const qd_subset boxes = qd_grid_row_boxes(grid, row);
    const qd_row_order order = qd_grid_row_order(grid, row);
    return count_below(boxes, order, qd_row_key(order, boxes.boxes[boxes.items[at]].max_x) + 1) -
           at - 1;
}

static uint32_t row_holding(const qd_grid *grid, uint32_t entry) {
    uint32_t row = 0;
    for (uint32_t step = QD_MOST_ROWS / 2; step > 0; step /= 2) {
        row +=
            row + step < grid->rows.count && grid->rows.items[row + step].begin <= entry ? step : 0;
    }
    return row;
}

double qd_grid_estimate_tests(const qd_grid *grid) {
    const uint32_t samples = qd_min_u32(grid->entries.count / ENTRIES_PER_SAMPLE + 1, MOST_SAMPLES);
    qd_random random = {0};
    double tests = 0;
    for (uint32_t i = 0; i < samples; i++) {
        const qd_range share = qd_lane_share(grid->entries.count, i, samples);
        const uint32_t entry = share.begin + qd_random_below(&random, share.end - share.begin);
        const uint32_t row = row_holding(grid, entry);
        tests += tests_of(grid, row, entry - grid->rows.items[row].begin);
    }
    return tests * grid->entries.count / samples;
}

static uint32_t column_at(const qd_grid *grid, qd_subset row, uint32_t at) {
    return qd_ruler_read(grid->plan.slices, row.boxes[row.items[at]].min_x) / QD_GRID_SLICES;
}

/* The cell that holds the box at this place in a row. One at the edge of the grid is stretched to
 * reach the boxes that lie beyond. */
static qd_cell32 cell_around(const qd_grid *grid, uint32_t row, uint32_t at) {
    const qd_subset boxes = qd_grid_row_boxes(grid, row);
    const uint32_t column = column_at(grid, boxes, at);
    while (at > 0 && column_at(grid, boxes, at - 1) == column) {
        at--;
    }
    const double side = grid->plan.cell;
    const qd_vec2 corner = {grid->plan.slices.origin + column * side,
                            grid->plan.rows.origin + row * side};
    qd_cell32 cell = {.box = qd_box_round((qd_box){corner, qd_add(corner, (qd_vec2){side, side})}),
                      .items = boxes.items + at,
                      .is_leaf = true};
    for (; at < boxes.count && column_at(grid, boxes, at) == column; at++, cell.load++) {
        const qd_box32 box = boxes.boxes[boxes.items[at]];
        cell.box = qd_box32_union(cell.box, (qd_box32){box.min_x, box.max_y, box.min_x, box.min_y});
    }
    return cell;
}

static uint32_t cell_begin(qd_subset row, const qd_cell32 *cell) {
    return (uint32_t)(cell->items - row.items);
}

/* Tells an observer the cells that begin among these heads, and the tests that the sweep makes. */
static void show_sweep(const qd_grid *grid, uint32_t row, qd_range heads, const qd_sink *sink) {
    const qd_subset boxes = qd_grid_row_boxes(grid, row);
    for (uint32_t at = heads.begin; at < heads.end; at++) {
        if (sink->observer->entered != NULL &&
            (at == 0 || column_at(grid, boxes, at) != column_at(grid, boxes, at - 1))) {
            const qd_cell32 cell = cell_around(grid, row, at);
            sink->observer->entered(sink->observer->user, &cell);
        }
        qd_sink_show_tests(sink, boxes.items[at], boxes.items + at + 1, tests_of(grid, row, at));
    }
}

static bool sweep_heads(const qd_grid *grid, uint32_t row, qd_range heads, qd_sink *sink) {
    for (uint32_t at = heads.begin; at < heads.end; at += QD_SWEEP_HEADS) {
        const qd_row_sweep sweep = {qd_subset_part(qd_grid_row_boxes(grid, row), at, UINT32_MAX),
                                    qd_min_u32(heads.end - at, QD_SWEEP_HEADS),
                                    qd_grid_row_order(grid, row), grid->plan.rows, row};
        if (sink->observer != NULL) {
            show_sweep(grid, row, (qd_range){at, at + sweep.heads}, sink);
        }
        if (!grid->kernels->sweep(sink, &sweep)) {
            return false;
        }
    }
    return true;
}

static uint32_t part_count(const void *self) {
    return qd_min_u32(((const qd_grid *)self)->entries.count / LEAST_PART + 1, MOST_PARTS);
}

/* A part is an even share of the entries, so that even one long row keeps all lanes busy. */
static bool pairs(void *self, uint32_t part, qd_sink *sink) {
    const qd_grid *grid = self;
    const qd_grid_row *rows = grid->rows.items;
    const qd_range share = qd_lane_share(grid->entries.count, part, part_count(grid));
    for (uint32_t row = row_holding(grid, share.begin); rows[row].begin < share.end; row++) {
        const qd_range heads = {qd_max_u32(share.begin, rows[row].begin) - rows[row].begin,
                                qd_min_u32(share.end, rows[row + 1].begin) - rows[row].begin};
        if (!sweep_heads(grid, row, heads, sink)) {
            return false;
        }
    }
    return true;
}

static void visit_cells(const qd_grid *grid, uint32_t row, qd_range range, qd_box32 view,
                        qd_cell32_fn *visit, void *user) {
    while (range.begin < range.end) {
        const qd_cell32 cell = cell_around(grid, row, range.begin);
        if (qd_box32_overlaps(cell.box, view)) {
            visit(user, &cell);
        }
        range.begin = cell_begin(qd_grid_row_boxes(grid, row), &cell) + cell.load;
    }
}

static bool tell_entered(void *observer, const qd_cell32 *cell) {
    ((const qd_observer *)observer)->entered(((const qd_observer *)observer)->user, cell);
    return true;
}

static qd_range rows_touching(const qd_grid *grid, qd_box32 box) {
    return (qd_range){qd_ruler_read(grid->plan.rows, box.min_y),
                      qd_ruler_read(grid->plan.rows, box.max_y) + 1};
}

static bool query(const void *self, const qd_box_query *wanted) {
    const qd_grid *grid = self;
    const qd_range rows = rows_touching(grid, wanted->box);
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        const qd_range range = within_reach(grid, row, wanted->box);
        if (wanted->observer != NULL && wanted->observer->entered != NULL) {
            qd_observer observer = *wanted->observer;
            visit_cells(grid, row, range, QD_EVERYWHERE, tell_entered, &observer);
        }
        const qd_subset boxes =
            qd_subset_part(qd_grid_row_boxes(grid, row), range.begin, range.end - range.begin);
        if (!grid->kernels->query_row(wanted, boxes, grid->plan.rows, row)) {
            return false;
        }
    }
    return true;
}

static void cells(const void *self, qd_box32 view, qd_cell32_fn *visit, void *user) {
    const qd_grid *grid = self;
    const qd_range rows = rows_touching(grid, view);
    const float side = (float)grid->plan.cell;
    const qd_box32 wider = {view.min_x - side, 0, view.max_x + side, 0};
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        visit_cells(grid, row, within_reach(grid, row, wider), view, visit, user);
    }
}

static void summarise(const void *self, qd_summary *summary) {
    const qd_grid *grid = self;
    summary->kind = QD_STRUCTURE_GRID;
    summary->cell_size = grid->plan.cell < QD_BOX32_LIMIT ? grid->plan.cell : INFINITY;
    for (uint32_t row = 0; row < grid->rows.count; row++) {
        summary->rows += qd_grid_row_boxes(grid, row).count > 0;
    }
}

const qd_algorithm qd_algorithm_grid = {
    .info.name = "grid",
    .info.summary = "sorts boxes into equal cells, row by row; an empty cell costs nothing",
    .info.parameters = PARAMETERS,
    .info.parameter_count = QD_COUNT_OF(PARAMETERS),
    .size = sizeof(qd_grid),
    .release = release,
    .build = qd_grid_build,
    .pairs = pairs,
    .part_count = part_count,
    .query = query,
    .cells = cells,
    .summarise = summarise,
};
