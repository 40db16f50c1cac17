/* What a qd_index holds: a broad phase over the boxes as they were at the last refresh, and a list
 * of the slots that have changed since, which queries go through one by one. */
#ifndef QD_BROAD_INDEX_INDEX_H
#define QD_BROAD_INDEX_INDEX_H

#include "base/array.h"

#include <quadrille/index.h>

typedef struct qd_index_slot {
    qd_index_entry entry; /* the handle's generation is odd while the slot is in use */
    uint32_t item;        /* in `built`, plus 1; 0 if it is not there */
    uint32_t change;      /* in `changed`, plus 1; 0 if it is not there */
} qd_index_slot;

/* `built`, `changed` and `unused` always have room for every slot, so only adding allocates. */
struct qd_index {
    qd_memory memory;
    qd_broad *broad;
    QD_ARRAY(qd_index_slot) slots;
    QD_ARRAY(qd_handle) built; /* by the broad phase's item */
    qd_u32_array changed, unused;
    uint32_t count;
    uint64_t scanned;    /* changed slots that queries have gone through since the refresh */
    atomic_uint readers; /* calls and iterators under way, which a refresh would upset */
    qd_broad_stats stats;
};

static inline bool qd_index_slot_is_used(const qd_index_slot *slot) {
    return slot->entry.handle.generation % 2 == 1;
}

/* The slot of one of the broad phase's items; NULL if its box has been removed since. */
static inline const qd_index_slot *qd_index_slot_of(const qd_index *index, uint32_t item) {
    const qd_handle handle = index->built.items[item];
    const qd_index_slot *slot = &index->slots.items[handle.slot];
    return slot->entry.handle.generation == handle.generation ? slot : NULL;
}

void qd_index_note_stats(qd_index *index);

#endif
