/* A piece of a broad phase's structure, as those who look at it see it. */
#ifndef QD_BROAD_REGION_H
#define QD_BROAD_REGION_H

#include <quadrille/base.h>

#include <math.h>

#define QD_BOX_EVERYWHERE ((qd_box){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}})

typedef enum qd_region_kind {
    QD_REGION_MAIN,    /* a cell of the structure that each build makes */
    QD_REGION_STILL,   /* a cell of the same algorithm over the cache's stationary boxes */
    QD_REGION_PATCH,   /* the cache's list of the stationary boxes near one place */
    QD_REGION_SCANLINE /* where a sweep has got to; only in a replay */
} qd_region_kind;

typedef struct qd_region {
    qd_box box; /* in the caller's coordinates; an outer cell may reach very far */
    uint32_t depth;
    uint32_t load; /* boxes that it holds itself */
    bool is_leaf;
    qd_region_kind kind;
} qd_region;

/* Returns false to skip the region's children, where there is a choice. */
typedef bool qd_region_fn(void *user, const qd_region *region);

#endif
