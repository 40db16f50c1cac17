#include "tiles/terrain.h"

#include "base/compiler.h"

static size_t pitch_for(int32_t length) {
    return (size_t)(length + 2 * QD_LINE_MARGIN) / 8 + 1;
}

bool qd_terrain_allocate(qd_terrain *terrain, qd_memory *memory, int32_t width, int32_t height) {
    qd_terrain made = {.width = width,
                       .height = height,
                       .stride = (uint32_t)width + 2,
                       .cell_count = (uint32_t)((width + 2) * (height + 2)),
                       .least_cost = 1,
                       .rows.pitch = pitch_for(width),
                       .columns.pitch = pitch_for(height)};
    const size_t row_bytes = made.rows.pitch * (size_t)(height + 2);
    made.size = made.cell_count + row_bytes + made.columns.pitch * made.stride;
    made.moves = qd_allocate(memory, made.size, 1);
    if (made.moves == NULL) {
        return false;
    }
    made.rows.bytes = made.moves + made.cell_count;
    made.columns.bytes = made.rows.bytes + row_bytes;
    for (uint32_t direction = 0; direction < QD_DIRECTIONS; direction++) {
        made.offsets[direction] = QD_STEPS[direction].y * (width + 2) + QD_STEPS[direction].x;
    }
    *terrain = made;
    return true;
}

void qd_terrain_free(qd_terrain *terrain, qd_memory *memory) {
    qd_free(memory, terrain->moves);
    *terrain = (qd_terrain){0};
}

static void set_bit(const qd_bit_lines *lines, int32_t line, int32_t place, bool value) {
    const uint32_t bit = (uint32_t)(place + QD_LINE_MARGIN);
    uint8_t *byte = &lines->bytes[(size_t)(line + 1) * lines->pitch + bit / 8];
    *byte = (uint8_t)((*byte & ~(1U << (bit % 8))) | (uint32_t)value << (bit % 8));
}

static void set_bits(qd_terrain *terrain, qd_tile tile, bool blocked) {
    set_bit(&terrain->rows, tile.y, tile.x, blocked);
    set_bit(&terrain->columns, tile.x, tile.y, blocked);
}

uint32_t qd_terrain_open_around(const qd_terrain *terrain, qd_tile tile) {
    uint32_t open = 0;
    for (uint32_t direction = 0; direction < QD_DIRECTIONS; direction++) {
        const bool blocked = qd_terrain_is_blocked(terrain, qd_tile_moved(tile, direction, 1));
        open |= (uint32_t)!blocked << direction;
    }
    return open;
}

/* A diagonal needs the directions on both sides of it open too. */
static uint8_t moves_from(const qd_terrain *terrain, qd_tile tile) {
    if (qd_terrain_is_blocked(terrain, tile)) {
        return 0;
    }
    const uint32_t open = qd_terrain_open_around(terrain, tile);
    const uint32_t flanked = (open << 1) & (open >> 1 | open << (QD_DIRECTIONS - 1));
    return (uint8_t)(open & (QD_STRAIGHT_MOVES | flanked));
}

static void update_moves(qd_terrain *terrain, qd_tile least, qd_tile most) {
    for (int32_t y = qd_max_i32(least.y, 0); y <= qd_min_i32(most.y, terrain->height - 1); y++) {
        for (int32_t x = qd_max_i32(least.x, 0); x <= qd_min_i32(most.x, terrain->width - 1); x++) {
            const qd_tile tile = {x, y};
            terrain->moves[qd_terrain_cell(terrain, tile)] = moves_from(terrain, tile);
        }
    }
}

void qd_terrain_fill(qd_terrain *terrain, const uint8_t *blocked) {
    memset(terrain->rows.bytes, UINT8_MAX, terrain->size - terrain->cell_count);
    for (int32_t y = 0; y < terrain->height; y++) {
        for (int32_t x = 0; x < terrain->width; x++) {
            set_bits(terrain, (qd_tile){x, y}, blocked != NULL && *blocked++ != 0);
        }
    }
    update_moves(terrain, (qd_tile){0, 0}, (qd_tile){terrain->width, terrain->height});
}

void qd_terrain_set(qd_terrain *terrain, qd_tile tile, bool blocked) {
    set_bits(terrain, tile, blocked);
    update_moves(terrain, qd_tile_moved(tile, QD_NORTH_WEST, 1),
                 qd_tile_moved(tile, QD_SOUTH_EAST, 1));
}

/* Across each row, and then down each column, a wall blocks the `side` tiles that end at it. */
void qd_terrain_fit_unit(qd_terrain *to, const qd_terrain *from, int32_t side) {
    if (to != from) {
        qd_terrain_copy(to, from);
    }
    for (int32_t y = 0; y < to->height; y++) {
        for (int32_t x = to->width - 1, room = 0; x >= 0; x--) {
            room = qd_terrain_is_blocked(from, (qd_tile){x, y}) ? 0 : room + 1;
            set_bit(&to->columns, x, y, room < side);
        }
    }
    for (int32_t x = 0; x < to->width; x++) {
        for (int32_t y = to->height - 1, room = 0; y >= 0; y--) {
            room = qd_bit_line_is_blocked(qd_bit_line(&to->columns, x), y) ? 0 : room + 1;
            set_bits(to, (qd_tile){x, y}, room < side);
        }
    }
    update_moves(to, (qd_tile){0, 0}, (qd_tile){to->width, to->height});
}

qd_tile qd_terrain_next_open(const qd_terrain *terrain, qd_tile tile) {
    const uint8_t *bytes = terrain->rows.bytes;
    const size_t pitch = terrain->rows.pitch;
    const size_t size = pitch * (size_t)(terrain->height + 2);
    size_t at = pitch * (size_t)(tile.y + 1) + (size_t)(tile.x + QD_LINE_MARGIN) / 8;
    uint32_t open = (uint8_t)~bytes[at] & UINT32_MAX << (tile.x % 8);
    for (size_t left = size; open == 0; left--) {
        if (left == 0) {
            return tile;
        }
        at = at + 1 < size ? at + 1 : 0;
        open = (uint8_t)~bytes[at];
    }
    return (qd_tile){(int32_t)(at % pitch * 8) + __builtin_ctz(open) - QD_LINE_MARGIN,
                     (int32_t)(at / pitch) - 1};
}

/* Looks through ever larger squares round the tile, until none can hold a nearer one. */
qd_tile qd_terrain_nearest_open(const qd_terrain *terrain, qd_tile tile) {
    qd_tile nearest = tile;
    int32_t least = INT32_MAX;
    const int32_t last_ring = qd_max_i32(terrain->width, terrain->height);
    for (int32_t ring = 0; ring < last_ring && ring * ring < least; ring++) {
        for (int32_t dy = -ring; dy <= ring; dy++) {
            const int32_t stride = dy == -ring || dy == ring ? 1 : 2 * ring;
            for (int32_t dx = -ring; dx <= ring; dx += stride) {
                const qd_tile other = {tile.x + dx, tile.y + dy};
                if (dx * dx + dy * dy < least && qd_terrain_contains(terrain, other) &&
                    !qd_terrain_is_blocked(terrain, other)) {
                    least = dx * dx + dy * dy;
                    nearest = other;
                }
            }
        }
    }
    return nearest;
}
