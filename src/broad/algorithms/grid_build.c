/* Fills the grid by two counting sorts: all the boxes into rows, and then each row, which is small
 * enough to stay in the cache, into slices. While the boxes move little, each row starts from its
 * order in the last build instead, and only the newcomers are put in. */
#include "broad/algorithms/grid.h"

enum {
    BOXES_PER_LANE = 2048,
    BUILDS_PER_PLAN = 32,
    ENTRIES_PER_BOX = 2,       /* on average, at most; cells grow to keep to it */
    ENTRIES_PER_BOX_ASKED = 8, /* the same, when the user chose the cells */
    SPARE_ENTRIES = 256,
    MOST_DOUBLED = 1 << 15,
    BOXES_PER_NEWCOMER = 8, /* at least, for starting from the last build to pay */
    LEAST_RESORTED = 4096,  /* boxes; fewer make rows too short to gain */
    CROWDED = 32            /* boxes in a slice */
};

typedef struct build {
    qd_grid *grid;
    uint32_t lanes;
    uint32_t row_count;
    uint32_t stride; /* of `tallies`, which has three arrays for each lane */
    uint64_t entries;
    uint32_t fullest;
    bool resorts; /* starts from the last build */
    qd_grown_spans grown[QD_MAX_LANES];
    struct {
        qd_range rows;
        size_t scratch;  /* where its part of `sorting` begins */
        uint32_t missed; /* entries for which the last order was no help */
    } sorters[QD_MAX_LANES];
} build;

/* For each row: how many of the lane's boxes it has, and later where the next of them goes. */
static uint32_t *tally_of(const build *job, uint32_t lane) {
    return job->grid->tallies.items + (size_t)lane * 3 * job->stride;
}

static void count_share(void *context, uint32_t lane) {
    build *job = context;
    const qd_grid *grid = job->grid;
    const qd_range share = qd_lane_share(grid->count, lane, job->lanes);
    uint32_t *tally = tally_of(job, lane);
    uint32_t *changes = tally + 2 * (size_t)job->stride; /* kept for the next build */
    if (job->resorts) {
        const uint32_t room = grid->count / BOXES_PER_NEWCOMER / job->lanes;
        job->grown[lane] = (qd_grown_spans){grid->grown.items + (size_t)lane * room, 0, room - 1};
        grid->kernels->recount_rows(grid->boxes, share, grid->plan.rows, grid->spans.items, changes,
                                    &job->grown[lane]);
    } else {
        memset(changes, 0, job->stride * sizeof *changes);
        grid->kernels->count_rows(grid->boxes, share, grid->plan.rows, grid->spans.items, changes);
    }
    for (uint32_t row = 0, count = 0; row < job->row_count; row++) {
        tally[row] = count += changes[row];
    }
}

/* Gives each row its place in `entries`, and each lane its place in each row. */
static bool lay_out_rows(build *job) {
    qd_grid *grid = job->grid;
    job->row_count = (uint32_t)grid->plan.rows.last + 1;
    job->stride = job->row_count + QD_CACHE_LINE;
    const size_t most_rows = qd_grid_most_rows(qd_max_u32(grid->count, grid->planned_count));
    if (!QD_ARRAY_RESERVE(grid->setup.memory, &grid->rows, most_rows + 1) ||
        !QD_ARRAY_RESERVE(grid->setup.memory, &grid->tallies,
                          (most_rows + QD_CACHE_LINE) * 3 * job->lanes)) {
        return false;
    }
    qd_jobs_run(&grid->setup.jobs, count_share, job, job->lanes);
    job->entries = job->fullest = 0;
    for (uint32_t row = 0; row < job->row_count; row++) {
        const uint32_t begin = (uint32_t)job->entries;
        for (uint32_t lane = 0; lane < job->lanes; lane++) {
            uint32_t *tally = tally_of(job, lane);
            const uint32_t count = tally[row];
            tally[row] = (uint32_t)job->entries;
            job->entries += count;
            tally[job->stride + row] = (uint32_t)job->entries;
        }
        grid->rows.items[row] = (qd_grid_row){.begin = begin};
        job->fullest = qd_max_u32(job->fullest, (uint32_t)job->entries - begin);
    }
    grid->rows.items[job->row_count] = (qd_grid_row){.begin = (uint32_t)job->entries};
    grid->rows.count = job->row_count;
    return true;
}

static bool is_near(uint32_t now, uint32_t then) {
    return now <= 2 * then + CROWDED && then <= 2 * now + CROWDED;
}

