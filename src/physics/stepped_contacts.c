/* The narrow phase: of the broad phase's pairs, keeps those that truly touch. It changes no body,
 * so what it keeps does not depend on the order of the pairs. */
#include "base/error.h"
#include "broad/packed.h"
#include "physics/stepped.h"

/* The exact boxes are tested too, since broad phases differ in the near misses that they add. */
static inline bool plain_rows_touch(const qd_body_slice *slice, uint32_t a, uint32_t b) {
    const qd_box box_a = qd_box_around(slice->position[a], slice->half[a]);
    const qd_box box_b = qd_box_around(slice->position[b], slice->half[b]);
    const qd_rounded_box sum =
        qd_rounded_box_sum(qd_rounded_box_of(slice->half[a], slice->shape[a] == QD_SHAPE_CIRCLE),
                           qd_rounded_box_of(slice->half[b], slice->shape[b] == QD_SHAPE_CIRCLE));
    return qd_box_overlaps(box_a, box_b) &
           qd_plain_overlap(sum, qd_sub(slice->position[b], slice->position[a]));
}

/* Puts the free body first, or of two the one with the lower id. */
static bool pair_touches(const qd_bodies *bodies, qd_pair *pair) {
    qd_body_ref a = qd_bodies_at(bodies, pair->a);
    qd_body_ref b = qd_bodies_at(bodies, pair->b);
    if (b.slice->role == QD_ROLE_FREE &&
        (a.slice->role != QD_ROLE_FREE || b.slice->id[b.row] < a.slice->id[a.row])) {
        *pair = (qd_pair){pair->b, pair->a};
        const qd_body_ref first = b;
        b = a;
        a = first;
    }
    if (a.slice->role != QD_ROLE_FREE) {
        return false;
    }
    const qd_piece own = qd_piece_of(bodies, a);
    const qd_vec2 shift =
        qd_space_image_shift(&bodies->space, own.position, b.slice->position[b.row]);
    const qd_box other_box =
        qd_box_around(qd_add(b.slice->position[b.row], shift), b.slice->half[b.row]);
    return qd_box_overlaps(qd_box_around(own.position, own.half), other_box) &&
           qd_body_overlaps(bodies, pair->b, shift, &own);
}

typedef struct contact_job {
    qd_stepped *stepped;
    qd_body_slice plain; /* the largest slice of free circles and boxes, for the fast path */
} contact_job;

static bool keep_touching(void *user, uint32_t lane_number, const qd_pair *pairs, uint32_t count) {
    const contact_job *job = user;
    qd_stepped_lane *lane = &job->stepped->lanes.items[lane_number];
    if (!QD_ARRAY_RESERVE(job->stepped->memory, &lane->contacts,
                          (size_t)lane->contacts.count + count)) {
        lane->ran_out_of_memory = true;
        return false;
    }
    const qd_body_slice plain = job->plain;
    qd_pair *kept = lane->contacts.items + lane->contacts.count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t a = pairs[i].a - plain.first;
        const uint32_t b = pairs[i].b - plain.first;
        *kept = pairs[i];
        kept += a < plain.count && b < plain.count ? plain_rows_touch(&plain, a, b)
                                                   : pair_touches(job->stepped->bodies, kept);
    }
    lane->contacts.count = (uint32_t)(kept - lane->contacts.items);
    return true;
}

static qd_body_slice largest_plain_slice(const qd_bodies *bodies) {
    qd_body_slice largest = {0};
    for (uint32_t i = 0; i < bodies->slice_count && !bodies->space.is_periodic; i++) {
        const qd_body_slice *slice = &bodies->slices[i];
        if (slice->role == QD_ROLE_FREE && slice->geometry == NULL &&
            slice->count > largest.count) {
            largest = *slice;
        }
    }
    return largest;
}

qd_status qd_stepped_find_contacts(qd_stepped *stepped, qd_broad *broad, qd_error *error) {
    for (uint32_t i = 0; i < stepped->lanes.count; i++) {
        stepped->lanes.items[i].contacts.count = 0;
        stepped->lanes.items[i].ran_out_of_memory = false;
    }
    contact_job job = {stepped, largest_plain_slice(stepped->bodies)};
    QD_TRY(qd_broad_candidates(broad, keep_touching, &job, error));
    size_t total = 0;
    for (uint32_t i = 0; i < stepped->lanes.count; i++) {
        if (stepped->lanes.items[i].ran_out_of_memory) {
            return QD_FAIL_MEMORY(error);
        }
        total += stepped->lanes.items[i].contacts.count;
    }
    return QD_ARRAY_RESERVE(stepped->memory, &stepped->tangled, 2 * total) ? QD_OK
                                                                           : QD_FAIL_MEMORY(error);
}
