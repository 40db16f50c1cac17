#include "base/sort.h"

#include <string.h>

enum {
    FEW = 32,
    NARROW_DIGITS = 1 << 8,
    WIDE_DIGITS = 1 << 10 /* two passes for a million ids */
};

static void insertion_sort(qd_keyed *items, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        const qd_keyed item = items[i];
        uint32_t hole = i;
        for (; hole > 0 && items[hole - 1].key > item.key; hole--) {
            items[hole] = items[hole - 1];
        }
        items[hole] = item;
    }
}

static void scatter_by_digit(const qd_keyed *from, qd_keyed *to, uint32_t count, int shift,
                             uint32_t mask) {
    uint32_t next[WIDE_DIGITS];
    memset(next, 0, (mask + 1) * sizeof *next);
    for (uint32_t i = 0; i < count; i++) {
        next[(from[i].key >> shift) & mask]++;
    }
    for (uint32_t digit = 0, total = 0; digit <= mask; digit++) {
        const uint32_t own = next[digit];
        next[digit] = total;
        total += own;
    }
    for (uint32_t i = 0; i < count; i++) {
        to[next[(from[i].key >> shift) & mask]++] = from[i];
    }
}

/* A radix sort from the low end, skipping the bits that all keys share. */
void qd_sort_keyed(qd_keyed *items, qd_keyed *scratch, uint32_t count) {
    if (count <= FEW) {
        insertion_sort(items, count);
        return;
    }
    uint64_t varying = 0;
    for (uint32_t i = 1; i < count; i++) {
        varying |= items[i].key ^ items[0].key;
    }
    const uint32_t mask = (count > WIDE_DIGITS ? WIDE_DIGITS : NARROW_DIGITS) - 1;
    qd_keyed *from = items;
    qd_keyed *to = scratch;
    while (varying != 0) {
        const int shift = __builtin_ctzll(varying);
        scatter_by_digit(from, to, count, shift, mask);
        varying &= ~((uint64_t)mask << shift);
        qd_keyed *const sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items) {
        memcpy(items, from, count * sizeof *items);
    }
}
