/* Bodies as the solvers see them: slices of plain arrays that the world's tables own. */
#ifndef QD_PHYSICS_BODIES_H
#define QD_PHYSICS_BODIES_H

#include "base/array.h"
#include "base/error.h"
#include "base/sort.h"
#include "base/sum.h"
#include "geom/box.h"
#include "geom/transfer.h"

#include <quadrille/bodies.h>
#include <quadrille/shape.h>

typedef struct qd_space {
    qd_vec2 size;
    qd_vec2 gravity;
    /* Positions stay from 0 to size, and a body that moves is less than half as wide and high as
     * that. A static one sticks out by at most half of it. */
    bool is_periodic;
} qd_space;

/* Item numbers run through the slices in order: static, free, kinematic, then agents. The steered
 * bodies are the last of the free ones. */
typedef struct qd_bodies {
    const qd_body_slice *slices;
    uint32_t slice_count;
    uint32_t count;
    uint32_t static_count;
    uint32_t first_steered, steered_count;
    uint64_t version;        /* changes when item numbers do */
    uint64_t static_version; /* changes when a static body's box or item number does */
    const qd_shape *const *shapes;
    qd_space space;
    bool has_filters; /* some body has a filter, or is a sensor */
    bool has_restitution, has_one_way, has_bullets;
} qd_bodies;

static inline qd_body_ref qd_bodies_at(const qd_bodies *bodies, uint32_t item) {
    const qd_body_slice *slice = bodies->slices;
    while (item - slice->first >= slice->count) {
        slice++;
    }
    return (qd_body_ref){slice, item - slice->first};
}

static inline uint32_t qd_bodies_id(const qd_bodies *bodies, uint32_t item) {
    const qd_body_ref body = qd_bodies_at(bodies, item);
    return body.slice->id[body.row];
}

static inline qd_filter qd_body_filter(qd_body_ref body) {
    return body.slice->filter != NULL ? body.slice->filter[body.row]
                                      : (qd_filter){UINT32_MAX, UINT32_MAX};
}

static inline bool qd_filters_meet(qd_filter a, qd_filter b) {
    return ((a.layers & b.mask) != 0) & ((b.layers & a.mask) != 0);
}

/* The first `count` items in order of id, which is the key. Free it on `memory`. NULL if that ran
 * out. */
static inline qd_keyed *qd_bodies_by_id(const qd_bodies *bodies, uint32_t count,
                                        qd_memory *memory) {
    qd_keyed *order = qd_reallocate(memory, NULL, count, 2 * sizeof *order);
    if (order == NULL) {
        return NULL;
    }
    for (uint32_t item = 0; item < count; item++) {
        order[item] = (qd_keyed){qd_bodies_id(bodies, item), item};
    }
    qd_sort_keyed(order, order + count, count);
    return order;
}

/* Starts to fetch a body from memory. Always inlined, because a compiler drops calls to a function
 * that only prefetches. */
static QD_ALWAYS_INLINE void qd_body_fetch(qd_body_ref body) {
    __builtin_prefetch(&body.slice->position[body.row]);
    __builtin_prefetch(&body.slice->half[body.row]);
    __builtin_prefetch(&body.slice->id[body.row]);
    __builtin_prefetch(&body.slice->shape[body.row]);
    if (body.slice->role == QD_ROLE_FREE) {
        __builtin_prefetch(&body.slice->velocity[body.row]);
        __builtin_prefetch(&body.slice->mass[body.row]);
    }
    if (body.slice->restitution != NULL) {
        __builtin_prefetch(&body.slice->restitution[body.row]);
    }
}

/* For a position or velocity that the user wrote, and that a solver cannot work with. */
static inline qd_status qd_body_refuse_motion(qd_body_ref body, qd_error *error) {
    const qd_vec2 position = body.slice->position[body.row];
    const qd_vec2 velocity = body.slice->velocity[body.row];
    return QD_FAIL(error, QD_ERROR_ARGUMENT,
                   "body %u is at (%g, %g) with velocity (%g, %g); each must be a number of "
                   "ordinary size",
                   body.slice->id[body.row], position.x, position.y, velocity.x, velocity.y);
}

