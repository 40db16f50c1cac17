#include "app/frame/scene_view.h"

#include "app/frame/command.h"
#include "base/number.h"
#include "geom/box.h"
#include "io/choices.h"
#include "io/scenes/scene_reader.h"
#include "io/text/names.h"

/* Files hold these names, so they never change. */
static const struct {
    uint32_t bit;
    const char *name;
} OVERLAYS[] = {
    {QD_OVERLAY_PARTITION, "partition"},   {QD_OVERLAY_HEAT, "heat"},
    {QD_OVERLAY_DIAGNOSIS, "diagnosis"},   {QD_OVERLAY_WORK, "work"},
    {QD_OVERLAY_AGENTS, "agents"},         {QD_OVERLAY_TIMELINE, "timeline"},
    {QD_OVERLAY_SIGHT, "sight"},           {QD_OVERLAY_STATS, "stats"},
    {QD_OVERLAY_COLLISIONS, "collisions"}, {QD_OVERLAY_GAS, "gas"},
    {QD_OVERLAY_TRAIL, "trail"},           {QD_OVERLAY_MEASURES, "measures"},
    {QD_OVERLAY_HIERARCHY, "hierarchy"},   {QD_OVERLAY_FIELD, "field"},
};

static const char *const TOOLS[QD_TOOL_COUNT + 1] = {
    [QD_TOOL_MOVE] = "select",   [QD_TOOL_CIRCLE] = "circle", [QD_TOOL_BOX] = "box",
    [QD_TOOL_DELETE] = "delete", [QD_TOOL_QUERY] = "query",   [QD_TOOL_RAY] = "ray",
    [QD_TOOL_PAINT] = "paint",   [QD_TOOL_COST] = "cost",     [QD_TOOL_WATCH] = "search",
    [QD_TOOL_LEAD] = "lead"};

static const char *const QUERY_SHAPES[] = {"box", "ray", NULL};
static const char *const WORK_KINDS[] = {"pairs", "insert", "query", NULL};
static const qd_interval ZOOMS = {0x1p-6, 0x1p36};

static void read_overlay(void *user, const qd_json *item) {
    qd_scene_view *view = user;
    const char *names[QD_COUNT_OF(OVERLAYS) + 1] = {0};
    for (size_t i = 0; i < QD_COUNT_OF(OVERLAYS); i++) {
        names[i] = OVERLAYS[i].name;
    }
    if (!json_is_string(item->value)) {
        qd_json_refuse_value(item, "an overlay's name in quotes");
        return;
    }
    int index;
    qd_json_blame(item, qd_names_choose(names, json_string_value(item->value), "overlay", &index,
                                        item->document->error));
    view->overlays |= index >= 0 ? OVERLAYS[index].bit : 0;
}

static void read_selected(void *user, const qd_json *item) {
    qd_scene_view *view = user;
    const uint32_t id = (uint32_t)qd_json_as_count(item, UINT32_MAX, 0);
    if (view->selected_count == QD_MOST_SELECTED ||
        (view->selected_count > 0 && view->selected[0] == id)) {
        qd_json_refuse(item, "a view selects one body, or two different ones");
    } else {
        view->selected[view->selected_count++] = id;
    }
}

/* `map` may be NULL, to take any tile. */
static qd_tile read_end(const qd_json *search, const char *key, const char *role,
                        const qd_tilemap *map) {
    qd_json_require(search, key);
    const qd_json place = qd_json_member(search, key);
    const qd_vec2 at =
        qd_json_vec2(search, key, (qd_interval){0, QD_MAX_MAP_SIDE}, (qd_vec2){0, 0});
    if (at.x != floor(at.x) || at.y != floor(at.y)) {
        qd_json_refuse(&place, "is a tile, so its numbers must be whole");
    }
    if (qd_json_status(search) != QD_OK) {
        return (qd_tile){0, 0};
    }
    const qd_tile tile = {(int32_t)at.x, (int32_t)at.y};
    if (map != NULL) {
        qd_json_blame(&place, qd_tilemap_check_open(map, tile, role, search->document->error));
    }
    return tile;
}

