/* For crowds of mixed sizes that fit neither at random nor on a lattice: put the rest down
 * overlapping, then push overlapping pairs apart until there are none. */
#include "io/scenes/scatter_place.h"

#include "base/error.h"
#include "base/jobs.h"
#include "base/sort.h"
#include "geom/rounded_box.h"
#include "geom/wrap.h"

/* In bodies' sizes. Aiming for a gap makes the overlaps end, not just shrink. */
#define AIM 1.004
#define NEIGHBOURHOOD 1.2
#define OVER_RELAXATION 1.7
#define LEAST_PROGRESS 0.9 /* the overlap must fall to this share between two reviews */

enum {
    SWEEPS_PER_ROUND = 8, /* over one list of neighbours */
    ROUNDS_PER_REVIEW = 8,
    MOST_NEIGHBOURS_A_BODY = 32
};

typedef struct relaxing {
    qd_placing *placing;
    qd_broad *broad;
    uint32_t asking;           /* the body whose image is being looked up */
    double reach;              /* the longest side of a neighbourhood */
    qd_keyed_array neighbours; /* pairs, in the keys */
    qd_status status;          /* of listing them */
} relaxing;

static qd_box neighbourhood(const void *new_bodies, uint32_t index) {
    const qd_new_body *body = (const qd_new_body *)new_bodies + index;
    return qd_box_around(body->centre, qd_scale(body->half, NEIGHBOURHOOD));
}

static const qd_scatter_group *group_of(const qd_placing *placing, const qd_new_body *body) {
    return &placing->scatter->groups[body->group];
}

static bool note_neighbour(relaxing *work, uint32_t a, uint32_t b) {
    qd_placing *placing = work->placing;
    if (work->status != QD_OK || group_of(placing, &placing->new_bodies[a])->may_overlap ||
        group_of(placing, &placing->new_bodies[b])->may_overlap) {
        return work->status == QD_OK;
    }
    if (work->neighbours.count / MOST_NEIGHBOURS_A_BODY > placing->count) {
        work->status = QD_ERROR_LIMIT;
    } else if (!QD_ARRAY_PUSH(&placing->memory, &work->neighbours, (qd_keyed){qd_pack(a, b), 0})) {
        work->status = QD_ERROR_MEMORY;
    }
    return work->status == QD_OK;
}

static bool note_pairs(void *work, const qd_pair *pairs, uint32_t count) {
    bool goes_on = true;
    for (uint32_t i = 0; i < count && goes_on; i++) {
        goes_on = note_neighbour(work, pairs[i].a, pairs[i].b);
    }
    return goes_on;
}

static bool note_across_edge(void *user, uint32_t item) {
    relaxing *work = user;
    return item <= work->asking || note_neighbour(work, work->asking, item);
}

/* Sorted, so that the places do not depend on the order in which pairs are found. */
static qd_status list_neighbours(relaxing *work) {
    qd_placing *placing = work->placing;
    work->neighbours.count = 0;
    QD_TRY(qd_broad_build(work->broad, placing->new_bodies, placing->count, neighbourhood, NULL));
    QD_TRY(qd_broad_pairs(work->broad, note_pairs, work, NULL));
    const qd_vec2 size = placing->def->size;
    const qd_box near = qd_box_grown((qd_box){{0, 0}, size}, work->reach);
    for (uint32_t i = 0; placing->def->boundary == QD_BOUNDARY_PERIODIC && i < placing->count;
         i++) {
        work->asking = i;
        for (uint32_t image = 1; image < QD_WRAP_SHIFTS; image++) {
            const qd_box box =
                qd_box_shifted(neighbourhood(placing->new_bodies, i), qd_wrap_shift(size, image));
            if (qd_box_overlaps(box, near)) {
                qd_broad_query_box(work->broad, box, note_across_edge, work);
            }
        }
    }
    QD_TRY(work->status);
    const uint32_t count = work->neighbours.count;
    if (!QD_ARRAY_RESERVE(&placing->memory, &work->neighbours, 2 * (size_t)count + 1)) {
        return QD_ERROR_MEMORY;
    }
    qd_sort_keyed(work->neighbours.items, work->neighbours.items + count, count);
    return QD_OK;
}

