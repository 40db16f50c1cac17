#include "world/gap.h"

static const qd_capsule_hit MISS = {INFINITY, {0, 0}};
static const qd_capsule_hit INSIDE = {0, {0, 0}};

static qd_gap gap_from(qd_vec2 on_a, qd_vec2 normal, double distance) {
    return (qd_gap){distance, normal, on_a, qd_add_scaled(on_a, normal, distance)};
}

static qd_gap plain_gap(const qd_piece *a, const qd_piece *b) {
    qd_contact contact;
    qd_piece_contact(a, b, &contact);
    /* A deep contact's point may be inside a box. */
    const qd_vec2 normal = contact.normal;
    const double sunk = qd_dot(qd_sub(qd_piece_extreme(a, normal), contact.point), normal);
    return gap_from(qd_add_scaled(contact.point, normal, sunk), normal, -contact.depth);
}

qd_gap qd_piece_gap(const qd_piece *a, const qd_piece *b) {
    if (a->shape == NULL && b->shape == NULL) {
        return plain_gap(a, b);
    }
    qd_plain_values storage[2];
    const qd_convex first = qd_piece_convex(a, &storage[0]);
    const qd_convex second = qd_piece_convex(b, &storage[1]);
    const qd_separation cores =
        qd_separation_of(&first, &second, qd_sub(b->position, a->position), INFINITY);
    const double distance = cores.gap - qd_convex_rounding(&first) - qd_convex_rounding(&second);
    qd_vec2 ends[2];
    qd_convex_shared_side(&first, &second, cores.normal, 0, ends);
    return gap_from(qd_add_scaled(a->position, qd_add(ends[0], ends[1]), 0.5), cores.normal,
                    distance);
}

typedef struct segment_search {
    const qd_piece *piece;
    double radius;
    qd_gap least;
} segment_search;

static bool keep_nearer(void *user, uint32_t segment, qd_vec2 from, qd_vec2 to) {
    (void)segment;
    segment_search *search = user;
    const double values[] = {0, 0, to.x - from.x, to.y - from.y, search->radius};
    const qd_piece capsule = {.position = from,
                              .shape = qd_shape_segment(),
                              .geometry = {values, QD_COUNT_OF(values)},
                              .turn = {1, 0}};
    const qd_gap gap = qd_piece_gap(search->piece, &capsule);
    if (gap.distance < search->least.distance) {
        search->least = gap;
    }
    return true;
}

qd_gap qd_polyline_gap(const qd_piece *piece, const qd_polyline *polyline, double reach) {
    segment_search search = {piece, qd_polyline_radius(polyline), {.distance = INFINITY}};
    qd_polyline_place place;
    if (!qd_polyline_nearest(polyline, piece->position, &place)) {
        return search.least;
    }
    /* The piece holds its position, so it is no farther off than that. The slack is for rounding.
     */
    const double within = qd_clamp(place.distance - search.radius, 0, qd_max(reach, 0));
    const double slack = 1e-12 * (place.distance + qd_length(piece->position));
    qd_polyline_query_box(polyline, qd_box_grown(qd_piece_bounds(piece), within + slack),
                          keep_nearer, &search);
    return search.least;
}

static qd_capsule_hit circle_ray(double radius, qd_vec2 start, qd_vec2 travel) {
    if (qd_dot(start, start) <= radius * radius) {
        return INSIDE;
    }
    const double t = qd_time_to_circle(start, travel, radius);
    if (!(t <= 1)) {
        return MISS;
    }
    const qd_vec2 point = qd_add_scaled(start, travel, t);
    const double length = qd_length(point);
    return (qd_capsule_hit){t, length > 0 ? qd_scale(point, 1 / length)
                                          : qd_scale(travel, -1 / qd_length(travel))};
}

static qd_capsule_hit box_ray(qd_vec2 half, qd_vec2 start, qd_vec2 travel) {
    double t;
    if (!qd_box_ray((qd_box){qd_negate(half), half}, start, travel, 1, &t)) {
        return MISS;
    }
    if (t == 0) {
        return INSIDE;
    }
    const bool is_by_side =
        travel.x != 0 && (-copysign(half.x, travel.x) - start.x) / travel.x >= t;
    return (qd_capsule_hit){t, is_by_side ? (qd_vec2){-copysign(1, travel.x), 0}
                                          : (qd_vec2){0, -copysign(1, travel.y)}};
}

/* A sweep's tolerance grows with its length, so only the part of the ray near the shape is swept.
 */
static qd_capsule_hit general_ray(const qd_piece *piece, qd_vec2 start, qd_vec2 travel) {
    const qd_vec2 half = qd_scale(piece->half, 1.01);
    double enter = 0;
    double leave = 1;
    if (!qd_slab_clip(start.x, travel.x, -half.x, half.x, &enter, &leave) ||
        !qd_slab_clip(start.y, travel.y, -half.y, half.y, &enter, &leave)) {
        return MISS;
    }
    qd_piece centred = *piece;
    centred.position = (qd_vec2){0, 0};
    const qd_piece point = qd_piece_circle(qd_add_scaled(start, travel, enter), 0);
    if (enter == 0 && qd_piece_gap(&point, &centred).distance <= 0) {
        return INSIDE;
    }
    double fraction;
    qd_contact contact;
    if (!qd_piece_sweep(&point, qd_scale(travel, leave - enter), &centred, &fraction, &contact)) {
        return MISS;
    }
    return (qd_capsule_hit){enter + fraction * (leave - enter), qd_negate(contact.normal)};
}

qd_capsule_hit qd_piece_ray(const qd_piece *piece, qd_vec2 origin, qd_vec2 travel) {
    const qd_vec2 start = qd_sub(origin, piece->position);
    return piece->shape != NULL ? general_ray(piece, start, travel)
           : piece->is_circle   ? circle_ray(piece->half.x, start, travel)
                                : box_ray(piece->half, start, travel);
}
