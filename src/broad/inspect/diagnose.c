#include "broad/inspect/suspects.h"
#include "broad/inspect/trial.h"
#include "broad/pairs/search.h"

#include <string.h>

enum {
    FEW_TESTS = 2000,    /* too few to be worth saving */
    FEW_BOXES = 200,     /* so few that any algorithm will do */
    CELL_COST = 16,      /* in tests: making and visiting a cell */
    CROWDED = 200,       /* wasted tests a box */
    CELL_TOO_LARGE = 16, /* times the spacing */
    CELL_TOO_SMALL = 4,  /* times smaller than a box */
    LEAST_OVER_SHARE = 2 /* a costly group causes this many times its share of the work */
};

#define COSTLY_SHARE 0.2
#define COSTLY_SETTING_SHARE 0.5

typedef struct analysis {
    qd_broad *broad;
    qd_diagnosis *diagnosis;
    qd_suspects suspects;
    qd_trial trial;
} analysis;

static bool count_cell(void *user, const qd_cell *cell) {
    (void)cell;
    ((qd_broad_cost *)user)->cells++;
    return true;
}

/* What a new broad phase does with the boxes, but for those suspected of `left_out`. */
static qd_status measure(analysis *self, const qd_spec *spec, qd_cause left_out,
                         qd_broad_cost *result) {
    qd_u32_array *items = &self->trial.items;
    items->count = 0;
    for (uint32_t item = 0; item < self->suspects.count; item++) {
        if (left_out == QD_CAUSE_NONE || self->suspects.items[item].cause != left_out) {
            items->items[items->count++] = item;
        }
    }
    QD_TRY(qd_trial_build(&self->trial, spec));
    qd_pair_search search = {.is_rough = true};
    QD_TRY(qd_pair_search_run(self->trial.broad, &search));
    *result = (qd_broad_cost){search.tests, 0};
    qd_broad_cells(self->trial.broad, QD_BOX_EVERYWHERE, count_cell, result);
    return QD_OK;
}

static double share_saved(uint64_t with, uint64_t without) {
    return without < with ? (double)(with - without) / (double)with : 0;
}

static void add_finding(qd_diagnosis *diagnosis, const qd_finding *finding) {
    uint32_t hole = diagnosis->finding_count++;
    for (; hole > 0; hole--) {
        const qd_finding *before = &diagnosis->findings[hole - 1];
        if (before->is_costly != finding->is_costly ? before->is_costly
                                                    : before->share >= finding->share) {
            break;
        }
        diagnosis->findings[hole] = *before;
    }
    diagnosis->findings[hole] = *finding;
}

static double badness(const analysis *self, qd_cause cause, uint32_t item) {
    if (cause == QD_CAUSE_OUTLIER) {
        const qd_vec2 gap =
            qd_box_gap(qd_broad_box(self->broad, item), self->suspects.survey.middle);
        return hypot(gap.x, gap.y); /* its square may overflow */
    }
    if (cause == QD_CAUSE_PILE) {
        return -qd_length(
            qd_sub(qd_box_centre(qd_broad_box(self->broad, item)), self->suspects.pile));
    }
    return (double)self->suspects.items[item].tests + self->suspects.items[item].overlaps;
}

/* Counts the items suspected of `cause`, and lists the worst. */
static void list_worst(const analysis *self, qd_cause cause, qd_finding *finding) {
    uint32_t count = 0;
    for (uint32_t item = 0; item < self->suspects.count; item++) {
        if (self->suspects.items[item].cause != cause) {
            continue;
        }
        const double score = badness(self, cause, item);
        uint32_t hole = qd_min_u32(count++, QD_WORST_LISTED);
        for (; hole > 0 && badness(self, cause, finding->worst[hole - 1]) < score; hole--) {
            if (hole < QD_WORST_LISTED) {
                finding->worst[hole] = finding->worst[hole - 1];
            }
        }
        if (hole < QD_WORST_LISTED) {
            finding->worst[hole] = item;
        }
    }
    finding->worst_count = qd_min_u32(count, QD_WORST_LISTED);
    finding->boxes = count;
    if (count > 0) {
        const uint32_t first = finding->worst[0];
        finding->first_tests = self->suspects.items[first].tests;
        finding->first_overlaps = self->suspects.items[first].overlaps;
        finding->first_distance = badness(self, QD_CAUSE_OUTLIER, first);
    }
}

static qd_status examine_group(analysis *self, qd_cause cause, qd_broad_cost whole) {
    qd_finding finding = {.cause = cause};
    list_worst(self, cause, &finding);
    if (finding.boxes == 0) {
        return QD_OK;
    }
    qd_broad_cost without;
    QD_TRY(measure(self, &self->broad->spec, cause, &without));
    finding.share = share_saved(whole.tests, without.tests);
    const double fair_share = (double)finding.boxes / self->suspects.count;
    const bool is_heavy = whole.tests > (uint64_t)CROWDED / 2 * self->suspects.count;
    finding.is_costly =
        finding.share >= COSTLY_SHARE && whole.tests > FEW_TESTS &&
        (finding.share >= LEAST_OVER_SHARE * fair_share || is_heavy || cause == QD_CAUSE_PILE);
    add_finding(self->diagnosis, &finding);
    return QD_OK;
}

