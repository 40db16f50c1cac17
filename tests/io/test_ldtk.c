/* Small LDtk projects, against grids worked out from the format's documentation. */
#include "base/text.h"
#include "io/maps/ldtk.h"
#include "support/map_samples.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

#define GRID(name, uid, width, height, size, rest, cells)                                          \
    "{\"__identifier\": \"" name "\", \"__type\": \"IntGrid\", \"layerDefUid\": " #uid             \
    ", \"__cWid\": " #width ", \"__cHei\": " #height ", \"__gridSize\": " #size rest               \
    ",\n\"intGridCsv\": [" cells "]}"
#define LAYER(name, cells) GRID(name, 1, 3, 2, 8, "", cells)
#define TERRAIN(cells) GRID("Terrain", 2, 3, 2, 8, "", cells)
#define OFFSET(x, y) ", \"__pxTotalOffsetX\": " #x ", \"__pxTotalOffsetY\": " #y
#define ENTITIES "{\"__identifier\": \"Things\", \"__type\": \"Entities\"}"
#define LEVEL(name, layers)                                                                        \
    "{\"identifier\": \"" name "\", \"iid\": \"iid-" name "\", \"pxWid\": 24, \"pxHei\": 16, "     \
    "\"externalRelPath\": null, \"layerInstances\": [" layers "]}"
#define DEFS                                                                                       \
    "\"defs\": {\"layers\": [{\"uid\": 1, \"intGridValues\": [{\"value\": 1, \"identifier\": "     \
    "\"rock\"}, {\"value\": 2, \"identifier\": \"water\"}, {\"value\": 3, \"identifier\": "        \
    "null}, {\"value\": 4, \"identifier\": \"lava\"}]}, {\"uid\": 2, \"intGridValues\": "          \
    "[{\"value\": 1, \"identifier\": \"mud\"}]}, {\"uid\": 3, \"parallaxFactorY\": 0.5}]}"
#define PROJECT(levels)                                                                            \
    "{\"jsonVersion\": \"1.5.3\", " DEFS ", \"worlds\": [], \"levels\": [\n" levels "]}"
#define ONE(layers) PROJECT(LEVEL("A", layers))
#define WORLD(name, levels) "{\"identifier\": \"" name "\", \"levels\": [" levels "]}"
#define FIRST "1,0,0,0,0,0"
#define LAST "0,0,0,0,0,1"
#define MIXED "1,2,0,0,3,1"
#define TWO_LEVELS PROJECT(LEVEL("A", LAYER("a", FIRST)) "," LEVEL("Cave", LAYER("a", LAST)))
#define WORLDS                                                                                     \
    "{\"jsonVersion\": \"1.5.3\", \"levels\": [], \"worlds\": [" WORLD(                            \
        "Up", LEVEL("A", LAYER("a", FIRST))) "," WORLD("Down", DOWN) "]}"
#define DOWN LEVEL("A", LAYER("a", LAST)) "," LEVEL("B", LAYER("a", "0,1,0,0,0,0"))
#define ELSEWHERE                                                                                  \
    "{\"identifier\": \"B\", \"layerInstances\": null,\n\"externalRelPath\": \"no/B.ldtkl\"}"

