/* --costs on each format, against grids written out by hand. */
#include "base/text.h"
#include "support/map_samples.h"
#include "support/test.h"

#define MAP(rows) "type octile\nheight 2\nwidth 3\nmap\n" rows
#define TMX(layers) "<map width='3' height='2' tilewidth='8'>" layers "</map>"
#define LAYER(attributes, tiles) "<layer " attributes "><data>" tiles "</data></layer>"
#define GROUND LAYER("name='ground'", "2,2,3,4,4,0")
#define WALLS LAYER("name='walls'", "9,0,0,0,0,0")

static void each_tile_gets_its_cost_whichever_allocation_fails(void **state) {
    static const map_sample samples[] = {
        {MAP("S.G\nT@W"), "3.2/###", {.costs = "S=3, G = 2.0"}},
        {MAP("S.G\nT@W"), ".../##5", {.costs = "W=5"}},
        {MAP("S.~\n7@W"), "..4/7##", {.costs = "~=2,7=7,~=4"}},
        {MAP("S.G\nT@W"), ".../###", {.costs = "t=3"}, "\"t\" in --costs matches no tile"},
        {TMX(GROUND WALLS), "#5./66.", {.costs = "2=5,4=6"}, "walls"},
        {TMX(GROUND WALLS), "#23/228", {.costs = "1-4=2,3=3,0=8"}, "walls"},
        {TMX(GROUND WALLS), "#../...", {.costs = "9=2"}, "\"9\" in --costs matches only walls"},
        {TMX(GROUND WALLS), "#../...", {.costs = "S=2"}, "\"S\" in --costs matches no tile"},
        {TMX(GROUND), "55#/...", {.solid = "3", .costs = "2=5"}},
        {TMX(GROUND LAYER("name='top' visible='0' offsety='8'", "7,8,0,7,7,7") WALLS),
         "#../.6.",
         {.costs = "7=1,4=6"},
         "walls"},
        {"<map infinite='1'><layer name='a'><data><chunk x='-3' y='1' width='3' height='2'>"
         "1,2,2,0,0,2</chunk></data></layer></map>",
         "#44/..4",
         {.solid = "1", .costs = "2=4"},
         "is -3,1 in Tiled"},
    };
    check_good_maps(samples, QD_COUNT_OF(samples));
}

static void each_bad_list_is_refused_by_name(void **state) {
    static const map_sample samples[] = {
        {MAP("...\n..."), "\"S=0\": ", {.costs = "G=2,S=0"}},
        {MAP("...\n..."), "\"S=-1\": ", {.costs = "S=-1"}},
        {MAP("...\n..."), "\"S=nan\": ", {.costs = "S=nan"}},
        {TMX(GROUND), "\"2=inf\": ", {.costs = "2=inf"}},
        {MAP("...\n..."), "has \"5\"; it takes tiles and their costs", {.costs = "S=1,5"}},
        {MAP("...\n..."), "has \"=2\"", {.costs = "=2"}},
        {MAP("...\n..."), "has \"\"", {.costs = ""}},
        {TMX(LAYER("name='b'", "1") WALLS), "layer \"b\": it has 1 tiles", {.costs = "1=2"}},
    };
    check_bad_maps(samples, QD_COUNT_OF(samples));
    char many[4 * 256 + 1];
    qd_text text = qd_text_over(many, sizeof many);
    for (int i = 0; i < 256; i++) {
        qd_text_add(&text, "S=2,");
    }
    check_bad_maps(&(map_sample){MAP("...\n..."), "more than 255", {.costs = many}}, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_tile_gets_its_cost_whichever_allocation_fails),
        cmocka_unit_test(each_bad_list_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
