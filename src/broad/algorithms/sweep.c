/* The scanline stops at each box's left edge. The interval tree gives the nodes that reach the
 * box's span in y, and in each, the box is tested against those that start before it ends. Looking
 * ahead like this tests the same pairs as keeping an active set, and nothing has to be removed. */
#include "broad/algorithms/sweep.h"

#include "broad/registry.h"

#include <string.h>

enum {
    FETCH_DISTANCE = 24,
    SHORT_RUN = 12 /* a longer one goes to the vector kernel */
};

static void release(void *self) {
    qd_sweep *sweep = self;
    qd_memory *memory = sweep->setup.memory;
    QD_ARRAY_FREE(memory, &sweep->nodes);
    QD_ARRAY_FREE(memory, &sweep->furthest);
    QD_ARRAY_FREE(memory, &sweep->order);
    QD_ARRAY_FREE(memory, &sweep->part_starts);
    qd_edges_free(memory, &sweep->edges);
}

/* The first place in a rising range whose value is past `limit`. Quickest if that is early. */
static uint32_t first_past(const float *values, qd_range range, float limit) {
    for (uint32_t step = 2 * SHORT_RUN; step < range.end - range.begin; step *= 2) {
        if (values[range.begin + step] > limit) {
            range.end = range.begin + step;
        }
    }
    while (range.begin < range.end) {
        const uint32_t middle = range.begin + (range.end - range.begin) / 2;
        const bool is_past = values[middle] > limit;
        range.end = is_past ? middle : range.end;
        range.begin = is_past ? range.begin : middle + 1;
    }
    return range.begin;
}

static bool reaches(const qd_sweep_node *node, qd_box32 box) {
    return (node->top <= box.max_y) & (box.min_y <= node->bottom);
}

typedef struct scan {
    const qd_sweep *sweep;
    qd_sink *sink;
    qd_box32 box; /* at which the scanline stands */
    uint32_t item;
    uint32_t ahead[QD_SWEEP_MOST_NODES]; /* by node: its first box that the scanline has not met */
} scan;

static inline bool test_ahead(const scan *self, uint32_t at) {
    const qd_edges *edges = &self->sweep->edges;
    const qd_box32 box = self->box;
    qd_sink *sink = self->sink;
    qd_range run = {self->ahead[at], self->sweep->nodes.items[at].boxes.end};
    if (run.end - run.begin > SHORT_RUN && edges->min_x[run.begin + SHORT_RUN] <= box.max_x) {
        run.end = first_past(edges->min_x, run, box.max_x);
        return qd_test_one(self->sweep->setup.kernels, sink, box, self->item, edges, run);
    }
    /* A fixed length has no branch to mispredict, and becomes a few vector instructions. */
    const float *min_x = edges->min_x + run.begin;
    const float *min_y = edges->min_y + run.begin;
    const float *max_y = edges->max_y + run.begin;
    static const int32_t bits[SHORT_RUN] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048};
    const int32_t left = (int32_t)(run.end - run.begin);
    int32_t tests = 0;
    int32_t hits = 0;
#pragma GCC unroll 1
    for (int32_t i = 0; i < SHORT_RUN; i++) {
        const int32_t is_open = (i < left) & (min_x[i] <= box.max_x);
        tests += is_open;
        hits |= bits[i] & -(is_open & (min_y[i] <= box.max_y) & (box.min_y <= max_y[i]));
    }
    sink->tests += (uint32_t)tests;
    if (sink->observer != NULL) {
        qd_sink_show_tests(sink, self->item, edges->items + run.begin, (uint32_t)tests);
    }
    for (; hits != 0; hits &= hits - 1) {
        const uint32_t other = edges->items[run.begin + (uint32_t)__builtin_ctz((unsigned)hits)];
        sink->pairs[sink->count++] = (qd_pair){self->item, other};
    }
    return sink->count < QD_SINK_BATCH || sink->flush(sink);
}

static bool test_below(const scan *self, uint32_t at) {
    const qd_sweep_node *node = &self->sweep->nodes.items[at];
    if (reaches(node, self->box) && !test_ahead(self, at)) {
        return false;
    }
    return 2 * at >= self->sweep->nodes.count ||
           ((self->box.min_y >= node->cut || test_below(self, 2 * at)) &&
            (self->box.max_y < node->cut || test_below(self, 2 * at + 1)));
}

static void show_scanline(const scan *self) {
    const qd_observer *observer = self->sink->observer;
    if (observer != NULL && observer->entered != NULL) {
        const qd_box32 all = self->sweep->bounds;
        const qd_box32 line = {self->box.min_x, all.min_y, self->box.min_x, all.max_y};
        observer->entered(observer->user, &(qd_cell32){.box = qd_sweep_mirror(self->sweep, line),
                                                       .load = 1,
                                                       .items = &self->item,
                                                       .is_scanline = true});
    }
}

/* The scanline reads from more lists at once than the processor can follow by itself. */
static void fetch_ahead(const qd_edges *edges, uint32_t place) {
    __builtin_prefetch(edges->min_x + place);
    __builtin_prefetch(edges->min_y + place);
    __builtin_prefetch(edges->max_x + place);
    __builtin_prefetch(edges->max_y + place);
    __builtin_prefetch(edges->items + place);
}

static bool test_above(const scan *self, uint32_t home) {
    uint32_t reached[QD_SWEEP_MOST_LEVELS] = {0};
    uint32_t count = 0;
    for (uint32_t above = home / 2; above > 0; above /= 2) {
        reached[count] = above;
        count += reaches(&self->sweep->nodes.items[above], self->box);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!test_ahead(self, reached[i])) {
            return false;
        }
    }
    return true;
}

