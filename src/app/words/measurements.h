/* Measurements as sentences and as CSV. */
#ifndef QD_APP_WORDS_MEASUREMENTS_H
#define QD_APP_WORDS_MEASUREMENTS_H

#include "base/text.h"

#include <quadrille/measure.h>

enum {
    QD_MEASURE_TEXT_SIZE = 2048 /* enough for any one call below */
};

/* Whole sentences, one to a line, that read well aloud. */
void qd_measure_describe(const qd_measurements *measured, qd_text *text);
/* The same figures, for a panel. */
void qd_measure_rows(const qd_measurements *measured, qd_text *text);
/* The histogram beside Rayleigh's law, likewise. */
void qd_measure_describe_speeds(const qd_measurements *measured, qd_text *text);

/* Lines of a time series in CSV, each with its newline. What was not measured is left empty. */
void qd_measure_series_header(qd_text *text);
void qd_measure_series_row(const qd_measurements *measured, qd_text *text);

#endif
