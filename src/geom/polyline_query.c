/* What a polyline can be asked. */
#include "geom/polyline_walk.h"

typedef struct node_listener {
    qd_polyline_node_fn *report; /* may be NULL */
    void *user;
} node_listener;

static inline void tell(node_listener listener, const qd_polyline *polyline, qd_walk_node node) {
    if (listener.report != NULL) {
        listener.report(listener.user, polyline->level_count - 1 - node.height,
                        qd_box_grown(qd_walk_box(polyline, node), polyline->radius));
    }
}

/* Keeps the cheapest segment, and the earliest of equals. */
static inline bool improve(qd_walk *walk, double cost, uint32_t segment) {
    const bool better = cost < walk->limit || (cost == walk->limit && segment < walk->tie);
    if (better) {
        walk->limit = cost;
        walk->tie = segment;
    }
    return better;
}

typedef struct point_query {
    qd_walk walk; /* costs are squared distances */
    qd_vec2 point;
    node_listener listener;
} point_query;

static inline double distance_cost(const qd_walk *walk, qd_box box) {
    const qd_vec2 point = ((const point_query *)walk)->point;
    const qd_vec2 gap = qd_sub(point, qd_box_clamp(box, point));
    return qd_dot(gap, gap);
}

static inline qd_walk_turn visit_nearest(qd_walk *walk, qd_walk_node node, uint32_t first,
                                         uint32_t last) {
    const point_query *query = (const point_query *)walk;
    for (uint32_t i = first; node.height == 0 && i <= last; i++) {
        const qd_segment segment = qd_polyline_segment(walk->polyline, i);
        improve(walk, qd_segment_distance_squared(segment, query->point), i);
    }
    return QD_WALK_ENTER;
}

static inline qd_walk_turn visit_contains(qd_walk *walk, qd_walk_node node, uint32_t first,
                                          uint32_t last) {
    const point_query *query = (const point_query *)walk;
    tell(query->listener, walk->polyline, node);
    /* If even its farthest corner is within reach, so is whatever it holds. */
    const qd_box box = qd_walk_box(walk->polyline, node);
    const qd_vec2 farthest = {qd_max(query->point.x - box.min.x, box.max.x - query->point.x),
                              qd_max(query->point.y - box.min.y, box.max.y - query->point.y)};
    if (qd_dot(farthest, farthest) <= walk->limit) {
        return QD_WALK_STOP;
    }
    double least = INFINITY;
    for (uint32_t i = first; node.height == 0 && i <= last; i++) {
        const qd_segment segment = qd_polyline_segment(walk->polyline, i);
        least = qd_min(least, qd_segment_distance_squared(segment, query->point));
    }
    return least <= walk->limit ? QD_WALK_STOP : QD_WALK_ENTER;
}

bool qd_polyline_trace_contains(const qd_polyline *polyline, qd_vec2 point,
                                qd_polyline_node_fn *visited, void *user) {
    const double limit = polyline->radius * polyline->radius;
    point_query query = {{polyline, limit, UINT32_MAX}, point, {visited, user}};
    return qd_vec2_is_finite(point) &&
           !qd_polyline_walk(&query.walk, QD_WALK_ALONG_PATH, distance_cost, visit_contains);
}

bool qd_polyline_contains(const qd_polyline *polyline, qd_vec2 point) {
    return qd_polyline_trace_contains(polyline, point, NULL, NULL);
}

bool qd_polyline_nearest_within(const qd_polyline *polyline, qd_vec2 point, double reach,
                                qd_polyline_place *nearest) {
    point_query query = {{polyline, reach * reach, UINT32_MAX}, .point = point};
    if (qd_vec2_is_finite(point)) {
        qd_polyline_walk(&query.walk, QD_WALK_CHEAPEST_FIRST, distance_cost, visit_nearest);
    }
    const uint32_t index = query.walk.tie;
    if (index == UINT32_MAX) {
        return false;
    }
    const qd_segment segment = qd_polyline_segment(polyline, index);
    const double fraction = qd_segment_nearest_fraction(segment, point);
    const double from = qd_max(index, polyline->start);
    const double to = qd_min(index + 1, polyline->end);
    *nearest = (qd_polyline_place){qd_segment_at(segment, fraction), sqrt(query.walk.limit),
                                   from + (to - from) * fraction, index};
    return true;
}

bool qd_polyline_nearest(const qd_polyline *polyline, qd_vec2 point, qd_polyline_place *nearest) {
    return qd_polyline_nearest_within(polyline, point, INFINITY, nearest);
}

typedef struct ray_query {
    qd_walk walk; /* costs are values of t */
    qd_vec2 origin, direction, normal;
    double margin;
} ray_query;

static inline double ray_cost(const qd_walk *walk, qd_box box) {
    const ray_query *query = (const ray_query *)walk;
    double t;
    const qd_box grown = qd_box_grown(box, query->margin);
    return qd_box_ray(grown, query->origin, query->direction, walk->limit, &t) ? t : NAN;
}

