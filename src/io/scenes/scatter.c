/* Draws the scattered bodies' sizes and motion, has them placed, and adds them. */
#include "io/scenes/scatter.h"

#include "base/error.h"
#include "base/number.h"
#include "geom/turn.h"
#include "io/scenes/scatter_place.h"

#include <string.h>

#define DENSE_COVER 0.4   /* random placing slows down here, and jams at 0.55 */
#define JAMMED_COVER 0.65 /* out of its reach, unless the sizes differ widely */
#define PACKED_COVER 0.85 /* disks that are pushed apart jam below this */
#define LEAST_WORLD 2.5   /* in sizes of the largest body */

enum {
    FEW_BODIES = 1000, /* may fit by luck, and cost little to try */
    MOST_VALUES = 1024 /* of a body, as shape.h says */
};

/* What a group's bodies add up to. */
typedef struct body_stats {
    double area, box_area;
    qd_vec2 largest_half;
} body_stats;

static double draw(qd_random *random, qd_interval range) {
    return qd_random_between(random, range.low, range.high);
}

/* Sizes have a stream of their own, so that they can be summed before anything is stored. */
static qd_random size_stream(const qd_scatter *scatter, uint32_t group) {
    return (qd_random){qd_mix(qd_mix(scatter->seed) + group + 1)};
}

/* Its mass is its area. */
static qd_new_body draw_body(const qd_scatter_group *group, qd_random *sizes) {
    qd_new_body body = {.half.x = draw(sizes, group->width) / 2};
    if (group->shape == qd_shape_box()) {
        body.half.y = draw(sizes, group->height) / 2;
        body.mass = 4 * body.half.x * body.half.y;
        return body;
    }
    body.half.y = body.half.x;
    body.is_round = true;
    body.mass = QD_PI * body.half.x * body.half.x;
    if (group->shape == qd_shape_polygon()) {
        const uint32_t choices = (uint32_t)group->sides.high - (uint32_t)group->sides.low + 1;
        body.sides = (uint8_t)((uint32_t)group->sides.low + qd_random_below(sizes, choices));
        const double wedge = 2 * QD_PI / body.sides;
        body.mass *= qd_turn_of(wedge).y / wedge;
    }
    return body;
}

static body_stats take_body_stats(const qd_scatter *scatter, uint32_t group) {
    body_stats sum = {0};
    qd_random sizes = size_stream(scatter, group);
    for (uint32_t i = 0; i < scatter->groups[group].count; i++) {
        const qd_new_body body = draw_body(&scatter->groups[group], &sizes);
        sum.area += body.mass;
        sum.box_area += 4 * body.half.x * body.half.y;
        sum.largest_half.x = qd_max(sum.largest_half.x, body.half.x);
        sum.largest_half.y = qd_max(sum.largest_half.y, body.half.y);
    }
    return sum;
}

bool qd_scatter_set_total(qd_scatter *scatter, uint32_t total, bool shrinks) {
    uint64_t weight = 0;
    for (uint32_t i = 0; i < scatter->group_count; i++) {
        qd_scatter_group *group = &scatter->groups[i];
        if (group->keeps_count) {
            group->count = qd_min_u32(group->count, total);
            total -= group->count;
        } else {
            weight += group->count;
        }
    }
    const double scale = shrinks && total > weight ? sqrt((double)weight / total) : 1;
    /* Rounding up favours the first groups, so a rare kind that is listed first stays. */
    uint64_t weight_so_far = 0;
    for (uint32_t i = 0, given = 0; i < scatter->group_count && weight > 0; i++) {
        qd_scatter_group *group = &scatter->groups[i];
        if (!group->keeps_count) {
            weight_so_far += group->count;
            group->count = (uint32_t)((weight_so_far * total + weight - 1) / weight) - given;
            given += group->count;
            group->width = (qd_interval){group->width.low * scale, group->width.high * scale};
            group->height = (qd_interval){group->height.low * scale, group->height.high * scale};
        }
    }
    return weight > 0 || total == 0;
}

