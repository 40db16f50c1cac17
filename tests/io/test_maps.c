#include "io/maps/movingai.h"
#include "support/map_samples.h"
#include "support/maps.h"

#include <stdio.h>
#include <string.h>

/* Each encodes the ids 0, 1 flipped, 0 and 7, 0, 11. */
#define CSV "0,2147483649,0,\n7,0,11"
#define BASE64 "AAAAAAEAAIAAAAAABwAAAAAAAAALAAAA"
#define ZLIB "eJxjYGBgYGRgaABSDOwMEMANxAAJLACU"
#define GZIP "H4sIAAAAAAACA2NgYGBgZGBoAFIM7AwQwA3EAABUs98YAAAA"
#define ZSTD "KLUv/SAYpQAAYAAAAAABAAcACwAAAAIAYOABFAE="
#define WALLS ".#./#.#"

#define TMX(inside)                                                                                \
    "<map orientation='orthogonal' width='3' height='2' tilewidth='8' tileheight='4'>\n" inside    \
    "</map>"
#define LAYER(name, format, tiles)                                                                 \
    "<layer name='" name "'><data " format ">" tiles "</data></layer>"
#define CSV_LAYER(name, tiles) LAYER(name, "encoding='csv'", tiles)
#define PACKED(compression, tiles)                                                                 \
    TMX(LAYER("a", "encoding='base64' compression='" compression "'", tiles))
#define TMJ(layer)                                                                                 \
    "{\"tilewidth\": 8, \"tileheight\": 4, \"width\": 3, \"height\": 2, \"layers\": [\n" layer "]" \
    "}"
#define JSON_LAYER(rest) "{\"type\": \"tilelayer\", \"name\": \"a\", " rest "}"
#define HEADER "type octile\nheight 2\nwidth 3\nmap\n"
#define TWO_LAYERS(first)                                                                          \
    TMX(CSV_LAYER(first, CSV) "<group name='g'>" CSV_LAYER("b", "1,0,0,0,0,0") "</group>")
#define LAYER_WITH(attributes, tiles)                                                              \
    "<layer name='a' " attributes "><data>" tiles "</data></layer>"
#define CHUNKS(attributes, chunks)                                                                 \
    "<map infinite='1' tilewidth='8'><layer " attributes "><data>" chunks "</data></layer></map>"
#define CHUNK(x, y, width, tiles)                                                                  \
    "<chunk x='" #x "' y='" #y "' width='" #width "' height='1'>" tiles "</chunk>"
#define FIRST "1,0,0,0,0,0"

