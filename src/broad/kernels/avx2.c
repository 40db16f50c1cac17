/* Eight boxes at a time. */
#include "broad/kernels/table.h"

#if QD_X86
#include <immintrin.h>

#define KERNEL_TARGET QD_TARGET_AVX2
#define KERNEL_TABLE qd_kernels_avx2
#define LANES 8
typedef uint8_t stored_bits;
#include "broad/kernels/vectors.h"

OPERATION uint32_t at_most(floats a, floats b) {
    return (uint32_t)_mm256_movemask_ps((floats)(a <= b));
}

OPERATION uint32_t ints_at_most(ints a, ints b) {
    return (uint32_t)_mm256_movemask_ps((floats)(a > b)) ^ ALL_LANES;
}

OPERATION uint32_t overlaps(box_lanes a, box_lanes b) {
    return (uint32_t)_mm256_movemask_ps((floats)overlapping(a, b));
}

OPERATION ints mark_overlaps(ints marks, box_lanes a, box_lanes b, uint32_t bit) {
    return marks | (overlapping(a, b) & (int32_t)bit);
}

OPERATION ints count_at_most(ints counts, ints a, ints b) {
    return counts - (a <= b);
}

OPERATION floats least(floats a, floats b) {
    return _mm256_min_ps(a, b);
}

OPERATION floats greatest(floats a, floats b) {
    return _mm256_max_ps(a, b);
}

OPERATION ints least_ints(ints a, ints b) {
    return (ints)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

OPERATION ints load_some(const uint32_t *from, uint32_t count) {
    const ints present = lane_numbers() < (int32_t)count;
    return (ints)_mm256_maskload_epi32((const int *)from, (__m256i)present) |
           (repeat_int(from[0]) & ~present);
}

OPERATION ints compress(ints values, uint32_t bits) {
    static const uint64_t orders[] = {LANES_OF_64(0), LANES_OF_64(64), LANES_OF_64(128),
                                      LANES_OF_64(192)};
    const __m256i lanes = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)orders[bits]));
    return (ints)_mm256_permutevar8x32_epi32((__m256i)values, lanes);
}

OPERATION void store_pairs(qd_pair *pairs, ints a, ints b) {
    store_ints(&pairs[0].a, __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11));
    store_ints(&pairs[4].a, __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15));
}

OPERATION floats load_column(const qd_box32 *boxes, const uint32_t *items) {
    return _mm256_loadu2_m128(&boxes[items[4]].min_x, &boxes[items[0]].min_x);
}

OPERATION floats weave_low(floats a, floats b) {
    return _mm256_unpacklo_ps(a, b);
}

OPERATION floats weave_high(floats a, floats b) {
    return _mm256_unpackhi_ps(a, b);
}

#include "broad/kernels/all.h"
#endif
