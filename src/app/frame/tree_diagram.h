/* The part of a broad phase's tree that is drawn as a diagram: each row has the children of the
 * row above, or where those are too many, the children of the node on the way to the focus. */
#ifndef QD_APP_FRAME_TREE_DIAGRAM_H
#define QD_APP_FRAME_TREE_DIAGRAM_H

#include <quadrille/base.h>

enum {
    QD_DIAGRAM_ROWS = 32,
    QD_DIAGRAM_COLUMNS = 8
};

/* Names a node by which child to take at each depth, so that it lasts while the tree changes. */
typedef struct qd_tree_path {
    uint8_t length; /* 1 for the root, whose turn is 0; 0 names no node */
    uint8_t turns[QD_DIAGRAM_ROWS];
} qd_tree_path;

typedef struct qd_diagram_node {
    uint32_t total; /* boxes in it and below */
    uint8_t parent; /* its column in the row above */
    uint8_t turn;   /* which of that one's children it is */
    bool is_leaf;
    bool is_on_way; /* to the focus */
} qd_diagram_node;

typedef struct qd_diagram_row {
    uint32_t count;
    qd_diagram_node nodes[QD_DIAGRAM_COLUMNS];
} qd_diagram_row;

typedef struct qd_tree_diagram {
    uint32_t levels; /* of the whole tree; 0 if there is no diagram */
    qd_tree_path focus;
    qd_diagram_row rows[QD_DIAGRAM_ROWS];
} qd_tree_diagram;

#endif