static const map_sample GOOD[] = {
    {HEADER "G@S\nT.W\n", WALLS},
    {"Type Octile \r\nwidth\t3\r\nheight 2\r\nmap\r\n.O.\r\n\r\n@.@", WALLS},
    {TMX(CSV_LAYER("a", CSV)), WALLS},
    {TMX(CSV_LAYER("a", CSV)), ".#./...", {.solid = "1"}},
    {TMX(CSV_LAYER("a", CSV)), ".../#.#", {.solid = "7, 10-12"}},
    {TMX(CSV_LAYER("a", CSV)), "#.#/.#.", {.solid = "0"}},
    {TMX(LAYER("a", "",
               "<tile/><tile gid='1'/><tile/> <tile gid='7'/><tile gid='0'/><tile gid='11'/>")),
     WALLS},
    {TMX("<tileset><image><data>x</data></image></tileset>" CSV_LAYER("a", CSV)), WALLS},
    {PACKED("", "\n " BASE64 "\n"), WALLS},
    {PACKED("zlib", ZLIB), WALLS},
    {PACKED("gzip", GZIP), WALLS},
    {PACKED("zstd", ZSTD), WALLS},
    {TWO_LAYERS("Collision"), WALLS, .warning = "the walls are layer \"Collision\""},
    {TWO_LAYERS("a"), "#../...", {LAYERS("B")}},
    {TWO_LAYERS("a"), "##./#.#", {LAYERS("a", "b")}},
    {TWO_LAYERS("b"), "#../...", {LAYERS("g/b")}},
    {TWO_LAYERS("b"), WALLS, {LAYERS("b")}, "nothing blocks in \"g/b\""},
    {"<map infinite='1' width='99' height='99'><layer><data encoding='csv'>"
     "<chunk x='-2' y='5' width='2' height='1'>0,1</chunk><chunk x='0' y='6' width='1' "
     "height='1'>3</chunk></data></layer></map>",
     ".#./..#", .warning = "is -2,5 in Tiled"},
    {CHUNKS("", CHUNK(0, 0, 2, "0,1") CHUNK(2, 1, 1, "3")), "#.#/##.", {.solid = "0"}},
    {CHUNKS("offsetx='8' offsety='-8'", CHUNK(0, 0, 2, "0,1")), "..#/...", .warning = "is 0,-1"},
    {"<?xml version='1.0' encoding='windows-1252'?>" TWO_LAYERS("\x80"), WALLS, {LAYERS("€")}},
    {"<?xml version='1.0' encoding='utf-16'?>" TWO_LAYERS("€"), WALLS, {LAYERS("€")}},
    {TWO_LAYERS("a"), "..#/.#.", {LAYERS("a", "b"), "0"}},
    {TMX(LAYER_WITH("x='1' y='1' width='2' height='1'", "1,1")), ".../.##"},
    {TMX(LAYER_WITH("width='4' height='1'", "1,0,0,1")), "#../...", .warning = "off the map"},
    {TMX(LAYER_WITH("offsetx='-8'", CSV)), "#../.#.", .warning = "left out: 1 of them"},
    {TMX(LAYER_WITH("offsetx='13.5'", FIRST)), "..#/...",
     .warning = "m:2: layer \"a\" is offset by 13.5,0"},
    {TMX("<group offsetx='3'><group offsety='4'>" LAYER_WITH("offsetx='5'",
                                                             FIRST) "</group></group>"),
     ".../.#."},
    {TMX("<group offsetx='8' visible='0'/>" LAYER_WITH("", FIRST)), "#../..."},
    {TMX("<group visible='0'>" LAYER_WITH("", CSV) "</group>"), WALLS, .warning = "is hidden"},
    {TMX(LAYER_WITH("visible='0'", CSV)), WALLS, {LAYERS("a")}},
    {TMX("<group parallaxy='0.5'>" LAYER_WITH("", CSV) "</group>"), WALLS, .warning = "parallax"},
    {TMX("<objectgroup/><imagelayer/>" LAYER_WITH("", CSV)), WALLS},
    {TMX("<tileset firstgid='7' tilewidth='8' tileheight='9'/>" LAYER_WITH("", CSV)), WALLS,
     .warning = "tiles of 8 by 9 pixels"},
    {TMX("<tileset firstgid='12' tilewidth='8' tileheight='9'/>" LAYER_WITH("", CSV)), WALLS},
    {TMX("<tileset tilewidth='8' tileheight='9' tilerendersize='grid'/>" LAYER_WITH("", CSV)),
     WALLS},
    {TMX("<tileset><tileoffset x='0' y='2'/></tileset>" LAYER_WITH("", CSV)), WALLS,
     .warning = "0,2 pixels away"},
    {TMX("<tileset><tile><objectgroup><object/></objectgroup></tile></tileset>" LAYER_WITH("",
                                                                                           CSV)),
     WALLS},
    {TMJ("{\"type\": \"group\", \"offsety\": 4.0, \"layers\": [" JSON_LAYER(
         "\"id\": 7, \"x\": 1, \"offsetx\": 8, \"width\": 1, \"height\": 1, \"data\": [1]") "]}"),
     ".../..#",
     {LAYERS("#7")}},
    {TMJ(JSON_LAYER("\"visible\": false, \"data\": [" CSV "]")), WALLS, .warning = "is hidden"},
    {TMJ(JSON_LAYER("\"data\": [" CSV
                    "]") ", {\"type\": \"objectgroup\", \"name\": \"o\", \"objects\": [{}]}"),
     WALLS, .warning = "object layer \"o\""},
    {TMJ(JSON_LAYER(
         "\"data\": [" CSV
         "]") "], \"tilesets\": [{\"tiles\": {\"3\": {\"objectgroup\": {\"objects\": [{}]}}}}"),
     WALLS},
    {TMJ(JSON_LAYER("\"data\": [" CSV "]")), WALLS},
    {TMJ("{\"type\": \"group\", \"layers\": [" JSON_LAYER(
         "\"encoding\": \"base64\", \"compression\": \"gzip\", \"data\": \"" GZIP "\"") "]}"),
     WALLS},
};

