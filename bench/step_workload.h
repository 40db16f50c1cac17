/* Timing the whole step of a scene, in Quadrille and in its peers. */
#ifndef QD_BENCH_STEP_WORKLOAD_H
#define QD_BENCH_STEP_WORKLOAD_H

#include "base/os/clock.h"
#include "world/state.h"

typedef struct step_result {
    qd_timing step;
    double
        phase_ms[QD_PHASE_COUNT]; /* medians, but the mean for re-sorting, which some steps skip */
    double bytes_per_body;
    uint64_t allocations; /* in all rounds */
} step_result;

/* A scene at one size. Set the first four fields. */
typedef struct workload {
    const char *scene;
    uint32_t bodies;
    bool wants_peers;
    qd_kernels kernels;
    bool is_measured;
    step_result quadtree, automatic, two_threads;
    double chipmunk_ms, box2d_ms; /* NaN if not installed */
} workload;

/* Measures those that have not been. They take turns over several rounds, and each keeps its
 * quietest, so that a busy spell on the machine does not fall on one side of a ratio. */
void workloads_measure(workload *workloads, uint32_t count);

#endif
