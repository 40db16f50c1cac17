/* Vectors of LANES numbers, and what an instruction set must do with them. Its file defines LANES,
 * KERNEL_TARGET, KERNEL_TABLE and `stored_bits`, includes this, defines the operations declared
 * below, and includes all.h. A set of lanes is an integer with one bit for each. */
#ifndef QD_BROAD_KERNELS_VECTORS_H
#define QD_BROAD_KERNELS_VECTORS_H

#include <string.h>

#define KERNEL static KERNEL_TARGET
#define OPERATION static QD_ALWAYS_INLINE KERNEL_TARGET
#define ALL_LANES ((1U << LANES) - 1)

typedef float floats __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t ints __attribute__((vector_size(LANES * sizeof(int32_t))));

typedef struct box_lanes {
    floats min_x, min_y, max_x, max_y;
} box_lanes;

// NOLINTBEGIN(readability-redundant-declaration): the list of what each set provides
OPERATION uint32_t at_most(floats a, floats b);
OPERATION uint32_t ints_at_most(ints a, ints b);
OPERATION uint32_t overlaps(box_lanes a, box_lanes b);
/* Sets `bit` in the lanes whose boxes overlap. */
OPERATION ints mark_overlaps(ints marks, box_lanes a, box_lanes b, uint32_t bit);
/* Adds one in the lanes where a <= b. */
OPERATION ints count_at_most(ints counts, ints a, ints b);
OPERATION floats least(floats a, floats b);
OPERATION floats greatest(floats a, floats b);
OPERATION ints least_ints(ints a, ints b);
/* Reads only `count` items, from 1 to LANES, and repeats the first in the other lanes. */
OPERATION ints load_some(const uint32_t *from, uint32_t count);
/* Moves the chosen lanes to the front, in order. */
OPERATION ints compress(ints values, uint32_t bits);
OPERATION void store_pairs(qd_pair *pairs, ints a, ints b);
/* The boxes of items 0, 4, 8 and so on, side by side. */
OPERATION floats load_column(const qd_box32 *boxes, const uint32_t *items);
/* In each four lanes: a0 b0 a1 b1, and a2 b2 a3 b3. */
OPERATION floats weave_low(floats a, floats b);
OPERATION floats weave_high(floats a, floats b);
// NOLINTEND(readability-redundant-declaration)

/* For tables: the numbers of the lanes in a set of up to 8, one to a byte. */
#define LANE_OF(bits, lane)                                                                        \
    ((uint64_t)(((bits) >> (lane)&1) * (lane)) << 8 * __builtin_popcount((bits) % (1 << (lane))))
#define LANES_OF(bits)                                                                             \
    (LANE_OF(bits, 1) | LANE_OF(bits, 2) | LANE_OF(bits, 3) | LANE_OF(bits, 4) |                   \
     LANE_OF(bits, 5) | LANE_OF(bits, 6) | LANE_OF(bits, 7))
#define LANES_OF_4(bits)                                                                           \
    LANES_OF(bits), LANES_OF((bits) + 1), LANES_OF((bits) + 2), LANES_OF((bits) + 3)
#define LANES_OF_16(bits)                                                                          \
    LANES_OF_4(bits), LANES_OF_4((bits) + 4), LANES_OF_4((bits) + 8), LANES_OF_4((bits) + 12)
#define LANES_OF_64(bits)                                                                          \
    LANES_OF_16(bits), LANES_OF_16((bits) + 16), LANES_OF_16((bits) + 32), LANES_OF_16((bits) + 48)

OPERATION uint32_t count_bits(uint32_t bits) {
#if LANES == 4 && !defined(__wasm__)
    return (uint32_t)(0x4332322132212110U >> (4 * bits)) & 7;
#else
    return (uint32_t)__builtin_popcount(bits);
#endif
}

OPERATION uint32_t first_lanes(uint32_t count) {
    return (1U << qd_min_u32(count, LANES)) - 1;
}

