/* Verification: the right answer in brief, and a broad phase's pairs checked against it. */
#include "base/os/cpu.h"
#include "base/random.h"
#include "base/sort.h"
#include "broad/pairs/search.h"
#include "broad/state.h"

#include <string.h>

/* The pairs (a, b) of one a, in any order: how many, and the sum of a 64-bit hash of each b. */
typedef struct row_digest {
    uint64_t count, sum;
} row_digest;

static void row_digest_add(row_digest *rows, qd_pair pair) {
    rows[pair.a].count++;
    rows[pair.a].sum += qd_mix(pair.b);
}

struct qd_truth {
    qd_memory memory;
    row_digest *rows; /* by the pair's lesser item */
    uint32_t count;
    uint64_t pairs;
};

/* Brute force, for checking the rest. It shares nothing with them: it works on the exact boxes, in
 * loops plain enough for the compiler to vectorise. */

enum {
    BLOCK = 64,
    /* Above this many boxes, every pair would take seconds to minutes a frame. The boxes are then
     * put in order of left edge, and a row ends at the first box that starts past its right one. */
    MOST_UNSORTED = 20000,
    ROWS_BETWEEN_POLLS = 64
};

/* Wider than the error in moving a box by the period. */
#define WRAP_MARGIN 0x1p-48

typedef struct columns {
    const double *min_x, *min_y, *max_x, *max_y;
} columns;

typedef uint64_t block_test_fn(const columns *edges, size_t first, qd_box box);

/* A bit for each of BLOCK boxes. */
static QD_ALWAYS_INLINE uint64_t test_block(const columns *edges, size_t first, qd_box box) {
    uint64_t hits = 0;
    for (uint64_t i = 0; i < BLOCK; i++) {
        const size_t at = first + (size_t)i;
        const uint64_t hit = (edges->min_x[at] <= box.max.x) & (box.min.x <= edges->max_x[at]) &
                             (edges->min_y[at] <= box.max.y) & (box.min.y <= edges->max_y[at]);
        hits |= hit << i;
    }
    return hits;
}

static uint64_t test_block_portable(const columns *edges, size_t first, qd_box box) {
    return test_block(edges, first, box);
}

#if QD_X86
QD_TARGET_AVX2 static uint64_t test_block_avx2(const columns *edges, size_t first, qd_box box) {
    return test_block(edges, first, box);
}
#endif

typedef struct brute_force {
    const qd_broad *broad;
    qd_truth *truth;
    block_test_fn *test;
    bool is_sorted;
    qd_keyed *order; /* the value is the item */
    columns edges;   /* in that order, and then BLOCK that meet nothing */
    uint32_t *met;   /* by place: the last row that counted it, plus 1 */
    qd_box bounds;
} brute_force;

static void scan_row(const brute_force *self, uint32_t row, qd_box box) {
    const qd_broad *broad = self->broad;
    const uint32_t item = (uint32_t)self->order[row].value;
    const bool needs_second_look = qd_wraps(broad->input.period) || broad->input.static_count > 0;
    for (size_t first = row + 1; first < self->truth->count; first += BLOCK) {
        if (self->is_sorted && self->edges.min_x[first] > box.max.x) {
            break;
        }
        for (uint64_t hits = self->test(&self->edges, first, box); hits != 0; hits &= hits - 1) {
            const size_t place = first + (size_t)__builtin_ctzll(hits);
            const uint32_t other = (uint32_t)self->order[place].value;
            if (needs_second_look &&
                (self->met[place] == row + 1 || !qd_broad_is_pair(broad, item, other))) {
                continue;
            }
            self->met[place] = row + 1;
            row_digest_add(self->truth->rows,
                           (qd_pair){qd_min_u32(item, other), qd_max_u32(item, other)});
            self->truth->pairs++;
        }
    }
}

static qd_status scan(const brute_force *self) {
    const qd_vec2 period = self->broad->input.period;
    for (uint32_t row = 0; row < self->truth->count; row++) {
        if (row % ROWS_BETWEEN_POLLS == 0 &&
            qd_interrupt_requested(&self->broad->setup.interrupt)) {
            return QD_INTERRUPTED;
        }
        const columns *edges = &self->edges;
        const qd_box box = {{edges->min_x[row], edges->min_y[row]},
                            {edges->max_x[row], edges->max_y[row]}};
        const double margin = (period.x + period.y) * WRAP_MARGIN;
        for (uint32_t shift = 0; shift < (qd_wraps(period) ? QD_WRAP_SHIFTS : 1); shift++) {
            const qd_box copy =
                qd_box_grown(qd_box_shifted(box, qd_wrap_shift(period, shift)), margin);
            if (qd_box_overlaps(copy, self->bounds)) {
                scan_row(self, row, copy);
            }
        }
    }
    return QD_OK;
}

