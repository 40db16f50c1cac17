/* What comes between the broad phase and the narrow one, in a world with filters or sensors. */
#ifndef QD_PHYSICS_STEPPED_FILTER_H
#define QD_PHYSICS_STEPPED_FILTER_H

#include "physics/bodies.h"

#include <quadrille/broad.h>

enum {
    QD_FILTER_PAIRS = 512 /* a batch that stays in the cache */
};

/* Writes to `solid` the pairs that may push each other, and returns how many. Those with a sensor
 * that overlap go to `tally` as touches. */
uint32_t qd_filter_pairs(const qd_bodies *bodies, const qd_pair *pairs, uint32_t count,
                         qd_pair *solid, qd_tally *tally);

#endif
