/* The step against release 1.0.0, whose shared library is named by QUADRILLE_RELEASE_LIBRARY. Both
 * get the same bodies by the same calls, and must end in the same state. */
#include "support/bench.h"
#include "support/scene.h"
#include "world/body.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SETTLING_STEPS = 20,
    TURNS = 25,
    BODY_STEPS_A_TURN = 1000000,
    LEAST_STEPS_A_TURN = 4 /* in all, a whole round of re-sorting */
};

typedef struct library {
    __typeof__(qd_world_create) *create;
    __typeof__(qd_world_destroy) *destroy;
    __typeof__(qd_world_add_body) *add_body;
    __typeof__(qd_world_step) *step;
    __typeof__(qd_world_hash) *hash;
    __typeof__(qd_shape_circle) *circle, *box;
} library;

static const library TODAY = {qd_world_create, qd_world_destroy, qd_world_add_body, qd_world_step,
                              qd_world_hash,   qd_shape_circle,  qd_shape_box};

static void find(void *handle, const char *name, void *function) {
    void *address = dlsym(handle, name);
    bench_check(address != NULL ? QD_OK : QD_ERROR_ARGUMENT, NULL);
    memcpy(function, &address, sizeof address);
}

static bool open_release(library *release) {
    const char *path = getenv("QUADRILLE_RELEASE_LIBRARY");
    void *handle = path != NULL ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    if (handle == NULL) {
        fprintf(stderr, "skipped the table against 1.0.0: %s\n",
                path != NULL ? dlerror()
                             : "scripts/bench builds that release from the git history");
        return false;
    }
    find(handle, "qd_world_create", &release->create);
    find(handle, "qd_world_destroy", &release->destroy);
    find(handle, "qd_world_add_body", &release->add_body);
    find(handle, "qd_world_step", &release->step);
    find(handle, "qd_world_hash", &release->hash);
    find(handle, "qd_shape_circle", &release->circle);
    find(handle, "qd_shape_box", &release->box);
    return true;
}

static double time_steps(const library *with, qd_world *world, uint32_t steps) {
    const double start = qd_clock_ms();
    for (uint32_t step = 0; step < steps; step++) {
        bench_check(with->step(world, NULL), NULL);
    }
    return (qd_clock_ms() - start) / steps;
}

/* The bodies go in by id, as the scene added them. */
static qd_world *copy_of(qd_world *scene, const qd_world_def *def, const library *with) {
    qd_world *world;
    bench_check(with->create(def, &world, NULL), NULL);
    const qd_bodies *bodies = &scene->bodies;
    qd_keyed *order = qd_bodies_by_id(bodies, bodies->count, &scene->memory);
    bench_check(order != NULL ? QD_OK : QD_ERROR_MEMORY, NULL);
    for (uint32_t i = 0; i < bodies->count; i++) {
        const qd_body_ref from = qd_bodies_at(bodies, (uint32_t)order[i].value);
        const bool is_circle = from.slice->shape[from.row] == QD_SHAPE_CIRCLE;
        const qd_vec2 size = qd_scale(from.slice->half[from.row], is_circle ? 1 : 2);
        const qd_body_def body = {.struct_size = sizeof body,
                                  .shape = is_circle ? with->circle() : with->box(),
                                  .geometry = {(double[]){size.x, size.y}, is_circle ? 1 : 2},
                                  .position = from.slice->position[from.row],
                                  .velocity = from.slice->velocity[from.row]};
        bench_check(with->add_body(world, &body, NULL, NULL), NULL);
    }
    qd_free(&scene->memory, order);
    time_steps(with, world, SETTLING_STEPS);
    return world;
}

static void compare(const library *release, uint32_t bodies, const char *broad, uint32_t threads) {
    if (!bench_wants("%s %s %u", bench_count(bodies).text, broad, threads)) {
        return;
    }
    qd_world *scene = bench_scene_unsettled("gas", bodies, (qd_jobs){0}, QD_KERNELS_BEST);
    bench_step(scene);
    qd_world_def def = qd_world_def_default();
    def.size = scene->def.size;
    def.broad = broad;
    def.jobs = bench_jobs(threads);
    qd_world *then = copy_of(scene, &def, release);
    qd_world *now = copy_of(scene, &def, &TODAY);
    qd_world_destroy(scene);
    const uint32_t steps = qd_max_u32(BODY_STEPS_A_TURN / bodies, LEAST_STEPS_A_TURN);
    double then_ms[TURNS], now_ms[TURNS], gains[TURNS];
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        then_ms[turn] = time_steps(release, then, steps);
        now_ms[turn] = time_steps(&TODAY, now, steps);
        gains[turn] = then_ms[turn] / now_ms[turn];
    }
    if (release->hash(then) != TODAY.hash(now)) {
        bench_check(QD_ERROR_ARGUMENT, &(qd_error){.message = "the state differs from 1.0.0's"});
    }
    bench_row("%s | `%s` | %u | %s | %s | %s", bench_count(bodies).text, broad, threads,
              bench_figure(qd_timing_of(then_ms, TURNS).median).text,
              bench_figure(qd_timing_of(now_ms, TURNS).median).text,
              bench_ratio(qd_timing_of(gains, TURNS).median).text);
    release->destroy(then);
    TODAY.destroy(now);
}

static void against_release(void) {
    library release;
    if (!open_release(&release)) {
        return;
    }
    for (uint32_t bodies = 10000; bodies <= 100000; bodies *= 10) {
        compare(&release, bodies, "quadtree", 1);
        compare(&release, bodies, "auto", 1);
    }
    compare(&release, 100000, "auto", 2);
    compare(&release, 1000000, "auto", 1);
    compare(&release, 1000000, "auto", 2);
}

int main(int argc, char **argv) {
    const bench_table table = {"release-step",
                               "bodies | broad phase | threads | 1.0.0, ms | today, ms | faster by",
                               against_release};
    return bench_main(argc, argv, &table, 1);
}
