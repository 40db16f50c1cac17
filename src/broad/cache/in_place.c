/* The cache of a structure that is updated in place. That holds the stationary boxes already, so
 * only pairs are remembered: those of a box that has changed are dropped, and found by a query. */
#include "broad/pairs/search.h"
#include "broad/state.h"

enum {
    QUERY_COST = 16, /* in one box's share of a whole search */
    STILL = 1        /* the rest of a box whose pairs are remembered */
};

void qd_cache_note_changes(qd_broad *broad, const uint32_t *items, uint32_t count) {
    qd_cache *cache = &broad->cache;
    cache->changes += count;
    cache->has_all_pairs = cache->has_all_pairs &&
                           cache->changes * QUERY_COST <= qd_broad_present(broad) &&
                           QD_ARRAY_RESERVE(&broad->memory, &cache->changed, cache->changes);
    if (cache->has_all_pairs) {
        qd_copy_items(cache->changed.items + (cache->changes - count), items, count, sizeof *items);
    }
}

typedef struct renewal {
    qd_cache_memo memo;
    uint32_t item;
} renewal;

static bool remember_if_pair(void *user, uint32_t other) {
    renewal *self = user;
    const qd_broad *broad = self->memo.broad;
    const qd_box32 a = broad->input.boxes[self->item];
    const qd_pair pair = {qd_min_u32(self->item, other), qd_max_u32(self->item, other)};
    return broad->cache.rests.items[other] != STILL ||
           !(qd_surely_overlap(a, broad->input.boxes[other]) ||
             qd_broad_is_pair(broad, pair.a, pair.b)) ||
           qd_cache_remember(&self->memo, &pair, 1);
}

static bool renew_changed(qd_broad *broad) {
    qd_cache *cache = &broad->cache;
    uint8_t *rests = cache->rests.items;
    qd_pair *pairs = cache->pairs.items;
    uint32_t kept = 0;
    for (uint32_t i = 0, count = cache->pairs.count; i < count; i++) {
        const qd_pair pair = pairs[i];
        pairs[kept] = pair;
        kept += (rests[pair.a] == STILL) & (rests[pair.b] == STILL);
    }
    cache->pairs.count = kept;
    renewal self = {{broad, QD_OK}, 0};
    qd_box_query query = {.report = remember_if_pair, .user = &self};
    for (uint32_t i = 0; i < cache->changes && self.memo.status == QD_OK; i++) {
        self.item = cache->changed.items[i];
        if (rests[self.item] == 0) {
            query.box = broad->input.boxes[self.item];
            qd_structure_query(broad, &broad->moving, &query);
            rests[self.item] = STILL;
        }
    }
    return self.memo.status == QD_OK;
}

static bool remember_all(qd_broad *broad) {
    qd_cache *cache = &broad->cache;
    for (uint32_t i = 0; i < broad->input.count; i++) {
        cache->rests.items[i] = cache->rests.items[i] == QD_REST_HOLE ? QD_REST_HOLE : STILL;
    }
    cache->pairs.count = 0;
    qd_cache_memo memo = {broad, QD_OK};
    qd_pair_search search = {.report = qd_cache_remember, .user = &memo, .only = &broad->moving};
    return qd_pair_search_run(broad, &search) == QD_OK && memo.status == QD_OK;
}

void qd_cache_renew_pairs(qd_broad *broad) {
    qd_cache *cache = &broad->cache;
    if (!qd_broad_updates_in_place(broad) || broad->spec.cache == QD_CACHE_OFF) {
        return;
    }
    if (cache->patience > 0) {
        cache->patience--;
    } else if (cache->changes * QUERY_COST <= qd_broad_present(broad)) {
        cache->has_all_pairs = cache->has_all_pairs ? cache->changes == 0 || renew_changed(broad)
                                                    : remember_all(broad);
        /* Too many pairs now will be too many for a while. */
        cache->patience = cache->has_all_pairs ? 0 : QD_REST_LONGEST;
    }
    cache->changes = 0;
}
