/* The index on its own choice of structure, large enough to be deep, and changed in place. */
#define INDEX_MODEL_MOST 3600
#include "index_model.h"

#include "broad/algorithms/rtree.h"

static qd_rtree *tree_of(const model *self) {
    return self->index->broad->moving.self;
}

static model *new_model(qd_broad_def def, layout kind) {
    model *self = calloc(1, sizeof *self);
    assert_non_null(self);
    self->random = (qd_random){kind + 1};
    self->kind = kind;
    assert_ok(qd_index_create(&def, &self->index, NULL));
    return self;
}

static void free_model(model *self) {
    qd_index_destroy(self->index);
    free(self);
}

static void take_in(const model *self) {
    qd_index_hit hit;
    qd_index_query_nearest(self->index, (qd_vec2){0, 0}, 0, 0, &hit, 1);
    assert_int_equal(self->index->changed.count, 0);
}

static void nudge(model *self) {
    qd_index_entry *entry = &self->entries[qd_random_below(&self->random, self->count)];
    const double shift = qd_random_between(&self->random, -3, 3);
    entry->box = qd_box_shifted(entry->box, (qd_vec2){shift, -shift});
    assert_ok(qd_index_move(self->index, entry->handle, entry->box, NULL));
}

static void it_grows_churns_and_empties_one_box_at_a_time(void **state) {
    (void)state;
    for (layout kind = 0; kind < LAYOUT_COUNT; kind++) {
        qd_broad_def def = qd_broad_def_default();
        def.kernels = (qd_kernels)(kind % 3 + 1);
        model *self = new_model(def, kind);
        for (uint32_t turn = 0; self->count < MOST; turn++) {
            change(self);
            if (self->count > 0) {
                nudge(self);
            }
            take_in(self);
            if (turn % 256 == 0) {
                check_queries(self);
            }
        }
        assert_true(tree_of(self)->height >= 2);
        for (uint32_t frame = 0; frame < 3; frame++) {
            for (uint32_t i = 0; i < 40; i++) {
                change(self);
                take_in(self);
            }
            check_verdict(self);
        }
        assert_true(self->index->broad->cache.has_all_pairs || kind == LAYOUT_LONG ||
                    kind == LAYOUT_MIXED);
        while (self->count > 0) {
            assert_ok(qd_index_remove(self->index, self->entries[--self->count].handle, NULL));
            take_in(self);
            if (self->count % 256 == 0) {
                check_queries(self);
            }
        }
        assert_int_equal(tree_of(self)->height, 0);
        check_pairs(self);
        free_model(self);
    }
}

static model *batch_model(qd_broad_def def, layout kind) {
    model *self = new_model(def, kind);
    qd_box *boxes = random_boxes(3, kind, MOST);
    qd_handle handles[MOST];
    assert_ok(qd_index_add_many(self->index, boxes, NULL, MOST, handles, NULL));
    for (; self->count < MOST; self->count++) {
        self->entries[self->count] = (qd_index_entry){handles[self->count], boxes[self->count],
                                                      NULL, QD_ALL_LAYERS, QD_ALL_LAYERS};
    }
    free(boxes);
    return self;
}

/* Where floats are most likely to lose a box: rays through corners, and limits that just reach. */
static void grazing_queries_are_exact(void **state) {
    (void)state;
    for (layout kind = 0; kind < LAYOUT_COUNT; kind++) {
        qd_broad_def def = qd_broad_def_default();
        def.kernels = (qd_kernels)((kind + 1) % 3 + 1);
        model *self = batch_model(def, kind);
        for (uint32_t i = 0; i < 60; i++) {
            const qd_box box = self->entries[i].box;
            const qd_vec2 corner = {box.min.x, box.max.y};
            const double far = ldexp(1.1, (int)i - 30);
            const qd_vec2 from = qd_sub(corner, (qd_vec2){i % 3 * far, i % 5 * far});
            const double reach = sqrt(qd_box_distance_squared(box, from));
            check_ray(self, from, qd_sub(corner, from), 1, QD_ALL_LAYERS);
            check_nearest(self, from, reach, QD_ALL_LAYERS, i % 2 == 0 ? 40 : 3);
            check_radius(self, from, reach, QD_ALL_LAYERS);
        }
        free_model(self);
    }
}

