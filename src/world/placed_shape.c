/* Shapes that are no bodies: checking them, and tests between two. */
#include "geom/turn.h"
#include "physics/time_of_impact.h"
#include "world/limits.h"
#include "world/query.h"

qd_status qd_placed_shape_read(const qd_placed_shape *placed, double *values, qd_piece *piece,
                               qd_error *error) {
    const qd_shape *shape = placed->shape;
    const qd_body_def def = {.shape = shape,
                             .geometry = placed->geometry,
                             .position = placed->position,
                             .angle = placed->angle};
    QD_TRY(qd_body_def_check_shape(&def, values, error));
    const qd_geometry geometry = {values, placed->geometry.count};
    const qd_vec2 turn = qd_turn_of(qd_angle_wrapped(placed->angle));
    const qd_box bounds = shape->bounds(geometry, turn);
    const bool is_circle = shape == qd_shape_circle();
    *piece = (qd_piece){
        .position = placed->position,
        .half = {qd_max(-bounds.min.x, bounds.max.x), qd_max(-bounds.min.y, bounds.max.y)},
        .shape = is_circle || shape == qd_shape_box() ? NULL : shape,
        .is_circle = is_circle,
        .geometry = geometry,
        .turn = turn};
    QD_TRY(qd_check_size(piece->half.x, "half the width", error));
    return qd_check_size(piece->half.y, "half the height", error);
}

qd_status qd_shapes_gap(const qd_placed_shape *a, const qd_placed_shape *b, qd_gap *gap,
                        qd_error *error) {
    double values[2][QD_MAX_GEOMETRY];
    qd_piece first, second;
    *gap = (qd_gap){.distance = INFINITY};
    QD_TRY(qd_placed_shape_read(a, values[0], &first, error));
    QD_TRY(qd_placed_shape_read(b, values[1], &second, error));
    *gap = qd_piece_gap(&first, &second);
    return QD_OK;
}

static bool sweep_turning(const qd_piece *a, qd_vec2 travel, double turning, const qd_piece *b,
                          double *fraction, qd_contact *contact) {
    qd_plain_values storage[2];
    const qd_convex first = qd_piece_convex(a, &storage[0]);
    const qd_convex second = qd_piece_convex(b, &storage[1]);
    const double reach = qd_length(a->half);
    const double far = qd_length(a->position) + qd_length(b->position) + qd_length(travel);
    const qd_motion motion = {travel, turning, reach, QD_TOUCH_TOLERANCE * reach + 1e-14 * far};
    return qd_time_of_impact(&first, &motion, &second, 1, fraction, contact);
}

qd_status qd_shapes_impact(const qd_placed_shape *a, qd_vec2 travel, double turning,
                           const qd_placed_shape *b, qd_hit *hit, qd_error *error) {
    double values[2][QD_MAX_GEOMETRY];
    qd_piece first, second;
    *hit = QD_NO_HIT;
    QD_TRY(qd_placed_shape_read(a, values[0], &first, error));
    QD_TRY(qd_placed_shape_read(b, values[1], &second, error));
    QD_TRY(qd_check_vector(travel, "the travel", error));
    QD_TRY(qd_check_number(turning, "the turning", error));
    if (turning != 0 && !a->shape->rotates) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "a %s does not rotate, so it takes no turning; a polygon does",
                       a->shape->name);
    }
    double fraction;
    qd_contact contact;
    if (turning != 0 ? sweep_turning(&first, travel, turning, &second, &fraction, &contact)
                     : qd_piece_sweep(&first, travel, &second, &fraction, &contact)) {
        *hit = (qd_hit){.is_hit = true,
                        .point = contact.point,
                        .normal = qd_negate(contact.normal),
                        .fraction = fraction,
                        .distance = fraction * qd_length(travel)};
    }
    return QD_OK;
}
