/* Kernels that bring a grid's row up to date from its order in the last build. Few boxes come or
 * go, and the rest move only a few places, which a vector can do for many at once. */
#ifndef QD_BROAD_KERNELS_RESORT_H
#define QD_BROAD_KERNELS_RESORT_H

#include "broad/kernels/rows.h"

/* A word is a key with an item below it. Words are also normal floats, in the same order, so the
 * operations on floats serve to sort them. */
enum {
    WORD_BITS = 30,
    LEAST_WORD = 1 << 23,
    NO_WORD = LEAST_WORD + (1 << WORD_BITS)
};

enum {
    MOST_ROUNDS = 10,
    CHANGE_BATCH = 512
};

/* Moves a box from the rows of one span to those of another, in the counts and among the grown. */
OPERATION void note_change(qd_pair change, uint32_t now, uint32_t *changes, qd_grown_spans *grown) {
    const uint32_t before = change.b;
    changes[before & UINT16_MAX]--;
    changes[(before >> SPAN_SHIFT) + 1]++;
    changes[now & UINT16_MAX]++;
    changes[(now >> SPAN_SHIFT) + 1]--;
    grown->items[qd_min_u32(grown->count, grown->most)] = change;
    grown->count +=
        ((now & UINT16_MAX) < (before & UINT16_MAX)) | (now >> SPAN_SHIFT > before >> SPAN_SHIFT);
}

KERNEL void recount_rows(const qd_box32 *boxes, qd_range range, qd_ruler rows, uint32_t *spans,
                         uint32_t *changes, qd_grown_spans *grown) {
    qd_grown_spans list = *grown;
    for (; range.begin + CHANGE_BATCH <= range.end; range.begin += CHANGE_BATCH) {
        const size_t end = (size_t)range.begin + CHANGE_BATCH;
        const size_t ahead = qd_min_u32(range.end - (uint32_t)end, BOXES_AHEAD);
        uint32_t items[CHANGE_BATCH], befores[CHANGE_BATCH];
        uint32_t count = 0;
        for (size_t at = range.begin; at < end; at += LANES) {
            for (size_t lane = 0; lane < LANES; lane += 4) {
                __builtin_prefetch(&boxes[at + ahead + lane]);
            }
            __builtin_prefetch(&spans[at + ahead]);
            const ints before = load_ints(spans + at);
            const ints now = spans_of(boxes + at, rows);
            const uint32_t bits = ints_at_most(repeat_int(1), before ^ now);
            store_ints(spans + at, now);
            store_ints(items + count, compress(lane_numbers() + (int32_t)at, bits));
            store_ints(befores + count, compress(before, bits));
            count += count_bits(bits);
        }
        for (uint32_t i = 0; i < count; i++) {
            note_change((qd_pair){items[i], befores[i]}, spans[items[i]], changes, &list);
        }
    }
    for (uint32_t i = range.begin; i < range.end; i++) {
        const qd_pair change = {i, spans[i]};
        spans[i] = span_of(boxes[i], rows);
        note_change(change, spans[i], changes, &list);
    }
    *grown = list;
}

KERNEL void fill_newcomers(const uint32_t *spans, const qd_grown_spans *grown, uint32_t *next,
                           uint32_t *entries) {
    for (uint32_t i = 0; i < grown->count; i++) {
        const uint32_t item = grown->items[i].a;
        const uint32_t before = grown->items[i].b;
        const uint32_t now = spans[item];
        __builtin_prefetch(&spans[grown->items[qd_min_u32(i + LANES, grown->count - 1)].a]);
        for (uint32_t row = now & UINT16_MAX; row <= now >> SPAN_SHIFT; row++) {
            if (row < (before & UINT16_MAX) || row > before >> SPAN_SHIFT) {
                entries[next[row]++] = item;
            }
        }
    }
}

