/* What the index's queries share. The broad phase answers for the boxes that it has taken in, and
 * the rest are gone through one by one. One that updates in place leaves none, but in a callback.
 */
#ifndef QD_BROAD_INDEX_QUERY_H
#define QD_BROAD_INDEX_QUERY_H

#include "broad/descent.h"
#include "broad/index/index.h"

typedef struct qd_lookup {
    qd_index *index;
    uint32_t mask;
    uint32_t changes; /* how many there were when it began */
} qd_lookup;

/* Counts a query, and takes in the changes if that pays and nothing forbids it. */
void qd_index_catch_up(qd_index *index);

static inline qd_lookup qd_lookup_begin(qd_index *index, uint32_t mask) {
    if (index->changed.count > 0 || (index->chooses && !qd_index_is_much_queried(index))) {
        qd_index_catch_up(index);
    }
    return (qd_lookup){index, mask, index->changed.count};
}

/* NULL if this item of the broad phase is gone, has changed, or is on no layer of the mask. */
static inline const qd_index_slot *qd_lookup_slot(const qd_lookup *self, uint32_t item) {
    const qd_index_slot *slot = &self->index->slots.items[item];
    const bool is_wanted =
        (slot->change == 0 || (slot->change > self->changes && qd_index_slot_is_built(slot))) &&
        (slot->entry.layers & self->mask) != 0;
    return is_wanted ? slot : NULL;
}

/* The entry of one of the changes; NULL if it is gone, or is on no layer of the mask. */
static inline const qd_index_entry *qd_lookup_change(const qd_lookup *self, uint32_t change) {
    const qd_index_slot *slot = &self->index->slots.items[self->index->changed.items[change]];
    return qd_index_slot_is_used(slot) && (slot->entry.layers & self->mask) != 0 ? &slot->entry
                                                                                 : NULL;
}

static inline const qd_record *qd_lookup_records(const qd_lookup *self) {
    return (const void *)self->index->slots.items;
}

static inline bool qd_hit_is_nearer(const qd_index_hit *a, const qd_index_hit *b) {
    return a->distance < b->distance ||
           (a->distance == b->distance && a->entry.handle.slot < b->entry.handle.slot);
}

/* Touches every box whose distance from `point`, as rounded, is at most `reach`. */
static inline qd_box qd_square_about(qd_vec2 point, double reach) {
    const double rounding = (fabs(point.x) + fabs(point.y)) * DBL_EPSILON + sqrt(DBL_MIN);
    const qd_box square = qd_box_grown(qd_box_of_point(point), reach * (1 + 0x1p-40) + rounding);
    return (qd_box){{qd_max(square.min.x, -DBL_MAX), qd_max(square.min.y, -DBL_MAX)},
                    {qd_min(square.max.x, DBL_MAX), qd_min(square.max.y, DBL_MAX)}};
}

#endif
