/* Jump point search (Harabor and Grastien, 2011), with the two changes of their 2014 paper that
 * need no preprocessing: rows and columns are scanned a word at a time, and a diagonal opens the
 * jump points that it finds rather than stopping at each turn.
 *
 * Of all equally short paths it follows only the one that takes its diagonals first. Such a path
 * turns nowhere but just past the end of a wall beside it: those tiles are the jump points. */
#include "tiles/searcher.h"

enum {
    WORD_BITS = 64,
    STEPS_A_WORD = 56,   /* a word is read from a byte's edge, so only this much is sure */
    DIAGONALS_A_UNIT = 4 /* steps, with their scans, that take about as long as a neighbourhood */
};

/* Tiles from `place` onward, from the low bit up; or backward, from the high bit down. */
static QD_ALWAYS_INLINE uint64_t read_word(const uint8_t *line, int32_t place, bool forward) {
    const uint32_t bit = (uint32_t)(place + QD_LINE_MARGIN);
    uint64_t word;
    memcpy(&word, line + bit / 8 - (forward ? 0 : sizeof word - 1), sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return forward ? word >> (bit % 8) : word << (7 - bit % 8);
}

/* Where a line goes from blocked to open. */
static QD_ALWAYS_INLINE uint64_t wall_ends(uint64_t word, bool forward) {
    return ~word & (forward ? word << 1 : word >> 1);
}

/* The steps from an open tile to the next jump point on its line, or 0 if a wall comes first.
 * `to_goal` is the steps to the goal if that lies ahead on this line, and is otherwise not
 * positive. */
static QD_ALWAYS_INLINE int32_t scan(const qd_bit_lines *lines, int32_t index, int32_t place,
                                     bool forward, int32_t to_goal) {
    const uint8_t *line = qd_bit_line(lines, index);
    const uint64_t sure = forward ? UINT64_MAX >> (WORD_BITS - STEPS_A_WORD - 1)
                                  : UINT64_MAX << (WORD_BITS - STEPS_A_WORD - 1);
    for (int32_t passed = 0;; passed += STEPS_A_WORD) {
        const int32_t from = forward ? place + passed : place - passed;
        const uint64_t walls = read_word(line, from, forward);
        const uint64_t turns = wall_ends(read_word(line - lines->pitch, from, forward), forward) |
                               wall_ends(read_word(line + lines->pitch, from, forward), forward);
        const uint64_t stops = (walls | turns) & sure;
        if (stops != 0) {
            const int32_t stop = forward ? __builtin_ctzll(stops) : __builtin_clzll(stops);
            if (to_goal > 0 && to_goal <= passed + stop) {
                return to_goal;
            }
            const bool at_wall = (walls >> (forward ? stop : WORD_BITS - 1 - stop)) & 1;
            return at_wall ? 0 : passed + stop;
        }
    }
}

/* The cell being expanded. */
typedef struct origin {
    const qd_searcher *searcher;
    qd_frontier *frontier;
    uint32_t cell;
    qd_tile tile;
} origin;

static inline void open_point(const origin *from, qd_tile tile, qd_node offer, uint32_t direction) {
    const qd_searcher *searcher = from->searcher;
    const uint32_t cell = qd_terrain_cell(searcher->terrain, tile);
    if (offer > searcher->nodes[cell]) {
        const qd_tile goal = searcher->def.goal;
        searcher->nodes[cell] = offer | direction;
        searcher->parents[cell] = from->cell;
        qd_frontier_push(from->frontier,
                         qd_node_cost(offer) + qd_octile_cost(goal.x - tile.x, goal.y - tile.y),
                         cell);
    }
}

/* `node` holds the cost as far as `tile`. */
static QD_ALWAYS_INLINE void jump_straight(const origin *from, qd_tile tile, qd_node node,
                                           uint32_t direction) {
    const qd_terrain *terrain = from->searcher->terrain;
    const qd_tile goal = from->searcher->def.goal;
    const qd_tile step = QD_STEPS[direction];
    const int32_t steps = step.y == 0 ? scan(&terrain->rows, tile.y, tile.x, step.x > 0,
                                             tile.y == goal.y ? (goal.x - tile.x) * step.x : 0)
                                      : scan(&terrain->columns, tile.x, tile.y, step.y > 0,
                                             tile.x == goal.x ? (goal.y - tile.y) * step.y : 0);
    if (steps != 0) {
        open_point(from, qd_tile_moved(tile, direction, steps),
                   qd_node_onward(node, (uint64_t)steps * QD_STRAIGHT_COST), direction);
    }
}

/* Returns the steps taken. */
static QD_ALWAYS_INLINE uint32_t jump_diagonal(const origin *from, qd_node node,
                                               uint32_t direction) {
    const qd_terrain *terrain = from->searcher->terrain;
    qd_tile tile = from->tile;
    uint32_t cell = from->cell;
    uint32_t steps = 0;
    do {
        tile = qd_tile_moved(tile, direction, 1);
        cell += (uint32_t)terrain->offsets[direction];
        node = qd_node_onward(node, QD_DIAGONAL_COST);
        steps++;
        if (cell == from->searcher->goal_cell) {
            open_point(from, tile, node, direction);
            break;
        }
        jump_straight(from, tile, node, qd_direction_turned(direction, -1));
        jump_straight(from, tile, node, qd_direction_turned(direction, 1));
    } while (((terrain->moves[cell] >> direction) & 1) != 0);
    return steps;
}

/* Straight on; and round each side on which the tile behind had a wall. */
static inline uint32_t directions_onward(const qd_searcher *searcher, uint32_t cell) {
    const uint8_t *moves = searcher->terrain->moves;
    if (cell == searcher->start_cell) {
        return moves[cell];
    }
    const uint32_t ahead = qd_node_direction(searcher->nodes[cell]);
    const uint32_t closed_behind =
        ~(uint32_t)moves[cell - (uint32_t)searcher->terrain->offsets[ahead]];
    uint32_t onward = 1U << ahead;
    for (int32_t turn = -1; turn <= 1; turn += 2) {
        const uint32_t side = qd_direction_turned(ahead, 2 * turn);
        const uint32_t forced = (closed_behind >> side) & 1;
        onward |= forced << side | forced << qd_direction_turned(ahead, turn);
    }
    return onward & moves[cell];
}

static inline void note_scans(qd_searcher *searcher, qd_tile tile, int32_t reach) {
    const qd_tile least = searcher->least_scan;
    const qd_tile most = searcher->most_scan;
    searcher->least_scan =
        (qd_tile){qd_min_i32(least.x, tile.x - reach), qd_min_i32(least.y, tile.y - reach)};
    searcher->most_scan =
        (qd_tile){qd_max_i32(most.x, tile.x + reach), qd_max_i32(most.y, tile.y + reach)};
}

static QD_ALWAYS_INLINE uint32_t expand(qd_searcher *searcher, uint32_t cell) {
    const origin from = {searcher, &searcher->frontier, cell,
                         qd_terrain_tile(searcher->terrain, cell)};
    const qd_node node = searcher->nodes[cell];
    const uint32_t onward = directions_onward(searcher, cell);
    uint32_t diagonal_steps = 0;
    /* Unrolled, each direction's scans are compiled with their constants. */
#pragma GCC unroll 8
    for (uint32_t direction = 0; direction < QD_DIRECTIONS; direction++) {
        if (((onward >> direction) & 1) == 0) {
            continue;
        }
        if (qd_direction_is_diagonal(direction)) {
            diagonal_steps += jump_diagonal(&from, node, direction);
        } else {
            jump_straight(&from, from.tile, node, direction);
        }
    }
    note_scans(searcher, from.tile, (int32_t)diagonal_steps);
    return 1 + diagonal_steps / DIAGONALS_A_UNIT;
}

bool qd_jps_advance(qd_searcher *searcher, uint64_t work_limit) {
    /* The four diagonals cross the map twice between them, and each step scans two ways. */
    const int32_t shorter_side = qd_min_i32(searcher->terrain->width, searcher->terrain->height);
    return qd_searcher_advance(searcher, work_limit, expand,
                               4 * (uint32_t)shorter_side + QD_DIRECTIONS);
}
