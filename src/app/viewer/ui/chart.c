/* A chart: its axes, with round ticks, and its series. */
#include "app/viewer/ui/list.h"

/* In points. */
enum {
    CHART_HEIGHT = 126,
    TICK_LENGTH = 3,
    DOT_SIZE = 4
};

enum {
    MOST_TICKS = 5,
    TICK_CHARACTERS = 4 /* at least, so that the plot keeps still */
};

/* Neighbours differ in lightness as well as hue, and the legend lists them in their order. */
static const qd_colour series_colours[QD_MAX_SERIES] = {QD_BLUE,  QD_AMBER,     QD_VIOLET,
                                                        QD_GREEN, QD_VERMILION, QD_INK_SOFT};

typedef struct scale {
    double least, most, tick;
} scale;

typedef struct plot {
    qd_ui *ui;
    qd_rect rect;
    scale x, y;
} plot;

/* The least of 1, 2 or 5 times a power of ten that is at least `value`. */
static double round_above(double value) {
    const double power = pow(10, floor(log10(value)));
    return power * (value <= power ? 1 : value <= 2 * power ? 2 : value <= 5 * power ? 5 : 10);
}

static scale scale_of(const qd_axis *axis, double least, double most) {
    if (axis->least < axis->most) {
        least = axis->least;
        most = axis->most;
    }
    if (!isfinite(most - least) || most - least <= 1e-9 * fabs(most) + DBL_MIN) {
        least = isfinite(most - least) ? least : 0;
        most = least + qd_max(1, fabs(least));
    }
    return (scale){least, most, round_above((most - least) / MOST_TICKS)};
}

static double bar_width(const qd_series *series) {
    return series->form != QD_SERIES_BARS ? 0 : series->count > 1 ? series->x[1] - series->x[0] : 1;
}

static void fit(plot *graph, const qd_chart *chart) {
    qd_box bounds = {{INFINITY, 0}, {-INFINITY, 0}};
    double stacks[QD_MAX_SERIES_POINTS] = {0};
    for (uint32_t s = 0; s < chart->series_count; s++) {
        const qd_series *series = &chart->series[s];
        const qd_vec2 half = {fabs(bar_width(series)) / 2, 0};
        for (uint32_t i = 0; i < series->count; i++) {
            const bool is_bar = series->form == QD_SERIES_BARS;
            stacks[i] += is_bar ? series->y[i] : 0;
            const qd_vec2 point = {series->x[i], is_bar ? stacks[i] : series->y[i]};
            bounds = qd_box_union(bounds, qd_box_around(point, half));
        }
    }
    graph->x = scale_of(&chart->x, bounds.min.x, bounds.max.x);
    graph->y = scale_of(&chart->y, bounds.min.y, bounds.max.y);
    graph->y.least = floor(graph->y.least / graph->y.tick) * graph->y.tick;
    graph->y.most = ceil(graph->y.most / graph->y.tick) * graph->y.tick;
}

static int along(const scale *axis, double value, int length) {
    return (int)lround(qd_clamp((value - axis->least) / (axis->most - axis->least), 0, 1) * length);
}

static int x_of(const plot *graph, double x) {
    return graph->rect.x + along(&graph->x, x, graph->rect.w);
}

static int y_of(const plot *graph, double y) {
    return graph->rect.y + graph->rect.h - along(&graph->y, y, graph->rect.h);
}

/* False past the last. */
static bool tick_at(const scale *axis, int index, double *value, qd_line *text) {
    static const char *const suffixes[] = {"", "k", "M", "G"};
    /* Adding zero turns -0 into 0. */
    *value = (ceil(axis->least / axis->tick - 1e-9) + index) * axis->tick + 0.0;
    const double thousands = floor(log10(axis->tick * 2) / 3);
    const bool has_suffix = thousands > 0 && (size_t)thousands < QD_COUNT_OF(suffixes);
    *text = has_suffix && *value != 0
                ? qd_line_of("%g%s", *value / pow(1000, thousands), suffixes[(int)thousands])
                : qd_line_of("%.7g", *value);
    return *value <= axis->most + 1e-9 * axis->tick;
}

int qd_list_chart_margin(const qd_ui *ui) {
    return TICK_CHARACTERS * ui->fonts[QD_FONT_TINY].advance + 2 * qd_ui_px(ui, TICK_LENGTH);
}

