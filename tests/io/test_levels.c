/* A Tiled map's shapes and objects, against places worked out from the format's documentation and
 * against brute force. */
#include "base/random.h"
#include "base/text.h"
#include "io/maps/level.h"
#include "io/maps/map_reader.h"
#include "support/allocator.h"
#include "support/test.h"

#include <quadrille/snapshot.h>

#include <string.h>

#define TMX(inside) "<map width='8' height='8' tilewidth='10' tileheight='10'>\n" inside "</map>"
#define OBJECTS(inside) "<objectgroup name='o'>" inside "</objectgroup>"
#define ONE_TILE(gid) "<layer x='2' y='3' width='1' height='1'><data>" #gid "</data></layer>"
/* A triangle with no symmetry, in the top left corner of its tile. */
#define WEDGE "<objectgroup><object><polygon points='0,0 6,0 0,2'/></object></objectgroup>"
#define WEDGES(attributes, inside)                                                                 \
    "<tileset firstgid='1' " attributes ">" inside "<tile id='0'>" WEDGE "</tile></tileset>"
#define SQUARE "tilewidth='10' tileheight='10'"
#define TALL "tilewidth='10' tileheight='30'"
#define TILE_OBJECT(attributes) OBJECTS("<object x='40' y='50' " attributes "/>")
/* JSON, with ' for its quote marks. */
#define TMJ(tilesets, objects)                                                                     \
    "{'width': 8, 'height': 8, 'tilewidth': 10, 'tileheight': 10, 'tilesets': [" tilesets "],\n"   \
    "'layers': [{'type': 'objectgroup', 'name': 'o', 'objects': [\n" objects "]}]}"
#define JSON_WEDGE                                                                                 \
    "'objectgroup': {'objects': [{'polygon': [{'x': 0, 'y': 0}, {'x': 6, 'y': 0}, {'x': 0, 'y': "  \
    "2}]}]}"

static qd_status try_reading(const char *text, const char *solid, const qd_allocator *allocator,
                             qd_level **level, qd_error *error) {
    char *copy = strdup(text);
    for (char *c = copy; *c != '\0'; c++) {
        if (*c == '\'') {
            *c = '"';
        }
    }
    qd_map_file file;
    const qd_status status = qd_map_parse(
        &(qd_source){"m", copy, strlen(copy), NULL},
        (qd_map_options){.solid = solid, .detail = QD_MAP_OBJECTS}, allocator, &file, error);
    free(copy);
    *level = file.level;
    if (status == QD_OK) {
        file.level->map = file.map;
    }
    return status;
}

static qd_level *level_of(const char *text, const char *solid) {
    qd_level *level;
    qd_error error = {0};
    const qd_status status = try_reading(text, solid, NULL, &level, &error);
    if (status != QD_OK) {
        fail_msg("%s", error.message);
    }
    assert_ok(status);
    return level;
}

typedef struct placing {
    const char *text;
    qd_level_shape_kind kind;
    uint32_t count;
    qd_vec2 points[4]; /* in any order; for a box or circle, the corners of its bounds */
} placing;

#define BOX(...)                                                                                   \
    QD_LEVEL_BOX, 2, {                                                                             \
        __VA_ARGS__                                                                                \
    }
#define TRIANGLE(...)                                                                              \
    QD_LEVEL_POLYGON, 3, {                                                                         \
        __VA_ARGS__                                                                                \
    }

