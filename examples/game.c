/* A small game with a home-made quadtree, and a switch for each of seven common bugs.
 *
 *     cc -Iinclude examples/game.c -o game
 *     ./game - straddle | quadrille check -
 *
 * The arguments are where to record, the bug, and how many frames. Every line that is there for
 * Quadrille's sake has qd_record in it. */
#include <quadrille/record.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    SIDE = 256,  /* of the root */
    MARGIN = 24, /* things roam this far past it */
    THINGS = 120,
    BEES = 24,
    BEAMS = 12,
    SPLIT_ABOVE = 4,
    MOST_DEPTH = 3,
    CELL_ROOM = 8
};

typedef struct box {
    int left, top, right, bottom;
} box;

typedef struct thing {
    const char *kind;
    box bounds, pen; /* it turns back at the edges of its pen */
    int dx, dy;
} thing;

typedef struct game {
    const char *bug;
    thing things[THINGS];
    bool is_pair[THINGS][THINGS];
    qd_recorder *recorder;
} game;

static bool has_bug(const game *self, const char *name) {
    return strcmp(self->bug, name) == 0;
}

static int roll(int low, int high) {
    static unsigned long state = 1;
    state = (state * 1664525 + 1013904223) & 0xffffffff;
    return low + (int)((state >> 16) % (unsigned long)(high - low + 1));
}

static thing spawn(const char *kind, int width, int height, box pen) {
    const int x = roll(pen.left, pen.right - width);
    const int y = roll(pen.top, pen.bottom - height);
    const int dx = roll(-2, 2);
    return (thing){kind, {x, y, x + width, y + height}, pen, dx, roll(-2, 2)};
}

static void populate(game *self) {
    const box field = {-MARGIN, -MARGIN, SIDE + MARGIN, SIDE + MARGIN};
    const box hive = {60, 60, 100, 100};
    for (int id = 0; id < THINGS; id++) {
        self->things[id] = id < BEES ? spawn("bee", 4, 4, hive)
                           : id < BEES + BEAMS
                               ? spawn("beam", id % 2 ? 40 : 3, id % 2 ? 3 : 40, field)
                               : spawn("rock", 9, 9, field);
    }
    if (has_bug(self, "tunnel")) {
        self->things[THINGS - 1] = (thing){"bullet", {0, 120, 2, 122}, field, 25, 0};
    }
}

static void move(game *self) {
    for (thing *it = self->things; it < self->things + THINGS; it++) {
        const box at = it->bounds;
        if (at.left + it->dx < it->pen.left || at.right + it->dx > it->pen.right) {
            it->dx = -it->dx;
        }
        if (at.top + it->dy < it->pen.top || at.bottom + it->dy > it->pen.bottom) {
            it->dy = -it->dy;
        }
        it->bounds =
            (box){at.left + it->dx, at.top + it->dy, at.right + it->dx, at.bottom + it->dy};
    }
}

static bool has_corner_in(box a, box b) {
    return ((b.left <= a.left && a.left <= b.right) || (b.left <= a.right && a.right <= b.right)) &&
           ((b.top <= a.top && a.top <= b.bottom) || (b.top <= a.bottom && a.bottom <= b.bottom));
}

static bool overlap(const game *self, box a, box b) {
    if (has_bug(self, "touch")) {
        return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    }
    if (has_bug(self, "cross")) {
        return has_corner_in(a, b) || has_corner_in(b, a);
    }
    return a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
}

/* Only the middle lines count, so the outer cells also take what lies beyond the root. */
static bool reaches(const game *self, box it, int x, int y, int quarter) {
    if (has_bug(self, "straddle")) {
        it.left = it.right = (it.left + it.right) / 2;
        it.top = it.bottom = (it.top + it.bottom) / 2;
    }
    return (quarter % 2 ? it.right >= x : it.left < x) &&
           (quarter / 2 ? it.bottom >= y : it.top < y);
}

static void search(game *self, box cell, int depth, const int *ids, int count) {
    qd_record_cell(self->recorder, cell.left, cell.top, cell.right, cell.bottom, (uint32_t)depth);
    if (count <= SPLIT_ABOVE || depth == MOST_DEPTH) {
        count = has_bug(self, "overfull") && count > CELL_ROOM ? CELL_ROOM : count;
        for (int i = 0; i < count; i++) {
            for (int j = i + 1; j < count; j++) {
                self->is_pair[ids[i]][ids[j]] =
                    overlap(self, self->things[ids[i]].bounds, self->things[ids[j]].bounds);
            }
        }
        return;
    }
    const int x = (cell.left + cell.right) / 2;
    const int y = (cell.top + cell.bottom) / 2;
    for (int quarter = 0; quarter < 4; quarter++) {
        int inside[THINGS];
        int inside_count = 0;
        for (int i = 0; i < count; i++) {
            if (reaches(self, self->things[ids[i]].bounds, x, y, quarter)) {
                inside[inside_count++] = ids[i];
            }
        }
        const box child = {quarter % 2 ? x : cell.left, quarter / 2 ? y : cell.top,
                           quarter % 2 ? cell.right : x, quarter / 2 ? cell.bottom : y};
        search(self, child, depth + 1, inside, inside_count);
    }
}

static void find_pairs(game *self) {
    const box root = {0, 0, SIDE, SIDE};
    int ids[THINGS];
    int count = 0;
    for (int id = 0; id < THINGS; id++) {
        if (!has_bug(self, "outside") || overlap(self, self->things[id].bounds, root)) {
            ids[count++] = id;
        }
    }
    memset(self->is_pair, 0, sizeof self->is_pair);
    search(self, root, 0, ids, count);
}

static void play_frame(game *self) {
    const clock_t start = clock();
    if (has_bug(self, "stale")) {
        find_pairs(self);
        move(self);
    } else {
        move(self);
        find_pairs(self);
    }
    const double ms = 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC;
    for (uint32_t id = 0; id < THINGS; id++) {
        const box at = self->things[id].bounds;
        qd_record_kind(self->recorder, self->things[id].kind);
        qd_record_box(self->recorder, id, at.left, at.top, at.right, at.bottom);
        for (uint32_t other = id + 1; other < THINGS; other++) {
            if (self->is_pair[id][other]) {
                qd_record_pair(self->recorder, id, other);
            }
        }
    }
    qd_record_frame(self->recorder, ms);
}

int main(int argc, char **argv) {
    static const char *const bugs[] = {"none",    "straddle", "touch", "cross",
                                       "outside", "overfull", "stale", "tunnel"};
    static game self;
    self.bug = argc > 2 ? argv[2] : "none";
    bool is_known = false;
    for (size_t i = 0; i < sizeof bugs / sizeof *bugs; i++) {
        is_known |= has_bug(&self, bugs[i]);
    }
    if (!is_known) {
        fputs("usage: game [FILE [none|straddle|touch|cross|outside|overfull|stale|tunnel "
              "[FRAMES]]]\n",
              stderr);
        return 2;
    }
    const long frames = argc > 3 ? strtol(argv[3], NULL, 10) : 120;
    populate(&self);
    self.recorder = qd_record_open(argc > 1 ? argv[1] : NULL);
    for (long frame = 0; frame < frames; frame++) {
        play_frame(&self);
    }
    qd_record_close(self.recorder);
    printf("Played %ld frames.\n", frames);
    return 0;
}