static const map_sample BAD[] = {
    {"", "m:1: the file is empty"},
    {"type octile\n", "m:1: the file ends before its tiles"},
    {"x,y,w,h\n", "m:1: did not expect \"x,y,w,h\""},
    {"height 2\nmap\n", "m:2: the header gives no width"},
    {"type octile\nheight -2\n", "m:2: the height is \"-2\""},
    {"height 99999999999999999999999\nwidth 2000000000\nmap\n", "too large"},
    {"height 4000\nwidth 4000\nmap\n...", "m:4: this row has 3 tiles"},
    {HEADER "...\n", "m:5: the file ends after 1 rows"},
    {HEADER "...\n....\n", "m:6: this row has 4 tiles"},
    {HEADER "...\n.#.\n", "m:6: column 2 has '#'"},
    {HEADER "...\n...\n...\n", "m:7: there are more rows"},
    {HEADER "...\n...\n", "are for Tiled and LDtk", {LAYERS("a")}},
    {"<map orientation='isometric'/>", "m:1: isometric maps are not supported"},
    {"<map orientation='oblique'/>", "m:1: oblique maps are not supported"},
    {TMX(LAYER_WITH("offsetx='nan'", CSV)), "m:2: offsetx is \"nan\""},
    {TMX(LAYER_WITH("width='99999' height='99999'", CSV)), "too large"},
    {CHUNKS("", CHUNK(0, 0, 2, "0,1") CHUNK(1, 0, 1, "0") CHUNK(9, 9, 1, "0")), "chunks overlap"},
    {"{\"layers\": [],\n\"width\": 2.5}", "m:2: width is \"2.5\""},
    {"<?xml version='1.0' encoding='nonesuch'?><map/>", "m:1: the encoding \"nonesuch\""},
    {"<?xml version='1.0' encoding='US-ASCII'?>\n<map a='\xe9'/>",
     "m:2: this is not text in US-ASCII"},
    {"<tileset/>", "holds a <tileset>"},
    {"<!DOCTYPE map [<!ENTITY a 'b'>]><map/>", "DOCTYPE"},
    {"<map width='3' height='2'>\n<layer>", "m:2: the file ends before </map>"},
    {"<map width='2000000000' height='2000000000'><layer><data/></layer></map>", "too large"},
    {TMX(""), "no tile layer"},
    {TMX("<layer/>"), "no <data>"},
    {TMX(CSV_LAYER("a", "1,2,3")), "m:2: layer \"a\": it has 3 tiles"},
    {TMX(CSV_LAYER("a", "1,2,3,4,x,6")), "at tile 1,1, \"x\" is not a tile id"},
    {TMX(CSV_LAYER("a", CSV)), "rising ranges", {.solid = "5-"}},
    {PACKED("lzma", ZLIB), "lzma compression is not supported"},
    {PACKED("zstd", ZLIB), "damaged"},
    {PACKED("zstd", "KLUv/SAYpQAAYAAA"), "cut short"},
    {PACKED("zstd", "KLUv/aBADQMAVAAAEAAAAQD7/znAAgNqCAA="), "more tiles than"},
    {HEADER "...\n...\n", "--level is for LDtk", {.level = "a"}},
    {PACKED("zlib", BASE64), "damaged"},
    {PACKED("zlib", "eJxj"), "cut short"},
    {PACKED("", "AA*A"), "not base64"},
    {PACKED("zlib", "eNrtwTEBAAAAwqD1T20ND6AAAAAAAAAAAAAAAAAAAAAAAAAAeDBOIAAB"),
     "more tiles than the 3 by 2"},
    {TWO_LAYERS("a"), "that blocks: \"a\", \"g/b\""},
    {TWO_LAYERS("a"), "no layer is called \"c\"", {LAYERS("c")}},
    {"{\"size\": [1, 1]}", "not a Tiled map"},
    {"{\n\"layers\": [", "m:2: this is not valid JSON"},
    {"{\"layers\": [],\n\"orientation\": \"hexagonal\"}", "m:2: hexagonal maps"},
    {TMJ(JSON_LAYER("\"data\": [1, null]")), "m:2: item 2"},
    {TMJ(JSON_LAYER("\"data\": [1, -1]")), "m:2: layer \"a\": at tile 1,0"},
};