/* A number as a sort key: the bits, changed so that they rise as the number does. */
static uint64_t key_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const uint64_t sign = (uint64_t)1 << 63;
    return (bits & sign) != 0 ? ~bits : bits | sign;
}

static void lay_out(brute_force *self, double *edges, size_t stride) {
    const uint32_t count = self->truth->count;
    for (uint32_t item = 0; item < count; item++) {
        self->order[item] = (qd_keyed){key_of(qd_broad_box(self->broad, item).min.x), item};
    }
    if (self->is_sorted) {
        qd_sort_keyed(self->order, self->order + stride, count);
    }
    for (size_t place = 0; place < stride; place++) {
        qd_box box = QD_BOX_EMPTY;
        if (place < count) {
            box = qd_broad_box(self->broad, (uint32_t)self->order[place].value);
        }
        self->bounds = qd_box_union(self->bounds, box);
        edges[place] = box.min.x;
        edges[stride + place] = box.min.y;
        edges[2 * stride + place] = box.max.x;
        edges[3 * stride + place] = box.max.y;
    }
    self->edges = (columns){edges, edges + stride, edges + 2 * stride, edges + 3 * stride};
}

static qd_status find(const qd_broad *broad, qd_truth *truth) {
    qd_memory *memory = &truth->memory;
    const size_t stride = (size_t)truth->count + BLOCK;
    double *edges = qd_allocate(memory, 4 * stride, sizeof *edges);
    brute_force self = {.broad = broad,
                        .truth = truth,
                        .test = test_block_portable,
                        .is_sorted = truth->count > MOST_UNSORTED,
                        .order = qd_allocate(memory, 2 * stride, sizeof *self.order),
                        .met = qd_allocate(memory, stride, sizeof *self.met),
                        .bounds = QD_BOX_EMPTY};
#if QD_X86
    self.test = broad->setup.kernels >= QD_KERNELS_AVX2 ? test_block_avx2 : self.test;
#endif
    truth->rows = qd_allocate(memory, truth->count, sizeof *truth->rows);
    qd_status status = QD_ERROR_MEMORY;
    if (edges != NULL && self.order != NULL && self.met != NULL && truth->rows != NULL) {
        lay_out(&self, edges, stride);
        status = scan(&self);
    }
    qd_free(memory, edges);
    qd_free(memory, self.order);
    qd_free(memory, self.met);
    return status;
}