KERNEL void key_members(qd_row_resort *resort) {
    const qd_row_resort from = *resort;
    floats leftmost = repeat(INFINITY), rightmost = repeat(-INFINITY), widest = repeat(0);
    floats first = (floats)repeat_int(NO_WORD), last = (floats)repeat_int(LEAST_WORD);
    const ints row = repeat_int(from.row);
    qd_pair *keyed = from.keyed + from.count;
    for (uint32_t at = 0; at < from.boxes.count; at += LANES) {
        for (uint32_t lane = 0; lane < LANES && at + LANES <= from.upcoming_count; lane += 4) {
            __builtin_prefetch(&from.upcoming[at + lane]);
        }
        uint32_t spare[LANES];
        const uint32_t *items = next_items(from.boxes, at, spare);
        const box_lanes boxes = gather_boxes(from.boxes.boxes, items);
        const ints top = read_ruler(from.rows, boxes.min_y);
        const ints bottom = read_ruler(from.rows, boxes.max_y);
        const ints has_left = ((row - top) | (bottom - row)) >> 31;
        const uint32_t bits =
            ints_at_most((ints){0}, has_left) & first_lanes(from.boxes.count - at);
        leftmost = least(leftmost, boxes.min_x);
        rightmost = greatest(rightmost, boxes.min_x);
        widest = greatest(widest, (floats)((ints)(boxes.max_x - boxes.min_x) & ~has_left));
        first = least(first, (floats)(load_ints(items) + LEAST_WORD));
        last = greatest(last, (floats)(load_ints(items) + LEAST_WORD));
        store_pairs(keyed, compress(read_ruler(from.slices, boxes.min_x), bits),
                    compress(load_ints(items), bits));
        keyed += count_bits(bits);
    }
    resort->count = (uint32_t)(keyed - from.keyed);
    resort->extent.least =
        qd_min_i32(from.extent.least, read_ruler(from.slices, repeat(least_lane(leftmost)))[0]);
    resort->extent.most =
        qd_max_i32(from.extent.most, read_ruler(from.slices, repeat(greatest_lane(rightmost)))[0]);
    resort->extent.widest = qd_max_f32(from.extent.widest, greatest_lane(widest));
    resort->items.begin =
        qd_min_u32(from.items.begin, (uint32_t)((ints)repeat(least_lane(first)))[0] - LEAST_WORD);
    resort->items.end = qd_max_u32(
        from.items.end, (uint32_t)((ints)repeat(greatest_lane(last)))[0] - LEAST_WORD + 1);
}

typedef uint32_t naturals __attribute__((vector_size(sizeof(ints))));

/* A word is (key << shift) + item + bias. */
typedef struct packing {
    uint32_t shift, bias;
} packing;

OPERATION ints words_of(const qd_pair *keyed, packing how) {
    const ints low = load_ints(&keyed[0].a);
    const ints high = load_ints(&keyed[LANES / 2].a);
    return (ints)(((naturals)__builtin_shufflevector(low, high, LANE_RUN(0, 2)) << how.shift) +
                  (naturals)__builtin_shufflevector(low, high, LANE_RUN(1, 2)) + how.bias);
}

OPERATION void fill_with_none(uint32_t *words, uint32_t count) {
    for (uint32_t at = 0; at < count; at += LANES) {
        store_ints(words + at, repeat_int(NO_WORD));
    }
}

/* Leaves the lesser of each two in `low`. False if that moved none. */
OPERATION bool exchange(uint32_t *low, uint32_t *high, size_t count) {
    ints moved = {0};
#pragma GCC unroll 2
    for (size_t at = 0; at < count; at += LANES) {
        const ints a = load_ints(low + at);
        const ints b = load_ints(high + at);
        const ints lesser = (ints)least((floats)a, (floats)b);
        store_ints(low + at, lesser);
        store_ints(high + at, (ints)greatest((floats)a, (floats)b));
        moved |= a ^ lesser;
    }
    return ints_at_most(repeat_int(1), moved) != 0;
}

/* Odd-even transposition, with the even and the odd places in arrays of their own. Writes the
 * sorted `words`, unless they are too far out of order. */
