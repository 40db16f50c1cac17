/* A copy of a broad phase's tree that can be walked either way, with the boxes under each node
 * counted, and what the overlays draw and say of one. */
#ifndef QD_APP_OVERLAYS_CELL_TREE_H
#define QD_APP_OVERLAYS_CELL_TREE_H

#include "app/overlays/inspector.h"

typedef struct qd_tree_node {
    qd_cell cell;
    uint32_t parent; /* the root, node 0, is its own */
    uint32_t end;    /* the first node after its descendants: its next sibling, if it has one */
    uint32_t total;  /* different boxes, in it and below */
    bool has_subject, has_subject_itself;
} qd_tree_node;

typedef struct qd_cell_tree {
    qd_summary summary;
    double leaf, depth;           /* the algorithm's settings; infinite where it has none */
    bool is_quadtree;             /* one that cuts at the middle */
    bool is_of_bounds;            /* its cells fit their boxes, and so may overlap */
    const char *excuse;           /* why a tree was not copied, or NULL */
    QD_ARRAY(qd_tree_node) nodes; /* parents first; none if the structure is no tree */
} qd_cell_tree;

/* `subject` is an item whose nodes are noted, or UINT32_MAX. Release the tree if this succeeds. */
qd_status qd_cell_tree_read(const qd_overlay_context *context, const qd_broad *broad,
                            uint32_t subject, qd_cell_tree *tree, qd_error *error);
void qd_cell_tree_release(const qd_overlay_context *context, qd_cell_tree *tree);

static inline bool qd_cell_tree_is_sweep(const qd_cell_tree *tree) {
    return tree->summary.kind == QD_STRUCTURE_SWEEP_ON_X ||
           tree->summary.kind == QD_STRUCTURE_SWEEP_ON_Y;
}

uint32_t qd_cell_tree_children(const qd_cell_tree *tree, uint32_t at);

/* "The cell at ..., at depth 2, holds 5 boxes: 5 > 4, so split." */
void qd_cell_tree_word_node(const qd_cell_tree *tree, uint32_t at, qd_text *text);
/* The leaves at each depth, and where a quadtree departs from halving `root`, which may be NULL. */
void qd_cell_tree_word_shape(const qd_cell_tree *tree, const qd_box *root, qd_text *text);

/* Fills in the frame's diagram, which is of the first side. */
void qd_cell_tree_show_diagram(const qd_overlay_context *context, const qd_cell_tree *tree,
                               uint32_t focus);
/* Does that, and marks the focus and its ancestors in the world. */
void qd_cell_tree_show_focus(qd_overlay_context *context, const qd_cell_tree *tree, uint32_t focus);
/* The cells in view, with their counts. */
void qd_mark_cells(qd_overlay_context *context, const qd_broad *broad, const qd_cell_tree *tree);
/* A cell's count, where the cell has room for it. */
void qd_mark_count(qd_canvas *canvas, qd_box cell, uint32_t count);

/* The selected item, or else the nearest to the cursor, or else the one with id 0, or any.
 * UINT32_MAX if there are none, or too many to search while they move. */
uint32_t qd_overlay_subject(const qd_overlay_context *context);
/* Rings the item, and begins a sentence with its name. */
void qd_show_subject(qd_overlay_context *context, uint32_t subject, qd_text *text);

/* The scanline at that place on its axis, the boxes that it crosses, and the intervals. */
void qd_show_scanline(qd_overlay_context *context, const qd_broad *broad, bool is_on_y,
                      double place, qd_text *text);

/* What the partition overlay adds about one cell, body or scanline. */
void qd_show_closer(qd_overlay_context *context, const qd_broad *broad, const qd_cell_tree *tree,
                    uint32_t subject);

/* The work overlay, when it unfolds one of these. */
qd_status qd_unfold_insert(qd_overlay_context *context, const qd_broad *broad, qd_error *error);
qd_status qd_unfold_query(qd_overlay_context *context, const qd_broad *broad, qd_error *error);

/* Says "Stage 2 of 7. " and tells the frame. Returns the view's stage, kept within `count`. */
uint32_t qd_work_begin(const qd_overlay_context *context, uint32_t count, qd_text *text);

#endif
