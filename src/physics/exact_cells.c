#include "physics/exact_cells.h"

qd_cell qd_cells_reach(const qd_cells *cells, qd_vec2 half) {
    const qd_exact_grid *grid = &cells->grid;
    const qd_vec2 reach = qd_add(half, cells->small_half);
    return (qd_cell){
        (int32_t)qd_min(reach.x / grid->cell_size.x + QD_CELL_MARGIN + 1, grid->columns),
        (int32_t)qd_min(reach.y / grid->cell_size.y + QD_CELL_MARGIN + 1, grid->rows)};
}

/* Which copies of the grid `range` lies in. */
static qd_cell_range laps_of(const qd_cells *cells, qd_cell_range range) {
    if (!cells->is_periodic) {
        return (qd_cell_range){{0, 0}, {0, 0}};
    }
    return (qd_cell_range){
        {-(range.min.x < 0), -(range.min.y < 0)},
        {range.max.x >= (int32_t)cells->grid.columns, range.max.y >= (int32_t)cells->grid.rows}};
}

/* Works on one piece of a range, adding to an array that holds `count`. Returns the new count. */
typedef uint32_t piece_fn(qd_cells *cells, qd_cell_range piece, qd_neighbour copy, uint32_t count);

static QD_ALWAYS_INLINE uint32_t for_each_piece(qd_cells *cells, qd_cell_range range, uint32_t slot,
                                                piece_fn *work, uint32_t count) {
    const qd_cell_range laps = laps_of(cells, range);
    for (int32_t y = laps.min.y; y <= laps.max.y; y++) {
        for (int32_t x = laps.min.x; x <= laps.max.x; x++) {
            count = work(cells, qd_cells_clip(cells, range, (qd_cell){x, y}),
                         (qd_neighbour){slot, (int16_t)x, (int16_t)y}, count);
        }
    }
    return count;
}

static uint32_t add_guests(qd_cells *cells, qd_cell_range piece, qd_neighbour copy,
                           uint32_t count) {
    const qd_neighbour seen = {copy.slot, (int16_t)-copy.laps_x, (int16_t)-copy.laps_y};
    for (int32_t y = piece.min.y; y <= piece.max.y; y++) {
        for (int32_t x = piece.min.x; x <= piece.max.x; x++) {
            uint32_t *first = &cells->guest_list.items[qd_cells_index(cells, (qd_cell){x, y})];
            qd_guest *guest = &cells->guests.items[count];
            *guest = (qd_guest){seen, *first, first};
            if (*first != QD_END_OF_LIST) {
                cells->guests.items[*first].link = &guest->next;
            }
            *first = count++;
        }
    }
    return count;
}

void qd_cells_enter(qd_cells *cells, uint32_t slot, qd_cell home, qd_vec2 half) {
    if (!qd_cells_is_large(cells, slot)) {
        uint32_t *first = &cells->residents.items[qd_cells_index(cells, home)];
        cells->next.items[slot] = *first;
        *first = slot;
        return;
    }
    const uint32_t end = for_each_piece(cells, qd_cells_around(home, qd_cells_reach(cells, half)),
                                        slot, add_guests, cells->guest_base.items[slot]);
    if (end < cells->guest_base.items[slot + 1]) {
        cells->guests.items[end].link = NULL; /* a wall cut its range short */
    }
}

void qd_cells_leave(qd_cells *cells, uint32_t slot, qd_cell home) {
    if (!qd_cells_is_large(cells, slot)) {
        uint32_t *link = &cells->residents.items[qd_cells_index(cells, home)];
        while (*link != slot) {
            link = &cells->next.items[*link];
        }
        *link = cells->next.items[slot];
        return;
    }
    qd_guest *guests = cells->guests.items;
    const uint32_t end = cells->guest_base.items[slot + 1];
    for (uint32_t i = cells->guest_base.items[slot]; i < end && guests[i].link != NULL; i++) {
        *guests[i].link = guests[i].next;
        if (guests[i].next != QD_END_OF_LIST) {
            guests[guests[i].next].link = guests[i].link;
        }
    }
}

/* Takes only the first of each cell, with no branch on whether there is one. */
static inline uint32_t find_first_residents(qd_cells *cells, qd_cell_range piece, qd_neighbour copy,
                                            uint32_t count) {
    qd_neighbour *found = cells->found.items;
    for (int32_t y = piece.min.y; y <= piece.max.y; y++) {
        const uint32_t *row = &cells->residents.items[qd_cells_index(cells, (qd_cell){0, y})];
        for (int32_t x = piece.min.x; x <= piece.max.x; x++) {
            copy.slot = row[x];
            found[count] = copy;
            count += copy.slot != QD_END_OF_LIST;
        }
    }
    return count;
}

static uint32_t find_guests(qd_cells *cells, qd_cell_range piece, qd_neighbour copy,
                            uint32_t count) {
    const qd_guest *guests = cells->guests.items;
    for (int32_t y = piece.min.y; y <= piece.max.y; y++) {
        const uint32_t *row = &cells->guest_list.items[qd_cells_index(cells, (qd_cell){0, y})];
        for (int32_t x = piece.min.x; x <= piece.max.x; x++) {
            for (uint32_t i = row[x]; i != QD_END_OF_LIST; i = guests[i].next) {
                const qd_neighbour body = guests[i].body;
                if (body.slot != copy.slot) {
                    cells->found.items[count++] =
                        (qd_neighbour){body.slot, (int16_t)(body.laps_x + copy.laps_x),
                                       (int16_t)(body.laps_y + copy.laps_y)};
                }
            }
        }
    }
    return count;
}

uint32_t qd_cells_find(qd_cells *cells, uint32_t slot, qd_cell_range near, qd_cell_range own) {
    uint32_t count = for_each_piece(cells, near, slot, find_first_residents, 0);
    /* All the lists are followed in one loop, whose end is the only branch to guess. */
    qd_neighbour *found = cells->found.items;
    const uint32_t *next = cells->next.items;
    for (uint32_t i = 0; i < count; i++) {
        qd_neighbour follower = found[i];
        follower.slot = next[follower.slot];
        found[count] = follower;
        count += follower.slot != QD_END_OF_LIST;
    }
    return cells->guest_list.count > 0 ? for_each_piece(cells, own, slot, find_guests, count)
                                       : count;
}
