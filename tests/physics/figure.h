/* Convex figures and their gap by brute force, with none of the library's collision code. */
#ifndef QD_TESTS_PHYSICS_FIGURE_H
#define QD_TESTS_PHYSICS_FIGURE_H

#include "base/random.h"
#include "geom/segment.h"
#include "geom/turn.h"

enum {
    MOST_FIGURE_POINTS = 8
};

/* All within `radius` of a point, a segment or a convex polygon. */
typedef struct figure {
    qd_vec2 points[MOST_FIGURE_POINTS];
    uint32_t count;
    double radius;
} figure;

static inline qd_segment figure_edge(const figure *self, uint32_t index) {
    return (qd_segment){self->points[index], self->points[(index + 1) % self->count]};
}

static inline double figure_extent(const figure *self, qd_vec2 axis) {
    double most = -INFINITY;
    for (uint32_t i = 0; i < self->count; i++) {
        most = qd_max(most, qd_dot(self->points[i], axis));
    }
    return most;
}

/* Below 0 where they overlap. */
static inline double figure_gap(const figure *a, const figure *b) {
    double widest = -INFINITY;
    double nearest = INFINITY;
    for (int side = 0; side < 2; side++) {
        const figure *own = side ? a : b;
        const figure *other = side ? b : a;
        for (uint32_t i = 0; i < own->count; i++) {
            const qd_segment edge = figure_edge(own, i);
            const qd_vec2 along = own->count > 1 ? qd_sub(edge.to, edge.from) : (qd_vec2){1, 0};
            qd_vec2 axis = qd_scale(along, 1 / qd_length(along));
            for (int quarter = 0; quarter < 4; quarter++, axis = qd_perpendicular(axis)) {
                widest =
                    qd_max(widest, -figure_extent(a, axis) - figure_extent(b, qd_negate(axis)));
            }
            for (uint32_t j = 0; j < other->count; j++) {
                nearest = qd_min(nearest, qd_segment_distance_squared(edge, other->points[j]));
            }
        }
    }
    return (widest > 0 ? sqrt(nearest) : widest) - a->radius - b->radius;
}

/* Corners round an ellipse about the origin, from round to twenty times as long as it is wide. */
static inline figure random_polygon(qd_random *random, double length) {
    figure made = {.count = 3 + qd_random_below(random, MOST_FIGURE_POINTS - 2)};
    const double width =
        length / (qd_random_below(random, 2) ? qd_random_between(random, 1, 20) : 1);
    for (uint32_t i = 0; i < made.count; i++) {
        const qd_vec2 turn =
            qd_turn_of(2 * QD_PI * (i + qd_random_between(random, 0, 0.45)) / made.count);
        made.points[i] = (qd_vec2){turn.x * length / 2, turn.y * width / 2};
    }
    return made;
}

#endif
