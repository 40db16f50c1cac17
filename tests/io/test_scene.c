#include "support/allocator.h"
#include "support/scene.h"
#include "support/test.h"
#include "world/body.h"

#include <string.h>

static void check_refused(const char *text, const char *message) {
    qd_world *world;
    qd_error error;
    assert_int_not_equal(test_scene_parse(text, (qd_allocator){0}, &world, &error), QD_OK);
    assert_null(world);
    assert_contains(error.message, message);
}

#define SIZED "{'size': [100, 50],\n"
#define BALL "{'shape': 'circle', 'radius': 1, 'position': [5, 5]}"

static void errors_name_the_line_and_the_place(void **state) {
    const char *const cases[][2] = {
        {"", "s.json:1: not valid JSON"},
        {SIZED "'dt': 1,\n}", "s.json:3: not valid JSON"},
        {SIZED "// why\n'dt': 1}", "JSON has no comments"},
        {SIZED "'size': [1, 1]}", "s.json:2: not valid JSON: duplicate"},
        {"[1]", "s.json:1: must be an object"},
        {"{}", "s.json:1: a scene needs \"size\""},
        {SIZED "'version': 3, 'novelty': 1}", "s.json:2: version: this release reads version 1"},
        {SIZED "\n'gravty': [0, 1]}",
         "s.json:3: gravty: unknown key \"gravty\"; the nearest is \"gravity\""},
        {"{'size': [100,\n -5]}", "s.json:2: size[1]: must be above 0, not -5"},
        {"{'size': 100}", "size: must be a list of 2 numbers, not 100"},
        {SIZED "'dt': '0.1'}", "s.json:2: dt: must be a number, not the text \"0.1\""},
        {SIZED "'boundary': 'wall'}", "the nearest is \"walls\""},
        {SIZED "'broad': 'gird'}", "s.json:2: broad: "},
        {SIZED "'seed': 1.5}", "seed: must be a whole number"},
        {SIZED "'note': '} \\\" ]', 'bodies': [\n" BALL ",\n{'shape': 'circle',\n'radius': -2}]}",
         "s.json:5: bodies[1].radius: must be above 0, not -2"},
        {SIZED "'bodies': [\n{'shape': 'box', 'size': [9, 60], 'position': [5, 5]}]}",
         "s.json:3: bodies[0]: the body is larger than the world"},
        {SIZED "'bodies': [{'shape': 'circle', 'radius': 1}]}", "bodies[0]: needs \"position\""},
        {SIZED "'bodies': [{'radius': 1}]}", "bodies[0]: needs \"shape\""},
        {SIZED "'bodies': [7]}", "bodies[0]: must be an object"},
        {SIZED "'bodies': {}}", "bodies: must be a list"},
        {SIZED "'bodies': [{'shape': 'polygon', 'position': [9, 9],"
               " 'points': [[0, 0], [4, 0], [1, 1], [0, 4]]}]}",
         "s.json:2: bodies[0]: "},
        {SIZED "'scatter': [{'count': 1, 'radius': 1},\n{'count': 16e6, 'radius': 1}]}",
         "s.json:3: scatter[1]: a scene can scatter at most"},
        {SIZED "'scatter': [{'count': 1, 'radius': 1},\n{'count': 1e5, 'radius': 1}]}",
         "s.json:3: scatter[1]: the bodies do not fit"},
        {SIZED "'scatter': [{'count': 3, 'radius': 22}]}",
         "scatter[0]: the bodies do not fit: no room"},
        {SIZED "'scatter': [{'count': 1, 'radius': 26}]}", "larger than the world"},
        {SIZED "'scatter': [{'count': 1, 'radius': [3, 2]}]}", "scatter[0].radius: is a range"},
        {SIZED "'scatter': [{'shape': 'box', 'count': 1, 'size': [8, 2]}]}",
         "\"width\" and \"height\""},
        {SIZED "'scatter': [{'count': 1, 'radius': 1, 'speed': 1, 'temperature': 1}]}", "not both"},
        {SIZED "'agents': {'count': 1}}", "s.json:2: agents: agents need a tile map"},
        {"{'map': {'rows': ['..',\n'.']}}", "s.json:2: map.rows[1]: has 1 tiles"},
        {"{'map': {'rows': ['.x']}}", "map.rows[0]: tile 1 must be"},
        {"{'map': {'file': 'absent.map'}}", "s.json:1: map.file: absent.map: cannot open"},
        {"{'map': {'rows': ['..']}, 'agents': {'count': 1},\n'solver': 'exact'}",
         "s.json:2: solver: "},
        {"{'map': {'rows': ['..']}, 'agents': {'count': 1}, 'state': {'agents': [1]}}",
         "state.agents: "},
        {SIZED "'state': {'ids': [[5, 2], [6, 1]]}}", "state.ids[1]: must be"},
    };
    for (size_t i = 0; i < QD_COUNT_OF(cases); i++) {
        check_refused(cases[i][0], cases[i][1]);
    }
}

