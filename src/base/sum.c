#include "base/sum.h"

#include <math.h>
#include <stdbool.h>

enum {
    LEAST_EXPONENT = -1074
};

void qd_sum_merge(qd_sum *sum, const qd_sum *other) {
    for (int i = 0; i < QD_SUM_LIMBS; i++) {
        sum->limbs[i] += other->limbs[i];
    }
}

/* False if sign * sum is negative. */
static bool magnitude_of(const qd_sum *sum, int64_t sign, double *magnitude) {
    int64_t carry = 0;
    *magnitude = 0;
    for (int i = 0; i < QD_SUM_LIMBS; i++) {
        const int64_t limb = sign * sum->limbs[i] + carry;
        const uint32_t digit = (uint32_t)limb;
        carry = (limb - digit) / ((int64_t)1 << 32);
        if (digit != 0) {
            *magnitude += ldexp(digit, 32 * i + LEAST_EXPONENT);
        }
    }
    return carry >= 0;
}

double qd_sum_total(const qd_sum *sum) {
    double magnitude;
    if (magnitude_of(sum, 1, &magnitude)) {
        return magnitude;
    }
    magnitude_of(sum, -1, &magnitude);
    return -magnitude;
}