static const placing PLACINGS[] = {
    {TMX(OBJECTS("<object x='5' y='6' width='20' height='7'/>")), BOX({5, 6}, {25, 13})},
    {TMX(OBJECTS("<object x='30' y='6' width='20' height='7' rotation='90'/>")),
     BOX({23, 6}, {30, 26})},
    {TMX(OBJECTS("<object x='30' y='10' width='10' height='5' rotation='36.86989764584402'/>")),
     QD_LEVEL_POLYGON,
     4,
     {{30, 10}, {38, 16}, {35, 20}, {27, 14}}},
    {TMX(OBJECTS("<object x='30' y='30' width='8' height='8' rotation='180'><ellipse/></object>")),
     QD_LEVEL_CIRCLE,
     2,
     {{22, 22}, {30, 30}}},
    {TMX(OBJECTS("<object x='30' y='30' rotation='-90'><polyline points='0,0 9,0 9,4'/></object>")),
     QD_LEVEL_POLYLINE,
     3,
     {{30, 30}, {30, 21}, {34, 21}}},
    {TMX(OBJECTS("<object x='3' y='4' width='9'/>")), QD_LEVEL_POLYLINE, 2, {{3, 4}, {12, 4}}},
    {TMX("<group offsetx='1.5'><objectgroup offsety='2'><object x='5' width='1' height='1'/>"
         "</objectgroup></group>"),
     BOX({6.5, 2}, {7.5, 3})},
    {"<map infinite='1' width='1' height='1' tilewidth='10'>" OBJECTS(
         "<object x='-25' y='-10' width='5' height='5'/>") "</map>",
     BOX({5, 0}, {10, 5})},

    /* The cell reaches from 20,30 to 30,40. */
    {TMX(WEDGES(SQUARE, "") ONE_TILE(1)), TRIANGLE({20, 30}, {26, 30}, {20, 32})},
    {TMX(WEDGES(SQUARE, "") ONE_TILE(2147483649)), TRIANGLE({30, 30}, {24, 30}, {30, 32})},
    {TMX(WEDGES(SQUARE, "") ONE_TILE(1073741825)), TRIANGLE({20, 40}, {26, 40}, {20, 38})},
    {TMX(WEDGES(SQUARE, "") ONE_TILE(3221225473)), TRIANGLE({30, 40}, {24, 40}, {30, 38})},
    {TMX(WEDGES(SQUARE, "") ONE_TILE(536870913)), TRIANGLE({20, 30}, {20, 36}, {22, 30})},
    {TMX(WEDGES(SQUARE, "") ONE_TILE(2684354561)), TRIANGLE({30, 30}, {30, 36}, {28, 30})},
    {TMX(WEDGES(SQUARE, "") ONE_TILE(1610612737)), TRIANGLE({20, 40}, {20, 34}, {22, 40})},
    {TMX(WEDGES(SQUARE, "") ONE_TILE(3758096385)), TRIANGLE({30, 40}, {30, 34}, {28, 40})},
    {TMX(WEDGES(SQUARE, "") ONE_TILE(268435457)), TRIANGLE({20, 30}, {26, 30}, {20, 32})},
    {TMX(WEDGES(TALL, "") ONE_TILE(1)), TRIANGLE({20, 10}, {26, 10}, {20, 12})},
    {TMX(WEDGES(TALL, "") ONE_TILE(2684354561)), TRIANGLE({50, 30}, {50, 36}, {48, 30})},
    {TMX(WEDGES(SQUARE, "<tileoffset x='3' y='-1'/>") ONE_TILE(2147483649)),
     TRIANGLE({33, 29}, {27, 29}, {33, 31})},
    {TMX(WEDGES("tilewidth='20' tileheight='5' tilerendersize='grid'", "") ONE_TILE(1)),
     TRIANGLE({20, 30}, {23, 30}, {20, 34})},
    {TMX(WEDGES(
         "tilewidth='20' tileheight='4' tilerendersize='grid' fillmode='preserve-aspect-fit'", "")
             ONE_TILE(1)),
     TRIANGLE({20, 34}, {23, 34}, {20, 35})},
    {TMX("<tileset firstgid='1' " TALL "><tile id='0'><image width='8' height='4'/>" WEDGE
         "</tile></tileset>" ONE_TILE(1)),
     TRIANGLE({20, 36}, {26, 36}, {20, 38})},

    {TMX(WEDGES(TALL, "") TILE_OBJECT("gid='2'")), BOX({40, 20}, {50, 50})},
    {TMX(WEDGES(TALL, "") TILE_OBJECT("gid='2' rotation='90'")), BOX({40, 50}, {70, 60})},
    {TMX(WEDGES(TALL " objectalignment='center'", "") TILE_OBJECT("gid='2'")),
     BOX({35, 35}, {45, 65})},
    {TMX(WEDGES(TALL " objectalignment='topright'", "") TILE_OBJECT("gid='2'")),
     BOX({30, 50}, {40, 80})},
    {TMX(WEDGES(SQUARE, "<tileoffset x='1'/>")
             TILE_OBJECT("gid='2147483649' width='20' height='30'")),
     TRIANGLE({62, 20}, {50, 20}, {62, 26})},

    {TMJ("", "{'x': 30, 'y': 6, 'width': 20, 'height': 7, 'rotation': 90, 'ellipse': false}"),
     BOX({23, 6}, {30, 26})},
    {TMJ("", "{'x': 1, 'y': 2, 'width': 8, 'height': 8, 'ellipse': true}"),
     QD_LEVEL_CIRCLE,
     2,
     {{1, 2}, {9, 10}}},
    {TMJ("{'firstgid': 5, 'tiles': [{'id': 7}, {'id': 2, 'imagewidth': 8, 'imageheight': "
         "4, " JSON_WEDGE "}]}",
         "{'gid': 1073741831, 'x': 40, 'y': 50}"),
     TRIANGLE({40, 50}, {46, 50}, {40, 48})},
    {TMJ("{'firstgid': 1, 'tiles': {'3': {" JSON_WEDGE "}}}", "{'gid': 4, 'x': 40, 'y': 50}"),
     TRIANGLE({40, 40}, {46, 40}, {40, 42})},
};

