/* From the figures that an editor draws to the shapes that a world holds. */
#include "base/error.h"
#include "base/number.h"
#include "geom/outline.h"
#include "geom/turn.h"
#include "io/maps/level.h"

/* In pixels. Anything smaller is a point. */
static const double LEAST_SIZE = 1e-6;
/* A polygon with less area than this, for its size squared, is a line. A world refuses a tenth. */
static const double FLAT = 1e-8;
/* Axes that differ by less than this share make a circle. */
static const double ROUND = 1e-12;

static qd_box bounds_of(const qd_vec2 *points, uint32_t count) {
    qd_box bounds = QD_BOX_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        bounds = qd_box_union(bounds, qd_box_of_point(points[i]));
    }
    return bounds;
}

static qd_status add_shape(qd_level *level, qd_level_shape shape, const qd_vec2 *points,
                           qd_error *error) {
    const qd_vec2 size = qd_box_size(shape.bounds);
    if (!(qd_max(size.x, size.y) >= LEAST_SIZE)) {
        return QD_OK;
    }
    const size_t total = (size_t)level->points.count + shape.point_count;
    if (level->shapes.count == QD_LEVEL_MAX_SHAPES || total > QD_LEVEL_MAX_POINTS) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "the map passes the limit of %s shapes or %s points",
                       qd_number_grouped(QD_LEVEL_MAX_SHAPES).text,
                       qd_number_grouped(QD_LEVEL_MAX_POINTS).text);
    }
    if (!QD_ARRAY_RESERVE(&level->memory, &level->points, total) ||
        !QD_ARRAY_PUSH(&level->memory, &level->shapes, shape)) {
        return QD_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < shape.point_count; i++) {
        level->points.items[level->points.count++] = points[i];
    }
    return qd_level_charge(level, shape.point_count, error);
}

static qd_status add_points(qd_level *level, qd_level_shape_kind kind, const qd_vec2 *points,
                            uint32_t count, qd_error *error) {
    const qd_level_shape shape = {
        .kind = kind, .bounds = bounds_of(points, count), .point_count = count};
    return add_shape(level, shape, points, error);
}

static bool is_upright_box(const qd_vec2 *points, uint32_t count) {
    bool is_upright = count == 4;
    for (uint32_t i = 0; is_upright && i < count; i++) {
        const qd_vec2 edge = qd_sub(points[(i + 1) % count], points[i]);
        is_upright = edge.x == 0 || edge.y == 0;
    }
    return is_upright;
}

static qd_vec2 farthest_from(qd_vec2 from, const qd_vec2 *points, uint32_t count) {
    qd_vec2 farthest = from;
    for (uint32_t i = 0; i < count; i++) {
        if (qd_length(qd_sub(points[i], from)) > qd_length(qd_sub(farthest, from))) {
            farthest = points[i];
        }
    }
    return farthest;
}

/* `points` are overwritten. */
static qd_status add_convex(qd_level *level, qd_affine place, qd_vec2 *points, uint32_t count,
                            qd_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        points[i] = qd_affine_point(place, points[i]);
    }
    const qd_vec2 size = qd_box_size(bounds_of(points, count));
    if (fabs(qd_outline_double_area(points, count)) <= 2 * FLAT * qd_dot(size, size)) {
        const qd_vec2 end = farthest_from(points[0], points, count);
        const qd_vec2 ends[] = {farthest_from(end, points, count), end};
        return add_points(level, QD_LEVEL_POLYLINE, ends, 2, error);
    }
    return add_points(level, is_upright_box(points, count) ? QD_LEVEL_BOX : QD_LEVEL_POLYGON,
                      points, count, error);
}

qd_status qd_level_add_rectangle(qd_level *level, qd_affine place, qd_vec2 size, qd_error *error) {
    qd_vec2 corners[] = {{0, 0}, {size.x, 0}, size, {0, size.y}};
    return add_convex(level, place, corners, QD_COUNT_OF(corners), error);
}

