#include "geom/segment.h"

bool qd_capsule_overlaps_box(qd_segment segment, double radius, qd_box box) {
    const double limit = radius * radius;
    if (!qd_box_overlaps(qd_box_grown(qd_segment_bounds(segment), radius), box)) {
        return false;
    }
    double t;
    if (qd_box_distance_squared(box, segment.from) <= limit ||
        qd_box_distance_squared(box, segment.to) <= limit ||
        qd_box_ray(box, segment.from, qd_sub(segment.to, segment.from), 1, &t)) {
        return true;
    }
    const qd_vec2 corners[] = {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
    for (size_t i = 0; i < QD_COUNT_OF(corners); i++) {
        if (qd_segment_distance_squared(segment, corners[i]) <= limit) {
            return true;
        }
    }
    return false;
}

static const qd_capsule_hit MISS = {INFINITY, {0, 0}};

/* From outside. Works from the ray's closest approach, which keeps its precision far away. */
static qd_capsule_hit ray_to_cap(qd_vec2 centre, double radius, qd_vec2 origin, qd_vec2 direction) {
    const double speed = qd_length(direction);
    const qd_vec2 offset = qd_sub(origin, centre);
    if (speed == 0 || qd_dot(offset, direction) >= 0) {
        return MISS;
    }
    const double aside = qd_cross(direction, offset) / speed;
    if (fabs(aside) > radius) {
        return MISS;
    }
    const qd_vec2 heading = qd_scale(direction, 1 / speed);
    const double half_chord = sqrt(radius * radius - aside * aside);
    const qd_vec2 normal = radius > 0
                               ? qd_rotate((qd_vec2){-half_chord / radius, aside / radius}, heading)
                               : qd_negate(heading);
    return (qd_capsule_hit){qd_max(0, (-qd_dot(offset, heading) - half_chord) / speed), normal};
}

static qd_capsule_hit ray_to_side(qd_segment segment, double radius, qd_vec2 origin,
                                  qd_vec2 direction) {
    const qd_vec2 along = qd_sub(segment.to, segment.from);
    const double length = qd_length(along);
    const double crossing = qd_cross(along, direction);
    if (length == 0 || crossing == 0) {
        return MISS;
    }
    const qd_vec2 normal = qd_scale(qd_perpendicular(along), (crossing < 0 ? 1 : -1) / length);
    const qd_vec2 lift = qd_scale(normal, radius);
    const qd_vec2 from = qd_add(qd_sub(segment.from, origin), lift);
    const qd_vec2 to = qd_add(qd_sub(segment.to, origin), lift);
    /* Neighbours judge their shared vertex by the same sum, so no ray slips between them. */
    const bool straddles = (qd_cross(direction, from) < 0) != (qd_cross(direction, to) < 0);
    if (!straddles || qd_dot(qd_sub(origin, segment.from), normal) < 0) {
        return MISS;
    }
    const double t = qd_cross(along, from) / crossing;
    /* Short of the side's line but outside the capsule is beyond an end: the cap's business. */
    return t >= 0 ? (qd_capsule_hit){t, normal} : MISS;
}

qd_capsule_hit qd_capsule_ray(qd_segment segment, double radius, qd_vec2 origin,
                              qd_vec2 direction) {
    if (qd_segment_distance_squared(segment, origin) <= radius * radius) {
        return (qd_capsule_hit){0};
    }
    const qd_capsule_hit hits[] = {ray_to_side(segment, radius, origin, direction),
                                   ray_to_cap(segment.from, radius, origin, direction),
                                   ray_to_cap(segment.to, radius, origin, direction)};
    qd_capsule_hit first = MISS;
    for (size_t i = 0; i < QD_COUNT_OF(hits); i++) {
        first = hits[i].t < first.t ? hits[i] : first;
    }
    return first;
}
