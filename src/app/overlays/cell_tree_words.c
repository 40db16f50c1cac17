/* Why a tree has the shape that it has. */
#include "app/overlays/cell_tree.h"

enum {
    DEPTHS_LISTED = 12
};

static const double OFF_CENTRE = 1e-3; /* of a cell's side: more than rounding moves a cut */

static void word_leaf(const qd_cell_tree *tree, const qd_cell *cell, qd_text *text) {
    const qd_number_text leaf = qd_number_grouped((uint64_t)tree->leaf);
    if (cell->load < tree->leaf) {
        qd_text_add(text, ": a leaf may hold %s, so no split.", leaf.text);
    } else if (cell->load == tree->leaf) {
        qd_text_add(text, ": it is full, and one more would split it.");
    } else {
        qd_text_add(text, ": %s > %s, but %s.", qd_number_grouped(cell->load).text, leaf.text,
                    cell->depth >= tree->depth ? "it is at the depth limit"
                                               : "a cut would not part them well enough");
    }
}

void qd_cell_tree_word_node(const qd_cell_tree *tree, uint32_t at, qd_text *text) {
    const qd_tree_node *node = &tree->nodes.items[at];
    const qd_cell *cell = &node->cell;
    qd_text_add(text, "At depth %u, ", cell->depth);
    qd_word_cell(text, cell);
    qd_text_add(text, " holds ");
    qd_word_count(text, cell->is_leaf ? cell->load : node->total, "box", "boxes");
    if (isinf(tree->leaf)) {
        qd_text_add(text, ".");
    } else if (cell->is_leaf) {
        word_leaf(tree, cell, text);
    } else if (node->total > tree->leaf) {
        qd_text_add(text, ": %s > %s, so split.", qd_number_grouped(node->total).text,
                    qd_number_grouped((uint64_t)tree->leaf).text);
    } else if (tree->summary.kind == QD_STRUCTURE_UPDATED_TREE) {
        qd_text_add(text, ": it split when it held more, and merges at %.0f.",
                    floor(tree->leaf / 2));
    } else {
        qd_text_add(text, ": it is split because copies from across the edge count too.");
    }
    if (!cell->is_leaf && cell->load > 0) {
        qd_text_add(text, " It keeps ");
        qd_word_count(text, cell->load, "that lies across its cut.", "that lie across its cut.");
    }
}

/* Outer cells reach as far as stray boxes do, so only the part within the root counts. */
static bool is_cut_off_centre(const qd_tree_node *branch, qd_box root) {
    const qd_box box = {qd_box_clamp(root, branch->cell.box.min),
                        qd_box_clamp(root, branch->cell.box.max)};
    const qd_vec2 off = qd_sub(branch[1].cell.box.max, qd_box_centre(box));
    return qd_max(fabs(off.x), fabs(off.y)) > OFF_CENTRE * qd_longer_side(box);
}

static void word_departure(qd_text *text, uint32_t count, const char *how) {
    if (count > 0) {
        qd_text_add(text, " ");
        qd_word_count(text, count, "cell is", "cells are");
        qd_text_add(text, " %s.", how);
    }
}

static void word_cuts(const qd_cell_tree *tree, qd_box root, qd_text *text) {
    uint32_t halved = 0;
    uint32_t off_centre = 0;
    uint32_t left_whole = 0;
    for (uint32_t at = 0; at < tree->nodes.count && tree->summary.kind == QD_STRUCTURE_TREE; at++) {
        const qd_tree_node *node = &tree->nodes.items[at];
        const uint32_t children = qd_cell_tree_children(tree, at);
        halved += children == 2;
        off_centre += children == 4 && is_cut_off_centre(node, root);
        left_whole += node->cell.load > tree->leaf && node->cell.depth < tree->depth;
    }
    qd_text_add(text, " The root is the world, and cuts are at the middle.");
    word_departure(text, halved,
                   "cut one way only: too narrow, or most boxes lie on the other line");
    word_departure(text, off_centre, "cut off centre, to skip levels that would part nothing");
    word_departure(text, left_whole, "left whole, since a cut would copy too many boxes");
}

void qd_cell_tree_word_shape(const qd_cell_tree *tree, const qd_box *root, qd_text *text) {
    uint32_t listed = 0;
    for (uint32_t depth = 0; depth <= tree->summary.depth && tree->nodes.count > 1; depth++) {
        uint32_t leaves = 0;
        for (uint32_t at = 0; at < tree->nodes.count; at++) {
            const qd_cell *cell = &tree->nodes.items[at].cell;
            leaves += cell->is_leaf && cell->depth == depth;
        }
        if (leaves > 0 && listed < DEPTHS_LISTED) {
            qd_text_add(text, listed == 0 ? " Leaves: %s at depth %u" : ", %s at %u",
                        qd_number_grouped(leaves).text, depth);
        }
        listed += leaves > 0;
    }
    qd_text_add(text, "%s", listed > DEPTHS_LISTED ? ", and more below." : listed > 0 ? "." : "");
    if (tree->is_quadtree && root != NULL && tree->nodes.count > 0) {
        word_cuts(tree, *root, text);
    }
}
