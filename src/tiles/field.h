/* Inside a flow field. */
#ifndef QD_TILES_FIELD_H
#define QD_TILES_FIELD_H

#include "base/compiler.h"
#include "tiles/field_queue.h"
#include "tiles/tilemap.h"

#include <quadrille/field.h>

/* A cell's mark holds the direction of its first move, or QD_FIELD_GOAL. */
enum {
    QD_FIELD_GOAL = QD_DIRECTIONS,
    QD_FIELD_CLOSED = 16, /* its cost is final */
    QD_FIELD_CLEAR = 32,  /* in a smooth field: it is no goal, and all eight moves are open */
    QD_FIELD_SEEN = 64,   /* in every mark, so that 0 is a cell not reached */
    QD_ARROW_LENGTH = 127
};

#define QD_DIAGONAL_LENGTH 1.41421356237309504880

/* A cell's way at any angle. */
typedef struct qd_field_arrow {
    float cost;
    int8_t x, y;
} qd_field_arrow;

/* One field. The arrays go by cell, and are NULL until they are needed. */
typedef struct qd_field_layer {
    double *costs;
    uint8_t *marks; /* in the same block */
    qd_field_arrow *arrows;
    uint32_t unit;
    bool is_smooth; /* `arrows` is filled in */
} qd_field_layer;

/* How far the making of a field has got. */
typedef struct qd_field_progress {
    uint64_t revision; /* of the map */
    uint32_t cleared;  /* cells */
    uint32_t seeded;   /* goals */
    int32_t ring, row; /* where the look for tiles that are cut off goes on */
} qd_field_progress;

struct qd_field {
    qd_memory memory;
    const qd_tilemap *map;
    qd_field_layer finished, next;
    bool is_pending;

    qd_field_def def; /* of the next; its goals are the array below */
    QD_ARRAY(qd_tile) goals;
    qd_field_progress progress;
    qd_field_queue queue;
    const qd_terrain *terrain; /* the map's, or `unit_terrain` for a wide unit */
    qd_terrain unit_terrain;
    uint32_t terrain_unit; /* what that was made for */
    uint64_t terrain_revision;
};

/* In the finished field; 0 if it has no way from there. The tile may be anywhere. */
static inline uint32_t qd_field_mark(const qd_field *field, qd_tile tile) {
    const qd_terrain *terrain = &field->map->terrain;
    return field->finished.costs != NULL && qd_terrain_contains(terrain, tile)
               ? field->finished.marks[qd_terrain_cell(terrain, tile)]
               : 0;
}

static inline bool qd_field_mark_leads_on(uint32_t mark) {
    return (mark & (QD_FIELD_CLOSED | QD_FIELD_GOAL)) == QD_FIELD_CLOSED;
}

static inline double qd_field_entry_cost(const qd_field *field, uint32_t cell) {
    return field->map->terrain.costs != NULL ? field->map->terrain.costs[cell] : 1;
}

/* Gives a cell that has just been closed its arrow. */
void qd_field_smooth_cell(qd_field *field, uint32_t cell);

/* In tiles. */
typedef struct qd_field_walker {
    qd_vec2 centre, half, point;
} qd_field_walker;

typedef struct qd_field_way {
    qd_vec2 heading; /* of any length */
    double cost;     /* still to go by the field, with no jumps from tile to tile; or 0 */
} qd_field_way;

/* As qd_field_heading, but straight at `point` when that is close by over even, open ground, or
 * when the field leads no nearer. The field must be finished and smooth. */
void qd_field_find_ways(const qd_field *field, const qd_field_walker *walkers, uint32_t count,
                        qd_field_way *ways);

/* The tile on the map that best places a unit with its middle there. */
qd_tile qd_field_place_unit(const qd_tilemap *map, uint32_t unit, qd_vec2 centre);

#endif
