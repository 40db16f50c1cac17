/* The index's queries: the broad phase answers for the boxes that have not changed since the last
 * refresh, and the rest are gone through one by one. */
#include "broad/index.h"
#include "broad/query.h"
#include "broad/state.h"

enum {
    REFRESH_COST = 16, /* a box, in changed slots gone through */
    WIDENING = 3,
    PATIENCE = 64 /* boxes that a search for the nearest may see beyond a few times k */
};

/* Wider than the error in a distance. */
#define REACH_MARGIN (1 + 0x1p-40)

typedef struct query query;
struct query {
    qd_index *index;
    uint32_t mask;
    uint32_t changes; /* how many there were when it began */
    /* Is given each box that may be wanted, and decides. False to stop. */
    bool (*consider)(query *self, const qd_index_entry *entry);
    void *task;
};

/* Refreshes once doing without has cost as much. If that fails, the query is only slower. */
static query begin(qd_index *index, uint32_t mask) {
    if (index->changed.count > 0) {
        index->scanned += index->changed.count;
        if (index->scanned > (uint64_t)REFRESH_COST * index->count) {
            qd_index_refresh(index, NULL);
        }
    }
    atomic_fetch_add(&index->readers, 1);
    return (query){.index = index, .mask = mask, .changes = index->changed.count};
}

static void end(const query *self) {
    atomic_fetch_sub(&self->index->readers, 1);
}

static bool consider_item(void *user, uint32_t item) {
    query *self = user;
    const qd_index_slot *slot = qd_index_slot_of(self->index, item);
    return slot == NULL || (slot->change != 0 && slot->change <= self->changes) ||
           (slot->entry.layers & self->mask) == 0 || self->consider(self, &slot->entry);
}

static bool consider_changes(query *self, qd_box area) {
    const qd_index *index = self->index;
    for (uint32_t i = 0; i < self->changes; i++) {
        const qd_index_slot *slot = &index->slots.items[index->changed.items[i]];
        if (qd_box_overlaps(slot->entry.box, area) && qd_index_slot_is_used(slot) &&
            (slot->entry.layers & self->mask) != 0 && !self->consider(self, &slot->entry)) {
            return false;
        }
    }
    return true;
}

static bool consider_area(query *self, qd_box area) {
    return consider_changes(self, area) &&
           qd_broad_probe_box(self->index->broad, area,
                              &(qd_probe){.report = consider_item, .user = self});
}

typedef struct box_task {
    qd_index_entry_fn *report;
    void *user;
} box_task;

/* Callbacks get a copy, since one that adds a box may move the slots. */
static bool report_entry(query *self, const qd_index_entry *entry) {
    const box_task *task = self->task;
    const qd_index_entry copy = *entry;
    return task->report(task->user, &copy);
}

void qd_index_query_box(qd_index *index, qd_box box, uint32_t mask, qd_index_entry_fn *report,
                        void *user) {
    if (box.min.x <= box.max.x && box.min.y <= box.max.y) {
        query self = begin(index, mask);
        self.consider = report_entry;
        self.task = &(box_task){report, user};
        consider_area(&self, box);
        end(&self);
    }
}

void qd_index_query_point(qd_index *index, qd_vec2 point, uint32_t mask, qd_index_entry_fn *report,
                          void *user) {
    qd_index_query_box(index, qd_box_of_point(point), mask, report, user);
}

typedef struct ray_task {
    qd_probe_ray ray;
    qd_index_hit_fn *report;
    void *user;
} ray_task;

static bool report_hit(query *self, const qd_index_entry *entry) {
    const ray_task *task = self->task;
    double t;
    return !qd_box_ray(entry->box, task->ray.origin, task->ray.direction, task->ray.limit, &t) ||
           task->report(task->user, &(qd_index_hit){*entry, t});
}

static void follow_ray(qd_index *index, uint32_t mask, ray_task *task) {
    const qd_probe_ray *ray = &task->ray;
    if (qd_vec2_is_finite(ray->origin) && qd_vec2_is_finite(ray->direction) && ray->limit >= 0) {
        query self = begin(index, mask);
        self.consider = report_hit;
        self.task = task;
        if (consider_changes(&self, QD_BOX_EVERYWHERE)) {
            qd_broad_probe_ray(index->broad, ray,
                               &(qd_probe){.report = consider_item, .user = &self});
        }
        end(&self);
    }
}

void qd_index_query_ray(qd_index *index, qd_vec2 origin, qd_vec2 direction, double limit,
                        uint32_t mask, qd_index_hit_fn *report, void *user) {
    follow_ray(index, mask, &(ray_task){{origin, direction, limit}, report, user});
}

