/* The cells, shaded by how many boxes they hold. */
#include "app/overlays/cell_tree.h"
#include "app/overlays/marked.h"

#include <string.h>

enum {
    MOST_CELLS = QD_MARKS_PER_OVERLAY * 2 / 3, /* leaves room for their parents */
    TRIAL_CELLS = 8                            /* the side of the patch that is tried first */
};

static const double SMALLEST_CELL_PIXELS = 4;
static const double SMALLEST_COUNTED_PIXELS = 26; /* in less, a count would hide the bodies */

void qd_mark_count(qd_canvas *canvas, qd_box cell, uint32_t count) {
    const qd_vec2 size = qd_box_size(cell);
    if (count > 0 && qd_min(size.x, size.y) >= SMALLEST_COUNTED_PIXELS * canvas->pixel) {
        qd_canvas_label(canvas, QD_MARK_COUNT, cell, "%s", qd_number_grouped(count).text);
    }
}

double qd_overlay_smallest_cell(const qd_canvas *canvas) {
    const qd_vec2 view = qd_box_size(canvas->view);
    const qd_vec2 world = qd_box_size(canvas->frame->bounds);
    return qd_max(SMALLEST_CELL_PIXELS * canvas->pixel,
                  sqrt(qd_min(view.x, world.x) * qd_min(view.y, world.y) / MOST_CELLS));
}

typedef struct cell_list {
    qd_canvas *canvas;
    double smallest;
    uint32_t levels; /* to show; 0 for all */
    bool is_of_bounds, counts_leaves;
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
    const bool is_last_level = cell->depth + 1 == list->levels;
    const bool is_full = hides_children || (!cell->is_leaf && is_last_level) ||
                         (cell->is_leaf && list->is_of_bounds);
    const bool is_shown =
        qd_canvas_box(list->canvas, list->is_of_bounds ? QD_MARK_BOUND : QD_MARK_CELL, cell->box,
                      is_full ? INFINITY : (double)cell->load);
    if (list->counts_leaves && cell->is_leaf) {
        qd_mark_count(list->canvas, cell->box, cell->load);
    }
    if (is_shown) {
        list->most_load = qd_max_u32(list->most_load, cell->load);
    }
    return is_shown && !hides_children && !is_last_level;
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

static void scale_weights(qd_frame *frame, uint32_t first, uint32_t most_load) {
    for (qd_overlay_mark *mark = frame->marks + first; mark < frame->marks + frame->mark_count;
         mark++) {
        mark->weight = qd_min_f32(1, mark->weight / (float)qd_max_u32(most_load, 1));
    }
}

/* Those of the lowest level that is shown. */
static void mark_counts(const cell_list *list, const qd_cell_tree *tree) {
    for (uint32_t at = 0; at < tree->nodes.count;) {
        const qd_tree_node *node = &tree->nodes.items[at];
        const bool is_lowest = node->cell.is_leaf || node->cell.depth + 1 == list->levels;
        if (is_lowest) {
            qd_mark_count(list->canvas, node->cell.box, node->total);
        }
        at = is_lowest ? node->end : at + 1;
    }
}

static cell_list mark_cells(qd_overlay_context *context, const qd_broad *broad,
                            const qd_cell_tree *tree, uint32_t levels) {
    qd_frame *frame = context->canvas.frame;
    const uint32_t first = frame->mark_count;
    cell_list list = {.canvas = &context->canvas,
                      .smallest = qd_overlay_smallest_cell(&context->canvas),
                      .levels = tree->nodes.count > 0 ? levels : 0,
                      .is_of_bounds = tree->is_of_bounds,
                      .counts_leaves = tree->nodes.count == 0};
    list_broad_cells(&list, broad);
    scale_weights(frame, first, list.most_load);
    qd_canvas_begin(&context->canvas, context->canvas.sides);
    mark_counts(&list, tree);
    return list;
}

void qd_mark_cells(qd_overlay_context *context, const qd_broad *broad, const qd_cell_tree *tree) {
    (void)mark_cells(context, broad, tree, 0);
}

static bool is_branch(void *user, const qd_cell *cell) {
    (void)user;
    return !cell->is_leaf;
}

static bool mark_straddler(void *user, uint32_t item) {
    qd_marked_item(user, item, QD_MARK_STRADDLER, 0);
    return true;
}

static void show_straddlers(qd_overlay_context *context, const qd_broad *broad, qd_text *text) {
    qd_marked marked = {.context = context};
    qd_broad_contents(broad, QD_BOX_EVERYWHERE, is_branch, mark_straddler, &marked);
    qd_text_add(text, " Branches keep ");
    qd_word_count(text, marked.count, "marked box that lies", "marked boxes that lie");
    qd_text_add(text, " across a cut.");
}

static qd_status show_broad(qd_overlay_context *context, cell_list *list, qd_text *text,
                            qd_error *error) {
    const qd_side *side = context->side;
    const qd_broad *broad = qd_side_broad(side);
    const qd_frame *frame = context->canvas.frame;
    const uint32_t subject = qd_overlay_subject(context);
    qd_cell_tree tree;
    QD_TRY(qd_cell_tree_read(context, broad, subject, &tree, error));
    qd_broad_describe(broad, text);
    qd_cell_tree_word_shape(&tree, side->world != NULL ? &frame->bounds : NULL, text);
    *list = mark_cells(context, broad, &tree, frame->view.tree_levels);
    if (tree.summary.kind == QD_STRUCTURE_UPDATED_TREE && tree.nodes.count > 1) {
        show_straddlers(context, broad, text);
    }
    if (list->levels > 0 && list->levels <= tree.summary.depth) {
        qd_text_add(text, " It is shown at depth %u.", list->levels - 1);
    }
    qd_show_closer(context, broad, &tree, subject);
    qd_cell_tree_release(context, &tree);
    return QD_OK;
}

qd_status qd_show_partition(qd_overlay_context *context, qd_error *error) {
    if (qd_side_is_game(context->side) && context->side->boxes->cell_count > 0) {
        return qd_show_game_cells(context, error);
    }
    if (qd_side_broad(context->side) != NULL) {
        QD_TRY(qd_side_refit(context->side, QD_FIT_AS_STEPPED, error));
    }
    cell_list list = {.canvas = &context->canvas,
                      .smallest = qd_overlay_smallest_cell(&context->canvas)};
    qd_text text = qd_overlay_panel(context, QD_PANEL_PARTITION);
    const size_t start = text.length;
    if (qd_side_broad(context->side) != NULL) {
        QD_TRY(show_broad(context, &list, &text, error));
    } else {
        const uint32_t first = context->canvas.frame->mark_count;
        list_exact_cells(&list, context->side->world, &text);
        scale_weights(context->canvas.frame, first, list.most_load);
    }
    word_fullest(&text, start, list.most_load);
    if (list.has_hidden) {
        qd_text_add(&text, " Zoom in for the cells too small to show.");
    }
    const qd_broad *broad = qd_side_broad(context->side);
    if (broad != NULL && context->side->report.has_figures) {
        const uint64_t boxes = qd_broad_count(broad);
        qd_word_row(&text, "Tests", "%s", qd_number_grouped(context->side->report.tests).text);
        qd_word_row(&text, "Brute force", "%s", qd_number_grouped(boxes * (boxes - 1) / 2).text);
    }
    return QD_OK;
}
