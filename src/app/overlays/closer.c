/* A closer look at one part of the partition: a tree's cell, a grid's neighbours, the sweep's
 * scanline, or the tests that brute force makes for one box. */
#include "app/overlays/cell_tree.h"

#include <string.h>

enum {
    MOST_SPOKES = 400 /* more lines from one box would be a solid wash, and slow to draw */
};

uint32_t qd_overlay_subject(const qd_overlay_context *context) {
    const qd_side *side = context->side;
    const qd_view *view = &context->inspector->view;
    uint32_t selected[QD_MOST_SELECTED];
    if (qd_inspector_find_selected(context->inspector, side, selected) > 0) {
        return selected[0];
    }
    if (qd_side_item_count(side) > QD_FEW_BODIES && !context->canvas.frame->is_paused) {
        return UINT32_MAX;
    }
    const double reach = qd_longer_side(context->canvas.view);
    uint32_t item;
    const bool is_found = (view->has_cursor && qd_side_pick(side, view->cursor, reach, &item)) ||
                          qd_side_find(side, (qd_tag){0}, &item);
    return is_found ? item : qd_side_item_count(side) - 1;
}

/* As far as the tree goes along it. */
static uint32_t node_on_path(const qd_cell_tree *tree, const qd_tree_path *path) {
    const qd_tree_node *nodes = tree->nodes.items;
    uint32_t at = 0;
    for (uint32_t depth = 1;
         depth < qd_min_u32(path->length, QD_DIAGRAM_ROWS) && at + 1 < nodes[at].end; depth++) {
        const uint32_t end = nodes[at++].end;
        for (uint32_t turn = 0; turn < path->turns[depth] && nodes[at].end < end; turn++) {
            at = nodes[at].end;
        }
    }
    return at;
}

static uint32_t choose_focus(const qd_view *view, const qd_cell_tree *tree) {
    if (view->tree_path.length > 0) {
        return node_on_path(tree, &view->tree_path);
    }
    const qd_tree_node *nodes = tree->nodes.items;
    const qd_box point = qd_box_of_point(view->cursor);
    const bool is_pointed = view->has_cursor && qd_box_overlaps(nodes[0].cell.box, point);
    uint32_t focus = 0;
    for (uint32_t at = 1; at < tree->nodes.count; at++) {
        const qd_cell *cell = &nodes[at].cell;
        if (cell->depth > nodes[focus].cell.depth &&
            (view->tree_levels == 0 || cell->depth < view->tree_levels) &&
            (is_pointed ? qd_box_overlaps(cell->box, point) : nodes[at].has_subject)) {
            focus = at;
        }
    }
    return focus;
}

typedef struct neighbours {
    qd_canvas *canvas;
    qd_box own; /* the union of the body's cells */
    uint32_t own_count, count, load;
} neighbours;

static bool add_own_cell(void *user, const qd_cell *cell) {
    neighbours *self = user;
    self->own = qd_box_union(self->own, cell->box);
    self->own_count++;
    qd_canvas_box(self->canvas, QD_MARK_FOCUS, cell->box, 0);
    return true;
}

static bool add_neighbour(void *user, const qd_cell *cell) {
    neighbours *self = user;
    if (cell->kind == QD_CELL_MAIN &&
        !qd_box_overlaps(self->own, qd_box_of_point(qd_box_centre(cell->box)))) {
        self->count++;
        self->load += cell->load;
        qd_canvas_box(self->canvas, QD_MARK_NEIGHBOUR, cell->box, 0);
    }
    return true;
}

void qd_show_subject(qd_overlay_context *context, uint32_t subject, qd_text *text) {
    const qd_names names = qd_side_names(context->side);
    qd_canvas_box(&context->canvas, QD_MARK_SUBJECT, qd_side_item_box(context->side, subject), 0);
    if (qd_side_tag(context->side, subject).id < QD_FIRST_WALL_ID) {
        qd_text_add(text, context->side->world != NULL ? "Body " : "Box ");
    }
    qd_word_item(text, &names, subject);
}

