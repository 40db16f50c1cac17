/* A loaded world against the one that was saved: the same handles name the same things. */
#include "support/allocator.h"
#include "support/scene.h"
#include "support/worlds.h"

#include <quadrille/agents.h>
#include <quadrille/io.h>

#include <unistd.h>

enum {
    EDITS = 150
};

#define ROOM "{'map': {'tile': 50, 'rows': ['#...#', '.....', '..#..', '.....']}"
#define BALL "{'shape': 'circle', 'radius': 1, 'position': [5, 5]}"
#define WITH_HANDLES(bodies, handles)                                                              \
    "{'size': [9, 9], 'bodies': [" bodies "], 'state': {'handles': {" handles "}}}"

/* Gives the file's version too. */
static qd_world *saved_and_loaded(qd_world *world, qd_allocator allocator, int *version) {
    char path[] = "/tmp/quadrille-test-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    qd_world_def def = qd_world_def_default();
    def.allocator = allocator;
    qd_world *loaded;
    assert_ok_on_retry(qd_scene_save(world, path, NULL));
    assert_ok_on_retry(qd_scene_load(path, &def, &loaded, NULL));
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    char digit = 0;
    assert_int_equal(fscanf(file, "{ \"version\": %c", &digit), 1);
    *version = digit - '0';
    fclose(file);
    assert_int_equal(unlink(path), 0);
    return loaded;
}

static qd_entity add_ball(qd_world *world, double x) {
    return add_circle(world, 1, (qd_vec2){x, 75}, (qd_vec2){3, 4}, 0);
}

static void a_removed_body_stays_removed(void **state) {
    qd_world *world = make_square_world(100, 0.1);
    const qd_entity a = add_ball(world, 10);
    const qd_entity b = add_ball(world, 20);
    const qd_entity c = add_ball(world, 30);
    int version;
    qd_world_destroy(saved_and_loaded(world, (qd_allocator){0}, &version));
    assert_int_equal(version, 1);
    assert_ok(qd_world_remove_body(world, a, NULL));
    qd_world *loaded = saved_and_loaded(world, (qd_allocator){0}, &version);
    qd_body_info info;
    assert_true(qd_world_get_body(loaded, b, &info) && info.position.x == 20);
    assert_true(qd_world_get_body(loaded, c, &info) && info.position.x == 30);
    assert_false(qd_world_get_body(loaded, a, &info));
    add_ball(loaded, 40);
    assert_int_equal(qd_world_remove_body(loaded, a, NULL), QD_ERROR_HANDLE);
    assert_int_equal(version, 2);
    qd_world_destroy(loaded);
    qd_world_destroy(world);
}

/* Returns the entity that it made or chose, if any. */
static qd_entity edit(qd_world *world, uint64_t choice, qd_entity earlier) {
    const uint32_t amount = (uint32_t)(choice >> 32) % 5;
    qd_entity made = {0};
    qd_polyline *polyline;
    qd_agents_def agents = qd_agents_def_default();
    switch (choice % 9) {
    case 0:
    case 1:
        return add_ball(world, 10 + amount * 40);
    case 2:
        assert_ok(qd_polyline_create((qd_vec2[]){{60, 9}, {90, 9}}, 2, 1, NULL, &polyline, NULL));
        assert_ok(qd_world_add_polyline(world, polyline, &made, NULL));
        return made;
    case 3:
        assert_ok(qd_entity_create(qd_world_ecs(world), NULL, 0, &made, NULL));
        return made;
    case 4:
        agents.count = amount;
        assert_ok(qd_world_set_agents(world, &agents, NULL));
        return made;
    case 5:
        assert_ok(qd_world_set_blocked(world, (qd_tile){(int32_t)amount, 3}, choice & 64, NULL));
        step_world(world, 1);
        return made;
    default:
        if (qd_world_remove_body(world, earlier, NULL) != QD_OK) {
            qd_entity_destroy(qd_world_ecs(world), earlier, NULL);
        }
        return earlier;
    }
}

static void assert_same_entities(qd_world *world, qd_world *loaded) {
    const qd_component id = qd_world_components(world)->id;
    for (qd_entity entity = {0}; entity.index < EDITS; entity.index++) {
        for (entity.generation = 1; entity.generation < EDITS; entity.generation++) {
            const uint32_t *was = QD_GET(uint32_t, qd_world_ecs(world), entity, id);
            const uint32_t *is = QD_GET(uint32_t, qd_world_ecs(loaded), entity, id);
            assert_true(qd_entity_exists(qd_world_ecs(world), entity) ==
                        qd_entity_exists(qd_world_ecs(loaded), entity));
            assert_true(was == NULL ? is == NULL : is != NULL && *is == *was);
        }
    }
    qd_agent_info was, is;
    for (uint32_t i = 0; qd_world_get_agent(world, i, &was); i++) {
        assert_true(qd_world_get_agent(loaded, i, &is));
        assert_memory_equal(&is.body, &was.body, sizeof is.body);
    }
    assert_int_equal(qd_world_hash(loaded), qd_world_hash(world));
}

