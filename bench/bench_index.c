/* The index: queries and changes, beside other indexes and on each algorithm. */
#include "base/random.h"
#include "geom/box.h"
#include "peers/indexes.h"
#include "support/bench.h"

#include <quadrille/index.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LARGE = 100000,
    CLUMPS = 40,
    QUERIES = 2000,
    FRAMES = 1000,
    RAY_LENGTH = 50,
    STRIDE = 8 /* the most that a box moves along an axis */
};

#define AREA_A_BOX 176.0
#define TURN_MS 10.0
#define TOO_SLOW_TO_REPEAT_MS 500.0

/* ---- Ours, behind the peers' interface ---- */

typedef struct ours {
    qd_index *index;
    const qd_box *boxes;
    qd_handle *handles;
} ours;

static qd_broad_def our_def = {.struct_size = sizeof(qd_broad_def)};

static void add_item(ours *self, uint32_t item) {
    void *data = &self->handles[item];
    bench_check(qd_index_add(self->index, self->boxes[item], data, data, NULL), NULL);
}

static void *create(const qd_box *boxes, uint32_t count) {
    ours *self = bench_allocate(1, sizeof *self);
    self->boxes = boxes;
    self->handles = bench_allocate(count, sizeof *self->handles);
    bench_check(qd_index_create(&our_def, &self->index, NULL), NULL);
    for (uint32_t item = 0; item < count; item++) {
        add_item(self, item);
    }
    return self;
}

static void destroy(void *state) {
    ours *self = state;
    qd_index_destroy(self->index);
    free(self->handles);
    free(self);
}

static void move(void *state, uint32_t item, qd_box from) {
    (void)from;
    const ours *self = state;
    bench_check(qd_index_move(self->index, self->handles[item], self->boxes[item], NULL), NULL);
}

static void replace(void *state, uint32_t item, qd_box from) {
    (void)from;
    ours *self = state;
    bench_check(qd_index_remove(self->index, self->handles[item], NULL), NULL);
    add_item(self, item);
}

typedef struct tally {
    const qd_handle *handles;
    int64_t sum;
} tally;

static int64_t item_of(const tally *found, const qd_index_entry *entry) {
    return (const qd_handle *)entry->data - found->handles;
}

static bool tally_entry(void *user, const qd_index_entry *entry) {
    ((tally *)user)->sum += item_of(user, entry) + 1;
    return true;
}

static bool tally_pair(void *user, const qd_index_entry *a, const qd_index_entry *b) {
    ((tally *)user)->sum += item_of(user, a) + item_of(user, b);
    return true;
}

static double query(void *state, qd_box box) {
    const ours *self = state;
    tally found = {self->handles, 0};
    qd_index_query_box(self->index, box, QD_ALL_LAYERS, tally_entry, &found);
    return (double)found.sum;
}

static double cast(void *self, qd_vec2 from, qd_vec2 to) {
    qd_index_hit hit;
    return qd_index_cast_ray(((ours *)self)->index, from, qd_sub(to, from), 1, QD_ALL_LAYERS, &hit)
               ? hit.distance
               : 1;
}

static double nearest(void *self, qd_vec2 point) {
    qd_index_hit hits[PEER_NEAREST];
    double sum = 0;
    for (uint32_t i = qd_index_query_nearest(((ours *)self)->index, point, INFINITY, QD_ALL_LAYERS,
                                             hits, PEER_NEAREST);
         i-- > 0;) {
        sum += hits[i].distance;
    }
    return sum;
}

static double pairs(void *state) {
    const ours *self = state;
    tally found = {self->handles, 0};
    bench_check(qd_index_pairs(self->index, tally_pair, &found, NULL), NULL);
    return (double)found.sum;
}

static const peer_index OURS = {create, destroy, move, replace, query, cast, nearest, pairs};

static const peer_index *const PEERS[4] = {
#ifdef HAVE_BOOST
    [0] = &peer_boost_index,
#endif
#ifdef HAVE_NANOFLANN
    [1] = &peer_nanoflann_index,
#endif
#ifdef HAVE_BOX2D
    [2] = &peer_box2d_index,
#endif
#ifdef HAVE_GRID
    [3] = &peer_grid_index,
#else
    [3] = NULL,
#endif
};

/* ---- The work ---- */

typedef enum question {
    ASK_BOX,
    ASK_RAY,
    ASK_NEAREST,
    ASK_PAIRS,
    ASK_BUILD
} question;

/* Rounds of some changes, then some questions. */
typedef struct workload {
    const char *name;
    uint32_t rounds;
    uint32_t changes, percent; /* a round changes that many boxes, and that share of them */
    bool replaces;
    question kind;
    uint32_t questions;
} workload;

