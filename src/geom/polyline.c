/* Building a polyline, and choosing its live part. */
#include "geom/polyline.h"

#include "base/error.h"

/* Fourth powers of lengths stay finite. */
static const double LARGEST_COORDINATE = 1e60;

static uint32_t segment_count(const qd_polyline *polyline) {
    return polyline->point_count > 1 ? polyline->point_count - 1 : polyline->point_count;
}

static void plan_levels(qd_polyline *polyline) {
    const uint32_t segments = segment_count(polyline);
    for (uint32_t size = segments > 0 ? 2 : 0; size > 1; polyline->level_count++) {
        const uint32_t height = polyline->level_count;
        size = (uint32_t)((uint64_t)(segments - 1) >> qd_polyline_shift(height)) + 1;
        polyline->level_start[height + 1] = polyline->level_start[height] + size;
    }
}

/* Copies `count` points and bounds them with the one before. Their sum is NaN if any of them is,
 * which comparisons alone would miss. */
static QD_ALWAYS_INLINE qd_box copy_run(qd_vec2 *restrict to, const qd_vec2 *restrict from,
                                        uint32_t count, qd_vec2 *sum) {
    qd_box box = qd_box_of_point(from[0]);
    qd_vec2 run_sum = from[0];
    for (uint32_t i = 1; i <= count; i++) {
        to[i] = from[i];
        box = qd_box_union(box, qd_box_of_point(from[i]));
        run_sum = qd_add(run_sum, from[i]);
    }
    *sum = qd_add(*sum, run_sum);
    return box;
}

/* A node is finished by its last child, while its children are still in the cache. */
static void finish_parents(qd_polyline *polyline, uint32_t node, bool is_last) {
    for (uint32_t height = 1; height < polyline->level_count; height++) {
        const uint32_t siblings = node % QD_POLYLINE_FAN;
        if (!is_last && siblings != QD_POLYLINE_FAN - 1) {
            return;
        }
        const qd_box *children =
            &polyline->nodes[polyline->level_start[height - 1] + node - siblings];
        qd_box box = children[0];
        for (uint32_t i = 1; i <= siblings; i++) {
            box = qd_box_union(box, children[i]);
        }
        node /= QD_POLYLINE_FAN;
        polyline->nodes[polyline->level_start[height] + node] = box;
    }
}

static bool is_in_range(qd_vec2 point) {
    return fabs(point.x) <= LARGEST_COORDINATE && fabs(point.y) <= LARGEST_COORDINATE;
}

/* One pass over the points. False if any is out of range. */
static bool build(qd_polyline *polyline, const qd_vec2 *points) {
    const uint32_t last_leaf = polyline->level_start[1] - 1;
    qd_vec2 sum = {0, 0};
    polyline->points[0] = polyline->points[1] = points[0];
    for (uint32_t leaf = 0; leaf < last_leaf; leaf++) {
        const uint32_t first = leaf * QD_POLYLINE_LEAF;
        polyline->nodes[leaf] =
            copy_run(polyline->points + first, points + first, QD_POLYLINE_LEAF, &sum);
        finish_parents(polyline, leaf, false);
    }
    const uint32_t first = last_leaf * QD_POLYLINE_LEAF;
    polyline->nodes[last_leaf] =
        copy_run(polyline->points + first, points + first, polyline->point_count - 1 - first, &sum);
    finish_parents(polyline, last_leaf, true);
    const qd_box root = polyline->nodes[polyline->level_start[polyline->level_count - 1]];
    return qd_vec2_is_finite(sum) && is_in_range(root.min) && is_in_range(root.max);
}

static qd_status fill(qd_polyline *polyline, const qd_vec2 *points, qd_error *error) {
    plan_levels(polyline);
    polyline->points = qd_reallocate(&polyline->memory, NULL, (size_t)segment_count(polyline) + 1,
                                     sizeof *polyline->points);
    polyline->nodes = qd_reallocate(&polyline->memory, NULL,
                                    polyline->level_start[polyline->level_count], sizeof(qd_box));
    if (polyline->points == NULL || polyline->nodes == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    if (polyline->point_count > 0 && !build(polyline, points)) {
        uint32_t bad = 0;
        while (is_in_range(points[bad])) {
            bad++;
        }
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "point %u of the polyline is (%g, %g); each coordinate must be a number of "
                       "size up to %g",
                       bad, points[bad].x, points[bad].y, LARGEST_COORDINATE);
    }
    return qd_polyline_set_progress(polyline, 0, INFINITY, error);
}

