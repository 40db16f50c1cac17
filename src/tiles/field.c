/* Making a flow field: Dijkstra's search, backwards from the goals. */
#include "tiles/field.h"

#include "base/def.h"

#include <math.h>
#include <stdlib.h>

enum {
    CELLS_CLEARED_PER_UNIT = 32,
    ROWS_SCANNED_PER_UNIT = 8,
    LONGEST_RUN = 32 /* cells */
};

qd_status qd_field_create(const qd_tilemap *map, const qd_allocator *allocator, qd_field **field,
                          qd_error *error) {
    *field = qd_object_allocate(allocator, sizeof **field);
    if (*field == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    (*field)->map = map;
    return QD_OK;
}

void qd_field_destroy(qd_field *field) {
    if (field != NULL) {
        qd_free(&field->memory, field->finished.costs);
        qd_free(&field->memory, field->next.costs);
        qd_free(&field->memory, field->finished.arrows);
        qd_free(&field->memory, field->next.arrows);
        QD_ARRAY_FREE(&field->memory, &field->goals);
        qd_field_queue_release(&field->queue, &field->memory);
        qd_terrain_free(&field->unit_terrain, &field->memory);
        qd_object_free(field);
    }
}

static qd_status check_def(const qd_tilemap *map, const qd_field_def *def, qd_error *error) {
    if (def->goals == NULL || def->goal_count == 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "a field needs at least one goal");
    }
    if (def->smooth && def->four_neighbours) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED, "a smooth field needs 8 neighbours");
    }
    if (def->unit > QD_MAX_MAP_SIDE) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "a unit can be %d tiles a side", QD_MAX_MAP_SIDE);
    }
    for (uint32_t i = 0; i < def->goal_count; i++) {
        QD_TRY(def->nearest ? qd_tilemap_check_inside(map, def->goals[i], "goal", error)
                            : qd_tilemap_check_fit(map, def->goals[i], def->unit, "goal", error));
    }
    return QD_OK;
}

qd_status qd_field_begin(qd_field *field, const qd_field_def *def, qd_error *error) {
    qd_field_def full;
    QD_TRY(qd_def_read(&full, sizeof full, def, "qd_field_def", error));
    full.unit = qd_max_u32(full.unit, 1);
    QD_TRY(check_def(field->map, &full, error));
    if (!QD_ARRAY_RESERVE(&field->memory, &field->goals, full.goal_count)) {
        return QD_FAIL_MEMORY(error);
    }
    QD_ARRAY_ASSIGN(&field->goals, full.goals, full.goal_count);
    field->def = full;
    field->def.goals = field->goals.items;
    field->progress.revision = 0;
    field->is_pending = true;
    return QD_OK;
}

static bool choose_terrain(qd_field *field) {
    const qd_terrain *whole = &field->map->terrain;
    field->terrain = field->def.unit > 1 ? &field->unit_terrain : whole;
    if (field->terrain == whole || (field->terrain_unit == field->def.unit &&
                                    field->terrain_revision == field->map->revision)) {
        return true;
    }
    if (field->unit_terrain.moves == NULL &&
        !qd_terrain_allocate(&field->unit_terrain, &field->memory, whole->width, whole->height)) {
        return false;
    }
    qd_terrain_fit_unit(&field->unit_terrain, whole, (int32_t)field->def.unit);
    field->terrain_unit = field->def.unit;
    field->terrain_revision = field->map->revision;
    return true;
}

/* The arrays are left as they come, since filling them is work that the budget must cover. */
static bool restart(qd_field *field) {
    const uint32_t cells = field->map->terrain.cell_count;
    qd_field_layer *next = &field->next;
    if (next->costs == NULL) {
        next->costs = qd_reallocate(&field->memory, NULL, cells, sizeof *next->costs + 1);
    }
    if (field->def.smooth && next->arrows == NULL) {
        next->arrows = qd_reallocate(&field->memory, NULL, cells, sizeof *next->arrows);
    }
    if (next->costs == NULL || (field->def.smooth && next->arrows == NULL) ||
        !choose_terrain(field)) {
        return false;
    }
    next->marks = (void *)(next->costs + cells);
    next->unit = field->def.unit;
    next->is_smooth = field->def.smooth;
    qd_field_queue_reset(&field->queue, field->map->terrain.least_cost);
    field->progress =
        (qd_field_progress){.revision = field->map->revision, .row = field->def.goals[0].y};
    return true;
}

