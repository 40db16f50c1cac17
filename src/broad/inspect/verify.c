/* Compares digests of the pairs, row by row. Only the rows that differ are then gone through. */
#include "base/sort.h"
#include "broad/inspect/truth.h"
#include "broad/pairs/search.h"
#include "broad/state.h"

#include <string.h>

enum {
    MOST_EXAMINED = 1 << 21 /* pairs */
};

typedef struct audit {
    qd_memory memory;
    const qd_truth *truth;
    qd_broad *broad;
    qd_verdict *verdict;
    qd_row_digest *rows;
    uint32_t end;            /* rows from here on are not examined */
    qd_keyed_array reported; /* in the wrong rows; the key is the pair */
} audit;

static bool digest(void *user, uint32_t lane, const qd_pair *pairs, uint32_t count) {
    (void)lane;
    const audit *self = user;
    for (uint32_t i = 0; i < count; i++) {
        qd_row_digest_add(self->rows, pairs[i]);
    }
    return true;
}

static bool is_wrong(const audit *self, uint32_t row) {
    return memcmp(&self->rows[row], &self->truth->rows[row], sizeof *self->rows) != 0;
}

static bool collect(void *user, uint32_t lane, const qd_pair *pairs, uint32_t count) {
    (void)lane;
    audit *self = user;
    qd_keyed_array *reported = &self->reported;
    for (uint32_t i = 0; i < count && reported->count < reported->capacity / 2; i++) {
        if (pairs[i].a < self->end && is_wrong(self, pairs[i].a)) {
            reported->items[reported->count++] = (qd_keyed){qd_pack(pairs[i].a, pairs[i].b), 0};
        }
    }
    return true;
}

static void list_fault(qd_verdict *verdict, qd_fault_kind kind, uint32_t a, uint32_t b) {
    if (verdict->fault_count < QD_FAULTS_LISTED) {
        verdict->faults[verdict->fault_count++] = (qd_fault){kind, {a, b}};
    }
}

static void list_missed(const audit *self, uint32_t row, const qd_keyed *next,
                        const qd_keyed *end) {
    for (uint32_t other = row + 1; other < self->truth->count; other++) {
        while (next < end && qd_packed_low(next->key) < other) {
            next++;
        }
        if ((next == end || qd_packed_low(next->key) != other) &&
            qd_broad_is_pair(self->broad, row, other)) {
            list_fault(self->verdict, QD_FAULT_MISSED, row, other);
        }
    }
}

/* Returns where the next row's pairs start. */
static uint32_t examine_row(const audit *self, uint32_t row, uint32_t first) {
    qd_verdict *verdict = self->verdict;
    const qd_keyed *pairs = self->reported.items;
    uint64_t found = 0;
    uint32_t at = first;
    for (; at < self->reported.count && qd_packed_high(pairs[at].key) == row; at++) {
        const uint32_t other = qd_packed_low(pairs[at].key);
        if (at > first && pairs[at].key == pairs[at - 1].key) {
            verdict->repeated++;
            list_fault(verdict, QD_FAULT_REPEATED, row, other);
        } else if (qd_broad_is_pair(self->broad, row, other)) {
            found++;
        } else {
            verdict->extra++;
            list_fault(verdict, QD_FAULT_EXTRA, row, other);
        }
    }
    verdict->missed += self->truth->rows[row].count - found;
    if (found < self->truth->rows[row].count && verdict->fault_count < QD_FAULTS_LISTED) {
        list_missed(self, row, pairs + first, pairs + at);
    }
    return at;
}

static qd_status examine(audit *self) {
    uint64_t wanted = 0;
    for (uint32_t row = 0; row < self->truth->count; row++) {
        if (is_wrong(self, row)) {
            self->verdict->is_right = false;
            self->verdict->is_partial = wanted > MOST_EXAMINED;
            if (self->verdict->is_partial) {
                break;
            }
            wanted += self->rows[row].count;
            self->end = row + 1;
        }
    }
    if (self->end == 0) {
        return QD_OK;
    }
    /* The second half is the sort's scratch. */
    if (!QD_ARRAY_RESERVE(&self->memory, &self->reported, 2 * wanted + 2)) {
        return QD_ERROR_MEMORY;
    }
    QD_TRY(qd_pair_search_run(self->broad, &(qd_pair_search){.report = collect, .user = self}));
    qd_keyed *pairs = self->reported.items;
    qd_sort_keyed(pairs, pairs + self->reported.count, self->reported.count);
    for (uint32_t row = 0, at = 0; row < self->end; row++) {
        at = is_wrong(self, row) ? examine_row(self, row, at) : at;
    }
    return QD_OK;
}

qd_status qd_truth_check(const qd_truth *truth, qd_broad *broad, qd_verdict *verdict,
                         qd_error *error) {
    if (truth->count != broad->input.count) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "the broad phase holds other boxes");
    }
    audit self = {qd_broad_side_account(broad), truth, broad, verdict, NULL, 0, {0}};
    self.rows = qd_allocate(&self.memory, truth->count, sizeof *self.rows);
    if (self.rows == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    qd_pair_search search = {.report = digest, .user = &self};
    qd_status status = qd_pair_search_run(broad, &search);
    *verdict = (qd_verdict){
        .is_right = search.nonsense == 0, .true_pairs = truth->pairs, .nonsense = search.nonsense};
    if (status == QD_OK) {
        status = examine(&self);
    }
    qd_free(&self.memory, self.rows);
    QD_ARRAY_FREE(&self.memory, &self.reported);
    return qd_error_from(error, status);
}

qd_status qd_broad_verify(qd_broad *broad, qd_verdict *verdict, qd_error *error) {
    qd_truth *truth;
    QD_TRY(qd_truth_create(broad, &truth, error));
    const qd_status status = qd_truth_check(truth, broad, verdict, error);
    qd_truth_destroy(truth);
    return status;
}
