#include "support/scene.h"

#include "io/input.h"
#include "support/bench.h"

enum {
    SETTLING_STEPS = 100
};

void bench_step(qd_world *world) {
    qd_error error;
    bench_check(qd_world_step(world, &error), &error);
}

qd_jobs bench_jobs(uint32_t threads) {
    static qd_pool *pool;
    if (threads > 1 && pool == NULL) {
        bench_check(qd_pool_create(threads, NULL, &pool, NULL), NULL);
    }
    return threads > 1 ? qd_pool_jobs(pool) : (qd_jobs){0};
}

qd_world *bench_scene_unsettled(const char *name, uint32_t bodies, qd_jobs jobs,
                                qd_kernels kernels) {
    qd_input_options options = qd_input_options_default();
    options.bodies = bodies;
    options.broad = "auto";
    qd_world_def host = qd_world_def_default();
    host.jobs = jobs;
    host.kernels = kernels;
    qd_input input;
    qd_error error;
    bench_check(qd_input_open(name, &options, &host, &input, &error), &error);
    return input.world;
}

void bench_settle(qd_world *world) {
    for (uint32_t step = 0; step < SETTLING_STEPS; step++) {
        bench_step(world);
    }
}

qd_world *bench_scene(const char *name, uint32_t bodies, qd_jobs jobs, qd_kernels kernels) {
    qd_world *world = bench_scene_unsettled(name, bodies, jobs, kernels);
    bench_settle(world);
    return world;
}

static void step_world(void *world) {
    bench_step(world);
}

double bench_step_ms(qd_world *world, double budget_ms) {
    return bench_time(step_world, world, budget_ms).median;
}

double bench_step_ratio(qd_world *above, qd_world *below, double turn_ms) {
    return bench_paired_ratio((bench_side){NULL, step_world, above},
                              (bench_side){NULL, step_world, below}, turn_ms);
}
