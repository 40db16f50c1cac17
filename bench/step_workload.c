#include "step_workload.h"

#include "peers/peers.h"
#include "support/bench.h"
#include "support/scene.h"
#include "world/body.h"

#include <stdlib.h>

enum {
    ROUNDS = 3,
    WARMING_STEPS = 3,
    LEAST_STEPS = 100, /* for a p99, and a whole round of re-sorting */
    FEW_STEPS = 20,
    MOST_STEPS = 4000,
    ROUND_MS = 100,
    PEER_COUNT = 3
};

static const struct {
    const peer_engine *engine; /* NULL if it is not installed */
    bool is_box2d;
} PEERS[PEER_COUNT] = {
#ifdef HAVE_CHIPMUNK
    {&peer_chipmunk_tree, false},
    {&peer_chipmunk_hash, false},
#endif
#ifdef HAVE_BOX2D
    {&peer_box2d, true},
#else
    {NULL, true},
#endif
};

typedef struct contestants {
    qd_world *one_thread, *two_threads;
    void *peers[PEER_COUNT];
} contestants;

static void time_steps(qd_world *world, const char *broad, uint32_t least_steps,
                       step_result *best) {
    static double samples[1 + QD_PHASE_COUNT][MOST_STEPS];
    bench_check(qd_world_set_broad(world, broad, NULL), NULL);
    for (uint32_t step = 0; step < WARMING_STEPS; step++) {
        bench_step(world);
    }
    const uint64_t allocations = world->stats.allocations;
    const double deadline = qd_clock_ms() + ROUND_MS;
    double sorting_ms = 0;
    uint32_t steps = 0;
    for (; steps < least_steps || (steps < MOST_STEPS && qd_clock_ms() < deadline); steps++) {
        const double start = qd_clock_ms();
        bench_step(world);
        samples[QD_PHASE_COUNT][steps] = qd_clock_ms() - start;
        for (uint32_t phase = 0; phase < QD_PHASE_COUNT; phase++) {
            samples[phase][steps] = world->phase_ms[phase];
        }
        sorting_ms += world->phase_ms[QD_PHASE_SORT];
    }
    best->allocations += world->stats.allocations - allocations;
    best->bytes_per_body = (double)world->stats.bytes / qd_world_body_count(world);
    const qd_timing step = qd_timing_of(samples[QD_PHASE_COUNT], steps);
    if (best->step.median == 0 || step.median + step.p99 < best->step.median + best->step.p99) {
        best->step = step;
        for (uint32_t phase = 0; phase < QD_PHASE_COUNT; phase++) {
            best->phase_ms[phase] = qd_timing_of(samples[phase], steps).median;
        }
        best->phase_ms[QD_PHASE_SORT] = sorting_ms / steps;
    }
}

/* The same bodies, in the world's own order, which is the kindest to a cache. */
static peer_scene peer_scene_of(const qd_world *world) {
    const uint32_t count = world->bodies.count;
    peer_body *bodies = bench_allocate(count, sizeof *bodies);
    double *sizes = bench_allocate(count, sizeof *sizes);
    for (uint32_t i = 0; i < count; i++) {
        qd_body_info body;
        qd_world_get_body(world, qd_world_entity_of(world, i), &body);
        const qd_vec2 size = qd_box_size(body.bounds);
        bodies[i] = (peer_body){body.position,
                                body.velocity,
                                qd_scale(size, 0.5),
                                body.mass,
                                body.shape == qd_shape_circle(),
                                body.is_static};
        sizes[i] = qd_max(size.x, size.y);
    }
    const double usual_size = qd_timing_of(sizes, count).median;
    free(sizes);
    return (peer_scene){bodies, count, world->def.size, world->def.dt, usual_size, {0, 0}, 0};
}

static contestants line_up(workload *work) {
    contestants all = {bench_scene(work->scene, work->bodies, bench_jobs(1), work->kernels),
                       bench_scene(work->scene, work->bodies, bench_jobs(2), work->kernels)};
    work->chipmunk_ms = work->box2d_ms = NAN;
    if (work->wants_peers) {
        const peer_scene scene = peer_scene_of(all.one_thread);
        for (uint32_t i = 0; i < PEER_COUNT; i++) {
            if (PEERS[i].engine != NULL) {
                all.peers[i] = PEERS[i].engine->create(&scene);
                PEERS[i].engine->step(all.peers[i]);
            }
        }
        free((void *)scene.bodies);
    }
    return all;
}

static void run_round(workload *work, const contestants *all) {
    time_steps(all->one_thread, "quadtree", FEW_STEPS, &work->quadtree);
    time_steps(all->one_thread, "auto", LEAST_STEPS, &work->automatic);
    time_steps(all->two_threads, "auto", LEAST_STEPS, &work->two_threads);
    for (uint32_t i = 0; i < PEER_COUNT; i++) {
        if (all->peers[i] != NULL) {
            double *best = PEERS[i].is_box2d ? &work->box2d_ms : &work->chipmunk_ms;
            *best = fmin(*best, bench_time(PEERS[i].engine->step, all->peers[i], ROUND_MS).median);
        }
    }
}

static void dismiss(const contestants *all) {
    qd_world_destroy(all->one_thread);
    qd_world_destroy(all->two_threads);
    for (uint32_t i = 0; i < PEER_COUNT; i++) {
        if (all->peers[i] != NULL) {
            PEERS[i].engine->destroy(all->peers[i]);
        }
    }
}

void workloads_measure(workload *workloads, uint32_t count) {
    contestants *all = bench_allocate(count, sizeof *all);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (uint32_t i = 0; i < count; i++) {
            if (!workloads[i].is_measured) {
                all[i] = round == 0 ? line_up(&workloads[i]) : all[i];
                run_round(&workloads[i], &all[i]);
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        dismiss(&all[i]);
        workloads[i].is_measured = true;
    }
    free(all);
}