/* Whether a cell size is far off on its face, whatever it costs. */
static bool is_far_off(const analysis *self, const qd_spec *usual) {
    const qd_spec *spec = &self->broad->spec;
    const int cell = qd_spec_find(spec, "cell");
    return cell >= 0 && spec->parameters[cell] != usual->parameters[cell] &&
           (spec->parameters[cell] > CELL_TOO_LARGE * self->suspects.survey.spacing ||
            spec->parameters[cell] * CELL_TOO_SMALL < self->suspects.usual_side);
}

static qd_status examine_settings(analysis *self, qd_broad_cost whole) {
    const qd_spec *spec = &self->broad->spec;
    qd_spec usual = qd_spec_at(spec->index, self->broad->setup.plugin);
    usual.cache = spec->cache;
    if (strcmp(qd_spec_format(spec).text, qd_spec_format(&usual).text) == 0) {
        return QD_OK;
    }
    qd_broad_cost better;
    QD_TRY(measure(self, &usual, QD_CAUSE_NONE, &better));
    qd_finding finding = {.cause = QD_CAUSE_PARAMETER, .cost = whole, .usual_cost = better};
    const uint64_t work = whole.tests + CELL_COST * whole.cells;
    finding.share = share_saved(work, better.tests + CELL_COST * better.cells);
    finding.is_costly = finding.share >= COSTLY_SETTING_SHARE && work > FEW_TESTS;
    if (finding.is_costly || is_far_off(self, &usual)) {
        add_finding(self->diagnosis, &finding);
    }
    return QD_OK;
}

/* For when the tests are many and no few boxes are to blame. */
static qd_status examine_waste(analysis *self) {
    const qd_suspects *suspects = &self->suspects;
    const bool is_brute = self->broad->spec.algorithm->is_quadratic;
    const uint64_t wasted =
        suspects->tests > suspects->pairs ? suspects->tests - suspects->pairs : 0;
    if (is_brute ? suspects->count <= FEW_BOXES : wasted <= (uint64_t)CROWDED * suspects->count) {
        return QD_OK;
    }
    qd_pair_search rough = {.is_rough = true};
    QD_TRY(qd_pair_search_run(self->broad, &rough));
    const bool is_blurred = !is_brute && rough.pairs > suspects->pairs + wasted / 2;
    qd_finding finding = {.cause = is_brute     ? QD_CAUSE_BRUTE_FORCE
                                   : is_blurred ? QD_CAUSE_ROUNDING
                                                : QD_CAUSE_CROWDING,
                          .share = share_saved(suspects->tests, suspects->pairs),
                          .is_costly = true};
    if (!is_brute) {
        list_worst(self, QD_CAUSE_NONE, &finding);
    }
    add_finding(self->diagnosis, &finding);
    return QD_OK;
}

static qd_status examine(analysis *self) {
    qd_diagnosis *diagnosis = self->diagnosis;
    diagnosis->uncached = self->broad->is_packed ? 0 : self->broad->cache.members;
    if (diagnosis->uncached > 0) {
        QD_TRY(qd_trial_build(&self->trial, &self->broad->spec));
    }
    QD_TRY(qd_suspects_find(diagnosis->uncached > 0 ? self->trial.broad : self->broad,
                            &self->suspects));
    diagnosis->tests = self->suspects.tests;
    diagnosis->pairs = self->suspects.pairs;
    diagnosis->usual_side = self->suspects.usual_side;
    diagnosis->pile = self->suspects.pile;
    if (self->broad->algorithm->cells != NULL) {
        qd_broad_cost whole;
        QD_TRY(measure(self, &self->broad->spec, QD_CAUSE_NONE, &whole));
        for (qd_cause cause = QD_CAUSE_LONG_BOXES; cause <= QD_CAUSE_OUTLIER; cause++) {
            QD_TRY(examine_group(self, cause, whole));
        }
        QD_TRY(examine_settings(self, whole));
    }
    if (!diagnosis->findings[0].is_costly) {
        QD_TRY(examine_waste(self));
    }
    diagnosis->cause =
        diagnosis->findings[0].is_costly ? diagnosis->findings[0].cause : QD_CAUSE_NONE;
    return QD_OK;
}

qd_status qd_broad_diagnose(qd_broad *broad, qd_diagnosis *diagnosis, qd_error *error) {
    *diagnosis = (qd_diagnosis){0};
    analysis self = {.broad = broad, .diagnosis = diagnosis};
    qd_status status = qd_trial_begin(&self.trial, broad);
    self.suspects.items = qd_allocate(&self.trial.memory, broad->input.count, sizeof(qd_suspect));
    if (status == QD_OK) {
        status = self.suspects.items != NULL ? examine(&self) : QD_ERROR_MEMORY;
    }
    qd_free(&self.trial.memory, self.suspects.items);
    qd_trial_end(&self.trial);
    return qd_error_from(error, status);
}
