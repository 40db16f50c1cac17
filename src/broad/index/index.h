/* What a qd_index holds: a broad phase over the boxes as they were when changes were last taken in,
 * and a list of the slots that have changed since. A slot's number is its item's, so a query goes
 * from a leaf straight to the entry. A slot that is unused or on no layer is a hole there. */
#ifndef QD_BROAD_INDEX_INDEX_H
#define QD_BROAD_INDEX_INDEX_H

#include "base/array.h"
#include "base/lines.h"
#include "broad/algorithm.h"

#include <quadrille/index.h>
#include <stdalign.h>

typedef struct qd_index_slot {
    alignas(QD_CACHE_LINE) qd_index_entry entry; /* its generation is odd while it is in use */
    uint32_t built_generation;                   /* of the box that the broad phase holds */
    uint32_t change;                             /* in `changed`, plus 1; 0 if it is not there */
} qd_index_slot;

_Static_assert(sizeof(qd_index_slot) == sizeof(qd_record), "a hit reads one cache line");

enum {
    QD_READER_STRIPE_BITS = 5
};

typedef struct qd_reader_stripe {
    atomic_uint count;
    char padding[QD_CACHE_LINE - sizeof(atomic_uint)];
} qd_reader_stripe;

/* `changed` and `unused` always have room for every slot, so only adding allocates. */
struct qd_index {
    qd_memory memory;
    qd_broad *broad;
    QD_ARRAY(qd_index_slot) slots; /* in `lines` */
    qd_lines lines;
    qd_u32_array changed, unused;
    QD_ARRAY(qd_index_entry) met; /* a stack of the changes that queries have yet to report */
    uint32_t count;
    bool is_stale;            /* a change affects more than which boxes are left out */
    uint32_t left_by_refresh; /* changes that it could not take in, and did not need to */
    uint64_t scanned;         /* changed slots that queries have gone through */

    /* Calls and iterators under way, which taking in changes would upset. From a refresh to the
     * next change any thread may query, and counts in a stripe, by the address of its stack. */
    uint32_t readers;
    bool is_shared;

    /* For choosing the algorithm, if none was named. */
    bool chooses;
    uint32_t tree_patience;
    atomic_uint queries; /* since pairs were found after a change; it stops once they are many */

    qd_broad_stats stats;
    char padding[QD_CACHE_LINE];
    qd_reader_stripe stripes[1 << QD_READER_STRIPE_BITS];
};

static inline bool qd_index_slot_is_used(const qd_index_slot *slot) {
    return slot->entry.handle.generation % 2 == 1;
}

/* Whether the box that the broad phase holds for this slot has not been removed since. */
static inline bool qd_index_slot_is_built(const qd_index_slot *slot) {
    return slot->entry.handle.generation == slot->built_generation;
}

static inline void qd_index_note_change(qd_index *index, qd_index_slot *slot) {
    if (slot->change == 0) {
        index->changed.items[index->changed.count++] = slot->entry.handle.slot;
        slot->change = index->changed.count;
    }
}

/* Whether the queries would have paid for building the R-tree. */
static inline bool qd_index_is_much_queried(const qd_index *index) {
    return atomic_load_explicit(&index->queries, memory_order_relaxed) > index->count / 64;
}

typedef enum qd_index_purpose {
    QD_FOR_QUERIES,
    QD_FOR_PAIRS
} qd_index_purpose;

/* True if the broad phase has switched algorithms, and so must be built. */
bool qd_index_choose(qd_index *index, qd_index_purpose purpose);
/* As qd_index_refresh, for a caller that keeps the index to itself. */
qd_status qd_index_take_in(qd_index *index, qd_index_purpose purpose, qd_error *error);
/* As qd_index_refresh, before a search for pairs. */
qd_status qd_index_prepare_pairs(qd_index *index, qd_error *error);
bool qd_index_is_being_read(const qd_index *index);
void qd_index_note_stats(qd_index *index);

#endif
