/* The whole step: against other engines, across sizes and threads, and against memory's speed. */
#include "peers/peers.h"
#include "support/bench.h"
#include "support/scene.h"
#include "world/body.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_STEPS = 100,
    MOST_STEPS = 4000,
    STEPS_MS = 250,
    PEER_MS = 300,
    PEER_SETTLING_STEPS = 3,
    MOST_RESULTS = 64,
    MILLION = 1000000
};

static qd_jobs jobs_for(uint32_t threads) {
    static qd_pool *pool;
    if (threads > 1 && pool == NULL) {
        bench_check(qd_pool_create(threads, NULL, &pool, NULL), NULL);
    }
    return threads > 1 ? qd_pool_jobs(pool) : (qd_jobs){0};
}

typedef struct result {
    qd_timing step;
    double phase_ms[QD_PHASE_COUNT]; /* medians */
    double bytes_per_body;
    uint64_t allocations; /* while it was timed */
} result;

static result time_steps(qd_world *world, const char *broad) {
    static double samples[1 + QD_PHASE_COUNT][MOST_STEPS];
    bench_check(qd_world_set_broad(world, broad, NULL), NULL);
    for (uint32_t step = 0; step < PEER_SETTLING_STEPS; step++) {
        bench_step(world);
    }
    const uint64_t allocations = world->stats.allocations;
    const double deadline = qd_clock_ms() + STEPS_MS;
    uint32_t steps = 0;
    for (; steps < LEAST_STEPS || (steps < MOST_STEPS && qd_clock_ms() < deadline); steps++) {
        const double start = qd_clock_ms();
        bench_step(world);
        samples[QD_PHASE_COUNT][steps] = qd_clock_ms() - start;
        for (uint32_t phase = 0; phase < QD_PHASE_COUNT; phase++) {
            samples[phase][steps] = world->phase_ms[phase];
        }
    }
    result made = {.step = qd_timing_of(samples[QD_PHASE_COUNT], steps),
                   .bytes_per_body = (double)world->stats.bytes / qd_world_body_count(world),
                   .allocations = world->stats.allocations - allocations};
    for (uint32_t phase = 0; phase < QD_PHASE_COUNT; phase++) {
        made.phase_ms[phase] = qd_timing_of(samples[phase], steps).median;
    }
    return made;
}

/* A scene at one size. Each part is measured once, when a table first asks for it. */
typedef struct workload {
    const char *scene;
    uint32_t bodies;
    bool has_own, has_peers;
    result quadtree, automatic, two_threads;
    double chipmunk_ms, box2d_ms; /* NaN if not installed */
} workload;

static workload *workload_of(const char *scene, uint32_t bodies) {
    static workload all[MOST_RESULTS];
    workload *found = all;
    while (found->scene != NULL && (strcmp(found->scene, scene) != 0 || found->bodies != bodies)) {
        found++;
    }
    found->scene = scene;
    found->bodies = bodies;
    if (!found->has_own) {
        qd_world *world = bench_scene(scene, bodies, jobs_for(1));
        found->quadtree = time_steps(world, "quadtree");
        found->automatic = time_steps(world, "auto");
        qd_world_destroy(world);
        world = bench_scene(scene, bodies, jobs_for(2));
        found->two_threads = time_steps(world, "auto");
        qd_world_destroy(world);
        found->has_own = true;
    }
    return found;
}

/* The same bodies, in the world's own order, which is the kindest to a cache. */
static peer_scene peer_scene_of(const qd_world *world) {
    const uint32_t count = world->bodies.count;
    peer_body *bodies = bench_allocate(count, sizeof *bodies);
    double *sizes = bench_allocate(count, sizeof *sizes);
    for (uint32_t i = 0; i < count; i++) {
        const qd_body_record body = qd_world_record(world, i);
        const qd_vec2 size = qd_box_size(body.bounds);
        bodies[i] = (peer_body){body.position,
                                body.velocity,
                                qd_scale(size, 0.5),
                                body.mass,
                                body.shape == qd_shape_circle(),
                                body.role == QD_ROLE_STATIC};
        sizes[i] = qd_max(size.x, size.y);
    }
    const double usual_size = qd_timing_of(sizes, count).median;
    free(sizes);
    return (peer_scene){bodies, count, world->def.size, world->def.dt, usual_size};
}

