/* Box, radius and ray queries. */
#include "broad/index/query.h"

enum {
    REFRESH_COST = 16, /* a box, in changed slots gone through */
    STACK_SHIFT = 16   /* threads' stacks are further apart than this many bits */
};

/* A rebuild waits until doing without has cost as much. If it fails, the query is only slower. */
void qd_index_catch_up(qd_index *index) {
    bool wants_tree = false;
    if (index->chooses && !qd_index_is_much_queried(index)) {
        const uint32_t queries = atomic_load_explicit(&index->queries, memory_order_relaxed);
        atomic_store_explicit(&index->queries, queries + 1, memory_order_relaxed);
        wants_tree = qd_index_is_much_queried(index);
        if (wants_tree && !qd_broad_updates_in_place(index->broad) &&
            qd_index_is_being_read(index)) {
            /* The first query outside a callback switches. */
            atomic_store_explicit(&index->queries, queries, memory_order_relaxed);
        }
    }
    /* With no change since a refresh, other threads may be here too. */
    if (!wants_tree && !index->is_stale && index->changed.count == index->left_by_refresh) {
        return;
    }
    index->scanned += index->changed.count;
    if (index->chooses || qd_broad_updates_in_place(index->broad) ||
        index->scanned > (uint64_t)REFRESH_COST * index->count) {
        qd_index_take_in(index, QD_FOR_QUERIES, NULL);
    }
}

/* Before a query that calls the user. Returns what stop_reading needs. */
static atomic_uint *start_reading(qd_index *index, const void *on_stack) {
    if (!index->is_shared) {
        index->readers++;
        return NULL;
    }
    const uint32_t hash = (uint32_t)((uintptr_t)on_stack >> STACK_SHIFT) * 0x9E3779B9U;
    atomic_uint *count = &index->stripes[hash >> (32 - QD_READER_STRIPE_BITS)].count;
    atomic_fetch_add_explicit(count, 1, memory_order_relaxed);
    return count;
}

static void stop_reading(qd_index *index, atomic_uint *stripe) {
    if (stripe == NULL) {
        index->readers--;
    } else {
        atomic_fetch_sub_explicit(stripe, 1, memory_order_relaxed);
    }
}

/* Where the box was when the query began, since a callback may have moved it. */
static const qd_box *box_as_it_was(const qd_lookup *lookup, const qd_index_slot *slot) {
    return slot->change == 0 ? &slot->entry.box
                             : &lookup->index->broad->exact.items[slot->entry.handle.slot];
}

typedef struct box_task {
    qd_lookup lookup;
    qd_box box;
    qd_index_entry_fn *report;
    void *user;
} box_task;

/* Callbacks get a copy, since one that adds a box may move the slots. */
static bool report_if_inside(const box_task *task, const qd_index_entry *entry, const qd_box *box) {
    const qd_index_entry copy = *entry;
    return !qd_box_overlaps(*box, task->box) || task->report(task->user, &copy);
}

static bool consider_for_box(void *user, uint32_t item) {
    const box_task *task = user;
    const qd_index_slot *slot = qd_lookup_slot(&task->lookup, item);
    return slot == NULL || report_if_inside(task, &slot->entry, box_as_it_was(&task->lookup, slot));
}

static void search_box(box_task *task) {
    for (uint32_t i = 0; i < task->lookup.changes; i++) {
        const qd_index_entry *entry = qd_lookup_change(&task->lookup, i);
        if (entry != NULL && !report_if_inside(task, entry, &entry->box)) {
            return;
        }
    }
    const qd_broad *broad = task->lookup.index->broad;
    if (broad->algorithm->query != NULL && qd_broad_is_direct(broad)) {
        const qd_box_query query = {.box = qd_broad_round(broad, task->box),
                                    .report = consider_for_box,
                                    .user = task,
                                    .records = qd_lookup_records(&task->lookup)};
        broad->algorithm->query(broad->moving.self, &query);
    } else {
        qd_broad_query_box(broad, task->box, consider_for_box, task);
    }
}

void qd_index_query_box(qd_index *index, qd_box box, uint32_t mask, qd_index_entry_fn *report,
                        void *user) {
    if (box.min.x <= box.max.x && box.min.y <= box.max.y) {
        box_task task = {qd_lookup_begin(index, mask), box, report, user};
        atomic_uint *stripe = start_reading(index, &task);
        search_box(&task);
        stop_reading(index, stripe);
    }
}

