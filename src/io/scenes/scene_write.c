/* Writing a scene. The bodies are streamed, one to a line, so a million need no tree in memory. */
#include "io/scenes/scene.h"

#include "base/number.h"
#include "base/sort.h"
#include "io/choices.h"
#include "io/scenes/scene_fields.h"
#include "io/scenes/scene_handles.h"
#include "io/scenes/scene_touches.h"
#include "io/scenes/scene_traits.h"

#include <quadrille/inspect.h>

#include <inttypes.h>
#include <jansson.h>

enum {
    WORDS_IN_A_LINE = 16
};

/* Everything that takes memory is found first, so that writing cannot fail halfway. */
typedef struct contents {
    qd_memory memory;
    qd_u32_array items; /* of the user's bodies, in id order */
    qd_u32_array words;
    qd_world_state state;
    qd_keyed_array flights; /* their ids and places, in id order */
    qd_handles handles;
    bool needs_handles;
    bool has_game_keys; /* any that version 1 lacks */
} contents;

static void write_list(FILE *stream, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        fputs(i == 0 ? "[" : ", ", stream);
        fputs(qd_number_exact(numbers[i]).text, stream);
    }
    putc(']', stream);
}

static void write_key(FILE *stream, const char *key) {
    fputs(", \"", stream);
    fputs(key, stream);
    fputs("\": ", stream);
}

static void write_number(FILE *stream, const char *key, double number) {
    write_key(stream, key);
    fputs(qd_number_exact(number).text, stream);
}

static void write_pair(FILE *stream, const char *key, qd_vec2 pair) {
    write_key(stream, key);
    write_list(stream, (double[]){pair.x, pair.y}, 2);
}

static void write_points(FILE *stream, const double *values, size_t point_count) {
    fputs(", \"points\": [", stream);
    for (size_t i = 0; i < point_count; i++) {
        fputs(i == 0 ? "" : ", ", stream);
        write_list(stream, values + 2 * i, 2);
    }
    putc(']', stream);
}

/* The length from `low` that reads back as exactly `high`. */
static double length_between(double low, double high) {
    const double length = high - low;
    return low + length == high ? length : nextafter(length, low + length < high ? INFINITY : 0);
}

static void write_polyline(FILE *stream, const qd_world *world, const qd_polyline *polyline) {
    const qd_polyline_recipe recipe = qd_polylines_recipe_of(world, polyline);
    uint32_t count;
    const qd_vec2 *points = qd_polyline_points(polyline, &count);
    fputs("{\"shape\": \"polyline\"", stream);
    write_number(stream, "radius", qd_polyline_radius(polyline));
    if (recipe.spiral.segments > 0) {
        const qd_box box = recipe.spiral.box;
        fputs(", \"spiral\": {\"box\": ", stream);
        write_list(stream,
                   (double[]){box.min.x, box.min.y, length_between(box.min.x, box.max.x),
                              length_between(box.min.y, box.max.y)},
                   4);
        write_number(stream, "turns", recipe.spiral.turns);
        write_number(stream, "segments", recipe.spiral.segments);
        putc('}', stream);
    } else {
        write_points(stream, (const double *)points, count);
    }
    qd_vec2 live;
    qd_polyline_get_progress(polyline, &live.x, &live.y);
    if (recipe.cycle > 0) {
        write_number(stream, "cycle", recipe.cycle);
    } else if (live.x > 0 || live.y + 1 < count) {
        write_pair(stream, "progress", live);
    }
}

static void write_convex(FILE *stream, const qd_world *world, uint32_t item) {
    double sizes[2];
    qd_body_def def = qd_body_def_default();
    qd_world_get_body_def(world, qd_world_entity_of(world, item), &def, sizes);
    const qd_geometry geometry = def.geometry;
    fputs("{\"shape\": \"", stream);
    fputs(def.shape->name, stream);
    putc('"', stream);
    if (def.shape == qd_shape_circle()) {
        write_number(stream, "radius", geometry.values[0]);
    } else if (def.shape == qd_shape_box()) {
        write_pair(stream, "size", (qd_vec2){geometry.values[0], geometry.values[1]});
    } else {
        write_points(stream, geometry.values, geometry.count / 2);
        write_number(stream, "angle", def.angle);
        write_number(stream, "spin", def.spin);
    }
    write_pair(stream, "position", def.position);
    if (def.is_static) {
        fputs(", \"static\": true", stream);
    } else {
        write_pair(stream, "velocity", def.velocity);
    }
    write_number(stream, "mass", def.mass);
}