qd_status qd_truth_create(const qd_broad *broad, qd_truth **truth, qd_error *error) {
    *truth = qd_object_allocate(&broad->memory.allocator, sizeof **truth);
    if (*truth == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    (*truth)->count = broad->input.count;
    const qd_status status = find(broad, *truth);
    if (status != QD_OK) {
        qd_truth_destroy(*truth);
        *truth = NULL;
    }
    return qd_error_from(error, status);
}

void qd_truth_destroy(qd_truth *truth) {
    if (truth != NULL) {
        qd_free(&truth->memory, truth->rows);
        qd_object_free(truth);
    }
}

uint64_t qd_truth_pairs(const qd_truth *truth) {
    return truth->pairs;
}

/* Compares digests of the pairs, row by row. Only the rows that differ are then gone through. */

enum {
    MOST_EXAMINED = 1 << 21 /* pairs */
};

typedef struct audit {
    qd_memory memory;
    const qd_truth *truth;
    qd_broad *broad;
    qd_verdict *verdict;
    row_digest *rows;
    uint32_t end;            /* rows from here on are not examined */
    qd_keyed_array reported; /* in the wrong rows; the key is the pair */
} audit;

static bool digest(void *user, const qd_pair *pairs, uint32_t count) {
    const audit *self = user;
    for (uint32_t i = 0; i < count; i++) {
        row_digest_add(self->rows, pairs[i]);
    }
    return true;
}

static bool is_wrong(const audit *self, uint32_t row) {
    return memcmp(&self->rows[row], &self->truth->rows[row], sizeof *self->rows) != 0;
}

static bool collect(void *user, const qd_pair *pairs, uint32_t count) {
    audit *self = user;
    qd_keyed_array *reported = &self->reported;
    for (uint32_t i = 0; i < count && reported->count < reported->capacity / 2; i++) {
        if (pairs[i].a < self->end && is_wrong(self, pairs[i].a)) {
            reported->items[reported->count++] = (qd_keyed){qd_pack(pairs[i].a, pairs[i].b), 0};
        }
    }
    return true;
}

static void list_fault(qd_verdict *verdict, qd_fault_kind kind, uint32_t a, uint32_t b) {
    if (verdict->fault_count < QD_FAULTS_LISTED) {
        verdict->faults[verdict->fault_count++] = (qd_fault){kind, {a, b}};
    }
}

static void list_missed(const audit *self, uint32_t row, const qd_keyed *next,
                        const qd_keyed *end) {
    for (uint32_t other = row + 1; other < self->truth->count; other++) {
        while (next < end && qd_packed_low(next->key) < other) {
            next++;
        }
        if ((next == end || qd_packed_low(next->key) != other) &&
            qd_broad_is_pair(self->broad, row, other)) {
            list_fault(self->verdict, QD_FAULT_MISSED, row, other);
        }
    }
}

/* Returns where the next row's pairs start. */
static uint32_t examine_row(const audit *self, uint32_t row, uint32_t first) {
    qd_verdict *verdict = self->verdict;
    const qd_keyed *pairs = self->reported.items;
    uint64_t found = 0;
    uint32_t at = first;
    for (; at < self->reported.count && qd_packed_high(pairs[at].key) == row; at++) {
        const uint32_t other = qd_packed_low(pairs[at].key);
        if (at > first && pairs[at].key == pairs[at - 1].key) {
            verdict->repeated++;
            list_fault(verdict, QD_FAULT_REPEATED, row, other);
        } else if (qd_broad_is_pair(self->broad, row, other)) {
            found++;
        } else {
            verdict->extra++;
            list_fault(verdict, QD_FAULT_EXTRA, row, other);
        }
    }
    verdict->missed += self->truth->rows[row].count - found;
    if (found < self->truth->rows[row].count && verdict->fault_count < QD_FAULTS_LISTED) {
        list_missed(self, row, pairs + first, pairs + at);
    }
    return at;
}

static qd_status examine(audit *self) {
    uint64_t wanted = 0;
    for (uint32_t row = 0; row < self->truth->count; row++) {
        if (is_wrong(self, row)) {
            self->verdict->is_right = false;
            self->verdict->is_partial = wanted > MOST_EXAMINED;
            if (self->verdict->is_partial) {
                break;
            }
            wanted += self->rows[row].count;
            self->end = row + 1;
        }
    }
    if (self->end == 0) {
        return QD_OK;
    }
    /* The second half is the sort's scratch. */
    if (!QD_ARRAY_RESERVE(&self->memory, &self->reported, 2 * wanted + 2)) {
        return QD_ERROR_MEMORY;
    }
    QD_TRY(qd_pair_search_run(self->broad, &(qd_pair_search){.report = collect, .user = self}));
    qd_keyed *pairs = self->reported.items;
    qd_sort_keyed(pairs, pairs + self->reported.count, self->reported.count);
    for (uint32_t row = 0, at = 0; row < self->end; row++) {
        at = is_wrong(self, row) ? examine_row(self, row, at) : at;
    }
    return QD_OK;
}

qd_status qd_truth_check(const qd_truth *truth, qd_broad *broad, qd_verdict *verdict,
                         qd_error *error) {
    if (truth->count != broad->input.count) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "the broad phase holds other boxes");
    }
    audit self = {qd_broad_side_account(broad), truth, broad, verdict, NULL, 0, {0}};
    self.rows = qd_allocate(&self.memory, truth->count, sizeof *self.rows);
    if (self.rows == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    qd_pair_search search = {.report = digest, .user = &self};
    qd_status status = qd_pair_search_run(broad, &search);
    *verdict = (qd_verdict){
        .is_right = search.nonsense == 0, .true_pairs = truth->pairs, .nonsense = search.nonsense};
    if (status == QD_OK) {
        status = examine(&self);
    }
    qd_free(&self.memory, self.rows);
    QD_ARRAY_FREE(&self.memory, &self.reported);
    return qd_error_from(error, status);
}

qd_status qd_broad_verify(qd_broad *broad, qd_verdict *verdict, qd_error *error) {
    qd_truth *truth;
    QD_TRY(qd_truth_create(broad, &truth, error));
    const qd_status status = qd_truth_check(truth, broad, verdict, error);
    qd_truth_destroy(truth);
    return status;
}