static bool has_plain_moves(const qd_field *field) {
    return field->map->terrain.costs == NULL && !field->def.four_neighbours;
}

/* With plain moves, the cost of a cell with no mark is never read. */
static void clear_cells(qd_field *field, uint64_t *budget) {
    const uint32_t first = field->progress.cleared;
    const uint32_t left = field->terrain->cell_count - first;
    const uint32_t needed = (left + CELLS_CLEARED_PER_UNIT - 1) / CELLS_CLEARED_PER_UNIT;
    const uint32_t units = *budget < needed ? (uint32_t)*budget : needed;
    const uint32_t count = qd_min_u32(units * CELLS_CLEARED_PER_UNIT, left);
    double *costs = field->next.costs + first;
    for (uint32_t i = has_plain_moves(field) ? count : 0; i < count; i++) {
        costs[i] = INFINITY;
    }
    memset(field->next.marks + first, 0, count);
    field->progress.cleared += count;
    *budget -= units;
}

static bool is_unreached(const qd_field *field, qd_tile tile) {
    return qd_terrain_contains(field->terrain, tile) &&
           field->next.marks[qd_terrain_cell(field->terrain, tile)] == 0 &&
           !qd_terrain_is_blocked(field->terrain, tile);
}

static bool seed(qd_field *field, qd_tile tile) {
    const uint32_t cell = qd_terrain_cell(field->terrain, tile);
    field->queue.level = 0; /* the queue is empty, or holds only goals */
    field->next.costs[cell] = 0;
    field->next.marks[cell] = QD_FIELD_SEEN | QD_FIELD_GOAL;
    return qd_field_queue_push(&field->queue, &field->memory, cell, 0);
}

/* What the inner loop reads, copied so that writing a mark does not make it read them again. */
typedef struct grid {
    double *costs;
    uint8_t *marks;
    const uint8_t *moves;
    int32_t offsets[QD_DIRECTIONS];
} grid;

/* Where all tiles cost the same, some cheapest way takes its diagonals first, as in jump point
 * search. So a cell need only go on as it came, or turn round a corner that its parent could not.
 */
static QD_ALWAYS_INLINE uint32_t onward_moves(const grid *cells, uint32_t cell, uint32_t mark) {
    /* By the mark, which points back: the way on, and after a diagonal its two parts as well. */
    static const uint8_t natural[QD_DIRECTIONS] = {0x10, 0x70, 0x40, 0xc1, 0x01, 0x07, 0x04, 0x1c};
    if (mark == QD_FIELD_GOAL) {
        return QD_ALL_MOVES;
    }
    /* After a straight move, the diagonals that flank it; after a diagonal one, none. */
    static const uint8_t flanks[QD_DIRECTIONS] = {0x28, 0, 0xa0, 0, 0x82, 0, 0x0a, 0};
    const uint32_t missed =
        flanks[mark] & ~(uint32_t)cells->moves[cell + (uint32_t)cells->offsets[mark]];
    return natural[mark] | missed | missed << 1 | missed >> 1 | missed >> (QD_DIRECTIONS - 1);
}

/* Few neighbours improve, and which is hard to predict: compare all eight with no branch. */
static QD_ALWAYS_INLINE uint32_t improving_moves(const grid *cells, uint32_t cell,
                                                 const double offers[2]) {
    uint32_t moves = 0;
    for (uint32_t direction = 0; direction < QD_DIRECTIONS; direction++) {
        const double cost = cells->costs[cell + (uint32_t)cells->offsets[direction]];
        moves |= (uint32_t)(offers[direction & 1] < cost) << direction;
    }
    return moves;
}

static QD_ALWAYS_INLINE bool improves(const grid *cells, uint32_t cell, double offer) {
    return cells->marks[cell] == 0 || offer < cells->costs[cell];
}

/* Gives a cell its cost, by a move in `direction`. A straight move that passes no corner can only
 * go on, so up to `most` such cells are closed on the spot, out of their turn. That is far quicker
 * than the queue, even though a cheaper way may open them again. */
