/* Random bodies in random sealed rooms never leave and never end a step inside a wall.
 * For a longer run, give the number of rooms, and then the first seed, as arguments. */
#include "figure.h"
#include "support/worlds.h"

enum {
    ROOMS = 40,
    STEPS = 60,
    BODIES = 8,
    MOST_CORNERS = 9,
    TILES = 100,
    MOST_WALLS = 2048
};

static const double TILE = 2;
static const qd_vec2 MIDDLE = {100, 100};
static const double DEEPEST = 1e-6;

typedef struct room {
    qd_random random;
    qd_world *world;
    qd_vec2 corners[MOST_CORNERS]; /* the walls cover the line through these */
    uint32_t corner_count;
    figure walls[MOST_WALLS];
    uint32_t wall_count;
    qd_entity bodies[BODIES];
} room;

static double between(room *self, double low, double high) {
    return qd_random_between(&self->random, low, high);
}

static uint32_t below(room *self, uint32_t limit) {
    return qd_random_below(&self->random, limit);
}

static figure figure_of(const qd_world *world, qd_entity body) {
    qd_body_info info;
    assert_true(qd_world_get_body(world, body, &info));
    if (info.shape == qd_shape_circle()) {
        return (figure){{info.position}, 1, qd_box_size(info.bounds).x / 2};
    }
    qd_vec2 outline[QD_MAX_OUTLINE];
    figure made = {.count = qd_world_body_outline(world, body, outline)};
    memcpy(made.points, outline, made.count * sizeof *outline);
    return made;
}

static void note_wall(room *self, figure wall) {
    assert_true(self->wall_count < MOST_WALLS);
    self->walls[self->wall_count++] = wall;
}

static qd_entity add_polygon(room *self, const figure *shape, qd_body_def def) {
    double values[2 * MOST_FIGURE_POINTS];
    memcpy(values, shape->points, sizeof values);
    def.shape = qd_shape_polygon();
    def.geometry = (qd_geometry){values, 2 * shape->count};
    qd_entity body;
    assert_ok(qd_world_add_body(self->world, &def, &body, NULL));
    return body;
}

static qd_segment side_of(const room *self, uint32_t side) {
    return (qd_segment){self->corners[side], self->corners[(side + 1) % self->corner_count]};
}

static void lay_tiles(room *self, qd_tilemap *map, qd_segment side) {
    for (int i = 0; i <= 1000; i++) {
        const qd_vec2 point = qd_segment_at(side, i / 1000.0);
        const qd_tile tile = {(int32_t)(point.x / TILE), (int32_t)(point.y / TILE)};
        const qd_vec2 low = {tile.x * TILE, tile.y * TILE};
        const qd_vec2 high = {low.x + TILE, low.y + TILE};
        if (qd_tilemap_set_blocked(map, tile, true)) {
            note_wall(self, (figure){{low, {high.x, low.y}, high, {low.x, high.y}}, 4, 0});
        }
    }
}

typedef enum material {
    MAP_TILES,
    BOXES,
    POLYGONS,
    POLYLINES,
    MATERIALS
} material;

/* Pieces abut and no more: boxes meet corner to corner, and the others end to end. */
static void add_piece(room *self, material kind, qd_segment span, double thickness) {
    const qd_vec2 along = qd_sub(span.to, span.from);
    const qd_vec2 middle = qd_segment_at(span, 0.5);
    if (kind == POLYLINES) {
        const qd_vec2 points[] = {span.from, middle, span.to};
        const double radius = below(self, 2) ? thickness : 0;
        qd_polyline *polyline;
        assert_ok(qd_polyline_create(points, 3, radius, NULL, &polyline, NULL));
        assert_ok(qd_world_add_polyline(self->world, polyline, NULL, NULL));
        note_wall(self, (figure){{span.from, span.to}, 2, radius});
    } else if (kind == BOXES) {
        const qd_vec2 size = {qd_max(fabs(along.x), thickness), qd_max(fabs(along.y), thickness)};
        note_wall(self, figure_of(self->world,
                                  add_box(self->world, size, middle, (qd_vec2){0, 0}, STATIC)));
    } else {
        const qd_vec2 half = {qd_length(along) / 2, thickness / 2};
        const figure slab = {{qd_negate(half), {half.x, -half.y}, half, {-half.x, half.y}}, 4, 0};
        qd_body_def def = qd_body_def_default();
        def.position = middle;
        def.angle = atan2(along.y, along.x);
        def.is_static = true;
        note_wall(self, figure_of(self->world, add_polygon(self, &slab, def)));
    }
}