void qd_scatter_fit_world(qd_scatter *scatter, double cover, qd_vec2 *size) {
    double area = 0;
    double scale = 0;
    for (uint32_t i = 0; i < scatter->group_count; i++) {
        const body_stats sum = take_body_stats(scatter, i);
        area += sum.area;
        scale =
            qd_max(scale, LEAST_WORLD * 2 *
                              qd_max(sum.largest_half.x / size->x, sum.largest_half.y / size->y));
    }
    scale = area > 0 ? qd_max(scale, sqrt(area / cover / (size->x * size->y))) : 1;
    *size = qd_scale(*size, scale);
    for (uint32_t i = 0; i < scatter->group_count; i++) {
        qd_scatter_group *group = &scatter->groups[i];
        group->region =
            (qd_box){qd_scale(group->region.min, scale), qd_scale(group->region.max, scale)};
        group->spread *= scale;
    }
}

typedef struct demand {
    uint32_t count;
    double mean_box_area;
    double cover; /* the most that any group, or all together, ask of the space that they have */
} demand;

/* Refuses what cannot fit by size or by area, before anything is placed. */
static qd_status weigh(const qd_scatter *scatter, const qd_world_def *def, demand *need,
                       uint32_t *failed_group, qd_error *error) {
    double world_cover = 0;
    for (*failed_group = 0; *failed_group < scatter->group_count; ++*failed_group) {
        const qd_scatter_group *group = &scatter->groups[*failed_group];
        const body_stats sum = take_body_stats(scatter, *failed_group);
        const qd_vec2 room = qd_box_size(qd_place_region(def, group));
        if (group->count > 0 &&
            (2 * sum.largest_half.x > room.x || 2 * sum.largest_half.y > room.y)) {
            return QD_FAIL(error, QD_ERROR_INPUT,
                           "a body of %g by %g is larger than the %s, which is %g by %g",
                           2 * sum.largest_half.x, 2 * sum.largest_half.y,
                           group->has_region ? "region's part of the world" : "world",
                           qd_max(0, room.x), qd_max(0, room.y));
        }
        need->count += group->count;
        need->mean_box_area += sum.box_area;
        if (group->count > 0 && !group->may_overlap) {
            world_cover += sum.area / (def->size.x * def->size.y);
            need->cover = qd_max(need->cover, qd_max(world_cover, sum.area / (room.x * room.y)));
        }
        if (need->cover > 1) {
            return QD_FAIL(error, QD_ERROR_INPUT,
                           "the bodies do not fit: with these %s they would cover %.0f%% of the "
                           "space; use fewer or smaller bodies, or a larger world",
                           qd_number_grouped(group->count).text, ceil(100 * need->cover));
        }
    }
    need->mean_box_area /= qd_max_u32(1, need->count);
    *failed_group = 0;
    return QD_OK;
}

static void draw_new_bodies(qd_placing *placing) {
    qd_new_body *body = placing->new_bodies;
    for (uint32_t g = 0; g < placing->scatter->group_count; g++) {
        const qd_scatter_group *group = &placing->scatter->groups[g];
        qd_random sizes = size_stream(placing->scatter, g);
        for (uint32_t i = 0; i < group->count; i++, body++) {
            *body = draw_body(group, &sizes);
            body->group = (uint16_t)g;
            body->mass = group->mass.high > 0 ? draw(&placing->random, group->mass) : body->mass;
            if (group->temperature > 0) {
                body->velocity.x = qd_random_normal(&placing->random);
                body->velocity.y = qd_random_normal(&placing->random);
                body->velocity = qd_scale(body->velocity, sqrt(group->temperature / body->mass));
            } else {
                const double speed = draw(&placing->random, group->speed);
                body->velocity = qd_scale(qd_random_direction(&placing->random), speed);
            }
        }
    }
}

/* Gives the bodies that have a temperature no momentum in all, and exactly kT each on average. */
static void settle_temperature(qd_placing *placing) {
    const qd_scatter_group *groups = placing->scatter->groups;
    qd_new_body *end = placing->new_bodies + placing->count;
    qd_vec2 momentum = {0, 0};
    double mass = 0;
    double energy = 0;
    double wanted = 0;
    uint32_t count = 0;
    for (const qd_new_body *body = placing->new_bodies; body < end; body++) {
        if (groups[body->group].temperature > 0) {
            momentum = qd_add_scaled(momentum, body->velocity, body->mass);
            mass += body->mass;
            wanted += groups[body->group].temperature;
            count++;
        }
    }
    for (qd_new_body *body = placing->new_bodies; body < end && count > 0; body++) {
        if (groups[body->group].temperature > 0) {
            body->velocity = qd_add_scaled(body->velocity, momentum, -1 / mass);
            energy += body->mass * qd_dot(body->velocity, body->velocity) / 2;
        }
    }
    const double factor = count > 1 && energy > 0 ? sqrt(wanted / energy) : 0;
    for (qd_new_body *body = placing->new_bodies; body < end && count > 0; body++) {
        if (groups[body->group].temperature > 0) {
            body->velocity = qd_scale(body->velocity, factor);
        }
    }
}

