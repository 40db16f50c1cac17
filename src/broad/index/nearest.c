/* The k nearest boxes, from box queries alone. A square about the point widens until the k nearest
 * in it are nearer than its sides. A crowded area is halved, nearer half first, and a half that is
 * further than the best so far is skipped. */
#include "broad/index/query.h"
#include "broad/state.h"

enum {
    AREA_CAPACITY = 96,
    FIRST_WIDENING = 3,
    VAST = 1 << 16 /* times the spacing of the boxes */
};

/* Wider than the error in a distance. */
#define REACH_MARGIN (1 + 0x1p-40)

typedef struct nearest_task {
    qd_lookup lookup;
    qd_vec2 point;
    double limit;
    qd_index_hit *hits; /* once there are k, a heap with the furthest on top */
    uint32_t k, count;

    /* The area being searched, and what has been found in it. */
    qd_box area;
    bool takes_any_number;
    uint32_t seen, held;
    const qd_index_entry *entries[AREA_CAPACITY];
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
    return task->count == task->k ? task->hits[0].distance : task->limit;
}

static bool keep_if_near(qd_lookup *lookup, const qd_index_entry *entry) {
    nearest_task *task = lookup->task;
    const double distance = sqrt(qd_box_distance_squared(entry->box, task->point));
    if (distance > furthest_wanted(task)) {
        return true;
    }
    const qd_index_hit hit = {*entry, distance};
    if (task->count < task->k) {
        task->hits[task->count++] = hit;
        if (task->count == task->k) {
            make_heap(task);
        }
    } else if (qd_hit_is_nearer(&hit, &task->hits[0])) {
        sift_down(task->hits, task->count, 0, hit);
    }
    return true;
}

/* A box belongs to the area that holds its nearest point. False when the area is too crowded. */
static bool hold(void *user, uint32_t item) {
    nearest_task *task = user;
    task->seen++;
    const qd_vec2 nearest =
        qd_box_clamp(qd_broad_box(task->lookup.index->broad, item), task->point);
    const qd_index_entry *entry = qd_box_overlaps(qd_box_of_point(nearest), task->area)
                                      ? qd_lookup_entry(&task->lookup, item)
                                      : NULL;
    if (entry == NULL || task->takes_any_number) {
        return entry == NULL || keep_if_near(&task->lookup, entry);
    }
    task->entries[task->held++] = entry;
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
    const qd_vec2 crowd = qd_box_clamp(task->entries[0]->box, task->point);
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
    for (uint32_t i = 0; task->held < AREA_CAPACITY && i < task->held; i++) {
        keep_if_near(&task->lookup, task->entries[i]);
    }
    return task->held < AREA_CAPACITY;
}

/* Returns whether the area overlaps every box of the broad phase, where that is known. */
static bool search_area(nearest_task *task, qd_box area) {
    if (sqrt(qd_box_distance_squared(area, task->point)) > furthest_wanted(task)) {
        return false;
    }
    qd_box halves[2];
    task->area = area;
    if (look_in_area(task, false) || (!halve(task, halves) && look_in_area(task, true))) {
        return task->seen == task->lookup.index->broad->input.count;
    }
    const bool second_is_nearer = qd_box_distance_squared(halves[1], task->point) <
                                  qd_box_distance_squared(halves[0], task->point);
    search_area(task, halves[second_is_nearer]);
    search_area(task, halves[!second_is_nearer]);
    return false;
}

static qd_box square_about(qd_vec2 point, double reach) {
    const double rounding = (fabs(point.x) + fabs(point.y)) * DBL_EPSILON + sqrt(DBL_MIN);
    const qd_box square = qd_box_grown(qd_box_of_point(point), reach * REACH_MARGIN + rounding);
    return (qd_box){{qd_max(square.min.x, -DBL_MAX), qd_max(square.min.y, -DBL_MAX)},
                    {qd_min(square.max.x, DBL_MAX), qd_min(square.max.y, DBL_MAX)}};
}

static void find_nearest(nearest_task *task) {
    const qd_broad *broad = task->lookup.index->broad;
    double reach = broad->algorithm->query != NULL ? broad->spacing * sqrt(task->k) : INFINITY;
    double widening = FIRST_WIDENING;
    while (true) {
        reach = qd_min(reach, task->limit);
        task->count = 0;
        const qd_box square = square_about(task->point, reach);
        const bool has_all = search_area(task, square);
        qd_lookup_changes(&task->lookup, has_all ? QD_BOX_EVERYWHERE : square);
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
    nearest_task task = {.lookup = qd_lookup_begin(index, mask),
                         .point = point,
                         .limit = limit,
                         .hits = hits,
                         .k = k};
    task.lookup.consider = keep_if_near;
    task.lookup.task = &task;
    find_nearest(&task);
    qd_lookup_end(&task.lookup);
    make_heap(&task);
    for (uint32_t count = task.count; count > 1; count--) {
        const qd_index_hit last = hits[count - 1];
        hits[count - 1] = hits[0];
        sift_down(hits, count - 1, 0, last);
    }
    return task.count;
}