static void batches_match_single_calls(void **state) {
    (void)state;
    enum {
        ASKED = 600,
        ROOM = 5
    };
    qd_pool *pool;
    assert_ok(qd_pool_create(2, NULL, &pool, NULL));
    qd_broad_def def = qd_broad_def_default();
    def.jobs = qd_pool_jobs(pool);
    model *self = batch_model(def, LAYOUT_MIXED);
    qd_box *boxes = random_boxes(4, LAYOUT_MIXED, MOST);
    static qd_handle handles[ASKED * ROOM];
    static qd_index_hit hits[ASKED * ROOM], firsts[ASKED];
    qd_vec2 points[ASKED], ways[ASKED];
    uint32_t counts[ASKED], near_counts[ASKED];
    for (uint32_t i = 0; i < ASKED; i++) {
        handles[i] = self->entries[i].handle;
        self->entries[i].box = boxes[ASKED + i];
        points[i] = boxes[i].min;
        ways[i] = (qd_vec2){cos(i), sin(i)};
    }
    assert_ok(qd_index_move_many(self->index, handles, boxes + ASKED, ASKED, NULL));
    handles[7].generation += 2;
    assert_int_equal(qd_index_move_many(self->index, handles, boxes, ASKED, NULL), QD_ERROR_HANDLE);
    boxes[MOST - 1].min.x = NAN;
    qd_error error;
    assert_int_equal(qd_index_add_many(self->index, boxes, NULL, MOST, NULL, &error),
                     QD_ERROR_ARGUMENT);
    assert_contains(error.message, "box 3599");

    qd_index_query_boxes(self->index, boxes, ASKED, 1, handles, ROOM, counts);
    qd_index_cast_rays(self->index, points, ways, ASKED, 9, 1, firsts);
    qd_index_query_nearest_many(self->index, points, ASKED, 9, 1, hits, ROOM, near_counts);
    for (size_t i = 0; i < ASKED; i++) {
        tally alone = {0};
        tally together = {0};
        qd_index_query_box(self->index, boxes[i], 1, tally_entry, &alone);
        assert_int_equal(counts[i], alone.count);
        for (uint32_t j = 0; j < qd_min_u32(counts[i], ROOM); j++) {
            tally_item(&together, handles[i * ROOM + j].slot);
        }
        assert_true(counts[i] > ROOM || together.sum == alone.sum);
        qd_index_hit found[ROOM] = {{.distance = INFINITY}};
        qd_index_cast_ray(self->index, points[i], ways[i], 9, 1, found);
        assert_memory_equal(found, &firsts[i], sizeof *found);
        assert_int_equal(qd_index_query_nearest(self->index, points[i], 9, 1, found, ROOM),
                         near_counts[i]);
        assert_memory_equal(found, &hits[i * ROOM], near_counts[i] * sizeof *found);
    }
    check_pairs(self);
    free(boxes);
    free_model(self);
    qd_pool_destroy(pool);
}

static void the_choice_follows_the_work(void **state) {
    (void)state;
    model *self = batch_model(qd_broad_def_default(), LAYOUT_EVEN);
    const qd_spec *spec = qd_broad_spec(self->index->broad);
    for (uint32_t way = 0; way < 3; way++) {
        for (uint32_t frame = 0; frame < 5; frame++) {
            for (uint32_t i = 0; i < MOST / 3; i++) {
                (i % 100 == 0 ? change : nudge)(self);
            }
            pairs_of(self->index);
        }
        check_queries(self);
        assert_string_equal(spec->name, "auto");
        for (uint32_t i = 0; way == 0 && i < MOST / 100; i++) {
            check_queries(self);
        }
        assert_ok(way == 1 ? qd_index_refresh(self->index, NULL) : QD_OK);
        if (way == 2) {
            nudge(self);
            check_pairs(self);
        }
        assert_string_equal(spec->name, "rtree");
        check_queries(self);
    }
    free_model(self);
}

static void the_validator_sees_damage(void **state) {
    (void)state;
    model *self = batch_model(qd_broad_def_default(), LAYOUT_EVEN);
    take_in(self);
    qd_rtree *tree = tree_of(self);
    tree->places.items[5]++;
    assert_contains(qd_broad_validate(self->index->broad), "place");
    tree->places.items[5]--;
    tree->nodes[tree->root].max_x[0] -= 20;
    assert_non_null(qd_broad_validate(self->index->broad));
    free_model(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_grows_churns_and_empties_one_box_at_a_time),
        cmocka_unit_test(grazing_queries_are_exact),
        cmocka_unit_test(batches_match_single_calls),
        cmocka_unit_test(the_choice_follows_the_work),
        cmocka_unit_test(the_validator_sees_damage),
    };
    keep_for_thread_sanitizer("batches_*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
