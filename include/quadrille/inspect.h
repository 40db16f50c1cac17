/* Looking inside a broad phase: its cells, whether its pairs are right, and what it costs and why.
 *
 * Everything here reads the real structure as the last build left it, or watches the real search
 * run again, and speaks in your coordinates and item numbers. None of it changes results or stats,
 * and it costs nothing until it is called. Functions that take a broad phase without const search
 * again, on this thread, and heed its interrupt. For a world, call qd_world_build_broad and use
 * qd_world_broad; qd_world_cells needs neither.
 *
 * Enums may gain values at their end. A struct keeps its layout, unless it has a struct_size or
 * says that it may grow. */
#ifndef QUADRILLE_INSPECT_H
#define QUADRILLE_INSPECT_H

#include <quadrille/index.h>

/* ---- Algorithms and their parameters. Any thread. ---- */

enum {
    QD_MAX_PARAMETERS = 8,
    QD_SPEC_SIZE = 192
};

/* A number that "NAME:key=value" can set. */
typedef struct qd_parameter {
    const char *key; /* "leaf", "depth" or "cell" */
    const char *summary;
    double usual, least, most; /* a usual value of 0 means "chosen from the data" */
    bool whole;
} qd_parameter;

/* The library owns these. Later releases may add fields at the end. */
typedef struct qd_algorithm_info {
    const char *name;
    const char *summary; /* one line, for a menu */
    const qd_parameter *parameters;
    uint32_t parameter_count;
    bool is_quadratic; /* always tests everything against everything */
    bool is_plugin;
} qd_algorithm_info;

typedef enum qd_cache_mode {
    QD_CACHE_AUTO, /* where it pays; never for a plugin, whose author wants to see it do the work */
    QD_CACHE_OFF,
    QD_CACHE_ON /* whenever a box has stayed still */
} qd_cache_mode;

/* An algorithm and its settings: what the text "NAME:key=value,..." says. */
typedef struct qd_spec {
    const qd_algorithm_info *algorithm;
    const char *name; /* for a plugin, its own */
    uint32_t index;
    double parameters[QD_MAX_PARAMETERS]; /* in the order of the algorithm's */
    qd_cache_mode cache;
} qd_spec;

typedef struct qd_spec_text {
    char text[QD_SPEC_SIZE];
} qd_spec_text;

/* The default is first. `plugin`, which may be NULL, comes after the built-in algorithms. */
QD_API uint32_t qd_spec_count(const qd_broad_plugin *plugin);
/* With the usual parameters. `index` is below qd_spec_count. */
QD_API qd_spec qd_spec_at(uint32_t index, const qd_broad_plugin *plugin);
/* Refuses what qd_broad_create would. `text` may be NULL, for the default. */
QD_API qd_status qd_spec_parse(const char *text, const qd_broad_plugin *plugin, qd_spec *spec,
                               qd_error *error);
/* The text for a def. Settings at their usual value are left out. */
QD_API qd_spec_text qd_spec_format(const qd_spec *spec);
/* The place of `key` in spec->parameters, or -1 if the algorithm has none. */
QD_API int qd_spec_find(const qd_spec *spec, const char *key);

/* ---- What a broad phase holds ---- */

/* The broad phase owns the result. */
QD_API const qd_spec *qd_broad_spec(const qd_broad *broad);
QD_API uint32_t qd_broad_count(const qd_broad *broad);
/* The first this many items, a world's static bodies, never pair with each other. */
QD_API uint32_t qd_broad_static_count(const qd_broad *broad);
/* How many boxes the stationary cache holds; 0 while it is off. */
QD_API uint32_t qd_broad_cached_count(const qd_broad *broad);
/* `item` is below qd_broad_count. */
QD_API qd_box qd_broad_item_box(const qd_broad *broad, uint32_t item);

/* The cells that touch `view`, which may be infinite, parents first. Brute force has none. */
QD_API void qd_broad_cells(const qd_broad *broad, qd_box view, qd_cell_fn *visit, void *user);
/* The same, and after each cell for which `visit` returns true, the items that it holds itself,
 * until `report` returns false. A plugin does not say which those are. */
