#include "physics/stepped/confine.h"

enum {
    /* A wedged body would go on for ever. It keeps its energy and loses the rest of the step. */
    MAX_STATIC_CONTACTS = 8,
    MAX_LEGS = 256,
    MAX_DIGS = 64
};

/* As shares of the core radius. A push stops with GUARD between the centre and a wall, so that
 * after a slow move there is still room for a push too small to check. */
static const double GUARD = 0.9;
static const double SMALL_PUSH = 0.05;
/* Each try at digging a body out goes this many times as far as the last. */
static const double NEXT_DIG = 1.25;

/* A tip can swing so far through a thin wall that the shortest way out is on the far side. */
static void face_own_side(const qd_mover *mover, const qd_obstacles *obstacles,
                          qd_obstacle_hit *hit) {
    if (mover->inverse_inertia == 0 || hit->contact.depth < mover->core) {
        return;
    }
    const qd_piece centre = qd_piece_circle(mover->piece.position, SMALL_PUSH * mover->core);
    const qd_vec2 way_out = qd_scale(hit->contact.normal, -hit->contact.depth);
    qd_obstacle_hit wall;
    if (qd_obstacles_first(obstacles, &centre, way_out, &wall) && wall.item == hit->item) {
        const qd_vec2 tip = qd_piece_extreme(&mover->piece, wall.contact.normal);
        const double depth = qd_dot(qd_sub(tip, wall.contact.point), wall.contact.normal);
        hit->contact = (qd_contact){wall.contact.normal, tip, qd_max(depth, 0)};
    }
}

/* Deepest first, each found afresh: once a floor has pushed a body out, the corner of the next
 * tile no longer touches it, and gives no sideways kick. Returns the number of pushes. */
static int settle(qd_mover *mover, const qd_obstacles *obstacles, qd_tally *tally) {
    const double least_depth = QD_TOUCH_TOLERANCE * mover->core;
    qd_obstacle_hit hit;
    int pushes = 0;
    for (; pushes < MAX_STATIC_CONTACTS &&
           qd_obstacles_deepest(obstacles, &mover->piece, least_depth, &hit);
         pushes++) {
        face_own_side(mover, obstacles, &hit);
        qd_mover_bounce(mover, hit.item, &hit.contact, obstacles->bodies->space.gravity, tally);
    }
    return pushes;
}

static bool is_buried(const qd_mover *mover, const qd_obstacles *obstacles) {
    const double radius = SMALL_PUSH * mover->core;
    const qd_piece centre = qd_piece_circle(mover->piece.position, radius);
    qd_obstacle_hit hit;
    return qd_obstacles_deepest(obstacles, &centre, radius / 2, &hit);
}

/* For a body placed inside a wall, whose shortest way out leads into another or out of the world.
 */
