/* Delta debugging: leave out ever smaller runs of boxes, for as long as the pairs stay wrong. */
#include "broad/inspect/trial.h"

#include <string.h>

/* In boxes, summed over the trials: some seconds of work. */
#define BUDGET 1e7

typedef struct shrinker {
    qd_trial trial;
    uint32_t *kept;
    uint32_t count;
    double spent;
    qd_verdict verdict;
} shrinker;

static qd_status judge(shrinker *self) {
    QD_TRY(qd_trial_build(&self->trial, &self->trial.model->spec));
    QD_TRY(qd_broad_verify(self->trial.broad, &self->verdict, NULL));
    const double count = self->trial.items.count;
    self->spent += count + (double)self->verdict.true_pairs / 16;
    if (!self->verdict.is_right) {
        self->count = self->trial.items.count;
        memcpy(self->kept, self->trial.items.items, self->count * sizeof *self->kept);
    }
    return QD_OK;
}

static qd_status try_without(shrinker *self, uint32_t first, uint32_t run) {
    qd_u32_array *items = &self->trial.items;
    items->count = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        if (i < first || i - first >= run) {
            items->items[items->count++] = self->kept[i];
        }
    }
    return judge(self);
}

static qd_status shrink(shrinker *self, qd_shrink_outcome *outcome) {
    QD_TRY(judge(self));
    if (self->verdict.is_right) {
        *outcome = QD_SHRUNK_NOT_ALONE;
        return QD_OK;
    }
    /* Most mistakes need only the two boxes that they are about. */
    if (self->verdict.fault_count > 0) {
        self->trial.items.items[0] = self->verdict.faults[0].pair.a;
        self->trial.items.items[1] = self->verdict.faults[0].pair.b;
        self->trial.items.count = 2;
        QD_TRY(judge(self));
    }
    *outcome = QD_SHRUNK_PARTLY;
    for (uint32_t run = self->count; self->spent < BUDGET;) {
        run = (qd_min_u32(run, self->count) + 1) / 2;
        const uint32_t before = self->count;
        for (uint32_t first = 0; first < self->count && self->spent < BUDGET;) {
            QD_TRY(try_without(self, first, run));
            first += self->verdict.is_right ? run : 0;
        }
        if (run <= 1 && self->count == before && self->spent < BUDGET) {
            *outcome = QD_SHRUNK_MINIMAL;
            break;
        }
    }
    return QD_OK;
}

qd_status qd_broad_shrink(const qd_broad *broad, uint32_t *items, uint32_t *count,
                          qd_shrink_outcome *outcome, qd_error *error) {
    shrinker self = {.kept = items, .count = broad->input.count};
    for (uint32_t item = 0; item < self.count; item++) {
        items[item] = item;
    }
    qd_status status = qd_trial_begin(&self.trial, broad);
    if (status == QD_OK) {
        status = shrink(&self, outcome);
    }
    qd_trial_end(&self.trial);
    *count = self.count;
    return qd_error_from(error, status);
}