static const workload WORKLOADS[] = {
    {"box query", QUERIES, .kind = ASK_BOX, .questions = 1},
    {"first hit of a ray", QUERIES, .kind = ASK_RAY, .questions = 1},
    {"8 nearest", QUERIES, .kind = ASK_NEAREST, .questions = 1},
    {"move one, query one", QUERIES, .changes = 1, .kind = ASK_BOX, .questions = 1},
    {"move 1%, 1,000 queries", 2, .percent = 1, .kind = ASK_BOX, .questions = 1000},
    {"replace 1%, 100 queries", 2, .percent = 1, .replaces = true, .kind = ASK_BOX,
     .questions = 100},
    {"build and all pairs", 1, .kind = ASK_BUILD, .questions = 1},
};

typedef struct change {
    uint32_t item;
    qd_box box; /* for a move, `min` is how far */
} change;

typedef struct trial {
    const peer_index *peer;
    void *index;
    workload work;
    uint32_t count;
    bool is_clumped;
    qd_random random;
    qd_box *boxes;
    change *changes;
    qd_box *questions; /* a ray goes from `min` to `max` */
    double answer, first_ms;
} trial;

/* Floats hold these exactly, so that every index has the same question. */
static qd_vec2 snapped(double x, double y) {
    return (qd_vec2){floor(x * 64) / 64, floor(y * 64) / 64};
}

static qd_vec2 anywhere(const trial *self, qd_random *random) {
    const double side = sqrt(AREA_A_BOX * self->count) * (self->is_clumped ? 3 : 1);
    const double x = qd_random_between(random, 0, side);
    return snapped(x, qd_random_between(random, 0, side));
}

static qd_vec2 heading(qd_random *random, double length) {
    const double angle = qd_random_between(random, 0, 2 * acos(-1));
    return snapped(length * cos(angle), length * sin(angle));
}

/* Clumps are Gaussian, and a box in one has twice the neighbours that it would have if even. */
static qd_vec2 among_boxes(trial *self) {
    if (!self->is_clumped) {
        return anywhere(self, &self->random);
    }
    const double spread = sqrt(AREA_A_BOX * self->count / (8 * acos(-1) * CLUMPS));
    const qd_vec2 centre =
        anywhere(self, &(qd_random){qd_mix(qd_random_below(&self->random, CLUMPS))});
    const double away = spread * sqrt(-2 * log(qd_random_between(&self->random, 1e-9, 1)));
    return qd_add(qd_add(centre, snapped(4 * spread, 4 * spread)), heading(&self->random, away));
}

static qd_vec2 two_between(trial *self, double low, double high) {
    const double x = qd_random_between(&self->random, low, high);
    return snapped(x, qd_random_between(&self->random, low, high));
}

static qd_box new_box(trial *self) {
    const qd_vec2 corner = among_boxes(self);
    return (qd_box){corner, qd_add(corner, two_between(self, 4, 8))};
}

static qd_box new_question(trial *self, uint32_t number) {
    if (self->work.kind == ASK_NEAREST && number % 2 == 0) {
        return qd_box_of_point(anywhere(self, &self->random));
    }
    const qd_vec2 from = among_boxes(self);
    if (self->work.kind == ASK_RAY) {
        /* Half a step keeps it off the axes. */
        const qd_vec2 way = qd_add(heading(&self->random, RAY_LENGTH), (qd_vec2){0x1p-7, 0x1p-7});
        return (qd_box){from, qd_add(from, way)};
    }
    const double side = self->is_clumped ? 12.75 : 20.5; /* for four hits */
    return (qd_box){from, qd_add(from, (qd_vec2){side, side})};
}

static void prepare(void *user) {
    trial *self = user;
    for (uint32_t i = 0; i < self->work.rounds * self->work.changes; i++) {
        self->changes[i].item = qd_random_below(&self->random, self->count);
        self->changes[i].box = self->work.replaces
                                   ? new_box(self)
                                   : qd_box_of_point(two_between(self, -STRIDE, STRIDE));
    }
    for (uint32_t i = 0; i < self->work.rounds * self->work.questions; i++) {
        self->questions[i] = new_question(self, i);
    }
    if (self->work.kind == ASK_BUILD && self->index != NULL) {
        self->peer->destroy(self->index);
        self->index = NULL;
    }
}

static double ask(trial *self, const qd_box *about) {
    switch (self->work.kind) {
    case ASK_BOX:
        return self->peer->query(self->index, *about);
    case ASK_RAY:
        return self->peer->cast(self->index, about->min, about->max);
    case ASK_NEAREST:
        return self->peer->nearest(self->index, about->min);
    case ASK_BUILD:
        self->index = self->peer->create(self->boxes, self->count);
        return self->peer->pairs(self->index);
    default:
        return self->peer->pairs(self->index);
    }
}

