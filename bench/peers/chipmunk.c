/* Chipmunk 7, with each of its two spatial indexes. */
#include "peers/peers.h"
#include "support/bench.h"

#include <quadrille/shape.h>

#include <chipmunk/chipmunk.h>
#include <stdio.h>
#include <unistd.h>

enum {
    WALLS = 4,
    HASH_CELLS_PER_BODY = 10 /* as its manual advises */
};

typedef struct engine {
    cpSpace *space;
    cpShape **shapes;
    uint32_t count;
    double dt;
    cpVect goal;
    double speed;
} engine;

/* Chipmunk moves its bodies first, so a velocity set between steps would bypass its solver. */
static void head_for_goal(cpBody *body, cpVect gravity, cpFloat damping, cpFloat dt) {
    (void)gravity, (void)damping, (void)dt;
    const engine *self = cpBodyGetUserData(body);
    cpBodySetVelocity(
        body, cpvmult(cpvnormalize(cpvsub(self->goal, cpBodyGetPosition(body))), self->speed));
}

static void add_shape(engine *self, cpShape *shape) {
    cpShapeSetElasticity(shape, self->speed > 0 ? 0 : 1);
    cpShapeSetFriction(shape, 0);
    self->shapes[self->count++] = cpSpaceAddShape(self->space, shape);
}

static cpShape *shape_of(cpBody *body, const peer_body *from) {
    if (from->corner_count > 0) {
        cpVect corners[QD_MAX_OUTLINE];
        for (uint32_t i = 0; i < from->corner_count; i++) {
            corners[i] = cpv(from->corners[i].x, from->corners[i].y);
        }
        return cpPolyShapeNewRaw(body, (int)from->corner_count, corners, 0);
    }
    return from->is_circle ? cpCircleShapeNew(body, from->half.x, cpvzero)
                           : cpBoxShapeNew(body, 2 * from->half.x, 2 * from->half.y, 0);
}

static void add_body(engine *self, const peer_body *from) {
    const double inertia = from->corner_count > 0 ? from->inertia : INFINITY;
    cpBody *body = from->is_static ? cpBodyNewStatic() : cpBodyNew(from->mass, inertia);
    cpBodySetAngle(body, from->angle);
    cpBodySetAngularVelocity(body, from->spin);
    cpBodySetPosition(body, cpv(from->position.x, from->position.y));
    cpBodySetVelocity(body, cpv(from->velocity.x, from->velocity.y));
    if (self->speed > 0) {
        cpBodySetUserData(body, self);
        cpBodySetVelocityUpdateFunc(body, head_for_goal);
    }
    /* A static body works without joining the space, and adding many to it takes quadratic time. */
    if (!from->is_static) {
        cpSpaceAddBody(self->space, body);
    }
    add_shape(self, shape_of(body, from));
}

/* A build with assertions says so on standard output, where the tables go. */
static cpSpace *new_space(void) {
    fflush(stdout);
    const int tables = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    cpSpace *space = cpSpaceNew();
    fflush(stdout);
    dup2(tables, STDOUT_FILENO);
    close(tables);
    return space;
}

static void *create(const peer_scene *scene, bool uses_hash) {
    engine *self = bench_allocate(1, sizeof *self);
    *self = (engine){new_space(),
                     bench_allocate(scene->count + WALLS, sizeof(cpShape *)),
                     0,
                     scene->dt,
                     cpv(scene->goal.x, scene->goal.y),
                     scene->speed};
    cpSpaceSetIterations(self->space, 1);
    if (uses_hash) {
        cpSpaceUseSpatialHash(self->space, 2 * scene->usual_size,
                              (int)scene->count * HASH_CELLS_PER_BODY);
    }
    for (uint32_t i = 0; i < scene->count; i++) {
        add_body(self, &scene->bodies[i]);
    }
    const double thick = scene->usual_size;
    const cpVect corners[WALLS] = {{-thick, -thick},
                                   {scene->size.x + thick, -thick},
                                   {scene->size.x + thick, scene->size.y + thick},
                                   {-thick, scene->size.y + thick}};
    for (uint32_t i = 0; i < WALLS; i++) {
        add_shape(self, cpSegmentShapeNew(cpBodyNewStatic(), corners[i], corners[(i + 1) % WALLS],
                                          thick));
    }
    return self;
}

static void *create_with_tree(const peer_scene *scene) {
    return create(scene, false);
}

static void *create_with_hash(const peer_scene *scene) {
    return create(scene, true);
}

static void step(void *state) {
    const engine *self = state;
    cpSpaceStep(self->space, self->dt);
}

static void destroy(void *state) {
    engine *self = state;
    cpSpaceFree(self->space);
    for (uint32_t i = 0; i < self->count; i++) {
        cpBodyFree(cpShapeGetBody(self->shapes[i]));
        cpShapeFree(self->shapes[i]);
    }
    free(self->shapes);
    free(self);
}

static double cast_ray(void *state, qd_vec2 origin, qd_vec2 travel) {
    const engine *self = state;
    const cpVect from = cpv(origin.x, origin.y);
    cpSegmentQueryInfo hit;
    cpSpaceSegmentQueryFirst(self->space, from, cpvadd(from, cpv(travel.x, travel.y)), 0,
                             CP_SHAPE_FILTER_ALL, &hit);
    return hit.alpha;
}

static void count_shape(cpShape *shape, cpVect point, cpFloat distance, cpVect normal,
                        void *count) {
    (void)shape, (void)point, (void)distance, (void)normal;
    ++*(uint32_t *)count;
}

static uint32_t query_circle(void *state, qd_vec2 centre, double radius) {
    const engine *self = state;
    uint32_t count = 0;
    cpSpacePointQuery(self->space, cpv(centre.x, centre.y), radius, CP_SHAPE_FILTER_ALL,
                      count_shape, &count);
    return count;
}

const peer_engine peer_chipmunk_tree = {create_with_tree, step, destroy, cast_ray, query_circle};
const peer_engine peer_chipmunk_hash = {create_with_hash, step, destroy, cast_ray, query_circle};
