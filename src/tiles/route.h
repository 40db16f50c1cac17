/* Where a walker is and the way that it has left to go, as straight legs. Lengths are in tiles. */
#ifndef QD_TILES_ROUTE_H
#define QD_TILES_ROUTE_H

#include "tiles/terrain.h"

/* Moves times QD_DIRECTIONS, plus their direction. Never less than one move. */
typedef uint16_t qd_leg;

static inline uint32_t qd_leg_direction(qd_leg leg) {
    return leg % QD_DIRECTIONS;
}

static inline int32_t qd_leg_moves(qd_leg leg) {
    return leg / QD_DIRECTIONS;
}

typedef struct qd_route {
    qd_tile tile;    /* the last whose centre it reached */
    double progress; /* from there toward the next */
    qd_leg *legs;    /* a fixed block, so that walking never allocates */
    uint32_t next, count;
} qd_route;

static inline bool qd_route_is_over(const qd_route *route) {
    return route->next == route->count;
}

/* Keeps as much of a path, which starts at the route's tile, as `capacity` legs hold. */
void qd_route_follow(qd_route *route, const qd_path *path, uint32_t capacity);
/* `distance` is in tile widths, and `aspect` is a tile's height over its width. */
void qd_route_walk(qd_route *route, double distance, double aspect);
/* Drops all but the move under way, if there is one. */
void qd_route_cut_short(qd_route *route);
/* Drops everything, and stands on `tile`. */
void qd_route_stand(qd_route *route, qd_tile tile);
/* Cuts the route short if a wall is in its way, stepping back if the move under way is barred. */
void qd_route_avoid_walls(qd_route *route, const qd_terrain *terrain);

bool qd_route_enters(const qd_route *route, qd_tile tile);

/* A unit vector among tiles of that aspect, or zero if the route is over. */
qd_vec2 qd_route_heading(const qd_route *route, double aspect);
qd_vec2 qd_route_position(const qd_route *route);

#endif
