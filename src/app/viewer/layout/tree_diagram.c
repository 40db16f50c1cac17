/* The diagram of a broad phase's tree: a row for each depth, and a count in each node. */
#include "app/viewer/layout/layout.h"
#include "base/number.h"

/* In points. */
enum {
    NODE_HEIGHT = 16,
    EDGE_HEIGHT = 10,
    WIDEST_NODE = 54,
    DEPTH_WIDTH = 18
};

enum {
    STEADY_ROWS = 8 /* have room while it runs, so that the text below keeps still */
};

static qd_rect place_of(const qd_ui *ui, qd_rect row, uint32_t count, uint32_t column) {
    const int pitch = row.w / qd_max_i32((int)count, 1);
    const qd_rect slot = {row.x + (int)column * pitch, row.y + qd_ui_px(ui, EDGE_HEIGHT), pitch,
                          qd_ui_px(ui, NODE_HEIGHT)};
    return qd_rect_centred(slot, qd_min_i32(pitch - qd_ui_px(ui, 3), qd_ui_px(ui, WIDEST_NODE)),
                           slot.h);
}

/* A leaf has square corners, and a branch round ones. */
static void put_node(qd_ui *ui, qd_rect rect, const qd_diagram_node *node, bool is_focus) {
    const double radius = node->is_leaf ? 0 : NODE_HEIGHT / 2.0;
    const qd_colour edge = node->is_on_way ? QD_YELLOW : QD_VIOLET;
    qd_ui_rounded(ui, rect, radius, edge);
    if (!is_focus) {
        qd_ui_rounded(ui, qd_rect_inset(rect, qd_ui_px(ui, 1), qd_ui_px(ui, 1)), radius,
                      node->is_leaf ? QD_WELL : QD_CONTROL);
    }
    const qd_number_text count = qd_number_grouped(node->total);
    if (qd_ui_width(ui, QD_FONT_SMALL, count.text) <= rect.w) {
        qd_ui_text(ui, rect, (qd_pen){QD_FONT_SMALL, is_focus ? QD_WELL : QD_INK, QD_ALIGN_CENTRE},
                   count.text);
    }
}

/* The children of one node hang from a bar. Those of several would share it, so they get slopes. */
static void put_edges(qd_ui *ui, qd_rect rect, const qd_diagram_row *row, bool is_on_way) {
    const bool has_one_parent = row->nodes[0].parent == row->nodes[row->count - 1].parent;
    const qd_colour colour = is_on_way ? QD_YELLOW : QD_WALL_EDGE;
    for (uint32_t column = 0; column < row->count; column++) {
        const qd_diagram_node *node = &row->nodes[column];
        const qd_rect above = place_of(ui, rect, row[-1].count, node->parent);
        const qd_rect place = place_of(ui, rect, row->count, column);
        const qd_vec2 from = {above.x + above.w / 2.0, rect.y};
        const qd_vec2 to = {place.x + place.w / 2.0, place.y};
        const double bar = (from.y + to.y) / 2;
        if (node->is_on_way == is_on_way && has_one_parent) {
            qd_ui_line(ui, from, (qd_vec2){from.x, bar}, colour);
            qd_ui_line(ui, (qd_vec2){from.x, bar}, (qd_vec2){to.x, bar}, colour);
            qd_ui_line(ui, (qd_vec2){to.x, bar}, to, colour);
        } else if (node->is_on_way == is_on_way) {
            qd_ui_line(ui, from, to, colour);
        }
    }
}

static void put_row(qd_ui *ui, qd_rect rect, const qd_tree_diagram *tree, uint32_t depth) {
    const qd_diagram_row *row = &tree->rows[depth];
    qd_rect label = qd_cut_left(&rect, qd_ui_px(ui, DEPTH_WIDTH));
    qd_cut_top(&label, qd_ui_px(ui, EDGE_HEIGHT));
    qd_ui_text(ui, label, (qd_pen){QD_FONT_SMALL, QD_INK_FAINT, QD_ALIGN_LEFT},
               qd_line_of("%u", depth).text);
    if (depth > 0) {
        put_edges(ui, rect, row, false);
        put_edges(ui, rect, row, true);
    }
    for (uint32_t column = 0; column < row->count; column++) {
        const qd_diagram_node *node = &row->nodes[column];
        const qd_rect place = place_of(ui, rect, row->count, column);
        put_node(ui, place, node, node->is_on_way && depth + 1 == tree->focus.length);
        /* With no gap between rows, the mouse can go down the tree without leaving it. */
        const int pitch = rect.w / (int)row->count;
        qd_ui_control(ui, (qd_control){{rect.x + (int)column * pitch, rect.y, pitch, rect.h},
                                       QD_ACT_SET_NODE,
                                       .amount = depth * QD_DIAGRAM_COLUMNS + column});
    }
}

void qd_layout_tree(qd_list *list, const qd_frame *frame) {
    const qd_tree_diagram *tree = &frame->tree;
    const int height = qd_ui_px(list->ui, EDGE_HEIGHT) + qd_ui_px(list->ui, NODE_HEIGHT);
    for (uint32_t depth = 0; depth < qd_min_u32(tree->levels, QD_DIAGRAM_ROWS); depth++) {
        const bool has_nodes = tree->rows[depth].count > 0;
        qd_rect rect;
        if ((has_nodes || (depth < STEADY_ROWS && !frame->is_paused)) &&
            qd_list_row(list, height, &rect) && has_nodes) {
            put_row(list->ui, rect, tree, depth);
        }
    }
    qd_rect gap;
    (void)qd_list_row(list, tree->levels > 0 ? qd_ui_px(list->ui, QD_GAP) : 0, &gap);
}
