/* The narrow phase: of the broad phase's pairs, keeps those that truly touch. It changes no body,
 * so what it keeps does not depend on the order of the pairs. */
#include "base/number.h"
#include "broad/packed.h"
#include "geom/wrap.h"
#include "physics/stepped/fast_path.h"
#include "physics/stepped/filter.h"
#include "physics/stepped/polygon_sift.h"
#include "physics/stepped/stepped.h"

enum {
    /* Contacts in a pile grow with the square of its bodies, and would soon take all memory. */
    MOST_CONTACTS = 1 << 25,
    MOST_CONTACTS_PER_BODY = 32 /* on top of those */
};

static qd_rounded_box rounded(qd_body_ref body) {
    return qd_rounded_box_of(body.slice->half[body.row],
                             body.slice->shape[body.row] == QD_SHAPE_CIRCLE);
}

/* A long polygon or polyline may touch with a copy other than the one whose centre is nearest. */
static bool touches_any_copy(const qd_bodies *bodies, qd_body_ref body, uint32_t other) {
    const qd_piece own = qd_piece_of(bodies, body);
    const qd_box box = qd_box_around(own.position, own.half);
    for (uint32_t copy = 0; copy < QD_WRAP_SHIFTS; copy++) {
        const qd_vec2 shift = qd_wrap_shift(bodies->space.size, copy);
        if (qd_box_overlaps(box, qd_box_shifted(qd_bodies_box(bodies, other), shift)) &&
            qd_body_overlaps(bodies, other, shift, &own)) {
            return true;
        }
    }
    return false;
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
    if (bodies->space.is_periodic && b.slice->role == QD_ROLE_STATIC &&
        b.slice->shape[b.row] > QD_SHAPE_BOX) {
        return touches_any_copy(bodies, a, pair->b);
    }
    const qd_vec2 position = a.slice->position[a.row];
    const qd_vec2 shift = qd_space_image_shift(&bodies->space, position, b.slice->position[b.row]);
    const qd_vec2 other = qd_add(b.slice->position[b.row], shift);
    /* Broad phases differ in the near misses that they add, so the exact boxes decide. */
    if (!qd_box_overlaps(qd_box_around(position, a.slice->half[a.row]),
                         qd_box_around(other, b.slice->half[b.row]))) {
        return false;
    }
    if (a.slice->shape[a.row] <= QD_SHAPE_BOX && b.slice->shape[b.row] <= QD_SHAPE_BOX) {
        return qd_plain_overlap(qd_rounded_box_sum(rounded(a), rounded(b)),
                                qd_sub(other, position));
    }
    const qd_piece own = qd_piece_of(bodies, a);
    return qd_body_overlaps(bodies, pair->b, shift, &own);
}

typedef struct contact_job {
    qd_stepped *stepped;
    qd_body_slice plain; /* the largest slice of free circles and boxes, for the fast path */
    qd_polygon_sifter polygons;
    uint64_t most_contacts;
    _Atomic uint64_t surplus; /* what the lanes have found past their shares of those */
} contact_job;

static bool keep_touching(void *user, uint32_t lane_number, const qd_pair *pairs, uint32_t count) {
    contact_job *job = user;
    qd_stepped_lane *lane = &job->stepped->lanes.items[lane_number];
    if (!QD_ARRAY_RESERVE(job->stepped->memory, &lane->contacts,
                          (size_t)lane->contacts.count + count)) {
        lane->ran_out_of_memory = true;
        return false;
    }
    const qd_bodies *bodies = job->stepped->bodies;
    qd_pair *kept = lane->contacts.items + lane->contacts.count;
    for (uint32_t done = 0; done < count; done += QD_SIFT_PAIRS) {
        qd_pair doubtful[QD_SIFT_PAIRS];
        uint32_t doubts =
            qd_plain_sift(&job->plain, &bodies->space, job->stepped->boxes.items, pairs + done,
                          qd_min_u32(count - done, QD_SIFT_PAIRS), &kept, doubtful);
        doubts = qd_polygon_sift(&job->polygons, doubtful, doubts, &kept);
        for (uint32_t i = 0; i < doubts; i++) {
            qd_body_fetch(qd_bodies_at(bodies, doubtful[i].a));
            qd_body_fetch(qd_bodies_at(bodies, doubtful[i].b));
        }
        for (uint32_t i = 0; i < doubts; i++) {
            *kept = doubtful[i];
            kept += pair_touches(bodies, kept);
        }
    }
    const uint32_t added = (uint32_t)(kept - lane->contacts.items) - lane->contacts.count;
    lane->contacts.count += added;
    return (uint64_t)lane->contacts.count * job->stepped->lanes.count <= job->most_contacts ||
           atomic_fetch_add(&job->surplus, added) <= job->most_contacts;
}

static bool keep_filtered(void *user, uint32_t lane_number, const qd_pair *pairs, uint32_t count) {
    qd_stepped *stepped = ((contact_job *)user)->stepped;
    for (uint32_t done = 0; done < count; done += QD_FILTER_PAIRS) {
        qd_pair solid[QD_FILTER_PAIRS];
        const uint32_t kept = qd_filter_pairs(stepped->bodies, pairs + done,
                                              qd_min_u32(count - done, QD_FILTER_PAIRS), solid,
                                              &stepped->lanes.items[lane_number].tally);
        if (!keep_touching(user, lane_number, solid, kept)) {
            return false;
        }
    }
    return true;
}

qd_status qd_stepped_find_contacts(qd_stepped *stepped, qd_broad *broad, qd_error *error) {
    for (uint32_t i = 0; i < stepped->lanes.count; i++) {
        qd_tally *sensed = &stepped->lanes.items[i].tally;
        sensed->impacts.count = 0;
        sensed->impact_memory = stepped->memory;
        sensed->keeps_touches = stepped->keeps_touches;
        stepped->lanes.items[i].contacts.count = 0;
        stepped->lanes.items[i].ran_out_of_memory = false;
    }
    contact_job job = {
        stepped, qd_plain_slice(stepped->bodies),
        qd_polygon_sifter_for(stepped->bodies, stepped->boxes.items, stepped->kernels),
        MOST_CONTACTS + (uint64_t)MOST_CONTACTS_PER_BODY * stepped->bodies->count, 0};
    QD_TRY(qd_broad_candidates(broad, stepped->bodies->has_filters ? keep_filtered : keep_touching,
                               &job, error));
    size_t total = 0;
    for (uint32_t i = 0; i < stepped->lanes.count; i++) {
        if (stepped->lanes.items[i].ran_out_of_memory) {
            return QD_FAIL_MEMORY(error);
        }
        total += stepped->lanes.items[i].contacts.count;
    }
    if (total > job.most_contacts) {
        return QD_FAIL(error, QD_ERROR_LIMIT,
                       "the bodies are piled up: more than %s pairs of them overlap at once, which "
                       "is the limit; spread them out, or use fewer",
                       qd_number_grouped(job.most_contacts).text);
    }
    return QD_ARRAY_RESERVE(stepped->memory, &stepped->chained, 2 * total) ? QD_OK
                                                                           : QD_FAIL_MEMORY(error);
}
