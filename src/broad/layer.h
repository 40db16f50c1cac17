/* One instance of an algorithm over some of the caller's items. The algorithm numbers its boxes as
 * entries: first the layer's items, then, if space wraps, copies of those that cross an edge.
 * A long static box is also copied, stretched right across the space so that it meets each other
 * box once. Only its copies make pairs. */
#ifndef QD_BROAD_LAYER_H
#define QD_BROAD_LAYER_H

#include "base/array.h"
#include "broad/algorithm.h"

typedef struct qd_layer {
    void *self;
    const qd_box32 *boxes; /* by entry */
    uint32_t count;        /* of entries; 0 unless the last build succeeded */
    uint32_t originals;    /* entries that are not copies */
    uint32_t first;        /* entry 0's item, if `items` is empty and items follow in order */
    qd_u32_array items;    /* by entry */
    QD_ARRAY(qd_box32) own_boxes;
    QD_ARRAY(qd_box) exact; /* only for an algorithm that needs them */
} qd_layer;

static inline uint32_t qd_layer_item(const qd_layer *layer, uint32_t entry) {
    return layer->items.count > 0 ? layer->items.items[entry] : layer->first + entry;
}

/* In a space that wraps: whether this entry leaves its pairs to stretched copies. */
bool qd_layer_is_stretched(const qd_broad *broad, const qd_layer *layer, uint32_t entry);

/* Builds over a range of the items. Their boxes are copied only if they must `outlive` the
 * caller's, or space wraps. */
qd_status qd_layer_build_range(qd_broad *broad, qd_layer *layer, qd_range range, bool outlive);

/* Builds over the items listed in layer->items. */
qd_status qd_layer_build_listed(qd_broad *broad, qd_layer *layer);

/* Reports entries, by a plain scan if the algorithm has no query. False if told to stop. */
bool qd_layer_query(const qd_broad *broad, const qd_layer *layer, const qd_box_query *query);

/* Leaves it empty, and holding no memory. */
void qd_layer_release(qd_broad *broad, qd_layer *layer);

#endif
