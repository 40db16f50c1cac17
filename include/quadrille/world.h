/* A world of bodies, perfectly elastic by default, stepped at a fixed rate. The same calls give the
 * same result to the last bit, whatever the broad phase, the threads or the processor. */
#ifndef QUADRILLE_WORLD_H
#define QUADRILLE_WORLD_H

#include <quadrille/bodies.h>
#include <quadrille/broad.h>
#include <quadrille/ecs.h>
#include <quadrille/polyline.h>
#include <quadrille/shape.h>
#include <quadrille/tiles.h>

enum {
    QD_MAX_BODIES = 16000000
};

/* No length, speed, mass or time may be larger, and no size, mass or step smaller than one over
 * it, so that no product of them overflows. */
#define QD_MAX_MAGNITUDE 1e30

typedef enum qd_boundary {
    QD_BOUNDARY_WALLS = 0,
    QD_BOUNDARY_PERIODIC /* what leaves by one side comes in by the other */
} qd_boundary;

typedef enum qd_solver {
    QD_SOLVER_STEPPED = 0, /* moves everything by dt, then mends the overlaps */
    QD_SOLVER_EXACT        /* takes each collision at its true time; moves circles and boxes */
} qd_solver;

typedef struct qd_world_def {
    size_t struct_size;
    qd_vec2 size; /* the world spans from (0, 0) to this */
    qd_vec2 gravity;
    double dt; /* the length of a step */
    uint64_t seed;
    qd_boundary boundary;
    qd_solver solver;
    const char *broad;             /* as qd_broad_def.algorithm */
    const qd_broad_plugin *plugin; /* as qd_broad_def.plugin; must outlive the world */
    const qd_tilemap *map;         /* may be NULL; copied; its blocked tiles become walls */
    double tile_size;              /* a tile's width */
    qd_allocator allocator;
    qd_jobs jobs;
    qd_interrupt interrupt;
    qd_kernels kernels;
    bool record_collisions; /* for qd_world_collisions */
    double tile_height;     /* 0 for square tiles */
} qd_world_def;

static inline qd_world_def qd_world_def_default(void) {
    qd_world_def def = QD_ZERO;
    def.struct_size = sizeof def;
    def.size.x = 800;
    def.size.y = 600;
    def.dt = 1.0 / 60;
    def.tile_size = 16;
    return def;
}

/* A tile's width and height. */
static inline qd_vec2 qd_tile_size(const qd_world_def *def) {
    const qd_vec2 size = {def->tile_size,
                          def->tile_height != 0 ? def->tile_height : def->tile_size};
    return size;
}

typedef struct qd_world qd_world;

/* A walled world left at the default size grows to hold a map that has whole tiles outside it. */
QD_API qd_status qd_world_create(const qd_world_def *def, qd_world **world, qd_error *error);
QD_API void qd_world_destroy(qd_world *world);

/* Its settings as they are now, such as a loaded scene's size, dt and map. The world owns the
 * result and the map in it. */
QD_API const qd_world_def *qd_world_get_def(const qd_world *world);

/* Advances by dt. A step that fails stays half done, and the next call finishes it: with the same
 * result, unless you edit the world in between. It refuses, by id, a body whose position or
 * velocity is not finite; move or remove that body to go on. */
QD_API qd_status qd_world_step(qd_world *world, qd_error *error);
/* Whether a failed step has moved the bodies, and left their contacts for the next call. */
QD_API bool qd_world_is_mid_step(const qd_world *world);

/* Called in each step of the stepped solver, once the pairs are found and before any body is
 * pushed: the one moment when the broad phase holds exactly the boxes that the step goes by. It may
 * read the world and search its broad phase, but not edit it. Anything but QD_OK fails the step. */
typedef qd_status qd_step_hook_fn(void *user, qd_world *world, qd_error *error);
/* NULL for none. */
QD_API void qd_world_set_step_hook(qd_world *world, qd_step_hook_fn *hook, void *user);

