/* The polygon scene's update, through the world's columns and through one object a polygon.
 * Both move and turn each polygon, bounce it off the world's edges, and take its box for the broad
 * phase. Collisions between polygons would cost the same either way, and are timed apart,
 * beside Chipmunk. */
#include "geom/turn.h"
#include "peers/peers.h"
#include "physics/stepped/solver_body.h"
#include "physics/stepped/stepped.h"
#include "support/bench.h"
#include "support/scene.h"
#include "world/body.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_CORNERS = 7,
    USUAL_SIZE = 11, /* the longer side of the median polygon's box */
    BUDGET_MS = 300,
    TURN_MS = 100
};

static const double SPACING = 22;

typedef struct object object;
typedef void update_fn(object *self, qd_vec2 size, double dt);

struct object {
    update_fn *update;
    qd_vec2 position, velocity, turn;
    double angle, spin, radius, mass, inertia;
    qd_box box;
    uint32_t corner_count;
    qd_vec2 corners[];
};

static void bounce(object *self, qd_vec2 normal, double edge) {
    qd_vec2 arm = {0, 0};
    for (uint32_t i = 0; i < self->corner_count; i++) {
        const qd_vec2 corner = qd_rotate(self->corners[i], self->turn);
        arm = qd_dot(corner, normal) > qd_dot(arm, normal) ? corner : arm;
    }
    const double depth = qd_dot(qd_add(self->position, arm), normal) - edge;
    if (depth > 0) {
        const double lever = qd_cross(arm, normal);
        const double closing = qd_max(0, qd_dot(self->velocity, normal) + self->spin * lever);
        const double impulse = 2 * closing / (1 / self->mass + lever * lever / self->inertia);
        self->velocity = qd_add_scaled(self->velocity, normal, -impulse / self->mass);
        self->spin -= impulse * lever / self->inertia;
        self->position = qd_add_scaled(self->position, normal, -depth);
    }
}

static inline void move_object(object *self, qd_vec2 size, double dt) {
    self->position = qd_add_scaled(self->position, self->velocity, dt);
    const double radius = self->radius;
    if (self->position.x < radius || self->position.x > size.x - radius) {
        const bool is_left = self->position.x < radius;
        bounce(self, (qd_vec2){is_left ? -1 : 1, 0}, is_left ? 0 : size.x);
    }
    if (self->position.y < radius || self->position.y > size.y - radius) {
        const bool is_top = self->position.y < radius;
        bounce(self, (qd_vec2){0, is_top ? -1 : 1}, is_top ? 0 : size.y);
    }
    self->box = qd_box_around(self->position, (qd_vec2){radius, radius});
}

static void update_with_libm(object *self, qd_vec2 size, double dt) {
    self->angle += self->spin * dt;
    self->turn = (qd_vec2){cos(self->angle), sin(self->angle)};
    move_object(self, size, dt);
}

static void update_with_our_sine(object *self, qd_vec2 size, double dt) {
    self->angle += self->spin * dt;
    self->turn = qd_turn_of(self->angle);
    move_object(self, size, dt);
}

typedef struct scene {
    qd_world *world;
    object **objects;
    uint32_t count;
} scene;

/* Sizes and speeds as in the built-in scene. */
static void add_polygon(scene *s, qd_random *random, qd_vec2 position) {
    const uint32_t corners = 3 + qd_random_below(random, MOST_CORNERS - 2);
    object *made = bench_allocate(1, sizeof *made + corners * sizeof(qd_vec2));
    *made = (object){.position = position, .corner_count = corners};
    made->radius = qd_random_between(random, 4, 8);
    made->angle = qd_random_between(random, -QD_PI, QD_PI);
    made->spin = qd_random_between(random, -4, 4);
    const double speed = qd_random_between(random, 0, 60);
    made->velocity = qd_scale(qd_random_direction(random), speed);
    for (uint32_t i = 0; i < corners; i++) {
        made->corners[i] = qd_scale(qd_turn_of(2 * QD_PI * i / corners), made->radius);
    }
    double values[2 * MOST_CORNERS];
    memcpy(values, made->corners, corners * sizeof(qd_vec2));
    const qd_body_def def = {sizeof def,     qd_shape_polygon(),   {values, 2 * corners}, position,
                             made->velocity, .angle = made->angle, .spin = made->spin};
    const qd_mass_data mass = def.shape->mass(def.geometry);
    made->mass = mass.area;
    made->inertia = mass.area * mass.inertia_per_mass;
    bench_check(qd_world_add_body(s->world, &def, NULL, NULL), NULL);
    s->objects[s->count++] = made;
}

static scene make_scene(uint32_t count) {
    const uint32_t side = (uint32_t)ceil(sqrt(count));
    qd_world_def def = qd_world_def_default();
    def.size = (qd_vec2){side * SPACING, side * SPACING};
    scene s = {.objects = bench_allocate(count, sizeof(object *))};
    bench_check(qd_world_create(&def, &s.world, NULL), NULL);
    qd_random random = {1};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = i / side;
        add_polygon(&s, &random, (qd_vec2){(i % side + 0.5) * SPACING, (row + 0.5) * SPACING});
    }
    return s;
}

