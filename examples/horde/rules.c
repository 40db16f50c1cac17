#include "rules.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In the map's pixels, and seconds. */
static const double PLAYER_RADIUS = 9, PLAYER_SPEED = 170;
static const double RUNNER_RADIUS = 5, RUNNER_SPEED = 85;
static const double BRUTE_RADIUS = 10, BRUTE_SPEED = 55;
static const double BULLET_RADIUS = 2, BULLET_SPEED = 1000;
static const double PICKUP_RADIUS = 10, BOMB_REACH = 170, BITE_REACH = 2;

enum {
    WAVE_TICKS = 12 * TICKS_A_SECOND,
    SPREAD_TICKS = 8 * TICKS_A_SECOND,
    SHOT_TICKS = 5,
    SPAWN_TICKS = 4,
    BITE_TICKS = 6,
    WAVE_GROWTH = 70
};

qd_error failure;

void check(qd_status status) {
    if (status != QD_OK) {
        fprintf(stderr, "horde: %s\n", failure.message);
        exit(1);
    }
}

static qd_vec2 polar(qd_vec2 from, double length, double angle) {
    return (qd_vec2){from.x + length * cos(angle), from.y + length * sin(angle)};
}

static qd_body_def circle(kind what, const double *radius, qd_vec2 place, uint32_t meets) {
    qd_body_def def = qd_body_def_default();
    def.shape = qd_shape_circle();
    def.geometry = (qd_geometry){radius, 1};
    def.position = place;
    def.user_data = def.layers = what;
    def.mask = meets;
    return def;
}

static qd_entity add(game *g, qd_body_def def) {
    qd_entity body;
    check(qd_world_add_body(g->world, &def, &body, &failure));
    return body;
}

qd_entity game_add(game *g, kind what, qd_vec2 place) {
    if (what & PICKUPS) {
        qd_body_def pickup = circle(what, &PICKUP_RADIUS, place, PLAYER);
        pickup.is_static = pickup.is_sensor = true;
        return add(g, pickup);
    }
    const double *radius = what == BRUTE ? &BRUTE_RADIUS : &RUNNER_RADIUS;
    qd_body_def monster = circle(what, radius, place, WALL | PLAYER | BULLET | MONSTERS);
    /* This is all that it takes to find a way round the walls. */
    monster.steer.to = g->now.player.placed.position;
    monster.steer.speed = what == BRUTE ? BRUTE_SPEED : RUNNER_SPEED;
    return add(g, monster);
}

/* The map's objects say where things go, by their class. */

static bool is_a(const qd_level_object *object, const char *class_name) {
    return strcmp(object->class_name, class_name) == 0;
}

static qd_vec2 find_start(const qd_level *level, const char *map_path) {
    const qd_level_object *object;
    for (uint32_t i = 0; (object = qd_level_get_object(level, i)) != NULL; i++) {
        if (is_a(object, "player")) {
            return object->position;
        }
    }
    fprintf(stderr, "horde: %s has no object of the class \"player\"\n", map_path);
    exit(1);
}

static void restock(game *g, const char *class_name, kind what) {
    const qd_query_filter alike = {.mask = what, .sees_sensors = true};
    const qd_level_object *object;
    for (uint32_t i = 0; (object = qd_level_get_object(g->level, i)) != NULL; i++) {
        if (is_a(object, class_name)) {
            uint32_t count;
            check(qd_world_query_point(g->world, object->position, &alike, NULL, 0, &count,
                                       &failure));
            if (count == 0) {
                game_add(g, what, object->position);
            }
        }
    }
}

static void let_monsters_in(game *g) {
    const qd_level_object *object;
    for (uint32_t i = 0; (object = qd_level_get_object(g->level, i)) != NULL; i++) {
        if (is_a(object, "spawn") && g->now.waiting > 0 &&
            qd_world_body_count(g->world) < MAX_MONSTERS) {
            const qd_box area = object->bounds;
            const qd_vec2 middle = {(area.min.x + area.max.x) / 2, (area.min.y + area.max.y) / 2};
            const int number = g->now.waiting--;
            game_add(g, number % 13 == 0 ? BRUTE : RUNNER, polar(middle, BRUTE_RADIUS, number));
        }
    }
}

static void run_waves(game *g) {
    if (g->now.tick % WAVE_TICKS == 0) {
        g->now.waiting += ++g->now.wave * WAVE_GROWTH;
        restock(g, "medkit", MEDKIT);
        restock(g, "bomb", BOMB);
        restock(g, "spread", SPREAD);
    }
    if (g->now.tick % SPAWN_TICKS == 0) {
        let_monsters_in(g);
    }
}

/* The character slides along the walls. A kinematic body follows it, for the rest to meet. */
static void walk(game *g, qd_vec2 way) {
    const double scale = PLAYER_SPEED / TICKS_A_SECOND / fmax(1, hypot(way.x, way.y));
    const qd_vec2 travel = {way.x * scale, way.y * scale};
    check(qd_world_move_character(g->world, &g->now.player, travel, &failure));
    const qd_vec2 place = g->now.player.placed.position;
    check(qd_world_move_body(g->world, g->now.player_body, place, (qd_vec2){0, 0}, &failure));
    check(qd_world_steer_all(g->world, MONSTERS, place, &failure));
}