/* A star, whose points can be sharp, or an upright square. */
static void choose_corners(room *self) {
    const bool is_square = below(self, 4) == 0;
    self->corner_count = is_square ? 4 : 4 + below(self, MOST_CORNERS - 3);
    for (uint32_t i = 0; i < self->corner_count; i++) {
        const double place = i + (is_square ? 0.5 : between(self, 0, 0.5));
        self->corners[i] = qd_add_scaled(MIDDLE, qd_turn_of(2 * QD_PI * place / self->corner_count),
                                         is_square ? 40 : between(self, 25, 90));
    }
}

static void build_walls(room *self) {
    material kinds[MOST_CORNERS] = {0};
    qd_tilemap *map;
    assert_ok(qd_tilemap_create(TILES, TILES, NULL, NULL, &map, NULL));
    for (uint32_t side = 0; side < self->corner_count; side++) {
        kinds[side] = (material)below(self, MATERIALS);
        if (kinds[side] == MAP_TILES) {
            lay_tiles(self, map, side_of(self, side));
        }
    }
    qd_world_def def = qd_world_def_default();
    def.size = qd_scale(MIDDLE, 2);
    def.map = map;
    def.tile_size = TILE;
    def.gravity.y = below(self, 3) == 0 ? between(self, 10, 2000) : 0;
    def.boundary = below(self, 4) == 0 ? QD_BOUNDARY_PERIODIC : QD_BOUNDARY_WALLS;
    self->world = make_world(&def);
    qd_tilemap_destroy(map);
    for (uint32_t side = 0; side < self->corner_count; side++) {
        const qd_segment line = side_of(self, side);
        const uint32_t pieces = (kinds[side] == BOXES ? 10 : 1) + below(self, 30);
        const double thickness = below(self, 2) ? 0.05 : between(self, 0.05, 4);
        for (uint32_t i = 0; kinds[side] != MAP_TILES && i < pieces; i++) {
            const qd_segment span = {qd_segment_at(line, (double)i / pieces),
                                     qd_segment_at(line, (i + 1.0) / pieces)};
            add_piece(self, kinds[side], span, thickness);
        }
    }
}

static bool is_inside(const room *self, qd_vec2 point) {
    bool inside = false;
    for (uint32_t i = 0; i < self->corner_count; i++) {
        const qd_segment side = side_of(self, i);
        if ((side.from.y > point.y) != (side.to.y > point.y)) {
            const double share = (point.y - side.from.y) / (side.to.y - side.from.y);
            inside ^= qd_segment_at(side, share).x > point.x;
        }
    }
    return inside;
}

