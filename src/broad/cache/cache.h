/* The stationary cache. Boxes that stay still go in a structure of their own, which is built
 * rarely, and their pairs are remembered. Each build then handles only the rest. */
#ifndef QD_BROAD_CACHE_CACHE_H
#define QD_BROAD_CACHE_CACHE_H

#include "broad/cache/patches.h"
#include "broad/structure.h"

/* An item's rest is the number of builds since it moved, up to QD_REST_LONGEST, or QD_REST_CACHED
 * while it is in the still structure, or QD_REST_HOLE while it is left out. */
enum {
    QD_REST_LONGEST = 253,
    QD_REST_HOLE = 254,
    QD_REST_CACHED = 255
};

typedef struct qd_cache {
    qd_structure still; /* empty while the cache is off */
    qd_patches patches;
    QD_ARRAY(qd_pair) pairs; /* of items in `still` */
    uint32_t members;        /* items in `still` that have not moved since */

    /* When it notices for itself what stays still. `rests` never shrinks; past the count it is 0.
     */
    QD_ARRAY(uint8_t) rests;
    uint32_t patience; /* the rest that earns a place; it grows when refilling does not pay */
    uint64_t saved;    /* boxes that builds have been spared since the last refill */
    uint64_t missed;   /* and those that a refill would have spared too */

    /* When the caller says what stays still. */
    uint64_t static_version;
    uint32_t static_count;
    uint32_t version_age; /* builds since the version changed */
    bool is_restless;

    /* When the structure is updated in place, and `still` is not used. */
    bool has_all_pairs;   /* but those of the changed items */
    uint64_t changes;     /* since the last search for pairs */
    qd_u32_array changed; /* that many, if it has all pairs */
} qd_cache;

/* Each builds both structures. The first goes by `rests`, the second by the input's static_count.
 */
qd_status qd_cache_build_noticed(qd_broad *broad);
qd_status qd_cache_build_hinted(qd_broad *broad);

/* For a structure that is updated in place: after gathering, and before a search for pairs. */
void qd_cache_note_changes(qd_broad *broad, const uint32_t *items, uint32_t count);
void qd_cache_renew_pairs(qd_broad *broad);

typedef struct qd_cache_memo {
    qd_broad *broad;
    qd_status status; /* QD_ERROR_LIMIT if there are too many pairs to remember */
} qd_cache_memo;

/* A qd_pairs_fn that adds to the cache's pairs. `user` is a qd_cache_memo. */
bool qd_cache_remember(void *user, const qd_pair *pairs, uint32_t count);

/* Turns it off until a later build fills it again. Keeps its memory. */
void qd_cache_empty(qd_cache *cache);
void qd_cache_release(qd_broad *broad);

#endif
