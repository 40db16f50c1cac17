/* The static bodies, indexed for the questions that one moving body asks of them. The index is the
 * solver's own, so that these cost the same under any broad phase, a plugin with no queries too. */
#ifndef QD_PHYSICS_OBSTACLES_H
#define QD_PHYSICS_OBSTACLES_H

#include "broad/cache/patches.h"
#include "physics/one_way.h"

#include <quadrille/broad.h>

/* Who is asking, for the static bodies that stop only some. */
typedef struct qd_asker {
    qd_filter filter;
    bool is_sensor; /* nothing stops it */
    qd_piece start; /* see qd_arrival */
    double core;
} qd_asker;

typedef struct qd_pose {
    qd_vec2 position, turn;
} qd_pose;

/* All zero is empty. */
typedef struct qd_obstacles {
    const qd_bodies *bodies;
    qd_memory *memory;
    QD_ARRAY(qd_box32) boxes;
    qd_patches patches; /* answer most questions in one look-up */
    void *grid;         /* answers the rest */
    uint32_t movers;    /* how many there were when the patches were fitted to their size */
    uint64_t version;   /* the static_version that it was built from */
    qd_box bounds;
    const qd_pose *starts; /* by item: where each began the step; NULL if nothing needs that */
    const qd_asker *asker; /* set it in a copy; with none, all but sensors stop a piece */
} qd_obstacles;

qd_status qd_obstacles_update(qd_obstacles *obstacles, const qd_bodies *bodies, qd_memory *memory,
                              qd_kernels kernels, qd_error *error);
void qd_obstacles_release(qd_obstacles *obstacles);

enum {
    QD_LONGEST_OBSTACLE_LIST = 64
};

/* The patches' entries that might touch `region`. False if it is too large or its patch crowded. */
static inline bool qd_obstacles_list(const qd_obstacles *obstacles, qd_box32 region,
                                     qd_range *list) {
    const uint32_t patch = qd_patches_find(&obstacles->patches, region);
    *list = patch != QD_NO_PATCH ? qd_patches_list(&obstacles->patches, patch)
                                 : (qd_range){0, UINT32_MAX};
    return list->end - list->begin <= QD_LONGEST_OBSTACLE_LIST;
}

/* Whether no static body's box meets `region`, by the grid. */
bool qd_obstacles_none_in(const qd_obstacles *obstacles, qd_box32 region);

/* A quick look at a body's way from `start` to `end`: true only if no static body or edge of the
 * world is near it, so that the questions below would find nothing. A sweep rounds differently, so
 * the answer must not depend on the patches, which are fitted to the bodies of an earlier step. */
static inline bool qd_obstacles_are_clear(const qd_obstacles *obstacles, qd_vec2 start, qd_vec2 end,
                                          qd_vec2 half) {
    const qd_space *space = &obstacles->bodies->space;
    const double rounding = 4 * DBL_EPSILON * (space->size.x + space->size.y);
    const qd_box way =
        qd_box_grown(qd_box_union(qd_box_around(start, half), qd_box_around(end, half)), rounding);
    if (space->is_periodic | !qd_box_is_within(way, space->size)) {
        return false;
    }
    if (obstacles->bodies->static_count == 0) {
        return true;
    }
    const qd_box32 region = qd_box_narrow(way);
    qd_range list;
    if (!qd_obstacles_list(obstacles, region, &list)) {
        return qd_obstacles_none_in(obstacles, region);
    }
    bool is_clear = true;
    for (uint32_t i = list.begin; is_clear && i < list.end; i++) {
        is_clear =
            !qd_box32_overlaps(region, obstacles->boxes.items[obstacles->patches.entries.items[i]]);
    }
    return is_clear;
}

/* Starts to fetch from memory what will be asked about the first body of each pair, whose boxes are
 * in `boxes`. Each question is a chain of look-ups, and taking them link by link for many bodies
 * lets the waits overlap. */
void qd_obstacles_fetch(const qd_obstacles *obstacles, const qd_box32 *boxes, const qd_pair *pairs,
                        uint32_t count);

/* Whether a contact with static `item`, after `travel`, stops the asker. The searches below ask
 * this themselves, but for qd_obstacles_visit, which has no contact to ask of. */
static inline bool qd_obstacles_block(const qd_obstacles *obstacles, uint32_t item, qd_vec2 travel,
                                      qd_vec2 normal) {
    const qd_asker *asker = obstacles->asker;
    return asker == NULL || !obstacles->bodies->has_one_way ||
           qd_one_way_blocks(obstacles->bodies, item,
                             &(qd_arrival){asker->start, asker->core, travel, normal});
}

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

/* One convex piece of a static body; in periodic space, of one copy of it. It may be copied. */
typedef struct qd_obstacle {
    uint32_t item, id;
    qd_piece piece;
    double segment[5]; /* the values, if the piece is a segment of a polyline */
} qd_obstacle;

/* The result may point into either argument. */
static inline qd_convex qd_obstacle_convex(const qd_obstacle *obstacle, qd_plain_values *storage) {
    qd_convex convex = qd_piece_convex(&obstacle->piece, storage);
    if (convex.shape == qd_shape_segment()) {
        convex.geometry = (qd_geometry){obstacle->segment, QD_COUNT_OF(obstacle->segment)};
    }
    return convex;
}

typedef void qd_obstacle_fn(void *user, const qd_obstacle *obstacle);

/* Reports each piece that may touch `region`. Bodies come in any order, and one body's pieces in a
 * fixed one. */
void qd_obstacles_visit(const qd_obstacles *obstacles, qd_box region, qd_obstacle_fn *visit,
                        void *user);

/* Whether `piece` overlaps one body, a polyline too, when that is moved by `shift`. */
bool qd_body_overlaps(const qd_bodies *bodies, uint32_t item, qd_vec2 shift, const qd_piece *piece);
/* The same, with the contact; and the same for a sweep. */
bool qd_body_contact(const qd_bodies *bodies, uint32_t item, qd_vec2 shift, const qd_piece *piece,
                     qd_contact *contact);
bool qd_body_sweep(const qd_bodies *bodies, uint32_t item, qd_vec2 shift, const qd_piece *piece,
                   qd_vec2 travel, qd_obstacle_hit *hit);

#endif
