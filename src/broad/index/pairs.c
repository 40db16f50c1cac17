/* The index's pairs, by callback and by iterator. */
#include "base/error.h"
#include "broad/index/index.h"
#include "broad/pairs/cursor.h"

enum {
    AHEAD = 12 /* pairs */
};

/* Copies the entries, since a callback that adds a box may move the slots. */
static bool read_pair(const qd_index *index, qd_pair pair, qd_index_entry *a, qd_index_entry *b) {
    const qd_index_slot *first = &index->slots.items[pair.a];
    const qd_index_slot *second = &index->slots.items[pair.b];
    if (!qd_index_slot_is_built(first) || !qd_index_slot_is_built(second) ||
        (first->entry.layers & second->entry.mask) == 0 ||
        (second->entry.layers & first->entry.mask) == 0) {
        return false;
    }
    *a = first->entry;
    *b = second->entry;
    return true;
}

typedef struct listener {
    const qd_index *index;
    qd_index_pair_fn *report;
    void *user;
} listener;

static bool pass_on(void *user, const qd_pair *pairs, uint32_t count) {
    const listener *to = user;
    for (uint32_t i = 0; i < count; i++) {
        /* Pairs come in order of space, and slots do not. */
        if (i + AHEAD < count) {
            __builtin_prefetch(&to->index->slots.items[pairs[i + AHEAD].a]);
            __builtin_prefetch(&to->index->slots.items[pairs[i + AHEAD].b]);
        }
        qd_index_entry a, b;
        if (read_pair(to->index, pairs[i], &a, &b) && !to->report(to->user, &a, &b)) {
            return false;
        }
    }
    return true;
}

qd_status qd_index_pairs(qd_index *index, qd_index_pair_fn *report, void *user, qd_error *error) {
    QD_TRY(qd_index_prepare_pairs(index, error));
    listener to = {index, report, user};
    index->readers++;
    const qd_status status = qd_broad_pairs(index->broad, pass_on, &to, error);
    index->readers--;
    qd_index_note_stats(index);
    return status;
}

struct qd_pair_iterator {
    qd_index *index;
    qd_pair_cursor cursor;
    bool is_reading;
};

static void stop_reading(qd_pair_iterator *iterator) {
    if (iterator->is_reading) {
        iterator->index->readers--;
        iterator->is_reading = false;
    }
}

qd_status qd_pair_iterator_create(qd_index *index, qd_pair_iterator **iterator, qd_error *error) {
    *iterator = NULL;
    QD_TRY(qd_index_prepare_pairs(index, error));
    qd_pair_iterator *made = qd_allocate(&index->memory, 1, sizeof *made);
    if (made == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    made->index = index;
    const qd_status status =
        qd_pair_cursor_open(&made->cursor, &index->memory, index->broad, error);
    if (status != QD_OK) {
        qd_pair_iterator_destroy(made);
        return status;
    }
    made->is_reading = true;
    index->readers++;
    qd_index_note_stats(index);
    *iterator = made;
    return QD_OK;
}

void qd_pair_iterator_destroy(qd_pair_iterator *iterator) {
    if (iterator != NULL) {
        stop_reading(iterator);
        qd_pair_cursor_close(&iterator->cursor);
        qd_free(&iterator->index->memory, iterator);
    }
}

bool qd_pair_iterator_next(qd_pair_iterator *iterator, qd_index_entry *a, qd_index_entry *b) {
    for (qd_pair pair; iterator->is_reading && qd_pair_cursor_next(&iterator->cursor, &pair);) {
        if (read_pair(iterator->index, pair, a, b)) {
            return true;
        }
    }
    stop_reading(iterator);
    return false;
}
