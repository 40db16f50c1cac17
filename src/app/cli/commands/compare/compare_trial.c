#include "app/cli/commands/compare/compare.h"
#include "app/cli/terminal.h"
#include "base/jobs.h"

#include <math.h>

enum {
    ENOUGH_SAMPLES = 50,
    GLANCE_FRAMES = 16
};

/* A short run is repeated for this long, to steady its median. */
#define ENOUGH_MS 100.0
#define GLANCE_MS 40.0
#define RETIME_BELOW_MS 600.0

typedef struct deadline {
    double at_ms;
} deadline;

static bool is_past(void *user) {
    return qd_clock_ms() > ((const deadline *)user)->at_ms;
}

static qd_status create(const qd_comparison *self, const qd_spec *spec, deadline *end,
                        qd_broad **broad, qd_error *error) {
    const qd_spec_text name = qd_spec_format(spec);
    qd_broad_def def = self->def;
    def.algorithm = name.text;
    def.interrupt = end != NULL ? (qd_interrupt){is_past, end} : (qd_interrupt){0};
    return qd_broad_create(&def, broad, error);
}

static qd_status time_frame(const qd_cli_frame *frame, qd_broad *broad, double *ms,
                            qd_error *error) {
    const double start = qd_clock_ms();
    QD_TRY(qd_cli_frame_build(frame, broad, error));
    QD_TRY(qd_broad_count_pairs(broad, error));
    *ms = qd_clock_ms() - start;
    return QD_OK;
}

/* The frame's first boxes may be unlike the rest. */
qd_status qd_compare_sample(qd_comparison *comparison, const qd_spec *spec,
                            const qd_box_frame *rows, uint32_t count, double *ms,
                            qd_broad_stats *stats, qd_error *error) {
    qd_box *boxes = qd_allocate(&comparison->memory, count, sizeof *boxes);
    if (boxes == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = rows->boxes[qd_lane_share(rows->count, i, count).begin];
    }
    qd_broad *broad;
    qd_status status = create(comparison, spec, NULL, &broad, error);
    if (status == QD_OK) {
        status =
            time_frame(&(qd_cli_frame){.rows = {.count = count, .boxes = boxes}}, broad, ms, error);
        *stats = *qd_broad_get_stats(broad);
    }
    qd_broad_destroy(broad);
    qd_free(&comparison->memory, boxes);
    return status;
}

static qd_status check_frame(qd_comparison *self, qd_contender *contender, uint32_t number,
                             qd_broad *broad, qd_error *error) {
    qd_truth **truth = &self->truths.items[number];
    if (*truth == NULL) {
        QD_TRY(qd_truth_create(broad, truth, error));
    }
    /* Brute force is slow, and has no structure to go wrong; the count is check enough. */
    if (contender->spec.algorithm->is_quadratic && number > 0 &&
        qd_broad_get_stats(broad)->pairs == qd_truth_pairs(*truth)) {
        return QD_OK;
    }
    qd_verdict verdict;
    QD_TRY(qd_truth_check(*truth, broad, &verdict, error));
    if (verdict.is_right) {
        return QD_OK;
    }
    contender->is_wrong = self->cli->check_failed = true;
    contender->fault = qd_fault_file_at(self->has_written_fault ? NULL : self->settings->fault);
    self->has_written_fault = true;
    qd_cli_frame *frame = &self->frames.list.items[number];
    const qd_names names = qd_cli_frame_names(frame);
    return qd_cli_report_fault(broad, &verdict, &names, qd_cli_frame_place(frame).text,
                               &contender->fault, error);
}

static void take_figures(qd_contender *contender, const qd_broad_stats *stats) {
    contender->tests += stats->tests;
    contender->bytes = stats->bytes > contender->bytes ? stats->bytes : contender->bytes;
}

/* One run through the frames, on a new broad phase. */
typedef struct pass {
    const qd_spec *spec;
    uint32_t frame_count;
    deadline *end;           /* may be NULL */
    qd_contender *contender; /* if not NULL, it is checked and gets the figures */
    double limit_ms;         /* for the contender */
    double spent_ms;
    double *quickest_ms; /* lowered to the time of each whole pass; may be NULL */
} pass;

