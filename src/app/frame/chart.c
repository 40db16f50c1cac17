#include "app/frame/chart.h"

#include "app/words/words.h"
#include "geom/box.h"

#include <stdio.h>

void qd_chart_begin(qd_chart *chart, const char *x_name, const char *y_name) {
    chart->x = chart->y = (qd_axis){0};
    snprintf(chart->x.name, sizeof chart->x.name, "%s", x_name);
    snprintf(chart->y.name, sizeof chart->y.name, "%s", y_name);
    chart->summary[0] = '\0';
    chart->series_count = 0;
}

qd_series *qd_chart_series(qd_chart *chart, qd_series_form form, const char *name) {
    if (chart == NULL || chart->series_count == QD_MAX_SERIES) {
        return NULL;
    }
    qd_series *series = &chart->series[chart->series_count++];
    snprintf(series->name, sizeof series->name, "%s", name);
    series->form = form;
    series->count = 0;
    return series;
}

void qd_series_add(qd_series *series, double x, double y) {
    if (series != NULL && series->count < QD_MAX_SERIES_POINTS && isfinite(x) && isfinite(y)) {
        series->x[series->count] = x;
        series->y[series->count++] = y;
    }
}

void qd_chart_describe(const qd_chart *chart, qd_text *text) {
    if (chart->summary[0] != '\0') {
        qd_text_add(text, "%s\n", chart->summary);
        return;
    }
    qd_text_add(text, "A chart of %s against %s.", chart->y.name, chart->x.name);
    for (const qd_series *series = chart->series; series < chart->series + chart->series_count;
         series++) {
        double least = INFINITY;
        double most = -INFINITY;
        for (uint32_t i = 0; i < series->count; i++) {
            least = qd_min(least, series->y[i]);
            most = qd_max(most, series->y[i]);
        }
        if (series->count > 0) {
            qd_text_add(text, " For %s, it starts at %s, ends at %s, and stays from %s to %s.",
                        series->name, qd_word_length(series->y[0]).text,
                        qd_word_length(series->y[series->count - 1]).text,
                        qd_word_length(least).text, qd_word_length(most).text);
        }
    }
    qd_text_add(text, "\n");
}
