/* Sorting one row of the grid. It is the grid's hottest loop, and unlike a general sort it nearly
 * always takes a single pass, because a row has about as many slices as boxes. */
#ifndef QD_BROAD_ALGORITHMS_GRID_SORT_H
#define QD_BROAD_ALGORITHMS_GRID_SORT_H

#include "broad/kernels/table.h"

/* How many words of scratch a row of `count` needs. */
size_t qd_row_sort_scratch(uint32_t count);

/* `scratch` begins with `count` pairs of key and item. Writes the items in order of key. Meanwhile
 * it fetches the `upcoming` boxes from memory. */
void qd_row_sort(uint32_t *scratch, uint32_t count, qd_row_extent extent, uint32_t *sorted,
                 qd_subset upcoming);

#endif