/* Takes what qd_broad_def.algorithm takes. The motion does not change. */
QD_API qd_status qd_world_set_broad(qd_world *world, const char *algorithm, qd_error *error);
/* The exact solver refuses, by name, a world that holds what it cannot do. */
QD_API qd_status qd_world_set_solver(qd_world *world, qd_solver solver, qd_error *error);
QD_API qd_status qd_world_set_gravity(qd_world *world, qd_vec2 gravity, qd_error *error);
/* Changes qd_world_def.record_collisions. The motion does not change. */
QD_API void qd_world_record_collisions(qd_world *world, bool is_on);
/* Moves the right and bottom edges, and no body: one that is left outside is brought in by the next
 * step. It refuses a size that a body does not fit. Restoring a snapshot puts the size back. */
QD_API qd_status qd_world_set_size(qd_world *world, qd_vec2 size, qd_error *error);

typedef struct qd_body_def {
    size_t struct_size;
    const qd_shape *shape; /* must outlive the world */
    qd_geometry geometry;  /* copied */
    qd_vec2 position;      /* of the centre of mass */
    qd_vec2 velocity;
    double mass;        /* 0 means the area */
    double angle, spin; /* radians, from x toward y; only for shapes that rotate */
    bool is_static;

    /* A body takes memory and time only for those of the rest that differ from the default. */
    uint64_t user_data;    /* yours: a number, or a pointer as a uintptr_t */
    uint32_t layers, mask; /* as in qd_filter; every bit by default */
    double restitution;    /* 0 to 1, and 1 by default; a pair takes the lower */
    double damping;        /* a free body's speed and spin fall by exp(-damping * time) */
    qd_vec2 force;         /* on a free body's centre, in every step */
    qd_vec2 one_way;       /* static or kinematic: it blocks only what comes from this side */
    bool is_sensor;        /* gives events; pushes nothing, and only the world's edge pushes it */
    bool is_kinematic;     /* moves by its velocity and spin, pushes, and is never pushed */
    bool is_bullet;        /* a free body that is swept against moving bodies too */
    /* Set by qd_body_def_default. Without it, 0 in layers, mask or restitution is the default. */
    bool zero_is_meant;
    qd_steer steer; /* of a free body */
} qd_body_def;

static inline qd_body_def qd_body_def_default(void) {
    qd_body_def def = QD_ZERO;
    def.struct_size = sizeof def;
    def.layers = def.mask = UINT32_MAX;
    def.restitution = 1;
    def.zero_is_meant = true;
    return def;
}

/* Bodies get the ids 0, 1, 2 and so on, never reused. `body` may be NULL. A free body that is
 * past the edge of a walled world is brought in by the next step. */
QD_API qd_status qd_world_add_body(qd_world *world, const qd_body_def *def, qd_entity *body,
                                   qd_error *error);
/* Makes room for `extra` more bodies like `def`, so that a large world holds no slack. */
QD_API qd_status qd_world_reserve(qd_world *world, const qd_body_def *def, uint32_t extra,
                                  qd_error *error);
/* Adds a static wall, in world coordinates. If this succeeds, the world owns `polyline`. */
QD_API qd_status qd_world_add_polyline(qd_world *world, qd_polyline *polyline, qd_entity *body,
                                       qd_error *error);
QD_API qd_status qd_world_remove_body(qd_world *world, qd_entity body, qd_error *error);
/* Puts a body anywhere that it could be added. A static body ignores `velocity`; a polyline cannot
 * be moved. */
QD_API qd_status qd_world_move_body(qd_world *world, qd_entity body, qd_vec2 position,
                                    qd_vec2 velocity, qd_error *error);
/* Makes a body what `def` says, and keeps its id, its entity and your components. Start from
 * qd_world_get_body_def. A circle and a box may become each other; any other shape keeps its number
 * of values. A polyline takes only the fields from user_data on. A failed call changes nothing. */
QD_API qd_status qd_world_set_body(qd_world *world, qd_entity body, const qd_body_def *def,
                                   qd_error *error);
/* Quicker ways to change one field. The first takes a kinematic body too, and the rest only a free
 * one. An impulse acts at once, at `point` in the world, or at the centre if that is NULL. */
QD_API qd_status qd_world_set_velocity(qd_world *world, qd_entity body, qd_vec2 velocity,
                                       qd_error *error);
QD_API qd_status qd_world_set_force(qd_world *world, qd_entity body, qd_vec2 force,
                                    qd_error *error);
QD_API qd_status qd_world_set_steer(qd_world *world, qd_entity body, qd_steer steer,
                                    qd_error *error);
