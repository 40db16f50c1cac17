/* Finding a place for each scattered body: at random, on a shaken lattice, or by relaxing. */
#ifndef QD_IO_SCENES_SCATTER_PLACE_H
#define QD_IO_SCENES_SCATTER_PLACE_H

#include "io/scenes/scatter.h"
#include "io/scenes/scatter_occupancy.h"

#define QD_TIGHTEST 1.000001 /* spacing, in body sizes: touching would be overlapping */

/* A body on its way into the world. */
typedef struct qd_new_body {
    qd_vec2 centre, half, velocity;
    double mass;
    uint16_t group;
    uint8_t sides;
    bool is_round, is_placed;
} qd_new_body;

typedef struct qd_placing {
    const qd_scatter *scatter;
    const qd_world_def *def;
    qd_memory memory;
    qd_occupancy occupancy;
    qd_new_body *new_bodies;
    uint32_t count;
    qd_random random;
    uint32_t tries;
    uint32_t failed_group; /* the group that found no room */
    bool skips_misfits;    /* for random placing, which then neither fails nor heeds an interrupt */
    bool allows_overlap;   /* among the new bodies, for relaxing to remove */
} qd_placing;

static inline qd_footprint qd_footprint_of(const qd_new_body *body) {
    return (qd_footprint){body->centre, body->half, body->is_round};
}

/* The part of the world that a group fills. */
qd_box qd_place_region(const qd_world_def *def, const qd_scatter_group *group);
/* Where the centre of a body may be; not valid if the body is too large. */
qd_box qd_place_range(const qd_world_def *def, const qd_scatter_group *group, qd_vec2 half);

/* Each gives QD_ERROR_LIMIT if it finds no room, and writes no message. */

/* Places, largest first, the new bodies that have no place and are larger than `above` by half
 * size.
 */
qd_status qd_place_at_random(qd_placing *placing, double above);
/* Places the new bodies of every group that is spread evenly over the same region as `group`. */
qd_status qd_place_on_lattice(qd_placing *placing, uint32_t group);
/* Places the new bodies that have no place, and moves the others to make room. */
qd_status qd_place_by_relaxing(qd_placing *placing);

#endif
