#include "broad/cache/cache.h"

#include "broad/pairs/search.h"
#include "broad/state.h"

enum {
    LEAST_WORTHWHILE = 32, /* stationary boxes */
    REFILL_COST = 4,       /* in plain builds */
    LEAST_PATIENCE = 2,
    MOST_PAIRS_A_BOX = 16, /* beyond this, remembering would not be in bounded memory */
    SPARE_PAIRS = 4096
};

/* The stationary share of the boxes at which the cache starts to pay, and stops. */
#define SHARE_TO_START 0.4
#define SHARE_TO_STOP 0.3

static bool pays(const qd_broad *broad, uint32_t stationary, double share) {
    if (broad->spec.cache != QD_CACHE_AUTO) {
        return broad->spec.cache == QD_CACHE_ON && stationary > 0;
    }
    return !broad->spec.algorithm->is_plugin && stationary >= LEAST_WORTHWHILE &&
           stationary >= share * qd_broad_present(broad);
}

void qd_cache_empty(qd_cache *cache) {
    if (cache->members > 0) {
        for (uint32_t i = 0; i < cache->rests.count; i++) {
            cache->rests.items[i] =
                cache->rests.items[i] == QD_REST_CACHED ? QD_REST_LONGEST : cache->rests.items[i];
        }
    }
    cache->still.count = cache->pairs.count = cache->members = 0;
    cache->has_all_pairs = false;
}

void qd_cache_release(qd_broad *broad) {
    qd_cache *cache = &broad->cache;
    qd_structure_release(broad, &cache->still);
    qd_patches_release(&broad->memory, &cache->patches);
    QD_ARRAY_FREE(&broad->memory, &cache->pairs);
    QD_ARRAY_FREE(&broad->memory, &cache->rests);
    QD_ARRAY_FREE(&broad->memory, &cache->changed);
}

/* Builds `structure` over the `count` items that are cached, or over the `count` that are not. */
static qd_status build_side(qd_broad *broad, qd_structure *structure, bool cached, uint32_t count) {
    if (!QD_ARRAY_RESERVE(&broad->memory, &structure->items, count + 1)) {
        return QD_ERROR_MEMORY;
    }
    const uint8_t *rests = broad->cache.rests.items;
    const uint32_t total = broad->input.count;
    uint32_t *next = structure->items.items;
    for (uint32_t i = 0; i < total; i++) {
        *next = i;
        next += ((rests[i] == QD_REST_CACHED) == cached) & (rests[i] != QD_REST_HOLE);
    }
    structure->items.count = count;
    return qd_structure_build_listed(broad, structure);
}

static qd_status build_everything(qd_broad *broad) {
    qd_cache_empty(&broad->cache);
    if (broad->holes > 0) {
        return build_side(broad, &broad->moving, false, qd_broad_present(broad));
    }
    return qd_structure_build_range(broad, &broad->moving, (qd_range){0, broad->input.count},
                                    false);
}

/* Brute force stays brute force: it gets no patches. */
static qd_status build_patches(qd_broad *broad) {
    qd_cache *cache = &broad->cache;
    if (broad->spec.algorithm->is_quadratic) {
        return QD_OK;
    }
    const qd_structure *visitors = broad->moving.count > 0 ? &broad->moving : &cache->still;
    const qd_survey survey =
        qd_survey_of(visitors->boxes, qd_bounds_in_array32, 0, visitors->count);
    return qd_patches_build(&broad->memory, &cache->patches, cache->still.boxes, cache->still.count,
                            survey.large_size);
}

qd_status qd_cache_build_hinted(qd_broad *broad) {
    qd_cache *cache = &broad->cache;
    const qd_packed_boxes *input = &broad->input;
    const bool is_first = cache->static_count == 0;
    const bool has_changed = input->static_version != cache->static_version ||
                             input->static_count != cache->static_count;
    /* Stationary boxes that keep changing wait until they have settled. */
    cache->is_restless |= has_changed && !is_first && broad->spec.cache == QD_CACHE_AUTO;
    cache->is_restless &= cache->version_age < REFILL_COST;
    cache->version_age = has_changed ? 0 : qd_min_u32(cache->version_age + 1, REFILL_COST);
    cache->static_version = input->static_version;
    cache->static_count = input->static_count;
    if (cache->is_restless || !pays(broad, input->static_count, SHARE_TO_START)) {
        return build_everything(broad);
    }
    const qd_range moving = {input->static_count, input->count};
    QD_TRY(qd_structure_build_range(broad, &broad->moving, moving, false));
    if (has_changed || cache->members == 0) {
        QD_TRY(qd_structure_build_range(broad, &cache->still, (qd_range){0, moving.begin}, true));
        QD_TRY(build_patches(broad));
        cache->members = input->static_count;
    }
    return QD_OK;
}

