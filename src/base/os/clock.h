/* Time, for measuring only: no result may depend on it. */
#ifndef QD_BASE_OS_CLOCK_H
#define QD_BASE_OS_CLOCK_H

#include <stddef.h>

/* Milliseconds since some moment; never goes back. */
double qd_clock_ms(void);

typedef struct qd_timing {
    double median, p99, max;
} qd_timing;

/* Sorts `samples` in place. All zero if there are none. */
qd_timing qd_timing_of(double *samples, size_t count);

#endif