void qd_index_query_point(qd_index *index, qd_vec2 point, uint32_t mask, qd_index_entry_fn *report,
                          void *user) {
    qd_index_query_box(index, qd_box_of_point(point), mask, report, user);
}

typedef struct radius_task {
    qd_lookup lookup;
    qd_vec2 centre;
    double radius;
    qd_index_hit_fn *report;
    void *user;
} radius_task;

static bool report_if_near(void *user, const qd_index_entry *entry) {
    const radius_task *task = user;
    const qd_index_slot *slot = qd_lookup_slot(&task->lookup, entry->handle.slot);
    const qd_box *box = slot != NULL ? box_as_it_was(&task->lookup, slot) : &entry->box;
    const double distance = sqrt(qd_box_distance_squared(*box, task->centre));
    return distance > task->radius || task->report(task->user, &(qd_index_hit){*entry, distance});
}

void qd_index_query_radius(qd_index *index, qd_vec2 centre, double radius, uint32_t mask,
                           qd_index_hit_fn *report, void *user) {
    if (qd_vec2_is_finite(centre) && radius >= 0) {
        radius_task round = {qd_lookup_begin(index, mask), centre, radius, report, user};
        box_task task = {round.lookup, qd_square_about(centre, radius), report_if_near, &round};
        atomic_uint *stripe = start_reading(index, &task);
        search_box(&task);
        stop_reading(index, stripe);
    }
}

typedef struct ray_task {
    qd_lookup lookup;
    qd_probe_ray ray;
    qd_descent descent;
    qd_index_hit_fn *report; /* NULL to keep the first hit alone */
    void *user;
    qd_index_hit *first;
    bool has_hit;
} ray_task;

static bool report_if_hit(ray_task *task, const qd_index_entry *entry, const qd_box *box) {
    double t;
    if (!qd_box_ray(*box, task->ray.origin, task->ray.direction, task->ray.limit, &t)) {
        return true;
    }
    if (task->report != NULL) {
        return task->report(task->user, &(qd_index_hit){*entry, t});
    }
    if (!task->has_hit || t < task->ray.limit ||
        entry->handle.slot < task->first->entry.handle.slot) {
        *task->first = (qd_index_hit){*entry, t};
        task->has_hit = true;
        task->ray.limit = t;
        qd_descent_limit_ray(&task->descent, task->ray.direction, t);
    }
    return true;
}

static bool consider_for_ray(void *user, uint32_t item) {
    ray_task *task = user;
    const qd_index_slot *slot = qd_lookup_slot(&task->lookup, item);
    return slot == NULL || report_if_hit(task, &slot->entry, box_as_it_was(&task->lookup, slot));
}

static void follow_ray(ray_task *task) {
    const qd_probe_ray *ray = &task->ray;
    if (!qd_vec2_is_finite(ray->origin) || !qd_vec2_is_finite(ray->direction) ||
        !(ray->limit >= 0)) {
        return;
    }
    for (uint32_t i = 0; i < task->lookup.changes; i++) {
        const qd_index_entry *entry = qd_lookup_change(&task->lookup, i);
        if (entry != NULL && !report_if_hit(task, entry, &entry->box)) {
            return;
        }
    }
    const qd_broad *broad = task->lookup.index->broad;
    task->descent.report = consider_for_ray;
    task->descent.user = task;
    if (!qd_broad_descend_ray(broad, qd_box_of_point(ray->origin), ray->direction, ray->limit,
                              &task->descent)) {
        qd_broad_probe_ray(broad, ray, &(qd_probe){.report = consider_for_ray, .user = task});
    }
}

void qd_index_query_ray(qd_index *index, qd_vec2 origin, qd_vec2 direction, double limit,
                        uint32_t mask, qd_index_hit_fn *report, void *user) {
    ray_task task = {.lookup = qd_lookup_begin(index, mask),
                     .ray = {origin, direction, limit},
                     .report = report,
                     .user = user};
    atomic_uint *stripe = start_reading(index, &task);
    follow_ray(&task);
    stop_reading(index, stripe);
}

bool qd_index_cast_ray(qd_index *index, qd_vec2 origin, qd_vec2 direction, double limit,
                       uint32_t mask, qd_index_hit *hit) {
    ray_task task = {
        .lookup = qd_lookup_begin(index, mask), .ray = {origin, direction, limit}, .first = hit};
    follow_ray(&task);
    return task.has_hit;
}