static bool is_among(qd_vec2 point, const qd_vec2 *points, uint32_t count) {
    bool is_found = false;
    for (uint32_t i = 0; i < count; i++) {
        is_found |= qd_length(qd_sub(point, points[i])) < 1e-9;
    }
    return is_found;
}

static void check_placing(qd_allocator allocator, void *user) {
    const placing *expected = user;
    qd_level *level;
    assert_ok_on_retry(try_reading(expected->text, NULL, &allocator, &level, NULL));
    const qd_level_shape *shape = qd_level_get_shape(level, 0);
    assert_non_null(shape);
    assert_null(qd_level_get_shape(level, 1));
    assert_int_equal(shape->kind, expected->kind);
    const qd_vec2 ends[] = {shape->bounds.min, shape->bounds.max};
    const bool is_bounds = shape->kind == QD_LEVEL_BOX || shape->kind == QD_LEVEL_CIRCLE;
    const uint32_t count = is_bounds ? 2 : shape->point_count;
    assert_int_equal(count, expected->count);
    for (uint32_t i = 0; i < count; i++) {
        if (!is_among(expected->points[i], is_bounds ? ends : shape->points, count)) {
            fail_msg("point %u is missing: %s", i, expected->text);
        }
    }
    qd_level_destroy(level);
}

static void each_shape_is_where_tiled_draws_it_whichever_allocation_fails(void **state) {
    for (size_t i = 0; i < QD_COUNT_OF(PLACINGS); i++) {
        assert_true(fail_each_allocation(check_placing, (void *)&PLACINGS[i]) >= 4);
    }
}

static void check_row(const qd_tilemap *map, int32_t y, const char *expected) {
    char row[16] = "";
    for (int32_t x = 0; x < (int32_t)strlen(expected); x++) {
        row[x] = qd_tilemap_is_blocked(map, (qd_tile){x, y}) ? '#' : '.';
    }
    assert_string_equal(row, expected);
}

#define COLLIDES(value) "<properties><property name='collides' value='" value "'/></properties>"
#define WHOLE "<objectgroup><object width='10' height='10'/></objectgroup>"
#define TAGGED                                                                                     \
    TMX("<tileset firstgid='1'><tile id='0'>" COLLIDES(                                            \
        "true") "</tile><tile id='1' type='ice'>" WEDGE                                            \
                "</tile><tile id='2' class='ice'>" COLLIDES("false") WHOLE                         \
        "</tile></tileset>"                                                                        \
        "<layer width='4' height='1'><data>1,2,3,4</data></layer>" OBJECTS(                        \
            "<object gid='1' x='40' y='10'/><object gid='1' x='50' y='10' class='ice'>" COLLIDES(  \
                "false") "</object><object x='60' width='5' height='5'>" COLLIDES("true") "</"     \
                                                                                          "object" \
                                                                                          ">"))
#define NAMED(name)                                                                                \
    "<objectgroup name='" name "'><object x='20' width='5' height='5'/></objectgroup>"
#define GROUND "<layer name='Ground' width='2' height='1'><data>1,2</data></layer>"

