/* Makes one instruction set's table. */
#ifndef QD_BROAD_KERNELS_ALL_H
#define QD_BROAD_KERNELS_ALL_H

#include "broad/kernels/nodes.h"
#include "broad/kernels/overlap.h"
#include "broad/kernels/quarters.h"
#include "broad/kernels/resort.h"
#include "broad/kernels/rows.h"
#include "broad/kernels/sweep.h"

const qd_kernel_table KERNEL_TABLE = {
    .bounds = bounds,
    .gather = gather,
    .find = find,
    .test_tile = test_tile,
    .query_cell = query_cell,
    .quarter = quarter,
    .take_quarters = take_quarters,
    .count_rows = count_rows,
    .fill_rows = fill_rows,
    .key_row = key_row,
    .add_up = add_up,
    .recount_rows = recount_rows,
    .fill_newcomers = fill_newcomers,
    .key_members = key_members,
    .resort_row = resort_row,
    .sweep = sweep_row,
    .query_row = query_row,
    .node_bounds = node_bounds,
    .query_nodes = query_nodes,
    .join_nodes = join_nodes,
    .descend_ray = descend_ray,
    .descend_nearest = descend_nearest,
    .choose_node = choose_node,
};

#endif
