/* Box and ray queries through both structures, for any algorithm. They change nothing, so they may
 * be made from inside each other's callbacks, and from many threads. */
#ifndef QD_BROAD_QUERY_H
#define QD_BROAD_QUERY_H

#include "broad/region.h"

#include <quadrille/broad.h>

typedef struct qd_probe {
    qd_item_fn *report;    /* told of each item that is hit, once */
    qd_region_fn *visited; /* may be NULL; told of each cell entered; its result is ignored */
    void *user;
    uint64_t tests; /* added to */
} qd_probe;

/* Each returns false if `report` said stop. */
bool qd_broad_probe_box(const qd_broad *broad, qd_box box, qd_probe *probe);

/* The points origin + t * direction, for t from 0 to `limit`, which may be infinite. */
typedef struct qd_probe_ray {
    qd_vec2 origin, direction;
    double limit; /* `report` may lower it, to skip what lies behind a hit */
} qd_probe_ray;

/* Goes along the ray a stretch at a time, so near hits tend to come first. Does not wrap. */
bool qd_broad_probe_ray(const qd_broad *broad, const qd_probe_ray *ray, qd_probe *probe);

#endif
