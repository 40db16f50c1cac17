#include "base/os/clock.h"

#include <stdlib.h>

static int compare_samples(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

qd_timing qd_timing_of(double *samples, size_t count) {
    if (count == 0) {
        return (qd_timing){0};
    }
    qsort(samples, count, sizeof *samples, compare_samples);
    return (qd_timing){.median = (samples[(count - 1) / 2] + samples[count / 2]) / 2,
                       .p99 = samples[(count * 99 + 99) / 100 - 1],
                       .max = samples[count - 1]};
}
