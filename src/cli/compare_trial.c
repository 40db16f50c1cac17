#include "cli/compare.h"
#include "cli/terminal.h"

enum {
    FIRST_FORECAST = 2000, /* boxes */
    FORECAST_GROWTH = 4,
    ENOUGH_SAMPLES = 50,
    GLANCE_FRAMES = 16
};

/* A short run is repeated for this long, to steady its median. */
#define ENOUGH_MS 100.0
#define GLANCE_MS 40.0
#define RETIME_BELOW_MS 600.0
#define CHECK_COST 10.0
/* Below this, a time says more about the clock and the allocator than about the algorithm. */
#define TELLING_MS 10.0
/* Each box meets this share of the rest, and this many, only where the work is quadratic. */
#define DENSE_SHARE 0.02
#define DENSE_TESTS 500.0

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

/* Times `count` boxes from all through the frame, since its first ones may be unlike the rest. */
static qd_status time_sample(qd_comparison *self, const qd_spec *spec, const qd_box_frame *rows,
                             uint32_t count, double *ms, qd_broad_stats *stats, qd_error *error) {
    qd_box *boxes = qd_allocate(&self->memory, count, sizeof *boxes);
    if (boxes == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = rows->boxes[qd_lane_share(rows->count, i, count).begin];
    }
    qd_broad *broad;
    qd_status status = create(self, spec, NULL, &broad, error);
    if (status == QD_OK) {
        status =
            time_frame(&(qd_cli_frame){.rows = {.count = count, .boxes = boxes}}, broad, ms, error);
        *stats = *qd_broad_get_stats(broad);
    }
    qd_broad_destroy(broad);
    qd_free(&self->memory, boxes);
    return status;
}

/* Times ever more of the largest frame's boxes, for as long as the way that the time grows promises
 * an end within the limit. Gives what all the frames would take if it does not, and otherwise 0. */
static qd_status forecast(qd_comparison *self, const qd_spec *spec, double *total_ms,
                          qd_error *error) {
    const qd_cli_frame *frames = self->frames.list.items;
    const qd_cli_frame *largest = frames;
    for (uint32_t i = 0; i < self->frame_count; i++) {
        largest = frames[i].rows.count > largest->rows.count ? &frames[i] : largest;
    }
    double ms = 0;
    *total_ms = 0;
    for (uint32_t count = FIRST_FORECAST; count < largest->rows.count; count *= FORECAST_GROWTH) {
        const double before = ms;
        qd_broad_stats stats;
        QD_TRY(time_sample(self, spec, &largest->rows, count, &ms, &stats, error));
        /* Tests can be counted, and so tell the growth without the noise of a clock. */
        const double tests_a_box = (double)stats.tests / count;
        /* Checking a pair costs more than finding it, which tells where nearly all boxes pair. */
        const double checking = 1 + CHECK_COST * (double)stats.pairs / count / count;
        const bool is_plugin = spec->algorithm == &qd_algorithm_plugin;
        const bool is_quadratic = is_plugin
                                      ? before >= TELLING_MS && ms > 3 * FORECAST_GROWTH * before
                                      : tests_a_box > qd_max(count * DENSE_SHARE, DENSE_TESTS);
        double total = 0;
        for (uint32_t i = 0; i < self->frame_count; i++) {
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
    contender->pairs += stats->pairs;
    contender->bytes = stats->bytes > contender->bytes ? stats->bytes : contender->bytes;
}

/* One run through the frames, on a new broad phase. */
typedef struct pass {
    const qd_spec *spec;
    uint32_t frame_count;
    deadline *end;           /* may be NULL */
    qd_contender *contender; /* if not NULL, it is checked and gets the figures */
    double spent_ms;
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
        if (spent_ms > 1000 * self->settings->limit && i > 0 && 2 * i < run->frame_count &&
            !contender->is_wrong) {
            contender->skipped_ms = spent_ms / (i + 1) * run->frame_count;
            break;
        }
        const qd_broad_stats *stats = qd_broad_get_stats(broad);
        first_allocations = i == 0 && run->frame_count > 1 ? stats->allocations : first_allocations;
        contender->allocations = stats->allocations - first_allocations;
        take_figures(contender, stats);
        qd_progress_show(qd_spec_format(run->spec).text, i, run->frame_count);
        if (!contender->is_wrong) {
            QD_TRY(check_frame(self, contender, i, broad, error));
        }
    }
    run->spent_ms += spent_ms;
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
        run.contender = NULL;
    } while (run.spent_ms < enough_ms && self->samples.count < ENOUGH_SAMPLES);
    *timing = qd_timing_of(self->samples.items, self->samples.count);
    return QD_OK;
}

qd_status qd_compare_enter(qd_comparison *comparison, const qd_spec *spec, qd_error *error) {
    if (!QD_ARRAY_PUSH(&comparison->memory, &comparison->contenders,
                       (qd_contender){.spec = *spec})) {
        return QD_FAIL_MEMORY(error);
    }
    qd_contender *contender = &comparison->contenders.items[comparison->contenders.count - 1];
    QD_TRY(forecast(comparison, spec, &contender->skipped_ms, error));
    if (contender->skipped_ms > 0) {
        return QD_OK;
    }
    const uint32_t frames = comparison->frame_count;
    const pass run = {.spec = spec, .frame_count = frames, .contender = contender};
    QD_TRY(run_passes(comparison, run, ENOUGH_MS, &contender->ms, error));
    contender->tests = (contender->tests + frames / 2) / frames;
    contender->pairs = (contender->pairs + frames / 2) / frames;
    return QD_OK;
}

qd_status qd_compare_retime(qd_comparison *comparison, qd_contender *contender, qd_error *error) {
    if (contender->skipped_ms > 0 ||
        contender->ms.median * comparison->frame_count > RETIME_BELOW_MS) {
        return QD_OK;
    }
    qd_timing again;
    const pass run = {.spec = &contender->spec, .frame_count = comparison->frame_count};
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