static void levels_layers_and_values_are_chosen(void **state) {
    const map_sample samples[] = {
        {ONE(LAYER("a", FIRST)), "#../..."},
        {LEVEL("A", LAYER("a", LAST)), ".../..#"},
        {TWO_LEVELS, ".../..#", {.level = "cave"}},
        {TWO_LEVELS, ".../..#", {.level = "iid-Cave"}},
        {TWO_LEVELS, "#../...", {.may_take_first_level = true}, "first of 2 levels"},
        {PROJECT(LEVEL("a", LAYER("a", FIRST)) "," LEVEL("A", LAYER("a", LAST))),
         ".../..#",
         {.level = "A"}},
        {PROJECT(LEVEL("A", LAYER("a", FIRST)) "," ELSEWHERE), "#../...", {.level = "A"}},
        {WORLDS, ".../..#", {.level = "Down/A"}},
        {WORLDS, ".#./...", {.level = "B"}},
        {ONE(ENTITIES "," LAYER("a", FIRST)), "#../...", .warning = "\"a\", the only IntGrid"},
        {ONE(LAYER("Walls", FIRST) "," TERRAIN("0,1,0,0,0,0") "," LAYER("Obstacles", LAST)),
         "#../..#", .warning = "the walls are layers \"Walls\", \"Obstacles\""},
        {ONE(LAYER("Collisions", FIRST) "," LAYER("Collisions_top", LAST)), "#../..#",
         .warning = "the walls are layers"},
        {ONE(LAYER("Walls", FIRST) "," TERRAIN(LAST)), ".../..#", {LAYERS("terrain")}},
        {ONE(LAYER("Walls", FIRST) "," TERRAIN(LAST)), "#../..#", {LAYERS("#2", "Walls")}},
        {ONE(LAYER("a", MIXED)), "##./.##", .warning = "1 \"rock\", 2 \"water\", 3"},
        {ONE(LAYER("a", MIXED)), "#../..#", {.solid = "Rock, lava"}},
        {ONE(LAYER("a", MIXED)), ".#./.#.", {.solid = "2-3"}},
        {ONE(LAYER("a", MIXED)), ".##/#..", {.solid = "0,water"}},
        {ONE(LAYER("a", MIXED)), ".../...", {.solid = "lava"}, "no cell has a value"},
    };
    check_good_maps(samples, QD_COUNT_OF(samples));
}

static void offsets_and_grids_count(void **state) {
    const map_sample samples[] = {
        {ONE(GRID("a", 1, 3, 2, 8, OFFSET(16, 8), FIRST)), ".../..#"},
        {ONE(GRID("a", 1, 3, 2, 8, OFFSET(-8, 0), "1,1,0,0,0,0")), "#../...",
         .warning = "left out: 1 of them"},
        {ONE(GRID("a", 1, 3, 2, 8, OFFSET(5, 3), FIRST)), ".#./...", .warning = "offset by 5,3"},
        {ONE(GRID("a", 1, 2, 1, 16, "", "0,1")), ".#"},
        {ONE(GRID("a", 1, 2, 1, 16, "", "0,1") "," TERRAIN(FIRST)),
         "#.#/..#",
         {LAYERS("a", "Terrain")}},
        {ONE(GRID("a", 1, 2, 2, 12, "", "0,0,0,1") "," TERRAIN(FIRST)),
         "##..../##..../....../...###",
         {LAYERS("a", "Terrain")}},
        {ONE(GRID("a", 3, 3, 2, 8, "", FIRST)), "#../...", .warning = "parallax"},
    };
    check_good_maps(samples, QD_COUNT_OF(samples));
}

static void costs_come_from_the_topmost_layer_that_has_one(void **state) {
    const map_sample samples[] = {
        {ONE(LAYER("a", MIXED)), "#57/74#", {.solid = "rock", .costs = "water=5,3=4,0=7"}},
        {ONE(LAYER("a", MIXED)), "##./.##", {.costs = "water=5"}, "matches only walls"},
        {ONE(LAYER("a", FIRST)), "#../...", {.costs = "sand=5"}, "matches no tile"},
        {ONE(LAYER("a", MIXED) "," TERRAIN("1,1,1,0,1,0")),
         "#52/.2#",
         {LAYERS("a"), "1", "mud=2,water=5"}},
        {ONE(LAYER("a", FIRST) "," GRID("b", 2, 2, 1, 16, "", "1,0")),
         "#2./22.",
         {LAYERS("a"), .costs = "mud=2"}},
        {ONE(GRID("a", 1, 2, 1, 16, "", "0,0") "," TERRAIN("1,0,0,0,0,0")),
         "2.",
         {LAYERS("a"), .costs = "mud=2"},
         "the cell at its centre"},
    };
    check_good_maps(samples, QD_COUNT_OF(samples));
}

