/* Flow fields: the cheapest way to a goal from every tile of a map at once, for any number of
 * units to share. Moves and their costs are those of the paths in tiles.h. */
#ifndef QUADRILLE_FIELD_H
#define QUADRILLE_FIELD_H

#include <quadrille/tiles.h>

typedef struct qd_field_def {
    size_t struct_size;
    const qd_tile *goals; /* each tile leads to the one that is cheapest from there */
    uint32_t goal_count;
    uint32_t unit; /* for a unit of so many tiles a side, placed by its top left one; 0 means 1 */
    bool four_neighbours;
    bool smooth; /* qd_field_heading gives any angle; 8 neighbours only */
    /* Goals may be in walls. Where none can be reached, tiles lead to the reachable one that is
     * fewest rows plus columns from the first goal. */
    bool nearest;
} qd_field_def;

static inline qd_field_def qd_field_def_default(void) {
    qd_field_def def = QD_ZERO;
    def.struct_size = sizeof def;
    return def;
}

/* Makes one field after another on one map, which it only reads, and which must outlive it. The
 * latest that was finished gives the answers, also while the next is being made. */
typedef struct qd_field qd_field;

/* `allocator` may be NULL. */
QD_API qd_status qd_field_create(const qd_tilemap *map, const qd_allocator *allocator,
                                 qd_field **field, qd_error *error);
QD_API void qd_field_destroy(qd_field *field);

/* Starts the next field, in place of any that is half made. A goal off the map is refused, as is
 * one where the unit does not fit. */
QD_API qd_status qd_field_begin(qd_field *field, const qd_field_def *def, qd_error *error);

/* Carries it on until it is finished or has used `budget`, which may be QD_WHOLE_SEARCH. One
 * tile's neighbourhood, with any short straight runs from it, is one unit. The result does not
 * depend on how the work is divided. If the map has changed, a half-made field starts again; a
 * finished one stays as it is. */
QD_API qd_status qd_field_run(qd_field *field, uint64_t budget, qd_error *error);

/* Whether one has been begun and is not finished. */
QD_API bool qd_field_is_pending(const qd_field *field);

/* Of the way from a tile to its goal. Infinity if there is none, or no field is finished. */
QD_API double qd_field_cost(const qd_field *field, qd_tile tile);

/* The first move of that way, with x and y from -1 to 1. Both are 0 on a goal, or with no way. */
QD_API qd_tile qd_field_direction(const qd_field *field, qd_tile tile);

/* Which way to go for a unit that moves freely: a vector of length 1, or 0 on a goal or with no
 * way. It blends the tiles around, and steers clear of corners. `centre` is the middle of the unit
 * and `half` is half its size, both in tiles. */
QD_API qd_vec2 qd_field_heading(const qd_field *field, qd_vec2 centre, qd_vec2 half);

/* A world with a map keeps a field for each tile that its steered bodies are bound for, and each
 * size of unit among them. Past this many, the bodies that were added last walk straight. */
enum {
    QD_MAX_WORLD_FIELDS = 32
};

#endif
