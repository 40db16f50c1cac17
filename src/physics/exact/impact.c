/* The sum of a box and a segment is a polygon with two opposite faces for each of at most three
 * directions, so one routine serves every pairing of circle, box and segment. */
#include "physics/exact/impact.h"

enum {
    MAX_DIRECTIONS = 3,
    MAX_FACES = 2 * MAX_DIRECTIONS
};

/* Of the polygon, before it is rounded. */
typedef struct face {
    qd_vec2 normal;
    qd_vec2 middle;
    qd_vec2 half; /* from the middle to the corner that is this face's own */
} face;

typedef struct outline {
    face faces[MAX_FACES];
    uint32_t count;
} outline;

static double sign_of(double value) {
    return value < 0 ? -1 : 1;
}

static void add_opposite_faces(outline *polygon, face side) {
    polygon->faces[polygon->count++] = side;
    polygon->faces[polygon->count++] =
        (face){qd_negate(side.normal), qd_negate(side.middle), qd_negate(side.half)};
}

static void trace_outline(const qd_shape_sum *sum, outline *polygon) {
    const qd_vec2 half = sum->box.half;
    const qd_vec2 stretch = sum->stretch;
    polygon->count = 0;
    if (half.y > 0) {
        const qd_vec2 middle = qd_add_scaled((qd_vec2){half.x, 0}, stretch, sign_of(stretch.x));
        add_opposite_faces(polygon, (face){{1, 0}, middle, {0, half.y}});
    }
    if (half.x > 0) {
        const qd_vec2 middle = qd_add_scaled((qd_vec2){0, half.y}, stretch, sign_of(stretch.y));
        add_opposite_faces(polygon, (face){{0, 1}, middle, {-half.x, 0}});
    }
    if (stretch.x != 0) {
        const qd_vec2 normal = qd_scale(qd_perpendicular(stretch), -1 / qd_length(stretch));
        const qd_vec2 middle = {sign_of(normal.x) * half.x, sign_of(normal.y) * half.y};
        add_opposite_faces(polygon, (face){normal, middle, stretch});
    }
}

static double height_over(const face *side, qd_vec2 point) {
    return qd_dot(qd_sub(point, side->middle), side->normal);
}

static double height_over_others(const outline *polygon, const face *side, qd_vec2 point) {
    double height = -INFINITY;
    for (const face *other = polygon->faces; other < polygon->faces + polygon->count; other++) {
        height = other == side ? height : qd_max(height, height_over(other, point));
    }
    return height;
}

static double time_to_height(const face *side, const qd_approach *approach, double height) {
    return qd_time_to_plane(height_over(side, approach->offset) - height,
                            qd_dot(approach->velocity, side->normal),
                            qd_dot(approach->acceleration, side->normal));
}

/* A path that is behind a face's plane meets that face only if it is the nearest way out. */
static double time_to_rounded_face(const outline *polygon, const face *side, double radius,
                                   const qd_approach *approach) {
    const double time = time_to_height(side, approach, radius);
    if (time == INFINITY) {
        return INFINITY;
    }
    const qd_vec2 point = qd_approach_offset_at(approach, time);
    const bool is_beside =
        fabs(qd_dot(qd_sub(point, side->middle), side->half)) <= qd_dot(side->half, side->half);
    const double height = height_over(side, point);
    return is_beside && (height > 0 || height >= height_over_others(polygon, side, point))
               ? time
               : INFINITY;
}

/* A path through the very corner is clear of no face by a skin, so it is caught two skins deep. */
static double time_to_sharp_face(const outline *polygon, const face *side, double skin,
                                 const qd_approach *approach) {
    for (int skins = 0; skins <= 2; skins += 2) {
        const double time = time_to_height(side, approach, -skins * skin);
        if (time == INFINITY) {
            break;
        }
        const qd_vec2 point = qd_approach_offset_at(approach, time);
        const double others = height_over_others(polygon, side, point);
        if (others <= -skin && others <= height_over(side, point) + skins * skin) {
            return time;
        }
    }
    return INFINITY;
}

static bool is_falling(const qd_approach *approach) {
    return approach->acceleration.x != 0 || approach->acceleration.y != 0;
}

static void meet_corner(qd_vec2 corner, double radius, qd_approach approach, qd_meeting *first) {
    approach.offset = qd_sub(approach.offset, corner);
    const double time = is_falling(&approach)
                            ? qd_time_to_circle_falling(&approach, radius)
                            : qd_time_to_circle(approach.offset, approach.velocity, radius);
    if (time < first->time) {
        const qd_vec2 point = qd_approach_offset_at(&approach, time);
        const double distance = qd_length(point);
        *first = (qd_meeting){time, distance > 0 ? (qd_vec2){point.x / distance, point.y / distance}
                                                 : (qd_vec2){1, 0}};
    }
}

/* Whether a straight path stays clear of a box round the sum. Most do. */
static bool clearly_misses(const qd_shape_sum *sum, const qd_approach *approach) {
    const double rim = sum->box.radius + sum->skin;
    const qd_vec2 reach = {sum->box.half.x + fabs(sum->stretch.x) + rim,
                           sum->box.half.y + fabs(sum->stretch.y) + rim};
    const qd_vec2 offset = approach->offset;
    const qd_vec2 velocity = approach->velocity;
    return ((fabs(offset.x) > reach.x) & (offset.x * velocity.x >= 0)) |
           ((fabs(offset.y) > reach.y) & (offset.y * velocity.y >= 0)) |
           (fabs(qd_cross(offset, velocity)) >
            reach.x * fabs(velocity.y) + reach.y * fabs(velocity.x));
}

qd_meeting qd_first_meeting(const qd_shape_sum *sum, const qd_approach *approach) {
    qd_meeting first = {INFINITY, {0, 0}};
    if (!is_falling(approach) && clearly_misses(sum, approach)) {
        return first;
    }
    const double radius = sum->box.radius;
    outline polygon;
    trace_outline(sum, &polygon);
    if (polygon.count == 0) {
        meet_corner((qd_vec2){0, 0}, radius, *approach, &first);
    }
    for (const face *side = polygon.faces; side < polygon.faces + polygon.count; side++) {
        const double time = radius > 0 ? time_to_rounded_face(&polygon, side, radius, approach)
                                       : time_to_sharp_face(&polygon, side, sum->skin, approach);
        if (time < first.time) {
            first = (qd_meeting){time, side->normal};
        }
    }
    for (uint32_t i = 0; radius > 0 && i < polygon.count; i++) {
        const face *side = &polygon.faces[i];
        meet_corner(qd_add(side->middle, side->half), radius, *approach, &first);
    }
    return first;
}
