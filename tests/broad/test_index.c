/* The index: random sequences of changes, then known cases. */
#include "index_model.h"

#include "base/jobs.h"

#include <quadrille/inspect.h>

static void random_sequences_match_a_plain_array(void **state) {
    (void)state;
    FOR_EACH_ALGORITHM(algorithm) {
        for (layout kind = algorithm % 2; kind < LAYOUT_COUNT; kind += 2) {
            const qd_cache_mode cache =
                (kind / 2 + algorithm) % 2 == 0 ? QD_CACHE_ON : QD_CACHE_AUTO;
            model self = {
                index_of(spec_of(algorithm, 8, cache).text), {algorithm * 100 + kind}, kind};
            for (uint32_t round = 0; round < 16; round++) {
                for (uint32_t i = 0; i < (round < 3 ? 200 : 8); i++) {
                    change(&self);
                }
                check_queries(&self);
                if (round % 3 != 1) {
                    check_pairs(&self);
                    check_verdict(&self);
                }
                check_queries(&self);
            }
            qd_index_destroy(self.index);
        }
    }
}

static void a_removed_box_is_gone_and_its_handle_refused(void **state) {
    (void)state;
    FOR_EACH_ALGORITHM(algorithm) {
        qd_index *index = index_of(spec_of(algorithm, 0, QD_CACHE_ON).text);
        const qd_handle driver = add(index, box_at(50, 50, 1, 1));
        qd_handle pair[2] = {add(index, box_at(0, 0, 2, 2)), add(index, box_at(1, 1, 2, 2))};
        for (uint32_t way = 0; way < 3; way++) {
            for (uint32_t frame = 0; frame < 20; frame++) {
                assert_ok(qd_index_move(index, driver, box_at(50 + frame, 50, 1, 1), NULL));
                assert_int_equal(pairs_of(index).count, 1);
            }
            assert_int_equal(qd_broad_cached_count(index->broad), 2);
            const qd_handle old = pair[1];
            assert_ok(way == 0 ? qd_index_move(index, old, box_at(9, 9, 1, 1), NULL)
                               : qd_index_remove(index, old, NULL));
            if (way == 2) {
                pair[1] = add(index, box_at(9, 9, 1, 1));
            }
            assert_int_equal(pairs_of(index).count, 0);
            assert_ok(way == 1 ? QD_OK : qd_index_remove(index, pair[1], NULL));
            tally found = {0};
            qd_index_query_box(index, box_at(2.5, 2.5, 20, 20), QD_ALL_LAYERS, tally_entry, &found);
            assert_int_equal(found.count, 0);
            pair[1] = add(index, box_at(1, 1, 2, 2));
            assert_int_equal(qd_index_move(index, old, box_at(0, 0, 1, 1), NULL), QD_ERROR_HANDLE);
            assert_int_equal(qd_index_remove(index, old, NULL), QD_ERROR_HANDLE);
        }
        assert_int_equal(qd_index_remove(index, (qd_handle){0}, NULL), QD_ERROR_HANDLE);
        qd_index_destroy(index);
    }
}

static void a_bad_box_leaves_the_others_untouched(void **state) {
    (void)state;
    qd_index *index = index_of(NULL);
    add(index, box_at(0, 0, 2, 2));
    const qd_handle handle = add(index, box_at(1, 1, 2, 2));
    qd_error error;
    assert_int_equal(qd_index_add(index, box_at(0, 0, -1, 1), NULL, NULL, &error),
                     QD_ERROR_ARGUMENT);
    assert_contains(error.message, "(-1, 1)");
    assert_int_equal(qd_index_move(index, handle, box_at(NAN, 0, 1, 1), &error), QD_ERROR_ARGUMENT);
    assert_contains(error.message, "slot 1");
    assert_int_equal(pairs_of(index).count, 1);
    qd_index_entry entry;
    assert_ok(qd_index_get(index, handle, &entry, NULL));
    assert_true(entry.box.min.x == 1 && entry.data == index);
    qd_index_destroy(index);
}

static model filled_model(const char *algorithm) {
    model self = {index_of(algorithm), {7}, LAYOUT_LATTICE};
    while (self.count < MOST) {
        change(&self);
    }
    return self;
}

typedef struct nested {
    model *model;
    tally outer;
} nested;

static bool query_again(void *user, const qd_index_entry *entry) {
    nested *self = user;
    check_queries(self->model);
    return tally_entry(&self->outer, entry);
}

static void queries_nest(void **state) {
    (void)state;
    FOR_EACH_ALGORITHM(algorithm) {
        model self = filled_model(spec_of(algorithm, 4, QD_CACHE_AUTO).text);
        check_pairs(&self);
        change(&self);
        nested both = {&self, {0}};
        tally alone = {0};
        qd_index_query_box(self.index, box_at(-9, -9, 8, 8), 1, query_again, &both);
        qd_index_query_box(self.index, box_at(-9, -9, 8, 8), 1, tally_entry, &alone);
        assert_true(alone.count > 5);
        assert_same_tally(both.outer, alone);
        qd_index_destroy(self.index);
    }
}

