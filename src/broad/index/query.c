#include "broad/index/query.h"

#include "geom/box.h"

#include <quadrille/inspect.h>

enum {
    REFRESH_COST = 16 /* a box, in changed slots gone through */
};

/* Refreshes once doing without has cost as much. If that fails, the query is only slower. */
qd_lookup qd_lookup_begin(qd_index *index, uint32_t mask) {
    if (index->changed.count > 0) {
        index->scanned += index->changed.count;
        if (index->scanned > (uint64_t)REFRESH_COST * index->count) {
            qd_index_refresh(index, NULL);
        }
    }
    atomic_fetch_add(&index->readers, 1);
    return (qd_lookup){.index = index, .mask = mask, .changes = index->changed.count};
}

void qd_lookup_end(const qd_lookup *self) {
    atomic_fetch_sub(&self->index->readers, 1);
}

static bool consider_item(void *user, uint32_t item) {
    qd_lookup *self = user;
    const qd_index_entry *entry = qd_lookup_entry(self, item);
    return entry == NULL || self->consider(self, entry);
}

bool qd_lookup_changes(qd_lookup *self, qd_box area) {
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

typedef struct box_task {
    qd_index_entry_fn *report;
    void *user;
} box_task;

/* Callbacks get a copy, since one that adds a box may move the slots. */
static bool report_entry(qd_lookup *self, const qd_index_entry *entry) {
    const box_task *task = self->task;
    const qd_index_entry copy = *entry;
    return task->report(task->user, &copy);
}

void qd_index_query_box(qd_index *index, qd_box box, uint32_t mask, qd_index_entry_fn *report,
                        void *user) {
    if (box.min.x <= box.max.x && box.min.y <= box.max.y) {
        qd_lookup self = qd_lookup_begin(index, mask);
        self.consider = report_entry;
        self.task = &(box_task){report, user};
        if (qd_lookup_changes(&self, box)) {
            qd_broad_probe_box(index->broad, box,
                               &(qd_probe){.report = consider_item, .user = &self});
        }
        qd_lookup_end(&self);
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

static bool report_hit(qd_lookup *self, const qd_index_entry *entry) {
    const ray_task *task = self->task;
    double t;
    return !qd_box_ray(entry->box, task->ray.origin, task->ray.direction, task->ray.limit, &t) ||
           task->report(task->user, &(qd_index_hit){*entry, t});
}

static void follow_ray(qd_index *index, uint32_t mask, ray_task *task) {
    const qd_probe_ray *ray = &task->ray;
    if (qd_vec2_is_finite(ray->origin) && qd_vec2_is_finite(ray->direction) && ray->limit >= 0) {
        qd_lookup self = qd_lookup_begin(index, mask);
        self.consider = report_hit;
        self.task = task;
        if (qd_lookup_changes(&self, QD_BOX_EVERYWHERE)) {
            qd_broad_probe_ray(index->broad, ray,
                               &(qd_probe){.report = consider_item, .user = &self});
        }
        qd_lookup_end(&self);
    }
}

void qd_index_query_ray(qd_index *index, qd_vec2 origin, qd_vec2 direction, double limit,
                        uint32_t mask, qd_index_hit_fn *report, void *user) {
    follow_ray(index, mask, &(ray_task){{origin, direction, limit}, report, user});
}

typedef struct cast {
    ray_task task;
    qd_index_hit *first;
    bool has_hit;
} cast;

static bool keep_first(void *user, const qd_index_hit *hit) {
    cast *self = user;
    if (!self->has_hit || qd_hit_is_nearer(hit, self->first)) {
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
