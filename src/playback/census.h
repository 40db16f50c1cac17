/* What the free bodies, or the boxes of a list, are like as a whole. */
#ifndef QD_PLAYBACK_CENSUS_H
#define QD_PLAYBACK_CENSUS_H

#include "playback/side.h"

typedef struct qd_census {
    double usual_size; /* the mean of their longer sides; above 0 even if there are none */
    double largest_size;
    double mean_area;
    double rms_speed;
} qd_census;

/* One pass over them. */
qd_census qd_census_of(const qd_side *side);

#endif
