#include "base/os/thread.h"
#include "base/random.h"
#include "ecs/storage.h"
#include "support/allocator.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>

enum {
    KINDS = 8,
    TAG = 5,
    FIRST_LIST = 6,
    MOST_ELEMENTS = 9,
    MOST_ENTITIES = 120,
    MOST_BYTES = 4 * MOST_ELEMENTS
};

static const size_t SIZES[KINDS] = {1, 4, 8, 16, 20, 0, 4, 3};

/* What an entity should hold, kept the plain way. */
typedef struct model {
    qd_entity entity;
    bool is_alive;
    bool has[KINDS];
    uint32_t counts[KINDS];
    unsigned char bytes[KINDS][MOST_BYTES];
} model;

typedef struct trial {
    qd_ecs *ecs;
    qd_component components[KINDS];
    model models[MOST_ENTITIES];
    qd_random random;
} trial;

static qd_status add_component(qd_ecs *ecs, const char *name, size_t size, bool is_list,
                               qd_component *component) {
    const qd_component_def def = {sizeof def, name, size, is_list};
    return qd_component_register(ecs, &def, component, NULL);
}

static void check_entity(const trial *t, const model *m) {
    assert_int_equal(qd_entity_exists(t->ecs, m->entity), m->is_alive);
    for (uint32_t kind = 0; kind < KINDS; kind++) {
        const qd_component component = t->components[kind];
        const bool has = m->is_alive && m->has[kind];
        assert_int_equal(qd_entity_has(t->ecs, m->entity, component), has);
        uint32_t count;
        const void *list = qd_entity_get_list(t->ecs, m->entity, component, SIZES[kind], &count);
        const void *value = qd_entity_get(t->ecs, m->entity, component, SIZES[kind]);
        assert_int_equal(count, has ? m->counts[kind] : 0);
        assert_int_equal(value != NULL, has && kind < TAG);
        if (count > 0) {
            assert_memory_equal(list, m->bytes[kind], count * SIZES[kind]);
        } else if (value != NULL) {
            assert_memory_equal(value, m->bytes[kind], SIZES[kind]);
        }
    }
}

static void check_all(trial *t) {
    const uint32_t wanted = qd_random_below(&t->random, TAG);
    const uint32_t unwanted = qd_random_below(&t->random, KINDS);
    uint32_t expected = 0;
    for (const model *m = t->models; m < t->models + MOST_ENTITIES; m++) {
        check_entity(t, m);
        expected += m->is_alive && m->has[wanted] && !m->has[unwanted];
    }
    qd_query query = {&t->components[wanted], &t->components[unwanted], 1, 1, 0};
    for (qd_slice slice; qd_query_next(t->ecs, &query, &slice);) {
        const char *column = qd_slice_column(&slice, t->components[wanted], SIZES[wanted]);
        for (uint32_t row = 0; row < slice.count; row++, expected--) {
            assert_ptr_equal(column + row * SIZES[wanted],
                             qd_entity_get(t->ecs, qd_slice_entity(&slice, row),
                                           t->components[wanted], SIZES[wanted]));
        }
    }
    assert_int_equal(expected, 0);
}

static void create_one(trial *t, model *m, uint32_t kind) {
    const qd_component set[] = {t->components[kind], t->components[FIRST_LIST],
                                t->components[kind]};
    model made = {.is_alive = true};
    assert_ok_on_retry(qd_entity_create(t->ecs, set, 3, &made.entity, NULL));
    assert_int_equal(qd_entity_destroy(t->ecs, m->entity, NULL), QD_ERROR_HANDLE);
    made.has[kind] = made.has[FIRST_LIST] = true;
    *m = made;
}