static qd_status run_frames(qd_comparison *self, pass *run, qd_broad *broad, qd_error *error) {
    qd_contender *contender = run->contender;
    uint64_t first_allocations = 0;
    double spent_ms = 0;
    for (uint32_t i = 0; i < run->frame_count; i++) {
        double ms;
        QD_TRY(time_frame(&self->frames.list.items[i], broad, &ms, error));
        spent_ms += ms;
        /* The first of many frames pays for the memory, and says nothing of a steady step. */
        if ((i > 0 || run->frame_count == 1) && !QD_ARRAY_PUSH(&self->memory, &self->samples, ms)) {
            return QD_FAIL_MEMORY(error);
        }
        if (contender == NULL) {
            continue;
        }
        if (spent_ms > run->limit_ms && i > 0 && 2 * i < run->frame_count && !contender->is_wrong) {
            contender->skipped_ms = spent_ms / (i + 1) * run->frame_count;
            return QD_OK;
        }
        const qd_broad_stats *stats = qd_broad_get_stats(broad);
        first_allocations = i == 0 && run->frame_count > 1 ? stats->allocations : first_allocations;
        contender->allocations = stats->allocations - first_allocations;
        take_figures(contender, stats);
        const qd_box_frame *rows = &self->frames.list.items[i].rows;
        uint64_t pairs = stats->pairs;
        QD_TRY(rows->layers != NULL
                   ? qd_box_frame_count_pairs(rows, broad, QD_TOUCHING_YES, &pairs, error)
                   : QD_OK);
        contender->pairs += pairs;
        qd_progress_show(qd_spec_format(run->spec).text, i, run->frame_count);
        if (!contender->is_wrong) {
            QD_TRY(check_frame(self, contender, i, broad, error));
        }
    }
    run->spent_ms += spent_ms;
    if (run->quickest_ms != NULL) {
        *run->quickest_ms = qd_min(*run->quickest_ms, spent_ms);
    }
    return QD_OK;
}

static qd_status run_passes(qd_comparison *self, pass run, double enough_ms, qd_timing *timing,
                            qd_error *error) {
    self->samples.count = 0;
    do {
        qd_broad *broad;
        QD_TRY(create(self, run.spec, run.end, &broad, error));
        const qd_status status = run_frames(self, &run, broad, error);
        qd_broad_destroy(broad);
        QD_TRY(status);
        if (run.contender != NULL && run.contender->skipped_ms > 0) {
            break;
        }
        run.contender = NULL;
    } while (run.spent_ms < enough_ms && self->samples.count < ENOUGH_SAMPLES);
    *timing = qd_timing_of(self->samples.items, self->samples.count);
    return QD_OK;
}

qd_status qd_compare_measure(qd_comparison *comparison, qd_contender *contender, double limit_ms,
                             qd_error *error) {
    *contender = (qd_contender){.spec = contender->spec, .total_ms = INFINITY};
    const uint32_t frames = comparison->frame_count;
    const pass run = {.spec = &contender->spec,
                      .frame_count = frames,
                      .contender = contender,
                      .limit_ms = limit_ms,
                      .quickest_ms = &contender->total_ms};
    QD_TRY(run_passes(comparison, run, ENOUGH_MS, &contender->ms, error));
    contender->tests = (contender->tests + frames / 2) / frames;
    contender->pairs = (contender->pairs + frames / 2) / frames;
    return QD_OK;
}

qd_status qd_compare_enter(qd_comparison *comparison, const qd_spec *spec, qd_error *error) {
    if (!QD_ARRAY_PUSH(&comparison->memory, &comparison->contenders,
                       (qd_contender){.spec = *spec})) {
        return QD_FAIL_MEMORY(error);
    }
    qd_contender *contender = &comparison->contenders.items[comparison->contenders.count - 1];
    QD_TRY(qd_compare_screen(comparison, contender, error));
    return contender->skipped_ms > 0
               ? QD_OK
               : qd_compare_measure(comparison, contender, 1000 * comparison->settings->limit,
                                    error);
}

qd_status qd_compare_total(qd_comparison *comparison, const qd_spec *spec, double most_ms,
                           double *ms, qd_error *error) {
    deadline end = {qd_clock_ms() + most_ms};
    qd_timing timing;
    *ms = INFINITY;
    const pass run = {
        .spec = spec, .frame_count = comparison->frame_count, .end = &end, .quickest_ms = ms};
    const qd_status status = run_passes(comparison, run, 0, &timing, error);
    return status == QD_INTERRUPTED ? QD_OK : status;
}

qd_status qd_compare_retime(qd_comparison *comparison, qd_contender *contender, qd_error *error) {
    if (contender->skipped_ms > 0 ||
        contender->ms.median * comparison->frame_count > RETIME_BELOW_MS) {
        return QD_OK;
    }
    qd_timing again;
    const pass run = {.spec = &contender->spec,
                      .frame_count = comparison->frame_count,
                      .quickest_ms = &contender->total_ms};
    QD_TRY(run_passes(comparison, run, ENOUGH_MS, &again, error));
    contender->ms = again.median < contender->ms.median ? again : contender->ms;
    return QD_OK;
}

qd_status qd_compare_glance(qd_comparison *comparison, const qd_spec *spec, double most_ms,
                            double *ms, qd_error *error) {
    const uint32_t frames = qd_min_u32(comparison->frame_count, GLANCE_FRAMES);
    deadline end = {qd_clock_ms() + most_ms * frames + 4 * GLANCE_MS};
    qd_timing timing = {0};
    const pass run = {.spec = spec, .frame_count = frames, .end = &end};
    const qd_status status = run_passes(comparison, run, GLANCE_MS, &timing, error);
    *ms = status == QD_OK ? timing.median : INFINITY;
    return status == QD_INTERRUPTED ? QD_OK : status;
}