static void the_right_tiles_block(void **state) {
    static const char *const cases[][3] = {
        {TMX(OBJECTS("<object x='10' width='20' height='10'/>")), NULL, ".##....."},
        {TMX(OBJECTS("<object x='9.99' width='20.02' height='1'/>")), NULL, "####...."},
        {TMX(OBJECTS("<object y='10' width='80' height='10'/>")), NULL, "........"},
        {TMX(OBJECTS("<object><polyline points='10,0 10,10 20,10 30,0'/></object>")), NULL,
         "..#....."},
        {TMX(OBJECTS("<object x='5' y='9' width='50' height='50'><ellipse/></object>")), NULL,
         "..##...."},
        {TMX(OBJECTS("<object y='9' width='80' height='20'><ellipse/></object>")), NULL,
         "..####.."},
        {TMX(OBJECTS("<object y='9.9' width='80' height='30'><capsule/></object>")), NULL,
         ".######."},
        {TMX(OBJECTS(
             "<object x='5' y='5'><point/></object><object width='9' height='9'><text/></object>")),
         NULL, "........"},
        {TAGGED, NULL, "####...."},
        {TAGGED, "shapes", ".##....."},
        {TAGGED, "collides=true", "#...#.#."},
        {TAGGED, "class=ice", ".##..#.."},
        {TAGGED, "type = ice", ".##..#.."},
        {TMJ("", "{'width': 5, 'height': 5, 'properties': [{'name': 'a', 'value': 2.0}]},"
                 "{'x': 10, 'width': 5, 'height': 5, 'properties': {'a': 3}}"),
         "a=2.00", "#......."},
        {TMJ("{'firstgid': 1, 'tileproperties': {'1': {'a': true}}}",
             "{'gid': 1, 'y': 10}, {'gid': 2, 'x': 10, 'y': 10}"),
         "a=true", ".#......"},
        {TMX(GROUND NAMED("Collisions")), NULL, "..#....."},
        {TMX(GROUND NAMED("collision_2")), "2", ".##....."},
        {TMX(GROUND NAMED("CollisionShapes")), NULL, "..#....."},
        {TMX(GROUND NAMED("COLLISIONLESS")), NULL, "##......"},
        {TMX(GROUND "<group name='a'><group name='Collision'>" NAMED("b") "</group></group>"), NULL,
         "..#....."},
        {TMX(GROUND "<group name='Walls'>" NAMED("Torches") "</group>"), NULL, "##......"},
        {TMX(GROUND NAMED("Doors")), NULL, "##......"},
        {TMX(GROUND "<objectgroup name='Collisions'/>"), NULL, "##......"},
    };
    for (size_t i = 0; i < QD_COUNT_OF(cases); i++) {
        qd_level *level = level_of(cases[i][0], cases[i][1]);
        check_row(qd_level_map(level), 0, cases[i][2]);
        qd_level_destroy(level);
    }
    qd_level *level = level_of(TAGGED, NULL);
    check_row(qd_level_walls(level), 0, "#.##....");
    qd_level_destroy(level);
}

static void each_fault_is_named_with_its_line(void **state) {
    static const char *const cases[][2] = {
        {TMX(OBJECTS("\n<object id='4'><polygon points='0,0 8,8 8,0 0,8'/></object>")),
         "m:3: object 4: the polygon crosses itself near 4,4"},
        {TMX(OBJECTS("<object><polygon points='0,0 4,4 8,8 8,0 4,4 0,8'/></object>")),
         "m:2: the polygon crosses itself"},
        {TMJ("", "{},\n{'id': 9, 'polygon': [{'x': 0, 'y': 0}, {'x': 8, 'y': 8}, {'x': 8, 'y': 0}, "
                 "{'x': 0, 'y': 8}]}"),
         "m:4: object 9: the polygon crosses itself"},
        {TMX(OBJECTS("<object x='nan'/>")), "m:2: x is \"nan\""},
        {TMX(OBJECTS("<object><polyline points='0,0 1'/></object>")), "m:2: a point's y is \"\""},
        {TMJ("", "{'polygon': [{'x': 1}]}"), "m:3: a point's y"},
        {TMX(OBJECTS("<object gid='-1'/>")), "gid must be"},
        {TMX(OBJECTS("<object gid='3'/>")), "its tile, 3, is in none"},
        {TMX(OBJECTS("<object template='absent.tx'/>")),
         "m:2: template \"absent.tx\": there is no such file"},
        {"<map width='1' height='1'>" OBJECTS("<object/>") "</map>", "needs a tilewidth"},
    };
    for (size_t i = 0; i < QD_COUNT_OF(cases); i++) {
        test_heap heap = {0};
        const qd_allocator allocator = test_heap_allocator(&heap);
        qd_level *level;
        qd_error error = {0};
        assert_true(try_reading(cases[i][0], NULL, &allocator, &level, &error) != QD_OK);
        assert_contains(error.message, cases[i][1]);
        assert_int_equal(heap.bytes, 0);
    }
}

