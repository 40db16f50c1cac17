/* What the free bodies, or the boxes of a list, are like as a whole. */
#ifndef QD_APP_SIMULATION_BODY_STATS_H
#define QD_APP_SIMULATION_BODY_STATS_H

#include "app/simulation/side.h"

typedef struct qd_body_stats {
    double usual_size; /* the mean of their longer sides; above 0 even if there are none */
    double largest_size;
    double mean_area;
    double rms_speed;
} qd_body_stats;

/* One pass over them. */
qd_body_stats qd_body_stats_of(const qd_side *side);

#endif