/* A few large bodies would spread a lattice too wide, so they go first, at random. */
static qd_status place_densely(qd_placing *placing, const demand *need) {
    double longest = 0;
    for (uint32_t i = 0; i < placing->count; i++) {
        longest += qd_max(placing->new_bodies[i].half.x, placing->new_bodies[i].half.y);
    }
    QD_TRY(qd_place_at_random(placing, 2 * longest / need->count));
    /* The whole world's lattice comes last, to fill in around the regions. */
    for (int whole_world = 0; whole_world <= 1; whole_world++) {
        for (uint32_t g = 0; g < placing->scatter->group_count; g++) {
            if (placing->scatter->groups[g].has_region != whole_world) {
                QD_TRY(qd_place_on_lattice(placing, g));
            }
        }
    }
    return qd_place_at_random(placing, 0);
}

static bool is_hopeless_at_random(const qd_placing *placing, const demand *need) {
    qd_interval sizes = {INFINITY, 0};
    for (uint32_t i = 0; i < placing->count; i++) {
        const qd_vec2 half = placing->new_bodies[i].half;
        sizes = (qd_interval){qd_min(sizes.low, half.x), qd_max(sizes.high, half.x)};
    }
    return need->cover > JAMMED_COVER && sizes.high <= 2 * sizes.low && placing->count > FEW_BODIES;
}

static qd_status place_all(qd_placing *placing, const demand *need, qd_error *error) {
    qd_status status = QD_ERROR_LIMIT;
    const int attempts = is_hopeless_at_random(placing, need) ? 1 : 2;
    for (int attempt = 0; attempt < attempts && status == QD_ERROR_LIMIT; attempt++) {
        qd_occupancy_forget_placed(&placing->occupancy);
        for (uint32_t i = 0; i < placing->count; i++) {
            placing->new_bodies[i].is_placed = false;
        }
        status = (need->cover > DENSE_COVER) == (attempt == 0) ? place_densely(placing, need)
                                                               : qd_place_at_random(placing, 0);
    }
    if (status == QD_ERROR_LIMIT && need->cover <= PACKED_COVER) {
        status = qd_place_by_relaxing(placing);
    }
    if (status != QD_ERROR_LIMIT) {
        return qd_error_from(error, status);
    }
    const qd_scatter_group *group = &placing->scatter->groups[placing->failed_group];
    return QD_FAIL(error, QD_ERROR_INPUT,
                   "the bodies do not fit: no room was found for all %s of these%s",
                   qd_number_grouped(group->count).text,
                   group->clusters > 0
                       ? " in their clusters; use a wider spread, or another seed to move a "
                         "cluster off a wall"
                       : ", at random or on a lattice; use fewer or smaller bodies, or a larger "
                         "world");
}

static qd_status add_new_bodies(qd_placing *placing, qd_world *world, qd_error *error) {
    double values[2 * QD_MAX_OUTLINE];
    for (uint32_t i = 0; i < placing->count; i++) {
        const qd_new_body *body = &placing->new_bodies[i];
        const qd_scatter_group *group = &placing->scatter->groups[body->group];
        const bool is_box = group->shape == qd_shape_box();
        qd_body_def def = group->traits;
        def.struct_size = sizeof def;
        def.shape = group->shape;
        def.geometry = (qd_geometry){values, is_box ? 2 : qd_max_u32(1, 2U * body->sides)};
        def.position = body->centre;
        def.velocity = qd_add(body->velocity, group->velocity);
        def.mass = body->mass;
        def.is_static = group->is_static;
        values[0] = is_box ? 2 * body->half.x : body->half.x;
        values[1] = 2 * body->half.y;
        for (size_t corner = 0; corner < body->sides; corner++) {
            const qd_vec2 turn = qd_turn_of(2 * QD_PI * (double)corner / body->sides);
            values[2 * corner] = body->half.x * turn.x;
            values[2 * corner + 1] = body->half.x * turn.y;
        }
        if (body->sides > 0) {
            def.angle = qd_random_between(&placing->random, -QD_PI, QD_PI);
            def.spin = draw(&placing->random, group->spin);
        }
        placing->failed_group = body->group;
        if (i == 0 || body->group != body[-1].group) {
            QD_TRY(qd_world_reserve(world, &def, group->count, error));
        }
        QD_TRY(qd_world_add_body(world, &def, NULL, error));
    }
    return QD_OK;
}

