/* A box query over boxes that are kept as edges, each in one place. */
#ifndef QD_BROAD_ALGORITHMS_EDGES_QUERY_H
#define QD_BROAD_ALGORITHMS_EDGES_QUERY_H

#include "broad/kernels/kernels.h"

/* False if the query's callback said stop. */
static inline bool qd_query_edges(qd_kernels kernels, const qd_box_query *query,
                                  const qd_edges *edges, qd_range range) {
    enum {
        QUERY_RUN = 128
    };
    for (uint32_t first = range.begin; first < range.end; first += QUERY_RUN) {
        uint32_t found[QUERY_RUN + QD_WIDEST_VECTOR];
        const qd_range run = {first, qd_min_u32(first + QUERY_RUN, range.end)};
        const uint32_t count = qd_edges_find(kernels, edges, run, query->box, found);
        qd_query_add_tests(query, run.end - run.begin);
        for (uint32_t i = 0; i < count; i++) {
            if (!query->report(query->user, found[i])) {
                return false;
            }
        }
    }
    return true;
}

#endif
