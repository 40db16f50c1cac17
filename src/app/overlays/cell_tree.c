#include "app/overlays/cell_tree.h"

#include <string.h>

enum {
    MOST_NODES = 1 << 17,
    MOST_READ_LIVE = 1 << 16 /* items: with more, counting them for each frame would slow a step */
};

typedef struct reader {
    qd_memory *memory;
    qd_cell_tree *tree;
    uint32_t subject;
    uint32_t *counted_below; /* by item: the ancestors before this node have counted it */
    bool is_cut_short;
} reader;

static bool add_node(void *user, const qd_cell *cell) {
    reader *self = user;
    qd_cell_tree *tree = self->tree;
    if (cell->kind != QD_CELL_MAIN || self->is_cut_short) {
        return false;
    }
    uint32_t parent = qd_max_u32(tree->nodes.count, 1) - 1;
    while (parent > 0 && tree->nodes.items[parent].cell.depth >= cell->depth) {
        parent = tree->nodes.items[parent].parent;
    }
    const qd_tree_node node = {.cell = *cell, .parent = parent, .end = tree->nodes.count + 1};
    self->is_cut_short =
        tree->nodes.count == MOST_NODES || !QD_ARRAY_PUSH(self->memory, &tree->nodes, node);
    return !self->is_cut_short;
}

/* A box may be in several leaves, and counts once in each of their ancestors. */
static bool add_item(void *user, uint32_t item) {
    const reader *self = user;
    qd_tree_node *nodes = self->tree->nodes.items;
    const uint32_t home = self->tree->nodes.count - 1;
    nodes[home].has_subject_itself |= item == self->subject;
    for (uint32_t at = home; at >= self->counted_below[item]; at = nodes[at].parent) {
        nodes[at].total++;
        nodes[at].has_subject |= item == self->subject;
        if (at == 0) {
            break;
        }
    }
    self->counted_below[item] = home + 1;
    return true;
}

static double setting_of(const qd_broad *broad, const qd_summary *summary, const char *key) {
    const qd_spec *spec = qd_broad_spec(broad);
    const qd_algorithm_info *info = summary->chosen != NULL ? summary->chosen : spec->algorithm;
    for (uint32_t i = 0; i < info->parameter_count; i++) {
        if (strcmp(info->parameters[i].key, key) == 0) {
            return summary->chosen != NULL ? info->parameters[i].usual : spec->parameters[i];
        }
    }
    return INFINITY;
}