static void saving_changes_no_handle_past_or_future(void **state) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        qd_world *world = test_scene(ROOM "}");
        qd_world *twin = test_scene(ROOM "}");
        qd_random random = {seed};
        qd_entity handles[EDITS] = {{0}};
        for (uint32_t i = 0; i < EDITS; i++) {
            const uint64_t choice = qd_random_bits(&random);
            const qd_entity earlier = handles[(choice >> 40) % (i + 1)];
            handles[i] = edit(world, choice, earlier);
            const qd_entity made = edit(twin, choice, earlier);
            assert_memory_equal(&made, &handles[i], sizeof made);
            if (i % 25 == 24) {
                int version;
                qd_world *loaded = saved_and_loaded(twin, (qd_allocator){0}, &version);
                qd_world_destroy(twin);
                twin = loaded;
                assert_same_entities(world, twin);
            }
        }
        qd_world_destroy(twin);
        qd_world_destroy(world);
    }
}

static void a_spent_index_is_never_used_again(void **state) {
    qd_world *world = make_square_world(100, 0.1);
    for (uint32_t i = 0; i < UINT16_MAX; i++) {
        assert_ok(qd_world_remove_body(world, add_ball(world, 10), NULL));
    }
    int version;
    qd_world *loaded = saved_and_loaded(world, (qd_allocator){0}, &version);
    assert_int_equal(add_ball(loaded, 10).index, 1);
    qd_world_destroy(loaded);
    qd_world_destroy(world);
}

static void bodies_may_be_added_to_a_file_or_taken_out(void **state) {
    qd_body_info info;
    qd_world *more = test_scene(WITH_HANDLES(BALL "," BALL, "'bodies': [[0, 0, 7]]"));
    assert_true(qd_world_get_body(more, (qd_entity){0, 7}, &info));
    assert_true(qd_world_get_body(more, (qd_entity){1, 1}, &info));
    qd_world *fewer = test_scene(WITH_HANDLES(BALL, "'bodies': [[1, 0, 7]]"));
    assert_true(qd_world_get_body(fewer, (qd_entity){1, 7}, &info));
    assert_false(qd_entity_exists(qd_world_ecs(fewer), (qd_entity){0, 7}));
    qd_world_destroy(fewer);
    qd_world_destroy(more);
}

static void broken_handles_are_refused(void **state) {
    static const char *const cases[][2] = {
        {WITH_HANDLES(BALL, "'bodies': [[0, 0, 1]], 'others': [[0, 0, 2]]"), "0 is repeated"},
        {WITH_HANDLES(BALL, "'bodies': [[5, 5, 1]]"), "5 is past them"},
        {WITH_HANDLES(BALL, "'bodies': [[0, 0, 0]]"), "from 1 to 65535, not 0"},
        {WITH_HANDLES(BALL, "'bodies': [[0, 0, 65536]]"), "from 1 to 65535, not 65536"},
        {WITH_HANDLES(BALL, "'bodies': [[0, 1]]"), "[first index, last index, generation]"},
        {WITH_HANDLES(BALL, "'destroyed': [[0, 4e9, 1]]"), "from 0 to 63,999,999"},
        {WITH_HANDLES(BALL, "'walls': [[0, 0, 1]], 'others': [[0, 63999999, 1]]"), "64,000,000"}};
    for (size_t i = 0; i < QD_COUNT_OF(cases); i++) {
        qd_world *world;
        qd_error error;
        assert_int_equal(test_scene_parse(cases[i][0], (qd_allocator){0}, &world, &error),
                         QD_ERROR_INPUT);
        assert_contains(error.message, "s.json:1: state.handles");
        assert_contains(error.message, cases[i][1]);
    }
}

static void load_and_save(qd_allocator allocator, void *user) {
    const char *text = WITH_HANDLES(
        BALL, "'bodies': [[2, 2, 3]], 'others': [[0, 0, 1]], 'destroyed': [[1, 1, 4]]");
    qd_world *world;
    assert_ok_on_retry(test_scene_parse(text, allocator, &world, NULL));
    int version;
    qd_world *loaded = saved_and_loaded(world, allocator, &version);
    assert_true(qd_entity_exists(qd_world_ecs(loaded), (qd_entity){2, 3}));
    qd_world_destroy(loaded);
    qd_world_destroy(world);
}

static void any_allocation_may_fail(void **state) {
    assert_true(fail_each_allocation(load_and_save, NULL) > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_removed_body_stays_removed),
                                       cmocka_unit_test(saving_changes_no_handle_past_or_future),
                                       cmocka_unit_test(a_spent_index_is_never_used_again),
                                       cmocka_unit_test(bodies_may_be_added_to_a_file_or_taken_out),
                                       cmocka_unit_test(broken_handles_are_refused),
                                       cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
