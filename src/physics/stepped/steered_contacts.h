/* The pass over the contacts between steered bodies, and the records that it reads and writes. */
#ifndef QD_PHYSICS_STEPPED_STEERED_CONTACTS_H
#define QD_PHYSICS_STEPPED_STEERED_CONTACTS_H

#include "physics/stepped/stepped.h"

enum {
    QD_WAYS = 8,
    QD_PUSH_UNITS = 1 << 14 /* to a radius */
};

/* The ways that a body may take, as a cosine and a sine: along its heading, 18 degrees to the
 * right, then 35, 65 and 91 to the right and to the left. The last two step out of a queue. */
static const float QD_WAY_AHEAD[QD_WAYS] = {1,         0.951057F, 0.819152F,  0.819152F,
                                            0.422618F, 0.422618F, -0.017452F, -0.017452F};
static const float QD_WAY_ASIDE[QD_WAYS] = {0,         0.309017F,  0.573576F, -0.573576F,
                                            0.906308F, -0.906308F, 0.999848F, -0.999848F};

/* A steered body, as its contacts read it. */
typedef struct qd_walker {
    qd_vec2 position;
    float heading_x, heading_y, distance, speed;
    float goal_x, goal_y, mass;
    float radius; /* of the largest circle inside it; negated if it is not that circle */
} qd_walker;

/* What its contacts do to it. */
typedef struct qd_hindrance {
    float slowing[QD_WAYS]; /* its speed over the most that it may have in each way; 1 or more */
    int32_t push_x, push_y;
    uint32_t pushes;
    uint32_t rivals; /* ahead of it, and bound elsewhere, so that it is no use to wait for them */
} qd_hindrance;

/* Adds the lanes' steered contacts to the hindrances of the bodies in `own`, and touches no other,
 * so that lanes need no locks. Bodies are numbered from the first steered one. */
void qd_steered_hinder(const qd_stepped *stepped, const qd_walker *walkers, qd_range own, double dt,
                       qd_hindrance *hindrances, qd_tally *tally);

#endif
