/* The pairs of a moving box and a stationary one, while the cache is on. */
#include "broad/lane.h"

enum {
    BLOCK = 64,                  /* boxes whose patches are fetched together */
    LONGEST_LIST = QD_SINK_SLACK /* a patch more crowded than this is left to the algorithm */
};

typedef struct visitor {
    qd_lane *lane;
    uint32_t entry;
} visitor;

static bool add_hit(void *user, uint32_t other) {
    const visitor *from = user;
    return qd_sink_add(&from->lane->sink, from->entry, other);
}

static void tell_cell(const visitor *from, qd_region_kind kind, const qd_cell *cell) {
    const qd_watcher *watcher = from->lane->search->watcher;
    if (watcher->entered != NULL) {
        watcher->entered(watcher->user, kind, cell);
    }
    qd_lane_tell_tested(from->lane, from->entry, cell->items, cell->load);
}

static void tell_entered(void *user, const qd_cell *cell) {
    tell_cell(user, QD_REGION_STILL, cell);
}

static bool ask_algorithm(qd_lane *lane, uint32_t entry) {
    const qd_broad *broad = lane->broad;
    const qd_layer *still = &broad->cache.still;
    visitor from = {lane, entry};
    const qd_observer observer = {.entered = tell_entered, .user = &from};
    const bool is_watched = lane->search->watcher != NULL;
    const qd_box_query query = {.box = lane->layer->boxes[entry],
                                .report = add_hit,
                                .user = &from,
                                .observer = is_watched ? &observer : NULL,
                                .tests = &lane->sink.tests};
    if (broad->spec.algorithm->query != NULL) {
        return qd_layer_query(broad, still, &query);
    }
    for (uint32_t other = 0; is_watched && other < still->count; other++) {
        qd_lane_tell_tested(lane, entry, &other, 1);
    }
    return qd_layer_query(broad, still, &query) && lane->sink.flush(&lane->sink);
}

static bool test_list(qd_lane *lane, uint32_t entry, qd_range list) {
    const qd_cache *cache = &lane->broad->cache;
    const uint32_t *others = cache->patches.entries.items;
    const qd_box32 *boxes = cache->still.boxes;
    const qd_box32 box = lane->layer->boxes[entry];
    qd_sink *sink = &lane->sink;
    uint32_t count = sink->count;
    for (uint32_t i = list.begin; i < list.end; i++) {
        sink->pairs[count] = (qd_pair){entry, others[i]};
        count += qd_box32_overlaps(box, boxes[others[i]]);
    }
    sink->count = count;
    sink->tests += list.end - list.begin;
    if (lane->search->watcher != NULL) {
        const uint32_t patch = qd_patches_find(&cache->patches, box);
        const qd_cell cell = {.box = qd_patches_box(&cache->patches, patch),
                              .load = list.end - list.begin,
                              .items = others + list.begin,
                              .is_leaf = true};
        tell_cell(&(visitor){lane, entry}, QD_REGION_PATCH, &cell);
    }
    return count < QD_SINK_BATCH || sink->flush(sink);
}

/* Finding all the lists before reading any lets their cache misses overlap. */
static bool cross_block(qd_lane *lane, uint32_t first, uint32_t count) {
    const qd_patches *patches = &lane->broad->cache.patches;
    qd_range lists[BLOCK];
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t patch = qd_patches_find(patches, lane->layer->boxes[first + i]);
        lists[i] = (qd_range){0, UINT32_MAX};
        if (patch != QD_NO_PATCH) {
            lists[i] = qd_patches_list(patches, patch);
            __builtin_prefetch(patches->entries.items + lists[i].begin);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const bool is_short = lists[i].end - lists[i].begin <= LONGEST_LIST;
        if (!(is_short ? test_list(lane, first + i, lists[i]) : ask_algorithm(lane, first + i))) {
            return false;
        }
    }
    return true;
}

bool qd_lane_cross(qd_lane *lane, qd_range entries) {
    for (uint32_t first = entries.begin; first < entries.end; first += BLOCK) {
        if (!cross_block(lane, first, qd_min_u32(BLOCK, entries.end - first))) {
            return false;
        }
    }
    return true;
}
