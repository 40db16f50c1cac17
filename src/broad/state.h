/* What a qd_broad holds. Only for the files of this folder. */
#ifndef QD_BROAD_STATE_H
#define QD_BROAD_STATE_H

#include "base/error.h"
#include "broad/cache/cache.h"
#include "broad/packed.h"
#include "broad/registry.h"
#include "geom/survey.h"
#include "geom/wrap.h"

enum {
    QD_BROAD_MOST_ITEMS = 1 << 28
};

struct qd_broad {
    qd_memory memory;
    qd_spec spec;
    const qd_algorithm *algorithm;
    qd_algorithm_setup setup;
    bool tests_corners_only;

    qd_packed_boxes input; /* the caller's if `is_packed`; else it points to the arrays below */
    bool is_packed;
    QD_ARRAY(qd_box) exact;
    QD_ARRAY(qd_box32) rounded;
    uint32_t holes; /* items that are left out; see qd_box_source */
    qd_vec2 origin; /* taken off before rounding, since floats are coarse far from zero */
    double spacing; /* from the last survey: how far a query should look at first */
    uint32_t builds_since_survey;
    uint64_t updates_since_survey;

    qd_structure moving; /* everything, while the cache is off */
    qd_cache cache;
    qd_broad_stats stats;
    qd_plugin_faults plugin_faults;
};

static inline qd_box qd_broad_box(const qd_broad *broad, uint32_t item) {
    return broad->is_packed ? broad->input.bounds(broad->input.items, item)
                            : broad->exact.items[item];
}

static inline uint32_t qd_broad_present(const qd_broad *broad) {
    return broad->input.count - broad->holes;
}

/* Whether a build from a list of changes costs only as much as they do. */
static inline bool qd_broad_updates_in_place(const qd_broad *broad) {
    return broad->algorithm->update != NULL && broad->spec.cache != QD_CACHE_ON;
}

/* Rounding keeps order, so only edges that rounded to the same float can be in doubt. */
static inline bool qd_surely_overlap(qd_box32 a, qd_box32 b) {
    return (a.min_x < b.max_x) & (b.min_x < a.max_x) & (a.min_y < b.max_y) & (b.min_y < a.max_y);
}

static inline qd_box32 qd_broad_round(const qd_broad *broad, qd_box box) {
    return qd_box_round((qd_box){qd_sub(box.min, broad->origin), qd_sub(box.max, broad->origin)});
}

static inline qd_cell qd_broad_cell(const qd_broad *broad, qd_cell_kind kind,
                                    const qd_cell32 *cell) {
    return (qd_cell){qd_box_shifted(qd_box32_widen(cell->box), broad->origin), cell->depth,
                     cell->load, cell->is_leaf, cell->is_scanline ? QD_CELL_SCANLINE : kind};
}

/* The still structure keeps an entry for an item that has since moved or gone; it must be ignored.
 */
static inline bool qd_broad_is_cached(const qd_broad *broad, uint32_t item) {
    return broad->is_packed ? item < broad->cache.members
                            : broad->cache.rests.items[item] == QD_REST_CACHED;
}

qd_survey qd_broad_survey(const qd_broad *broad);

/* Whether the rounded boxes overlap, which is all that one test can tell. */
static inline bool qd_broad_test_hits(const qd_broad *broad, uint32_t a, uint32_t b) {
    const qd_box32 *boxes = broad->input.boxes;
    return qd_box32_overlaps(boxes[a], boxes[b]) ||
           (qd_wraps(broad->input.period) &&
            qd_wrap_overlaps(qd_box32_widen(boxes[a]), qd_box32_widen(boxes[b]),
                             broad->input.period));
}

/* Whether two items are a pair that ought to be reported. */
static inline bool qd_broad_is_pair(const qd_broad *broad, uint32_t a, uint32_t b) {
    return qd_max_u32(a, b) >= broad->input.static_count &&
           qd_wrap_overlaps(qd_broad_box(broad, a), qd_broad_box(broad, b), broad->input.period);
}

/* An account for work that looks at the broad phase, and so should not show in its figures. */
static inline qd_memory qd_broad_side_account(const qd_broad *broad) {
    return (qd_memory){.allocator = broad->memory.allocator};
}

/* The caller's items. */
typedef struct qd_box_source {
    const void *items;
    uint32_t count;
    qd_bounds_fn *bounds;
    /* Unless NULL: each that is new or may have moved since the last build. No other is read.
     * Its box may be QD_BOX_EMPTY, which makes it a hole. A broad phase that has been given a list
     * is always given one, and its count never falls. */
    const uint32_t *listed;
    uint32_t listed_count;
} qd_box_source;

/* Whether so many changes cost more to make in place than a build does. */
static inline bool qd_broad_is_worth_rebuilding(uint32_t boxes, uint32_t changes) {
    return changes > 8 + boxes / 6;
}

/* Takes up another algorithm, and keeps the boxes. It must be built again before it is used. */
void qd_broad_switch(qd_broad *broad, const qd_spec *spec);

/* As qd_broad_build. */
qd_status qd_broad_build_from(qd_broad *broad, const qd_box_source *source, qd_error *error);

/* Fills `exact`, `rounded`, `input` and the cache's rests, and keeps the origin near the boxes. */
qd_status qd_broad_gather(qd_broad *broad, const qd_box_source *source, qd_error *error);

/* For tests and debugging: the first rule that a structure breaks, or NULL. */
const char *qd_broad_validate(const qd_broad *broad);

/* For a box that is not valid. */
qd_status qd_broad_refuse_box(const char *name, qd_box box, qd_error *error);

/* Brings `bytes` and `allocations` up to date. */
void qd_broad_note_memory(qd_broad *broad);

#endif