static bool is_nearer(const qd_index_hit *a, const qd_index_hit *b) {
    return a->distance < b->distance ||
           (a->distance == b->distance && a->entry.handle.slot < b->entry.handle.slot);
}

typedef struct cast {
    ray_task task;
    qd_index_hit *first;
    bool has_hit;
} cast;

static bool keep_first(void *user, const qd_index_hit *hit) {
    cast *self = user;
    if (!self->has_hit || is_nearer(hit, self->first)) {
        *self->first = *hit;
        self->has_hit = true;
        self->task.ray.limit = hit->distance;
    }
    return true;
}

bool qd_index_cast_ray(qd_index *index, qd_vec2 origin, qd_vec2 direction, double limit,
                       uint32_t mask, qd_index_hit *hit) {
    cast self = {{{origin, direction, limit}, keep_first, &self}, hit, false};
    follow_ray(index, mask, &self.task);
    return self.has_hit;
}

/* The best so far are a heap in the caller's array, with the furthest on top. */
typedef struct nearest_task {
    qd_vec2 point;
    double limit, reach;
    qd_index_hit *hits;
    uint32_t k, count;
    uint64_t seen;
} nearest_task;

static void sift_down(qd_index_hit *hits, uint32_t count, size_t hole, qd_index_hit hit) {
    for (size_t child = 2 * hole + 1; child < count; hole = child, child = 2 * hole + 1) {
        child += child + 1 < count && is_nearer(&hits[child], &hits[child + 1]);
        if (!is_nearer(&hit, &hits[child])) {
            break;
        }
        hits[hole] = hits[child];
    }
    hits[hole] = hit;
}

static void make_heap(const nearest_task *task) {
    for (uint32_t hole = task->count / 2; hole-- > 0;) {
        sift_down(task->hits, task->count, hole, task->hits[hole]);
    }
}

/* Gives up on an area that has turned out much larger than it need be. */
static bool keep_nearest(query *self, const qd_index_entry *entry) {
    nearest_task *task = self->task;
    const qd_index_hit hit = {*entry, sqrt(qd_box_distance_squared(entry->box, task->point))};
    if (hit.distance <= task->limit && task->count < task->k) {
        task->hits[task->count++] = hit;
        if (task->count == task->k) {
            make_heap(task);
        }
    } else if (hit.distance <= task->limit && is_nearer(&hit, &task->hits[0])) {
        sift_down(task->hits, task->count, 0, hit);
    }
    return ++task->seen < (uint64_t)WIDENING * task->k + PATIENCE || task->count < task->k ||
           task->hits[0].distance * 2 >= task->reach;
}

/* Searches a square about the point, until the k nearest in it are nearer than its sides. */
static void find_nearest(query *self, nearest_task *task) {
    const qd_broad *broad = self->index->broad;
    const bool has_structure = broad->input.count > 0 && broad->spec.algorithm->query != NULL;
    task->reach = has_structure ? broad->spacing * sqrt(task->k) : INFINITY;
    for (double widening = WIDENING;; widening *= 2) {
        task->reach = qd_min(task->reach, task->limit);
        task->count = 0;
        task->seen = 0;
        const double margin = (fabs(task->point.x) + fabs(task->point.y)) * DBL_EPSILON;
        const double half = task->reach * REACH_MARGIN + margin + sqrt(DBL_MIN);
        const bool saw_all = consider_area(self, qd_box_grown(qd_box_of_point(task->point), half));
        const bool is_full = task->count == task->k;
        if (saw_all && (task->reach >= task->limit || task->seen == self->index->count ||
                        (is_full && task->hits[0].distance <= task->reach))) {
            return;
        }
        task->reach = is_full ? task->hits[0].distance : task->reach * widening;
    }
}

uint32_t qd_index_query_nearest(qd_index *index, qd_vec2 point, double limit, uint32_t mask,
                                qd_index_hit *hits, uint32_t k) {
    if (k == 0 || !qd_vec2_is_finite(point) || !(limit >= 0)) {
        return 0;
    }
    nearest_task task = {.point = point, .limit = limit, .hits = hits, .k = k};
    query self = begin(index, mask);
    self.consider = keep_nearest;
    self.task = &task;
    find_nearest(&self, &task);
    end(&self);
    make_heap(&task);
    for (uint32_t count = task.count; count > 1; count--) {
        const qd_index_hit last = hits[count - 1];
        hits[count - 1] = hits[0];
        sift_down(hits, count - 1, 0, last);
    }
    return task.count;
}
