/* The k nearest boxes: by descent where the algorithm can, and otherwise from box queries alone.
 * Then a square about the point widens until the k nearest in it are nearer than its sides. A
 * crowded area is halved, nearer half first, and a half that is further than the best so far is
 * skipped. */
#include "broad/index/query.h"

enum {
    SORTED_UP_TO = 16, /* more hits than this are kept in a heap */
    AREA_CAPACITY = 96,
    FIRST_WIDENING = 3,
    VAST = 1 << 16 /* times the spacing of the boxes */
};

typedef struct nearest_task {
    qd_lookup lookup;
    qd_vec2 point;
    double limit;
    qd_index_hit *hits; /* in order; or, once there are k, a heap with the furthest on top */
    uint32_t k, count;
    qd_descent descent;

    /* The area being searched, and what has been found in it. */
    qd_box area;
    bool takes_any_number;
    uint32_t seen, held;
    uint32_t items[AREA_CAPACITY];
} nearest_task;

static void sift_down(qd_index_hit *hits, uint32_t count, size_t hole, qd_index_hit hit) {
    for (size_t child = 2 * hole + 1; child < count; hole = child, child = 2 * hole + 1) {
        child += child + 1 < count && qd_hit_is_nearer(&hits[child], &hits[child + 1]);
        if (!qd_hit_is_nearer(&hit, &hits[child])) {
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

static double furthest_wanted(const nearest_task *task) {
    return task->count == task->k ? task->hits[task->k <= SORTED_UP_TO ? task->k - 1 : 0].distance
                                  : task->limit;
}

/* A descent brings them nearly in order, so this seldom moves any. */
static void keep_in_order(nearest_task *task, const qd_index_hit *hit) {
    uint32_t hole = task->count;
    task->count += hole < task->k;
    for (; hole > 0 && qd_hit_is_nearer(hit, &task->hits[hole - 1]); hole--) {
        if (hole < task->k) {
            task->hits[hole] = task->hits[hole - 1];
        }
    }
    if (hole < task->k) {
        task->hits[hole] = *hit;
    }
}

static void keep_if_near(nearest_task *task, const qd_index_entry *entry) {
    const double distance = sqrt(qd_box_distance_squared(entry->box, task->point));
    if (distance > furthest_wanted(task)) {
        return;
    }
    const qd_index_hit hit = {*entry, distance};
    if (task->k <= SORTED_UP_TO) {
        keep_in_order(task, &hit);
    } else if (task->count < task->k) {
        task->hits[task->count++] = hit;
        if (task->count == task->k) {
            make_heap(task);
        }
    } else if (qd_hit_is_nearer(&hit, &task->hits[0])) {
        sift_down(task->hits, task->count, 0, hit);
    }
}

static void keep_changed(nearest_task *task) {
    for (uint32_t i = 0; i < task->lookup.changes; i++) {
        const qd_index_entry *entry = qd_lookup_change(&task->lookup, i);
        if (entry != NULL) {
            keep_if_near(task, entry);
        }
    }
}

static void keep_held(nearest_task *task) {
    for (uint32_t i = 0; i < task->held; i++) {
        const qd_index_slot *slot = qd_lookup_slot(&task->lookup, task->items[i]);
        if (slot != NULL) {
            keep_if_near(task, &slot->entry);
        }
    }
    task->held = 0;
}

/* Until there could be k, nothing can lower the limit; so items wait while their slots arrive. */
static bool hold_nearest(void *user, uint32_t item) {
    nearest_task *task = user;
    task->items[task->held++] = item;
    if (task->count + task->held >= task->k || task->held == AREA_CAPACITY) {
        keep_held(task);
        qd_descent_limit_distance(&task->descent, furthest_wanted(task));
    }
    return true;
}

static bool descend(nearest_task *task) {
    task->descent = (qd_descent){
        .report = hold_nearest, .user = task, .records = qd_lookup_records(&task->lookup)};
    if (!qd_broad_descend_nearest(task->lookup.index->broad, qd_box_of_point(task->point),
                                  task->limit, &task->descent)) {
        return false;
    }
    keep_held(task);
    keep_changed(task);
    return true;
}

/* A box belongs to the area that holds its nearest point. False when the area is too crowded. */
static bool hold(void *user, uint32_t item) {
    nearest_task *task = user;
    task->seen++;
    const qd_vec2 nearest =
        qd_box_clamp(qd_broad_box(task->lookup.index->broad, item), task->point);
    if (qd_box_overlaps(qd_box_of_point(nearest), task->area) &&
        qd_lookup_slot(&task->lookup, item) != NULL) {
        task->items[task->held++] = item;
    }
    if (task->takes_any_number) {
        keep_held(task);
    }
    return task->held < AREA_CAPACITY;
}

/* The middle; but halving a vast span would take a thousand turns to close in on the crowd at
 * `crowd`, so that is cut at a geometric mean. */
static double cut_between(double low, double high, double crowd, double spacing) {
    const double below = crowd / 2 - low / 2;
    const double above = high / 2 - crowd / 2;
    if (qd_max(below, above) < VAST * spacing) {
        return low / 2 + high / 2;
    }
    return above > below ? crowd + sqrt(above) * sqrt(spacing)
                         : crowd - sqrt(below) * sqrt(spacing);
}

/* Into two that share no point. False if the area is too small to be worth it. */
static bool halve(const nearest_task *task, qd_box halves[2]) {
    const qd_broad *broad = task->lookup.index->broad;
    const qd_box area = task->area;
    const qd_vec2 size = qd_box_size(area);
    const qd_vec2 crowd = qd_box_clamp(qd_broad_box(broad, task->items[0]), task->point);
    const bool on_x = size.x >= size.y;
    const double cut = on_x ? cut_between(area.min.x, area.max.x, crowd.x, broad->spacing)
                            : cut_between(area.min.y, area.max.y, crowd.y, broad->spacing);
    halves[0] = halves[1] = area;
    *(on_x ? &halves[0].max.x : &halves[0].max.y) = cut;
    *(on_x ? &halves[1].min.x : &halves[1].min.y) = nextafter(cut, INFINITY);
    return broad->algorithm->query != NULL && qd_max(size.x, size.y) > broad->spacing &&
           cut < (on_x ? area.max.x : area.max.y);
}

/* False if the area is too crowded. */
static bool look_in_area(nearest_task *task, bool takes_any_number) {
    task->takes_any_number = takes_any_number;
    task->seen = task->held = 0;
    qd_broad_query_box(task->lookup.index->broad, task->area, hold, task);
    if (task->held == AREA_CAPACITY) {
        return false;
    }
    keep_held(task);
    return true;
}

/* Returns whether the area overlaps every box of the broad phase, where that is known. */
static bool search_area(nearest_task *task, qd_box area) {
    if (sqrt(qd_box_distance_squared(area, task->point)) > furthest_wanted(task)) {
        return false;
    }
    qd_box halves[2];
    task->area = area;
    if (look_in_area(task, false) || (!halve(task, halves) && look_in_area(task, true))) {
        return task->seen == qd_broad_present(task->lookup.index->broad);
    }
    const bool second_is_nearer = qd_box_distance_squared(halves[1], task->point) <
                                  qd_box_distance_squared(halves[0], task->point);
    search_area(task, halves[second_is_nearer]);
    search_area(task, halves[!second_is_nearer]);
    return false;
}

static void widen(nearest_task *task) {
    const qd_broad *broad = task->lookup.index->broad;
    double reach = broad->algorithm->query != NULL ? broad->spacing * sqrt(task->k) : INFINITY;
    double widening = FIRST_WIDENING;
    while (true) {
        reach = qd_min(reach, task->limit);
        task->count = 0;
        const bool has_all = search_area(task, qd_square_about(task->point, reach));
        keep_changed(task);
        if (has_all || furthest_wanted(task) <= reach) {
            return;
        }
        reach = task->count == task->k ? furthest_wanted(task) : reach * widening;
        widening *= widening;
    }
}

uint32_t qd_index_query_nearest(qd_index *index, qd_vec2 point, double limit, uint32_t mask,
                                qd_index_hit *hits, uint32_t k) {
    if (k == 0 || !qd_vec2_is_finite(point) || !(limit >= 0)) {
        return 0;
    }
    nearest_task task; /* set field by field, to leave its items unwritten */
    task.lookup = qd_lookup_begin(index, mask);
    task.point = point;
    task.limit = limit;
    task.hits = hits;
    task.k = k;
    task.count = task.held = 0;
    if (!descend(&task)) {
        widen(&task);
    }
    if (k <= SORTED_UP_TO) {
        return task.count;
    }
    make_heap(&task);
    for (uint32_t count = task.count; count > 1; count--) {
        const qd_index_hit last = hits[count - 1];
        hits[count - 1] = hits[0];
        sift_down(hits, count - 1, 0, last);
    }
    return task.count;
}
