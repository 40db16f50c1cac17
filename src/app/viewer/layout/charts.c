/* The sidebar's charts: frame times and the agents' timeline. */
#include "app/viewer/layout/layout.h"
#include "base/number.h"

#include <inttypes.h>
#include <string.h>

/* In points. */
enum {
    AGENT_HEIGHT = 6,
    AGENTS_A_ROW = 8, /* of the list, which scrolls by rows */
};

/* The graph reaches the 99th percentile, within these multiples of the median. */
static const double LEAST_MEDIANS = 1.25;
static const double MOST_MEDIANS = 8;

/* The left edge of one of `count` equal columns. */
static int column_x(qd_rect chart, uint32_t column, uint32_t count) {
    return chart.x + (int)column * chart.w / (int)count;
}

/* The steps from `first` up to `end`, with the newest at the right edge. */
static qd_rect steps_rect(qd_rect chart, const qd_recent_steps *recent, uint32_t first,
                          uint32_t end) {
    const uint32_t empty = QD_RECENT_STEPS - recent->count;
    const int x = column_x(chart, empty + first, QD_RECENT_STEPS);
    return (qd_rect){x, chart.y, qd_max_i32(1, column_x(chart, empty + end, QD_RECENT_STEPS) - x),
                     chart.h};
}

/* Each phase's name has its share of the time beside it. */
static void put_step_chart(qd_list *list, const qd_frame *frame) {
    const qd_recent_steps *recent = &frame->recent;
    const qd_timing *timing = &recent->timing;
    qd_chart chart;
    qd_chart_begin(&chart, frame->is_box_list ? "frames from this one" : "steps from this one",
                   "time, ms");
    chart.x.least = -QD_RECENT_STEPS;
    chart.y.most =
        qd_clamp(timing->p99, LEAST_MEDIANS * timing->median, MOST_MEDIANS * timing->median);
    for (uint32_t phase = 0; phase < QD_PHASE_COUNT; phase++) {
        const qd_line name =
            qd_line_of("%-8s%3.0f%%", qd_phase_name((qd_phase)phase),
                       100 * recent->phase_ms[phase] / qd_max(recent->total_ms, DBL_MIN));
        qd_series *series = qd_chart_series(&chart, QD_SERIES_BARS, name.text);
        for (uint32_t step = 0; step < recent->count; step++) {
            qd_series_add(series, step + 0.5 - recent->count, recent->costs[step].phase_ms[phase]);
        }
    }
    qd_list_chart(list, &chart);
}

void qd_layout_stats(qd_list *list, const qd_frame *frame) {
    const qd_side_report *side = &frame->sides[0];
    put_step_chart(list, frame);
    qd_list_figure(list, "median step", qd_ms_text(frame->recent.timing.median).text);
    qd_list_figure(list, "99% are under", qd_ms_text(frame->recent.timing.p99).text);
    qd_list_figure(list, frame->is_box_list ? "boxes" : "bodies",
                   qd_number_grouped(frame->bodies).text);
    qd_list_figure(list, "tests", side->has_figures ? qd_number_grouped(side->tests).text : "-");
    qd_list_figure(list, "pairs", side->has_figures ? qd_number_grouped(side->pairs).text : "-");
    if (!frame->is_box_list) {
        qd_list_figure(list, "energy", qd_line_of("%.12g", frame->energy).text);
    }
    qd_list_figure(list, frame->is_box_list ? "pairs' hash" : "state hash",
                   frame->has_hash ? qd_line_of("%016" PRIx64, side->hash).text : "-");
}

/* A state shows in the thickness of its line as well as its colour. */
static const char STATE_LETTERS[] = "SPG.";
static const double state_thickness[] = {5, 1, 3, 1};
static const qd_legend_item state_legend[] = {{QD_ICON_SQUARE, QD_YELLOW, "searching"},
                                              {QD_ICON_MINUS, QD_BLUE, "walking"},
                                              {QD_ICON_DOT, QD_GREEN, "at its goal"},
                                              {QD_ICON_DOTS, QD_VERMILION, "waiting"}};

static void put_agent(qd_ui *ui, qd_rect chart, const qd_recent_steps *recent, const char *states) {
    enum {
        DOT_STEPS = 2
    };
    for (uint32_t first = 0, end = 0; first < recent->count; first = end) {
        const bool is_dotted = states[first] == '.';
        while (end < recent->count && states[end] == states[first] &&
               !(is_dotted && end == first + DOT_STEPS)) {
            end++;
        }
        const char *known = memchr(STATE_LETTERS, states[first], QD_COUNT_OF(state_legend));
        if (known != NULL) {
            const qd_rect run = steps_rect(chart, recent, first, is_dotted ? first + 1 : end);
            qd_ui_fill(
                ui,
                qd_rect_centred(run, run.w, qd_ui_px(ui, state_thickness[known - STATE_LETTERS])),
                state_legend[known - STATE_LETTERS].colour);
        }
    }
}

void qd_layout_timeline(qd_list *list, const qd_frame *frame) {
    const qd_recent_steps *recent = &frame->recent;
    const int height = qd_ui_px(list->ui, AGENT_HEIGHT);
    qd_rect chart;
    if (frame->agents == 0) {
        qd_list_paragraph(list, QD_INK_SOFT, "This scene has no agents.");
        return;
    }
    put_step_chart(list, frame);
    for (uint32_t first = 0; first < recent->row_count; first += AGENTS_A_ROW) {
        const uint32_t count = qd_min_u32(AGENTS_A_ROW, recent->row_count - first);
        if (qd_list_row(list, (int)count * height, &chart)) {
            qd_cut_left(&chart, qd_list_chart_margin(list->ui));
            qd_ui_fill(list->ui, chart, QD_WELL);
            for (uint32_t agent = first; agent < first + count; agent++) {
                put_agent(list->ui, qd_cut_top(&chart, height), recent, recent->rows[agent]);
            }
        }
    }
    qd_list_legend(list, state_legend, QD_COUNT_OF(state_legend));
}
