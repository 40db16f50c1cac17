/* UNSTABLE: what the program needs of the library, and is too raw to promise. This header is not
 * installed, may change in any release, and includes only public headers. */
#ifndef QD_WORLD_UNSTABLE_H
#define QD_WORLD_UNSTABLE_H

#include <quadrille/world.h>

/* Classic mistakes, made on purpose to show what they do. A set of them is their bitwise or. */
typedef enum qd_defect {
    QD_DEFECT_NO_SEPARATION = 1, /* bodies bounce whenever they overlap, and are not pushed apart */
    QD_DEFECT_CORNERS_ONLY = 2   /* boxes overlap only if one holds a corner of the other */
} qd_defect;

/* A world's hold for whichever broad phase it has. */
void qd_world_set_defects(qd_world *world, uint32_t defects);
uint32_t qd_world_get_defects(const qd_world *world);
void qd_broad_set_defects(qd_broad *broad, uint32_t defects);

#endif
