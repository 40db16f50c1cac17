/* The broad phases alone, through the public interface, on one thread: building from a list of
 * boxes and finding all its pairs. */
#include "base/random.h"
#include "broad/registry.h"
#include "geom/survey.h"
#include "peers/peers.h"
#include "support/bench.h"
#include "support/scene.h"
#include "world/state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FRAMES = 12, /* played forward and back */
    ROUNDS = 6,
    ROUND_MS = 8,
    SETTLING_MS = 200,
    MOST_ALGORITHMS = 16,
    MOST_FOR_BRUTE_FORCE = 1000,
    LINE_SIZE = 1024
};

/* As in `gas`, but placed without regard to each other. */
static const double AREA_PER_BOX = 160;

typedef struct film {
    qd_box *boxes; /* frame after frame, and then room for the one being shown */
    uint32_t count;
} film;

static film film_of_random(uint32_t count, uint32_t stationary_percent) {
    const film made = {bench_allocate((size_t)(FRAMES + 1) * count, sizeof(qd_box)), count};
    const double side = sqrt(AREA_PER_BOX * count);
    qd_random random = {count};
    for (uint32_t i = 0; i < count; i++) {
        const qd_vec2 centre = {qd_random_between(&random, 0, side),
                                qd_random_between(&random, 0, side)};
        const qd_vec2 half = {qd_random_between(&random, 2, 4), qd_random_between(&random, 2, 4)};
        const double speed =
            i * 37 % 100 < stationary_percent ? 0 : qd_random_between(&random, 0, 1);
        const qd_vec2 travel = qd_scale(qd_random_direction(&random), speed);
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            made.boxes[(size_t)frame * count + i] =
                qd_box_around(qd_add_scaled(centre, travel, frame), half);
        }
    }
    return made;
}

/* In order of id, as `run --trace` writes them. */
static film film_of_scene(const char *scene, uint32_t count) {
    qd_world *world = bench_scene(scene, count, (qd_jobs){0}, QD_KERNELS_BEST);
    const film made = {bench_allocate((size_t)(FRAMES + 1) * world->bodies.count, sizeof(qd_box)),
                       world->bodies.count};
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        bench_step(world);
        for (uint32_t item = 0; item < made.count; item++) {
            const qd_body_ref body = qd_bodies_at(&world->bodies, item);
            made.boxes[(size_t)frame * made.count + body.slice->id[body.row]] =
                qd_bodies_box(&world->bodies, item);
        }
    }
    qd_world_destroy(world);
    return made;
}

typedef struct player {
    const film *film;
    qd_broad *broad; /* NULL for the R-tree */
    uint32_t played;
    uint64_t pairs, first_pairs;
} player;

static bool count_pairs(void *user, const qd_pair *pairs, uint32_t count) {
    (void)pairs;
    ((player *)user)->pairs += count;
    return true;
}

static qd_box *frame_of(const film *shown, uint32_t frame) {
    return shown->boxes + (size_t)frame * shown->count;
}

/* Into one array, as a game updates its boxes in place. */
static void next_frame(void *user) {
    player *self = user;
    const uint32_t place = self->played++ % (2 * FRAMES - 2);
    memcpy(frame_of(self->film, FRAMES),
           frame_of(self->film, place < FRAMES ? place : 2 * FRAMES - 2 - place),
           self->film->count * sizeof(qd_box));
}

static void play_frame(void *user) {
    player *self = user;
    const qd_box *boxes = frame_of(self->film, FRAMES);
    self->pairs = 0;
    if (self->broad != NULL) {
        bench_check(qd_broad_build(self->broad, boxes, self->film->count, qd_bounds_in_array, NULL),
                    NULL);
        bench_check(qd_broad_pairs(self->broad, count_pairs, self, NULL), NULL);
    }
#ifdef HAVE_BOOST
    if (self->broad == NULL) {
        self->pairs = peer_rtree_pairs(boxes, self->film->count);
    }
#endif
    self->first_pairs = self->played == 1 ? self->pairs : self->first_pairs;
}

/* Each algorithm's time for a frame, in the registry's order; NaN for one that was left out. */
typedef struct race {
    double ms[MOST_ALGORITHMS];
    double peer_ms;
} race;

static bench_text spec_of(uint32_t index, const char *cache) {
    bench_text spec;
    snprintf(spec.text, sizeof spec.text, "%s:cache=%s", qd_broad_algorithm_name(index), cache);
    return spec;
}

