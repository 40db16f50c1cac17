#include "physics/stepped/confine.h"

#include "geom/turn.h"
#include "physics/wall_sweep.h"

enum {
    /* A wedged body would go on for ever. It keeps its energy and loses the rest of the step. */
    MAX_LEGS = 256,
    MAX_PUSH_LEGS = 4,
    /* A lossy body that is still bouncing after this many legs is pivoting on a wall. */
    PIVOT_LEGS = 8
};

/* As shares of the core radius. A push stops with GUARD between the centre and a wall, so that
 * after a slow move there is still room for a push too small to check. */
static const double GUARD = 0.9;
static const double SMALL_PUSH = 0.05;
/* Of a coordinate: more than the rounding of a gap that is worked out from it. */
static const double POSITION_ROUNDING = 1e-14;

static bool is_compact(const qd_solver_body *mover) {
    return qd_is_compact(mover->piece.shape == NULL, mover->piece.half);
}

const qd_obstacles *qd_obstacles_for(const qd_solver_body *mover, const qd_obstacles *all,
                                     qd_own_obstacles *own) {
    if (!all->bodies->has_filters && !all->bodies->has_one_way) {
        return all;
    }
    *own = (qd_own_obstacles){
        *all,
        {qd_body_filter(mover->body), mover->body.slice->is_sensor, mover->piece, mover->core}};
    own->obstacles.asker = &own->asker;
    if (all->starts != NULL) {
        own->asker.start.position = all->starts[mover->item].position;
        own->asker.start.turn = all->starts[mover->item].turn;
    }
    return &own->obstacles;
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
static bool first_compact_hit(const qd_piece *piece, qd_vec2 travel, const qd_obstacles *obstacles,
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

/* With no hit, the fraction is 1. */
static bool first_hit(const qd_solver_body *mover, qd_vec2 travel, double turning,
                      const qd_obstacles *obstacles, qd_obstacle_hit *hit) {
    const qd_piece *piece = &mover->piece;
    if (is_compact(mover)) {
        return first_compact_hit(piece, travel, obstacles, hit);
    }
    const double reach = mover->inverse_inertia > 0 ? piece->half.x : qd_length(piece->half);
    const double slop = 2 * QD_TOUCH_TOLERANCE * mover->core +
                        POSITION_ROUNDING * (qd_length(piece->position) + reach);
    return qd_wall_sweep(obstacles, piece, &(qd_motion){travel, turning, reach, slop}, hit);
}

/* What takes a body that has been swept to `hit` back to the surface. One that came into a one-way
 * wall by another side may be deep in it, and the way out of that could cross any wall. */
static qd_vec2 way_back(const qd_solver_body *mover, const qd_obstacle_hit *hit) {
    const bool is_inside = hit->contact.depth > SMALL_PUSH * mover->core &&
                           hit->item != QD_EDGE_ITEM &&
                           qd_bodies_at(mover->bodies, hit->item).slice->one_way != NULL;
    return qd_scale(hit->contact.normal, is_inside ? 0 : -qd_max(hit->contact.depth, 0));
}

/* If a wall is on the way from `start` to `end`, puts the body just short of it. */
static void stop_at_wall(qd_solver_body *mover, qd_vec2 start, qd_vec2 end,
                         const qd_obstacles *obstacles) {
    const qd_vec2 push = qd_sub(end, start);
    const qd_piece guard = qd_piece_circle(start, GUARD * mover->core);
    qd_obstacle_hit hit;
    if (qd_length(push) > SMALL_PUSH * mover->core &&
        qd_obstacles_first(obstacles, &guard, push, &hit)) {
        const qd_vec2 back =
            qd_add_scaled(qd_sub(end, mover->piece.position), push, hit.fraction - 1);
        qd_solver_body_shift(mover, back, obstacles->bodies->space.gravity);
    }
}

/* A body that is pushed out of the world must not come back in round the end of a wall. */
static void cut_push_short(qd_solver_body *mover, qd_vec2 start, const qd_obstacles *obstacles) {
    const qd_space *space = &obstacles->bodies->space;
    stop_at_wall(mover, start, mover->piece.position, obstacles);
    const qd_vec2 end = mover->piece.position;
    if (!space->is_periodic && !qd_box_is_within((qd_box){end, end}, space->size)) {
        const qd_box room = {mover->piece.half, qd_sub(space->size, mover->piece.half)};
        stop_at_wall(mover, start, qd_box_clamp(room, end), obstacles);
    }
}

/* Does the push again from `start`, bouncing off each wall on the way and sliding along it. */
static void sweep_push(qd_solver_body *mover, qd_vec2 start, const qd_obstacles *obstacles,
                       qd_tally *tally) {
    const qd_vec2 pushed = mover->piece.position;
    qd_vec2 push = qd_sub(pushed, start);
    mover->piece.position = start;
    for (int leg = 0; leg < MAX_PUSH_LEGS && (push.x != 0 || push.y != 0); leg++) {
        qd_obstacle_hit hit;
        const bool is_hit = first_hit(mover, push, 0, obstacles, &hit);
        mover->piece.position = qd_add_scaled(mover->piece.position, push, hit.fraction);
        if (!is_hit) {
            break;
        }
        qd_solver_body_reflect(mover, hit.item, &hit.contact, tally);
        mover->piece.position = qd_add(mover->piece.position, way_back(mover, &hit));
        push = qd_scale(push, 1 - hit.fraction);
        push = qd_add_scaled(push, hit.contact.normal, -qd_dot(push, hit.contact.normal));
    }
    const qd_vec2 correction = qd_sub(mover->piece.position, pushed);
    mover->piece.position = pushed;
    qd_solver_body_shift(mover, correction, obstacles->bodies->space.gravity);
}

void qd_confine_pushed(qd_solver_body *mover, qd_vec2 start, const qd_obstacles *obstacles,
                       qd_tally *tally) {
    if (obstacles->bodies->static_count == 0) {
        qd_solver_body_keep_inside(mover, &obstacles->bodies->space, tally);
        return;
    }
    qd_own_obstacles own;
    obstacles = qd_obstacles_for(mover, obstacles, &own);
    if (is_compact(mover)) {
        cut_push_short(mover, start, obstacles);
    } else if (qd_obstacles_are_clear(obstacles, start, mover->piece.position, mover->piece.half)) {
        return;
    } else {
        sweep_push(mover, start, obstacles, tally);
    }
    qd_settle(mover, obstacles, tally);
}

static void turn_by(qd_solver_body *mover, double turning) {
    if (turning != 0) {
        const qd_body_ref body = mover->body;
        const double angle =
            qd_angle_wrapped(body.slice->angle[body.row] + qd_angle_wrapped(turning));
        mover->piece.turn = qd_turn_of(angle);
        body.slice->angle[body.row] = angle;
        body.slice->turn[body.row] = mover->piece.turn;
    }
}

static double longest_leg(const qd_solver_body *mover, const qd_space *space, double time) {
    if (!space->is_periodic) {
        return time;
    }
    const double laps =
        qd_max(fabs(mover->velocity.x) / space->size.x, fabs(mover->velocity.y) / space->size.y);
    return 4 * laps * time > 1 ? 1 / (4 * laps) : time;
}

/* A flight has the velocity of the middle of the step, and a lossy bounce `late` after that should
 * lose its share of the true one. Returns the difference, in speed squared. */
static double bounce_in_flight(qd_solver_body *mover, const qd_obstacle_hit *hit, double late,
                               qd_tally *tally) {
    const double closing = qd_dot(mover->velocity, hit->contact.normal);
    qd_solver_body_reflect(mover, hit->item, &hit->contact, tally);
    if (!mover->is_lossy || mover->inverse_inertia > 0 || !(closing > 0)) {
        return 0;
    }
    const double restitution = qd_dot(mover->velocity, hit->contact.normal) / closing;
    const double truly = closing + qd_dot(mover->bodies->space.gravity, hit->contact.normal) * late;
    return (1 - restitution * restitution) * (closing * closing - truly * truly);
}

/* A turn brings a pivot back to the wall at once, so with no rebound the legs would run out and the
 * body would hang there. This rebound lasts for a fair share of `time`. */
static double pivot_rebound(const qd_solver_body *mover, double time) {
    const double spin = fabs(mover->spin);
    return qd_min(spin * time, 1) * (spin * mover->piece.half.x + 2 * qd_length(mover->velocity)) /
           (2 * PIVOT_LEGS);
}

typedef struct flown {
    qd_vec2 covered;
    double owed; /* in speed squared */
} flown;

/* Flies straight at the present velocity and spin. */
static flown fly_straight(qd_solver_body *mover, double time, const qd_obstacles *obstacles,
                          const qd_traffic *traffic, qd_tally *tally) {
    const qd_space *space = &obstacles->bodies->space;
    const double middle = time / 2;
    qd_vec2 covered = {0, 0};
    double owed = 0;
    for (int leg = 0; leg < MAX_LEGS && time > 0; leg++) {
        const double leg_time = longest_leg(mover, space, time);
        const qd_vec2 travel = qd_scale(mover->velocity, leg_time);
        const double turning = mover->spin * leg_time;
        qd_obstacle_hit hit;
        const bool is_hit = first_hit(mover, travel, turning, obstacles, &hit);
        qd_leg cut = {.time_left = time, .time = leg_time * hit.fraction};
        const double unpaid = mover->unpaid;
        if (traffic != NULL && traffic->meet(traffic->user, mover, &cut)) {
            /* The height that its shift lost can pay for what a wall gave back. */
            owed += mover->unpaid - unpaid;
            mover->unpaid = unpaid;
            time -= cut.time;
            covered = qd_add(covered, cut.shift);
            continue;
        }
        turn_by(mover, turning * hit.fraction);
        qd_vec2 shift = qd_scale(travel, hit.fraction);
        mover->piece.position = qd_add(mover->piece.position, shift);
        time -= leg_time * hit.fraction;
        if (is_hit) {
            if (is_compact(mover) || hit.contact.depth >= 0) {
                owed += bounce_in_flight(mover, &hit, middle - time, tally);
                if (leg >= PIVOT_LEGS && mover->is_lossy && mover->spin != 0) {
                    qd_solver_body_hop(mover, &hit.contact, pivot_rebound(mover, 2 * middle));
                }
            }
            const qd_vec2 back = way_back(mover, &hit);
            mover->piece.position = qd_add(mover->piece.position, back);
            shift = qd_add(shift, back);
        }
        covered = qd_add(covered, shift);
        if (space->is_periodic) {
            qd_solver_body_keep_inside(mover, space, tally);
        }
    }
    return (flown){covered, owed};
}

/* Pays from the vertical speed, then from the height, and only then from the rest: otherwise a
 * level floor would act as if it had friction. `owed` is in speed squared. */
static void settle_energy(qd_solver_body *mover, double owed, const qd_obstacles *obstacles) {
    const qd_space *space = &obstacles->bodies->space;
    const double pull = qd_length(space->gravity);
    const qd_vec2 down = {space->gravity.x / pull, space->gravity.y / pull};
    const double unpaid = qd_solver_body_add_energy_along(mover, down, owed);
    if (unpaid < 0) {
        const double longest = qd_min(space->size.x, space->size.y) / 4;
        const qd_vec2 drop = qd_scale(down, qd_min(-unpaid / (2 * pull), longest));
        qd_obstacle_hit hit;
        const bool is_hit = first_hit(mover, drop, 0, obstacles, &hit);
        qd_vec2 shift = qd_scale(drop, hit.fraction);
        if (is_hit) {
            shift = qd_add_scaled(shift, hit.contact.normal, -hit.contact.depth);
        }
        mover->piece.position = qd_add(mover->piece.position, shift);
        qd_solver_body_add_energy(mover, qd_min(unpaid + 2 * qd_dot(space->gravity, shift), 0));
    }
}

static void fly(qd_solver_body *mover, double dt, const qd_obstacles *obstacles,
                const qd_traffic *traffic, qd_tally *tally) {
    const qd_space *space = &obstacles->bodies->space;

    /* Gravity acts in two half kicks, so that a free flight ends on the true parabola. */
    const qd_vec2 half_kick = qd_scale(space->gravity, dt / 2);
    const qd_vec2 mean_velocity = qd_add(mover->velocity, half_kick);
    mover->velocity = mean_velocity;
    mover->step_fall = qd_scale(space->gravity, dt);
    const flown flight = fly_straight(mover, dt, obstacles, traffic, tally);
    const qd_vec2 final_mean_velocity = mover->velocity;
    mover->velocity = qd_add(mover->velocity, half_kick);

    /* After a bounce, the kicks' work differs from what the fall paid for. In speed squared: */
    const double owed = 2 * qd_dot(space->gravity, flight.covered) -
                        2 * qd_dot(half_kick, qd_add(mean_velocity, final_mean_velocity)) +
                        flight.owed;
    if (mover->support.x != 0 || mover->support.y != 0) {
        /* What it landed on takes the second kick. One that can turn needs that to tip over. */
        const double sinking = mover->inverse_inertia > 0
                                   ? 0
                                   : qd_dot(mover->velocity, mover->support) - mover->support_speed;
        mover->velocity = qd_add_scaled(mover->velocity, mover->support, -qd_max(sinking, 0));
    } else if (owed != 0 && qd_length(space->gravity) > 0) {
        settle_energy(mover, owed, obstacles);
    }
    qd_solver_body_keep_inside(mover, space, tally);
}

/* A body that is almost at rest can tip onto a corner, higher than its motion pays for. That flight
 * is taken back, and its motion reversed so that the next one differs. */
void qd_confine_fly(qd_solver_body *mover, double dt, const qd_obstacles *obstacles,
                    const qd_traffic *traffic, qd_tally *tally) {
    qd_own_obstacles own;
    obstacles = qd_obstacles_for(mover, obstacles, &own);
    qd_settle(mover, obstacles, tally);
    if (mover->inverse_inertia == 0) {
        fly(mover, dt, obstacles, traffic, tally);
        return;
    }
    const qd_solver_body start = *mover;
    const qd_body_ref body = mover->body;
    const double angle = body.slice->angle[body.row];
    fly(mover, dt, obstacles, traffic, tally);
    if (mover->unpaid < start.unpaid && !mover->has_met_mover) {
        *mover = start;
        mover->velocity = qd_negate(start.velocity);
        mover->spin = -start.spin;
        body.slice->angle[body.row] = angle;
        body.slice->turn[body.row] = start.piece.turn;
    }
}