qd_status qd_level_add_ellipse(qd_level *level, qd_affine place, qd_vec2 size, qd_error *error) {
    const qd_vec2 half = qd_scale(size, 0.5);
    const qd_affine disc = qd_affine_of(place, (qd_affine){half, {half.x, 0}, {0, half.y}});
    const double radius = qd_length(disc.across);
    if (fabs(qd_length(disc.down) - radius) <= ROUND * radius &&
        fabs(qd_dot(disc.across, disc.down)) <= ROUND * radius * radius) {
        const qd_level_shape circle = {.kind = QD_LEVEL_CIRCLE,
                                       .bounds =
                                           qd_box_around(disc.origin, (qd_vec2){radius, radius})};
        return add_shape(level, circle, NULL, error);
    }
    qd_vec2 corners[QD_MAX_OUTLINE];
    for (uint32_t i = 0; i < QD_MAX_OUTLINE; i++) {
        corners[i] = qd_turn_of(2 * QD_PI * i / QD_MAX_OUTLINE);
    }
    return add_convex(level, disc, corners, QD_MAX_OUTLINE, error);
}

qd_status qd_level_add_capsule(qd_level *level, qd_affine place, qd_vec2 size, qd_error *error) {
    enum {
        PER_END = QD_MAX_OUTLINE / 2 - 1 /* odd, so that a corner is at each tip */
    };
    const qd_vec2 half = {fabs(size.x) / 2, fabs(size.y) / 2};
    if (half.x == half.y) {
        return qd_level_add_ellipse(level, place, size, error);
    }
    const double radius = qd_min(half.x, half.y);
    const qd_vec2 axis = half.x > half.y ? (qd_vec2){1, 0} : (qd_vec2){0, 1};
    qd_vec2 corners[2 * PER_END];
    for (uint32_t i = 0; i < PER_END; i++) {
        const qd_vec2 turn = qd_turn_of(QD_PI * i / (PER_END - 1) - QD_PI / 2);
        corners[i] =
            qd_add_scaled(qd_scale(axis, fabs(half.x - half.y)), qd_rotate(axis, turn), radius);
        corners[PER_END + i] = qd_negate(corners[i]);
    }
    return add_convex(level, qd_affine_of(place, qd_affine_shift(qd_scale(size, 0.5))), corners,
                      QD_COUNT_OF(corners), error);
}

static qd_status copy_to_scratch(qd_level *level, qd_affine place, const qd_vec2 *points,
                                 uint32_t count, qd_error *error) {
    if (!QD_ARRAY_RESIZE(&level->memory, &level->scratch, count)) {
        return QD_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        level->scratch.items[i] = qd_affine_point(place, points[i]);
    }
    return qd_level_charge(level, count, error);
}

qd_status qd_level_add_polyline(qd_level *level, qd_affine place, const qd_vec2 *points,
                                uint32_t count, qd_error *error) {
    QD_TRY(copy_to_scratch(level, place, points, count, error));
    return add_points(level, QD_LEVEL_POLYLINE, level->scratch.items, count, error);
}

static qd_status refuse_crossing(qd_vec2 near, qd_error *error) {
    return QD_FAIL(error, QD_ERROR_INPUT,
                   "the polygon crosses itself near %g,%g from its origin; move its points so that "
                   "no edges cross, or split it in two",
                   near.x, near.y);
}

/* It is split before it is placed, while points that were typed on one line are still on it. */
qd_status qd_level_add_polygon(qd_level *level, qd_affine place, const qd_vec2 *points,
                               uint32_t count, qd_error *error) {
    if (count > QD_LEVEL_MAX_CORNERS) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "the polygon has more points than the limit of %s",
                       qd_number_grouped(QD_LEVEL_MAX_CORNERS).text);
    }
    QD_TRY(qd_level_charge(level, (uint64_t)count * count / 2, error));
    qd_vec2 crossing;
    if (qd_outline_find_crossing(points, count, &crossing)) {
        return refuse_crossing(crossing, error);
    }
    QD_TRY(copy_to_scratch(level, qd_affine_shift((qd_vec2){0, 0}), points, count, error));
    qd_outline_splitter rest = qd_outline_split(level->scratch.items, count);
    bool has_area = false;
    qd_vec2 piece[QD_MAX_OUTLINE];
    for (uint32_t size; (size = qd_outline_take_piece(&rest, piece, QD_MAX_OUTLINE)) > 0;) {
        has_area = true;
        QD_TRY(add_convex(level, place, piece, size, error));
        QD_TRY(qd_level_charge(level, rest.work_done, error));
        rest.work_done = 0;
    }
    if (rest.count >= 3) {
        return refuse_crossing(rest.points[0], error);
    }
    return has_area ? QD_OK : qd_level_add_polyline(level, place, points, count, error);
}