static qd_search_method read_method(const qd_json *place, const char *neighbours) {
    const qd_input_options options = {.search = qd_json_text(place, "algorithm", NULL),
                                      .heuristic = qd_json_text(place, "heuristic", NULL),
                                      .neighbours = neighbours};
    qd_path_def def = qd_path_def_default();
    if (qd_json_status(place) == QD_OK) {
        qd_json_blame(place, qd_search_options_read(&options, &def, place->document->error));
    }
    return (qd_search_method){def.search, def.four_neighbours, .manhattan = def.manhattan,
                              .landmarks = def.landmarks};
}

static void read_search(const qd_json *place, const qd_world *world, bool checks_ends,
                        qd_view_search *search) {
    static const char *const keys[] = {"from",      "to",        "closed",     "against",
                                       "algorithm", "heuristic", "neighbours", "unit",
                                       "nearest",   "smooth",    NULL};
    static const char *const against_keys[] = {"algorithm", "heuristic", NULL};
    const qd_tilemap *map = qd_world_get_def(world)->map;
    if (json_is_null(place->value) || !qd_json_check_keys(place, keys)) {
        return;
    }
    if (map == NULL) {
        qd_json_refuse(place, "a search needs the scene to have a \"map\"");
        return;
    }
    search->from = read_end(place, "from", "start", checks_ends ? map : NULL);
    const bool nearest = qd_json_flag(place, "nearest");
    search->to = read_end(place, "to", "goal", checks_ends && !nearest ? map : NULL);
    search->closed = (uint32_t)qd_json_count(place, "closed", QD_MAX_MAP_TILES, 0);
    const qd_json given = qd_json_member(place, "neighbours");
    const double number = qd_json_as_number(&given, QD_ANY_NUMBER, 8);
    if (number != 4 && number != 8) {
        qd_json_refuse_value(&given, "4 or 8");
    }
    const char *neighbours = number == 4 ? "4" : "8";
    search->methods[search->count++] = read_method(place, neighbours);
    search->methods[0].nearest = nearest;
    search->methods[0].smooth = qd_json_flag(place, "smooth");
    search->methods[0].unit = (uint32_t)qd_json_count(place, "unit", QD_MAX_MAP_SIDE, 1);
    const qd_json against = qd_json_member(place, "against");
    if (qd_json_check_keys(&against, against_keys)) {
        search->methods[search->count++] = read_method(&against, neighbours);
    }
}

static void read_query(const qd_json *place, qd_scene_view *view) {
    static const char *const keys[] = {"shape", "from", "to", NULL};
    if (!json_is_null(place->value) && qd_json_check_keys(place, keys)) {
        qd_json_require(place, "from");
        qd_json_require(place, "to");
        view->query = (qd_query_kind)(QD_QUERY_BOX + qd_json_choice(place, "shape", QUERY_SHAPES));
        view->query_from = qd_json_vec2(place, "from", QD_ANY_NUMBER, view->query_from);
        view->query_to = qd_json_vec2(place, "to", QD_ANY_NUMBER, view->query_to);
    }
}

qd_scene_view qd_scene_view_read(const qd_json *place, const qd_world *world, bool checks_ends) {
    static const char *const keys[] = {"centre", "zoom",   "overlays", "tool",     "query",
                                       "stage",  "paused", "speed",    "selected", "search",
                                       "work",   "folded", NULL};
    qd_scene_view view = {0};
    if (!qd_json_check_keys(place, keys)) {
        return view;
    }
    const qd_json overlays = qd_json_member(place, "overlays");
    const qd_json selected = qd_json_member(place, "selected");
    const qd_json query = qd_json_member(place, "query");
    const qd_json search = qd_json_member(place, "search");
    view.has_camera = qd_json_has(place, "centre") || qd_json_has(place, "zoom");
    view.has_overlays = overlays.value != NULL;
    view.has_tool = qd_json_has(place, "tool");
    view.has_query = query.value != NULL;
    view.has_stage = qd_json_has(place, "stage");
    view.has_pause = qd_json_has(place, "paused");
    view.has_speed = qd_json_has(place, "speed");
    view.has_selection = selected.value != NULL;
    view.has_search = search.value != NULL;
    view.centre =
        qd_json_vec2(place, "centre", QD_ANY_NUMBER, qd_scale(qd_world_get_def(world)->size, 0.5));
    view.zoom = qd_json_number(place, "zoom", ZOOMS, 1);
    view.tool = (qd_tool)qd_json_choice(place, "tool", TOOLS);
    view.stage = (uint32_t)qd_json_count(place, "stage", UINT32_MAX, 0);
    view.work = (qd_work_kind)qd_json_choice(place, "work", WORK_KINDS);
    view.is_folded = qd_json_flag(place, "folded");
    view.is_paused = qd_json_flag(place, "paused");
    view.speed =
        qd_json_number(place, "speed", (qd_interval){QD_LEAST_SPEED, QD_GREATEST_SPEED}, 1);
    qd_json_each(&overlays, read_overlay, &view);
    qd_json_each(&selected, read_selected, &view);
    read_query(&query, &view);
    read_search(&search, world, checks_ends, &view.search);
    return view;
}