QD_API void qd_broad_contents(const qd_broad *broad, qd_box view, qd_cell_fn *visit,
                              qd_item_fn *report, void *user);
/* The cells that hold `item`. A plugin does not say. */
QD_API void qd_broad_cells_of(const qd_broad *broad, uint32_t item, qd_cell_fn *visit, void *user);
/* An index's cells, after a qd_index_refresh, which is all that can fail. */
QD_API qd_status qd_index_cells(qd_index *index, qd_box view, qd_cell_fn *visit, void *user,
                                qd_error *error);

typedef enum qd_structure_kind {
    QD_STRUCTURE_NONE, /* brute force, a plugin that shows no cells, or no boxes */
    QD_STRUCTURE_TREE,
    QD_STRUCTURE_UPDATED_TREE, /* kept from build to build, with boxes moved between its cells */
    QD_STRUCTURE_GRID,
    QD_STRUCTURE_SWEEP_ON_X, /* a scanline moves along x, with an interval tree on y */
    QD_STRUCTURE_SWEEP_ON_Y
} qd_structure_kind;

/* What an algorithm made of the boxes. Fields that do not apply are zero. */
typedef struct qd_summary {
    size_t struct_size;
    qd_structure_kind kind;
    const qd_algorithm_info *chosen; /* by `auto` */
    uint32_t copies;                 /* of boxes that cross the edge of a space that wraps */
    uint32_t leaves, depth, fullest; /* of any tree; `fullest` is the greatest load */
    uint32_t refits;                 /* of a tree, since it was last built afresh */
    uint32_t moved;                  /* boxes of an updated tree that have just changed cell */
    uint32_t rows;                   /* of a grid, that hold boxes */
    double cell_size;                /* of a grid; infinite if it is one cell */
} qd_summary;

static inline qd_summary qd_summary_default(void) {
    qd_summary summary = QD_ZERO;
    summary.struct_size = sizeof summary;
    return summary;
}

/* `kind` is QD_CELL_MAIN, or QD_CELL_STILL for the stationary cache's structure. */
QD_API void qd_broad_summarise(const qd_broad *broad, qd_cell_kind kind, qd_summary *summary);

/* A copy of a broad phase's boxes that keeps, for a world's, which are static and how space wraps:
 * to try other algorithms on the very same work. `allocator` may be NULL. */
typedef struct qd_capture qd_capture;

QD_API qd_status qd_capture_create(const qd_broad *broad, const qd_allocator *allocator,
                                   qd_capture **capture, qd_error *error);
QD_API void qd_capture_destroy(qd_capture *capture);
/* By item. The capture owns them. */
QD_API const qd_box *qd_capture_boxes(const qd_capture *capture, uint32_t *count);
/* As qd_broad_build. Keep the capture for as long as you use what was built from it. */
QD_API qd_status qd_broad_build_captured(qd_broad *broad, const qd_capture *capture,
                                         qd_error *error);

/* ---- Verification against brute force, in memory that does not grow with the pairs ---- */

typedef enum qd_fault_kind {
    QD_FAULT_MISSED,
    QD_FAULT_EXTRA,
    QD_FAULT_REPEATED
} qd_fault_kind;

typedef struct qd_fault {
    qd_fault_kind kind;
    qd_pair pair;
} qd_fault;

enum {
    QD_FAULTS_LISTED = 256
};

typedef struct qd_verdict {
    bool is_right;
    uint64_t true_pairs;
    uint64_t missed, extra, repeated;
    uint64_t nonsense; /* a plugin's pairs of a box with itself, or with one that does not exist */
    bool is_partial;   /* the faults were too many to count them all */
    uint32_t fault_count;
    qd_fault faults[QD_FAULTS_LISTED]; /* the first ones */
} qd_verdict;

/* A wrong pair is not a failure of the call: see verdict->is_right. */
QD_API qd_status qd_broad_verify(qd_broad *broad, qd_verdict *verdict, qd_error *error);
/* Refreshes first. Of the pairs before layers are applied; a fault names its handles' slots. */
QD_API qd_status qd_index_verify(qd_index *index, qd_verdict *verdict, qd_error *error);