static player start_player(const film *shown, uint32_t index, const char *cache) {
    const bench_text spec = spec_of(index, cache);
    qd_broad_def def = qd_broad_def_default();
    def.algorithm = spec.text;
    player made = {.film = shown};
    bench_check(qd_broad_create(&def, &made.broad, NULL), NULL);
    for (const double end = qd_clock_ms() + SETTLING_MS;
         made.played < 2 * FRAMES && qd_clock_ms() < end;) {
        next_frame(&made);
        play_frame(&made);
    }
    return made;
}

static void check_pairs(uint64_t found, uint64_t expected) {
    bench_check(found == expected ? QD_OK : QD_ERROR_ARGUMENT,
                &(qd_error){.message = "two algorithms found different numbers of pairs"});
}

static double time_turn(player *self, double budget_ms) {
    return bench_time_prepared(next_frame, play_frame, self, budget_ms).median;
}

/* They take turns, so that a busy moment on the machine falls on all alike. `peer` may be NULL. */
static race run_race(const film *shown, const char *cache, player *peer) {
    const uint32_t count = qd_spec_count(NULL);
    player players[MOST_ALGORITHMS] = {{0}};
    race result = {.peer_ms = NAN};
    for (uint32_t i = 0; i < count; i++) {
        result.ms[i] = NAN;
        if (!qd_registry_algorithm(i)->info.is_quadratic || shown->count <= MOST_FOR_BRUTE_FORCE) {
            players[i] = start_player(shown, i, cache);
            check_pairs(players[i].first_pairs, players[0].first_pairs);
        }
    }
    const double budget_ms = shown->count <= MOST_FOR_BRUTE_FORCE ? ROUND_MS / 4.0 : ROUND_MS;
    for (uint32_t turn = 0; turn < ROUNDS * count; turn++) {
        const uint32_t i = turn % count;
        if (players[i].broad != NULL) {
            result.ms[i] = fmin(result.ms[i], time_turn(&players[i], budget_ms));
        }
        if (i == 0 && peer != NULL) {
            result.peer_ms = fmin(result.peer_ms, time_turn(peer, budget_ms));
            check_pairs(peer->first_pairs, players[0].first_pairs);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        qd_broad_destroy(players[i].broad);
    }
    return result;
}

static race race_once(film shown) {
    const race result = run_race(&shown, "auto", NULL);
    free(shown.boxes);
    return result;
}

/* Prints a row for each algorithm that ran, with a column for each race. */
static void print_races(const race *races, uint32_t count, double scale,
                        bench_text (*format)(double)) {
    for (uint32_t i = 0; i < qd_spec_count(NULL); i++) {
        char line[LINE_SIZE];
        qd_text text = qd_text_over(line, sizeof line);
        for (uint32_t column = 0; column < count; column++) {
            qd_text_add(&text, " | %s", format(races[column].ms[i] * scale).text);
        }
        if (!isnan(races[0].ms[i])) {
            bench_row("`%s`%s", qd_broad_algorithm_name(i), line);
        }
    }
}

/* Each algorithm's time on one film over its time on another, in place of its time. */
static race ratios_of(film above, const char *above_cache, film below, const char *below_cache) {
    race ratios = {.peer_ms = NAN};
    for (uint32_t i = 0; i < qd_spec_count(NULL); i++) {
        ratios.ms[i] = NAN;
        if (!qd_registry_algorithm(i)->info.is_quadratic) {
            player sides[] = {start_player(&above, i, above_cache),
                              start_player(&below, i, below_cache)};
            ratios.ms[i] =
                bench_paired_ratio((bench_side){next_frame, play_frame, &sides[0]},
                                   (bench_side){next_frame, play_frame, &sides[1]}, ROUND_MS);
            qd_broad_destroy(sides[0].broad);
            qd_broad_destroy(sides[1].broad);
        }
    }
    free(above.boxes);
    free(below.boxes);
    return ratios;
}

static void against_rtree(void) {
    const film shown = film_of_random(100000, 0);
#ifdef HAVE_BOOST
    const race result = run_race(&shown, "off", &(player){.film = &shown});
#else
    const race result = run_race(&shown, "off", NULL);
#endif
    bench_row("Boost's packed R-tree | %s |", bench_figure(result.peer_ms).text);
    for (uint32_t i = 0; i < qd_spec_count(NULL); i++) {
        const qd_algorithm *algorithm = qd_registry_algorithm(i);
        const double lead = result.peer_ms / result.ms[i];
        if (!algorithm->info.is_quadratic) {
            bench_row("`%s` | %s | %s", algorithm->info.name, bench_figure(result.ms[i]).text,
                      bench_ratio(lead).text);
        }
    }
    free(shown.boxes);
}

static const char *const SCENES[] = {"gas",       "clustered",     "mixed-sizes",
                                     "long-thin", "mostly-static", "one-spot"};

static void on_scenes(void) {
    race races[QD_COUNT_OF(SCENES)];
    char line[LINE_SIZE];
    qd_text text = qd_text_over(line, sizeof line);
    for (uint32_t scene = 0; scene < QD_COUNT_OF(SCENES); scene++) {
        races[scene] = race_once(film_of_scene(SCENES[scene], 10000));
        double best = INFINITY;
        double automatic = NAN;
        for (uint32_t i = 0; i < qd_spec_count(NULL); i++) {
            const bool is_auto = qd_registry_algorithm(i) == &qd_algorithm_auto;
            best = is_auto ? best : fmin(best, races[scene].ms[i]);
            automatic = is_auto ? races[scene].ms[i] : automatic;
        }
        qd_text_add(&text, " | %s", bench_ratio(automatic / best).text);
    }
    print_races(races, QD_COUNT_OF(SCENES), 1, bench_figure);
    bench_row("`auto` over the best of the rest%s", line);
}

static void at_ten_times(void) {
    race growth[3];
    for (uint32_t scene = 0; scene < QD_COUNT_OF(growth); scene++) {
        growth[scene] = ratios_of(film_of_scene(SCENES[scene], 100000), "auto",
                                  film_of_scene(SCENES[scene], 10000), "auto");
    }
    print_races(growth, QD_COUNT_OF(growth), 1, bench_ratio);
}

static race cache_gains_in_world(void) {
    race gains = {.peer_ms = NAN};
    qd_world *plain = bench_scene("mostly-static", 100000, (qd_jobs){0}, QD_KERNELS_BEST);
    qd_world *cached = bench_scene("mostly-static", 100000, (qd_jobs){0}, QD_KERNELS_BEST);
    for (uint32_t i = 0; i < qd_spec_count(NULL); i++) {
        gains.ms[i] = NAN;
        if (!qd_registry_algorithm(i)->info.is_quadratic) {
            bench_check(qd_world_set_broad(plain, spec_of(i, "off").text, NULL), NULL);
            bench_check(qd_world_set_broad(cached, spec_of(i, "auto").text, NULL), NULL);
            gains.ms[i] = bench_step_ratio(plain, cached, ROUND_MS);
        }
    }
    qd_world_destroy(plain);
    qd_world_destroy(cached);
    return gains;
}

static void with_cache(void) {
    race gains[3];
    for (uint32_t i = 0, count = 10000; i < 2; i++, count *= 10) {
        gains[i] = ratios_of(film_of_random(count, 90), "off", film_of_random(count, 90), "auto");
    }
    gains[2] = cache_gains_in_world();
    print_races(gains, QD_COUNT_OF(gains), 1, bench_ratio);
}

static void at_the_small_end(void) {
    static const uint32_t counts[] = {100, 300, 1000};
    static const uint32_t percents[] = {10, 50, 90};
    race races[QD_COUNT_OF(counts) * QD_COUNT_OF(percents)];
    for (uint32_t i = 0; i < QD_COUNT_OF(races); i++) {
        races[i] = race_once(
            film_of_random(counts[i / QD_COUNT_OF(percents)], percents[i % QD_COUNT_OF(percents)]));
    }
    print_races(races, QD_COUNT_OF(races), 1000, bench_figure);
}

int main(int argc, char **argv) {
    static const bench_table tables[] = {
        {"boxes-rtree", "algorithm | ms | against the R-tree", against_rtree},
        {"boxes-scenes",
         "ms | `gas` | `clustered` | `mixed-sizes` | `long-thin` | `mostly-static` | `one-spot`",
         on_scenes},
        {"boxes-growth", "100,000 over 10,000 | `gas` | `clustered` | `mixed-sizes`", at_ten_times},
        {"boxes-cache",
         "gain from the cache | 10,000 boxes | 100,000 boxes | a whole step of `mostly-static`, "
         "100,000",
         with_cache},
        {"boxes-small",
         "µs | 100 boxes, 10% still | 50% | 90% | 300 boxes, 10% still | 50% | 90% | 1,000 boxes, "
         "10% still | 50% | 90%",
         at_the_small_end},
    };
    return bench_main(argc, argv, tables, QD_COUNT_OF(tables));
}