/* Keeps a body in its region, and leaves it where it is rather than move it into an obstacle. */
static void nudge(const qd_placing *placing, qd_new_body *body, qd_vec2 shift) {
    const qd_scatter_group *group = group_of(placing, body);
    const qd_box range = qd_place_range(placing->def, group, body->half);
    qd_footprint moved = qd_footprint_of(body);
    qd_vec2 to = qd_add(body->centre, shift);
    if (!group->has_region) {
        to = qd_add(to, qd_world_image_shift(placing->occupancy.world, qd_box_centre(range), to));
    }
    moved.centre = (qd_vec2){qd_clamp(to.x, range.min.x, range.max.x),
                             qd_clamp(to.y, range.min.y, range.max.y)};
    if (!qd_occupancy_meets_obstacle(&placing->occupancy, moved)) {
        body->centre = moved.centre;
    }
}

/* Of the two at `scale` times their sizes. Negative if they are apart. */
static double depth_of(const qd_placing *placing, const qd_new_body *a, const qd_new_body *b,
                       double scale, qd_vec2 *normal) {
    const qd_rounded_box sum =
        qd_rounded_box_sum(qd_rounded_box_of(qd_scale(a->half, scale), a->is_round),
                           qd_rounded_box_of(qd_scale(b->half, scale), b->is_round));
    const qd_vec2 image = qd_world_image_shift(placing->occupancy.world, a->centre, b->centre);
    return qd_plain_depth(sum, qd_sub(qd_add(b->centre, image), a->centre), normal);
}

/* The summed depths. A small part of the gap is required, since touching would be overlapping. */
static double total_overlap(const relaxing *work) {
    const qd_new_body *bodies = work->placing->new_bodies;
    double total = 0;
    for (uint32_t i = 0; i < work->neighbours.count; i++) {
        const uint64_t pair = work->neighbours.items[i].key;
        qd_vec2 normal;
        const double depth = depth_of(work->placing, &bodies[qd_packed_high(pair)],
                                      &bodies[qd_packed_low(pair)], QD_TIGHTEST, &normal);
        total += qd_max(depth, 0);
    }
    return total;
}

static void push_apart(const relaxing *work) {
    for (uint32_t i = 0; i < work->neighbours.count; i++) {
        qd_new_body *a = &work->placing->new_bodies[qd_packed_high(work->neighbours.items[i].key)];
        qd_new_body *b = &work->placing->new_bodies[qd_packed_low(work->neighbours.items[i].key)];
        qd_vec2 normal;
        const double depth = depth_of(work->placing, a, b, AIM, &normal);
        if (depth > 0) {
            const qd_vec2 shift = qd_scale(normal, OVER_RELAXATION * depth / 2);
            nudge(work->placing, a, qd_negate(shift));
            nudge(work->placing, b, shift);
        }
    }
}

static qd_status relax(relaxing *work) {
    double reviewed = INFINITY;
    for (uint32_t round = 0;; round++) {
        if (qd_interrupt_requested(&work->placing->def->interrupt)) {
            return QD_INTERRUPTED;
        }
        QD_TRY(list_neighbours(work));
        const double overlap = total_overlap(work);
        if (overlap == 0) {
            return QD_OK;
        }
        if (round % ROUNDS_PER_REVIEW == 0) {
            if (overlap >= LEAST_PROGRESS * reviewed) {
                return QD_ERROR_LIMIT;
            }
            reviewed = overlap;
        }
        for (int sweep = 0; sweep < SWEEPS_PER_ROUND; sweep++) {
            push_apart(work);
        }
    }
}

qd_status qd_place_by_relaxing(qd_placing *placing) {
    relaxing work = {.placing = placing};
    const qd_vec2 size = placing->def->size;
    for (uint32_t i = 0; i < placing->count; i++) {
        const qd_box box = neighbourhood(placing->new_bodies, i);
        work.reach = qd_max(work.reach, qd_max(qd_box_size(box).x, qd_box_size(box).y));
        /* Pushing would spread a cluster, and a box of half the period could meet another twice. */
        if (group_of(placing, &placing->new_bodies[i])->clusters > 0 ||
            (placing->def->boundary == QD_BOUNDARY_PERIODIC &&
             (qd_wrap_is_long(box.min.x, box.max.x, size.x) ||
              qd_wrap_is_long(box.min.y, box.max.y, size.y)))) {
            return QD_ERROR_LIMIT;
        }
    }
    placing->allows_overlap = true;
    QD_TRY(qd_place_at_random(placing, 0));
    qd_broad_def def = qd_broad_def_default();
    def.algorithm = "grid";
    def.allocator = qd_memory_allocator(&placing->memory);
    QD_TRY(qd_broad_create(&def, &work.broad, NULL));
    const qd_status status = relax(&work);
    QD_ARRAY_FREE(&placing->memory, &work.neighbours);
    qd_broad_destroy(work.broad);
    return status;
}
