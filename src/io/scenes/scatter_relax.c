/* For crowds of mixed sizes that fit neither at random nor on a lattice: put the rest down
 * overlapping, then push overlapping pairs apart until there are none. */
#include "io/scenes/scatter_place.h"

#include "base/error.h"
#include "base/jobs.h"
#include "base/sort.h"
#include "broad/packed.h"
#include "broad/wrap.h"
#include "physics/plain.h"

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
    qd_box32 *boxes;
    qd_vec2 period;
    qd_keyed_array neighbours; /* pairs, in the keys */
    qd_status status;          /* of listing them */
} relaxing;

static qd_box neighbourhood(const void *newcomers, uint32_t index) {
    const qd_newcomer *body = (const qd_newcomer *)newcomers + index;
    return qd_box_around(body->centre, qd_scale(body->half, NEIGHBOURHOOD));
}

static const qd_scatter_group *group_of(const qd_placing *placing, const qd_newcomer *body) {
    return &placing->scatter->groups[body->group];
}

static bool note_neighbours(void *user, uint32_t lane, const qd_pair *pairs, uint32_t count) {
    (void)lane;
    relaxing *work = user;
    const qd_placing *placing = work->placing;
    const qd_newcomer *bodies = placing->newcomers;
    for (uint32_t i = 0; i < count && work->status == QD_OK; i++) {
        const uint32_t a = qd_min_u32(pairs[i].a, pairs[i].b);
        const uint32_t b = qd_max_u32(pairs[i].a, pairs[i].b);
        if (group_of(placing, &bodies[a])->may_overlap ||
            group_of(placing, &bodies[b])->may_overlap ||
            !qd_wrap_overlaps(neighbourhood(bodies, a), neighbourhood(bodies, b), work->period)) {
            continue;
        }
        if (work->neighbours.count / MOST_NEIGHBOURS_A_BODY > placing->count) {
            work->status = QD_ERROR_LIMIT;
        } else if (!QD_ARRAY_PUSH(&placing->room.world->memory, &work->neighbours,
                                  (qd_keyed){qd_pack(a, b), 0})) {
            work->status = QD_ERROR_MEMORY;
        }
    }
    return work->status == QD_OK;
}

/* Sorted, so that the places do not depend on the order in which pairs are found. */
static qd_status list_neighbours(relaxing *work) {
    const qd_placing *placing = work->placing;
    for (uint32_t i = 0; i < placing->count; i++) {
        work->boxes[i] = qd_box_round(neighbourhood(placing->newcomers, i));
    }
    const qd_packed_boxes packed = {.boxes = work->boxes,
                                    .count = placing->count,
                                    .bounds = neighbourhood,
                                    .items = placing->newcomers,
                                    .period = work->period};
    work->neighbours.count = 0;
    QD_TRY(qd_broad_build_packed(work->broad, &packed, NULL));
    QD_TRY(qd_broad_candidates(work->broad, note_neighbours, work, NULL));
    QD_TRY(work->status);
    const uint32_t count = work->neighbours.count;
    if (!QD_ARRAY_RESERVE(&placing->room.world->memory, &work->neighbours, 2 * (size_t)count + 1)) {
        return QD_ERROR_MEMORY;
    }
    qd_sort_keyed(work->neighbours.items, work->neighbours.items + count, count);
    return QD_OK;
}

/* Keeps a body in its region, and leaves it where it is rather than move it into an obstacle. */
static void nudge(const qd_placing *placing, qd_newcomer *body, qd_vec2 shift) {
    const qd_world *world = placing->room.world;
    const qd_scatter_group *group = group_of(placing, body);
    const qd_box range = qd_place_range(world, group, body->half);
    qd_footprint moved = qd_newcomer_footprint(placing, body);
    qd_vec2 to = qd_add(body->centre, shift);
    if (!group->has_region) {
        to = qd_add(to, qd_space_image_shift(&world->bodies.space, qd_box_centre(range), to));
    }
    moved.centre = (qd_vec2){qd_clamp(to.x, range.min.x, range.max.x),
                             qd_clamp(to.y, range.min.y, range.max.y)};
    if (!qd_room_meets_obstacle(&placing->room, moved)) {
        body->centre = moved.centre;
    }
}

