/* Exact sums of doubles. The total does not depend on the order of the terms, so it is the same
 * however the bodies are sorted and however many threads add them. */
#ifndef QD_BASE_SUM_H
#define QD_BASE_SUM_H

#include <stdint.h>
#include <string.h>

enum {
    QD_SUM_LIMBS = 67
};

/* One long fixed-point number that spans every exponent, 32 bits a limb; the other 32 hold carries
 * for up to 2^31 terms. All zero is 0. */
typedef struct qd_sum {
    int64_t limbs[QD_SUM_LIMBS];
} qd_sum;

/* `term` must be finite. */
static inline void qd_sum_add(qd_sum *sum, double term) {
    uint64_t bits;
    memcpy(&bits, &term, sizeof bits);
    const uint32_t exponent = (uint32_t)(bits >> 52) & 0x7ff;
    const uint64_t digits = (bits & 0xfffffffffffffU) | (uint64_t)(exponent > 0) << 52;
    const uint32_t place = exponent - (exponent > 0);
    const int64_t sign = 1 - 2 * (int64_t)(bits >> 63);
    const uint64_t upper = digits >> (32 - place % 32);
    int64_t *limb = &sum->limbs[place / 32];
    limb[0] += sign * (uint32_t)(digits << place % 32);
    limb[1] += sign * (uint32_t)upper;
    limb[2] += sign * (uint32_t)(upper >> 32);
}

void qd_sum_merge(qd_sum *sum, const qd_sum *other);
double qd_sum_total(const qd_sum *sum);

#endif
