/* One box's way into the structure, a cell at a time. A tree is the same whichever box comes last,
 * so the real one shows what inserting that box last does. */
#include "app/overlays/cell_tree.h"

/* Of the nodes that have just one box too many for a leaf, the shallowest. */
static const qd_tree_node *tipped_node(const qd_cell_tree *tree) {
    const qd_tree_node *best = NULL;
    for (uint32_t at = 0; at < tree->nodes.count; at++) {
        const qd_tree_node *node = &tree->nodes.items[at];
        if (!node->cell.is_leaf && node->total == tree->leaf + 1 &&
            (best == NULL || node->cell.depth < best->cell.depth)) {
            best = node;
        }
    }
    return best;
}

typedef struct finder {
    const qd_broad *broad;
    qd_box cell;
    uint32_t item;
} finder;

static bool take_if_within(void *user, uint32_t item) {
    finder *self = user;
    const qd_box box = qd_broad_item_box(self->broad, item);
    const bool is_within = box.min.x > self->cell.min.x && box.max.x < self->cell.max.x &&
                           box.min.y > self->cell.min.y && box.max.y < self->cell.max.y;
    self->item = is_within ? item : self->item;
    return !is_within;
}

/* The selected item; or else, where there is one, an item whose insert splits a cell. */
static qd_status choose_item(qd_overlay_context *context, const qd_broad *broad, uint32_t *item,
                             qd_error *error) {
    uint32_t selected[QD_MOST_SELECTED];
    if (qd_inspector_find_selected(context->inspector, context->side, selected) > 0) {
        *item = selected[0];
        return QD_OK;
    }
    qd_cell_tree tree;
    QD_TRY(qd_cell_tree_read(context, broad, UINT32_MAX, &tree, error));
    const qd_tree_node *tipped = tipped_node(&tree);
    finder found = {broad, .item = qd_broad_count(broad) - 1};
    if (tipped != NULL) {
        found.cell = tipped->cell.box;
        qd_broad_query_box(broad, found.cell, take_if_within, &found);
    }
    *item = found.item;
    qd_cell_tree_release(context, &tree);
    return QD_OK;
}

static void word_way_on(const qd_cell_tree *tree, uint32_t at, qd_text *text) {
    const qd_tree_node *nodes = tree->nodes.items;
    if (nodes[at].has_subject_itself) {
        qd_text_add(text, nodes[at].cell.is_leaf ? " The box stays here."
                                                 : " The box is one of those, and stays here.");
        return;
    }
    if (nodes[at].total == tree->leaf + 1) {
        qd_text_add(text, " This is the box that splits it.");
    }
    uint32_t count = 0;
    qd_vec2 way = {0, 0};
    for (uint32_t child = at + 1; child < nodes[at].end; child = nodes[child].end) {
        if (nodes[child].has_subject) {
            count++;
            way = qd_sub(qd_box_centre(nodes[child].cell.box), qd_box_centre(nodes[at].cell.box));
        }
    }
    if (count > 1) {
        qd_text_add(text, " The box lies across a cut, so it goes to %u children.", count);
    } else {
        qd_text_add(text, " The box goes to the %s%schild.",
                    way.y < 0   ? "top "
                    : way.y > 0 ? "bottom "
                                : "",
                    way.x < 0   ? "left "
                    : way.x > 0 ? "right "
                                : "");
    }
}

/* Only the cells that the box has passed through are shown split. */
static void show_descent(qd_overlay_context *context, const qd_cell_tree *tree, uint32_t focus,
                         bool is_begun) {
    const qd_tree_node *nodes = tree->nodes.items;
    for (uint32_t at = 0; at < tree->nodes.count;) {
        const qd_tree_node *node = &nodes[at];
        const bool is_passed = is_begun && node->has_subject && at <= focus;
        qd_canvas_box(&context->canvas, QD_MARK_CELL, node->cell.box, 0);
        if (!is_passed || node->cell.is_leaf) {
            qd_mark_count(&context->canvas, node->cell.box,
                          node->total - (node->has_subject && !is_begun));
        }
        at = is_passed ? at + 1 : node->end;
    }
    qd_cell_tree_show_focus(context, tree, focus);
}

typedef struct cell_count {
    qd_canvas *canvas;
    qd_text *text;
    uint32_t count, stage;
} cell_count;

static bool add_grid_cell(void *user, const qd_cell *cell) {
    cell_count *self = user;
    if (++self->count <= self->stage) {
        qd_canvas_box(self->canvas, QD_MARK_FOCUS, cell->box, 0);
        qd_mark_count(self->canvas, cell->box, cell->load);
    }
    if (self->count == self->stage) {
        qd_text_add(self->text, "With no search, the box is listed in ");
        qd_word_cell(self->text, cell);
        qd_text_add(self->text, ", which then holds %s.", qd_number_grouped(cell->load).text);
    }
    return true;
}

static void unfold(qd_overlay_context *context, const qd_broad *broad, const qd_cell_tree *tree,
                   uint32_t item, qd_text *text) {
    cell_count cells = {&context->canvas, text, 0, 0};
    for (uint32_t at = 0; at < tree->nodes.count; at++) {
        cells.count += tree->nodes.items[at].has_subject;
    }
    if (tree->summary.kind == QD_STRUCTURE_GRID) {
        qd_broad_cells_of(broad, item, add_grid_cell, &cells);
    }
    const uint32_t count = cells.count;
    const uint32_t stage = qd_work_begin(context, count, text);
    uint32_t focus = 0;
    for (uint32_t at = 0, met = 0; at < tree->nodes.count && met < stage; at++) {
        met += tree->nodes.items[at].has_subject;
        focus = at;
    }
    if (tree->nodes.count > 0) {
        show_descent(context, tree, focus, stage > 0);
    }
    if (stage == 0) {
        qd_show_subject(context, item, text);
        qd_text_add(text, " is to be inserted, at ");
        qd_word_point(text, qd_box_centre(qd_broad_item_box(broad, item)));
        qd_text_add(text, ". %s",
                    tree->excuse != NULL ? tree->excuse
                    : count > 0          ? "Select a body to insert that one."
                                         : "It goes into no cell that can be followed.");
    } else if (tree->nodes.count > 0) {
        qd_cell_tree_word_node(tree, focus, text);
        word_way_on(tree, focus, text);
    } else {
        cells = (cell_count){&context->canvas, text, 0, stage};
        qd_broad_cells_of(broad, item, add_grid_cell, &cells);
    }
    if (stage > 0) {
        qd_canvas_box(&context->canvas, QD_MARK_SUBJECT, qd_broad_item_box(broad, item), 0);
    }
}

qd_status qd_unfold_insert(qd_overlay_context *context, const qd_broad *broad, qd_error *error) {
    uint32_t item;
    qd_cell_tree tree;
    QD_TRY(choose_item(context, broad, &item, error));
    QD_TRY(qd_cell_tree_read(context, broad, item, &tree, error));
    qd_text text = qd_overlay_panel(context, QD_PANEL_WORK);
    if (item == UINT32_MAX) {
        qd_text_add(&text, "There is no box to insert.");
    } else {
        unfold(context, broad, &tree, item, &text);
    }
    qd_cell_tree_release(context, &tree);
    return QD_OK;
}
