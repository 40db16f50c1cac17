/* One thread's share of a search. Only for the files that make up the search. */
#ifndef QD_BROAD_PAIRS_LANE_H
#define QD_BROAD_PAIRS_LANE_H

#include "broad/pairs/search.h"
#include "broad/state.h"

/* What the pairs in a lane's sink are. */
typedef enum qd_pair_source {
    QD_SOURCE_STRUCTURE, /* two entries of the structure being searched */
    QD_SOURCE_CROSSING,  /* an entry of the moving structure, then one of the still structure */
    QD_SOURCE_REMEMBERED /* two items, from the cache */
} qd_pair_source;

typedef struct qd_lane {
    const qd_broad *broad;
    const qd_pair_search *search;
    const qd_structure *structure;
    qd_pair_source source;
    qd_sink sink;
} qd_lane;

/* Turns the sink's contents into the pairs of items that the search asked for, in place, and
 * returns how many there are. */
uint32_t qd_lane_refine(qd_lane *lane);

/* Tests these entries of the moving structure against the still structure. False if told to stop.
 */
bool qd_lane_cross(qd_lane *lane, qd_range entries);

/* Tells the watcher that entry `entry` of the lane's structure was tested against `others`, which
 * are of the still structure if the lane is crossing. */
void qd_lane_tell_tested(void *lane, uint32_t entry, const uint32_t *others, uint32_t count);

#endif
