/* The calls of quadrille/io.h, on real files and with little memory. */
#include "support/allocator.h"
#include "support/test.h"

#include <quadrille/io.h>

#include <stdio.h>
#include <unistd.h>

static void load_save_and_load(qd_allocator allocator, void *path) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs("type octile\nheight 2\nwidth 4\nmap\n..@.\n....\n", file);
    assert_int_equal(fclose(file), 0);

    qd_tilemap *map;
    assert_ok_on_retry(qd_tilemap_load(path, NULL, NULL, &allocator, &map, NULL));
    assert_true(qd_tilemap_is_blocked(map, (qd_tile){2, 0}));
    qd_tilemap_destroy(map);

    qd_world_def def = qd_world_def_default();
    def.allocator = allocator;
    qd_world *world, *resumed;
    assert_ok_on_retry(qd_scene_load(path, &def, &world, NULL));
    assert_true(qd_world_body_count(world) > 0);
    assert_ok_on_retry(qd_scene_save(world, path, NULL));
    assert_ok_on_retry(qd_scene_load(path, &def, &resumed, NULL));
    assert_int_equal(qd_world_hash(resumed), qd_world_hash(world));
    qd_world_destroy(resumed);
    qd_world_destroy(world);
}

static void any_allocation_may_fail(void **state) {
    char path[] = "/tmp/quadrille-test-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    assert_true(fail_each_allocation(load_save_and_load, path) > 50);
    assert_int_equal(unlink(path), 0);
}

static void count_warning(void *count, const char *message) {
    assert_contains(message, "layer \"a\" has a parallax factor");
    ++*(int *)count;
}

static void options_choose_layers_and_hear_warnings(void **state) {
    char path[] = "/tmp/quadrille-test-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    assert_non_null(file);
    fputs("<map width='3' height='1'><layer name='a' parallaxx='2'><data>1,0,0</data></layer>"
          "<layer id='7'><data>0,0,1</data></layer></map>",
          file);
    assert_int_equal(fclose(file), 0);
    int heard = 0;
    const char *const layers[] = {"a", "#7", NULL};
    qd_load_options options = {sizeof options, layers, NULL, {count_warning, &heard}, "0=2"};
    qd_tilemap *map;
    assert_ok(qd_tilemap_load_with(path, &options, NULL, &map, NULL));
    for (int32_t x = 0; x < 3; x++) {
        assert_int_equal(qd_tilemap_is_blocked(map, (qd_tile){x, 0}), x != 1);
    }
    assert_near(qd_tilemap_cost(map, (qd_tile){1, 0}), 2, 0);
    qd_tilemap_destroy(map);
    qd_world *world;
    assert_ok(qd_scene_load_with(path, &options, NULL, &world, NULL));
    qd_world_destroy(world);
    assert_int_equal(heard, 2);
    options.level = "a";
    assert_int_equal(qd_tilemap_load_with(path, &options, NULL, &map, NULL), QD_ERROR_ARGUMENT);
    options.level = NULL;
    options.struct_size = 0;
    assert_int_equal(qd_tilemap_load_with(path, &options, NULL, &map, NULL), QD_ERROR_ARGUMENT);
    assert_int_equal(unlink(path), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_allocation_may_fail),
                                       cmocka_unit_test(options_choose_layers_and_hear_warnings)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
