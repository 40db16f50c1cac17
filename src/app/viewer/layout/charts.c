/* The sidebar's charts: frame times, the agents' timeline and the spread of speeds. */
#include "app/viewer/layout/layout.h"
#include "base/number.h"

#include <inttypes.h>
#include <string.h>

/* In points. */
enum {
    CHART_HEIGHT = 76,
    AGENT_HEIGHT = 6,
    AGENTS_A_ROW = 8, /* of the list, which scrolls by rows */
};

/* The graph reaches the 99th percentile, within these multiples of the median. */
static const double LEAST_MEDIANS = 1.25;
static const double MOST_MEDIANS = 8;

/* Neighbours differ in lightness as well as hue, and the legend lists them in their order. */
static const qd_colour phase_colours[QD_PHASE_COUNT] = {QD_BLUE,  QD_YELLOW,    QD_VIOLET,
                                                        QD_GREEN, QD_VERMILION, QD_INK_SOFT};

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

/* The least of 1, 2 or 5 times a power of ten that is at least `value`. */
static double round_above(double value) {
    const double power = pow(10, floor(log10(qd_max(value, 0.01))));
    return power * (value <= power ? 1 : value <= 2 * power ? 2 : value <= 5 * power ? 5 : 10);
}

static void put_step_graph(qd_ui *ui, qd_rect chart, const qd_recent_steps *recent) {
    const qd_timing *timing = &recent->timing;
    const double top_ms = round_above(
        qd_clamp(timing->p99, LEAST_MEDIANS * timing->median, MOST_MEDIANS * timing->median));
    qd_ui_fill(ui, chart, QD_WELL);
    const qd_rect label =
        qd_rect_inset(qd_cut_top(&chart, ui->fonts[QD_FONT_SMALL].line), qd_ui_px(ui, 4), 0);
    qd_ui_text(ui, label, (qd_pen){QD_FONT_SMALL, QD_INK_FAINT, QD_ALIGN_LEFT},
               qd_line_of("%g ms a step", top_ms).text);
    qd_ui_fill(ui, (qd_rect){chart.x, chart.y, chart.w, 1}, QD_RULE);
    for (uint32_t step = 0; step < recent->count; step++) {
        qd_rect bar = steps_rect(chart, recent, step, step + 1);
        double ms = 0;
        for (uint32_t phase = 0; phase < QD_PHASE_COUNT; phase++) {
            ms += recent->costs[step].phase_ms[phase];
            const int reached = (int)lround(qd_min(ms / top_ms, 1) * chart.h);
            qd_ui_fill(ui, qd_cut_bottom(&bar, reached - (chart.h - bar.h)),
                       qd_colour_faded(phase_colours[phase], 0.85));
        }
    }
}

/* The legend, with each phase's share of the time. */
static void put_phase_shares(qd_list *list, const qd_recent_steps *recent) {
    qd_line labels[QD_PHASE_COUNT];
    qd_legend_item items[QD_PHASE_COUNT];
    for (uint32_t phase = 0; phase < QD_PHASE_COUNT; phase++) {
        labels[phase] =
            qd_line_of("%-9s%3.0f%%", qd_phase_name((qd_phase)phase),
                       100 * recent->phase_ms[phase] / qd_max(recent->total_ms, DBL_MIN));
        items[phase] = (qd_legend_item){QD_ICON_SQUARE, phase_colours[phase], labels[phase].text};
    }
    qd_list_legend(list, items, QD_PHASE_COUNT);
}

void qd_layout_stats(qd_list *list, const qd_frame *frame) {
    const qd_side_report *side = &frame->sides[0];
    qd_rect chart;
    if (qd_list_row(list, qd_ui_px(list->ui, CHART_HEIGHT), &chart)) {
        put_step_graph(list->ui, chart, &frame->recent);
    }
    put_phase_shares(list, &frame->recent);
    qd_list_figure(list, "median", qd_ms_text(frame->recent.timing.median).text);
    qd_list_figure(list, "p99", qd_ms_text(frame->recent.timing.p99).text);
    qd_list_figure(list, frame->is_box_list ? "boxes" : "bodies",
                   qd_number_grouped(frame->bodies).text);
    qd_list_figure(list, "tests", side->has_figures ? qd_number_grouped(side->tests).text : "-");
    qd_list_figure(list, "pairs", side->has_figures ? qd_number_grouped(side->pairs).text : "-");
    if (!frame->is_box_list) {
        qd_list_figure(list, "energy", qd_line_of("%.12g", frame->energy).text);
    }
    qd_list_figure(list, "hash",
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
    if (qd_list_row(list, qd_ui_px(list->ui, CHART_HEIGHT), &chart)) {
        qd_cut_bottom(&chart, height);
        put_step_graph(list->ui, chart, recent);
    }
    for (uint32_t first = 0; first < recent->row_count; first += AGENTS_A_ROW) {
        const uint32_t count = qd_min_u32(AGENTS_A_ROW, recent->row_count - first);
        if (qd_list_row(list, (int)count * height, &chart)) {
            qd_ui_fill(list->ui, chart, QD_WELL);
            for (uint32_t agent = first; agent < first + count; agent++) {
                put_agent(list->ui, qd_cut_top(&chart, height), recent, recent->rows[agent]);
            }
        }
    }
    qd_list_legend(list, state_legend, QD_COUNT_OF(state_legend));
}

static void put_histogram(qd_ui *ui, qd_rect chart, const qd_speed_chart *speeds) {
    qd_ui_fill(ui, chart, QD_WELL);
    qd_cut_top(&chart, qd_ui_px(ui, QD_GAP));
    double top = DBL_MIN;
    for (uint32_t bin = 0; bin < speeds->bin_count; bin++) {
        top = qd_max(top, qd_max(speeds->measured[bin], 1.2 * speeds->expected[bin]));
    }
    const int floor_y = chart.y + chart.h - 1;
    for (uint32_t bin = 0; bin < speeds->bin_count; bin++) {
        const int x = column_x(chart, bin, speeds->bin_count);
        qd_rect bar = {x, chart.y, column_x(chart, bin + 1, speeds->bin_count) - x - 1, chart.h};
        qd_ui_fill(ui, qd_cut_bottom(&bar, (int)ceil(speeds->measured[bin] / top * chart.h)),
                   QD_BLUE);
    }
    qd_vec2 before = {chart.x, floor_y};
    for (uint32_t bin = 0; bin < speeds->bin_count; bin++) {
        const qd_vec2 point = {column_x(chart, 2 * bin + 1, 2 * speeds->bin_count),
                               floor_y - speeds->expected[bin] / top * (chart.h - 1)};
        qd_ui_line(ui, before, point, QD_AMBER);
        before = point;
    }
}

void qd_layout_speeds(qd_list *list, const qd_frame *frame) {
    static const qd_legend_item legend[] = {{QD_ICON_SQUARE, QD_BLUE, "bodies"},
                                            {QD_ICON_PATH, QD_AMBER, "Rayleigh's law"}};
    qd_rect chart;
    if (frame->speeds.bin_count == 0) {
        return;
    }
    if (qd_list_row(list, qd_ui_px(list->ui, CHART_HEIGHT + 20), &chart)) {
        put_histogram(list->ui, chart, &frame->speeds);
    }
    qd_list_figure(list, "speed 0", qd_line_of("%.3g", frame->speeds.top_speed).text);
    qd_list_legend(list, legend, QD_COUNT_OF(legend));
}
