/* Counts items and cells as it marks them, and keeps the first items to name. */
#ifndef QD_APP_OVERLAYS_MARKED_H
#define QD_APP_OVERLAYS_MARKED_H

#include "app/overlays/inspector.h"

enum {
    QD_NAMES_LISTED = 8
};

typedef struct qd_marked {
    qd_overlay_context *context;
    qd_meaning cell_meaning;
    double cell_weight;
    uint32_t subject; /* the item that the others were tested against */
    uint32_t cells, deepest, count, overlaps;
    uint32_t first[QD_NAMES_LISTED];
} qd_marked;

/* A qd_cell_fn over a qd_marked. */
bool qd_marked_cell(void *user, const qd_cell *cell);
void qd_marked_item(qd_marked *marked, uint32_t item, qd_meaning meaning, double weight);
/* Ends a sentence with the names. */
void qd_marked_describe(qd_text *text, const qd_marked *marked);

#endif