static void run(void *user) {
    trial *self = user;
    const workload work = self->work;
    const change *next = self->changes;
    const qd_box *about = self->questions;
    for (uint32_t round = 0; round < work.rounds; round++) {
        for (uint32_t i = 0; i < work.changes; i++, next++) {
            const qd_box from = self->boxes[next->item];
            self->boxes[next->item] =
                work.replaces ? next->box : qd_box_shifted(from, next->box.min);
            (work.replaces ? self->peer->replace : self->peer->move)(self->index, next->item, from);
        }
        for (uint32_t i = 0; i < work.questions; i++) {
            self->answer += ask(self, about++);
        }
    }
}

/* Does the work once, which gives an answer to compare. */
static trial start(const peer_index *peer, workload work, uint32_t count, bool is_clumped) {
    work.changes += count / 100 * work.percent;
    trial self = {peer, NULL, work, count, is_clumped, .random = {1}};
    self.boxes = bench_allocate(count, sizeof *self.boxes);
    self.changes = bench_allocate((size_t)work.rounds * work.changes + 1, sizeof *self.changes);
    self.questions = bench_allocate((size_t)work.rounds * work.questions, sizeof *self.questions);
    for (uint32_t i = 0; i < count; i++) {
        self.boxes[i] = new_box(&self);
    }
    self.index = work.kind == ASK_BUILD ? NULL : peer->create(self.boxes, count);
    prepare(&self);
    const double began = qd_clock_ms();
    run(&self);
    self.first_ms = qd_clock_ms() - began;
    return self;
}

static void finish(const trial *self) {
    if (self->index != NULL) {
        self->peer->destroy(self->index);
    }
    free(self->boxes);
    free(self->changes);
    free(self->questions);
}

static bench_side side_of(trial *self) {
    return (bench_side){prepare, run, self};
}

static double round_microseconds(trial *self) {
    return bench_time_prepared(prepare, run, self, 5 * TURN_MS).median * 1e3 / self->work.rounds;
}

static bool can_do(const peer_index *peer, const workload *work) {
    return peer != NULL && (work->changes + work->percent == 0 || peer->move != NULL) &&
           (work->kind != ASK_RAY || peer->cast != NULL) &&
           (work->kind != ASK_NEAREST || peer->nearest != NULL);
}

/* The peer's time over ours. Both start afresh, since changes wear a tree. */
static double ratio_to(const peer_index *peer, const workload *work, uint32_t count,
                       bool is_clumped) {
    if (!can_do(peer, work)) {
        return NAN;
    }
    trial mine = start(&OURS, *work, count, is_clumped);
    trial theirs = start(peer, *work, count, is_clumped);
    /* Distances are summed in different orders. */
    if (fabs(theirs.answer - mine.answer) > 1e-12 * mine.answer) {
        fprintf(stderr, "%s: a peer answers %.17g, and the index %.17g\n", work->name,
                theirs.answer, mine.answer);
        exit(EXIT_FAILURE);
    }
    const double ratio = theirs.first_ms > TOO_SLOW_TO_REPEAT_MS
                             ? theirs.first_ms * 1e3 / work->rounds / round_microseconds(&mine)
                             : bench_paired_ratio(side_of(&theirs), side_of(&mine), TURN_MS);
    finish(&mine);
    finish(&theirs);
    return ratio;
}

static void against_peers(uint32_t count) {
    for (size_t row = 0; row < 2 * QD_COUNT_OF(WORKLOADS); row++) {
        const workload *work = &WORKLOADS[row / 2];
        const bool is_clumped = row % 2 == 1;
        const char *layout = is_clumped ? "clumped" : "even";
        if (bench_wants("%s %s", work->name, layout)) {
            trial mine = start(&OURS, *work, count, is_clumped);
            const double microseconds = round_microseconds(&mine);
            finish(&mine);
            bench_text cells[QD_COUNT_OF(PEERS)];
            for (size_t i = 0; i < QD_COUNT_OF(PEERS); i++) {
                cells[i] = bench_ratio(ratio_to(PEERS[i], work, count, is_clumped));
            }
            bench_row("%s | %s | %s | %s | %s | %s | %s", work->name, layout,
                      bench_figure(microseconds).text, cells[0].text, cells[1].text, cells[2].text,
                      cells[3].text);
        }
    }
}

static void large(void) {
    against_peers(LARGE);
}

static void small(void) {
    against_peers(LARGE / 10);
}

static const workload PAIR_FRAMES[] = {
    {"replace 1%, all pairs", 1, .percent = 1, .replaces = true, .kind = ASK_PAIRS, .questions = 1},
    {"move 100%, all pairs", 1, .percent = 100, .kind = ASK_PAIRS, .questions = 1},
};

