/* Seeded random numbers (SplitMix64) that are the same on every platform. */
#ifndef QD_BASE_RANDOM_H
#define QD_BASE_RANDOM_H

#include <quadrille/base.h>

#include <string.h>

/* Any value is a valid seed. */
typedef struct qd_random {
    uint64_t state;
} qd_random;

/* Scrambles `bits` one to one. */
static inline uint64_t qd_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* Folds the exact bits of `value` into a hash. */
static inline uint64_t qd_mix_vec2(uint64_t hash, qd_vec2 value) {
    uint64_t bits[2];
    memcpy(bits, &value, sizeof bits);
    return qd_mix(qd_mix(hash + bits[0]) + bits[1]);
}

static inline uint64_t qd_random_bits(qd_random *random) {
    random->state += 0x9e3779b97f4a7c15U;
    return qd_mix(random->state);
}

/* From 0 up to, but not including, `limit`. */
static inline uint32_t qd_random_below(qd_random *random, uint32_t limit) {
    return (uint32_t)(((qd_random_bits(random) >> 32) * limit) >> 32);
}

static inline double qd_random_between(qd_random *random, double low, double high) {
    return low + (high - low) * ((double)(qd_random_bits(random) >> 11) * 0x1p-53);
}

/* A unit vector. */
qd_vec2 qd_random_direction(qd_random *random);
/* Mean 0, variance 1. */
double qd_random_normal(qd_random *random);

#endif
