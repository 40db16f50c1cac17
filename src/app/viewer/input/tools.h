/* What the cursor does in the world, with each tool. */
#ifndef QD_APP_VIEWER_INPUT_TOOLS_H
#define QD_APP_VIEWER_INPUT_TOOLS_H

#include "app/viewer/viewer.h"

/* Each function may be NULL, and finds its places in the viewer's cursor. */
typedef struct qd_tool_table {
    qd_action action; /* that chooses it */
    qd_icon icon;
    const char *name;
    const char *hint;
    bool shows_arrow; /* while dragging */
    void (*press)(qd_viewer *viewer);
    void (*click)(qd_viewer *viewer); /* let go where it was pressed */
    void (*begin_drag)(qd_viewer *viewer);
    void (*drag)(qd_viewer *viewer, qd_vec2 before);
    void (*end_drag)(qd_viewer *viewer, qd_vec2 velocity);
} qd_tool_table;

/* One with no `click` is only for dragging. */
extern const qd_tool_table qd_tools[QD_TOOL_COUNT];

/* What the cost tool paints. Adding 1 to the viewer's brush goes round a few costs. */
double qd_brush_cost(const qd_viewer *viewer);

/* The select and search tools take hold of a watched search's start or goal when pressed on it. */
void qd_tool_note_end(qd_viewer *viewer);
/* The chosen tool, or what stands in for it while it holds such an end. */
const qd_tool_table *qd_tool_in_hand(const qd_viewer *viewer);

#endif