/* Close its occupancy and free its new bodies even if this fails. */
static qd_status open_placing(qd_placing *placing, const qd_scatter *scatter, qd_world *world,
                              const demand *need, qd_error *error) {
    const qd_world_def *def = qd_world_get_def(world);
    *placing = (qd_placing){.scatter = scatter,
                            .def = def,
                            .memory = qd_memory_on(&def->allocator),
                            .count = need->count,
                            .random = {qd_mix(scatter->seed)}};
    QD_TRY(qd_occupancy_open(&placing->occupancy, world, &placing->memory, need->count,
                             need->mean_box_area, error));
    placing->new_bodies = qd_reallocate(&placing->memory, NULL, need->count, sizeof(qd_new_body));
    return placing->new_bodies != NULL ? QD_OK : QD_FAIL_MEMORY(error);
}

qd_status qd_scatter_into(const qd_scatter *scatter, qd_world *world, uint32_t *failed_group,
                          qd_error *error) {
    demand need = {0};
    QD_TRY(weigh(scatter, qd_world_get_def(world), &need, failed_group, error));
    if (need.count == 0) {
        return QD_OK;
    }
    qd_placing placing;
    qd_status status = open_placing(&placing, scatter, world, &need, error);
    if (status == QD_OK) {
        draw_new_bodies(&placing);
        settle_temperature(&placing);
        status = place_all(&placing, &need, error);
    }
    qd_occupancy_close(&placing.occupancy);
    if (status == QD_OK) {
        status = add_new_bodies(&placing, world, error);
    }
    qd_free(&placing.memory, placing.new_bodies);
    *failed_group = placing.failed_group;
    return status;
}

static qd_status add_copies(qd_placing *placing, qd_world *world, const qd_entity *models,
                            uint32_t model_count, qd_error *error) {
    const uint32_t before = qd_world_body_count(world);
    for (uint32_t i = 0; i < placing->count; i++) {
        double sizes[2];
        double values[MOST_VALUES];
        qd_body_def def = qd_body_def_default();
        if (placing->new_bodies[i].is_placed &&
            qd_world_get_body_def(world, models[i % model_count], &def, sizes)) {
            /* Adding a body moves the world's own values. */
            def.geometry.values =
                memcpy(values, def.geometry.values, def.geometry.count * sizeof *values);
            def.position = placing->new_bodies[i].centre;
            def.velocity = qd_scale(qd_random_direction(&placing->random), qd_length(def.velocity));
            QD_TRY(qd_world_add_body(world, &def, NULL, error));
        }
    }
    return qd_world_body_count(world) > before
               ? QD_OK
               : QD_FAIL(error, QD_ERROR_LIMIT, "there is no room for more bodies");
}

qd_status qd_scatter_copies(qd_world *world, const qd_entity *models, const uint32_t *items,
                            uint32_t model_count, uint32_t count, qd_error *error) {
    if (model_count == 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "there is no free body to copy");
    }
    demand need = {.count = count};
    for (uint32_t i = 0; i < model_count; i++) {
        const qd_vec2 size = qd_box_size(qd_world_item_box(world, items[i]));
        need.mean_box_area += size.x * size.y / model_count;
    }
    qd_scatter_group anywhere = {.count = count};
    const qd_scatter scatter = {&anywhere, 1,
                                qd_mix(qd_world_get_def(world)->seed) + qd_world_next_id(world)};
    qd_placing placing;
    qd_status status = open_placing(&placing, &scatter, world, &need, error);
    if (status == QD_OK) {
        for (uint32_t i = 0; i < count; i++) {
            const qd_body_ref model = qd_world_item(world, items[i % model_count]);
            placing.new_bodies[i] = (qd_new_body){.half = model.slice->half[model.row]};
        }
        placing.occupancy.has_square_obstacles = true;
        placing.skips_misfits = true;
        status = qd_error_from(error, qd_place_at_random(&placing, 0));
    }
    qd_occupancy_close(&placing.occupancy);
    if (status == QD_OK) {
        status = add_copies(&placing, world, models, model_count, error);
    }
    qd_free(&placing.memory, placing.new_bodies);
    return status;
}
