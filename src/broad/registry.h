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
/* Adapts a qd_broad_plugin, whose name it goes by. */
extern const qd_algorithm qd_algorithm_plugin;

enum {
    QD_PLUGIN_NAME_LIMIT = 48
};

/* By a qd_spec's index. */
const qd_algorithm *qd_registry_algorithm(uint32_t index);

/* Refuses a plugin that lacks a function or a name that can be typed. */
qd_status qd_plugin_check(const qd_broad_plugin *plugin, qd_error *error);

/* `self` is qd_algorithm_plugin's. A plugin's cells are in the caller's coordinates already. */
void qd_plugin_cells(const void *self, qd_cell_fn *visit, void *user);

#endif
