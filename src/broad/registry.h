/* The one list of algorithms. */
#ifndef QD_BROAD_REGISTRY_H
#define QD_BROAD_REGISTRY_H

#include "broad/algorithm.h"

extern const qd_algorithm qd_algorithm_quadtree;
extern const qd_algorithm qd_algorithm_quadtree_heap;
extern const qd_algorithm qd_algorithm_exhaustive;
extern const qd_algorithm qd_algorithm_deduplicated;
extern const qd_algorithm qd_algorithm_partition;
extern const qd_algorithm qd_algorithm_grid;
extern const qd_algorithm qd_algorithm_sweep;
extern const qd_algorithm qd_algorithm_bvh;
extern const qd_algorithm qd_algorithm_auto;
extern const qd_algorithm qd_algorithm_rtree;
/* Adapts a qd_broad_plugin, whose name it goes by. */
extern const qd_algorithm qd_algorithm_plugin;

/* By a qd_spec's index. */
const qd_algorithm *qd_registry_algorithm(uint32_t index);

/* An algorithm's `self`; NULL if memory ran out, which may be destroyed too. */
void *qd_algorithm_create(const qd_algorithm *algorithm, const qd_algorithm_setup *setup);
void qd_algorithm_destroy(const qd_algorithm *algorithm, void *self);

/* `self` is qd_algorithm_plugin's. A plugin's cells are in the caller's coordinates already. */
void qd_plugin_cells(const void *self, qd_cell_fn *visit, void *user);

#endif