/* A plan serves for a while, unless the boxes show that they have changed. */
static bool plan_rows(build *job) {
    qd_grid *grid = job->grid;
    const double asked = grid->setup.parameters[QD_GRID_CELL];
    const uint64_t most =
        (uint64_t)grid->count * (asked > 0 ? ENTRIES_PER_BOX_ASKED : ENTRIES_PER_BOX) +
        SPARE_ENTRIES;
    if (grid->plan_age++ % BUILDS_PER_PLAN != 0 && is_near(grid->count, grid->planned_count)) {
        if (!lay_out_rows(job)) {
            return false;
        }
        if (job->entries <= most && is_near(job->fullest, grid->planned_fullest)) {
            return true;
        }
    }
    job->resorts = false;
    grid->plan = qd_grid_plan_for(grid->boxes, grid->count, asked, grid->plan.cell);
    while (lay_out_rows(job)) {
        if (job->entries <= most || grid->plan.cell >= QD_BOX32_LIMIT) {
            grid->planned_count = grid->count;
            grid->planned_fullest = job->fullest;
            return true;
        }
        const double excess = (double)(job->entries - grid->count) / (double)(most - grid->count);
        grid->plan =
            qd_grid_plan_sized(grid->plan.core, grid->count, grid->plan.cell * 2 * floor(excess));
    }
    return false;
}

static void fill_share(void *context, uint32_t lane) {
    const build *job = context;
    const qd_grid *grid = job->grid;
    uint32_t *next = tally_of(job, lane);
    const qd_range share = qd_lane_share(grid->count, lane, job->lanes);
    if (job->resorts) {
        grid->kernels->fill_newcomers(grid->spans.items, &job->grown[lane], next,
                                      grid->entries.items);
    } else {
        grid->kernels->fill_rows(grid->spans.items, share, next, next + job->stride,
                                 grid->entries.items);
    }
}

/* Gives each lane a run of rows to sort. Returns the scratch that they need in all. */
static size_t share_rows(build *job) {
    const qd_grid_row *rows = job->grid->rows.items;
    size_t scratch = 0;
    for (uint32_t lane = 0, row = 0; lane < job->lanes; lane++) {
        const uint32_t end = qd_lane_share((uint32_t)job->entries, lane, job->lanes).end;
        const uint32_t first = row;
        uint32_t fullest = 0;
        for (; rows[row].begin < end; row++) {
            fullest = qd_max_u32(fullest, rows[row + 1].begin - rows[row].begin);
        }
        job->sorters[lane].rows = (qd_range){first, row};
        job->sorters[lane].scratch = scratch;
        job->sorters[lane].missed = 0;
        scratch += qd_row_sort_scratch(fullest);
    }
    return scratch;
}

static void sort_row(const qd_grid *grid, uint32_t row, uint32_t *scratch, qd_subset upcoming) {
    qd_grid_row *state = &grid->rows.items[row];
    const qd_subset boxes = qd_grid_row_boxes(grid, row);
    const qd_row_extent extent =
        grid->kernels->key_row(boxes, qd_grid_row_order(grid, row), (qd_pair *)scratch);
    qd_row_sort(grid->kernels, scratch, boxes.count, extent, grid->entries.items + state->begin,
                upcoming);
    state->widest = extent.widest;
}

/* False if it had to sort afresh. Boxes are often numbered down the rows, so it fetches those from
 * `*next_item`, where the last row's ended. */
static bool resort_row(const build *job, uint32_t row, uint32_t *scratch, uint32_t *next_item) {
    const qd_grid *grid = job->grid;
    qd_grid_row *state = &grid->rows.items[row];
    qd_row_resort resort = {.rows = grid->plan.rows,
                            .slices = grid->plan.slices,
                            .row = row,
                            .keyed = (qd_pair *)scratch,
                            .extent = {INT32_MAX, 0, 0},
                            .items = {UINT32_MAX, 0}};
    for (uint32_t lane = 0, begin = state->begin; lane < job->lanes; lane++) {
        const uint32_t *tally = tally_of(job, lane);
        resort.boxes = (qd_subset){grid->boxes, grid->entries.items + begin, tally[row] - begin};
        begin = tally[job->stride + row];
        if (resort.boxes.count > 0) {
            grid->kernels->key_members(&resort);
        }
    }
    const uint32_t newcomers = resort.count;
    const uint32_t *begins = grid->before.begins.items + row;
    resort.boxes =
        (qd_subset){grid->boxes, grid->before.entries.items + begins[0], begins[1] - begins[0]};
    resort.upcoming = grid->boxes + *next_item;
    resort.upcoming_count = grid->count - *next_item;
    if (resort.boxes.count > 0) {
        grid->kernels->key_members(&resort);
    }
    *next_item = resort.items.end;
    state->widest = resort.extent.widest;
    uint32_t *sorted = grid->entries.items + state->begin;
    if (grid->kernels->resort_row(&resort, newcomers, qd_row_sort_spare(scratch, resort.count),
                                  sorted)) {
        return true;
    }
    qd_row_sort(grid->kernels, scratch, resort.count, resort.extent, sorted, (qd_subset){0});
    return false;
}

static bool is_crowded(const qd_grid *grid, uint32_t row) {
    const qd_subset boxes = qd_grid_row_boxes(grid, row);
    const qd_row_order order = qd_grid_row_order(grid, row);
    for (uint32_t at = CROWDED; at < boxes.count; at += CROWDED) {
        if (qd_grid_key_at(boxes, order, at) == qd_grid_key_at(boxes, order, at - CROWDED)) {
            return true;
        }
    }
    return false;
}

