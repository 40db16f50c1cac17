/* Snapshots and restores of `gas`, in steps of the same world. */
#include "support/scene.h"

#include <quadrille/snapshot.h>

enum {
    ROUNDS = 15,
    STEPS_BETWEEN = 8 /* as in a game that rolls back a few frames */
};

typedef enum part {
    STEP,
    CREATE,
    RETAKE,
    RESTORE,
    FIRST_STEP,
    PART_COUNT
} part;

static double lap(double *mark) {
    const double before = *mark;
    *mark = qd_clock_ms();
    return *mark - before;
}

/* The parts take turns, so that a busy spell on the machine falls on all. */
static void time_round(qd_world *world, qd_snapshot *kept, double ms[PART_COUNT][ROUNDS],
                       uint32_t round) {
    qd_snapshot *fresh;
    double mark = qd_clock_ms();
    bench_check(qd_snapshot_retake(kept, world, NULL), NULL);
    ms[RETAKE][round] = lap(&mark);
    bench_step(world);
    lap(&mark);
    for (uint32_t step = 0; step < STEPS_BETWEEN; step++) {
        bench_step(world);
    }
    ms[STEP][round] = lap(&mark) / STEPS_BETWEEN;
    bench_check(qd_snapshot_restore(kept, world, NULL), NULL);
    ms[RESTORE][round] = lap(&mark);
    bench_step(world);
    ms[FIRST_STEP][round] = lap(&mark);
    bench_check(qd_snapshot_create(world, &fresh, NULL), NULL);
    ms[CREATE][round] = lap(&mark);
    bench_step(world);
    qd_snapshot_destroy(fresh);
}

static void snapshot_row(const char *broad, uint32_t bodies) {
    qd_world *world = bench_scene("gas", bodies, (qd_jobs){0}, QD_KERNELS_BEST);
    bench_check(qd_world_set_broad(world, broad, NULL), NULL);
    bench_step_ms(world, 100);
    qd_snapshot *kept;
    bench_check(qd_snapshot_create(world, &kept, NULL), NULL);
    double ms[PART_COUNT][ROUNDS];
    for (uint32_t round = 0; round < ROUNDS; round++) {
        time_round(world, kept, ms, round);
    }
    double median[PART_COUNT];
    for (int i = 0; i < PART_COUNT; i++) {
        median[i] = qd_timing_of(ms[i], ROUNDS).median;
    }
    const double step = median[STEP];
    bench_row("`%s` | %s | %s | %s | %s | %s | %s | %s", broad, bench_count(bodies).text,
              bench_figure(step).text, bench_ratio(median[CREATE] / step).text,
              bench_ratio(median[RETAKE] / step).text, bench_ratio(median[RESTORE] / step).text,
              bench_ratio((median[RESTORE] + median[FIRST_STEP] - step) / step).text,
              bench_figure((double)qd_snapshot_bytes(kept) / bodies).text);
    qd_snapshot_destroy(kept);
    qd_world_destroy(world);
}

static void against_a_step(void) {
    static const char *const broads[] = {"quadtree", "auto"};
    for (size_t i = 0; i < QD_COUNT_OF(broads); i++) {
        if (bench_wants("%s", broads[i])) {
            snapshot_row(broads[i], 100000);
        }
    }
}

int main(int argc, char **argv) {
    static const bench_table tables[] = {
        {"snapshot",
         "broad phase | bodies | step, ms | create | retake | restore | restore and the next "
         "step's extra | bytes a body",
         against_a_step}};
    return bench_main(argc, argv, tables, QD_COUNT_OF(tables));
}
