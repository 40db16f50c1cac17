/* The built-in scenes as workloads. */
#ifndef QD_BENCH_SUPPORT_SCENE_H
#define QD_BENCH_SUPPORT_SCENE_H

#include "support/bench.h"

#include <quadrille/world.h>

/* A scene at the size that `--bodies` would give it, stepped until it has forgotten its start. */
qd_world *bench_scene(const char *name, uint32_t bodies, qd_jobs jobs, qd_kernels kernels);

void bench_step(qd_world *world);

/* The median time for a step, by bench_time. */
double bench_step_ms(qd_world *world, double budget_ms);

/* The time for a step of `above` over that of `below`, by bench_paired_ratio. */
double bench_step_ratio(qd_world *above, qd_world *below, double turn_ms);

/* The two halves of bench_scene. */
qd_world *bench_scene_unsettled(const char *name, uint32_t bodies, qd_jobs jobs,
                                qd_kernels kernels);
void bench_settle(qd_world *world);

/* For one thread or two. The pool lasts as long as the program. */
qd_jobs bench_jobs(uint32_t threads);

#endif
