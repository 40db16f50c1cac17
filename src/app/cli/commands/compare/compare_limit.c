/* Keeps --limit: foresees who would pass it, and ends a plugin that does. */
#include "app/cli/commands/compare/compare.h"
#include "app/cli/terminal.h"
#include "app/os/process.h"

#include <math.h>

enum {
    FIRST_FORECAST = 2000, /* boxes */
    FORECAST_GROWTH = 4
};

#define CHECK_COST 10.0
/* Below this, a time says more about the clock and the allocator than about the algorithm. */
#define TELLING_MS 10.0
/* Each box meets this share of the rest, and this many, only where the work is quadratic. */
#define DENSE_SHARE 0.02
#define DENSE_TESTS 500.0
/* Time for a new process to get going. */
#define GRACE_MS 250.0

/* Times ever more of one frame's boxes, for as long as the way that the time grows promises an end
 * within the limit. If it does not, gives what all the frames would take were they like this one,
 * or with `is_alone` just this one; otherwise 0. */
static qd_status forecast_from(qd_comparison *self, const qd_spec *spec, const qd_cli_frame *model,
                               bool is_alone, double *total_ms, qd_error *error) {
    const qd_cli_frame *frames = is_alone ? model : self->frames.list.items;
    const uint32_t frame_count = is_alone ? 1 : self->frame_count;
    double ms = 0;
    *total_ms = 0;
    for (uint32_t count = FIRST_FORECAST; count < model->rows.count; count *= FORECAST_GROWTH) {
        const double before = ms;
        qd_broad_stats stats;
        QD_TRY(qd_compare_sample(self, spec, &model->rows, count, &ms, &stats, error));
        /* Tests can be counted, and so tell the growth without the noise of a clock. */
        const double tests_a_box = (double)stats.tests / count;
        /* Checking a pair costs more than finding it, which tells where nearly all boxes pair. */
        const double checking = 1 + CHECK_COST * (double)stats.pairs / count / count;
        const bool is_plugin = spec->algorithm->is_plugin;
        const bool is_quadratic = is_plugin
                                      ? before >= TELLING_MS && ms > 3 * FORECAST_GROWTH * before
                                      : tests_a_box > qd_max(count * DENSE_SHARE, DENSE_TESTS);
        double total = 0;
        for (uint32_t i = 0; i < frame_count; i++) {
            const double scale = (double)frames[i].rows.count / count;
            total += ms * checking * scale * (is_quadratic ? scale : 1);
        }
        if (is_quadratic && total > 1000 * self->settings->limit) {
            *total_ms = total;
            break;
        }
    }
    return QD_OK;
}

/* The largest frame may be the only heavy one, so it speaks for the rest only if another agrees. */
static qd_status forecast(qd_comparison *self, const qd_spec *spec, double *total_ms,
                          qd_error *error) {
    const qd_cli_frame *frames = self->frames.list.items;
    uint32_t largest = 0;
    for (uint32_t i = 0; i < self->frame_count; i++) {
        largest = frames[i].rows.count > frames[largest].rows.count ? i : largest;
    }
    QD_TRY(forecast_from(self, spec, &frames[largest], false, total_ms, error));
    if (*total_ms == 0 || self->frame_count < 2) {
        return QD_OK;
    }
    const uint32_t other = (largest + self->frame_count / 2) % self->frame_count;
    QD_TRY(forecast_from(self, spec, &frames[other], false, total_ms, error));
    return *total_ms > 0 ? QD_OK
                         : forecast_from(self, spec, &frames[largest], true, total_ms, error);
}

/* What is known of a broad phase before it is measured. */
typedef struct rehearsal {
    qd_spec_text spec;
    bool forecasts;
    double forecast_ms; /* 0 unless it is hopeless */
    double total_ms;    /* infinite if it was not run to the end */
    bool is_stopped;
} rehearsal;

/* Whatever the plugin prints, or a crash does, comes again when it is measured. */
static void rehearse_in_child(void *user, void *data) {
    qd_comparison *self = user;
    rehearsal *found = data;
    qd_spec spec;
    self->def.jobs = (qd_jobs){0}; /* the threads stayed in the parent */
    if (qd_spec_parse(found->spec.text, self->def.plugin, &spec, NULL) == QD_OK &&
        (!found->forecasts || forecast(self, &spec, &found->forecast_ms, NULL) == QD_OK) &&
        found->forecast_ms == 0) {
        (void)qd_compare_total(self, &spec, INFINITY, &found->total_ms, NULL);
    }
}

/* Nothing can interrupt a plugin that never calls back, so it first runs in a process of its own,
 * which an alarm ends. */
static qd_status rehearse_plugin(qd_comparison *self, const qd_spec *spec, double most_ms,
                                 bool forecasts, rehearsal *found, qd_error *error) {
    *found = (rehearsal){qd_spec_format(spec), forecasts, .total_ms = INFINITY};
    return qd_process_try(rehearse_in_child, self, found, sizeof *found, most_ms + GRACE_MS,
                          &found->is_stopped, error);
}

qd_status qd_compare_screen(qd_comparison *comparison, qd_contender *contender, qd_error *error) {
    if (!contender->spec.algorithm->is_plugin) {
        return forecast(comparison, &contender->spec, &contender->skipped_ms, error);
    }
    const double limit_ms = 1000 * comparison->settings->limit;
    rehearsal found = {.total_ms = INFINITY};
    QD_TRY(rehearse_plugin(comparison, &contender->spec, limit_ms, true, &found, error));
    contender->is_stopped = found.is_stopped;
    contender->skipped_ms = found.is_stopped ? limit_ms + GRACE_MS : found.forecast_ms;
    return QD_OK;
}

qd_status qd_compare_reconsider(qd_comparison *comparison, qd_contender *contender, double most_ms,
                                qd_error *error) {
    if (contender->skipped_ms == 0 || (contender->is_stopped && contender->skipped_ms > most_ms)) {
        return QD_OK;
    }
    rehearsal found = {.total_ms = INFINITY};
    qd_progress_show(qd_spec_format(&contender->spec).text, 0, 1);
    QD_TRY(contender->spec.algorithm->is_plugin
               ? rehearse_plugin(comparison, &contender->spec, most_ms, false, &found, error)
               : qd_compare_total(comparison, &contender->spec, most_ms, &found.total_ms, error));
    return found.total_ms < most_ms ? qd_compare_measure(comparison, contender, INFINITY, error)
                                    : QD_OK;
}
