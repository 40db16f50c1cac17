/* The rules of examples/horde, played by scripts with no window. */
#include "horde/history.h"
#include "support/test.h"

#include <math.h>
#include <stdio.h>

static const qd_vec2 START = {480, 300};
static const input IDLE = {.fires = false};

static game open_arena(void) {
    char path[4096];
    snprintf(path, sizeof path, "%s/examples/horde/arena.tmx", getenv("QUADRILLE_SOURCE"));
    return game_open(path);
}

/* Just past the tick that starts the first wave, so nothing comes until the second. */
static game open_empty_arena(qd_vec2 player) {
    game g = open_arena();
    g.now.tick = 1;
    g.now.player.placed.position = player;
    return g;
}

static void play(game *g, input in, int ticks) {
    for (int i = 0; i < ticks; i++) {
        game_tick(g, in);
    }
}

static uint32_t count_of(game *g, kind what) {
    assert_ok(qd_world_gather(g->world, NULL));
    uint32_t count = 0;
    for (uint32_t item = 0; item < qd_world_item_count(g->world); item++) {
        count += (qd_world_user_data(g->world, qd_world_entity_of(g->world, item)) & what) != 0;
    }
    return count;
}

/* From a convex polygon's edge, and negative inside. */
static double polygon_distance(const qd_vec2 *points, uint32_t count, qd_vec2 p) {
    double least = INFINITY;
    uint32_t on_left = 0;
    for (uint32_t i = 0; i < count; i++) {
        const qd_vec2 a = points[i], b = points[(i + 1) % count];
        const qd_vec2 side = {b.x - a.x, b.y - a.y}, to = {p.x - a.x, p.y - a.y};
        const double along = (side.x * to.x + side.y * to.y) / (side.x * side.x + side.y * side.y);
        const double t = fmin(1, fmax(0, along));
        least = fmin(least, hypot(to.x - t * side.x, to.y - t * side.y));
        on_left += side.x * to.y > side.y * to.x;
    }
    return on_left == 0 || on_left == count ? -least : least;
}

/* To the nearest wall within a tile, from the level alone; not positive inside one. */
static double clearance(game *g, qd_vec2 p) {
    const double tile = qd_level_tile_size(g->level).x;
    double least = tile;
    for (int i = 0; i < 9; i++) {
        const qd_tile near = {(int32_t)floor(p.x / tile) + i % 3 - 1,
                              (int32_t)floor(p.y / tile) + i / 3 - 1};
        if (qd_tilemap_is_blocked(qd_level_walls(g->level), near)) {
            least = fmin(least, hypot(fmax(0, fabs(p.x - (near.x + 0.5) * tile) - tile / 2),
                                      fmax(0, fabs(p.y - (near.y + 0.5) * tile) - tile / 2)));
        }
    }
    const qd_level_shape *shape;
    for (uint32_t i = 0; (shape = qd_level_get_shape(g->level, i)) != NULL; i++) {
        const qd_box box = shape->bounds;
        const double radius = (box.max.x - box.min.x) / 2;
        if (p.x > box.min.x - tile && p.x < box.max.x + tile && p.y > box.min.y - tile &&
            p.y < box.max.y + tile) {
            least =
                fmin(least, shape->kind == QD_LEVEL_CIRCLE
                                ? hypot(p.x - box.min.x - radius, p.y - box.min.y - radius) - radius
                                : polygon_distance(shape->points, shape->point_count, p));
        }
    }
    return least;
}

/* Charges about, turning every so often, and holds its fire for one stretch in three. */
static input script(int tick) {
    const int stretch = tick / 70;
    return (input){.walk = {cos(2.4 * stretch), sin(2.4 * stretch)},
                   .fires = stretch % 3 != 0,
                   .aims_itself = true};
}