OPERATION floats load(const float *from) {
    floats values;
    memcpy(&values, from, sizeof values);
    return values;
}

OPERATION void store(float *to, floats values) {
    memcpy(to, &values, sizeof values);
}

OPERATION ints load_ints(const uint32_t *from) {
    ints values;
    memcpy(&values, from, sizeof values);
    return values;
}

OPERATION void store_ints(uint32_t *to, ints values) {
    memcpy(to, &values, sizeof values);
}

OPERATION floats repeat(float value) {
    return value - (floats){0};
}

OPERATION ints repeat_int(uint32_t value) {
    return (int32_t)value + (ints){0};
}

static const uint32_t LANE_NUMBERS[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/* For a shuffle: lanes `first`, `first` + `step` and so on. */
#define RUN_OF_4(first, step) (first), (first) + (step), (first) + 2 * (step), (first) + 3 * (step)
#define RUN_OF_8(first, step) RUN_OF_4(first, step), RUN_OF_4((first) + 4 * (step), step)
#if LANES == 4
#define LANE_RUN RUN_OF_4
#elif LANES == 8
#define LANE_RUN RUN_OF_8
#else
#define LANE_RUN(first, step) RUN_OF_8(first, step), RUN_OF_8((first) + 8 * (step), step)
#endif

OPERATION ints lane_numbers(void) {
    return load_ints(LANE_NUMBERS);
}

OPERATION float least_lane(floats values) {
    float result = values[0];
    for (uint32_t lane = 1; lane < LANES; lane++) {
        result = qd_min_f32(result, values[lane]);
    }
    return result;
}

OPERATION float greatest_lane(floats values) {
    return -least_lane(-values);
}

OPERATION box_lanes repeat_box(qd_box32 box) {
    return (box_lanes){repeat(box.min_x), repeat(box.min_y), repeat(box.max_x), repeat(box.max_y)};
}

/* All ones in each lane whose boxes overlap. */
OPERATION ints overlapping(box_lanes a, box_lanes b) {
    return (a.min_x <= b.max_x) & (b.min_x <= a.max_x) & (a.min_y <= b.max_y) &
           (b.min_y <= a.max_y);
}

OPERATION box_lanes load_boxes(const qd_edges *edges, size_t at) {
    return (box_lanes){load(edges->min_x + at), load(edges->min_y + at), load(edges->max_x + at),
                       load(edges->max_y + at)};
}

OPERATION box_lanes gather_boxes(const qd_box32 *boxes, const uint32_t *items) {
    const floats a = load_column(boxes, items);
    const floats b = load_column(boxes, items + 1);
    const floats c = load_column(boxes, items + 2);
    const floats d = load_column(boxes, items + 3);
    const floats min_ac = weave_low(a, c);
    const floats min_bd = weave_low(b, d);
    const floats max_ac = weave_high(a, c);
    const floats max_bd = weave_high(b, d);
    return (box_lanes){weave_low(min_ac, min_bd), weave_high(min_ac, min_bd),
                       weave_low(max_ac, max_bd), weave_high(max_ac, max_bd)};
}

/* Starts to fetch the LANES boxes from `at`. If they are roughly in order, a few bring the rest. */
OPERATION void fetch_boxes(qd_subset subset, uint32_t at) {
    if (at + LANES <= subset.count) {
        for (uint32_t lane = 0; lane < LANES; lane += 2) {
            __builtin_prefetch(&subset.boxes[subset.items[at + lane]]);
        }
    }
}

/* The next LANES items of a subset. Past its end, one is repeated into `spare`. */
OPERATION const uint32_t *next_items(qd_subset subset, uint32_t at, uint32_t spare[LANES]) {
    if (at + LANES <= subset.count) {
        return subset.items + at;
    }
    store_ints(spare, load_some(subset.items + at, subset.count - at));
    return spare;
}

#endif