static double depth_in_walls(const room *self, const figure *body) {
    static const qd_vec2 axes[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    double extents[QD_COUNT_OF(axes)];
    for (size_t i = 0; i < QD_COUNT_OF(axes); i++) {
        extents[i] = figure_extent(body, axes[i]) + body->radius;
    }
    double depth = 0;
    for (const figure *wall = self->walls; wall < self->walls + self->wall_count; wall++) {
        bool is_near = true;
        for (size_t i = 0; is_near && i < QD_COUNT_OF(axes); i++) {
            is_near = extents[i] + figure_extent(wall, qd_negate(axes[i])) + wall->radius > 0;
        }
        depth = is_near ? qd_max(depth, -figure_gap(body, wall)) : depth;
    }
    return depth;
}

static qd_entity add_any_body(room *self, qd_vec2 position, double top_speed) {
    const qd_vec2 heading = qd_random_direction(&self->random);
    const qd_vec2 velocity = qd_scale(heading, between(self, 0, top_speed));
    const double length = between(self, 1, 24);
    const uint32_t kind = below(self, 4);
    if (kind == 0) {
        return add_circle(self->world, length / 3, position, velocity, 0);
    }
    if (kind == 1) {
        const double width = length / between(self, 1, below(self, 2) ? 2 : 20);
        const qd_vec2 size = below(self, 2) ? (qd_vec2){length, width} : (qd_vec2){width, length};
        return add_box(self->world, size, position, velocity, 0);
    }
    const figure shape = random_polygon(&self->random, length);
    qd_body_def def = qd_body_def_default();
    def.position = position;
    def.velocity = velocity;
    def.angle = between(self, -3, 3);
    def.spin = between(self, -1, 1) * top_speed / (below(self, 2) ? 3 : 30);
    return add_polygon(self, &shape, def);
}

/* Clear of the walls, though not of each other: that makes for hard pushes. */
static void add_bodies(room *self) {
    const double top_speed = 20 * (1 << below(self, 9));
    for (uint32_t count = 0; count < BODIES;) {
        const qd_vec2 heading = qd_random_direction(&self->random);
        const qd_vec2 position = qd_add_scaled(MIDDLE, heading, between(self, 0, 50));
        const qd_entity body = add_any_body(self, position, top_speed);
        const figure shape = figure_of(self->world, body);
        if (is_inside(self, position) && depth_in_walls(self, &shape) == 0) {
            self->bodies[count++] = body;
        } else {
            assert_ok(qd_world_remove_body(self->world, body, NULL));
        }
    }
}

typedef enum cast {
    PLAIN,
    BULLETS, /* a third of them, and still elastic */
    GAME     /* also lossy and steered ones, among kinematic bodies and one-way walls */
} cast;

static void recast(room *self, qd_entity body, cast kind) {
    qd_body_def def = qd_body_def_default();
    double sizes[2];
    assert_true(qd_world_get_body_def(self->world, body, &def, sizes));
    def.is_bullet = below(self, 3) == 0;
    if (kind == GAME) {
        def.restitution = below(self, 2) ? 1 : between(self, 0, 1);
        def.steer.to = qd_add_scaled(MIDDLE, qd_random_direction(&self->random), 90);
        def.steer.speed = below(self, 4) == 0 ? between(self, 10, 500) : 0;
    }
    assert_ok(qd_world_set_body(self->world, body, &def, NULL));
}

static void add_prop(room *self) {
    const figure shape = random_polygon(&self->random, between(self, 3, 60));
    const qd_vec2 heading = qd_random_direction(&self->random);
    qd_body_def def = qd_body_def_default();
    def.position = qd_add_scaled(MIDDLE, heading, between(self, 0, 50));
    def.is_static = below(self, 3) > 0;
    def.is_kinematic = !def.is_static;
    if (def.is_static || below(self, 2)) {
        def.one_way = qd_random_direction(&self->random);
    }
    if (def.is_kinematic) {
        def.velocity = qd_scale(qd_random_direction(&self->random), 100);
        def.spin = between(self, -5, 5);
    }
    add_polygon(self, &shape, def);
}

static bool holds_its_bodies(room *self, uint32_t seed, cast kind) {
    const double energy = qd_world_energy(self->world);
    for (uint32_t step = 1; step <= STEPS; step++) {
        step_world(self->world, 1);
        for (uint32_t i = 0; i < BODIES; i++) {
            qd_body_info info;
            assert_true(qd_world_get_body(self->world, self->bodies[i], &info));
            const figure shape = figure_of(self->world, self->bodies[i]);
            const double depth = depth_in_walls(self, &shape);
            if (!is_inside(self, info.position) || depth > DEEPEST) {
                print_error("seed %u, step %u: %s %u is at (%g, %g), %s the room, %g deep\n", seed,
                            step, info.shape->name, i, info.position.x, info.position.y,
                            is_inside(self, info.position) ? "in" : "out of", depth);
                return false;
            }
        }
    }
    if (kind == BULLETS || (kind == PLAIN && qd_world_get_def(self->world)->gravity.y == 0)) {
        assert_near(qd_world_energy(self->world) / energy, 1, 1e-10);
    }
    return true;
}

static void try_rooms(char **arguments, cast kind) {
    const uint32_t rooms = arguments[0] ? (uint32_t)strtoul(arguments[0], NULL, 10) : ROOMS;
    const uint32_t first =
        arguments[0] && arguments[1] ? (uint32_t)strtoul(arguments[1], NULL, 10) : 0;
    static room self;
    uint32_t failures = 0;
    for (uint32_t seed = first; seed < first + rooms; seed++) {
        self.random = (qd_random){seed};
        self.wall_count = 0;
        choose_corners(&self);
        build_walls(&self);
        add_bodies(&self);
        for (uint32_t i = 0; kind != PLAIN && i < BODIES; i++) {
            recast(&self, self.bodies[i], kind);
            if (kind == GAME) {
                add_prop(&self);
            }
        }
        if (kind == BULLETS) {
            assert_ok(qd_world_set_gravity(self.world, (qd_vec2){0, 500}, NULL));
            step_world(self.world, 5); /* those that began in each other part for free */
        }
        failures += !holds_its_bodies(&self, seed, kind);
        qd_world_destroy(self.world);
    }
    assert_int_equal(failures, 0);
}

static void nothing_leaves_a_room_or_ends_in_a_wall(void **state) {
    try_rooms(*state, PLAIN);
}

static void bullets_stay_in_and_keep_their_energy_under_gravity(void **state) {
    try_rooms(*state, BULLETS);
}

static void nothing_in_a_game_takes_a_body_through_a_wall(void **state) {
    try_rooms(*state, GAME);
}

int main(int argc, char **argv) {
    (void)argc;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(nothing_leaves_a_room_or_ends_in_a_wall, argv + 1),
        cmocka_unit_test_prestate(bullets_stay_in_and_keep_their_energy_under_gravity, argv + 1),
        cmocka_unit_test_prestate(nothing_in_a_game_takes_a_body_through_a_wall, argv + 1)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