static QD_ALWAYS_INLINE bool reach(qd_field *field, const grid *cells, uint32_t cell,
                                   uint32_t direction, double cost, uint32_t most) {
    const uint32_t back = qd_direction_turned(direction, QD_DIRECTIONS / 2);
    const uint32_t step = (uint32_t)cells->offsets[direction];
    const uint32_t ahead = 1U << direction;
    const uint32_t sides =
        1U << qd_direction_turned(direction, 2) | 1U << qd_direction_turned(direction, -2);
    for (; most > 0 && (cells->moves[cell] & ~cells->moves[cell - step] & sides) == 0; most--) {
        cells->costs[cell] = cost;
        cells->marks[cell] = (uint8_t)(QD_FIELD_SEEN | QD_FIELD_CLOSED | back);
        if ((cells->moves[cell] & ahead) == 0 || !improves(cells, cell + step, cost + 1)) {
            return true;
        }
        cell += step;
        cost += 1;
    }
    cells->costs[cell] = cost;
    cells->marks[cell] = (uint8_t)(QD_FIELD_SEEN | back);
    return qd_field_queue_push(&field->queue, &field->memory, cell, cost);
}

/* The search runs against the way of travel, so it is this cell that its neighbours' moves enter,
 * and its cost that they pay. Smoothing needs the cells in order, so it has no runs. */
static QD_ALWAYS_INLINE bool expand(qd_field *field, const grid *cells, uint32_t cell,
                                    uint32_t mark, bool is_plain) {
    const double entry = is_plain ? 1 : qd_field_entry_cost(field, cell);
    const double offers[2] = {cells->costs[cell] + entry,
                              cells->costs[cell] + entry * QD_DIAGONAL_LENGTH};
    const uint32_t runs[2] = {is_plain && !field->def.smooth ? LONGEST_RUN : 0, 0};
    uint32_t moves = is_plain ? onward_moves(cells, cell, mark)
                              : improving_moves(cells, cell, offers) &
                                    (field->def.four_neighbours ? QD_STRAIGHT_MOVES : QD_ALL_MOVES);
    for (moves &= cells->moves[cell]; moves != 0; moves &= moves - 1) {
        const uint32_t direction = (uint32_t)__builtin_ctz(moves);
        const uint32_t neighbour = cell + (uint32_t)cells->offsets[direction];
        if ((!is_plain || improves(cells, neighbour, offers[direction & 1])) &&
            !reach(field, cells, neighbour, direction, offers[direction & 1],
                   runs[direction & 1])) {
            return false;
        }
    }
    return true;
}

/* A closed cell in the queue was opened again more cheaply, and that entry came first. */
static bool push_again(qd_field *field, qd_u32_array *bucket) {
    while (bucket->count > 0) {
        const uint32_t cell = bucket->items[--bucket->count];
        if ((field->next.marks[cell] & QD_FIELD_CLOSED) == 0 &&
            !qd_field_queue_push(&field->queue, &field->memory, cell, field->next.costs[cell])) {
            return false;
        }
    }
    return true;
}

/* Closes ready cells until there are none, or the next would overdraw the budget. */
static QD_ALWAYS_INLINE bool close_ready(qd_field *field, uint64_t *budget, bool is_plain) {
    grid cells = {field->next.costs, field->next.marks, field->terrain->moves, {0}};
    memcpy(cells.offsets, field->terrain->offsets, sizeof cells.offsets);
    qd_u32_array *ready = qd_field_queue_ready(&field->queue);
    const bool is_smooth = field->def.smooth;
    uint64_t left = *budget;
    while (ready->count > 0) {
        const uint32_t cell = ready->items[--ready->count];
        const uint32_t mark = cells.marks[cell];
        if ((mark & QD_FIELD_CLOSED) != 0) {
            continue;
        }
        if (left == 0) {
            ready->count++;
            break;
        }
        left--;
        cells.marks[cell] = (uint8_t)(mark | QD_FIELD_CLOSED);
        if (is_smooth) {
            qd_field_smooth_cell(field, cell);
        }
        if (!expand(field, &cells, cell, mark - QD_FIELD_SEEN, is_plain)) {
            return false;
        }
    }
    *budget = left;
    return true;
}

