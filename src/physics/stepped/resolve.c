/* Resolving contacts in an order that depends only on the bodies' ids: pairs of free bodies by
 * (low id, high id), then each body's contacts with what cannot be pushed.
 *
 * Order matters only within an island of touching free bodies. Most islands are one contact, which
 * is resolved as it comes. The rest, the chained contacts, are dealt to the lanes by island and
 * sorted. */
#include "base/forest.h"
#include "physics/stepped/confine.h"
#include "physics/stepped/drive.h"
#include "physics/stepped/fast_path.h"
#include "physics/stepped/steered.h"

enum {
    CONTACTS_PER_LANE = 128,
    PAIRS_AT_A_TIME = 256,
    CHAINED_COST = 2 /* in lone contacts */
};

static const uint32_t LAST = 0x80000000U; /* above every free body's id */

typedef struct resolve_job {
    qd_stepped *stepped;
    qd_range free_items;
    uint32_t lanes;
    qd_body_slice plain; /* empty if the fast path will not do */
} resolve_job;

static bool is_free(const resolve_job *job, uint32_t item) {
    return item >= job->free_items.begin && item < job->free_items.end;
}

/* The contact as it is now, with b's nearest copy, whose centre is at `offset` from a's. */
static bool find_contact(const qd_space *space, const qd_piece *a, qd_piece b, qd_vec2 *offset,
                         qd_contact *contact) {
    b.position = qd_add(b.position, qd_space_image_shift(space, a->position, b.position));
    *offset = qd_sub(b.position, a->position);
    return qd_piece_contact(a, &b, contact);
}

/* False if a wall lifted them by more than their motion could pay for. */
static bool confine_pair(const qd_stepped *stepped, qd_solver_body *a, qd_vec2 start_a,
                         qd_solver_body *b, qd_vec2 start_b, qd_tally *tally) {
    qd_confine_pushed(a, start_a, &stepped->obstacles, tally);
    qd_confine_pushed(b, start_b, &stepped->obstacles, tally);
    return qd_solver_bodies_pay(a, b, stepped->bodies->space.gravity);
}

/* Separating two bodies keeps their centre of mass, so it takes no energy until a wall pushes one
 * back. If they cannot pay for that, they only bounce, and the overlap waits for a later step. */
static void resolve_free_pair(const qd_stepped *stepped, qd_pair pair, qd_tally *tally) {
    const qd_bodies *bodies = stepped->bodies;
    const bool is_in_order = qd_bodies_id(bodies, pair.a) < qd_bodies_id(bodies, pair.b);
    qd_solver_body a = qd_solver_body_load(bodies, is_in_order ? pair.a : pair.b);
    qd_solver_body b = qd_solver_body_load(bodies, is_in_order ? pair.b : pair.a);
    const qd_vec2 start_a = a.piece.position;
    const qd_vec2 start_b = b.piece.position;
    qd_vec2 offset;
    qd_contact contact;
    if (!find_contact(&bodies->space, &a.piece, b.piece, &offset, &contact)) {
        return;
    }
    if (!stepped->skips_separation) {
        qd_solver_bodies_separate(&a, &b, &contact);
        offset = qd_add_scaled(offset, contact.normal, contact.depth);
    }
    qd_solver_bodies_exchange(&a, &b, offset, &contact, stepped->skips_separation, tally);
    const qd_solver_body bounced_a = a;
    const qd_solver_body bounced_b = b;
    const uint64_t collisions = tally->collisions;
    const uint64_t wall_collisions = tally->wall_collisions;
    const uint32_t impacts = tally->impacts.count;
    if (!confine_pair(stepped, &a, start_a, &b, start_b, tally)) {
        tally->collisions = collisions;
        tally->wall_collisions = wall_collisions;
        tally->impacts.count = impacts;
        a = bounced_a;
        b = bounced_b;
        a.piece.position = start_a;
        b.piece.position = start_b;
        confine_pair(stepped, &a, start_a, &b, start_b, tally);
    }
    qd_solver_body_store(&a);
    qd_solver_body_store(&b);
}

static void resolve_fixed_pair(const qd_stepped *stepped, qd_pair pair, qd_tally *tally) {
    const qd_bodies *bodies = stepped->bodies;
    const qd_body_ref other = qd_bodies_at(bodies, pair.b);
    qd_solver_body mover = qd_solver_body_load(bodies, pair.a);
    const qd_vec2 start = mover.piece.position;
    qd_vec2 offset;
    qd_contact contact;
    if (other.slice->role != QD_ROLE_STATIC &&
        find_contact(&bodies->space, &mover.piece, qd_piece_of(bodies, other), &offset, &contact) &&
        qd_mover_blocks(stepped, pair.b, &mover, contact.normal)) {
        qd_solver_body_bounce_off_mover(&mover, pair.b, qd_add(start, offset), &contact, tally);
    }
    qd_confine_pushed(&mover, start, &stepped->obstacles, tally);
    qd_solver_body_store(&mover);
}