static void a_polygon_past_the_limit_is_refused(void **state) {
    static char buffer[1 << 16];
    qd_text text = qd_text_over(buffer, sizeof buffer);
    qd_text_add(&text,
                "<map width='1' height='1' tilewidth='9'><objectgroup><object><polygon points='");
    for (int i = 0; i <= QD_LEVEL_MAX_CORNERS; i++) {
        qd_text_add(&text, "0,0 ");
    }
    qd_text_add(&text, "'/></object></objectgroup></map>");
    qd_level *level;
    assert_int_equal(try_reading(buffer, NULL, NULL, &level, NULL), QD_ERROR_LIMIT);
}

enum {
    MOST_CORNERS = 24,
    MOST_CLIPPED = 16 * MOST_CORNERS
};

static double area_of(const qd_vec2 *points, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += qd_cross(points[i], points[(i + 1) % count]);
    }
    return fabs(sum) / 2;
}

/* By Sutherland and Hodgman's clipping, whose area is right for concave polygons too. */
static double area_in_tile(const qd_vec2 *points, uint32_t count, qd_tile tile) {
    qd_vec2 now[MOST_CLIPPED];
    memcpy(now, points, count * sizeof *points);
    const qd_vec2 centre = qd_scale(qd_tile_centre(tile), 10);
    qd_vec2 out = {1, 0};
    for (int side = 0; side < 4; side++, out = qd_perpendicular(out)) {
        qd_vec2 next[MOST_CLIPPED];
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++) {
            const qd_vec2 a = now[i];
            const qd_vec2 b = now[(i + 1) % count];
            const double past_a = qd_dot(qd_sub(a, centre), out) - 5;
            const double past_b = qd_dot(qd_sub(b, centre), out) - 5;
            if (past_a <= 0) {
                next[kept++] = a;
            }
            if (past_a * past_b < 0) {
                next[kept++] = qd_add_scaled(a, qd_sub(b, a), past_a / (past_a - past_b));
            }
        }
        count = kept;
        memcpy(now, next, count * sizeof *now);
    }
    return area_of(now, count);
}

/* A tour that no reversal can shorten does not cross itself. Its corners are on a coarse grid, so
 * that many lie in line, or on the edges of tiles. */
static void make_tour(qd_random *random, qd_vec2 *points, uint32_t count) {
    for (uint32_t i = 0; i < count;) {
        points[i] = (qd_vec2){5.0 * qd_random_below(random, 17), 5.0 * qd_random_below(random, 17)};
        i += !is_among(points[i], points, i);
    }
    for (bool is_shorter = true; is_shorter;) {
        is_shorter = false;
        for (uint32_t pair = 0; pair < count * count; pair++) {
            uint32_t i = pair / count;
            uint32_t k = pair % count;
            const qd_vec2 after = points[(k + 1) % count];
            if (i + 1 < k &&
                qd_length(qd_sub(points[i], points[k])) + qd_length(qd_sub(points[i + 1], after)) <
                    qd_length(qd_sub(points[i], points[i + 1])) +
                        qd_length(qd_sub(points[k], after)) - 1e-9) {
                for (i++; i < k; i++, k--) {
                    const qd_vec2 swapped = points[i];
                    points[i] = points[k];
                    points[k] = swapped;
                }
                is_shorter = true;
            }
        }
    }
}