/* As a game does with a bullet: the first hit removes it, and makes sparks. */
static bool remove_second(void *user, const qd_index_entry *a, const qd_index_entry *b) {
    qd_index *index = user;
    for (uint32_t spark = 0; spark < 40; spark++) {
        add(index, box_at(1e3 + 5.0 * qd_index_count(index), 1e3 + 5.0 * b->handle.slot, 1, 1));
    }
    assert_ok(qd_index_get(index, a->handle, &(qd_index_entry){0}, NULL));
    assert_ok(qd_index_remove(index, b->handle, NULL));
    assert_int_equal(qd_index_refresh(index, NULL), QD_ERROR_ARGUMENT);
    return true;
}

static void boxes_can_be_changed_while_pairs_are_read(void **state) {
    (void)state;
    model self = filled_model(NULL);
    assert_true(pairs_of(self.index).count > 50);
    assert_ok(qd_index_pairs(self.index, remove_second, self.index, NULL));
    assert_int_equal(pairs_of(self.index).count, 0);
    qd_index_destroy(self.index);

    self = filled_model(NULL);
    qd_pair_iterator *iterator;
    assert_ok(qd_pair_iterator_create(self.index, &iterator, NULL));
    for (qd_index_entry a, b; qd_pair_iterator_next(iterator, &a, &b);) {
        remove_second(self.index, &a, &b);
    }
    assert_int_equal(pairs_of(self.index).count, 0);
    qd_pair_iterator_destroy(iterator);
    qd_index_destroy(self.index);
}

typedef struct upheaval {
    model *model;
    tally seen;
} upheaval;

/* Sends every box away at the first hit, and queries. */
static bool move_everything(void *user, const qd_index_entry *entry) {
    upheaval *self = user;
    model *all = self->model;
    for (uint32_t i = 0; self->seen.count == 0 && i < all->count; i++) {
        all->entries[i].box = qd_box_shifted(all->entries[i].box, (qd_vec2){500, 0});
        assert_ok(qd_index_move(all->index, all->entries[i].handle, all->entries[i].box, NULL));
    }
    check_box(all, box_at(490, -9, 8, 8), 1);
    assert_int_equal(qd_index_refresh(all->index, NULL), QD_ERROR_ARGUMENT);
    return tally_entry(&self->seen, entry);
}

static void a_query_goes_on_with_the_boxes_as_they_were(void **state) {
    (void)state;
    for (uint32_t is_shared = 0; is_shared < 2; is_shared++) {
        model self = filled_model(NULL);
        tally before = {0};
        qd_index_query_box(self.index, box_at(-9, -9, 8, 8), 1, tally_entry, &before);
        assert_ok(is_shared ? qd_index_refresh(self.index, NULL) : QD_OK);
        upheaval during = {&self, {0}};
        qd_index_query_box(self.index, box_at(-9, -9, 8, 8), 1, move_everything, &during);
        assert_true(before.count > 5);
        assert_same_tally(during.seen, before);
        check_pairs(&self);
        qd_index_destroy(self.index);
    }
}

/* At the first hit, moves box 1 out and box 2 in, and puts a new box in the slot of box 3. */
typedef struct exchange {
    qd_index *index;
    qd_handle handles[4];
    uint32_t seen; /* a bit for each slot */
} exchange;

static bool exchange_boxes(void *user, const qd_index_entry *entry) {
    exchange *self = user;
    if (self->seen == 0) {
        assert_ok(qd_index_move(self->index, self->handles[1], box_at(90, 90, 1, 1), NULL));
        assert_ok(qd_index_move(self->index, self->handles[2], box_at(0, 0, 1, 1), NULL));
        assert_ok(qd_index_remove(self->index, self->handles[3], NULL));
        assert_int_equal(add(self->index, box_at(0, 0, 1, 1)).slot, 3);
    }
    self->seen |= 1U << entry->handle.slot;
    return true;
}

static bool exchange_at_hit(void *user, const qd_index_hit *hit) {
    return exchange_boxes(user, &hit->entry);
}

static void so_it_does_with_boxes_not_yet_taken_in(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < 3; kind++) {
        exchange self = {index_of("grid")};
        for (uint32_t i = 0; i < 4; i++) {
            self.handles[i] = add(self.index, box_at(0, i == 2 ? 90 : 0, 1, 1));
        }
        const qd_vec2 point = {0.5, 0.5};
        if (kind == 0) {
            qd_index_query_point(self.index, point, 1, exchange_boxes, &self);
        } else if (kind == 1) {
            qd_index_query_radius(self.index, point, 2, 1, exchange_at_hit, &self);
        } else {
            qd_index_query_ray(self.index, point, (qd_vec2){1, 0}, 2, 1, exchange_at_hit, &self);
        }
        assert_int_equal(self.seen, 3);
        qd_index_destroy(self.index);
    }
}

