/* The circle's and the box's tables. Between themselves they take the fast paths in piece.c. */
#include "base/error.h"
#include "base/number.h"
#include "geom/box.h"
#include "geom/turn.h"

#include <quadrille/shape.h>

enum {
    CIRCLE_OUTLINE = 32
};

static qd_status check_positive(double value, const char *what, qd_error *error) {
    if (value > 0) {
        return QD_OK;
    }
    return QD_FAIL(error, QD_ERROR_ARGUMENT, "%s is %s, and must be more than 0", what,
                   qd_number_exact(value).text);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the table's signature
static qd_status circle_prepare(double *values, uint32_t count, qd_error *error) {
    if (count != 1) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "a circle takes 1 value, its radius, not %u",
                       count);
    }
    return check_positive(values[0], "the radius", error);
}

static qd_box circle_bounds(qd_geometry geometry, qd_vec2 turn) {
    (void)turn;
    return qd_box_grown((qd_box){0}, geometry.values[0]);
}

static qd_mass_data circle_mass(qd_geometry geometry) {
    const double squared = geometry.values[0] * geometry.values[0];
    return (qd_mass_data){QD_PI * squared, squared / 2};
}

static uint32_t circle_outline(qd_geometry geometry, qd_vec2 *points, uint32_t capacity) {
    (void)capacity;
    for (uint32_t i = 0; i < CIRCLE_OUTLINE; i++) {
        points[i] = qd_scale(qd_turn_of(2 * QD_PI * i / CIRCLE_OUTLINE), geometry.values[0]);
    }
    return CIRCLE_OUTLINE;
}

static qd_vec2 circle_support(qd_geometry geometry, qd_vec2 direction) {
    (void)geometry;
    (void)direction;
    return (qd_vec2){0, 0};
}

static double circle_rounding(qd_geometry geometry) {
    return geometry.values[0];
}

const qd_shape *qd_shape_circle(void) {
    static const qd_shape circle = {.struct_size = sizeof circle,
                                    .name = "circle",
                                    .prepare = circle_prepare,
                                    .bounds = circle_bounds,
                                    .mass = circle_mass,
                                    .outline = circle_outline,
                                    .support = circle_support,
                                    .rounding = circle_rounding};
    return &circle;
}

static qd_vec2 box_half(qd_geometry geometry) {
    return (qd_vec2){geometry.values[0] / 2, geometry.values[1] / 2};
}

// NOLINTNEXTLINE(readability-non-const-parameter): the table's signature
static qd_status box_prepare(double *values, uint32_t count, qd_error *error) {
    if (count != 2) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "a box takes 2 values, width and height, not %u",
                       count);
    }
    QD_TRY(check_positive(values[0], "the width", error));
    return check_positive(values[1], "the height", error);
}

static qd_box box_bounds(qd_geometry geometry, qd_vec2 turn) {
    (void)turn;
    return qd_box_around((qd_vec2){0, 0}, box_half(geometry));
}

static qd_mass_data box_mass(qd_geometry geometry) {
    const qd_vec2 half = box_half(geometry);
    return (qd_mass_data){4 * half.x * half.y, qd_dot(half, half) / 3};
}

static uint32_t box_outline(qd_geometry geometry, qd_vec2 *points, uint32_t capacity) {
    (void)capacity;
    const qd_vec2 half = box_half(geometry);
    points[0] = qd_negate(half);
    points[1] = (qd_vec2){half.x, -half.y};
    points[2] = half;
    points[3] = (qd_vec2){-half.x, half.y};
    return 4;
}

static qd_vec2 box_support(qd_geometry geometry, qd_vec2 direction) {
    const qd_vec2 half = box_half(geometry);
    return (qd_vec2){direction.x < 0 ? -half.x : half.x, direction.y < 0 ? -half.y : half.y};
}

static double box_rounding(qd_geometry geometry) {
    (void)geometry;
    return 0;
}

const qd_shape *qd_shape_box(void) {
    static const qd_shape box = {.struct_size = sizeof box,
                                 .name = "box",
                                 .prepare = box_prepare,
                                 .bounds = box_bounds,
                                 .mass = box_mass,
                                 .outline = box_outline,
                                 .support = box_support,
                                 .rounding = box_rounding};
    return &box;
}