static void write_bodies(FILE *stream, const qd_world *world, const contents *saved) {
    fputs(",\n  \"bodies\": [", stream);
    for (uint32_t i = 0, next = 0; i < saved->items.count && !ferror(stream); i++) {
        const qd_body_ref body = qd_world_item(world, saved->items.items[i]);
        const uint32_t id = body.slice->id[body.row];
        fputs(i == 0 ? "\n    " : ",\n    ", stream);
        if (body.slice->polyline != NULL) {
            write_polyline(stream, world, body.slice->polyline[body.row]);
        } else {
            write_convex(stream, world, saved->items.items[i]);
        }
        qd_scene_write_traits(stream, world, saved->items.items[i]);
        while (next < saved->flights.count && saved->flights.items[next].key < id) {
            next++;
        }
        if (next < saved->flights.count && saved->flights.items[next].key == id) {
            const qd_flight *flight =
                &saved->state.exact.flights[saved->flights.items[next].value].flight;
            write_key(stream, "flight");
            write_list(stream,
                       (double[]){flight->position.x, flight->position.y, flight->velocity.x,
                                  flight->velocity.y, flight->time},
                       5);
        }
        putc('}', stream);
    }
    fputs("\n  ]", stream);
}

static void write_settings(FILE *stream, const qd_world *world, int version, const char *note) {
    const qd_world_def *def = qd_world_get_def(world);
    fprintf(stream, "{\n  \"version\": %d", version);
    write_pair(stream, "size", def->size);
    write_pair(stream, "gravity", def->gravity);
    write_number(stream, "dt", def->dt);
    fprintf(stream, ",\n  \"boundary\": \"%s\", \"solver\": \"%s\", \"seed\": %" PRIu64,
            qd_boundary_names[def->boundary], qd_solver_names[def->solver], def->seed);
    /* A plugin may not be there when the scene is next opened. */
    const qd_spec *spec = qd_broad_spec(qd_world_broad(world));
    if (!spec->algorithm->is_plugin) {
        fprintf(stream, ", \"broad\": \"%s\"", qd_spec_format(spec).text);
    }
    json_t *text = note != NULL && note[0] != '\0' ? json_string(note) : NULL;
    if (text != NULL) {
        fputs(",\n  \"note\": ", stream);
        json_dumpf(text, stream, JSON_ENCODE_ANY);
        json_decref(text);
    }
}

/* Each run of one cost along a row. */
static void write_cost_areas(FILE *stream, const qd_tilemap *map) {
    const char *before = ", \"cost_areas\": [";
    for (qd_tile tile = {0, 0}; tile.y < qd_tilemap_height(map); tile.y++) {
        int32_t end = 0;
        for (tile.x = 0; tile.x < qd_tilemap_width(map); tile.x = end) {
            const double cost = qd_tilemap_cost(map, tile);
            while (end < qd_tilemap_width(map) &&
                   qd_tilemap_cost(map, (qd_tile){end, tile.y}) == cost) {
                end++;
            }
            if (cost != 1) {
                fprintf(stream, "%s\n    [%d, %d, %d, 1, %s]", before, tile.x, tile.y, end - tile.x,
                        qd_number_exact(cost).text);
                before = ",";
            }
        }
    }
    fputs("\n  ]", stream);
}

static void write_map(FILE *stream, const qd_world *world) {
    const qd_world_def *def = qd_world_get_def(world);
    const qd_vec2 tile = qd_tile_size(def);
    fputs(",\n  \"map\": {\"tile\": ", stream);
    if (tile.x == tile.y) {
        fputs(qd_number_exact(tile.x).text, stream);
    } else {
        fprintf(stream, "[%s, %s]", qd_number_exact(tile.x).text, qd_number_exact(tile.y).text);
    }
    fputs(", \"rows\": [", stream);
    for (int32_t y = 0; y < qd_tilemap_height(def->map); y++) {
        fputs(y == 0 ? "\n    \"" : ",\n    \"", stream);
        for (int32_t x = 0; x < qd_tilemap_width(def->map); x++) {
            const char blocked = qd_world_is_covered(world, (qd_tile){x, y}) ? '+' : '#';
            putc(qd_tilemap_is_blocked(def->map, (qd_tile){x, y}) ? blocked : '.', stream);
        }
        putc('"', stream);
    }
    fputs("\n  ]", stream);
    if (qd_tilemap_has_costs(def->map)) {
        write_cost_areas(stream, def->map);
    }
    putc('}', stream);
}