static void free_scene(const scene *s) {
    for (uint32_t i = 0; i < s->count; i++) {
        free(s->objects[i]);
    }
    free(s->objects);
    qd_world_destroy(s->world);
}

static void update_objects(void *user) {
    const scene *s = user;
    const qd_world_def def = s->world->def;
    for (uint32_t i = 0; i < s->count; i++) {
        s->objects[i]->update(s->objects[i], def.size, def.dt);
    }
}

static double time_objects(scene *s, update_fn *update) {
    for (uint32_t i = 0; i < s->count; i++) {
        s->objects[i]->update = update;
    }
    return bench_time(update_objects, s, BUDGET_MS).median;
}

static void update_columns(void *user) {
    qd_world *world = user;
    qd_stepped_move(&world->stepped, world->def.dt, &world->tally);
}

static void compare_updates(void) {
    const uint32_t counts[] = {3000, 100000};
    for (size_t i = 0; i < QD_COUNT_OF(counts); i++) {
        if (!bench_wants("%u", counts[i])) {
            continue;
        }
        scene s = make_scene(counts[i]);
        bench_settle(s.world);
        const double columns = bench_time(update_columns, s.world, BUDGET_MS).median;
        const double plain = time_objects(&s, update_with_libm);
        const double same_sine = time_objects(&s, update_with_our_sine);
        bench_row("%s | %s | %s | %s | %s", bench_count(s.count).text,
                  bench_figure(plain * 1e3).text, bench_figure(columns * 1e3).text,
                  bench_ratio(plain / columns).text, bench_ratio(same_sine / columns).text);
        free_scene(&s);
    }
}

#ifdef HAVE_CHIPMUNK
/* The same polygons as they are now, in the world's own order, which is the kindest to a cache. */
static void *peer_copy(const scene *s, const peer_engine *engine) {
    peer_body *bodies = bench_allocate(s->count, sizeof *bodies);
    for (uint32_t i = 0; i < s->count; i++) {
        const qd_solver_body from = qd_solver_body_load(&s->world->bodies, i);
        const object *made = s->objects[from.body.slice->id[from.body.row]];
        bodies[i] = (peer_body){.position = from.piece.position,
                                .velocity = from.velocity,
                                .mass = made->mass,
                                .corners = made->corners,
                                .corner_count = made->corner_count,
                                .angle = from.body.slice->angle[from.body.row],
                                .spin = from.spin,
                                .inertia = made->inertia};
    }
    const qd_world_def *def = &s->world->def;
    void *peer =
        engine->create(&(peer_scene){bodies, s->count, def->size, def->dt, USUAL_SIZE, {0, 0}, 0});
    free(bodies);
    return peer;
}

static void step_world(void *world) {
    bench_step(world);
}

/* Times Chipmunk with the better of its indexes, and returns our lead. */
static double lead_over_chipmunk(const scene *s, double *peer_ms) {
    const peer_engine *engines[] = {&peer_chipmunk_tree, &peer_chipmunk_hash};
    void *peers[2];
    double ms[2];
    for (size_t i = 0; i < 2; i++) {
        peers[i] = peer_copy(s, engines[i]);
        ms[i] = bench_time(engines[i]->step, peers[i], BUDGET_MS).median;
    }
    const size_t best = ms[1] < ms[0];
    *peer_ms = ms[best];
    const double lead = bench_paired_ratio((bench_side){NULL, engines[best]->step, peers[best]},
                                           (bench_side){NULL, step_world, s->world}, TURN_MS);
    for (size_t i = 0; i < 2; i++) {
        engines[i]->destroy(peers[i]);
    }
    return lead;
}
#endif

static void compare_steps(void) {
    for (uint32_t count = 10000; count <= 100000; count *= 10) {
        if (!bench_wants("%u", count)) {
            continue;
        }
        const scene s = make_scene(count);
        bench_check(qd_world_set_broad(s.world, "auto", NULL), NULL);
        bench_settle(s.world);
        double peer_ms = NAN;
        double lead = NAN;
#ifdef HAVE_CHIPMUNK
        lead = lead_over_chipmunk(&s, &peer_ms);
#endif
        bench_row("%s | %s | %s | %s", bench_count(count).text, bench_figure(peer_ms).text,
                  bench_figure(bench_step_ms(s.world, BUDGET_MS)).text, bench_ratio(lead).text);
        free_scene(&s);
    }
}

int main(int argc, char **argv) {
    static const bench_table tables[] = {
        {"polygons-step", "polygons | Chipmunk, ms | `auto`, ms | faster by", compare_steps},
        {"polygons-update",
         "polygons | objects, µs | ECS, µs | faster by | if the objects use our sine",
         compare_updates}};
    return bench_main(argc, argv, tables, QD_COUNT_OF(tables));
}
