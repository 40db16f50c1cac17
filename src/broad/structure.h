/* One instance of an algorithm over some of the caller's items. The algorithm numbers its boxes as
 * entries: first the structure's items, then, if space wraps, copies of those that cross an edge.
 * A long static box is also copied, stretched right across the space so that it meets each other
 * box once. Only its copies make pairs. */
#ifndef QD_BROAD_STRUCTURE_H
#define QD_BROAD_STRUCTURE_H

#include "base/array.h"
#include "broad/algorithm.h"

typedef struct qd_structure {
    void *self;
    const qd_box32 *boxes; /* by entry */
    uint32_t count;        /* of entries; 0 unless the last build succeeded */
    uint32_t originals;    /* entries that are not copies */
    uint32_t first;        /* entry 0's item, if `items` is empty and items follow in order */
    qd_u32_array items;    /* by entry */
    QD_ARRAY(qd_box32) own_boxes;
    QD_ARRAY(qd_box) exact; /* only for an algorithm that needs them */
} qd_structure;

static inline uint32_t qd_structure_item(const qd_structure *structure, uint32_t entry) {
    return structure->items.count > 0 ? structure->items.items[entry] : structure->first + entry;
}

/* In a space that wraps: whether this entry leaves its pairs to stretched copies. */
bool qd_structure_is_stretched(const qd_broad *broad, const qd_structure *structure,
                               uint32_t entry);

/* Builds over a range of the items. Their boxes are copied only if they must `outlive` the
 * caller's, or space wraps. */
qd_status qd_structure_build_range(qd_broad *broad, qd_structure *structure, qd_range range,
                                   bool outlive);

/* Builds over the items listed in structure->items. */
qd_status qd_structure_build_listed(qd_broad *broad, qd_structure *structure);

/* Reports entries, by a plain scan if the algorithm has no query. False if told to stop. */
bool qd_structure_query(const qd_broad *broad, const qd_structure *structure,
                        const qd_box_query *query);

/* Leaves it empty, and holding no memory. */
void qd_structure_release(qd_broad *broad, qd_structure *structure);

#endif
