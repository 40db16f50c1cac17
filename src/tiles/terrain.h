/* Which tiles are blocked, kept in the three forms that searches read fastest.
 *
 * A border of blocked tiles surrounds the map, so no search checks bounds. A cell is a tile's
 * index in that bordered grid. */
#ifndef QD_TILES_TERRAIN_H
#define QD_TILES_TERRAIN_H

#include "base/memory.h"

#include <quadrille/tiles.h>

#include <string.h>

/* Clockwise, so that the odd ones are diagonal and lie between their two parts. */
typedef enum qd_direction {
    QD_EAST,
    QD_SOUTH_EAST,
    QD_SOUTH,
    QD_SOUTH_WEST,
    QD_WEST,
    QD_NORTH_WEST,
    QD_NORTH,
    QD_NORTH_EAST,
    QD_DIRECTIONS
} qd_direction;

static const qd_tile QD_STEPS[QD_DIRECTIONS] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                                {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};

/* Sets of directions, a bit each. */
enum {
    QD_STRAIGHT_MOVES = 0x55,
    QD_ALL_MOVES = 0xff
};

static inline bool qd_direction_is_diagonal(uint32_t direction) {
    return (direction & 1) != 0;
}

static inline uint32_t qd_direction_turned(uint32_t direction, int32_t eighths) {
    return (direction + (uint32_t)eighths) % QD_DIRECTIONS;
}

/* The direction whose step has the same signs as the way between two different tiles. */
static inline uint32_t qd_direction_toward(qd_tile from, qd_tile to) {
    static const uint8_t BY_SIGNS[3][3] = {{QD_NORTH_WEST, QD_NORTH, QD_NORTH_EAST},
                                           {QD_WEST, QD_EAST, QD_EAST},
                                           {QD_SOUTH_WEST, QD_SOUTH, QD_SOUTH_EAST}};
    return BY_SIGNS[1 + (to.y > from.y) - (to.y < from.y)][1 + (to.x > from.x) - (to.x < from.x)];
}

static inline qd_tile qd_tile_moved(qd_tile tile, uint32_t direction, int32_t steps) {
    return (qd_tile){tile.x + QD_STEPS[direction].x * steps,
                     tile.y + QD_STEPS[direction].y * steps};
}

static inline bool qd_tile_equals(qd_tile a, qd_tile b) {
    return a.x == b.x && a.y == b.y;
}

/* The map's rows, or its columns, with a set bit for each blocked tile. */
typedef struct qd_bit_lines {
    uint8_t *bytes;
    size_t pitch; /* bytes from one line to the next */
} qd_bit_lines;

enum {
    QD_LINE_MARGIN = 64 /* blocked bits before and after each line, so a word can be read there */
};

/* `line` may be one off the map. */
static inline const uint8_t *qd_bit_line(const qd_bit_lines *lines, int32_t line) {
    return lines->bytes + (size_t)(line + 1) * lines->pitch;
}

static inline bool qd_bit_line_is_blocked(const uint8_t *line, int32_t place) {
    const uint32_t bit = (uint32_t)(place + QD_LINE_MARGIN);
    return ((line[bit / 8] >> (bit % 8)) & 1) != 0;
}

typedef struct qd_terrain {
    int32_t width, height;
    uint32_t stride; /* cells from one row to the next */
    uint32_t cell_count;
    int32_t offsets[QD_DIRECTIONS]; /* from a cell to its neighbours */
    uint8_t *moves; /* for each cell, the directions that can be taken; owns the lines too */
    qd_bit_lines rows, columns;
    size_t size; /* bytes in all three */
    /* By cell, or NULL when all are 1. A map's own terrain has these; tiles/costs.h keeps them. */
    const double *costs;
    double least_cost; /* of any open tile; 1 if none is open */
} qd_terrain;

/* Its tiles are not set until it is filled or copied to. False if memory ran out. */
bool qd_terrain_allocate(qd_terrain *terrain, qd_memory *memory, int32_t width, int32_t height);
void qd_terrain_free(qd_terrain *terrain, qd_memory *memory);
/* `blocked` is as for qd_tilemap_create. */
void qd_terrain_fill(qd_terrain *terrain, const uint8_t *blocked);
void qd_terrain_set(qd_terrain *terrain, qd_tile tile, bool blocked);
/* The directions in which a tile's neighbour is open. */
uint32_t qd_terrain_open_around(const qd_terrain *terrain, qd_tile tile);

/* Each takes a tile on the map, and gives it back if all are blocked. The first is the next open
 * one in reading order, from that tile itself and round again. */
qd_tile qd_terrain_next_open(const qd_terrain *terrain, qd_tile tile);
qd_tile qd_terrain_nearest_open(const qd_terrain *terrain, qd_tile tile);

/* What a unit of `side` by `side` tiles sees, placed by its top left tile: a tile is open if the
 * unit fits there. `to` has the same size, and may be `from`. The unit pays what that one tile
 * costs, so read the costs from `from`. */
void qd_terrain_fit_unit(qd_terrain *to, const qd_terrain *from, int32_t side);

/* The walls alone, between terrains of one size. */
static inline void qd_terrain_copy(qd_terrain *to, const qd_terrain *from) {
    memcpy(to->moves, from->moves, from->size);
}

static inline bool qd_terrain_contains(const qd_terrain *terrain, qd_tile tile) {
    return tile.x >= 0 && tile.x < terrain->width && tile.y >= 0 && tile.y < terrain->height;
}

/* The tile must be on the map or its border. */
static inline bool qd_terrain_is_blocked(const qd_terrain *terrain, qd_tile tile) {
    return qd_bit_line_is_blocked(qd_bit_line(&terrain->rows, tile.y), tile.x);
}

static inline uint32_t qd_terrain_cell(const qd_terrain *terrain, qd_tile tile) {
    return (uint32_t)(tile.y + 1) * terrain->stride + (uint32_t)(tile.x + 1);
}

static inline qd_tile qd_terrain_tile(const qd_terrain *terrain, uint32_t cell) {
    return (qd_tile){(int32_t)(cell % terrain->stride) - 1, (int32_t)(cell / terrain->stride) - 1};
}

#endif
