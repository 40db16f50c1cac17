#include "physics/exact/cells.h"

qd_cell_xy qd_cells_reach(const qd_cells *cells, qd_vec2 half) {
    const qd_exact_grid *grid = &cells->grid;
    const qd_vec2 reach = qd_add(half, cells->small_half);
    return (qd_cell_xy){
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
typedef uint32_t piece_fn(qd_cells *cells, qd_cell_range piece, qd_laps laps, uint32_t slot,
                          uint32_t count);

static QD_ALWAYS_INLINE uint32_t for_each_piece(qd_cells *cells, qd_cell_range range, uint32_t slot,
                                                piece_fn *work, uint32_t count) {
    const qd_cell_range laps = laps_of(cells, range);
    for (int32_t y = laps.min.y; y <= laps.max.y; y++) {
        for (int32_t x = laps.min.x; x <= laps.max.x; x++) {
            count = work(cells, qd_cells_clip(cells, range, (qd_cell_xy){x, y}),
                         (qd_laps){(int16_t)x, (int16_t)y}, slot, count);
        }
    }
    return count;
}

static uint32_t add_guests(qd_cells *cells, qd_cell_range piece, qd_laps laps, uint32_t slot,
                           uint32_t count) {
    const qd_laps seen = {(int16_t)-laps.x, (int16_t)-laps.y};
    for (int32_t y = piece.min.y; y <= piece.max.y; y++) {
        for (int32_t x = piece.min.x; x <= piece.max.x; x++) {
            uint32_t *first = &cells->guest_list.items[qd_cells_index(cells, (qd_cell_xy){x, y})];
            qd_guest *guest = &cells->guests.items[count];
            *guest = (qd_guest){slot, seen, *first, first};
            if (*first != QD_VACANT) {
                cells->guests.items[*first].link = &guest->next;
            }
            *first = count++;
        }
    }
    return count;
}

static void add_resident(qd_cells *cells, uint32_t slot, uint32_t *places) {
    uint32_t *place = &places[places[0] != QD_VACANT];
    if (*place != QD_VACANT) {
        cells->next.items[slot] = *place;
        slot += QD_FOLLOWED;
    }
    *place = slot;
}

static void remove_resident(qd_cells *cells, uint32_t slot, uint32_t *places) {
    uint32_t *link = &places[places[0] != slot];
    if (*link == slot) {
        *link = QD_VACANT;
        return;
    }
    while (*link != slot + QD_FOLLOWED) {
        uint32_t *next = &cells->next.items[*link - QD_FOLLOWED];
        if (*next == slot) {
            *link -= QD_FOLLOWED;
            return;
        }
        link = next;
    }
    *link = cells->next.items[slot];
}

void qd_cells_enter(qd_cells *cells, uint32_t slot, qd_cell_xy home, qd_vec2 half) {
    if (!qd_cells_is_large(cells, slot)) {
        add_resident(cells, slot, qd_cells_places(cells, home));
        return;
    }
    const uint32_t end = for_each_piece(cells, qd_cells_around(home, qd_cells_reach(cells, half)),
                                        slot, add_guests, cells->guest_base.items[slot]);
    if (end < cells->guest_base.items[slot + 1]) {
        cells->guests.items[end].link = NULL; /* a wall cut its range short */
    }
}

void qd_cells_leave(qd_cells *cells, uint32_t slot, qd_cell_xy home) {
    if (!qd_cells_is_large(cells, slot)) {
        remove_resident(cells, slot, qd_cells_places(cells, home));
        return;
    }
    qd_guest *guests = cells->guests.items;
    const uint32_t end = cells->guest_base.items[slot + 1];
    for (uint32_t i = cells->guest_base.items[slot]; i < end && guests[i].link != NULL; i++) {
        *guests[i].link = guests[i].next;
        if (guests[i].next != QD_VACANT) {
            guests[guests[i].next].link = guests[i].link;
        }
    }
}

uint32_t qd_cells_load(const qd_cells *cells, qd_cell_xy cell) {
    const uint32_t *places = qd_cells_places(cells, cell);
    uint32_t load = (uint32_t)(places[0] != QD_VACANT) + (places[1] != QD_VACANT);
    for (uint32_t link = places[1]; link & QD_FOLLOWED;
         link = cells->next.items[link - QD_FOLLOWED]) {
        load++;
    }
    const qd_u32_array *lists = &cells->guest_list;
    for (uint32_t i = lists->count > 0 ? lists->items[qd_cells_index(cells, cell)] : QD_VACANT;
         i != QD_VACANT; i = cells->guests.items[i].next) {
        load++;
    }
    return load;
}

/* Whether a place is vacant cannot be guessed, so that takes no branch. */
static inline uint32_t find_residents(qd_cells *cells, qd_cell_range piece, qd_laps laps,
                                      uint32_t slot, uint32_t count) {
    (void)slot;
    uint32_t *found = cells->found.items;
    qd_laps *found_laps = cells->found_laps.items;
    for (int32_t y = piece.min.y; y <= piece.max.y; y++) {
        const uint32_t *row = qd_cells_places(cells, (qd_cell_xy){0, y});
        for (int32_t i = QD_CELL_PLACES * piece.min.x; i < QD_CELL_PLACES * (piece.max.x + 1);
             i++) {
            uint32_t link = row[i];
            for (; link & QD_FOLLOWED; link = cells->next.items[link - QD_FOLLOWED]) {
                found[count] = link - QD_FOLLOWED;
                found_laps[count++] = laps;
            }
            found[count] = link;
            found_laps[count] = laps;
            count += link != QD_VACANT;
        }
    }
    return count;
}

uint32_t qd_cells_find_residents(qd_cells *cells, qd_cell_range range, uint32_t count) {
    return for_each_piece(cells, range, QD_VACANT, find_residents, count);
}

static bool is_found(const qd_cells *cells, uint32_t count, uint32_t guest, qd_laps laps) {
    const uint32_t place = cells->next.items[guest];
    return place < count && cells->found.items[place] == guest &&
           cells->found_laps.items[place].x == laps.x && cells->found_laps.items[place].y == laps.y;
}

static uint32_t find_guests(qd_cells *cells, qd_cell_range piece, qd_laps laps, uint32_t slot,
                            uint32_t count) {
    const qd_guest *guests = cells->guests.items;
    for (int32_t y = piece.min.y; y <= piece.max.y; y++) {
        const uint32_t *row = &cells->guest_list.items[qd_cells_index(cells, (qd_cell_xy){0, y})];
        for (int32_t x = piece.min.x; x <= piece.max.x; x++) {
            for (uint32_t i = row[x]; i != QD_VACANT; i = guests[i].next) {
                const qd_laps copy = {(int16_t)(guests[i].laps.x + laps.x),
                                      (int16_t)(guests[i].laps.y + laps.y)};
                if (guests[i].slot != slot && !is_found(cells, count, guests[i].slot, copy)) {
                    cells->next.items[guests[i].slot] = count;
                    cells->found.items[count] = guests[i].slot;
                    cells->found_laps.items[count++] = copy;
                }
            }
        }
    }
    return count;
}

uint32_t qd_cells_find_guests(qd_cells *cells, uint32_t slot, qd_cell_range range, uint32_t count) {
    return cells->guest_list.count > 0 ? for_each_piece(cells, range, slot, find_guests, count)
                                       : count;
}
