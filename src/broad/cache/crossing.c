/* The pairs of a moving box and a stationary one, while the cache is on. */
#include "broad/pairs/lane.h"

#include <string.h>

enum {
    BLOCK = 64,        /* moving boxes that are handled together */
    LONGEST_LIST = 96, /* a patch more crowded than this is left to the algorithm */
    MOST_LISTED = QD_SINK_BATCH / 2
};

typedef struct visitor {
    qd_lane *lane;
    uint32_t entry;
} visitor;

static bool add_hit(void *user, uint32_t other) {
    const visitor *from = user;
    return qd_sink_add(&from->lane->sink, from->entry, other);
}

static void tell_cell(const visitor *from, qd_cell_kind kind, const qd_cell32 *cell) {
    const qd_watcher *watcher = from->lane->search->watcher;
    if (watcher->entered != NULL) {
        watcher->entered(watcher->user, kind, cell);
    }
    qd_lane_tell_tested(from->lane, from->entry, cell->items, cell->load);
}

static void tell_entered(void *user, const qd_cell32 *cell) {
    tell_cell(user, QD_CELL_STILL, cell);
}

static bool ask_algorithm(qd_lane *lane, uint32_t entry) {
    const qd_broad *broad = lane->broad;
    const qd_structure *still = &broad->cache.still;
    visitor from = {lane, entry};
    const qd_observer observer = {.entered = tell_entered, .user = &from};
    const bool is_watched = lane->search->watcher != NULL;
    const qd_box_query query = {.box = lane->structure->boxes[entry],
                                .report = add_hit,
                                .user = &from,
                                .observer = is_watched ? &observer : NULL,
                                .tests = &lane->sink.tests};
    if (broad->algorithm->query != NULL) {
        return qd_structure_query(broad, still, &query);
    }
    for (uint32_t other = 0; is_watched && other < still->count; other++) {
        qd_lane_tell_tested(lane, entry, &other, 1);
    }
    return qd_structure_query(broad, still, &query) && lane->sink.flush(&lane->sink);
}

static void tell_patch(qd_lane *lane, uint32_t entry, uint32_t patch) {
    const qd_patches *patches = &lane->broad->cache.patches;
    const qd_range list = qd_patches_list(patches, patch);
    const qd_cell32 cell = {.box = qd_patches_box(patches, patch),
                            .load = list.end - list.begin,
                            .items = patches->entries.items + list.begin,
                            .is_leaf = true};
    tell_cell(&(visitor){lane, entry}, QD_CELL_PATCH, &cell);
}

/* The tests that a block of moving boxes needs, laid end to end. */
typedef struct test_list {
    uint32_t count;
    uint32_t moving[MOST_LISTED + QD_PATCH_STRIDE], still[MOST_LISTED + QD_PATCH_STRIDE];
} test_list;

/* Whole strides are copied, so that most lists take one turn of the loop. */
static void append(test_list *tests, uint32_t entry, const uint32_t *others, uint32_t count) {
    uint32_t done = 0;
    do {
        memcpy(tests->still + tests->count + done, others + done, QD_PATCH_STRIDE * sizeof *others);
        uint32_t *moving = tests->moving + tests->count + done;
        for (uint32_t i = 0; i < QD_PATCH_STRIDE; i++) {
            moving[i] = entry;
        }
        done += QD_PATCH_STRIDE;
    } while (done < count);
    tests->count += count;
}

typedef float four_floats __attribute__((vector_size(16)));
typedef int64_t two_words __attribute__((vector_size(16)));

/* qd_box32_overlaps for boxes in memory: it loads four corners, where that loads eight edges. */
static uint32_t overlap(const qd_box32 *a, const qd_box32 *b) {
    two_words first, second; /* a corner in each word */
    memcpy(&first, a, sizeof first);
    memcpy(&second, b, sizeof second);
    const four_floats least = (four_floats)(two_words){first[0], second[0]};
    const four_floats most = (four_floats)(two_words){second[1], first[1]};
    const two_words holds = (two_words)(least <= most);
    return (holds[0] & holds[1]) == -1;
}

static bool run_tests(qd_lane *lane, test_list *tests) {
    const qd_box32 *moving = lane->structure->boxes;
    const qd_box32 *still = lane->broad->cache.still.boxes;
    qd_sink *sink = &lane->sink;
    if (sink->count + tests->count >= QD_SINK_BATCH && !sink->flush(sink)) {
        return false;
    }
    const uint32_t count = tests->count;
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(&still[tests->still[i]]);
    }
    qd_pair *next = sink->pairs + sink->count;
    for (uint32_t i = 0; i < count; i++) {
        const qd_pair pair = {tests->moving[i], tests->still[i]};
        *next = pair;
        next += overlap(&moving[pair.a], &still[pair.b]);
    }
    sink->count = (uint32_t)(next - sink->pairs);
    sink->tests += count;
    tests->count = 0;
    return true;
}

/* In stages, each a loop over the whole block, so that their cache misses overlap. */
static bool cross_block(qd_lane *lane, uint32_t first, uint32_t count) {
    const qd_patches *patches = &lane->broad->cache.patches;
    uint32_t places[BLOCK];
    for (uint32_t i = 0; i < count; i++) {
        places[i] = qd_patches_find(patches, lane->structure->boxes[first + i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(patches->starts.items + (places[i] != QD_NO_PATCH ? places[i] : 0));
    }
    qd_range lists[BLOCK];
    for (uint32_t i = 0; i < count; i++) {
        lists[i] = (qd_range){0, UINT32_MAX};
        if (places[i] != QD_NO_PATCH) {
            lists[i] = qd_patches_list(patches, places[i]);
            __builtin_prefetch(patches->entries.items + lists[i].begin);
        }
    }
    test_list tests;
    tests.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t length = lists[i].end - lists[i].begin;
        if (length > LONGEST_LIST) {
            if (!ask_algorithm(lane, first + i)) {
                return false;
            }
            continue;
        }
        if (tests.count + length > MOST_LISTED && !run_tests(lane, &tests)) {
            return false;
        }
        append(&tests, first + i, patches->entries.items + lists[i].begin, length);
        if (lane->search->watcher != NULL) {
            tell_patch(lane, first + i, places[i]);
        }
    }
    return run_tests(lane, &tests);
}

bool qd_lane_cross(qd_lane *lane, qd_range entries) {
    for (uint32_t first = entries.begin; first < entries.end; first += BLOCK) {
        if (!cross_block(lane, first, qd_min_u32(BLOCK, entries.end - first))) {
            return false;
        }
    }
    return true;
}