/* The box that the broad phase sees. A qd_bounds_fn over a qd_bodies. */
static inline qd_box qd_bodies_box(const void *bodies, uint32_t item) {
    const qd_body_ref body = qd_bodies_at(bodies, item);
    return qd_box_around(body.slice->position[body.row], body.slice->half[body.row]);
}

/* What to add to `to` for its copy nearest to `from`. Zero unless space is periodic. */
static inline qd_vec2 qd_space_image_shift(const qd_space *space, qd_vec2 from, qd_vec2 to) {
    if (!space->is_periodic) {
        return (qd_vec2){0, 0};
    }
    const qd_vec2 gap = qd_sub(from, to);
    return (qd_vec2){space->size.x * rint(gap.x / space->size.x),
                     space->size.y * rint(gap.y / space->size.y)};
}

#define QD_EDGE_ITEM UINT32_MAX

typedef struct qd_impact {
    uint32_t a, b; /* item numbers; a is free, and b is QD_EDGE_ITEM for the world's edge */
    qd_vec2 point;
    qd_vec2 normal; /* from a to b */
    double impulse;
    qd_transfer transfer;
    double share_left; /* of the step, in a bullet's flight; otherwise 0 */
} qd_impact;

/* What a solver did in a step. */
typedef struct qd_tally {
    uint64_t collisions;
    uint64_t free_collisions; /* those of them between two free bodies */
    uint64_t wall_collisions;
    qd_sum virial; /* (b's position - a's) . (the impulse on b), over pairs of free bodies */
    /* Impacts are kept only if this is set. One that memory cannot be found for is dropped. */
    qd_memory *impact_memory;
    bool keeps_touches; /* contacts that gave no impulse are kept too, as impacts of 0 */
    QD_ARRAY(qd_impact) impacts;
} qd_tally;

static inline void qd_tally_clear(qd_tally *tally) {
    *tally = (qd_tally){.impact_memory = tally->impact_memory,
                        .keeps_touches = tally->keeps_touches,
                        .impacts = tally->impacts};
    tally->impacts.count = 0;
}

/* Adds one to another, and clears it. */
static inline void qd_tally_drain(qd_tally *from, qd_tally *into) {
    into->collisions += from->collisions;
    into->free_collisions += from->free_collisions;
    into->wall_collisions += from->wall_collisions;
    qd_sum_merge(&into->virial, &from->virial);
    for (uint32_t i = 0; into->impact_memory != NULL && i < from->impacts.count; i++) {
        (void)QD_ARRAY_PUSH(into->impact_memory, &into->impacts, from->impacts.items[i]);
    }
    qd_tally_clear(from);
}

/* The place for one more impact, if it is to be kept. */
static inline qd_impact *qd_tally_keep(qd_tally *tally) {
    const bool is_kept =
        tally->impact_memory != NULL &&
        QD_ARRAY_RESERVE(tally->impact_memory, &tally->impacts, (size_t)tally->impacts.count + 1);
    return is_kept ? &tally->impacts.items[tally->impacts.count++] : NULL;
}

/* Notes that two items touch, with no impulse. */
static inline void qd_tally_touch(qd_tally *tally, uint32_t a, uint32_t b, qd_vec2 point,
                                  qd_vec2 normal) {
    qd_impact *impact = tally->keeps_touches && b != QD_EDGE_ITEM ? qd_tally_keep(tally) : NULL;
    if (impact != NULL) {
        *impact = (qd_impact){.a = a, .b = b, .point = point, .normal = normal};
    }
}

/* Counts an impact with item `other`. Returns the place to describe it in, if it is to be kept. */
static inline qd_impact *qd_tally_impact(qd_tally *tally, uint32_t other) {
    *(other == QD_EDGE_ITEM ? &tally->wall_collisions : &tally->collisions) += 1;
    return qd_tally_keep(tally);
}

#endif
