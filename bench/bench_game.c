/* What a game turns on, in steps of the same `gas` without it. */
#include "support/scene.h"

#include <quadrille/events.h>

#include <stdlib.h>

enum {
    BULLET_SHARE = 100, /* one body in so many */
    TURNS = 41,
    STEPS_A_TURN = 3
};

typedef struct workload {
    const char *name;
    bool has_collisions, has_events, has_traits, has_bullets;
} workload;

/* Two teams, of which the second does not meet itself. */
static void give_traits(qd_world *world, const workload *work) {
    const uint32_t count = qd_world_item_count(world);
    qd_entity *bodies = bench_allocate(count, sizeof *bodies);
    for (uint32_t item = 0; item < count; item++) {
        bodies[item] = qd_world_entity_of(world, item);
    }
    for (uint32_t i = 0; i < count; i++) {
        double sizes[2];
        qd_body_def def = qd_body_def_default();
        qd_world_get_body_def(world, bodies[i], &def, sizes);
        if (work->has_traits) {
            def.restitution = 0.5;
            def.layers = i % 4 == 0 ? 2 : 1;
            def.mask = i % 4 == 0 ? 1 : 3;
        }
        def.is_bullet = work->has_bullets && i % BULLET_SHARE == 0;
        bench_check(qd_world_set_body(world, bodies[i], &def, NULL), NULL);
    }
    free(bodies);
}

static double turn_ms(qd_world *world) {
    bench_step(world);
    const double start = qd_clock_ms();
    for (int step = 0; step < STEPS_A_TURN; step++) {
        bench_step(world);
    }
    return (qd_clock_ms() - start) / STEPS_A_TURN;
}

/* The number of steps is fixed, since a gas that loses energy changes as it runs. */
static void game_row(const workload *work, const char *broad, uint32_t bodies) {
    qd_world *worlds[2];
    for (int i = 0; i < 2; i++) {
        worlds[i] = bench_scene("gas", bodies, (qd_jobs){0}, QD_KERNELS_BEST);
        bench_check(qd_world_set_broad(worlds[i], broad, NULL), NULL);
    }
    give_traits(worlds[1], work);
    qd_world_record_collisions(worlds[1], work->has_collisions);
    qd_world_record_events(worlds[1], work->has_events);
    double plain[TURNS];
    double ratios[TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
        plain[turn] = turn_ms(worlds[0]);
        ratios[turn] = turn_ms(worlds[1]) / plain[turn];
    }
    uint32_t collisions;
    uint32_t events;
    qd_world_collisions(worlds[1], &collisions);
    qd_world_events(worlds[1], &events);
    bench_row("%s | `%s` | %s | %s | %s | %s", work->name, broad, bench_count(bodies).text,
              bench_count(collisions + events).text,
              bench_figure(qd_timing_of(plain, TURNS).median).text,
              bench_ratio(qd_timing_of(ratios, TURNS).median).text);
    qd_world_destroy(worlds[0]);
    qd_world_destroy(worlds[1]);
}

static void against_plain_gas(void) {
    static const workload workloads[] = {
        {"collisions", .has_collisions = true},
        {"filters, events and restitution 0.5", .has_events = true, .has_traits = true},
        {"bullets, 1 in 100", .has_bullets = true}};
    static const struct {
        const char *broad;
        uint32_t bodies;
    } sizes[] = {{"auto", 10000}, {"auto", 100000}, {"quadtree", 100000}};
    for (size_t i = 0; i < QD_COUNT_OF(workloads); i++) {
        for (size_t j = 0; j < QD_COUNT_OF(sizes); j++) {
            if (bench_wants("%s %s %s", workloads[i].name, sizes[j].broad,
                            bench_count(sizes[j].bodies).text)) {
                game_row(&workloads[i], sizes[j].broad, sizes[j].bodies);
            }
        }
    }
}

int main(int argc, char **argv) {
    static const bench_table tables[] = {
        {"game", "with | broad phase | bodies | records a step | plain step, ms | against it",
         against_plain_gas}};
    return bench_main(argc, argv, tables, QD_COUNT_OF(tables));
}
