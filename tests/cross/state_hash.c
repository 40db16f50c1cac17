/* Prints the state hashes of several small runs, to be compared between processors and compiler
 * flags. It uses the core library alone, so it needs nothing else cross-compiled. */
#include <quadrille/agents.h>
#include <quadrille/world.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SIDE = 30, /* in tiles, with a body on each */
    TILE = 16,
    STEPS = 120
};

typedef struct trial {
    const char *name;
    qd_solver solver;
    qd_boundary boundary;
    double gravity;
    bool has_polygons, has_agents;
} trial;

static qd_error error;

static void check(qd_status status) {
    if (status != QD_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static double between(uint32_t *state, double low, double high) {
    *state = *state * 1664525 + 1013904223;
    return low + (high - low) * (*state / 4294967296.0);
}

static void add_body(qd_world *world, const trial *run, qd_tile tile, uint32_t *random) {
    const double size = between(random, 3, 6);
    const double triangle[] = {-size, -3, size, -3, 0, size};
    const double sides[] = {size, 9};
    const int kind = (tile.x + tile.y) % (run->has_polygons ? 3 : 2);
    qd_body_def body = qd_body_def_default();
    body.shape = kind == 0 ? qd_shape_circle() : kind == 1 ? qd_shape_box() : qd_shape_polygon();
    body.geometry = kind == 2 ? (qd_geometry){triangle, 6} : (qd_geometry){sides, kind + 1};
    body.position = (qd_vec2){(tile.x + 0.5) * TILE, (tile.y + 0.5) * TILE};
    body.velocity.x = between(random, -60, 60);
    body.velocity.y = between(random, -60, 60);
    body.spin = kind == 2 ? between(random, -3, 3) : 0;
    check(qd_world_add_body(world, &body, NULL, &error));
}

static void print_hash(const trial *run, const char *broad, qd_pool *pool) {
    qd_tilemap *map;
    check(qd_tilemap_create(SIDE, SIDE, NULL, NULL, &map, &error));
    for (int32_t y = 5; y < SIDE - 5 && run->has_agents; y++) {
        qd_tilemap_set_blocked(map, (qd_tile){SIDE / 2, y}, true);
    }
    qd_world_def def = qd_world_def_default();
    def.size = (qd_vec2){SIDE * TILE, SIDE * TILE};
    def.gravity.y = run->gravity;
    def.solver = run->solver;
    def.boundary = run->boundary;
    def.broad = broad;
    def.map = map;
    def.tile_size = TILE;
    def.jobs = qd_pool_jobs(pool);
    qd_world *world;
    check(qd_world_create(&def, &world, &error));
    uint32_t random = 1;
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        const qd_tile tile = {i % SIDE, i / SIDE};
        if (!qd_tilemap_is_blocked(map, tile)) {
            add_body(world, run, tile, &random);
        }
    }
    qd_agents_def agents = qd_agents_def_default();
    agents.count = run->has_agents ? 12 : 0;
    agents.pattern = QD_PATTERN_POOL;
    check(qd_world_set_agents(world, &agents, &error));
    for (int step = 0; step < STEPS; step++) {
        check(qd_world_step(world, &error));
    }
    printf("%016" PRIx64 " %s, %s\n", qd_world_hash(world), run->name, broad);
    qd_world_destroy(world);
    qd_tilemap_destroy(map);
}

int main(void) {
    static const trial trials[] = {
        {.name = "gas"},
        {.name = "periodic", .boundary = QD_BOUNDARY_PERIODIC},
        {.name = "polygons under gravity", .gravity = 30, .has_polygons = true},
        {.name = "agents", .has_agents = true},
        {.name = "exact under gravity", .solver = QD_SOLVER_EXACT, .gravity = 30},
    };
    static const char *const broads[] = {"quadtree", "grid", "sweep"};
    qd_pool *pool;
    check(qd_pool_create(2, NULL, &pool, &error));
    for (size_t t = 0; t < sizeof trials / sizeof *trials; t++) {
        for (size_t b = 0; b < sizeof broads / sizeof *broads; b++) {
            print_hash(&trials[t], broads[b], pool);
        }
    }
    qd_pool_destroy(pool);
    return 0;
}
