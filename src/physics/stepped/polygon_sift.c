/* Two convex polygons are apart just when one has an edge with all the other's corners outside it.
 * A vector holds all the edges of one, so the test has no branch on their shapes. */
#include "physics/stepped/polygon_sift.h"

#include "base/os/cpu.h"

enum {
    MOST_CORNERS = 8,
    LOOK_AHEAD = 6 /* pairs whose bodies are on their way from memory */
};

/* Of the two radii together, squared: far more than the rounding in a cross product. */
static const float SLACK = 64 * FLT_EPSILON;

typedef float floats
    __attribute__((vector_size(MOST_CORNERS * sizeof(float)), aligned(4), may_alias));
typedef int32_t ints __attribute__((vector_size(MOST_CORNERS * sizeof(int32_t))));
typedef double two_doubles __attribute__((vector_size(16), aligned(8), may_alias));
typedef double four_doubles __attribute__((vector_size(32)));
typedef float four_floats __attribute__((vector_size(16)));
typedef int32_t four_ints __attribute__((vector_size(16)));

/* The lanes past the last corner repeat the first. */
typedef struct outline {
    float x[MOST_CORNERS], y[MOST_CORNERS];
    uint32_t count;
} outline;

qd_polygon_sifter qd_polygon_sifter_for(const qd_bodies *bodies, const qd_box32 *boxes,
                                        qd_kernels kernels) {
    uint32_t shape = 0;
    while (shape < QD_MAX_SHAPES && bodies->shapes[shape] != qd_shape_polygon()) {
        shape++;
    }
    return (qd_polygon_sifter){qd_largest_free_slice(bodies, true), shape, bodies, boxes, kernels};
}

static QD_ALWAYS_INLINE four_floats two_corners(const double *values, uint32_t count,
                                                uint32_t first) {
    static const uint8_t CORNERS[MOST_CORNERS + 1][MOST_CORNERS] = {
        [3] = {0, 2, 4},         {0, 2, 4, 6},
        {0, 2, 4, 6, 8},         {0, 2, 4, 6, 8, 10},
        {0, 2, 4, 6, 8, 10, 12}, {0, 2, 4, 6, 8, 10, 12, 14}};
    const two_doubles a = *(const two_doubles *)&values[CORNERS[count][first]];
    const two_doubles b = *(const two_doubles *)&values[CORNERS[count][first + 1]];
    return __builtin_convertvector(((four_doubles){a[0], a[1], b[0], b[1]}), four_floats);
}

/* Turned, scaled and then moved to `centre`. */
static QD_ALWAYS_INLINE void place(outline *placed, const qd_body_slice *slice, uint32_t row,
                                   double scale, qd_vec2 centre) {
    const double *values = slice->values + slice->geometry[row].offset;
    const uint32_t count = slice->geometry[row].count / 2;
    const floats low = __builtin_shufflevector(
        two_corners(values, count, 0), two_corners(values, count, 4), 0, 1, 2, 3, 4, 5, 6, 7);
    const floats high = __builtin_shufflevector(
        two_corners(values, count, 2), two_corners(values, count, 6), 0, 1, 2, 3, 4, 5, 6, 7);
    const floats x = __builtin_shufflevector(low, high, 0, 2, 8, 10, 4, 6, 12, 14);
    const floats y = __builtin_shufflevector(low, high, 1, 3, 9, 11, 5, 7, 13, 15);
    const float cosine = (float)(slice->turn[row].x * scale);
    const float sine = (float)(slice->turn[row].y * scale);
    *(floats *)placed->x = x * cosine - y * sine + (float)centre.x;
    *(floats *)placed->y = x * sine + y * cosine + (float)centre.y;
    placed->count = count;
}

static QD_ALWAYS_INLINE bool all_negative(const ints *signs) {
    const four_ints half = __builtin_shufflevector(*signs, *signs, 0, 1, 2, 3) &
                           __builtin_shufflevector(*signs, *signs, 4, 5, 6, 7);
    const four_ints quarter = half & __builtin_shufflevector(half, half, 2, 3, 0, 1);
    return (quarter[0] & quarter[1]) < 0;
}

/* An edge's lane stays negative in `maybe` if a corner may be inside it, and in `surely` if one
 * surely is. */
static QD_ALWAYS_INLINE void test_edges(const outline *own, const outline *other, ints *maybe,
                                        ints *surely) {
    const floats x = *(const floats *)own->x;
    const floats y = *(const floats *)own->y;
    const floats along_x = __builtin_shufflevector(x, x, 1, 2, 3, 4, 5, 6, 7, 0) - x;
    const floats along_y = __builtin_shufflevector(y, y, 1, 2, 3, 4, 5, 6, 7, 0) - y;
    const floats line = x * along_y - y * along_x;
    floats least = {0};
#pragma GCC unroll 1 /* so that the compiler makes it one vector */
    for (uint32_t edge = 0; edge < MOST_CORNERS; edge++) {
        float outward = other->x[0] * along_y[edge] - other->y[0] * along_x[edge];
#pragma GCC unroll 8
        for (uint32_t i = 1; i < MOST_CORNERS; i++) {
            outward =
                qd_min_f32(outward, other->x[i] * along_y[edge] - other->y[i] * along_x[edge]);
        }
        least[edge] = outward;
    }
    const ints is_no_edge = (int32_t)own->count - (ints){1, 2, 3, 4, 5, 6, 7, 8};
    *maybe &= is_no_edge | (ints)(least - line - SLACK);
    *surely &= is_no_edge | (ints)(least - line + SLACK);
}

