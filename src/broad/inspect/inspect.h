/* Looking inside a broad phase, after a build. Everything here reads the real structure, or
 * watches the real search run again, and speaks in the caller's coordinates and item numbers. None
 * of it changes the results or the figures, and it costs nothing until it is called.
 *
 * Functions that take the broad phase without const run the search again, on this thread, and
 * heed its interrupt. Checking the pairs is in verify.h, and queries with their cells in query.h.
 */
#ifndef QD_BROAD_INSPECT_INSPECT_H
#define QD_BROAD_INSPECT_INSPECT_H

#include "broad/packed.h"
#include "broad/region.h"
#include "broad/registry.h"

/* Says what to call an item: "17", "wall-3". With a NULL qd_names, items go by their numbers. */
typedef struct qd_names {
    void (*add)(void *user, uint32_t item, qd_text *text);
    void *user;
} qd_names;

const qd_spec *qd_broad_spec(const qd_broad *broad);
uint32_t qd_broad_count(const qd_broad *broad);
/* The first this many items never pair with each other. */
uint32_t qd_broad_static_count(const qd_broad *broad);
qd_box qd_broad_item_box(const qd_broad *broad, uint32_t item);
/* How many boxes the stationary cache holds; 0 while it is off. */
uint32_t qd_broad_cached_count(const qd_broad *broad);

/* A few sentences on how space was split. */
void qd_broad_describe(const qd_broad *broad, qd_text *text);

/* The cells that touch `view`, parents first. Brute force and plugins have none. */
void qd_broad_cells(const qd_broad *broad, qd_box view, qd_region_fn *visit, void *user);

/* The cells that hold `item`. */
void qd_broad_cells_of(const qd_broad *broad, uint32_t item, qd_region_fn *visit, void *user);

/* Reports each item that `item` was tested against, once, in order. */
qd_status qd_broad_tested_against(qd_broad *broad, uint32_t item, qd_item_fn *report, void *user,
                                  qd_error *error);

/* One sentence on why two items were or were not tested. */
qd_status qd_broad_explain_pair(qd_broad *broad, qd_pair pair, const qd_names *names, qd_text *text,
                                qd_error *error);

/* Likewise for the boxes of two bodies, which can overlap when the bodies do not. */
qd_status qd_broad_explain_bodies(qd_broad *broad, qd_pair pair, const qd_names *names,
                                  qd_text *text, qd_error *error);

/* Tests that found no overlap, counted where the smaller of the two boxes is. */
typedef struct qd_heat_map {
    qd_box view;
    uint32_t columns, rows;
    float *wasted; /* the caller's; columns * rows of them, row by row */
    float most;    /* the largest of them */
} qd_heat_map;

qd_status qd_broad_heat_map(qd_broad *broad, qd_heat_map *map, qd_error *error);

/* The work of one frame, in order: each split as it was made, then each cell (or place of the
 * scanline, or for brute force each box) as it was searched. */
typedef struct qd_work_step {
    uint32_t number; /* from 0 */
    bool is_split;
    qd_region region;
    uint64_t tests, overlaps; /* in this step alone */
} qd_work_step;

typedef struct qd_work_visitor {
    /* Each may be NULL. `step` comes after the step's tests. */
    void (*step)(void *user, const qd_work_step *step);
    void (*tested)(void *user, qd_pair pair, bool overlaps); /* only in step `focus` */
    uint32_t focus;
    void *user;
} qd_work_visitor;

qd_status qd_broad_replay(qd_broad *broad, const qd_work_visitor *visitor, uint32_t *step_count,
                          qd_error *error);

/* One sentence about a step. */
void qd_work_step_describe(const qd_broad *broad, const qd_work_step *step, qd_text *text);

typedef enum qd_cause {
    QD_CAUSE_NONE,
    QD_CAUSE_BRUTE_FORCE,
    QD_CAUSE_LONG_BOXES,
    QD_CAUSE_LARGE_BOXES,
    QD_CAUSE_PILE,
    QD_CAUSE_OUTLIER,
    QD_CAUSE_PARAMETER, /* a cell size, leaf size or depth that is far off */
    QD_CAUSE_CROWDING   /* many wasted tests, spread over all the boxes */
} qd_cause;

enum {
    QD_WORST_LISTED = 5,
    QD_FINDING_SIZE = 512,
    QD_MOST_FINDINGS = 6
};

typedef struct qd_finding {
    qd_cause cause;
    double share;   /* of the work that is down to it, from 0 to 1 */
    bool is_costly; /* if not, it is there, but this algorithm copes */
    uint32_t worst_count;
    uint32_t worst[QD_WORST_LISTED]; /* items, the worst first */
    char what[QD_FINDING_SIZE];      /* sentences, with figures and names */
    char advice[QD_FINDING_SIZE];
} qd_finding;

typedef struct qd_diagnosis {
    uint64_t tests, pairs;
    /* Boxes that the cache had noticed lying still. That would hide what they cost once they move,
     * so the diagnosis is of a search without it. */
    uint32_t uncached;
    qd_cause cause; /* that of the first finding if it is costly; else QD_CAUSE_NONE */
    uint32_t finding_count;
    qd_finding findings[QD_MOST_FINDINGS]; /* the largest share first */
} qd_diagnosis;

/* Costs as much as ten or twenty searches: ask on request, not every frame. */
qd_status qd_broad_diagnose(qd_broad *broad, const qd_names *names, qd_diagnosis *diagnosis,
                            qd_error *error);

/* The whole diagnosis as lines of plain sentences, each ending in a newline. */
void qd_diagnosis_describe(const qd_diagnosis *diagnosis, qd_text *text);

/* Names for scripts: "none", "long-boxes", "pile"... */
const char *qd_cause_name(qd_cause cause);

#endif
