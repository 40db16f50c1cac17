/* A piece that moves and turns, against the static bodies and the world's edges taken as one wall.
 */
#ifndef QD_PHYSICS_WALL_SWEEP_H
#define QD_PHYSICS_WALL_SWEEP_H

#include "physics/obstacles.h"
#include "physics/time_of_impact.h"

/* The first hit, as qd_time_of_impact gives it, whatever the order of the rows. Pieces that are met
 * together and lie in line give one contact, so a seam between them gives no kick. In periodic
 * space, the travel is at most a quarter of the world's size. */
bool qd_wall_sweep(const qd_obstacles *obstacles, const qd_piece *piece, const qd_motion *motion,
                   qd_obstacle_hit *hit);

#endif