/* A general shape is spread over twice as many columns, and its values are found through one. */
static QD_ALWAYS_INLINE void fetch_general(const qd_bodies *bodies, uint32_t next, uint32_t later) {
    qd_body_ref body = qd_bodies_at(bodies, later);
    qd_body_fetch(body);
    if (body.slice->spin != NULL) {
        __builtin_prefetch(&body.slice->geometry[body.row]);
        __builtin_prefetch(&body.slice->turn[body.row]);
        __builtin_prefetch(&body.slice->spin[body.row]);
        __builtin_prefetch(&body.slice->inertia[body.row]);
        __builtin_prefetch(&body.slice->core[body.row]);
    }
    body = qd_bodies_at(bodies, next);
    if (body.slice->geometry != NULL && body.slice->geometry[body.row].count > 0) {
        const qd_span span = body.slice->geometry[body.row];
        __builtin_prefetch(&body.slice->values[span.offset]);
        __builtin_prefetch(&body.slice->values[span.offset + span.count - 1]);
    }
}

static void resolve_contacts(const resolve_job *job, const qd_pair *pairs, uint32_t count,
                             qd_tally *tally) {
    const qd_stepped *stepped = job->stepped;
    qd_obstacles_fetch(&stepped->obstacles, stepped->boxes.items, pairs, count);
    for (uint32_t i = 0; i < count; i++) {
        if (qd_plain_holds(&job->plain, pairs[i])) {
            i += qd_plain_resolve(&job->plain, &stepped->obstacles, pairs + i, count - i, tally);
        }
        if (i + 2 < count && !qd_plain_holds(&job->plain, pairs[i + 1])) {
            fetch_general(stepped->bodies, pairs[i + 1].a, pairs[i + 2].a);
            fetch_general(stepped->bodies, pairs[i + 1].b, pairs[i + 2].b);
        }
        if (i < count) {
            (is_free(job, pairs[i].b) ? resolve_free_pair : resolve_fixed_pair)(stepped, pairs[i],
                                                                                tally);
        }
    }
}

static qd_pair pair_in(qd_keyed contact) {
    return (qd_pair){qd_packed_high(contact.value), qd_packed_low(contact.value)};
}

static void resolve_islands(const resolve_job *job, qd_stepped_lane *lane) {
    const qd_stepped *stepped = job->stepped;
    qd_keyed *contacts = stepped->chained.items + lane->islands.begin;
    const uint32_t count = lane->islands.end - lane->islands.begin;
    for (uint32_t i = 0; i < count; i++) {
        const qd_pair pair = pair_in(contacts[i]);
        const uint32_t a = qd_bodies_id(stepped->bodies, pair.a);
        const uint32_t b = qd_bodies_id(stepped->bodies, pair.b);
        contacts[i].key = is_free(job, pair.b) ? qd_pack(qd_min_u32(a, b), qd_max_u32(a, b))
                                               : qd_pack(LAST | a, b);
    }
    qd_sort_keyed(contacts, contacts + stepped->chained_count, count);
    qd_pair pairs[PAIRS_AT_A_TIME] = {0};
    for (uint32_t done = 0; done < count; done += PAIRS_AT_A_TIME) {
        const uint32_t taken = qd_min_u32(count - done, PAIRS_AT_A_TIME);
        for (uint32_t i = 0; i < taken; i++) {
            pairs[i] = pair_in(contacts[done + i]);
        }
        resolve_contacts(job, pairs, taken, &lane->tally);
    }
}

/* A lane resolves its islands, then the lone contacts that it found, then helps with the rest. */
static void resolve_share(void *context, uint32_t lane_number) {
    const resolve_job *job = context;
    qd_stepped_lane *lanes = job->stepped->lanes.items;
    const uint32_t lists = job->stepped->lanes.count;
    resolve_islands(job, &lanes[lane_number]);
    for (uint32_t i = 0; i < lists; i++) {
        qd_stepped_lane *finder = &lanes[(lane_number + i) % lists];
        const uint32_t count = finder->contacts.count;
        for (uint32_t at;
             (at = atomic_fetch_add(&finder->next_contact, PAIRS_AT_A_TIME)) < count;) {
            resolve_contacts(job, finder->contacts.items + at,
                             qd_min_u32(count - at, PAIRS_AT_A_TIME), &lanes[lane_number].tally);
        }
    }
}

