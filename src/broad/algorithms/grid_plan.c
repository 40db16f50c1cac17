/* Choosing a grid's cells from a sample of the boxes. Ranks stand in for means and extremes, so
 * that a few far or huge boxes change nothing. */
#include "base/random.h"
#include "broad/algorithms/grid.h"

enum {
    LEAST_SAMPLE = 16,
    MOST_SAMPLE = 256,
    BOXES_PER_ROW = 8, /* on average, at least */
    LAST_SLICE = 1 << 30
};

/* A cell is this many times the usual gap between boxes, or their usual height if that is more. */
static const double GAPS_IN_CELL = 4;
static const double HEIGHTS_IN_CELL = 2;
/* Among random points, one to a unit square, half have another this near on both axes. */
static const double MEDIAN_NEAREST = 0.416;
static const double NEAR_ENOUGH = 1.45;
static const double MARGIN = 0.25; /* of the core, on each side */
static const double LEAST_CELL = 1e-30;

typedef struct sample {
    float x[MOST_SAMPLE], y[MOST_SAMPLE], width[MOST_SAMPLE], height[MOST_SAMPLE];
    uint32_t count;
} sample;

static void take_sample(sample *taken, const qd_box32 *boxes, uint32_t count) {
    taken->count = qd_min_u32(count, (uint32_t)qd_clamp(sqrt(count), LEAST_SAMPLE, MOST_SAMPLE));
    qd_random random = {0};
    for (uint32_t i = 0; i < taken->count; i++) {
        const qd_range share = qd_lane_share(count, i, taken->count);
        const qd_box32 box = boxes[share.begin + qd_random_below(&random, share.end - share.begin)];
        taken->x[i] = box.min_x;
        taken->y[i] = box.min_y;
        taken->width[i] = box.max_x - box.min_x;
        taken->height[i] = box.max_y - box.min_y;
    }
}

/* The value with `rank` others below it. Reorders them. */
static float value_of_rank(float *values, uint32_t count, uint32_t rank) {
    for (qd_range range = {0, count};;) {
        const float pivot = values[rank];
        uint32_t below = range.begin;
        uint32_t equal = 0;
        for (uint32_t i = range.begin; i < range.end; i++) {
            const float value = values[i];
            values[i] = values[below];
            values[below] = value;
            below += value < pivot;
            equal += value == pivot;
        }
        if (rank >= below && rank < below + equal) {
            return pivot;
        }
        if (rank < below) {
            range.end = below;
            continue;
        }
        for (uint32_t i = range.begin = below; i < range.end; i++) {
            const float value = values[i];
            values[i] = values[range.begin];
            values[range.begin] = value;
            range.begin += value == pivot;
        }
    }
}

/* The mean, with the largest few cut down to the next. */
static double usual_size(float *sizes, uint32_t count) {
    const float most = value_of_rank(sizes, count, count - 1 - count / LEAST_SAMPLE);
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += qd_min_f32(sizes[i], most);
    }
    return sum / count;
}

/* The side of the square that a box has to itself, where the boxes are. */
static double usual_gap(const sample *taken, uint32_t count) {
    float nearest[MOST_SAMPLE] = {0};
    for (uint32_t i = 0; i < taken->count; i++) {
        nearest[i] = FLT_MAX;
    }
    for (uint32_t j = 0; j < taken->count; j++) {
        const float own = nearest[j];
        for (uint32_t i = 0; i < taken->count; i++) {
            const float distance =
                qd_max_f32(fabsf(taken->x[i] - taken->x[j]), fabsf(taken->y[i] - taken->y[j]));
            nearest[i] = qd_min_f32(nearest[i], distance);
        }
        nearest[j] = own;
    }
    const double median = value_of_rank(nearest, taken->count, taken->count / 2);
    return median / MEDIAN_NEAREST * sqrt((double)taken->count / count);
}

/* Taller rows list fewer boxes twice, and lower ones give each box fewer to test. */
static double best_cell(sample *taken, uint32_t count) {
    const double gap = usual_gap(taken, count);
    const double width = usual_size(taken->width, taken->count);
    const double height = usual_size(taken->height, taken->count);
    const double for_density = GAPS_IN_CELL * (width > gap ? gap * gap / width : gap);
    return qd_max(for_density, HEIGHTS_IN_CELL * height);
}

/* The nearest number with three binary digits. */
static double round_size(double size) {
    int exponent;
    const double fraction = frexp(size, &exponent);
    return ldexp(floor(fraction * 8 + 0.5) / 8, exponent);
}

static qd_ruler ruler_from(double low, double cell, double parts, double last) {
    return (qd_ruler){(float)(floor(low / cell) * cell), (float)(parts / cell), (float)last};
}

uint32_t qd_grid_most_rows(uint32_t count) {
    return qd_min_u32(count / BOXES_PER_ROW + LEAST_SAMPLE, QD_MOST_ROWS);
}

qd_grid_plan qd_grid_plan_sized(qd_box32 core, uint32_t count, double cell) {
    const qd_vec2 size = qd_box_size(qd_box32_widen(core));
    const double height = size.y * (1 + 2 * MARGIN);
    const uint32_t most_rows = qd_grid_most_rows(count) - 2;
    if (height > cell * most_rows) {
        cell = round_size(height / most_rows * NEAR_ENOUGH);
    }
    cell = qd_clamp(cell, LEAST_CELL, QD_BOX32_LIMIT);
    const double last_row = qd_min(floor(height / cell), most_rows) + 1;
    return (qd_grid_plan){
        cell, ruler_from(core.min_y - MARGIN * size.y, cell, 1, last_row),
        ruler_from(core.min_x - qd_max(size.x, cell), cell, QD_GRID_SLICES, LAST_SLICE), core};
}

qd_grid_plan qd_grid_plan_for(const qd_box32 *boxes, uint32_t count, double wanted, double before) {
    sample taken = {.count = 0};
    take_sample(&taken, boxes, count);
    if (wanted == 0) {
        const double best = best_cell(&taken, count);
        const bool is_near = best < before * NEAR_ENOUGH && before < best * NEAR_ENOUGH;
        wanted = is_near ? before : best > 0 ? round_size(best) : 1;
    }
    const uint32_t low = (taken.count + 2 * LEAST_SAMPLE) / (3 * LEAST_SAMPLE);
    const uint32_t high = taken.count - 1 - low;
    const qd_box32 core = {
        value_of_rank(taken.x, taken.count, low), value_of_rank(taken.y, taken.count, low),
        value_of_rank(taken.x, taken.count, high), value_of_rank(taken.y, taken.count, high)};
    return qd_grid_plan_sized(core, count, wanted);
}