QD_API qd_status qd_world_apply_impulse(qd_world *world, qd_entity body, qd_vec2 impulse,
                                        const qd_vec2 *point, qd_error *error);
/* Sends every steered body that is on a layer in `mask` to a new point, each at its own speed. */
QD_API qd_status qd_world_steer_all(qd_world *world, uint32_t mask, qd_vec2 to, qd_error *error);

/* The bodies that you added and have not removed; a map's walls and the agents are not counted. */
QD_API uint32_t qd_world_body_count(const qd_world *world);
/* The id that the next body will get. */
QD_API uint32_t qd_world_next_id(const qd_world *world);

typedef struct qd_body_info {
    const qd_shape *shape;       /* NULL for a polyline */
    const qd_polyline *polyline; /* NULL for the rest */
    qd_vec2 position, velocity;
    double mass, angle, spin;
    qd_box bounds; /* tight, at its present angle; round all of a polyline, live or not */
    bool is_static;
} qd_body_info;

/* These take a map's wall or an agent too. The first is false if there is no such body. The second
 * writes up to QD_MAX_OUTLINE points round its edge, in world coordinates, and returns how many: 0
 * for a polyline or no body. */
QD_API bool qd_world_get_body(const qd_world *world, qd_entity body, qd_body_info *info);
QD_API uint32_t qd_world_body_outline(const qd_world *world, qd_entity body, qd_vec2 *points);

/* Fills `def`, which starts from qd_body_def_default, with what would make this body as it is now;
 * false if there is no such body. Its geometry points into `sizes` for a circle or box, and
 * otherwise into the world, until the next step or edit. A polyline has no shape or geometry. */
QD_API bool qd_world_get_body_def(const qd_world *world, qd_entity body, qd_body_def *def,
                                  double sizes[2]);

/* 0 if there is no such body. */
QD_API uint64_t qd_world_user_data(const qd_world *world, qd_entity body);

/* Items. All bodies, a map's walls and the agents too, are numbered from 0: static ones, free ones,
 * kinematic ones, then agents. The broad phase knows them by these numbers. A step leaves them
 * gathered; after an edit of the bodies, the map, the agents or the ECS's tables, gather them
 * before any call below. Item numbers and slices last until the next step or edit. Gathering again
 * costs nothing. */
QD_API qd_status qd_world_gather(qd_world *world, qd_error *error);
QD_API uint32_t qd_world_item_count(const qd_world *world);
/* The slices in item order, from 0; NULL past the last. */
QD_API const qd_body_slice *qd_world_slice(const qd_world *world, uint32_t index);
/* The shape that a slice's `shape` stands for; NULL for a polyline, or past the last in use. */
QD_API const qd_shape *qd_world_shape(const qd_world *world, uint32_t index);

/* In these five, an item must be less than the count. */
QD_API qd_body_ref qd_world_item(const qd_world *world, uint32_t item);
QD_API qd_entity qd_world_entity_of(const qd_world *world, uint32_t item);
QD_API uint32_t qd_world_id_of(const qd_world *world, uint32_t item);
/* Its position +- half, which is what the broad phase sees. A qd_bounds_fn over a qd_world. */
QD_API qd_box qd_world_item_box(const void *world, uint32_t item);
/* How far two items must part for their shapes only to touch: 0 if they do not overlap, and NaN if
 * either is a polyline. */
QD_API double qd_world_overlap_depth(const qd_world *world, uint32_t a, uint32_t b);

/* Looks through every body. False if none has that id. */
QD_API bool qd_world_find_id(const qd_world *world, uint32_t id, uint32_t *item);
/* For a pointer: the item nearest to `point` within `reach`, and of several under it the smallest.
 * It looks through every body, and measures to a general shape's bounds. False if there is none. */
QD_API bool qd_world_pick(const qd_world *world, qd_vec2 point, double reach, uint32_t *item);
/* Writes every item's number in order of id, so the first qd_world_body_count are your own. */
QD_API qd_status qd_world_order_by_id(qd_world *world, uint32_t *items, qd_error *error);

/* The world's broad phase, which it owns until qd_world_set_broad. It holds the items as the latest
 * step found them, before their contacts nudged them; the exact solver leaves it alone. To search
 * it for pairs you need the world to yourself. */
QD_API qd_broad *qd_world_broad(const qd_world *world);
/* Gathers the bodies, and builds it for them as they are now. The motion does not change. */
QD_API qd_status qd_world_build_broad(qd_world *world, qd_error *error);

