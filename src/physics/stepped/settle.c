/* Taking a free body out of the walls that it overlaps. */
#include "physics/stepped/confine.h"

#include "geom/turn.h"

enum {
    MAX_BOUNCES = 8,
    MAX_SLIDES = 32,
    MAX_DIGS = 64,
    DIG_WAYS = 16
};

/* As shares of the core radius: the circle that stands for a body's centre, and a push that is too
 * short to take the centre to a wall that the body is no deeper in. */
static const double CENTRE = 0.05;
static const double SAFE_PUSH = 0.45;
/* Each try at digging a body out goes this many times as far as the last. */
static const double NEXT_DIG = 1.25;

static qd_piece centre_of(const qd_solver_body *mover, qd_vec2 position) {
    return qd_piece_circle(position, CENTRE * mover->core);
}

/* A body may pass into a one-way wall, so that gives it no leave to cross another. */
static bool is_buried(const qd_solver_body *mover, const qd_obstacles *obstacles) {
    const qd_piece centre = centre_of(mover, mover->piece.position);
    qd_obstacle_hit hit;
    return qd_obstacles_deepest(obstacles, &centre, centre.half.x / 2, &hit) &&
           qd_bodies_at(obstacles->bodies, hit.item).slice->one_way == NULL;
}

static bool crosses_wall(const qd_solver_body *mover, qd_vec2 from, qd_vec2 shift,
                         const qd_obstacles *obstacles) {
    const qd_piece centre = centre_of(mover, from);
    qd_obstacle_hit hit;
    return qd_obstacles_first(obstacles, &centre, shift, &hit);
}

/* Deepest first, each found afresh: once a floor has pushed a body out, the corner of the next
 * tile no longer touches it, and gives no sideways kick. False if it may still overlap. */
static bool bounce_out(qd_solver_body *mover, const qd_obstacles *obstacles, qd_tally *tally) {
    for (int bounce = 0; bounce < MAX_BOUNCES; bounce++) {
        qd_obstacle_hit hit;
        if (!qd_obstacles_deepest(obstacles, &mover->piece, QD_TOUCH_TOLERANCE * mover->core,
                                  &hit)) {
            return true;
        }
        const qd_vec2 way_out = qd_scale(hit.contact.normal, -hit.contact.depth);
        if (hit.contact.depth > SAFE_PUSH * mover->core &&
            crosses_wall(mover, mover->piece.position, way_out, obstacles) &&
            !is_buried(mover, obstacles)) {
            return false;
        }
        qd_solver_body_bounce(mover, hit.item, &hit.contact, obstacles->bodies->space.gravity,
                              tally);
    }
    return false;
}

bool qd_deepest_overlap(const qd_piece *piece, double core, const qd_obstacles *obstacles,
                        qd_contact *contact) {
    const double least_depth = QD_TOUCH_TOLERANCE * core;
    qd_obstacle_hit hit;
    *contact =
        qd_obstacles_deepest(obstacles, piece, least_depth, &hit) ? hit.contact : (qd_contact){0};
    const qd_space *space = &obstacles->bodies->space;
    const qd_box box = qd_piece_bounds(piece);
    const qd_contact edges[] = {{.normal = {-1, 0}, .depth = -box.min.x},
                                {.normal = {1, 0}, .depth = box.max.x - space->size.x},
                                {.normal = {0, -1}, .depth = -box.min.y},
                                {.normal = {0, 1}, .depth = box.max.y - space->size.y}};
    for (size_t i = 0; !space->is_periodic && i < QD_COUNT_OF(edges); i++) {
        *contact = edges[i].depth > contact->depth ? edges[i] : *contact;
    }
    return contact->depth > least_depth;
}

/* The sides of a sharp corner hand a body back and forth, so it leaves each by sliding along the
 * one before. False, with the body unmoved, if that does not free it. */
static bool slide_out(qd_solver_body *mover, const qd_obstacles *obstacles) {
    qd_piece moved = mover->piece;
    qd_vec2 last_normal = {0, 0};
    for (int slide = 0; slide < MAX_SLIDES; slide++) {
        qd_contact contact;
        if (!qd_deepest_overlap(&moved, mover->core, obstacles, &contact)) {
            qd_solver_body_shift(mover, qd_sub(moved.position, mover->piece.position),
                                 obstacles->bodies->space.gravity);
            return true;
        }
        qd_vec2 shift = qd_scale(contact.normal, -contact.depth);
        if (qd_dot(contact.normal, last_normal) < 0) {
            const qd_vec2 along = qd_perpendicular(last_normal);
            const double slope = qd_dot(contact.normal, along);
            if (fabs(slope) < QD_TOUCH_TOLERANCE) {
                return false;
            }
            shift = qd_scale(along, qd_clamp(-contact.depth / slope, -mover->core, mover->core));
        }
        if (crosses_wall(mover, moved.position, shift, obstacles)) {
            return false;
        }
        moved.position = qd_add(moved.position, shift);
        last_normal = contact.normal;
    }
    return false;
}

/* Tries ever farther all round, the axes first. Only a body whose centre was placed inside a wall
 * may cross one, or go farther than its own size. */
static void dig_out(qd_solver_body *mover, bool may_cross, const qd_obstacles *obstacles) {
    static const qd_vec2 axes[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    const double farthest = may_cross ? INFINITY : qd_length(mover->piece.half);
    double distance = (may_cross ? 1 : CENTRE) * mover->core;
    for (int dig = 0; dig < MAX_DIGS && distance <= farthest; dig++) {
        for (uint32_t way = 0; way < DIG_WAYS; way++) {
            const uint32_t tilt = way / QD_COUNT_OF(axes);
            const qd_vec2 shift = qd_rotate(qd_scale(axes[way % QD_COUNT_OF(axes)], distance),
                                            qd_turn_of(2 * QD_PI * tilt / DIG_WAYS));
            qd_piece moved = mover->piece;
            moved.position = qd_add(moved.position, shift);
            qd_contact contact;
            if ((!may_cross ||
                 qd_box_is_within(qd_piece_bounds(&moved), obstacles->bodies->space.size)) &&
                !qd_deepest_overlap(&moved, mover->core, obstacles, &contact) &&
                (may_cross || !crosses_wall(mover, mover->piece.position, shift, obstacles))) {
                qd_solver_body_shift(mover, shift, obstacles->bodies->space.gravity);
                return;
            }
        }
        distance *= NEXT_DIG;
    }
}

void qd_settle(qd_solver_body *mover, const qd_obstacles *obstacles, qd_tally *tally) {
    const qd_space *space = &obstacles->bodies->space;
    const bool is_out = bounce_out(mover, obstacles, tally);
    const qd_vec2 bounced = mover->piece.position;
    qd_solver_body_keep_inside(mover, space, tally);
    if (is_out && (space->is_periodic || (bounced.x == mover->piece.position.x &&
                                          bounced.y == mover->piece.position.y))) {
        return;
    }
    const bool may_cross = is_buried(mover, obstacles);
    if (may_cross || !slide_out(mover, obstacles)) {
        dig_out(mover, may_cross, obstacles);
    }
    qd_solver_body_keep_inside(mover, space, tally);
}
