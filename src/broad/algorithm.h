/* The table that a broad-phase algorithm fills in. An algorithm sees only rounded boxes; the exact
 * test, the stationary cache, periodic wrapping and threads for pairs are written once, above. */
#ifndef QD_BROAD_ALGORITHM_H
#define QD_BROAD_ALGORITHM_H

#include "base/jobs.h"
#include "base/memory.h"
#include "base/text.h"
#include "geom/box.h"

#include <quadrille/inspect.h>

enum {
    QD_SINK_BATCH = 1024,
    QD_SINK_SLACK = 64 /* a kernel may write this many pairs past a full batch */
};

/* The places of a tree's parameters. */
enum {
    QD_TREE_LEAF,
    QD_TREE_DEPTH
};

typedef struct qd_algorithm_setup {
    qd_memory *memory;
    qd_jobs jobs;
    qd_interrupt interrupt;
    qd_kernels kernels;                   /* never QD_KERNELS_BEST */
    double parameters[QD_MAX_PARAMETERS]; /* in the order of the algorithm's list */
    const qd_broad_plugin *plugin;
} qd_algorithm_setup;

/* The box of a hole: an item that is left out. Only an algorithm with `update` is given any. */
#define QD_NOWHERE ((qd_box32){INFINITY, INFINITY, -INFINITY, -INFINITY})

static inline bool qd_is_nowhere(qd_box32 box) {
    return box.min_x > box.max_x;
}

static inline bool qd_box32_equal(qd_box32 a, qd_box32 b) {
    return a.min_x == b.min_x && a.min_y == b.min_y && a.max_x == b.max_x && a.max_y == b.max_y;
}

/* The arrays stay valid and unchanged until the next build. */
typedef struct qd_build_input {
    const qd_box32 *boxes;
    const qd_box *exact; /* NULL unless the algorithm sets needs_exact */
    uint32_t count;
    qd_box32 space; /* where the boxes belong, such as a world's box; all zero if nobody says */
} qd_build_input;

static inline bool qd_build_has_space(const qd_build_input *input) {
    return input->space.max_x > input->space.min_x && input->space.max_y > input->space.min_y;
}

/* A qd_cell as an algorithm sees it. */
typedef struct qd_cell32 {
    qd_box32 box;
    uint32_t depth;
    uint32_t load;         /* how many items it holds itself; 0 for one that only has children */
    const uint32_t *items; /* `load` of them, valid during the callback */
    bool is_leaf;
    bool is_scanline; /* no part of the structure, but where a sweep has got to */
} qd_cell32;

/* Returns false to skip the cell's children. */
typedef bool qd_cell32_fn(void *user, const qd_cell32 *cell);

/* Watches the real search at work. Either function may be NULL. */
typedef struct qd_observer {
    void (*entered)(void *user, const qd_cell32 *cell);
    void (*tested)(void *user, uint32_t item, const uint32_t *others, uint32_t count);
    void *user;
} qd_observer;

/* Where one lane's pairs go, either way round. */
typedef struct qd_sink qd_sink;
struct qd_sink {
    uint32_t count;
    uint32_t lane;
    uint64_t tests;              /* the algorithm adds each box-against-box test */
    uint64_t nonsense;           /* pairs from a plugin that named no two boxes */
    bool is_endless;             /* a plugin was stopped for going round in circles */
    const qd_observer *observer; /* NULL unless somebody is looking */
    /* Empties `pairs` and polls the interrupt; false means stop. An algorithm that can test for
     * milliseconds without filling a batch calls it now and then anyway. */
    bool (*flush)(qd_sink *sink);
    void *owner;
    qd_pair pairs[QD_SINK_BATCH + QD_SINK_SLACK];
};

static inline bool qd_sink_add(qd_sink *sink, uint32_t a, uint32_t b) {
    sink->pairs[sink->count++] = (qd_pair){a, b};
    return sink->count < QD_SINK_BATCH || sink->flush(sink);
}

/* What a caller keeps for an item, and will read if the item is reported. */
typedef struct qd_record {
    unsigned char bytes[QD_CACHE_LINE];
} qd_record;

typedef struct qd_box_query {
    qd_box32 box;
    qd_item_fn *report;
    void *user;
    const qd_observer *observer; /* may be NULL; told of each cell entered */
    uint64_t *tests;             /* may be NULL; see qd_query_add_tests */
    const qd_record *records;    /* may be NULL; by item, to be fetched ahead */
} qd_box_query;

/* A descent's coordinates stay within this, so that their squares are finite. */
#define QD_DESCENT_RANGE 0x1p60F

/* A search in order of cost: the squared distance from `from`, or the time at which `from`, moving
 * along a ray, meets a box. descent.h fills it in. */
typedef struct qd_descent {
    qd_box32 from;
    /* A ray's time for each unit of x and y; rounded up for leaving a box. */
    float enter_x, enter_y, leave_x, leave_y;
    float limit; /* of the cost; `report` may lower it */
    qd_item_fn *report;
    void *user;
    const qd_record *records; /* as in a box query */
} qd_descent;

static inline void qd_query_add_tests(const qd_box_query *query, uint32_t tests) {
    if (query->tests != NULL) {
        *query->tests += tests;
    }
}

typedef struct qd_algorithm {
    qd_algorithm_info info;
    bool needs_exact;

    size_t size; /* of `self`, which begins with its qd_algorithm_setup and is otherwise zero */
    /* May update what it built before; `count` is never 0. After a failure only `build` and
     * `release` are called. */
    qd_status (*build)(void *self, const qd_build_input *input);
    /* Reports exactly the pairs of `part` whose rounded boxes overlap; over all parts, each once.
     * Parts may run at the same time, each with its own sink. False if the sink said stop. */
    bool (*pairs)(void *self, uint32_t part, qd_sink *sink);

    /* The rest may be NULL. */
    void (*release)(void *self); /* frees what `self` points to */
    uint32_t (*part_count)(const void *self);
    /* Reports each overlapping item once, changing nothing. False if `report` said stop. */
    bool (*query)(const void *self, const qd_box_query *query);
    /* After a build: the listed items, at least one, have new boxes or are new. Its cost follows
     * their number. An algorithm that has this also has `query`, and may fail as `build` does. */
    qd_status (*update)(void *self, const qd_build_input *input, const uint32_t *items,
                        uint32_t count);
    /* Each reports every item whose cost is within the limit, once, and the cheap ones early.
     * False, with nothing reported, if it holds a box beyond QD_DESCENT_RANGE. */
    bool (*ray)(const void *self, const qd_descent *descent);
    bool (*nearest)(const void *self, const qd_descent *descent);
    /* For tests and debugging: the first rule of its structure that is broken, or NULL. */
    const char *(*validate)(const void *self, const qd_build_input *input);
    /* Visits the cells that touch `view`, parents first, in the order that they were made. */
    void (*cells)(const void *self, qd_box32 view, qd_cell32_fn *visit, void *user);
    /* Fills in what its cells do not say. A plain tree needs none. */
    void (*summarise)(const void *self, qd_summary *summary);
    /* Why two boxes were or were not tested, where their cells do not say it. */
    qd_reason (*why)(const void *self, qd_box32 a, qd_box32 b);
} qd_algorithm;

#endif
