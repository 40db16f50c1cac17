/* Moving AI scenario files: every query that is accepted can be searched. */
#include "fuzz/harness.h"
#include "io/maps/movingai.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const uint8_t blocked[] = {0, 1, 0, 0, 0, 1};
    qd_tilemap *map;
    qd_searcher *searcher;
    fuzz_check(qd_tilemap_create(3, 2, blocked, NULL, &map, NULL) == QD_OK, "no map");
    fuzz_check(qd_searcher_create(map, NULL, &searcher, NULL) == QD_OK, "no searcher");
    const qd_source source = fuzz_source("scen", data, size);
    qd_memory memory = {0};
    qd_scenario scenario = {0};
    qd_error error = {0};
    if (qd_scenario_parse(&source, map, &memory, &scenario, &error) != QD_OK) {
        fuzz_check(strncmp(error.message, "scen:", 5) == 0, "the error does not name the file");
    }
    for (uint32_t i = 0; i < scenario.count; i++) {
        const qd_path_def def = {sizeof def, scenario.items[i].start, scenario.items[i].goal};
        fuzz_check(qd_searcher_begin(searcher, &def, NULL) == QD_OK, "a query cannot be searched");
    }
    QD_ARRAY_FREE(&memory, &scenario);
    free(source.owned);
    qd_searcher_destroy(searcher);
    qd_tilemap_destroy(map);
    return 0;
}
