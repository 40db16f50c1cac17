/* Sweeps one parameter at a time, keeping the best value of each for the next. */
#include "app/cli/commands/compare/compare.h"
#include "app/cli/terminal.h"
#include "geom/survey.h"

#include <string.h>

static const double LEAVES[] = {8, 16, 32, 48, 64, 96, 128, 192, 256, 512};
static const double DEPTHS[] = {3, 4, 5, 6, 8, 12, 16, 48};
static const double CELLS[] = {0.5, 1, 1.4, 2, 2.8, 4, 8, 16}; /* times a box's size */

/* A value must win by this much, since timings are noisy and the default suits more data. */
#define CLEAR_GAIN 0.95
/* A trial is cut off at this many times the best so far. */
#define HOPELESS 5

typedef struct sweep {
    const double *values;
    size_t count;
    double unit;
} sweep;

static sweep sweep_for(const qd_comparison *comparison, const char *key) {
    if (strcmp(key, "leaf") == 0) {
        return (sweep){LEAVES, QD_COUNT_OF(LEAVES), 1};
    }
    if (strcmp(key, "depth") == 0) {
        return (sweep){DEPTHS, QD_COUNT_OF(DEPTHS), 1};
    }
    const qd_box_frame *rows = &comparison->frames.list.items[comparison->frame_count / 2].rows;
    const qd_survey survey = qd_survey_of(rows->boxes, qd_bounds_in_array, 0, rows->count);
    const double size = qd_max(survey.large_size.x, survey.large_size.y);
    return (sweep){CELLS, QD_COUNT_OF(CELLS), size > 0 ? size : survey.spacing};
}

/* To three digits, so that the answer is easy to type. */
static double tidy(double value) {
    char digits[32];
    const int length = snprintf(digits, sizeof digits, "%.3g", value);
    return qd_number_parse(digits, (size_t)length, &value) ? value : 0;
}

static qd_status sweep_parameter(qd_comparison *comparison, uint32_t place, qd_spec *best,
                                 double *best_ms, qd_error *error) {
    const qd_parameter *parameter = &best->algorithm->parameters[place];
    const sweep range = sweep_for(comparison, parameter->key);
    for (size_t i = 0; i < range.count; i++) {
        qd_spec trial = *best;
        const double value = trial.parameters[place] = tidy(range.values[i] * range.unit);
        if (value == best->parameters[place] || value < parameter->least ||
            value > parameter->most) {
            continue;
        }
        qd_progress_show(qd_spec_format(&trial).text, i, range.count);
        double ms;
        QD_TRY(qd_compare_glance(comparison, &trial, HOPELESS * *best_ms, &ms, error));
        if (ms < CLEAR_GAIN * *best_ms) {
            /* Time both again, back to back: the machine may simply have got quieter. */
            double old_ms;
            QD_TRY(qd_compare_glance(comparison, best, INFINITY, &old_ms, error));
            *best_ms = qd_min(*best_ms, old_ms);
        }
        if (ms < CLEAR_GAIN * *best_ms) {
            *best = trial;
            *best_ms = ms;
        }
    }
    return QD_OK;
}

qd_status qd_compare_tune(qd_comparison *comparison, uint32_t contender, qd_error *error) {
    const qd_spec start = comparison->contenders.items[contender].spec;
    if (start.algorithm->parameter_count == 0 ||
        comparison->contenders.items[contender].skipped_ms > 0) {
        return QD_OK;
    }
    qd_spec best = start;
    double best_ms;
    QD_TRY(qd_compare_glance(comparison, &best, INFINITY, &best_ms, error));
    for (uint32_t place = 0; place < start.algorithm->parameter_count; place++) {
        QD_TRY(sweep_parameter(comparison, place, &best, &best_ms, error));
    }
    if (strcmp(qd_spec_format(&best).text, qd_spec_format(&start).text) == 0) {
        return QD_OK;
    }
    return qd_compare_enter(comparison, &best, error);
}
