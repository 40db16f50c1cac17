/* Sixteen boxes at a time. */
#include "broad/kernels/table.h"

#if QD_X86
#include <immintrin.h>

#define KERNEL_TARGET QD_TARGET_AVX512
#define KERNEL_TABLE qd_kernels_avx512
#define LANES 16
typedef uint16_t stored_bits;
#include "broad/kernels/vectors.h"

OPERATION uint32_t at_most(floats a, floats b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

OPERATION uint32_t ints_at_most(ints a, ints b) {
    return _mm512_cmple_epi32_mask((__m512i)a, (__m512i)b);
}

OPERATION uint32_t overlaps(box_lanes a, box_lanes b) {
    __mmask16 bits = _mm512_cmp_ps_mask(a.min_x, b.max_x, _CMP_LE_OQ);
    bits = _mm512_mask_cmp_ps_mask(bits, a.max_x, b.min_x, _CMP_GE_OQ);
    bits = _mm512_mask_cmp_ps_mask(bits, a.min_y, b.max_y, _CMP_LE_OQ);
    return _mm512_mask_cmp_ps_mask(bits, a.max_y, b.min_y, _CMP_GE_OQ);
}

OPERATION ints mark_overlaps(ints marks, box_lanes a, box_lanes b, uint32_t bit) {
    return (ints)_mm512_mask_or_epi32((__m512i)marks, (__mmask16)overlaps(a, b), (__m512i)marks,
                                      (__m512i)repeat_int(bit));
}

OPERATION ints count_at_most(ints counts, ints a, ints b) {
    return (ints)_mm512_mask_add_epi32((__m512i)counts, (__mmask16)ints_at_most(a, b),
                                       (__m512i)counts, (__m512i)repeat_int(1));
}

OPERATION floats least(floats a, floats b) {
    return _mm512_min_ps(a, b);
}

OPERATION floats greatest(floats a, floats b) {
    return _mm512_max_ps(a, b);
}

OPERATION ints least_ints(ints a, ints b) {
    return (ints)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

OPERATION ints load_some(const uint32_t *from, uint32_t count) {
    return (ints)_mm512_mask_loadu_epi32((__m512i)repeat_int(from[0]),
                                         (__mmask16)first_lanes(count), from);
}

OPERATION ints compress(ints values, uint32_t bits) {
    /* The zeroing form waits for its destination on some processors. */
    return (ints)_mm512_mask_compress_epi32((__m512i)values, (__mmask16)bits, (__m512i)values);
}

OPERATION void store_pairs(qd_pair *pairs, ints a, ints b) {
    const ints order = (lane_numbers() >> 1) + (lane_numbers() & 1) * LANES;
    for (int32_t half = 0; half < LANES; half += LANES / 2) {
        const __m512i lanes = (__m512i)(order + half);
        store_ints(&pairs[half].a, (ints)_mm512_permutex2var_epi32((__m512i)a, lanes, (__m512i)b));
    }
}

/* Plain loads beat the gather instruction, which fetches one edge at a time. */
OPERATION floats load_column(const qd_box32 *boxes, const uint32_t *items) {
    __m512 column = _mm512_castps128_ps512(_mm_loadu_ps(&boxes[items[0]].min_x));
    column = _mm512_insertf32x4(column, _mm_loadu_ps(&boxes[items[4]].min_x), 1);
    column = _mm512_insertf32x4(column, _mm_loadu_ps(&boxes[items[8]].min_x), 2);
    return _mm512_insertf32x4(column, _mm_loadu_ps(&boxes[items[12]].min_x), 3);
}

OPERATION floats weave_low(floats a, floats b) {
    return _mm512_unpacklo_ps(a, b);
}

OPERATION floats weave_high(floats a, floats b) {
    return _mm512_unpackhi_ps(a, b);
}

#include "broad/kernels/all.h"
#endif
