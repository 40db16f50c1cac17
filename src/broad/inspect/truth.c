/* Brute force, for checking the rest. It shares nothing with them: it works on the exact boxes, in
 * loops plain enough for the compiler to vectorise. */
#include "broad/inspect/truth.h"

#include "base/os/cpu.h"
#include "base/sort.h"
#include "broad/keys.h"
#include "broad/state.h"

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
        const size_t at = first + i;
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
            qd_row_digest_add(self->truth->rows,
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

static void lay_out(brute_force *self, double *edges, size_t stride) {
    const uint32_t count = self->truth->count;
    for (uint32_t item = 0; item < count; item++) {
        self->order[item] =
            (qd_keyed){qd_key_of_double(qd_broad_box(self->broad, item).min.x), item};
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