qd_status qd_cell_tree_read(const qd_overlay_context *context, const qd_broad *broad,
                            uint32_t subject, qd_cell_tree *tree, qd_error *error) {
    *tree = (qd_cell_tree){.summary = qd_summary_default()};
    qd_broad_summarise(broad, QD_CELL_MAIN, &tree->summary);
    const qd_algorithm_info *info =
        tree->summary.chosen != NULL ? tree->summary.chosen : qd_broad_spec(broad)->algorithm;
    tree->leaf = setting_of(broad, &tree->summary, "leaf");
    tree->depth = setting_of(broad, &tree->summary, "depth");
    if (tree->summary.kind == QD_STRUCTURE_NONE || tree->summary.kind == QD_STRUCTURE_GRID ||
        info->is_plugin) {
        return QD_OK;
    }
    tree->is_quadtree = strncmp(info->name, "quadtree", strlen("quadtree")) == 0;
    tree->is_of_bounds = strcmp(info->name, "bvh") == 0 || strcmp(info->name, "rtree") == 0;
    if (qd_broad_count(broad) > MOST_READ_LIVE && !context->canvas.frame->is_paused) {
        tree->excuse = "Pause to see the tree.";
        return QD_OK;
    }
    qd_memory *memory = context->inspector->memory;
    reader self = {memory, tree, subject,
                   .counted_below = qd_allocate(memory, qd_broad_count(broad), sizeof(uint32_t))};
    if (self.counted_below == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    qd_broad_contents(broad, QD_BOX_EVERYWHERE, add_node, add_item, &self);
    qd_free(memory, self.counted_below);
    if (self.is_cut_short) {
        tree->nodes.count = 0;
        tree->excuse = "The tree has too many cells for a diagram; try larger leaves.";
    }
    qd_tree_node *nodes = tree->nodes.items;
    for (uint32_t at = tree->nodes.count; at-- > 1;) {
        nodes[nodes[at].parent].end = qd_max_u32(nodes[nodes[at].parent].end, nodes[at].end);
    }
    return QD_OK;
}

void qd_cell_tree_release(const qd_overlay_context *context, qd_cell_tree *tree) {
    QD_ARRAY_FREE(context->inspector->memory, &tree->nodes);
}

uint32_t qd_cell_tree_children(const qd_cell_tree *tree, uint32_t at) {
    const qd_tree_node *nodes = tree->nodes.items;
    uint32_t count = 0;
    for (uint32_t child = at + 1; child < nodes[at].end; child = nodes[child].end) {
        count++;
    }
    return count;
}

/* Of more children than a row has room for, it takes the rowful that leads to the focus. */
static void add_children(const qd_cell_tree *tree, uint32_t at, uint32_t column, uint32_t focus,
                         uint32_t *listed, qd_diagram_row *row) {
    const qd_tree_node *nodes = tree->nodes.items;
    uint8_t turn = 0;
    for (uint32_t child = at + 1; child < nodes[at].end; child = nodes[child].end) {
        if (row->count == QD_DIAGRAM_COLUMNS) {
            if (focus < child) {
                return;
            }
            row->count = 0;
        }
        listed[row->count] = child;
        row->nodes[row->count++] = (qd_diagram_node){.parent = (uint8_t)column, .turn = turn++};
    }
}

/* A row depends only on the way through those above, so it keeps still under the mouse. */
void qd_cell_tree_show_diagram(const qd_overlay_context *context, const qd_cell_tree *tree,
                               uint32_t focus) {
    if (context->side != context->simulation->sides) {
        return;
    }
    qd_tree_diagram *diagram = &context->canvas.frame->tree;
    const qd_tree_node *nodes = tree->nodes.items;
    *diagram = (qd_tree_diagram){.levels = tree->summary.depth + 1, .rows[0].count = 1};
    uint32_t listed[2][QD_DIAGRAM_COLUMNS] = {{0}};
    for (uint32_t depth = 0; depth < QD_DIAGRAM_ROWS; depth++) {
        qd_diagram_row *row = &diagram->rows[depth];
        const uint32_t *here = listed[depth % 2];
        uint32_t children = 0;
        for (uint32_t column = 0; column < row->count; column++) {
            children += qd_cell_tree_children(tree, here[column]);
        }
        for (uint32_t column = 0; column < row->count; column++) {
            const uint32_t at = here[column];
            qd_diagram_node *node = &row->nodes[column];
            node->total = nodes[at].total;
            node->is_leaf = nodes[at].cell.is_leaf;
            node->is_on_way = at <= focus && focus < nodes[at].end;
            const bool is_open =
                depth + 1 < QD_DIAGRAM_ROWS && (node->is_on_way || children <= QD_DIAGRAM_COLUMNS);
            if (node->is_on_way) {
                diagram->focus.turns[diagram->focus.length++] = node->turn;
            }
            if (is_open) {
                add_children(tree, at, column, focus, listed[(depth + 1) % 2], row + 1);
            }
        }
    }
}

void qd_cell_tree_show_focus(qd_overlay_context *context, const qd_cell_tree *tree,
                             uint32_t focus) {
    const qd_tree_node *nodes = tree->nodes.items;
    qd_cell_tree_show_diagram(context, tree, focus);
    for (uint32_t at = nodes[focus].parent; at > 0; at = nodes[at].parent) {
        qd_canvas_box(&context->canvas, QD_MARK_ANCESTOR, nodes[at].cell.box, 0);
    }
    qd_canvas_box(&context->canvas, QD_MARK_FOCUS, nodes[focus].cell.box, 0);
}