static void show_neighbours(qd_overlay_context *context, const qd_broad *broad, double side,
                            uint32_t subject, qd_text *text) {
    neighbours self = {.canvas = &context->canvas, .own = QD_BOX_EMPTY};
    qd_broad_cells_of(broad, subject, add_own_cell, &self);
    if (isfinite(side) && self.own_count > 0) {
        qd_broad_cells(broad, qd_box_grown(self.own, side / 2), add_neighbour, &self);
        qd_canvas_box(self.canvas, QD_MARK_ANCESTOR, qd_box_grown(self.own, side), 0);
    }
    qd_show_subject(context, subject, text);
    qd_text_add(text, " is listed in ");
    qd_word_count(text, self.own_count, "cell", "cells");
    qd_text_add(text, ". Next to it, ");
    qd_word_count(text, self.count, "cell lists ", "cells list ");
    qd_word_count(text, self.load, "box", "boxes");
    qd_text_add(text, ". Only a box larger than a cell could reach it from further off.");
}

/* `deduplicated` leaves a pair to the first of its boxes, so one box takes only those after it. */
static void show_spokes(qd_overlay_context *context, const qd_broad *broad, uint32_t subject,
                        qd_text *text) {
    const bool is_both_ways = strcmp(qd_broad_spec(broad)->name, "exhaustive") == 0;
    const uint32_t count = qd_broad_count(broad);
    const uint32_t cached = qd_broad_cached_count(broad);
    if (cached > 0) {
        qd_text_add(text, "Every moving box is tested against every other.");
        return;
    }
    const uint32_t stride = (count + MOST_SPOKES - 1) / MOST_SPOKES;
    const qd_vec2 hub = qd_box_centre(qd_broad_item_box(broad, subject));
    for (uint32_t item = is_both_ways ? 0 : subject + 1; item < count; item += stride) {
        qd_canvas_line(&context->canvas, is_both_ways ? QD_MARK_TEST_TWICE : QD_MARK_TEST_ONCE, hub,
                       qd_box_centre(qd_broad_item_box(broad, item)), 0);
    }
    qd_show_subject(context, subject, text);
    qd_text_add(text, " is tested against ");
    qd_word_count(text, is_both_ways ? count - 1 : count - 1 - subject, "other", "others");
    qd_text_add(text, is_both_ways ? ", however far, and each of them against it again."
                                   : ", however far: those after it in the list.");
    if (stride > 1) {
        qd_text_add(text, " One test in %s is drawn.", qd_number_grouped(stride).text);
    }
}

void qd_show_closer(qd_overlay_context *context, const qd_broad *broad, const qd_cell_tree *tree,
                    uint32_t subject) {
    const qd_view *view = &context->inspector->view;
    const bool has_subject = subject != UINT32_MAX;
    qd_canvas_begin(&context->canvas, context->canvas.sides);
    qd_text text = qd_overlay_panel(context, QD_PANEL_CLOSER);
    if (qd_cell_tree_is_sweep(tree) && view->tree_path.length == 0) {
        const bool is_on_y = tree->summary.kind == QD_STRUCTURE_SWEEP_ON_Y;
        const qd_vec2 point = view->has_cursor ? view->cursor
                              : has_subject    ? qd_broad_item_box(broad, subject).min
                                               : qd_box_centre(context->canvas.view);
        qd_show_scanline(context, broad, is_on_y, is_on_y ? point.y : point.x, &text);
        if (tree->nodes.count > 0) {
            qd_cell_tree_show_diagram(context, tree, choose_focus(view, tree));
        }
    } else if (tree->nodes.count > 0) {
        const uint32_t focus = choose_focus(view, tree);
        qd_cell_tree_show_focus(context, tree, focus);
        qd_cell_tree_word_node(tree, focus, &text);
    } else if (has_subject && tree->summary.kind == QD_STRUCTURE_GRID) {
        show_neighbours(context, broad, tree->summary.cell_size, subject, &text);
    } else if (has_subject && qd_broad_spec(broad)->algorithm->is_quadratic) {
        show_spokes(context, broad, subject, &text);
    } else {
        qd_text_add(&text, "%s",
                    tree->excuse != NULL                         ? tree->excuse
                    : qd_broad_spec(broad)->algorithm->is_plugin ? "A plugin shows only its cells."
                    : qd_broad_count(broad) == 0                 ? "There are no boxes."
                                                                 : "Pause, or select a body.");
    }
}
