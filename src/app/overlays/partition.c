/* The cells, shaded by how many boxes they hold. */
#include "app/overlays/inspector.h"

#include <string.h>

enum {
    MOST_CELLS = QD_MARKS_PER_OVERLAY * 2 / 3, /* leaves room for their parents */
    TRIAL_CELLS = 8                            /* the side of the patch that is tried first */
};

static const double SMALLEST_CELL_PIXELS = 4;

double qd_overlay_smallest_cell(const qd_canvas *canvas) {
    const qd_vec2 view = qd_box_size(canvas->view);
    const qd_vec2 world = qd_box_size(canvas->frame->bounds);
    return qd_max(SMALLEST_CELL_PIXELS * canvas->pixel,
                  sqrt(qd_min(view.x, world.x) * qd_min(view.y, world.y) / MOST_CELLS));
}

typedef struct cell_list {
    qd_canvas *canvas;
    double smallest;
    uint32_t most_load;
    bool has_shown, has_hidden;
} cell_list;

static bool try_cell(void *user, const qd_cell *cell) {
    cell_list *list = user;
    *(qd_longer_side(cell->box) < list->smallest ? &list->has_hidden : &list->has_shown) = true;
    return false;
}

/* The weight is the load for now. A cell whose children are left out counts as full. */
static bool list_cell(void *user, const qd_cell *cell) {
    cell_list *list = user;
    const double side = qd_longer_side(cell->box);
    const bool hides_children = !cell->is_leaf && side < 2 * list->smallest;
    list->has_hidden |= hides_children || side < list->smallest;
    if (side < list->smallest && cell->depth == 0) {
        return false;
    }
    const bool is_shown = qd_canvas_box(list->canvas, QD_MARK_CELL, cell->box,
                                        hides_children ? INFINITY : (double)cell->load);
    if (is_shown) {
        list->most_load = qd_max_u32(list->most_load, cell->load);
    }
    return is_shown && !hides_children;
}

static void list_broad_cells(cell_list *list, const qd_broad *broad) {
    /* A grid has no parents to stop at, so see first whether any of its cells would show. */
    const uint32_t count = qd_broad_count(broad);
    if (count > QD_FEW_BODIES) {
        const qd_box patch = qd_box_of_point(qd_box_centre(qd_broad_item_box(broad, count / 2)));
        qd_broad_cells(broad, qd_box_grown(patch, TRIAL_CELLS * list->smallest), try_cell, list);
    }
    if (list->has_shown || !list->has_hidden) {
        list->has_hidden = false;
        qd_broad_cells(broad, list->canvas->view, list_cell, list);
    }
}

static bool note_size(void *size, const qd_cell *cell) {
    *(qd_vec2 *)size = qd_box_size(cell->box);
    return true;
}

/* They are all alike, so the first tells of the rest. */
static void list_exact_cells(cell_list *list, const qd_world *world, qd_text *text) {
    qd_vec2 size = {0, 0};
    qd_world_cells(world, (qd_box){{0, 0}, {0, 0}}, note_size, &size);
    if (size.x == 0) {
        qd_text_add(text, "The exact solver lays out its own cells at its next step.");
        return;
    }
    const qd_vec2 whole = qd_world_get_def(world)->size;
    qd_text_add(text, "The exact solver's own cells are %s wide: %.0f across and %.0f down.",
                qd_word_length(size.x).text, whole.x / size.x, whole.y / size.y);
    list->has_hidden = qd_max(size.x, size.y) < list->smallest;
    if (!list->has_hidden) {
        qd_world_cells(world, list->canvas->view, list_cell, list);
    }
}

/* It is the scale of the shading. A tree has often said as much of all its cells. */
static void word_fullest(qd_text *text, size_t since, uint32_t load) {
    char phrase[QD_NAME_SIZE];
    qd_text said = qd_text_over(phrase, sizeof phrase);
    qd_word_fullest(&said, load);
    if (load > 0 && strstr(text->buffer + since, phrase) == NULL) {
        qd_text_add(text, " The fullest cell shown holds %s.", qd_number_grouped(load).text);
    }
}

qd_status qd_show_partition(qd_overlay_context *context, qd_error *error) {
    if (qd_side_broad(context->side) != NULL) {
        QD_TRY(qd_side_refit(context->side, QD_FIT_AS_STEPPED, error));
    }
    const qd_broad *broad = qd_side_broad(context->side);
    qd_frame *frame = context->canvas.frame;
    const uint32_t first = frame->mark_count;
    cell_list list = {.canvas = &context->canvas,
                      .smallest = qd_overlay_smallest_cell(&context->canvas)};
    qd_text text = qd_overlay_panel(context, QD_PANEL_PARTITION);
    const size_t start = text.length;
    if (broad != NULL) {
        qd_broad_describe(broad, &text);
        list_broad_cells(&list, broad);
    } else {
        list_exact_cells(&list, context->side->world, &text);
    }
    for (qd_overlay_mark *mark = frame->marks + first; mark < frame->marks + frame->mark_count;
         mark++) {
        mark->weight = qd_min_f32(1, mark->weight / (float)qd_max_u32(list.most_load, 1));
    }
    word_fullest(&text, start, list.most_load);
    if (list.has_hidden) {
        qd_text_add(&text, " Zoom in for the cells too small to show.");
    }
    return QD_OK;
}