static QD_ALWAYS_INLINE qd_sift_verdict judge(const outline *first, const outline *second) {
    ints maybe = ~(ints){0};
    ints surely = maybe;
    test_edges(first, second, &maybe, &surely);
    test_edges(second, first, &maybe, &surely);
    return (qd_sift_verdict)(all_negative(&maybe) * QD_SIFT_DOUBTFUL - all_negative(&surely));
}

static QD_ALWAYS_INLINE void fetch_row(const qd_body_slice *slice, uint32_t row) {
    const qd_span span = slice->geometry[row];
    __builtin_prefetch(&slice->values[span.offset]);
    __builtin_prefetch(&slice->values[span.offset + span.count - 1]);
    __builtin_prefetch(&slice->position[row]);
    __builtin_prefetch(&slice->half[row]);
    __builtin_prefetch(&slice->turn[row]);
}

/* About a's centre, with the sum of their radii as the unit. False if one has too many corners. */
static QD_ALWAYS_INLINE bool place_pair(const qd_body_slice *slice, qd_pair rows,
                                        outline placed[2]) {
    if (qd_max_u32(slice->geometry[rows.a].count, slice->geometry[rows.b].count) >
        2 * MOST_CORNERS) {
        return false;
    }
    const double scale = 1 / (slice->half[rows.a].x + slice->half[rows.b].x);
    place(&placed[0], slice, rows.a, scale, (qd_vec2){-0.0, -0.0});
    place(&placed[1], slice, rows.b, scale,
          qd_scale(qd_sub(slice->position[rows.b], slice->position[rows.a]), scale));
    return true;
}

/* Fetching, placing and judging each work on a different pair, so that none waits for another. */
static QD_ALWAYS_INLINE void judge_all(const qd_body_slice *from, const qd_pair *rows,
                                       uint32_t count, uint8_t *restrict verdicts) {
    const qd_body_slice slice = *from;
    outline placed[2][2];
    bool was_placed = false;
    for (uint32_t i = 0; i <= count; i++) {
        const qd_pair later = rows[qd_min_u32(i + LOOK_AHEAD, count - 1)];
        fetch_row(&slice, later.a);
        fetch_row(&slice, later.b);
        const bool is_placed = i < count && place_pair(&slice, rows[i], placed[i % 2]);
        if (i > 0) {
            const outline *last = placed[(i - 1) % 2];
            verdicts[i - 1] = (uint8_t)(was_placed ? judge(&last[0], &last[1]) : QD_SIFT_DOUBTFUL);
        }
        was_placed = is_placed;
    }
}

#if QD_X86
QD_TARGET_AVX2 static void judge_all_avx2(const qd_body_slice *slice, const qd_pair *pairs,
                                          uint32_t count, uint8_t *restrict verdicts) {
    judge_all(slice, pairs, count, verdicts);
}
#endif

static void judge_pairs(const qd_polygon_sifter *sifter, const qd_pair *pairs, uint32_t count,
                        uint8_t *verdicts) {
#if QD_X86
    if (qd_cpu_kernels(sifter->kernels) != QD_KERNELS_PORTABLE) {
        judge_all_avx2(&sifter->slice, pairs, count, verdicts);
        return;
    }
#endif
    judge_all(&sifter->slice, pairs, count, verdicts);
}

/* A free polygon's box is the square round the circle that it turns in. */
static bool circles_may_meet(qd_box32 a, qd_box32 b, double slack) {
    const qd_vec2 apart = {(a.min_x + a.max_x) - (b.min_x + b.max_x),
                           (a.min_y + a.max_y) - (b.min_y + b.max_y)};
    const double reach = (a.max_x - a.min_x) + (b.max_x - b.min_x) + slack;
    return qd_dot(apart, apart) <= reach * reach;
}

uint32_t qd_polygon_sift(const qd_polygon_sifter *sifter, qd_pair *pairs, uint32_t count,
                         qd_pair **kept) {
    if (sifter->slice.count == 0) {
        return count;
    }
    const qd_body_slice slice = sifter->slice;
    const qd_space space = sifter->bodies->space;
    const double slack = SLACK * qd_max(space.size.x, space.size.y);
    qd_pair close[QD_SIFT_PAIRS] = {{0}}; /* as rows */
    uint32_t close_count = 0;
    uint32_t doubts = 0;
    for (uint32_t i = 0; i < count; i++) {
        const qd_pair pair = pairs[i];
        const qd_pair rows = {pair.a - slice.first, pair.b - slice.first};
        const qd_box32 *a = &sifter->boxes[pair.a];
        const qd_box32 *b = &sifter->boxes[pair.b];
        if (!qd_plain_holds(&slice, pair) || slice.shape[rows.a] != sifter->shape ||
            slice.shape[rows.b] != sifter->shape ||
            (space.is_periodic && !qd_box32_overlaps(*a, *b))) {
            pairs[doubts++] = pair;
            continue;
        }
        __builtin_prefetch(&slice.geometry[rows.a]);
        __builtin_prefetch(&slice.geometry[rows.b]);
        close[close_count] = rows;
        close_count += circles_may_meet(*a, *b, slack);
    }
    if (close_count == 0) {
        return doubts;
    }
    uint8_t verdicts[QD_SIFT_PAIRS];
    judge_pairs(sifter, close, close_count, verdicts);
    qd_pair *next = *kept;
    for (uint32_t i = 0; i < close_count; i++) {
        *next = (qd_pair){close[i].a + slice.first, close[i].b + slice.first};
        if (verdicts[i] == QD_SIFT_DOUBTFUL) {
            pairs[doubts++] = *next;
        }
        next += verdicts[i] == QD_SIFT_TOUCHING;
    }
    *kept = next;
    return doubts;
}