OPERATION bool sort_stayers(const qd_pair *keyed, uint32_t count, packing how, uint32_t *scratch,
                            uint32_t *words) {
    const uint32_t half = (count + 1) / 2;
    uint32_t *even = scratch;
    uint32_t *odd = scratch + ((size_t)half / LANES + 3) * LANES;
    for (uint32_t at = 0; at < half; at += LANES) {
        const ints low = words_of(keyed + 2 * (size_t)at, how);
        const ints high = words_of(keyed + 2 * (size_t)at + LANES, how);
        store_ints(even + at, __builtin_shufflevector(low, high, LANE_RUN(0, 2)));
        store_ints(odd + at, __builtin_shufflevector(low, high, LANE_RUN(1, 2)));
    }
    fill_with_none(even + half, 2 * LANES);
    fill_with_none(odd + count / 2, 2 * LANES);
    exchange(even, odd, half);
    for (uint32_t round = 0; exchange(odd, even + 1, half) && exchange(even, odd, half); round++) {
        if (round == MOST_ROUNDS) {
            return false;
        }
    }
    for (uint32_t at = 0; at < half; at += LANES) {
        store_pairs((qd_pair *)words + at, load_ints(even + at), load_ints(odd + at));
    }
    fill_with_none(words + count, LANES);
    return true;
}

/* Each one's place is the number that are less. Ends them with NO_WORD. */
OPERATION void sort_newcomers(const qd_pair *keyed, uint32_t count, packing how, uint32_t *sorted) {
    uint32_t words[QD_MOST_NEWCOMERS + LANES];
    for (uint32_t at = 0; at < count; at += LANES) {
        store_ints(words + at, words_of(keyed + at, how));
    }
    for (uint32_t at = 0; at < count; at += LANES) {
        const ints own = load_ints(words + at);
        ints places = repeat_int(UINT32_MAX);
        for (uint32_t i = 0; i < count; i++) {
            places = count_at_most(places, repeat_int(words[i]), own);
        }
        for (uint32_t lane = 0; lane < qd_min_u32(count - at, LANES); lane++) {
            sorted[places[lane]] = words[at + lane];
        }
    }
    sorted[count] = NO_WORD;
}

KERNEL bool resort_row(const qd_row_resort *resort, uint32_t newcomers, uint32_t *scratch,
                       uint32_t *sorted) {
    const uint32_t shift = 32 - (uint32_t)__builtin_clz(resort->items.end - resort->items.begin);
    const uint32_t least_key = (uint32_t)resort->extent.least;
    if (newcomers > QD_MOST_NEWCOMERS ||
        ((uint32_t)resort->extent.most - least_key) >> (WORD_BITS - shift) != 0) {
        return false;
    }
    const packing how = {shift, LEAST_WORD - (least_key << shift) - resort->items.begin};
    scratch += -(uintptr_t)scratch % QD_CACHE_LINE / sizeof *scratch;
    uint32_t *words = scratch + ((size_t)resort->count / LANES + 8) * LANES;
    if (!sort_stayers(resort->keyed + newcomers, resort->count - newcomers, how, scratch, words)) {
        return false;
    }
    uint32_t joining[QD_MOST_NEWCOMERS + 1];
    sort_newcomers(resort->keyed, newcomers, how, joining);
    const ints first_item = repeat_int(resort->items.begin);
    uint32_t *merged = scratch;
    for (uint32_t i = 0; i <= newcomers; i++) {
        for (;; words += LANES, merged += LANES) {
            const ints next = load_ints(words);
            store_ints(merged, ((next - LEAST_WORD) & repeat_int((1U << shift) - 1)) + first_item);
            const uint32_t bits = ints_at_most(next, repeat_int(joining[i] - 1));
            if (bits != ALL_LANES) {
                words += count_bits(bits);
                merged += count_bits(bits);
                break;
            }
        }
        *merged++ = (joining[i] - LEAST_WORD) % (1U << shift) + resort->items.begin;
    }
    memcpy(sorted, scratch, resort->count * sizeof *sorted);
    return true;
}

#endif