/* Cuts the room for the axes' names and numbers from the plot. */
static void put_axes(plot *graph, const qd_chart *chart) {
    qd_ui *ui = graph->ui;
    const qd_font_metrics *font = &ui->fonts[QD_FONT_TINY];
    const qd_pen left = {QD_FONT_TINY, QD_INK_SOFT, QD_ALIGN_LEFT};
    const qd_pen right = {QD_FONT_TINY, QD_INK_SOFT, QD_ALIGN_RIGHT};
    const int tick = qd_ui_px(ui, TICK_LENGTH);
    const qd_rect whole = graph->rect;
    qd_ui_text(ui, qd_cut_top(&graph->rect, font->line), left, chart->y.name);
    qd_cut_top(&graph->rect, font->line / 2 + 1);
    qd_ui_text(ui, qd_cut_bottom(&graph->rect, font->line), right, chart->x.name);
    const qd_rect foot = qd_cut_bottom(&graph->rect, font->line);
    qd_cut_bottom(&graph->rect, tick);
    double value = 0;
    qd_line text;
    int margin = qd_list_chart_margin(ui) - 2 * tick;
    for (int i = 0; tick_at(&graph->y, i, &value, &text); i++) {
        margin = qd_max_i32(margin, qd_ui_width(ui, QD_FONT_TINY, text.text));
    }
    qd_cut_left(&graph->rect, margin + 2 * tick);
    const qd_rect rect = graph->rect;
    qd_ui_fill(ui, rect, QD_WELL);
    for (int i = 0, below = INT32_MAX; tick_at(&graph->y, i, &value, &text); i++) {
        const int y = y_of(graph, value);
        qd_ui_fill(ui, (qd_rect){rect.x - tick, y, rect.w + tick, 1},
                   i == 0 ? QD_WALL_EDGE : QD_RULE);
        if (y + font->line <= below) {
            qd_ui_text(ui, (qd_rect){whole.x, y - font->line / 2, margin, font->line}, right,
                       text.text);
            below = y;
        }
    }
    for (int i = 0, free_x = rect.x - tick; tick_at(&graph->x, i, &value, &text); i++) {
        const int x = qd_min_i32(x_of(graph, value), rect.x + rect.w - 1);
        const int width = qd_ui_width(ui, QD_FONT_TINY, text.text);
        const int start =
            qd_max_i32(rect.x - tick, qd_min_i32(x - width / 2, foot.x + foot.w - width));
        qd_ui_fill(ui, (qd_rect){x, rect.y + rect.h, 1, tick}, QD_WALL_EDGE);
        if (start >= free_x) {
            qd_ui_text(ui, (qd_rect){start, foot.y, width, foot.h}, left, text.text);
            free_x = start + width + font->advance;
        }
    }
}

static void put_series(const plot *graph, const qd_series *series, double *stacks,
                       qd_colour colour) {
    const double half = bar_width(series) / 2;
    const int dot = qd_ui_px(graph->ui, DOT_SIZE);
    qd_vec2 before = {0, 0};
    for (uint32_t i = 0; i < series->count; i++) {
        const int x = x_of(graph, series->x[i]);
        const int y = y_of(graph, series->y[i]);
        if (series->form == QD_SERIES_BARS) {
            const int left = x_of(graph, series->x[i] - half);
            const int width = x_of(graph, series->x[i] + half) - left;
            const int base = y_of(graph, stacks[i]);
            stacks[i] += series->y[i];
            const int top = y_of(graph, stacks[i]);
            qd_ui_fill(graph->ui,
                       (qd_rect){left, qd_min_i32(top, base), width - (width > dot),
                                 qd_max_i32(base - top, top - base)},
                       colour);
        } else if (series->form == QD_SERIES_DOTS) {
            qd_ui_rounded(graph->ui, qd_rect_centred((qd_rect){x, y, 0, 0}, dot, dot), DOT_SIZE,
                          colour);
        } else if (i > 0) {
            qd_ui_line(graph->ui, before, (qd_vec2){x, y}, colour);
        }
        before = (qd_vec2){x, y};
    }
}

void qd_list_chart(qd_list *list, const qd_chart *chart) {
    static const qd_icon icons[] = {[QD_SERIES_LINE] = QD_ICON_PATH,
                                    [QD_SERIES_DOTS] = QD_ICON_DOT,
                                    [QD_SERIES_BARS] = QD_ICON_SQUARE};
    plot graph = {.ui = list->ui};
    if (qd_list_row(list, qd_ui_px(list->ui, CHART_HEIGHT), &graph.rect)) {
        double stacks[QD_MAX_SERIES_POINTS] = {0};
        fit(&graph, chart);
        put_axes(&graph, chart);
        for (uint32_t i = 0; i < chart->series_count; i++) {
            put_series(&graph, &chart->series[i], stacks, series_colours[i]);
        }
    }
    qd_legend_item items[QD_MAX_SERIES];
    for (uint32_t i = 0; i < chart->series_count; i++) {
        items[i] = (qd_legend_item){icons[chart->series[i].form], series_colours[i],
                                    chart->series[i].name};
    }
    if (chart->series_count > 1) {
        qd_list_legend(list, items, chart->series_count);
    }
}
