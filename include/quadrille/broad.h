/* A broad phase: give it your items and a function that bounds one, and it finds every pair whose
 * boxes overlap, each once. It knows nothing else about them. */
#ifndef QUADRILLE_BROAD_H
#define QUADRILLE_BROAD_H

#include <quadrille/base.h>

/* Two items, by their place in the list. a < b. */
typedef struct qd_pair {
    uint32_t a, b;
} qd_pair;

typedef qd_box qd_bounds_fn(const void *items, uint32_t index);
/* Each returns false to stop early. */
typedef bool qd_pairs_fn(void *user, const qd_pair *pairs, uint32_t count);
typedef bool qd_item_fn(void *user, uint32_t index);

typedef enum qd_cell_kind {
    QD_CELL_MAIN,    /* of the structure that each build makes */
    QD_CELL_STILL,   /* of the same algorithm over the cache's stationary boxes */
    QD_CELL_PATCH,   /* the cache's list of the stationary boxes near one place */
    QD_CELL_SCANLINE /* where a sweep has got to */
} qd_cell_kind;

/* A piece of a broad phase's structure: a node of a tree, or a square of a grid. */
typedef struct qd_cell {
    qd_box box;     /* an outer cell may reach very far */
    uint32_t depth; /* 0 for a root */
    uint32_t load;  /* boxes that it holds itself */
    bool is_leaf;
    qd_cell_kind kind;
} qd_cell;

/* Returns false to skip the cell's children, where there is a choice. */
typedef bool qd_cell_fn(void *user, const qd_cell *cell);

/* An algorithm of your own. It answers no queries, and may be made more than once. Fill it in by
 * name: by position also works, but -Wextra then warns of fields that later releases add. */
typedef struct qd_broad_plugin {
    size_t struct_size;
    const char *name;
    void *(*create)(void); /* NULL is failure */
    void (*destroy)(void *self);
    /* `boxes` stays valid until the next build. False means out of memory. */
    bool (*build)(void *self, const qd_box *boxes, uint32_t count);
    /* Reports each overlapping pair once, either way round, until `report` returns false. */
    void (*pairs)(void *self, qd_pairs_fn *report, void *user);
    /* May be NULL. Visits its cells, parents first, so that they can be drawn. The library sets
     * their `kind`, and leaves out those that are not in view. */
    void (*cells)(const void *self, qd_cell_fn *visit, void *user);
} qd_broad_plugin;

/* The built-in algorithms' names, from 0; NULL past the last. Any thread. */
QD_API const char *qd_broad_algorithm_name(uint32_t index);

/* Every algorithm also takes the key `cache`: on, off or auto. The cache remembers the pairs among
 * boxes that stay still from build to build, and `auto`, the default, uses it where it pays. */
typedef struct qd_broad_def {
    size_t struct_size;
    const char *algorithm;         /* "NAME" or "NAME:key=value,..."; NULL means "quadtree" */
    const qd_broad_plugin *plugin; /* one more name to choose; must outlive the broad phase */
    qd_allocator allocator;
    qd_jobs jobs;
    qd_interrupt interrupt;
    qd_kernels kernels;
} qd_broad_def;

static inline qd_broad_def qd_broad_def_default(void) {
    qd_broad_def def = QD_ZERO;
    def.struct_size = sizeof def;
    return def;
}

typedef struct qd_broad qd_broad;

QD_API qd_status qd_broad_create(const qd_broad_def *def, qd_broad **broad, qd_error *error);
QD_API void qd_broad_destroy(qd_broad *broad);

/* Replaces the contents. Calls `bounds` once for each index below `count`, on this thread, and
 * keeps only the boxes. A box that is not finite or has a negative size is refused by index.
 * After a failure the broad phase is empty. */
QD_API qd_status qd_broad_build(qd_broad *broad, const void *items, uint32_t count,
                                qd_bounds_fn *bounds, qd_error *error);

/* Reports the pairs in batches, in no particular order, on this thread. `report` may query
 * the broad phase, but not build it. */
QD_API qd_status qd_broad_pairs(qd_broad *broad, qd_pairs_fn *report, void *user, qd_error *error);

/* The same pairs in order of a and then of b, in memory that grows only with the boxes. */
QD_API qd_status qd_broad_pairs_in_order(qd_broad *broad, qd_pairs_fn *report, void *user,
                                         qd_error *error);

/* Finds the pairs, on every lane of its jobs, for the sake of qd_broad_get_stats alone. */
QD_API qd_status qd_broad_count_pairs(qd_broad *broad, qd_error *error);

/* Reports each item that overlaps `box`, once. May be called from inside any callback. */
QD_API void qd_broad_query_box(const qd_broad *broad, qd_box box, qd_item_fn *report, void *user);

/* About the latest build and search for pairs. Later releases may add fields at the end. */
typedef struct qd_broad_stats {
    uint64_t tests; /* box against box */
    uint64_t pairs;
    uint64_t bytes;       /* held now */
    uint64_t allocations; /* since it was created */
} qd_broad_stats;

/* The broad phase owns the result. */
QD_API const qd_broad_stats *qd_broad_get_stats(const qd_broad *broad);

#endif