static void check_polygon(const qd_vec2 *points, uint32_t count) {
    char buffer[2048];
    qd_text text = qd_text_over(buffer, sizeof buffer);
    qd_text_add(&text,
                "<map width='8' height='8' tilewidth='10'><objectgroup><object><polygon points='");
    for (uint32_t i = 0; i < count; i++) {
        qd_text_add(&text, "%d,%d ", (int)points[i].x, (int)points[i].y);
    }
    qd_text_add(&text, "'/></object></objectgroup></map>");
    qd_level *level = level_of(buffer, NULL);
    qd_world *world;
    assert_ok(qd_level_create_world(level, NULL, &world, NULL));
    for (int32_t i = 0; i < 64; i++) {
        const qd_tile tile = {i % 8, i / 8};
        const double expected = area_in_tile(points, count, tile);
        double sum = 0;
        for (uint32_t item = 0; item < qd_world_item_count(world); item++) {
            qd_vec2 outline[QD_MAX_OUTLINE];
            const uint32_t size =
                qd_world_body_outline(world, qd_world_entity_of(world, item), outline);
            sum += area_in_tile(outline, size, tile);
        }
        assert_near(sum, expected, 1e-8);
        assert_int_equal(qd_tilemap_is_blocked(qd_level_map(level), tile), expected > 1e-8);
    }
    qd_world_destroy(world);
    qd_level_destroy(level);
}

static void bodies_and_blocked_tiles_match_a_concave_polygons_area_in_each_tile(void **state) {
    qd_random random = {17};
    for (int round = 0; round < 500; round++) {
        qd_vec2 points[MOST_CORNERS];
        const uint32_t count = 5 + qd_random_below(&random, MOST_CORNERS - 4);
        make_tour(&random, points, count);
        check_polygon(points, count);
    }
    /* A room, drawn as one outline that comes back along itself. */
    static const qd_vec2 room[] = {{0, 0},   {80, 0},  {80, 80}, {0, 80},  {0, 0},
                                   {15, 15}, {15, 60}, {60, 60}, {60, 15}, {15, 15}};
    check_polygon(room, QD_COUNT_OF(room));
}

static void objects_have_their_names_classes_and_properties(void **state) {
    qd_level *level =
        level_of(TMX("<tileset firstgid='1' " TALL
                     "><tile id='0' type='coin'><properties><property name='worth' value='1'/>"
                     "<property name='sound' value='ping'/></properties></tile></tileset>" GROUND
                     "<group name='g' offsetx='2'>" OBJECTS(
                         "<object id='7' name='start' class='spawn' x='5' y='6'><point/></object>"
                         "<object gid='1' x='10' y='40' rotation='90'><properties><property "
                         "name='worth'>5\n6</property>"
                         "</properties></object>") "</group>"),
                 NULL);
    const qd_level_object *start = qd_level_get_object(level, 0);
    const qd_level_object *coin = qd_level_get_object(level, 1);
    assert_non_null(coin);
    assert_null(qd_level_get_object(level, 2));
    assert_null(qd_level_get_shape(level, 0));
    assert_true(start->id == 7 && start->position.x == 7 && start->position.y == 6);
    assert_string_equal(start->name, "start");
    assert_string_equal(start->class_name, "spawn");
    assert_string_equal(start->layer, "g/o");
    assert_null(qd_level_property(level, 0, "worth"));
    assert_string_equal(coin->class_name, "coin");
    assert_near(coin->angle, QD_PI / 2, 1e-15);
    assert_memory_equal(&coin->bounds, (&(qd_box){{12, 40}, {42, 50}}), sizeof(qd_box));
    assert_string_equal(qd_level_property(level, 1, "worth"), "5\n6");
    assert_string_equal(qd_level_property(level, 1, "sound"), "ping");
    qd_level_destroy(level);
}

#define SLOPE(figure)                                                                              \
    TMX(GROUND "<objectgroup name='walls'><object><" figure                                        \
               " points='0,80 80,0 80,80'/></object></objectgroup>")

/* Falling on a slope of 45 degrees turns a ball a quarter, where steps would send it back up. */
static void a_ball_bounces_off_a_slope(void **state) {
    static const char *const maps[] = {SLOPE("polygon"), SLOPE("polyline")};
    for (size_t i = 0; i < 2 * QD_COUNT_OF(maps); i++) {
        qd_level *level = level_of(maps[i / 2], NULL);
        qd_world_def def = qd_world_def_default();
        def.solver = i % 2 == 0 ? QD_SOLVER_STEPPED : QD_SOLVER_EXACT;
        qd_world *world;
        assert_ok(qd_level_create_world(level, &def, &world, NULL));
        qd_level_destroy(level);
        qd_body_def ball = qd_body_def_default();
        ball.shape = qd_shape_circle();
        ball.geometry = (qd_geometry){&(double){1}, 1};
        ball.position = (qd_vec2){45, 20};
        ball.velocity = (qd_vec2){0, 30};
        qd_entity body;
        assert_ok(qd_world_add_body(world, &ball, &body, NULL));
        for (int step = 0; step < 60; step++) {
            assert_ok(qd_world_step(world, NULL));
        }
        qd_body_info info;
        assert_true(qd_world_get_body(world, body, &info));
        assert_near(info.velocity.x, -30, 1e-9);
        assert_near(info.velocity.y, 0, 1e-9);
        qd_world_destroy(world);
    }
}