/* The cells in which the latest step found neighbours: the broad phase's, as from qd_broad_cells,
 * or the exact solver's own grid, whose loads count free bodies. */
QD_API void qd_world_cells(const qd_world *world, qd_box view, qd_cell_fn *visit, void *user);

/* What to add to `to` for its copy nearest to `from`: zero unless the world is periodic. */
QD_API qd_vec2 qd_world_image_shift(const qd_world *world, qd_vec2 from, qd_vec2 to);

/* Blocks or opens a tile of the world's map; one off the map is ignored. A body that it would bury
 * moves to the nearest open tile. All the walls are made anew, as new entities, by the next call
 * that gathers, such as a step or a drawing; that decides which entities are handed out after. */
QD_API qd_status qd_world_set_blocked(qd_world *world, qd_tile tile, bool blocked, qd_error *error);
/* As qd_tilemap_set_cost. Agents whose way crosses a tile that becomes dearer plan again. It is
 * refused while they search by jump points. */
QD_API qd_status qd_world_set_cost(qd_world *world, qd_tile tile, double cost, qd_error *error);

/* Bodies are entities here, and you may add components and entities of your own. The ECS refuses to
 * add or remove the world's own components, or to destroy a body. The world reorders rows as it
 * steps, so keep entities, not pointers. The world owns the result. */
QD_API qd_ecs *qd_world_ecs(qd_world *world);

/* What every body has. Later releases may add fields at the end. A position that you write here is
 * not checked: the next step takes a body beyond a walled world's edge to have hit that edge. */
typedef struct qd_body_components {
    qd_component id;       /* uint32_t, from 2^31 for walls and agents; read only */
    qd_component position; /* qd_vec2; your systems may change a free body's between steps */
    qd_component velocity; /* qd_vec2; likewise */
    qd_component mass;     /* double; read only */
    qd_component is_free;  /* a tag: not static, kinematic, a map's wall or an agent */
} qd_body_components;

/* The world owns the result. */
QD_API const qd_body_components *qd_world_components(const qd_world *world);

typedef struct qd_collision {
    qd_entity a, b; /* a is free; b is all zero for the world's edge */
    qd_vec2 point;
    qd_vec2 normal; /* length 1, from a to b */
    double impulse;
} qd_collision;

/* The latest step's collisions, in a repeatable order, valid until the next step. Empty unless
 * record_collisions is on. If memory runs out the step goes on, and the list is shorter than the
 * rise in the stats' counts. */
QD_API const qd_collision *qd_world_collisions(const qd_world *world, uint32_t *count);

/* Later releases may add fields at the end. */
typedef struct qd_world_stats {
    uint64_t steps;
    double time;
    uint64_t collisions;      /* impulses between two bodies, static ones included, ever */
    uint64_t wall_collisions; /* with the world's edge, ever */
    uint64_t tests, pairs;    /* of the broad phase, in the latest step */
    uint64_t bytes;           /* held after the latest step or gathering */
    uint64_t allocations;     /* up to the end of the latest step */
    uint64_t free_collisions; /* those of `collisions` between two free bodies */
    double virial;            /* over those, the sum of (b's position - a's) . (the impulse on b) */
} qd_world_stats;

/* The world owns the result. */
QD_API const qd_world_stats *qd_world_get_stats(const qd_world *world);

/* The parts of a step. Later releases may add more before the count. */
typedef enum qd_phase {
    QD_PHASE_AGENTS,
    QD_PHASE_SORT,
    QD_PHASE_MOVE, /* the exact solver's whole step counts here */
    QD_PHASE_BUILD,
    QD_PHASE_PAIRS,
    QD_PHASE_RESOLVE,
    QD_PHASE_COUNT
} qd_phase;

/* One lower-case word; NULL past the last. Any thread. */
QD_API const char *qd_phase_name(qd_phase phase);
/* The milliseconds that it took in the latest step. */
QD_API double qd_world_phase_ms(const qd_world *world, qd_phase phase);

/* Kinetic, rotational and gravitational; heights count from the origin. */
QD_API double qd_world_energy(const qd_world *world);
/* A digest of every body's and agent's place and motion. */
QD_API uint64_t qd_world_hash(const qd_world *world);

#endif