/* Of the two at `scale` times their sizes. The depth is negative if they are apart. */
static qd_contact contact_of(const qd_placing *placing, const qd_newcomer *a, const qd_newcomer *b,
                             double scale) {
    const qd_rounded_box sum = qd_rounded_box_sum(
        qd_rounded_box_of(qd_scale(a->half, scale), qd_newcomer_footprint(placing, a).is_round),
        qd_rounded_box_of(qd_scale(b->half, scale), qd_newcomer_footprint(placing, b).is_round));
    const qd_vec2 image =
        qd_space_image_shift(&placing->room.world->bodies.space, a->centre, b->centre);
    qd_contact contact;
    qd_plain_contact(sum, qd_sub(qd_add(b->centre, image), a->centre), &contact);
    return contact;
}

/* The summed depths. A small part of the gap is required, since touching would be overlapping. */
static double total_overlap(const relaxing *work) {
    const qd_newcomer *bodies = work->placing->newcomers;
    double total = 0;
    for (uint32_t i = 0; i < work->neighbours.count; i++) {
        const uint64_t pair = work->neighbours.items[i].key;
        const qd_contact contact = contact_of(work->placing, &bodies[qd_packed_high(pair)],
                                              &bodies[qd_packed_low(pair)], QD_TIGHTEST);
        total += qd_max(contact.depth, 0);
    }
    return total;
}

static void push_apart(const relaxing *work) {
    for (uint32_t i = 0; i < work->neighbours.count; i++) {
        qd_newcomer *a = &work->placing->newcomers[qd_packed_high(work->neighbours.items[i].key)];
        qd_newcomer *b = &work->placing->newcomers[qd_packed_low(work->neighbours.items[i].key)];
        const qd_contact contact = contact_of(work->placing, a, b, AIM);
        if (contact.depth > 0) {
            const qd_vec2 shift = qd_scale(contact.normal, OVER_RELAXATION * contact.depth / 2);
            nudge(work->placing, a, qd_negate(shift));
            nudge(work->placing, b, shift);
        }
    }
}

static qd_status relax(relaxing *work) {
    double reviewed = INFINITY;
    for (uint32_t round = 0;; round++) {
        if (qd_interrupt_requested(&work->placing->room.world->def.interrupt)) {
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

/* Pushing would spread a cluster, and the broad phase cannot wrap a box of half the period. */
static bool can_relax(const qd_placing *placing, qd_vec2 period) {
    for (uint32_t i = 0; i < placing->count; i++) {
        const qd_box box = neighbourhood(placing->newcomers, i);
        if (group_of(placing, &placing->newcomers[i])->clusters > 0 ||
            (qd_wraps(period) && (qd_wrap_is_long(box.min.x, box.max.x, period.x) ||
                                  qd_wrap_is_long(box.min.y, box.max.y, period.y)))) {
            return false;
        }
    }
    return true;
}

qd_status qd_place_by_relaxing(qd_placing *placing) {
    qd_world *world = placing->room.world;
    relaxing work = {.placing = placing};
    if (world->def.boundary == QD_BOUNDARY_PERIODIC) {
        work.period = world->def.size;
    }
    if (!can_relax(placing, work.period)) {
        return QD_ERROR_LIMIT;
    }
    placing->allows_overlap = true;
    QD_TRY(qd_place_at_random(placing, 0));
    qd_broad_def def = qd_broad_def_default();
    def.algorithm = "grid";
    def.allocator = qd_memory_allocator(&world->memory);
    QD_TRY(qd_broad_create(&def, &work.broad, NULL));
    work.boxes = qd_reallocate(&world->memory, NULL, placing->count, sizeof *work.boxes);
    const qd_status status = work.boxes != NULL ? relax(&work) : QD_ERROR_MEMORY;
    QD_ARRAY_FREE(&world->memory, &work.neighbours);
    qd_free(&world->memory, work.boxes);
    qd_broad_destroy(work.broad);
    return status;
}
