/* Small language helpers. */
#ifndef QD_BASE_COMPILER_H
#define QD_BASE_COMPILER_H

#include <stdint.h>

#define QD_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#if defined(__MINGW32__) && !defined(__clang__)
#define QD_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define QD_PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif

/* For a loop body that must be specialised by its constant arguments or by its caller's target. */
#define QD_ALWAYS_INLINE inline __attribute__((always_inline))

/* Data that different threads write is kept this far apart. */
#define QD_CACHE_LINE 64

/* Brings a line into the cache by reading it. A processor may drop a prefetch, and AMD's drop many.
 * A read holds up what follows, so do several together. */
static QD_ALWAYS_INLINE void qd_preload(const void *address) {
    (void)*(const volatile char *)address;
}

/* Unlike fmin and fmax, these compile to one instruction. They do not expect NaN. */
static inline double qd_min(double a, double b) {
    return a < b ? a : b;
}

static inline double qd_max(double a, double b) {
    return a > b ? a : b;
}

static inline double qd_clamp(double value, double low, double high) {
    return qd_min(qd_max(value, low), high);
}

static inline float qd_min_f32(float a, float b) {
    return a < b ? a : b;
}

static inline float qd_max_f32(float a, float b) {
    return a > b ? a : b;
}

static inline uint32_t qd_min_u32(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t qd_max_u32(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static inline int32_t qd_min_i32(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t qd_max_i32(int32_t a, int32_t b) {
    return a > b ? a : b;
}

#endif