static const qd_query_filter ONLY_MONSTERS = {.mask = MONSTERS, .excluded = WALL};

static void shoot(game *g, input in) {
    const qd_vec2 from = g->now.player.placed.position;
    if (in.aims_itself) {
        qd_hit nearest;
        check(qd_world_query_nearest(g->world, from, INFINITY, &ONLY_MONSTERS, &nearest, &failure));
        in.aim = nearest.is_hit ? nearest.point : in.aim;
    }
    g->now.facing = atan2(in.aim.y - from.y, in.aim.x - from.x);
    if (!in.fires || g->now.tick < g->now.next_shot) {
        return;
    }
    g->now.next_shot = g->now.tick + SHOT_TICKS;
    const int each_side = g->now.tick < g->now.spread_ends ? 1 : 0;
    for (int i = -each_side; i <= each_side; i++) {
        qd_body_def bullet = circle(BULLET, &BULLET_RADIUS, from, WALL | MONSTERS);
        bullet.velocity = polar((qd_vec2){0, 0}, BULLET_SPEED, g->now.facing + 0.15 * i);
        bullet.is_bullet = true; /* it goes farther in a tick than a runner is wide */
        add(g, bullet);
    }
}

static void add_burst(game *g, qd_vec2 centre, double radius) {
    g->now.bursts[g->now.burst_count++ % MAX_BURSTS] = (burst){centre, radius, g->now.tick};
}

/* Returns where it was. */
static qd_vec2 slay(game *g, qd_entity monster) {
    qd_body_info info;
    qd_world_get_body(g->world, monster, &info);
    check(qd_world_remove_body(g->world, monster, &failure));
    add_burst(g, info.position, info.bounds.max.x - info.bounds.min.x);
    g->now.score++;
    return info.position;
}

static void explode(game *g) {
    const qd_vec2 centre = g->now.player.placed.position;
    qd_overlap caught[MAX_MONSTERS];
    uint32_t count;
    check(qd_world_query_circle(g->world, centre, BOMB_REACH, &ONLY_MONSTERS, caught, MAX_MONSTERS,
                                &count, &failure));
    for (uint32_t i = 0; i < count && i < MAX_MONSTERS; i++) {
        slay(g, caught[i].body);
    }
    add_burst(g, centre, BOMB_REACH);
}

/* What `one` does to `other`. An earlier event may have removed either, which then has no kind. */
static void meet(game *g, qd_entity one, qd_entity other) {
    const uint64_t what = qd_world_user_data(g->world, one);
    const uint64_t met = qd_world_user_data(g->world, other);
    if (what == BULLET) {
        check(qd_world_remove_body(g->world, one, &failure));
        if (met & MONSTERS) {
            const qd_vec2 place = slay(g, other);
            for (int i = 0; met == BRUTE && i < 3; i++) {
                game_add(g, RUNNER, polar(place, BRUTE_RADIUS - RUNNER_RADIUS, 2.1 * i));
            }
        }
    } else if ((what & PICKUPS) && met == PLAYER) {
        check(qd_world_remove_body(g->world, one, &failure));
        if (what == MEDKIT) {
            g->now.health = FULL_HEALTH;
        } else if (what == SPREAD) {
            g->now.spread_ends = g->now.tick + SPREAD_TICKS;
        } else {
            explode(g);
        }
    }
}

static void take_bites(game *g) {
    uint32_t count;
    check(qd_world_query_circle(g->world, g->now.player.placed.position, PLAYER_RADIUS + BITE_REACH,
                                &ONLY_MONSTERS, NULL, 0, &count, &failure));
    g->now.health = (int)count < g->now.health ? g->now.health - (int)count : 0;
}

void game_tick(game *g, input in) {
    walk(g, in.walk);
    shoot(g, in);
    run_waves(g);
    check(qd_world_step(g->world, &failure));

    uint32_t count;
    const qd_contact_event *events = qd_world_events(g->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (events[i].kind != QD_EVENT_END) { /* hits too: the world's edge gives no begin */
            meet(g, events[i].a, events[i].b);
            meet(g, events[i].b, events[i].a);
        }
    }
    if (g->now.tick++ % BITE_TICKS == 0) {
        take_bites(g);
    }
}

game game_open(const char *map_path) {
    game g = {.now = {.health = FULL_HEALTH}};
    qd_world_def def = qd_world_def_default();
    def.dt = 1.0 / TICKS_A_SECOND;
    check(qd_level_load(map_path, NULL, NULL, &g.level, &failure));
    check(qd_level_create_world(g.level, &def, &g.world, &failure));
    qd_world_record_events(g.world, true);

    const qd_vec2 start = find_start(g.level, map_path);
    qd_body_def body = circle(PLAYER, &PLAYER_RADIUS, start, MONSTERS | PICKUPS);
    body.is_kinematic = true;
    g.now.player_body = add(&g, body);
    g.now.player = qd_character_default();
    g.now.player.placed = (qd_placed_shape){body.shape, body.geometry, start, 0};
    g.now.player.filter.mask = WALL;
    return g;
}

void game_close(game *g) {
    qd_world_destroy(g->world);
    qd_level_destroy(g->level);
}
