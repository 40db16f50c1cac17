/* One convex piece, placed in the world: a body, or a segment of a polyline. Picks the fast path
 * for circles and boxes, and the shape table for the rest. */
#ifndef QD_PHYSICS_PIECE_H
#define QD_PHYSICS_PIECE_H

#include "geom/rounded_box.h"
#include "physics/bodies.h"
#include "physics/convex.h"

typedef struct qd_piece {
    qd_vec2 position;
    qd_vec2 half;
    /* NULL for a circle or box, which needs none of the rest but `is_circle`. */
    const qd_shape *shape;
    bool is_circle;
    qd_geometry geometry;
    qd_vec2 turn;
} qd_piece;

/* Not for a polyline. */
static inline qd_piece qd_piece_of(const qd_bodies *bodies, qd_body_ref body) {
    const qd_body_slice *slice = body.slice;
    qd_piece piece = {.position = slice->position[body.row],
                      .half = slice->half[body.row],
                      .is_circle = slice->shape[body.row] == QD_SHAPE_CIRCLE};
    if (slice->geometry != NULL) {
        const qd_span span = slice->geometry[body.row];
        piece.shape = bodies->shapes[slice->shape[body.row]];
        piece.geometry = (qd_geometry){slice->values + span.offset, span.count};
        piece.turn = slice->turn[body.row];
    }
    return piece;
}

static inline qd_piece qd_piece_circle(qd_vec2 position, double radius) {
    return (qd_piece){.position = position, .half = {radius, radius}, .is_circle = true};
}

/* Room for a circle's or box's values, which its piece does not store. */
typedef struct qd_plain_values {
    double values[2];
} qd_plain_values;

/* The result may point into `storage`. */
qd_convex qd_piece_convex(const qd_piece *piece, qd_plain_values *storage);

/* Tight, at its present angle. */
qd_box qd_piece_bounds(const qd_piece *piece);

static inline double qd_piece_area(const qd_piece *piece) {
    if (piece->shape != NULL) {
        return piece->shape->mass(piece->geometry).area;
    }
    return (piece->is_circle ? QD_PI : 4) * piece->half.x * piece->half.y;
}

/* Its farthest point along `direction`, which has length 1. */
qd_vec2 qd_piece_extreme(const qd_piece *piece, qd_vec2 direction);

/* As qd_convex_contact and qd_convex_sweep. */
bool qd_piece_contact(const qd_piece *a, const qd_piece *b, qd_contact *contact);
bool qd_piece_sweep(const qd_piece *a, qd_vec2 travel, const qd_piece *b, double *fraction,
                    qd_contact *contact);

/* Overlaps with static bodies of less than this share of a body's size are rounding, and ignored.
 */
#define QD_TOUCH_TOLERANCE 1e-9

#endif