static void nobody_is_ever_inside_a_wall(void **unused) {
    (void)unused;
    game g = open_arena();
    g.now.waiting = 150;
    uint32_t touches = 0;
    double worst = 1;
    for (int tick = 0; tick < 1200; tick++) {
        game_tick(&g, script(tick));
        touches += g.now.player.touch_count;
        assert_true(clearance(&g, g.now.player.placed.position) >= 9);
        assert_ok(qd_world_gather(g.world, NULL));
        const qd_body_slice *slice;
        for (uint32_t i = 0; (slice = qd_world_slice(g.world, i)) != NULL; i++) {
            for (uint32_t row = 0; slice->role == QD_ROLE_FREE && row < slice->count; row++) {
                worst = fmin(worst, clearance(&g, slice->position[row]) / slice->half[row].x);
            }
        }
    }
    assert_true(worst > 0.5);
    assert_true(touches > 100 && g.now.score > 50 && count_of(&g, MONSTERS) > 50);
    game_close(&g);
}

static void the_player_slides_along_slopes_and_round_pillars(void **unused) {
    (void)unused;
    /* This slope rises to the left at 45 degrees, and ends on the wall at x = 936. */
    game g = open_empty_arena((qd_vec2){860, 530});
    play(&g, (input){.walk = {1, 0}}, 90);
    assert_near(g.now.player.placed.position.x, 927, 0.2);
    assert_true(g.now.player.placed.position.y < 480);

    g.now.player.placed.position = (qd_vec2){300, 295};
    play(&g, (input){.walk = {-1, 0}}, 120);
    assert_near(g.now.player.placed.position.y, 300 - 36 - 9, 1);
    assert_true(g.now.player.placed.position.x < 168);
    game_close(&g);
}

/* A slope or a pillar blocks the tiles that it covers in part, and the player can stand on those.
 */
static void there_is_nowhere_to_hide(void **unused) {
    (void)unused;
    game g = open_empty_arena(START);
    save start = {0};
    save_take(&start, &g);
    int places = 0;
    for (int i = 0; i < 160 * 100; i++) {
        const int row = i / 160;
        const qd_vec2 place = {i % 160 * 6 + 3, row * 6 + 3};
        const qd_tile tile = {i % 160 / 4, row / 4};
        if (!qd_tilemap_is_blocked(qd_level_map(g.level), tile) || clearance(&g, place) < 9.2) {
            continue;
        }
        save_restore(&start, &g);
        g.now.player.placed.position = place;
        game_add(&g, places++ % 2 == 0 ? RUNNER : BRUTE, START);
        for (int tick = 0; g.now.health == FULL_HEALTH; tick++) {
            assert_true(tick < 1500);
            g.now.tick = 6; /* no wave, and a bite at every tick */
            game_tick(&g, IDLE);
        }
    }
    assert_true(places > 20);
    qd_snapshot_destroy(start.world);
    game_close(&g);
}

static void a_bullet_kills_the_first_in_its_way(void **unused) {
    (void)unused;
    game g = open_empty_arena(START);
    for (int i = 0; i < 100; i++) {
        const qd_vec2 way = {cos(i), sin(i)};
        const double range = 25 + 0.35 * i;
        const qd_vec2 target = {START.x + range * way.x, START.y + range * way.y};
        /* The one behind has the lower id, and so the earlier events. */
        const qd_entity behind =
            game_add(&g, RUNNER, (qd_vec2){target.x + 11 * way.x, target.y + 11 * way.y});
        const qd_entity first = game_add(&g, RUNNER, target);
        g.now.tick = g.now.next_shot = 1;
        game_tick(&g, (input){.aim = target, .fires = true});
        play(&g, IDLE, 4);
        assert_int_equal(g.now.score, i + 1);
        assert_int_equal(qd_world_user_data(g.world, first), 0);
        assert_int_equal(count_of(&g, BULLET), 0);
        assert_ok(qd_world_remove_body(g.world, behind, NULL));
    }
    game_close(&g);
}

static void a_wall_stops_bullets_but_not_the_aim(void **unused) {
    (void)unused;
    game g = open_empty_arena((qd_vec2){252, 300}); /* beside a pillar */
    game_add(&g, BRUTE, (qd_vec2){100, 300});
    game_add(&g, RUNNER, (qd_vec2){480, 300});
    game_tick(&g, (input){.fires = true, .aims_itself = true});
    assert_near(cos(g.now.facing), -1, 1e-9);
    play(&g, IDLE, 20);
    assert_true(g.now.score == 0 && count_of(&g, BULLET) == 0);

    g.now.player.placed.position = (qd_vec2){60, 300};
    game_tick(&g, (input){.fires = true, .aims_itself = true});
    play(&g, IDLE, 8);
    assert_true(g.now.score == 1 && count_of(&g, BRUTE) == 0 && count_of(&g, RUNNER) == 4);
    game_close(&g);
}

