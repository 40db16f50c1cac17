/* Paths and field of view beside libtcod, and a crowd under each pattern.
 *
 * bench_tiles [--data FOLDER] [TABLE [ROW]]: the Moving AI maps are in FOLDER/movingai. The default
 * is $QUADRILLE_DATA, or else ../shared/data beside the source. */
#include "base/random.h"
#include "io/choices.h"
#include "io/input.h"
#include "io/maps/map_reader.h"
#include "io/maps/movingai.h"
#include "support/bench.h"
#include "world/agents.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef HAVE_TCOD
#include <libtcod/fov.h>
#include <libtcod/path.h>
#endif

enum {
    QUERIES = 40, /* of each scenario file, evenly spaced, so from its shortest to its longest */
    VIEWPOINTS = 200,
    RADIUS = 30,
    WINDOW = 2 * RADIUS + 1,
    AGENTS = 1000,
    CROWD_STEPS = 600,
    TIME_MS = 60
};

static const char *const MAPS[] = {"16room_000", "AR0011SR",     "Berlin_0_256",
                                   "brc202d",    "maze512-32-0", "random512-10-0"};
static const char *data_folder;
static qd_error error;

static const char *path_of(const char *name, const char *extension) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/movingai/%s%s", data_folder, name, extension);
    return path;
}

static qd_tilemap *load_map(const char *name) {
    qd_map_file file;
    bench_check(qd_map_read(path_of(name, ".map"), (qd_map_options){0}, NULL, &file, &error),
                &error);
    return file.map;
}

typedef struct path_work {
    qd_scenario_query queries[QUERIES];
    qd_searcher *searcher;
    qd_search search;
    bool landmarks;
    bool has_costs; /* so the lengths are not the scenario file's */
} path_work;

typedef struct sight_work {
    const qd_tilemap *map;
    qd_tile viewpoints[VIEWPOINTS];
} sight_work;

#ifdef HAVE_TCOD
static TCOD_Map *peer_map(const qd_tilemap *map, qd_tile_rect part) {
    TCOD_Map *made = TCOD_map_new(part.width, part.height);
    for (int32_t y = 0; y < part.height; y++) {
        for (int32_t x = 0; x < part.width; x++) {
            const bool is_open = !qd_tilemap_is_blocked(map, (qd_tile){part.x + x, part.y + y});
            TCOD_map_set_properties(made, x, y, is_open, is_open);
        }
    }
    return made;
}

typedef struct peer_path_work {
    const qd_scenario_query *queries;
    TCOD_path_t path;
} peer_path_work;

static void find_peer_paths(void *user) {
    const peer_path_work *work = user;
    for (const qd_scenario_query *query = work->queries; query < work->queries + QUERIES; query++) {
        const bool found = TCOD_path_compute(work->path, query->start.x, query->start.y,
                                             query->goal.x, query->goal.y);
        bench_check(found ? QD_OK : QD_ERROR_INPUT, NULL);
    }
}

typedef struct peer_costs {
    int width;
    float *tiles; /* 0 for a wall */
} peer_costs;

static float peer_cost(int from_x, int from_y, int x, int y, void *user) {
    const peer_costs *costs = user;
    return costs->tiles[y * costs->width + x];
}

static double peer_path_ms(const qd_tilemap *map, const path_work *ours) {
    const qd_tile_rect all = qd_sight_window(map, (qd_tile){0, 0}, QD_ANY_RADIUS);
    TCOD_Map *grid = peer_map(map, all);
    peer_costs costs = {all.width, bench_allocate((size_t)all.width * all.height, sizeof(float))};
    for (int32_t i = 0; i < all.width * all.height; i++) {
        const qd_tile tile = {i % all.width, i / all.width};
        costs.tiles[i] = qd_tilemap_is_blocked(map, tile) ? 0 : (float)qd_tilemap_cost(map, tile);
    }
    peer_path_work work = {
        ours->queries, ours->has_costs ? TCOD_path_new_using_function(all.width, all.height,
                                                                      peer_cost, &costs, sqrtf(2))
                                       : TCOD_path_new_using_map(grid, sqrtf(2))};
    const double ms = bench_time(find_peer_paths, &work, TIME_MS).median;
    TCOD_path_delete(work.path);
    free(costs.tiles);
    TCOD_map_delete(grid);
    return ms;
}