/* A large file's bodies are parsed one at a time, which must make no difference. */
static void a_large_file_reads_like_a_small_one(void **state) {
    const char *const endings[][2] = {
        {",\n" BALL "],\n'size': [100, 50]}", NULL},
        {",\n{'shape': 'circle',\n'radius': 0}], 'size': [9, 9]}", "s.json:4: bodies[1].radius: "},
        {",\n{'shape': 'circle',\n'radius' 1}], 'size': [9, 9]}", "s.json:4: not valid JSON"},
        {"\n" BALL "], 'size': [9, 9]}", "s.json:3: not valid JSON"},
        {",\n], 'size': [9, 9]}", "s.json:3: not valid JSON"},
        {"],\n'size': [9, 9],\n}", "s.json:4: not valid JSON"},
        {",\n{'shape': 'cir", "s.json:3: not valid JSON"},
    };
    for (size_t i = 0; i < QD_COUNT_OF(endings); i++) {
        char *text;
        assert_true(asprintf(&text, "{'bodies': [\n%*s%s", 300000, BALL, endings[i][0]) > 0);
        if (endings[i][1] != NULL) {
            check_refused(text, endings[i][1]);
        } else {
            qd_world *world = test_scene(text);
            assert_int_equal(qd_world_body_count(world), 2);
            qd_world_destroy(world);
        }
        free(text);
    }
}

static const char everything[] =
    "{'gravity': [0, 9], 'seed': 4, 'map': {'tile': 30, 'rows': ['....', '.#..', '....']},"
    " 'agents': {'count': 3, 'speed': 50, 'pattern': 'offloaded', 'budget': 1},"
    " 'bodies': [{'shape': 'polyline', 'points': [[0, 80], [60, 88], [120, 80]], 'progress': [0.5, "
    "2]},"
    "  {'shape': 'polyline', 'spiral': {'box': [70.1, 10.1, 30.3, 30.3], 'segments': 50}, 'cycle': "
    "1},"
    "  {'shape': 'polygon', 'points': [[0, 0], [7, 0], [1, 5]], 'position': [9, 9], 'spin': 2},"
    "  {'shape': 'box', 'size': [9, 1], 'position': [20, 70], 'static': true}],"
    " 'scatter': [{'count': 20, 'radius': [1, 2], 'speed': 40},"
    "  {'shape': 'polygon', 'count': 5, 'radius': 3, 'spin': [-3, 3]}]}";

static void step_by(qd_world *world, int steps) {
    for (int i = 0; i < steps; i++) {
        assert_ok(qd_world_step(world, NULL));
    }
}

static char *saved_text(qd_world *world) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_ok_on_retry(qd_scene_write(world, NULL, true, stream, NULL));
    fclose(stream);
    return text;
}

static void check_resumes(const char *scene) {
    qd_world *world = test_scene(scene);
    step_by(world, 20);
    uint32_t item;
    assert_true(qd_world_find_id(world, 7, &item));
    assert_ok(qd_world_remove_body(world, qd_world_entity_of(world, item), NULL));
    for (int round = 0; round < 4; round++) {
        char *text = saved_text(world);
        qd_world *resumed = test_scene(text);
        step_by(world, 31);
        step_by(resumed, 31);
        assert_int_equal(qd_world_hash(resumed), qd_world_hash(world));
        char *later[] = {saved_text(world), saved_text(resumed)};
        assert_string_equal(later[0], later[1]);
        qd_world_destroy(resumed);
        free(text);
        free(later[0]);
        free(later[1]);
    }
    assert_true(world->stats.collisions > 0);
    qd_world_destroy(world);
}

static void a_saved_world_resumes_bit_for_bit(void **state) {
    check_resumes(everything);
    check_resumes("{'cover': 0.3, 'solver': 'exact', 'gravity': [0, 1], 'scatter':"
                  " [{'count': 40, 'radius': 1, 'temperature': 30}]}");
    check_resumes("{'cover': 0.3, 'boundary': 'periodic', 'broad': 'grid:cell=3', 'scatter':"
                  " [{'shape': 'box', 'count': 40, 'size': [1, 2], 'speed': 9}]}");
}

static void load_and_save(qd_allocator allocator, void *expected) {
    qd_world *world = NULL;
    assert_ok_on_retry(test_scene_parse(everything, allocator, &world, NULL));
    char *text = saved_text(world);
    assert_string_equal(text, expected);
    qd_world_destroy(world);
    assert_ok_on_retry(test_scene_parse(text, allocator, &world, NULL));
    qd_world_destroy(world);
    free(text);
}

static void running_out_of_memory_leaks_nothing(void **state) {
    qd_world *world = test_scene(everything);
    char *expected = saved_text(world);
    assert_true(fail_each_allocation(load_and_save, expected) > 50);
    qd_world_destroy(world);
    free(expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_name_the_line_and_the_place),
        cmocka_unit_test(a_large_file_reads_like_a_small_one),
        cmocka_unit_test(a_saved_world_resumes_bit_for_bit),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
