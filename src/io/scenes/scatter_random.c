/* Random sequential placing: try places until one is free. */
#include "io/scenes/scatter_place.h"

#include "base/jobs.h"
#include "base/sort.h"

#include <string.h>

/* Tries are charged to a budget that each success refills a little, so a crowd that has jammed is
 * given up on quickly, however large it is. A map may be mostly wall, so walls cost less. */
enum {
    BUDGET = 8000000,
    SKIPPING_BUDGET = 32000, /* for each class of sizes */
    REFILL = 320,
    COST_OF_BODY = 8,
    COST_OF_OBSTACLE = 2,
    POLL_EVERY = 4096
};

/* Each body draws a band of the world, and makes its first tries there. Taking the bodies band by
 * band then keeps the work within the cache. */
enum {
    BANDS = 1024,
    TRIES_IN_BAND = 8,
    LOOK_AHEAD = 8,
    CLASS_SHIFT = 50 /* keeps a double's exponent and two bits: four classes to a doubling */
};

qd_box qd_place_region(const qd_world_def *def, const qd_scatter_group *group) {
    const qd_vec2 size = def->size;
    const qd_box wanted = group->region;
    return group->has_region
               ? (qd_box){{qd_max(wanted.min.x, 0), qd_max(wanted.min.y, 0)},
                          {qd_min(wanted.max.x, size.x), qd_min(wanted.max.y, size.y)}}
               : (qd_box){{0, 0}, size};
}

qd_box qd_place_range(const qd_world_def *def, const qd_scatter_group *group, qd_vec2 half) {
    const qd_box region = qd_place_region(def, group);
    return def->boundary == QD_BOUNDARY_PERIODIC && !group->has_region
               ? region
               : (qd_box){qd_add(region.min, half), qd_sub(region.max, half)};
}

static qd_vec2 point_in(qd_random *random, qd_box box) {
    const double x = qd_random_between(random, box.min.x, box.max.x);
    return (qd_vec2){x, qd_random_between(random, box.min.y, box.max.y)};
}

/* A cluster's centre depends on its number alone, so groups can share clusters. */
static qd_vec2 point_in_cluster(qd_placing *placing, const qd_scatter_group *group) {
    const qd_box region = qd_place_region(placing->def, group);
    const qd_vec2 size = qd_box_size(region);
    const double margin = qd_min(2 * group->spread, qd_min(size.x, size.y) / 2);
    qd_random cluster = {qd_mix(~placing->scatter->seed) +
                         qd_random_below(&placing->random, group->clusters)};
    const qd_vec2 centre = point_in(&cluster, qd_box_grown(region, -margin));
    const double x = qd_random_normal(&placing->random);
    return qd_add_scaled(centre, (qd_vec2){x, qd_random_normal(&placing->random)}, group->spread);
}

static int32_t full_budget(const qd_placing *placing) {
    return placing->skips_misfits ? SKIPPING_BUDGET : BUDGET;
}

static qd_status place(qd_placing *placing, qd_new_body *body, uint32_t band, int32_t *budget) {
    const qd_scatter_group *group = &placing->scatter->groups[body->group];
    const bool may_overlap = group->may_overlap || placing->allows_overlap;
    qd_occupancy *occupancy = &placing->occupancy;
    const qd_box range = qd_place_range(placing->def, group, body->half);
    const double height = qd_box_size(range).y / BANDS;
    const qd_box strip = {{range.min.x, range.min.y + band * height},
                          {range.max.x, range.min.y + (band + 1) * height}};
    for (int tries = 0; *budget > 0; tries++) {
        /* Counted in tries, since one body that has no room can use up the whole budget. */
        if (placing->tries++ % POLL_EVERY == 0 && !placing->skips_misfits &&
            qd_interrupt_requested(&placing->def->interrupt)) {
            return QD_INTERRUPTED;
        }
        body->centre = group->clusters > 0
                           ? point_in_cluster(placing, group)
                           : point_in(&placing->random, tries < TRIES_IN_BAND ? strip : range);
        const qd_footprint footprint = qd_footprint_of(body);
        if (!qd_box_overlaps(range, qd_box_of_point(body->centre)) ||
            qd_occupancy_meets_obstacle(occupancy, footprint)) {
            *budget -= placing->skips_misfits ? COST_OF_BODY : COST_OF_OBSTACLE;
        } else if (!may_overlap && qd_occupancy_meets_placed(occupancy, footprint)) {
            *budget -= COST_OF_BODY;
        } else {
            *budget = qd_min_i32(*budget + REFILL, full_budget(placing));
            body->is_placed = true;
            return may_overlap || qd_occupancy_take(occupancy, footprint) ? QD_OK : QD_ERROR_MEMORY;
        }
    }
    placing->failed_group = body->group;
    return placing->skips_misfits ? QD_OK : QD_ERROR_LIMIT;
}

/* Larger sizes first; within a class of sizes, from the top band of the world down. */
static uint64_t turn_of(double half, uint32_t band) {
    uint64_t bits;
    memcpy(&bits, &half, sizeof bits);
    return (~bits >> CLASS_SHIFT) * BANDS + band;
}

qd_status qd_place_at_random(qd_placing *placing, double above) {
    qd_keyed *turns = qd_reallocate(&placing->memory, NULL, placing->count, 2 * sizeof *turns);
    if (turns == NULL) {
        return QD_ERROR_MEMORY;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < placing->count; i++) {
        const qd_new_body *body = &placing->new_bodies[i];
        const double half = qd_max(body->half.x, body->half.y);
        if (!body->is_placed && half > above) {
            turns[count++] = (qd_keyed){turn_of(half, qd_random_below(&placing->random, BANDS)), i};
        }
    }
    qd_sort_keyed(turns, turns + count, count);
    int32_t budget = full_budget(placing);
    qd_status status = QD_OK;
    for (uint32_t i = 0; i < count && status == QD_OK; i++) {
        __builtin_prefetch(
            &placing->new_bodies[turns[qd_min_u32(i + LOOK_AHEAD, count - 1)].value]);
        if (placing->skips_misfits && i > 0 && turns[i].key / BANDS != turns[i - 1].key / BANDS) {
            budget = full_budget(placing);
        }
        status = place(placing, &placing->new_bodies[turns[i].value],
                       (uint32_t)(turns[i].key % BANDS), &budget);
    }
    qd_free(&placing->memory, turns);
    return status;
}
