/* Four boxes at a time, in the compiler's own vector types: NEON on Arm, SSE2 on x86, and
 * WebAssembly's own. */
#include "broad/kernels/table.h"

#define KERNEL_TARGET
#define KERNEL_TABLE qd_kernels_portable
#define LANES 4
typedef uint8_t stored_bits;
#include "broad/kernels/vectors.h"

#ifdef __wasm_simd128__
/* One instruction each, which the compiler does not find for itself. */
#include <wasm_simd128.h>

OPERATION uint32_t bits_of(ints truths) {
    return wasm_i32x4_bitmask((v128_t)truths);
}

OPERATION floats least(floats a, floats b) {
    return (floats)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
}

OPERATION floats greatest(floats a, floats b) {
    return (floats)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
}

OPERATION ints least_ints(ints a, ints b) {
    return (ints)wasm_i32x4_min((v128_t)a, (v128_t)b);
}

#define BYTES_OF(bits, place) (int32_t)(0x03020100 + 0x04040404 * (LANES_OF(bits) >> 8 * (place)&3))
#define ORDER(bits)                                                                                \
    { BYTES_OF(bits, 0), BYTES_OF(bits, 1), BYTES_OF(bits, 2), BYTES_OF(bits, 3) }
#define ORDERS(bits) ORDER(bits), ORDER((bits) + 1), ORDER((bits) + 2), ORDER((bits) + 3)

OPERATION ints compress(ints values, uint32_t bits) {
    static const ints orders[] = {ORDERS(0), ORDERS(4), ORDERS(8), ORDERS(12)};
    return (ints)wasm_i8x16_swizzle((v128_t)values, (v128_t)orders[bits]);
}
#else
OPERATION uint32_t bits_of(ints truths) {
    const ints weighted = truths & (ints){1, 2, 4, 8};
    const ints halves = weighted | __builtin_shufflevector(weighted, weighted, 2, 3, 0, 1);
    return (uint32_t)(halves[0] | halves[1]);
}

OPERATION floats pick(ints truths, floats yes, floats no) {
    return (floats)((truths & (ints)yes) | (~truths & (ints)no));
}

OPERATION floats least(floats a, floats b) {
    return pick(a < b, a, b);
}

OPERATION floats greatest(floats a, floats b) {
    return pick(a > b, a, b);
}

OPERATION ints least_ints(ints a, ints b) {
    return (ints)pick(a < b, (floats)a, (floats)b);
}

OPERATION ints compress(ints values, uint32_t bits) {
    static const uint64_t orders[] = {LANES_OF_16(0)};
    const uint64_t order = orders[bits];
    return (ints){values[order & 3], values[(order >> 8) & 3], values[(order >> 16) & 3],
                  values[(order >> 24) & 3]};
}
#endif

OPERATION uint32_t at_most(floats a, floats b) {
    return bits_of(a <= b);
}

OPERATION uint32_t ints_at_most(ints a, ints b) {
    return bits_of(a <= b);
}

OPERATION uint32_t overlaps(box_lanes a, box_lanes b) {
    return bits_of(overlapping(a, b));
}

OPERATION ints mark_overlaps(ints marks, box_lanes a, box_lanes b, uint32_t bit) {
    return marks | (overlapping(a, b) & (int32_t)bit);
}

OPERATION ints count_at_most(ints counts, ints a, ints b) {
    return counts - (a <= b);
}

OPERATION ints load_some(const uint32_t *from, uint32_t count) {
    const uint32_t items[] = {from[0], from[count > 1], from[count > 2 ? 2 : 0],
                              from[count > 3 ? 3 : 0]};
    return (ints){(int32_t)items[0], (int32_t)items[1], (int32_t)items[2], (int32_t)items[3]};
}

OPERATION void store_pairs(qd_pair *pairs, ints a, ints b) {
    store_ints(&pairs[0].a, __builtin_shufflevector(a, b, 0, 4, 1, 5));
    store_ints(&pairs[2].a, __builtin_shufflevector(a, b, 2, 6, 3, 7));
}

OPERATION floats load_column(const qd_box32 *boxes, const uint32_t *items) {
    return load(&boxes[items[0]].min_x);
}

OPERATION floats weave_low(floats a, floats b) {
    return __builtin_shufflevector(a, b, 0, 4, 1, 5);
}

OPERATION floats weave_high(floats a, floats b) {
    return __builtin_shufflevector(a, b, 2, 6, 3, 7);
}

#include "broad/kernels/all.h"