static bool stop_at_next_box_of(scan *self, uint32_t home) {
    const qd_sweep *sweep = self->sweep;
    const qd_sweep_node *node = &sweep->nodes.items[home];
    const uint32_t place = self->ahead[home]++;
    self->box = qd_edges_box(&sweep->edges, place);
    self->item = sweep->edges.items[place];
    fetch_ahead(&sweep->edges, qd_min_u32(place + FETCH_DISTANCE, sweep->count));
    show_scanline(self);
    const bool is_clear =
        (node->clear_top < self->box.min_y) & (self->box.max_y < node->clear_bottom);
    if (!is_clear && !test_above(self, home)) {
        return false;
    }
    return 2 * home >= sweep->nodes.count ? test_ahead(self, home) : test_below(self, home);
}

static bool pairs(void *self, uint32_t part, qd_sink *sink) {
    const qd_sweep *sweep = self;
    scan line;
    line.sweep = sweep;
    line.sink = sink;
    memcpy(line.ahead, sweep->part_starts.items + (size_t)part * sweep->nodes.count,
           sweep->nodes.count * sizeof *line.ahead);
    const qd_range share = qd_lane_share(sweep->count, part, sweep->part_count);
    for (uint32_t rank = share.begin; rank < share.end; rank++) {
        if (!stop_at_next_box_of(&line, qd_packed_high(sweep->order.items[rank].value))) {
            return false;
        }
    }
    return true;
}

static uint32_t part_count(const void *self) {
    return ((const qd_sweep *)self)->part_count;
}

/* A node's strip: the span in y between the cuts above it. */
typedef struct strip {
    uint32_t node, depth;
    qd_box32 box;
} strip;

static strip half_of(const qd_sweep *sweep, strip whole, bool is_high) {
    strip half = {2 * whole.node + is_high, whole.depth + 1, whole.box};
    *(is_high ? &half.box.min_y : &half.box.max_y) = sweep->nodes.items[whole.node].cut;
    return half;
}

static qd_cell32 cell_of(const qd_sweep *sweep, strip place, qd_range boxes) {
    return (qd_cell32){.box = qd_sweep_mirror(sweep, place.box),
                       .depth = place.depth,
                       .load = boxes.end - boxes.begin,
                       .items = sweep->edges.items + boxes.begin,
                       .is_leaf = place.depth == sweep->levels};
}

/* `query` is mirrored already. */
static bool query_under(const qd_sweep *sweep, strip place, const qd_box_query *query) {
    const qd_sweep_node *node = &sweep->nodes.items[place.node];
    qd_range run = {0, 0};
    if (reaches(node, query->box)) {
        run = node->boxes;
        run.begin = first_past(sweep->furthest.items, run, nextafterf(query->box.min_x, -INFINITY));
        run.end = first_past(sweep->edges.min_x, run, query->box.max_x);
    }
    if (query->observer != NULL && query->observer->entered != NULL) {
        const qd_cell32 cell = cell_of(sweep, place, run);
        query->observer->entered(query->observer->user, &cell);
    }
    if (!qd_query_edges(sweep->setup.kernels, query, &sweep->edges, run)) {
        return false;
    }
    return place.depth == sweep->levels ||
           ((query->box.min_y >= node->cut ||
             query_under(sweep, half_of(sweep, place, false), query)) &&
            (query->box.max_y < node->cut ||
             query_under(sweep, half_of(sweep, place, true), query)));
}

static bool query(const void *self, const qd_box_query *wanted) {
    const qd_sweep *sweep = self;
    qd_box_query mirrored = *wanted;
    mirrored.box = qd_sweep_mirror(sweep, wanted->box);
    return query_under(sweep, (strip){1, 0, sweep->bounds}, &mirrored);
}

static void cells_under(const qd_sweep *sweep, strip place, qd_box32 view, qd_cell32_fn *visit,
                        void *user) {
    const qd_cell32 cell = cell_of(sweep, place, sweep->nodes.items[place.node].boxes);
    if (qd_box32_overlaps(cell.box, view) && visit(user, &cell) && !cell.is_leaf) {
        cells_under(sweep, half_of(sweep, place, false), view, visit, user);
        cells_under(sweep, half_of(sweep, place, true), view, visit, user);
    }
}

static void cells(const void *self, qd_box32 view, qd_cell32_fn *visit, void *user) {
    cells_under(self, (strip){1, 0, ((const qd_sweep *)self)->bounds}, view, visit, user);
}

static void summarise(const void *self, qd_summary *summary) {
    summary->kind =
        ((const qd_sweep *)self)->is_mirrored ? QD_STRUCTURE_SWEEP_ON_Y : QD_STRUCTURE_SWEEP_ON_X;
}

static qd_reason why(const void *self, qd_box32 a, qd_box32 b) {
    const qd_sweep *sweep = self;
    a = qd_sweep_mirror(sweep, a);
    b = qd_sweep_mirror(sweep, b);
    if (a.max_x < b.min_x || b.max_x < a.min_x) {
        return sweep->is_mirrored ? QD_REASON_APART_ON_Y : QD_REASON_APART_ON_X;
    }
    return QD_REASON_INTERVAL_TREE;
}

const qd_algorithm qd_algorithm_sweep = {
    .info.name = "sweep",
    .info.summary = "a scanline along one axis, with an interval tree on the other",
    .size = sizeof(qd_sweep),
    .release = release,
    .build = qd_sweep_build,
    .pairs = pairs,
    .part_count = part_count,
    .query = query,
    .cells = cells,
    .summarise = summarise,
    .why = why,
};