/* Returns the number of contacts. */
static uint32_t count_touches(const resolve_job *job) {
    uint8_t *touches = job->stepped->touches.items;
    uint32_t total = 0;
    for (uint32_t list = 0; list < job->stepped->lanes.count; list++) {
        const qd_stepped_lane *lane = &job->stepped->lanes.items[list];
        for (uint32_t i = 0; i < lane->contacts.count; i++) {
            const qd_pair pair = lane->contacts.items[i];
            touches[pair.a] = (uint8_t)(touches[pair.a] + (touches[pair.a] < 2));
            touches[pair.b] =
                (uint8_t)(touches[pair.b] + (touches[pair.b] < 2 && is_free(job, pair.b)));
        }
        total += lane->contacts.count;
    }
    return total;
}

/* Leaves the lone contacts in the lanes' lists. */
static void take_out_chained(qd_stepped *stepped) {
    const uint8_t *touches = stepped->touches.items;
    uint32_t chained = 0;
    for (uint32_t list = 0; list < stepped->lanes.count; list++) {
        qd_stepped_lane *lane = &stepped->lanes.items[list];
        uint32_t lone = 0;
        for (uint32_t i = 0; i < lane->contacts.count; i++) {
            const qd_pair pair = lane->contacts.items[i];
            const bool is_chained = (touches[pair.a] | touches[pair.b]) > 1;
            stepped->chained.items[chained].value = qd_pack(pair.a, pair.b);
            lane->contacts.items[lone] = pair;
            chained += is_chained;
            lone += !is_chained;
        }
        lane->contacts.count = lone;
        atomic_store_explicit(&lane->next_contact, 0, memory_order_relaxed);
        lane->islands = (qd_range){0, 0};
    }
    stepped->chained_count = chained;
}

/* Sorts the chained contacts by lane, keeping each island whole. */
static void deal_islands(const resolve_job *job) {
    qd_keyed *contacts = job->stepped->chained.items;
    const uint32_t count = job->stepped->chained_count;
    uint32_t *parents = job->stepped->parents.items;
    for (uint32_t i = 0; i < count; i++) {
        const qd_pair pair = pair_in(contacts[i]);
        parents[pair.a] = pair.a;
        parents[pair.b] = pair.b;
    }
    for (uint32_t i = 0; i < count; i++) {
        const qd_pair pair = pair_in(contacts[i]);
        if (is_free(job, pair.b)) {
            const uint32_t root = qd_forest_root(parents, pair.a);
            parents[qd_forest_root(parents, pair.b)] = root;
        }
    }
    const qd_range items = job->free_items;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t place = qd_forest_root(parents, pair_in(contacts[i]).a) - items.begin;
        contacts[i].key = place * job->lanes / (items.end - items.begin);
    }
    qd_sort_keyed(contacts, contacts + count, count);
    for (uint32_t lane = 0, end = 0; lane < job->lanes; lane++) {
        const uint32_t begin = end;
        while (end < count && contacts[end].key == lane) {
            end++;
        }
        job->stepped->lanes.items[lane].islands = (qd_range){begin, end};
    }
}

void qd_stepped_resolve(qd_stepped *stepped, qd_tally *tally) {
    const qd_bodies *bodies = stepped->bodies;
    resolve_job job = {.stepped = stepped,
                       .free_items = {bodies->static_count, bodies->static_count}};
    if (!stepped->skips_separation) {
        job.plain = qd_plain_slice(bodies);
    }
    for (uint32_t i = 0; i < bodies->slice_count; i++) {
        job.free_items.end += bodies->slices[i].role == QD_ROLE_FREE ? bodies->slices[i].count : 0;
    }
    for (uint32_t i = 0; i < stepped->lanes.count; i++) {
        qd_tally_drain(&stepped->lanes.items[i].tally, tally); /* what sensors overlap */
    }
    qd_steered_take_contacts(stepped);
    const uint32_t contacts = count_touches(&job);
    if (contacts == 0) {
        return;
    }
    job.lanes = qd_jobs_lanes_for(&stepped->jobs, contacts, CONTACTS_PER_LANE);
    take_out_chained(stepped);
    memset(stepped->touches.items + job.free_items.begin, 0,
           job.free_items.end - job.free_items.begin);
    /* One lane can take all the islands, if the lone contacts keep the others busy meanwhile. */
    const uint64_t chained = stepped->chained_count;
    if (chained * CHAINED_COST * (job.lanes - 1) > contacts - chained) {
        deal_islands(&job);
    } else {
        stepped->lanes.items[0].islands = (qd_range){0, stepped->chained_count};
    }
    qd_stepped_run(stepped, resolve_share, &job, job.lanes, tally);
}