static void by_algorithm(void) {
    static const char *const NAMES[] = {"rtree", "quadtree", "grid", "bvh"};
    for (size_t row = 0; row < QD_COUNT_OF(WORKLOADS) + QD_COUNT_OF(PAIR_FRAMES); row++) {
        const workload *work = row < QD_COUNT_OF(WORKLOADS)
                                   ? &WORKLOADS[row]
                                   : &PAIR_FRAMES[row - QD_COUNT_OF(WORKLOADS)];
        if (bench_wants("%s", work->name)) {
            bench_text cells[QD_COUNT_OF(NAMES)];
            for (size_t i = 0; i < QD_COUNT_OF(NAMES); i++) {
                our_def.algorithm = NAMES[i];
                trial mine = start(&OURS, *work, LARGE, false);
                cells[i] = bench_figure(round_microseconds(&mine));
                finish(&mine);
            }
            our_def.algorithm = NULL;
            bench_row("%s | %s | %s | %s | %s", work->name, cells[0].text, cells[1].text,
                      cells[2].text, cells[3].text);
        }
    }
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The frames are the same each time, so the least of three takes out the machine's own pauses. */
static void time_frames(workload work) {
    if (!bench_wants("%s", work.name)) {
        return;
    }
    work.rounds = 1;
    double times[FRAMES];
    for (uint32_t pass = 0; pass < 3; pass++) {
        trial mine = start(&OURS, work, LARGE, false);
        prepare(&mine);
        run(&mine); /* the second frame settles the choice of structure */
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            prepare(&mine);
            const double began = qd_clock_ms();
            run(&mine);
            times[frame] = qd_min(qd_clock_ms() - began, pass == 0 ? INFINITY : times[frame]);
        }
        finish(&mine);
    }
    qsort(times, FRAMES, sizeof *times, by_value);
    bench_row("%s | %s | %s | %s", work.name, bench_figure(times[FRAMES / 2]).text,
              bench_figure(times[FRAMES - 1]).text,
              bench_ratio(times[FRAMES - 1] / times[FRAMES / 2]).text);
}

static void steadiness(void) {
    time_frames(WORKLOADS[4]);
    time_frames(WORKLOADS[5]);
    time_frames(PAIR_FRAMES[0]);
}

static void query_as_batch(void *user) {
    static qd_handle handles[QUERIES * 16];
    static uint32_t counts[QUERIES];
    const trial *self = user;
    qd_index_query_boxes(((ours *)self->index)->index, self->questions, QUERIES, QD_ALL_LAYERS,
                         handles, 16, counts);
}

static void threads_and_layers(void) {
    if (bench_wants("threads")) {
        qd_pool *pool;
        bench_check(qd_pool_create(2, NULL, &pool, NULL), NULL);
        trial one = start(&OURS, WORKLOADS[0], LARGE, false);
        our_def.jobs = qd_pool_jobs(pool);
        trial two = start(&OURS, WORKLOADS[0], LARGE, false);
        our_def.jobs = (qd_jobs){0};
        const double ratio = bench_paired_ratio((bench_side){NULL, query_as_batch, &two},
                                                (bench_side){NULL, query_as_batch, &one}, TURN_MS);
        bench_row("a batch of box queries on two threads | one thread | %s",
                  bench_ratio(ratio).text);
        finish(&one);
        finish(&two);
        qd_pool_destroy(pool);
    }
    if (bench_wants("layers")) {
        trial plain = start(&OURS, PAIR_FRAMES[1], LARGE / 10, false);
        trial pooled = start(&OURS, PAIR_FRAMES[1], LARGE / 10, false);
        qd_index *index = ((ours *)pooled.index)->index;
        for (uint32_t i = 0; i < 3000; i++) {
            qd_handle handle;
            bench_check(qd_index_add(index, (qd_box){{0, 0}, {1, 1}}, NULL, &handle, NULL), NULL);
            bench_check(qd_index_set_layers(index, handle, 0, 0, NULL), NULL);
        }
        const double ratio = bench_paired_ratio(side_of(&pooled), side_of(&plain), TURN_MS);
        bench_row(
            "pairs of 10,000 moving boxes, and 3,000 on one spot and no layer | none parked | %s",
            bench_ratio(ratio).text);
        finish(&plain);
        finish(&pooled);
    }
}

int main(int argc, char **argv) {
    static const char COLUMNS[] = "work | boxes | µs | Boost | nanoflann | Box2D | plain grid";
    static const bench_table TABLES[] = {
        {"index-large", COLUMNS, large},
        {"index-small", COLUMNS, small},
        {"index-algorithms", "work | `rtree` | `quadtree` | `grid` | `bvh`", by_algorithm},
        {"index-frames", "frame | median ms | worst ms | ratio", steadiness},
        {"index-sharing", "work | against | time", threads_and_layers},
    };
    return bench_main(argc, argv, TABLES, QD_COUNT_OF(TABLES));
}
