/* From what an algorithm found to what the caller asked for. Each stage is a loop of its own, so a
 * search pays only for those that it needs. */
#include "broad/pairs/lane.h"

enum {
    TOLD_RUN = 256
};

static const qd_structure *second_structure(const qd_lane *lane) {
    return lane->source == QD_SOURCE_CROSSING ? &lane->broad->cache.still : lane->structure;
}

static uint32_t drop_echoes(const qd_lane *lane, qd_pair *pairs, uint32_t count) {
    const qd_box32 *firsts = lane->structure->boxes;
    const qd_box32 *seconds = second_structure(lane)->boxes;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const qd_pair pair = pairs[i];
        pairs[kept] = pair;
        kept += !qd_wrap_is_echo(firsts[pair.a], seconds[pair.b]) &&
                qd_structure_item(lane->structure, pair.a) !=
                    qd_structure_item(second_structure(lane), pair.b);
    }
    return kept;
}

static uint32_t drop_stretched(const qd_lane *lane, qd_pair *pairs, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const qd_pair pair = pairs[i];
        pairs[kept] = pair;
        kept += !qd_structure_is_stretched(lane->broad, lane->structure, pair.a) &&
                !qd_structure_is_stretched(lane->broad, second_structure(lane), pair.b);
    }
    return kept;
}

static void name_items(const qd_lane *lane, qd_pair *pairs, uint32_t count) {
    const qd_structure *first = lane->structure;
    const qd_structure *second = second_structure(lane);
    if (first == second && first->items.count == 0 && first->first == 0) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        pairs[i] =
            (qd_pair){qd_structure_item(first, pairs[i].a), qd_structure_item(second, pairs[i].b)};
    }
}

static uint32_t drop_stale(const qd_lane *lane, qd_pair *pairs, uint32_t count) {
    const bool is_crossing = lane->source == QD_SOURCE_CROSSING;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const qd_pair pair = pairs[i];
        pairs[kept] = pair;
        kept += qd_broad_is_cached(lane->broad, pair.b) &&
                (is_crossing || qd_broad_is_cached(lane->broad, pair.a));
    }
    return kept;
}

static uint32_t drop_static(uint32_t static_count, qd_pair *pairs, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const qd_pair pair = pairs[i];
        pairs[kept] = pair;
        kept += qd_max_u32(pair.a, pair.b) >= static_count;
    }
    return kept;
}

static bool is_true_pair(const qd_lane *lane, qd_pair entries) {
    return qd_broad_is_pair(lane->broad, qd_structure_item(lane->structure, entries.a),
                            qd_structure_item(second_structure(lane), entries.b));
}

/* The copies across an edge are grown a little, so they are never sure. */
static uint32_t drop_near_misses(const qd_lane *lane, qd_pair *pairs, uint32_t count) {
    const qd_structure first = *lane->structure;
    const qd_structure second = *second_structure(lane);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const qd_pair pair = pairs[i];
        const bool is_sure = qd_surely_overlap(first.boxes[pair.a], second.boxes[pair.b]) &
                             (pair.a < first.originals) & (pair.b < second.originals);
        if (is_sure || is_true_pair(lane, pair)) {
            pairs[kept++] = pair;
        }
    }
    return kept;
}

/* For an algorithm that saw the exact boxes, and so answers for its own mistakes. Only the copies
 * across an edge are not exact, and only their near misses are forgiven. */
static uint32_t drop_grown_copies(const qd_lane *lane, qd_pair *pairs, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const qd_pair pair = pairs[i];
        pairs[kept] = pair;
        kept += qd_max_u32(pair.a, pair.b) < lane->structure->originals || is_true_pair(lane, pair);
    }
    return kept;
}

static bool holds_a_corner(qd_box box, qd_box other) {
    return (other.min.x >= box.min.x || other.max.x <= box.max.x) &&
           (other.min.y >= box.min.y || other.max.y <= box.max.y);
}

/* The classic mistake, made on purpose: two boxes that cross hold no corner of each other. */
static uint32_t drop_crosses(const qd_broad *broad, qd_pair *pairs, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const qd_pair pair = pairs[i];
        const qd_box a = qd_broad_box(broad, pair.a);
        const qd_box b = qd_wrap_nearest(qd_broad_box(broad, pair.b), a, broad->input.period);
        pairs[kept] = pair;
        kept += holds_a_corner(a, b) || holds_a_corner(b, a);
    }
    return kept;
}

static void put_in_order(qd_pair *pairs, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const qd_pair pair = pairs[i];
        pairs[i] = (qd_pair){qd_min_u32(pair.a, pair.b), qd_max_u32(pair.a, pair.b)};
    }
}

uint32_t qd_lane_refine(qd_lane *lane) {
    const qd_broad *broad = lane->broad;
    qd_pair *pairs = lane->sink.pairs;
    uint32_t count = lane->sink.count;
    const bool saw_exact = broad->algorithm->needs_exact && lane->source == QD_SOURCE_STRUCTURE;
    if (lane->source != QD_SOURCE_REMEMBERED) {
        if (qd_wraps(broad->input.period)) {
            count = drop_echoes(lane, pairs, count);
            count = broad->input.static_count > 0 ? drop_stretched(lane, pairs, count) : count;
            count = saw_exact ? drop_grown_copies(lane, pairs, count) : count;
        }
        if (!lane->search->is_rough && !saw_exact) {
            count = drop_near_misses(lane, pairs, count);
        }
        name_items(lane, pairs, count);
    }
    if (lane->source != QD_SOURCE_STRUCTURE &&
        broad->cache.members < broad->cache.still.originals) {
        count = drop_stale(lane, pairs, count);
    }
    if (broad->input.static_count > broad->cache.members) {
        count = drop_static(broad->input.static_count, pairs, count);
    }
    if (!lane->search->is_rough && lane->source != QD_SOURCE_REMEMBERED) {
        put_in_order(pairs, count);
    }
    if (broad->tests_corners_only && lane->search->only == NULL) {
        count = drop_crosses(broad, pairs, count);
    }
    return count;
}

void qd_lane_tell_tested(void *lane, uint32_t entry, const uint32_t *others, uint32_t count) {
    const qd_lane *teller = lane;
    const qd_watcher *watcher = teller->search->watcher;
    const uint32_t item = qd_structure_item(teller->structure, entry);
    uint32_t items[TOLD_RUN];
    for (uint32_t i = 0; i < count && watcher->tested != NULL;) {
        uint32_t told = 0;
        for (; i < count && told < TOLD_RUN; i++) {
            items[told] = qd_structure_item(second_structure(teller), others[i]);
            told += teller->source == QD_SOURCE_STRUCTURE
                        ? items[told] != item
                        : qd_broad_is_cached(teller->broad, items[told]);
        }
        watcher->tested(watcher->user, item, items, told);
    }
}
