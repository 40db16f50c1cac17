/* The Moving AI scenarios. Jump point search runs every query. The slower two sample the large
 * maps, or, with QUADRILLE_EVERY_QUERY set, take some minutes to run them all. */
#include "io/maps/movingai.h"
#include "support/maps.h"

static void check_published_lengths(qd_search search, uint32_t sampling) {
    static const char *const names[] = {"arena",      "den312d",  "Berlin_0_256", "brc202d",
                                        "16room_000", "AR0011SR", "maze512-32-0", "random512-10-0"};
    for (size_t i = 0; i < QD_COUNT_OF(names); i++) {
        qd_tilemap *map = public_map_or_skip(names[i]);
        qd_memory memory = {0};
        qd_scenario scenario = {0};
        assert_ok(qd_scenario_read(movingai_or_skip(names[i], ".map.scen"), map, &memory, &scenario,
                                   NULL));
        assert_true(scenario.count > 100);
        const bool runs_all =
            qd_tilemap_width(map) <= 256 || getenv("QUADRILLE_EVERY_QUERY") != NULL;
        const uint32_t stride = runs_all ? 1 : sampling;
        qd_searcher *searcher;
        assert_ok(qd_searcher_create(map, NULL, &searcher, NULL));
        for (uint32_t index = 0; index < scenario.count; index += stride) {
            const qd_scenario_query *query = &scenario.items[index];
            const qd_path_def def = {sizeof def, query->start, query->goal, search};
            const qd_path *path = search_whole(searcher, &def);
            check_path(map, &def, path);
            assert_near(path->length, query->length, QD_SCENARIO_TOLERANCE);
        }
        qd_searcher_destroy(searcher);
        QD_ARRAY_FREE(&memory, &scenario);
        qd_tilemap_destroy(map);
    }
}

static void jps_gets_every_length(void **state) {
    check_published_lengths(QD_SEARCH_JPS, 1);
}

static void astar_gets_the_lengths(void **state) {
    check_published_lengths(QD_SEARCH_ASTAR, 37);
}

static void dijkstra_gets_the_lengths(void **state) {
    check_published_lengths(QD_SEARCH_DIJKSTRA, 79);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jps_gets_every_length),
        cmocka_unit_test(astar_gets_the_lengths),
        cmocka_unit_test(dijkstra_gets_the_lengths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
