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

qd_world *bench_scene(const char *name, uint32_t bodies, qd_jobs jobs, qd_kernels kernels) {
    qd_input_options options = qd_input_options_default();
    options.bodies = bodies;
    options.broad = "auto";
    qd_world_def host = qd_world_def_default();
    host.jobs = jobs;
    host.kernels = kernels;
    qd_input input;
    qd_error error;
    bench_check(qd_input_open(name, &options, &host, &input, &error), &error);
    for (uint32_t step = 0; step < SETTLING_STEPS; step++) {
        bench_step(input.world);
    }
    return input.world;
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
