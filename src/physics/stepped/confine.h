/* Keeping a free body on its own side of every wall.
 *
 * A contact pushes the right way as long as the body's centre has not crossed the wall's surface.
 * So a body that moves less than its core radius in a step needs no sweep, a faster one is swept,
 * and a push from another body is cut short before it takes the centre near a wall. */
#ifndef QD_PHYSICS_STEPPED_CONFINE_H
#define QD_PHYSICS_STEPPED_CONFINE_H

#include "physics/obstacles.h"
#include "physics/stepped/mover.h"

/* A body that moves more than this share of its core radius in a step is fast. */
#define QD_FAST_SHARE 0.8

/* For a body that a contact has just pushed away from `start`: undoes what would take it through a
 * wall, then resolves its static contacts, deepest first, and the world's edge. */
void qd_confine_pushed(qd_mover *mover, qd_vec2 start, const qd_obstacles *obstacles,
                       qd_tally *tally);

/* Takes a fast body through one step, bouncing off each static body and edge as it comes to it. */
void qd_confine_fly(qd_mover *mover, double dt, const qd_obstacles *obstacles, qd_tally *tally);

#endif
