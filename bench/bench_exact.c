/* The exact solver on the hard-disks scene: 0.3 cover, with diameter, mass and kT all 1. */
#include "io/input.h"
#include "support/bench.h"
#include "support/scene.h"
#include "world/state.h"

#include <quadrille/measure.h>

static const double SETTLING_TIME = 4;
static const double TURN_MS = 100;

/* Returns the milliseconds that it took. */
static double run_for(qd_world *world, double time) {
    const double start = qd_clock_ms();
    for (long step = lround(time / world->def.dt); step > 0; step--) {
        bench_step(world);
    }
    return qd_clock_ms() - start;
}

static qd_world *settled_disks(uint32_t count, const char *solver, double dt, const char *broad) {
    qd_input_options options = qd_input_options_default();
    options.bodies = count;
    options.solver = solver;
    options.dt = dt;
    options.broad = broad;
    const qd_world_def host = qd_world_def_default();
    qd_input input;
    qd_error error;
    bench_check(qd_input_open("hard-disks", &options, &host, &input, &error), &error);
    (void)run_for(input.world, SETTLING_TIME);
    return input.world;
}

typedef struct step_cost {
    double ms, collisions;
} step_cost;

static step_cost cost_of_step(qd_world *world) {
    const qd_world_stats since = *qd_world_get_stats(world);
    const double ms = bench_step_ms(world, 8 * TURN_MS);
    return (step_cost){ms, (double)(world->progress.collisions - since.collisions) /
                               (double)(world->progress.steps - since.steps)};
}

static void run_scaling(void) {
    const uint32_t counts[] = {1000, 10000, 100000};
    qd_world *smallest = settled_disks(counts[0], "exact", 1, NULL);
    const double fewest_collisions = cost_of_step(smallest).collisions;
    for (size_t i = 0; i < QD_COUNT_OF(counts); i++) {
        if (bench_wants("%u disks", counts[i])) {
            qd_world *world = settled_disks(counts[i], "exact", 1, NULL);
            const step_cost cost = cost_of_step(world);
            const double ratio = i == 0 ? 1
                                        : bench_step_ratio(world, smallest, TURN_MS) *
                                              fewest_collisions / cost.collisions;
            bench_row("%s | %s | %s", bench_count(counts[i]).text,
                      bench_figure(1e6 * cost.ms / cost.collisions).text, bench_ratio(ratio).text);
            qd_world_destroy(world);
        }
    }
    qd_world_destroy(smallest);
}

enum {
    ACCURACY_DISKS = 10000,
    PARTS = 24
};

static const double PART_TIME = 4;

typedef struct trial {
    double z, error;
    double ms, exact_ms; /* for unit time */
} trial;

/* Takes turns with `exact`, so that both meet the same noise. */
static trial try_solver(qd_world *world, qd_world *exact) {
    const qd_world_stats since = *qd_world_get_stats(world);
    double ms[PARTS];
    double exact_ms[PARTS];
    for (size_t part = 0; part < PARTS; part++) {
        ms[part] = run_for(world, PART_TIME) / PART_TIME;
        exact_ms[part] = world == exact ? ms[part] : run_for(exact, PART_TIME) / PART_TIME;
    }
    qd_measurements measured = qd_measurements_default();
    qd_error error;
    bench_check(qd_world_measure(world, &since, &measured, &error), &error);
    return (trial){measured.pressure_z, measured.pressure_z / measured.hard_disk_z - 1,
                   qd_timing_of(ms, PARTS).median, qd_timing_of(exact_ms, PARTS).median};
}

/* Returns whether it is within 1%. */
static bool stepped_row(qd_world *exact, double dt, const char *broad) {
    qd_world *world = settled_disks(ACCURACY_DISKS, "stepped", dt, broad);
    const trial stepped = try_solver(world, exact);
    qd_world_destroy(world);
    const double ratio = stepped.ms / stepped.exact_ms;
    const bool is_accurate = fabs(stepped.error) <= 0.01;
    bench_row("stepped, `%s` | %.3g | %.4f | %+.2f%% | %s | %s", broad, dt, stepped.z,
              100 * stepped.error, bench_figure(stepped.ms).text, bench_ratio(ratio).text);
    return is_accurate;
}

/* The stepped solver gets the longest of these steps that is accurate enough. */
static void run_accuracy(void) {
    const double steps[] = {0.2, 0.05, 1.0 / 65, 1.0 / 75, 1.0 / 85, 0.01};
    qd_world *exact = settled_disks(ACCURACY_DISKS, "exact", 1, NULL);
    const trial own = try_solver(exact, exact);
    bench_row("exact | 1 | %.4f | %+.2f%% | %s | ", own.z, 100 * own.error,
              bench_figure(own.ms).text);
    for (size_t i = 0; i < QD_COUNT_OF(steps); i++) {
        if (stepped_row(exact, steps[i], "auto")) {
            (void)stepped_row(exact, steps[i], "quadtree");
            break;
        }
    }
    qd_world_destroy(exact);
}

int main(int argc, char **argv) {
    static const bench_table tables[] = {
        {"exact-scaling", "disks | ns a collision | against 1,000", run_scaling},
        {"exact-accuracy", "solver | dt | Z | error | ms for unit time | against exact",
         run_accuracy}};
    return bench_main(argc, argv, tables, QD_COUNT_OF(tables));
}
