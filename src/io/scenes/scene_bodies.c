/* A scene's "bodies". */
#include "io/scenes/scene_reader.h"

#include "geom/box.h"

#define SHARED_KEYS "shape", "position", "velocity", "mass", "static", QD_TRAIT_KEYS

enum {
    CIRCLE,
    BOX,
    POLYGON,
    POLYLINE
};

static const qd_vec2 zero = {0, 0};

qd_box qd_scene_read_box(const qd_json *object, const char *key) {
    const qd_json place = qd_json_member(object, key);
    double numbers[4] = {0};
    qd_json_require(object, key);
    qd_json_as_numbers(&place, QD_ANY_NUMBER, numbers, QD_COUNT_OF(numbers));
    if (numbers[2] <= 0 || numbers[3] <= 0) {
        qd_json_refuse(&place, "must be [x, y, w, h], with w and h above 0");
    }
    return (qd_box){{numbers[0], numbers[1]}, {numbers[0] + numbers[2], numbers[1] + numbers[3]}};
}

static void read_point(void *user, const qd_json *item) {
    qd_scene_reader *reader = user;
    double numbers[2] = {0};
    qd_json_as_numbers(item, QD_ANY_NUMBER, numbers, QD_COUNT_OF(numbers));
    if (qd_json_status(item) == QD_OK &&
        !QD_ARRAY_PUSH(&reader->memory, &reader->points, (qd_vec2){numbers[0], numbers[1]})) {
        qd_json_blame(item, QD_FAIL_MEMORY(reader->error));
    }
}

static void read_points(qd_scene_reader *reader, const qd_json *body) {
    const qd_json points = qd_json_member(body, "points");
    reader->points.count = 0;
    qd_json_require(body, "points");
    qd_json_each(&points, read_point, reader);
}

static bool has_saved_id(const qd_scene_reader *reader) {
    return reader->next_run < reader->ids.count;
}

static uint32_t take_id(qd_scene_reader *reader) {
    if (!has_saved_id(reader)) {
        return qd_world_next_id(reader->world);
    }
    qd_id_run *run = &reader->ids.items[reader->next_run];
    reader->next_run += --run->count == 0;
    return run->first++;
}

static qd_polyline_recipe read_recipe(qd_scene_reader *reader, const qd_json *body) {
    static const char *const keys[] = {"box", "turns", "segments", NULL};
    qd_polyline_recipe recipe = {.cycle = qd_json_number(body, "cycle", QD_POSITIVE, 0)};
    const qd_json spiral = qd_json_member(body, "spiral");
    if (!qd_json_check_keys(&spiral, keys)) {
        read_points(reader, body);
        return recipe;
    }
    if (qd_json_has(body, "points")) {
        qd_json_refuse(body, "takes \"points\" or \"spiral\", not both");
    }
    qd_json_require(&spiral, "segments");
    recipe.spiral.box = qd_scene_read_box(&spiral, "box");
    recipe.spiral.turns = qd_json_number(&spiral, "turns", QD_POSITIVE, 1);
    recipe.spiral.segments =
        (uint32_t)qd_json_count(&spiral, "segments", QD_MAX_SPIRAL_SEGMENTS, 0);
    return recipe;
}

static void read_polyline(qd_scene_reader *reader, const qd_json *body) {
    static const char *const keys[] = {"shape",    "points", "radius",      "spiral", "cycle",
                                       "progress", "static", QD_TRAIT_KEYS, NULL};
    qd_json_check_keys(body, keys);
    const qd_polyline_recipe recipe = read_recipe(reader, body);
    const double radius = qd_json_number(body, "radius", QD_NOT_NEGATIVE, 1);
    const qd_interval live =
        qd_json_interval(body, "progress", QD_NOT_NEGATIVE, (qd_interval){0, QD_MAX_MAGNITUDE});
    if (qd_json_has(body, "static") && !qd_json_flag(body, "static")) {
        qd_json_refuse(body, "a polyline is always static");
    }
    qd_body_def def = reader->defaults;
    def.is_static = true;
    qd_scene_read_traits(body, &def);
    if (qd_json_status(body) != QD_OK) {
        return;
    }
    const qd_allocator allocator = reader->memory.allocator;
    qd_polyline *polyline = NULL;
    qd_entity added = {0};
    qd_error *error = reader->error;
    qd_status status =
        qd_json_has(body, "spiral")
            ? qd_spiral_polyline(&recipe.spiral, radius, &allocator, &polyline, error)
            : qd_polyline_create(reader->points.items, reader->points.count, radius, &allocator,
                                 &polyline, error);
    if (status == QD_OK) {
        status = qd_polyline_set_progress(polyline, live.low, live.high, error);
    }
    if (status == QD_OK) {
        status = qd_polylines_add(reader->world, polyline, &recipe, take_id(reader), &added, error);
    }
    if (status != QD_OK) {
        qd_polyline_destroy(polyline);
    } else {
        status = qd_world_set_body(reader->world, added, &def, error);
    }
    qd_json_blame(body, status);
}