static void write_agents(FILE *stream, const qd_agents_def *def) {
    fprintf(stream,
            ",\n  \"agents\": {\"count\": %u, \"search\": \"%s\", \"pattern\": \"%s\", "
            "\"neighbours\": %d, \"heuristic\": \"%s\"",
            def->count, qd_searches.items[def->search].name, qd_patterns.items[def->pattern].name,
            def->four_neighbours ? 4 : 8, qd_heuristic_name(def->manhattan, def->landmarks));
    const char *const keys[] = {"speed", "radius", "workers", "budget"};
    const double numbers[] = {def->speed, def->radius, def->workers, def->budget};
    for (size_t i = 0; i < QD_COUNT_OF(keys); i++) {
        if (numbers[i] > 0) {
            write_number(stream, keys[i], numbers[i]);
        }
    }
    putc('}', stream);
}

static void write_id_runs(FILE *stream, const qd_world *world, const qd_u32_array *items) {
    fputs(",\n    \"ids\": [", stream);
    for (uint32_t start = 0, count; start < items->count; start += count) {
        const uint32_t first = qd_world_id_of(world, items->items[start]);
        count = 1;
        while (start + count < items->count &&
               qd_world_id_of(world, items->items[start + count]) == first + count) {
            count++;
        }
        fprintf(stream, "%s[%u, %u]", start == 0 ? "" : ", ", first, count);
    }
    putc(']', stream);
}

static void write_state(FILE *stream, const qd_world *world, const contents *saved) {
    const qd_world_progress *progress = &saved->state.progress;
    fprintf(stream,
            ",\n  \"state\": {\n    \"steps\": %" PRIu64
            ", \"next_id\": %u, \"random\": \"%016" PRIx64 "\",\n    \"collisions\": %" PRIu64
            ", \"free_collisions\": %" PRIu64 ", \"wall_collisions\": %" PRIu64,
            progress->steps, progress->next_id, progress->random.state, progress->collisions,
            progress->free_collisions, progress->wall_collisions);
    write_number(stream, "virial", progress->virial);
    if (progress->time_offset != 0) {
        write_number(stream, "time_offset", progress->time_offset);
    }
    if (saved->state.exact.clock > 0) {
        write_number(stream, "exact_clock", saved->state.exact.clock);
    }
    write_id_runs(stream, world, &saved->items);
    if (saved->needs_handles) {
        qd_scene_write_handles(stream, &saved->handles);
    }
    qd_scene_write_touches(stream, world);
    qd_scene_write_fields(stream, &saved->state.flows);
    for (uint32_t i = 0; i < saved->words.count; i++) {
        fprintf(stream, "%s%s%u", i == 0 ? ",\n    \"agents\": [" : ",",
                i % WORDS_IN_A_LINE == 0 ? "\n      " : " ", saved->words.items[i]);
    }
    fputs(saved->words.count > 0 ? "\n    ]\n  }\n}\n" : "\n  }\n}\n", stream);
}

/* The lowest that holds the scene, so that as many releases as possible open it. */
static int version_needed(const qd_world *world, const contents *saved) {
    const qd_world_def *def = qd_world_get_def(world);
    const qd_vec2 tile = qd_tile_size(def);
    return saved->needs_handles || qd_world_get_agents_def(world)->landmarks ||
                   saved->has_game_keys ||
                   (def->map != NULL && (tile.x != tile.y || qd_tilemap_has_costs(def->map)))
               ? 2
               : 1;
}