static void cast_peer_shadows(void *user) {
    TCOD_Map **windows = user;
    for (int i = 0; i < VIEWPOINTS; i++) {
        TCOD_map_compute_fov(windows[i], RADIUS, RADIUS, RADIUS, true, FOV_SYMMETRIC_SHADOWCAST);
    }
}

/* Cutting out each window is not timed. */
static double peer_sight_ms(const sight_work *ours) {
    TCOD_Map *windows[VIEWPOINTS];
    for (int i = 0; i < VIEWPOINTS; i++) {
        const qd_tile from = ours->viewpoints[i];
        windows[i] =
            peer_map(ours->map, (qd_tile_rect){from.x - RADIUS, from.y - RADIUS, WINDOW, WINDOW});
    }
    const double ms = bench_time(cast_peer_shadows, windows, TIME_MS).median;
    for (int i = 0; i < VIEWPOINTS; i++) {
        TCOD_map_delete(windows[i]);
    }
    return ms;
}
#else
static double peer_path_ms(const qd_tilemap *map, const path_work *ours) {
    return NAN;
}

static double peer_sight_ms(const sight_work *ours) {
    return NAN;
}
#endif

static void find_paths(void *user) {
    const path_work *work = user;
    qd_path_def def = qd_path_def_default();
    def.search = work->search;
    def.landmarks = work->landmarks;
    for (const qd_scenario_query *query = work->queries; query < work->queries + QUERIES; query++) {
        def.start = query->start;
        def.goal = query->goal;
        bench_check(qd_searcher_begin(work->searcher, &def, &error), &error);
        bench_check(qd_searcher_run(work->searcher, QD_WHOLE_SEARCH, &error), &error);
        const double excess = qd_searcher_path(work->searcher)->length - query->length;
        bench_check((work->has_costs ? -excess : fabs(excess)) <= QD_SCENARIO_TOLERANCE
                        ? QD_OK
                        : QD_ERROR_INPUT,
                    NULL);
    }
}

static void choose_queries(const char *name, const qd_tilemap *map, path_work *work) {
    qd_memory memory = {0};
    qd_scenario all = {0};
    bench_check(qd_scenario_read(path_of(name, ".map.scen"), map, &memory, &all, &error), &error);
    for (uint32_t i = 0; i < QUERIES; i++) {
        work->queries[i] = all.items[(2 * i + 1) * all.count / (2 * QUERIES)];
    }
    QD_ARRAY_FREE(&memory, &all);
}

static bench_text microseconds_each(double ms, int count) {
    return bench_figure(ms * 1000 / count);
}

/* Squares of 8 tiles a side: half cost 1, a quarter 1.5 and a quarter 3. */
static void lay_costs(qd_tilemap *map) {
    static const double costs[] = {1, 1, 1.5, 3};
    for (qd_tile tile = {0, 0}; tile.y < qd_tilemap_height(map); tile.y++) {
        for (tile.x = 0; tile.x < qd_tilemap_width(map); tile.x++) {
            const uint64_t square = (uint64_t)(tile.y / 8) * QD_MAX_MAP_SIDE + tile.x / 8;
            bench_check(qd_tilemap_set_cost(map, tile, costs[qd_mix(square) % 4], &error), &error);
        }
    }
}

static double measure_landmarks_ms(const path_work *work) {
    const qd_path_def def = {sizeof def, work->queries[0].start, work->queries[0].goal,
                             .landmarks = true};
    const double began = qd_clock_ms();
    bench_check(qd_searcher_begin(work->searcher, &def, &error), &error);
    return qd_clock_ms() - began;
}

