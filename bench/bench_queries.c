/* A world's rays and circle queries against Box2D's and Chipmunk's, on the same bodies. */
#include "base/random.h"
#include "geom/vec2.h"
#include "peers/peers.h"
#include "support/scene.h"

#include <quadrille/query.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    BODIES = 100000,
    QUERIES = 4000,
    MOST_FOUND = 256,
    PEERS = 3
};

static const double SIDE = 6000; /* bodies 4 to 8 across cover about a tenth */
static const double MARGIN = 600;

typedef struct workload {
    const char *name;
    bool is_ray;
    double size;
} workload;

typedef struct side {
    const peer_engine *engine; /* NULL for a peer that is not installed */
    void *self;
    const workload *work;
    const qd_vec2 *origins, *directions;
    double answers[QUERIES];
} side;

static double cast_ray(void *world, qd_vec2 origin, qd_vec2 travel) {
    qd_hit hit;
    bench_check(qd_world_cast_ray(world, origin, travel, NULL, &hit, NULL), NULL);
    return hit.fraction;
}

static uint32_t query_circle(void *world, qd_vec2 centre, double radius) {
    qd_overlap found[MOST_FOUND];
    uint32_t count;
    bench_check(qd_world_query_circle(world, centre, radius, NULL, found, MOST_FOUND, &count, NULL),
                NULL);
    return count;
}

static void ask(void *user) {
    side *one = user;
    const double size = one->work->size;
    for (size_t i = 0; i < QUERIES; i++) {
        one->answers[i] = one->work->is_ray
                              ? one->engine->cast_ray(one->self, one->origins[i],
                                                      qd_scale(one->directions[i], size))
                              : one->engine->query_circle(one->self, one->origins[i], size);
    }
}

static qd_vec2 random_point(qd_random *random, double margin) {
    const double x = qd_random_between(random, margin, SIDE - margin);
    return (qd_vec2){x, qd_random_between(random, margin, SIDE - margin)};
}

/* They stand still, since Chipmunk widens a body's bounds by its speed. */
static qd_world *make_bodies(qd_random *random, peer_body *bodies) {
    qd_world_def def = qd_world_def_default();
    def.size = (qd_vec2){SIDE, SIDE};
    qd_world *world;
    bench_check(qd_world_create(&def, &world, NULL), NULL);
    for (size_t i = 0; i < BODIES; i++) {
        const double half = qd_random_between(random, 2, 4);
        const bool is_circle = i % 2 == 0;
        bodies[i] = (peer_body){.position = random_point(random, 4),
                                .half = {half, half},
                                .mass = 1,
                                .is_circle = is_circle};
        const double sizes[] = {is_circle ? half : 2 * half, 2 * half};
        qd_body_def body = qd_body_def_default();
        body.shape = is_circle ? qd_shape_circle() : qd_shape_box();
        body.geometry = (qd_geometry){sizes, is_circle ? 1 : 2};
        body.position = bodies[i].position;
        bench_check(qd_world_add_body(world, &body, NULL, NULL), NULL);
    }
    return world;
}

/* Box2D works in floats, so a ray or circle that only grazes a body may go either way. */
static uint32_t count_differences(const side *ours, const side *peer) {
    const double tolerance = ours->work->is_ray ? 0.05 / ours->work->size : 0;
    uint32_t count = 0;
    for (size_t i = 0; i < QUERIES; i++) {
        count += !(fabs(ours->answers[i] - peer->answers[i]) <= tolerance);
    }
    if (count > QUERIES / 200) {
        fprintf(stderr, "%s: a peer differs in %u answers\n", ours->work->name, count);
        exit(1);
    }
    return count;
}