static qd_status check_savable(const qd_world *world, qd_error *error) {
    if (qd_world_get_def(world)->seed > QD_MAX_WHOLE_NUMBER) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "a scene file holds seeds up to 2^53");
    }
    for (uint32_t item = 0; item < qd_world_item_count(world); item++) {
        const qd_body_ref body = qd_world_item(world, item);
        const uint8_t index = body.slice->shape[body.row];
        if (index >= QD_SHAPE_FIRST_GENERAL && qd_world_shape(world, index) != qd_shape_polygon()) {
            return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                           "a scene file cannot hold the shape \"%s\", which is not built in",
                           qd_world_shape(world, index)->name);
        }
    }
    return QD_OK;
}

static qd_status collect_handles(qd_world *world, contents *saved, qd_error *error) {
    QD_TRY(qd_handles_save(world, &saved->memory, &saved->handles, error));
    uint64_t total = 0;
    for (int kind = 0; kind < QD_HANDLE_KIND_COUNT; kind++) {
        total += saved->handles.of[kind].count;
    }
    if (total > QD_SCENE_MAX_HANDLES) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "a scene file holds up to %s entities",
                       qd_number_grouped(QD_SCENE_MAX_HANDLES).text);
    }
    saved->needs_handles = !qd_handles_are_default(&saved->handles);
    return QD_OK;
}

static qd_status collect(qd_world *world, bool keeps_handles, contents *saved, qd_error *error) {
    QD_TRY(qd_world_gather(world, error));
    QD_TRY(qd_world_get_state(world, &saved->memory, &saved->words, &saved->state, error));
    QD_TRY(check_savable(world, error));
    const qd_exact_state *exact = &saved->state.exact;
    if (!QD_ARRAY_RESERVE(&saved->memory, &saved->items, qd_world_item_count(world)) ||
        !QD_ARRAY_RESERVE(&saved->memory, &saved->flights, 2 * (size_t)exact->count)) {
        return QD_FAIL_MEMORY(error);
    }
    QD_TRY(qd_world_order_by_id(world, saved->items.items, error));
    saved->items.count = qd_world_body_count(world);
    uint32_t touches;
    qd_world_touches(world, &touches);
    saved->has_game_keys = touches > 0 || qd_world_has_map_shapes(world) ||
                           saved->state.flows.count > 0 || qd_scene_has_traits(world);
    for (uint32_t i = 0; i < exact->count; i++) {
        saved->flights.items[saved->flights.count++] = (qd_keyed){exact->flights[i].id, i};
    }
    if (exact->count > 0) {
        qd_sort_keyed(saved->flights.items, saved->flights.items + exact->count, exact->count);
    }
    return keeps_handles ? collect_handles(world, saved, error) : QD_OK;
}

static qd_status write_scene(qd_world *world, const char *note, const char *view,
                             const char *lesson, bool keeps_handles, FILE *stream,
                             qd_error *error) {
    const qd_world_def *def = qd_world_get_def(world);
    contents saved = {.memory.allocator = def->allocator};
    const qd_status status = collect(world, keeps_handles, &saved, error);
    if (status == QD_OK) {
        write_settings(stream, world,
                       view != NULL || lesson != NULL ? 2 : version_needed(world, &saved), note);
        if (view != NULL) {
            fprintf(stream, ",\n  \"view\": %s", view);
        }
        if (lesson != NULL) {
            fprintf(stream, ",\n  \"lesson\": %s", lesson);
        }
        if (def->map != NULL) {
            write_map(stream, world);
        }
        if (saved.state.agents.count > 0) {
            write_agents(stream, &saved.state.agents);
        }
        write_bodies(stream, world, &saved);
        write_state(stream, world, &saved);
    }
    QD_ARRAY_FREE(&saved.memory, &saved.items);
    QD_ARRAY_FREE(&saved.memory, &saved.words);
    QD_ARRAY_FREE(&saved.memory, &saved.flights);
    qd_handles_release(&saved.memory, &saved.handles);
    return status;
}

qd_status qd_scene_write(qd_world *world, const char *note, bool keeps_handles, FILE *stream,
                         qd_error *error) {
    return write_scene(world, note, NULL, NULL, keeps_handles, stream, error);
}

qd_status qd_scene_write_with_view(qd_world *world, const char *note, const char *view,
                                   const char *lesson, FILE *stream, qd_error *error) {
    return write_scene(world, note, view, lesson, false, stream, error);
}