/* libtcod, A*, and a quicker search: by jump points, or with costs by landmarks. */
static void compare_paths(bool has_costs) {
    double astar_logs = 0, quicker_logs = 0, rows = 0;
    for (size_t i = 0; i < QD_COUNT_OF(MAPS); i++) {
        if (!bench_wants("%s", MAPS[i])) {
            continue;
        }
        qd_tilemap *map = load_map(MAPS[i]);
        if (has_costs) {
            lay_costs(map);
        }
        path_work work = {.search = QD_SEARCH_ASTAR, .has_costs = has_costs};
        choose_queries(MAPS[i], map, &work);
        bench_check(qd_searcher_create(map, NULL, &work.searcher, &error), &error);
        const double peer = peer_path_ms(map, &work);
        const double astar = bench_time(find_paths, &work, TIME_MS).median;
        const bench_text measuring =
            has_costs ? bench_figure(measure_landmarks_ms(&work)) : (bench_text){""};
        work.landmarks = has_costs;
        work.search = has_costs ? QD_SEARCH_ASTAR : QD_SEARCH_JPS;
        const double quicker = bench_time(find_paths, &work, TIME_MS).median;
        bench_row("%s | %s | %s | %s%s%s | %s | %s", MAPS[i], microseconds_each(peer, QUERIES).text,
                  microseconds_each(astar, QUERIES).text, microseconds_each(quicker, QUERIES).text,
                  has_costs ? " | " : "", measuring.text, bench_ratio(peer / astar).text,
                  bench_ratio(peer / quicker).text);
        astar_logs += log(peer / astar);
        quicker_logs += log(peer / quicker);
        rows++;
        qd_searcher_destroy(work.searcher);
        qd_tilemap_destroy(map);
    }
    bench_row("geometric mean | | | |%s %s | %s", has_costs ? " |" : "",
              bench_ratio(exp(astar_logs / rows)).text, bench_ratio(exp(quicker_logs / rows)).text);
}

static void paths(void) {
    compare_paths(false);
}

static void paths_with_costs(void) {
    compare_paths(true);
}

static void cast_shadows(void *user) {
    const sight_work *work = user;
    uint8_t seen[WINDOW * WINDOW];
    for (int i = 0; i < VIEWPOINTS; i++) {
        qd_sight_field(work->map, QD_SIGHT_SHADOW, work->viewpoints[i], RADIUS, seen);
    }
}

static void sight(void) {
    for (size_t i = 0; i < QD_COUNT_OF(MAPS); i++) {
        if (!bench_wants("%s", MAPS[i])) {
            continue;
        }
        qd_tilemap *map = load_map(MAPS[i]);
        sight_work work = {.map = map};
        qd_random random = {1};
        for (int found = 0; found < VIEWPOINTS;) {
            qd_tile *tile = &work.viewpoints[found];
            tile->x = (int32_t)qd_random_below(&random, (uint32_t)qd_tilemap_width(map));
            tile->y = (int32_t)qd_random_below(&random, (uint32_t)qd_tilemap_height(map));
            found += !qd_tilemap_is_blocked(map, *tile);
        }
        const double peer = peer_sight_ms(&work);
        const double ours = bench_time(cast_shadows, &work, TIME_MS).median;
        bench_row("%s | %s | %s | %s", MAPS[i], microseconds_each(peer, VIEWPOINTS).text,
                  microseconds_each(ours, VIEWPOINTS).text, bench_ratio(peer / ours).text);
        qd_tilemap_destroy(map);
    }
}

/* A map as `quadrille run` opens it. All of its agents ask for a path in the first step. */
static qd_world *crowded_world(qd_search search, bool landmarks, qd_pattern pattern,
                               bool has_bodies) {
    qd_input_options options = qd_input_options_default();
    options.agents = AGENTS;
    options.bodies = has_bodies ? QD_NOT_GIVEN : 0;
    options.search = qd_searches.items[search].name;
    options.heuristic = landmarks ? "landmarks" : NULL;
    options.pattern = qd_patterns.items[pattern].name;
    const qd_world_def host = qd_world_def_default();
    qd_input input;
    bench_check(qd_input_open(path_of(MAPS[0], ".map"), &options, &host, &input, &error), &error);
    return input.world;
}

static double step_ms(qd_world *world) {
    const double began = qd_clock_ms();
    bench_check(qd_world_step(world, &error), &error);
    return qd_clock_ms() - began;
}

/* Over each agent's latest path. */
static double median_wait(const qd_world *world) {
    double waits[AGENTS];
    qd_agent_info info;
    for (uint32_t agent = 0; qd_world_get_agent(world, agent, &info); agent++) {
        waits[agent] = info.waited * qd_world_def_default().dt;
    }
    return qd_timing_of(waits, AGENTS).median;
}

