#include "physics/piece.h"

qd_convex qd_piece_convex(const qd_piece *piece, qd_plain_values *storage) {
    if (piece->shape != NULL) {
        return (qd_convex){piece->shape, piece->geometry, piece->position, piece->turn};
    }
    if (piece->is_circle) {
        *storage = (qd_plain_values){{piece->half.x}};
        return (qd_convex){qd_shape_circle(), {storage->values, 1}, piece->position, {1, 0}};
    }
    *storage = (qd_plain_values){{2 * piece->half.x, 2 * piece->half.y}};
    return (qd_convex){qd_shape_box(), {storage->values, 2}, piece->position, {1, 0}};
}

static qd_rounded_box rounded(const qd_piece *piece) {
    return qd_rounded_box_of(piece->half, piece->is_circle);
}

/* The point of a circle or box that faces the centre at `offset` from its own. */
static qd_vec2 facing_point(const qd_piece *piece, qd_vec2 offset, qd_vec2 normal) {
    const qd_rounded_box box = rounded(piece);
    const qd_vec2 nearest = qd_box_clamp((qd_box){qd_negate(box.half), box.half}, offset);
    return qd_add_scaled(qd_add(piece->position, nearest), normal, box.radius);
}

qd_box qd_piece_bounds(const qd_piece *piece) {
    if (piece->shape == NULL) {
        return qd_box_around(piece->position, piece->half);
    }
    return qd_box_shifted(piece->shape->bounds(piece->geometry, piece->turn), piece->position);
}

qd_vec2 qd_piece_extreme(const qd_piece *piece, qd_vec2 direction) {
    if (piece->shape == NULL) {
        return facing_point(piece, qd_scale(direction, DBL_MAX), direction);
    }
    const qd_convex convex = {piece->shape, piece->geometry, piece->position, piece->turn};
    return qd_convex_extreme(&convex, direction);
}

bool qd_piece_contact(const qd_piece *a, const qd_piece *b, qd_contact *contact) {
    if (a->shape == NULL && b->shape == NULL) {
        const qd_vec2 offset = qd_sub(b->position, a->position);
        contact->depth =
            qd_plain_depth(qd_rounded_box_sum(rounded(a), rounded(b)), offset, &contact->normal);
        contact->point = facing_point(a, offset, contact->normal);
        return contact->depth > 0;
    }
    qd_plain_values storage[2];
    const qd_convex first = qd_piece_convex(a, &storage[0]);
    const qd_convex second = qd_piece_convex(b, &storage[1]);
    return qd_convex_contact(&first, &second, contact);
}

/* The sum is taken a slop smaller, so that sliding along a row of boxes does not catch on their
 * corners. */
static bool sweep_plain(const qd_piece *a, qd_vec2 travel, const qd_piece *b, double *fraction,
                        qd_contact *contact) {
    const qd_rounded_box sum = qd_rounded_box_sum(rounded(a), rounded(b));
    const double slop = 2 * QD_TOUCH_TOLERANCE * qd_min(a->half.x, a->half.y);
    const qd_vec2 offset = qd_sub(b->position, a->position);
    const qd_vec2 start = qd_negate(offset);
    const qd_box reach = qd_box_grown(qd_box_around((qd_vec2){0, 0}, sum.half), sum.radius - slop);
    if (!qd_box_ray(reach, start, travel, 1, fraction)) {
        return false;
    }
    const qd_vec2 entry = qd_add_scaled(start, travel, *fraction);
    if (fabs(entry.x) >= sum.half.x && fabs(entry.y) >= sum.half.y && sum.radius > slop) {
        const qd_vec2 corner = {copysign(sum.half.x, entry.x), copysign(sum.half.y, entry.y)};
        *fraction = qd_time_to_circle(qd_sub(start, corner), travel, sum.radius - slop);
        if (!(*fraction <= 1)) {
            return false;
        }
    }
    const qd_vec2 left = qd_add_scaled(offset, travel, -*fraction);
    contact->depth = qd_plain_depth(sum, left, &contact->normal);
    contact->point = qd_add_scaled(facing_point(a, left, contact->normal), travel, *fraction);
    return qd_dot(travel, contact->normal) > 0;
}

bool qd_piece_sweep(const qd_piece *a, qd_vec2 travel, const qd_piece *b, double *fraction,
                    qd_contact *contact) {
    if (a->shape == NULL && b->shape == NULL) {
        return sweep_plain(a, travel, b, fraction, contact);
    }
    qd_plain_values storage[2];
    const qd_convex first = qd_piece_convex(a, &storage[0]);
    const qd_convex second = qd_piece_convex(b, &storage[1]);
    return qd_convex_sweep(&first, travel, &second, fraction, contact);
}
