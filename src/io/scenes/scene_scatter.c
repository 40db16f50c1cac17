/* A scene's "scatter". */
#include "io/scenes/scene_reader.h"

#include "base/number.h"

#define SHARED_KEYS                                                                                \
    "shape", "count", "keep_count", "mass", "speed", "temperature", "velocity", "static",          \
        "region", "clusters", "spread", "overlap", QD_TRAIT_KEYS

static const qd_interval none = {0, 0};

static qd_interval read_diameter(const qd_json *item) {
    qd_json_require(item, "radius");
    const qd_interval radius = qd_json_interval(item, "radius", QD_POSITIVE, none);
    return (qd_interval){2 * radius.low, 2 * radius.high};
}

static void read_circles(const qd_json *item, qd_scatter_group *group) {
    static const char *const keys[] = {"radius", SHARED_KEYS, NULL};
    qd_json_check_keys(item, keys);
    group->shape = qd_shape_circle();
    group->width = read_diameter(item);
}

static void read_boxes(const qd_json *item, qd_scatter_group *group) {
    static const char *const keys[] = {"size", "width", "height", SHARED_KEYS, NULL};
    qd_json_check_keys(item, keys);
    group->shape = qd_shape_box();
    const qd_json size = qd_json_member(item, "size");
    if (json_number_value(json_array_get(size.value, 0)) >
            json_number_value(json_array_get(size.value, 1)) &&
        json_array_size(size.value) == 2) {
        qd_json_refuse(&size, "here it is the range of both sides, least first; for boxes of one "
                              "form, give \"width\" and \"height\"");
    }
    const qd_interval sides = qd_json_interval(item, "size", QD_POSITIVE, none);
    group->width = qd_json_interval(item, "width", QD_POSITIVE, sides);
    group->height = qd_json_interval(item, "height", QD_POSITIVE, sides);
    if (group->width.high == 0 || group->height.high == 0) {
        qd_json_refuse(item, "needs \"size\", or \"width\" and \"height\"");
    }
}

static void read_polygons(const qd_json *item, qd_scatter_group *group) {
    static const char *const keys[] = {"radius", "sides", "spin", SHARED_KEYS, NULL};
    qd_json_check_keys(item, keys);
    group->shape = qd_shape_polygon();
    group->width = read_diameter(item);
    group->sides =
        qd_json_interval(item, "sides", (qd_interval){3, QD_MAX_OUTLINE}, (qd_interval){3, 6});
    group->spin = qd_json_interval(item, "spin", QD_ANY_NUMBER, none);
}

static void read_motion_and_place(const qd_json *item, qd_scatter_group *group) {
    group->mass = qd_json_interval(item, "mass", QD_POSITIVE, none);
    group->speed = qd_json_interval(item, "speed", QD_NOT_NEGATIVE, none);
    group->temperature = qd_json_number(item, "temperature", QD_NOT_NEGATIVE, 0);
    group->velocity = qd_json_vec2(item, "velocity", QD_ANY_NUMBER, (qd_vec2){0, 0});
    group->is_static = qd_json_flag(item, "static");
    if (qd_json_has(item, "speed") && qd_json_has(item, "temperature")) {
        qd_json_refuse(item, "takes \"speed\" or \"temperature\", not both");
    }
    if (group->is_static) {
        group->temperature = 0;
    }
    group->may_overlap = qd_json_flag(item, "overlap");
    group->has_region = qd_json_has(item, "region");
    if (group->has_region) {
        group->region = qd_scene_read_box(item, "region");
    }
    group->clusters = (uint32_t)qd_json_count(item, "clusters", QD_MAX_CLUSTERS, 0);
    group->spread = qd_json_number(item, "spread", QD_POSITIVE, 0);
    if ((group->clusters > 0) != (group->spread > 0)) {
        qd_json_refuse(item, "needs both \"clusters\" and \"spread\", or neither");
    }
}

void qd_scene_read_group(void *user, const qd_json *item) {
    static const char *const shapes[] = {"circle", "box", "polygon", NULL};
    static void (*const readers[])(const qd_json *, qd_scatter_group *) = {read_circles, read_boxes,
                                                                           read_polygons};
    qd_scene_reader *reader = user;
    qd_scatter_group group = {.traits = reader->defaults};
    readers[qd_json_choice(item, "shape", shapes)](item, &group);
    qd_json_require(item, "count");
    group.count = (uint32_t)qd_json_count(item, "count", QD_MAX_BODIES, 0);
    group.keeps_count = qd_json_flag(item, "keep_count");
    read_motion_and_place(item, &group);
    qd_scene_read_traits(item, &group.traits);

    uint64_t total = group.count;
    for (uint32_t i = 0; i < reader->groups.count; i++) {
        total += reader->groups.items[i].count;
    }
    if (total > QD_MAX_BODIES || reader->groups.count == QD_MAX_SCATTER_GROUPS) {
        qd_json_refuse(item, "a scene can scatter at most %s bodies, in at most %d groups",
                       qd_number_grouped(QD_MAX_BODIES).text, QD_MAX_SCATTER_GROUPS);
    }
    if (qd_json_status(item) == QD_OK && !QD_ARRAY_PUSH(&reader->memory, &reader->groups, group)) {
        qd_json_blame(item, QD_FAIL_MEMORY(reader->error));
    }
}
