#include "physics/one_way.h"

#include "physics/obstacles.h"

/* How deep a body may begin and still be on the wall, as shares of its core radius. A step can
 * leave one pushed into a kinematic body, but not into a static one. */
static const double STATIC_SLOP = 0.01;
static const double KINEMATIC_SLOP = 0.5;
/* The least cosine between a contact and the blocking side. */
static const double LEAST_FACING = 0.05;

/* How far the body's lowest point is above the wall's highest. */
static double height_above(const qd_piece *body, const qd_piece *wall, qd_vec2 up) {
    return qd_dot(qd_sub(qd_piece_extreme(body, qd_negate(up)), qd_piece_extreme(wall, up)), up);
}

bool qd_one_way_blocks(const qd_bodies *bodies, uint32_t wall, const qd_arrival *approach) {
    const qd_body_ref found = qd_bodies_at(bodies, wall);
    if (found.slice->one_way == NULL) {
        return true;
    }
    const qd_vec2 side = found.slice->one_way[found.row];
    const double longer = qd_max(fabs(side.x), fabs(side.y));
    const qd_vec2 scaled = {side.x / longer, side.y / longer};
    const qd_vec2 up = qd_scale(scaled, 1 / qd_length(scaled));
    qd_piece start = approach->start;
    start.position = qd_add(
        start.position,
        qd_space_image_shift(&bodies->space, found.slice->position[found.row], start.position));
    const double least = STATIC_SLOP * approach->core;
    if (found.slice->polyline == NULL) {
        const qd_piece piece = qd_piece_of(bodies, found);
        if (height_above(&start, &piece, up) >= -least) {
            return true;
        }
    }
    if (qd_dot(approach->normal, up) > -LEAST_FACING ||
        qd_dot(approach->travel, approach->normal) < -least) {
        return false;
    }
    const double slop =
        found.slice->role == QD_ROLE_STATIC ? least : KINEMATIC_SLOP * approach->core;
    qd_contact contact;
    return !qd_body_contact(bodies, wall, (qd_vec2){0, 0}, &start, &contact) ||
           contact.depth <= slop;
}
