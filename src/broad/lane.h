/* One thread's share of a search. Only for the files that make up the search. */
#ifndef QD_BROAD_LANE_H
#define QD_BROAD_LANE_H

#include "broad/search.h"
#include "broad/state.h"

/* What the pairs in a lane's sink are. */
typedef enum qd_pair_source {
    QD_SOURCE_LAYER,     /* two entries of the layer being searched */
    QD_SOURCE_CROSSING,  /* an entry of the moving layer, then one of the still layer */
    QD_SOURCE_REMEMBERED /* two items, from the cache */
} qd_pair_source;

typedef struct qd_lane {
    const qd_broad *broad;
    const qd_pair_search *search;
    const qd_layer *layer;
    qd_pair_source source;
    qd_sink sink;
} qd_lane;

/* Turns the sink's contents into the pairs of items that the search asked for, in place, and
 * returns how many there are. */
uint32_t qd_lane_refine(qd_lane *lane);

/* Tests these entries of the moving layer against the still layer. False if told to stop. */
bool qd_lane_cross(qd_lane *lane, qd_range entries);

/* Tells the watcher that entry `entry` of the lane's layer was tested against `others`, which are
 * of the still layer if the lane is crossing. */
void qd_lane_tell_tested(void *lane, uint32_t entry, const uint32_t *others, uint32_t count);

#endif