static inline qd_walk_turn visit_ray(qd_walk *walk, qd_walk_node node, uint32_t first,
                                     uint32_t last) {
    ray_query *query = (ray_query *)walk;
    for (uint32_t i = first; node.height == 0 && i <= last; i++) {
        const qd_capsule_hit hit =
            qd_capsule_ray(qd_polyline_segment(walk->polyline, i), walk->polyline->radius,
                           query->origin, query->direction);
        if (hit.t < INFINITY && improve(walk, hit.t, i)) {
            query->normal = hit.normal;
        }
    }
    return QD_WALK_ENTER;
}

bool qd_polyline_cast_ray(const qd_polyline *polyline, qd_vec2 origin, qd_vec2 direction,
                          double limit, qd_polyline_hit *hit) {
    if (polyline->level_count == 0 || !qd_vec2_is_finite(origin) || !qd_vec2_is_finite(direction)) {
        return false;
    }
    /* Boxes and capsules round differently, so boxes get a little more than the radius. */
    const double rounding = 1e-12;
    const qd_box root = qd_walk_box(polyline, (qd_walk_node){0, polyline->level_count - 1, 0});
    const double scale =
        qd_length(origin) + qd_length(root.min) + qd_length(root.max) + polyline->radius;
    ray_query query = {{polyline, limit, UINT32_MAX},
                       origin,
                       direction,
                       {0, 0},
                       polyline->radius + rounding * scale};
    qd_polyline_walk(&query.walk, QD_WALK_CHEAPEST_FIRST, ray_cost, visit_ray);
    if (query.walk.tie == UINT32_MAX) {
        return false;
    }
    const double t = query.walk.limit;
    *hit = (qd_polyline_hit){t, qd_add_scaled(origin, direction, t), query.normal, query.walk.tie};
    return true;
}

typedef struct box_query {
    qd_walk walk; /* a node costs 0 or is left out */
    qd_box box;
    qd_segment_fn *report;
    void *user;
    double detail;          /* for an outline */
    uint32_t height;        /* for a level */
    node_listener listener; /* for a level */
} box_query;

static inline double overlap_cost(const qd_walk *walk, qd_box box) {
    const qd_box wanted = ((const box_query *)walk)->box;
    return qd_box_overlaps(qd_box_grown(box, walk->polyline->radius), wanted) ? 0 : NAN;
}

static inline qd_walk_turn visit_box(qd_walk *walk, qd_walk_node node, uint32_t first,
                                     uint32_t last) {
    const box_query *query = (const box_query *)walk;
    for (uint32_t i = first; node.height == 0 && i <= last; i++) {
        const qd_segment segment = qd_polyline_segment(walk->polyline, i);
        if (qd_capsule_overlaps_box(segment, walk->polyline->radius, query->box) &&
            !query->report(query->user, i, segment.from, segment.to)) {
            return QD_WALK_STOP;
        }
    }
    return QD_WALK_ENTER;
}

void qd_polyline_query_box(const qd_polyline *polyline, qd_box box, qd_segment_fn *report,
                           void *user) {
    box_query query = {{polyline, 0, UINT32_MAX}, box, .report = report, .user = user};
    if (box.min.x <= box.max.x && box.min.y <= box.max.y) {
        qd_polyline_walk(&query.walk, QD_WALK_ALONG_PATH, overlap_cost, visit_box);
    }
}

static qd_walk_turn visit_outline(qd_walk *walk, qd_walk_node node, uint32_t first, uint32_t last) {
    const box_query *query = (const box_query *)walk;
    const qd_vec2 size = qd_box_size(qd_walk_box(walk->polyline, node));
    if (qd_max(size.x, size.y) > query->detail) {
        return visit_box(walk, node, first, last);
    }
    return query->report(query->user, first, qd_polyline_segment(walk->polyline, first).from,
                         qd_polyline_segment(walk->polyline, last).to)
               ? QD_WALK_SKIP
               : QD_WALK_STOP;
}

void qd_polyline_outline(const qd_polyline *polyline, qd_box view, double detail,
                         qd_segment_fn *report, void *user) {
    box_query query = {{polyline, 0, UINT32_MAX}, view, report, user, .detail = detail};
    qd_polyline_walk(&query.walk, QD_WALK_ALONG_PATH, overlap_cost, visit_outline);
}

static qd_walk_turn visit_level(qd_walk *walk, qd_walk_node node, uint32_t first, uint32_t last) {
    (void)first;
    (void)last;
    const box_query *query = (const box_query *)walk;
    if (node.height > query->height) {
        return QD_WALK_ENTER;
    }
    tell(query->listener, walk->polyline, node);
    return QD_WALK_SKIP;
}

void qd_polyline_list_level(const qd_polyline *polyline, uint32_t depth, qd_box view,
                            qd_polyline_node_fn *report, void *user) {
    if (depth < polyline->level_count) {
        box_query query = {{polyline, 0, UINT32_MAX},
                           view,
                           .height = polyline->level_count - 1 - depth,
                           .listener = {report, user}};
        qd_polyline_walk(&query.walk, QD_WALK_ALONG_PATH, overlap_cost, visit_level);
    }
}