/* Leaves ready cells only if the budget ran out; otherwise the queue is empty. */
static bool flood(qd_field *field, uint64_t *budget) {
    const bool is_plain = has_plain_moves(field);
    for (qd_u32_array *first; (first = qd_field_queue_advance(&field->queue)) != NULL;) {
        if (first != qd_field_queue_ready(&field->queue)) {
            if (!push_again(field, first)) {
                return false;
            }
        } else if (!(is_plain ? close_ready(field, budget, true)
                              : close_ready(field, budget, false))) {
            return false;
        } else if (first->count > 0) {
            break;
        }
    }
    return true;
}

static int32_t farthest(int32_t place, int32_t length) {
    return qd_max_i32(place, length - 1 - place);
}

static bool has_rings_left(const qd_field *field) {
    const qd_tile goal = field->def.goals[0];
    return field->def.nearest &&
           field->progress.ring <=
               farthest(goal.x, field->terrain->width) + farthest(goal.y, field->terrain->height);
}

/* One unit of the look through ever larger diamonds round the first goal. The first unreached tile
 * that it meets is the nearest of its region, and becomes a goal. */
static bool seed_cut_off(qd_field *field) {
    qd_field_progress *at = &field->progress;
    const qd_tile goal = field->def.goals[0];
    const int32_t widest = farthest(goal.x, field->terrain->width);
    for (int i = 0; i < ROWS_SCANNED_PER_UNIT; i++) {
        const int32_t across = at->ring - abs(at->row - goal.y);
        if (across < 0 || at->row >= field->terrain->height) {
            at->ring++;
            at->row = qd_max_i32(goal.y - at->ring, 0);
            continue;
        }
        const qd_tile left = {goal.x - across, at->row}, right = {goal.x + across, at->row};
        if (is_unreached(field, left) || is_unreached(field, right)) {
            return seed(field, is_unreached(field, left) ? left : right);
        }
        at->row = across > widest ? goal.y + at->ring - widest : at->row + 1;
    }
    return true;
}

/* Whether it finishes depends only on the sum of the budgets. False if memory ran out. */
static bool advance(qd_field *field, uint64_t budget) {
    qd_field_progress *progress = &field->progress;
    clear_cells(field, &budget);
    if (progress->cleared < field->terrain->cell_count) {
        return true;
    }
    for (; progress->seeded < field->def.goal_count; progress->seeded++) {
        const qd_tile goal = field->def.goals[progress->seeded];
        if (is_unreached(field, goal) && !seed(field, goal)) {
            return false;
        }
    }
    for (bool is_flooding = true;; is_flooding = qd_field_queue_ready(&field->queue)->count > 0) {
        if (is_flooding && !flood(field, &budget)) {
            return false;
        }
        if (qd_field_queue_ready(&field->queue)->count == 0 && !has_rings_left(field)) {
            break;
        }
        if (budget == 0) {
            return true;
        }
        budget--;
        if (!seed_cut_off(field)) {
            return false;
        }
    }
    const qd_field_layer spare = field->finished;
    field->finished = field->next;
    field->next = spare;
    field->is_pending = false;
    return true;
}

qd_status qd_field_run(qd_field *field, uint64_t budget, qd_error *error) {
    if (!field->is_pending) {
        return QD_OK;
    }
    const bool is_current = field->progress.revision == field->map->revision;
    if (!(is_current || restart(field)) || !advance(field, budget)) {
        field->progress.revision = 0; /* a cell may be missing from the queue */
        return QD_FAIL_MEMORY(error);
    }
    return QD_OK;
}

bool qd_field_is_pending(const qd_field *field) {
    return field->is_pending;
}

double qd_field_cost(const qd_field *field, qd_tile tile) {
    return qd_field_mark(field, tile) != 0
               ? field->finished.costs[qd_terrain_cell(&field->map->terrain, tile)]
               : INFINITY;
}

qd_tile qd_field_direction(const qd_field *field, qd_tile tile) {
    const uint32_t mark = qd_field_mark(field, tile);
    return qd_field_mark_leads_on(mark) ? QD_STEPS[mark % QD_DIRECTIONS] : (qd_tile){0, 0};
}