/* qd_broad_verify in two halves, to check many broad phases that hold the same boxes. */
typedef struct qd_truth qd_truth;

QD_API qd_status qd_truth_create(const qd_broad *broad, qd_truth **truth, qd_error *error);
QD_API void qd_truth_destroy(qd_truth *truth);
QD_API uint64_t qd_truth_pairs(const qd_truth *truth);
QD_API qd_status qd_truth_check(const qd_truth *truth, qd_broad *broad, qd_verdict *verdict,
                                qd_error *error);

typedef enum qd_shrink_outcome {
    QD_SHRUNK_MINIMAL,  /* without any one of the boxes, the pairs are right */
    QD_SHRUNK_PARTLY,   /* still wrong, but the search for fewer ran out of its budget */
    QD_SHRUNK_NOT_ALONE /* a new broad phase gets these boxes right: earlier builds play a part */
} qd_shrink_outcome;

/* Finds a few of the boxes on which a new broad phase of the same kind still goes wrong. `items`
 * has room for qd_broad_count of them, and gets `count`, in order. */
QD_API qd_status qd_broad_shrink(const qd_broad *broad, uint32_t *items, uint32_t *count,
                                 qd_shrink_outcome *outcome, qd_error *error);

/* What is plainly wrong in all that a plugin has reported, and is noticed without verifying. */
typedef struct qd_plugin_faults {
    uint64_t nonsense; /* as in a verdict */
    bool is_endless;   /* it kept repeating itself, and was stopped */
} qd_plugin_faults;

QD_API qd_plugin_faults qd_broad_plugin_faults(const qd_broad *broad);

/* ---- Watching the search. A plugin's tests cannot be seen. ---- */

/* Reports each item that `item` was tested against, once, in order. */
QD_API qd_status qd_broad_tested_against(qd_broad *broad, uint32_t item, qd_item_fn *report,
                                         void *user, qd_error *error);

/* What decided whether two boxes were tested. */
typedef enum qd_reason {
    QD_REASON_UNKNOWN, /* a plugin */
    QD_REASON_BRUTE_FORCE,
    QD_REASON_BOTH_STATIC,
    QD_REASON_BOTH_CACHED,
    QD_REASON_A_CACHED, /* whether the stationary cache lists a as near b */
    QD_REASON_B_CACHED,
    QD_REASON_SAME_CELL,
    QD_REASON_OTHER_CELLS,
    QD_REASON_APART_ON_X, /* a scanline along x leaves one before it meets the other */
    QD_REASON_APART_ON_Y,
    QD_REASON_INTERVAL_TREE /* the scanline crosses both at once, so its tree decides */
} qd_reason;

/* The cell of one box where it met the other, or else that is nearest the other. */
typedef struct qd_nearest_cell {
    qd_cell cell;
    uint32_t among; /* how many cells hold the box */
} qd_nearest_cell;

typedef struct qd_explanation {
    qd_reason reason;
    uint32_t tests, reports; /* how many times the two were tested, and reported as a pair */
    bool overlaps;
    bool is_pair;         /* they overlap, and are not both static */
    double gap;           /* between the boxes */
    qd_cell meeting;      /* where they were first tested, if they were and there are cells */
    qd_nearest_cell a, b; /* for QD_REASON_SAME_CELL and QD_REASON_OTHER_CELLS */
} qd_explanation;

/* The two may be either way round. */
QD_API qd_status qd_broad_explain_pair(qd_broad *broad, qd_pair pair, qd_explanation *explanation,
                                       qd_error *error);

/* Tests that found no overlap, counted where the smaller of the two boxes is. */
typedef struct qd_heat_map {
    qd_box view;
    uint32_t columns, rows;
    float *wasted; /* yours, and filled in: columns * rows of them, row by row */
    float most;    /* filled in: the largest of them */
} qd_heat_map;

QD_API qd_status qd_broad_heat_map(qd_broad *broad, qd_heat_map *map, qd_error *error);