static void check_tile(qd_world *world, qd_tile tile, bool is_blocked, uint32_t walls) {
    assert_ok_on_retry(qd_world_gather(world, NULL));
    assert_int_equal(qd_tilemap_is_blocked(qd_world_get_def(world)->map, tile), is_blocked);
    assert_int_equal(qd_world_item_count(world) - qd_world_body_count(world), walls);
}

static void paint_and_rewind(qd_allocator allocator, void *level) {
    const qd_tile tile = {3, 4};
    qd_world_def def = qd_world_def_default();
    def.allocator = allocator;
    qd_world *world;
    qd_snapshot *before;
    assert_ok_on_retry(qd_level_create_world(level, &def, &world, NULL));
    assert_ok_on_retry(qd_snapshot_create(world, &before, NULL));
    assert_ok_on_retry(qd_world_set_blocked(world, tile, true, NULL));
    check_tile(world, tile, true, 1);
    assert_ok_on_retry(qd_world_set_blocked(world, tile, false, NULL));
    check_tile(world, tile, true, 0);
    assert_ok_on_retry(qd_world_remove_body(world, qd_world_entity_of(world, 0), NULL));
    assert_ok_on_retry(qd_world_set_blocked(world, tile, false, NULL));
    check_tile(world, tile, false, 0);
    qd_world_destroy(world);

    assert_ok_on_retry(qd_snapshot_create_world(before, &world, NULL));
    assert_ok_on_retry(qd_world_set_blocked(world, (qd_tile){0, 0}, true, NULL));
    check_tile(world, tile, true, 1);
    qd_snapshot_destroy(before);
    qd_world_destroy(world);
}

static void a_tile_under_a_shape_takes_a_wall_and_opens_only_without_the_shape(void **state) {
    static const char *const maps[] = {SLOPE("polygon"), SLOPE("polyline")};
    for (size_t i = 0; i < QD_COUNT_OF(maps); i++) {
        qd_level *level = level_of(maps[i], NULL);
        assert_true(fail_each_allocation(paint_and_rewind, level) > 10);
        qd_level_destroy(level);
    }
}

static void sticker_knight_has_its_objects(void **state) {
    const char *path = public_data_or_skip("tiled/examples/sticker-knight/map/sandbox.tmx");
    const qd_load_options options = {.struct_size = sizeof options, .solid = "bodyType=static"};
    qd_level *level;
    assert_ok(qd_level_load(path, &options, NULL, &level, NULL));
    uint32_t castle = 0;
    uint32_t rotated = 0;
    uint32_t coins = 0;
    const qd_level_object *object;
    for (uint32_t i = 0; (object = qd_level_get_object(level, i)) != NULL; i++) {
        castle += strcmp(object->layer, "castle") == 0;
        rotated += strcmp(object->layer, "castle") == 0 && object->angle != 0;
        coins += strcmp(object->class_name, "coin") == 0;
        if (object->id == 58) {
            assert_string_equal(object->name, "hero");
            assert_memory_equal(&object->bounds, (&(qd_box){{45, 819.5}, {173, 979.5}}),
                                sizeof(qd_box));
        }
    }
    assert_true(castle == 29 && rotated == 7 && coins == 6);
    qd_level_destroy(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_is_where_tiled_draws_it_whichever_allocation_fails),
        cmocka_unit_test(the_right_tiles_block),
        cmocka_unit_test(each_fault_is_named_with_its_line),
        cmocka_unit_test(a_polygon_past_the_limit_is_refused),
        cmocka_unit_test(bodies_and_blocked_tiles_match_a_concave_polygons_area_in_each_tile),
        cmocka_unit_test(objects_have_their_names_classes_and_properties),
        cmocka_unit_test(a_ball_bounces_off_a_slope),
        cmocka_unit_test(a_tile_under_a_shape_takes_a_wall_and_opens_only_without_the_shape),
        cmocka_unit_test(sticker_knight_has_its_objects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