static void query_row(side *sides, const workload *work) {
    double ns[1 + PEERS];
    size_t fastest = 0;
    uint32_t differences = 0;
    for (size_t i = 0; i <= PEERS; i++) {
        sides[i].work = work;
        ns[i] =
            sides[i].engine != NULL ? bench_time(ask, &sides[i], 60).median * 1e6 / QUERIES : NAN;
        if (i > 0 && sides[i].engine != NULL) {
            differences = qd_max_u32(differences, count_differences(sides, &sides[i]));
            fastest = fastest == 0 || ns[i] < ns[fastest] ? i : fastest;
        }
    }
    const double ratio = fastest > 0 ? bench_paired_ratio((bench_side){NULL, ask, &sides[fastest]},
                                                          (bench_side){NULL, ask, sides}, 20)
                                     : NAN;
    bench_row("%s | %s | %s | %s | %s | %s | %u", work->name, bench_figure(ns[0]).text,
              bench_figure(ns[1]).text, bench_figure(ns[2]).text, bench_figure(ns[3]).text,
              bench_ratio(ratio).text, differences);
}

static void against_peers(void) {
    static const workload workloads[] = {{"rays of 50", true, 50},
                                         {"rays of 500", true, 500},
                                         {"circles of radius 10", false, 10},
                                         {"circles of radius 40", false, 40}};
    static const peer_engine ours = {.cast_ray = cast_ray, .query_circle = query_circle};
    static side sides[1 + PEERS] = {{.engine = &ours}};
    static qd_vec2 origins[QUERIES], directions[QUERIES];
#ifdef HAVE_BOX2D
    sides[1].engine = &peer_box2d;
#endif
#ifdef HAVE_CHIPMUNK
    sides[2].engine = &peer_chipmunk_tree;
    sides[3].engine = &peer_chipmunk_hash;
#endif
    qd_random random = {1};
    peer_body *bodies = bench_allocate(BODIES, sizeof *bodies);
    qd_world *world = make_bodies(&random, bodies);
    /* The three disagree on a ray that starts inside a body. */
    for (size_t i = 0; i < QUERIES; i += query_circle(world, origins[i], 0.1) == 0) {
        const double angle = qd_random_between(&random, 0, 2 * QD_PI);
        origins[i] = random_point(&random, MARGIN);
        directions[i] = (qd_vec2){cos(angle), sin(angle)};
    }
    const peer_scene scene = {bodies, BODIES, {SIDE, SIDE}, 1.0 / 60, 6, {0, 0}, 0};
    for (size_t i = 0; i <= PEERS; i++) {
        sides[i].self = i > 0 && sides[i].engine != NULL ? sides[i].engine->create(&scene) : world;
        sides[i].origins = origins;
        sides[i].directions = directions;
    }
    for (size_t i = 0; i < QD_COUNT_OF(workloads); i++) {
        if (bench_wants("%s", workloads[i].name)) {
            query_row(sides, &workloads[i]);
        }
    }
    for (size_t i = 1; i <= PEERS; i++) {
        if (sides[i].engine != NULL) {
            sides[i].engine->destroy(sides[i].self);
        }
    }
    qd_world_destroy(world);
    free(bodies);
}

static void step(void *world) {
    bench_step(world);
}

static void first_query(void *world) {
    query_circle(world, qd_scale(qd_world_get_def(world)->size, 0.5), 10);
}

static void take_in(void *world) {
    bench_check(qd_world_refresh_queries(world, NULL), NULL);
}

static void after_a_step(void) {
    for (uint32_t bodies = 1000; bodies <= BODIES; bodies *= 10) {
        if (bench_wants("%s", bench_count(bodies).text)) {
            qd_world *world = bench_scene("gas", bodies, (qd_jobs){0}, QD_KERNELS_BEST);
            const double ms = bench_time_prepared(step, first_query, world, 100).median;
            const double tree_ms = bench_time_prepared(step, take_in, world, 100).median;
            bench_row("%s | %s | %s | %s", bench_count(bodies).text, bench_figure(ms).text,
                      bench_figure(tree_ms).text, bench_figure(bench_step_ms(world, 100)).text);
            qd_world_destroy(world);
        }
    }
}

int main(int argc, char **argv) {
    static const bench_table tables[] = {
        {"world-queries",
         "query | Quadrille, ns | Box2D | Chipmunk's tree | Chipmunk's hash | against the fastest "
         "| "
         "most answers that differ",
         against_peers},
        {"first-query", "bodies of `gas` | a scan, ms | updating the tree, ms | step, ms",
         after_a_step}};
    return bench_main(argc, argv, tables, QD_COUNT_OF(tables));
}