/* The first half of the run takes in the rush at the start; the second is the steady state. */
static void crowd_row(qd_search search, bool landmarks, qd_pattern pattern, bool has_bodies) {
    char label[64];
    snprintf(label, sizeof label, "%s %s, %s",
             landmarks ? "landmarks" : qd_searches.items[search].name,
             qd_patterns.items[pattern].name, has_bodies ? "with bodies" : "alone");
    if (!bench_wants("%s", label)) {
        return;
    }
    qd_world *world = crowded_world(search, landmarks, pattern, has_bodies);
    double samples[2 * CROWD_STEPS];
    double first_wait = NAN; /* all ask at once, so the median is the time to serve half */
    for (int step = 0; step < 2 * CROWD_STEPS; step++) {
        samples[step] = step_ms(world);
        if (isnan(first_wait) && qd_world_get_agents_stats(world)->searches >= AGENTS / 2) {
            first_wait = qd_world_get_stats(world)->time;
        }
    }
    const qd_timing steady = qd_timing_of(samples + CROWD_STEPS, CROWD_STEPS);
    const qd_timing whole = qd_timing_of(samples, QD_COUNT_OF(samples));
    const double wait = median_wait(world);
    bench_row("%s | %s | %s | %s | %s | %s | %s", label, bench_figure(steady.median).text,
              bench_figure(whole.max).text, bench_ratio(steady.p99 / steady.median).text,
              bench_ratio(whole.p99 / whole.median).text, bench_figure(wait).text,
              bench_figure(first_wait).text);
    qd_world_destroy(world);
}

static void crowd(void) {
    for (int has_bodies = 1; has_bodies >= 0; has_bodies--) {
        crowd_row(QD_SEARCH_ASTAR, false, QD_PATTERN_INTERLACED, has_bodies);
        crowd_row(QD_SEARCH_ASTAR, false, QD_PATTERN_POOL, has_bodies);
        crowd_row(QD_SEARCH_JPS, false, QD_PATTERN_INTERLACED, has_bodies);
        crowd_row(QD_SEARCH_JPS, false, QD_PATTERN_POOL, has_bodies);
    }
    crowd_row(QD_SEARCH_ASTAR, false, QD_PATTERN_BLOCKING, false);
    crowd_row(QD_SEARCH_ASTAR, true, QD_PATTERN_INTERLACED, false);
    crowd_row(QD_SEARCH_ASTAR, true, QD_PATTERN_POOL, false);
}

static double searches_a_second(uint32_t workers) {
    qd_world *world = crowded_world(QD_SEARCH_ASTAR, false, QD_PATTERN_POOL, false);
    qd_agents_def def = *qd_world_get_agents_def(world);
    def.workers = workers;
    bench_check(qd_world_set_agents(world, &def, &error), &error);
    step_ms(world); /* the first builds the walls */
    double ms = 0;
    while (qd_world_get_agents_stats(world)->searches < AGENTS / 2) {
        ms += step_ms(world);
    }
    const double rate = (double)qd_world_get_agents_stats(world)->searches * 1000 / ms;
    qd_world_destroy(world);
    return rate;
}

static void pool(void) {
    const double one = searches_a_second(1);
    const double two = searches_a_second(2);
    bench_row("astar | %s | %s | %s", bench_figure(one).text, bench_figure(two).text,
              bench_ratio(two / one).text);
}

int main(int argc, char **argv) {
    static const bench_table tables[] = {
        {"tiles-paths", "map | libtcod A*, µs | astar, µs | jps, µs | astar gains | jps gains",
         paths},
        {"tiles-costs",
         "map | libtcod A*, µs | astar, µs | by landmarks, µs | measuring them, ms | astar gains | "
         "landmarks gain",
         paths_with_costs},
        {"tiles-sight", "map | libtcod, µs | shadow, µs | gain", sight},
        {"tiles-crowd",
         "1,000 agents | median step, ms | worst, ms | p99 over median, steady | with the "
         "start | median wait, s, steady | at the start",
         crowd},
        {"tiles-pool", "searches a second | one worker | two | gain", pool},
    };
    data_folder = getenv("QUADRILLE_DATA") != NULL ? getenv("QUADRILLE_DATA") : DEFAULT_DATA;
    if (argc > 2 && strcmp(argv[1], "--data") == 0) {
        data_folder = argv[2];
        argv[2] = argv[0];
        argv += 2;
        argc -= 2;
    }
    if (access(path_of(MAPS[0], ".map"), R_OK) != 0) {
        fprintf(stderr, "skipped: the Moving AI maps are not in %s/movingai\n", data_folder);
        return 0;
    }
    return bench_main(argc, argv, tables, QD_COUNT_OF(tables));
}
