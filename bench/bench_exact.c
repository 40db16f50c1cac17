/* The exact solver on hard disks in a periodic square, with diameter, mass and kT all 1. */
#include "support/bench.h"
#include "world/measure.h"

static const double COVER = 0.3;
static const double SETTLING_TIME = 4;

/* On a square lattice. One speed for all gives kT = 1 exactly. */
static qd_world *make_disks(uint32_t count, qd_solver solver, double dt, const char *broad) {
    const uint32_t across = (uint32_t)ceil(sqrt(count));
    const double side = sqrt(count * QD_PI / 4 / COVER);
    qd_world_def def = qd_world_def_default();
    def.size = (qd_vec2){side, side};
    def.boundary = QD_BOUNDARY_PERIODIC;
    def.solver = solver;
    def.dt = dt;
    def.broad = broad;
    qd_world *world;
    qd_error error;
    bench_check(qd_world_create(&def, &world, &error), &error);
    qd_random random = {1};
    qd_body_def disk = qd_body_def_default();
    disk.shape = qd_shape_circle();
    disk.geometry = (qd_geometry){(const double[]){0.5}, 1};
    disk.mass = 1;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = i / across;
        disk.position = qd_scale((qd_vec2){i % across + 0.5, row + 0.5}, side / across);
        disk.velocity =
            i % 2 ? qd_negate(disk.velocity) : qd_scale(qd_random_direction(&random), sqrt(2));
        bench_check(qd_world_add_body(world, &disk, NULL, &error), &error);
    }
    return world;
}

/* Returns the milliseconds that it took. */
static double run_for(qd_world *world, double time) {
    const double start = qd_clock_ms();
    qd_error error;
    for (long step = lround(time / world->def.dt); step > 0; step--) {
        bench_check(qd_world_step(world, &error), &error);
    }
    return qd_clock_ms() - start;
}

static void step_once(void *world) {
    (void)run_for(world, ((qd_world *)world)->def.dt);
}

static double ns_per_collision(uint32_t count) {
    qd_world *world = make_disks(count, QD_SOLVER_EXACT, 1, NULL);
    (void)run_for(world, SETTLING_TIME);
    const qd_world_progress since = world->progress;
    const double step_ms = bench_time(step_once, world, 800).median;
    const double collisions = (double)(world->progress.collisions - since.collisions) /
                              (double)(world->progress.steps - since.steps);
    qd_world_destroy(world);
    return 1e6 * step_ms / collisions;
}

static void run_scaling(void) {
    const uint32_t counts[] = {1000, 10000, 100000};
    double smallest = NAN;
    for (size_t i = 0; i < QD_COUNT_OF(counts); i++) {
        if (bench_wants("%u disks", counts[i])) {
            const double cost = ns_per_collision(counts[i]);
            smallest = i == 0 ? cost : smallest;
            const bool is_target = i + 1 == QD_COUNT_OF(counts);
            bench_row("%s | %s | %s | %s", bench_count(counts[i]).text, bench_figure(cost).text,
                      bench_ratio(cost / smallest).text,
                      is_target ? bench_at_least(3, cost / smallest) : "");
        }
    }
}

enum {
    ACCURACY_DISKS = 4096,
    ACCURACY_PARTS = 30
};

typedef struct trial {
    double z, error;
    double ms; /* for unit time */
} trial;

static trial try_solver(qd_solver solver, double dt, const char *broad) {
    const double part_time = 5;
    qd_world *world = make_disks(ACCURACY_DISKS, solver, dt, broad);
    (void)run_for(world, SETTLING_TIME);
    const qd_world_progress since = world->progress;
    double part_ms[ACCURACY_PARTS];
    for (size_t part = 0; part < ACCURACY_PARTS; part++) {
        part_ms[part] = run_for(world, part_time);
    }
    qd_measurements measured;
    qd_error error;
    bench_check(qd_measure(world, &since, &measured, &error), &error);
    qd_world_destroy(world);
    return (trial){measured.pressure_z, measured.pressure_z / measured.hard_disk_z - 1,
                   qd_timing_of(part_ms, ACCURACY_PARTS).median / part_time};
}

/* The stepped solver gets the longest of these steps that is accurate enough. */
static void run_accuracy(void) {
    const double steps[] = {0.2, 0.05, 0.02, 1.0 / 70, 1.0 / 85, 0.01, 1.0 / 120, 1.0 / 150};
    const trial exact = try_solver(QD_SOLVER_EXACT, 1, NULL);
    bench_row("exact | 1 | %.4f | %+.2f%% | %s | | ", exact.z, 100 * exact.error,
              bench_figure(exact.ms).text);
    bool is_accurate = false;
    for (size_t i = 0; i < QD_COUNT_OF(steps) && !is_accurate; i++) {
        const trial stepped = try_solver(QD_SOLVER_STEPPED, steps[i], "auto");
        const double ratio = stepped.ms / exact.ms;
        is_accurate = fabs(stepped.error) <= 0.01;
        bench_row("stepped | %.3g | %.4f | %+.2f%% | %s | %s | %s", steps[i], stepped.z,
                  100 * stepped.error, bench_figure(stepped.ms).text, bench_ratio(ratio).text,
                  is_accurate ? bench_at_least(ratio, 5) : "");
    }
}

int main(int argc, char **argv) {
    static const bench_table tables[] = {
        {"exact-scaling", "disks | ns a collision | against 1,000 | within 3×", run_scaling},
        {"exact-accuracy",
         "solver | dt | Z | error | ms for unit time | against exact | 5× at 1% error",
         run_accuracy}};
    return bench_main(argc, argv, tables, QD_COUNT_OF(tables));
}