static void each_fault_is_named(void **state) {
    const map_sample samples[] = {
        {TWO_LEVELS, "m: there are 2 levels; use --level to name one: \"A\", \"Cave\""},
        {TWO_LEVELS, "no level is called \"B\"; the levels are \"A\", \"Cave\"", {.level = "B"}},
        {WORLDS, "more than one level is called \"A\"; the levels are \"Up/A\"", {.level = "A"}},
        {PROJECT(""), "m:1: there is no level"},
        {PROJECT("7"), "m:2: levels[0]: needs \"identifier\""},
        {PROJECT(ELSEWHERE), "m:3: levels[0].externalRelPath: there is no file \"no/B.ldtkl\""},
        {"{\"jsonVersion\": \"1.5.3\",\n\"levels\": [", "m:2: not valid JSON"},
        {ONE(ENTITIES), "has no IntGrid layer"},
        {ONE(LAYER("a", FIRST) "," TERRAIN(LAST)), "each one that blocks: \"a\", \"Terrain\""},
        {ONE(LAYER("a", FIRST) "," ENTITIES), "no IntGrid layer is called", {LAYERS("Things")}},
        {ONE(LAYER("a", FIRST)), "block: \"rock\", \"water\", \"lava\"", {.solid = "1,rok"}},
        {ONE(LAYER("a", FIRST)), "--solid has \"3-1\"", {.solid = "3-1"}},
        {ONE(LAYER("a", FIRST)), "--costs has \"rock=0\"", {.costs = "rock=0"}},
        {ONE(LAYER("a", "1,0")), "m:3: levels[0].layerInstances[0].intGridCsv: must list 3 by 2"},
        {ONE(LAYER("a", "0,0,0,\n0,-1,0")), "m:4: levels[0].layerInstances[0].intGridCsv[4]: must"},
        {ONE(LAYER("a", "0,0,0,0,4096,0")), "from 0 to 4,095"},
        {ONE(GRID("a", 1, 3, 2, 0, "", FIRST)), "__gridSize: must be at least 1"},
        {"{\"identifier\": \"A\", \"pxWid\": 1e9, \"layerInstances\": [" LAYER("a", FIRST) "]}",
         "limit"},
    };
    check_bad_maps(samples, QD_COUNT_OF(samples));
}

/* `count` items between `head` and `tail`. The caller frees it. */
static char *repeated(const char *head, const char *item, size_t count, const char *tail) {
    const size_t size = strlen(item);
    char *all = malloc(strlen(head) + size * count + strlen(tail) + 1);
    assert_non_null(all);
    char *end = stpcpy(all, head);
    for (size_t i = 0; i < count; i++) {
        end = stpcpy(end, item);
    }
    stpcpy(end, tail);
    return all;
}

static void limits_hold_and_long_projects_open(void **state) {
    static const char level[] = "{\"identifier\": \"A\", \"layerInstances\": [";
    char *text = repeated(level, ENTITIES ",", QD_LDTK_MAX_LAYERS, LAYER("a", FIRST) "]}");
    check_bad_maps(&(map_sample){text, "more layers than the limit"}, 1);
    free(text);
    text = repeated("{\"jsonVersion\": 1, \"levels\": [[", "0,", QD_LDTK_MAX_JSON_VALUES, "0]]}");
    check_bad_maps(&(map_sample){text, "the limit for LDtk"}, 1);
    free(text);
    /* Long enough to be parsed a level at a time. */
    text = repeated("{\"jsonVersion\": 1, \"levels\": [" LEVEL("B", LAYER("a", LAST)),
                    "," LEVEL("A", ""), 3000, "]}");
    check_good_maps(&(map_sample){text, ".../..#", {.level = "B"}}, 1);
    check_bad_maps(&(map_sample){text, "\"A\" and 2880 more"}, 1);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(levels_layers_and_values_are_chosen),
        cmocka_unit_test(offsets_and_grids_count),
        cmocka_unit_test(costs_come_from_the_topmost_layer_that_has_one),
        cmocka_unit_test(each_fault_is_named),
        cmocka_unit_test(limits_hold_and_long_projects_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
