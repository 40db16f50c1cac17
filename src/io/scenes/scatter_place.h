/* Finding a place for each scattered body: at random, on a shaken lattice, or by relaxing. */
#ifndef QD_IO_SCENES_SCATTER_PLACE_H
#define QD_IO_SCENES_SCATTER_PLACE_H

#include "io/scenes/scatter.h"
#include "io/scenes/scatter_room.h"

#define QD_TIGHTEST 1.000001 /* spacing, in body sizes: touching would be overlapping */

/* A body on its way into the world. */
typedef struct qd_newcomer {
    qd_vec2 centre, half, velocity;
    double mass;
    uint16_t group;
    uint8_t sides;
    bool is_placed;
} qd_newcomer;

typedef struct qd_placing {
    const qd_scatter *scatter;
    qd_room room;
    qd_newcomer *newcomers;
    uint32_t count;
    qd_random random;
    uint32_t tries;
    uint32_t culprit;    /* the group that found no room */
    bool allows_overlap; /* among the newcomers, for relaxing to remove */
} qd_placing;

static inline qd_footprint qd_newcomer_footprint(const qd_placing *placing,
                                                 const qd_newcomer *body) {
    return (qd_footprint){body->centre, body->half,
                          placing->scatter->groups[body->group].shape != qd_shape_box()};
}

/* The part of the world that a group fills. */
qd_box qd_place_region(const qd_world *world, const qd_scatter_group *group);
/* Where the centre of a body may be; not valid if the body is too large. */
qd_box qd_place_range(const qd_world *world, const qd_scatter_group *group, qd_vec2 half);

/* Each gives QD_ERROR_LIMIT if it finds no room, and writes no message. */

/* Places, largest first, the newcomers that have no place and are larger than `above` by half size.
 */
qd_status qd_place_at_random(qd_placing *placing, double above);
/* Places the newcomers of every group that is spread evenly over the same region as `group`. */
qd_status qd_place_on_lattice(qd_placing *placing, uint32_t group);
/* Places the newcomers that have no place, and moves the others to make room. */
qd_status qd_place_by_relaxing(qd_placing *placing);

#endif
