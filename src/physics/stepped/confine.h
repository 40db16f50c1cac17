/* Keeping a free body on its own side of every wall.
 *
 * A compact body is pushed out of a wall the right way as long as its centre has not crossed the
 * surface. So if it moves less than its core radius in a step it needs no sweep, and a push from
 * another body is only cut short before it takes the centre near a wall. The tip of any other body
 * can be through a wall while its centre is far off, so each move, turn and push of it is swept. */
#ifndef QD_PHYSICS_STEPPED_CONFINE_H
#define QD_PHYSICS_STEPPED_CONFINE_H

#include "physics/obstacles.h"
#include "physics/stepped/solver_body.h"

/* A compact body that moves more than this share of its core radius in a step is fast. */
#define QD_FAST_SHARE 0.8

/* A circle, or a box at most twice as long as it is wide. */
static inline bool qd_is_compact(bool is_plain, qd_vec2 half) {
    return is_plain && half.x <= 2 * half.y && half.y <= 2 * half.x;
}

/* Room for the obstacles as one body meets them. */
typedef struct qd_own_obstacles {
    qd_obstacles obstacles;
    qd_asker asker;
} qd_own_obstacles;

/* The result is `all`, or points into `own`. */
const qd_obstacles *qd_obstacles_for(const qd_solver_body *mover, const qd_obstacles *all,
                                     qd_own_obstacles *own);

/* The normal and depth of the deepest overlap with a static body or an edge of the world. */
bool qd_deepest_overlap(const qd_piece *piece, double core, const qd_obstacles *obstacles,
                        qd_contact *contact);

/* Bounces a body off each static body that it overlaps, and off the world's edge. One that is left
 * wedged or buried is moved to a free place nearby, if there is one. */
void qd_settle(qd_solver_body *mover, const qd_obstacles *obstacles, qd_tally *tally);

/* For a body that a contact has just pushed away from `start`: undoes what would take it through a
 * wall, then resolves its static contacts, deepest first, and the world's edge. */
void qd_confine_pushed(qd_solver_body *mover, qd_vec2 start, const qd_obstacles *obstacles,
                       qd_tally *tally);

/* A straight part of a flight. */
typedef struct qd_leg {
    double time_left; /* in the step, as it begins */
    double time;      /* until a wall ends it */
    qd_vec2 shift;
} qd_leg;

/* What else a flight may run into. If there is something, `meet` takes the body there and bounces
 * it, sets the leg's time and shift to what it used, and returns true. */
typedef struct qd_traffic {
    bool (*meet)(void *user, qd_solver_body *mover, qd_leg *leg);
    void *user;
} qd_traffic;

/* Takes a body through one step, bouncing off each static body and edge as it comes to it. Its
 * angle goes straight to its row. `traffic` may be NULL. */
void qd_confine_fly(qd_solver_body *mover, double dt, const qd_obstacles *obstacles,
                    const qd_traffic *traffic, qd_tally *tally);

#endif
