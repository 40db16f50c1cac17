/* The algorithm of an index that names none. The R-tree is best at everything but building, so it
 * gives way to `auto` only while most boxes change between searches for pairs, and little else is
 * asked. The choice goes by counts, never by the clock. */
#include "broad/index/index.h"
#include "broad/state.h"

enum {
    PATIENCE = 4 /* such searches in a row, before a tree is given up */
};

static bool has_tree(const qd_index *index) {
    return index->broad->algorithm == &qd_algorithm_rtree;
}

bool qd_index_choose(qd_index *index, qd_index_purpose purpose) {
    const bool is_rebuilt_for_pairs =
        purpose == QD_FOR_PAIRS && !qd_index_is_much_queried(index) &&
        qd_broad_is_worth_rebuilding(index->count, index->changed.count);
    if (is_rebuilt_for_pairs) {
        index->tree_patience -= index->tree_patience > 0;
    } else {
        index->tree_patience = PATIENCE;
    }
    if (index->changed.count > 0 && purpose == QD_FOR_PAIRS) {
        atomic_store_explicit(&index->queries, 0, memory_order_relaxed);
    }
    if (has_tree(index) == (index->tree_patience > 0)) {
        return false;
    }
    qd_spec spec;
    (void)qd_spec_parse(has_tree(index) ? "auto:cache=off" : "rtree", NULL, &spec, NULL);
    qd_broad_switch(index->broad, &spec);
    return true;
}
