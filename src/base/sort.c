#include "base/sort.h"

#include <string.h>

enum {
    FEW = 32,
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS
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

static void scatter_by_digit(const qd_keyed *from, qd_keyed *to, uint32_t count, int shift) {
    uint32_t next[DIGITS + 1] = {0};
    for (uint32_t i = 0; i < count; i++) {
        next[(from[i].key >> shift) % DIGITS + 1]++;
    }
    for (uint32_t digit = 1; digit < DIGITS; digit++) {
        next[digit] += next[digit - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        to[next[(from[i].key >> shift) % DIGITS]++] = from[i];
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
    qd_keyed *from = items;
    qd_keyed *to = scratch;
    while (varying != 0) {
        const int shift = __builtin_ctzll(varying);
        scatter_by_digit(from, to, count, shift);
        varying &= ~((uint64_t)(DIGITS - 1) << shift);
        qd_keyed *const sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items) {
        memcpy(items, from, count * sizeof *items);
    }
}