static void write_point(qd_text *text, const char *key, qd_vec2 point) {
    qd_text_add(text, "\"%s\": [%s, %s], ", key, qd_number_exact(point.x).text,
                qd_number_exact(point.y).text);
}

static void write_method(qd_text *text, qd_search_method method) {
    qd_text_add(text, "\"algorithm\": \"%s\"%s", qd_searches.items[method.search].name,
                method.manhattan   ? ", \"heuristic\": \"manhattan\""
                : method.landmarks ? ", \"heuristic\": \"landmarks\""
                                   : "");
}

static void write_search(qd_text *text, const qd_view_search *search) {
    qd_text_add(text,
                ",\n    \"search\": {\"from\": [%d, %d], \"to\": [%d, %d], \"closed\": %u, "
                "\"neighbours\": %d, ",
                search->from.x, search->from.y, search->to.x, search->to.y, search->closed,
                search->methods[0].four_neighbours ? 4 : 8);
    if (search->methods[0].unit > 1) {
        qd_text_add(text, "\"unit\": %u, ", search->methods[0].unit);
    }
    qd_text_add(text, "%s%s", search->methods[0].nearest ? "\"nearest\": true, " : "",
                search->methods[0].smooth ? "\"smooth\": true, " : "");
    write_method(text, search->methods[0]);
    if (search->count > 1) {
        qd_text_add(text, ", \"against\": {");
        write_method(text, search->methods[1]);
        qd_text_add(text, "}");
    }
    qd_text_add(text, "}");
}

void qd_scene_view_write(const qd_scene_view *view, qd_text *text) {
    qd_text_add(text, "{");
    write_point(text, "centre", view->centre);
    qd_text_add(text, "\"zoom\": %s, \"paused\": %s, \"speed\": %s, \"tool\": \"%s\",\n",
                qd_number_exact(view->zoom).text, view->is_paused ? "true" : "false",
                qd_number_exact(view->speed).text, TOOLS[view->tool]);
    qd_text_add(text, "    \"overlays\": [");
    const char *comma = "";
    for (size_t i = 0; i < QD_COUNT_OF(OVERLAYS); i++) {
        if ((view->overlays & OVERLAYS[i].bit) != 0) {
            qd_text_add(text, "%s\"%s\"", comma, OVERLAYS[i].name);
            comma = ", ";
        }
    }
    qd_text_add(text, "], \"stage\": %u, \"selected\": [", view->stage);
    for (uint32_t i = 0; i < view->selected_count; i++) {
        qd_text_add(text, "%s%u", i > 0 ? ", " : "", view->selected[i]);
    }
    qd_text_add(text, "]");
    if (view->work != QD_WORK_PAIRS) {
        qd_text_add(text, ", \"work\": \"%s\"", WORK_KINDS[view->work]);
    }
    qd_text_add(text, "%s", view->is_folded ? ", \"folded\": true" : "");
    if (view->query != QD_QUERY_NONE) {
        qd_text_add(text, ",\n    \"query\": {");
        write_point(text, "from", view->query_from);
        write_point(text, "to", view->query_to);
        qd_text_add(text, "\"shape\": \"%s\"}", QUERY_SHAPES[view->query - QD_QUERY_BOX]);
    }
    if (view->search.count > 0) {
        write_search(text, &view->search);
    }
    qd_text_add(text, "}");
}
