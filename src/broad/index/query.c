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

/* Reports the changes that a query meets, and returns false if `report` said stop. They are all
 * found first, since a callback may move one, or give its slot to a new box. Without the memory for
 * that, each is reported as it is found. */
static bool report_changes(const qd_lookup *lookup, bool (*meets)(const void *, const qd_box *),
                           bool (*report)(void *, const qd_index_entry *, const qd_box *),
                           void *task) {
    /* With none that a query could meet, other threads may be here too. */
    qd_index *index = lookup->index;
    if (!index->is_stale) {
        return true;
    }
    const uint32_t first = index->met.count;
    bool goes_on = true;
    for (uint32_t i = 0; goes_on && i < lookup->changes; i++) {
        const qd_index_entry *entry = qd_lookup_change(lookup, i);
        if (entry != NULL && meets(task, &entry->box) &&
            !QD_ARRAY_PUSH(&index->memory, &index->met, *entry)) {
            goes_on = report(task, entry, &entry->box);
        }
    }
    for (uint32_t i = first; goes_on && i < index->met.count; i++) {
        const qd_index_entry was = index->met.items[i];
        const qd_index_entry *entry = &index->slots.items[was.handle.slot].entry;
        if (entry->handle.generation == was.handle.generation &&
            (entry->layers & lookup->mask) != 0) {
            goes_on = report(task, entry, &was.box);
        }
    }
    index->met.count = first;
    return goes_on;
}

/* A box query, or the square about a radius query, which has `report_hit` in place of `report`. */
typedef struct box_task {
    qd_lookup lookup;
    qd_box box;
    void *user;
    qd_index_entry_fn *report;
    qd_index_hit_fn *report_hit;
    qd_vec2 centre;
    double radius;
} box_task;

static bool meets_box(const void *user, const qd_box *box) {
    return qd_box_overlaps(*box, ((const box_task *)user)->box);
}

/* Callbacks get a copy, since one that adds a box may move the slots. */
static inline bool report_if_inside(void *user, const qd_index_entry *entry, const qd_box *box) {
    const box_task *task = user;
    if (!meets_box(task, box)) {
        return true;
    }
    if (task->report != NULL) {
        const qd_index_entry copy = *entry;
        return task->report(task->user, &copy);
    }
    const double distance = sqrt(qd_box_distance_squared(*box, task->centre));
    return distance > task->radius ||
           task->report_hit(task->user, &(qd_index_hit){*entry, distance});
}

static bool consider_for_box(void *user, uint32_t item) {
    box_task *task = user;
    const qd_index_slot *slot = qd_lookup_slot(&task->lookup, item);
    return slot == NULL || report_if_inside(task, &slot->entry, box_as_it_was(&task->lookup, slot));
}

static void search_box(box_task *task) {
    if (task->lookup.changes > 0 &&
        !report_changes(&task->lookup, meets_box, report_if_inside, task)) {
        return;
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
        box_task task = {qd_lookup_begin(index, mask), box, user, .report = report};
        atomic_uint *stripe = start_reading(index, &task);
        search_box(&task);
        stop_reading(index, stripe);
    }
}

void qd_index_query_point(qd_index *index, qd_vec2 point, uint32_t mask, qd_index_entry_fn *report,
                          void *user) {
    qd_index_query_box(index, qd_box_of_point(point), mask, report, user);
}

void qd_index_query_radius(qd_index *index, qd_vec2 centre, double radius, uint32_t mask,
                           qd_index_hit_fn *report, void *user) {
    if (qd_vec2_is_finite(centre) && radius >= 0) {
        box_task task = {qd_lookup_begin(index, mask),
                         qd_square_about(centre, radius),
                         user,
                         .report_hit = report,
                         .centre = centre,
                         .radius = radius};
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

static bool meets_ray(const void *user, const qd_box *box) {
    const qd_probe_ray *ray = &((const ray_task *)user)->ray;
    return qd_box_ray(*box, ray->origin, ray->direction, ray->limit, &(double){0});
}

static bool report_if_hit(void *user, const qd_index_entry *entry, const qd_box *box) {
    ray_task *task = user;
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
    if (task->lookup.changes > 0 &&
        !report_changes(&task->lookup, meets_ray, report_if_hit, task)) {
        return;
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
