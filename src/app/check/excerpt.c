/* Cuts a frame down to what shows one fault. */
#include "app/check/state.h"
#include "geom/box.h"

/* A frame under construction, in arrays with room for all of the original's. */
typedef struct cutting {
    uint32_t *places; /* by row of the original: its row here plus 1, or 0 */
    qd_box *boxes;
    const char **ids, **kinds;
    qd_filter *layers;
    qd_pair *pairs;
    uint64_t *numbers;
} cutting;

/* `rows` is in order. */
static qd_box_frame *cut(qd_memory *memory, const qd_box_frame *whole, const uint32_t *rows,
                         uint32_t count, const qd_cell *cells, uint32_t cell_count) {
    const cutting made = {qd_allocate(memory, whole->count, sizeof *made.places),
                          qd_allocate(memory, count, sizeof *made.boxes),
                          qd_allocate(memory, count, sizeof *made.ids),
                          qd_allocate(memory, count, sizeof *made.kinds),
                          qd_allocate(memory, count, sizeof *made.layers),
                          qd_allocate(memory, whole->pair_count, sizeof *made.pairs),
                          qd_allocate(memory, count, sizeof *made.numbers)};
    qd_box_frame *copy = NULL;
    if (made.places && made.boxes && made.ids && made.kinds && made.layers && made.pairs &&
        made.numbers) {
        qd_box_frame frame = {.label = whole->label,
                              .count = count,
                              .boxes = made.boxes,
                              .ids = whole->ids != NULL ? made.ids : NULL,
                              .numbers = whole->numbers != NULL ? made.numbers : NULL,
                              .kinds = whole->kinds != NULL ? made.kinds : NULL,
                              .layers = whole->layers != NULL ? made.layers : NULL,
                              .cells = cells,
                              .cell_count = cell_count,
                              .pairs = made.pairs,
                              .has_pairs = whole->has_pairs,
                              .follows = whole->follows};
        for (uint32_t i = 0; i < count; i++) {
            made.places[rows[i]] = i + 1;
            made.boxes[i] = whole->boxes[rows[i]];
            made.ids[i] = whole->ids != NULL ? whole->ids[rows[i]] : NULL;
            made.numbers[i] = whole->numbers != NULL ? whole->numbers[rows[i]] : 0;
            made.kinds[i] = whole->kinds != NULL ? whole->kinds[rows[i]] : NULL;
            made.layers[i] = whole->layers != NULL ? whole->layers[rows[i]] : (qd_filter){0};
        }
        for (uint32_t i = 0; i < whole->pair_count; i++) {
            const qd_pair pair = {made.places[whole->pairs[i].a], made.places[whole->pairs[i].b]};
            if (pair.a > 0 && pair.b > 0) {
                made.pairs[frame.pair_count++] = (qd_pair){pair.a - 1, pair.b - 1};
            }
        }
        copy = qd_box_frame_copy(memory, &frame);
    }
    void *const blocks[] = {made.places, made.boxes, (void *)made.ids, (void *)made.kinds,
                            made.layers, made.pairs, made.numbers};
    for (size_t i = 0; i < QD_COUNT_OF(blocks); i++) {
        qd_free(memory, blocks[i]);
    }
    return copy;
}

/* The pair, and for an overfull cell the boxes that fill it. */
static uint32_t choose_rows(const qd_checker *self, qd_pair pair, qd_trait trait, uint32_t *rows) {
    qd_box fullest[2] = {QD_BOX_EMPTY, QD_BOX_EMPTY};
    for (int i = 0; i < 2 && trait == QD_TRAIT_OVERFULL; i++) {
        fullest[i] = self->cells.items[self->placings.items[i == 0 ? pair.a : pair.b].fullest].box;
    }
    uint32_t count = 0;
    for (uint32_t row = 0; row < self->frame->count; row++) {
        const qd_box box = self->frame->boxes[row];
        if (row == pair.a || row == pair.b || qd_box_overlaps(box, fullest[0]) ||
            qd_box_overlaps(box, fullest[1])) {
            rows[count++] = row;
        }
    }
    return count;
}

/* Those that the pair reaches into, and all the topmost if it sticks out of them. */
static uint32_t choose_cells(const qd_checker *self, const qd_check_fault *fault, qd_cell *cells) {
    uint32_t top = UINT32_MAX;
    for (uint32_t i = 0; i < self->cells.count; i++) {
        top = qd_min_u32(top, self->cells.items[i].depth);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->cells.count; i++) {
        const qd_cell *cell = &self->cells.items[i];
        if (qd_box_overlaps(cell->box, self->frame->boxes[fault->pair.a]) ||
            qd_box_overlaps(cell->box, self->frame->boxes[fault->pair.b]) ||
            (cell->depth == top && (fault->traits >> QD_TRAIT_OUTSIDE & 1))) {
            cells[count++] = *cell;
        }
    }
    return count;
}

static qd_box_frame *cut_before(const qd_checker *self, qd_pair pair, qd_memory *memory) {
    const uint32_t a = self->rows_before.items[pair.a];
    const uint32_t b = self->rows_before.items[pair.b];
    const uint32_t rows[] = {qd_min_u32(a, b), qd_max_u32(a, b)};
    return cut(memory, self->before, rows, (uint32_t)(a != QD_NO_ROW) + (b != QD_NO_ROW), NULL, 0);
}

qd_status qd_checker_excerpt(const qd_checker *checker, const qd_check_fault *fault, qd_trait trait,
                             qd_memory *memory, qd_excerpt *excerpt, qd_error *error) {
    qd_excerpt_free(memory, excerpt);
    uint32_t *rows = qd_allocate(memory, checker->frame->count, sizeof *rows);
    qd_cell *cells = qd_allocate(memory, checker->cells.count, sizeof *cells);
    if (rows != NULL && cells != NULL) {
        excerpt->frame =
            cut(memory, checker->frame, rows, choose_rows(checker, fault->pair, trait, rows), cells,
                choose_cells(checker, fault, cells));
    }
    qd_free(memory, rows);
    qd_free(memory, cells);
    const bool needs_past = trait == QD_TRAIT_NEW || fault->kind == QD_CHECK_PASSED ||
                            (fault->kind == QD_CHECK_EXTRA && fault->reason == QD_EXTRA_OLD);
    excerpt->before = needs_past ? cut_before(checker, fault->pair, memory) : NULL;
    return excerpt->frame != NULL && (excerpt->before != NULL) == needs_past
               ? QD_OK
               : QD_FAIL_MEMORY(error);
}

void qd_excerpt_free(qd_memory *memory, qd_excerpt *excerpt) {
    qd_free(memory, excerpt->before);
    qd_free(memory, excerpt->frame);
    *excerpt = (qd_excerpt){0};
}
