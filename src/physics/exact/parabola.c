/* When a parabola enters a circle. The squared distance is a quartic in time, whose closed form
 * loses too many digits. Instead, the roots of each derivative cut time into spans in which the
 * next one up is monotonic, and a bracketed search cannot miss the root in such a span. */
#include "physics/exact/impact.h"

enum {
    MOST_ITERATIONS = 128
};

typedef struct parabola {
    qd_approach approach;
    double radius;
} parabola;

typedef enum quantity {
    EXCESS, /* half of distance^2 - radius^2 */
    SLOPE   /* its derivative */
} quantity;

typedef struct sample {
    double value, derivative;
} sample;

static sample sample_at(const parabola *path, quantity wanted, double time) {
    const qd_approach *approach = &path->approach;
    const qd_vec2 offset = qd_approach_offset_at(approach, time);
    const qd_vec2 velocity = qd_add_scaled(approach->velocity, approach->acceleration, time);
    const double slope = qd_dot(offset, velocity);
    if (wanted == EXCESS) {
        return (sample){0.5 * (qd_dot(offset, offset) - path->radius * path->radius), slope};
    }
    return (sample){slope, qd_dot(velocity, velocity) + qd_dot(offset, approach->acceleration)};
}

/* Newton's method, which halves the bracket whenever it would leave it. */
static double root_between(const parabola *path, quantity wanted, double positive_at,
                           double negative_at) {
    double time = 0.5 * (positive_at + negative_at);
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        const sample here = sample_at(path, wanted, time);
        *(here.value > 0 ? &positive_at : &negative_at) = time;
        double next = time - here.value / here.derivative;
        if (fabs(next - time) <= DBL_EPSILON * time) {
            break;
        }
        if (!(next > qd_min(positive_at, negative_at) && next < qd_max(positive_at, negative_at))) {
            next = 0.5 * (positive_at + negative_at);
        }
        if (next == positive_at || next == negative_at) {
            break;
        }
        time = next;
    }
    return time;
}

/* For a span in which the slope is monotonic. */
static double entry_between(const parabola *path, double start, double end) {
    const double start_slope = sample_at(path, SLOPE, start).value;
    const double end_slope = sample_at(path, SLOPE, end).value;
    if (start_slope >= 0 && end_slope >= 0) {
        return INFINITY;
    }
    if (start_slope > 0) {
        start = root_between(path, SLOPE, start, end);
    } else if (end_slope > 0) {
        end = root_between(path, SLOPE, end, start);
    }
    if (sample_at(path, EXCESS, end).value >= 0) {
        return INFINITY;
    }
    return sample_at(path, EXCESS, start).value <= 0 ? start
                                                     : root_between(path, EXCESS, start, end);
}

/* Outside this span the path is to one side of the circle, or has fallen past it for good. */
static bool span_in_reach(const parabola *path, double *start, double *end) {
    const qd_approach *approach = &path->approach;
    const double pull = qd_length(approach->acceleration);
    const qd_vec2 down = qd_scale(approach->acceleration, 1 / pull);
    const double reach = 1.0625 * path->radius;
    *start = 0;
    *end = qd_time_to_plane(reach - qd_dot(approach->offset, down),
                            -qd_dot(approach->velocity, down), -pull);
    return qd_slab_clip(qd_cross(down, approach->offset), qd_cross(down, approach->velocity),
                        -reach, reach, start, end);
}

double qd_time_to_circle_falling(const qd_approach *approach, double radius) {
    const parabola path = {*approach, radius};
    double start;
    double end;
    if (!span_in_reach(&path, &start, &end)) {
        return INFINITY;
    }
    /* The slope turns at equal times before and after the top of the parabola, if at all. */
    const double pull_squared = qd_dot(approach->acceleration, approach->acceleration);
    const double top = -qd_dot(approach->velocity, approach->acceleration) / pull_squared;
    const double bend = sample_at(&path, SLOPE, top).derivative;
    const double spread = sqrt(qd_max(-bend, 0) / (1.5 * pull_squared));
    const double cuts[] = {top - spread, top + spread, end};
    for (size_t i = 0; i < QD_COUNT_OF(cuts); i++) {
        const double cut = qd_min(cuts[i], end);
        if (cut > start) {
            const double time = entry_between(&path, start, cut);
            if (time < INFINITY) {
                return time;
            }
            start = cut;
        }
    }
    return INFINITY;
}
