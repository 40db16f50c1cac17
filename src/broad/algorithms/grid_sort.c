/* Sorting one row of the grid. It is the grid's hottest loop, and unlike a general sort it nearly
 * always takes a single pass, because a row has about as many slices as boxes. */
#include "broad/algorithms/grid.h"

enum {
    FEW = 12,            /* an insertion sort is faster for these */
    BUCKETS_PER_BOX = 4, /* past this, a second pass costs less than the empty buckets */
    LEAST_BUCKETS = 64,
    MOST_BUCKETS = 1 << 16
};

/* One digit of a radix sort. */
typedef struct digit {
    uint32_t least, shift, mask;
    uint32_t buckets;
} digit;

static uint32_t most_buckets(uint32_t count) {
    return qd_min_u32(count, MOST_BUCKETS / BUCKETS_PER_BOX) * BUCKETS_PER_BOX + LEAST_BUCKETS;
}

static size_t keyed_words(uint32_t count) {
    return 2 * ((size_t)count + 8 * (size_t)QD_WIDEST_VECTOR);
}

size_t qd_row_sort_scratch(uint32_t count) {
    return 2 * keyed_words(count) + most_buckets(count) + QD_WIDEST_VECTOR;
}

uint32_t *qd_row_sort_spare(uint32_t *scratch, uint32_t count) {
    return scratch + keyed_words(count);
}

/* A whole key needs no more than a subtraction, which the compiler moves out of the loop. */
static ptrdiff_t bucket_of(qd_pair keyed, digit place) {
    if (place.mask == UINT32_MAX) {
        return (ptrdiff_t)(int32_t)keyed.a - (int32_t)place.least;
    }
    return (ptrdiff_t)(((keyed.a - place.least) >> place.shift) & place.mask);
}

static QD_ALWAYS_INLINE void find_starts(const qd_kernel_table *kernels, const qd_pair *keyed,
                                         uint32_t count, digit place, uint32_t *starts) {
    memset(starts, 0, (place.buckets + QD_WIDEST_VECTOR - 1) * sizeof *starts);
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        starts[bucket_of(keyed[i], place)]++;
    }
    kernels->add_up(starts, place.buckets);
}

static QD_ALWAYS_INLINE void last_pass(const qd_kernel_table *kernels, const qd_pair *keyed,
                                       uint32_t count, digit place, uint32_t *starts,
                                       uint32_t *sorted, qd_subset upcoming) {
    find_starts(kernels, keyed, count, place, starts);
    size_t i = 0;
    for (const size_t fetched = qd_min_u32(count, upcoming.count); i + 8 <= fetched; i += 8) {
        for (size_t j = i; j < i + 8; j += 3) {
            __builtin_prefetch(&upcoming.boxes[upcoming.items[j]], 0, 2);
        }
#pragma GCC unroll 8
        for (size_t j = i; j < i + 8; j++) {
            sorted[starts[bucket_of(keyed[j], place)]++] = keyed[j].b;
        }
    }
    for (; i < count; i++) {
        sorted[starts[bucket_of(keyed[i], place)]++] = keyed[i].b;
    }
}

static void sort_few(qd_pair *keyed, uint32_t count, uint32_t *sorted) {
    for (uint32_t i = 0; i < count; i++) {
        const qd_pair next = keyed[i];
        uint32_t at = i;
        for (; at > 0 && (int32_t)keyed[at - 1].a > (int32_t)next.a; at--) {
            keyed[at] = keyed[at - 1];
        }
        keyed[at] = next;
    }
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = keyed[i].b;
    }
}

static uint32_t bits_in(uint32_t value) {
    return 32 - (uint32_t)__builtin_clz(value);
}

void qd_row_sort(const qd_kernel_table *kernels, uint32_t *scratch, uint32_t count,
                 qd_row_extent extent, uint32_t *sorted, qd_subset upcoming) {
    qd_pair *keyed = (qd_pair *)scratch;
    qd_pair *spare = (qd_pair *)qd_row_sort_spare(scratch, count);
    uint32_t *starts = scratch + 2 * keyed_words(count);
    const uint32_t least = (uint32_t)extent.least;
    const uint32_t span = (uint32_t)extent.most - least;
    if (span < most_buckets(count)) {
        last_pass(kernels, keyed, count, (digit){least, 0, UINT32_MAX, span + 1}, starts, sorted,
                  upcoming);
        return;
    }
    if (count <= FEW) {
        sort_few(keyed, count, sorted);
        return;
    }
    const uint32_t widest_digit = bits_in(most_buckets(count)) - 1;
    const uint32_t passes = (bits_in(span) + widest_digit - 1) / widest_digit;
    const uint32_t bits = (bits_in(span) + passes - 1) / passes;
    digit place = {least, 0, (1U << bits) - 1, 1U << bits};
    for (uint32_t pass = 1; pass < passes; pass++, place.shift += bits) {
        find_starts(kernels, keyed, count, place, starts);
        for (uint32_t i = 0; i < count; i++) {
            spare[starts[bucket_of(keyed[i], place)]++] = keyed[i];
        }
        qd_pair *done = spare;
        spare = keyed;
        keyed = done;
    }
    last_pass(kernels, keyed, count, place, starts, sorted, upcoming);
}
