#include "app/overlays/marked.h"

bool qd_marked_cell(void *user, const qd_cell *cell) {
    qd_marked *marked = user;
    marked->cells++;
    marked->deepest = qd_max_u32(marked->deepest, cell->depth);
    qd_canvas_box(&marked->context->canvas, marked->cell_meaning, cell->box, marked->cell_weight);
    return true;
}

void qd_marked_item(qd_marked *marked, uint32_t item, qd_meaning meaning, double weight) {
    if (marked->count < QD_NAMES_LISTED) {
        marked->first[marked->count] = item;
    }
    marked->count++;
    qd_canvas_box(&marked->context->canvas, meaning, qd_side_item_box(marked->context->side, item),
                  weight);
}

void qd_marked_describe(qd_text *text, const qd_marked *marked) {
    const qd_names names = qd_side_names(marked->context->side);
    if (marked->count > 0) {
        qd_text_add(text, marked->count > QD_NAMES_LISTED ? ", among them " : ": ");
        qd_word_items(text, &names, marked->first, qd_min_u32(marked->count, QD_NAMES_LISTED));
    }
    qd_text_add(text, ".");
}
