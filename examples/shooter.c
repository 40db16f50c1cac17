/* Four seconds of a side-on shooter, with no window. The player drops onto a moving platform, rides
 * it through a pickup, and shoots past a friend: once by hitscan, and once with a bullet. */
#include <quadrille/query.h>

#include <stdio.h>
#include <stdlib.h>

enum layer {
    SCENERY = 1,
    BLUE = 2,
    RED = 4,
    PICKUP = 8,
    SHOT = 16
};

static qd_error error;

static void check(qd_status status) {
    if (status != QD_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

/* A body's user data is its layer here; a game would keep its own handle or pointer. */
static qd_body_def circle(const double *radius, qd_vec2 position, enum layer layer, uint32_t mask) {
    qd_body_def def = qd_body_def_default();
    def.shape = qd_shape_circle();
    def.geometry = (qd_geometry){radius, 1};
    def.position = position;
    def.user_data = def.layers = layer;
    def.mask = mask;
    return def;
}

static qd_entity add(qd_world *world, qd_body_def def) {
    qd_entity body;
    check(qd_world_add_body(world, &def, &body, &error));
    return body;
}

static const double PERSON = 10, SMALL = 2;

static void make_level(qd_world *world) {
    qd_body_def platform = qd_body_def_default();
    platform.shape = qd_shape_box();
    platform.geometry = (qd_geometry){(const double[]){80, 10}, 2};
    platform.position = (qd_vec2){100, 315};
    platform.velocity.x = 50;
    platform.is_kinematic = true;
    platform.one_way.y = -1;
    platform.layers = SCENERY;
    add(world, platform);

    qd_body_def pickup = circle(&SMALL, (qd_vec2){180, 300}, PICKUP, BLUE);
    pickup.is_sensor = true;
    add(world, pickup);

    add(world, circle(&PERSON, (qd_vec2){400, 300}, BLUE, UINT32_MAX));
    add(world, circle(&PERSON, (qd_vec2){500, 300}, RED, UINT32_MAX));
    add(world, circle(&PERSON, (qd_vec2){600, 300}, RED, UINT32_MAX));
}

/* Returns how many bodies it took out of the game. */
static int fire_hitscan(qd_world *world, qd_vec2 from) {
    const qd_query_filter targets = {.mask = SCENERY | RED};
    qd_hit hit;
    check(qd_world_cast_ray(world, from, (qd_vec2){1000, 0}, &targets, &hit, &error));
    if (hit.user_data != RED) {
        return 0;
    }
    printf("hitscan hit body %u at (%.0f, %.0f)\n", hit.id, hit.point.x, hit.point.y);
    check(qd_world_remove_body(world, hit.body, &error));
    return 1;
}

static void fire_bullet(qd_world *world, qd_vec2 from) {
    qd_body_def bullet = circle(&SMALL, from, SHOT, SCENERY | RED);
    bullet.velocity.x = 5000;
    bullet.is_bullet = true;
    add(world, bullet);
}

/* Likewise. A body that an earlier event removed has the user data 0. */
static int handle_events(qd_world *world) {
    int removed = 0;
    uint32_t count;
    const qd_contact_event *events = qd_world_events(world, &count);
    for (const qd_contact_event *event = events; count-- > 0; event++) {
        const uint64_t a = qd_world_user_data(world, event->a);
        const uint64_t b = qd_world_user_data(world, event->b);
        if (event->kind == QD_EVENT_BEGIN && (a | b) == (PICKUP | BLUE)) {
            printf("took the pickup\n");
            check(qd_world_remove_body(world, a == PICKUP ? event->a : event->b, &error));
            removed++;
        } else if (event->kind == QD_EVENT_BEGIN && (a | b) == (SHOT | RED)) {
            printf("the bullet hit at (%.0f, %.0f)\n", event->point.x, event->point.y);
            check(qd_world_remove_body(world, event->a, &error));
            check(qd_world_remove_body(world, event->b, &error));
            removed++;
        }
    }
    return removed;
}

int main(void) {
    const qd_world_def def = qd_world_def_default();
    qd_world *world;
    check(qd_world_create(&def, &world, &error));
    qd_world_record_events(world, true);
    make_level(world);

    /* The character moves the player, and a body follows it for pickups and shots to meet. */
    qd_body_def body = circle(&PERSON, (qd_vec2){100, 280}, BLUE, UINT32_MAX);
    body.is_kinematic = true;
    qd_character player = qd_character_default();
    player.placed = (qd_placed_shape){body.shape, body.geometry, body.position, 0};
    player.filter = (qd_query_filter){.mask = SCENERY, .ignored = add(world, body)};
    player.up.y = -1;

    int removed = 0;
    double fall = 0;
    for (int step = 0; step < 240; step++) {
        check(qd_world_step(world, &error));
        removed += handle_events(world);
        fall = (player.ground.is_hit ? 0 : fall) + 900 * def.dt;
        check(qd_world_move_character(world, &player, (qd_vec2){0, fall * def.dt}, &error));
        check(qd_world_move_body(world, player.filter.ignored, player.placed.position,
                                 (qd_vec2){0, 0}, &error));
        if (step == 150) {
            removed += fire_hitscan(world, player.placed.position);
        } else if (step == 180) {
            fire_bullet(world, player.placed.position);
        }
    }
    printf("the platform carried the player to x = %.0f\n", player.placed.position.x);
    qd_world_destroy(world);
    return removed == 3 && player.ground.is_hit ? 0 : 1;
}
