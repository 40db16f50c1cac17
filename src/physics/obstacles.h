/* The static bodies, indexed for the questions that one moving body asks of them. The index is the
 * solver's own, so that these cost the same under any broad phase, a plugin with no queries too. */
#ifndef QD_PHYSICS_OBSTACLES_H
#define QD_PHYSICS_OBSTACLES_H

#include "physics/piece.h"

#include <quadrille/broad.h>

/* All zero is empty. */
typedef struct qd_obstacles {
    const qd_bodies *bodies;
    qd_broad *index;
    uint64_t version; /* the static_version that it was built from */
    qd_box bounds;
} qd_obstacles;

qd_status qd_obstacles_update(qd_obstacles *obstacles, const qd_bodies *bodies, qd_memory *memory,
                              qd_kernels kernels, qd_error *error);
void qd_obstacles_release(qd_obstacles *obstacles);

typedef struct qd_obstacle_hit {
    uint32_t item;
    qd_contact contact;
    double fraction; /* of a sweep */
} qd_obstacle_hit;

/* Of equals, each of these picks the same one whatever the order of the rows. */

/* The contact of the static piece that `piece` overlaps most, if by more than `least_depth`. */
bool qd_obstacles_deepest(const qd_obstacles *obstacles, const qd_piece *piece, double least_depth,
                          qd_obstacle_hit *hit);

/* The first static piece that `piece` runs into. In periodic space, `travel` is at most a quarter
 * of the world's size. */
bool qd_obstacles_first(const qd_obstacles *obstacles, const qd_piece *piece, qd_vec2 travel,
                        qd_obstacle_hit *hit);

/* Whether `piece` overlaps one body, a polyline too, when that is moved by `shift`. */
bool qd_body_overlaps(const qd_bodies *bodies, uint32_t item, qd_vec2 shift, const qd_piece *piece);

#endif
