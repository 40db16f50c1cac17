/* A crowd that packs round one point, against `gas` and against the peers. */
#include "base/random.h"
#include "geom/vec2.h"
#include "peers/peers.h"
#include "support/scene.h"

#include <stdlib.h>

enum {
    BODIES = 5000,
    GATHERING_STEPS = 300,
    PACKED_STEPS = 1100,
    PEER_SETTLING_STEPS = 20,
    TURN_MS = 20
};

static const double SIDE = 2000;
static const double RADIUS = 6;
static const double SPEED = 90;

static qd_world *crowd_after(uint32_t bodies, uint32_t steps, uint32_t threads) {
    const double side = SIDE * sqrt((double)bodies / BODIES);
    qd_world_def def = qd_world_def_default();
    def.size = (qd_vec2){side, side};
    def.broad = "auto";
    def.jobs = bench_jobs(threads);
    qd_world *world;
    bench_check(qd_world_create(&def, &world, NULL), NULL);
    qd_body_def body = qd_body_def_default();
    body.shape = qd_shape_circle();
    body.geometry = (qd_geometry){&RADIUS, 1};
    body.steer = (qd_steer){{side / 2, side / 2}, SPEED};
    qd_random random = {1};
    for (uint32_t i = 0; i < bodies; i++) {
        body.position.x = qd_random_between(&random, RADIUS, side - RADIUS);
        body.position.y = qd_random_between(&random, RADIUS, side - RADIUS);
        bench_check(qd_world_add_body(world, &body, NULL, NULL), NULL);
    }
    for (uint32_t step = 0; step < steps; step++) {
        bench_step(world);
    }
    return world;
}

static void against_gas(void) {
    static const struct {
        const char *name;
        uint32_t bodies, steps, threads;
    } rows[] = {{"gathering", BODIES, GATHERING_STEPS, 1},
                {"packed", BODIES, PACKED_STEPS, 1},
                {"packed", BODIES, PACKED_STEPS, 2},
                {"gathering", 10 * BODIES, PACKED_STEPS, 1}};
    for (size_t i = 0; i < QD_COUNT_OF(rows); i++) {
        const bench_text bodies = bench_count(rows[i].bodies);
        if (!bench_wants("%s %s", rows[i].name, bodies.text)) {
            continue;
        }
        qd_world *crowd = crowd_after(rows[i].bodies, rows[i].steps, rows[i].threads);
        qd_world *gas =
            bench_scene("gas", rows[i].bodies, bench_jobs(rows[i].threads), QD_KERNELS_BEST);
        const double ms = bench_step_ms(crowd, TURN_MS);
        bench_row("%s | %s | %u | %s | %s", rows[i].name, bodies.text, rows[i].threads,
                  bench_figure(ms).text,
                  bench_ratio(bench_step_ratio(crowd, gas, TURN_MS / 4.0)).text);
        qd_world_destroy(crowd);
        qd_world_destroy(gas);
    }
}

static void step_world(void *world) {
    bench_step(world);
}

static peer_scene peer_scene_of(const qd_world *crowd) {
    const qd_body_slice *slice = qd_world_slice(crowd, 0);
    peer_body *bodies = bench_allocate(slice->count, sizeof *bodies);
    for (uint32_t row = 0; row < slice->count; row++) {
        bodies[row] = (peer_body){.position = slice->position[row],
                                  .half = slice->half[row],
                                  .mass = slice->mass[row],
                                  .is_circle = true};
    }
    const qd_world_def *def = qd_world_get_def(crowd);
    return (peer_scene){bodies,     slice->count,       def->size, def->dt,
                        2 * RADIUS, slice->steer[0].to, SPEED};
}

/* A peer starts from our packed crowd, since it would take minutes to pack its own. */
static void against_peers(void) {
    static const struct {
        const char *name;
        const peer_engine *engine;
    } peers[] = {
#ifdef HAVE_CHIPMUNK
        {"Chipmunk, tree", &peer_chipmunk_tree},
        {"Chipmunk, hash", &peer_chipmunk_hash},
#endif
#ifdef HAVE_BOX2D
        {"Box2D", &peer_box2d},
#endif
        {NULL, NULL}};
    qd_world *crowd = crowd_after(BODIES, PACKED_STEPS, 1);
    const peer_scene scene = peer_scene_of(crowd);
    for (size_t i = 0; peers[i].engine != NULL; i++) {
        if (!bench_wants("%s", peers[i].name)) {
            continue;
        }
        const peer_engine *engine = peers[i].engine;
        void *peer = engine->create(&scene);
        for (int step = 0; step < PEER_SETTLING_STEPS; step++) {
            engine->step(peer);
        }
        const double ratio = bench_paired_ratio((bench_side){NULL, engine->step, peer},
                                                (bench_side){NULL, step_world, crowd}, TURN_MS);
        bench_row("%s | %s | %s", peers[i].name,
                  bench_figure(bench_time(engine->step, peer, TURN_MS).median).text,
                  bench_ratio(ratio).text);
        engine->destroy(peer);
    }
    free((void *)scene.bodies);
    qd_world_destroy(crowd);
}

int main(int argc, char **argv) {
    static const bench_table tables[] = {
        {"crowd-gas", "crowd | bodies | threads | ms a step | in steps of `gas`", against_gas},
        {"crowd-peers", "peer | ms a step | our lead", against_peers}};
    return bench_main(argc, argv, tables, QD_COUNT_OF(tables));
}