#if defined(HAVE_CHIPMUNK) || defined(HAVE_BOX2D)
static double time_peer(const peer_engine *engine, const peer_scene *scene) {
    void *self = engine->create(scene);
    for (uint32_t step = 0; step < PEER_SETTLING_STEPS; step++) {
        engine->step(self);
    }
    const double ms = bench_time(engine->step, self, PEER_MS).median;
    engine->destroy(self);
    return ms;
}
#endif

static double faster_peer_ms(workload *work) {
    if (!work->has_peers) {
        qd_world *world = bench_scene(work->scene, work->bodies, jobs_for(1));
        const peer_scene scene = peer_scene_of(world);
        qd_world_destroy(world);
        work->chipmunk_ms = work->box2d_ms = NAN;
#ifdef HAVE_CHIPMUNK
        work->chipmunk_ms =
            fmin(time_peer(&peer_chipmunk_tree, &scene), time_peer(&peer_chipmunk_hash, &scene));
#endif
#ifdef HAVE_BOX2D
        work->box2d_ms = time_peer(&peer_box2d, &scene);
#endif
        free((void *)scene.bodies);
        work->has_peers = true;
    }
    return fmin(work->chipmunk_ms, work->box2d_ms);
}

static void against_peers(void) {
    static const struct {
        const char *scene;
        uint32_t bodies;
    } rows[] = {{"gas", 10000},
                {"gas", 100000},
                {"clustered", 100000},
                {"mixed-sizes", 100000},
                {"mostly-static", 100000}};
    for (size_t i = 0; i < QD_COUNT_OF(rows); i++) {
        if (!bench_wants("%s %s", rows[i].scene, bench_count(rows[i].bodies).text)) {
            continue;
        }
        workload *work = workload_of(rows[i].scene, rows[i].bodies);
        const double peer = faster_peer_ms(work);
        const double ms[] = {work->quadtree.step.median, work->automatic.step.median,
                             work->two_threads.step.median};
        bench_row("`%s` | %s | %s | %s | %s (%s) | %s (%s) | %s (%s)", work->scene,
                  bench_count(work->bodies).text, bench_figure(work->chipmunk_ms).text,
                  bench_figure(work->box2d_ms).text, bench_figure(ms[0]).text,
                  bench_ratio(peer / ms[0]).text, bench_figure(ms[1]).text,
                  bench_ratio(peer / ms[1]).text, bench_figure(ms[2]).text,
                  bench_ratio(peer / ms[2]).text);
    }
}

static void across_sizes(void) {
    for (uint32_t bodies = 1000; bodies <= MILLION; bodies *= 10) {
        if (bench_wants("%s", bench_count(bodies).text)) {
            const workload *work = workload_of("gas", bodies);
            bench_row("%s | %s | %s | %s", bench_count(bodies).text,
                      bench_figure(work->quadtree.step.median).text,
                      bench_figure(work->automatic.step.median).text,
                      bench_figure(work->two_threads.step.median).text);
        }
    }
}

/* The goal is on the far side of the requirement; NaN if there is none. */
static void target_row(const char *what, double value, const char *unit, bool is_ceiling,
                       double required, double goal) {
    const double sign = is_ceiling ? -1 : 1;
    const char *bound = is_ceiling ? "≤" : "≥";
    if (isnan(goal)) {
        bench_row("%s | %s%s | %s %g%s: %s |", what, bench_figure(value).text, unit, bound,
                  required, unit, bench_at_least(sign * value, sign * required));
        return;
    }
    bench_row("%s | %s%s | %s %g%s: %s | %g%s: %s", what, bench_figure(value).text, unit, bound,
              required, unit, bench_at_least(sign * value, sign * required), goal, unit,
              bench_at_least(sign * value, sign * goal));
}

static double lead_of(workload *work, const result *own) {
    return faster_peer_ms(work) / own->step.median;
}

static double spread_of(const result *own) {
    return own->step.p99 / own->step.median;
}

static double thread_gain(const workload *work) {
    return work->automatic.step.median / work->two_threads.step.median;
}

