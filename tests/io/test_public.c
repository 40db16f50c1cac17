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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
