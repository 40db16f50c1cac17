/* Flow fields beside libtcod's Dijkstra map, and the horde beside the gas.
 *
 * The Moving AI maps are in $QUADRILLE_DATA/movingai, or else in ../shared/data beside the source.
 */
#include "geom/turn.h"
#include "io/maps/map_reader.h"
#include "io/maps/movingai.h"
#include "support/scene.h"

#include <quadrille/field.h>

#include <stdio.h>
#include <stdlib.h>

#ifdef HAVE_TCOD
#include <libtcod/fov.h>
#include <libtcod/path.h>
#endif

enum {
    TURN_MS = 20,
    HORDE = 50000,
    STRETCH = 300, /* steps */
    STRETCHES = 4,
    LAP = 720 /* steps */
};

static qd_error error;

typedef struct field_work {
    qd_field *field;
    qd_field_def def;
} field_work;

static void make_field(void *user) {
    const field_work *work = user;
    bench_check(qd_field_begin(work->field, &work->def, &error), &error);
    bench_check(qd_field_run(work->field, QD_WHOLE_SEARCH, &error), &error);
}

#ifdef HAVE_TCOD
typedef struct peer_work {
    TCOD_dijkstra_t dijkstra;
    qd_tile goal;
} peer_work;

static void make_peer_field(void *user) {
    const peer_work *work = user;
    TCOD_dijkstra_compute(work->dijkstra, work->goal.x, work->goal.y);
}

static double gain_over_peer(const qd_tilemap *map, field_work *ours) {
    const int32_t width = qd_tilemap_width(map);
    TCOD_Map *grid = TCOD_map_new(width, qd_tilemap_height(map));
    for (int32_t i = 0; i < width * qd_tilemap_height(map); i++) {
        const bool is_open = !qd_tilemap_is_blocked(map, (qd_tile){i % width, i / width});
        TCOD_map_set_properties(grid, i % width, i / width, is_open, is_open);
    }
    peer_work peer = {TCOD_dijkstra_new(grid, sqrtf(2)), ours->def.goals[0]};
    const double gain = bench_paired_ratio((bench_side){NULL, make_peer_field, &peer},
                                           (bench_side){NULL, make_field, ours}, TURN_MS);
    TCOD_dijkstra_delete(peer.dijkstra);
    TCOD_map_delete(grid);
    return gain;
}
#else
static double gain_over_peer(const qd_tilemap *map, field_work *ours) {
    return NAN;
}
#endif

/* To the goal of the scenario's last query, which is in the map's main region. */
static void field_row(const char *name, const char *path) {
    qd_map_file file;
    bench_check(qd_map_read(path, (qd_map_options){0}, NULL, &file, &error), &error);
    char queries[FILENAME_MAX + sizeof ".scen"];
    snprintf(queries, sizeof queries, "%s.scen", path);
    qd_memory memory = {0};
    qd_scenario all = {0};
    bench_check(qd_scenario_read(queries, file.map, &memory, &all, &error), &error);
    field_work work = {.def = qd_field_def_default()};
    work.def.goals = &all.items[all.count - 1].goal;
    work.def.goal_count = 1;
    bench_check(qd_field_create(file.map, NULL, &work.field, &error), &error);
    const double plain = bench_time(make_field, &work, TURN_MS).median;
    const double gain = gain_over_peer(file.map, &work);
    work.def.smooth = true;
    const double smooth = bench_time(make_field, &work, TURN_MS).median;
    bench_row("%s | %s | %s | %s", name, bench_figure(plain).text, bench_ratio(gain).text,
              bench_figure(smooth).text);
    qd_field_destroy(work.field);
    QD_ARRAY_FREE(&memory, &all);
    qd_tilemap_destroy(file.map);
}

static void fields(void) {
    static const char *const maps[] = {"16room_000", "AR0011SR",     "Berlin_0_256",
                                       "brc202d",    "maze512-32-0", "random512-10-0"};
    const char *folder = getenv("QUADRILLE_DATA") != NULL ? getenv("QUADRILLE_DATA") : DEFAULT_DATA;
    for (size_t i = 0; i < QD_COUNT_OF(maps); i++) {
        char path[FILENAME_MAX];
        snprintf(path, sizeof path, "%s/movingai/%s.map", folder, maps[i]);
        FILE *file = fopen(path, "rb");
        if (file == NULL) {
            fprintf(stderr, "skipped: there is no %s\n", path);
            continue;
        }
        fclose(file);
        if (bench_wants("%s", maps[i])) {
            field_row(maps[i], path);
        }
    }
}

/* The goal goes round the level, fast enough that a field is always being made. */
static double chase_ms(qd_world *world) {
    const qd_vec2 size = qd_world_get_def(world)->size;
    const qd_vec2 turn = qd_turn_of(2 * QD_PI * (double)qd_world_get_stats(world)->steps / LAP);
    const qd_vec2 goal = qd_multiply(size, qd_add_scaled((qd_vec2){0.5, 0.5}, turn, 0.37));
    const double began = qd_clock_ms();
    bench_check(qd_world_steer_all(world, UINT32_MAX, goal, &error), &error);
    bench_step(world);
    return qd_clock_ms() - began;
}

/* The two take turns of ten steps. The horde starts spread out, and packs as it goes. */
static void horde(void) {
    qd_world *crowd = bench_scene_unsettled("horde", HORDE, bench_jobs(1), QD_KERNELS_BEST);
    qd_world *gas = bench_scene("gas", HORDE, bench_jobs(1), QD_KERNELS_BEST);
    for (int stretch = 0; stretch < STRETCHES; stretch++) {
        double ours[STRETCH], plain[STRETCH], fields_ms = 0;
        for (int step = 0; step < STRETCH; step++) {
            ours[step] = chase_ms(crowd);
            fields_ms += qd_world_phase_ms(crowd, QD_PHASE_AGENTS) / STRETCH;
            for (int i = step - 9; step % 10 == 9 && i <= step; i++) {
                const double began = qd_clock_ms();
                bench_step(gas);
                plain[i] = qd_clock_ms() - began;
            }
        }
        const qd_timing timing = qd_timing_of(ours, STRETCH);
        const double base = qd_timing_of(plain, STRETCH).median;
        bench_row("%d to %d | %s | %s | %s | %s | %s", stretch * STRETCH, (stretch + 1) * STRETCH,
                  bench_figure(timing.median).text, bench_figure(fields_ms).text,
                  bench_ratio(timing.p99 / timing.median).text, bench_figure(base).text,
                  bench_ratio(timing.median / base).text);
    }
    qd_world_destroy(gas);
    qd_world_destroy(crowd);
}

int main(int argc, char **argv) {
    static const bench_table tables[] = {
        {"field-maps", "map | a whole field, ms | gain over libtcod | smooth, ms", fields},
        {"field-horde",
         "steps | horde, ms | of that, making fields | p99 over median | gas, ms | horde over gas",
         horde},
    };
    return bench_main(argc, argv, tables, QD_COUNT_OF(tables));
}