static void against_targets(void) {
    workload *small = workload_of("gas", 10000);
    workload *large = workload_of("gas", 100000);
    const workload *huge = workload_of("gas", MILLION);
    target_row("`quadtree` against the faster peer, 10,000", lead_of(small, &small->quadtree), "×",
               false, 10, 15);
    target_row("the same, 100,000", lead_of(large, &large->quadtree), "×", false, 20, 30);
    target_row("`auto` against the faster peer, 10,000", lead_of(small, &small->automatic), "×",
               false, 18, 30);
    target_row("the same, 100,000", lead_of(large, &large->automatic), "×", false, 40, 70);
    target_row("the same, 100,000, two threads", lead_of(large, &large->two_threads), "×", false,
               65, 120);
    target_row("two threads against one, 1,000,000", thread_gain(huge), "×", false, 1.6, 1.85);
    target_row("the same, 1,000", thread_gain(workload_of("gas", 1000)), "×", false, 1, NAN);
    target_row("time at 1,000,000 over time at 100,000",
               huge->automatic.step.median / large->automatic.step.median, "×", true, 14, 11);
    target_row("bytes a body, 1,000,000, two threads", huge->two_threads.bytes_per_body, "", true,
               200, 128);
    target_row("the same, `quadtree`, one thread", huge->quadtree.bytes_per_body, "", true, 200,
               128);
    target_row("allocations in all the timed steps, 1,000,000",
               (double)(huge->quadtree.allocations + huge->automatic.allocations +
                        huge->two_threads.allocations),
               "", true, 0, NAN);
    target_row("p99 step over the median, 100,000", spread_of(&large->automatic), "×", true, 2,
               1.3);
    target_row("the same, 1,000,000, two threads", spread_of(&huge->two_threads), "×", true, 2,
               1.3);
    target_row("steps a second, 1,000,000, two threads", 1000 / huge->two_threads.step.median, "",
               false, 60, NAN);
    static const char *const others[][2] = {
        {"clustered", "`clustered` against the faster peer, 100,000"},
        {"mixed-sizes", "`mixed-sizes`, the same"},
        {"mostly-static", "`mostly-static`, the same"}};
    for (size_t i = 0; i < QD_COUNT_OF(others); i++) {
        workload *work = workload_of(others[i][0], 100000);
        target_row(others[i][1], lead_of(work, &work->automatic), "×", false, 10, NAN);
    }
}

typedef struct copier {
    char *from, *to;
    uint32_t lanes;
} copier;

enum {
    COPIED_BYTES = 128 << 20 /* far more than any cache */
};

static void copy_share(void *context, uint32_t lane) {
    const copier *job = context;
    const size_t share = COPIED_BYTES / job->lanes;
    memcpy(job->to + lane * share, job->from + lane * share, share);
}

static void copy_all(void *context) {
    const qd_jobs jobs = jobs_for(((const copier *)context)->lanes);
    qd_jobs_run(&jobs, copy_share, context, ((const copier *)context)->lanes);
}

/* Bytes read and written in a millisecond. */
static double bandwidth(uint32_t threads) {
    copier job = {bench_allocate(COPIED_BYTES, 1), bench_allocate(COPIED_BYTES, 1), threads};
    memset(job.from, 1, COPIED_BYTES);
    const double ms = bench_time(copy_all, &job, 100).median;
    free(job.from);
    free(job.to);
    return 2.0 * COPIED_BYTES / ms;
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
                  {QD_PHASE_PAIRS, "pairs", 28},
                  {QD_PHASE_RESOLVE, "resolve", 16}};
    const workload *work = workload_of("gas", MILLION);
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
    bench_row("`memcpy`, read and written | | %s GB/s | | %s GB/s |",
              bench_figure(speeds[0] / 1e6).text, bench_figure(speeds[1] / 1e6).text);
}

int main(int argc, char **argv) {
    static const bench_table tables[] = {
        {"step-peers",
         "scene | bodies | Chipmunk | Box2D | `quadtree` | `auto` | `auto`, two threads",
         against_peers},
        {"step-sizes", "bodies | `quadtree` | `auto` | `auto`, two threads", across_sizes},
        {"step-targets", "what | measured | required | goal", against_targets},
        {"step-phases",
         "phase | bytes a body | one thread, ms | over the limit | two threads, ms | over the "
         "limit",
         against_bandwidth},
    };
    return bench_main(argc, argv, tables, QD_COUNT_OF(tables));
}
