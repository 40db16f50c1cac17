/* Convex polygons. In standard form the corners run from x toward y round the centre of mass. */
#include "base/error.h"
#include "geom/box.h"

#include <quadrille/shape.h>

/* A corner may be off its line by this share of the polygon's size, as typed decimals are. */
static const double STRAIGHT = 1e-9;

static uint32_t corner_count(qd_geometry polygon) {
    return polygon.count / 2;
}

static qd_vec2 corner(qd_geometry polygon, size_t index) {
    return (qd_vec2){polygon.values[2 * index], polygon.values[2 * index + 1]};
}

static qd_vec2 corner_after(qd_geometry polygon, uint32_t index) {
    return corner(polygon, index + 1 < corner_count(polygon) ? index + 1 : 0);
}

static void set_corner(double *values, size_t index, qd_vec2 point) {
    values[2 * index] = point.x;
    values[2 * index + 1] = point.y;
}

typedef struct moments {
    double area;   /* negative if the corners run from y toward x */
    qd_vec2 first; /* area times the centroid */
    double second; /* polar */
} moments;

/* Sums the triangles that each edge makes with `origin`. */
static moments moments_about(qd_geometry polygon, qd_vec2 origin) {
    moments sum = {0};
    for (uint32_t i = 0; i < corner_count(polygon); i++) {
        const qd_vec2 p = qd_sub(corner(polygon, i), origin);
        const qd_vec2 q = qd_sub(corner_after(polygon, i), origin);
        const double area = qd_cross(p, q) / 2;
        sum.area += area;
        sum.first = qd_add_scaled(sum.first, qd_add(p, q), area / 3);
        sum.second += area * (qd_dot(p, p) + qd_dot(p, q) + qd_dot(q, q)) / 6;
    }
    return sum;
}

static qd_box polygon_bounds(qd_geometry polygon, qd_vec2 turn) {
    qd_box box = QD_BOX_EMPTY;
    for (uint32_t i = 0; i < corner_count(polygon); i++) {
        box = qd_box_union(box, qd_box_of_point(qd_rotate(corner(polygon, i), turn)));
    }
    return box;
}

static qd_status check_numbers(qd_geometry polygon, qd_error *error) {
    if (polygon.count % 2 != 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "a polygon needs an x and a y for each point, but has %u numbers",
                       polygon.count);
    }
    const uint32_t count = corner_count(polygon);
    if (count < 3 || count > QD_MAX_OUTLINE) {
        return QD_FAIL(error, count < 3 ? QD_ERROR_ARGUMENT : QD_ERROR_LIMIT,
                       "a polygon needs from 3 to %d points, but has %u", QD_MAX_OUTLINE, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!qd_vec2_is_finite(corner(polygon, i))) {
            return QD_FAIL(error, QD_ERROR_ARGUMENT, "point %u of the polygon is not finite", i);
        }
    }
    return QD_OK;
}

/* Whether every corner is on the inner side of every edge. `winding` is 1 or -1. */
static bool is_convex(qd_geometry polygon, double winding, double size, uint32_t *bad_edge) {
    for (*bad_edge = 0; *bad_edge < corner_count(polygon); ++*bad_edge) {
        const qd_vec2 from = corner(polygon, *bad_edge);
        const qd_vec2 along = qd_sub(corner_after(polygon, *bad_edge), from);
        for (uint32_t i = 0; i < corner_count(polygon); i++) {
            if (winding * qd_cross(along, qd_sub(corner(polygon, i), from)) <
                -STRAIGHT * size * size) {
                return false;
            }
        }
    }
    return true;
}

/* How often the edges cross the ray along x from `inside`. */
static uint32_t laps_round(qd_geometry polygon, qd_vec2 inside) {
    uint32_t laps = 0;
    for (uint32_t i = 0; i < corner_count(polygon); i++) {
        laps += corner(polygon, i).y <= inside.y && corner_after(polygon, i).y > inside.y;
    }
    return laps;
}

static qd_status polygon_prepare(double *values, uint32_t count, qd_error *error) {
    const qd_geometry polygon = {values, count};
    QD_TRY(check_numbers(polygon, error));
    const double size = qd_length(qd_box_size(polygon_bounds(polygon, (qd_vec2){1, 0})));
    const qd_vec2 origin = corner(polygon, 0);
    const moments sum = moments_about(polygon, origin);
    uint32_t bad_edge;
    if (!is_convex(polygon, sum.area < 0 ? -1 : 1, size, &bad_edge)) {
        const qd_vec2 from = corner(polygon, bad_edge);
        const qd_vec2 to = corner_after(polygon, bad_edge);
        return QD_FAIL(
            error, QD_ERROR_ARGUMENT,
            "the polygon is concave or crosses itself at the edge from (%g, %g) to (%g, "
            "%g); list the points of a convex polygon in order, or split it into several",
            from.x, from.y, to.x, to.y);
    }
    if (!(fabs(sum.area) > STRAIGHT * size * size)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the polygon has no area; its points must not all lie on one line");
    }
    const qd_vec2 centre = {origin.x + sum.first.x / sum.area, origin.y + sum.first.y / sum.area};
    if (laps_round(polygon, centre) > 1) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the polygon's points go round more than once; list each corner once");
    }
    for (uint32_t i = 0; i < corner_count(polygon); i++) {
        set_corner(values, i, qd_sub(corner(polygon, i), centre));
    }
    for (uint32_t i = 0, j = corner_count(polygon) - 1; sum.area < 0 && i < j; i++, j--) {
        const qd_vec2 swapped = corner(polygon, i);
        set_corner(values, i, corner(polygon, j));
        set_corner(values, j, swapped);
    }
    return QD_OK;
}

static qd_mass_data polygon_mass(qd_geometry polygon) {
    const moments sum = moments_about(polygon, (qd_vec2){0, 0});
    return (qd_mass_data){fabs(sum.area), sum.second / sum.area};
}

static uint32_t polygon_outline(qd_geometry polygon, qd_vec2 *points, uint32_t capacity) {
    const uint32_t count = qd_min_u32(corner_count(polygon), capacity);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = corner(polygon, i);
    }
    return count;
}

static qd_vec2 polygon_support(qd_geometry polygon, qd_vec2 direction) {
    uint32_t farthest = 0;
    double most = qd_dot(corner(polygon, 0), direction);
    for (uint32_t i = 1; i < corner_count(polygon); i++) {
        const double reach = qd_dot(corner(polygon, i), direction);
        farthest = reach > most ? i : farthest;
        most = qd_max(reach, most);
    }
    return corner(polygon, farthest);
}

static double polygon_rounding(qd_geometry polygon) {
    (void)polygon;
    return 0;
}

const qd_shape *qd_shape_polygon(void) {
    static const qd_shape shape = {.struct_size = sizeof shape,
                                   .name = "polygon",
                                   .rotates = true,
                                   .prepare = polygon_prepare,
                                   .bounds = polygon_bounds,
                                   .mass = polygon_mass,
                                   .outline = polygon_outline,
                                   .support = polygon_support,
                                   .rounding = polygon_rounding};
    return &shape;
}
