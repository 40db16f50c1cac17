/* Asks "what if?": a new broad phase, like an existing one, over some of its boxes. */
#ifndef QD_BROAD_INSPECT_TRIAL_H
#define QD_BROAD_INSPECT_TRIAL_H

#include "broad/state.h"

typedef struct qd_trial {
    qd_memory memory;
    const qd_broad *model;
    qd_u32_array items; /* the model's, in order; the caller fills it, within its capacity */
    QD_ARRAY(qd_box32) rounded;
    qd_broad *broad; /* numbers its boxes by their place in `items` */
} qd_trial;

/* Starts with all the items. Call qd_trial_end even after a failure. */
qd_status qd_trial_begin(qd_trial *trial, const qd_broad *model);
void qd_trial_end(qd_trial *trial);

/* Replaces trial->broad. */
qd_status qd_trial_build(qd_trial *trial, const qd_spec *spec);

#endif
