/* Using a qd_jobs and a qd_interrupt, either of which may be all zero. */
#ifndef QD_BASE_JOBS_H
#define QD_BASE_JOBS_H

#include "base/compiler.h"

#include <quadrille/base.h>

/* How many lanes are worth starting for `count` items, given that a lane needs `grain` of them to
 * repay its start. From 1 to QD_MAX_LANES. */
static inline uint32_t qd_jobs_lanes_for(const qd_jobs *jobs, uint32_t count, uint32_t grain) {
    const uint32_t available = jobs->run != NULL ? qd_min_u32(jobs->lanes, QD_MAX_LANES) : 1;
    return qd_max_u32(1, qd_min_u32(available, count / grain));
}

static inline void qd_jobs_run(const qd_jobs *jobs, qd_task_fn *task, void *context,
                               uint32_t lanes) {
    if (lanes == 1) {
        task(context, 0);
    } else {
        jobs->run(jobs->user, task, context, lanes);
    }
}

typedef struct qd_range {
    uint32_t begin, end;
} qd_range;

/* A lane's even share of `count` items. */
static inline qd_range qd_lane_share(uint32_t count, uint32_t lane, uint32_t lanes) {
    return (qd_range){(uint32_t)((uint64_t)count * lane / lanes),
                      (uint32_t)((uint64_t)count * (lane + 1) / lanes)};
}

static inline bool qd_interrupt_requested(const qd_interrupt *interrupt) {
    return interrupt->requested != NULL && interrupt->requested(interrupt->user);
}

#endif
