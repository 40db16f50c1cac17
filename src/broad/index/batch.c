/* Many queries at once, shared among the lanes of the index's jobs. */
#include "broad/index/query.h"

enum {
    QUERIES_A_LANE = 256,
    QUERIES_A_TURN = 64
};

typedef struct batch batch;
struct batch {
    qd_index *index;
    uint32_t count, mask;
    void (*answer)(const batch *self, uint32_t query);
    const qd_box *boxes;
    const qd_vec2 *points, *directions;
    double limit;
    uint32_t most; /* answers to a query */
    qd_handle *handles;
    qd_index_hit *hits;
    uint32_t *counts;
    atomic_uint_fast64_t next;
};

static void answer_in_lane(void *context, uint32_t lane) {
    (void)lane;
    batch *self = context;
    for (uint64_t first; (first = atomic_fetch_add(&self->next, QUERIES_A_TURN)) < self->count;) {
        for (uint64_t i = first; i < first + QUERIES_A_TURN && i < self->count; i++) {
            self->answer(self, (uint32_t)i);
        }
    }
}

/* While changes cannot be taken in, queries write to the index, and so keep to one thread. */
static void run(batch *self) {
    const qd_jobs *jobs = &self->index->broad->setup.jobs;
    const uint32_t lanes = qd_jobs_lanes_for(jobs, self->count, QUERIES_A_LANE);
    const bool is_shared = lanes > 1 && qd_index_refresh(self->index, NULL) == QD_OK &&
                           self->index->changed.count == 0;
    qd_jobs_run(jobs, answer_in_lane, self, is_shared ? lanes : 1);
}

typedef struct row {
    const batch *batch;
    size_t first;
    uint32_t count;
} row;

static bool list_handle(void *user, const qd_index_entry *entry) {
    row *self = user;
    if (self->count < self->batch->most) {
        self->batch->handles[self->first + self->count] = entry->handle;
    }
    self->count++;
    return true;
}

static void answer_box(const batch *self, uint32_t query) {
    row found = {self, (size_t)query * self->most, 0};
    qd_index_query_box(self->index, self->boxes[query], self->mask, list_handle, &found);
    self->counts[query] = found.count;
}

// NOLINTBEGIN(readability-non-const-parameter): written through the batch
void qd_index_query_boxes(qd_index *index, const qd_box *boxes, uint32_t count, uint32_t mask,
                          qd_handle *handles, uint32_t most, uint32_t *counts) {
    run(&(batch){index, count, mask, answer_box, .boxes = boxes, .most = most, .handles = handles,
                 .counts = counts});
}

static void answer_ray(const batch *self, uint32_t query) {
    if (!qd_index_cast_ray(self->index, self->points[query], self->directions[query], self->limit,
                           self->mask, &self->hits[query])) {
        self->hits[query] = (qd_index_hit){.distance = INFINITY};
    }
}

void qd_index_cast_rays(qd_index *index, const qd_vec2 *origins, const qd_vec2 *directions,
                        uint32_t count, double limit, uint32_t mask, qd_index_hit *hits) {
    run(&(batch){index, count, mask, answer_ray, .points = origins, .directions = directions,
                 .limit = limit, .hits = hits});
}

static void answer_nearest(const batch *self, uint32_t query) {
    self->counts[query] =
        self->most == 0
            ? 0
            : qd_index_query_nearest(self->index, self->points[query], self->limit, self->mask,
                                     self->hits + (size_t)query * self->most, self->most);
}

void qd_index_query_nearest_many(qd_index *index, const qd_vec2 *points, uint32_t count,
                                 double limit, uint32_t mask, qd_index_hit *hits, uint32_t k,
                                 uint32_t *counts) {
    run(&(batch){index, count, mask, answer_nearest, .points = points, .limit = limit, .most = k,
                 .hits = hits, .counts = counts});
}
// NOLINTEND(readability-non-const-parameter)
