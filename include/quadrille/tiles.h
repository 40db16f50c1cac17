/* Tile maps: shortest paths across them, what can be seen on them, and their walls as boxes. */
#ifndef QUADRILLE_TILES_H
#define QUADRILLE_TILES_H

#include <quadrille/base.h>

/* (0, 0) is the top left tile. As an area, a tile reaches from (x, y) to (x + 1, y + 1). */
typedef struct qd_tile {
    int32_t x, y;
} qd_tile;

typedef struct qd_tile_rect {
    int32_t x, y, width, height;
} qd_tile_rect;

static inline qd_vec2 qd_tile_centre(qd_tile tile) {
    const qd_vec2 centre = {tile.x + 0.5, tile.y + 0.5};
    return centre;
}

/* The area of those tiles, if each is `size` wide and high. */
static inline qd_box qd_tiles_box(qd_vec2 size, qd_tile_rect rect) {
    const qd_box box = {{rect.x * size.x, rect.y * size.y},
                        {(rect.x + rect.width) * size.x, (rect.y + rect.height) * size.y}};
    return box;
}

enum {
    QD_MAX_MAP_SIDE = 16384,
    QD_MAX_MAP_TILES = 1 << 25
};

/* A grid of tiles, each open or blocked. Everything off the map counts as blocked. */
typedef struct qd_tilemap qd_tilemap;

/* `blocked` has a byte for each tile, row by row, that is not 0 for a wall; NULL means all open.
 * `allocator` may be NULL. */
QD_API qd_status qd_tilemap_create(int32_t width, int32_t height, const uint8_t *blocked,
                                   const qd_allocator *allocator, qd_tilemap **map,
                                   qd_error *error);
QD_API qd_status qd_tilemap_copy(const qd_tilemap *map, const qd_allocator *allocator,
                                 qd_tilemap **copy, qd_error *error);
QD_API void qd_tilemap_destroy(qd_tilemap *map);

QD_API int32_t qd_tilemap_width(const qd_tilemap *map);
QD_API int32_t qd_tilemap_height(const qd_tilemap *map);
QD_API bool qd_tilemap_is_blocked(const qd_tilemap *map, qd_tile tile);
/* True if that changed the map. A tile off the map is ignored. */
QD_API bool qd_tilemap_set_blocked(qd_tilemap *map, qd_tile tile, bool blocked);

/* Costs. A move costs its length times the cost of the tile that it enters. That is 1 until it is
 * set, and off the map. A wall keeps its cost for when it is opened. */

#define QD_MIN_TILE_COST 1e-3
#define QD_MAX_TILE_COST 1e6

QD_API double qd_tilemap_cost(const qd_tilemap *map, qd_tile tile);
/* Whether any tile's cost is not 1. */
QD_API bool qd_tilemap_has_costs(const qd_tilemap *map);
/* A tile off the map is ignored. */
QD_API qd_status qd_tilemap_set_cost(qd_tilemap *map, qd_tile tile, double cost, qd_error *error);
/* `costs` has one for each tile, row by row; NULL makes them all 1. */
QD_API qd_status qd_tilemap_set_costs(qd_tilemap *map, const double *costs, qd_error *error);

/* These refuse as the calls that take a size, a cost or a tile do, so that input can be checked
 * where it is read. The message calls the tile by its `role`, such as "start". Any thread. */
QD_API qd_status qd_tilemap_check_size(int64_t width, int64_t height, qd_error *error);
QD_API qd_status qd_tilemap_check_cost(double cost, qd_error *error);
QD_API qd_status qd_tilemap_check_inside(const qd_tilemap *map, qd_tile tile, const char *role,
                                         qd_error *error);
QD_API qd_status qd_tilemap_check_open(const qd_tilemap *map, qd_tile tile, const char *role,
                                       qd_error *error);

/* Whether a path joins two tiles, without searching. The first call after a change that may have
 * split or joined regions takes one pass over the map. */
QD_API bool qd_tilemap_connects(const qd_tilemap *map, qd_tile a, qd_tile b);

/* Few rectangles that cover exactly the blocked tiles and do not overlap. The map owns them, and
 * keeps them until it changes. */
QD_API qd_status qd_tilemap_walls(qd_tilemap *map, const qd_tile_rect **walls, uint32_t *count,
                                  qd_error *error);

/* Paths. A move goes to a neighbour; a diagonal costs the root of 2 and never cuts a corner. */

typedef enum qd_search {
    QD_SEARCH_ASTAR = 0,
    QD_SEARCH_DIJKSTRA,
    QD_SEARCH_JPS /* jump point search; 8 neighbours only, and no costs */
} qd_search;

typedef struct qd_path_def {
    size_t struct_size;
    qd_tile start, goal;
    qd_search search;
    bool four_neighbours;
    bool manhattan;           /* guides A* over 8 neighbours: quicker, but not always shortest */
    const qd_tile *obstacles; /* blocked for this search alone; one on the start is ignored */
    uint32_t obstacle_count;
    uint32_t unused; /* ignored: it was padding in release 1.0.0 */
    /* The side of a square unit, in tiles; 0 stands for 1. The ends, the path and the costs are
     * those of its top left tile. A new side, or a change to the map, takes a pass over the map. */
    uint32_t unit;
    /* If the goal is cut off or in a wall, ends on the reachable tile nearest to it in a straight
     * line; of equals, the one nearest the start. */
    bool nearest;
    bool smooth; /* fills in the path's waypoints */
    /* Guides A* by distances to a few far tiles, so that it expands far fewer. The map keeps them,
     * at 32 bytes a tile, and the first such search after any change measures them anew. */
    bool landmarks;
} qd_path_def;

