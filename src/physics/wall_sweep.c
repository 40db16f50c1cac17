#include "physics/wall_sweep.h"

/* Pieces lie in line if the body is no deeper in their convex hull than this many slops. A sharp
 * tip in a seam is much deeper in the hull than in either piece. */
static const double IN_LINE_SLOPS = 1000;

/* Each edge of the world counts as a box that lies beyond it. */
static void visit_walls(const qd_obstacles *obstacles, qd_box region, qd_obstacle_fn *visit,
                        void *user) {
    static const qd_vec2 beyond[] = {{-0.5, 0.5}, {1.5, 0.5}, {0.5, -0.5}, {0.5, 1.5}};
    qd_obstacles_visit(obstacles, region, visit, user);
    const qd_space *space = &obstacles->bodies->space;
    for (uint32_t i = 0; !space->is_periodic && i < QD_COUNT_OF(beyond); i++) {
        const qd_piece edge = {
            .position = {beyond[i].x * space->size.x, beyond[i].y * space->size.y},
            .half = qd_scale(space->size, 0.5)};
        if (qd_box_overlaps(region, qd_piece_bounds(&edge))) {
            visit(user, &(qd_obstacle){.item = QD_EDGE_ITEM, .id = UINT32_MAX, .piece = edge});
        }
    }
}

typedef struct first_search {
    const qd_obstacles *obstacles;
    qd_convex body;
    const qd_motion *motion;
    bool found;
    uint32_t id;
    qd_obstacle_hit hit;
} first_search;

static void keep_first(void *user, const qd_obstacle *obstacle) {
    first_search *self = user;
    qd_plain_values storage;
    const qd_convex wall = qd_obstacle_convex(obstacle, &storage);
    qd_obstacle_hit hit = {.item = obstacle->item};
    if (qd_time_of_impact(&self->body, self->motion, &wall, self->hit.fraction, &hit.fraction,
                          &hit.contact) &&
        (!self->found || hit.fraction < self->hit.fraction || obstacle->id < self->id) &&
        (hit.item == QD_EDGE_ITEM ||
         qd_obstacles_block(self->obstacles, hit.item, hit.contact.normal, hit.contact.normal))) {
        self->found = true;
        self->id = obstacle->id;
        self->hit = hit;
    }
}

/* Of the pieces that a body touches, the first and the last along `tangent`. */
typedef struct touch_search {
    qd_convex body;
    const qd_motion *motion;
    qd_vec2 tangent;
    uint32_t count;
    qd_obstacle ends[2];
    double places[2];
} touch_search;

static void keep_outermost(void *user, const qd_obstacle *obstacle) {
    touch_search *self = user;
    qd_plain_values storage;
    const qd_convex wall = qd_obstacle_convex(obstacle, &storage);
    const double near =
        qd_convex_rounding(&self->body) + qd_convex_rounding(&wall) + self->motion->slop;
    const qd_vec2 offset = qd_sub(wall.position, self->body.position);
    if (qd_separation_of(&self->body, &wall, offset, near).gap >= near) {
        return;
    }
    for (uint32_t end = 0; end < 2; end++) {
        const qd_vec2 outward = end == 0 ? qd_negate(self->tangent) : self->tangent;
        const double place = qd_dot(qd_add(offset, qd_convex_support(&wall, outward)), outward);
        if (self->count == 0 || place > self->places[end] ||
            (place == self->places[end] && obstacle->id < self->ends[end].id)) {
            self->ends[end] = *obstacle;
            self->places[end] = place;
        }
    }
    self->count++;
}

/* The convex hull of two shapes, as a shape at the origin. Its one value is the first field. */
typedef struct hull {
    double rounding;
    qd_convex parts[2];
} hull;

static qd_vec2 hull_support(qd_geometry geometry, qd_vec2 direction) {
    const hull *self = (const hull *)geometry.values;
    qd_vec2 points[2];
    for (uint32_t i = 0; i < 2; i++) {
        const qd_convex *part = &self->parts[i];
        points[i] =
            qd_add_scaled(qd_add(part->position, qd_convex_support(part, direction)), direction,
                          (qd_convex_rounding(part) - self->rounding) / qd_length(direction));
    }
    return points[qd_dot(qd_sub(points[1], points[0]), direction) > 0];
}

static double hull_rounding(qd_geometry geometry) {
    return geometry.values[0];
}

/* Taken alone, a tile would strike a flat face off centre, or turn a tip aside with its corner. */
static void join_seams(const qd_obstacles *obstacles, const qd_convex *body, qd_vec2 half,
                       const qd_motion *motion, qd_contact *contact) {
    static const qd_shape hull_shape = {.struct_size = sizeof hull_shape,
                                        .name = "hull",
                                        .support = hull_support,
                                        .rounding = hull_rounding};
    touch_search touched = {
        .body = *body, .motion = motion, .tangent = qd_perpendicular(contact->normal)};
    visit_walls(obstacles, qd_box_grown(qd_box_around(body->position, half), motion->slop),
                keep_outermost, &touched);
    if (touched.count < 2) {
        return;
    }
    qd_plain_values storage[2];
    hull both = {.parts = {qd_obstacle_convex(&touched.ends[0], &storage[0]),
                           qd_obstacle_convex(&touched.ends[1], &storage[1])}};
    both.rounding = qd_min(qd_convex_rounding(&both.parts[0]), qd_convex_rounding(&both.parts[1]));
    const qd_convex wall = {&hull_shape, {(const double *)&both, 1}, {0, 0}, {1, 0}};
    const qd_contact joined = qd_motion_contact(body, motion, &wall);
    /* A shallower contact has left out the piece that was hit. */
    if (joined.depth >= contact->depth - motion->slop / 4 &&
        joined.depth <= IN_LINE_SLOPS * motion->slop) {
        *contact = joined;
    }
}

bool qd_wall_sweep(const qd_obstacles *obstacles, const qd_piece *piece, const qd_motion *motion,
                   qd_obstacle_hit *hit) {
    qd_plain_values storage;
    first_search first = {.obstacles = obstacles,
                          .body = qd_piece_convex(piece, &storage),
                          .motion = motion,
                          .hit.fraction = 1};
    const qd_box start = qd_box_around(piece->position, piece->half);
    visit_walls(obstacles, qd_box_union(start, qd_box_shifted(start, motion->travel)), keep_first,
                &first);
    *hit = first.hit;
    if (first.found) {
        const qd_convex stopped = qd_motion_apply(motion, &first.body, hit->fraction);
        join_seams(obstacles, &stopped, piece->half, motion, &hit->contact);
    }
    return first.found;
}
