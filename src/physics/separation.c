/* The signed distance between the cores of two convex shapes, from their support points alone.
 *
 * Works on the set of all (point of b) - (point of a), which is convex and holds the origin just
 * when the cores overlap. Outside it, the method of Gilbert, Johnson and Keerthi closes in on the
 * nearest point; inside, a polygon expands to the nearest edge. */
#include "physics/convex.h"

#include "geom/segment.h"

enum {
    MOST_ROUNDS = 48 /* polygons take a handful; a smooth curve gains two bits in each */
};

typedef struct difference {
    const qd_convex *a, *b;
    qd_vec2 offset;
} difference;

/* The point of the set that is least far along `normal`. */
static inline qd_vec2 least_along(const difference *set, qd_vec2 normal) {
    const qd_vec2 on_b = qd_add(qd_convex_support(set->b, qd_negate(normal)), set->offset);
    return qd_sub(on_b, qd_convex_support(set->a, normal));
}

/* Less than this is rounding, for sums of these points. */
static inline double tolerance_for(qd_vec2 p, qd_vec2 q) {
    return 1e-12 * (fabs(p.x) + fabs(p.y) + fabs(q.x) + fabs(q.y));
}

/* An edge of a polygon that runs from x toward y. */
typedef struct edge {
    qd_segment ends;
    qd_vec2 outward;
    double distance; /* of its line from the origin */
} edge;

/* The normal comes from the edge, not from its nearest point, so it is exact at any distance. */
static inline edge edge_between(qd_vec2 from, qd_vec2 to) {
    const qd_vec2 along = qd_sub(to, from);
    const double length = qd_length(along);
    if (length == 0) {
        return (edge){{from, to}, {1, 0}, INFINITY};
    }
    const qd_vec2 outward = {along.y / length, -along.x / length};
    return (edge){{from, to}, outward, qd_dot(outward, from)};
}

/* From a triangle of the set that holds the origin. */
static qd_separation expand(const difference *set, edge base, qd_vec2 apex) {
    edge edges[MOST_ROUNDS];
    uint32_t count = 0;
    edges[count++] = base;
    edges[count++] = edge_between(base.ends.to, apex);
    edges[count++] = edge_between(apex, base.ends.from);
    for (;;) {
        edge *nearest = edges;
        for (uint32_t i = 1; i < count; i++) {
            nearest = edges[i].distance < nearest->distance ? &edges[i] : nearest;
        }
        const qd_vec2 normal = qd_negate(nearest->outward);
        const qd_vec2 point = least_along(set, normal);
        const double gap = qd_dot(normal, point);
        if (-gap - nearest->distance <= tolerance_for(point, nearest->ends.from) ||
            count == MOST_ROUNDS) {
            return (qd_separation){normal, gap};
        }
        edges[count++] = edge_between(point, nearest->ends.to);
        *nearest = edge_between(nearest->ends.from, point);
    }
}

/* The part of a segment nearest to the origin: an edge with the origin inside it, or else one end,
 * given twice. `outward` points from the origin to it. */
static inline edge nearest_part(qd_segment segment) {
    const qd_vec2 along = qd_sub(segment.to, segment.from);
    const bool is_before = qd_dot(segment.from, along) >= 0;
    if (is_before || qd_dot(segment.to, along) <= 0) {
        const qd_vec2 end = is_before ? segment.from : segment.to;
        const double distance = qd_length(end);
        return (edge){{end, end}, {end.x / distance, end.y / distance}, distance};
    }
    return qd_cross(segment.from, segment.to) >= 0 ? edge_between(segment.from, segment.to)
                                                   : edge_between(segment.to, segment.from);
}

qd_separation qd_separation_of(const qd_convex *a, const qd_convex *b, qd_vec2 offset,
                               double enough) {
    const difference set = {a, b, offset};
    const double apart = qd_length(offset);
    const double least_length = 1e-100; /* its square is still a normal number */
    edge nearest = {.outward = apart > least_length ? qd_scale(offset, 1 / apart) : (qd_vec2){1, 0},
                    .distance = INFINITY};
    for (uint32_t round = 0;; round++) {
        const qd_vec2 point = least_along(&set, nearest.outward);
        const qd_separation found = {nearest.outward, qd_dot(nearest.outward, point)};
        const qd_vec2 from = round > 0 ? nearest.ends.from : point;
        const qd_vec2 to = round > 0 ? nearest.ends.to : point;
        /* A support point at the origin means that the cores just touch. */
        if (found.gap >= enough || nearest.distance - found.gap <= tolerance_for(point, from) ||
            qd_dot(point, point) < least_length * least_length || round == MOST_ROUNDS) {
            return found;
        }
        if (from.x == to.x && from.y == to.y) {
            nearest = nearest_part((qd_segment){from, point});
        } else if (qd_cross(to, point) >= 0 && qd_cross(point, from) >= 0) {
            return expand(&set, nearest, point);
        } else {
            const edge first = nearest_part((qd_segment){from, point});
            const edge second = nearest_part((qd_segment){point, to});
            nearest = first.distance < second.distance ? first : second;
        }
    }
}