static inline qd_path_def qd_path_def_default(void) {
    qd_path_def def = QD_ZERO;
    def.struct_size = sizeof def;
    return def;
}

/* Refuses a choice of search, neighbours and heuristic that cannot be done on any map. */
QD_API qd_status qd_path_def_check_search(const qd_path_def *def, qd_error *error);

typedef enum qd_path_state {
    QD_PATH_NONE = 0, /* there is no path, or no search has begun */
    QD_PATH_SEARCHING,
    QD_PATH_FOUND
} qd_path_state;

/* How a search stands. Later releases may add fields at the end. */
typedef struct qd_path {
    qd_path_state state;
    uint64_t expanded;    /* tiles whose neighbourhood has been examined */
    uint64_t work;        /* budget used */
    double length;        /* this and the rest are set once it is found */
    const qd_tile *tiles; /* every tile from start to goal, both included */
    uint32_t tile_count;
    double cost; /* of all its moves; the length, on a map with no costs */
    /* With `smooth`, the ends and the tiles to turn on. Straight runs between their centres keep
     * the whole unit out of walls, and are no longer and no dearer than the moves they replace. */
    const qd_tile *waypoints;
    uint32_t waypoint_count;
    double smooth_length;
} qd_path;

/* Runs one search after another on one map, which it only reads: give each thread a searcher of
 * its own. The map must outlive it. */
typedef struct qd_searcher qd_searcher;

/* `allocator` may be NULL. */
QD_API qd_status qd_searcher_create(const qd_tilemap *map, const qd_allocator *allocator,
                                    qd_searcher **searcher, qd_error *error);
QD_API void qd_searcher_destroy(qd_searcher *searcher);

/* Drops any search under way. An end that is off the map, or where the unit meets a wall, is
 * refused. Ends that the map does not connect give QD_PATH_NONE at once. */
QD_API qd_status qd_searcher_begin(qd_searcher *searcher, const qd_path_def *def, qd_error *error);

#define QD_WHOLE_SEARCH UINT64_MAX

/* Carries the search on until it ends or has used `budget`. One tile's neighbourhood is one unit;
 * a jump point also counts its scans, and so may overdraw. The result does not depend on how the
 * work is divided. If the map has changed in a way that could have affected the search so far, it
 * starts again. */
QD_API qd_status qd_searcher_run(qd_searcher *searcher, uint64_t budget, qd_error *error);

/* The searcher owns the result, and each begin or run updates it. */
QD_API const qd_path *qd_searcher_path(const qd_searcher *searcher);

typedef enum qd_mark {
    QD_MARK_UNSEEN = 0,
    QD_MARK_OPEN,  /* reached, and waiting its turn */
    QD_MARK_CLOSED /* expanded */
} qd_mark;

/* What the latest search has made of a tile so far. */
QD_API qd_mark qd_searcher_mark(const qd_searcher *searcher, qd_tile tile);

typedef void qd_mark_fn(void *user, qd_tile tile, qd_mark mark);

/* Reports each open and each closed tile, in reading order. */
QD_API void qd_searcher_each_mark(const qd_searcher *searcher, qd_mark_fn *report, void *user);

/* Sight, from the centre of a tile. A wall can be seen, and hides what is behind it. Nothing is
 * seen from inside a wall, and nothing off the map is seen. */

typedef enum qd_sight {
    QD_SIGHT_SHADOW = 0, /* symmetric shadowcasting: open tiles see each other, or neither does */
    QD_SIGHT_RAY,        /* no wall on any tile that the ray between the centres touches */
    QD_SIGHT_LINE        /* no wall on Bresenham's line */
} qd_sight;

QD_API bool qd_sight_reaches(const qd_tilemap *map, qd_sight method, qd_tile from, qd_tile to);

#define QD_ANY_RADIUS INT32_MAX

/* The part of the map that lies within `radius` tiles of `from` along both axes. */
QD_API qd_tile_rect qd_sight_window(const qd_tilemap *map, qd_tile from, int32_t radius);

/* Fills `seen`, a byte for each tile of that window, row by row: 1 if the tile is seen and its
 * centre is within `radius`, and 0 if not. */
QD_API void qd_sight_field(const qd_tilemap *map, qd_sight method, qd_tile from, int32_t radius,
                           uint8_t *seen);

typedef struct qd_tile_hit {
    qd_tile tile;
    qd_vec2 point;
} qd_tile_hit;

/* True, with where, if the segment between two points in tile units runs into a blocked tile. At
 * a corner it meets all four tiles, so it never slips between diagonal walls. */
QD_API bool qd_sight_cast(const qd_tilemap *map, qd_vec2 from, qd_vec2 to, qd_tile_hit *hit);

#endif
