/* Times of impact with four circles at once. The sums are those of qd_exact_meet_body, in the same
 * order, so the times agree to the last bit. */
#include "physics/exact/forecast.h"

#if QD_X86
#include <immintrin.h>

#define KERNEL static QD_TARGET_AVX2 QD_ALWAYS_INLINE

enum {
    LANES = 4,
    ROW = 3 * QD_CELL_PLACES /* the places in three cells side by side */
};

typedef struct four_circles {
    __m256d x, y, speed_x, speed_y, time, radius;
} four_circles;

KERNEL four_circles copies_of(const qd_flyer *flyer) {
    const qd_flight *flight = &flyer->flight;
    return (four_circles){_mm256_set1_pd(flight->position.x), _mm256_set1_pd(flight->position.y),
                          _mm256_set1_pd(flight->velocity.x), _mm256_set1_pd(flight->velocity.y),
                          _mm256_set1_pd(flight->time),       _mm256_set1_pd(flyer->half.x)};
}

/* Takes two doubles in a row from each of four flyers. */
KERNEL void load_two(const char *const flyers[LANES], size_t offset, __m256d *first,
                     __m256d *second) {
    const __m256d even = _mm256_loadu2_m128d((const double *)(flyers[2] + offset),
                                             (const double *)(flyers[0] + offset));
    const __m256d odd = _mm256_loadu2_m128d((const double *)(flyers[3] + offset),
                                            (const double *)(flyers[1] + offset));
    *first = _mm256_unpacklo_pd(even, odd);
    *second = _mm256_unpackhi_pd(even, odd);
}

_Static_assert(offsetof(qd_flyer, half) == offsetof(qd_flyer, flight.time) + sizeof(double),
               "the radius is loaded with the time");

KERNEL four_circles load_circles(const qd_flyer *all, const uint32_t *slots) {
    const char *const flyers[] = {(const char *)&all[slots[0]], (const char *)&all[slots[1]],
                                  (const char *)&all[slots[2]], (const char *)&all[slots[3]]};
    four_circles circles;
    load_two(flyers, offsetof(qd_flyer, flight.position), &circles.x, &circles.y);
    load_two(flyers, offsetof(qd_flyer, flight.velocity), &circles.speed_x, &circles.speed_y);
    load_two(flyers, offsetof(qd_flyer, flight.time), &circles.time, &circles.radius);
    return circles;
}

KERNEL four_circles circles_at(const qd_exact *exact, four_circles circles, __m256d time) {
    const __m256d elapsed = time - circles.time;
    __m256d mean_x = circles.speed_x;
    __m256d mean_y = circles.speed_y;
    if (exact->is_falling) {
        const qd_vec2 gravity = exact->space.gravity;
        mean_x += gravity.x * (0.5 * elapsed);
        mean_y += gravity.y * (0.5 * elapsed);
        circles.speed_x += gravity.x * elapsed;
        circles.speed_y += gravity.y * elapsed;
    }
    circles.x += mean_x * elapsed;
    circles.y += mean_y * elapsed;
    return circles;
}

/* `laps` may be NULL. */
KERNEL __m256d four_times(const qd_exact *exact, uint32_t slot, const uint32_t *slots,
                          const qd_laps *laps) {
    four_circles a = copies_of(&exact->flyers[slot]);
    four_circles b = load_circles(exact->flyers, slots);
    const __m256d start = _mm256_max_pd(a.time, b.time);
    a = circles_at(exact, a, start);
    b = circles_at(exact, b, start);
    __m256d x = a.x - b.x;
    __m256d y = a.y - b.y;
    if (laps != NULL) {
        const __m128i both = _mm_loadu_si128((const __m128i *)laps);
        x -= _mm256_cvtepi32_pd(_mm_srai_epi32(_mm_slli_epi32(both, 16), 16)) * exact->space.size.x;
        y -= _mm256_cvtepi32_pd(_mm_srai_epi32(both, 16)) * exact->space.size.y;
    }
    const __m256d speed_x = a.speed_x - b.speed_x;
    const __m256d speed_y = a.speed_y - b.speed_y;
    const __m256d squared = (a.radius + b.radius) * (a.radius + b.radius);
    const __m256d zero = _mm256_setzero_pd();
    const __m256d along = x * speed_x + y * speed_y;
    const __m256d excess = _mm256_max_pd(x * x + y * y - squared, zero);
    const __m256d miss = x * speed_y - y * speed_x;
    const __m256d discriminant = (speed_x * speed_x + speed_y * speed_y) * squared - miss * miss;
    const __m256d meets = _mm256_and_pd(_mm256_cmp_pd(along, zero, _CMP_LT_OQ),
                                        _mm256_cmp_pd(discriminant, zero, _CMP_GT_OQ));
    const __m256d time = start + excess / (_mm256_sqrt_pd(discriminant) - along);
    return _mm256_blendv_pd(_mm256_set1_pd(INFINITY), time, meets);
}

