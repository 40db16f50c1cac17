#include "broad/inspect/suspects.h"
#include "broad/inspect/trial.h"
#include "broad/pairs/search.h"
#include "broad/wording.h"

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

typedef struct doctor {
    qd_broad *broad;
    const qd_names *names;
    qd_diagnosis *diagnosis;
    qd_suspects suspects;
    qd_trial trial;
} doctor;

typedef struct effort {
    uint64_t tests, cells;
} effort;

static bool count_cell(void *user, const qd_region *region) {
    (void)region;
    ((effort *)user)->cells++;
    return true;
}

/* What a new broad phase does with the boxes, but for those suspected of `left_out`. */
static qd_status measure(doctor *self, const qd_spec *spec, qd_cause left_out, effort *result) {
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
    *result = (effort){search.tests, 0};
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

static double badness(const doctor *self, qd_cause cause, uint32_t item) {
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

/* Lists the worst of the items suspected of `cause`, and returns how many there are in all. */
static uint32_t list_worst(const doctor *self, qd_cause cause, qd_finding *finding) {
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
    return count;
}

static void word_worst(const doctor *self, const qd_finding *finding, qd_text *text) {
    const uint32_t item = finding->worst[0];
    qd_text_add(text, finding->worst_count == 1 ? " It is box " : " The worst are boxes ");
    qd_word_items(text, self->names, finding->worst, finding->worst_count);
    qd_text_add(text, finding->worst_count == 1 ? ", which is " : "; the first is ");
    if (finding->cause == QD_CAUSE_OUTLIER) {
        qd_text_add(text, "%s away from the middle of the rest.",
                    qd_word_length(badness(self, finding->cause, item)).text);
        return;
    }
    const qd_vec2 size = qd_box_size(qd_broad_box(self->broad, item));
    qd_text_add(text, "%s by %s, overlaps ", qd_word_length(size.x).text,
                qd_word_length(size.y).text);
    qd_word_count(text, self->suspects.items[item].overlaps, "box", "boxes");
    qd_text_add(text, " and takes part in ");
    qd_word_count(text, self->suspects.items[item].tests, "test.", "tests.");
}

typedef struct group {
    qd_cause cause;
    const char *one, *many;
    const char *advice;
} group;

static const group GROUPS[] = {
    {QD_CAUSE_LONG_BOXES, "long, thin box, such as a wall,", "long, thin boxes, such as walls,",
     "Cut long boxes into shorter pieces, or try the bvh broad phase, which files each box once."},
    {QD_CAUSE_LARGE_BOXES, "very large box", "very large boxes",
     "Try the bvh broad phase, which files each box once, or test the largest boxes yourself."},
    {QD_CAUSE_PILE, "box", "boxes in a pile on one spot",
     "No algorithm can part boxes that overlap. Spread them out, or leave out those that are not "
     "in play: pooled objects parked on one spot are a usual cause."},
    {QD_CAUSE_OUTLIER, "far outlier", "far outliers",
     "Remove or clamp what has left the world, or allow a greater depth."},
};

static qd_status examine_group(doctor *self, const group *kind, effort whole) {
    qd_finding finding = {.cause = kind->cause};
    const uint32_t count = list_worst(self, kind->cause, &finding);
    if (count == 0) {
        return QD_OK;
    }
    effort without;
    QD_TRY(measure(self, &self->broad->spec, kind->cause, &without));
    finding.share = share_saved(whole.tests, without.tests);
    const double fair_share = (double)count / self->suspects.count;
    const bool is_heavy = whole.tests > (uint64_t)CROWDED / 2 * self->suspects.count;
    finding.is_costly = finding.share >= COSTLY_SHARE && whole.tests > FEW_TESTS &&
                        (finding.share >= LEAST_OVER_SHARE * fair_share || is_heavy ||
                         kind->cause == QD_CAUSE_PILE);

    qd_text text = qd_text_over(finding.what, sizeof finding.what);
    qd_word_count(&text, count, kind->one, kind->many);
    if (kind->cause == QD_CAUSE_PILE) {
        qd_text_add(&text, ", at x %s and y %s,", qd_word_length(self->suspects.pile.x).text,
                    qd_word_length(self->suspects.pile.y).text);
    }
    qd_text_add(&text, " cause%s %s of the tests.", count == 1 ? "s" : "",
                qd_word_share(finding.share).text);
    word_worst(self, &finding, &text);
    text = qd_text_over(finding.advice, sizeof finding.advice);
    const bool has_bvh = strcmp(self->broad->spec.name, "bvh") == 0;
    const bool is_size = kind->cause == QD_CAUSE_LONG_BOXES || kind->cause == QD_CAUSE_LARGE_BOXES;
    qd_text_add(&text, "%s",
                has_bvh && is_size ? "Cut such boxes into smaller pieces." : kind->advice);
    add_finding(self->diagnosis, &finding);
    return QD_OK;
}

/* Returns whether a cell size is far off on its face, whatever it costs. */
static bool word_setting(const doctor *self, const qd_spec *usual, qd_text *text) {
    const qd_spec *spec = &self->broad->spec;
    const int cell = qd_spec_find(spec, "cell");
    if (cell >= 0 && spec->parameters[cell] != usual->parameters[cell]) {
        const double size = spec->parameters[cell];
        const double side = self->suspects.usual_side;
        qd_text_add(text, "The cell size, %s, is too %s for boxes about %s across.",
                    qd_word_length(size).text, size > side ? "large" : "small",
                    qd_word_length(side).text);
        return size > CELL_TOO_LARGE * self->suspects.survey.spacing ||
               size * CELL_TOO_SMALL < side;
    }
    qd_text_add(text, "The parameters of %s do not suit these boxes.", qd_spec_format(spec).text);
    return false;
}

static qd_status examine_settings(doctor *self, effort whole) {
    const qd_spec *spec = &self->broad->spec;
    qd_spec usual = qd_spec_at(spec->index, self->broad->setup.plugin);
    usual.cache = spec->cache;
    if (strcmp(qd_spec_format(spec).text, qd_spec_format(&usual).text) == 0) {
        return QD_OK;
    }
    effort better;
    QD_TRY(measure(self, &usual, QD_CAUSE_NONE, &better));
    qd_finding finding = {.cause = QD_CAUSE_PARAMETER};
    const uint64_t work = whole.tests + CELL_COST * whole.cells;
    finding.share = share_saved(work, better.tests + CELL_COST * better.cells);
    finding.is_costly = finding.share >= COSTLY_SETTING_SHARE && work > FEW_TESTS;
    qd_text text = qd_text_over(finding.what, sizeof finding.what);
    if (!word_setting(self, &usual, &text) && !finding.is_costly) {
        return QD_OK;
    }
    qd_text_add(&text, " That takes %s tests in %s cells, against %s in %s by default.",
                qd_number_grouped(whole.tests).text, qd_number_grouped(whole.cells).text,
                qd_number_grouped(better.tests).text, qd_number_grouped(better.cells).text);
    text = qd_text_over(finding.advice, sizeof finding.advice);
    qd_text_add(&text, "Try plain %s, or let compare --tune find the best values.", spec->name);
    add_finding(self->diagnosis, &finding);
    return QD_OK;
}

/* For when the tests are many and no few boxes are to blame. */
static qd_status examine_waste(doctor *self) {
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
    qd_finding finding = {.cause = is_brute ? QD_CAUSE_BRUTE_FORCE : QD_CAUSE_CROWDING,
                          .share = share_saved(suspects->tests, suspects->pairs),
                          .is_costly = true};
    qd_text text = qd_text_over(finding.what, sizeof finding.what);
    qd_text_add(&text, "%s: %s of the tests find nothing.",
                is_brute     ? "Brute force tests every box against every other"
                : is_blurred ? "Many boxes lie so far from the rest that floats cannot part them"
                             : "The structure parts these boxes poorly",
                qd_word_share(finding.share).text);
    if (!is_brute && list_worst(self, QD_CAUSE_NONE, &finding) > 0) {
        word_worst(self, &finding, &text);
    }
    text = qd_text_over(finding.advice, sizeof finding.advice);
    qd_text_add(&text, is_blurred ? "Give each distant group a broad phase of its own."
                                  : "Try the auto broad phase, or let compare find the fastest.");
    add_finding(self->diagnosis, &finding);
    return QD_OK;
}

static qd_status examine(doctor *self) {
    qd_diagnosis *diagnosis = self->diagnosis;
    diagnosis->uncached = self->broad->is_packed ? 0 : self->broad->cache.members;
    if (diagnosis->uncached > 0) {
        QD_TRY(qd_trial_build(&self->trial, &self->broad->spec));
    }
    QD_TRY(qd_suspects_find(diagnosis->uncached > 0 ? self->trial.broad : self->broad,
                            &self->suspects));
    diagnosis->tests = self->suspects.tests;
    diagnosis->pairs = self->suspects.pairs;
    if (self->broad->spec.algorithm->cells != NULL) {
        effort whole;
        QD_TRY(measure(self, &self->broad->spec, QD_CAUSE_NONE, &whole));
        for (size_t i = 0; i < QD_COUNT_OF(GROUPS); i++) {
            QD_TRY(examine_group(self, &GROUPS[i], whole));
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

qd_status qd_broad_diagnose(qd_broad *broad, const qd_names *names, qd_diagnosis *diagnosis,
                            qd_error *error) {
    *diagnosis = (qd_diagnosis){0};
    doctor self = {.broad = broad, .names = names, .diagnosis = diagnosis};
    qd_status status = qd_trial_begin(&self.trial, broad);
    self.suspects.items = qd_allocate(&self.trial.memory, broad->input.count, sizeof(qd_suspect));
    if (status == QD_OK) {
        status = self.suspects.items != NULL ? examine(&self) : QD_ERROR_MEMORY;
    }
    qd_free(&self.trial.memory, self.suspects.items);
    qd_trial_end(&self.trial);
    return qd_error_from(error, status);
}

void qd_diagnosis_describe(const qd_diagnosis *diagnosis, qd_text *text) {
    if (diagnosis->uncached > 0) {
        qd_text_add(text, "The stationary cache answers for ");
        qd_word_count(text, diagnosis->uncached, "box", "boxes");
        qd_text_add(text, "; what follows is the work without it.\n");
    }
    if (diagnosis->tests > 0) {
        qd_word_count(text, diagnosis->tests, "test found ", "tests found ");
    } else {
        qd_text_add(text, "It found ");
    }
    qd_word_count(text, diagnosis->pairs, "pair.\n", "pairs.\n");
    if (diagnosis->cause == QD_CAUSE_NONE) {
        qd_text_add(text, "Nothing here wastes much work.\n");
    }
    for (uint32_t i = 0; i < diagnosis->finding_count; i++) {
        const qd_finding *finding = &diagnosis->findings[i];
        if (finding->is_costly) {
            qd_text_add(text, "%s\nWhat to try: %s\n", finding->what, finding->advice);
        } else {
            qd_text_add(text, "Worth knowing: %s\n", finding->what);
            if (i == 0) {
                qd_text_add(text, "What to try, should that grow: %s\n", finding->advice);
            }
        }
    }
}

const char *qd_cause_name(qd_cause cause) {
    static const char *const names[] = {"none", "brute-force", "long-boxes", "large-boxes",
                                        "pile", "outlier",     "parameter",  "crowding"};
    return names[cause];
}
