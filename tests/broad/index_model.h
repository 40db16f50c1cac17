/* An index beside a plain array of what it should hold, and checks of one against the other. */
#ifndef QD_TESTS_BROAD_INDEX_MODEL_H
#define QD_TESTS_BROAD_INDEX_MODEL_H

#include "boxes.h"

#include "broad/index/index.h"
#include "broad/state.h"
#include "support/allocator.h"

#include <quadrille/index.h>

#ifndef INDEX_MODEL_MOST
#define INDEX_MODEL_MOST 220
#endif

enum {
    MOST = INDEX_MODEL_MOST
};

typedef struct model {
    qd_index *index;
    qd_random random;
    layout kind;
    uint32_t count;
    qd_index_entry entries[MOST];
} model;

static inline qd_index *index_of(const char *algorithm) {
    qd_broad_def def = qd_broad_def_default();
    def.algorithm = algorithm;
    qd_index *index;
    assert_ok(qd_index_create(&def, &index, NULL));
    return index;
}

static inline qd_handle add(qd_index *index, qd_box box) {
    qd_handle handle;
    assert_ok_on_retry(qd_index_add(index, box, index, &handle, NULL));
    return handle;
}

static inline void change(model *self) {
    const uint32_t dice = qd_random_below(&self->random, 10);
    const qd_box box = random_box(&self->random, self->kind, MOST);
    qd_index_entry *entry = &self->entries[qd_random_below(&self->random, self->count)];
    if (self->count == 0 || (dice < 5 && self->count < MOST)) {
        self->entries[self->count++] =
            (qd_index_entry){add(self->index, box), box, self->index, QD_ALL_LAYERS, QD_ALL_LAYERS};
    } else if (dice < 7) {
        entry->box = box;
        assert_ok(qd_index_move(self->index, entry->handle, box, NULL));
    } else if (dice < 8) {
        entry->layers = qd_random_below(&self->random, 4);
        entry->mask = qd_random_below(&self->random, 4);
        assert_ok(
            qd_index_set_layers(self->index, entry->handle, entry->layers, entry->mask, NULL));
    } else {
        assert_ok(qd_index_remove(self->index, entry->handle, NULL));
        *entry = self->entries[--self->count];
    }
}

static inline bool tally_pair(void *user, const qd_index_entry *a, const qd_index_entry *b) {
    tally_add(user, a->handle.slot, b->handle.slot);
    return true;
}

static inline bool tally_entry(void *user, const qd_index_entry *entry) {
    return tally_item(user, entry->handle.slot);
}

static inline bool tally_hit(void *user, const qd_index_hit *hit) {
    return tally_entry(user, &hit->entry);
}

static inline tally pairs_of(qd_index *index) {
    tally found = {0};
    assert_ok_on_retry(qd_index_pairs(index, tally_pair, &found, NULL));
    return found;
}

static inline tally iterated_pairs_of(qd_index *index) {
    tally found = {0};
    qd_pair_iterator *iterator;
    assert_ok_on_retry(qd_pair_iterator_create(index, &iterator, NULL));
    for (qd_index_entry a, b; qd_pair_iterator_next(iterator, &a, &b);) {
        tally_pair(&found, &a, &b);
    }
    qd_pair_iterator_destroy(iterator);
    return found;
}

static inline void check_pairs(const model *self) {
    tally expected = {0};
    for (const qd_index_entry *a = self->entries; a < self->entries + self->count; a++) {
        for (const qd_index_entry *b = self->entries; b < a; b++) {
            if (qd_box_overlaps(a->box, b->box) && (a->layers & b->mask) && (b->layers & a->mask)) {
                tally_pair(&expected, a, b);
            }
        }
    }
    assert_same_tally(pairs_of(self->index), expected);
    assert_same_tally(iterated_pairs_of(self->index), expected);
    assert_int_equal(qd_index_count(self->index), self->count);
}

static inline void check_box(const model *self, qd_box area, uint32_t mask) {
    tally expected[2] = {{0}};
    tally found[2] = {{0}};
    for (const qd_index_entry *entry = self->entries; entry < self->entries + self->count;
         entry++) {
        if ((entry->layers & mask) && qd_box_overlaps(entry->box, area)) {
            tally_entry(&expected[0], entry);
        }
        if ((entry->layers & mask) && qd_box_overlaps(entry->box, qd_box_of_point(area.min))) {
            tally_entry(&expected[1], entry);
        }
    }
    qd_index_query_box(self->index, area, mask, tally_entry, &found[0]);
    qd_index_query_point(self->index, area.min, mask, tally_entry, &found[1]);
    assert_same_tally(found[0], expected[0]);
    assert_same_tally(found[1], expected[1]);
}

