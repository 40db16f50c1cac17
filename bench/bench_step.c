/* The whole step: against other engines, across sizes and threads, and against memory's speed. */
#include "base/os/cpu.h"
#include "base/text.h"
#include "step_workload.h"
#include "support/bench.h"
#include "support/scene.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MILLION = 1000000,
    TURN_MS = 150
};

/* The sizes of gas come first. */
enum {
    TINY,
    SMALL,
    LARGE,
    VAST,
    CLUSTERED,
    MIXED,
    STATIC,
    WORKLOAD_COUNT
};

static workload workloads[WORKLOAD_COUNT] = {
    {"gas", 1000, false},           {"gas", 10000, true},        {"gas", 100000, true},
    {"gas", MILLION, false},        {"clustered", 100000, true}, {"mixed-sizes", 100000, true},
    {"mostly-static", 100000, true}};

static const workload *measured(uint32_t which) {
    workloads_measure(&workloads[which], 1);
    return &workloads[which];
}

static double lead_of(const workload *work, const step_result *own) {
    return fmin(work->chipmunk_ms, work->box2d_ms) / own->step.median;
}

static bool is_wanted(const workload *work) {
    return bench_wants("%s %s", work->scene, bench_count(work->bodies).text);
}

static void against_peers(void) {
    for (uint32_t i = 0; i < WORKLOAD_COUNT; i++) {
        if (!workloads[i].wants_peers || !is_wanted(&workloads[i])) {
            continue;
        }
        const workload *work = measured(i);
        const step_result *own[] = {&work->quadtree, &work->automatic, &work->two_threads};
        char cells[QD_MESSAGE_SIZE];
        qd_text text = qd_text_over(cells, sizeof cells);
        for (size_t j = 0; j < QD_COUNT_OF(own); j++) {
            qd_text_add(&text, " | %s (%s)", bench_figure(own[j]->step.median).text,
                        bench_ratio(lead_of(work, own[j])).text);
        }
        bench_row("`%s` | %s | %s | %s%s", work->scene, bench_count(work->bodies).text,
                  bench_figure(work->chipmunk_ms).text, bench_figure(work->box2d_ms).text, cells);
    }
}

static void across_sizes(void) {
    for (uint32_t i = TINY; i <= VAST; i++) {
        if (is_wanted(&workloads[i])) {
            const workload *work = measured(i);
            bench_row("%s | %s | %s | %s", bench_count(work->bodies).text,
                      bench_figure(work->quadtree.step.median).text,
                      bench_figure(work->automatic.step.median).text,
                      bench_figure(work->two_threads.step.median).text);
        }
    }
}

static void across_widths(void) {
    static const char *const names[] = {"portable", "AVX2", "AVX-512"};
    workload widths[QD_COUNT_OF(names)];
    for (uint32_t i = 0; i < QD_COUNT_OF(names); i++) {
        widths[i] = (workload){"gas", 100000, false, QD_KERNELS_PORTABLE + i};
    }
    const uint32_t available = qd_cpu_kernels(QD_KERNELS_BEST) - QD_KERNELS_PORTABLE + 1;
    workloads_measure(widths, available);
    for (uint32_t i = 0; i < QD_COUNT_OF(names); i++) {
        bench_row("%s | %s | %s", names[i],
                  bench_figure(i < available ? widths[i].quadtree.step.median : NAN).text,
                  bench_figure(i < available ? widths[i].automatic.step.median : NAN).text);
    }
}

static void figure_row(const char *what, double value, const char *unit) {
    bench_row("%s | %s%s", what, bench_figure(value).text, unit);
}

static double spread_of(const step_result *own) {
    return own->step.p99 / own->step.median;
}

static qd_world *automatic_gas(uint32_t bodies, uint32_t threads) {
    qd_world *world = bench_scene("gas", bodies, bench_jobs(threads), QD_KERNELS_BEST);
    bench_check(qd_world_set_broad(world, "auto", NULL), NULL);
    return world;
}

/* A step of `bodies` on one thread, over a step of `other_bodies` on `other_threads`. */
static double gas_ratio(uint32_t bodies, uint32_t other_bodies, uint32_t other_threads) {
    qd_world *above = automatic_gas(bodies, 1);
    qd_world *below = automatic_gas(other_bodies, other_threads);
    const double ratio = bench_step_ratio(above, below, TURN_MS);
    qd_world_destroy(above);
    qd_world_destroy(below);
    return ratio;
}

