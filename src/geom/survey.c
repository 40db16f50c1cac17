#include "geom/survey.h"

#include "base/random.h"

enum {
    SAMPLE_SIZE = 64,
    TAIL = 16,
    CORE_WIDENING = 2 /* a box further than this many cores from the core is a stray */
};

typedef struct quantiles {
    double low, median, high;
} quantiles;

static quantiles quantiles_of(double *values, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        const double value = values[i];
        uint32_t hole = i;
        for (; hole > 0 && values[hole - 1] > value; hole--) {
            values[hole] = values[hole - 1];
        }
        values[hole] = value;
    }
    return (quantiles){values[count / TAIL], values[count / 2], values[count - 1 - count / TAIL]};
}

qd_survey qd_survey_of(const void *items, qd_box (*bounds)(const void *, uint32_t), uint32_t first,
                       uint32_t count) {
    if (count == 0) {
        return (qd_survey){.spacing = 1};
    }
    double xs[SAMPLE_SIZE], ys[SAMPLE_SIZE], widths[SAMPLE_SIZE], heights[SAMPLE_SIZE];
    const uint32_t taken = qd_min_u32(count, SAMPLE_SIZE);
    qd_random random = {0};
    for (uint32_t i = 0; i < taken; i++) {
        /* One at random from each stretch, since a fixed stride can fall in step with a lattice. */
        const uint32_t start = (uint32_t)((uint64_t)count * i / taken);
        const qd_box box = bounds(items, first + start + qd_random_below(&random, count / taken));
        xs[i] = qd_box_centre(box).x;
        ys[i] = qd_box_centre(box).y;
        widths[i] = qd_box_size(box).x;
        heights[i] = qd_box_size(box).y;
    }
    const quantiles x = quantiles_of(xs, taken);
    const quantiles y = quantiles_of(ys, taken);
    const quantiles width = quantiles_of(widths, taken);
    const quantiles height = quantiles_of(heights, taken);
    const double extent = qd_max(x.high - x.low, y.high - y.low);
    const double spacing = qd_max(extent / sqrt(count), qd_max(width.median, height.median));
    return (qd_survey){.middle = {x.median, y.median},
                       .core = {{x.low, y.low}, {x.high, y.high}},
                       .usual_size = {width.median, height.median},
                       .large_size = {width.high, height.high},
                       .spacing = spacing > 0 ? qd_min(spacing, DBL_MAX) : 1};
}

qd_box qd_survey_extent(const qd_box32 *boxes, uint32_t count) {
    const qd_box core = qd_survey_of(boxes, qd_bounds_in_array32, 0, count).core;
    const qd_vec2 size = qd_box_size(core);
    const qd_box near = qd_box_grown(core, CORE_WIDENING * qd_max(size.x, size.y));
    qd_box extent = core;
    for (uint32_t i = 0; i < count; i++) {
        const qd_box centre = qd_box_of_point(qd_box_centre(qd_box32_widen(boxes[i])));
        extent = qd_box_overlaps(centre, near) ? qd_box_union(extent, centre) : extent;
    }
    return extent;
}

qd_box qd_bounds_in_array(const void *boxes, uint32_t index) {
    return ((const qd_box *)boxes)[index];
}

qd_box qd_bounds_in_array32(const void *boxes, uint32_t index) {
    return qd_box32_widen(((const qd_box32 *)boxes)[index]);
}
