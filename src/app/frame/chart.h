/* A chart in a panel. The window chooses its ticks and colours. */
#ifndef QD_APP_FRAME_CHART_H
#define QD_APP_FRAME_CHART_H

#include "base/text.h"

#include <stdint.h>

enum {
    QD_MAX_SERIES = 6,
    QD_MAX_SERIES_POINTS = 240,
    QD_CHART_NAME_SIZE = 48,
    QD_CHART_SUMMARY_SIZE = 256
};

typedef enum qd_series_form {
    QD_SERIES_LINE,
    QD_SERIES_DOTS,
    QD_SERIES_BARS /* evenly spaced; each series of bars stands on the one before */
} qd_series_form;

typedef struct qd_series {
    char name[QD_CHART_NAME_SIZE];
    qd_series_form form;
    uint32_t count;
    double x[QD_MAX_SERIES_POINTS], y[QD_MAX_SERIES_POINTS];
} qd_series;

typedef struct qd_axis {
    char name[QD_CHART_NAME_SIZE]; /* with its unit: "time, s" */
    double least, most;            /* if they are equal, it fits the points, and y includes 0 */
} qd_axis;

typedef struct qd_chart {
    uint32_t panel; /* the qd_panel that shows it */
    qd_axis x, y;
    char summary[QD_CHART_SUMMARY_SIZE]; /* its text form; if empty, each series' range is read */
    uint32_t series_count;
    qd_series series[QD_MAX_SERIES];
} qd_chart;

void qd_chart_begin(qd_chart *chart, const char *x_name, const char *y_name);
/* NULL if `chart` is NULL or full. */
qd_series *qd_chart_series(qd_chart *chart, qd_series_form form, const char *name);
/* Does nothing if `series` is NULL or full, or the point is not finite. */
void qd_series_add(qd_series *series, double x, double y);
void qd_chart_describe(const qd_chart *chart, qd_text *text);

#endif