static void sort_share(void *context, uint32_t lane) {
    build *job = context;
    const qd_grid *grid = job->grid;
    uint32_t *scratch = grid->sorting.items + job->sorters[lane].scratch;
    uint32_t next_item = 0;
    for (uint32_t row = job->sorters[lane].rows.begin; row < job->sorters[lane].rows.end; row++) {
        if (qd_grid_row_boxes(grid, row).count == 0) {
            continue;
        }
        const bool is_last = row + 1 == job->sorters[lane].rows.end;
        if (!job->resorts) {
            sort_row(grid, row, scratch,
                     is_last ? (qd_subset){0} : qd_grid_row_boxes(grid, row + 1));
        } else if (!resort_row(job, row, scratch, &next_item)) {
            job->sorters[lane].missed += qd_grid_row_boxes(grid, row).count;
        }
        if (is_crowded(grid, row)) {
            grid->rows.items[row].is_exact = true;
            sort_row(grid, row, scratch, (qd_subset){0});
        }
    }
}

/* With room to spare if it has to grow, so that it soon stops growing. */
static bool reserve_roomy(qd_memory *memory, qd_u32_array *array, size_t wanted) {
    return wanted <= array->capacity ||
           QD_ARRAY_RESERVE(memory, array,
                            wanted + (wanted > MOST_DOUBLED ? MOST_DOUBLED + wanted / 16 : wanted));
}

/* From the first build on, so that the second allocates nothing. */
static bool reserve_before(qd_grid *grid) {
    qd_memory *memory = grid->setup.memory;
    const uint32_t wanted = grid->entries.count + QD_WIDEST_VECTOR;
    return grid->count < LEAST_RESORTED ||
           (QD_ARRAY_RESERVE(memory, &grid->before.begins, grid->rows.capacity) &&
            QD_ARRAY_RESERVE(memory, &grid->grown, grid->count / BOXES_PER_NEWCOMER) &&
            (grid->before.entries.capacity >= wanted ||
             QD_ARRAY_RESERVE(memory, &grid->before.entries,
                              qd_min_u32(grid->entries.capacity, wanted + wanted / 2))));
}

/* Sets the last build aside, if this one can start from it. */
static bool keep_last_build(qd_grid *grid, uint32_t count) {
    const bool is_alike = grid->before.count == count && count >= LEAST_RESORTED;
    grid->before.count = 0;
    grid->builds_to_retry -= grid->builds_to_retry > 0;
    if (!is_alike || grid->builds_to_retry > 0) {
        return false;
    }
    for (uint32_t row = 0; row <= grid->rows.count; row++) {
        grid->before.begins.items[row] = grid->rows.items[row].begin;
    }
    const qd_u32_array last = grid->entries;
    grid->entries = grid->before.entries;
    grid->before.entries = last;
    return true;
}

qd_status qd_grid_build(void *self, const qd_build_input *input) {
    qd_grid *grid = self;
    qd_memory *memory = grid->setup.memory;
    build job; /* set as it goes, to leave the idle lanes' part unwritten */
    job.grid = grid;
    job.lanes = qd_jobs_lanes_for(&grid->setup.jobs, input->count, BOXES_PER_LANE);
    grid->kernels = qd_kernel_table_for(grid->setup.kernels);
    grid->boxes = input->boxes;
    grid->count = input->count;
    job.resorts = keep_last_build(grid, input->count);
    if (!QD_ARRAY_RESERVE(memory, &grid->spans, input->count) || !plan_rows(&job) ||
        !reserve_roomy(memory, &grid->entries, (size_t)job.entries + QD_WIDEST_VECTOR) ||
        !reserve_roomy(memory, &grid->sorting, share_rows(&job))) {
        grid->plan_age = 0;
        return QD_ERROR_MEMORY;
    }
    grid->entries.count = (uint32_t)job.entries;
    if (!reserve_before(grid)) {
        return QD_ERROR_MEMORY;
    }
    for (uint32_t lane = 0; job.resorts && lane < job.lanes; lane++) {
        if (job.grown[lane].count > job.grown[lane].most) {
            job.resorts = false;
            grid->builds_to_retry = BUILDS_PER_PLAN;
        }
    }
    qd_jobs_run(&grid->setup.jobs, fill_share, &job, job.lanes);
    if (qd_interrupt_requested(&grid->setup.interrupt)) {
        return QD_INTERRUPTED;
    }
    qd_jobs_run(&grid->setup.jobs, sort_share, &job, job.lanes);
    uint64_t missed = 0;
    for (uint32_t lane = 0; lane < job.lanes; lane++) {
        missed += job.sorters[lane].missed;
    }
    if (missed > job.entries / 2) {
        grid->builds_to_retry = BUILDS_PER_PLAN;
    }
    grid->before.count = input->count;
    return QD_OK;
}
