#include "broad/pairs/cursor.h"

#include "broad/state.h"

enum {
    MOST_PAIRS_A_BOX = 2,
    SPARE_PAIRS = 1 << 16
};

/* The second half of the array is the sort's scratch. */
static void sort(qd_pair_cursor *cursor) {
    qd_keyed_array *pairs = &cursor->pairs;
    qd_sort_keyed(pairs->items, pairs->items + pairs->count, pairs->count);
}

/* Gives up, by setting the row back to 0, if the pairs do not fit. */
static bool collect(void *user, const qd_pair *pairs, uint32_t count) {
    qd_pair_cursor *cursor = user;
    const uint64_t wanted = (uint64_t)cursor->pairs.count + count;
    if (wanted > (uint64_t)MOST_PAIRS_A_BOX * cursor->row + SPARE_PAIRS ||
        !QD_ARRAY_RESERVE(cursor->memory, &cursor->pairs, 2 * wanted)) {
        cursor->row = cursor->pairs.count = 0;
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        cursor->pairs.items[cursor->pairs.count++] = (qd_keyed){qd_pack(pairs[i].a, pairs[i].b), 0};
    }
    return true;
}

qd_status qd_pair_cursor_open(qd_pair_cursor *cursor, qd_memory *memory, qd_broad *broad,
                              qd_error *error) {
    *cursor = (qd_pair_cursor){.memory = memory, .broad = broad, .row = broad->input.count};
    const uint32_t row_room = 2 * broad->input.count + 1;
    if (!QD_ARRAY_RESERVE(memory, &cursor->pairs, row_room)) {
        return QD_FAIL_MEMORY(error);
    }
    QD_TRY(qd_broad_pairs(broad, collect, cursor, error));
    if (cursor->row == 0) {
        /* Going row by row needs none of the room that the attempt took. */
        qd_keyed *kept = qd_reallocate(memory, cursor->pairs.items, row_room, sizeof *kept);
        if (kept != NULL) {
            cursor->pairs.items = kept;
            cursor->pairs.capacity = row_room;
        }
    }
    sort(cursor);
    return QD_OK;
}

void qd_pair_cursor_close(qd_pair_cursor *cursor) {
    QD_ARRAY_FREE(cursor->memory, &cursor->pairs);
}

static bool collect_in_row(void *user, uint32_t item) {
    qd_pair_cursor *cursor = user;
    if (item > cursor->row && item >= cursor->broad->input.static_count) {
        cursor->pairs.items[cursor->pairs.count++] = (qd_keyed){qd_pack(cursor->row, item), 0};
    }
    return true;
}

bool qd_pair_cursor_next(qd_pair_cursor *cursor, qd_pair *pair) {
    const qd_broad *broad = cursor->broad;
    for (; cursor->next == cursor->pairs.count; cursor->row++) {
        if (cursor->row == broad->input.count) {
            return false;
        }
        cursor->next = cursor->pairs.count = 0;
        qd_broad_query_box(broad, qd_broad_box(broad, cursor->row), collect_in_row, cursor);
        sort(cursor);
    }
    const uint64_t key = cursor->pairs.items[cursor->next++].key;
    *pair = (qd_pair){qd_packed_high(key), qd_packed_low(key)};
    return true;
}

qd_status qd_broad_pairs_in_order(qd_broad *broad, qd_pairs_fn *report, void *user,
                                  qd_error *error) {
    qd_memory memory = qd_broad_side_account(broad);
    qd_pair_cursor cursor;
    const qd_status status = qd_pair_cursor_open(&cursor, &memory, broad, error);
    for (qd_pair pair; status == QD_OK && qd_pair_cursor_next(&cursor, &pair);) {
        if (!report(user, &pair, 1)) {
            break;
        }
    }
    qd_pair_cursor_close(&cursor);
    return status;
}
