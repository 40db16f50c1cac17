/* An index's cells and verification. */
#include "base/error.h"
#include "broad/index/index.h"
#include "geom/box.h"

#include <quadrille/inspect.h>

qd_status qd_index_cells(qd_index *index, qd_box view, qd_cell_fn *visit, void *user,
                         qd_error *error) {
    QD_TRY(qd_index_refresh(index, error));
    atomic_fetch_add(&index->readers, 1);
    qd_broad_cells(index->broad, view, visit, user);
    atomic_fetch_sub(&index->readers, 1);
    return QD_OK;
}

qd_status qd_index_verify(qd_index *index, qd_verdict *verdict, qd_error *error) {
    QD_TRY(qd_index_refresh(index, error));
    QD_TRY(qd_broad_verify(index->broad, verdict, error));
    for (uint32_t i = 0; i < verdict->fault_count; i++) {
        qd_pair *pair = &verdict->faults[i].pair;
        const uint32_t a = index->built.items[pair->a].slot;
        const uint32_t b = index->built.items[pair->b].slot;
        *pair = (qd_pair){qd_min_u32(a, b), qd_max_u32(a, b)};
    }
    return QD_OK;
}