static void a_pickup_is_taken_once(void **unused) {
    (void)unused;
    game g = open_empty_arena(START);
    game_add(&g, MEDKIT, (qd_vec2){START.x + 40, START.y});
    g.now.health = 10;
    play(&g, (input){.walk = {1, 0}}, 14);
    assert_true(g.now.health == FULL_HEALTH && count_of(&g, MEDKIT) == 0);
    g.now.health = 10;
    play(&g, (input){.walk = {-1, 0}}, 14);
    assert_int_equal(g.now.health, 10);

    /* Each wave puts back the map's six, and never two in a place. */
    for (int wave = 0; wave < 2; wave++) {
        g.now.tick = 0;
        game_tick(&g, IDLE);
        assert_int_equal(count_of(&g, PICKUPS), 6);
    }
    game_close(&g);
}

static void a_bomb_kills_what_is_in_reach(void **unused) {
    (void)unused;
    game g = open_empty_arena(START);
    game_add(&g, BOMB, START);
    game_add(&g, RUNNER, (qd_vec2){START.x + 170, START.y});
    game_add(&g, BRUTE, (qd_vec2){START.x, START.y + 60});
    const qd_entity far = game_add(&g, RUNNER, (qd_vec2){START.x - 180, START.y});
    game_tick(&g, IDLE);
    assert_true(g.now.score == 2 && count_of(&g, MONSTERS | BOMB) == 1);
    assert_int_equal(qd_world_user_data(g.world, far), RUNNER);
    game_close(&g);
}

static uint64_t digest(const game *g) {
    uint32_t count;
    const qd_contact_event *events = qd_world_events(g->world, &count);
    uint64_t hash = qd_world_hash(g->world) + (uint64_t)(g->now.score * 1000 + g->now.health);
    for (uint32_t i = 0; i < count; i++) {
        hash = ((hash * 31 + events[i].kind) * 31 + events[i].id_a) * 31 + events[i].id_b;
    }
    return hash;
}

static void a_rewind_and_the_same_inputs_give_the_same_game(void **unused) {
    (void)unused;
    enum {
        END = 800,
        FIRST = END - HISTORY_TICKS
    };
    static history past;
    static uint64_t digests[END];
    game g = open_arena();
    for (int tick = 0; tick < END; tick++) {
        history_record(&past, &g);
        game_tick(&g, script(tick));
        digests[tick] = digest(&g);
    }
    const int score = g.now.score;
    for (int i = 0; i < HISTORY_TICKS + 10; i++) {
        history_rewind(&past, &g);
    }
    assert_true(g.now.tick == FIRST && g.now.wave == 1 && g.now.score < score);

    /* A different turn, taken back too, leaves no trace. */
    for (int i = 0; i < 100; i++) {
        history_record(&past, &g);
        game_tick(&g, script(i));
    }
    assert_true(digest(&g) != digests[FIRST + 99]);
    while (past.count > 0) {
        history_rewind(&past, &g);
    }
    for (int tick = FIRST; tick < END; tick++) {
        game_tick(&g, script(tick));
        assert_true(digest(&g) == digests[tick]);
    }
    history_destroy(&past);
    game_close(&g);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nobody_is_ever_inside_a_wall),
        cmocka_unit_test(the_player_slides_along_slopes_and_round_pillars),
        cmocka_unit_test(there_is_nowhere_to_hide),
        cmocka_unit_test(a_bullet_kills_the_first_in_its_way),
        cmocka_unit_test(a_wall_stops_bullets_but_not_the_aim),
        cmocka_unit_test(a_pickup_is_taken_once),
        cmocka_unit_test(a_bomb_kills_what_is_in_reach),
        cmocka_unit_test(a_rewind_and_the_same_inputs_give_the_same_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