qd_status qd_polyline_create(const qd_vec2 *points, uint32_t count, double radius,
                             const qd_allocator *allocator, qd_polyline **polyline,
                             qd_error *error) {
    *polyline = NULL;
    if (!(radius >= 0 && radius <= LARGEST_COORDINATE)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the polyline's radius is %g; it must be from 0 to %g", radius,
                       LARGEST_COORDINATE);
    }
    if (points == NULL && count > 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "the polyline's %u points are missing", count);
    }
    qd_polyline *made = qd_object_allocate(allocator, sizeof *made);
    if (made == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    made->point_count = count;
    made->radius = radius;
    const qd_status status = fill(made, points, error);
    if (status == QD_OK) {
        *polyline = made;
    } else {
        qd_polyline_destroy(made);
    }
    return status;
}

qd_polyline *qd_polyline_share(qd_polyline *polyline, const void *owner) {
    qd_polyline *made = qd_object_allocate(&polyline->memory.allocator, sizeof *made);
    if (made != NULL) {
        made->source = qd_polyline_hold(polyline->source != NULL ? polyline->source : polyline);
        made->owner = owner;
        made->points = polyline->points;
        made->point_count = polyline->point_count;
        made->radius = polyline->radius;
        made->nodes = polyline->nodes;
        plan_levels(made);
    }
    return made;
}

void qd_polyline_destroy(qd_polyline *polyline) {
    while (polyline != NULL && atomic_fetch_sub(&polyline->holders, 1) == 0) {
        qd_polyline *source = polyline->source;
        if (source == NULL) {
            qd_free(&polyline->memory, polyline->points);
            qd_free(&polyline->memory, polyline->nodes);
        }
        qd_object_free(polyline);
        polyline = source;
    }
}

const qd_vec2 *qd_polyline_points(const qd_polyline *polyline, uint32_t *count) {
    *count = polyline->point_count;
    return polyline->points;
}

double qd_polyline_radius(const qd_polyline *polyline) {
    return polyline->radius;
}

static qd_vec2 point_at(const qd_polyline *polyline, uint32_t segment, double progress) {
    const qd_segment whole = {polyline->points[segment], polyline->points[segment + 1]};
    return qd_segment_at(whole, progress - segment);
}

qd_status qd_polyline_set_progress(qd_polyline *polyline, double start, double end,
                                   qd_error *error) {
    if (!(start <= end)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the progress runs from %g to %g; the start must not be after the end",
                       start, end);
    }
    if (polyline->point_count == 0) {
        return QD_OK;
    }
    polyline->start = qd_clamp(start, 0, polyline->point_count - 1);
    polyline->end = qd_clamp(end, 0, polyline->point_count - 1);
    polyline->first_live = qd_min_u32((uint32_t)polyline->start, segment_count(polyline) - 1);
    polyline->last_live = (uint32_t)qd_max(ceil(polyline->end) - 1, polyline->first_live);
    polyline->start_point = point_at(polyline, polyline->first_live, polyline->start);
    polyline->end_point = point_at(polyline, polyline->last_live, polyline->end);
    return QD_OK;
}

void qd_polyline_get_progress(const qd_polyline *polyline, double *start, double *end) {
    *start = polyline->start;
    *end = polyline->end;
}

/* Level 0 stands for the segments here, and level k for the nodes at height k - 1. */
static qd_box part_bounds(const qd_polyline *polyline, uint32_t level, uint32_t index) {
    return level == 0 ? qd_segment_bounds(qd_polyline_segment(polyline, index))
                      : polyline->nodes[polyline->level_start[level - 1] + index];
}

bool qd_polyline_bounds(const qd_polyline *polyline, qd_box *bounds) {
    if (polyline->point_count == 0) {
        *bounds = (qd_box){0};
        return false;
    }
    qd_box box = qd_box_union(part_bounds(polyline, 0, polyline->first_live),
                              part_bounds(polyline, 0, polyline->last_live));
    /* The whole segments between: take odd ones off each end until parents cover the rest. */
    uint32_t begin = polyline->first_live + 1;
    uint32_t end = polyline->last_live;
    for (uint32_t level = 0; begin < end; level++) {
        const uint32_t group = level == 0 ? QD_POLYLINE_LEAF : QD_POLYLINE_FAN;
        while (begin < end && begin % group != 0) {
            box = qd_box_union(box, part_bounds(polyline, level, begin++));
        }
        while (begin < end && end % group != 0) {
            box = qd_box_union(box, part_bounds(polyline, level, --end));
        }
        begin /= group;
        end /= group;
    }
    *bounds = qd_box_grown(box, polyline->radius);
    return true;
}
