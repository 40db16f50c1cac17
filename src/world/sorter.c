/* Keeping bodies that are near in space near in memory, so that each pass walks forward. No result
 * depends on the order of the rows.
 *
 * The order is by horizontal strip, then by x. Bodies drift slowly, so each step re-sorts only a
 * window of the rows, which keeps every step the same length. */
#include "ecs/storage.h"
#include "world/state.h"

enum {
    LEAST_ROWS = 2048,  /* fewer fit in the cache in any order */
    STEPS_A_ROUND = 96, /* windows overlap by half, so each row is sorted twice a round */
    SPACINGS_A_STRIP = 4,
    PLACES_A_STRIP = 1 << 12
};

static size_t scratch_words(const qd_slice *table, uint32_t rows) {
    const size_t sorting = 2 * sizeof(qd_keyed);
    const size_t moving = qd_slice_scratch_per_row(table);
    const size_t per_row = sizeof(uint32_t) + (sorting > moving ? sorting : moving);
    return per_row * rows / sizeof(uint64_t) + 1;
}

static void sort_rows(const qd_world *world, uint32_t slice_index, qd_range rows,
                      uint64_t *scratch) {
    const qd_body_slice *slice = &world->bodies.slices[slice_index];
    const qd_slice *table = &world->gathering.tables.items[slice_index];
    const qd_vec2 size = world->def.size;
    const double strip = SPACINGS_A_STRIP * sqrt(size.x * size.y / slice->count);
    const qd_vec2 scale = {PLACES_A_STRIP / size.x, 1 / strip};
    const uint32_t count = rows.end - rows.begin;
    qd_keyed *keyed = (void *)scratch;
    uint32_t *order = (uint32_t *)(scratch + scratch_words(table, count)) - count;
    for (uint32_t i = 0; i < count; i++) {
        const qd_vec2 position = slice->position[rows.begin + i];
        const uint32_t place = (uint32_t)qd_clamp(position.x * scale.x, 0, PLACES_A_STRIP - 1);
        const uint32_t line = (uint32_t)qd_clamp(position.y * scale.y, 0, INT32_MAX);
        keyed[i] = (qd_keyed){(uint64_t)line * PLACES_A_STRIP + place, i};
    }
    qd_sort_keyed(keyed, keyed + count, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (uint32_t)keyed[i].value;
    }
    qd_slice_reorder(table, rows, order, scratch);
}

qd_status qd_world_sort(qd_world *world, qd_error *error) {
    QD_TRY(qd_world_gather(world, error));
    bool has_memory = true;
    for (uint32_t i = 0; i < world->bodies.slice_count && has_memory; i++) {
        const uint32_t count = world->bodies.slices[i].count;
        if (count >= LEAST_ROWS && world->bodies.slices[i].role != QD_ROLE_AGENT) {
            const size_t words = scratch_words(&world->gathering.tables.items[i], count);
            uint64_t *scratch = qd_reallocate(&world->memory, NULL, words, sizeof *scratch);
            has_memory = scratch != NULL;
            if (has_memory) {
                sort_rows(world, i, (qd_range){0, count}, scratch);
                world->gathering.ecs_version = 0;
            }
            qd_free(&world->memory, scratch);
        }
    }
    QD_TRY(qd_world_gather(world, error));
    if (!has_memory) {
        return QD_FAIL_MEMORY(error);
    }
    world->sorter.newcomers = 0;
    return QD_OK;
}

/* Windows that are evenly spaced through a slice, and go round it together. */
typedef struct sort_job {
    const qd_world *world;
    uint32_t slice;
    uint32_t windows, lanes;
    uint32_t length, spacing, offset; /* in rows */
    size_t scratch_words;             /* for each lane */
} sort_job;

static void sort_windows(void *context, uint32_t lane) {
    const sort_job *job = context;
    const uint32_t count = job->world->bodies.slices[job->slice].count;
    for (uint32_t window = lane; window < job->windows; window += job->lanes) {
        const uint32_t begin = window * job->spacing + job->offset;
        if (begin < count) {
            sort_rows(job->world, job->slice,
                      (qd_range){begin, qd_min_u32(begin + job->length, count)},
                      job->world->sorter.scratch.items + lane * job->scratch_words);
        }
    }
}

/* The windows do not depend on the lanes, so neither does the order of the rows. */
static sort_job plan_windows(const qd_world *world, uint32_t slice) {
    const uint32_t count = world->bodies.slices[slice].count;
    /* A window overlaps the last by a strip or more, for a body that enters the next to get there.
     */
    const uint32_t strip_rows = (uint32_t)(SPACINGS_A_STRIP * sqrt(count));
    const uint32_t windows = qd_max_u32(count / STEPS_A_ROUND / strip_rows, 1);
    const uint32_t spacing = count / windows + 1;
    const uint32_t stride = qd_max_u32(spacing / STEPS_A_ROUND + 1, strip_rows * 5 / 4);
    return (sort_job){world,
                      slice,
                      windows,
                      qd_jobs_lanes_for(&world->def.jobs, windows, 1),
                      2 * stride,
                      spacing,
                      (uint32_t)(world->progress.steps % STEPS_A_ROUND) * stride,
                      scratch_words(&world->gathering.tables.items[slice], 2 * stride)};
}

qd_status qd_sorter_step(qd_world *world, qd_error *error) {
    qd_sorter *sorter = &world->sorter;
    if (sorter->newcomers > world->bodies.count / 8) {
        QD_TRY(qd_world_sort(world, error));
    }
    for (uint32_t i = 0; i < world->bodies.slice_count; i++) {
        const qd_body_slice *slice = &world->bodies.slices[i];
        if (slice->role != QD_ROLE_FREE || slice->count < LEAST_ROWS) {
            continue;
        }
        sort_job job = plan_windows(world, i);
        if (!QD_ARRAY_RESERVE(&world->memory, &sorter->scratch, job.lanes * job.scratch_words)) {
            return QD_FAIL_MEMORY(error);
        }
        if (job.offset < job.spacing) {
            qd_jobs_run(&world->def.jobs, sort_windows, &job, job.lanes);
            world->bodies.version++;
        }
    }
    return QD_OK;
}
