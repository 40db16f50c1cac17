/* Making a flow field: Dijkstra's search, backwards from the goals. */
#include "tiles/field.h"

#include "base/def.h"

#include <math.h>
#include <stdlib.h>

enum {
    CELLS_CLEARED_PER_UNIT = 32,
    ROWS_SCANNED_PER_UNIT = 8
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

static qd_status check_fit(const qd_tilemap *map, qd_tile goal, int32_t unit, qd_error *error) {
    QD_TRY(qd_tilemap_check_open(map, goal, "goal", error));
    for (int32_t i = 0; i < unit * unit; i++) {
        if (qd_tilemap_is_blocked(map, (qd_tile){goal.x + i % unit, goal.y + i / unit})) {
            return QD_FAIL(error, QD_ERROR_ARGUMENT,
                           "a unit of %d by %d does not fit at the goal %d,%d", unit, unit, goal.x,
                           goal.y);
        }
    }
    return QD_OK;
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
                            : check_fit(map, def->goals[i], (int32_t)def->unit, error));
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

static void clear_cells(qd_field *field, uint64_t *budget) {
    const uint32_t first = field->progress.cleared;
    const uint32_t left = field->terrain->cell_count - first;
    const uint32_t needed = (left + CELLS_CLEARED_PER_UNIT - 1) / CELLS_CLEARED_PER_UNIT;
    const uint32_t units = *budget < needed ? (uint32_t)*budget : needed;
    const uint32_t count = qd_min_u32(units * CELLS_CLEARED_PER_UNIT, left);
    double *costs = field->next.costs + first;
    for (uint32_t i = 0; i < count; i++) {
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
    field->next.marks[cell] = QD_FIELD_GOAL;
    return qd_field_queue_push(&field->queue, &field->memory, cell, 0);
}

/* The search runs against the way of travel, so it is this cell that its neighbours' moves enter,
 * and its cost that they pay. */
static QD_ALWAYS_INLINE bool expand(qd_field *field, uint32_t cell, uint32_t allowed) {
    const qd_terrain *terrain = field->terrain;
    double *here = &field->next.costs[cell];
    const double entry = qd_field_entry_cost(field, cell);
    const double offers[2] = {*here + entry, *here + entry * QD_DIAGONAL_LENGTH};
    /* Few neighbours improve, and which is hard to predict: compare all eight with no branch. */
    uint32_t improved = 0;
    for (uint32_t direction = 0; direction < QD_DIRECTIONS; direction++) {
        improved |= (uint32_t)(offers[direction & 1] < here[terrain->offsets[direction]])
                    << direction;
    }
    for (improved &= terrain->moves[cell] & allowed; improved != 0; improved &= improved - 1) {
        const uint32_t direction = (uint32_t)__builtin_ctz(improved);
        const uint32_t neighbour = cell + (uint32_t)terrain->offsets[direction];
        field->next.costs[neighbour] = offers[direction & 1];
        field->next.marks[neighbour] = (uint8_t)qd_direction_turned(direction, QD_DIRECTIONS / 2);
        if (!qd_field_queue_push(&field->queue, &field->memory, neighbour, offers[direction & 1])) {
            return false;
        }
    }
    return true;
}

/* A closed cell in the queue was opened again more cheaply, and that entry came first. */
static bool is_closed(const qd_field *field, uint32_t cell) {
    return (field->next.marks[cell] & QD_FIELD_CLOSED) != 0;
}

static bool push_again(qd_field *field, qd_u32_array *bucket) {
    while (bucket->count > 0) {
        const uint32_t cell = bucket->items[--bucket->count];
        if (!is_closed(field, cell) &&
            !qd_field_queue_push(&field->queue, &field->memory, cell, field->next.costs[cell])) {
            return false;
        }
    }
    return true;
}

/* Closes cells until the queue is empty, or the next would overdraw the budget. */
static bool flood(qd_field *field, uint64_t *budget) {
    const uint32_t allowed = field->def.four_neighbours ? QD_STRAIGHT_MOVES : QD_ALL_MOVES;
    qd_u32_array *ready = &field->queue.buckets[0];
    for (;;) {
        if (ready->count == 0) {
            qd_u32_array *later = qd_field_queue_advance(&field->queue);
            if (later == NULL || !push_again(field, later)) {
                return later == NULL;
            }
            continue;
        }
        const uint32_t cell = ready->items[--ready->count];
        if (is_closed(field, cell)) {
            continue;
        }
        if (*budget == 0) {
            ready->count++;
            return true;
        }
        --*budget;
        field->next.marks[cell] |= QD_FIELD_CLOSED;
        if (field->def.smooth) {
            qd_field_smooth_cell(field, cell);
        }
        if (!expand(field, cell, allowed)) {
            return false;
        }
    }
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
    for (bool is_flooding = true;; is_flooding = field->queue.buckets[0].count > 0) {
        if (is_flooding && !flood(field, &budget)) {
            return false;
        }
        if (field->queue.buckets[0].count == 0 && !has_rings_left(field)) {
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