static void the_iterator_has_one_order(void **state) {
    (void)state;
    uint64_t first = 0;
    FOR_EACH_ALGORITHM(algorithm) {
        model self = filled_model(qd_broad_algorithm_name(algorithm));
        const uint64_t allocations = atomic_load(&self.index->memory.allocations);
        assert_ok(qd_index_move(self.index, self.entries[0].handle, self.entries[0].box, NULL));
        assert_int_equal(atomic_load(&self.index->memory.allocations), allocations);
        for (uint32_t i = 0; i < 60; i++) {
            change(&self);
            check_box(&self, box_at(0, 0, 1, 1), 1);
        }
        uint64_t order = 0;
        qd_pair_iterator *iterator;
        assert_ok(qd_pair_iterator_create(self.index, &iterator, NULL));
        for (qd_index_entry a, b; qd_pair_iterator_next(iterator, &a, &b);) {
            order = qd_mix(order + (uint64_t)a.handle.slot * MOST + b.handle.slot);
        }
        first = algorithm == 0 ? order : first;
        assert_int_equal(order, first);
        qd_pair_iterator_destroy(iterator);
        qd_index_destroy(self.index);
    }
}

static void boxes_on_no_layer_are_never_tested(void **state) {
    (void)state;
    FOR_EACH_ALGORITHM(algorithm) {
        qd_index *index = index_of(qd_broad_algorithm_name(algorithm));
        qd_handle bullets[300];
        for (size_t i = 0; i < QD_COUNT_OF(bullets); i++) {
            bullets[i] = add(index, box_at(0, 0, 1, 1));
            assert_ok(qd_index_set_layers(index, bullets[i], 0, 1, NULL));
        }
        assert_int_equal(pairs_of(index).count, 0);
        assert_int_equal(qd_index_get_stats(index)->tests, 0);
        assert_ok(qd_index_set_layers(index, bullets[3], 1, 1, NULL));
        assert_ok(qd_index_set_layers(index, bullets[200], 1, 1, NULL));
        assert_int_equal(pairs_of(index).count, 1);
        qd_index_destroy(index);
    }
}

static bool stop_at_three(void *user, const qd_index_entry *a, const qd_index_entry *b) {
    tally_pair(user, a, b);
    return ((tally *)user)->count < 3;
}

static void many_pairs_need_little_memory(void **state) {
    (void)state;
    enum {
        PILE = 900
    };
    qd_index *index = index_of(NULL);
    for (uint32_t i = 0; i < PILE; i++) {
        add(index, box_at(i * 1e-3, 0, 1, 1));
    }
    tally first = {0};
    assert_ok(qd_index_pairs(index, stop_at_three, &first, NULL));
    assert_int_equal(first.count, 3);
    const tally all = iterated_pairs_of(index);
    assert_int_equal(all.count, PILE * (PILE - 1) / 2);
    assert_true(qd_index_get_stats(index)->bytes < 4000000);
    assert_same_tally(pairs_of(index), all);
    qd_index_destroy(index);
}

static void query_in_lane(void *context, uint32_t lane) {
    const model *self = context;
    for (uint32_t i = lane; i < self->count; i += 2) {
        check_nearest(self, self->entries[i].box.min, INFINITY, QD_ALL_LAYERS, 3);
    }
}

static void threads_may_query_a_refreshed_index(void **state) {
    (void)state;
    model self = filled_model("auto");
    assert_ok(qd_index_refresh(self.index, NULL));
    qd_pool *pool;
    assert_ok(qd_pool_create(2, NULL, &pool, NULL));
    const qd_jobs jobs = qd_pool_jobs(pool);
    qd_jobs_run(&jobs, query_in_lane, &self, 2);
    qd_pool_destroy(pool);
    qd_index_destroy(self.index);
}

static void use_with_scarce_memory(qd_allocator allocator, void *user) {
    (void)user;
    qd_broad_def def = qd_broad_def_default();
    def.allocator = allocator;
    model self = {.random = {9}};
    assert_ok_on_retry(qd_index_create(&def, &self.index, NULL));
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < 80; i++) {
            change(&self);
        }
        for (uint32_t i = 0; i < 8; i++) {
            check_queries(&self);
        }
        check_pairs(&self);
    }
    qd_index_destroy(self.index);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    assert_true(fail_each_allocation(use_with_scarce_memory, NULL) > 15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_sequences_match_a_plain_array),
        cmocka_unit_test(a_removed_box_is_gone_and_its_handle_refused),
        cmocka_unit_test(a_bad_box_leaves_the_others_untouched),
        cmocka_unit_test(queries_nest),
        cmocka_unit_test(boxes_can_be_changed_while_pairs_are_read),
        cmocka_unit_test(a_query_goes_on_with_the_boxes_as_they_were),
        cmocka_unit_test(so_it_does_with_boxes_not_yet_taken_in),
        cmocka_unit_test(the_iterator_has_one_order),
        cmocka_unit_test(boxes_on_no_layer_are_never_tested),
        cmocka_unit_test(many_pairs_need_little_memory),
        cmocka_unit_test(threads_may_query_a_refreshed_index),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