static qd_source source_of(const char *text) {
    return (qd_source){"m", text, strlen(text), NULL};
}

static void each_form_gives_its_tiles_whichever_allocation_fails(void **state) {
    check_good_maps(GOOD, QD_COUNT_OF(GOOD));
}

static void each_fault_is_named_with_its_line(void **state) {
    check_bad_maps(BAD, QD_COUNT_OF(BAD));
}

static void deep_nesting_is_refused(void **state) {
    static const char *const tags[] = {"<group name='long'>", "<other>"};
    for (size_t i = 0; i < QD_COUNT_OF(tags); i++) {
        char text[4096] = "<map>";
        for (size_t used = strlen(text); used < sizeof text - 32;) {
            used += (size_t)snprintf(text + used, sizeof text - used, "%s", tags[i]);
        }
        check_bad_maps(&(map_sample){text, "nested past the limit"}, 1);
    }
}

static void scenario_queries_are_checked_against_the_map(void **state) {
    static const map_sample samples[] = {
        {"version 1.0\r\n0 my maps/a.map 3 2 0 0 1 1 1.5\r\n\r\n", ""},
        {"0\ta.map\t3\t2\t0\t0\t1\t1\t1.5\n", "m:1: a scenario file begins with"},
        {"version 1\n0 a.map 3 2 0 0", "a query has nine fields"},
        {"version 1\n0 a.map 2 3 0 0 1 1 1", "for a map of 2 by 3"},
        {"version 1\n0 a.map 3 2 1 0 1 1 1", "m:2: the start 1,0 is inside a wall"},
        {"version 1\n\n0 a.map 3 2 0 0 3 1 1", "m:3: the goal 3,1 is off the map"},
        {"version 1\n0 a.map 3 2 0 0 1 1 nan", "the length is \"nan\""},
    };
    qd_tilemap *map = map_of_rows(WALLS);
    qd_memory memory = {0};
    qd_scenario scenario = {0};
    for (size_t i = 0; i < QD_COUNT_OF(samples); i++) {
        const qd_source source = source_of(samples[i].text);
        qd_error error = {0};
        assert_int_equal(qd_scenario_parse(&source, map, &memory, &scenario, &error) == QD_OK,
                         i == 0);
        assert_contains(error.message, samples[i].expected);
    }
    assert_true(scenario.count == 1);
    assert_memory_equal(scenario.items, (&(qd_scenario_query){{0, 0}, {1, 1}, 1.5}),
                        sizeof *scenario.items);
    QD_ARRAY_FREE(&memory, &scenario);
    qd_tilemap_destroy(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_gives_its_tiles_whichever_allocation_fails),
        cmocka_unit_test(each_fault_is_named_with_its_line),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(scenario_queries_are_checked_against_the_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
