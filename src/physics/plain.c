#include "physics/plain.h"

/* When a point that starts at `start` first enters a circle about the origin. */
static bool enter_circle(qd_vec2 start, qd_vec2 travel, double radius, double *fraction) {
    const double closing = -qd_dot(start, travel);
    const double miss = qd_cross(start, travel);
    const double room = radius * radius * qd_dot(travel, travel) - miss * miss;
    if (closing <= 0 || room <= 0) {
        return false;
    }
    *fraction = qd_max(0, (qd_dot(start, start) - radius * radius) / (closing + sqrt(room)));
    return *fraction <= 1;
}

bool qd_plain_sweep(qd_rounded_box sum, qd_vec2 offset, qd_vec2 travel, double slop,
                    double *fraction, qd_contact *contact) {
    const qd_vec2 start = qd_negate(offset);
    const qd_box reach = qd_box_grown(qd_box_around((qd_vec2){0, 0}, sum.half), sum.radius - slop);
    if (!qd_box_ray(reach, start, travel, 1, fraction)) {
        return false;
    }
    const qd_vec2 entry = qd_add_scaled(start, travel, *fraction);
    if (fabs(entry.x) >= sum.half.x && fabs(entry.y) >= sum.half.y && sum.radius > slop) {
        const qd_vec2 corner = {copysign(sum.half.x, entry.x), copysign(sum.half.y, entry.y)};
        if (!enter_circle(qd_sub(start, corner), travel, sum.radius - slop, fraction)) {
            return false;
        }
    }
    qd_plain_contact(sum, qd_add_scaled(offset, travel, -*fraction), contact);
    return qd_dot(travel, contact->normal) > 0;
}
