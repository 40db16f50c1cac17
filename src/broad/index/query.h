/* What the index's queries share. The broad phase answers for the boxes that have not changed since
 * the last refresh, and the rest are gone through one by one. */
#ifndef QD_BROAD_INDEX_QUERY_H
#define QD_BROAD_INDEX_QUERY_H

#include "broad/index/index.h"

typedef struct qd_lookup qd_lookup;
struct qd_lookup {
    qd_index *index;
    uint32_t mask;
    uint32_t changes; /* how many there were when it began */
    /* Is given each box that may be wanted, and decides. False to stop. */
    bool (*consider)(qd_lookup *self, const qd_index_entry *entry);
    void *task;
};

qd_lookup qd_lookup_begin(qd_index *index, uint32_t mask);
void qd_lookup_end(const qd_lookup *self);

/* NULL if this item of the broad phase is gone, has changed, or is on no layer of the mask. */
static inline const qd_index_entry *qd_lookup_entry(const qd_lookup *self, uint32_t item) {
    const qd_index_slot *slot = qd_index_slot_of(self->index, item);
    const bool is_wanted = slot != NULL && (slot->change == 0 || slot->change > self->changes) &&
                           (slot->entry.layers & self->mask) != 0;
    return is_wanted ? &slot->entry : NULL;
}

/* Considers the changed boxes that overlap `area`. False if told to stop. */
bool qd_lookup_changes(qd_lookup *self, qd_box area);

static inline bool qd_hit_is_nearer(const qd_index_hit *a, const qd_index_hit *b) {
    return a->distance < b->distance ||
           (a->distance == b->distance && a->entry.handle.slot < b->entry.handle.slot);
}

#endif