static uint32_t count_rests_from(const qd_broad *broad, uint8_t least) {
    const uint8_t *rests = broad->cache.rests.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < broad->input.count; i++) {
        count += (rests[i] >= least) & (rests[i] != QD_REST_HOLE);
    }
    return count;
}

bool qd_cache_remember(void *user, const qd_pair *pairs, uint32_t count) {
    qd_cache_memo *notes = user;
    qd_cache *cache = &notes->broad->cache;
    const uint64_t wanted = (uint64_t)cache->pairs.count + count;
    const uint32_t boxes = cache->members > 0 ? cache->members : qd_broad_present(notes->broad);
    if (wanted > (uint64_t)MOST_PAIRS_A_BOX * boxes + SPARE_PAIRS) {
        notes->status = QD_ERROR_LIMIT;
    } else if (!QD_ARRAY_RESERVE(&notes->broad->memory, &cache->pairs, wanted)) {
        notes->status = QD_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < count && notes->status == QD_OK; i++) {
        cache->pairs.items[cache->pairs.count++] = pairs[i];
    }
    return notes->status == QD_OK;
}

/* QD_ERROR_LIMIT if there are too many pairs to remember. */
static qd_status refill(qd_broad *broad, uint8_t patience, uint32_t resting) {
    qd_cache *cache = &broad->cache;
    for (uint32_t i = 0; i < broad->input.count; i++) {
        if (cache->rests.items[i] >= patience && cache->rests.items[i] != QD_REST_HOLE) {
            cache->rests.items[i] = QD_REST_CACHED;
        }
    }
    cache->members = resting;
    cache->pairs.count = 0;
    QD_TRY(build_side(broad, &cache->still, true, resting));
    qd_cache_memo notes = {broad, QD_OK};
    qd_pair_search search = {.report = qd_cache_remember, .user = &notes, .only = &cache->still};
    QD_TRY(qd_pair_search_run(broad, &search));
    QD_TRY(notes.status);
    QD_TRY(build_side(broad, &broad->moving, false, qd_broad_present(broad) - resting));
    return build_patches(broad);
}

/* Rent or buy: refill once going without has cost as much as a refill does. */
static bool is_refill_due(qd_broad *broad, uint32_t resting) {
    qd_cache *cache = &broad->cache;
    if (!pays(broad, resting, SHARE_TO_START)) {
        cache->missed = 0;
        return false;
    }
    const uint64_t cost = (uint64_t)REFILL_COST * qd_broad_present(broad);
    const bool is_forced = broad->spec.cache == QD_CACHE_ON;
    cache->missed += resting - cache->members;
    if (cache->missed < cost && !(is_forced && resting > 2 * cache->members)) {
        return false;
    }
    const bool last_one_paid = cache->saved >= 2 * cost;
    cache->patience = last_one_paid || is_forced ? cache->patience / 2 : cache->patience * 2 + 1;
    cache->patience = qd_min_u32(cache->patience, QD_REST_LONGEST);
    cache->saved = cache->missed = 0;
    return true;
}

qd_status qd_cache_build_noticed(qd_broad *broad) {
    qd_cache *cache = &broad->cache;
    const uint8_t patience = (uint8_t)qd_max_u32(cache->patience, LEAST_PATIENCE);
    const uint32_t resting = count_rests_from(broad, patience);
    cache->members = cache->members > 0 ? count_rests_from(broad, QD_REST_CACHED) : 0;
    if (is_refill_due(broad, resting)) {
        const qd_status status = refill(broad, patience, resting);
        if (status != QD_ERROR_LIMIT) {
            return status;
        }
        cache->patience = QD_REST_LONGEST;
        qd_cache_empty(cache);
        for (uint32_t i = 0; i < broad->input.count; i++) {
            cache->rests.items[i] = cache->rests.items[i] == QD_REST_HOLE ? QD_REST_HOLE : 0;
        }
    }
    if (!pays(broad, cache->members, SHARE_TO_STOP)) {
        return build_everything(broad);
    }
    cache->saved += cache->members;
    return build_side(broad, &broad->moving, false, qd_broad_present(broad) - cache->members);
}