static inline void check_ray(const model *self, qd_vec2 origin, qd_vec2 direction, double limit,
                             uint32_t mask) {
    tally expected = {0};
    tally found = {0};
    qd_index_hit first = {{.handle.slot = UINT32_MAX}, INFINITY};
    for (const qd_index_entry *entry = self->entries; entry < self->entries + self->count;
         entry++) {
        double t;
        if ((entry->layers & mask) && qd_box_ray(entry->box, origin, direction, limit, &t)) {
            tally_entry(&expected, entry);
            if (t < first.distance ||
                (t == first.distance && entry->handle.slot < first.entry.handle.slot)) {
                first = (qd_index_hit){*entry, t};
            }
        }
    }
    qd_index_query_ray(self->index, origin, direction, limit, mask, tally_hit, &found);
    assert_same_tally(found, expected);
    qd_index_hit hit = {{.handle.slot = UINT32_MAX}, INFINITY};
    assert_true(qd_index_cast_ray(self->index, origin, direction, limit, mask, &hit) ==
                (found.count > 0));
    assert_true(hit.distance == first.distance);
    assert_int_equal(hit.entry.handle.slot, first.entry.handle.slot);
}

static inline void check_radius(const model *self, qd_vec2 centre, double radius, uint32_t mask) {
    tally expected = {0};
    tally found = {0};
    for (const qd_index_entry *entry = self->entries; entry < self->entries + self->count;
         entry++) {
        if ((entry->layers & mask) && sqrt(qd_box_distance_squared(entry->box, centre)) <= radius) {
            tally_entry(&expected, entry);
        }
    }
    qd_index_query_radius(self->index, centre, radius, mask, tally_hit, &found);
    assert_same_tally(found, expected);
}

static inline void check_verdict(const model *self) {
    qd_verdict verdict;
    assert_ok(qd_index_verify(self->index, &verdict, NULL));
    assert_true(verdict.is_right);
}

static inline void check_nearest(const model *self, qd_vec2 point, double limit, uint32_t mask,
                                 uint32_t k) {
    qd_index_hit hits[MOST + 1];
    const uint32_t count = qd_index_query_nearest(self->index, point, limit, mask, hits, k);
    for (uint32_t i = 1; i < count; i++) {
        assert_true(hits[i - 1].distance < hits[i].distance ||
                    (hits[i - 1].distance == hits[i].distance &&
                     hits[i - 1].entry.handle.slot < hits[i].entry.handle.slot));
    }
    /* Those that belong are exactly those that are no further than the last. */
    const qd_index_hit last =
        count == k ? hits[k - 1] : (qd_index_hit){{.handle.slot = UINT32_MAX}, limit};
    tally expected = {0};
    tally found = {0};
    for (const qd_index_entry *entry = self->entries; entry < self->entries + self->count;
         entry++) {
        const double distance = sqrt(qd_box_distance_squared(entry->box, point));
        if ((entry->layers & mask) && distance <= limit &&
            (distance < last.distance ||
             (distance == last.distance && entry->handle.slot <= last.entry.handle.slot))) {
            tally_entry(&expected, entry);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        tally_hit(&found, &hits[i]);
    }
    assert_same_tally(found, expected);
}

static inline void check_queries(model *self) {
    qd_random *random = &self->random;
    const qd_box from = random_box(random, self->kind, MOST);
    const qd_box to = random_box(random, self->kind, MOST);
    const uint32_t dice = qd_random_below(random, 12);
    const uint32_t mask = dice % 3 == 0 ? 2 : QD_ALL_LAYERS;
    const qd_vec2 direction = {dice == 1 ? 0 : to.min.x - from.max.x,
                               dice < 3 ? 0 : to.min.y - from.max.y};
    check_box(self, qd_box_grown(from, dice), mask);
    check_ray(self, from.max, direction, dice % 2 == 0 ? 1 : INFINITY, mask);
    check_nearest(self, from.min, dice % 4 == 0 ? 20 : INFINITY, mask,
                  dice == 7 ? MOST + 1 : 1 + 2 * dice);
    check_radius(self, to.max, dice == 5 ? INFINITY : 3.0 * dice, mask);
    const char *fault = qd_broad_validate(self->index->broad);
    assert_string_equal(fault != NULL ? fault : "", "");
}

#endif