/* Of the first four slots, or eight. */
KERNEL qd_forecast first_of_group(const qd_exact *exact, uint32_t slot, const uint32_t *slots,
                                  const qd_laps *laps, bool is_eight) {
    const __m256d never = _mm256_set1_pd(INFINITY);
    const __m256d low = four_times(exact, slot, slots, laps);
    const __m256d high =
        is_eight ? four_times(exact, slot, slots + LANES, laps != NULL ? laps + LANES : NULL)
                 : never;
    __m256d least = is_eight ? _mm256_min_pd(low, high) : low;
    least = _mm256_min_pd(least, _mm256_permute_pd(least, 5));
    least = _mm256_min_pd(least, _mm256_permute2f128_pd(least, least, 1));
    const uint32_t hits =
        (uint32_t)(_mm256_movemask_pd(_mm256_cmp_pd(low, never, _CMP_LT_OQ)) |
                   _mm256_movemask_pd(_mm256_cmp_pd(high, never, _CMP_LT_OQ)) << LANES);
    const uint32_t firsts =
        (uint32_t)(_mm256_movemask_pd(_mm256_cmp_pd(low, least, _CMP_EQ_OQ)) |
                   _mm256_movemask_pd(_mm256_cmp_pd(high, least, _CMP_EQ_OQ)) << LANES);
    const bool is_tied = _blsr_u32(firsts & hits) != 0;
    return (qd_forecast){least[0], slots[_tzcnt_u32(firsts) % (2 * LANES)],
                         is_tied ? QD_UNDECIDED : (uint32_t)_mm_popcnt_u32(hits)};
}

/* Pads the list with the body itself, which it never closes on. The first group is as large as
 * most lists, so that the loop after it seldom runs. */
KERNEL qd_forecast first_of_list(const qd_exact *exact, uint32_t slot, uint32_t *slots,
                                 const qd_laps *laps, uint32_t count, bool is_long) {
    _mm256_storeu_si256((__m256i *)(slots + count), _mm256_set1_epi32((int)slot));
    qd_forecast first = first_of_group(exact, slot, slots, laps, is_long);
    for (uint32_t i = is_long ? 2 * LANES : LANES; i < count && first.count != QD_UNDECIDED;
         i += LANES) {
        const qd_forecast more =
            first_of_group(exact, slot, slots + i, laps != NULL ? laps + i : NULL, false);
        first = more.count == QD_UNDECIDED ? more : qd_forecast_join(exact, slot, first, more);
    }
    return first;
}

QD_TARGET_AVX2 qd_forecast qd_forecast_found_avx2(const qd_exact *exact, uint32_t slot,
                                                  uint32_t count) {
    const qd_cells *cells = &exact->cells;
    return first_of_list(exact, slot, cells->found.items, cells->found_laps.items, count, true);
}

/* `wanted` has a byte for each row of cells, with a bit for each place. */
KERNEL qd_forecast first_in_places(const qd_exact *exact, uint32_t slot, qd_cell_xy home,
                                   uint32_t wanted, bool is_long) {
    const qd_cells *cells = &exact->cells;
    const uint32_t *row = qd_cells_places(cells, (qd_cell_xy){home.x - 1, home.y - 1});
    uint32_t slots[3 * ROW + 2 * LANES];
    uint32_t count = 0;
    uint32_t crowded = 0;
#pragma GCC unroll 3
    for (int y = 0; y < 3; y++, row += (size_t)QD_CELL_PLACES * cells->grid.columns, wanted >>= 8) {
        const __m256i places = _mm256_loadu_si256((const __m256i *)row);
        const __m256i unwanted =
            _mm256_or_si256(places, _mm256_cmpeq_epi32(places, _mm256_set1_epi32((int)slot)));
        const uint32_t taken =
            ~(uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(unwanted)) & wanted & UINT8_MAX;
        crowded |=
            taken & (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_slli_epi32(places, 1)));
        const uint64_t lanes =
            _pext_u64(0x0706050403020100, _pdep_u64(taken, 0x0101010101010101) * UINT8_MAX);
        const __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)lanes));
        _mm256_storeu_si256((__m256i *)(slots + count), _mm256_permutevar8x32_epi32(places, order));
        count += (uint32_t)_mm_popcnt_u32(taken);
    }
    return crowded != 0 ? (qd_forecast){.count = QD_UNDECIDED}
                        : first_of_list(exact, slot, slots, NULL, count, is_long);
}

QD_TARGET_AVX2 qd_forecast qd_forecast_around_avx2(const qd_exact *exact, uint32_t slot,
                                                   qd_cell_xy home) {
    return first_in_places(exact, slot, home, 0x3f3f3f, true);
}

QD_TARGET_AVX2 qd_forecast qd_forecast_beside_avx2(const qd_exact *exact, uint32_t slot,
                                                   qd_cell_xy home, qd_cell_side side) {
    static const uint32_t wanted[] = {[QD_SIDE_LEFT] = 0x030303,
                                      [QD_SIDE_RIGHT] = 0x303030,
                                      [QD_SIDE_TOP] = 0x00003f,
                                      [QD_SIDE_BOTTOM] = 0x3f0000};
    return first_in_places(exact, slot, home, wanted[side], false);
}
#endif
