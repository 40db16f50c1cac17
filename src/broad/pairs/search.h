/* One search for pairs, through both structures and the cache. Only for src/broad. */
#ifndef QD_BROAD_PAIRS_SEARCH_H
#define QD_BROAD_PAIRS_SEARCH_H

#include "broad/packed.h"
#include "broad/structure.h"

/* A qd_observer that speaks of the caller's items, and knows the structure. Either may be NULL. */
typedef struct qd_watcher {
    void (*entered)(void *user, qd_cell_kind kind, const qd_cell32 *cell);
    void (*tested)(void *user, uint32_t item, const uint32_t *others, uint32_t count);
    void *user;
} qd_watcher;

typedef struct qd_pair_search {
    qd_pairs_fn *report;              /* may be NULL; not with is_parallel */
    qd_candidates_fn *report_in_lane; /* may be NULL */
    void *user;
    bool is_rough;             /* skip the exact test, and leave pairs either way round */
    bool is_parallel;          /* report from any lane */
    const qd_structure *only;  /* if not NULL, just the pairs within this structure */
    const qd_watcher *watcher; /* may be NULL; not with is_parallel */

    uint64_t tests, pairs, nonsense; /* the results */
} qd_pair_search;

/* Leaves the broad phase's figures alone. Fails only by being interrupted. */
qd_status qd_pair_search_run(qd_broad *broad, qd_pair_search *search);

/* Runs the search just to watch it. */
static inline qd_status qd_pair_search_watch(qd_broad *broad, qd_watcher watcher) {
    return qd_pair_search_run(broad, &(qd_pair_search){.is_rough = true, .watcher = &watcher});
}

#endif