static void scaling_and_memory(void) {
    workloads_measure(workloads, VAST + 1);
    const workload *large = measured(LARGE);
    const workload *huge = measured(VAST);
    figure_row("two threads against one, 1,000,000", gas_ratio(MILLION, MILLION, 2), "×");
    figure_row("the same, 1,000, where one thread does it all", gas_ratio(1000, 1000, 2), "×");
    figure_row("time at 1,000,000 over time at 100,000", gas_ratio(MILLION, MILLION / 10, 1), "×");
    figure_row("bytes a body, 1,000,000, two threads", huge->two_threads.bytes_per_body, "");
    figure_row("the same, `quadtree`, one thread", huge->quadtree.bytes_per_body, "");
    figure_row("allocations in all the timed steps, 1,000,000",
               (double)(huge->quadtree.allocations + huge->automatic.allocations +
                        huge->two_threads.allocations),
               "");
    figure_row("p99 step over the median, 100,000", spread_of(&large->automatic), "×");
    figure_row("the same, 1,000,000, two threads", spread_of(&huge->two_threads), "×");
    figure_row("steps a second, 1,000,000, two threads", 1000 / huge->two_threads.step.median, "");
}

enum {
    STREAM_LENGTH = 4 << 20, /* doubles; the streams together are larger than any cache */
    STREAMS = 4,
    STREAMS_WRITTEN = 1
};

typedef struct streams {
    double *values;
    uint32_t lanes;
} streams;

static void stream_share(void *context, uint32_t lane) {
    const streams *job = context;
    const qd_range share = qd_lane_share(STREAM_LENGTH, lane, job->lanes);
    double *values = job->values;
    for (size_t i = share.begin; i < share.end; i++) {
        for (size_t stream = 1; stream < STREAMS; stream++) {
            values[i] += values[stream * STREAM_LENGTH + i];
        }
    }
}

static void stream_all(void *context) {
    const qd_jobs jobs = bench_jobs(((const streams *)context)->lanes);
    qd_jobs_run(&jobs, stream_share, context, ((const streams *)context)->lanes);
}

/* Bytes read and written in a millisecond by a loop that only adds arrays, which is more than
 * memcpy manages. */
static double bandwidth(uint32_t threads) {
    streams job = {bench_allocate((size_t)STREAMS * STREAM_LENGTH, sizeof(double)), threads};
    for (size_t i = 0; i < (size_t)STREAMS * STREAM_LENGTH; i++) {
        job.values[i] = 1;
    }
    const double ms = bench_time(stream_all, &job, 200).median;
    free(job.values);
    return (double)(STREAMS + STREAMS_WRITTEN) * STREAM_LENGTH * sizeof(double) / ms;
}

static void phase_row(const char *name, double bytes, const double ms[2], const double speeds[2]) {
    const double least[] = {bytes * MILLION / speeds[0], bytes * MILLION / speeds[1]};
    bench_row("%s | %g | %s | %s | %s | %s", name, bytes, bench_figure(ms[0]).text,
              bench_ratio(ms[0] / least[0]).text, bench_figure(ms[1]).text,
              bench_ratio(ms[1] / least[1]).text);
}

static void against_bandwidth(void) {
    /* What each phase must read and write for a body; docs/performance.md adds them up. */
    static const struct {
        qd_phase phase;
        const char *name;
        double bytes;
    } phases[] = {{QD_PHASE_SORT, "re-sort", 3},
                  {QD_PHASE_MOVE, "move", 80},
                  {QD_PHASE_BUILD, "build", 52},
                  {QD_PHASE_PAIRS, "pairs", 23},
                  {QD_PHASE_RESOLVE, "resolve", 8}};
    const workload *work = measured(VAST);
    const double speeds[] = {bandwidth(1), bandwidth(2)};
    double total = 0;
    for (size_t i = 0; i < QD_COUNT_OF(phases); i++) {
        const qd_phase phase = phases[i].phase;
        phase_row(phases[i].name, phases[i].bytes,
                  (double[]){work->automatic.phase_ms[phase], work->two_threads.phase_ms[phase]},
                  speeds);
        total += phases[i].bytes;
    }
    phase_row("whole step", total,
              (double[]){work->automatic.step.median, work->two_threads.step.median}, speeds);
    bench_row("the limit | | %s GB/s | | %s GB/s |", bench_figure(speeds[0] / 1e6).text,
              bench_figure(speeds[1] / 1e6).text);
}

int main(int argc, char **argv) {
    static const bench_table tables[] = {
        {"step-scaling", "what | measured", scaling_and_memory},
        {"step-peers",
         "scene | bodies | Chipmunk | Box2D | `quadtree` | `auto` | `auto`, two threads",
         against_peers},
        {"step-sizes", "bodies | `quadtree` | `auto` | `auto`, two threads", across_sizes},
        {"step-kernels", "vector code | `quadtree` | `auto`", across_widths},
        {"step-phases",
         "phase | bytes a body | one thread, ms | over the limit | two threads, ms | over the "
         "limit",
         against_bandwidth},
    };
    return bench_main(argc, argv, tables, QD_COUNT_OF(tables));
}