/* The work in order: each split as it was made, then each cell (or place of the scanline, or for
 * brute force each box) as it was searched. */
typedef struct qd_work_step {
    uint32_t number; /* from 0 */
    bool is_split;
    qd_cell cell;
    uint64_t tests, overlaps; /* in this step alone */
} qd_work_step;

typedef struct qd_work_visitor {
    /* Each may be NULL. `step` comes after the step's tests. */
    void (*step)(void *user, const qd_work_step *step);
    void (*tested)(void *user, qd_pair pair, bool overlaps); /* only in step `focus` */
    uint32_t focus;
    void *user;
} qd_work_visitor;

QD_API qd_status qd_broad_replay(qd_broad *broad, const qd_work_visitor *visitor,
                                 uint32_t *step_count, qd_error *error);

/* A query that shows its work. */
typedef struct qd_probe {
    qd_item_fn *report;  /* told of each item that is hit, once */
    qd_cell_fn *visited; /* may be NULL; told of each cell entered; its result is ignored */
    void *user;
    uint64_t tests; /* added to */
} qd_probe;

/* The points origin + t * direction, for t from 0 to `limit`, which may be infinite. */
typedef struct qd_probe_ray {
    qd_vec2 origin, direction;
    double limit; /* `report` may lower it, to skip what lies behind a hit */
} qd_probe_ray;

/* Each returns false if `report` said stop, and may be called from inside any callback. Along a
 * ray, near hits tend to come first; it does not wrap. With a NaN, nothing is hit. */
QD_API bool qd_broad_probe_box(const qd_broad *broad, qd_box box, qd_probe *probe);
QD_API bool qd_broad_probe_ray(const qd_broad *broad, const qd_probe_ray *ray, qd_probe *probe);

/* ---- The diagnosis: what makes it slow ---- */

typedef enum qd_cause {
    QD_CAUSE_NONE,
    QD_CAUSE_BRUTE_FORCE,
    QD_CAUSE_LONG_BOXES,
    QD_CAUSE_LARGE_BOXES,
    QD_CAUSE_PILE,
    QD_CAUSE_OUTLIER,
    QD_CAUSE_PARAMETER, /* a cell size, leaf size or depth that is far off */
    QD_CAUSE_CROWDING,  /* many wasted tests, spread over all the boxes */
    QD_CAUSE_ROUNDING   /* many boxes lie so far from the rest that floats cannot part them */
} qd_cause;

enum {
    QD_WORST_LISTED = 5,
    QD_MOST_FINDINGS = 8
};

typedef struct qd_broad_cost {
    uint64_t tests, cells;
} qd_broad_cost;

typedef struct qd_finding {
    qd_cause cause;
    double share;   /* of the work that is down to it, from 0 to 1 */
    bool is_costly; /* if not, it is there, but this algorithm copes */
    uint32_t boxes; /* how many are to blame; 0 for brute force or a parameter */
    uint32_t worst_count;
    uint32_t worst[QD_WORST_LISTED]; /* items, the worst first */
    /* Of the worst: boxes that it overlaps, its tests, and how far it is from the middle of all. */
    uint32_t first_overlaps;
    uint64_t first_tests;
    double first_distance;
    qd_broad_cost cost, usual_cost; /* for a parameter: as it is set, and by default */
} qd_finding;

typedef struct qd_diagnosis {
    uint64_t tests, pairs;
    /* Boxes that the cache had noticed lying still. That would hide what they cost once they move,
     * so the diagnosis is of a search without it. */
    uint32_t uncached;
    double usual_side; /* of a box; their spacing, if boxes are points */
    qd_vec2 pile;      /* the centre of the pile, if one is found */
    qd_cause cause;    /* that of the first finding if it is costly; else QD_CAUSE_NONE */
    uint32_t finding_count;
    qd_finding findings[QD_MOST_FINDINGS]; /* the costly first, and then by share */
} qd_diagnosis;

/* Costs as much as ten or twenty searches: ask on request, not every frame. */
QD_API qd_status qd_broad_diagnose(qd_broad *broad, qd_diagnosis *diagnosis, qd_error *error);

#endif
