/* The exact solver's neighbour cells.
 *
 * Every body has a home: the cell that holds its centre. A small body fits in a cell, so it is
 * listed at home alone, and meets only those in the cells around. A large one is listed as a guest
 * of every cell from which a small one could touch it. */
#ifndef QD_PHYSICS_EXACT_CELLS_H
#define QD_PHYSICS_EXACT_CELLS_H

#include "physics/exact/exact.h"

/* A cell has two places for small bodies, which is nearly always enough, so that vector code can
 * read a row of cells at once. A place is vacant or holds a slot, and the last can start a list. */
#define QD_CELL_PLACES 2
#define QD_VACANT 0x80000000U
#define QD_FOLLOWED 0x40000000U /* added to a slot whose `next` holds another */

/* Vector code may touch this many items past the end of `places` and of what is found. */
#define QD_CELLS_PADDING 8

/* A body moves home only once it is this share of a cell outside, so that rounding cannot send it
 * back and forth. Lists reach a few times as far, so a neighbour is known before it is touched. */
#define QD_CELL_SLACK 0x1p-12
#define QD_CELL_MARGIN (4 * QD_CELL_SLACK)

typedef enum qd_cell_side {
    QD_SIDE_LEFT,
    QD_SIDE_RIGHT,
    QD_SIDE_TOP,
    QD_SIDE_BOTTOM
} qd_cell_side;

/* Equal cells that tile the world from its origin. */
typedef struct qd_exact_grid {
    uint32_t columns, rows;
    qd_vec2 cell_size;
} qd_exact_grid;

typedef struct qd_cell_xy {
    int32_t x, y;
} qd_cell_xy;

/* Both ends are included. In a periodic world it may run past an edge. */
typedef struct qd_cell_range {
    qd_cell_xy min, max;
} qd_cell_range;

/* Says which copy of a body is meant: the one this many worlds along. */
typedef struct qd_laps {
    int16_t x, y;
} qd_laps;

typedef struct qd_guest {
    uint32_t slot;
    qd_laps laps;
    uint32_t next;
    uint32_t *link; /* what points at it */
} qd_guest;

typedef struct qd_cells {
    qd_exact_grid grid;
    bool is_periodic;
    qd_vec2 small_half;      /* the most of any small body */
    qd_u32_array places;     /* by cell */
    qd_u32_array next;       /* by slot; for a large body, where in `found` it was last put */
    qd_u32_array guest_list; /* by cell; empty if no body is large */
    qd_u32_array guest_base; /* by slot, and one more: its own run of `guests`; likewise */
    QD_ARRAY(qd_guest) guests;
    qd_u32_array found; /* slots */
    QD_ARRAY(qd_laps) found_laps;
} qd_cells;

/* Chooses the cells and leaves them empty. False if memory ran out. */
bool qd_cells_reset(qd_cells *cells, qd_memory *memory, const qd_bodies *bodies,
                    uint32_t fixture_count);
void qd_cells_release(qd_cells *cells, qd_memory *memory);

static inline uint32_t qd_cells_index(const qd_cells *cells, qd_cell_xy cell) {
    return (uint32_t)cell.y * cells->grid.columns + (uint32_t)cell.x;
}

static inline uint32_t *qd_cells_places(const qd_cells *cells, qd_cell_xy cell) {
    return &cells->places.items[(size_t)QD_CELL_PLACES * qd_cells_index(cells, cell)];
}

static inline size_t qd_exact_grid_cell_count(const qd_exact_grid *grid) {
    return (size_t)grid->columns * grid->rows;
}

/* Whether there are cells all round it. */
static inline bool qd_exact_grid_is_inner(const qd_exact_grid *grid, qd_cell_xy cell) {
    return (cell.x > 0) & (cell.y > 0) & ((uint32_t)cell.x + 1 < grid->columns) &
           ((uint32_t)cell.y + 1 < grid->rows);
}

/* The nearest cell, for a point outside. */
static inline qd_cell_xy qd_exact_grid_cell_at(const qd_exact_grid *grid, qd_vec2 point) {
    return (qd_cell_xy){(int32_t)qd_clamp(point.x / grid->cell_size.x, 0, grid->columns - 1),
                        (int32_t)qd_clamp(point.y / grid->cell_size.y, 0, grid->rows - 1)};
}

static inline bool qd_cells_is_large(const qd_cells *cells, uint32_t slot) {
    return cells->guest_base.count > 0 &&
           cells->guest_base.items[slot] != cells->guest_base.items[slot + 1];
}

/* How many cells each way a large body is a guest of. */
qd_cell_xy qd_cells_reach(const qd_cells *cells, qd_vec2 half);

static inline qd_cell_range qd_cells_around(qd_cell_xy home, qd_cell_xy reach) {
    return (qd_cell_range){{home.x - reach.x, home.y - reach.y},
                           {home.x + reach.x, home.y + reach.y}};
}

/* The part of `range` that is in the copy of the grid `laps` along, as cells of the grid itself. */
static inline qd_cell_range qd_cells_clip(const qd_cells *cells, qd_cell_range range,
                                          qd_cell_xy laps) {
    const qd_cell_xy size = {(int32_t)cells->grid.columns, (int32_t)cells->grid.rows};
    const qd_cell_xy origin = {laps.x * size.x, laps.y * size.y};
    return (qd_cell_range){
        {qd_max_i32(range.min.x - origin.x, 0), qd_max_i32(range.min.y - origin.y, 0)},
        {qd_min_i32(range.max.x - origin.x, size.x - 1),
         qd_min_i32(range.max.y - origin.y, size.y - 1)}};
}

void qd_cells_enter(qd_cells *cells, uint32_t slot, qd_cell_xy home, qd_vec2 half);
void qd_cells_leave(qd_cells *cells, uint32_t slot, qd_cell_xy home);

/* How many bodies it lists. */
uint32_t qd_cells_load(const qd_cells *cells, qd_cell_xy cell);

/* These add to `found`, which holds `count`, and return the new count. The body that asks may be
 * among the residents, and a guest may be added more than once. */
uint32_t qd_cells_find_residents(qd_cells *cells, qd_cell_range range, uint32_t count);
uint32_t qd_cells_find_guests(qd_cells *cells, uint32_t slot, qd_cell_range range, uint32_t count);

/* The cells in which a body looks for small bodies, and for all else. */
static inline void qd_cells_ranges(const qd_cells *cells, uint32_t slot, qd_cell_xy home,
                                   qd_vec2 half, qd_cell_range *near, qd_cell_range *own) {
    if (qd_cells_is_large(cells, slot)) {
        *near = *own = qd_cells_around(home, qd_cells_reach(cells, half));
    } else {
        *near = qd_cells_around(home, (qd_cell_xy){1, 1});
        *own = (qd_cell_range){home, home};
    }
}

#endif