static void write_one(trial *t, model *m, uint32_t kind) {
    for (uint32_t i = 0; i < MOST_BYTES; i++) {
        m->bytes[kind][i] = (unsigned char)qd_random_bits(&t->random);
    }
    if (kind >= FIRST_LIST) {
        m->counts[kind] = qd_random_below(&t->random, MOST_ELEMENTS + 1);
        assert_ok_on_retry(qd_entity_set_list(t->ecs, m->entity, t->components[kind],
                                              m->bytes[kind], m->counts[kind], NULL));
    } else if (kind != TAG) {
        memcpy(qd_entity_get(t->ecs, m->entity, t->components[kind], SIZES[kind]), m->bytes[kind],
               SIZES[kind]);
    }
}

static void shuffle_rows(trial *t, const model *m) {
    qd_slice slice;
    uint32_t row;
    assert_true(qd_entity_locate(t->ecs, m->entity, &slice, &row));
    const qd_range rows = {row / 2, slice.count};
    uint32_t order[MOST_ENTITIES] = {0};
    uint32_t before[MOST_ENTITIES];
    char scratch[MOST_ENTITIES * 20];
    assert_true(qd_slice_scratch_per_row(&slice) <= 20);
    for (uint32_t i = 0; i < rows.end - rows.begin; i++) {
        const uint32_t other = qd_random_below(&t->random, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    memcpy(before, qd_slice_indices(&slice), slice.count * sizeof *before);
    qd_slice_reorder(&slice, rows, order, scratch);
    for (uint32_t i = rows.begin; i < rows.end; i++) {
        assert_int_equal(qd_slice_indices(&slice)[i], before[rows.begin + order[i - rows.begin]]);
    }
}

static void act(trial *t) {
    model *m = &t->models[qd_random_below(&t->random, MOST_ENTITIES)];
    const uint32_t kind = qd_random_below(&t->random, KINDS);
    const uint32_t choice = qd_random_below(&t->random, 100);
    if (!m->is_alive) {
        create_one(t, m, kind);
    } else if (choice < 15) {
        assert_ok(qd_entity_destroy(t->ecs, m->entity, NULL));
        m->is_alive = false;
    } else if (choice < 25) {
        shuffle_rows(t, m);
    } else if (choice < 28) {
        assert_ok_on_retry(qd_ecs_reserve(t->ecs, &t->components[kind], 1, choice, NULL));
    } else if (choice < 40) {
        assert_ok_on_retry(qd_entity_remove(t->ecs, m->entity, t->components[kind], NULL));
        m->has[kind] = false;
        m->counts[kind] = 0;
        memset(m->bytes[kind], 0, MOST_BYTES);
    } else {
        assert_ok_on_retry(qd_entity_add(t->ecs, m->entity, t->components[kind], NULL));
        m->has[kind] = true;
        check_entity(t, m);
        write_one(t, m, kind);
    }
}

static void act_at_random(qd_allocator allocator, void *user) {
    const uint32_t actions = *(const uint32_t *)user;
    trial t = {.random = {5}};
    assert_ok_on_retry(qd_ecs_create(&allocator, &t.ecs, NULL));
    for (uint32_t kind = 0; kind < KINDS; kind++) {
        const char name[] = {(char)('a' + kind), '\0'};
        assert_ok_on_retry(
            add_component(t.ecs, name, SIZES[kind], kind >= FIRST_LIST, &t.components[kind]));
    }
    for (uint32_t i = 1; i <= actions; i++) {
        act(&t);
        if (i % 100 == 0) {
            check_all(&t);
        }
    }
    qd_ecs_destroy(t.ecs);
}

static void random_edits_match_a_plain_model(void **state) {
    act_at_random((qd_allocator){0}, &(uint32_t){30000});
}

static void any_allocation_may_fail(void **state) {
    assert_true(fail_each_allocation(act_at_random, &(uint32_t){200}) > 100);
}

static void an_id_is_never_given_twice(void **state) {
    qd_ecs *ecs;
    qd_entity first;
    assert_ok(qd_ecs_create(NULL, &ecs, NULL));
    assert_ok(qd_entity_create(ecs, NULL, 0, &first, NULL));
    qd_entity latest = first;
    for (uint32_t i = 0; i < 140000; i++) {
        assert_ok(qd_entity_destroy(ecs, latest, NULL));
        assert_ok(qd_entity_create(ecs, NULL, 0, &latest, NULL));
        assert_true(qd_entity_exists(ecs, latest) && !qd_entity_exists(ecs, first));
    }
    assert_true(latest.index <= 2);
    assert_false(qd_entity_exists(ecs, (qd_entity){0}));
    qd_ecs_destroy(ecs);
}

static void an_entity_costs_twelve_bytes(void **state) {
    const uint32_t count = 100000;
    const double fixed_cost = 16000;
    test_heap heap = {0};
    const qd_allocator allocator = test_heap_allocator(&heap);
    qd_ecs *ecs;
    qd_component weight;
    qd_entity entity;
    assert_ok(qd_ecs_create(&allocator, &ecs, NULL));
    assert_ok(add_component(ecs, "weight", 8, false, &weight));
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t version = qd_ecs_version(ecs);
        assert_ok(qd_entity_create(ecs, &weight, 1, &entity, NULL));
        assert_true(qd_ecs_version(ecs) != version);
    }
    assert_true((double)heap.bytes < (8 + 12) * 1.07 * count + fixed_cost);
    const size_t grown = heap.bytes;
    assert_ok(qd_ecs_reserve(ecs, &weight, 1, count, NULL));
    assert_true(heap.bytes > grown && (double)heap.bytes < (8 + 12) * 2 * count + fixed_cost);
    qd_ecs_destroy(ecs);
}

enum {
    LANES = 3,
    ROWS_PER_LANE = 500
};

static atomic_uint lanes_started;

static void reverse_own_rows(void *slice, uint32_t lane) {
    uint32_t order[ROWS_PER_LANE];
    uint32_t scratch[ROWS_PER_LANE];
    for (uint32_t i = 0; i < ROWS_PER_LANE; i++) {
        order[i] = ROWS_PER_LANE - 1 - i;
    }
    /* Otherwise the first thread could run every lane, and nothing would race. */
    atomic_fetch_add(&lanes_started, 1);
    while (atomic_load(&lanes_started) < LANES) {
        qd_thread_yield();
    }
    qd_slice_reorder(slice, (qd_range){lane * ROWS_PER_LANE, (lane + 1) * ROWS_PER_LANE}, order,
                     scratch);
}

static void lanes_may_reorder_at_once(void **state) {
    qd_ecs *ecs;
    qd_pool *pool;
    qd_component number;
    qd_entity entity = {0};
    assert_ok(qd_ecs_create(NULL, &ecs, NULL));
    assert_ok(qd_pool_create(LANES, NULL, &pool, NULL));
    assert_ok(add_component(ecs, "number", sizeof(uint32_t), false, &number));
    for (uint32_t i = 0; i < LANES * ROWS_PER_LANE; i++) {
        assert_ok(qd_entity_create(ecs, &number, 1, &entity, NULL));
        *QD_GET(uint32_t, ecs, entity, number) = i;
    }
    qd_slice slice;
    uint32_t row;
    assert_true(qd_entity_locate(ecs, entity, &slice, &row));
    const qd_jobs jobs = qd_pool_jobs(pool);
    qd_jobs_run(&jobs, reverse_own_rows, &slice, LANES);
    assert_int_equal(QD_COLUMN(uint32_t, &slice, number)[0], ROWS_PER_LANE - 1);
    for (uint32_t i = 0; i < slice.count; i++) {
        assert_int_equal(*QD_GET(uint32_t, ecs, qd_ecs_entity_at(ecs, i), number), i);
    }
    qd_pool_destroy(pool);
    qd_ecs_destroy(ecs);
}

static void a_list_can_be_copied_from_its_own_pool(void **state) {
    qd_ecs *ecs;
    qd_component list;
    qd_entity entity;
    const int numbers[] = {3, 1, 4, 1, 5};
    assert_ok(qd_ecs_create(NULL, &ecs, NULL));
    assert_ok(add_component(ecs, "list", sizeof(int), true, &list));
    const int *source = numbers;
    for (uint32_t i = 0, count = 5; i < 200; i++) {
        assert_ok(qd_entity_create(ecs, &list, 1, &entity, NULL));
        assert_ok(qd_entity_set_list(ecs, entity, list, source, count, NULL));
        source = qd_entity_get_list(ecs, entity, list, sizeof(int), &count);
        assert_memory_equal(source, numbers, sizeof numbers);
    }
    qd_ecs_destroy(ecs);
}

static void a_failed_call_leaves_the_order_of_tables(void **state) {
    test_heap heap = {0};
    const qd_allocator allocator = test_heap_allocator(&heap);
    qd_ecs *ecs;
    qd_component kinds[2];
    qd_entity entities[2];
    assert_ok(qd_ecs_create(&allocator, &ecs, NULL));
    assert_ok(add_component(ecs, "a", 4, false, &kinds[0]));
    assert_ok(add_component(ecs, "b", 4, false, &kinds[1]));
    heap.fail_at = heap.allocations + 4;
    assert_int_equal(qd_entity_create(ecs, &kinds[1], 1, &entities[1], NULL), QD_ERROR_MEMORY);
    qd_query everything = qd_query_of(NULL, 0);
    for (uint32_t i = 0; i < 2; i++) {
        qd_slice slice;
        assert_ok(qd_entity_create(ecs, &kinds[i], 1, &entities[i], NULL));
        assert_true(qd_query_next(ecs, &everything, &slice));
        assert_int_equal(qd_slice_entity(&slice, 0).index, i);
    }
    qd_ecs_destroy(ecs);
}

static void misuse_is_refused(void **state) {
    qd_ecs *ecs;
    qd_component heat;
    qd_component other;
    qd_entity entity;
    qd_error error;
    assert_ok(qd_ecs_create(NULL, &ecs, NULL));
    assert_ok(add_component(ecs, "heat", sizeof(float), false, &heat));
    assert_int_equal(qd_component_find(ecs, "heat"), heat);
    assert_int_equal(add_component(ecs, "heat", 4, false, &other), QD_ERROR_ARGUMENT);
    assert_int_equal(add_component(ecs, NULL, 4, false, &other), QD_ERROR_ARGUMENT);
    assert_int_equal(add_component(ecs, "list", 0, true, &other), QD_ERROR_ARGUMENT);
    assert_int_equal(qd_entity_create(ecs, &(qd_component){999}, 1, &entity, &error),
                     QD_ERROR_ARGUMENT);
    assert_contains(error.message, "999 is not a component");
    assert_ok(qd_entity_create(ecs, &heat, 1, &entity, NULL));
    assert_null(QD_GET(double, ecs, entity, heat));
    assert_null(QD_GET(float, ecs, entity, 999));
    assert_int_equal(qd_entity_set_list(ecs, entity, heat, NULL, 1, NULL), QD_ERROR_ARGUMENT);
    for (int i = 1; i < QD_MAX_COMPONENTS; i++) {
        char name[16];
        snprintf(name, sizeof name, "c%d", i);
        assert_ok(add_component(ecs, name, sizeof i, false, &other));
        assert_ok(qd_entity_add(ecs, entity, other, NULL));
        *QD_GET(int, ecs, entity, other) = i;
    }
    assert_int_equal(*QD_GET(int, ecs, entity, qd_component_find(ecs, "c200")), 200);
    assert_int_equal(add_component(ecs, "one more", 4, false, &other), QD_ERROR_LIMIT);
    qd_ecs_destroy(ecs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_edits_match_a_plain_model),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(an_id_is_never_given_twice),
        cmocka_unit_test(an_entity_costs_twelve_bytes),
        cmocka_unit_test(lanes_may_reorder_at_once),
        cmocka_unit_test(a_list_can_be_copied_from_its_own_pool),
        cmocka_unit_test(a_failed_call_leaves_the_order_of_tables),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