static void read_geometry(qd_scene_reader *reader, const qd_json *body, int kind, double plain[2],
                          qd_body_def *def) {
    static const char *const circle_keys[] = {"radius", SHARED_KEYS, "flight", NULL};
    static const char *const box_keys[] = {"size", SHARED_KEYS, "flight", NULL};
    static const char *const polygon_keys[] = {"points", SHARED_KEYS, "angle", "spin", NULL};
    static const char *const *const keys[] = {
        [CIRCLE] = circle_keys, [BOX] = box_keys, [POLYGON] = polygon_keys};
    qd_json_check_keys(body, keys[kind]);
    qd_json_require(body, keys[kind][0]);
    const qd_json size = qd_json_member(body, keys[kind][0]);
    if (kind == CIRCLE) {
        plain[0] = qd_json_as_number(&size, QD_POSITIVE, 0);
        def->shape = qd_shape_circle();
        def->geometry = (qd_geometry){plain, 1};
    } else if (kind == BOX) {
        qd_json_as_numbers(&size, QD_POSITIVE, plain, 2);
        def->shape = qd_shape_box();
        def->geometry = (qd_geometry){plain, 2};
    } else {
        read_points(reader, body);
        def->shape = qd_shape_polygon();
        def->geometry =
            (qd_geometry){(const double *)reader->points.items, 2 * reader->points.count};
        def->angle = qd_json_number(body, "angle", QD_ANY_NUMBER, 0);
        def->spin = qd_json_number(body, "spin", QD_ANY_NUMBER, 0);
    }
}

static void read_flight(qd_scene_reader *reader, const qd_json *body, uint32_t id) {
    const qd_json place = qd_json_member(body, "flight");
    double n[5] = {0};
    qd_json_as_numbers(&place, QD_ANY_NUMBER, n, QD_COUNT_OF(n));
    const qd_body_flight flight = {{{n[0], n[1]}, {n[2], n[3]}, n[4]}, id};
    if (place.value != NULL && qd_json_status(body) == QD_OK &&
        !QD_ARRAY_PUSH(&reader->memory, &reader->flights, flight)) {
        qd_json_blame(body, QD_FAIL_MEMORY(reader->error));
    }
}

static void warn_if_outside(qd_scene_reader *reader, const qd_json *body, const qd_body_def *def,
                            uint32_t id) {
    const qd_world_def *world = qd_world_get_def(reader->world);
    if (reader->has_warned_of_outside || def->is_static || def->is_kinematic ||
        world->boundary == QD_BOUNDARY_PERIODIC ||
        qd_box_overlaps(qd_box_of_point(def->position), (qd_box){{0, 0}, world->size})) {
        return;
    }
    reader->has_warned_of_outside = true;
    qd_warn_at(
        reader->request->options->warnings, body->document->source->name, 0,
        "body %u is outside the world; a step moves it, and any other such body, to the edge", id);
}

void qd_scene_read_body(void *user, const qd_json *body) {
    static const char *const shapes[] = {"circle", "box", "polygon", "polyline", NULL};
    qd_scene_reader *reader = user;
    if (!qd_json_has(body, "shape") && json_is_object(body->value)) {
        qd_json_refuse(body, "needs \"shape\": circle, box, polygon or polyline");
    }
    const int kind = qd_json_choice(body, "shape", shapes);
    if (kind == POLYLINE) {
        read_polyline(reader, body);
        return;
    }
    double plain[2] = {0};
    qd_body_def def = reader->defaults;
    read_geometry(reader, body, kind, plain, &def);
    qd_json_require(body, "position");
    def.position = qd_json_vec2(body, "position", QD_ANY_NUMBER, zero);
    def.velocity = qd_json_vec2(body, "velocity", QD_ANY_NUMBER, zero);
    def.mass = qd_json_number(body, "mass", QD_POSITIVE, 0);
    def.is_static = qd_json_flag(body, "static");
    qd_scene_read_traits(body, &def);
    if (qd_json_status(body) != QD_OK) {
        return;
    }
    qd_world *world = reader->world;
    const bool was_saved = has_saved_id(reader);
    const uint32_t id = take_id(reader);
    qd_json_blame(body, was_saved ? qd_world_restore_body(world, &def, id, reader->error)
                                  : qd_world_add_body(world, &def, NULL, reader->error));
    warn_if_outside(reader, body, &def, id);
    read_flight(reader, body, id);
}