static void dig_out(qd_mover *mover, const qd_obstacles *obstacles) {
    static const qd_vec2 ways[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    const qd_space *space = &obstacles->bodies->space;
    double distance = mover->core;
    for (int dig = 0; dig < MAX_DIGS; dig++) {
        for (size_t i = 0; i < QD_COUNT_OF(ways); i++) {
            const qd_vec2 shift = qd_scale(ways[i], distance);
            qd_piece moved = mover->piece;
            moved.position = qd_add(moved.position, shift);
            qd_obstacle_hit hit;
            if (qd_box_is_within(qd_piece_bounds(&moved), space->size) &&
                !qd_obstacles_deepest(obstacles, &moved, SMALL_PUSH * mover->core, &hit)) {
                qd_mover_shift(mover, shift, space->gravity);
                return;
            }
        }
        distance *= NEXT_DIG;
    }
}

static void cut_push_short(qd_mover *mover, qd_vec2 start, const qd_obstacles *obstacles) {
    const qd_vec2 push = qd_sub(mover->piece.position, start);
    const qd_piece guard = qd_piece_circle(start, GUARD * mover->core);
    qd_obstacle_hit hit;
    if (qd_length(push) > SMALL_PUSH * mover->core &&
        qd_obstacles_first(obstacles, &guard, push, &hit)) {
        qd_mover_shift(mover, qd_scale(push, hit.fraction - 1), obstacles->bodies->space.gravity);
    }
}

void qd_confine_pushed(qd_mover *mover, qd_vec2 start, const qd_obstacles *obstacles,
                       qd_tally *tally) {
    int pushes = 0;
    if (obstacles->bodies->static_count > 0) {
        cut_push_short(mover, start, obstacles);
        pushes = settle(mover, obstacles, tally);
    }
    const qd_vec2 settled = mover->piece.position;
    qd_mover_keep_inside(mover, &obstacles->bodies->space, tally);
    const bool was_outside =
        settled.x != mover->piece.position.x || settled.y != mover->piece.position.y;
    if ((pushes == MAX_STATIC_CONTACTS || (pushes > 0 && was_outside)) &&
        is_buried(mover, obstacles)) {
        dig_out(mover, obstacles);
    }
}

/* Makes `hit` the edge that is `room` away along `normal`, if the body gets there first. */
static bool reach_edge(const qd_piece *piece, qd_vec2 travel, qd_vec2 normal, double room,
                       qd_obstacle_hit *hit) {
    const double approach = qd_dot(travel, normal);
    if (approach <= 0 || room >= approach * hit->fraction) {
        return false;
    }
    const double fraction = qd_max(room, 0) / approach;
    const qd_vec2 point = qd_add_scaled(qd_piece_extreme(piece, normal), travel, fraction);
    *hit = (qd_obstacle_hit){QD_EDGE_ITEM, {normal, point, 0}, fraction};
    return true;
}

/* Without the edges, a body could leave the world and come back round the end of a wall. */
static bool first_hit(const qd_piece *piece, qd_vec2 travel, const qd_obstacles *obstacles,
                      qd_obstacle_hit *hit) {
    bool found = qd_obstacles_first(obstacles, piece, travel, hit);
    if (!found) {
        hit->fraction = 1;
    }
    const qd_space *space = &obstacles->bodies->space;
    if (!space->is_periodic) {
        const qd_box box = qd_piece_bounds(piece);
        found |= reach_edge(piece, travel, (qd_vec2){-1, 0}, box.min.x, hit);
        found |= reach_edge(piece, travel, (qd_vec2){1, 0}, space->size.x - box.max.x, hit);
        found |= reach_edge(piece, travel, (qd_vec2){0, -1}, box.min.y, hit);
        found |= reach_edge(piece, travel, (qd_vec2){0, 1}, space->size.y - box.max.y, hit);
    }
    return found;
}

static double longest_leg(const qd_mover *mover, const qd_space *space, double time) {
    if (!space->is_periodic) {
        return time;
    }
    const double laps =
        qd_max(fabs(mover->velocity.x) / space->size.x, fabs(mover->velocity.y) / space->size.y);
    return 4 * laps * time > 1 ? 1 / (4 * laps) : time;
}

/* Flies straight at the present velocity. Returns the distance covered, as a vector. */
static qd_vec2 fly_straight(qd_mover *mover, double time, const qd_obstacles *obstacles,
                            qd_tally *tally) {
    const qd_space *space = &obstacles->bodies->space;
    qd_vec2 covered = {0, 0};
    for (int leg = 0; leg < MAX_LEGS && time > 0; leg++) {
        const double leg_time = longest_leg(mover, space, time);
        const qd_vec2 travel = qd_scale(mover->velocity, leg_time);
        qd_obstacle_hit hit;
        const bool is_hit = first_hit(&mover->piece, travel, obstacles, &hit);
        qd_vec2 shift = qd_scale(travel, hit.fraction);
        mover->piece.position = qd_add(mover->piece.position, shift);
        time -= leg_time * hit.fraction;
        if (is_hit) {
            /* One whose spin already takes the contact point away has to wait to turn. */
            time = qd_mover_reflect(mover, hit.item, &hit.contact, tally) ? time : 0;
            const qd_vec2 back = qd_scale(hit.contact.normal, -hit.contact.depth);
            mover->piece.position = qd_add(mover->piece.position, back);
            shift = qd_add(shift, back);
        }
        covered = qd_add(covered, shift);
        if (space->is_periodic) {
            qd_mover_keep_inside(mover, space, tally);
        }
    }
    return covered;
}

/* Pays from the vertical speed, then from the height, and only then from the rest: otherwise a
 * level floor would act as if it had friction. `owed` is in speed squared. */
static void settle_energy(qd_mover *mover, double owed, const qd_obstacles *obstacles) {
    const qd_space *space = &obstacles->bodies->space;
    const double pull = qd_length(space->gravity);
    const qd_vec2 down = {space->gravity.x / pull, space->gravity.y / pull};
    const double unpaid = qd_mover_add_energy_along(mover, down, owed);
    if (unpaid < 0) {
        const double longest = qd_min(space->size.x, space->size.y) / 4;
        const qd_vec2 drop = qd_scale(down, qd_min(-unpaid / (2 * pull), longest));
        qd_obstacle_hit hit;
        const bool is_hit = first_hit(&mover->piece, drop, obstacles, &hit);
        qd_vec2 shift = qd_scale(drop, hit.fraction);
        if (is_hit) {
            shift = qd_add_scaled(shift, hit.contact.normal, -hit.contact.depth);
        }
        mover->piece.position = qd_add(mover->piece.position, shift);
        qd_mover_add_energy(mover, qd_min(unpaid + 2 * qd_dot(space->gravity, shift), 0));
    }
}

void qd_confine_fly(qd_mover *mover, double dt, const qd_obstacles *obstacles, qd_tally *tally) {
    const qd_space *space = &obstacles->bodies->space;
    settle(mover, obstacles, tally);

    /* Gravity acts in two half kicks, so that a free flight ends on the true parabola. */
    const qd_vec2 half_kick = qd_scale(space->gravity, dt / 2);
    const qd_vec2 mean_velocity = qd_add(mover->velocity, half_kick);
    mover->velocity = mean_velocity;
    const qd_vec2 covered = fly_straight(mover, dt, obstacles, tally);
    const qd_vec2 final_mean_velocity = mover->velocity;
    mover->velocity = qd_add(mover->velocity, half_kick);

    /* After a bounce, the kicks' work differs from what the fall paid for. In speed squared: */
    const double owed = 2 * qd_dot(space->gravity, covered) -
                        2 * qd_dot(half_kick, qd_add(mean_velocity, final_mean_velocity));
    if (owed != 0 && qd_length(space->gravity) > 0) {
        settle_energy(mover, owed, obstacles);
    }
    qd_mover_keep_inside(mover, space, tally);
}
